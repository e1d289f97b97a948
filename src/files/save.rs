//! Replaces a file whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let existing = fs::metadata(path).ok();
        // Renaming onto a device or a link would replace it.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(path, bytes);
        }
        let target = end_of_links(path)?;
        let draft = target.with_extension(format!("{}.tmp", std::process::id()));
        // The block closes the file before it is renamed.
        let written = {
            let mut file = File::create_new(&draft)?;
            file.write_all(bytes).and_then(|()| match existing {
                Some(existing) => file.set_permissions(existing.permissions()),
                None => Ok(()),
            })
        };
        written
            .and_then(|()| fs::rename(&draft, &target))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    };
    write().map_err(|error| Error::from_io(error).in_file(path.display()))
}

/// Unlike `canonicalize`, this allows a file that does not exist yet.
fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = PathBuf::from(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.set_file_name(target);
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}
