//! Bytes to a checked document.
//!
//! The gltf crate refuses a whole file over things that do not change its triangles, some of them valid,
//! such as a scene with no nodes. So it is given only the geometry, and the rest is read as `schema` has
//! it. The checks that the crate would panic without are here too.

use gltf::Document;
use gltf::json::validation::{Checked, Error as Fault, Validate};
use gltf::json::{Path, Root};
use gltf::mesh::Semantic;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::extensions;
use super::schema::{Details, Geometry, Header};
use crate::error::{Error, Result, invalid};
use crate::files::text::text;

/// Each JSON object takes hundreds of bytes once parsed.
const MAX_OBJECTS: usize = 1 << 19;
/// Each other value takes tens of bytes, from as few as two in the file.
const MAX_VALUES: usize = 4 << 20;
const GLB_HEADER_BYTES: usize = 12;
/// A damaged file can have millions of faults.
const MAX_FAULTS_TOLD: usize = 3;

pub(super) struct Parsed {
    pub document: Document,
    pub details: Details,
    /// The binary chunk of a GLB.
    pub embedded_buffer: Option<Vec<u8>>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Parsed> {
    if !bytes.starts_with(b"glTF") {
        return parse_json(bytes);
    }
    let field_at = |at: usize| {
        let field = bytes.get(at..).and_then(|rest| rest.first_chunk());
        field.map_or(0, |field| u32::from_le_bytes(*field))
    };
    if field_at(4) == 1 {
        return Err(other_version("1.0"));
    }
    // The gltf crate subtracts the header's size from this length without a check.
    let length = field_at(8) as usize;
    if !(GLB_HEADER_BYTES..=bytes.len()).contains(&length) {
        return Err(invalid!("the GLB is cut short"));
    }
    let glb = gltf::Glb::from_slice(&bytes[..length])
        .map_err(|error| invalid!("the GLB is damaged: {error}"))?;
    Ok(Parsed { embedded_buffer: glb.bin.map(Into::into), ..parse_json(&glb.json)? })
}

fn parse_json(json: &[u8]) -> Result<Parsed> {
    check_json_size(json)?;
    let json = text(json);
    // Some writers pad a GLB's JSON with zeros, and not with spaces.
    let json = json.trim_end_matches('\0');
    let header: Header = from_json(json)?;
    check_version(&header)?;
    extensions::check_required(&header.extensions_required)?;

    let details: Details = from_json(json)?;
    let root = from_json::<Geometry>(json)?.into_root(details.materials.len());
    check_position_accessors(&root)?;
    validate(&root)?;
    let document = Document::from_json_without_validation(root);
    Ok(Parsed { document, details, embedded_buffer: None })
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| invalid!("this is not glTF 2.0: {error}").at_line(error.line()))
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

fn check_version(header: &Header) -> Result<()> {
    const MAX_VERSION_CHARS: usize = 16;
    let in_asset = header.asset.as_ref().and_then(|asset| asset.version.as_ref());
    let version = match in_asset.or(header.version.as_ref()) {
        Some(Value::String(text)) => text.chars().take(MAX_VERSION_CHARS).collect(),
        Some(Value::Number(number)) => format!("{:?}", number.as_f64().unwrap_or_default()),
        // Before 1.0 a file did not have to say. Only those versions keep their meshes by name.
        _ if header.meshes.as_deref().is_some_and(|meshes| meshes.get().starts_with('{')) => {
            "0.8 or 1.0".into()
        }
        _ => return Err(invalid!("this is JSON, but not glTF: it has no `asset.version`")),
    };
    if version.split('.').next() == Some("2") { Ok(()) } else { Err(other_version(&version)) }
}

fn other_version(version: &str) -> Error {
    invalid!("this is glTF {version}, and only glTF 2.0 is read; convert it, or export it again")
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

/// Checks each index and each constant, which the crate's accessors then trust.
fn validate(root: &Root) -> Result<()> {
    let mut faults = Vec::new();
    root.validate(root, Path::new, &mut |path, fault| {
        // The crate misses an accessor's view, without which it is zeros; a primitive's positions, without
        // which it is skipped; and their bounds, which are not used.
        if fault == Fault::Missing || faults.len() == MAX_FAULTS_TOLD {
            return;
        }
        let path = path();
        let is_bound = path.as_str().ends_with(".min") || path.as_str().ends_with(".max");
        if !is_bound {
            faults.push((path, fault));
        }
    });
    if faults.is_empty() { Ok(()) } else { Err(invalid!("{}", gltf::Error::Validation(faults))) }
}
