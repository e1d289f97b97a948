//! One character's colors, as a value.

mod edits;
mod effects;
mod gradient;
mod parts;
mod shades;

use std::fmt;
use std::sync::Arc;

pub use effects::Cycle;

use crate::color::{Band, Color, KEYS, Mode, Naming, Palette, Rules, Shares, Swatch, Swatches};
use crate::error::{Error, Result};
use crate::image::missing_color;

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
    swatches: Swatches,
    entries: [Color; KEYS],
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
        let mut look =
            Self { rules, palette, swatches: Arc::default(), entries: [Color::TRANSPARENT; KEYS] };
        look.catch_up();
        look
    }

    /// Draws the art's color `from` as `to`. Swaps never chain: `from` is always the art's color.
    ///
    /// The alpha of `to` is opacity in indexed mode, and the strength of the swap otherwise. In
    /// soft art `from` is a main color, and the colors that are mixed from it follow.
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
        self.rules.require(Mode::Indexed.rules())?;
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
        self.rules.require(Mode::AlphaBand.rules())?;
        self.entries[band.keys()].fill(color);
        Ok(())
    }

    /// Sets one entry by its key, which is allowed in every mode.
    pub fn set_entry(&mut self, key: u8, entry: Color) {
        self.catch_up();
        let mut entries = self.entries;
        entries[usize::from(key)] = entry;
        self.commit(entries);
    }

    /// The row's entries, by key.
    pub fn entries(&self) -> [Color; 256] {
        self.palette.as_ref().map_or(self.entries, |palette| self.entries_for(&palette.swatches()))
    }

    pub(crate) fn rules(&self) -> &'static Rules {
        self.rules
    }

    /// The palette that gives the keys their meaning, if one does.
    pub(crate) fn key_palette(&self) -> Option<&Palette> {
        self.palette.as_ref().filter(|_| self.rules.replaces_texels())
    }

    /// Checks that the look serves art in `mode` that uses the first `keys` colors of `palette`.
    pub(crate) fn check_fit(&self, mode: Mode, art: Option<(&Palette, usize)>) -> Result<()> {
        if !mode.rules().reads_row() {
            return Ok(());
        }
        self.rules.require(mode.rules())?;
        match self.key_palette().zip(art) {
            Some((own, (palette, keys))) if !own.agrees_with(palette, keys) => {
                Err(Error::WrongPalette)
            }
            _ => Ok(()),
        }
    }

    /// Rewrites the entries for the palette as it is now. Every edit starts with this.
    fn catch_up(&mut self) {
        if let Some(swatches) = self.palette.as_ref().map(Palette::swatches) {
            (self.entries, self.swatches) = (self.entries_for(&swatches), swatches);
        }
    }

    fn caught_up(&self) -> Self {
        let mut look = self.clone();
        look.catch_up();
        look
    }

    fn entries_for(&self, now: &Swatches) -> [Color; KEYS] {
        let (mut entries, then) = (self.entries, &self.swatches);
        if Arc::ptr_eq(now, then) || !self.rules.replaces_texels() {
            return entries;
        }
        for (key, swatch) in now.iter().enumerate() {
            let moved_from = |&old: &usize| then[old].is_like(swatch) && !now[old].is_like(swatch);
            entries[key] = match then.get(key) {
                Some(old) if old.is_like(swatch) => continue,
                // It was set by key ahead of its color.
                None if entries[key].a != 0 => continue,
                _ => (0..then.len()).find(moved_from).map_or(swatch.color, |old| self.entries[old]),
            };
        }
        let is_same = |key: usize| then.get(key).is_some_and(|old| old.is_like(&now[key]));
        for (key, swatch) in now.iter().enumerate() {
            let is_new = |shares: &Shares| {
                !is_same(key)
                    || shares.list().iter().any(|&(main, share)| share > 0.0 && !is_same(main))
            };
            if let Some(shares) = swatch.shares.filter(is_new) {
                entries[key] = shares.follow(swatch.color, now, &entries);
            }
        }
        entries
    }

    /// The entry that leaves the art's color alone.
    fn unedited(&self, art: Color) -> Color {
        if self.rules.replaces_texels() { art.opaque() } else { Color::TRANSPARENT }
    }

    /// Each main color of the art, with its key, as of the last `catch_up`.
    fn art_colors(&self) -> impl Iterator<Item = (Color, usize)> + Clone {
        let key = |index, swatch: &Swatch| match self.rules.naming {
            Naming::ByIndex => index,
            _ => self.rules.key_of(swatch.color).into(),
        };
        let used = self.swatches.iter().enumerate().filter(|(_, swatch)| swatch.is_main());
        used.map(move |(index, swatch)| (swatch.color, key(index, swatch)))
    }

    /// Rewrites every entry of an art color, given its present and its unedited value.
    fn update(&mut self, color: Color, new: impl Fn(Color, Color) -> Color) -> Result<()> {
        self.catch_up();
        let (color, mut entries) = (color.opaque(), self.entries);
        for key in self.keys_of(color)? {
            entries[key] = new(entries[key], self.unedited(color));
            let other = self.art_colors().find(|&other| other.1 == key && other.0 != color);
            if let Some((other, _)) = other.filter(|_| entries[key] != self.entries[key]) {
                return Err(Error::RedCollision { color, other });
            }
        }
        self.commit(entries);
        Ok(())
    }

    /// Takes new entries, and moves those of soft art's mixed colors along with their main colors.
    fn commit(&mut self, mut entries: [Color; KEYS]) {
        let swatches = if self.rules.replaces_texels() { &self.swatches[..] } else { &[] };
        for (key, swatch) in swatches.iter().enumerate() {
            let has_moved = |shares: &Shares| {
                shares
                    .list()
                    .iter()
                    .any(|&(main, share)| share > 0.0 && entries[main] != self.entries[main])
            };
            let Some(shares) = swatch.shares.filter(has_moved) else { continue };
            // From the main colors each time, so that nothing drifts. What a fade added stays added.
            let [before, after] = [&self.entries, &entries]
                .map(|mains| <[u8; 4]>::from(shares.follow(swatch.color, swatches, mains)));
            let own = <[u8; 4]>::from(entries[key]);
            entries[key] = [0, 1, 2, 3]
                .map(|i| {
                    (i16::from(after[i]) + i16::from(own[i]) - i16::from(before[i])).clamp(0, 255)
                        as u8
                })
                .into();
        }
        self.entries = entries;
    }

    /// The keys of an opaque art color: at least one.
    fn keys_of(&self, color: Color) -> Result<impl Iterator<Item = usize>> {
        if self.rules.naming == Naming::Never {
            let needed = "indexed or red-key mode";
            return Err(Error::WrongLook { found: self.rules.name, needed });
        }
        let guessed = self.palette.is_none().then(|| self.rules.key_of(color).into());
        let known = self.art_colors().filter(move |art| art.0 == color).map(|art| art.1);
        let mut keys = known.chain(guessed).peekable();
        keys.peek().ok_or_else(|| missing_color(color, self.art_colors().map(|art| art.0)))?;
        Ok(keys)
    }

    fn has(&self, color: Color) -> bool {
        self.keys_of(color.opaque()).is_ok()
    }

    /// One definition serves a whole army, so it is an error only if the art has none of its colors.
    fn check_has_any(&self, colors: impl Iterator<Item = Color> + Clone) -> Result<()> {
        let first = colors.clone().next().filter(|_| !colors.clone().any(|color| self.has(color)));
        first.map_or(Ok(()), |first| self.keys_of(first.opaque()).map(drop))
    }

    /// Checks that the same key means the same thing in both looks.
    fn check_same_keys(&self, other: &Self) -> Result<()> {
        other.rules.require(self.rules)?;
        let Some((a, b)) = self.key_palette().zip(other.key_palette()) else { return Ok(()) };
        let count = a.swatches().len().max(b.swatches().len());
        a.agrees_with(b, count).then_some(()).ok_or(Error::WrongPalette)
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
