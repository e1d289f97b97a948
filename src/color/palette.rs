//! The colors that one or more sheets have in common.

use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{Color, Mode};

/// One entry of a palette.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swatch {
    pub color: Color,
    /// How many sheets show it. None do for a spare entry of a file's table, or after a hot reload
    /// took the color away.
    pub users: usize,
}

impl Swatch {
    pub fn is_used(&self) -> bool {
        self.users > 0
    }
}

/// The colors of one or more sheets. In indexed mode a color's position is its key.
///
/// Sheets of one mode that are made with one palette can share rows. A palette only ever grows, so art loaded later
/// changes no key's meaning. A clone is the same palette, not a copy.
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
    swatches: RwLock<Vec<Swatch>>,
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
        self.read().iter().map(|swatch| swatch.color).collect()
    }

    /// The groups of colors that share a red value, which [`Mode::RedKey`]
    /// cannot tell apart.
    pub fn red_collisions(&self) -> Vec<Vec<Color>> {
        let mut colors: Vec<_> =
            self.read().iter().filter(|s| s.is_used()).map(|s| s.color).collect();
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

    // A poisoned lock is harmless: writers swap in or append whole swatches.
    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Vec<Swatch>> {
        self.0.swatches.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Vec<Swatch>> {
        self.0.swatches.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the first `count` keys mean the same colors in both, as when a file is loaded twice.
    pub(crate) fn agrees_with(&self, other: &Self, count: usize) -> bool {
        if self.is(other) {
            return true;
        }
        // Always locking in one order keeps two threads from waiting on each other.
        let (first, second) = if self.id() < other.id() { (self, other) } else { (other, self) };
        let (first, second) = (first.read(), second.read());
        match (first.get(..count), second.get(..count)) {
            (Some(a), Some(b)) => a.iter().zip(b).all(|(a, b)| a.color == b.color),
            _ => false,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.read().len()
    }
}
