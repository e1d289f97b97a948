//! Frame lists: where a sheet's frames are, and which of them make a clip.
//!
//! `json`, `xml` and `atlas` each give a list of regions. A *tag* is Aseprite's word for a named range of
//! frames, and `play` expands each into the frames of one loop. That would be simple if a tag counted
//! places in the list, but it counts the frames of its source file, which `sources` has to find.
//!
//! A tag that cannot be matched does not fail the list, whose frames are still good. It is kept with
//! its reason, and asking the sheet for that clip gives the reason.

#[cfg(feature = "frame-lists")]
mod atlas;
#[cfg(feature = "frame-lists")]
mod json;
#[cfg(feature = "frame-lists")]
mod play;
#[cfg(feature = "frame-lists")]
pub(super) mod read;
#[cfg(feature = "frame-lists")]
pub(super) mod slices;
#[cfg(feature = "frame-lists")]
mod sources;
#[cfg(feature = "frame-lists")]
pub(super) mod tags;
#[cfg(feature = "frame-lists")]
mod xml;

use crate::error::{Result, invalid};
use crate::image::Image;
use crate::sheet::{Clip, Region, Sheet};

/// The frames and tags of a sheet, as a packer, Aseprite or an animated image lists them.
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
    pub(super) name: String,
    pub(super) image: Option<String>,
    pub(super) frames: Vec<Region>,
    pub(super) tags: Vec<ExpandedTag>,
    /// How often an animated image plays again. `None` is without end.
    pub(super) replays: Option<u16>,
    /// Whether the list says that its image's colors were multiplied by their alpha.
    pub(super) is_premultiplied: bool,
    /// The size that an atlas was packed at. Spine stretches an image of another size to that.
    pub(super) page_size: Option<[u32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ExpandedTag {
    name: String,
    /// The places in the frame list that its clip shows, or the reason why they are not known.
    places: Result<Vec<usize>, &'static str>,
}

impl FrameList {
    pub(super) fn new(name: &str, frames: Vec<Region>) -> Self {
        Self {
            name: name.into(),
            image: None,
            frames,
            tags: Vec::new(),
            replays: None,
            is_premultiplied: false,
            page_size: None,
        }
    }

    /// Cuts a sheet into these frames, and gives it a [clip](Sheet::clip) for each tag. A frame without
    /// a duration lasts 0.1 s.
    ///
    /// # Errors
    /// If a frame does not fit the sheet, the image was resized after its atlas was packed, or the list says
    /// that partly transparent pixels are premultiplied.
    pub fn apply(&self, sheet: Sheet) -> Result<Sheet> {
        self.cut(sheet).map_err(|error| error.in_file(&self.name))
    }

    fn cut(&self, sheet: Sheet) -> Result<Sheet> {
        if let Err(error) = self.check_image(sheet.keyed_image()) {
            return Err(sheet.abandon(error));
        }
        let mut sheet = sheet.regions(self.frames.iter().cloned())?;
        match self.clips_for(&sheet) {
            Ok(clips) => sheet.clips = clips.into(),
            Err(error) => return Err(sheet.abandon(error)),
        }
        Ok(sheet)
    }

    /// Holds the image against what the list says of it.
    fn check_image(&self, image: &Image) -> Result<()> {
        if self.is_premultiplied && image.pixels().iter().any(|pixel| pixel.is_partly_transparent())
        {
            return Err(invalid!(
                "its image has premultiplied alpha (pma: true), which would draw dark edges; export \
                 it without"
            ));
        }
        let Some([page_width, page_height]) = self.page_size else { return Ok(()) };
        let [width, height] = [image.width(), image.height()];
        // An image that was only padded or cropped along one side still has its regions in place.
        if width != page_width && height != page_height {
            return Err(invalid!(
                "it was packed for an image of {page_width}x{page_height}, and this one is \
                 {width}x{height}; if the image was resized, pack it again at that scale"
            ));
        }
        Ok(())
    }

    /// Each tag's name, with its clip or the error that asking for it gives.
    fn clips_for(&self, sheet: &Sheet) -> Result<Vec<(String, Result<Clip>)>> {
        let mut clips = Vec::new();
        for ExpandedTag { name, places } in &self.tags {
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

    /// The frames, by number.
    pub fn frames(&self) -> &[Region] {
        &self.frames
    }

    /// The image file that the list names, if it names one.
    pub fn image_name(&self) -> Option<&str> {
        self.image.as_deref()
    }

    /// The tags that could not be matched to frames. [`Sheet::clip`] says why for each.
    pub fn unmatched_tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().filter(|tag| tag.places.is_err()).map(|tag| tag.name.as_str())
    }
}
