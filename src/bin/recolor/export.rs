//! `recolor export`, which needs no GL.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use recolor_gl::files::{self, Looks};
use recolor_gl::{Image, Look, Mode, Sheet, glsl};
use serde_json::json;

use crate::coloring::Coloring;
use crate::{Result, refuse_usage};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kit {
    Glsl,
    Love,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    coloring: Coloring,
    /// The PNG file to write; a folder for a kit, or for --looks without --look
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Writes the keyed sheet, the atlas, the row numbers and a shader, for any engine
    #[arg(long, ignore_case = true)]
    kit: Option<Kit>,
}

pub fn run(Arguments { coloring, output, kit }: &Arguments) -> Result {
    let looks = coloring.load_looks()?;
    let is_one_image = kit.is_none() && (coloring.looks.is_none() || coloring.look.is_some());
    if !is_one_image
        && output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    {
        refuse_usage(
            "this writes several files, so -o is a folder; for one image of --looks, give --look",
        );
    }
    let art = coloring.source.load()?;
    let sheet = coloring.sheet(art.clone(), &looks)?;
    if is_one_image {
        return save_recolored(
            output,
            &art,
            &sheet,
            &coloring.look(&sheet, &looks, coloring.look.as_deref())?,
        );
    }
    // All are made before any is written, so that a bad look leaves no half of a set.
    let named = named_looks(coloring, &sheet, &looks)?;
    if named.is_empty() && kit.is_none() {
        return Err("the looks file has no looks; add a table such as [looks.ginger]".into());
    }
    std::fs::create_dir_all(output).map_err(|error| format!("{}: {error}", output.display()))?;
    if let Some(kit) = *kit {
        return write_kit(output, kit, &sheet, &named);
    }
    let mut taken = HashSet::new();
    for (name, look) in &named {
        let path = output.join(file_name(name, &mut taken));
        save_recolored(&path, &art, &sheet, look)?;
        eprintln!("recolor: wrote {name:?} to {}", path.display());
    }
    Ok(())
}

fn named_looks<'a>(
    coloring: &'a Coloring,
    sheet: &Sheet,
    looks: &'a Looks,
) -> Result<Vec<(&'a str, Look)>> {
    if coloring.looks.is_none() {
        return Ok(vec![("look", coloring.look(sheet, looks, None)?)]);
    }
    let names = coloring.look.as_deref().map_or_else(|| looks.names().collect(), |name| vec![name]);
    names.into_iter().map(|name| Ok((name, coloring.look(sheet, looks, Some(name))?))).collect()
}

fn save_recolored(path: &Path, art: &Image, sheet: &Sheet, look: &Look) -> Result {
    let recolored = sheet.recolored(look)?;
    // The colors under transparent pixels are kept: engines that filter rely on them.
    let pixels = art
        .pixels()
        .iter()
        .zip(recolored.pixels())
        .map(|(&old, &new)| if old.a == 0 { old } else { new });
    let bytes: Vec<_> = pixels.flat_map(<[u8; 4]>::from).collect();
    Ok(files::save_png(path, &Image::new(art.width(), art.height(), bytes)?)?)
}

/// A name that stays in the folder, and is its own on every file system.
fn file_name(look: &str, taken: &mut HashSet<String>) -> String {
    let keep = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let stem: String = look.chars().take(60).map(keep).collect();
    let device = stem.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    let is_reserved =
        stem.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device.as_str());
    let name = |copy| {
        if copy == 1 && !is_reserved { format!("{stem}.png") } else { format!("{stem}-{copy}.png") }
    };
    (1..).map(name).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

fn write_kit(folder: &Path, kit: Kit, sheet: &Sheet, looks: &[(&str, Look)]) -> Result {
    let rows: Vec<_> = [sheet.look().entries()]
        .into_iter()
        .chain(looks.iter().map(|look| look.1.entries()))
        .collect();
    let atlas =
        Image::from_fn(256, rows.len() as u32, |key, row| rows[row as usize][key as usize])?;
    files::save_png(folder.join("sheet.png"), sheet.keyed_image())?;
    files::save_png(folder.join("atlas.png"), &atlas)?;

    let write = |name: &str, text: String| {
        let path = folder.join(name);
        std::fs::write(&path, text).map_err(|error| format!("{}: {error}", path.display()))
    };
    let numbers: serde_json::Map<_, _> =
        (1..).zip(looks).map(|(row, look)| (look.0.into(), json!(row))).collect();
    let mode = sheet.mode();
    write(
        "rows.json",
        format!(
            "{:#}\n",
            json!({"mode": mode.to_string(), "atlas_height": rows.len(), "original": 0, "rows": numbers})
        ),
    )?;

    let function = match mode {
        Mode::Indexed => glsl::INDEXED,
        Mode::RedKey => glsl::RED_KEY,
        Mode::AlphaBand => glsl::ALPHA_BAND,
        Mode::Gradient => glsl::GRADIENT,
        _ => "#define recolor_plain(atlas, row, texel) texel\n",
    };
    let fill = |template: &str| {
        template
            .replace("{{row}}\n", glsl::ROW)
            .replace("{{functions}}\n", &[glsl::ENTRY, function].concat())
            .replace("{{mode}}", &mode.to_string().replace('-', "_"))
            .replace("{{atlas_height}}", &format!("{}.0", rows.len()))
    };
    match kit {
        Kit::Love => write("recolor.glsl", fill(include_str!("kit/love.glsl")))?,
        Kit::Glsl => {
            write("recolor.vert", fill(include_str!("kit/plain.vert")))?;
            write("recolor.frag", fill(include_str!("kit/plain.frag")))?;
        }
    }
    Ok(())
}
