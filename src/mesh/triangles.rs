//! What a mesh shows inside its triangles, and not only at their corners.
//!
//! A triangle is looked at in evenly spread points: a few for each texel that it covers, but never more
//! than its share of a budget, since a small file can lay a large texture over millions of triangles.

use glam::{DVec2, Vec3, Vec4};

use super::Mesh;
use super::material::{Texture, VertexColor};
use super::source::Piece;
use crate::color::Color;

/// A point of a triangle, as the weights of its three corners.
pub(super) type Weights = Vec3;

const CENTER: Weights = Vec3::splat(1.0 / 3.0);

pub(super) struct Triangle<'a> {
    pub piece: &'a Piece,
    uvs: [DVec2; 3],
    colors: [Vec4; 3],
}

impl Mesh {
    /// The triangle of a piece that has these three vertices.
    pub(super) fn triangle<'a>(&self, piece: &'a Piece, vertices: &[u32]) -> Triangle<'a> {
        let vertices = [0, 1, 2].map(|corner| vertices[corner] as usize);
        Triangle {
            piece,
            uvs: vertices.map(|vertex| self.uv_of(vertex).into()),
            colors: vertices.map(|vertex| self.color_of(piece, vertex).rgba.into()),
        }
    }

    pub(super) fn uv_of(&self, vertex: usize) -> [f64; 2] {
        self.uvs[vertex].unwrap_or_default().map(f64::from)
    }

    pub(super) fn color_of(&self, piece: &Piece, vertex: usize) -> VertexColor {
        let rgba = self.colors[vertex].unwrap_or([1.0; 4]);
        VertexColor { rgba, is_linear: piece.has_linear_colors }
    }

    /// Each triangle's share of a budget of points.
    pub(super) fn points_for_each_triangle(&self, budget: usize) -> usize {
        (budget / (self.indices.len() / 3)).max(1)
    }
}

impl Triangle<'_> {
    pub fn center_uv(&self) -> [f64; 2] {
        self.uv_at(CENTER)
    }

    /// It starts from one corner, so that equal UVs give exactly that UV.
    fn uv_at(&self, point: Weights) -> [f64; 2] {
        let [a, b, c] = self.uvs;
        (a + (b - a) * f64::from(point.y) + (c - a) * f64::from(point.z)).into()
    }

    fn vertex_color_at(&self, point: Weights) -> VertexColor {
        let [a, b, c] = self.colors;
        let rgba = (a + (b - a) * point.y + (c - a) * point.z).into();
        VertexColor { rgba, is_linear: self.piece.has_linear_colors }
    }

    /// The color that a corner is baked with. One that lies in a hole of the texture, whose color nobody
    /// chose, takes that of the nearest of at most `limit` points that shows.
    pub fn corner_color(&self, corner: usize, limit: usize) -> Color {
        const JUST_INSIDE: f32 = 1e-3;
        if !self.shows_at(Vec3::AXES[corner].lerp(CENTER, JUST_INSIDE)) {
            let shown = self.points(limit).filter(|&point| self.shows_at(point));
            if let Some(nearest) = shown.max_by(|a, b| a[corner].total_cmp(&b[corner])) {
                return self.color_at(nearest);
            }
        }
        let material = &self.piece.material;
        let texel = material.texture.as_ref().map_or(Color::WHITE, |texture| {
            texture.texel_for_corner(self.uvs[corner].into(), self.center_uv())
        });
        let rgba = self.colors[corner].into();
        material.shade(texel, VertexColor { rgba, is_linear: self.piece.has_linear_colors })
    }

    pub fn color_at(&self, point: Weights) -> Color {
        let material = &self.piece.material;
        let texture = material.texture.as_ref();
        let texel = texture.map_or(Color::WHITE, |texture| texture.texel_under(self.uv_at(point)));
        material.shade(texel, self.vertex_color_at(point))
    }

    pub fn alpha_at(&self, point: Weights) -> f32 {
        let Some(opacity) = &self.piece.material.opacity else { return 1.0 };
        opacity.alpha_at(self.uv_at(point), self.vertex_color_at(point))
    }

    pub fn shows_at(&self, point: Weights) -> bool {
        let opacity = self.piece.material.opacity.as_ref();
        opacity.is_none_or(|opacity| self.alpha_at(point) >= opacity.cutoff)
    }

    /// Enough points to meet each texel that the triangle covers, but at most `limit`. The first is its center.
    pub fn points(&self, limit: usize) -> impl ExactSizeIterator<Item = Weights> + use<> {
        const POINTS_FOR_EACH_TEXEL: f64 = 8.0;
        // For an alpha that runs between the corners.
        const POINTS_FOR_VERTEX_ALPHA: f64 = 64.0;
        let material = &self.piece.material;
        let alpha_texture = material.opacity.as_ref().and_then(|opacity| opacity.texture.as_ref());
        let mut count = 1.0_f64;
        for texture in material.texture.iter().chain(alpha_texture) {
            count = count.max(self.texels_covered(texture) * POINTS_FOR_EACH_TEXEL);
        }
        let [a, b, c] = self.colors.map(|color| color.w);
        if material.opacity.is_some() && (a != b || a != c) {
            count = count.max(POINTS_FOR_VERTEX_ALPHA);
        }
        (0..(count as usize).min(limit)).map(spread_point)
    }

    /// The longest side counts too, since UVs that lie on one line have no area and still cross texels.
    fn texels_covered(&self, texture: &Texture) -> f64 {
        let size = DVec2::from(texture.size().map(f64::from));
        let [a, b, c] = self.uvs.map(|uv| uv * size);
        let longest_side = a.distance(b).max(b.distance(c)).max(c.distance(a));
        (b - a).perp_dot(c - a).abs() / 2.0 + longest_side
    }
}

/// One of a sequence that is even wherever it is cut off, and falls in step with no pattern of texels.
fn spread_point(number: usize) -> Weights {
    // The inverse of the plastic number and its square, which are for a plane what the golden ratio is for a line.
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let in_square = DVec2::splat(1.0 / 3.0) + STEP * number as f64;
    let [y, z] = in_square.to_array().map(|coordinate| coordinate.fract() as f32);
    // The half of the square that lies outside the triangle is turned onto it.
    if y + z > 1.0 {
        Vec3::new(y + z - 1.0, 1.0 - y, 1.0 - z)
    } else {
        Vec3::new(1.0 - y - z, y, z)
    }
}
