//! Bytes to a checked document, with the checks that the gltf crate lacks and would panic without.

use gltf::Document;
use gltf::json::Root;
use gltf::json::validation::Checked;
use gltf::mesh::Semantic;

use super::QUANTIZATION;
use crate::error::{Result, invalid};
use crate::files::text::text;

/// Each JSON object takes hundreds of bytes once parsed.
const MAX_OBJECTS: usize = 1 << 19;
/// Each other value takes tens of bytes, from as few as two in the file.
const MAX_VALUES: usize = 4 << 20;
const GLB_HEADER_BYTES: usize = 12;

pub(super) struct Parsed {
    pub document: Document,
    /// The binary chunk of a GLB.
    pub embedded_buffer: Option<Vec<u8>>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Parsed> {
    if !bytes.starts_with(b"glTF") {
        return Ok(Parsed { document: parse_json(bytes)?, embedded_buffer: None });
    }
    // The gltf crate subtracts the header's size from this length without a check.
    let length_field = bytes.get(8..).and_then(|rest| rest.first_chunk());
    let length = length_field.map_or(0, |field| u32::from_le_bytes(*field)) as usize;
    if !(GLB_HEADER_BYTES..=bytes.len()).contains(&length) {
        return Err(invalid!("the GLB is cut short"));
    }
    let glb = gltf::Glb::from_slice(&bytes[..length])
        .map_err(|error| invalid!("the GLB is damaged: {error}"))?;
    Ok(Parsed { document: parse_json(&glb.json)?, embedded_buffer: glb.bin.map(Into::into) })
}

fn parse_json(json: &[u8]) -> Result<Document> {
    check_json_size(json)?;
    let mut root = Root::from_str(&text(json))
        .map_err(|error| invalid!("this is not glTF 2.0: {error}").at_line(error.line()))?;
    check_extensions(&root)?;
    check_position_accessors(&root)?;
    // The crate would refuse the extensions that it does not know itself.
    root.extensions_required.clear();
    Document::from_json(root).map_err(|mut error| {
        // A damaged file can have millions of faults.
        if let gltf::Error::Validation(faults) = &mut error {
            faults.truncate(3);
        }
        invalid!("{error}")
    })
}

/// Counts punctuation, which is quick. That inside strings counts too, but no real file has much.
fn check_json_size(json: &[u8]) -> Result<()> {
    let mut objects = 0;
    let mut values = 0;
    let mut previous = b' ';
    for &byte in json.iter().filter(|byte| !byte.is_ascii_whitespace()) {
        // serde also reads an object from a list of its fields, so a list within a list may be one.
        let is_nested_list = byte == b'[' && matches!(previous, b'[' | b',');
        objects += usize::from(byte == b'{' || is_nested_list);
        values += usize::from(byte == b',');
        previous = byte;
    }
    if objects > MAX_OBJECTS || values > MAX_VALUES {
        return Err(invalid!(
            "its JSON has more than {MAX_OBJECTS} objects or 4 Mi values; export it without its animations"
        ));
    }
    Ok(())
}

fn check_extensions(root: &Root) -> Result<()> {
    for name in &root.extensions_required {
        // Material extensions only change lighting, but for the one that brings its own base color.
        let is_only_lighting =
            name.starts_with("KHR_materials_") && !name.ends_with("pbrSpecularGlossiness");
        let is_read = ["KHR_texture_transform", QUANTIZATION].contains(&name.as_str());
        if !is_read && !is_only_lighting {
            let what = if name.contains("draco") { "Draco compression" } else { "an extension" };
            return Err(invalid!(
                "it needs {what} ({name}), which is not supported; export it without"
            ));
        }
    }
    Ok(())
}

/// The crate's validator looks these up before it checks that they exist.
fn check_position_accessors(root: &Root) -> Result<()> {
    let count = root.accessors.len();
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        if let Some(accessor) = primitive.attributes.get(&Checked::Valid(Semantic::Positions))
            && accessor.value() >= count
        {
            return Err(invalid!("bad index {accessor}: there are {count} accessors"));
        }
    }
    Ok(())
}
