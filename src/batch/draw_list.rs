//! What a batch compiles to, and when that is still good.

use std::ops::Range;

use super::quad::{Anchor, Effects, FilterBounds, Vertex};
use super::{Batch, Sprite};
use crate::color::{MODES, Mode};
use crate::error::Error;
use crate::store::{Pages, Source, Store, next_stamp};

/// Four vertices a sprite, in up to four streams. Sprite `i` is always quad `i`, with no area if
/// it draws nothing, so a range of sprites is a range of quads.
#[derive(Default)]
pub(crate) struct Streams {
    pub base: Vec<[Vertex; 4]>,
    /// Empty if all corners snap by themselves, and z is 0.
    pub anchors: Vec<[Anchor; 4]>,
    /// Empty if no sprite is tinted, flashed or additive.
    pub effects: Vec<[Effects; 4]>,
    /// Empty unless the pass filters.
    pub bounds: Vec<[FilterBounds; 4]>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Filtering {
    #[default]
    Off,
    On,
    /// A run also ends where the mode changes.
    ModeByMode,
}

/// What vertices depend on in the renderer and the pass.
#[derive(Clone, Copy, Default)]
pub(crate) struct View {
    pub max_rows: u32,
    pub filtering: Filtering,
    /// Whether the camera is turned by other than quarter turns.
    pub is_slanted: bool,
    /// How far slanted quads reach past their edges, in the world. The rasterizer rounds each corner, so
    /// where one lies on the edge of a larger tile, a pixel could fall between the two.
    pub overlap: f32,
}

/// Sprites that share a texture, from `start` to the next run's.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub start: usize,
    pub source: Source,
    /// Of the first.
    pub mode: Mode,
}

/// What a list was compiled from, the store's contents aside.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    store: u64,
    edits: u64,
    len: usize,
    is_slanted: bool,
}

/// What is known of a batch once its vertices are sent.
#[derive(Default)]
pub(crate) struct DrawList {
    key: Option<Key>,
    /// No sheet or row that the batch names has changed between its compiling and this stamp.
    checked: u64,
    pub(super) view: View,
    pub facts: Facts,
    pub(super) runs: Vec<Run>,
    /// The sprites left out, in order.
    pub(super) skipped: Vec<(usize, Error)>,
}

/// What compiling found.
#[derive(Default)]
pub(crate) struct Facts {
    /// One bit for each mode that is drawn.
    pub(super) modes: u32,
    pub(super) has_translucent_texels: bool,
    pub has_effects: bool,
    /// The most texels to a unit of any sprite. Known only when filtering.
    pub density: f32,
    pub(super) used_overlap: bool,
    /// Whether a row's palette was compared with its sheet's, which holds only until either changes.
    pub(super) compared_palettes: bool,
}

impl DrawList {
    /// Brings the list up to date. Returns whether `streams` were written, and so have to be sent.
    pub fn update(
        &mut self,
        batch: &Batch,
        store: &Store,
        pages: &Pages,
        view: View,
        streams: &mut Streams,
    ) -> bool {
        let key = Key {
            store: store.id,
            edits: batch.edits,
            len: batch.len(),
            is_slanted: view.is_slanted,
        };
        let is_good = self.key.replace(key) == Some(key)
            && (view.filtering == self.view.filtering
                || (view.filtering, self.view.filtering) == (Filtering::Off, Filtering::On))
            && (view.overlap == self.view.overlap || !self.facts.used_overlap)
            && !(self.facts.compared_palettes
                && store.atlas.painted().palette_stamp > self.checked);
        if is_good && store.atlas.stamp.max(pages.stamp) < self.checked {
            return false;
        }
        let is_good = is_good && self.all_it_read_stands(batch, store, pages);
        self.checked = next_stamp();
        if !is_good {
            self.view = view;
            super::compile::compile(self, batch, store, pages, streams);
        }
        !is_good
    }

    /// Forgets the batch, and keeps the memory for another.
    pub fn forget(&mut self) {
        self.key = None;
    }

    /// The mode, if all the sprites have the same one.
    pub fn only_mode(&self) -> Option<Mode> {
        self.facts.modes.is_power_of_two().then(|| MODES[self.facts.modes.ilog2() as usize].mode)
    }

    /// Whether every fragment is sure to be opaque or invisible, with the rows as they are now.
    pub fn is_cutout(&self, store: &Store) -> bool {
        let has_opacity = MODES
            .iter()
            .any(|rules| rules.replaces_texels() && self.facts.modes & 1 << rules.mode as u8 != 0);
        !(self.facts.has_translucent_texels || self.facts.has_effects)
            && (!has_opacity || store.atlas.painted().translucent_lines.is_empty())
    }

    /// Each stretch of `range` that shares a texture.
    pub fn runs_in(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (Run, Range<usize>)> {
        let first = self.runs.partition_point(|run| run.start <= range.start).saturating_sub(1);
        (first..self.runs.partition_point(|run| run.start < range.end)).map(move |number| {
            let end = self.runs.get(number + 1).map_or(range.end, |next| next.start.min(range.end));
            (self.runs[number], self.runs[number].start.max(range.start)..end)
        })
    }

    /// The sprites of `range` that are left out, in order.
    pub fn skipped_in(&self, range: Range<usize>) -> &[(usize, Error)] {
        let position = |index| self.skipped.partition_point(|skipped| skipped.0 < index);
        &self.skipped[position(range.start)..position(range.end)]
    }

    /// Whether the changes in the store have all been to things that the batch does not name.
    fn all_it_read_stands(&self, batch: &Batch, store: &Store, pages: &Pages) -> bool {
        let last_change = |sprite: &Sprite| {
            let sheet = store.stored_sheet(sprite.frame.sheet).ok()?;
            let row = match sprite.row {
                Some(row) => store.row(row).ok()?.1.stamp,
                None => sheet.default_row.map_or(0, |row| store.atlas.defaults.rows[row].stamp),
            };
            Some(row.max(pages.sheet(sprite.frame.sheet)?.stamp))
        };
        batch.sprites.iter().enumerate().all(|(index, sprite)| match last_change(sprite) {
            Some(stamp) => stamp < self.checked,
            // What is gone never comes back, so it only matters if it was there.
            None => matches!(self.skipped_in(index..index + 1), [(_, Error::StaleHandle { .. })]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Color, Image, Look, Result, RowId, Sheet, SheetId};

    fn art(color: u32) -> Sheet {
        Sheet::new(Image::from_fn(2, 2, |_, _| Color::hex(color)).unwrap(), Mode::Indexed).unwrap()
    }

    struct Scene {
        store: Store,
        batch: Batch,
        /// The batch names the first of each, and not the second.
        sheets: [SheetId; 2],
        rows: [RowId; 2],
    }

    /// Whether a change makes a list compile again.
    fn recompiles(change: impl FnOnce(&mut Scene)) -> bool {
        let (mut store, art) = (Store::new(), [art(1), art(2)]);
        let rows = art.each_ref().map(|art| store.add_row(art.look()).unwrap());
        let sheets = art.map(|art| store.add_sheet(art).unwrap());
        let sprite = Sprite::new(sheets[0].frame(0));
        let mut scene =
            Scene { store, batch: Batch::from_iter([sprite.row(rows[0])]), sheets, rows };
        let (mut list, mut pages) =
            (DrawList::default(), Pages::new(crate::store::PageLimits::desktop(2048)));
        let mut update = |scene: &Scene| {
            pages.follow(&scene.store);
            list.update(
                &scene.batch,
                &scene.store,
                &pages,
                View { max_rows: 1024, ..View::default() },
                &mut Streams::default(),
            )
        };
        assert!(update(&scene));
        change(&mut scene);
        let outcome = update(&scene);
        scene.store.add_sheet(self::art(9)).unwrap();
        assert!(!update(&scene), "the new list is as lasting as the old");
        outcome
    }

    #[test]
    fn only_what_the_batch_names_is_in_its_key() {
        for which in [0, 1] {
            type Change<'a> = &'a dyn Fn(&mut Scene) -> Result<()>;
            let changes: [Change; 4] = [
                &|scene| scene.store.remove_sheet(scene.sheets[which]),
                &|scene| scene.store.replace_sheet(scene.sheets[which], art(3)),
                &|scene| scene.store.remove_row(scene.rows[which]),
                &|scene| scene.store.set_look(scene.rows[which], Look::red_key()),
            ];
            for (number, change) in changes.into_iter().enumerate() {
                assert_eq!(
                    recompiles(|scene| change(scene).unwrap()),
                    which == 0,
                    "change {number}"
                );
            }
        }
        assert!(!recompiles(|scene| scene.store.flash_row(scene.rows[0], Color::WHITE).unwrap()));
        assert!(!recompiles(
            |scene| (0..99).for_each(|_| drop(scene.store.add_row(Look::red_key())))
        ));
        assert!(recompiles(|scene| scene.batch.push(scene.batch.sprites()[0])));
        assert!(recompiles(|scene| scene.batch.sprites_mut().reverse()));
    }
}
