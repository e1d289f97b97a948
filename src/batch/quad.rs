//! The geometry of one sprite: which texels it shows, and where its corners are in the world.
//!
//! A rectangle here is its left, top, right and bottom edges. Corners go clockwise from the picture's top
//! left.

use super::Sprite;
use crate::store::Outline;

pub(super) type Corners = [[f32; 2]; 4];

/// The part of a frame that a sprite shows: its visible pixels, within any crop.
pub(super) struct Quad {
    /// In the texture.
    pub texels: [u16; 4],
    /// The same rectangle within the frame. A crop counts as the whole frame.
    edges: [f32; 4],
    frame_size: [f32; 2],
}

impl Quad {
    /// All of a frame's visible pixels, which are at `texels`.
    #[inline(always)]
    pub fn new(outline: &Outline, texels: [u16; 4]) -> Self {
        Self { texels, edges: outline.visible, frame_size: outline.size }
    }

    /// `None` if the crop leaves no visible pixel.
    #[inline(always)]
    pub fn cropped(mut self, [x, y, width, height]: [u16; 4]) -> Option<Self> {
        for (axis, start, length) in [(0, x, width), (1, y, height)] {
            // Left and right, or top and bottom.
            let near = axis;
            let far = axis + 2;
            let crop_start = f32::from(start);
            let crop_end = (crop_start + f32::from(length)).min(self.frame_size[axis]);
            let shown_start = self.edges[near].max(crop_start);
            let shown_end = self.edges[far].min(crop_end);
            if shown_start >= shown_end {
                return None;
            }
            self.texels[near] += (shown_start - self.edges[near]) as u16;
            self.texels[far] -= (self.edges[far] - shown_end) as u16;
            self.edges[near] = shown_start - crop_start;
            self.edges[far] = shown_end - crop_start;
            self.frame_size[axis] = crop_end - crop_start;
        }
        Some(self)
    }

    /// How many transparent texels of the frame lie past each side.
    #[inline(always)]
    pub fn trimmed(&self) -> [u16; 4] {
        let [left, top, right, bottom] = self.edges;
        let [width, height] = self.frame_size;
        [left, top, width - right, height - bottom].map(|texels| texels as u16)
    }

    /// The edges from the sprite's origin, flipped and scaled but not yet rotated. Where the sprite is
    /// mirrored, the picture's left edge lies right of its right one.
    #[inline(always)]
    pub fn local_edges(&self, sprite: &Sprite) -> [f32; 4] {
        let [mut left, mut top, mut right, mut bottom] = self.edges;
        // One test passes over both flips for most sprites.
        if sprite.flips != [false; 2] {
            let [width, height] = self.frame_size;
            if sprite.get_flip_x() {
                left = width - left;
                right = width - right;
            }
            if sprite.get_flip_y() {
                top = height - top;
                bottom = height - bottom;
            }
        }
        let [origin_x, origin_y] = sprite.origin;
        let [scale_x, scale_y] = sprite.scale;
        [
            (left - origin_x) * scale_x,
            (top - origin_y) * scale_y,
            (right - origin_x) * scale_x,
            (bottom - origin_y) * scale_y,
        ]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rotation {
    sin: f32,
    cos: f32,
}

impl Rotation {
    /// Quarter turns are made exact, so that tiles which are turned by them still abut.
    pub fn new(radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        if (sin * cos).abs() < 1e-5 {
            return Self { sin: sin.round(), cos: cos.round() };
        }
        Self { sin, cos }
    }

    /// Whether it is a whole number of quarter turns.
    pub fn is_axis_aligned(self) -> bool {
        self.sin * self.cos == 0.0
    }

    pub fn inverse(self) -> Self {
        Self { sin: -self.sin, cos: self.cos }
    }

    pub fn apply(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x * self.cos - y * self.sin, x * self.sin + y * self.cos]
    }

    /// Where one texel across and one down lead, in the world, for a sprite that is rotated so.
    pub fn texel_axes(self, sprite: &Sprite) -> [f32; 4] {
        let [scale_x, scale_y] = sprite.scale;
        let across = if sprite.get_flip_x() { -scale_x } else { scale_x };
        let down = if sprite.get_flip_y() { -scale_y } else { scale_y };
        [across * self.cos, across * self.sin, -down * self.sin, down * self.cos]
    }
}

#[inline(always)]
pub(super) fn corners_of<T: Copy>([left, top, right, bottom]: [T; 4]) -> [[T; 2]; 4] {
    [[left, top], [right, top], [right, bottom], [left, bottom]]
}

#[inline(always)]
pub(super) fn unrotated_corners([x, y]: [f32; 2], [left, top, right, bottom]: [f32; 4]) -> Corners {
    corners_of([left + x, top + y, right + x, bottom + y])
}

#[inline(always)]
pub(super) fn rotated_corners([x, y]: [f32; 2], edges: [f32; 4], rotation: Rotation) -> Corners {
    corners_of(edges).map(|corner| {
        let [offset_x, offset_y] = rotation.apply(corner);
        [x + offset_x, y + offset_y]
    })
}

/// Moves each edge away from the opposite one by `margin`, or by the distance between them if that is less.
/// So a quad with no area keeps none.
#[inline(always)]
pub(super) fn grown([left, top, right, bottom]: [f32; 4], margin: f32) -> [f32; 4] {
    let outward_x = (right - left).clamp(-margin, margin);
    let outward_y = (bottom - top).clamp(-margin, margin);
    [left - outward_x, top - outward_y, right + outward_x, bottom + outward_y]
}
