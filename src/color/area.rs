//! Where in the art a main color lies. One color in two areas has two entries, so that each can change alone.

use super::Color;

/// A layer's name as a number. Saved edits are made from it, so the hash is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LayerId(u64);

impl LayerId {
    /// The 64-bit FNV-1a hash of the name.
    pub fn of(name: &str) -> Self {
        let add = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(name.bytes().fold(0xcbf2_9ce4_8422_2325, add))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Area {
    pub layer: Option<LayerId>,
    /// The mask color of the part that it lies under, or [`Area::REST_OF_LAYER`].
    pub mask: Option<Color>,
}

impl Area {
    /// All of plain art, and what masked art has outside its mask's parts.
    pub const PLAIN: Self = Self { layer: None, mask: None };
    /// In soft art, a layer is shaded as a part of a mask is, and this stands for its mask color. No real one is
    /// transparent.
    pub const REST_OF_LAYER: Color = Color::TRANSPARENT;

    #[cfg(feature = "soft")]
    pub fn under(mask: Option<Color>) -> Self {
        Self { layer: None, mask }
    }

    /// A number from 1 to 251, for saved edits. A byte cannot tell all areas apart. This tells apart any run of 251
    /// mask colors and the usual bright ones, and two layers 250 times out of 251.
    pub fn tag(self) -> u8 {
        const TAGS: u64 = 251;
        let of_mask =
            self.mask.map(|mask| u64::from(u32::from_be_bytes([0, mask.r, mask.g, mask.b])));
        let number = match self.layer {
            None => of_mask.unwrap_or(0),
            Some(LayerId(hash)) => hash % TAGS + of_mask.map_or(0, |number| number + 1),
        };
        (number % TAGS + 1) as u8
    }
}
