//! Tags, and the frames that one loop of each shows.

use serde::Deserialize;

use super::json::Whole;
use crate::error::{Result, invalid};

/// Tags are expanded frame by frame, so a short file could ask for any amount of memory.
const MOST_STEPS: usize = 1 << 20;

#[derive(Deserialize)]
pub(in crate::files) struct Tag {
    pub name: String,
    pub from: Whole<usize>,
    pub to: Whole<usize>,
    pub direction: Option<String>,
}

/// Each tag's frames, or the reason why it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::files) struct Tags {
    pub(super) list: Vec<(String, Result<Vec<usize>, &'static str>)>,
    steps: usize,
}

impl Tags {
    /// Adds a tag whose numbers are places in a list of `count` frames.
    pub fn add_by_place(&mut self, tag: &Tag, count: usize) -> Result<()> {
        let (name, from, to) = (&tag.name, tag.from.0, tag.to.0);
        if from > to || to >= count {
            return Err(invalid!(
                "tag {name:?} runs from frame {from} to {to}, and there are {count} frames"
            ));
        }
        self.add(name.clone(), tag.one_loop((from..=to).collect())?)
    }

    pub(super) fn add(&mut self, name: String, frames: Vec<usize>) -> Result<()> {
        self.steps += frames.len();
        if self.steps > MOST_STEPS {
            return Err(invalid!("its tags span more than {MOST_STEPS} frames in all"));
        }
        let has_some = !frames.is_empty();
        self.list
            .push((name, has_some.then_some(frames).ok_or("none of its frames were exported")));
        Ok(())
    }

    pub(super) fn refuse(&mut self, name: String, reason: &'static str) {
        self.list.push((name, Err(reason)));
    }
}

impl Tag {
    pub(super) fn one_loop(&self, mut frames: Vec<usize>) -> Result<Vec<usize>> {
        let direction = self.direction.as_deref().unwrap_or("forward").to_lowercase();
        let (is_reversed, returns) = match direction.as_str() {
            "forward" => (false, false),
            "reverse" => (true, false),
            "pingpong" => (false, true),
            "pingpong_reverse" => (true, true),
            other => {
                let (name, known) = (&self.name, "forward, reverse, pingpong or pingpong_reverse");
                return Err(invalid!("tag {name:?} has the direction {other:?}; use {known}"));
            }
        };
        if is_reversed {
            frames.reverse();
        }
        if returns {
            (1..frames.len().saturating_sub(1))
                .rev()
                .for_each(|between| frames.push(frames[between]));
        }
        Ok(frames)
    }
}
