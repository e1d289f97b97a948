//! The vertices of one sprite.

use bytemuck::{Pod, Zeroable};

use super::Sprite;
use crate::color::{Color, Mode};
use crate::store::Outline;

/// A vertex's last key is its mode's number times this, plus its flags.
const MODE_STEP: u16 = 8;
const SNAP_FLAG: u16 = 1;
/// Turned by other than quarter turns.
const SLANTED_FLAG: u16 = 2;
const ADDITIVE_FLAG: u16 = 4;
/// What `glsl/sprite.vert` is told of those.
pub(crate) const VERTEX_NUMBERS: &[(&str, u16)] = &[
    ("MODE_STEP", MODE_STEP),
    ("SNAP_FLAG", SNAP_FLAG),
    ("SLANTED_FLAG", SLANTED_FLAG),
    ("ADDITIVE_FLAG", ADDITIVE_FLAG),
];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: [f32; 2],
    /// The texel's column and line, the row, and the mode with its flags.
    pub keys: [u16; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Effects {
    pub tint: Color,
    pub flash: Color,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Anchor {
    /// The point to snap by, and z.
    pub point: [f32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FilterBounds {
    /// One texel across and one down, in the world.
    pub axes: [f32; 4],
    pub texels: [u16; 4],
    /// How many transparent texels of the frame lie past each side.
    pub trimmed: [u16; 4],
}

/// A sprite's visible rectangle, as left, top, right and bottom.
pub(super) struct Quad {
    /// In texels of the texture.
    texels: [u16; 4],
    /// Within the frame, as cropped.
    edges: [f32; 4],
    size: [f32; 2],
}

impl Quad {
    /// `None` if a crop leaves nothing visible.
    #[inline(always)]
    pub fn new(sprite: &Sprite, frame: &Outline, mut texels: [u16; 4]) -> Option<Self> {
        let (mut size, mut edges) = (frame.size, frame.visible);
        if sprite.is_cropped {
            for axis in [0, 1] {
                let start = f32::from(sprite.crop[axis]);
                let end = (start + f32::from(sprite.crop[axis + 2])).min(size[axis]);
                let (near, far) = (edges[axis].max(start), edges[axis + 2].min(end));
                if near >= far {
                    return None;
                }
                texels[axis] += (near - edges[axis]) as u16;
                texels[axis + 2] -= (edges[axis + 2] - far) as u16;
                (edges[axis], edges[axis + 2], size[axis]) =
                    (near - start, far - start, end - start);
            }
        }
        Some(Self { texels, edges, size })
    }

    /// The edges from the origin, scaled but not yet turned.
    #[inline(always)]
    pub fn placed_edges(&self, sprite: &Sprite) -> [f32; 4] {
        let mut edges = self.edges;
        if sprite.flips != [false; 2] {
            edges = std::array::from_fn(|side| {
                if sprite.flips[side % 2] { self.size[side % 2] - edges[side] } else { edges[side] }
            });
        }
        std::array::from_fn(|side| (edges[side] - sprite.origin[side % 2]) * sprite.scale[side % 2])
    }

    /// Returns whether all corners are finite.
    #[inline(always)]
    pub fn write(
        &self,
        sprite: &Sprite,
        corners: [[f32; 2]; 4],
        (row, mode): (u16, Mode),
        is_slanted: bool,
        out: &mut [Vertex; 4],
    ) -> bool {
        let [left, top, right, bottom] = self.texels;
        let texels = [[left, top], [right, top], [right, bottom], [left, bottom]];
        let flags = SNAP_FLAG * u16::from(sprite.snap)
            + SLANTED_FLAG * u16::from(is_slanted)
            + ADDITIVE_FLAG * u16::from(sprite.additive);
        let vertex = |i: usize| Vertex {
            position: corners[i],
            keys: [texels[i][0], texels[i][1], row, mode as u16 * MODE_STEP + flags],
        };
        *out = [vertex(0), vertex(1), vertex(2), vertex(3)];
        // Opposite corners involve all four edges, and any infinity or NaN survives the sum.
        let ([x0, y0], [x2, y2]) = (corners[0], corners[2]);
        ((x0 + y0) + (x2 + y2) + sprite.z).is_finite()
    }

    #[inline(always)]
    pub fn filter_bounds(&self, sprite: &Sprite) -> FilterBounds {
        let ([left, top, right, bottom], [sin, cos]) = (self.edges, turn(sprite.rotation));
        let [across, down] = [0, 1]
            .map(|axis| if sprite.flips[axis] { -sprite.scale[axis] } else { sprite.scale[axis] });
        let trimmed =
            [left, top, self.size[0] - right, self.size[1] - bottom].map(|texels| texels as u16);
        FilterBounds {
            axes: [across * cos, across * sin, -down * sin, down * cos],
            texels: self.texels,
            trimmed,
        }
    }
}

/// The sine and the cosine. Those of a quarter turn are exact, so that turned tiles still abut.
pub(super) fn turn(radians: f32) -> [f32; 2] {
    let (sin, cos) = radians.sin_cos();
    if (sin * cos).abs() < 1e-5 { [sin.round(), cos.round()] } else { [sin, cos] }
}

/// Clockwise from the picture's top left.
#[inline(always)]
pub(super) fn upright_corners(
    [x, y]: [f32; 2],
    [left, top, right, bottom]: [f32; 4],
) -> [[f32; 2]; 4] {
    let [left, top, right, bottom] = [left + x, top + y, right + x, bottom + y];
    [[left, top], [right, top], [right, bottom], [left, bottom]]
}

/// As `upright_corners`, with each edge moved out by `overlap`.
pub(super) fn turned_corners(
    [x, y]: [f32; 2],
    edges: [f32; 4],
    [sin, cos]: [f32; 2],
    overlap: f32,
) -> [[f32; 2]; 4] {
    let outward = |side: usize| edges[side] - edges[(side + 2) % 4];
    let edges = std::array::from_fn(|side| edges[side] + outward(side).clamp(-overlap, overlap));
    upright_corners([0.0; 2], edges)
        .map(|[dx, dy]| [x + (dx * cos - dy * sin), y + (dx * sin + dy * cos)])
}

/// An upright sprite's corners each snap by themselves, which keeps abutting tiles together. A slanted
/// one's all move with its origin, which keeps its shape.
pub(super) fn anchors_of((sprite, quad): (&Sprite, &[Vertex; 4])) -> [Anchor; 4] {
    let z = if sprite.z.is_finite() { sprite.z } else { 0.0 };
    let by_origin = quad[0].keys[3] & (SNAP_FLAG | SLANTED_FLAG) == SNAP_FLAG | SLANTED_FLAG;
    quad.map(|vertex| if by_origin { sprite.position } else { vertex.position })
        .map(|[x, y]| Anchor { point: [x, y, z] })
}
