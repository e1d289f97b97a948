//! Parts by the colormap's swatch, which mean the same on every model of a kit.

use std::collections::HashMap;

use super::material::{Material, Texture, VertexColor, Wrap};
use super::{BakedMesh, Mesh, MeshPart};
use crate::color::{Color, KEYS};
use crate::error::{Result, invalid};

/// The swatches of a colormap, numbered in reading order.
#[derive(Clone, Copy)]
struct Grid {
    columns: u32,
    lines: u32,
}

impl Grid {
    fn swatch_at(self, [u, v]: [f64; 2], [along_u, along_v]: [Wrap; 2]) -> u32 {
        along_v.cell_at(v, self.lines) * self.columns + along_u.cell_at(u, self.columns)
    }

    /// The color at a swatch's center.
    fn color_of(self, swatch: u32, colormap: &Texture, material: &Material) -> Color {
        let u = ((swatch % self.columns) as f32 + 0.5) / self.columns as f32;
        let v = ((swatch / self.columns) as f32 + 0.5) / self.lines as f32;
        material.shade(colormap.texel_under([u, v].map(f64::from)), VertexColor::WHITE)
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
    fn only_texture(&self) -> Option<&Texture> {
        let first = self.pieces[0].material.texture.as_ref()?;
        let has_it = |material: &Material| {
            material.texture.as_ref().is_some_and(|texture| texture.image == first.image)
        };
        self.pieces.iter().all(|piece| has_it(&piece.material)).then_some(first)
    }

    /// Makes each vertex's part the swatch of its triangles. One that triangles of several swatches
    /// share stays with the first, and the others get copies.
    fn assign_swatches(&self, baked: &mut BakedMesh, grid: Grid) {
        let mut is_assigned = vec![false; baked.positions.len()];
        let mut copies = HashMap::new();
        baked.vertex_parts.fill(0);
        for piece in &self.pieces {
            for first in piece.indices.clone().step_by(3) {
                let triangle = self.triangle(piece, &self.indices[first..first + 3]);
                let swatch = grid.swatch_at(triangle.center_uv(), piece.material.wrap());
                for corner in first..first + 3 {
                    let mut vertex = baked.indices[corner] as usize;
                    if !is_assigned[vertex] {
                        is_assigned[vertex] = true;
                    } else if baked.vertex_parts[vertex] != swatch {
                        vertex = *copies
                            .entry((vertex, swatch))
                            .or_insert_with(|| baked.push_copy(vertex));
                    }
                    baked.vertex_parts[vertex] = swatch;
                    baked.indices[corner] = vertex as u32;
                }
            }
        }
    }
}
