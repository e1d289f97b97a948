//! Named groups of shades that take a new color together.

use super::{Look, shades};
use crate::color::{Color, Part, Parts, Swatch};
use crate::error::{Result, invalid};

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
        let (part, source) = (parts.part(name)?, self.caught_up());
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
        let (part, source) = (parts.part(name)?, self.caught_up());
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
        let mask = part.mask();
        let is_under = move |(_, swatch): &(usize, &Swatch)| {
            mask.is_some() && swatch.part == mask && swatch.is_main()
        };
        self.swatches.iter().enumerate().filter(is_under).map(|(key, swatch)| (key, swatch.color))
    }

    fn shades_of(&self, part: &Part) -> Result<impl Iterator<Item = Color> + Clone> {
        self.check_has_any(part.shades().iter().copied())?;
        if let (Some(mask), None) = (part.mask(), self.under_mask(part).next()) {
            return Err(invalid!(
                "no pixel of the art lies under {mask}; check that color, and that the art has its mask"
            ));
        }
        Ok(part.shades().iter().copied().chain(self.under_mask(part).map(|main| main.1)))
    }

    fn with_shades(&self, part: &Part, new: impl Fn(Color) -> Color) -> Result<Self> {
        let (mut look, mut entries) = (self.clone(), self.entries);
        self.under_mask(part).for_each(|(key, shade)| entries[key] = new(shade));
        look.commit(entries);
        part.shades()
            .iter()
            .filter(|&&shade| self.has(shade))
            .try_for_each(|&shade| look.show_as(shade, new(shade)))?;
        Ok(look)
    }
}
