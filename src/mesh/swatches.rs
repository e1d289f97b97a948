//! Parts by the colormap's swatch, which mean the same on every model of a kit.

use std::collections::HashMap;

use super::baked::texel_under;
use super::source::Material;
use super::{BakedMesh, Mesh, MeshPart};
use crate::color::{Color, KEYS};
use crate::error::{Result, invalid};
use crate::image::Image;

/// The swatches of a colormap, numbered in reading order.
#[derive(Clone, Copy)]
struct Grid {
    columns: u32,
    lines: u32,
}

impl Grid {
    fn swatch_at(self, [u, v]: [f32; 2]) -> u32 {
        let cell = |coordinate: f32, count: u32| {
            // UVs wrap, but exactly 1 is the last cell.
            let wrapped = if coordinate == 1.0 { 1.0 } else { coordinate - coordinate.floor() };
            ((wrapped * count as f32) as u32).min(count - 1)
        };
        cell(v, self.lines) * self.columns + cell(u, self.columns)
    }

    /// The color at a swatch's center.
    fn color_of(self, swatch: u32, colormap: &Image, material: &Material) -> Color {
        let u = ((swatch % self.columns) as f32 + 0.5) / self.columns as f32;
        let v = ((swatch / self.columns) as f32 + 0.5) / self.lines as f32;
        material.shade(texel_under(colormap, [u, v]), [1.0; 3])
    }
}

impl Mesh {
    /// As [`bake`](Self::bake), for a colormap that is a grid of swatches. Each swatch is a part, used or not,
    /// numbered in reading order and with the color at its center. So one look serves every model of a kit.
    /// A triangle takes the swatch under its own center.
    ///
    /// # Errors
    /// Unless there are 1 to 256 swatches, and the whole mesh has one texture.
    pub fn bake_by_swatch(&self, columns: u32, lines: u32) -> Result<BakedMesh> {
        if !(1..=KEYS as u32).contains(&columns.saturating_mul(lines)) {
            return Err(invalid!("a colormap can have 1 to 256 swatches, not {columns}x{lines}"));
        }
        let grid = Grid { columns, lines };
        let colormap = self.only_texture().ok_or_else(|| {
            invalid!(
                "parts by swatch need one colormap on the whole mesh; drop the nodes that lack it"
            )
        })?;
        let material = &self.pieces[0].material;
        let part =
            |swatch| MeshPart { color: grid.color_of(swatch, colormap, material), triangles: 0 };

        let mut baked = self.bake();
        self.assign_swatches(&mut baked, grid);
        baked.parts = (0..columns * lines).map(part).collect();
        baked.is_by_swatch = true;
        baked.first_numbers = (0..baked.parts.len()).collect();
        baked.describe_parts();
        Ok(baked)
    }

    /// The texture that every piece has.
    fn only_texture(&self) -> Option<&Image> {
        let first = self.pieces[0].material.texture.as_ref()?;
        let is_shared =
            self.pieces.iter().all(|piece| piece.material.texture.as_ref() == Some(first));
        is_shared.then_some(&**first)
    }

    fn center_uv(&self, triangle: &[u32]) -> [f32; 2] {
        let uvs = || triangle.iter().map(|&vertex| self.uvs[vertex as usize].unwrap_or_default());
        [0, 1].map(|axis| uvs().map(|uv| uv[axis]).sum::<f32>() / 3.0)
    }

    /// Makes each vertex's part the swatch of its triangles. One that triangles of several swatches
    /// share stays with the first, and the others get copies.
    fn assign_swatches(&self, baked: &mut BakedMesh, grid: Grid) {
        let mut is_assigned = vec![false; self.positions.len()];
        let mut copies = HashMap::new();
        baked.vertex_parts.fill(0);
        for (number, triangle) in self.indices.chunks_exact(3).enumerate() {
            let swatch = grid.swatch_at(self.center_uv(triangle));
            for (corner, &vertex) in triangle.iter().enumerate() {
                let vertex = vertex as usize;
                if !is_assigned[vertex] {
                    is_assigned[vertex] = true;
                    baked.vertex_parts[vertex] = swatch;
                } else if baked.vertex_parts[vertex] != swatch {
                    let next = baked.positions.len();
                    let copy = *copies.entry((vertex, swatch)).or_insert(next);
                    if copy == next {
                        baked.push_copy(vertex, swatch);
                    }
                    baked.indices[number * 3 + corner] = copy as u32;
                }
            }
        }
    }
}

impl BakedMesh {
    /// Adds a copy of a vertex, in another part.
    fn push_copy(&mut self, vertex: usize, part: u32) {
        self.positions.push(self.positions[vertex]);
        self.normals.push(self.normals[vertex]);
        self.colors.push(self.colors[vertex]);
        self.origins.push(self.origins[vertex]);
        self.vertex_parts.push(part);
    }
}
