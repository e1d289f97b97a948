//! `recolor export`, which needs no GL.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use recolor_gl::files::{self, Looks};
use recolor_gl::{Image, Look, Sheet, glsl};
use serde_json::json;

use crate::coloring::Coloring;
use crate::{Result, check_is_not_input, is_model, refuse_usage};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kit {
    Glsl,
    Love,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    coloring: Coloring,
    /// The PNG or GLB file to write; a folder for a kit, or for --looks without --look
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Writes the keyed sheet, the atlas, the row numbers and a shader, for any engine
    #[arg(long, ignore_case = true)]
    kit: Option<Kit>,
}

pub fn run(Arguments { coloring, output, kit }: &Arguments) -> Result {
    let looks = coloring.load_looks()?;
    let is_model = is_model(&coloring.source.image);
    let is_one_file = kit.is_none() && (looks.names().next().is_none() || coloring.look.is_some());
    let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (wanted, is_device) = (
        if is_model { "glb" } else { "png" },
        output.exists() && !output.is_file() && !output.is_dir(),
    );
    if is_model && kit.is_some() {
        refuse_usage("a model has no --kit");
    } else if is_one_file && extension != wanted && !is_device {
        let why = if coloring.looks.is_some() && coloring.look.is_none() {
            "the looks file has no looks, so "
        } else {
            ""
        };
        refuse_usage(&format!("{why}this writes one file, whose name must end in .{wanted}"));
    } else if !is_one_file && ["png", "glb"].contains(&&*extension) {
        refuse_usage(
            "this writes several files, so -o is a folder; for one file of --looks, give --look",
        );
    }
    let (mask, image) = (looks.mask_path(), &coloring.source.image);
    let stems = match kit {
        Some(_) => vec!["sheet".into(), "atlas".into()],
        None => file_names(looks.names()),
    };
    for path in stems.iter().map(|stem| output.join(stem).with_extension(wanted)) {
        mask.iter().chain([image]).try_for_each(|input| check_is_not_input(&path, input))?;
    }
    let name = coloring.look.as_deref();
    if is_model {
        let mesh = looks.bake(&files::load_mesh(&coloring.source.image)?)?;
        let save =
            |path: &Path, look: &Option<Look>| Ok(files::save_glb(path, &mesh, look.as_ref())?);
        let look = |name| coloring.mesh_look(&mesh, &looks, name);
        return if is_one_file {
            save(output, &look(name)?)
        } else {
            save_each(output, "glb", &named_looks(name, &looks, look)?, save)
        };
    }
    let art = looks.prepare(coloring.source.load()?)?;
    let sheet = coloring.sheet(art.clone(), &looks)?;
    let look = |name| coloring.look(&sheet, &looks, name);
    let save = |path: &Path, look: &Look| save_recolored(path, &art, &sheet, look);
    match *kit {
        Some(kit) => write_kit(output, kit, &sheet, &named_looks(name, &looks, look)?),
        None if is_one_file => save(output, &look(name)?),
        None => save_each(output, "png", &named_looks(name, &looks, look)?, save),
    }
}

fn make_folder(folder: &Path) -> Result {
    Ok(std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?)
}

fn save_each<T>(
    folder: &Path,
    extension: &str,
    looks: &[(&str, T)],
    save: impl Fn(&Path, &T) -> Result,
) -> Result {
    make_folder(folder)?;
    for ((name, look), stem) in looks.iter().zip(file_names(looks.iter().map(|look| look.0))) {
        let path = folder.join(stem).with_extension(extension);
        save(&path, look)?;
        eprintln!("recolor: wrote {name:?} to {}", path.display());
    }
    Ok(())
}

/// All are made before any is written, so that a bad look leaves no half of a set.
fn named_looks<'a, T>(
    chosen: Option<&'a str>,
    looks: &'a Looks,
    look: impl Fn(Option<&'a str>) -> Result<T>,
) -> Result<Vec<(&'a str, T)>> {
    let names = chosen.map_or_else(|| looks.names().collect(), |name| vec![name]);
    if names.is_empty() {
        return Ok(vec![("look", look(None)?)]);
    }
    names.into_iter().map(|name| Ok((name, look(Some(name))?))).collect()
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

fn file_names<'a>(looks: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    looks.map(|look| file_name(look, &mut taken)).collect()
}

/// A name that stays in the folder, and is its own on every file system.
fn file_name(look: &str, taken: &mut HashSet<String>) -> String {
    let keep = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let stem: String = look.chars().take(60).map(keep).collect();
    let device = stem.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    let is_reserved =
        stem.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device.as_str());
    let name = |copy| {
        if copy == 1 && !is_reserved { stem.clone() } else { format!("{stem}-{copy}") }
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
    make_folder(folder)?;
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

    let fill = |template: &str| {
        template
            .replace("{{row}}\n", glsl::ROW)
            .replace("{{functions}}\n", &[glsl::ENTRY, mode.glsl()].concat())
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
