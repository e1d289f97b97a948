//! What the GPU should hold: atlas rows, trimmed frames and meshes. No GL here.

mod atlas;
mod default_rows;
#[cfg(feature = "mesh")]
mod geometry;
#[cfg(feature = "mesh")]
mod meshes;
mod pages;
mod reload;
mod rows;
mod sheets;
mod slots;
mod surface;

use std::fmt;

pub(crate) use atlas::KeySpace;
#[cfg(feature = "mesh")]
pub use meshes::MeshId;
pub(crate) use pages::{PackedSheet, Pages, Source};
pub use rows::RowId;
pub use sheets::{Frame, SheetId};
pub(crate) use sheets::{Outline, StoredSheet};
pub(crate) use slots::{Handle, next_stamp};
pub(crate) use surface::Surface;
#[cfg(feature = "mesh")]
pub(crate) use {
    geometry::{Chunk, MeshVertex, PartDetail},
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
    pub(crate) id: u64,
    pub(crate) atlas: atlas::Atlas,
    sheets: slots::Slots<StoredSheet>,
    /// When a sheet last came, went or changed.
    sheet_stamp: u64,
    page_side: u32,
    #[cfg(feature = "mesh")]
    pub(crate) meshes: slots::Slots<StoredMesh>,
    /// When a mesh last came, went or changed.
    #[cfg(feature = "mesh")]
    pub(crate) mesh_stamp: u64,
}

impl Store {
    /// An empty store. Each renderer packs its frames into one texture, a page, which grows as needed
    /// up to 8,192 a side or the device's limit. Past that it starts another.
    pub fn new() -> Self {
        Self {
            id: next_stamp(),
            atlas: Default::default(),
            sheets: Default::default(),
            sheet_stamp: next_stamp(),
            page_side: 8192,
            #[cfg(feature = "mesh")]
            meshes: Default::default(),
            #[cfg(feature = "mesh")]
            mesh_stamp: next_stamp(),
        }
    }

    /// An empty store whose pages stop at another size. A draw call ends where the page changes, so
    /// larger pages batch more art. Smaller ones waste less memory, and are freed as they empty.
    ///
    /// # Errors
    /// Unless `side` is a power of two from 64 to 16,384.
    pub fn with_page_size(side: u32) -> Result<Self> {
        if !side.is_power_of_two() || !(64..=16_384).contains(&side) {
            return Err(invalid!(
                "a page cannot be {side} a side; pick a power of two, 64 to 16384"
            ));
        }
        Ok(Self { page_side: side, ..Self::new() })
    }

    /// How many textures the sheets' frames take on a device that is large enough. It packs them to
    /// find out, so do not ask every frame.
    pub fn page_count(&self) -> usize {
        let mut pages = Pages::new(u32::MAX);
        pages.arrange(self);
        pages.pages.len()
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
            .finish_non_exhaustive()
    }
}
