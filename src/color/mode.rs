//! How a pixel yields its key.

use std::fmt;
use std::ops::RangeInclusive;

use super::Color;
use crate::error::{Result, invalid};

/// How a pixel picks its entry from a row, and what the entry does to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Each color gets an index at load, up to 256. An entry replaces the color, and its alpha is
    /// opacity.
    #[default]
    Indexed,
    /// The key is the red byte, so colors that share one change together. An entry's alpha is the
    /// strength of the swap.
    RedKey,
    /// The key is the alpha byte, and red is the brightness. See [`Band`].
    AlphaBand,
    /// The key is the pixel's brightness.
    Gradient,
    /// No recoloring. The sprite's row is not read.
    Plain,
}

impl Mode {
    /// The key of a texel, which in indexed mode already holds its index in red.
    pub(crate) fn key(self, texel: Color) -> Option<u8> {
        match self {
            _ if texel.a < self.least_visible_alpha() => None,
            Self::Indexed | Self::RedKey => Some(texel.r),
            Self::AlphaBand => Some(texel.a),
            Self::Gradient => Some(((texel.luma() + 500) / 1000) as u8),
            Self::Plain => None,
        }
    }

    pub(crate) fn least_visible_alpha(self) -> u8 {
        if self == Self::AlphaBand { 128 } else { 1 }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Indexed => "indexed",
            Self::RedKey => "red-key",
            Self::AlphaBand => "alpha-band",
            Self::Gradient => "gradient",
            Self::Plain => "plain",
        })
    }
}

/// A range of alpha values that takes one color in [`Mode::AlphaBand`].
///
/// Alpha 0-127 is transparent and 224-255 keeps the pixel's own color. What lies between is
/// [`Band::A`] and [`Band::B`], or any bands of your own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Band {
    first: u8,
    last: u8,
    authored: u8,
}

impl Band {
    /// Alpha 192-223, authored as `D0`.
    pub const A: Self = Self { first: 192, last: 223, authored: 0xd0 };
    /// Alpha 128-191, authored as `B0`.
    pub const B: Self = Self { first: 128, last: 191, authored: 0xb0 };

    /// A band of your own, authored as the middle of its range.
    ///
    /// # Errors
    /// If the range is empty or leaves 128-223.
    pub fn new(alphas: RangeInclusive<u8>) -> Result<Self> {
        let (first, last) = alphas.into_inner();
        if first < 128 || last > 223 || first > last {
            return Err(invalid!(
                "alpha {first}-{last} is not a band; pick a range within 128-223"
            ));
        }
        Ok(Self { first, last, authored: first + (last - first).div_ceil(2) })
    }

    pub(crate) fn keys(self) -> RangeInclusive<usize> {
        self.first.into()..=self.last.into()
    }

    pub(crate) fn authored_alpha(self) -> u8 {
        self.authored
    }
}
