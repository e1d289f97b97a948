//! Colors moved from the texture to the vertices, and grouped into parts.

use std::collections::HashMap;
use std::fmt;

use super::names::{Label, Node, SourceVertex};
use super::{Mesh, bounds_of, shading};
use crate::color::{Color, KEYS, MESH_PARTS};
use crate::error::{Result, invalid};
use crate::image::Image;
use crate::look::Look;

/// Colors that meet on a triangle, such as the shades of a tree's leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshPart {
    /// The brightest of its colors, or by swatch the one at the swatch's center.
    pub color: Color,
    /// How many triangles it has.
    pub triangles: usize,
}

/// A mesh with a color and a part for each vertex. It needs no texture, so nothing can bleed.
///
/// ```
/// use recolor_gl::{Color, Store, mesh::Mesh};
///
/// let shades = [0x3c9e46, 0x1e4f23, 0x1e4f23].map(Color::hex);
/// let leaf = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [0, 1, 2])?
///     .with_colors(shades)?
///     .bake();
/// assert_eq!(leaf.parts().len(), 1);
///
/// let mut autumn = leaf.look()?;
/// autumn.swap(leaf.parts()[0].color, Color::hex(0xe08020))?;
/// let mut store = Store::new();
/// let object = recolor_gl::mesh::Object::new(store.add_baked_mesh(&leaf)).row(store.add_row(autumn)?);
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone)]
pub struct BakedMesh {
    pub(super) positions: Vec<[f32; 3]>,
    pub(super) normals: Vec<[f32; 3]>,
    pub(super) indices: Vec<u32>,
    pub(super) colors: Vec<Color>,
    pub(super) vertex_parts: Vec<u32>,
    pub(super) origins: Vec<Origin>,
    brightness: Vec<f32>,
    gains: Vec<f32>,
    pub(super) parts: Vec<MeshPart>,
    /// Each part's number when it was baked, or that of the part that it was split from.
    pub(crate) first_numbers: Vec<usize>,
    pub(super) is_by_swatch: bool,
    /// By piece.
    pub(super) labels: Vec<Label>,
    pub(super) nodes: Vec<Node>,
}

/// A vertex's piece, and its number there.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub piece: u32,
    vertex: u32,
}

/// Meshes are equal when they draw and recolor alike, whatever their names.
impl PartialEq for BakedMesh {
    fn eq(&self, other: &Self) -> bool {
        (&self.positions, &self.normals, &self.indices)
            == (&other.positions, &other.normals, &other.indices)
            && (&self.colors, &self.vertex_parts, &self.parts)
                == (&other.colors, &other.vertex_parts, &other.parts)
    }
}

impl Mesh {
    /// Gives each vertex the texel under its UV, times its material's and its own color.
    pub fn bake(&self) -> BakedMesh {
        let mut colors = Vec::with_capacity(self.positions.len());
        let mut origins = Vec::with_capacity(self.positions.len());
        for (number, piece) in (0..).zip(&self.pieces) {
            origins.extend(
                (0..piece.vertices.len() as u32).map(|vertex| Origin { piece: number, vertex }),
            );
            colors.extend(piece.vertices.clone().map(|vertex| {
                let texture = piece.material.texture.as_deref().zip(self.uvs[vertex]);
                let texel = texture.map_or(Color::WHITE, |(texture, uv)| texel_under(texture, uv));
                piece.material.shade(texel, self.colors[vertex].unwrap_or([1.0; 3]))
            }));
        }
        let groups = group_colors(&colors, &self.indices);
        let mut baked = BakedMesh {
            positions: self.positions.clone(),
            normals: self.normals.clone(),
            indices: self.indices.clone(),
            colors,
            vertex_parts: groups,
            origins,
            brightness: Vec::new(),
            gains: Vec::new(),
            parts: Vec::new(),
            first_numbers: Vec::new(),
            is_by_swatch: false,
            labels: self.pieces.iter().map(|piece| piece.label.clone()).collect(),
            nodes: self.nodes.clone(),
        };
        baked.number_parts();
        baked
    }
}

impl BakedMesh {
    /// Each vertex's position, in the order of the source mesh. By swatch, copies of some may follow.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Each vertex's normal, or zero where the source had none.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// Three vertex numbers for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Each vertex's color.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// The number of each vertex's part.
    pub fn vertex_parts(&self) -> &[u32] {
        &self.vertex_parts
    }

    /// Each vertex's luma over that of its part's color. In an all-black part it is 1.
    pub fn brightness(&self) -> &[f32] {
        &self.brightness
    }

    /// The parts, in the order of their first triangles or of their swatches.
    pub fn parts(&self) -> &[MeshPart] {
        &self.parts
    }

    /// How far each vertex's color moves when its part's does, for [`glsl::MESH_PART`](crate::glsl::MESH_PART).
    pub fn gains(&self) -> &[f32] {
        &self.gains
    }

    /// Each vertex's `part` for [`glsl::MESH_PART`](crate::glsl::MESH_PART): its part's color, with its
    /// number in alpha.
    ///
    /// # Errors
    /// If there are more than 256 parts.
    pub fn keyed_parts(&self) -> Result<Vec<Color>> {
        check_part_count(self.parts.len())?;
        Ok((0..self.positions.len()).map(|vertex| self.keyed_part(vertex)).collect())
    }

    pub(crate) fn keyed_part(&self, vertex: usize) -> Color {
        let part = self.vertex_parts[vertex];
        self.parts[part as usize].color.with_alpha(part as u8)
    }

    /// Where a vertex came from. `None` past the last one.
    pub fn source_vertex(&self, vertex: usize) -> Option<SourceVertex> {
        let origin = self.origins.get(vertex)?;
        let first = self.labels[origin.piece as usize].source;
        Some(SourceVertex { vertex: first.vertex + origin.vertex as usize, ..first })
    }

    /// The least and the greatest corner of the box around the triangles.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        bounds_of(self.indices.iter().map(|&vertex| self.positions[vertex as usize]))
    }

    /// Each vertex's color in a look.
    ///
    /// # Errors
    /// If the look is not for a baked mesh, or there are more than 256 parts.
    pub fn recolored(&self, look: &Look) -> Result<Vec<Color>> {
        look.rules().require(&MESH_PARTS)?;
        let (entries, parts) = (look.entries(), self.keyed_parts()?);
        let shade = |((&color, &gain), part): ((&Color, &f32), Color)| {
            shading::shaded(color, gain, part, entries[usize::from(part.a)])
        };
        Ok(self.colors.iter().zip(&self.gains).zip(parts).map(shade).collect())
    }

    /// A look that changes nothing, and fits any baked mesh. A part's number is its key, so set it with
    /// [`Look::set_entry`], or name its color in [`Look::swap`]. Its shading is kept.
    ///
    /// # Errors
    /// If there are more than 256 parts.
    pub fn look(&self) -> Result<Look> {
        check_part_count(self.parts.len())?;
        let colors: Vec<_> = self.parts.iter().map(|part| part.color).collect();
        Ok(Look::for_mesh(&colors, &[]))
    }

    /// Turns the groups in `vertex_parts` into part numbers.
    fn number_parts(&mut self) {
        let mut numbers = HashMap::new();
        for triangle in self.indices.chunks_exact(3) {
            let next = numbers.len() as u32;
            numbers.entry(self.vertex_parts[triangle[0] as usize]).or_insert(next);
        }
        // A vertex that no triangle uses is never seen, so any part will do.
        self.vertex_parts
            .iter_mut()
            .for_each(|part| *part = numbers.get(part).copied().unwrap_or(0));
        self.parts = vec![MeshPart { color: Color::BLACK, triangles: 0 }; numbers.len()];
        self.first_numbers = (0..numbers.len()).collect();
        self.describe_parts();
    }

    /// Derives the rest from `vertex_parts`.
    pub(super) fn describe_parts(&mut self) {
        self.parts.iter_mut().for_each(|part| part.triangles = 0);
        for triangle in self.indices.chunks_exact(3) {
            let part = &mut self.parts[self.vertex_parts[triangle[0] as usize] as usize];
            if !self.is_by_swatch {
                let colors = triangle.iter().map(|&vertex| self.colors[vertex as usize]);
                let so_far = if part.triangles == 0 { Color::BLACK } else { part.color };
                part.color = colors.fold(so_far, |best, color| {
                    std::cmp::max_by_key(color, best, |color| color.luma())
                });
            }
            part.triangles += 1;
        }
        let pairs = self
            .colors
            .iter()
            .zip(&self.vertex_parts)
            .map(|(&color, &part)| (color, self.parts[part as usize].color));
        self.brightness =
            pairs.clone().map(|(color, part)| shading::brightness(color, part).min(1.0)).collect();
        self.gains = pairs.map(|(color, part)| shading::gain(color, part)).collect();
    }
}

impl fmt::Debug for BakedMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BakedMesh({} triangles, {} parts)", self.indices.len() / 3, self.parts.len())
    }
}

pub(crate) fn check_part_count(count: usize) -> Result<()> {
    if count > KEYS {
        return Err(invalid!(
            "the mesh has {count} parts and a row holds 256; merge some, or recolor by UV"
        ));
    }
    Ok(())
}

pub(super) fn texel_under(texture: &Image, [u, v]: [f32; 2]) -> Color {
    let texel = |coordinate: f32, size: u32| {
        // In f64 the product is exact, so a coordinate just short of a boundary stays short of it.
        let coordinate = f64::from(coordinate);
        let wrapped = if coordinate == 1.0 { 1.0 } else { coordinate - coordinate.floor() };
        ((wrapped * f64::from(size)) as u32).min(size - 1)
    };
    texture.line(texel(v, texture.height()))[texel(u, texture.width()) as usize]
}

/// For each vertex, a number that it shares with all whose colors are linked to its own by triangles.
fn group_colors(colors: &[Color], indices: &[u32]) -> Vec<u32> {
    // A union-find over vertices, in which those of one color start out joined.
    let mut first_with = HashMap::new();
    let first = |(vertex, color)| *first_with.entry(color).or_insert(vertex);
    let mut parents: Vec<u32> = (0..).zip(colors).map(first).collect();
    let root = |parents: &mut [u32], mut vertex: u32| {
        while parents[vertex as usize] != vertex {
            let grandparent = parents[parents[vertex as usize] as usize];
            parents[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    };
    for triangle in indices.chunks_exact(3) {
        let roots = [0, 1, 2].map(|corner| root(&mut parents, triangle[corner]));
        let lowest = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|root| parents[root as usize] = lowest);
    }
    (0..colors.len() as u32).map(|vertex| root(&mut parents, vertex)).collect()
}
