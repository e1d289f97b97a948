//! Aseprite's own files. `aseprite-loader` parses their chunks and blends their cels.

mod compose;
mod document;

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use aseprite_loader::binary::chunks::tags::AnimationDirection;

use super::FrameList;
use super::frames::Whole;
use super::frames::tags::{Tag, Tags};
use super::text::Limit;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::sheet::Region;
use document::Document;

const LIMIT: Limit = Limit("sprite from Aseprite", 64);

/// Reads an `.aseprite` or `.ase` file of at most 64 MiB and 32 Mi pixels: its frames side by side, and the
/// list that cuts them and makes its tags into clips. An indexed file keeps its indices, unless its layers blend.
///
/// With no `layers`, the visible ones are composed. Otherwise it is those of these names or groups alone,
/// even if they are hidden, as for a mask or a paper doll.
///
/// ```no_run
/// use recolor_gl::{Mode, Sheet, files};
///
/// let (art, frames) = files::load_aseprite("hero.aseprite", &[])?;
/// let (mask, _) = files::load_aseprite("hero.aseprite", &["mask"])?;
/// let hero = frames.apply(Sheet::new(art.with_mask(&mask)?, Mode::Indexed)?)?;
/// # Ok::<(), recolor_gl::Error>(())
/// ```
///
/// # Errors
/// If there is no such layer, or one that is drawn is a tilemap, or in a group with its own opacity or blend mode.
pub fn load_aseprite(path: impl AsRef<Path>, layers: &[&str]) -> Result<(Image, FrameList)> {
    decode_aseprite(&path.as_ref().to_string_lossy(), &LIMIT.read(path.as_ref())?, layers)
}

/// As [`load_aseprite`], from bytes.
pub fn decode_aseprite(name: &str, bytes: &[u8], layers: &[&str]) -> Result<(Image, FrameList)> {
    let both =
        |document: Document| Ok((compose::sheet(&document, layers)?, frame_list(name, &document)?));
    parse(bytes).and_then(both).map_err(|error| error.in_file(name))
}

pub(super) fn read_image(file: impl Read) -> Result<Image> {
    compose::sheet(&parse(&LIMIT.take(file).map_err(Error::from_io)?)?, &[])
}

pub(super) fn read_frames(name: &str, bytes: &[u8]) -> Result<FrameList> {
    frame_list(name, &parse(bytes)?)
}

#[cfg(feature = "palette-files")]
pub(super) fn read_palette(bytes: &[u8]) -> Result<Vec<crate::Color>> {
    let mut palette = Vec::new();
    parse(bytes)?.frames[0].change_palette(&mut palette).map(|()| palette)
}

fn parse(bytes: &[u8]) -> Result<Document<'_>> {
    LIMIT.check(bytes).and_then(|()| Document::parse(bytes))
}

fn frame_list(name: &str, document: &Document) -> Result<FrameList> {
    let [width, height] = document.canvas();
    let region = |(index, frame): (usize, &document::Frame)| {
        let ([x, y], duration) =
            (document.corner(index), Duration::from_millis(frame.duration.max(1).into()));
        Region { duration, ..Region::new(x, y, width, height) }
    };
    let (frames, mut tags): (Vec<_>, _) =
        (document.frames.iter().enumerate().map(region).collect(), Tags::default());
    for tag in &document.tags {
        let direction = match tag.animation_direction {
            AnimationDirection::Forward => "forward".into(),
            AnimationDirection::Reverse => "reverse".into(),
            AnimationDirection::PingPong => "pingpong".into(),
            AnimationDirection::PingPongReverse => "pingpong_reverse".into(),
            AnimationDirection::Unknown(number) => number.to_string(),
        };
        // A tag may outlast frames that were deleted.
        let [from, to] = [tag.frames.start(), tag.frames.end()]
            .map(|&frame| Whole(usize::from(frame).min(frames.len() - 1)));
        tags.add_by_place(
            &Tag { name: tag.name.into(), from, to, direction: Some(direction) },
            frames.len(),
        )?;
    }
    Ok(FrameList::new(name, None, frames, tags))
}
