//! `recolor inspect`.

use std::fmt::Write;
use std::io::IsTerminal;
use std::path::Path;

use recolor_gl::mesh::BakedMesh;
use recolor_gl::{Clip, Color, Image, Mode, Sheet, files};
use serde_json::json;

use crate::{Result, is_model, refuse_usage};

pub fn describe(path: &Path, json: bool, looks: Option<&Path>) -> Result<String> {
    if is_model(path) {
        let looks = looks.map(files::load_looks).transpose()?.unwrap_or_default();
        let mesh = looks.bake(&files::load_mesh(path)?)?;
        let mut listing = model(&mesh, json)?;
        for (name, _) in looks.parts().iter().filter(|_| !json) {
            writeln!(listing, "{name:?} is the parts {:?}", looks.mesh_parts(&mesh, name)?)?;
        }
        return Ok(listing);
    } else if looks.is_some() {
        refuse_usage("inspect takes --looks only for a model");
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "png" | "gif" | "bmp" | "jpg" | "jpeg" => image(&files::load_image(path)?, None, json),
        "aseprite" | "ase" => {
            let (art, frames) = files::load_aseprite(path, &[])?;
            image(&art, Some(&frames.apply(Sheet::new(art.clone(), Mode::Plain)?)?), json)
        }
        _ => match files::load_image(path) {
            Ok(found) => image(&found, None, json),
            Err(_) => palette(&files::load_palette(path)?, json),
        },
    }
}

fn names(colors: &[Color]) -> Vec<String> {
    colors.iter().map(Color::to_string).collect()
}

/// A block of the color, where a terminal will show it, and its digits.
fn swatch(color: Color) -> String {
    let Color { r, g, b, .. } = color;
    let shows_color = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let block =
        if shows_color { format!("\x1b[48;2;{r};{g};{b}m    \x1b[0m ") } else { String::new() };
    format!("{block}{color}")
}

fn image(image: &Image, animation: Option<&Sheet>, json: bool) -> Result<String> {
    let (width, height, colors) = (image.width(), image.height(), image.colors());
    let collisions = Sheet::new(image.clone(), Mode::RedKey)?.palette().red_collisions();
    // Each key that a pixel has in indexed mode, with its color and its count of pixels.
    let keys = Sheet::new(image.clone(), Mode::Indexed).map(|sheet| {
        let keys = sheet.palette().colors().into_iter().zip(sheet.key_counts()).enumerate();
        keys.filter(|(_, (_, pixels))| *pixels > 0).collect::<Vec<_>>()
    });
    let soft = keys.is_err().then(|| Sheet::soft(image.clone(), &[])).transpose()?;
    if json {
        let collisions: Vec<_> = collisions.iter().map(|group| names(group)).collect();
        let key = |(key, (color, pixels)): &(usize, (Color, usize))| json!({"key": key, "color": color.to_string(), "pixels": pixels});
        let (colors, keys) = (names(&colors), keys.iter().flatten().map(key).collect::<Vec<_>>());
        let mut object = json!({"width": width, "height": height, "colors": colors, "red_collisions": collisions, "keys": keys});
        if let Some(soft) = &soft {
            let main = |(color, pixels): (Color, usize)| json!({"color": color.to_string(), "pixels": pixels});
            object["main_colors"] = main_colors(soft).into_iter().map(main).collect();
        }
        if let Some(sheet) = animation {
            let clip = |(name, clip): (&str, &Clip)| json!({"name": name, "seconds": clip.duration().as_secs_f64()});
            object["frames"] = sheet.frames().len().into();
            object["clips"] = sheet.clips().map(clip).collect();
        }
        return Ok(format!("{object}\n"));
    }
    let mut table = format!("{width}x{height} image, {} colors\n", colors.len());
    if let Some(sheet) = animation {
        writeln!(table, "{} frames", sheet.frames().len())?;
        for (name, clip) in sheet.clips() {
            writeln!(table, "clip {name:?}: {} s", clip.duration().as_secs_f64())?;
        }
    }
    match keys {
        Ok(keys) => {
            table += "key    pixels  color\n";
            for (key, (color, pixels)) in keys {
                writeln!(table, "{key:>3} {pixels:>9}  {}", swatch(color))?;
            }
        }
        Err(error) => {
            let [mean, greatest] = soft.as_ref().map_or([0.0; 2], Sheet::load_error);
            writeln!(
                table,
                "{error}\nloaded soft, colors move by {mean:.2} of 255 on average, and {greatest:.0} at most"
            )?;
            table += "   pixels  main color\n";
            for (color, pixels) in soft.iter().flat_map(main_colors) {
                writeln!(table, "{pixels:>9}  {}", swatch(color))?;
            }
            // Listing these would bury the main colors.
            return Ok(
                table + &format!("{} red collisions, which --json lists\n", collisions.len())
            );
        }
    }
    writeln!(table, "{} red collisions", collisions.len())?;
    for group in collisions {
        writeln!(
            table,
            "{:>3}  {}",
            group[0].r,
            group.iter().copied().map(swatch).collect::<Vec<_>>().join("  ")
        )?;
    }
    Ok(table)
}

/// Each with the count of pixels that are mostly of it.
fn main_colors(soft: &Sheet) -> Vec<(Color, usize)> {
    let owners: Vec<_> =
        (0..=255).map(|key| soft.palette().main_color_of(key)).zip(soft.key_counts()).collect();
    let pixels_of =
        |main| owners.iter().filter(|owner| owner.0 == Some(main)).map(|owner| owner.1).sum();
    soft.palette().main_colors().into_iter().map(|main| (main, pixels_of(main))).collect()
}

fn palette(colors: &[Color], json: bool) -> Result<String> {
    if json {
        return Ok(format!("{}\n", json!({"colors": names(colors)})));
    }
    let mut table = format!("palette, {} colors\nkey  color\n", colors.len());
    for (key, &color) in colors.iter().enumerate() {
        writeln!(table, "{key:>3}  {}", swatch(color))?;
    }
    Ok(table)
}

fn model(mesh: &BakedMesh, json: bool) -> Result<String> {
    let (triangles, parts) = (mesh.indices().len() / 3, mesh.parts());
    // Finding a part's names takes a pass over the mesh, and parts past a row's 256 cannot be set by name.
    let names = |part: usize| {
        if part < 256 {
            [mesh.part_nodes(part), mesh.part_materials(part)]
        } else {
            Default::default()
        }
    };
    if json {
        let part = |number: usize| {
            let (part, [nodes, materials]) = (parts[number], names(number));
            let mut object = json!({"color": part.color.to_string(), "triangles": part.triangles});
            for (key, names) in [("nodes", nodes), ("materials", materials)]
                .into_iter()
                .filter(|names| !names.1.is_empty())
            {
                object[key] = json!(names);
            }
            object
        };
        return Ok(format!(
            "{}\n",
            json!({"triangles": triangles, "parts": (0..parts.len()).map(part).collect::<Vec<_>>()})
        ));
    }
    let mut table = format!(
        "model, {triangles} triangles, {} parts\npart  triangles  color   materials and nodes\n",
        parts.len()
    );
    for (number, part) in parts.iter().enumerate() {
        let [nodes, materials] = names(number);
        writeln!(
            table,
            "{number:>4} {:>10}  {}  {materials:?} in {nodes:?}",
            part.triangles,
            swatch(part.color)
        )?;
    }
    Ok(table)
}
