//! Looks files.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use recolor_gl::files::{self, Looks};

use crate::arguments::{recolor_file, required};
use crate::handles::{Object, recolor_looks, table};
use crate::status::{Failure, RECOLOR_ERROR_FILE, Result, answer, bad_argument, recolor_status};

/// What a looks file holds. The text lasts until its handle is freed.
#[repr(C)]
pub struct recolor_looks_info {
    /// The names of the looks, in the file's order.
    looks: *const *const c_char,
    look_count: usize,
    parts: *const *const c_char,
    part_count: usize,
    /// The mask to give recolor_sheet_desc, or NULL: its path beside the name of the looks file.
    mask: *const c_char,
    reserved: [u64; 8],
}

pub struct LooksFile {
    pub looks: Looks,
    names: Texts,
    parts: Texts,
    mask: Texts,
}

/// C strings, and an array of their addresses.
struct Texts {
    _owned: Vec<CString>,
    addresses: Vec<usize>,
}

impl Texts {
    fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Self> {
        let own = |text| CString::new(text).map_err(|_| bad_argument!("{text:?} holds a NUL"));
        let owned: Vec<_> = texts.map(own).collect::<Result<_>>()?;
        let addresses = owned.iter().map(|text| text.as_ptr().expose_provenance()).collect();
        Ok(Self { _owned: owned, addresses })
    }
}

/// `None` for the handle 0.
pub fn optional_looks(looks: recolor_looks) -> Result<Option<Arc<LooksFile>>> {
    (looks != 0).then(|| table().looks(looks)).transpose()
}

/// Reads a looks file, which is TOML in UTF-8. It belongs to no store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_looks_new(
    file: Option<&recolor_file>,
    looks: *mut recolor_looks,
) -> recolor_status {
    // SAFETY: the header's terms.
    unsafe {
        answer(looks, || {
            let (name, bytes) = required(file, "the file")?.read("the looks file")?;
            let looks = files::decode_looks(name, bytes)
                .map_err(|error| Failure(RECOLOR_ERROR_FILE, error.to_string()))?;
            let file = LooksFile {
                names: Texts::new(looks.names())?,
                parts: Texts::new(looks.parts().iter().map(|part| part.0))?,
                mask: Texts::new(looks.mask_path().iter().filter_map(|path| path.to_str()))?,
                looks,
            };
            Ok(table().add(Object::Looks(file.into())))
        })
    }
}

/// Lists a looks file's names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_looks_get_info(
    looks: recolor_looks,
    info: *mut recolor_looks_info,
) -> recolor_status {
    let body = || {
        let file = table().looks(looks)?;
        let [names, parts, mask] = [&file.names, &file.parts, &file.mask].map(|its| &its.addresses);
        Ok(recolor_looks_info {
            looks: names.as_ptr().cast(),
            look_count: names.len(),
            parts: parts.as_ptr().cast(),
            part_count: parts.len(),
            mask: std::ptr::with_exposed_provenance(mask.first().copied().unwrap_or(0)),
            reserved: [0; 8],
        })
    };
    // SAFETY: the header's terms.
    unsafe { answer(info, body) }
}
