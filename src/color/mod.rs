//! Colors, palettes, and the modes that turn a pixel into a key.

mod mode;
pub(crate) mod oklab;
mod palette;
mod rgba;

pub use mode::{Band, Mode};
pub use palette::Palette;
pub(crate) use palette::Swatch;
pub use rgba::Color;
#[cfg(feature = "mesh")]
pub(crate) use rgba::to_byte;
