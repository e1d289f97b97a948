//! The JSON that is read, in three views of one file. Whatever has no field here is passed over, so no
//! fault in it can refuse the file. Only the indices in [`Geometry`] are checked beforehand.

use std::collections::BTreeMap;

use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// What tells whether the rest can be read. It fits every version of the format.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Header {
    pub asset: Option<Asset>,
    /// Where 0.8 may have it.
    pub version: Option<Value>,
    pub meshes: Option<Box<RawValue>>,
    pub extensions_required: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Asset {
    pub version: Option<Value>,
}

/// What the gltf crate is given.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Geometry {
    accessors: Vec<json::Accessor>,
    buffers: Vec<json::Buffer>,
    buffer_views: Vec<json::buffer::View>,
    extensions_used: Vec<String>,
    meshes: Vec<json::Mesh>,
    nodes: Vec<json::Node>,
    scene: Option<Index<json::Scene>>,
    scenes: Vec<Scene>,
    skins: Vec<json::Skin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<Index<json::Node>>,
}

impl Geometry {
    /// Its materials are blanks, there only so that a primitive's index is checked.
    pub fn into_root(mut self, material_count: usize) -> Root {
        for node in &mut self.nodes {
            node.camera = None;
        }
        // To the crate, an application's own attribute, such as `_BATCHID`, is an invalid one.
        for primitive in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.attributes.remove(&Checked::Invalid);
        }
        let to_scene = |Scene { nodes }| json::Scene {
            nodes,
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        Root {
            accessors: self.accessors,
            buffers: self.buffers,
            buffer_views: self.buffer_views,
            extensions_used: self.extensions_used,
            materials: vec![Default::default(); material_count],
            meshes: self.meshes,
            nodes: self.nodes,
            scene: self.scene,
            scenes: self.scenes.into_iter().map(to_scene).collect(),
            skins: self.skins,
            ..Root::default()
        }
    }
}

/// What is read without the gltf crate.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    pub animations: Vec<IgnoredAny>,
    pub cameras: Vec<IgnoredAny>,
    pub images: Vec<Image>,
    pub materials: Vec<Material>,
    pub nodes: Vec<Node>,
    pub samplers: Vec<Sampler>,
    pub textures: Vec<Texture>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    #[serde(default, deserialize_with = "null_as_default")]
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Visibility,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Instancing {
    /// The index of an accessor, by the name of what it gives each copy.
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: MetallicRoughness,
    pub emissive_factor: [f32; 3],
    pub emissive_texture: Option<TextureUse>,
    pub normal_texture: Option<IgnoredAny>,
    pub occlusion_texture: Option<IgnoredAny>,
    pub alpha_mode: AlphaMode,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    #[serde(default, deserialize_with = "null_as_default")]
    pub extensions: MaterialExtensions,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MetallicRoughness {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<TextureUse>,
    pub metallic_factor: Option<f32>,
    pub metallic_roughness_texture: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<SpecularGlossiness>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emission: EmissiveStrength,
    #[serde(rename = "KHR_materials_transmission")]
    pub transmission: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SpecularGlossiness {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: Option<TextureUse>,
    pub specular_factor: Option<[f32; 3]>,
    pub specular_glossiness_texture: Option<TextureUse>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EmissiveStrength {
    pub emissive_strength: Option<f32>,
}

/// A material's reference to a texture.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextureUse {
    pub index: usize,
    #[serde(default)]
    pub tex_coord: u32,
    #[serde(default, deserialize_with = "null_as_default")]
    pub extensions: TextureUseExtensions,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
pub(super) struct TextureUseExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    pub tex_coord: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Texture {
    pub source: Option<usize>,
    pub sampler: Option<usize>,
    /// Each may give the image in a format of its own, as its `source`.
    #[serde(default, deserialize_with = "null_as_default")]
    pub extensions: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Sampler {
    pub wrap_s: Option<u32>,
    pub wrap_t: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<usize>,
}

/// Some exporters write `null` where they have no extensions.
fn null_as_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Default + Deserialize<'de>,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
