//! Translates a look's entries from the table that they were written for to a later one.
//!
//! An edit belongs to a color of the art, and not to its key. So each key of the later table asks where
//! its color was before, and takes that entry. A color that is new is drawn as it is.

use std::sync::Arc;

use super::follow::{Deviation, follow};
use super::{FEW_STEPS, Look};
use crate::color::{Color, KEYS, Palette, Table};

impl Look {
    /// Rewrites the entries for the palette as it is now. Every edit starts with this.
    pub(super) fn catch_up(&mut self) {
        if let Some(palette) = &self.palette {
            let table = palette.table();
            self.entries = self.entries_for(&table);
            self.table = table;
        }
    }

    pub(super) fn caught_up(&self) -> Self {
        let mut look = self.clone();
        look.catch_up();
        look
    }

    /// If a reload has made `palette` from the look's own, or the other way around, makes it the look's.
    pub(crate) fn move_to_relative(&mut self, palette: &Palette) {
        if self.key_palette().is_some_and(|own| own.is_related_to(palette)) {
            self.palette = Some(palette.clone());
        }
    }

    pub(super) fn entries_for(&self, now: &Arc<Table>) -> [Color; KEYS] {
        let then = &self.table;
        if Arc::ptr_eq(now, then) || !self.rules.replaces_texels() {
            return self.entries;
        }
        let is_set_ahead = |key: usize| key >= then.len() && self.entries[key].a != 0;

        let mut entries = self.entries;
        entries[..then.len()].fill(Color::TRANSPARENT);
        for key in (0..now.len()).filter(|&key| !is_set_ahead(key)) {
            let edit = if now.role(key).is_main { self.edit_of_main(now, key) } else { None };
            entries[key] = edit.unwrap_or(now.color(key));
        }

        for key in now.following_keys().filter(|&key| !is_set_ahead(key)) {
            let is_edited = now.role(key).is_main && self.edit_of_main(now, key).is_some();
            if !is_edited {
                entries[key] = follow(now, &entries, key);
            }
        }
        self.carry_deviations(now, &mut entries);
        entries
    }

    /// The entry that was set for a main color of the later table, if one was.
    fn edit_of_main(&self, now: &Table, key: usize) -> Option<Color> {
        let old_key = self.old_key_of_main(now, key)?;
        (!self.deviation(old_key).is_zero()).then(|| self.entries[old_key])
    }

    fn old_key_of_main(&self, now: &Table, key: usize) -> Option<usize> {
        let then = &self.table;
        let color = now.color(key);
        let area = now.role(key).area;
        let is_peer = |&old: &usize| then.role(old).is_main && then.role(old).area == area;
        // A file may list a color twice, and then each of its keys has an entry of its own.
        let same_key_first = [key].into_iter().filter(|&key| key < then.len()).chain(0..then.len());
        let peers = same_key_first.filter(is_peer);
        if !now.is_soft {
            return peers.clone().find(|&old| then.color(old) == color);
        }
        // A layer or a part of a mask is still that part, whatever color it has been repainted in.
        if now.main_shade_of(area) == Some(key)
            && let Some(old_key) = then.main_shade_of(area)
        {
            return Some(old_key);
        }
        let distance = |&old: &usize| then.color(old).distance(color);
        peers.filter(|old| distance(old) <= FEW_STEPS).min_by_key(distance)
    }

    /// Keeps what was done to mixed entries directly, as by a fade. A reload chooses those entries anew,
    /// so each takes it from the old one that is most like it.
    fn carry_deviations(&self, now: &Table, entries: &mut [Color; KEYS]) {
        let then = &self.table;
        if then.mixed_keys().all(|old| self.deviation(old).is_zero()) {
            return;
        }
        let total_share = |table: &Table, key: usize| -> u32 {
            table.role(key).mix.ingredients().map(|ingredient| u32::from(ingredient.share)).sum()
        };
        for key in now.mixed_keys() {
            let unlikeness = |&old: &usize| {
                let shares_apart = total_share(then, old).abs_diff(total_share(now, key));
                u32::from(then.color(old).distance(now.color(key))) + shares_apart / 4
            };
            let old_key = if then.means(key, now.color(key), now.role(key)) {
                Some(key)
            } else if now.is_soft {
                then.mixed_keys().min_by_key(unlikeness)
            } else {
                None
            };
            if let Some(old_key) = old_key {
                entries[key] = self.deviation(old_key).added_to(entries[key]);
            }
        }
    }

    /// How far an entry is from what it would be if nobody had set it.
    pub(super) fn deviation(&self, key: usize) -> Deviation {
        Deviation::between(follow(&self.table, &self.entries, key), self.entries[key])
    }
}
