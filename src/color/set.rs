//! A set of colors that takes the same 2 MiB, whether it holds one color or all 16 million.

use super::Color;

/// A bit for each RGB value. Alpha is ignored.
pub(crate) struct ColorSet(Vec<u64>);

impl ColorSet {
    pub fn new() -> Self {
        Self(vec![0; (1 << 24) / 64])
    }

    /// Each color once, in the order in which they first come.
    pub fn distinct(colors: impl Iterator<Item = Color>) -> Vec<Color> {
        let mut seen = Self::new();
        let mut distinct = Vec::new();
        for color in colors {
            if !seen.contains(color) {
                seen.insert(color);
                distinct.push(color.opaque());
            }
        }
        distinct
    }

    #[inline]
    fn contains(&self, color: Color) -> bool {
        let number = number_of(color);
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, color: Color) {
        let number = number_of(color);
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The colors that have this red value, opaque and in order.
    pub fn with_red(&self, red: u8) -> Vec<Color> {
        const WORDS_PER_RED: usize = (1 << 16) / 64;
        let first_word = usize::from(red) * WORDS_PER_RED;
        let mut colors = Vec::new();
        for index in first_word..first_word + WORDS_PER_RED {
            let mut word = self.0[index];
            while word != 0 {
                colors.push(Color::hex(index as u32 * 64 + word.trailing_zeros()));
                word &= word - 1;
            }
        }
        colors
    }
}

impl FromIterator<Color> for ColorSet {
    fn from_iter<I: IntoIterator<Item = Color>>(colors: I) -> Self {
        let mut set = Self::new();
        for color in colors {
            set.insert(color);
        }
        set
    }
}

#[inline]
fn number_of(color: Color) -> usize {
    u32::from_be_bytes([0, color.r, color.g, color.b]) as usize
}
