//! Works out what a pass's effect is told of each corner of a sprite.

use super::Sprite;
use super::quad::{Quad, corners_of};
use super::resolve::Resolved;
use super::streams::{EffectInputs, HALF_TURN_FLAG, QUARTER_TURN_FLAG, Vertex};
use crate::sheet::Region;

/// How a frame lies in its sheet's image.
struct InSheet {
    /// Where its top left is, or would be had a packer not trimmed it.
    top_left: [f32; 2],
    /// Where one texel across leads. One down is a quarter turn on from that.
    across: [f32; 2],
}

impl InSheet {
    /// A host's texture is one frame.
    const WHOLE: Self = Self { top_left: [0.0; 2], across: [1.0, 0.0] };

    fn of(region: &Region) -> Self {
        let [first, second, ..] = region.corners();
        let across =
            [0, 1].map(|axis| f32::from(second.in_sheet[axis].cmp(&first.in_sheet[axis]) as i8));
        let from_first = Self { top_left: first.in_sheet.map(|texels| texels as f32), across };
        Self {
            top_left: from_first.place_of(first.in_frame.map(|texels| -(texels as f32))),
            across,
        }
    }

    fn place_of(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [left, top] = self.top_left;
        let [cos, sin] = self.across;
        [left + x * cos - y * sin, top + x * sin + y * cos]
    }

    fn turn_flags(&self) -> u16 {
        let [cos, sin] = self.across;
        QUARTER_TURN_FLAG * u16::from(cos == 0.0) + HALF_TURN_FLAG * u16::from(cos + sin < 0.0)
    }
}

/// Also adds to the vertices' flags how the frame is turned in its sheet.
pub(super) fn effect_inputs_of(
    sprite: &Sprite,
    resolved: &Resolved,
    quad: &Quad,
    vertices: &mut [Vertex; 4],
) -> [EffectInputs; 4] {
    let region = resolved.sheet.region(sprite.frame.index());
    let in_sheet = region.map_or(InSheet::WHOLE, InSheet::of);
    for vertex in &mut *vertices {
        vertex.lookup.add_flags(in_sheet.turn_flags());
    }

    let [crop_x, crop_y, _, _] = sprite.crop.map(f32::from);
    let [width, height] = quad.frame_size;
    let corners = corners_of(quad.edges);
    std::array::from_fn(|corner| {
        let [world_x, world_y] = vertices[corner].position;
        let [x, y] = corners[corner];
        let [sheet_x, sheet_y] = in_sheet.place_of([crop_x + x, crop_y + y]);
        EffectInputs {
            places: [world_x, world_y, sheet_x, sheet_y],
            params: sprite.params,
            frame: [x, y, width, height].map(|texels| texels as u16),
        }
    })
}
