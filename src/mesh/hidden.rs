//! Takes the transparent triangles out of a file's model.
//!
//! Meshes are drawn opaque, so a collision box or a blank swatch would otherwise cover what it is around.
//! A triangle that shows anywhere stays whole.

use super::Mesh;
use crate::error::{Result, invalid};

/// A triangle that shows is nearly always known by its first point, so only hidden ones use this up.
const POINTS_FOR_A_MESH: usize = 8 << 20;

impl Mesh {
    pub(crate) fn without_hidden_triangles(mut self) -> Result<Self> {
        if self.pieces.iter().all(|piece| piece.material.opacity.is_none()) {
            return Ok(self);
        }
        let limit = self.points_for_each_triangle(POINTS_FOR_A_MESH);
        let mut shown = Vec::new();
        let mut ranges = Vec::new();
        let mut is_see_through = false;
        for piece in &self.pieces {
            let start = shown.len();
            let is_blended = piece.material.opacity.as_ref().is_some_and(|own| own.is_blended());
            for vertices in self.indices[piece.indices.clone()].chunks_exact(3) {
                let triangle = self.triangle(piece, vertices);
                if let Some(point) = triangle.points(limit).find(|&point| triangle.shows_at(point))
                {
                    shown.extend(vertices);
                    is_see_through |= is_blended && triangle.alpha_at(point) < 1.0;
                }
            }
            ranges.push(start..shown.len());
        }
        if shown.is_empty() {
            return Err(invalid!(
                "all of its triangles are fully transparent or under their cutoff; make a material opaque"
            ));
        }
        if shown.len() < self.indices.len() {
            self.left_out.insert("invisible triangles");
        }
        if is_see_through {
            self.left_out.insert("transparency");
        }
        self.indices = shown;
        for (piece, range) in self.pieces.iter_mut().zip(ranges) {
            piece.indices = range;
        }
        self.only_pieces(|piece| !piece.indices.is_empty())
    }
}

impl super::material::Opacity {
    /// The cutoff of a material that has none, and shows wherever its alpha is above 0.
    pub const BLENDED: f32 = f32::MIN_POSITIVE;

    fn is_blended(&self) -> bool {
        self.cutoff == Self::BLENDED
    }
}
