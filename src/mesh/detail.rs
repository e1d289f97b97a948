//! How much of a texture is lost by baking it.
//!
//! A baked triangle blends its three corners' colors. That suits a colormap, but whatever was painted
//! between the corners is gone. Each triangle is measured as it is baked, since the baked mesh keeps no
//! texture, and the figures are summed over the triangles that the mesh has when it is asked.

use glam::{DVec3, Vec3};

use super::BakedMesh;
use super::material::difference;
use super::triangles::Triangle;
use crate::color::Color;

/// Enough to know a share of the surface to a few parts in a thousand.
pub(super) const POINTS_FOR_A_MESH: usize = 1 << 17;
/// An error above this is plain to see. The bends of a colormap's gradients stay below it.
const PLAIN_ERROR: u8 = 24;
/// Eyes painted on a face are about this share of a character.
const VISIBLE_SHARE: f32 = 0.01;
/// A faint pattern, such as the grain of wood, is missed once it is this strong all over.
const VISIBLE_MEAN: f32 = 8.0;

/// How far a baked mesh is from its textures inside its triangles, by [`BakedMesh::lost_detail`].
///
/// The error at a point is the greatest difference in red, green or blue, from 0 to 255. It is 255 where a
/// triangle should have a hole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LostDetail {
    /// The mean error over the mesh's surface.
    pub mean_error: f32,
    /// The share of the surface, from 0 to 1, where the error is above 24.
    pub wrong_share: f32,
}

impl LostDetail {
    /// Whether more than 1% of the surface is plainly wrong, or the mean error is above 8. Such a model
    /// needs its texture.
    pub fn is_visible(&self) -> bool {
        self.wrong_share > VISIBLE_SHARE || self.mean_error > VISIBLE_MEAN
    }

    /// For one triangle, whose corners were baked to these colors, from at most `limit` points.
    pub(super) fn of(triangle: &Triangle, corners: [Color; 3], limit: usize) -> Self {
        let material = &triangle.piece.material;
        if material.texture.is_none() && material.opacity.is_none() {
            return Self::default();
        }
        let [a, b, c] = corners.map(|color| Vec3::from_slice(&color.to_unit()));
        let points = triangle.points(limit);
        let count = points.len() as f32;
        let mut error_sum = 0;
        let mut wrong_points = 0;
        for point in points {
            let baked =
                Color::from_unit((a * point.x + b * point.y + c * point.z).extend(1.0).into());
            let error = if triangle.shows_at(point) {
                difference(baked, triangle.color_at(point))
            } else {
                u8::MAX
            };
            error_sum += u32::from(error);
            wrong_points += u32::from(error > PLAIN_ERROR);
        }
        Self { mean_error: error_sum as f32 / count, wrong_share: wrong_points as f32 / count }
    }
}

impl BakedMesh {
    /// How much of the source's textures baking lost. Hidden parts do not count.
    pub fn lost_detail(&self) -> LostDetail {
        let mut total_area = 0.0;
        let mut error_sum = 0.0;
        let mut wrong_area = 0.0;
        for (vertices, lost) in self.indices.chunks_exact(3).zip(&self.losses) {
            let position = |corner: usize| self.positions[vertices[corner] as usize].map(f64::from);
            let [a, b, c] = [0, 1, 2].map(position).map(DVec3::from);
            let area = (b - a).cross(c - a).length();
            total_area += area;
            error_sum += area * f64::from(lost.mean_error);
            wrong_area += area * f64::from(lost.wrong_share);
        }
        if total_area == 0.0 {
            return LostDetail::default();
        }
        LostDetail {
            mean_error: (error_sum / total_area) as f32,
            wrong_share: (wrong_area / total_area) as f32,
        }
    }
}
