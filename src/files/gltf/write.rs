//! A baked mesh as a GLB file.

use std::path::Path;

use bytemuck::cast_slice;
use glam::Vec3;

use crate::color::oklab::srgb_to_linear;
use crate::error::{Result, invalid};
use crate::look::Look;
use crate::mesh::BakedMesh;

/// A GLB file of the mesh in a look, with vertex colors and no texture, for any other engine.
///
/// # Errors
/// As [`BakedMesh::recolored`].
pub fn encode_glb(mesh: &BakedMesh, look: Option<&Look>) -> Result<Vec<u8>> {
    let colors = look.map_or_else(|| Ok(mesh.colors().into()), |look| mesh.recolored(look))?;
    // A file has normals for all of its vertices or for none, so a mesh with some gets flat ones for the rest.
    let has_normals = mesh.normals().iter().any(|&normal| normal != [0.0; 3]);
    let (mut vertices, mut placed, mut indices) =
        (Vec::new(), std::collections::HashMap::new(), Vec::new());
    for triangle in mesh.indices().chunks_exact(3) {
        let [a, b, c] =
            [0, 1, 2].map(|corner| Vec3::from(mesh.positions()[triangle[corner] as usize]));
        let flat = (b - a).cross(c - a).try_normalize().filter(|_| has_normals).unwrap_or(Vec3::Y);
        for vertex in triangle.iter().map(|&vertex| vertex as usize) {
            let normal = Vec3::from(mesh.normals()[vertex]).normalize_or(flat).to_array();
            indices.push(*placed.entry((vertex, normal.map(f32::to_bits))).or_insert_with(|| {
                let [r, g, b, _] =
                    colors[vertex].to_unit().map(|stored| srgb_to_linear(stored).min(1.0));
                vertices.push([mesh.positions()[vertex], [r, g, b], normal]);
                vertices.len() as u32 - 1
            }));
        }
    }
    let words = cast_slice::<_, u32>(&vertices).iter().chain(&indices);
    let bin: Vec<_> = words.flat_map(|word| word.to_le_bytes()).collect();

    let ([min, max], count, split) = (
        mesh.bounds().map(|corner| corner.map(f64::from)),
        vertices.len(),
        size_of_val(&vertices[..]),
    );
    let (total, corners) = (bin.len(), indices.len());
    let floats = |offset| {
        format!(
            r#""bufferView":0,"byteOffset":{offset},"componentType":5126,"type":"VEC3","count":{count}"#
        )
    };
    let (positions, colors, normals) = (floats(0), floats(12), floats(24));
    let (attribute, accessor) = if has_normals {
        (r#","NORMAL":3"#, format!(",{{{normals}}}"))
    } else {
        ("", String::new())
    };
    let json = format!(
        r#"{{"asset":{{"version":"2.0","generator":"recolor-gl"}},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":1,"COLOR_0":2{attribute}}},"indices":0,"material":0}}]}}],
"materials":[{{"pbrMetallicRoughness":{{"metallicFactor":0}},"doubleSided":true}}],
"accessors":[{{"bufferView":1,"componentType":5125,"type":"SCALAR","count":{corners}}},
{{{positions},"min":{min:?},"max":{max:?}}},{{{colors}}}{accessor}],
"bufferViews":[{{"buffer":0,"byteLength":{split},"byteStride":36,"target":34962}},
{{"buffer":0,"byteOffset":{split},"byteLength":{},"target":34963}}],"buffers":[{{"byteLength":{total}}}]}}"#,
        total - split
    );
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let file = gltf::Glb { header, json: json.as_bytes().into(), bin: Some(bin.into()) };
    file.to_vec().map_err(|error| invalid!("the GLB could not be encoded: {error}"))
}

/// Writes [`encode_glb`]'s file. If that fails, a file already there stays as it was.
pub fn save_glb(path: impl AsRef<Path>, mesh: &BakedMesh, look: Option<&Look>) -> Result<()> {
    crate::files::save::replace(path.as_ref(), &encode_glb(mesh, look)?)
}
