//! What the model formats have in common.

use std::io;
use std::path::Path;

use super::neighbors::{MOST_BYTES, Neighbors, TOO_MANY_BYTES};
use crate::error::{Error, Result, invalid};
use crate::mesh::{Mesh, Node};

/// Reads an `.obj`, `.gltf` or `.glb` file, with the files that it names, as one mesh.
///
/// A glTF file is put in its default pose, by its nodes, joints and morph weights. Its base colors and vertex
/// colors are turned from linear light into stored values when baked. Animations, lines and points are not read.
///
/// The files may be 128 MiB in all, with 32 Mi pixels of textures, 2 Mi vertices and 2 Mi triangles.
pub fn load_mesh(path: impl AsRef<Path>) -> Result<Mesh> {
    let path = path.as_ref();
    let bytes = read_file(path).map_err(|error| Error::from_io(error).in_file(path.display()))?;
    let folder = path.parent().unwrap_or(path);
    decode_mesh(&path.to_string_lossy(), &bytes, |name| read_file(&folder.join(name)))
}

/// As [`load_mesh`], from bytes. The name's extension gives the format, and `read` gives the bytes of
/// each file that the model names, by its path relative to the model.
pub fn decode_mesh(
    name: &str,
    bytes: &[u8],
    mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Mesh> {
    let neighbors = Neighbors::new(bytes, &mut read).map_err(|error| error.in_file(name))?;
    let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
    let pieces = match extension.to_str() {
        #[cfg(feature = "obj")]
        Some("obj") => super::obj::read(bytes, neighbors),
        #[cfg(feature = "gltf")]
        Some("gltf" | "glb") => super::gltf::read(bytes, neighbors),
        _ => Err(invalid!(
            "a model must be .obj (with the `obj` feature), or .gltf or .glb (with `gltf`)"
        )),
    };
    let join = |(pieces, nodes): (Vec<Mesh>, Vec<Node>)| {
        let mut pieces = pieces.into_iter();
        let mut mesh = pieces.next().ok_or_else(|| invalid!("it has no triangles"))?;
        pieces.for_each(|piece| mesh.append(piece));
        Ok(Mesh { nodes, ..mesh })
    };
    pieces.and_then(join).map_err(|error| error.in_file(name))
}

/// A model could name a device or a pipe, which would never end.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        found if !found.is_file() => Err(io::Error::other("it is not a file")),
        found if found.len() > MOST_BYTES as u64 => Err(io::Error::other(TOO_MANY_BYTES)),
        _ => std::fs::read(path),
    }
}
