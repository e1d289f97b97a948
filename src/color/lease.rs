//! A sheet's hold on keys of a palette. The module above tells how keys are taken and given back.
//!
//! There are two counts. Each joining is one [`Load`], which counts its leases: the sheet and its clones. The
//! palette counts the loads that hold each key. A load gives its keys back when its last lease is dropped.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::palette::{KeyCounts, State};
use super::{KEYS, Mode, Naming, Palette, Role, Source, Swatch, Table};
use crate::error::{Error, Result, invalid};

/// Keeps a load's keys from being given to other colors.
#[derive(Debug)]
pub(crate) struct Lease(Arc<Load>);

#[derive(Debug)]
struct Load {
    palette: Palette,
    /// Each once, in rising order.
    keys: Vec<u32>,
    leases: AtomicUsize,
    /// Whether its colors are to be forgotten once it ends.
    is_withdrawn: AtomicBool,
}

/// What a sheet gets for joining a palette.
pub(crate) struct Joined {
    pub lease: Lease,
    /// In indexed mode, the palette's key for each key of the sheet's own table.
    pub new_keys: [u8; KEYS],
}

impl Lease {
    /// Adds the shown colors of `art` to a palette. On an error the palette is unchanged.
    ///
    /// The keys that only `leaving` holds count as free, and may get other colors. So on success the caller must
    /// [`withdraw`](Self::withdraw) `leaving`, before its sheet is used again.
    pub fn join(
        palette: &Palette,
        art: Table,
        mode: Mode,
        leaving: Option<&Self>,
    ) -> Result<Joined> {
        let mut new_keys = [0; KEYS];
        let naming = mode.rules().naming;
        if naming == Naming::Never {
            return Ok(Joined { lease: Self::first_of(palette.clone(), Vec::new()), new_keys });
        }
        let keys = palette.change(|state| {
            check_can_join(state, mode)?;
            // A clone of the leaving sheet may still be drawn, and then its keys are not free.
            let leaving =
                leaving.filter(|lease| lease.is_only_one()).map(|lease| &lease.0.keys[..]);
            let mut table = Table::clone(&state.table);
            let mut keys = if naming == Naming::ByIndex {
                let is_held = held_keys(state, leaving.unwrap_or_default());
                let placed = place_indexed(&mut table, &art, &is_held)?;
                new_keys = placed.map(|key| key.unwrap_or(0));
                placed.into_iter().flatten().map(u32::from).collect()
            } else {
                place_unindexed(&mut table, art)
            };
            keys.sort_unstable();
            keys.dedup();
            take(state, &table, &keys, leaving.unwrap_or_default());
            state.table = table.into();
            state.mode = Some(mode);
            Ok::<_, Error>(keys)
        })?;
        Ok(Joined { lease: Self::first_of(palette.clone(), keys), new_keys })
    }

    /// Fills an empty palette with a whole table, key for key, and holds all of it.
    #[cfg(any(feature = "soft", feature = "mesh"))]
    pub fn fill(palette: Palette, table: Arc<Table>) -> Self {
        let keys: Vec<_> = (0..table.len() as u32).collect();
        palette.change(|state| {
            let counts = vec![KeyCounts { holders: 1, loads: 1 }; table.len()];
            *state = State { table, counts, mode: Some(Mode::Indexed) };
        });
        Self::first_of(palette, keys)
    }

    /// The palette must have counted the load already.
    fn first_of(palette: Palette, keys: Vec<u32>) -> Self {
        Self(Arc::new(Load { palette, keys, leases: 1.into(), is_withdrawn: false.into() }))
    }

    pub fn palette(&self) -> &Palette {
        &self.0.palette
    }

    /// How many of the palette's first keys a look must agree on, to fit the sheet.
    pub fn key_count(&self) -> usize {
        self.0.keys.last().map_or(0, |&last| last as usize + 1)
    }

    /// The palette's table, in which only this lease's colors are shown.
    pub fn own_table(&self) -> Table {
        let mut table = Table::clone(&self.palette().table());
        for key in 0..table.len() {
            if self.0.keys.binary_search(&(key as u32)).is_err() {
                table.forget(key);
            }
        }
        table
    }

    /// Whether its sheet has no clones.
    pub fn is_only_one(&self) -> bool {
        self.0.leases.load(Ordering::Acquire) == 1
    }

    /// Whether the two sheets are clones of each other.
    pub fn is_of_same_load(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Drops the lease of art that a reload has replaced, or that failed to load. Once its clones are gone too, the
    /// palette forgets the colors that no other load has had, so that a swap of one is an error.
    pub fn withdraw(self) {
        self.0.is_withdrawn.store(true, Ordering::Release);
    }
}

impl Clone for Lease {
    fn clone(&self) -> Self {
        self.0.leases.fetch_add(1, Ordering::AcqRel);
        Self(self.0.clone())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let load = &self.0;
        let leases_before = load.leases.fetch_sub(1, Ordering::AcqRel);
        if leases_before > 1 {
            return;
        }
        load.palette.change(|state| {
            for &key in &load.keys {
                state.counts[key as usize].holders -= 1;
            }
            // A soft palette is closed, and stays whole for the looks that were made for it.
            if load.is_withdrawn.load(Ordering::Acquire) && !state.table.is_soft {
                forget_load(state, &load.keys);
            }
        });
    }
}

/// Counts a new load on each of its keys. `table` is about to become the palette's.
fn take(state: &mut State, table: &Table, keys: &[u32], leaving: &[u32]) {
    state.counts.resize(table.len(), KeyCounts::default());
    for &key in keys {
        let place = key as usize;
        let counts = &mut state.counts[place];
        if !state.table.means(place, table.color(place), table.role(place)) {
            // The loads of the key's old color no longer count, but for the one that is about to take itself off.
            counts.loads = leaving.binary_search(&key).is_ok().into();
        }
        counts.holders += 1;
        counts.loads = counts.loads.saturating_add(1);
    }
}

/// Takes a withdrawn load off its keys, and forgets the colors that no other has had.
fn forget_load(state: &mut State, keys: &[u32]) {
    let mut table = Table::clone(&state.table);
    for key in keys.iter().map(|&key| key as usize) {
        state.counts[key].loads -= 1;
        if state.counts[key].loads == 0 {
            table.forget(key);
        }
    }
    let is_needed = |&key: &usize| table.is_shown(key) || state.counts[key].holders > 0;
    let new_len = (0..table.len()).rfind(is_needed).map_or(0, |last| last + 1);
    table.swatches.truncate(new_len);
    table.roles.truncate(new_len);
    state.counts.truncate(new_len);
    state.table = table.into();
    if new_len == 0 {
        state.mode = None;
    }
}

fn check_can_join(state: &State, mode: Mode) -> Result<()> {
    if state.table.is_soft {
        return Err(Error::SoftPalette);
    }
    match state.mode {
        Some(other) if other != mode => {
            Err(invalid!("the palette is that of {other} art; give {mode} art its own"))
        }
        _ => Ok(()),
    }
}

/// For each key, whether a load holds it, other than the one with the keys `leaving`.
fn held_keys(state: &State, leaving: &[u32]) -> [bool; KEYS] {
    std::array::from_fn(|key| {
        let leaving_count = u32::from(leaving.binary_search(&(key as u32)).is_ok());
        state.counts.get(key).is_some_and(|counts| counts.holders > leaving_count)
    })
}

/// Adds red-key art's colors, of which there may be any number. Returns their places.
fn place_unindexed(table: &mut Table, art: Table) -> Vec<u32> {
    if table.len() == 0 {
        *table = art;
        return (0..table.len() as u32).filter(|&place| table.is_shown(place as usize)).collect();
    }
    let known: HashMap<_, _> = table.swatches.iter().map(|swatch| swatch.color).zip(0..).collect();
    let mut places = Vec::new();
    for swatch in art.swatches.into_iter().filter(|swatch| swatch.pixels > 0) {
        let place = known.get(&swatch.color).copied().unwrap_or(table.len() as u32);
        table.set(place as usize, swatch, Role::MAIN);
        places.push(place);
    }
    places
}

/// Adds indexed art's colors. Returns the palette's key for each of the art's that is shown.
fn place_indexed(
    table: &mut Table,
    art: &Table,
    is_held: &[bool; KEYS],
) -> Result<[Option<u8>; KEYS]> {
    keep_file_indices(table, art);
    let mut placed = [None; KEYS];
    let mut is_taken = *is_held;
    let mut unplaced_count = 0;
    // Mixes name main colors by key, so those are placed first.
    for is_main in [true, false] {
        let own_keys =
            (0..art.len()).filter(|&own| art.is_shown(own) && art.role(own).is_main == is_main);
        let mut newcomers = Vec::new();
        for own in own_keys {
            let role = with_new_keys(art.role(own), &placed);
            // A file may list a color twice, and then each keeps its own index if it can.
            let mut candidates = [own].into_iter().chain(0..table.len());
            match candidates.find(|&key| table.means(key, art.color(own), &role)) {
                Some(key) => {
                    // This also brings back a color that was forgotten.
                    let known_area = if is_held[key] { table.swatches[key].pixels } else { 0 };
                    table.swatches[key].pixels = art.swatches[own].pixels.max(known_area);
                    is_taken[key] = true;
                    placed[own] = Some(key as u8);
                }
                None => newcomers.push((own, role)),
            }
        }
        // Only now is it known which of the keys that nobody held are still free.
        for (own, role) in newcomers {
            let twin = (0..table.len()).find(|&key| table.means(key, art.color(own), &role));
            let Some(key) = twin.or_else(|| free_key(table, &is_taken)) else {
                unplaced_count += 1;
                continue;
            };
            if twin.is_none() {
                forget_mixes_of(table, key);
            }
            table.set(key, art.swatches[own], role);
            is_taken[key] = true;
            placed[own] = Some(key as u8);
        }
    }
    if unplaced_count > 0 {
        return Err(Error::TooManyColors { count: KEYS + unplaced_count });
    }
    Ok(placed)
}

/// While the palette's colors are just the first of a file's table, the file keeps its own indices. Editors pad tables
/// to 256 entries, which would leave no room for other sheets, so the padding is left off.
fn keep_file_indices(table: &mut Table, art: &Table) {
    let needed = (0..art.len()).rfind(|&key| art.is_shown(key)).map_or(0, |last| last + 1);
    if table.agrees_with(art, table.len().min(art.len())) {
        for key in table.len()..needed {
            table.set(key, Swatch { color: art.color(key), pixels: 0 }, *art.role(key));
        }
    }
}

fn with_new_keys(role: &Role, placed: &[Option<u8>; KEYS]) -> Role {
    let mix = role.mix.map(|source| match source {
        Source::Main(own) => Source::Main(placed[usize::from(own)].unwrap_or(0)),
        ramp @ Source::Ramp { .. } => ramp,
    });
    Role { mix, ..*role }
}

/// A key for a new color: the next one while there is room. After that it is a forgotten color's, and as a last
/// resort that of a sheet that is gone.
fn free_key(table: &Table, is_taken: &[bool; KEYS]) -> Option<usize> {
    if table.len() < KEYS {
        return Some(table.len());
    }
    (0..KEYS).filter(|&key| !is_taken[key]).min_by_key(|&key| table.is_shown(key))
}

/// A key is about to get another color, so the mixes that were made of it mean nothing any more.
/// Only a leaving sheet can still hold them, since a sheet that holds a mix holds its ingredients too.
fn forget_mixes_of(table: &mut Table, main_key: usize) {
    let source = Source::Main(main_key as u8);
    for key in 0..table.roles.len() {
        if table.role(key).mix.ingredients().any(|ingredient| ingredient.source == source) {
            table.forget(key);
        }
    }
}
