//! The files that a model names, and the limits on all that it pulls in.

use std::io;
use std::sync::Arc;

use super::images::{decode_image, is_aseprite, size_of_image};
use crate::error::{Error, Result, invalid};
use crate::image::Image;

pub(super) const MOST_BYTES: usize = 128 << 20;
pub(super) const TOO_MANY_BYTES: &str = "a model and the files that it names may be 128 MiB in all";
const MOST_TEXELS: u64 = 32 << 20;
const MOST_VERTICES_OR_TRIANGLES: usize = 2 << 20;

pub(super) struct Neighbors<'a> {
    read: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    bytes: usize,
    texels: u64,
}

impl<'a> Neighbors<'a> {
    pub fn new(model: &[u8], read: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self> {
        let mut neighbors = Self { read, bytes: 0, texels: 0 };
        neighbors.count(model).map(|()| neighbors)
    }

    fn count(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes += bytes.len();
        if self.bytes > MOST_BYTES { Err(invalid!("{TOO_MANY_BYTES}")) } else { Ok(()) }
    }

    /// `folder` is where the file that gives the name is.
    pub fn read(&mut self, kind: &str, folder: &str, name: &str) -> Result<Vec<u8>> {
        let [start, path] = [folder, name].map(|text| text.replace('\\', "/"));
        let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
        let mut found =
            (self.read)(&if is_absolute { path.clone() } else { format!("{start}{path}") });
        // A path from the exporter's machine: the file has most likely come along, with or without its folder.
        if found.is_err() && (is_absolute || path.starts_with("../")) {
            let steps: Vec<_> = path.rsplit('/').filter(|step| !step.is_empty()).take(2).collect();
            let mut tails = (0..steps.len())
                .map(|last| steps[..=last].iter().rev().copied().collect::<Vec<_>>().join("/"));
            found = tails
                .find_map(|tail| (self.read)(&format!("{start}{tail}")).ok())
                .map_or(found, Ok);
        }
        let bytes = found.map_err(|error| Error::Io {
            kind: error.kind(),
            message: format!("its {kind} {:?} cannot be read: {error}", format!("{folder}{name}")),
        })?;
        self.count(&bytes).map(|()| bytes)
    }

    pub fn texture(&mut self, name: &str, bytes: &[u8]) -> Result<Arc<Image>> {
        // Without a size it is damaged, which decoding reports, or an Aseprite file, which has its own limit.
        let unknown = if is_aseprite(bytes) { [MOST_TEXELS as u32, 1] } else { [0; 2] };
        let [width, height] = size_of_image(bytes).unwrap_or(unknown);
        self.texels = self.texels.saturating_add(u64::from(width) * u64::from(height));
        if self.texels > MOST_TEXELS {
            return Err(invalid!(
                "a model's textures may have 32 Mi pixels in all, and this one is {width}x{height}"
            )
            .in_file(name));
        }
        Ok(decode_image(name, bytes)?.into())
    }
}

pub(super) fn check_geometry(vertices: usize, triangles: usize) -> Result<()> {
    if vertices.max(triangles) > MOST_VERTICES_OR_TRIANGLES {
        return Err(invalid!("a model may have 2 Mi vertices and 2 Mi triangles; split it"));
    }
    Ok(())
}
