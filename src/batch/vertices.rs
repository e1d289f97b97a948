//! The second step of compiling: writes a resolved sprite's four vertices.
//!
//! A vertex is split over several streams, each a buffer of its own, so that a batch sends only what its
//! sprites and its pass use. A stream is either empty, or has an item for every sprite. A sprite's items
//! depend on no other sprite.

use bytemuck::{Pod, Zeroable};

use super::Sprite;
use super::quad::{Corners, Quad, Rotation, corners_of, grown, rotated_corners, unrotated_corners};
use super::resolve::Resolved;
use super::view::{Filtering, View};
use crate::color::Color;

const SNAP_FLAG: u16 = 1;
/// The sprite is rotated by other than quarter turns.
const OFF_AXIS_FLAG: u16 = 2;
const ADDITIVE_FLAG: u16 = 4;
/// The mode's number is multiplied by this, which is more than all flags together.
const MODE_STEP: u16 = 8;
/// What `glsl/sprite.vert` is told of those.
pub(crate) const VERTEX_NUMBERS: &[(&str, u16)] = &[
    ("SNAP_FLAG", SNAP_FLAG),
    ("OFF_AXIS_FLAG", OFF_AXIS_FLAG),
    ("ADDITIVE_FLAG", ADDITIVE_FLAG),
    ("MODE_STEP", MODE_STEP),
];

/// What every vertex has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: [f32; 2],
    pub lookup: Lookup,
}

/// Four numbers that the shader reads as one attribute.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Lookup {
    /// The corner's place in the texture.
    texel: [u16; 2],
    /// The row's line in the atlas.
    line: u16,
    mode_and_flags: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Anchor {
    /// The point to snap by, and z.
    pub point: [f32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Effects {
    pub tint: Color,
    pub flash: Color,
}

const NO_EFFECTS: Effects = Effects { tint: Color::WHITE, flash: Color::TRANSPARENT };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TexelBox {
    /// The left, top, right and bottom of the texels that the sprite shows.
    pub edges: [u16; 4],
}

/// What a filter needs to find the texels under a pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Footprint {
    /// One texel across and one down, in the world.
    pub axes: [f32; 4],
    /// How many transparent texels of the frame lie past each side of its box.
    pub trimmed: [u16; 4],
}

/// Sprite `i` is item `i` of each stream that is not empty.
#[derive(Default)]
pub(crate) struct Streams {
    pub base: Vec<[Vertex; 4]>,
    /// Empty if every z is 0, and no rotated sprite snaps.
    pub anchors: Vec<[Anchor; 4]>,
    /// Empty if no sprite is tinted, flashed or additive.
    pub effects: Vec<[Effects; 4]>,
    /// Empty unless [`View::needs_boxes`].
    pub boxes: Vec<[TexelBox; 4]>,
    /// Empty unless the pass filters.
    pub footprints: Vec<[Footprint; 4]>,
}

/// What writing found out about a batch.
#[derive(Clone, Copy, Default)]
pub(crate) struct VertexFacts {
    /// Whether any sprite is tinted, flashed or additive.
    pub has_effects: bool,
    pub has_translucent_texels: bool,
    /// Of any sprite, along either of its axes.
    pub least_scale: f32,
    /// Whether any corner depends on [`View::overlap`].
    pub uses_overlap: bool,
}

/// Fills the streams for one batch. Call `write` or `write_nothing` for each sprite, and then `finish`.
pub(super) struct VertexWriter<'a> {
    base: &'a mut [[Vertex; 4]],
    anchors: &'a mut Vec<[Anchor; 4]>,
    effects: &'a mut Vec<[Effects; 4]>,
    boxes: &'a mut Vec<[TexelBox; 4]>,
    footprints: &'a mut [[Footprint; 4]],
    view: View,
    // The rest is what has been seen of the sprites so far.
    has_translucent_texels: bool,
    uses_overlap: bool,
    snaps_by_origin: bool,
    /// The bits of every z, or-ed together, which is quicker than comparing each with 0.
    z_bits: u32,
    /// Along x and along y. Both are compared in one instruction.
    least_scales: [f32; 2],
}

// These run for each sprite of each frame, and calls between them would show in the benchmark.
impl<'a> VertexWriter<'a> {
    #[inline(always)]
    pub fn new(streams: &'a mut Streams, sprite_count: usize, view: View) -> Self {
        let Streams { base, anchors, effects, boxes, footprints } = streams;
        // Every item of the base is written again, so the old ones need no clearing.
        base.resize(sprite_count, Zeroable::zeroed());
        anchors.clear();
        effects.clear();
        boxes.clear();
        footprints.clear();
        if view.filtering != Filtering::Off {
            footprints.resize(sprite_count, Zeroable::zeroed());
        }
        Self {
            base: &mut base[..sprite_count],
            anchors,
            effects,
            boxes,
            footprints,
            view,
            has_translucent_texels: false,
            uses_overlap: false,
            snaps_by_origin: false,
            z_bits: 0,
            least_scales: [f32::INFINITY; 2],
        }
    }

    /// Gives a sprite a quad with no area.
    #[inline(always)]
    pub fn write_nothing(&mut self, index: usize) {
        self.base[index] = Zeroable::zeroed();
    }

    #[inline(always)]
    pub fn write(&mut self, index: usize, sprite: &Sprite, resolved: &Resolved) {
        let whole = Quad::new(resolved.outline, resolved.spot.texels);
        if !sprite.is_cropped {
            self.write_quad(index, sprite, resolved, &whole);
        } else if let Some(cropped) = whole.cropped(sprite.crop) {
            self.write_quad(index, sprite, resolved, &cropped);
        } else {
            self.write_nothing(index);
        }
    }

    #[inline(always)]
    fn write_quad(&mut self, index: usize, sprite: &Sprite, resolved: &Resolved, quad: &Quad) {
        let Placement { corners, is_axis_aligned } = self.place(sprite, quad, resolved);
        if !is_finite(&corners, sprite.z) {
            return self.write_nothing(index);
        }
        let mode_and_flags = resolved.mode as u16 * MODE_STEP
            + SNAP_FLAG * u16::from(sprite.snap)
            + OFF_AXIS_FLAG * u16::from(!is_axis_aligned)
            + ADDITIVE_FLAG * u16::from(sprite.additive);
        let texels = corners_of(quad.texels);
        let vertex = |corner: usize| Vertex {
            position: corners[corner],
            lookup: Lookup { texel: texels[corner], line: resolved.line, mode_and_flags },
        };
        self.base[index] = [vertex(0), vertex(1), vertex(2), vertex(3)];

        if sprite.has_effects() {
            // The first sprite that has any starts the stream.
            if self.effects.is_empty() {
                self.effects.resize(self.base.len(), [NO_EFFECTS; 4]);
            }
            self.effects[index] = [Effects { tint: sprite.tint, flash: sprite.flash }; 4];
        }
        if let Some(footprints) = self.footprints.get_mut(index) {
            let axes = Rotation::new(sprite.rotation).texel_axes(sprite);
            *footprints = [Footprint { axes, trimmed: quad.trimmed() }; 4];
        }
        self.note_facts(sprite, resolved);
    }

    /// Writes the streams that only the whole batch shows a need for. They follow from the base.
    #[inline(always)]
    pub fn finish(self, sprites: &[Sprite]) -> VertexFacts {
        if self.z_bits != 0 || self.snaps_by_origin {
            let quads = sprites.iter().zip(&*self.base);
            self.anchors.extend(quads.map(|(sprite, vertices)| anchors_of(sprite, vertices)));
        }
        let [least_x, least_y] = self.least_scales;
        let least_scale = least_x.min(least_y);
        if self.view.needs_boxes(least_scale) {
            self.boxes.extend(self.base.iter().map(|vertices| [box_of(vertices); 4]));
        }
        VertexFacts {
            has_effects: !self.effects.is_empty(),
            has_translucent_texels: self.has_translucent_texels,
            least_scale,
            uses_overlap: self.uses_overlap,
        }
    }

    #[inline(always)]
    fn place(&mut self, sprite: &Sprite, quad: &Quad, resolved: &Resolved) -> Placement {
        let mut edges = quad.local_edges(sprite);
        if sprite.rotation == 0.0 && self.view.is_axis_aligned {
            let corners = unrotated_corners(sprite.position, edges);
            return Placement { corners, is_axis_aligned: true };
        }
        let rotation = Rotation::new(sprite.rotation);
        let is_axis_aligned = rotation.is_axis_aligned();
        self.snaps_by_origin |= sprite.snap && !is_axis_aligned;
        let may_leave_gaps = !(is_axis_aligned && self.view.is_axis_aligned);
        // An overlap of translucent tiles shows as much as a gap does, so they get none unless they snap.
        let is_opaque =
            !resolved.outline.is_translucent && sprite.tint.a == 255 && !sprite.additive;
        if may_leave_gaps && (is_opaque || sprite.snap) {
            edges = grown(edges, self.view.overlap);
            self.uses_overlap = true;
        }
        Placement { corners: rotated_corners(sprite.position, edges, rotation), is_axis_aligned }
    }

    #[inline(always)]
    fn note_facts(&mut self, sprite: &Sprite, resolved: &Resolved) {
        self.has_translucent_texels |= resolved.outline.is_translucent;
        self.z_bits |= sprite.z.to_bits();
        for (least, scale) in self.least_scales.iter_mut().zip(sprite.scale) {
            // `f32::min` would also handle NaN, at a cost, and none gets this far.
            *least = if *least < scale.abs() { *least } else { scale.abs() };
        }
    }
}

/// Where a sprite's quad lies in the world.
struct Placement {
    corners: Corners,
    /// Whether its edges lie along the world's axes.
    is_axis_aligned: bool,
}

#[inline(always)]
fn is_finite(corners: &Corners, z: f32) -> bool {
    // Opposite corners involve all four edges, and any infinity or NaN survives the sum.
    let [[left, top], _, [right, bottom], _] = *corners;
    ((left + top) + (right + bottom) + z).is_finite()
}

/// An axis-aligned sprite's corners each snap by themselves, which keeps abutting tiles together. Any other
/// sprite's corners all move with its origin, which keeps its shape.
fn anchors_of(sprite: &Sprite, vertices: &[Vertex; 4]) -> [Anchor; 4] {
    let flags = vertices[0].lookup.mode_and_flags;
    let snaps_by_origin = flags & SNAP_FLAG != 0 && flags & OFF_AXIS_FLAG != 0;
    let z = if sprite.z.is_finite() { sprite.z } else { 0.0 };
    vertices.map(|vertex| {
        let [x, y] = if snaps_by_origin { sprite.position } else { vertex.position };
        Anchor { point: [x, y, z] }
    })
}

fn box_of([top_left, _, bottom_right, _]: &[Vertex; 4]) -> TexelBox {
    let [left, top] = top_left.lookup.texel;
    let [right, bottom] = bottom_right.lookup.texel;
    TexelBox { edges: [left, top, right, bottom] }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;
    use crate::store::{Source, Spot};
    use crate::{Image, Mode, Sheet, Store};

    /// Writes changed sprites of an 8 x 8 frame whose visible pixels are 2..6 across and 1..3 down.
    fn written(view: View, changes: &[fn(Sprite) -> Sprite]) -> Streams {
        let is_visible = |x, y| (2..6).contains(&x) && (1..3).contains(&y);
        let pixel = |x, y| Color::WHITE.with_alpha(255 * u8::from(is_visible(x, y)));
        let mut store = Store::new();
        let art = Sheet::new(Image::from_fn(8, 8, pixel).unwrap(), Mode::RedKey).unwrap();
        let sheet = store.add_sheet(art).unwrap();
        let resolved = Resolved {
            outline: &store.stored_sheet(sheet).unwrap().frames[0],
            spot: &Spot { source: Source::Host(sheet), texels: [50, 70, 54, 72] },
            line: 9,
            mode: Mode::RedKey,
        };
        let sprites: Vec<_> =
            changes.iter().map(|change| change(Sprite::new(sheet.frame(0)))).collect();
        let mut streams = Streams::default();
        let mut writer = VertexWriter::new(&mut streams, sprites.len(), view);
        for (index, sprite) in sprites.iter().enumerate() {
            writer.write(index, sprite, &resolved);
        }
        writer.finish(&sprites);
        streams
    }

    #[test]
    fn corners_follow_the_crop_the_flips_and_the_transform() {
        let streams = written(
            View::PLAIN,
            &[
                |sprite| sprite.at([10.0, 20.0]).origin([1.0, 1.0]).scale([2.0, 3.0]),
                |sprite| sprite.flip_y(true),
                |sprite| sprite.crop([3, 0, 2, 2]),
                |sprite| sprite.rotation(FRAC_PI_2),
                |sprite| sprite.crop([0, 4, 8, 4]),
                |sprite| sprite.at([f32::NAN, 0.0]),
            ],
        );
        let corners = |index: usize| streams.base[index].map(|vertex| vertex.position);
        assert_eq!(corners(0), corners_of([12.0, 20.0, 20.0, 26.0]));
        assert_eq!(corners(1), corners_of([2.0, 7.0, 6.0, 5.0]));
        assert_eq!(corners(2), corners_of([0.0, 1.0, 2.0, 2.0]));
        assert_eq!(box_of(&streams.base[2]).edges, [51, 70, 53, 71]);
        assert_eq!(corners(3), [[-1.0, 2.0], [-1.0, 6.0], [-3.0, 6.0], [-3.0, 2.0]]);
        assert_eq!([corners(4), corners(5)], [[[0.0; 2]; 4]; 2]);
        assert_eq!(streams.base[0][0].lookup.line, 9);
    }

    #[test]
    fn a_stream_is_written_only_where_it_is_needed_and_then_for_every_sprite() {
        let lengths = |view, change| {
            let Streams { anchors, effects, boxes, footprints, .. } =
                written(view, &[|same| same, change]);
            [anchors.len(), effects.len(), boxes.len(), footprints.len()]
        };
        let multisampled = View { may_be_multisampled: true, ..View::PLAIN };
        let filtered = View { filtering: Filtering::On, ..View::PLAIN };
        assert_eq!(lengths(View::PLAIN, |sprite| sprite.snap(true).scale([0.1; 2])), [0; 4]);
        assert_eq!(lengths(View::PLAIN, |sprite| sprite.z(0.5)), [2, 0, 0, 0]);
        assert_eq!(lengths(View::PLAIN, |sprite| sprite.additive(true)), [0, 2, 0, 0]);
        assert_eq!(lengths(multisampled, |sprite| sprite.scale([-1.0, 1.0])), [0; 4]);
        assert_eq!(lengths(multisampled, |sprite| sprite.scale([1.0, 0.9])), [0, 0, 2, 0]);
        assert_eq!(lengths(filtered, |same| same), [0, 0, 2, 2]);
    }
}
