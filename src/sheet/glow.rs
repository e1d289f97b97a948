//! Marks the texels of the parts that glow.
//!
//! An indexed texel needs only its red, for the key, and its alpha. So its green says how much of it lies in
//! glowing parts. That belongs to the art and not to a look: it takes no entry, and it stays with the pixels when
//! they are given other keys.

use crate::color::{KEYS, Part, Parts, Table};
use crate::image::Image;
use crate::look::Members;

/// By key: how much of a pixel glows, of 255.
pub(super) struct Glow([u8; KEYS]);

impl Glow {
    /// `lists` has the parts of each image that `table` was made for.
    pub fn new<'a>(table: &Table, lists: impl IntoIterator<Item = &'a Parts>) -> Self {
        let mut sums = [0.0; KEYS];
        let mut counted: Vec<&Part> = Vec::new();
        for parts in lists {
            for (name, part) in parts.named().filter(|(_, part)| part.glows()) {
                if counted.iter().any(|other| other.selects_as(part)) {
                    continue;
                }
                counted.push(part);
                // One list of parts serves a whole army, and not every unit has every part.
                let Ok(members) = Members::find(table, parts, name) else { continue };
                for (sum, share) in sums.iter_mut().zip(members.shares(table)) {
                    *sum += share;
                }
            }
        }
        Self(sums.map(|sum: f32| (sum * 255.0 + 0.5) as u8))
    }

    /// Writes the green of an indexed image. Returns whether any texel glows.
    pub fn mark(&self, keyed: &mut Image) -> bool {
        if self.0 == [0; KEYS] {
            return false;
        }
        let mut glows = false;
        for texel in keyed.pixels_mut().iter_mut().filter(|texel| texel.a != 0) {
            texel.g = self.0[usize::from(texel.r)];
            glows |= texel.g != 0;
        }
        glows
    }
}
