//! Decides whether a draw list is still good. The folder's `mod.rs` has the rules in words.

use super::draw_list::{DrawList, Inputs};
use super::view::{Filtering, View};
use super::{Sprite, Version};
use crate::error::Error;
use crate::store::Stamp;

/// Why a list has to be compiled again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Staleness {
    NeverCompiled,
    OtherStore,
    BatchEdited,
    ViewChanged,
    PaletteChanged,
    SheetOrRowChanged,
}

/// What a list was compiled from.
pub(super) struct Basis {
    store_id: u64,
    batch: Version,
    view: View,
    has_compared_palettes: bool,
    /// When the list was last known to be good.
    pub checked: Stamp,
}

impl Basis {
    pub fn new(inputs: Inputs, checked: Stamp, has_compared_palettes: bool) -> Self {
        let Inputs { batch, store, view, .. } = inputs;
        Self { store_id: store.id, batch: batch.version(), view, has_compared_palettes, checked }
    }
}

impl DrawList {
    /// `None` if the list is good. The cheap tests come first.
    pub(super) fn staleness(&self, inputs: Inputs) -> Option<Staleness> {
        let Some(basis) = &self.basis else { return Some(Staleness::NeverCompiled) };
        if basis.store_id != inputs.store.id {
            return Some(Staleness::OtherStore);
        }
        if basis.batch != inputs.batch.version() {
            return Some(Staleness::BatchEdited);
        }
        if !self.also_serves(basis.view, inputs.view) {
            return Some(Staleness::ViewChanged);
        }
        if basis.has_compared_palettes && inputs.store.atlas.painted().palette_stamp > basis.checked
        {
            return Some(Staleness::PaletteChanged);
        }
        if self.names_a_change(inputs, basis.checked) {
            return Some(Staleness::SheetOrRowChanged);
        }
        None
    }

    /// Whether vertices that were written for one view are right for another.
    fn also_serves(&self, old: View, new: View) -> bool {
        let least_scale = self.facts.least_scale;
        // A pass that does not filter ignores the streams that only a filter reads.
        let has_footprints_and_runs = new.filtering == old.filtering
            || (new.filtering == Filtering::Off && old.filtering == Filtering::On);
        let has_boxes = old.needs_boxes(least_scale) || !new.needs_boxes(least_scale);
        let has_same_corners = new.is_axis_aligned == old.is_axis_aligned
            && (new.overlap == old.overlap || !self.facts.uses_overlap);
        has_footprints_and_runs && has_boxes && has_same_corners
    }

    /// Whether any sprite names a sheet or a row that has changed since `checked`.
    fn names_a_change(&self, inputs: Inputs, checked: Stamp) -> bool {
        // In most frames no sheet or row has changed at all, and the sprites need not be looked at.
        if inputs.store.atlas.stamp < checked && inputs.pages.stamp < checked {
            return false;
        }
        let mut sprites = inputs.batch.sprites().iter().enumerate();
        sprites.any(|(index, sprite)| match last_change(sprite, inputs) {
            Some(stamp) => stamp > checked,
            // What is gone never comes back, so it is a change only if the list does not know of it.
            None => !matches!(self.error_of(index), Some(Error::StaleHandle { .. })),
        })
    }
}

/// When the sprite's frame last moved in the pages, or its row changed in a way that vertices show. `None`
/// if its sheet or its row is gone.
fn last_change(sprite: &Sprite, Inputs { store, pages, .. }: Inputs) -> Option<Stamp> {
    let sheet = store.stored_sheet(sprite.frame.sheet).ok()?;
    let sheet_stamp = pages.sheet(sprite.frame.sheet)?.stamp;
    let row_stamp = match sprite.row {
        Some(id) => {
            let (_, row) = store.row(id).ok()?;
            row.stamp
        }
        None => sheet.default_row.map_or(0, |row| store.atlas.defaults.rows[row].stamp),
    };
    Some(sheet_stamp.max(row_stamp))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::{Streams, Update};
    use crate::store::{PageLimits, Pages};
    use crate::{Batch, Color, Image, Look, Mode, RowId, Sheet, SheetId, Store};

    fn art(color: u32) -> Sheet {
        Sheet::new(Image::from_fn(2, 2, |_, _| Color::hex(color)).unwrap(), Mode::Indexed).unwrap()
    }

    struct Scene {
        store: Store,
        pages: Pages,
        view: View,
        batch: Batch,
        /// The batch names the first of each, and not the second.
        sheets: [SheetId; 2],
        rows: [RowId; 2],
    }

    impl Scene {
        fn new() -> Self {
            let mut store = Store::new();
            let art = [art(1), art(2)];
            let rows = art.each_ref().map(|art| store.add_row(art.look()).unwrap());
            let sheets = art.map(|art| store.add_sheet(art).unwrap());
            let batch = Batch::from_iter([Sprite::new(sheets[0].frame(0)).row(rows[0])]);
            let pages = Pages::new(PageLimits::desktop(2048));
            Self { store, pages, view: View::PLAIN, batch, sheets, rows }
        }

        /// Catches up with the store first, as a renderer does.
        fn inputs(&mut self) -> Inputs<'_> {
            self.pages.follow(&self.store);
            drop(self.store.atlas.painted());
            Inputs { batch: &self.batch, store: &self.store, pages: &self.pages, view: self.view }
        }
    }

    fn staleness_after(mut scene: Scene, change: impl FnOnce(&mut Scene)) -> Option<Staleness> {
        let mut list = DrawList::default();
        let streams = &mut Streams::default();
        assert_eq!(list.update(scene.inputs(), streams), Update::Compiled);
        change(&mut scene);
        let staleness = list.staleness(scene.inputs());
        list.update(scene.inputs(), streams);
        scene.store.add_sheet(art(9)).unwrap();
        assert_eq!(list.update(scene.inputs(), streams), Update::Reused, "the new list lasts too");
        staleness
    }

    #[test]
    fn only_the_sheets_and_rows_that_the_batch_names_count() {
        let changes: [fn(&mut Scene, usize) -> crate::Result<()>; 4] = [
            |scene, which| scene.store.remove_sheet(scene.sheets[which]),
            |scene, which| scene.store.replace_sheet(scene.sheets[which], art(3)),
            |scene, which| scene.store.remove_row(scene.rows[which]),
            |scene, which| scene.store.set_look(scene.rows[which], Look::red_key()),
        ];
        for (number, change) in changes.into_iter().enumerate() {
            let after =
                |which| staleness_after(Scene::new(), |scene| change(scene, which).unwrap());
            assert_eq!(after(0), Some(Staleness::SheetOrRowChanged), "change {number}");
            assert_eq!(after(1), None, "change {number}");
        }
    }

    #[test]
    fn new_colors_and_new_rows_do_not_count() {
        let recolor = |scene: &mut Scene| {
            scene.store.flash_row(scene.rows[0], Color::WHITE).unwrap();
            for _ in 0..99 {
                scene.store.add_row(Look::red_key()).unwrap();
            }
        };
        assert_eq!(staleness_after(Scene::new(), recolor), None);
    }

    #[test]
    fn any_edit_of_the_batch_counts_and_so_does_another_store() {
        let after = |change: fn(&mut Scene)| staleness_after(Scene::new(), change).unwrap();
        assert_eq!(
            after(|scene| scene.batch.push(scene.batch.sprites()[0])),
            Staleness::BatchEdited
        );
        assert_eq!(after(|scene| scene.batch.sprites_mut().reverse()), Staleness::BatchEdited);
        assert_eq!(after(|scene| scene.store = Store::new()), Staleness::OtherStore);
    }

    #[test]
    fn a_view_counts_only_where_it_needs_other_vertices() {
        let is_stale = |old, new| {
            staleness_after(Scene { view: old, ..Scene::new() }, |scene| scene.view = new).is_some()
        };
        let plain = View::PLAIN;
        let filtered = View { filtering: Filtering::On, ..plain };
        let zoomed_out = View { shrinks_below: 4.0, overlap: 0.5, ..plain };
        let multisampled = View { may_be_multisampled: true, ..zoomed_out };
        let rotated = View { is_axis_aligned: false, ..plain };
        assert!(is_stale(plain, filtered) && !is_stale(filtered, plain));
        assert!(!is_stale(plain, zoomed_out));
        assert!(is_stale(plain, multisampled) && !is_stale(multisampled, plain));
        assert!(is_stale(plain, rotated) && is_stale(rotated, View { overlap: 0.5, ..rotated }));
    }
}
