//! What is known of a batch once it is compiled: its runs, the sprites left out, and a few facts.

use std::num::NonZeroU32;
use std::ops::Range;

use super::Batch;
use super::resolve::{Resolved, Resolver};
use super::staleness::Basis;
use super::vertices::{Streams, VertexFacts, VertexWriter};
use super::view::{Filtering, View};
use crate::color::{MODES, Mode};
use crate::error::Error;
use crate::store::{Pages, Source, Store, next_stamp};

/// All that compiling reads.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub batch: &'a Batch,
    pub store: &'a Store,
    /// They must have followed the store.
    pub pages: &'a Pages,
    pub view: View,
}

/// What [`DrawList::update`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Update {
    /// Nothing: the vertices that were sent before are still right.
    Reused,
    /// It wrote the streams, which have to be sent.
    Compiled,
}

/// Neighboring sprites that one texture and one shader can draw. Those among them that draw nothing have
/// quads with no area.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub sprites: Range<usize>,
    pub source: Source,
    /// Of the first sprite. The others share it only under [`Filtering::ModeByMode`].
    pub mode: Mode,
}

/// A sprite that is left out.
pub(crate) struct Skipped {
    pub index: usize,
    pub error: Error,
}

#[derive(Clone, Copy, Default)]
struct ModeSet {
    bits: u32,
}

impl ModeSet {
    fn insert(&mut self, mode: Mode) {
        self.bits |= 1 << mode as u32;
    }

    fn iter(self) -> impl Iterator<Item = Mode> {
        let all = MODES.iter().map(|rules| rules.mode);
        all.filter(move |&mode| self.bits & (1 << mode as u32) != 0)
    }
}

#[derive(Default)]
pub(crate) struct DrawList {
    /// `None` until it is compiled.
    pub(super) basis: Option<Basis>,
    /// In order, from the first sprite that is drawn to the end of the batch.
    runs: Vec<Run>,
    /// In order.
    skipped: Vec<Skipped>,
    modes: ModeSet,
    pub facts: VertexFacts,
}

impl DrawList {
    /// Compiles the batch if the list is stale.
    pub fn update(&mut self, inputs: Inputs, streams: &mut Streams) -> Update {
        let now = next_stamp();
        let is_fresh = self.staleness(inputs).is_none();
        if is_fresh && let Some(basis) = &mut self.basis {
            basis.checked = now;
            return Update::Reused;
        }
        self.compile(inputs, streams);
        Update::Compiled
    }

    /// Makes the list stale, and keeps its memory.
    pub fn forget(&mut self) {
        self.basis = None;
    }

    /// The mode, if all the sprites have the same one.
    pub fn only_mode(&self) -> Option<Mode> {
        let mut modes = self.modes.iter();
        let first = modes.next()?;
        modes.next().is_none().then_some(first)
    }

    /// Whether every fragment is sure to be opaque or invisible, with the rows as they are now.
    pub fn is_cutout(&self, store: &Store) -> bool {
        if self.facts.has_translucent_texels || self.facts.has_effects {
            return false;
        }
        let rows_set_opacity = self.modes.iter().any(|mode| mode.rules().replaces_texels());
        !rows_set_opacity || store.atlas.painted().translucent_lines.is_empty()
    }

    /// The runs that reach into `range`, cut to it.
    pub fn runs_in(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Run> {
        let first = self.runs.partition_point(|run| run.sprites.end <= range.start);
        let end = self.runs.partition_point(|run| run.sprites.start < range.end);
        self.runs[first..end].iter().map(move |run| {
            let sprites = run.sprites.start.max(range.start)..run.sprites.end.min(range.end);
            Run { sprites, ..*run }
        })
    }

    /// The sprites of `range` that are left out, in order.
    pub fn skipped_in(&self, range: Range<usize>) -> &[Skipped] {
        let first = self.skipped.partition_point(|skipped| skipped.index < range.start);
        let end = self.skipped.partition_point(|skipped| skipped.index < range.end);
        &self.skipped[first..end]
    }

    /// Why a sprite is left out, if it is.
    pub fn error_of(&self, index: usize) -> Option<&Error> {
        self.skipped_in(index..index + 1).first().map(|skipped| &skipped.error)
    }

    fn compile(&mut self, inputs: Inputs, streams: &mut Streams) {
        let started = next_stamp();
        let sprites = inputs.batch.sprites();
        self.skipped.clear();
        let mut resolver = Resolver::new(inputs.store, inputs.pages, inputs.view.max_rows);
        let mut runs = RunBuilder::new(&mut self.runs, sprites.len(), inputs.view.filtering);
        let mut writer = VertexWriter::new(streams, sprites.len(), inputs.view);
        for (index, sprite) in sprites.iter().enumerate() {
            match resolver.resolve(sprite) {
                Ok(Some(resolved)) => {
                    runs.add(index, &resolved);
                    writer.write(index, sprite, &resolved);
                }
                Ok(None) => writer.write_nothing(index),
                Err(error) => {
                    self.skipped.push(Skipped { index, error });
                    writer.write_nothing(index);
                }
            }
        }
        self.modes = runs.modes;
        self.facts = writer.finish(sprites);
        self.basis = Some(Basis::new(inputs, started, resolver.has_compared_palettes));
    }
}

/// Splits a batch into runs, as its sprites go by in order.
struct RunBuilder<'a> {
    runs: &'a mut Vec<Run>,
    sprite_count: usize,
    splits_by_mode: bool,
    modes: ModeSet,
    // These two are those of the sprite before, once there is one.
    last_texture: Option<NonZeroU32>,
    last_mode: Mode,
}

impl<'a> RunBuilder<'a> {
    fn new(runs: &'a mut Vec<Run>, sprite_count: usize, filtering: Filtering) -> Self {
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

    #[inline(always)]
    fn add(&mut self, index: usize, &Resolved { spot, mode, .. }: &Resolved) {
        let is_new_texture = spot.source.texture_id() != self.last_texture;
        if !is_new_texture && mode == self.last_mode {
            return;
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::PageLimits;
    use crate::{Color, Image, Sheet, Sprite};

    #[test]
    fn a_run_ends_where_the_texture_changes_and_where_asked_where_the_mode_does() {
        let mut store = Store::new();
        let [indexed, plain] = [Mode::Indexed, Mode::Plain].map(|mode| {
            let art = Sheet::new(Image::from_fn(1, 1, |_, _| Color::WHITE).unwrap(), mode);
            store.add_sheet(art.unwrap()).unwrap().frame(0)
        });
        let hosts = store.add_host_sheet(1, 1, Mode::Plain).unwrap().frame(0);
        let missing = indexed.sheet().frame(7);
        let frames = [missing, indexed, missing, indexed, plain, hosts, plain];
        let batch = Batch::from_iter(frames.map(Sprite::new));
        let mut pages = Pages::new(PageLimits::desktop(2048));
        pages.follow(&store);

        let runs_of = |filtering, range| {
            let view = View { filtering, ..View::PLAIN };
            let inputs = Inputs { batch: &batch, store: &store, pages: &pages, view };
            let mut list = DrawList::default();
            list.compile(inputs, &mut Streams::default());
            assert!(list.skipped_in(0..7).iter().map(|skipped| skipped.index).eq([0, 2]));
            assert_eq!(list.only_mode(), None);
            Vec::from_iter(list.runs_in(range).map(|run| run.sprites))
        };
        assert_eq!(runs_of(Filtering::On, 0..7), [1..5, 5..6, 6..7]);
        assert_eq!(runs_of(Filtering::ModeByMode, 0..7), [1..4, 4..5, 5..6, 6..7]);
        assert_eq!(runs_of(Filtering::Off, 3..6), [3..5, 5..6]);
        assert_eq!(runs_of(Filtering::Off, 0..1), []);
    }
}
