//! Aseprite's own files.
//!
//! A file is a stack of layers and a row of frames. A *cel* is one layer's picture in one frame, or a
//! link to that layer's picture in another frame. [`document`] parses the file without unpacking any
//! pixels, [`layers`] decides which layers are drawn, and [`compose`] blends their cels into one
//! image, with the frames side by side.
//!
//! `aseprite-loader` parses single chunks and blends single cels. Its reader of whole files knows no
//! groups, cel opacity or z-index, and panics on a damaged cel, so the rest is done here.

mod compose;
mod document;
mod layers;

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use aseprite_loader::binary::chunks::tags::AnimationDirection;

use super::FrameList;
use super::frames::tags::{Direction, Tag, Tags};
use super::text::Limit;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::sheet::Region;
use document::Document;

const LIMIT: Limit = Limit { kind: "sprite from Aseprite", mebibytes: 64 };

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
    let read = || {
        let document = parse(bytes)?;
        let image = compose::sheet(&document, layers)?;
        Ok((image, frame_list(name, &document)?))
    };
    read().map_err(|error: Error| error.in_file(name))
}

pub(super) fn read_image(file: impl Read) -> Result<Image> {
    let bytes = LIMIT.take(file).map_err(Error::from_io)?;
    compose::sheet(&parse(&bytes)?, &[])
}

pub(super) fn read_frames(name: &str, bytes: &[u8]) -> Result<FrameList> {
    frame_list(name, &parse(bytes)?)
}

#[cfg(feature = "palette-files")]
pub(super) fn read_palette(bytes: &[u8]) -> Result<Vec<crate::Color>> {
    let mut palette = Vec::new();
    parse(bytes)?.frames[0].change_palette(&mut palette)?;
    Ok(palette)
}

fn parse(bytes: &[u8]) -> Result<Document<'_>> {
    LIMIT.check(bytes)?;
    Document::parse(bytes)
}

fn frame_list(name: &str, document: &Document) -> Result<FrameList> {
    let [width, height] = document.frame_size();
    let mut frames = Vec::new();
    for (number, frame) in document.frames.iter().enumerate() {
        let [x, y] = document.corner(number);
        let duration = Duration::from_millis(frame.milliseconds.max(1).into());
        frames.push(Region { duration, ..Region::new(x, y, width, height) });
    }
    let mut tags = Tags::default();
    for tag in &document.tags {
        let direction = match tag.animation_direction {
            AnimationDirection::Forward => Direction::Forward,
            AnimationDirection::Reverse => Direction::Reverse,
            AnimationDirection::PingPong => Direction::PingPong,
            AnimationDirection::PingPongReverse => Direction::PingPongReverse,
            AnimationDirection::Unknown(number) => Direction::Unknown(number.to_string()),
        };
        // A tag may outlast frames that were deleted.
        let last_frame = frames.len() - 1;
        let from = usize::from(*tag.frames.start()).min(last_frame);
        let to = usize::from(*tag.frames.end()).min(last_frame);
        tags.add_by_place(&Tag { name: tag.name.into(), from, to, direction }, frames.len())?;
    }
    Ok(FrameList::new(name, None, frames, tags))
}
