//! Colors, and what a key stands for.
//!
//! A [`Mode`] says how a pixel yields its key. In indexed mode the key is a place in a [`Palette`],
//! which several sheets can share. What each key of a palette means at one moment is a [`Table`]:
//! its color in the art, and whether it is a *main color*, which users set, or a [`Mix`], which
//! follows the main colors that it is made of. A [`Part`] names some of the art.
//!
//! # How keys are taken, shared and given back
//!
//! 1. **Taken.** A sheet joins a palette with a table of its own colors, and gets a [`Lease`] on a key
//!    for each. A new color gets the next key.
//! 2. **Shared.** A color that the palette already has keeps its key, so one row colors every sheet
//!    of the palette. The palette counts who holds each key. A sheet and its clones count as one.
//! 3. **Given back.** Dropping the last of them lowers the counts. A key that nobody holds keeps its color,
//!    because looks outlive sheets and the art may be loaded again. It is handed to another color
//!    only when all 256 keys have one. Art that a reload has replaced is *withdrawn* instead: the
//!    colors that only it had are forgotten, so that a swap of one is an error.
//!
//! The invariant is that **a key never changes its meaning while a sheet holds it**, unless that sheet is
//! being replaced in the same call. So loading art never changes how other art is drawn.
//! Renumbering the colors on each load would be simpler, but
//! every sheet's pixels and every row would then have to be rewritten and sent again.
//!
//! Soft art chooses all its entries at once, to suit its pixels, so its palette is *closed*: no
//! other sheet can join it, and it never changes. A reload makes a new palette, which is marked as
//! a relative of the old one so that looks can move over.

mod area;
mod lease;
// Only soft art and masks make mixes, but every look knows how to follow them.
#[cfg_attr(not(feature = "soft"), allow(dead_code))]
mod mix;
mod mode;
pub(crate) mod oklab;
mod palette;
mod part;
#[cfg(feature = "soft")]
mod region;
mod rgba;
mod set;
mod table;

pub(crate) use area::{Area, LayerId};
pub(crate) use lease::Lease;
pub(crate) use mix::{Knot, Mix, Ramp, Source};
#[cfg(feature = "mesh")]
pub(crate) use mode::MESH_PARTS;
pub use mode::{Band, Mode};
pub(crate) use mode::{EntryAlpha, MODES, Naming, Rules};
pub(crate) use oklab::Oklab;
pub(crate) use palette::ChangedPalettes;
pub use palette::Palette;
pub use part::{Part, Parts, Shading};
pub(crate) use part::{Place, Selector};
#[cfg(feature = "soft")]
pub(crate) use region::ColorRegion;
pub use rgba::Color;
#[cfg(feature = "mesh")]
pub(crate) use rgba::to_byte;
pub(crate) use set::ColorSet;
pub(crate) use table::{KEYS, Role, Swatch, Table};
