//! The vertices of one sprite.

use bytemuck::{Pod, Zeroable};

use super::Sprite;
use crate::color::Mode;
use crate::store::Placement;

/// Added to a vertex's mode number; see `glsl/sprite.vert`.
const SNAP_FLAG: u16 = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: [f32; 2],
    texel: [u16; 2],
    row: u16,
    mode_and_snap: u16,
}

/// `None` if the sprite shows nothing.
#[inline(always)]
pub(super) fn vertices_of(
    sprite: &Sprite,
    frame: &Placement,
    row: u16,
    mode: Mode,
) -> Option<[Vertex; 4]> {
    let Quad { texels: [left, top, right, bottom], edges } = Quad::new(sprite, frame)?;
    let corners = corners(sprite, edges);
    let texels = [[left, top], [right, top], [right, bottom], [left, bottom]];
    let mode_and_snap = mode as u16 + SNAP_FLAG * u16::from(sprite.snap);
    let vertex = |i: usize| Vertex { position: corners[i], texel: texels[i], row, mode_and_snap };
    is_finite(&corners, sprite.z).then(|| std::array::from_fn(vertex))
}

/// An upright sprite's corners each snap by themselves, which keeps abutting tiles together. A turned
/// one's all move with its origin, which keeps its shape.
pub(super) fn anchors_of((sprite, quad): (&Sprite, &[Vertex; 4])) -> [[f32; 3]; 4] {
    let z = if sprite.z.is_finite() { sprite.z } else { 0.0 };
    let by_origin = quad[0].mode_and_snap >= SNAP_FLAG && sprite.rotation != 0.0;
    quad.map(|vertex| if by_origin { sprite.position } else { vertex.position })
        .map(|[x, y]| [x, y, z])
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
    fn new(sprite: &Sprite, frame: &Placement) -> Option<Self> {
        let (mut size, mut edges, mut texels) = (frame.size, frame.visible, frame.texels);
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
