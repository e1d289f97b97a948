//! Which extensions a file may require.
//!
//! Exporters mark as required whatever a viewer needs to show the whole scene, its lights included. Here
//! only the triangles and their colors matter. An extension that is not known might change those, so it
//! is refused.

use crate::error::{Error, Result, invalid};

pub(super) const QUANTIZATION: &str = "KHR_mesh_quantization";
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

const READ: [&str; 5] = [
    QUANTIZATION,
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

/// How the names start of those that leave a mesh as it is, without its lighting.
const NOT_NEEDED: [&str; 24] = [
    // Materials. Those that bring a color are read.
    "KHR_materials_",
    "EXT_materials_",
    "ADOBE_materials_",
    "MSFT_packing_",
    // Further formats of images. It is an error once a color comes in no other.
    "KHR_texture_basisu",
    "EXT_texture_a",
    "MSFT_texture_dds",
    // Other things in the scene.
    "KHR_lights",
    "EXT_lights_",
    "KHR_audio",
    "MSFT_audio",
    "KHR_physics_",
    "KHR_implicit_shapes",
    "OMI_",
    "MSFT_lod",
    // Behavior.
    "KHR_animation_pointer",
    "KHR_interactivity",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    // Notes.
    "KHR_xmp",
    "EXT_mesh_features",
    "EXT_instance_features",
    "EXT_structural_metadata",
    "EXT_mesh_manifold",
];

pub(super) fn check_required(names: &[String]) -> Result<()> {
    for name in names {
        let is_not_needed = NOT_NEEDED.iter().any(|start| name.starts_with(start));
        if !is_not_needed && !READ.contains(&name.as_str()) {
            return Err(unsupported(name));
        }
    }
    Ok(())
}

pub(super) fn unsupported(name: &str) -> Error {
    let what = match name {
        DRACO => "Draco compression",
        _ if name.ends_with("meshopt_compression") => "meshopt compression",
        _ => "an extension",
    };
    invalid!("it needs {what} ({name}), which is not supported; export it without")
}
