//! Hot reload: new art takes a stored sheet's place, and handles and edits stay.
//!
//! Exact art joins the old palette, so no row needs to know. Soft art gets a new palette that is related to
//! the old one, and the store then keeps this invariant: **its sheets and rows use one palette of each
//! family.** The rows move over at once. A look or a sheet from before the reload moves over when it is added.

#[cfg(feature = "soft")]
use super::Handle;
use super::{SheetId, Store};
use crate::error::{Result, invalid};
use crate::look::Look;
use crate::sheet::Sheet;

impl Store {
    /// Swaps in new art, as for hot reload. Handles stay valid, and rows keep their edits. Frames go by
    /// number, so cut the new sheet as you cut the old one. Take further looks from [`sheet`](Self::sheet).
    ///
    /// Soft art is drawn as a fresh load would draw it. If the store has other sheets that were loaded
    /// together with the old one, they are all fitted anew, as if loaded together with the new one.
    ///
    /// # Errors
    /// If the mode differs, or exact and soft art would share a palette. For exact art, also if it and the
    /// palette's other sheets have more than 256 colors between them; a clone of the old sheet that you keep
    /// is one of those. The old art then stays.
    pub fn replace_sheet(&mut self, id: SheetId, sheet: Sheet) -> Result<()> {
        let old = self.sheet(id)?;
        if sheet.mode() != old.mode() {
            return Err(invalid!("{} art cannot replace {} art", sheet.mode(), old.mode()));
        }
        let is_on_old_palette = sheet.palette().is(old.palette());
        #[cfg(feature = "soft")]
        if !is_on_old_palette && (sheet.is_soft() || old.is_soft()) {
            return self.regroup(id.0, &sheet);
        }
        let sheet = if is_on_old_palette { sheet } else { sheet.rejoined(old)? };
        let default_row = self.sheets[id.0].default_row;
        if let Some(old) = self.put_sheet(id.0, sheet, default_row).art {
            old.withdraw(self.sheet(id)?);
        }
        Ok(())
    }

    /// If a reload has moved the store on from a look's palette, moves the look too.
    pub(super) fn bring_up_to_date(&self, look: &mut Look) {
        let Some(own) = look.key_palette().filter(|own| own.has_relatives()) else { return };
        let palettes =
            || self.sheets.iter().filter_map(|(_, stored)| stored.art.as_ref()).map(Sheet::palette);
        if !palettes().any(|palette| palette.is(own))
            && let Some(relative) = palettes().find(|palette| palette.is_related_to(own))
        {
            look.move_to_relative(relative);
        }
    }

    /// If a soft sheet that was just added is from before a reload of its siblings, fits them all anew.
    #[cfg(feature = "soft")]
    pub(super) fn reunite(&mut self, id: SheetId) -> Result<()> {
        let sheet = self.sheet(id)?;
        if !sheet.palette().has_relatives() {
            return Ok(());
        }
        let family = self.family_of(sheet);
        let is_split = family.iter().any(|(_, member)| !member.palette().is(sheet.palette()));
        if is_split && family.iter().all(|(_, member)| member.is_soft()) {
            return self.regroup(id.0, &sheet.clone());
        }
        Ok(())
    }

    /// Puts `newcomer` in a sheet's place, and moves that sheet's family and its rows to one new palette.
    #[cfg(feature = "soft")]
    fn regroup(&mut self, place: Handle, newcomer: &Sheet) -> Result<()> {
        let old = self.sheet(SheetId(place))?;
        let family = self.family_of(old);
        let handles: Vec<_> = family.iter().map(|&(handle, _)| handle).collect();
        let group: Vec<_> = family
            .iter()
            .map(|&(handle, sheet)| if handle == place { newcomer } else { sheet })
            .collect();
        let sheets = Sheet::regrouped(&group, newcomer, old.palette())?;
        let palette = sheets[0].palette().clone();

        for (handle, sheet) in handles.into_iter().zip(sheets) {
            // The sheets share one default row, so only the first can fail, and nothing has changed by then.
            let default_row = self.retain_default_row(&sheet.look())?;
            let replaced = self.put_sheet(handle, sheet, default_row);
            self.release_default_row(replaced.default_row);
        }
        let is_related =
            |look: &Look| look.key_palette().is_some_and(|own| own.is_related_to(&palette));
        let related = self.atlas.rows.iter().filter(|(_, row)| is_related(&row.look));
        let rows: Vec<_> = related.map(|(handle, _)| handle).collect();
        for handle in rows {
            let mut look = Look::clone(&self.atlas.rows[handle].look);
            look.move_to_relative(&palette);
            self.atlas.set(handle, look);
        }
        Ok(())
    }

    /// The stored sheets whose palettes are this one's or related to it, in the store's order.
    #[cfg(feature = "soft")]
    fn family_of(&self, sheet: &Sheet) -> Vec<(Handle, &Sheet)> {
        let stored =
            self.sheets.iter().filter_map(|(handle, stored)| Some((handle, stored.art.as_ref()?)));
        stored.filter(|(_, other)| other.palette().is_related_to(sheet.palette())).collect()
    }
}
