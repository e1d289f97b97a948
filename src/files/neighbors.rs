//! The files that a model names.

use std::io;

use crate::error::{Error, Result};

/// Reads the files that a model names.
pub(super) struct Neighbors<'a>(pub &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>);

impl Neighbors<'_> {
    pub fn read(&mut self, kind: &str, name: &str) -> Result<Vec<u8>> {
        self.0(&name.replace('\\', "/")).map_err(|error| Error::Io {
            kind: error.kind(),
            message: format!("its {kind} {name:?} cannot be read: {error}"),
        })
    }
}
