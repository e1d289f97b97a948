//! Tags as a file has them, and the list of their clips, which is held to the limits.

use serde::Deserialize;

use super::ExpandedTag;
use super::json::{Quotable, whole};
use super::play::{self, CountedTags, MOST_STEPS, SourceFrame, too_many_steps};
use crate::error::{Result, invalid};

/// A tag may get its source's title added to its name, so one long title could be copied without end.
const MOST_NAME_BYTES: usize = 16 << 20;

/// A named range of frames, as a file has it.
#[derive(Deserialize)]
pub(in crate::files) struct Tag {
    pub name: String,
    #[serde(deserialize_with = "whole")]
    pub from: usize,
    /// The last frame, which is included.
    #[serde(deserialize_with = "whole")]
    pub to: usize,
    #[serde(default)]
    pub direction: Direction,
    /// How many passes it makes. With 0 it has no end, and its clip is one loop.
    #[serde(default, deserialize_with = "Quotable::count")]
    pub repeat: usize,
}

#[derive(Default, Deserialize)]
#[serde(from = "Option<String>")]
pub(in crate::files) enum Direction {
    #[default]
    Forward,
    Reverse,
    PingPong,
    PingPongReverse,
    Unknown(String),
}

impl From<Option<String>> for Direction {
    fn from(word: Option<String>) -> Self {
        match word.map(|word| word.to_lowercase()).as_deref() {
            None | Some("forward") => Self::Forward,
            Some("reverse") => Self::Reverse,
            Some("pingpong") => Self::PingPong,
            Some("pingpong_reverse") => Self::PingPongReverse,
            Some(other) => Self::Unknown(other.into()),
        }
    }
}

/// A list's tags, with running totals that hold them to the limits.
#[derive(Default)]
pub(in crate::files) struct Tags {
    pub list: Vec<ExpandedTag>,
    steps: usize,
    name_bytes: usize,
}

impl Tags {
    /// For tags whose numbers are places in a list of `count` frames.
    pub fn by_place(tags: &[Tag], count: usize) -> Result<Self> {
        let frames: Vec<_> = (0..count).map(|place| SourceFrame { number: place, place }).collect();
        let counted = CountedTags::among(tags);
        let mut expanded = Self::default();
        for tag in tags {
            let Tag { ref name, from, to, .. } = *tag;
            if from > to || to >= count {
                return Err(invalid!(
                    "tag {name:?} runs from frame {from} to {to}, and there are {count} frames"
                ));
            }
            expanded.add_played(name.clone(), tag, &counted, &frames)?;
        }
        Ok(expanded)
    }

    /// `counted` and the sorted `frames` are those of the tag's source file.
    pub(super) fn add_played(
        &mut self,
        name: String,
        tag: &Tag,
        counted: &CountedTags,
        frames: &[SourceFrame],
    ) -> Result<()> {
        let later = counted.starting_in(tag);
        // Each takes work even if it adds no frame.
        self.count_steps(later.len())?;
        self.add(name, play::steps(tag, later, frames)?)
    }

    pub(super) fn add(&mut self, name: String, places: Vec<usize>) -> Result<()> {
        if places.is_empty() {
            return self.add_unmatched(name, "none of its frames were exported");
        }
        self.count_steps(places.len())?;
        self.push(ExpandedTag { name, places: Ok(places) })
    }

    pub(super) fn add_unmatched(&mut self, name: String, reason: &'static str) -> Result<()> {
        self.push(ExpandedTag { name, places: Err(reason) })
    }

    fn count_steps(&mut self, count: usize) -> Result<()> {
        self.steps += count;
        if self.steps > MOST_STEPS {
            return Err(too_many_steps());
        }
        Ok(())
    }

    fn push(&mut self, tag: ExpandedTag) -> Result<()> {
        self.name_bytes += tag.name.len();
        if self.name_bytes > MOST_NAME_BYTES {
            return Err(invalid!("the names of its clips take more than 16 MiB; shorten them"));
        }
        self.list.push(tag);
        Ok(())
    }
}
