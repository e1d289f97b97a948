//! What a character editor asks of a sheet, answered without GL.

use super::Sheet;
use crate::color::{Color, Parts};
use crate::error::Result;
use crate::image::Image;
use crate::look::Look;

/// What a sheet has of one part: see [`Sheet::part_info`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartInfo {
    /// The shade that becomes exactly the picked color.
    pub main: Color,
    /// How many pixels it has, with each counted by its share.
    pub area: f32,
    /// By key: how much of a pixel with that key is the part, from 0 to 1.
    pub shares: [f32; 256],
}

impl Sheet {
    /// The key of the pixel at `x`, `y` of a frame. `None` where nothing is drawn, outside the frame,
    /// and in plain mode.
    pub fn key_at(&self, frame: usize, x: u32, y: u32) -> Option<u8> {
        self.mode.rules().visible_key(self.frames.get(frame)?.shown_pixel(&self.keyed, x, y)?)
    }

    /// How many visible pixels of the whole image have each key.
    pub fn key_counts(&self) -> [usize; 256] {
        let mut counts = [0; 256];
        let rules = self.mode.rules();
        for key in self.keyed.pixels().iter().filter_map(|&texel| rules.visible_key(texel)) {
            counts[usize::from(key)] += 1;
        }
        counts
    }

    /// Where a part is in this sheet, as [`Look::set_part`] would find it.
    ///
    /// # Errors
    /// If there is no such part, or the art has none of it.
    pub fn part_info(&self, parts: &Parts, name: &str) -> Result<PartInfo> {
        let (main, shares) = self.look().describe_part(parts, name)?;
        let areas =
            self.key_counts().into_iter().zip(shares).map(|(count, share)| count as f32 * share);
        Ok(PartInfo { main, area: areas.sum(), shares })
    }

    /// As [`recolored`](Self::recolored), for a file. Soft art is drawn from 256 entries, which moves all its
    /// colors a little. Here each pixel that no edit reaches is the artist's own, to the byte.
    ///
    /// # Errors
    /// As [`recolored`](Self::recolored).
    pub fn exported(&self, look: &Look) -> Result<Image> {
        let image = self.recolored(look)?;
        #[cfg(feature = "soft")]
        if let Some(original) = &self.original {
            return Ok(self.with_unedited_pixels_of(original, image, &self.entries_of(look)?));
        }
        Ok(image)
    }

    /// The whole image as the renderer would draw it with `look`, with straight alpha.
    ///
    /// # Errors
    /// If the look is for another mode or palette.
    pub fn recolored(&self, look: &Look) -> Result<Image> {
        let rules = self.mode.rules();
        let entries = self.entries_of(look)?;
        let mut image = Image::clone(&self.keyed);
        for pixel in image.pixels_mut() {
            *pixel = rules.recolor(*pixel, entries[usize::from(rules.key_of(*pixel))]);
        }
        Ok(image)
    }

    fn entries_of(&self, look: &Look) -> Result<[Color; 256]> {
        let mut look = look.clone();
        look.move_to_relative(self.palette());
        look.check_fit(self.mode, Some(&self.lease))?;
        Ok(look.entries())
    }
}
