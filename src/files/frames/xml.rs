//! The XML atlas of Starling and Sparrow.

use roxmltree::{Document, Node, ParsingOptions};

use super::FrameList;
use crate::error::{Result, invalid};
use crate::sheet::Region;

pub(super) fn read(name: &str, text: &str) -> Result<FrameList> {
    // XML allows nothing before its declaration, and editors leave blank lines there.
    let xml = text.trim_start();
    let skipped = text[..text.len() - xml.len()].matches('\n').count();
    let options = ParsingOptions { nodes_limit: 1 << 20, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options).map_err(|error| {
        invalid!("this is not a Starling or Sparrow atlas: {error}")
            .at_line(skipped + error.pos().row as usize)
    })?;
    let line = |node: Node| skipped + document.text_pos_at(node.range().start).row as usize;
    let atlas = document.root_element();
    if !is_named(atlas, "TextureAtlas") {
        return Err(invalid!("an atlas starts with <TextureAtlas>").at_line(line(atlas)));
    }
    let frames = atlas.descendants().filter(|&node| is_named(node, "SubTexture"));
    let frames: Vec<_> = frames
        .map(|node| region(node).map_err(|error| error.at_line(line(node))))
        .collect::<Result<_>>()?;
    if frames.is_empty() {
        return Err(invalid!(
            "it has no <SubTexture>; export it in the Starling or Sparrow format"
        ));
    }
    Ok(FrameList::new(
        name,
        attribute(atlas, "imagePath").map(Into::into),
        frames,
        Default::default(),
    ))
}

fn is_named(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
        .map(|found| found.value())
}

fn region(node: Node) -> Result<Region> {
    let optional = |name: &str, sign: f64| {
        let Some(text) = attribute(node, name) else { return Ok(None) };
        let number = text.trim().parse::<f64>().map(|number| number * sign).ok();
        let whole = number
            .filter(|&number| f64::from(number as u32) == number)
            .map(|number| Some(number as u32));
        let way = if sign > 0.0 { "up" } else { "down" };
        whole.ok_or_else(|| invalid!("{name} is {text:?}; it must be a whole number from 0 {way}"))
    };
    let needed =
        |name| optional(name, 1.0)?.ok_or_else(|| invalid!("this <SubTexture> has no {name}"));
    let rotated = match attribute(node, "rotated").map(|text| text.trim().to_lowercase()).as_deref()
    {
        None | Some("false" | "0") => false,
        Some("true" | "1") => true,
        Some(other) => return Err(invalid!("rotated is {other:?}; it must be true or false")),
    };
    // Unlike in JSON, the size is that of the picture as it lies in the sheet.
    let (x, y, across, down) = (needed("x")?, needed("y")?, needed("width")?, needed("height")?);
    let [width, height] = if rotated { [down, across] } else { [across, down] };
    // The frame's corner is measured from the picture's.
    let offset = [optional("frameX", -1.0)?.unwrap_or(0), optional("frameY", -1.0)?.unwrap_or(0)];
    let size = [
        optional("frameWidth", 1.0)?.unwrap_or(0).max(offset[0].saturating_add(width)),
        optional("frameHeight", 1.0)?.unwrap_or(0).max(offset[1].saturating_add(height)),
    ];
    let region = Region::new(x, y, width, height).trimmed(offset, size);
    Ok(Region { name: attribute(node, "name").map(Into::into), rotated, ..region })
}
