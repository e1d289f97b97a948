//! Colors moved from the texture to the vertices, and grouped into parts.

use std::collections::HashMap;
use std::fmt;

use super::Mesh;
use crate::color::{Color, KEYS, MESH_PARTS, Palette, Swatch};
use crate::error::{Error, Result, invalid};
use crate::image::Image;
use crate::look::Look;

/// Colors that meet on a triangle, such as the shades of a tree's leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshPart {
    /// The brightest of its colors.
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
#[derive(Clone, PartialEq)]
pub struct BakedMesh {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    indices: Vec<u32>,
    colors: Vec<Color>,
    vertex_parts: Vec<u32>,
    brightness: Vec<f32>,
    parts: Vec<MeshPart>,
}

impl Mesh {
    /// Gives each vertex the texel under its UV, times its material's and its own color.
    pub fn bake(&self) -> BakedMesh {
        let mut colors = Vec::with_capacity(self.positions.len());
        for piece in &self.pieces {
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
            brightness: Vec::new(),
            parts: Vec::new(),
        };
        baked.number_parts();
        baked
    }
}

impl BakedMesh {
    /// Each vertex's position, in the order of the source mesh.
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

    /// The parts, in the order of their first triangles.
    pub fn parts(&self) -> &[MeshPart] {
        &self.parts
    }

    /// Makes these parts one. It takes the lowest of their numbers, and later parts move up.
    ///
    /// # Errors
    /// If there is no such part.
    pub fn merge_parts(&mut self, parts: &[usize]) -> Result<()> {
        let count = self.parts.len();
        if let Some(&index) = parts.iter().find(|&&part| part >= count) {
            return Err(Error::OutOfRange { kind: "part", index, count });
        }
        for part in self.vertex_parts.iter_mut().filter(|part| parts.contains(&(**part as usize))) {
            *part = parts[0] as u32;
        }
        self.number_parts();
        Ok(())
    }

    /// A look that changes nothing, and fits any baked mesh. A part's number is its key, so set it with
    /// [`Look::set_entry`], or name its color in [`Look::swap`]. Its shading is kept.
    ///
    /// # Errors
    /// If there are more than 256 parts.
    pub fn look(&self) -> Result<Look> {
        check_part_count(self.parts.len())?;
        let palette = Palette::new();
        palette.edit(|swatches| {
            swatches.extend(self.parts.iter().map(|part| Swatch::new(part.color)));
            Ok(())
        })?;
        Ok(Look::blank(&MESH_PARTS, Some(palette)))
    }

    /// Turns the groups in `vertex_parts` into part numbers, and derives the rest from them.
    fn number_parts(&mut self) {
        let mut numbers = HashMap::new();
        self.parts.clear();
        for triangle in self.indices.chunks_exact(3) {
            let part =
                *numbers.entry(self.vertex_parts[triangle[0] as usize]).or_insert(self.parts.len());
            if part == self.parts.len() {
                self.parts.push(MeshPart { color: Color::BLACK, triangles: 0 });
            }
            let part = &mut self.parts[part];
            part.triangles += 1;
            for color in triangle.iter().map(|&vertex| self.colors[vertex as usize]) {
                part.color = std::cmp::max_by_key(color, part.color, |color| color.luma());
            }
        }
        // A vertex that no triangle uses is never seen, so any part will do.
        for part in &mut self.vertex_parts {
            *part = numbers.get(part).map_or(0, |&number| number as u32);
        }
        let brightness =
            |(color, &part): (&Color, &u32)| match self.parts[part as usize].color.luma() {
                0 => 1.0,
                brightest => (color.luma() as f32 / brightest as f32).min(1.0),
            };
        self.brightness = self.colors.iter().zip(&self.vertex_parts).map(brightness).collect();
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

fn texel_under(texture: &Image, [u, v]: [f32; 2]) -> Color {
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
