//! Aseprite's and TexturePacker's JSON.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Limit, text};
use crate::error::{Result, invalid};
use crate::sheet::{Clip, Region, Sheet};

const LIMIT: Limit = Limit("frame list", 16);
/// Tags are expanded frame by frame, so a short file could ask for any amount of memory.
const MOST_CLIP_STEPS: usize = 1 << 20;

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
    tags: Vec<(String, Vec<usize>)>,
}

impl FrameList {
    /// Cuts a sheet into these frames, and gives it a [clip](Sheet::clip) for each tag. A frame without
    /// a duration lasts 0.1 s.
    ///
    /// # Errors
    /// If a frame does not fit the sheet.
    pub fn apply(&self, sheet: Sheet) -> Result<Sheet> {
        let cut = || {
            let mut sheet = sheet.regions(self.frames.iter().cloned())?;
            let clip = |(name, frames): &(String, Vec<usize>)| {
                let steps = frames.iter().map(|&frame| (frame, self.frames[frame].duration));
                let clip = Clip::from_numbers(&sheet, steps)
                    .map_err(|cause| invalid!("tag {name:?}: {cause}"))?;
                Ok((name.clone(), clip))
            };
            sheet.clips = self.tags.iter().map(clip).collect::<Result<_>>()?;
            Ok(sheet)
        };
        cut().map_err(|error: crate::Error| error.in_file(&self.name))
    }

    /// The image file that the list names, if it names one.
    pub fn image_name(&self) -> Option<&str> {
        self.image.as_deref()
    }
}

/// Reads a frame list of at most 16 MiB, in its hash or its array form.
pub fn load_frame_list(path: impl AsRef<Path>) -> Result<FrameList> {
    decode_frame_list(&path.as_ref().to_string_lossy(), &LIMIT.read(path.as_ref())?)
}

/// As [`load_frame_list`], from bytes.
pub fn decode_frame_list(name: &str, bytes: &[u8]) -> Result<FrameList> {
    read(name, bytes).map_err(|error| error.in_file(name))
}

fn read(name: &str, bytes: &[u8]) -> Result<FrameList> {
    LIMIT.check(bytes)?;
    let Json { frames: Frames(frames), meta } =
        serde_json::from_str(&text(bytes)).map_err(|error| {
            invalid!("this is not an Aseprite or TexturePacker frame list: {error}")
                .at_line(error.line())
        })?;
    let mut steps = 0;
    let mut tags = Vec::new();
    for tag in meta.frame_tags {
        let order = tag.order(frames.len())?;
        steps += order.len();
        if steps > MOST_CLIP_STEPS {
            return Err(invalid!("its tags span more than {MOST_CLIP_STEPS} frames in all"));
        }
        tags.push((tag.name, order));
    }
    Ok(FrameList { name: name.into(), image: meta.image, frames, tags })
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"frames\"")]
struct Json {
    frames: Frames,
    #[serde(default)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    direction: Option<String>,
}

impl Tag {
    /// The frames of one loop.
    fn order(&self, count: usize) -> Result<Vec<usize>> {
        let &Self { ref name, from, to, .. } = self;
        if from > to || to >= count {
            return Err(invalid!(
                "tag {name:?} runs from frame {from} to {to}, and there are {count} frames"
            ));
        }
        let between = from + 1..to;
        Ok(match self.direction.as_deref().unwrap_or("forward").to_lowercase().as_str() {
            "forward" => (from..=to).collect(),
            "reverse" => (from..=to).rev().collect(),
            "pingpong" => (from..=to).chain(between.rev()).collect(),
            "pingpong_reverse" => (from..=to).rev().chain(between).collect(),
            other => {
                let known = "forward, reverse, pingpong or pingpong_reverse";
                return Err(invalid!("tag {name:?} has the direction {other:?}; use {known}"));
            }
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct Entry {
    filename: Option<String>,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rect>,
    source_size: Option<Size>,
    duration: Option<u64>,
}

#[derive(Deserialize)]
struct Rect {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

impl Entry {
    fn into_region(self, key: Option<String>) -> Region {
        let Rect { x, y, w, h } = self.frame;
        let mut region = Region::new(x, y, w, h);
        if let Some(size) = self.source_size {
            let [x, y] = self.sprite_source_size.map_or([0, 0], |kept| [kept.x, kept.y]);
            // Aseprite's inner padding makes the rectangle larger than the source.
            region = region.trimmed(
                [x, y],
                [size.w.max(x.saturating_add(w)), size.h.max(y.saturating_add(h))],
            );
        }
        let duration = self.duration.map_or(region.duration, Duration::from_millis);
        Region {
            name: key.or(self.filename).map(Into::into),
            rotated: self.rotated,
            duration,
            ..region
        }
    }
}

/// In the file's order, which tags count by and a map would lose.
struct Frames(Vec<Region>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Self, A::Error> {
        while let Some(entry) = array.next_element::<Entry>()? {
            self.0.push(entry.into_region(None));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((name, entry)) = object.next_entry::<String, Entry>()? {
            self.0.push(entry.into_region(Some(name)));
        }
        Ok(self)
    }
}
