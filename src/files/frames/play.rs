//! The order in which a tag's clip shows its frames.
//!
//! A tag makes *passes* over its range: all in one direction, or there and back. A shorter tag within
//! that range which has a repeat count is played whole in each pass, as Aseprite does, so that "attack"
//! holds three shakes of its "wind up". A tag with no count has no end. It is a loop of its own, and a
//! longer tag goes straight through its frames.

use std::cmp::Reverse;

use super::tags::{Direction, Tag};
use crate::error::{Error, Result, invalid};

/// Tags are expanded frame by frame, so a short file could ask for any amount of memory.
pub(super) const MOST_STEPS: usize = 1 << 20;
/// Each tag within another takes a call on the stack.
const MOST_DEPTH: usize = 16;

/// A frame of one source file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SourceFrame {
    /// In the source file, as its tags count.
    pub number: usize,
    /// In the frame list.
    pub place: usize,
}

/// The tags of one source file that have a repeat count, by their start and then longest first.
pub(super) struct CountedTags<'a>(Vec<&'a Tag>);

impl<'a> CountedTags<'a> {
    pub fn among(tags: impl IntoIterator<Item = &'a Tag>) -> Self {
        let has_count = |tag: &&Tag| tag.repeat > 0 && tag.from <= tag.to;
        let mut counted: Vec<_> = tags.into_iter().filter(has_count).collect();
        counted.sort_by_key(|tag| order_of(tag));
        Self(counted)
    }

    /// Those that could lie within `outer`. One of the same range is another way to play those frames.
    pub fn starting_in(&self, outer: &Tag) -> &[&'a Tag] {
        let is_before = |tag: &&Tag| order_of(tag) <= order_of(outer);
        let later = &self.0[self.0.partition_point(is_before)..];
        &later[..later.partition_point(|tag| tag.from <= outer.to)]
    }
}

/// It puts a tag before all those within it.
fn order_of(tag: &Tag) -> (usize, Reverse<usize>) {
    (tag.from, Reverse(tag.to))
}

/// The places that a tag's clip shows. `later` is from [`CountedTags::starting_in`], and `frames` are sorted.
pub(super) fn steps(tag: &Tag, later: &[&Tag], frames: &[SourceFrame]) -> Result<Vec<usize>> {
    let within: Vec<_> = later.iter().copied().filter(|inner| inner.to <= tag.to).collect();
    Ok(play(tag, &within, frames, 0)?.forward)
}

pub(super) fn too_many_steps() -> Error {
    invalid!("its tags span more than {MOST_STEPS} frames in all, with their repeats")
}

/// Places in the frame list, for each way in which the tag around them may be running.
#[derive(Default)]
struct BothWays {
    forward: Vec<usize>,
    backward: Vec<usize>,
}

/// All the passes of a tag.
fn play(tag: &Tag, within: &[&Tag], frames: &[SourceFrame], depth: usize) -> Result<BothWays> {
    if depth > MOST_DEPTH {
        return Err(invalid!("tag {:?} lies within more than {MOST_DEPTH} others", tag.name));
    }
    let BothWays { forward, backward } = one_pass(tag, within, frames, depth)?;
    if forward.len().saturating_mul(tag.repeat.max(1)) > MOST_STEPS {
        return Err(too_many_steps());
    }
    let (there, back) = match &tag.direction {
        Direction::Forward | Direction::PingPong => (forward, backward),
        Direction::Reverse | Direction::PingPongReverse => (backward, forward),
        Direction::Unknown(other) => {
            return Err(invalid!(
                "tag {:?} has the direction {other:?}; use forward, reverse, pingpong or \
                 pingpong_reverse",
                tag.name
            ));
        }
    };
    Ok(BothWays { forward: passes(tag, &there, &back), backward: passes(tag, &back, &there) })
}

/// One pass over a tag's range, with the counted tags within it. Two that overlap play one after the other.
fn one_pass(tag: &Tag, within: &[&Tag], frames: &[SourceFrame], depth: usize) -> Result<BothWays> {
    // The backward pass is built from its end, and turned around at last.
    let mut pass = BothWays::default();
    let mut rest = in_range(frames, tag);
    let mut waiting = within;
    while let Some((inner, after)) = waiting.split_first() {
        let nested_count = after.iter().take_while(|next| next.to <= inner.to).count();
        let (nested, siblings) = after.split_at(nested_count);
        let played = play(inner, nested, frames, depth + 1)?;
        pass.add_frames(&rest[..rest.partition_point(|frame| frame.number < inner.from)]);
        pass.forward.extend(played.forward);
        pass.backward.extend(played.backward.into_iter().rev());
        if pass.forward.len() > MOST_STEPS {
            return Err(too_many_steps());
        }
        rest = &rest[rest.partition_point(|frame| frame.number <= inner.to)..];
        waiting = siblings;
    }
    pass.add_frames(rest);
    pass.backward.reverse();
    Ok(pass)
}

impl BothWays {
    fn add_frames(&mut self, frames: &[SourceFrame]) {
        let places = frames.iter().map(|frame| frame.place);
        self.forward.extend(places.clone());
        self.backward.extend(places);
    }
}

fn in_range<'a>(frames: &'a [SourceFrame], tag: &Tag) -> &'a [SourceFrame] {
    let started = &frames[frames.partition_point(|frame| frame.number < tag.from)..];
    &started[..started.partition_point(|frame| frame.number <= tag.to)]
}

/// As many as the tag counts, of which there and back are two. With no count, it is one loop.
fn passes(tag: &Tag, there: &[usize], back: &[usize]) -> Vec<usize> {
    let turns = matches!(tag.direction, Direction::PingPong | Direction::PingPongReverse);
    if !turns || there.len() < 2 {
        return there.repeat(tag.repeat.max(1));
    }
    let is_loop = tag.repeat == 0;
    let count = if is_loop { 2 } else { tag.repeat };
    let mut steps = Vec::new();
    for pass in [there, back].into_iter().cycle().take(count) {
        // The frame at a turn would otherwise show twice in a row.
        let is_shown = steps.last() == pass.first();
        steps.extend_from_slice(&pass[usize::from(is_shown)..]);
    }
    if is_loop && steps.last() == steps.first() {
        steps.pop();
    }
    steps
}
