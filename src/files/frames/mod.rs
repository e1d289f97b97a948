//! Frame lists: where a sheet's frames are, and which of them make a clip.
//!
//! [`json`] and [`xml`] each give a list of regions. A *tag* is Aseprite's word for a named range of
//! frames, and [`tags`] expands each into the frames of one loop. That would be simple if a tag counted
//! places in the list, but it counts the frames of its source file, which [`sources`] has to find.
//!
//! A tag that cannot be matched does not fail the list, whose frames are still good. It is kept with
//! its reason, and asking the sheet for that clip gives the reason.

mod json;
mod sources;
pub(super) mod tags;
mod xml;

use std::path::Path;

use super::images::is_aseprite;
use super::text::{Limit, text_with_line_feeds};
use crate::error::{Result, invalid};
use crate::sheet::{Clip, Region, Sheet};
use tags::{ExpandedTag, Tags};

const LIMIT: Limit = Limit { kind: "frame list", mebibytes: 16 };

/// The frames and tags of a sheet, as a packer or Aseprite exported them.
///
/// ```
/// use recolor_gl::files::{load_frame_list, load_sheet};
///
/// let frames = load_frame_list("examples/assets/hero.json")?;
/// let hero = frames.apply(load_sheet("examples/assets/hero.png")?)?;
/// assert_eq!(hero.clip("walk")?.frame_at(std::time::Duration::from_millis(250)), 2);
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameList {
    name: String,
    image: Option<String>,
    frames: Vec<Region>,
    tags: Tags,
}

impl FrameList {
    pub(super) fn new(name: &str, image: Option<String>, frames: Vec<Region>, tags: Tags) -> Self {
        Self { name: name.into(), image, frames, tags }
    }

    /// Cuts a sheet into these frames, and gives it a [clip](Sheet::clip) for each tag. A frame without
    /// a duration lasts 0.1 s.
    ///
    /// # Errors
    /// If a frame does not fit the sheet.
    pub fn apply(&self, sheet: Sheet) -> Result<Sheet> {
        self.cut(sheet).map_err(|error| error.in_file(&self.name))
    }

    fn cut(&self, sheet: Sheet) -> Result<Sheet> {
        let mut sheet = sheet.regions(self.frames.iter().cloned())?;
        match self.clips_for(&sheet) {
            Ok(clips) => sheet.clips = clips.into(),
            Err(error) => return Err(sheet.abandon(error)),
        }
        Ok(sheet)
    }

    /// Each tag's name, with its clip or the error that asking for it gives.
    fn clips_for(&self, sheet: &Sheet) -> Result<Vec<(String, Result<Clip>)>> {
        let mut clips = Vec::new();
        for ExpandedTag { name, places } in &self.tags.list {
            let clip_or_reason = match places {
                Ok(places) => {
                    let steps = places.iter().map(|&place| (place, self.frames[place].duration));
                    let clip = Clip::from_numbers(sheet, steps)
                        .map_err(|cause| invalid!("tag {name:?}: {cause}"))?;
                    Ok(clip)
                }
                Err(reason) => {
                    Err(invalid!("tag {name:?} has no clip: {reason}").in_file(&self.name))
                }
            };
            clips.push((name.clone(), clip_or_reason));
        }
        Ok(clips)
    }

    /// The image file that the list names, if it names one.
    pub fn image_name(&self) -> Option<&str> {
        self.image.as_deref()
    }

    /// The tags that could not be matched to frames. [`Sheet::clip`] says why for each.
    pub fn unmatched_tags(&self) -> impl Iterator<Item = &str> {
        self.tags.list.iter().filter(|tag| tag.places.is_err()).map(|tag| tag.name.as_str())
    }
}

/// Reads a frame list of at most 16 MiB: Aseprite's or TexturePacker's JSON, Starling's XML, or with the
/// `aseprite` feature the frames and tags of such a file.
pub fn load_frame_list(path: impl AsRef<Path>) -> Result<FrameList> {
    decode_frame_list(&path.as_ref().to_string_lossy(), &LIMIT.read(path.as_ref())?)
}

/// As [`load_frame_list`], from bytes.
pub fn decode_frame_list(name: &str, bytes: &[u8]) -> Result<FrameList> {
    read(name, bytes).map_err(|error| error.in_file(name))
}

fn read(name: &str, bytes: &[u8]) -> Result<FrameList> {
    LIMIT.check(bytes)?;
    if is_aseprite(bytes) {
        #[cfg(feature = "aseprite")]
        return super::aseprite::read_frames(name, bytes);
        #[cfg(not(feature = "aseprite"))]
        return Err(invalid!("this is an Aseprite file, which needs the `aseprite` feature"));
    }
    let text = text_with_line_feeds(bytes);
    if text.trim_start().starts_with('<') {
        xml::read(name, &text)
    } else {
        json::read(name, &text)
    }
}
