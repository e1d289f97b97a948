//! Text that the library owns, and lends to C.

use std::ffi::{CString, c_char};

use crate::failure::{Result, bad_argument};

pub fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| bad_argument!("{text:?} holds a NUL"))
}

/// C strings, and an array of their addresses.
pub struct CStrings {
    _owned: Vec<CString>,
    /// Integers, since raw pointers would keep the table from being shared between threads.
    addresses: Vec<usize>,
}

impl CStrings {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Self> {
        let owned: Vec<_> = texts.map(c_string).collect::<Result<_>>()?;
        let addresses = owned.iter().map(|text| text.as_ptr().expose_provenance()).collect();
        Ok(Self { _owned: owned, addresses })
    }

    pub fn as_ptr(&self) -> *const *const c_char {
        self.addresses.as_ptr().cast()
    }

    pub fn count(&self) -> usize {
        self.addresses.len()
    }
}
