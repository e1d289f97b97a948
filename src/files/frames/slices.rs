//! Aseprite's slices, which are where it keeps pivots.
//!
//! A slice is a named rectangle that can move: each of its *keys* holds from one frame until the next
//! key. A sprite may have many slices and a frame has one pivot, so one slice is chosen.

use crate::error::{Result, invalid};
use crate::sheet::Region;

pub(in crate::files) struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

#[derive(Clone)]
pub(in crate::files) struct SliceKey {
    /// The first frame that it holds for.
    pub frame: usize,
    /// From the frame's top left. `None` if the slice has none, or is hidden.
    pub pivot: Option<[f32; 2]>,
}

impl Slice {
    fn has_pivot(&self) -> bool {
        self.keys.iter().any(|key| key.pivot.is_some())
    }

    fn is_named_for_pivot(&self) -> bool {
        matches!(self.name.to_lowercase().as_str(), "pivot" | "origin")
    }
}

/// The keys of the slice that gives the pivots, sorted by frame.
#[derive(Clone, Default)]
pub(in crate::files) struct Pivots(Vec<SliceKey>);

/// The slices that have a pivot: those named "pivot" or "origin", or if there are none, all.
fn candidates(mut slices: Vec<Slice>) -> Vec<Slice> {
    slices.retain(Slice::has_pivot);
    if slices.iter().any(Slice::is_named_for_pivot) {
        slices.retain(Slice::is_named_for_pivot);
    }
    slices
}

impl Pivots {
    fn of(Slice { mut keys, .. }: Slice) -> Self {
        keys.sort_by_key(|key| key.frame);
        Self(keys)
    }

    /// For one sprite, whose first candidate is taken.
    pub fn among(slices: Vec<Slice>) -> Self {
        candidates(slices).into_iter().next().map(Self::of).unwrap_or_default()
    }

    /// For a list of `count` sprites. It has their slices in their order, but does not say whose each is.
    /// So there must be one candidate for each sprite, or none at all.
    pub fn for_each_source(slices: Vec<Slice>, count: usize) -> Result<Vec<Self>> {
        if count == 1 {
            return Ok(vec![Self::among(slices)]);
        }
        let candidates = candidates(slices);
        match candidates.len() {
            0 => Ok(vec![Self::default(); count]),
            found if found == count => Ok(candidates.into_iter().map(Self::of).collect()),
            found => Err(invalid!(
                "it has {count} sprites, and does not say whose its {found} slices with a pivot \
                 are; give each sprite one named \"pivot\", or export without slices"
            )),
        }
    }

    /// Gives a region the pivot of this frame of the source file, if it has one.
    pub fn apply(&self, region: Region, frame: usize) -> Region {
        let started = &self.0[..self.0.partition_point(|key| key.frame <= frame)];
        match started.last().and_then(|key| key.pivot) {
            Some(pivot) => region.with_pivot(pivot),
            None => region,
        }
    }
}
