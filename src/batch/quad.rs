//! The geometry of one sprite.

use super::Sprite;
use crate::store::Placement;

/// A sprite's visible rectangle, as left, top, right and bottom.
pub(super) struct Quad {
    /// In texels of the texture.
    pub texels: [u16; 4],
    /// From the origin, scaled but not yet turned.
    edges: [f32; 4],
}

impl Quad {
    /// `None` if a crop leaves nothing visible.
    #[inline(always)]
    pub fn new(sprite: &Sprite, frame: &Placement) -> Option<Self> {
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

    /// The corners, clockwise from the picture's top left.
    #[inline(always)]
    pub fn corners(&self, sprite: &Sprite) -> [[f32; 2]; 4] {
        corners(sprite, self.edges)
    }
}

#[inline(always)]
fn place_edges(sprite: &Sprite, edges: [f32; 4], size: [f32; 2]) -> [f32; 4] {
    std::array::from_fn(|side| {
        let axis = side % 2;
        let edge = if sprite.flips[axis] { size[axis] - edges[side] } else { edges[side] };
        (edge - sprite.origin[axis]) * sprite.scale[axis]
    })
}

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
