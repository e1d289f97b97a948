//! Aseprite's slices, which are where it keeps pivots.
//!
//! A slice is a named rectangle that can move: each of its *keys* holds from one frame until the next
//! key. A sprite may have many slices and a frame has one pivot, so one slice is chosen.

use crate::sheet::Region;

pub(in crate::files) struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

pub(in crate::files) struct SliceKey {
    /// The first frame that it holds for.
    pub frame: usize,
    /// From the frame's top left. `None` if the slice has none, or is hidden.
    pub pivot: Option<[f32; 2]>,
}

/// The keys of the slice that gives the pivots, sorted by frame.
pub(in crate::files) struct Pivots(Vec<SliceKey>);

impl Pivots {
    /// Of the slices that have a pivot, it takes one named "pivot" or "origin", or else the first.
    pub fn among(slices: impl IntoIterator<Item = Slice>) -> Self {
        let has_pivot = |slice: &Slice| slice.keys.iter().any(|key| key.pivot.is_some());
        let has_other_name =
            |slice: &Slice| !matches!(slice.name.to_lowercase().as_str(), "pivot" | "origin");
        let chosen = slices.into_iter().filter(has_pivot).min_by_key(has_other_name);
        let mut keys = chosen.map_or(Vec::new(), |slice| slice.keys);
        keys.sort_by_key(|key| key.frame);
        Self(keys)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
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
