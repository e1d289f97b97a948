//! A file's textures: their images, each decoded once, and how their samplers wrap.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use gltf::Document;
use gltf::json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, REPEAT};

use super::accessors::Buffers;
use super::schema::{self, Details, TextureUse};
use super::{extensions, fetch, item};
use crate::error::{Result, invalid};
use crate::files::neighbors::Neighbors;
use crate::image::Image;
use crate::mesh::{Texture, Wrap};

pub(super) struct Textures<'a, 'b> {
    document: &'a Document,
    details: &'a Details,
    buffers: &'a Buffers,
    neighbors: Neighbors<'b>,
    /// By index in the file, which spares hashing a long URI for each primitive.
    by_index: HashMap<usize, Arc<Image>>,
    /// Many images of a file may have the same bytes.
    by_bytes: HashMap<ImageBytes<'a>, Arc<Image>>,
}

/// Where an image's bytes are.
#[derive(PartialEq, Eq, Hash)]
enum ImageBytes<'a> {
    Uri(&'a str),
    InBuffer { buffer: usize, offset: usize, length: usize },
}

impl<'a, 'b> Textures<'a, 'b> {
    pub fn new(
        document: &'a Document,
        details: &'a Details,
        buffers: &'a Buffers,
        neighbors: Neighbors<'b>,
    ) -> Self {
        Self {
            document,
            details,
            buffers,
            neighbors,
            by_index: HashMap::new(),
            by_bytes: HashMap::new(),
        }
    }

    pub fn read(&mut self, usage: &TextureUse) -> Result<Texture> {
        let texture = item(&self.details.textures, usage.index, "textures")?;
        let mut wrap = [Wrap::Repeat; 2];
        if let Some(index) = texture.sampler {
            let sampler = item(&self.details.samplers, index, "samplers")?;
            wrap = [wrap_of(sampler.wrap_s)?, wrap_of(sampler.wrap_t)?];
        }
        let index = image_of(texture)?;
        if !self.by_index.contains_key(&index) {
            let image = self.read_image(index)?;
            self.by_index.insert(index, image);
        }
        Ok(Texture { image: self.by_index[&index].clone(), wrap })
    }

    fn read_image(&mut self, index: usize) -> Result<Arc<Image>> {
        let image = item(&self.details.images, index, "images")?;
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view));
        let name = match image.uri.as_deref() {
            Some(uri) if !uri.starts_with("data:") => uri.into(),
            _ => format!("image {index}"),
        };
        let missing = || invalid!("its texture, {name}, is missing");
        let location = match (image.uri.as_deref(), &view) {
            (Some(uri), _) => ImageBytes::Uri(uri),
            (None, Some(view)) => ImageBytes::InBuffer {
                buffer: view.buffer().index(),
                offset: view.offset(),
                length: view.length(),
            },
            (None, None) => return Err(missing()),
        };
        if let Some(image) = self.by_bytes.get(&location) {
            return Ok(image.clone());
        }
        let bytes: &[u8] = match location {
            ImageBytes::Uri(uri) => &fetch(&mut self.neighbors, "texture", uri)?,
            ImageBytes::InBuffer { .. } => {
                view.and_then(|view| self.buffers.bytes_of(&view)).ok_or_else(missing)?
            }
        };
        let image = self.neighbors.texture(&name, bytes);
        let image = image.map_err(|cause| invalid!("its texture {cause}"))?;
        self.by_bytes.insert(location, image.clone());
        Ok(image)
    }
}

fn image_of(texture: &schema::Texture) -> Result<usize> {
    let webp = texture.extensions.get("EXT_texture_webp").and_then(|own| own["source"].as_u64());
    if let Some(index) = texture.source.or(webp.map(|index| index as usize)) {
        return Ok(index);
    }
    match texture.extensions.keys().next() {
        Some(name) => Err(extensions::unsupported(name)),
        None => Err(invalid!("its texture has no image")),
    }
}

fn wrap_of(mode: Option<u32>) -> Result<Wrap> {
    match mode.unwrap_or(REPEAT) {
        REPEAT => Ok(Wrap::Repeat),
        CLAMP_TO_EDGE => Ok(Wrap::Clamp),
        MIRRORED_REPEAT => Ok(Wrap::Mirror),
        other => Err(invalid!("its sampler wraps by {other}, which is no mode of glTF")),
    }
}

impl TextureUse {
    /// Which of a primitive's sets of UVs it reads.
    pub fn uv_set(&self) -> u32 {
        let transform = self.extensions.transform.as_ref();
        transform.and_then(|transform| transform.tex_coord).unwrap_or(self.tex_coord)
    }

    pub fn has_uvs_of(&self, other: &Self) -> bool {
        self.tex_coord == other.tex_coord && self.extensions == other.extensions
    }

    pub fn transform(&self, uvs: &mut [[f32; 2]]) {
        let Some(transform) = &self.extensions.transform else { return };
        // The angle is counterclockwise on the image, where v points down.
        let rotation = Vec2::from_angle(-transform.rotation);
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        let offset = Vec2::from(transform.offset);
        for uv in uvs {
            *uv = (offset + rotation.rotate(Vec2::from(*uv) * scale)).into();
        }
    }
}
