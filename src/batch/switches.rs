//! A sprite's options that are on or off, a bit each.
//!
//! Bits keep a sprite small, let one test pass over several options, and go into a vertex as they are.

#[derive(Clone, Copy)]
pub(super) enum Switch {
    Snap = 1,
    Additive = 2,
    Glow = 4,
    FlipX = 8,
    FlipY = 16,
    Cropped = 32,
    AtPivot = 64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Switches {
    bits: u8,
}

impl Switches {
    pub const NONE: Self = Self { bits: 0 };

    #[inline(always)]
    pub fn with(self, switch: Switch, is_on: bool) -> Self {
        let others = self.bits & !(switch as u8);
        Self { bits: others | (switch as u8 * u8::from(is_on)) }
    }

    #[inline(always)]
    pub fn has(self, switch: Switch) -> bool {
        self.bits & switch as u8 != 0
    }

    /// The bits of those among `wanted` that are on.
    #[inline(always)]
    pub fn among<const N: usize>(self, wanted: [Switch; N]) -> u16 {
        let mask = wanted.into_iter().fold(0, |mask, switch| mask | switch as u8);
        u16::from(self.bits & mask)
    }
}
