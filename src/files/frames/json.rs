//! Aseprite's and TexturePacker's JSON, with its Phaser and PixiJS forms.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::tags::{Tag, Tags};
use super::{FrameList, sources};
use crate::error::{Result, invalid};
use crate::sheet::Region;

const NOT_A_LIST: &str = "this is not an Aseprite or TexturePacker frame list";

pub(super) fn read(name: &str, text: &str) -> Result<FrameList> {
    let Json { frames, mut textures, animations, meta } = serde_json::from_str(text)
        .map_err(|error| invalid!("{NOT_A_LIST}: {error}").at_line(error.line()))?;
    let (frames, image) = match (frames, textures.len()) {
        (Some(frames), _) => (frames, meta.image.clone()),
        (None, 0) => return Err(invalid!("{NOT_A_LIST}: missing field `frames`").at_line(1)),
        (None, 1) => {
            textures.pop().map(|texture| (texture.frames, texture.image)).unwrap_or_default()
        }
        (None, count) => {
            return Err(invalid!(
                "it lists {count} textures, and a frame list cuts one; export a list for each"
            ));
        }
    };
    let frames: Vec<_> = frames.0.into_iter().map(|(key, entry)| entry.into_region(key)).collect();

    let mut tags = Tags::default();
    if meta.app.as_deref().is_some_and(|app| app.to_lowercase().contains("aseprite")) {
        tags = sources::match_tags(&meta.frame_tags, &frames, meta.counts_places())?;
    } else {
        meta.frame_tags.iter().try_for_each(|tag| tags.add_by_place(tag, frames.len()))?;
    }
    if !animations.0.is_empty() {
        let places: HashMap<_, _> =
            frames.iter().map(Region::name).zip(0..frames.len()).rev().collect();
        for (name, Steps(steps)) in animations.0 {
            let Some(name) = name else { continue };
            match steps.iter().map(|step| places.get(&Some(step)).copied()).collect() {
                Some(frames) => tags.add(name, frames)?,
                None => tags.refuse(name, "it names a frame that is not in this list"),
            }
        }
    }
    Ok(FrameList::new(name, image, frames, tags))
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"frames\"")]
struct Json {
    frames: Option<Listed<Entry>>,
    #[serde(default)]
    textures: Vec<Texture>,
    #[serde(default)]
    animations: Listed<Steps>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
struct Texture {
    image: Option<String>,
    frames: Listed<Entry>,
}

/// The names of an animation's frames. Other engines' animations have other shapes, and give none.
struct Steps(Vec<Box<str>>);

impl<'de> Deserialize<'de> for Steps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&serde_json::value::RawValue>::deserialize(deserializer)?.get();
        Ok(Self(serde_json::from_str(text).unwrap_or_default()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    app: Option<String>,
    version: Option<Box<serde_json::value::RawValue>>,
    image: Option<String>,
    frame_tags: Vec<Tag>,
}

impl Meta {
    /// Aseprite shifted its tags past the frames that it left out, up to 1.2.15.
    fn counts_places(&self) -> bool {
        let version = self.version.as_ref().map_or("", |version| version.get().trim_matches('"'));
        let numbers: Vec<u32> =
            version.split(['.', '-']).map_while(|number| number.parse().ok()).take(3).collect();
        numbers.len() == 3 && numbers[..] <= [1, 2, 15][..]
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct Entry {
    filename: Option<String>,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rect<i32>>,
    source_size: Option<Size>,
    duration: Option<Whole<u64>>,
}

#[derive(Deserialize)]
#[serde(bound = "Place: TryFrom<i128>")]
struct Rect<Place = u32> {
    x: Whole<Place>,
    y: Whole<Place>,
    w: Whole<u32>,
    h: Whole<u32>,
}

#[derive(Deserialize)]
struct Size {
    w: Whole<u32>,
    h: Whole<u32>,
}

impl Entry {
    fn into_region(self, key: Option<String>) -> Region {
        let Rect { x: Whole(x), y: Whole(y), w: Whole(w), h: Whole(h) } = self.frame;
        let (at, kept) = self
            .sprite_source_size
            .map_or(([0; 2], [w, h]), |kept| ([kept.x.0, kept.y.0], [kept.w.0, kept.h.0]));
        // Aseprite's inner padding is a border around what was kept of the source.
        let border = w.saturating_sub(kept[0]);
        let padding =
            if border % 2 == 0 && h.checked_sub(kept[1]) == Some(border) { border / 2 } else { 0 };
        let [w, h] = [w, h].map(|side| side - 2 * padding);
        let mut region = Region::new(x.saturating_add(padding), y.saturating_add(padding), w, h);
        // For a cell of a split grid the source is the cell, and the offset says where that was.
        if let Some(size) = self.source_size.filter(|size| [size.w.0, size.h.0] != [w, h]) {
            // An offset before the source's corner then fails to fit.
            let [x, y] = at.map(|at| u32::try_from(at).unwrap_or(u32::MAX));
            region = region.trimmed(
                [x, y],
                [size.w.0.max(x.saturating_add(w)), size.h.0.max(y.saturating_add(h))],
            );
        }
        let duration =
            self.duration.map_or(region.duration, |whole| Duration::from_millis(whole.0));
        Region {
            name: key.or(self.filename).map(Into::into),
            rotated: self.rotated,
            duration,
            ..region
        }
    }
}

/// A whole number, which may be written as `16.0`.
pub(in crate::files) struct Whole<T>(pub T);

impl<'de, T: TryFrom<i128>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let from_float =
            || number.as_f64().filter(|float| float.fract() == 0.0).map(|float| float as i128);
        let whole = number.as_i128().or_else(from_float).and_then(|whole| T::try_from(whole).ok());
        whole.map(Self).ok_or_else(|| {
            de::Error::custom(format!("{number} is not a whole number within range"))
        })
    }
}

/// An array, or an object with its keys. It keeps the file's order, which tags count by.
struct Listed<T>(Vec<(Option<String>, T)>);

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<T> Listed<T> {
    fn push<E: de::Error>(&mut self, key: Option<String>, item: T) -> Result<(), E> {
        self.0.push((key, item));
        if self.0.len() > 1 << 20 { Err(E::custom("a list may have 1 Mi items")) } else { Ok(()) }
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Listed<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Self, A::Error> {
        while let Some(item) = array.next_element()? {
            self.push(None, item)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((key, item)) = object.next_entry()? {
            self.push(Some(key), item)?;
        }
        Ok(self)
    }
}
