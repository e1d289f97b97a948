//! Wavefront OBJ with MTL.
//!
//! The tobj crate does the parsing, but it reads only one spelling of the format, passes over some mistakes
//! in silence, and panics on others. So the text is prepared and checked before tobj sees it:
//!
//! 1. `tidy` rewrites each line as tobj expects it, and keeps the line numbers.
//! 2. `source` checks the limits and every index of the tidy text, and runs tobj on it.
//! 3. `materials` reads the MTL files, through `mtl`, and the textures.
//! 4. `polygons` cuts the faces into triangles, which tobj does rightly only for convex ones.

mod faces;
mod materials;
mod mtl;
mod polygons;
mod source;
mod tidy;

use std::cell::Cell;
use std::collections::BTreeSet;

use super::models::{Pieces, names_of_true};
use super::neighbors::Neighbors;
use super::text::text;
use crate::error::{Result, invalid};
use crate::mesh::{Label, Mesh, Node, Sides};
use materials::{Library, Surface, Textures};
use source::Source;

/// What tobj calls the faces that come before any name.
const UNNAMED: &str = "unnamed_object";
const BYTE_MAX: f32 = 255.0;

/// Whether colors run from 0 to 255, as scanners and voxel editors write them. One that is only a little
/// above 1 is too bright, unless all are whole numbers.
fn are_bytes(channels: impl Iterator<Item = f32> + Clone) -> bool {
    const MOST_OVERBRIGHT: f32 = 16.0;
    let brightest = channels.clone().fold(0.0, f32::max);
    let mut fractions = channels.map(f32::fract);
    brightest > MOST_OVERBRIGHT || (brightest > 1.0 && fractions.all(|fraction| fraction == 0.0))
}

pub(super) fn read(bytes: &[u8], mut neighbors: Neighbors) -> Result<Pieces> {
    let source = Source::new(&text(bytes), 0)?;
    let library = Library::of(&source, &mut neighbors)?;
    source.check_faces()?;

    let objects = parse_objects(&source, &library)?;
    let sides = if faces::any_lie_back_to_back(&objects) { Sides::Both } else { Sides::Alike };
    let mut left_out = BTreeSet::new();
    if source.statements().any(|statement| statement.keyword == "line_or_point") {
        left_out.insert("lines and points");
    }
    let channels = objects.iter().flat_map(|object| &object.mesh.vertex_color).copied();
    let has_byte_colors = are_bytes(channels);
    let brightest = if has_byte_colors { BYTE_MAX } else { 1.0 };

    let mut textures = Textures::new(neighbors);
    let mut meshes = Vec::new();
    let mut nodes: Vec<Node> = Vec::new();
    for object in objects {
        if object.mesh.indices.is_empty() {
            continue;
        }
        let mut label = Label::default();
        if object.name != UNNAMED {
            // tobj starts a new object, of the same name, at each change of material.
            if nodes.last().is_none_or(|last| *last.name != object.name) {
                nodes.push(Node { name: object.name.as_str().into(), parent: None });
            }
            label.node = Some(nodes.len() - 1);
        }
        let mut surface = Surface::white();
        if let Some(index) = object.mesh.material_id {
            let material = &library.materials[index];
            label.material = Some(material.name.as_str().into());
            surface = Surface::of(material, &mut textures)?;
            left_out.extend(names_of_true([
                ("glow", material.glows_besides()),
                ("lighting maps", material.has_lighting_maps),
                ("transparency", surface.lacks_alpha_map),
            ]));
        }
        let mesh = to_mesh(object.mesh, surface, brightest)
            .map_err(|cause| invalid!("object {:?}: {cause}", object.name))?;
        meshes.push(mesh.with_sides(sides).labeled(label));
    }
    Ok(Pieces { meshes, nodes, left_out })
}

/// The objects, whose material numbers are indices into the library.
fn parse_objects(source: &Source, library: &Library) -> Result<Vec<tobj::Model>> {
    let options = tobj::LoadOptions {
        single_index: true,
        triangulate: false,
        ignore_points: true,
        ignore_lines: true,
    };
    // tobj asks for materials at each `mtllib`, and numbers on from those that it has. It is given them
    // all the first time. It needs only their names.
    let is_first_request = Cell::new(true);
    let give_materials = |_: &std::path::Path| {
        let is_first = is_first_request.replace(false);
        if !is_first {
            return Ok(Default::default());
        }
        let blanks = vec![tobj::Material::default(); library.materials.len()];
        Ok((blanks, library.indices.clone().into_iter().collect()))
    };
    let (objects, _materials) =
        source.parse(|text| tobj::load_obj_buf(text, &options, give_materials))?;
    Ok(objects)
}

/// `brightest` is what a channel of a white vertex is in this file.
fn to_mesh(object: tobj::Mesh, surface: Surface, brightest: f32) -> Result<Mesh> {
    let positions = in_groups(&object.positions);
    let vertex_count = positions.len();
    let indices = polygons::triangulate(&positions, object.indices, &object.face_arities)?;
    let mut mesh = Mesh::new(positions, indices)?;
    // Where only some faces have normals or UVs, the lists are short, and fit no vertex.
    if object.normals.len() == vertex_count * 3 {
        mesh = mesh.with_normals(in_groups(&object.normals))?;
    }
    if object.vertex_color.len() == vertex_count * 3 {
        let to_unit =
            |channel: f32| if channel == tidy::NO_COLOR { 1.0 } else { channel / brightest };
        let colors =
            in_groups(&object.vertex_color).into_iter().map(|color: [f32; 3]| color.map(to_unit));
        mesh =
            mesh.with_unit_colors(&colors.map(|[r, g, b]| [r, g, b, 1.0]).collect::<Vec<_>>())?;
    }
    if object.texcoords.len() == vertex_count * 2 {
        let uvs = in_groups(&object.texcoords).into_iter().map(|uv| surface.mapping.apply(uv));
        mesh = mesh.with_uvs(uvs.collect::<Vec<_>>())?;
    }
    mesh.with_material(surface.material)
}

fn in_groups<const N: usize>(numbers: &[f32]) -> Vec<[f32; N]> {
    let (groups, _rest) = numbers.as_chunks();
    groups.to_vec()
}
