//! One character's colors, as a value.

mod edits;
mod effects;
mod gradient;
mod parts;

use std::fmt;

pub use effects::Cycle;
pub use parts::Parts;

use crate::color::{Band, Color, Mode, Palette};
use crate::error::{Error, Result};
use crate::image::missing_color;

/// The entries in a row.
pub(crate) const KEYS: usize = 256;

/// What a look was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Sprite(Mode),
    #[cfg_attr(not(feature = "mesh"), expect(dead_code))]
    MeshParts,
}

impl Kind {
    pub const INDEXED: Self = Self::Sprite(Mode::Indexed);
    pub const RED_KEY: Self = Self::Sprite(Mode::RedKey);

    fn name(self) -> &'static str {
        match self {
            Self::Sprite(Mode::Indexed) => "indexed mode",
            Self::Sprite(Mode::RedKey) => "red-key mode",
            Self::Sprite(Mode::AlphaBand) => "alpha-band mode",
            Self::Sprite(Mode::Gradient) => "gradient mode",
            Self::Sprite(Mode::Plain) => "plain mode",
            Self::MeshParts => "a baked mesh",
        }
    }

    pub fn require(self, needed: Self) -> Result<()> {
        if self == needed {
            return Ok(());
        }
        Err(Error::WrongLook { found: self.name(), needed: needed.name() })
    }
}

/// One character's colors: the 256 entries of a row, as a plain value.
///
/// A look is made for a palette ([`Sheet::look`](crate::Sheet::look)) or for a mode, fits any art of
/// that palette or mode, and outlives sheets. An indexed look also fits art whose colors have the same
/// keys in its own palette, as when a file is loaded twice. Cloning a look does not allocate.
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
    kind: Kind,
    palette: Option<Palette>,
    entries: [Color; KEYS],
    /// How many of the palette's colors an indexed look has taken in. The palette may have more.
    known: usize,
}

impl Look {
    /// A look that changes nothing, for any art in [`Mode::RedKey`], a host's texture too.
    ///
    /// It knows no art, so it cannot report missing colors or collisions as a sheet's look does.
    pub fn red_key() -> Self {
        Self::blank(Kind::RED_KEY, None)
    }

    /// A look that changes nothing, for any art in [`Mode::AlphaBand`].
    pub fn alpha_band() -> Self {
        Self::blank(Kind::Sprite(Mode::AlphaBand), None)
    }

    pub(crate) fn blank(kind: Kind, palette: Option<Palette>) -> Self {
        let mut look = Self { kind, palette, entries: [Color::TRANSPARENT; KEYS], known: 0 };
        look.catch_up();
        look
    }

    /// Draws the art's color `from` as `to`. Swaps never chain: `from` is always the art's color.
    ///
    /// The alpha of `to` is opacity in indexed mode, and the strength of the swap otherwise.
    ///
    /// # Errors
    /// If the art lacks `from`, if in red-key mode another color would change too, or if the look is
    /// for bands or a gradient, which have no colors to name.
    pub fn swap(&mut self, from: Color, to: Color) -> Result<()> {
        self.update(from, |_, _| to)
    }

    /// Makes the art's color `color` invisible.
    ///
    /// # Errors
    /// If the look is not indexed, or the art lacks the color.
    pub fn hide(&mut self, color: Color) -> Result<()> {
        self.kind.require(Kind::INDEXED)?;
        self.update(color, |entry, _| entry.with_alpha(0))
    }

    /// Undoes any edit of the art's color `color`.
    ///
    /// # Errors
    /// As [`swap`](Self::swap).
    pub fn reset(&mut self, color: Color) -> Result<()> {
        self.update(color, |_, unedited| unedited)
    }

    /// Gives a band a color. Its alpha is the strength, so [`Color::TRANSPARENT`] undoes it.
    ///
    /// # Errors
    /// If the look is not for [`Mode::AlphaBand`].
    pub fn set_band(&mut self, band: Band, color: Color) -> Result<()> {
        self.kind.require(Kind::Sprite(Mode::AlphaBand))?;
        self.entries[band.keys()].fill(color);
        Ok(())
    }

    /// Sets one entry by its key, which is allowed in every mode.
    pub fn set_entry(&mut self, key: u8, entry: Color) {
        self.catch_up();
        self.entries[usize::from(key)] = entry;
    }

    /// The row's entries, by key.
    pub fn entries(&self) -> [Color; 256] {
        let mut entries = self.entries;
        self.take_new_colors(&mut entries);
        entries
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn palette(&self) -> Option<&Palette> {
        self.palette.as_ref()
    }

    /// Checks that the look serves art in `mode` that uses the first `keys` colors of `palette`.
    pub(crate) fn check_fit(&self, mode: Mode, palette: &Palette, keys: usize) -> Result<()> {
        if mode != Mode::Plain {
            self.kind.require(Kind::Sprite(mode))?;
        }
        let agrees = |own: &Palette| own.agrees_with(palette, keys);
        if mode == Mode::Indexed && !self.palette.as_ref().is_some_and(agrees) {
            return Err(Error::WrongPalette);
        }
        Ok(())
    }

    /// Gives colors that the palette has gained since their entries.
    fn catch_up(&mut self) {
        let mut entries = self.entries;
        self.known = self.take_new_colors(&mut entries);
        self.entries = entries;
    }

    fn take_new_colors(&self, entries: &mut [Color; KEYS]) -> usize {
        let (Kind::INDEXED, Some(palette)) = (self.kind, &self.palette) else { return 0 };
        let swatches = palette.read();
        for (entry, swatch) in entries.iter_mut().zip(swatches.iter()).skip(self.known) {
            // A visible entry here was set by key ahead of its color, and stays.
            if entry.a == 0 {
                *entry = swatch.color;
            }
        }
        swatches.len()
    }

    /// The entry that leaves the art's color alone.
    fn unedited(&self, art: Color) -> Color {
        if self.kind == Kind::INDEXED { art.opaque() } else { Color::TRANSPARENT }
    }

    /// Rewrites every entry of an art color, given its present and its unedited value.
    fn update(&mut self, art: Color, new: impl Fn(Color, Color) -> Color) -> Result<()> {
        let keys = self.keys_of(art)?;
        self.catch_up();
        for key in keys {
            self.entries[key] = new(self.entries[key], self.unedited(art));
        }
        Ok(())
    }

    /// The keys of an art color: at least one, and none that another color has too.
    fn keys_of(&self, color: Color) -> Result<impl Iterator<Item = usize> + use<>> {
        let color = color.opaque();
        let mut has_key = [false; KEYS];
        match (self.kind, &self.palette) {
            (Kind::RED_KEY, None) => has_key[usize::from(color.r)] = true,
            (_, None) => {
                let needed = "indexed or red-key mode";
                return Err(Error::WrongLook { found: self.kind.name(), needed });
            }
            (_, Some(palette)) => {
                let swatches = palette.read();
                let art = || swatches.iter().filter(|s| s.is_used()).map(|s| s.color);
                if !art().any(|other| other == color) {
                    return Err(missing_color(color, art()));
                }
                if self.kind == Kind::RED_KEY {
                    if let Some(other) = art().find(|&other| other.r == color.r && other != color) {
                        return Err(Error::RedCollision { color, other });
                    }
                    has_key[usize::from(color.r)] = true;
                } else {
                    for (has, swatch) in has_key.iter_mut().zip(swatches.iter()) {
                        *has = swatch.color == color;
                    }
                }
            }
        }
        Ok((0..KEYS).filter(move |&key| has_key[key]))
    }

    /// Checks that the same key means the same thing in both looks.
    fn check_same_keys(&self, other: &Self) -> Result<()> {
        other.kind.require(self.kind)?;
        match (self.kind, &self.palette, &other.palette) {
            (Kind::INDEXED, Some(a), Some(b)) if !a.agrees_with(b, a.len().max(b.len())) => {
                Err(Error::WrongPalette)
            }
            _ => Ok(()),
        }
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
        f.debug_struct("Look")
            .field("for", &self.kind.name())
            .field("edits", &self.edits())
            .finish()
    }
}
