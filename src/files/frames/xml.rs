//! The XML atlas of Starling and Sparrow: a `<TextureAtlas>` with a `<SubTexture>` for each frame.

use std::collections::HashMap;

use roxmltree::{Document, Node, ParsingOptions};

use super::FrameList;
use crate::error::{Result, invalid};
use crate::files::formats::unread_format;
use crate::sheet::Region;

pub(super) fn read(name: &str, text: &str) -> Result<FrameList> {
    // XML allows nothing before its declaration, and editors leave blank lines there.
    let xml = text.trim_start();
    let skipped_lines = text[..text.len() - xml.len()].matches('\n').count();
    if let Some(error) = unread_format(xml.as_bytes()) {
        return Err(error);
    }
    check_complexity(xml)?;
    let options = ParsingOptions { nodes_limit: 1 << 20, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options).map_err(|error| {
        invalid!("this is not a Starling or Sparrow atlas: {error}")
            .at_line(skipped_lines + error.pos().row as usize)
    })?;
    let line = |node: Node| skipped_lines + document.text_pos_at(node.range().start).row as usize;
    let atlas = document.root_element();
    if !is_named(atlas, "TextureAtlas") {
        return Err(invalid!("an atlas starts with <TextureAtlas>").at_line(line(atlas)));
    }
    let frames = atlas.descendants().filter(|&node| is_named(node, "SubTexture"));
    let mut frames: Vec<_> = frames
        .map(|node| region(node).map_err(|error| error.at_line(line(node))))
        .collect::<Result<_>>()?;
    if frames.is_empty() {
        return Err(invalid!(
            "it has no <SubTexture>; export it in the Starling or Sparrow format"
        ));
    }
    let image = attribute(atlas, "imagePath").map(Into::into);
    share_pivots(&mut frames);
    Ok(FrameList { image, ..FrameList::new(name, frames) })
}

/// Adobe Animate gives only the first frame of an animation its pivot. As in Starling, it also serves
/// the frames whose names differ only in the number at their end.
fn share_pivots(frames: &mut [Region]) {
    let mut pivots_by_stem = HashMap::new();
    for frame in frames {
        let name = frame.name().unwrap_or_default();
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if stem.len() < name.len() {
            let last_pivot = pivots_by_stem.entry(stem.to_owned()).or_insert(None);
            frame.pivot = frame.pivot.or(*last_pivot);
            *last_pivot = frame.pivot;
        }
    }
}

/// The parser's time grows with the square of an element's attributes, and its memory with the
/// namespaces times the elements. No atlas comes near these limits.
fn check_complexity(xml: &str) -> Result<()> {
    const MOST_ATTRIBUTES: usize = 128;
    const MOST_NAMESPACES: usize = 32;
    // A value cannot hold a `<`, so all of an element's attributes lie between two of those.
    for element in xml.split('<') {
        let after_equals = element.split('=').skip(1);
        let values = after_equals.filter(|rest| rest.trim_start().starts_with(['"', '\'']));
        if values.count() > MOST_ATTRIBUTES {
            return Err(invalid!("an element of an atlas may have {MOST_ATTRIBUTES} attributes"));
        }
    }
    if xml.matches("xmlns:").count() > MOST_NAMESPACES {
        return Err(invalid!("an atlas may declare {MOST_NAMESPACES} namespaces"));
    }
    Ok(())
}

fn is_named(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
        .map(|found| found.value())
}

/// Which way from 0 an attribute's numbers run.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Positive,
    Negative,
}

/// The magnitude of a whole number, which may be written as `16.0`.
fn optional_number(node: Node, name: &str, sign: Sign) -> Result<Option<u32>> {
    let Some(text) = attribute(node, name) else { return Ok(None) };
    let number = text.trim().parse().unwrap_or(f64::NAN);
    let magnitude = if sign == Sign::Positive { number } else { -number };
    if f64::from(magnitude as u32) != magnitude {
        let way = if sign == Sign::Positive { "up" } else { "down" };
        return Err(invalid!("{name} is {text:?}; it must be a whole number from 0 {way}"));
    }
    Ok(Some(magnitude as u32))
}

fn is_rotated(node: Node) -> Result<bool> {
    match attribute(node, "rotated").map(|text| text.trim().to_lowercase()).as_deref() {
        None | Some("false" | "0") => Ok(false),
        Some("true" | "1") => Ok(true),
        Some(other) => Err(invalid!("rotated is {other:?}; it must be true or false")),
    }
}

/// In pixels of the untrimmed frame.
fn pivot(node: Node) -> Result<Option<[f32; 2]>> {
    let coordinate = |name| {
        let Some(text) = attribute(node, name) else { return Ok(None) };
        text.trim()
            .parse()
            .map(Some)
            .map_err(|_| invalid!("{name} is {text:?}; it must be a number"))
    };
    Ok(match [coordinate("pivotX")?, coordinate("pivotY")?] {
        [None, None] => None,
        coordinates => Some(coordinates.map(Option::unwrap_or_default)),
    })
}

fn region(node: Node) -> Result<Region> {
    let required = |name| {
        let number = optional_number(node, name, Sign::Positive)?;
        number.ok_or_else(|| invalid!("this <SubTexture> has no {name}"))
    };
    let or_zero = |name, sign| optional_number(node, name, sign).map(Option::unwrap_or_default);
    let rotated = is_rotated(node)?;
    let x = required("x")?;
    let y = required("y")?;
    // Unlike in JSON, the size is that of the picture as it lies in the sheet.
    let across = required("width")?;
    let down = required("height")?;
    let [width, height] = if rotated { [down, across] } else { [across, down] };
    // The untrimmed frame's corner is measured from the picture's, so it is negative.
    let left = or_zero("frameX", Sign::Negative)?;
    let top = or_zero("frameY", Sign::Negative)?;
    let untrimmed_size = [
        or_zero("frameWidth", Sign::Positive)?.max(left.saturating_add(width)),
        or_zero("frameHeight", Sign::Positive)?.max(top.saturating_add(height)),
    ];
    let mut region = Region::new(x, y, width, height).trimmed([left, top], untrimmed_size);
    if rotated {
        region = region.rotated();
    }
    if let Some(pivot) = pivot(node)? {
        region = region.with_pivot(pivot);
    }
    Ok(Region { name: attribute(node, "name").map(Into::into), ..region })
}
