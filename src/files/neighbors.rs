//! The files that a model names, and the limits on all that it pulls in.
//!
//! Every such file comes through [`Neighbors::read`], so no format's reader can forget the model's
//! [`Reach`]. The limits are on the sum, since a small model can name one large file many times.

use std::io;
use std::sync::Arc;

use super::formats::is_aseprite;
use super::images::{decode_texture, size_of_image};
use super::reach::{Reach, is_absolute};
use crate::error::{Error, Result, invalid};
use crate::image::Image;

pub(super) const MAX_BYTES: usize = 128 << 20;
pub(super) const TOO_MANY_BYTES: &str = "a model and the files that it names may be 128 MiB in all";
const MAX_TEXELS: u64 = 32 << 20;
const MAX_VERTICES_OR_TRIANGLES: usize = 2 << 20;

pub(super) struct Neighbors<'a> {
    reach: Reach<'a>,
    /// Takes only paths that `reach` has admitted.
    read_admitted: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    bytes_so_far: usize,
    texels_so_far: u64,
}

impl<'a> Neighbors<'a> {
    pub fn new(
        model: &[u8],
        reach: Reach<'a>,
        read_admitted: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let mut neighbors = Self { reach, read_admitted, bytes_so_far: 0, texels_so_far: 0 };
        neighbors.count_bytes(model)?;
        Ok(neighbors)
    }

    /// The bytes of a file. `kind` says what it is, for errors. `folder` is that of the file that gives
    /// the name, relative to the model: empty, or ending in a slash.
    pub fn read(&mut self, kind: &str, folder: &str, name: &str) -> Result<Vec<u8>> {
        let path = if is_absolute(name) { name.into() } else { format!("{folder}{name}") };
        let bytes = match self.read_path(&path) {
            Ok(bytes) => bytes,
            Err(error) => self.read_moved(folder, name).ok_or_else(|| Error::Io {
                kind: error.kind(),
                message: format!("its {kind} {path:?} cannot be read: {error}"),
            })?,
        };
        self.count_bytes(&bytes)?;
        Ok(bytes)
    }

    /// Decodes a texture, unless its header says that it would pass the limit.
    pub fn texture(&mut self, name: &str, bytes: &[u8]) -> Result<Arc<Image>> {
        let [width, height] = match size_of_image(bytes) {
            Some(size) => size,
            // Its size shows only once it is decoded, so it counts as the whole allowance.
            None if is_aseprite(bytes) => [MAX_TEXELS as u32, 1],
            // It is damaged, which decoding reports.
            None => [0, 0],
        };
        let texels = u64::from(width) * u64::from(height);
        self.texels_so_far = self.texels_so_far.saturating_add(texels);
        if self.texels_so_far > MAX_TEXELS {
            let error = invalid!(
                "a model's textures may have 32 Mi pixels in all, and this one is {width}x{height}"
            );
            return Err(error.in_file(name));
        }
        Ok(decode_texture(name, bytes)?.into())
    }

    fn read_path(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let admitted = self.reach.admit(path)?;
        (self.read_admitted)(&admitted)
    }

    /// Exporters write paths of their own machine, such as `C:\art\maps\wood.png`. The file has most
    /// likely come along with the model, as `wood.png` or as `maps/wood.png`.
    fn read_moved(&mut self, folder: &str, name: &str) -> Option<Vec<u8>> {
        let steps: Vec<_> = name.split(['/', '\\']).filter(|step| !step.is_empty()).collect();
        if !is_absolute(name) && steps.first() != Some(&"..") {
            return None;
        }
        for kept_steps in 1..=steps.len().min(2) {
            let tail = steps[steps.len() - kept_steps..].join("/");
            if let Ok(bytes) = self.read_path(&format!("{folder}{tail}")) {
                return Some(bytes);
            }
        }
        None
    }

    fn count_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes_so_far += bytes.len();
        if self.bytes_so_far > MAX_BYTES {
            return Err(invalid!("{TOO_MANY_BYTES}"));
        }
        Ok(())
    }
}

pub(super) fn check_geometry(vertices: usize, triangles: usize) -> Result<()> {
    if vertices.max(triangles) > MAX_VERTICES_OR_TRIANGLES {
        return Err(invalid!("a model may have 2 Mi vertices and 2 Mi triangles; split it"));
    }
    Ok(())
}
