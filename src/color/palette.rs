//! The colors that one or more sheets have in common: the shared handle, and what users ask of it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::{Color, ColorSet, Mode, Oklab, Source, Table};
use crate::lock;

/// Where palettes leave their [`id`](Palette::id) for a store when their colors change.
pub(crate) type ChangedPalettes = Mutex<BTreeSet<usize>>;

/// The colors of one or more sheets. In indexed mode a color's position is its key.
///
/// Sheets of one mode that are made with one palette can share rows. Art loaded later changes the
/// meaning of no key that a sheet uses: the palette grows, and once full it hands out the keys of
/// sheets that are gone. A clone is the same palette, not a copy.
///
/// ```
/// use recolor_gl::{Color, Image, Mode, Palette, Sheet};
///
/// let (red, blue) = (Color::hex(0xff0000), Color::hex(0x0000ff));
/// let palette = Palette::new();
/// let hero = Sheet::with_palette(Image::from_fn(1, 1, |_, _| red)?, Mode::Indexed, &palette)?;
/// let sword = Sheet::with_palette(Image::from_fn(1, 1, |_, _| blue)?, Mode::Indexed, &palette)?;
/// assert_eq!(palette.colors(), [red, blue]);
/// assert_eq!(hero.look(), sword.look());
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Palette(Arc<Shared>);

impl fmt::Debug for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Palette({} colors)", self.table().len())
    }
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    watchers: Mutex<Vec<Weak<ChangedPalettes>>>,
    /// One allocation for a palette and all that reloads have made from it. It holds whether there
    /// has been such a reload, so that stores need not search for relatives of the usual palette.
    family: Arc<AtomicBool>,
}

#[derive(Default)]
pub(super) struct State {
    pub table: Arc<Table>,
    /// One for each swatch.
    pub counts: Vec<KeyCounts>,
    /// Of the first sheet that joined.
    pub mode: Option<Mode>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct KeyCounts {
    /// The live loads that have the key. With none, another color can have it.
    pub holders: u32,
    /// The loads that have had its color, live or not, less those that were withdrawn. At none, it is forgotten.
    pub loads: u32,
}

impl Palette {
    /// An empty palette, for sheets to fill.
    pub fn new() -> Self {
        Self::default()
    }

    /// The colors so far, in order, all opaque.
    pub fn colors(&self) -> Vec<Color> {
        self.table().swatches.iter().map(|swatch| swatch.color).collect()
    }

    /// The colors that a swap can name: all of exact art's, and of soft art's the named ones and then
    /// the flat ones that were found.
    pub fn main_colors(&self) -> Vec<Color> {
        let table = self.table();
        ColorSet::distinct(table.main_keys().map(|key| table.color(key)))
    }

    /// The main color that an indexed key has most of: what to swap when its pixel is clicked. `None`
    /// for a key of soft art that follows no main color.
    pub fn main_color_of(&self, key: u8) -> Option<Color> {
        let table = self.table();
        let own_color = table.swatches.get(usize::from(key))?.color;
        let role = table.role(key.into());
        if role.is_main {
            return Some(own_color);
        }
        let main_key = match role.mix.ingredients().next()?.source {
            Source::Main(main_key) => main_key,
            Source::Ramp { number, shade } => {
                table.ramps[usize::from(number)].nearest_knot(Oklab::from(shade)).key
            }
        };
        Some(table.color(main_key.into()))
    }

    /// The groups of colors that share a red value, which [`Mode::RedKey`] cannot tell apart.
    pub fn red_collisions(&self) -> Vec<Vec<Color>> {
        let table = self.table();
        let shown = table.swatches.iter().filter(|swatch| swatch.pixels > 0);
        let colors: ColorSet = shown.map(|swatch| swatch.color).collect();
        (0..=255).map(|red| colors.with_red(red)).filter(|group| group.len() > 1).collect()
    }

    /// An empty palette that takes this one's place after a reload. Looks can move between the two.
    #[cfg(feature = "soft")]
    pub(crate) fn successor(&self) -> Self {
        self.0.family.store(true, Ordering::Relaxed);
        Self(Arc::new(Shared { family: self.0.family.clone(), ..Shared::default() }))
    }

    /// Whether a reload has made this palette, or made another from it.
    pub(crate) fn has_relatives(&self) -> bool {
        self.0.family.load(Ordering::Relaxed)
    }

    /// Whether the two are one palette, or reloads have made the one from the other.
    pub(crate) fn is_related_to(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.family, &other.0.family)
    }

    /// Whether the two are one palette, and so grow together.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A number that tells live palettes apart.
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// What the keys mean now.
    pub(crate) fn table(&self) -> Arc<Table> {
        lock(&self.0.state).table.clone()
    }

    /// Whether the first `count` keys mean the same colors in both, as when a file is loaded twice.
    pub(crate) fn agrees_with(&self, other: &Self, count: usize) -> bool {
        self.is(other) || self.table().agrees_with(&other.table(), count)
    }

    /// Has the palette tell a store whenever a key gets a new meaning.
    pub(crate) fn watch(&self, store: &Arc<ChangedPalettes>) {
        let mut watchers = lock(&self.0.watchers);
        // Dropped stores leave the list here, so that it cannot grow without end.
        watchers.retain(|other| other.upgrade().is_some_and(|other| !Arc::ptr_eq(&other, store)));
        watchers.push(Arc::downgrade(store));
    }

    /// Runs `change` under the palette's lock. If a key has a new meaning afterwards, the stores that
    /// have rows for the palette are told.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.0.state);
        let old = state.table.clone();
        let value = change(&mut state);
        let new = state.table.clone();
        drop(state);

        if !Arc::ptr_eq(&old, &new) && !old.agrees_with(&new, new.len()) {
            for store in lock(&self.0.watchers).iter().filter_map(Weak::upgrade) {
                lock(&store).insert(self.id());
            }
        }
        value
    }
}
