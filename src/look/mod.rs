//! One character's colors, as a value.
//!
//! A [`Look`] is the 256 entries of a row, with the palette that says what they stand for. Everything
//! that users do to colors is an edit of those entries: swaps here, [`parts`], saved [`edits`],
//! [`effects`] and [`gradient`]s. None touches GL, and none of those that run each frame allocates.
//!
//! Two invariants hold between calls.
//!
//! - **The entries belong to the table that the look keeps.** The palette can move on at any time, on
//!   any thread, and it has no list of looks to update. So each look keeps the table that it last saw,
//!   and translates its entries when they are read or edited: see [`catch_up`].
//! - **Mixes follow their main colors.** An edit sets main colors and then commits them, which moves
//!   soft art's other entries along: see [`follow`]. They are computed from the art each time, and not
//!   nudged by each edit, so a thousand edits leave no drift.

mod catch_up;
mod edits;
mod effects;
mod follow;
mod gradient;
mod members;
mod parts;
mod shades;

use std::fmt;
use std::sync::Arc;

pub use effects::Cycle;
pub(crate) use members::Members;

use crate::color::{Band, Color, KEYS, Lease, Mode, Naming, Palette, Rules, Table};
use crate::error::{Error, Result};
use crate::image::missing_color;

/// In soft art, a color this close to a main color stands for it. Frames that were saved with palettes
/// of their own differ by about this much, as does an eyedropper's sample.
pub(crate) const FEW_STEPS: u8 = 6;

/// One character's colors: the 256 entries of a row, as a plain value.
///
/// A look is made for a palette ([`Sheet::look`](crate::Sheet::look)) or for a mode, fits any art of
/// that palette or mode, and outlives sheets. An indexed look also fits art whose colors have the same
/// keys in its own palette, as when a file is loaded twice. Colors that its palette gains later are
/// drawn as they are, and an edit stays with its color if that moves to another key. Cloning a look
/// does not allocate.
///
/// ```
/// use recolor_gl::{Color, Image, Mode, Sheet};
///
/// let (blue, lime) = (Color::hex(0x3e9ada), Color::hex(0xc4ce00));
/// let art = Sheet::new(Image::from_fn(4, 4, |_, _| blue)?, Mode::Indexed)?;
/// let mut look = art.look();
/// look.swap(blue, lime)?;
/// assert_eq!(look.edits(), [(blue, lime)]);
/// assert_eq!(art.recolored(&look)?.pixel(0, 0), Some(lime));
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone)]
pub struct Look {
    rules: &'static Rules,
    palette: Option<Palette>,
    /// The palette as it was when `entries` were written, which says what each was meant for.
    table: Arc<Table>,
    entries: [Color; KEYS],
}

/// A color of the art that a swap can name.
#[derive(Clone, Copy)]
struct ArtColor {
    color: Color,
    key: usize,
}

/// What an edit of one art color can start from.
struct Held {
    entry: Color,
    /// The entry that would leave the art's color alone.
    unedited: Color,
}

impl Look {
    /// A look that changes nothing, for any art in [`Mode::RedKey`], a host's texture too.
    ///
    /// It knows no art, so it cannot report missing colors or collisions as a sheet's look does.
    pub fn red_key() -> Self {
        Self::blank(Mode::RedKey.rules(), None)
    }

    /// A look that changes nothing, for any art in [`Mode::AlphaBand`].
    pub fn alpha_band() -> Self {
        Self::blank(Mode::AlphaBand.rules(), None)
    }

    pub(crate) fn blank(rules: &'static Rules, palette: Option<Palette>) -> Self {
        let table = palette.as_ref().map_or_else(Arc::default, Palette::table);
        let mut entries = [Color::TRANSPARENT; KEYS];
        if rules.replaces_texels() {
            for (entry, swatch) in entries.iter_mut().zip(&table.swatches) {
                *entry = swatch.color;
            }
        }
        Self { rules, palette, table, entries }
    }

    /// A look that changes nothing, for a baked mesh with parts of these colors. `places` are those that
    /// its looks file names, each with its keys.
    #[cfg(feature = "mesh")]
    pub(crate) fn for_mesh(colors: &[Color], places: &[(crate::color::Place, Vec<u8>)]) -> Self {
        let table = Table { places: places.into(), ..Table::of_colors(colors.iter().copied()) };
        let lease = Lease::fill(Palette::new(), table.into());
        Self::blank(&crate::color::MESH_PARTS, Some(lease.palette().clone()))
    }

    /// Draws the art's color `from` as `to`. Swaps never chain: `from` is always the art's color.
    ///
    /// The alpha of `to` is opacity in indexed mode, and the strength of the swap otherwise. In
    /// soft art `from` is a main color, or a few steps from one, and the colors that are mixed from it follow.
    ///
    /// # Errors
    /// If the art lacks `from`, if in red-key mode another color would change too, or if the look is
    /// for bands or a gradient, which have no colors to name.
    pub fn swap(&mut self, from: Color, to: Color) -> Result<()> {
        self.update(from, |_| to)
    }

    /// Makes the art's color `color` invisible.
    ///
    /// # Errors
    /// If the look is not indexed, or the art lacks the color.
    pub fn hide(&mut self, color: Color) -> Result<()> {
        self.rules.require(Mode::Indexed.rules())?;
        self.update(color, |held| held.entry.with_alpha(0))
    }

    /// Undoes any edit of the art's color `color`.
    ///
    /// # Errors
    /// As [`swap`](Self::swap).
    pub fn reset(&mut self, color: Color) -> Result<()> {
        self.update(color, |held| held.unedited)
    }

    /// Gives a band a color. Its alpha is the strength, so [`Color::TRANSPARENT`] undoes it.
    ///
    /// # Errors
    /// If the look is not for [`Mode::AlphaBand`].
    pub fn set_band(&mut self, band: Band, color: Color) -> Result<()> {
        self.rules.require(Mode::AlphaBand.rules())?;
        self.entries[band.keys()].fill(color);
        Ok(())
    }

    /// Sets one entry by its key, which is allowed in every mode.
    pub fn set_entry(&mut self, key: u8, entry: Color) {
        self.catch_up();
        let key = usize::from(key);
        let mut entries = self.entries;
        entries[key] = entry;
        let mut is_set = [false; KEYS];
        is_set[key] = entry != self.entries[key];
        self.commit_keys(entries, &is_set);
    }

    /// The row's entries, by key.
    pub fn entries(&self) -> [Color; 256] {
        self.palette.as_ref().map_or(self.entries, |palette| self.entries_for(&palette.table()))
    }

    pub(crate) fn rules(&self) -> &'static Rules {
        self.rules
    }

    /// The palette that gives the keys their meaning, if one does.
    pub(crate) fn key_palette(&self) -> Option<&Palette> {
        self.palette.as_ref().filter(|_| self.rules.replaces_texels())
    }

    /// Checks that the look serves art in `mode` that has this lease. A host's texture has none.
    pub(crate) fn check_fit(&self, mode: Mode, art: Option<&Lease>) -> Result<()> {
        if !mode.rules().reads_row() {
            return Ok(());
        }
        self.rules.require(mode.rules())?;
        match self.key_palette().zip(art) {
            Some((own, art)) if !own.agrees_with(art.palette(), art.key_count()) => {
                Err(Error::WrongPalette)
            }
            _ => Ok(()),
        }
    }

    /// The entry that leaves the art's color alone.
    fn unedited(&self, art: Color) -> Color {
        if self.rules.replaces_texels() { art.opaque() } else { Color::TRANSPARENT }
    }

    /// Each main color of the art, as of the last `catch_up`.
    fn art_colors(&self) -> impl Iterator<Item = ArtColor> + Clone {
        self.table.main_keys().map(|place| {
            let color = self.table.color(place);
            match self.rules.naming {
                Naming::ByIndex => ArtColor { color, key: place },
                Naming::ByKey | Naming::Never => {
                    ArtColor { color, key: self.rules.key_of(color).into() }
                }
            }
        })
    }

    /// Rewrites every entry of an art color.
    fn update(&mut self, named: Color, new_entry: impl Fn(Held) -> Color) -> Result<()> {
        self.catch_up();
        let color = self.find_color(named)?;
        let mut entries = self.entries;
        for key in self.keys_of(color) {
            entries[key] = new_entry(Held { entry: entries[key], unedited: self.unedited(color) });
            if entries[key] == self.entries[key] {
                continue;
            }
            if let Some(other) = self.art_colors().find(|art| art.key == key && art.color != color)
            {
                return Err(Error::RedCollision { color, other: other.color });
            }
        }
        self.commit(entries);
        Ok(())
    }

    /// The art's color that a user means by `named`. It has at least one key.
    fn find_color(&self, named: Color) -> Result<Color> {
        if self.rules.naming == Naming::Never {
            let needed = "indexed or red-key mode";
            return Err(Error::WrongLook { found: self.rules.name, needed });
        }
        let named = named.opaque();
        let colors = self.art_colors().map(|art| art.color);
        self.color_meant_by(named).ok_or_else(|| missing_color(named, colors))
    }

    fn color_meant_by(&self, named: Color) -> Option<Color> {
        let named = named.opaque();
        let mut colors = self.art_colors().map(|art| art.color);
        if self.palette.is_none() {
            // The look knows no art, so it takes the user's word.
            Some(named)
        } else if self.table.is_soft {
            let near = colors.filter(|color| color.distance(named) <= FEW_STEPS);
            near.min_by_key(|color| color.distance(named))
        } else {
            colors.find(|&color| color == named)
        }
    }

    /// The keys of a color from `find_color`.
    fn keys_of(&self, color: Color) -> impl Iterator<Item = usize> {
        let known = self.art_colors().filter(move |art| art.color == color).map(|art| art.key);
        let guessed = self.palette.is_none().then(|| self.rules.key_of(color).into());
        known.chain(guessed)
    }

    fn has(&self, color: Color) -> bool {
        self.rules.naming != Naming::Never && self.color_meant_by(color).is_some()
    }

    /// One definition serves a whole army, so it is an error only if the art has none of its colors.
    fn check_has_any(&self, mut colors: impl Iterator<Item = Color> + Clone) -> Result<()> {
        if colors.clone().any(|color| self.has(color)) {
            return Ok(());
        }
        colors.next().map_or(Ok(()), |first| self.find_color(first).map(drop))
    }

    /// Checks that the same key means the same thing in both looks.
    fn check_same_keys(&self, other: &Self) -> Result<()> {
        other.rules.require(self.rules)?;
        let Some((own, others)) = self.key_palette().zip(other.key_palette()) else {
            return Ok(());
        };
        let count = own.table().len().max(others.table().len());
        if own.agrees_with(others, count) { Ok(()) } else { Err(Error::WrongPalette) }
    }
}

/// Looks are equal when they fit the same art and hold the same entries.
impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        self.check_same_keys(other).is_ok() && self.entries() == other.entries()
    }
}

impl Eq for Look {}

impl fmt::Debug for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Look").field("for", &self.rules.name).field("edits", &self.edits()).finish()
    }
}
