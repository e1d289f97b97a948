//! Lets new art take a sheet's place, so that the rows made for the old art keep working.
//!
//! Exact art joins the old palette: see [`Sheet::rejoined`]. Soft art cannot, because each load chooses all
//! 256 entries anew, and squeezing it into the keys that happen to be free would draw wrong colors. It gets a
//! new palette that is related to the old, and looks move over: see `Sheet::regrouped`.

use super::{Sheet, join};
use crate::error::Result;

impl Sheet {
    /// The same exact art, on the palette of `old`. The keys that only `old` holds count as free, so `old`
    /// must be [withdrawn](Self::withdraw) next.
    pub(crate) fn rejoined(self, old: &Self) -> Result<Self> {
        let mut keyed = self.keyed;
        let lease =
            join(&mut keyed, self.lease.own_table(), self.mode, old.palette(), Some(&old.lease))?;
        Ok(Self { keyed, lease, ..self })
    }

    /// Drops a sheet whose place `successor` has taken. Its palette forgets the colors that only it had.
    pub(crate) fn withdraw(self, successor: &Self) {
        if !self.lease.is_of_same_load(&successor.lease) {
            self.lease.withdraw();
        }
    }

    #[cfg(feature = "soft")]
    pub(crate) fn is_soft(&self) -> bool {
        self.palette().table().is_soft
    }

    /// A group of sheets on one new palette that is related to `old`. A sheet alone keeps its pixels, and
    /// several are as if they had been loaded together. `newcomer` is the one whose parts are up to date.
    #[cfg(feature = "soft")]
    pub(crate) fn regrouped(
        group: &[&Self],
        newcomer: &Self,
        old: &crate::Palette,
    ) -> Result<Vec<Self>> {
        if let [only] = *group {
            let mut sheet = only.clone();
            sheet.lease = if only.is_soft() {
                crate::color::Lease::fill(old.successor(), only.palette().table())
            } else {
                join(&mut sheet.keyed, only.lease.own_table(), only.mode, &old.successor(), None)?
            };
            return Ok(vec![sheet]);
        }

        let originals: Option<Vec<_>> =
            group.iter().map(|sheet| sheet.original.as_deref()).collect();
        let Some((originals, newest)) = originals.zip(newcomer.original.as_deref()) else {
            return Err(crate::error::invalid!(
                "exact and soft art cannot share a palette, and the sheet shares its own with {} more; load \
                 it as they were loaded, or add it as a sheet of its own",
                group.len() - 1
            ));
        };
        let refitted = super::soft::refit(&originals, newest, old.successor())?;
        let with_own_frames = |(new, cut): (Self, &Self)| Self {
            frames: cut.frames.clone(),
            frames_by_name: cut.frames_by_name.clone(),
            clips: cut.clips.clone(),
            ..new
        };
        Ok(refitted.into_iter().zip(group.iter().copied()).map(with_own_frames).collect())
    }
}
