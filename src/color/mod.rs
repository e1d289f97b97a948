//! Colors, palettes, and the modes that turn a pixel into a key.

mod mode;
pub(crate) mod oklab;
mod palette;
mod part;
mod rgba;
mod shares;

#[cfg(feature = "mesh")]
pub(crate) use mode::MESH_PARTS;
pub use mode::{Band, Mode};
pub(crate) use mode::{EntryAlpha, MODES, Naming, Rules};
pub use palette::Palette;
pub(crate) use palette::{ChangedPalettes, KEYS, Swatch, Swatches};
pub use part::{Part, Parts, Shading};
#[allow(unused_imports)]
pub(crate) use part::{Place, Selector};
pub use rgba::Color;
#[cfg(feature = "mesh")]
pub(crate) use rgba::to_byte;
pub(crate) use shares::Shares;
