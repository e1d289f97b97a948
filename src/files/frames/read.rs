//! Tells the formats of frame lists apart, by their content.

use std::path::Path;

use super::{FrameList, atlas, json, xml};
use crate::error::{Result, invalid};
use crate::files::formats::{is_aseprite, is_atlas, mistaken_for};
use crate::files::images::{decode_animation, format_of};
use crate::files::text::{Limit, text_with_line_feeds};

const LIMIT: Limit = Limit { kind: "frame list", mebibytes: 16 };

/// Reads a frame list of at most 16 MiB: Aseprite's or TexturePacker's JSON, Starling's XML, libGDX's or
/// Spine's atlas, the frames of an animated image, or with the `aseprite` feature those of such a file.
pub fn load_frame_list(path: impl AsRef<Path>) -> Result<FrameList> {
    decode_frame_list(&path.as_ref().to_string_lossy(), &LIMIT.read(path.as_ref())?)
}

/// As [`load_frame_list`], from bytes.
pub fn decode_frame_list(name: &str, bytes: &[u8]) -> Result<FrameList> {
    read(name, bytes).map_err(|error| error.in_file(name))
}

fn read(name: &str, bytes: &[u8]) -> Result<FrameList> {
    LIMIT.check(bytes)?;
    if is_aseprite(bytes) {
        #[cfg(feature = "aseprite")]
        return crate::files::aseprite::read_frames(name, bytes);
        #[cfg(not(feature = "aseprite"))]
        return Err(invalid!("this is an Aseprite file, which needs the `aseprite` feature"));
    }
    let text = text_with_line_feeds(bytes);
    if text.trim_start().starts_with('<') {
        return xml::read(name, &text);
    }
    if text.trim_start().starts_with(['{', '[']) {
        return json::read(name, &text);
    }
    // An image is asked last, since an atlas starts with any name, and a BMP with just "BM".
    if is_atlas(&text) && !text.contains('\0') {
        return atlas::read(name, &text);
    }
    if format_of(bytes).is_some() {
        let (_, list) = decode_animation(name, bytes)?;
        if list.frames.len() > 1 {
            return Ok(list);
        }
    }
    let start = if text.trim().is_empty() { &[] } else { bytes };
    let unknown = || invalid!("this is not a frame list in JSON or XML, or an atlas with a region");
    Err(mistaken_for("a frame list", start).unwrap_or_else(unknown))
}
