//! Wavefront OBJ with MTL.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::decode_image;
use super::neighbors::Neighbors;
use super::text::text;
use crate::error::{Result, invalid};
use crate::image::Image;
use crate::mesh::{Material, Mesh};

/// A material, and the folder of its library, which its texture is relative to.
type Library = HashMap<String, (tobj::Material, String)>;

pub(super) fn read(bytes: &[u8], mut neighbors: Neighbors) -> Result<Vec<Mesh>> {
    let source = tidy(&text(bytes));
    let mut library = Library::new();
    let mut names = HashSet::new();
    for (_, name) in statements(&source, "mtllib").filter(|(_, name)| names.insert(*name)) {
        let folder = name.rfind(['/', '\\']).map_or("", |slash| &name[..=slash]);
        let materials = tidy(&text(&neighbors.read("material library", name)?));
        let (materials, _) = parse(&materials, |rest| tobj::load_mtl_buf(rest))
            .map_err(|error| error.in_file(name))?;
        library.extend(
            materials
                .into_iter()
                .map(|material| (material.name.clone(), (material, folder.into()))),
        );
    }
    // tobj would quietly draw such faces with no material. Blender writes these two names for that.
    let is_unknown = |(_, name): &(usize, &str)| {
        !library.contains_key(*name) && !matches!(*name, "None" | "(null)")
    };

    if let Some((line, name)) =
        statements(&source, "usemtl").find(is_unknown).filter(|_| !names.is_empty())
    {
        return Err(invalid!("the material {name:?} is in none of its libraries").at_line(line));
    }
    check_faces(&source)?;

    let listed: Vec<_> = library.values().collect();
    let options = tobj::LoadOptions {
        single_index: true,
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
    };
    // tobj asks at each `mtllib`. It gets all the materials at the first.
    let unlisted = Cell::new(&listed[..]);
    let (models, _) = parse(&source, |rest| {
        tobj::load_obj_buf(rest, &options, |_| {
            let listed = unlisted.take();
            let numbers =
                listed.iter().enumerate().map(|(number, entry)| (entry.0.name.clone(), number));
            Ok((listed.iter().map(|entry| entry.0.clone()).collect(), numbers.collect()))
        })
    })?;
    let mut textures = HashMap::new();
    let piece = |model: tobj::Model| {
        let entry = model.mesh.material_id.map(|number| listed[number]);
        let mut material = Material { texture: None, factor: [1.0; 3], is_linear: false };
        let mut mapping = Mapping::default();
        match entry.map(|(entry, folder)| (&entry.diffuse_texture, entry.diffuse, folder)) {
            // Exporters leave a meaningless Kd beside a texture, often 0.8 or 0.
            Some((Some(statement), _, folder)) => {
                let name;
                (mapping, name) = Mapping::parse(statement);
                material.texture =
                    Some(texture(&mut textures, &mut neighbors, format!("{folder}{name}"))?);
            }
            Some((None, Some(color), _)) => material.factor = color,
            _ => {}
        }
        to_mesh(model.mesh, &mapping, material)
            .map_err(|cause| invalid!("object {:?}: {cause}", model.name))
    };
    models.into_iter().filter(|model| !model.mesh.indices.is_empty()).map(piece).collect()
}

/// One statement a line, as tobj needs it: its own spelling of the keyword, and whole colors.
fn tidy(text: &str) -> String {
    let lines = || {
        text.lines()
            .flat_map(|line| line.split('\r'))
            .map(str::trim)
            .map(|line| line.split_once(char::is_whitespace).unwrap_or((line, "")))
    };
    let count = |numbers: &str| uncommented(numbers).split_whitespace().count();
    let has_vertex_colors =
        lines().any(|(keyword, rest)| keyword.eq_ignore_ascii_case("v") && count(rest) >= 6);
    let mut tidy = String::with_capacity(text.len());
    for (keyword, rest) in lines() {
        match keyword.to_ascii_lowercase().as_str() {
            // One number is a gray. Two or none would make tobj panic, and "?" makes it report the line.
            "kd" => match uncommented(rest) {
                gray if count(gray) == 1 => tidy.extend(["Kd ", gray, " ", gray, " ", gray]),
                numbers => tidy.extend(["Kd ", numbers, " ?"]),
            },
            "map_kd" => tidy.extend(["map_Kd ", rest.trim()]),
            // tobj would give this vertex the color of a later one.
            "v" if has_vertex_colors && count(rest) == 3 => {
                tidy.extend(["v ", uncommented(rest), " 1 1 1"])
            }
            keyword @ ("v" | "vt" | "vn" | "f") => tidy.extend([keyword, " ", uncommented(rest)]),
            keyword @ ("o" | "g" | "usemtl" | "mtllib" | "newmtl") => {
                tidy.extend([keyword, " ", rest.trim()])
            }
            _ => {}
        }
        tidy.push('\n');
    }
    tidy
}

fn uncommented(numbers: &str) -> &str {
    numbers.split('#').next().unwrap_or(numbers).trim()
}

/// The line and the argument of each statement with this keyword.
fn statements<'a>(source: &'a str, keyword: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let argument = move |line: &'a str| line.strip_prefix(keyword)?.strip_prefix(' ');
    (1..).zip(source.lines()).filter_map(move |(number, line)| Some((number, argument(line)?)))
}

/// Runs a tobj parser, and finds the line of an error from how far it read.
fn parse<T>(
    source: &str,
    parser: impl FnOnce(&mut &[u8]) -> Result<T, tobj::LoadError>,
) -> Result<T> {
    let mut rest = source.as_bytes();
    parser(&mut rest).map_err(|error| {
        let read = &source.as_bytes()[..source.len() - rest.len()];
        invalid!("{error}").at_line(read.iter().filter(|&&byte| byte == b'\n').count())
    })
}

/// tobj finds a bad index only at the end of an object, and does not say which it was.
fn check_faces(source: &str) -> Result<()> {
    const KINDS: [(&str, &str); 3] = [("v ", "vertices"), ("vt ", "UVs"), ("vn ", "normals")];
    let mut counts = [0; 3];
    for (number, line) in (1..).zip(source.lines()) {
        if let Some(kind) = KINDS.iter().position(|kind| line.starts_with(kind.0)) {
            counts[kind] += 1;
        }
        let corners = line.strip_prefix("f ").map(str::split_whitespace);
        if corners.clone().is_some_and(|corners| corners.count() < 3) {
            return Err(
                invalid!("a face needs three corners; is the file cut short?").at_line(number)
            );
        }
        for (index, kind) in
            corners.into_iter().flatten().flat_map(|corner| corner.split('/').zip(0..3))
        {
            let is_good = index
                .parse::<i64>()
                .is_ok_and(|index| (1..=counts[kind]).contains(&index.unsigned_abs()));
            if !is_good && (kind == 0 || !index.is_empty()) {
                let (count, what) = (counts[kind], KINDS[kind].1);
                return Err(
                    invalid!("bad index {index}: {count} {what} come before it").at_line(number)
                );
            }
        }
    }
    Ok(())
}

fn texture(
    cache: &mut HashMap<String, Arc<Image>>,
    neighbors: &mut Neighbors,
    name: String,
) -> Result<Arc<Image>> {
    if let Some(texture) = cache.get(&name) {
        return Ok(texture.clone());
    }
    let texture = decode_image(&name, &neighbors.read("texture", &name)?)?;
    Ok(cache.entry(name).or_insert(texture.into()).clone())
}

/// The options of `map_Kd` that move UVs.
struct Mapping {
    scale: [f32; 2],
    offset: [f32; 2],
}

impl Default for Mapping {
    fn default() -> Self {
        Self { scale: [1.0; 2], offset: [0.0; 2] }
    }
}

impl Mapping {
    /// Splits the options from the file's name, which may have spaces.
    fn parse(mut statement: &str) -> (Self, &str) {
        let mut mapping = Self::default();
        let (mut option, mut values) = ("", 0);
        while let Some((word, rest)) = statement.split_once(char::is_whitespace) {
            match (word.parse(), option, values) {
                (Ok(number), "-s", 0..2) => mapping.scale[values] = number,
                (Ok(number), "-o", 0..2) => mapping.offset[values] = number,
                (Ok(_), "-s" | "-o" | "-t", 0..3) | (Ok(_), "-mm", 0..2) => {}
                _ if !option.is_empty() && values == 0 => {}
                _ if word.starts_with('-') => {
                    (option, values, statement) = (word, 0, rest.trim_start());
                    continue;
                }
                _ => break,
            }
            (values, statement) = (values + 1, rest.trim_start());
        }
        (mapping, statement.trim_matches('"'))
    }
}

fn to_mesh(
    model: tobj::Mesh,
    Mapping { scale, offset }: &Mapping,
    material: Material,
) -> Result<Mesh> {
    let triples = |numbers: &[f32]| numbers.as_chunks::<3>().0.to_vec();
    let count = model.positions.len() / 3;
    let mut mesh = Mesh::new(triples(&model.positions), model.indices)?;
    if model.normals.len() == count * 3 {
        mesh = mesh.with_normals(triples(&model.normals))?;
    }
    if model.vertex_color.len() == count * 3 {
        mesh = mesh.with_unit_colors(&triples(&model.vertex_color))?;
    }
    if model.texcoords.len() == count * 2 {
        // OBJ's v points up.
        let place =
            |&[u, v]: &[f32; 2]| [u * scale[0] + offset[0], 1.0 - (v * scale[1] + offset[1])];
        mesh =
            mesh.with_uvs(model.texcoords.as_chunks().0.iter().map(place).collect::<Vec<_>>())?;
    }
    mesh.with_material(material)
}
