//! glTF and GLB.
//!
//! The gltf crate parses and validates the JSON. The rest is done here, because a model may come from a
//! stranger, and the crate's own importer opens any path and trusts every size. Reading takes four steps:
//!
//! 1. `parse` checks the container and the JSON.
//! 2. `pose` walks the scene, and lists each mesh with the node that shows it.
//! 3. `limits` adds up what that list would take, before any vertex is read.
//! 4. [`Reader`] turns each primitive of the list into a [`Mesh`], with numbers from `accessors`.

mod accessors;
mod limits;
mod parse;
mod pose;
pub(super) mod write;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use gltf::mesh::{Mode, Semantic};
use gltf::{Document, Primitive, texture};

use super::models::Pieces;
use super::neighbors::Neighbors;
use crate::error::{Error, Result, invalid};
use crate::image::Image;
use crate::mesh::{Label, Material, Mesh, SourceVertex};
use accessors::{Buffers, Integers, check_count};
use parse::Parsed;
use pose::{Instance, Scene};

const QUANTIZATION: &str = "KHR_mesh_quantization";
/// Every piece holds a copy of its material's name, so a longer one is cut.
const MAX_MATERIAL_NAME_CHARS: usize = 256;

pub(super) fn read(bytes: &[u8], mut neighbors: Neighbors) -> Result<Pieces> {
    let Parsed { document, embedded_buffer } = parse::parse(bytes)?;
    let buffers = read_buffers(&document, embedded_buffer, &mut neighbors)?;
    let scene = Scene::of(&document)?;
    limits::check_sizes(&scene, buffers.by_index.iter().map(Vec::len).sum())?;

    let mut reader =
        Reader { document: &document, scene: &scene, buffers, neighbors, textures: HashMap::new() };
    let mut meshes = Vec::new();
    for instance in &scene.instances {
        for primitive in instance.mesh.primitives().filter(has_triangles) {
            let mesh = reader.read_primitive(instance, &primitive);
            let mesh = mesh.map_err(|error| in_mesh(error, &instance.mesh))?;
            meshes.push(mesh.labeled(label_of(instance, &primitive)));
        }
    }
    Ok(Pieces { meshes, nodes: scene.nodes })
}

fn read_buffers(
    document: &Document,
    mut embedded: Option<Vec<u8>>,
    neighbors: &mut Neighbors,
) -> Result<Buffers> {
    let mut by_index = Vec::new();
    for buffer in document.buffers() {
        let bytes = match buffer.source() {
            gltf::buffer::Source::Bin => embedded.take(),
            gltf::buffer::Source::Uri(uri) => Some(fetch(neighbors, "buffer", uri)?),
        };
        by_index.push(bytes.ok_or_else(|| invalid!("buffer {} has no data", buffer.index()))?);
    }
    Ok(Buffers { by_index })
}

/// The bytes in a `data:` URI, or in the file that any other names.
fn fetch(neighbors: &mut Neighbors, kind: &str, uri: &str) -> Result<Vec<u8>> {
    let Ok(data) = data_url::DataUrl::process(uri) else {
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        return neighbors.read(kind, "", &name);
    };
    match data.decode_to_vec() {
        Ok((bytes, _fragment)) => Ok(bytes),
        Err(error) => Err(invalid!("an embedded {kind} is damaged: {error}")),
    }
}

fn has_triangles(primitive: &Primitive) -> bool {
    matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
}

fn in_mesh(error: Error, mesh: &gltf::Mesh) -> Error {
    let Error::Invalid { message } = error else { return error };
    match mesh.name() {
        Some(name) => invalid!("mesh {name:?}: {message}"),
        None => invalid!("mesh {}: {message}", mesh.index()),
    }
}

fn label_of(instance: &Instance, primitive: &Primitive) -> Label {
    let shorten = |name: &str| name.chars().take(MAX_MATERIAL_NAME_CHARS).collect::<String>();
    Label {
        node: instance.scene_node,
        material: primitive.material().name().map(shorten).map(Arc::from),
        source: SourceVertex {
            node: instance.node.as_ref().map(gltf::Node::index),
            primitive: Some([instance.mesh.index(), primitive.index()]),
            vertex: 0,
        },
    }
}

struct Reader<'a, 'b> {
    document: &'a Document,
    scene: &'a Scene<'a>,
    buffers: Buffers,
    neighbors: Neighbors<'b>,
    /// Many images of a file may have the same bytes, which are decoded once.
    textures: HashMap<ImageBytes<'a>, Arc<Image>>,
}

/// Where an image's bytes are.
#[derive(PartialEq, Eq, Hash)]
enum ImageBytes<'a> {
    Uri(&'a str),
    InBuffer { buffer: usize, offset: usize, length: usize },
}

impl Reader<'_, '_> {
    fn read_primitive(&mut self, instance: &Instance, primitive: &Primitive) -> Result<Mesh> {
        let pbr = primitive.material().pbr_metallic_roughness();
        let texture_info = pbr.base_color_texture();
        let texture = match &texture_info {
            Some(info) => Some(self.read_texture(info.texture().source().index())?),
            None => None,
        };
        let mut mesh = self.read_geometry(instance, primitive)?;
        let vertex_count = mesh.positions().len();
        if let Some(colors) = primitive.get(&Semantic::Colors(0)) {
            check_count("colors", &colors, vertex_count)?;
            mesh = mesh.with_unit_colors(&self.buffers.colors(&colors)?)?;
        }
        if let Some(uvs) = self.read_uvs(primitive, texture_info.as_ref(), vertex_count)? {
            mesh = mesh.with_uvs(uvs)?;
        }
        let [r, g, b, _] = pbr.base_color_factor();
        mesh.with_material(Material { texture, factor: [r, g, b], is_linear: true })
    }

    fn read_geometry(&self, instance: &Instance, primitive: &Primitive) -> Result<Mesh> {
        let posed = self.scene.pose(&self.buffers, instance, primitive)?;
        let corners = match primitive.indices() {
            Some(indices) => self.buffers.indices::<1>("indices", &indices)?.into_flattened(),
            None => (0..posed.positions.len() as u32).collect(),
        };
        let mut indices = triangle_list(corners, primitive.mode());
        if posed.is_mirrored {
            for triangle in indices.chunks_exact_mut(3) {
                triangle.reverse();
            }
        }
        let mesh = Mesh::new(posed.positions, indices)?;
        if posed.normals.is_empty() { Ok(mesh) } else { mesh.with_normals(posed.normals) }
    }

    /// The set of UVs that the texture uses, after the texture's transform.
    fn read_uvs(
        &self,
        primitive: &Primitive,
        texture: Option<&texture::Info>,
        vertex_count: usize,
    ) -> Result<Option<Vec<[f32; 2]>>> {
        let transform = texture.and_then(texture::Info::texture_transform);
        let set = transform.as_ref().and_then(|transform| transform.tex_coord());
        let set = set.or(texture.map(texture::Info::tex_coord)).unwrap_or(0);
        let Some(accessor) = primitive.get(&Semantic::TexCoords(set)) else { return Ok(None) };
        check_count("UVs", &accessor, vertex_count)?;
        // Without the extension, whole numbers can only be fractions, whatever the accessor says.
        let is_quantized = self.document.extensions_used().any(|name| name == QUANTIZATION);
        let integers =
            if is_quantized { Integers::declared_by(&accessor) } else { Integers::Normalized };
        let mut uvs = self.buffers.floats_as("UVs", &accessor, integers)?;
        if let Some(transform) = transform {
            // The angle is counterclockwise on the image, where v points down.
            let rotation = Vec2::from_angle(-transform.rotation());
            let scale = Vec2::from(transform.scale());
            let offset = Vec2::from(transform.offset());
            for uv in &mut uvs {
                *uv = (offset + rotation.rotate(Vec2::from(*uv) * scale)).into();
            }
        }
        Ok(Some(uvs))
    }

    fn read_texture(&mut self, image_index: usize) -> Result<Arc<Image>> {
        // From the JSON, since the crate's own accessor unwraps fields that may be missing.
        let image = &self.document.as_json().images[image_index];
        let view = image.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let name = match image.uri.as_deref() {
            Some(uri) if !uri.starts_with("data:") => uri.into(),
            _ => format!("image {image_index}"),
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
        if let Some(texture) = self.textures.get(&location) {
            return Ok(texture.clone());
        }
        let bytes: &[u8] = match location {
            ImageBytes::Uri(uri) => &fetch(&mut self.neighbors, "texture", uri)?,
            ImageBytes::InBuffer { .. } => {
                view.and_then(|view| self.buffers.bytes_of(&view)).ok_or_else(missing)?
            }
        };
        let texture = self.neighbors.texture(&name, bytes);
        let texture = texture.map_err(|cause| invalid!("its texture {cause}"))?;
        self.textures.insert(location, texture.clone());
        Ok(texture)
    }
}

/// Three indices for each triangle, from the corners of a list, a strip or a fan.
fn triangle_list(corners: Vec<u32>, mode: Mode) -> Vec<u32> {
    let mut indices = Vec::new();
    match mode {
        Mode::TriangleStrip => {
            for (number, window) in corners.windows(3).enumerate() {
                let [a, b, c] = [window[0], window[1], window[2]];
                // Every other triangle of a strip runs the other way around.
                indices.extend(if number % 2 == 0 { [a, b, c] } else { [b, a, c] });
            }
        }
        Mode::TriangleFan => {
            for edge in corners.windows(2).skip(1) {
                indices.extend([corners[0], edge[0], edge[1]]);
            }
        }
        _ => return corners,
    }
    indices
}
