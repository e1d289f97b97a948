//! A sheet's hold on keys of a palette. The module above tells how keys are taken and given back.

use std::collections::HashMap;
use std::sync::Arc;

use super::palette::{KeyCounts, State};
use super::{KEYS, Mode, Naming, Palette, Role, Source, Swatch, Table};
use crate::error::{Error, Result, invalid};

/// Counts as one holder of each of its keys, from when it is made or cloned until it is dropped.
#[derive(Debug)]
pub(crate) struct Lease {
    palette: Palette,
    /// Each once, in rising order.
    keys: Arc<Vec<u32>>,
}

/// What a sheet gets for joining a palette.
pub(crate) struct Joined {
    pub lease: Lease,
    /// In indexed mode, the palette's key for each key of the sheet's own table.
    pub new_keys: [u8; KEYS],
}

impl Lease {
    /// Adds the shown colors of `art` to a palette. The keys that only `leaving` holds count as free.
    /// On an error the palette is unchanged.
    pub fn join(
        palette: &Palette,
        art: Table,
        mode: Mode,
        leaving: Option<&Self>,
    ) -> Result<Joined> {
        let mut new_keys = [0; KEYS];
        let naming = mode.rules().naming;
        if naming == Naming::Never {
            let lease = Self { palette: palette.clone(), keys: Arc::default() };
            return Ok(Joined { lease, new_keys });
        }
        let keys = palette.change(|state| {
            check_can_join(state, mode)?;
            let mut table = Table::clone(&state.table);
            let mut keys = if naming == Naming::ByIndex {
                let is_held = held_keys(state, leaving);
                let placed = place_indexed(&mut table, &art, &is_held, leaving.is_some())?;
                new_keys = placed.map(|key| key.unwrap_or(0));
                placed.into_iter().flatten().map(u32::from).collect()
            } else {
                place_unindexed(&mut table, art)
            };
            keys.sort_unstable();
            keys.dedup();
            count_load(state, &table, &keys);
            state.table = table.into();
            state.mode = Some(mode);
            take(state, &keys);
            Ok::<_, Error>(keys)
        })?;
        Ok(Joined { lease: Self { palette: palette.clone(), keys: keys.into() }, new_keys })
    }

    /// Fills an empty palette with a whole table, key for key, and holds all of it.
    #[cfg(any(feature = "soft", feature = "mesh"))]
    pub fn fill(palette: Palette, table: Arc<Table>) -> Self {
        let keys: Vec<_> = (0..table.len() as u32).collect();
        palette.change(|state| {
            let counts = vec![KeyCounts { holders: 1, loads: 1 }; table.len()];
            *state = State { table, counts, mode: Some(Mode::Indexed) };
        });
        Self { palette, keys: keys.into() }
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// How many of the palette's first keys a look must agree on, to fit the sheet.
    pub fn key_count(&self) -> usize {
        self.keys.last().map_or(0, |&last| last as usize + 1)
    }

    /// The palette's table, in which only this lease's colors are shown.
    pub fn own_table(&self) -> Table {
        let mut table = Table::clone(&self.palette.table());
        for (key, swatch) in (0..).zip(&mut table.swatches) {
            if self.keys.binary_search(&key).is_err() {
                swatch.pixels = 0;
            }
        }
        table
    }

    /// Gives the keys back for art that a reload has replaced, or that failed to load. Unlike a drop,
    /// this forgets the colors that no other sheet has had, so that a swap of one is an error.
    pub fn withdraw(self) {
        self.palette.change(|state| {
            let mut table = Table::clone(&state.table);
            for key in self.keys.iter().map(|&key| key as usize) {
                let counts = &mut state.counts[key];
                counts.loads = counts.loads.saturating_sub(1);
                let is_last_holder = counts.holders == 1;
                if is_last_holder && counts.loads == 0 {
                    table.swatches[key].pixels = 0;
                }
            }
            let shown = table.swatches.iter().rposition(|swatch| swatch.pixels > 0);
            let new_len = shown.map_or(0, |last| last + 1);
            table.swatches.truncate(new_len);
            table.roles.truncate(new_len);
            state.table = table.into();
            if new_len == 0 {
                state.mode = None;
            }
            // The counts go down under the same lock, before another sheet can take a forgotten key.
            give_back(state, &self.keys);
        });
        let mut spent = self;
        spent.keys = Arc::default();
    }
}

impl Clone for Lease {
    fn clone(&self) -> Self {
        self.palette.change(|state| take(state, &self.keys));
        Self { palette: self.palette.clone(), keys: self.keys.clone() }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.palette.change(|state| give_back(state, &self.keys));
    }
}

/// Counts one more load of each key. `table` is about to become the palette's.
fn count_load(state: &mut State, table: &Table, keys: &[u32]) {
    state.counts.resize(table.len(), KeyCounts::default());
    for key in keys.iter().map(|&key| key as usize) {
        let is_same_color = state.table.means(key, table.color(key), table.role(key));
        let earlier_loads = if is_same_color { state.counts[key].loads } else { 0 };
        state.counts[key].loads = earlier_loads.saturating_add(1);
    }
}

fn take(state: &mut State, keys: &[u32]) {
    for &key in keys {
        state.counts[key as usize].holders += 1;
    }
}

fn give_back(state: &mut State, keys: &[u32]) {
    for &key in keys {
        state.counts[key as usize].holders -= 1;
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

/// For each key, whether a lease other than `leaving` holds it.
fn held_keys(state: &State, leaving: Option<&Lease>) -> [bool; KEYS] {
    let is_leaving = |key: usize| leaving.is_some_and(|lease| lease.keys.contains(&(key as u32)));
    std::array::from_fn(|key| {
        state.counts.get(key).is_some_and(|counts| counts.holders > u32::from(is_leaving(key)))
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
    is_reload: bool,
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
                    let known_area = if is_reload { 0 } else { table.swatches[key].pixels };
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

/// While the palette is the start of a file's table, the file keeps its own indices. Editors pad tables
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

/// The key whose loss matters least: a new one, then a forgotten color's, then that of a sheet that is gone.
fn free_key(table: &Table, is_taken: &[bool; KEYS]) -> Option<usize> {
    if table.len() < KEYS {
        return Some(table.len());
    }
    (0..KEYS).filter(|&key| !is_taken[key]).min_by_key(|&key| table.is_shown(key))
}

/// A key is about to get another color, so the mixes that were made of it mean nothing any more.
/// Nobody holds them, since a sheet that holds a mix holds its ingredients too.
fn forget_mixes_of(table: &mut Table, main_key: usize) {
    for (swatch, role) in table.swatches.iter_mut().zip(&table.roles) {
        if role
            .mix
            .ingredients()
            .any(|ingredient| ingredient.source == Source::Main(main_key as u8))
        {
            swatch.pixels = 0;
        }
    }
}
