//! The vertices of one sprite.

use bytemuck::{Pod, Zeroable};

use super::Sprite;
use crate::color::{Color, Mode};
use crate::store::{Outline, Spot};

/// A vertex's last key is its mode's number times this, plus its flags.
const MODE_STEP: u16 = 8;
const SNAP_FLAG: u16 = 1;
/// What `glsl/sprite.vert` is told of those.
pub(crate) const VERTEX_NUMBERS: &[(&str, u16)] =
    &[("MODE_STEP", MODE_STEP), ("SNAP_FLAG", SNAP_FLAG)];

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

/// `None` if the sprite shows nothing.
#[inline(always)]
pub(super) fn vertices_of(
    sprite: &Sprite,
    frame: &Outline,
    spot: &Spot,
    row: u16,
    mode: Mode,
) -> Option<[Vertex; 4]> {
    let Quad { texels: [left, top, right, bottom], edges } = Quad::new(sprite, frame, spot.texels)?;
    let corners = corners(sprite, edges);
    let texels = [[left, top], [right, top], [right, bottom], [left, bottom]];
    let bits = mode as u16 * MODE_STEP + SNAP_FLAG * u16::from(sprite.snap);
    let vertex =
        |i: usize| Vertex { position: corners[i], keys: [texels[i][0], texels[i][1], row, bits] };
    is_finite(&corners, sprite.z).then(|| std::array::from_fn(vertex))
}

/// An upright sprite's corners each snap by themselves, which keeps abutting tiles together. A turned
/// one's all move with its origin, which keeps its shape.
pub(super) fn anchors_of((sprite, quad): (&Sprite, &[Vertex; 4])) -> [Anchor; 4] {
    let z = if sprite.z.is_finite() { sprite.z } else { 0.0 };
    let by_origin = quad[0].keys[3] & SNAP_FLAG != 0 && sprite.rotation != 0.0;
    quad.map(|vertex| if by_origin { sprite.position } else { vertex.position })
        .map(|[x, y]| Anchor { point: [x, y, z] })
}

#[inline(always)]
fn is_finite(corners: &[[f32; 2]; 4], z: f32) -> bool {
    // Opposite corners involve all four edges, and any infinity or NaN survives the sum.
    let ([x0, y0], [x2, y2]) = (corners[0], corners[2]);
    ((x0 + y0) + (x2 + y2) + z).is_finite()
}

/// A sprite's visible rectangle, as left, top, right and bottom.
struct Quad {
    /// In texels of the texture.
    texels: [u16; 4],
    /// From the origin, scaled but not yet turned.
    edges: [f32; 4],
}

impl Quad {
    /// `None` if a crop leaves nothing visible.
    #[inline(always)]
    fn new(sprite: &Sprite, frame: &Outline, mut texels: [u16; 4]) -> Option<Self> {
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
        Some(Self { texels, edges: place_edges(sprite, edges, size) })
    }
}

#[inline(always)]
fn place_edges(sprite: &Sprite, mut edges: [f32; 4], size: [f32; 2]) -> [f32; 4] {
    if sprite.flips != [false; 2] {
        edges = std::array::from_fn(|side| {
            if sprite.flips[side % 2] { size[side % 2] - edges[side] } else { edges[side] }
        });
    }
    std::array::from_fn(|side| (edges[side] - sprite.origin[side % 2]) * sprite.scale[side % 2])
}

/// Clockwise from the picture's top left.
#[inline(always)]
fn corners(sprite: &Sprite, [left, top, right, bottom]: [f32; 4]) -> [[f32; 2]; 4] {
    let [x, y] = sprite.position;
    if sprite.rotation == 0.0 {
        let [left, top, right, bottom] = [left + x, top + y, right + x, bottom + y];
        return [[left, top], [right, top], [right, bottom], [left, bottom]];
    }
    let (sin, cos) = sprite.rotation.sin_cos();
    [[left, top], [right, top], [right, bottom], [left, bottom]]
        .map(|[dx, dy]| [x + (dx * cos - dy * sin), y + (dx * sin + dy * cos)])
}
