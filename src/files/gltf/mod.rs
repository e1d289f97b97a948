//! glTF and GLB.
//!
//! The gltf crate parses and validates the geometry's JSON. The rest is done here, because a model may come
//! from a stranger, and the crate's own importer opens any path and trusts every size. Reading takes four steps:
//!
//! 1. `parse` checks the container and the JSON.
//! 2. `pose` walks the scene, and lists each mesh with the node that shows it.
//! 3. `limits` adds up what that list would take, before any vertex is read.
//! 4. [`Reader`] turns each primitive of the list into a [`Mesh`], with numbers from `accessors` and
//!    colors from `materials` and `textures`.

mod accessors;
mod extensions;
mod instancing;
mod limits;
mod materials;
mod parse;
mod pose;
mod schema;
mod textures;
pub(super) mod write;

use std::collections::BTreeSet;
use std::sync::Arc;

use gltf::mesh::{Mode, Semantic};
use gltf::{Document, Primitive};

use super::models::{Pieces, names_of_true};
use super::neighbors::Neighbors;
use crate::error::{Error, Result, invalid};
use crate::mesh::{Label, Material, Mesh, SourceVertex};
use accessors::{Buffers, Integers, check_count};
use extensions::{DRACO, QUANTIZATION};
use instancing::Placement;
use parse::Parsed;
use pose::{Instance, Scene};
use schema::{Details, TextureUse};
use textures::Textures;

/// Every piece holds a copy of its material's name, so a longer one is cut.
const MAX_MATERIAL_NAME_CHARS: usize = 256;

pub(super) fn read(bytes: &[u8], mut neighbors: Neighbors) -> Result<Pieces> {
    let Parsed { document, details, embedded_buffer } = parse::parse(bytes)?;
    let buffers = read_buffers(&document, embedded_buffer, &mut neighbors)?;
    let scene = Scene::of(&document, &details)?;
    limits::check_sizes(&scene, buffers.by_index.iter().map(Vec::len).sum())?;

    let uses = |extension: &str| document.extensions_used().any(|name| name == extension);
    let mut reader = Reader {
        scene: &scene,
        buffers: &buffers,
        textures: Textures::new(&document, &details, &buffers, neighbors),
        is_quantized: uses(QUANTIZATION),
        uses_draco: uses(DRACO),
        left_out: left_out_of(&document, &details),
    };
    let default_material = schema::Material::default();
    let mut meshes = Vec::new();
    for instance in &scene.instances {
        let in_mesh = |error| in_mesh(error, &instance.mesh);
        for placement in instance.copies.read(&buffers).map_err(in_mesh)? {
            for primitive in instance.mesh.primitives().filter(has_triangles) {
                let index = primitive.material().index();
                let material = index.map_or(&default_material, |index| &details.materials[index]);
                let shown = Shown { instance, placement: &placement, primitive, material };
                meshes.push(reader.read_primitive(&shown).map_err(in_mesh)?.labeled(shown.label()));
            }
        }
    }
    let left_out = reader.left_out;
    Ok(Pieces { meshes, nodes: scene.nodes, left_out })
}

/// What a file has besides its triangles and its materials.
fn left_out_of(document: &Document, details: &Details) -> BTreeSet<&'static str> {
    let primitives = || document.meshes().flat_map(|mesh| mesh.primitives());
    let scenes = document.scenes().filter(|scene| scene.nodes().len() > 0);
    let things = [
        ("animations", !details.animations.is_empty()),
        ("cameras", !details.cameras.is_empty()),
        ("lights", document.extensions_used().any(|name| name.contains("_lights"))),
        ("lines and points", primitives().any(|primitive| !is_surface(primitive.mode()))),
        ("material variants", document.extensions_used().any(|name| name.ends_with("_variants"))),
        ("morph targets", primitives().any(|primitive| primitive.morph_targets().len() > 0)),
        ("other scenes", scenes.count() > 1),
        ("rig", document.skins().len() > 0),
    ];
    names_of_true(things).collect()
}

/// An item of one of the file's lists, which `noun` names.
fn item<'a, T>(list: &'a [T], index: usize, noun: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| invalid!("bad index {index}: there are {} {noun}", list.len()))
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

fn is_surface(mode: Mode) -> bool {
    matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
}

/// The format says to skip a primitive that has no positions.
fn has_triangles(primitive: &Primitive) -> bool {
    is_surface(primitive.mode()) && primitive.get(&Semantic::Positions).is_some()
}

fn in_mesh(error: Error, mesh: &gltf::Mesh) -> Error {
    let Error::Invalid { message } = error else { return error };
    match mesh.name() {
        Some(name) => invalid!("mesh {name:?}: {message}"),
        None => invalid!("mesh {}: {message}", mesh.index()),
    }
}

/// A primitive, at one of the places where it is shown.
struct Shown<'a> {
    instance: &'a Instance<'a>,
    placement: &'a Placement,
    primitive: Primitive<'a>,
    material: &'a schema::Material,
}

impl Shown<'_> {
    fn label(&self) -> Label {
        let shorten = |name: &str| name.chars().take(MAX_MATERIAL_NAME_CHARS).collect::<String>();
        Label {
            node: self.instance.scene_node,
            material: self.material.name.as_deref().map(shorten).map(Arc::from),
            source: SourceVertex {
                node: self.instance.node.as_ref().map(gltf::Node::index),
                primitive: Some([self.instance.mesh.index(), self.primitive.index()]),
                vertex: 0,
            },
        }
    }
}

struct Reader<'a, 'b> {
    scene: &'a Scene<'a>,
    buffers: &'a Buffers,
    textures: Textures<'a, 'b>,
    is_quantized: bool,
    uses_draco: bool,
    left_out: BTreeSet<&'static str>,
}

impl Reader<'_, '_> {
    fn read_primitive(&mut self, shown: &Shown) -> Result<Mesh> {
        let Shown { primitive, material, placement, .. } = shown;
        let vertex_colors = primitive.get(&Semantic::Colors(0));
        let paint = material.paint(vertex_colors.is_some());
        let texture = paint.texture.map(|usage| self.textures.read(usage)).transpose()?;

        // A mesh has one set of UVs, which the color gets if the alpha wants another.
        let mut opacity = material.opacity();
        let alpha_texture = material.base().texture.filter(|_| opacity.is_some());
        let uv_source = paint.texture.or(alpha_texture);
        if let (Some(opacity), Some(usage)) = (&mut opacity, alpha_texture) {
            if uv_source.is_some_and(|source| source.has_uvs_of(usage)) {
                opacity.texture = Some(self.textures.read(usage)?);
            } else {
                self.left_out.insert("transparency");
            }
        }

        let mut mesh = self.read_geometry(shown)?;
        let vertex_count = mesh.positions().len();
        if let Some(accessor) = vertex_colors {
            check_count("colors", &accessor, vertex_count)?;
            let mut colors = self.buffers.colors(&accessor)?;
            for color in colors.iter_mut().filter(|_| !paint.is_base) {
                color[..3].fill(1.0);
            }
            mesh = mesh.with_linear_colors(&colors)?;
        }
        if let Some(uvs) = self.read_uvs(primitive, uv_source, vertex_count)? {
            mesh = mesh.with_uvs(uvs)?;
        }

        let things = [
            ("glow", material.glows_besides(paint)),
            ("lighting maps", material.has_lighting_maps()),
            ("transparency", material.extensions.transmission.is_some()),
        ];
        self.left_out.extend(names_of_true(things));
        let factor = [0, 1, 2].map(|channel| paint.factor[channel] * placement.tint[channel]);
        mesh.with_sides(material.sides()).with_material(Material {
            texture,
            factor,
            is_linear: true,
            opacity,
        })
    }

    fn read_geometry(&self, shown: &Shown) -> Result<Mesh> {
        let Shown { instance, placement, primitive, .. } = shown;
        // Compressed positions look like an accessor of zeros.
        let positions = primitive.get(&Semantic::Positions);
        if self.uses_draco
            && positions.is_some_and(|own| own.view().is_none() && own.sparse().is_none())
        {
            return Err(extensions::unsupported(DRACO));
        }
        let posed = self.scene.pose(self.buffers, instance, placement.matrix, primitive)?;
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
        texture: Option<&TextureUse>,
        vertex_count: usize,
    ) -> Result<Option<Vec<[f32; 2]>>> {
        let set = texture.map_or(0, TextureUse::uv_set);
        let Some(accessor) = primitive.get(&Semantic::TexCoords(set)) else { return Ok(None) };
        check_count("UVs", &accessor, vertex_count)?;
        // Without the extension, whole numbers can only be fractions, whatever the accessor says.
        let integers =
            if self.is_quantized { Integers::declared_by(&accessor) } else { Integers::Normalized };
        let mut uvs = self.buffers.floats_as("UVs", &accessor, integers)?;
        if let Some(texture) = texture {
            texture.transform(&mut uvs);
        }
        Ok(Some(uvs))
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
