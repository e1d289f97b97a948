//! Tags, and the frames that the clip of each shows.

use serde::Deserialize;

use super::ExpandedTag;
use super::json::{Quotable, whole};
use crate::error::{Error, Result, invalid};

/// Tags are expanded frame by frame, so a short file could ask for any amount of memory.
const MOST_STEPS: usize = 1 << 20;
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

impl Tag {
    /// Puts the places of the tag's frames in the order in which its clip shows them.
    pub(super) fn steps(&self, mut places: Vec<usize>) -> Result<Vec<usize>> {
        if let Direction::Unknown(other) = &self.direction {
            return Err(invalid!(
                "tag {:?} has the direction {other:?}; use forward, reverse, pingpong or \
                 pingpong_reverse",
                self.name
            ));
        }
        if matches!(self.direction, Direction::Reverse | Direction::PingPongReverse) {
            places.reverse();
        }
        if places.len().saturating_mul(self.repeat) > MOST_STEPS {
            return Err(too_many_steps());
        }
        let turns = matches!(self.direction, Direction::PingPong | Direction::PingPongReverse);
        if !turns || places.len() < 2 {
            return Ok(places.repeat(self.repeat.max(1)));
        }
        // The way back leaves out both ends, which would otherwise show twice in a row.
        let steps_in_pass = places.len() - 1;
        for between in (1..steps_in_pass).rev() {
            places.push(places[between]);
        }
        // There and back are two passes, and the last pass goes on to its end.
        let count = if self.repeat == 0 { places.len() } else { self.repeat * steps_in_pass + 1 };
        Ok(places.into_iter().cycle().take(count).collect())
    }
}

fn too_many_steps() -> Error {
    invalid!("its tags span more than {MOST_STEPS} frames in all, with their repeats")
}

/// A list's tags, with running totals that hold them to the limits.
#[derive(Default)]
pub(in crate::files) struct Tags {
    pub list: Vec<ExpandedTag>,
    steps: usize,
    name_bytes: usize,
}

impl Tags {
    /// Adds a tag whose numbers are places in a list of `count` frames.
    pub fn add_by_place(&mut self, tag: &Tag, count: usize) -> Result<()> {
        let Tag { ref name, from, to, .. } = *tag;
        if from > to || to >= count {
            return Err(invalid!(
                "tag {name:?} runs from frame {from} to {to}, and there are {count} frames"
            ));
        }
        self.add(name.clone(), tag.steps((from..=to).collect())?)
    }

    pub(super) fn add(&mut self, name: String, places: Vec<usize>) -> Result<()> {
        if places.is_empty() {
            return self.add_unmatched(name, "none of its frames were exported");
        }
        self.steps += places.len();
        if self.steps > MOST_STEPS {
            return Err(too_many_steps());
        }
        self.push(ExpandedTag { name, places: Ok(places) })
    }

    pub(super) fn add_unmatched(&mut self, name: String, reason: &'static str) -> Result<()> {
        self.push(ExpandedTag { name, places: Err(reason) })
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
