//! Writes a looks file. Names are quoted wherever TOML needs it.

use toml_writer::{ToTomlKey, ToTomlValue};

use super::{Change, Looks, Model, Place, VERSION, find};
use crate::color::Color;

pub(super) fn write(looks: &Looks) -> String {
    let mut text = format!("version = {VERSION}\n");
    if looks.is_soft {
        text += "soft = true\n";
    }
    if let Some(mask) = &looks.mask {
        text += &format!("mask = {}\n", mask.to_toml_value());
    }
    let Model { swatches, keep, drop, hide, .. } = &looks.model;
    text.extend(
        (swatches.is_some() || [keep, drop, hide].iter().any(|names| !names.is_empty()))
            .then_some("\n[model]\n"),
    );
    text.extend(swatches.map(|grid| format!("swatches = {grid:?}\n")));
    for (key, names) in [("keep", keep), ("drop", drop), ("hide", hide)] {
        text.extend((!names.is_empty()).then(|| format!("{key} = {}\n", names.to_toml_value())));
    }
    text += "\n[parts]\n";
    for (name, shades) in looks.parts.iter() {
        let value = match (
            looks.parts.part(name).ok().and_then(crate::Part::mask),
            looks.places.iter().find(|place| place.0 == name),
        ) {
            (Some(mask), _) => format!("{{ mask = {} }}", quoted(mask)),
            (_, Some((_, place))) => table(place),
            _ => list(shades),
        };
        text += &format!("{} = {value}\n", name.to_toml_key());
    }
    for (name, settings) in &looks.looks {
        text += &format!("\n[looks.{}]\n", name.to_toml_key());
        for setting in settings {
            let (key, value) = match &setting.change {
                Change::Part(part, ramp) if ramp.len() == 1 => (part.clone(), quoted(ramp[0])),
                Change::Part(part, ramp) => (part.clone(), list(ramp)),
                Change::Color(from, to) => (color_key(looks, *from), quoted(*to)),
            };
            text += &format!("{} = {value}\n", key.to_toml_key());
        }
    }
    text
}

/// A part may be named like a color, and would then be read in its place. Spaces tell the two apart.
fn color_key(looks: &Looks, color: Color) -> String {
    let mut key = format!("#{color}");
    while find(looks.parts.iter().map(|part| part.0), &key).is_some() {
        key.push(' ');
    }
    key
}

fn table(Place { node, material, numbers, .. }: &Place) -> String {
    let keys = [
        node.as_ref().map(|name| format!("node = {}", name.to_toml_value())),
        material.as_ref().map(|name| format!("material = {}", name.to_toml_value())),
        (!numbers.is_empty()).then(|| format!("number = {numbers:?}")),
    ];
    format!("{{ {} }}", keys.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn quoted(color: Color) -> String {
    format!("\"#{color}\"")
}

fn list(colors: &[Color]) -> String {
    format!("[{}]", colors.iter().copied().map(quoted).collect::<Vec<_>>().join(", "))
}
