//! glTF and GLB.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::json::validation::Checked;
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Document, Primitive};

use super::decode_image;
use super::neighbors::Neighbors;
use super::text::text;
use crate::error::{Error, Result, invalid};
use crate::image::Image;
use crate::mesh::{Material, Mesh, normal_matrix};

/// How many vertices and indices a file may add by showing a mesh at many nodes. Without a limit, a
/// few kilobytes could ask for any amount of memory.
const MOST_REPEATED: usize = 4 << 20;

pub(super) fn read(bytes: &[u8], mut neighbors: Neighbors) -> Result<Vec<Mesh>> {
    let (document, mut embedded) = parse(bytes)?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => {
            embedded.take().ok_or_else(|| invalid!("buffer {} has no data", buffer.index()))
        }
        gltf::buffer::Source::Uri(uri) => fetch(&mut neighbors, "buffer", uri),
    };
    let buffers: Vec<_> = document.buffers().map(buffer).collect::<Result<_>>()?;
    let placed = placed_meshes(&document)?;
    let stored: usize = buffers.iter().map(Vec::len).sum();
    let count =
        |accessor: Option<Accessor>| accessor.map_or(0, |accessor| accessor.count().min(stored));
    let size = |primitive: Primitive| {
        16 + count(primitive.get(&Semantic::Positions)) + count(primitive.indices())
    };
    let mut sizes = placed.iter().flat_map(|(mesh, _)| mesh.primitives()).map(size);
    if sizes.try_fold(stored + MOST_REPEATED, usize::checked_sub).is_none() {
        return Err(invalid!(
            "its nodes repeat more than 4 Mi vertices and indices; export the mesh once, and draw it as many objects"
        ));
    }
    let mut model = Model { document: &document, buffers, neighbors, textures: HashMap::new() };
    let mut pieces = Vec::new();
    placed.iter().try_for_each(|(mesh, matrix)| model.add(mesh, *matrix, &mut pieces))?;
    Ok(pieces)
}

/// Each mesh of the scene with its place, in the file's order.
fn placed_meshes(document: &Document) -> Result<Vec<(gltf::Mesh<'_>, Mat4)>> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, Mat4::IDENTITY)).collect());
    };
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    waiting.reverse();
    let (mut seen, mut placed) = (HashSet::new(), Vec::new());
    while let Some((node, parent)) = waiting.pop() {
        if !seen.insert(node.index()) {
            return Err(invalid!("node {} has two parents, or is its own ancestor", node.index()));
        }
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        // glTF places a skinned mesh by its joints alone, so it stays in its bind pose.
        placed
            .extend(node.mesh().map(|mesh| (mesh, node.skin().map_or(matrix, |_| Mat4::IDENTITY))));
        let first_child = waiting.len();
        waiting.extend(node.children().map(|child| (child, matrix)));
        waiting[first_child..].reverse();
    }
    Ok(placed)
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
    let root = gltf::json::Root::from_str(&text(&json))
        .map_err(|error| invalid!("this is not glTF 2.0: {error}").at_line(error.line()))?;
    // Material extensions only change lighting, but for the one that brings its own base color.
    let is_supported = |name: &&String| {
        *name == "KHR_texture_transform"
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
            neighbors.read(kind, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
        }
    }
}

struct Model<'a, 'b> {
    document: &'a Document,
    buffers: Vec<Vec<u8>>,
    neighbors: Neighbors<'b>,
    textures: HashMap<usize, Arc<Image>>,
}

impl Model<'_, '_> {
    fn add(&mut self, mesh: &gltf::Mesh, matrix: Mat4, pieces: &mut Vec<Mesh>) -> Result<()> {
        let name = mesh.name().map_or(mesh.index().to_string(), |name| format!("{name:?}"));
        let name_mesh = |error| {
            if let Error::Invalid { message: cause } = error {
                invalid!("mesh {name}: {cause}")
            } else {
                error
            }
        };
        for primitive in mesh.primitives() {
            if matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
            {
                pieces.push(self.piece(&primitive, matrix).map_err(name_mesh)?);
            }
        }
        Ok(())
    }

    fn piece(&mut self, primitive: &Primitive, matrix: Mat4) -> Result<Mesh> {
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

        use {DataType::*, Dimensions::*};
        self.check("positions", primitive.get(&Semantic::Positions), &[Vec3], &[F32])?;
        self.check("normals", primitive.get(&Semantic::Normals), &[Vec3], &[F32])?;
        self.check("UVs", primitive.get(&Semantic::TexCoords(uv_set)), &[Vec2], &[U8, U16, F32])?;
        self.check("colors", primitive.get(&Semantic::Colors(0)), &[Vec3, Vec4], &[U8, U16, F32])?;
        self.check("indices", primitive.indices(), &[Scalar], &[U8, U16, U32])?;
        let [r, g, b, _] = pbr.base_color_factor();
        self.geometry(primitive, matrix, uv_set, transform)?.with_material(Material {
            texture,
            factor: [r, g, b],
            is_linear: true,
        })
    }

    fn geometry(
        &self,
        primitive: &Primitive,
        matrix: Mat4,
        uv_set: u32,
        transform: Option<gltf::texture::TextureTransform>,
    ) -> Result<Mesh> {
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let positions = reader.read_positions().ok_or_else(|| invalid!("it has no positions"))?;
        let positions: Vec<[f32; 3]> =
            positions.map(|p| matrix.transform_point3(p.into()).into()).collect();
        let order: Vec<u32> = match reader.read_indices() {
            Some(indices) => indices.into_u32().collect(),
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
        if matrix.determinant() < 0.0 {
            indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
        }
        let mut mesh = Mesh::new(positions, indices)?;
        if let Some(normals) = reader.read_normals() {
            let turn = normal_matrix(matrix);
            mesh = mesh.with_normals(
                normals
                    .map(|n| (turn * Vec3::from(n)).normalize_or_zero().into())
                    .collect::<Vec<_>>(),
            )?;
        }
        if let Some(colors) = reader.read_colors(0) {
            mesh = mesh.with_unit_colors(&colors.into_rgb_f32().collect::<Vec<_>>())?;
        }
        if let Some(uvs) = reader.read_tex_coords(uv_set) {
            let (offset, angle, scale) = transform
                .map_or(([0.0; 2], 0.0, [1.0; 2]), |t| (t.offset(), t.rotation(), t.scale()));
            // The extension turns counterclockwise on the image, where v points down.
            let place = |uv| {
                Vec2::from(offset)
                    + Vec2::from_angle(-angle).rotate(Vec2::from(uv) * Vec2::from(scale))
            };
            mesh = mesh.with_uvs(uvs.into_f32().map(|uv| place(uv).into()).collect::<Vec<_>>())?;
        }
        Ok(mesh)
    }

    /// The gltf crate's readers trust an accessor's type and extent, and panic where they are wrong.
    fn check(
        &self,
        what: &str,
        accessor: Option<Accessor>,
        shapes: &[Dimensions],
        types: &[DataType],
    ) -> Result<()> {
        let Some(accessor) = accessor else { return Ok(()) };
        if !shapes.contains(&accessor.dimensions()) || !types.contains(&accessor.data_type()) {
            return Err(invalid!(
                "its {what} are {:?} of {:?}",
                accessor.dimensions(),
                accessor.data_type()
            ));
        }
        let holds = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let end = count
                .checked_sub(1)
                .and_then(|last| last.checked_mul(stride)?.checked_add(offset)?.checked_add(size));
            stride >= size
                && end.zip(self.bytes_of(&view)).is_some_and(|(end, bytes)| end <= bytes.len())
        };
        let is_whole = accessor
            .view()
            .is_some_and(|view| holds(view, accessor.offset(), accessor.count(), accessor.size()))
            && accessor.sparse().is_none_or(|sparse| {
                let (indices, values) = (sparse.indices(), sparse.values());
                holds(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                    && holds(values.view(), values.offset(), sparse.count(), accessor.size())
            });
        if !is_whole {
            return Err(invalid!("its {what} reach outside their buffer; is the file cut short?"));
        }
        Ok(())
    }

    fn bytes_of(&self, view: &gltf::buffer::View) -> Option<&[u8]> {
        self.buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())
    }

    fn texture(&mut self, index: usize) -> Result<Arc<Image>> {
        if let Some(texture) = self.textures.get(&index) {
            return Ok(texture.clone());
        }
        // From the JSON, since the crate's own accessor unwraps fields that may be missing.
        let source = &self.document.as_json().images[index];
        let view = source.buffer_view.and_then(|view| self.document.views().nth(view.value()));
        let name = source
            .uri
            .clone()
            .filter(|uri| !uri.starts_with("data:"))
            .unwrap_or(format!("image {index}"));
        let bytes = match &source.uri {
            Some(uri) => Some(fetch(&mut self.neighbors, "texture", uri)?),
            None => view.and_then(|view| self.bytes_of(&view)).map(Vec::from),
        };
        let bytes = bytes.ok_or_else(|| invalid!("its texture, {name}, is missing"))?;
        let texture =
            decode_image(&name, &bytes).map_err(|cause| invalid!("its texture {cause}"))?;
        Ok(self.textures.entry(index).or_insert(texture.into()).clone())
    }
}
