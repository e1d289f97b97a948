//! Builds small glTF files, each a few changes away from one triangle.

use recolor_gl::mesh::{BakedMesh, Mesh};
use recolor_gl::{Color, Image, Result, files};
use serde_json::{Value, json};

use super::support::strip;

pub const SWATCHES: [Color; 4] =
    [Color::hex(0xc82830), Color::hex(0x28a048), Color::hex(0x3858d0), Color::hex(0xe8c840)];

/// A glTF file, which starts out as one node with one triangle and an empty material.
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
    pub texture: Image,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}, "material": 0}]}],
            "materials": [{}],
            "textures": [{"source": 0}],
            "images": [{"uri": "a.png"}],
            "accessors": [],
            "bufferViews": [],
        });
        let file = Self { json, buffer: Vec::new(), texture: strip(&SWATCHES) };
        file.attribute("POSITION", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
    }

    /// Sets a value, and makes the objects that lead to it.
    pub fn set(mut self, path: &str, value: Value) -> Self {
        let mut place = &mut self.json;
        for step in path.split('/') {
            place = match step.parse::<usize>() {
                Ok(index) => &mut place[index],
                Err(_) => &mut place[step],
            };
        }
        *place = value;
        self
    }

    /// Adds an accessor, and sets the value at `path` to its index.
    pub fn accessor<const N: usize>(mut self, path: &str, values: &[[f32; N]]) -> Self {
        let index = self.json["accessors"].as_array().unwrap().len();
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(values)});
        let accessor = json!({"bufferView": index, "componentType": 5126, "type": format!("VEC{N}"), "count": values.len()});
        self.buffer.extend(bytemuck::cast_slice(values.as_flattened()));
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.json["buffers"] = json!([{"uri": "a.bin", "byteLength": self.buffer.len()}]);
        self.set(path, index.into())
    }

    pub fn attribute<const N: usize>(self, name: &str, values: &[[f32; N]]) -> Self {
        self.accessor(&format!("meshes/0/primitives/0/attributes/{name}"), values)
    }

    pub fn instances<const N: usize>(self, name: &str, values: &[[f32; N]]) -> Self {
        self.accessor(
            &format!("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/{name}"),
            values,
        )
    }

    pub fn material(self, material: Value) -> Self {
        self.set("materials/0", material)
    }

    /// One triangle for each of these places along the texture.
    pub fn textured_at(self, places: &[f32]) -> Self {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].repeat(places.len());
        let uvs: Vec<_> = places.iter().flat_map(|&u| [[u, 0.5]; 3]).collect();
        self.attribute("POSITION", &corners)
            .attribute("TEXCOORD_0", &uvs)
            .set("materials/0/pbrMetallicRoughness/baseColorTexture", json!({"index": 0}))
    }

    pub fn load(&self) -> Result<Mesh> {
        let read = |name: &str| match name {
            "a.bin" => Ok(self.buffer.clone()),
            "a.png" => Ok(files::encode_png(&self.texture).unwrap()),
            _ => Err(std::io::ErrorKind::NotFound.into()),
        };
        files::decode_mesh("a.gltf", self.json.to_string().as_bytes(), read)
    }

    /// The color of each triangle's first corner.
    pub fn colors(&self) -> Vec<Color> {
        triangle_colors(&self.load().unwrap().bake())
    }
}

pub fn triangle_colors(mesh: &BakedMesh) -> Vec<Color> {
    mesh.indices().iter().step_by(3).map(|&vertex| mesh.colors()[vertex as usize]).collect()
}
