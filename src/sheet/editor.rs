//! What a character editor asks of a sheet, answered without GL.

use super::Sheet;
use crate::error::Result;
use crate::image::Image;
use crate::look::Look;

impl Sheet {
    /// The key of the pixel at `x`, `y` of a frame. `None` where nothing is drawn, outside the frame,
    /// and in plain mode.
    pub fn key_at(&self, frame: usize, x: u32, y: u32) -> Option<u8> {
        self.mode.rules().visible_key(self.frames.get(frame)?.shown_pixel(&self.keyed, x, y)?)
    }

    /// How many visible pixels of the whole image have each key.
    pub fn key_counts(&self) -> [usize; 256] {
        let mut counts = [0; 256];
        for key in
            self.keyed.pixels().iter().filter_map(|&texel| self.mode.rules().visible_key(texel))
        {
            counts[usize::from(key)] += 1;
        }
        counts
    }

    /// The whole image as the renderer would draw it with `look`, with straight alpha.
    ///
    /// # Errors
    /// If the look is for another mode or palette.
    pub fn recolored(&self, look: &Look) -> Result<Image> {
        look.check_fit(self.mode, Some(self.membership.keys()))?;
        let (rules, entries) = (self.mode.rules(), look.entries());
        let mut image = Image::clone(&self.keyed);
        for pixel in image.pixels_mut() {
            *pixel = rules.recolor(*pixel, entries[usize::from(rules.key_of(*pixel))]);
        }
        Ok(image)
    }
}
