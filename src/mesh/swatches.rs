//! Parts by the colormap's swatch, which mean the same on every model of a kit.

use std::collections::HashMap;

use super::baked::texel_under;
use super::{BakedMesh, Mesh, MeshPart};
use crate::color::KEYS;
use crate::error::{Result, invalid};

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
        let material = &self.pieces[0].material;
        let mut textures = self.pieces.iter().map(|piece| piece.material.texture.as_ref());
        let is_one = textures.all(|texture| texture == material.texture.as_ref());
        let texture = material.texture.as_ref().filter(|_| is_one);
        let texture = texture.ok_or_else(|| {
            invalid!(
                "parts by swatch need one colormap on the whole mesh; drop the nodes that lack it"
            )
        })?;

        let (mut baked, mut copies) = (self.bake(), HashMap::new());
        let mut is_taken = vec![false; self.positions.len()];
        baked.vertex_parts.fill(0);
        for triangle in baked.indices.chunks_exact_mut(3) {
            let cell = |axis: usize, count: u32| {
                let center = triangle
                    .iter()
                    .map(|&vertex| self.uvs[vertex as usize].unwrap_or_default()[axis])
                    .sum::<f32>()
                    / 3.0;
                let wrapped = if center == 1.0 { 1.0 } else { center - center.floor() };
                ((wrapped * count as f32) as u32).min(count - 1)
            };
            let swatch = cell(1, lines) * columns + cell(0, columns);
            for corner in triangle {
                let vertex = *corner as usize;
                if !std::mem::replace(&mut is_taken[vertex], true) {
                    baked.vertex_parts[vertex] = swatch;
                } else if baked.vertex_parts[vertex] != swatch {
                    *corner = *copies.entry((vertex, swatch)).or_insert_with(|| {
                        baked.positions.push(baked.positions[vertex]);
                        baked.normals.push(baked.normals[vertex]);
                        baked.colors.push(baked.colors[vertex]);
                        baked.origins.push(baked.origins[vertex]);
                        baked.vertex_parts.push(swatch);
                        baked.positions.len() as u32 - 1
                    });
                }
            }
        }
        let part = |swatch: u32| {
            let center = [
                ((swatch % columns) as f32 + 0.5) / columns as f32,
                ((swatch / columns) as f32 + 0.5) / lines as f32,
            ];
            MeshPart { color: material.shade(texel_under(texture, center), [1.0; 3]), triangles: 0 }
        };
        (baked.parts, baked.is_by_swatch) = ((0..columns * lines).map(part).collect(), true);
        baked.first_numbers = (0..baked.parts.len()).collect();
        baked.describe_parts();
        Ok(baked)
    }
}
