//! What the GPU should hold: atlas rows, packed pages and meshes. No GL here.

mod atlas;
#[cfg(feature = "mesh")]
mod geometry;
#[cfg(feature = "mesh")]
mod meshes;
mod pages;
mod rows;
mod sheets;
mod slots;
mod surface;

use std::fmt;
use std::num::NonZeroU32;

pub(crate) use atlas::Fit;
#[cfg(feature = "mesh")]
pub use meshes::MeshId;
pub use rows::RowId;
pub use sheets::{Frame, SheetId};
pub(crate) use sheets::{Placement, Source, StoredSheet};
pub(crate) use slots::{Handle, next_serial};
pub(crate) use surface::Surface;
#[cfg(feature = "mesh")]
pub(crate) use {
    geometry::MeshVertex,
    meshes::{MasterUvs, StoredMesh, Technique},
};

use crate::error::{Result, invalid};

/// Holds the true copy of all sheets, rows and meshes. A [`Renderer`](crate::Renderer) only mirrors
/// it, so no method here touches GL, and a store outlives any context.
///
/// ```
/// use recolor_gl::{Color, Image, Mode, Sheet, Store};
///
/// let blue = Color::hex(0x3e9ada);
/// let art = Sheet::new(Image::from_fn(32, 16, |_, _| blue)?, Mode::Indexed)?.grid(16, 16)?;
///
/// let mut store = Store::new();
/// let knight = store.add_row(art.look())?;
/// let hero = store.add_sheet(art)?;
/// store.edit_look(knight, |look| look.swap(blue, Color::hex(0xc4ce00)))?;
/// store.flash_row(knight, Color::WHITE)?;
///
/// store.remove_row(knight)?;
/// assert!(store.look(knight).is_err());
/// assert_eq!(store.sheet(hero)?.frames().len(), 2);
/// # Ok::<(), recolor_gl::Error>(())
/// ```
pub struct Store {
    pub(crate) id: NonZeroU32,
    pub(crate) atlas: atlas::Atlas,
    pub(crate) pages: pages::Pages,
    sheets: slots::Slots<StoredSheet>,
    #[cfg(feature = "mesh")]
    pub(crate) meshes: slots::Slots<StoredMesh>,
    /// Counts the changes that can make a batch's vertices wrong.
    pub(crate) layout_stamp: u64,
}

impl Store {
    /// An empty store that packs frames into pages, which grow as needed up to 1,024 x 1,024.
    pub fn new() -> Self {
        Self {
            id: next_serial(),
            atlas: atlas::Atlas::new(),
            pages: pages::Pages::new(1024),
            sheets: Default::default(),
            #[cfg(feature = "mesh")]
            meshes: Default::default(),
            layout_stamp: 0,
        }
    }

    /// An empty store with pages of another size. A draw call ends where the page changes, so larger
    /// pages batch more art and smaller ones save memory. Some old GPUs stop at 2,048.
    ///
    /// # Errors
    /// Unless `side` is a power of two from 64 to 16,384.
    pub fn with_page_size(side: u32) -> Result<Self> {
        if !side.is_power_of_two() || !(64..=16_384).contains(&side) {
            return Err(invalid!(
                "a page cannot be {side} a side; pick a power of two, 64 to 16384"
            ));
        }
        Ok(Self { pages: pages::Pages::new(side), ..Self::new() })
    }

    /// How many textures hold the sheets' frames.
    pub fn page_count(&self) -> usize {
        self.pages.iter().count()
    }
}

impl Default for Store {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store")
            .field("rows", &self.row_count())
            .field("sheets", &self.sheets.len())
            .field("pages", &self.page_count())
            .finish_non_exhaustive()
    }
}
