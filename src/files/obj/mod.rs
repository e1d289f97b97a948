//! Wavefront OBJ with MTL.

mod polygons;
mod tidy;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::neighbors::{Neighbors, check_geometry};
use super::text::text;
use crate::color::oklab::linear_to_srgb;
use crate::error::{Result, invalid};
use crate::image::Image;
use crate::mesh::{Label, Material, Mesh, Node};
use tidy::tidy;

/// Of materials, objects and groups, each of which costs far more than its line.
const MOST_NAMES: usize = 1 << 17;

/// A material, and the folder of its library, which its texture is relative to.
type Library = HashMap<String, (tobj::Material, String)>;

pub(super) fn read(bytes: &[u8], mut neighbors: Neighbors) -> Result<super::models::Pieces> {
    let source = tidy(&text(bytes));
    check_names(&source, 0)?;
    let mut library = Library::new();
    let mut names = HashSet::new();
    for (_, line) in statements(&source, "mtllib").filter(|(_, name)| names.insert(*name)) {
        // A line is one name with spaces, or several names.
        match neighbors.read("material library", "", line) {
            Ok(bytes) => add_library(&mut library, line, &bytes)?,
            Err(error) if library_names(line).len() < 2 => return Err(error),
            Err(_) => library_names(line).into_iter().try_for_each(|name| {
                add_library(&mut library, name, &neighbors.read("material library", "", name)?)
            })?,
        }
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
        triangulate: false,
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
    let (mut textures, mut nodes) = (HashMap::new(), Vec::<Node>::new());
    let piece = |model: tobj::Model| {
        let entry = model.mesh.material_id.map(|number| listed[number]);
        let mut material = Material { texture: None, factor: [1.0; 3], is_linear: false };
        let mut mapping = Mapping::default();
        match entry.map(|(entry, folder)| (&entry.diffuse_texture, entry.diffuse, folder)) {
            // Exporters leave a meaningless Kd beside a texture, often 0.8 or 0.
            Some((Some(statement), _, folder)) => {
                let name;
                (mapping, name) = Mapping::parse(statement);
                material.texture = Some(texture(&mut textures, &mut neighbors, folder, name)?);
            }
            Some((None, Some(color), _)) => material.factor = color,
            _ => {}
        }
        // This is what tobj calls faces that come before any name.
        let is_named = model.name != "unnamed_object";
        if is_named && nodes.last().is_none_or(|last| *last.name != model.name) {
            nodes.push(Node { name: model.name.as_str().into(), parent: None });
        }
        let label = Label {
            node: is_named.then(|| nodes.len() - 1),
            material: entry.map(|entry| entry.0.name.as_str().into()),
            ..Label::default()
        };
        let mesh = to_mesh(model.mesh, &mapping, material)
            .map_err(|cause| invalid!("object {:?}: {cause}", model.name))?;
        Ok(mesh.labeled(label))
    };
    let pieces = models
        .into_iter()
        .filter(|model| !model.mesh.indices.is_empty())
        .map(piece)
        .collect::<Result<_>>()?;
    Ok(super::models::Pieces { meshes: pieces, nodes })
}

/// The names on an `mtllib` line: each ends at ".mtl", or if none does, at a space.
fn library_names(line: &str) -> Vec<&str> {
    let ends: Vec<_> = line
        .to_ascii_lowercase()
        .match_indices(".mtl")
        .map(|end| end.0 + 4)
        .filter(|&end| line[end..].starts_with([' ', '\t']))
        .collect();
    if ends.is_empty() && !line.to_ascii_lowercase().ends_with(".mtl") {
        return line.split_whitespace().collect();
    }
    let starts = [0].into_iter().chain(ends.clone());
    starts
        .zip(ends.into_iter().chain([line.len()]))
        .map(|(start, end)| line[start..end].trim())
        .collect()
}

fn add_library(library: &mut Library, name: &str, bytes: &[u8]) -> Result<()> {
    let (text, folder) = (text(bytes), name.rfind(['/', '\\']).map_or("", |slash| &name[..=slash]));
    let source = tidy(&text);
    check_names(&source, library.len())?;
    let (materials, _) =
        parse(&source, |rest| tobj::load_mtl_buf(rest)).map_err(|error| error.in_file(name))?;
    // Blender writes linear light, and other programs write stored values.
    let is_linear =
        text.trim_start().get(..9).is_some_and(|start| start.eq_ignore_ascii_case("# Blender"));
    for mut material in materials {
        material.diffuse =
            material.diffuse.map(|color| if is_linear { color.map(linear_to_srgb) } else { color });
        library.insert(material.name.clone(), (material, folder.into()));
    }
    Ok(())
}

fn check_names(source: &str, so_far: usize) -> Result<()> {
    let is_name = |line: &&str| {
        ["o ", "g ", "usemtl ", "newmtl ", "mtllib "]
            .iter()
            .any(|keyword| line.starts_with(keyword))
    };
    if so_far + source.lines().filter(is_name).count() > MOST_NAMES {
        return Err(invalid!(
            "it has more than {MOST_NAMES} objects, groups and materials; join some"
        ));
    }
    Ok(())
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
    let (mut counts, mut triangles) = ([0; 3], 0);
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
        triangles += corners.clone().map_or(0, |corners| corners.count() - 2);
        check_geometry(counts.into_iter().max().unwrap_or(0) as usize, triangles)?;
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
    folder: &str,
    name: &str,
) -> Result<Arc<Image>> {
    let path = format!("{folder}{name}");
    if let Some(texture) = cache.get(&path) {
        return Ok(texture.clone());
    }
    let bytes = neighbors.read("texture", folder, name)?;
    let texture = neighbors.texture(&path, &bytes)?;
    Ok(cache.entry(path).or_insert(texture).clone())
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
    let positions = triples(&model.positions);
    let indices = polygons::triangulate(&positions, model.indices, &model.face_arities)?;
    let mut mesh = Mesh::new(positions, indices)?;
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
