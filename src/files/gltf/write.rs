//! A baked mesh as a GLB file: one primitive, whose buffer holds interleaved vertices and then indices.
//!
//! The JSON is a template. Only numbers go into it, so nothing needs escaping.

use std::collections::HashMap;
use std::mem::offset_of;
use std::path::Path;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec3;

use crate::color::Color;
use crate::color::oklab::srgb_to_linear;
use crate::error::{Result, invalid};
use crate::look::Look;
use crate::mesh::BakedMesh;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    /// Linear light, as glTF has it.
    color: [f32; 3],
    normal: [f32; 3],
}

/// The vertices that triangles use, and those triangles.
struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    has_normals: bool,
}

/// A GLB file of the mesh in a look, with vertex colors and no texture, for any other engine.
///
/// # Errors
/// As [`BakedMesh::recolored`].
pub fn encode_glb(mesh: &BakedMesh, look: Option<&Look>) -> Result<Vec<u8>> {
    let colors = match look {
        Some(look) => mesh.recolored(look)?,
        None => mesh.colors().into(),
    };
    let geometry = Geometry::of(mesh, &colors);
    let words = cast_slice::<_, u32>(&geometry.vertices).iter().chain(&geometry.indices);
    let buffer: Vec<_> = words.flat_map(|word| word.to_le_bytes()).collect();
    let json = geometry.json(mesh.bounds());

    // The encoder works out the length itself.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let file = gltf::Glb { header, json: json.as_bytes().into(), bin: Some(buffer.into()) };
    file.to_vec().map_err(|error| invalid!("the GLB could not be encoded: {error}"))
}

/// Writes [`encode_glb`]'s file. If that fails, a file already there stays as it was.
pub fn save_glb(path: impl AsRef<Path>, mesh: &BakedMesh, look: Option<&Look>) -> Result<()> {
    crate::files::save::replace(path.as_ref(), &encode_glb(mesh, look)?)
}

impl Geometry {
    /// A file has normals for all of its vertices or for none. So in a mesh with some, a vertex that lacks
    /// one gets its triangle's, and is written once for each normal that it gets.
    fn of(mesh: &BakedMesh, colors: &[Color]) -> Self {
        let has_normals = mesh.normals().iter().any(|&normal| normal != [0.0; 3]);
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut written = HashMap::new();
        for triangle in mesh.indices().chunks_exact(3) {
            let corners = [0, 1, 2].map(|corner| triangle[corner] as usize);
            let [a, b, c] = corners.map(|vertex| Vec3::from(mesh.positions()[vertex]));
            let flat_normal =
                if has_normals { (b - a).cross(c - a).normalize_or(Vec3::Y) } else { Vec3::Y };
            for vertex in corners {
                let normal =
                    Vec3::from(mesh.normals()[vertex]).normalize_or(flat_normal).to_array();
                let next_index = vertices.len() as u32;
                let index =
                    *written.entry((vertex, normal.map(f32::to_bits))).or_insert(next_index);
                if index == next_index {
                    let [r, g, b, _] = colors[vertex].to_unit();
                    let color = [r, g, b].map(|channel| srgb_to_linear(channel).min(1.0));
                    vertices.push(Vertex { position: mesh.positions()[vertex], color, normal });
                }
                indices.push(index);
            }
        }
        Self { vertices, indices, has_normals }
    }

    fn json(&self, bounds: [[f32; 3]; 2]) -> String {
        // Printed as `f64`, a bound reads back as exactly the `f32` that is in the buffer.
        let [min, max] = bounds.map(|corner| corner.map(f64::from));
        let vertex_count = self.vertices.len();
        let index_count = self.indices.len();
        let stride = size_of::<Vertex>();
        let vertex_bytes = size_of_val(&self.vertices[..]);
        let index_bytes = size_of_val(&self.indices[..]);
        let total_bytes = vertex_bytes + index_bytes;

        let accessor = |offset: usize| {
            format!(
                r#""bufferView":0,"byteOffset":{offset},"componentType":5126,"type":"VEC3","count":{vertex_count}"#
            )
        };
        let positions = accessor(offset_of!(Vertex, position));
        let colors = accessor(offset_of!(Vertex, color));
        let mut normal_attribute = "";
        let mut normal_accessor = String::new();
        if self.has_normals {
            normal_attribute = r#","NORMAL":3"#;
            normal_accessor = format!(",{{{}}}", accessor(offset_of!(Vertex, normal)));
        }
        format!(
            r#"{{"asset":{{"version":"2.0","generator":"recolor-gl"}},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":1,"COLOR_0":2{normal_attribute}}},"indices":0,"material":0}}]}}],
"materials":[{{"pbrMetallicRoughness":{{"metallicFactor":0}},"doubleSided":true}}],
"accessors":[{{"bufferView":1,"componentType":5125,"type":"SCALAR","count":{index_count}}},
{{{positions},"min":{min:?},"max":{max:?}}},{{{colors}}}{normal_accessor}],
"bufferViews":[{{"buffer":0,"byteLength":{vertex_bytes},"byteStride":{stride},"target":34962}},
{{"buffer":0,"byteOffset":{vertex_bytes},"byteLength":{index_bytes},"target":34963}}],"buffers":[{{"byteLength":{total_bytes}}}]}}"#
        )
    }
}
