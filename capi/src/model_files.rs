//! Reads a model from the files that C lists.
//!
//! The model can reach only what is on that list, so it may name a file by any path. C lists each file
//! as the model spells it, and the loader asks for a tidied name, so both are compared step by step.

use std::io;

use recolor_gl::files::MeshLoader;
use recolor_gl::mesh::Mesh;

use crate::arguments::NamedBytes;
use crate::failure::Result;

pub fn decode_mesh(model: &NamedBytes, files: &[NamedBytes]) -> Result<Mesh> {
    let read = |name: &str| match find(files, name) {
        Some(file) => Ok(file.bytes.to_vec()),
        None => Err(io::Error::new(io::ErrorKind::NotFound, "it is not among the files given")),
    };
    Ok(MeshLoader::new().allow_folder("/").decode(model.name, model.bytes, read)?)
}

fn find<'a>(files: &'a [NamedBytes], name: &str) -> Option<&'a NamedBytes<'a>> {
    let wanted = steps(name);
    if let Some(file) = files.iter().find(|file| steps(file.name) == wanted) {
        return Some(file);
    }
    // Of a path that leaves the model's folder, the loader may ask for the end alone: first the
    // file's name, and then with its folder.
    let mut fitting =
        files.iter().filter(|file| leads_out(file.name) && steps(file.name).ends_with(&wanted));
    let first = fitting.next()?;
    let is_only = fitting.next().is_none();
    is_only.then_some(first)
}

/// Whether a path starts at a root or a drive, or by going up.
fn leads_out(name: &str) -> bool {
    matches!(name.as_bytes(), [b'/' | b'\\', ..] | [_, b':', ..] | [b'.', b'.', ..])
}

/// A path's folders and name, without `.`, and with `..` only at the start.
fn steps(name: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for step in name.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|&last| last != "..") => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    steps
}
