//! Red collisions: the colors that share a red value, which red-key mode cannot tell apart.
//!
//! A photograph can have millions of colors, nearly all of which collide. So they are kept as one bit for
//! each possible color, which takes 2 MiB and needs no sorting.

use recolor_gl::{Color, Image};

/// One bit for each green and blue.
const WORDS_PER_RED: usize = 256 * 256 / 64;

pub struct Collisions {
    /// Bit `0xRRGGBB` is set for each color of a visible pixel.
    words: Vec<u64>,
}

/// Two or more colors with one red value.
pub struct Group<'a> {
    pub red: u8,
    pub count: usize,
    words: &'a [u64],
}

impl Collisions {
    pub fn among<'a>(images: impl IntoIterator<Item = &'a Image>) -> Self {
        let mut words = vec![0; 256 * WORDS_PER_RED];
        for image in images {
            for pixel in image.pixels().iter().filter(|pixel| pixel.a != 0) {
                let bit = u32::from_be_bytes([0, pixel.r, pixel.g, pixel.b]) as usize;
                words[bit / 64] |= 1 << (bit % 64);
            }
        }
        Self { words }
    }

    /// By rising red value.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = Vec::new();
        for (red, words) in (0..=255).zip(self.words.chunks(WORDS_PER_RED)) {
            let count = words.iter().map(|word| word.count_ones() as usize).sum();
            if count > 1 {
                groups.push(Group { red, count, words });
            }
        }
        groups
    }
}

impl Group<'_> {
    /// By rising green, and then blue.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        let is_set = |&bit: &u16| self.words[usize::from(bit / 64)] & (1 << (bit % 64)) != 0;
        (0..=u16::MAX).filter(is_set).take(self.count).map(|bit| {
            let [green, blue] = bit.to_be_bytes();
            Color::rgb(self.red, green, blue)
        })
    }
}
