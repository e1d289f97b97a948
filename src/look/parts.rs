//! Named groups of shades that take a new color together.

use super::{Look, shades};
use crate::color::{Color, Swatch};
use crate::error::{Error, Result, invalid};

/// The art's colors, grouped under names such as "skin" or "shirt".
///
/// This is plain data: [`iter`](Self::iter) lists it for saving, and `collect` rebuilds it.
///
/// ```
/// use recolor_gl::{Color, Image, Mode, Parts, Sheet};
///
/// let shades = [0x5aa0e6, 0x3c6ec8, 0x2d4691].map(Color::hex);
/// let art = Sheet::new(Image::from_fn(3, 1, |x, _| shades[x as usize])?, Mode::Indexed)?;
/// let parts = Parts::new().with("shirt", shades);
///
/// let mut look = art.look();
/// look.set_part(&parts, "shirt", Color::hex(0x2e8b3d))?;
/// assert_eq!(look.entries()[1], Color::hex(0x2e8b3d));
/// assert!(look.entries()[0].g > 0x8b && look.entries()[2].g < 0x8b);
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Part {
    name: String,
    shades: Vec<Color>,
    mask: Option<Color>,
}

impl Parts {
    /// No parts yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a part, or replaces the one with this name. Its shades may come in any order.
    #[must_use]
    pub fn with(self, name: impl Into<String>, shades: impl IntoIterator<Item = Color>) -> Self {
        self.with_part(Part {
            name: name.into(),
            shades: shades.into_iter().map(Color::opaque).collect(),
            mask: None,
        })
    }

    /// Adds a part that is whatever lies under one color of the art's mask. It has no shades of its own.
    #[must_use]
    pub fn with_mask(self, name: impl Into<String>, mask: Color) -> Self {
        self.with_part(Part { name: name.into(), shades: Vec::new(), mask: Some(mask.opaque()) })
    }

    fn with_part(mut self, new: Part) -> Self {
        match self.0.iter_mut().find(|part| part.name == new.name) {
            Some(part) => *part = new,
            None => self.0.push(new),
        }
        self
    }

    fn find(&self, name: &str) -> Result<&Part> {
        let unknown = || Error::unknown("part", vec![name.into()], self.iter().map(|part| part.0));
        self.0.iter().find(|part| part.name == name).ok_or_else(unknown)
    }

    /// The mask's color for a part from [`with_mask`](Self::with_mask).
    #[cfg(feature = "looks")]
    pub(crate) fn mask_of(&self, name: &str) -> Option<Color> {
        self.find(name).ok()?.mask
    }

    /// A part's shades.
    pub fn get(&self, name: &str) -> Option<&[Color]> {
        self.iter().find(|part| part.0 == name).map(|part| part.1)
    }

    /// The name of the first part that has this art color.
    pub fn name_of(&self, color: Color) -> Option<&str> {
        self.iter().find(|part| part.1.contains(&color.opaque())).map(|part| part.0)
    }

    /// Each part's name and shades, in the order added.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Color])> {
        self.0.iter().map(|part| (part.name.as_str(), part.shades.as_slice()))
    }
}

impl<N: Into<String>, S: IntoIterator<Item = Color>> FromIterator<(N, S)> for Parts {
    fn from_iter<I: IntoIterator<Item = (N, S)>>(parts: I) -> Self {
        parts.into_iter().fold(Self::new(), |all, (name, shades)| all.with(name, shades))
    }
}

impl Look {
    /// Sets a part to one color, and its shades follow.
    ///
    /// The main shade, which is the one nearest the middle of the part's range of lightness, becomes
    /// exactly `color`. The others take its hue and keep their order. Close to the art's own color the
    /// artist's shifts of hue return, so that picking the main shade changes nothing. A shade that
    /// this art lacks is skipped, and the others come out as if it were there.
    ///
    /// # Errors
    /// If there is no such part, the art has none of it, or in red-key mode a shade collides.
    pub fn set_part(&mut self, parts: &Parts, name: &str, color: Color) -> Result<()> {
        let (part, source) = (parts.find(name)?, self.caught_up());
        let Some(new) = shades::from_one_color(source.shades_of(part)?, color) else {
            return Ok(());
        };
        source.with_shades(part, new).map(|look| *self = look)
    }

    /// Sets a part to a ramp of colors, in any order. One of as many colors as the part has shades maps
    /// shade for shade, by lightness, and others are interpolated. One color is as [`set_part`](Self::set_part).
    ///
    /// # Errors
    /// If the ramp is empty, or as [`set_part`](Self::set_part).
    pub fn set_part_ramp(&mut self, parts: &Parts, name: &str, ramp: &[Color]) -> Result<()> {
        let (part, source) = (parts.find(name)?, self.caught_up());
        match *ramp {
            [] => Err(invalid!("the ramp for {name:?} needs a color")),
            [color] => self.set_part(parts, name, color),
            _ => source
                .with_shades(part, shades::from_ramp(source.shades_of(part)?, ramp))
                .map(|look| *self = look),
        }
    }

    /// As [`set_part_ramp`](Self::set_part_ramp), for a mesh's parts by number.
    #[cfg(all(feature = "looks", feature = "mesh"))]
    pub(crate) fn set_keys(&mut self, keys: &[usize], ramp: &[Color]) {
        let old = || keys.iter().map(|&key| self.swatches[key].color);
        let new: Vec<_> = match (keys, ramp) {
            ([], _) => return,
            (_, &[color]) => shades::from_one_color(old(), color)
                .map_or(Vec::new(), |new| old().map(new).collect()),
            _ => old().map(shades::from_ramp(old(), ramp)).collect(),
        };
        keys.iter().zip(new).for_each(|(&key, entry)| self.entries[key] = entry);
    }

    /// The keys and main colors under a part of the mask.
    fn under_mask(&self, part: &Part) -> impl Iterator<Item = (usize, Color)> + Clone {
        let mask = part.mask;
        let is_under = move |(_, swatch): &(usize, &Swatch)| {
            mask.is_some() && swatch.part == mask && swatch.is_main()
        };
        self.swatches.iter().enumerate().filter(is_under).map(|(key, swatch)| (key, swatch.color))
    }

    fn shades_of(&self, part: &Part) -> Result<impl Iterator<Item = Color> + Clone> {
        self.check_has_any(part.shades.iter().copied())?;
        if let (Some(mask), None) = (part.mask, self.under_mask(part).next()) {
            return Err(invalid!(
                "no pixel of the art lies under {mask}, the mask color of {:?}; check that color, and that the art has its mask",
                part.name
            ));
        }
        Ok(part.shades.iter().copied().chain(self.under_mask(part).map(|main| main.1)))
    }

    fn with_shades(&self, part: &Part, new: impl Fn(Color) -> Color) -> Result<Self> {
        let (mut look, mut entries) = (self.clone(), self.entries);
        self.under_mask(part).for_each(|(key, shade)| entries[key] = new(shade));
        look.commit(entries);
        part.shades
            .iter()
            .filter(|&&shade| self.has(shade))
            .try_for_each(|&shade| look.show_as(shade, new(shade)))?;
        Ok(look)
    }
}
