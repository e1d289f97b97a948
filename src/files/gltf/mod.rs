//! glTF and GLB.

mod accessors;
mod pose;
pub(super) mod write;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use gltf::json::validation::Checked;
use gltf::mesh::{Mode, Semantic};
use gltf::{Document, Primitive};

use super::neighbors::{Neighbors, check_geometry};
use super::text::text;
use crate::error::{Error, Result, invalid};
use crate::image::Image;
use crate::mesh::{Label, Material, Mesh, SourceVertex};
use accessors::Buffers;
use pose::{Scene, Shown, one_for_each};

const QUANTIZATION: &str = "KHR_mesh_quantization";
/// Each JSON object takes hundreds of bytes once parsed.
const MOST_OBJECTS: usize = 1 << 19;
/// Of vertices, times their attributes and morph targets, and of joints.
const MOST_VALUES: usize = 64 << 20;
/// How many vertices and indices a file may add by showing a mesh at many nodes. Without a limit, a
/// few kilobytes could ask for any amount of memory.
const MOST_REPEATED: usize = 4 << 20;

pub(super) fn read(bytes: &[u8], mut neighbors: Neighbors) -> Result<super::models::Pieces> {
    let (document, mut embedded) = parse(bytes)?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => {
            embedded.take().ok_or_else(|| invalid!("buffer {} has no data", buffer.index()))
        }
        gltf::buffer::Source::Uri(uri) => fetch(&mut neighbors, "buffer", uri),
    };
    let buffers: Vec<_> = document.buffers().map(buffer).collect::<Result<_>>()?;
    let scene = Scene::of(&document)?;
    check_sizes(&scene, buffers.iter().map(Vec::len).sum())?;
    let mut model = Model {
        document: &document,
        scene: &scene,
        buffers: Buffers(buffers),
        neighbors,
        textures: HashMap::new(),
    };
    let mut pieces = Vec::new();
    scene.shown.iter().try_for_each(|shown| model.add(shown, &mut pieces))?;
    Ok(super::models::Pieces { meshes: pieces, nodes: scene.names })
}

/// From what the file declares, before anything is read. `stored` is the bytes of its buffers.
fn check_sizes(scene: &Scene, stored: usize) -> Result<()> {
    // One that claims more than is stored is damaged, which reading it will say.
    let count = |accessor: gltf::Accessor| {
        accessor.count().min(if accessor.view().is_some() { stored } else { u32::MAX as usize })
    };
    let (mut vertices, mut triangles, mut total, mut values) = (0usize, 0usize, 0usize, 0usize);
    for (mesh, node) in &scene.shown {
        let skin = node.as_ref().and_then(|node| node.0.skin());
        let joints = skin.map_or(0, |skin| {
            skin.joints().count() + skin.inverse_bind_matrices().map_or(0, count)
        });
        for primitive in mesh.primitives() {
            let own = primitive.get(&Semantic::Positions).map_or(0, count);
            let indices = primitive.indices().map(count);
            let corners = indices.unwrap_or(own);
            vertices = vertices.saturating_add(own);
            triangles = triangles.saturating_add(if primitive.mode() == Mode::Triangles {
                corners / 3
            } else {
                corners
            });
            total =
                total.saturating_add(own).saturating_add(indices.unwrap_or(0)).saturating_add(16);
            let targets = primitive.morph_targets().len().min(1 << 16);
            values = values
                .saturating_add(own.saturating_mul(primitive.attributes().len() + targets))
                .saturating_add(joints);
            if total > stored + MOST_REPEATED {
                return Err(invalid!(
                    "its nodes repeat more than 4 Mi vertices and indices; export the mesh once, and draw it as many objects"
                ));
            } else if values > MOST_VALUES {
                return Err(invalid!(
                    "its attributes, morph targets and joints pass 64 Mi values; export it with fewer"
                ));
            }
        }
    }
    check_geometry(vertices, triangles)
}

/// The checked document, and a GLB's own buffer.
fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>)> {
    let (mut json, mut embedded) = (bytes.into(), None);
    if bytes.starts_with(b"glTF") {
        // The gltf crate subtracts the header's 12 bytes from this without a check.
        let length = bytes
            .get(8..)
            .and_then(|rest| rest.first_chunk())
            .map_or(0, |field| u32::from_le_bytes(*field));
        let whole = bytes.get(..length as usize).filter(|_| length >= 12);
        let glb = gltf::Glb::from_slice(whole.ok_or_else(|| invalid!("the GLB is cut short"))?)
            .map_err(|error| invalid!("the GLB is damaged: {error}"))?;
        (json, embedded) = (glb.json, glb.bin.map(Into::into));
    }
    if json.iter().filter(|&&byte| byte == b'{').count() > MOST_OBJECTS {
        return Err(invalid!(
            "its JSON has more than {MOST_OBJECTS} objects; export it without its animations"
        ));
    }
    let root = gltf::json::Root::from_str(&text(&json))
        .map_err(|error| invalid!("this is not glTF 2.0: {error}").at_line(error.line()))?;
    // Material extensions only change lighting, but for the one that brings its own base color.
    let is_supported = |name: &&String| {
        ["KHR_texture_transform", QUANTIZATION].contains(&name.as_str())
            || name.starts_with("KHR_materials_") && !name.ends_with("pbrSpecularGlossiness")
    };
    if let Some(name) = root.extensions_required.iter().find(|name| !is_supported(name)) {
        let what = if name.contains("draco") { "Draco compression" } else { "an extension" };
        return Err(invalid!(
            "it needs {what} ({name}), which is not supported; export it without"
        ));
    }
    // Its validator, too, looks these up before it checks them.
    let attributes = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| &primitive.attributes);
    for (semantic, accessor) in attributes {
        if *semantic == Checked::Valid(Semantic::Positions)
            && accessor.value() >= root.accessors.len()
        {
            return Err(invalid!(
                "bad index {accessor}: there are {} accessors",
                root.accessors.len()
            ));
        }
    }
    let root = gltf::json::Root { extensions_required: Vec::new(), ..root };
    Ok((Document::from_json(root).map_err(|error| invalid!("{error}"))?, embedded))
}

fn fetch(neighbors: &mut Neighbors, kind: &str, uri: &str) -> Result<Vec<u8>> {
    match data_url::DataUrl::process(uri) {
        Ok(data) => Ok(data
            .decode_to_vec()
            .map_err(|error| invalid!("an embedded {kind} is damaged: {error}"))?
            .0),
        Err(_) => {
            neighbors.read(kind, "", &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
        }
    }
}

struct Model<'a, 'b> {
    document: &'a Document,
    scene: &'a Scene<'a>,
    buffers: Buffers,
    neighbors: Neighbors<'b>,
    /// By where their bytes are, which many images may share.
    textures: HashMap<Result<&'a str, [usize; 3]>, Arc<Image>>,
}

impl Model<'_, '_> {
    fn add(&mut self, shown: &Shown, pieces: &mut Vec<Mesh>) -> Result<()> {
        let (mesh, node) = shown;
        let name_mesh = |error| match (error, mesh.name()) {
            (Error::Invalid { message }, Some(name)) => invalid!("mesh {name:?}: {message}"),
            (Error::Invalid { message }, None) => invalid!("mesh {}: {message}", mesh.index()),
            (error, _) => error,
        };
        for primitive in mesh.primitives() {
            if matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
            {
                let (index, place) =
                    node.as_ref().map(|(node, place)| (node.index(), *place)).unzip();
                let source = SourceVertex {
                    node: index,
                    primitive: Some([mesh.index(), primitive.index()]),
                    vertex: 0,
                };
                let material = primitive
                    .material()
                    .name()
                    .map(|name| name.chars().take(256).collect::<String>().into());
                pieces.push(self.piece(shown, &primitive).map_err(name_mesh)?.labeled(Label {
                    node: place,
                    material,
                    source,
                }));
            }
        }
        Ok(())
    }

    fn piece(&mut self, shown: &Shown, primitive: &Primitive) -> Result<Mesh> {
        let pbr = primitive.material().pbr_metallic_roughness();
        let info = pbr.base_color_texture();
        let texture =
            info.as_ref().map(|info| self.texture(info.texture().source().index())).transpose()?;
        let transform = info.as_ref().and_then(|info| info.texture_transform());
        let uv_set = transform
            .as_ref()
            .and_then(|t| t.tex_coord())
            .or(info.as_ref().map(|i| i.tex_coord()))
            .unwrap_or(0);

        let mut mesh = self.geometry(shown, primitive)?;
        let count = mesh.positions().len();
        if let Some(colors) = primitive.get(&Semantic::Colors(0)) {
            mesh = mesh.with_unit_colors(&self.buffers.scaled(
                "colors",
                one_for_each("colors", &colors, count)?,
                true,
            )?)?;
        }
        if let Some(uvs) = primitive.get(&Semantic::TexCoords(uv_set)) {
            let is_normalized = uvs.normalized()
                || self.document.extensions_used().all(|name| name != QUANTIZATION);
            let uvs = self.buffers.scaled::<2>(
                "UVs",
                one_for_each("UVs", &uvs, count)?,
                is_normalized,
            )?;
            let (offset, angle, scale) = transform
                .map_or(([0.0; 2], 0.0, [1.0; 2]), |t| (t.offset(), t.rotation(), t.scale()));
            // The extension turns counterclockwise on the image, where v points down.
            let place = |uv| {
                Vec2::from(offset)
                    + Vec2::from_angle(-angle).rotate(Vec2::from(uv) * Vec2::from(scale))
            };
            mesh = mesh.with_uvs(uvs.into_iter().map(|uv| place(uv).into()).collect::<Vec<_>>())?;
        }
        let [r, g, b, _] = pbr.base_color_factor();
        mesh.with_material(Material { texture, factor: [r, g, b], is_linear: true })
    }

    fn geometry(&self, shown: &Shown, primitive: &Primitive) -> Result<Mesh> {
        let positions =
            primitive.get(&Semantic::Positions).ok_or_else(|| invalid!("it has no positions"))?;
        let mut positions = self.buffers.floats("positions", &positions)?;
        let mut normals = match primitive.get(&Semantic::Normals) {
            Some(normals) => self
                .buffers
                .floats("normals", one_for_each("normals", &normals, positions.len())?)?,
            None => Vec::new(),
        };
        let is_mirrored =
            self.scene.pose(&self.buffers, shown, primitive, [&mut positions, &mut normals])?;
        let order: Vec<u32> = match primitive.indices() {
            Some(indices) => self.buffers.indices::<1>("indices", &indices)?.into_flattened(),
            None => (0..positions.len() as u32).collect(),
        };
        let strip = |(i, w): (usize, &[u32])| [w[i % 2], w[1 - i % 2], w[2]];
        let mut indices = match primitive.mode() {
            Mode::TriangleStrip => order.windows(3).enumerate().flat_map(strip).collect(),
            Mode::TriangleFan => {
                order.windows(2).skip(1).flat_map(|w| [order[0], w[0], w[1]]).collect()
            }
            _ => order,
        };
        if is_mirrored {
            indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
        }
        let mesh = Mesh::new(positions, indices)?;
        if normals.is_empty() { Ok(mesh) } else { mesh.with_normals(normals) }
    }

    fn texture(&mut self, index: usize) -> Result<Arc<Image>> {
        // From the JSON, since the crate's own accessor unwraps fields that may be missing.
        let source = &self.document.as_json().images[index];
        let view = source.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let extent =
            view.as_ref().map(|view| [view.buffer().index(), view.offset(), view.length()]);
        let place = source.uri.as_deref().ok_or(extent.unwrap_or_default());
        if let Some(texture) = self.textures.get(&place) {
            return Ok(texture.clone());
        }
        let name = source
            .uri
            .clone()
            .filter(|uri| !uri.starts_with("data:"))
            .unwrap_or(format!("image {index}"));
        let fetched = source
            .uri
            .as_ref()
            .map(|uri| fetch(&mut self.neighbors, "texture", uri))
            .transpose()?;
        let bytes = fetched.as_deref().or_else(|| self.buffers.bytes_of(view.as_ref()?));
        let bytes = bytes.ok_or_else(|| invalid!("its texture, {name}, is missing"))?;
        let texture = self
            .neighbors
            .texture(&name, bytes)
            .map_err(|cause| invalid!("its texture {cause}"))?;
        Ok(self.textures.entry(place).or_insert(texture).clone())
    }
}
