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
        counted.sort_by_key(|tag| (tag.from, Reverse(tag.to)));
        Self(counted)
    }

    /// Those that could lie within `outer`. One of the same range is another way to play those frames.
    pub fn starting_in(&self, outer: &Tag) -> &[&'a Tag] {
        let is_before = |tag: &&Tag| (tag.from, Reverse(tag.to)) <= (outer.from, Reverse(outer.to));
        let later = &self.0[self.0.partition_point(is_before)..];
        &later[..later.partition_point(|tag| tag.from <= outer.to)]
    }
}

/// The places that a tag's clip shows. `later` is from [`CountedTags::starting_in`], and `frames` are sorted.
pub(super) fn steps(tag: &Tag, later: &[&Tag], frames: &[SourceFrame]) -> Result<Vec<usize>> {
    Ok(play(tag, later, frames, 0)?.forward)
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
fn play(tag: &Tag, later: &[&Tag], frames: &[SourceFrame], depth: usize) -> Result<BothWays> {
    if depth > MOST_DEPTH {
        return Err(invalid!("tag {:?} lies within more than {MOST_DEPTH} others", tag.name));
    }
    let BothWays { forward, backward } = one_pass(tag, later, frames, depth)?;
    if forward.len().saturating_mul(tag.repeat.max(1)) > MOST_STEPS {
        return Err(too_many_steps());
    }
    let both_ways = |passes: fn(&[usize], &[usize], usize) -> Vec<usize>, first, second| BothWays {
        forward: passes(first, second, tag.repeat),
        backward: passes(second, first, tag.repeat),
    };
    match &tag.direction {
        Direction::Forward => Ok(both_ways(one_way, &forward, &backward)),
        Direction::Reverse => Ok(both_ways(one_way, &backward, &forward)),
        Direction::PingPong => Ok(both_ways(there_and_back, &forward, &backward)),
        Direction::PingPongReverse => Ok(both_ways(there_and_back, &backward, &forward)),
        Direction::Unknown(other) => Err(invalid!(
            "tag {:?} has the direction {other:?}; use forward, reverse, pingpong or \
             pingpong_reverse",
            tag.name
        )),
    }
}

/// One pass over a tag's range, with the counted tags within it. Two that overlap play one after the other.
fn one_pass(tag: &Tag, later: &[&Tag], frames: &[SourceFrame], depth: usize) -> Result<BothWays> {
    // The backward pass is built from its end, and turned around at last.
    let mut pass = BothWays::default();
    let mut rest = in_range(frames, tag);
    let within: Vec<_> = later.iter().copied().filter(|inner| inner.to <= tag.to).collect();
    let mut waiting = &within[..];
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

/// With a `count` of 0, it is one loop.
fn one_way(there: &[usize], _back: &[usize], count: usize) -> Vec<usize> {
    there.repeat(count.max(1))
}

/// There and back are two passes. With a `count` of 0, it is one loop.
fn there_and_back(there: &[usize], back: &[usize], count: usize) -> Vec<usize> {
    if there.len() < 2 {
        return one_way(there, back, count);
    }
    let is_loop = count == 0;
    let mut steps = Vec::new();
    for pass in [there, back].into_iter().cycle().take(if is_loop { 2 } else { count }) {
        // The frame at a turn would otherwise show twice in a row.
        let is_shown = steps.last() == pass.first();
        steps.extend_from_slice(&pass[usize::from(is_shown)..]);
    }
    if is_loop && steps.last() == steps.first() {
        steps.pop();
    }
    steps
}
