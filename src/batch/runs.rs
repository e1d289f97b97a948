//! Splits a batch into runs: neighboring sprites that one texture and one shader can draw.

use std::num::NonZeroU32;
use std::ops::Range;

use super::resolve::Resolved;
use super::view::Filtering;
use crate::color::{MODES, Mode};
use crate::store::Source;

/// Its sprites that draw nothing have quads with no area.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub sprites: Range<usize>,
    pub source: Source,
    /// Of the first sprite. The others share it only under [`Filtering::ModeByMode`].
    pub mode: Mode,
}

/// Those of a batch's runs that reach into `range`, cut to it.
pub(super) fn runs_in(runs: &[Run], range: Range<usize>) -> impl DoubleEndedIterator<Item = Run> {
    let first = runs.partition_point(|run| run.sprites.end <= range.start);
    let end = runs.partition_point(|run| run.sprites.start < range.end);
    runs[first..end].iter().map(move |run| {
        let sprites = run.sprites.start.max(range.start)..run.sprites.end.min(range.end);
        Run { sprites, ..*run }
    })
}

#[derive(Clone, Copy, Default)]
pub(super) struct ModeSet {
    bits: u32,
}

impl ModeSet {
    fn insert(&mut self, mode: Mode) {
        self.bits |= 1 << mode as u32;
    }

    fn has(self, mode: Mode) -> bool {
        self.bits & (1 << mode as u32) != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits }
    }

    pub fn iter(self) -> impl Iterator<Item = Mode> {
        let all = MODES.iter().map(|rules| rules.mode);
        all.filter(move |&mode| self.has(mode))
    }
}

/// Lists the runs, as the sprites that draw something go by in order.
pub(super) struct RunBuilder<'a> {
    runs: &'a mut Vec<Run>,
    sprite_count: usize,
    splits_by_mode: bool,
    /// Of the sprites that were added.
    pub modes: ModeSet,
    // These two are those of the sprite before, once there is one.
    last_texture: Option<NonZeroU32>,
    last_mode: Mode,
}

impl<'a> RunBuilder<'a> {
    pub fn new(runs: &'a mut Vec<Run>, sprite_count: usize, filtering: Filtering) -> Self {
        runs.clear();
        Self {
            runs,
            sprite_count,
            splits_by_mode: filtering == Filtering::ModeByMode,
            modes: ModeSet::default(),
            last_texture: None,
            last_mode: Mode::Plain,
        }
    }

    /// Whether a sprite of this texture and mode would change nothing.
    #[inline(always)]
    pub fn is_continued_by(&self, source: Source, mode: Mode) -> bool {
        source.texture_id() == self.last_texture && mode == self.last_mode
    }

    /// The texture that a sprite of this mode needs for its `add` to be left out, if there is one.
    #[inline(always)]
    pub fn texture_for(&self, mode: Mode) -> Option<NonZeroU32> {
        let is_known = mode == self.last_mode || (!self.splits_by_mode && self.modes.has(mode));
        self.last_texture.filter(|_| is_known)
    }

    #[inline(always)]
    pub fn add(&mut self, index: usize, &Resolved { spot, mode, .. }: &Resolved) {
        if self.is_continued_by(spot.source, mode) {
            return;
        }
        let is_new_texture = spot.source.texture_id() != self.last_texture;
        self.last_texture = spot.source.texture_id();
        self.last_mode = mode;
        self.modes.insert(mode);
        if is_new_texture || self.splits_by_mode {
            // A run reaches to the end of the batch until another starts.
            if let Some(last) = self.runs.last_mut() {
                last.sprites.end = index;
            }
            self.runs.push(Run { sprites: index..self.sprite_count, source: spot.source, mode });
        }
    }
}
