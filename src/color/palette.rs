//! The colors that one or more sheets have in common.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::{Color, Mode, Shares};
use crate::error::Result;
use crate::lock;

/// The entries in a row.
pub(crate) const KEYS: usize = 256;

/// One entry of a palette.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swatch {
    pub color: Color,
    /// The mask's color over it.
    pub part: Option<Color>,
    /// `None` for a main color, which all colors of exact art are.
    pub shares: Option<Shares>,
    /// How many sheets show it. None do for a spare entry of a file's table, or after a hot reload
    /// took the color away.
    pub users: usize,
}

impl Swatch {
    /// A main color that one sheet shows.
    pub fn new(color: Color) -> Self {
        Self { color, part: None, shares: None, users: 1 }
    }

    pub fn identity(&self) -> (Color, Option<Color>, Option<Shares>) {
        (self.color, self.part, self.shares)
    }

    pub fn is_main(&self) -> bool {
        self.is_used() && self.shares.is_none()
    }

    pub fn is_used(&self) -> bool {
        self.users > 0
    }

    /// Whether an entry that was set for the one is meant for the other too.
    pub fn is_like(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

/// A palette at one moment. It never changes: the palette moves on to another.
pub(crate) type Swatches = Arc<[Swatch]>;

/// Where palettes leave their [`id`](Palette::id) for a store when their colors change.
pub(crate) type ChangedPalettes = Mutex<BTreeSet<usize>>;

/// The colors of one or more sheets. In indexed mode a color's position is its key.
///
/// Sheets of one mode that are made with one palette can share rows. Art loaded later changes the
/// meaning of no key that a sheet uses: the palette grows, and once full it hands out the keys of
/// colors that hot reload took away. A clone is the same palette, not a copy.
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
#[derive(Clone, Debug, Default)]
pub struct Palette(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    swatches: Mutex<Swatches>,
    watchers: Mutex<Vec<Weak<ChangedPalettes>>>,
    /// Of the first sheet that joined.
    mode: OnceLock<Mode>,
}

impl Palette {
    /// An empty palette, for sheets to fill.
    pub fn new() -> Self {
        Self::default()
    }

    /// The colors so far, in order, all opaque.
    pub fn colors(&self) -> Vec<Color> {
        self.swatches().iter().map(|swatch| swatch.color).collect()
    }

    /// The colors that a swap can name: all of exact art's, and of soft art's the named ones and then
    /// those that were found.
    pub fn main_colors(&self) -> Vec<Color> {
        let (swatches, mut seen) = (self.swatches(), BTreeSet::new());
        swatches
            .iter()
            .filter(|swatch| swatch.is_main() && seen.insert(swatch.color))
            .map(|swatch| swatch.color)
            .collect()
    }

    /// The main color that an indexed key has most of: what to swap when its pixel is clicked.
    pub fn main_color_of(&self, key: u8) -> Option<Color> {
        let swatches = self.swatches();
        let Some(shares) = swatches.get(usize::from(key))?.shares else {
            return Some(swatches[usize::from(key)].color);
        };
        let largest = shares
            .list()
            .into_iter()
            .filter(|share| share.1 > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        largest.map(|(main, _)| swatches[main].color)
    }

    /// The groups of colors that share a red value, which [`Mode::RedKey`]
    /// cannot tell apart.
    pub fn red_collisions(&self) -> Vec<Vec<Color>> {
        let mut colors: Vec<_> =
            self.swatches().iter().filter(|s| s.is_used()).map(|s| s.color).collect();
        colors.sort_unstable();
        colors.dedup();
        colors.chunk_by(|a, b| a.r == b.r).filter(|group| group.len() > 1).map(Vec::from).collect()
    }

    /// Whether the two are one palette, and so grow together.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn mode(&self) -> &OnceLock<Mode> {
        &self.0.mode
    }

    /// A number that tells live palettes apart.
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn swatches(&self) -> Swatches {
        lock(&self.0.swatches).clone()
    }

    /// Changes the palette, unless `change` fails, and tells the stores that have rows for it.
    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut Vec<Swatch>) -> Result<T>) -> Result<T> {
        let mut shared = lock(&self.0.swatches);
        let mut edited = shared.to_vec();
        let value = change(&mut edited)?;
        let old = std::mem::replace(&mut *shared, edited.into());
        let has_new_colors = !agree(&old, &shared, shared.len());
        drop(shared);
        if has_new_colors {
            let watchers = lock(&self.0.watchers);
            watchers
                .iter()
                .filter_map(Weak::upgrade)
                .for_each(|store| _ = lock(&store).insert(self.id()));
        }
        Ok(value)
    }

    pub(crate) fn watch(&self, store: &Arc<ChangedPalettes>) {
        let mut watchers = lock(&self.0.watchers);
        watchers.retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(store));
        watchers.push(Arc::downgrade(store));
    }

    /// Whether the first `count` keys mean the same colors in both, as when a file is loaded twice.
    pub(crate) fn agrees_with(&self, other: &Self, count: usize) -> bool {
        self.is(other) || agree(&self.swatches(), &other.swatches(), count)
    }
}

fn agree(a: &[Swatch], b: &[Swatch], count: usize) -> bool {
    a.len().min(b.len()) >= count && a.iter().zip(b).take(count).all(|(a, b)| a.is_like(b))
}
