//! Stores, and freeing.

use recolor_gl::Store;

use crate::arguments::{check_reserved, duration, required};
use crate::handles::{Object, SharedStore, recolor_handle, recolor_store, table};
use crate::status::{answer, recolor_status, run};

#[repr(C)]
pub struct recolor_store_desc {
    /// The longest side of a texture that holds frames: a power of two from 64 to 16384. 0 is 8192.
    /// A draw call ends where that texture changes.
    page_size: u32,
    reserved: [u64; 8],
}

/// Makes an empty store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_store_new(
    desc: Option<&recolor_store_desc>,
    store: *mut recolor_store,
) -> recolor_status {
    let body = || {
        let desc = required(desc, "the description")?;
        check_reserved(&desc.reserved, "recolor_store_desc")?;
        let store = match desc.page_size {
            0 => Store::new(),
            side => Store::with_page_size(side)?,
        };
        Ok(table().add(Object::Store(SharedStore::new(store))))
    };
    // SAFETY: the header's terms.
    unsafe { answer(store, body) }
}

/// Moves time on, which ends flashes. Call it once a frame.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_store_advance(store: recolor_store, seconds: f64) -> recolor_status {
    run(|| {
        let store = table().store(store)?;
        duration(seconds).map(|elapsed| store.write().advance(elapsed))
    })
}

/// Frees any handle, and makes no GL call. A store takes its sheets, rows and meshes with it. Rows
/// outlive their sheet or mesh. A renderer's GL objects stay: see recolor_renderer_destroy().
#[unsafe(no_mangle)]
pub extern "C" fn recolor_free(handle: recolor_handle) -> recolor_status {
    run(|| {
        let object = table().remove(handle)?;
        Ok(match object {
            Object::Sheet(store, id, _) => store.write().remove_sheet(id),
            Object::Row(store, id, _) => store.write().remove_row(id),
            Object::Mesh(store, id, _) => store.write().remove_mesh(id),
            Object::Store(_) | Object::Looks(_) | Object::Renderer(_) => Ok(()),
        }?)
    })
}
