//! Decides how a pass draws sprites on this device: with which filter, and which shader.

use super::capabilities::Capabilities;
use super::device::Device;
use super::guard::Guard;
use super::pass::{Depth, Drawing, Filter, Pass};
use super::target::{Target, has_depth_buffer};
use super::uniforms::Uniforms;
use super::variant::{Define, Variant};
use crate::batch::{DrawList, Filtering, View};
use crate::color::Mode;
use crate::store::Store;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    device: &'a Device,
    pass: &'a Pass,
    pub filter: Filter,
    /// Whether a cutout batch is drawn in reverse.
    pub front_to_back: bool,
    is_linear: bool,
    is_affine: bool,
    allows_cutout: bool,
    /// Whether four lookups only fit for one mode at a time.
    is_mode_by_mode: bool,
}

/// What a batch asks of a shader.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    only_mode: Option<Mode>,
    has_effects: bool,
    pub is_cutout: bool,
    shrinks: bool,
}

impl<'a> Plan<'a> {
    pub fn new(guard: &Guard<'a>, pass: &'a Pass, is_linear: bool) -> Self {
        let device = guard.device;
        let has = device.capabilities;
        let filter = filter_for(&has, pass, is_linear);
        let keeps_cutouts = pass.keeps_cutouts() && filter == Filter::Nearest;
        let front_to_back = pass.front_to_back
            && keeps_cutouts
            && pass.is_affine()
            && pass.depth_for(Drawing::Sprites) == Depth::Off
            && has_depth_buffer(device);
        let is_affine = pass.is_affine() && !is_linear && has.interpolation_qualifiers();
        // Tile-based GPUs blend for free and may discard slowly. They are mostly ES, or Apple's.
        let allows_cutout =
            front_to_back || keeps_cutouts && is_affine && !cfg!(target_vendor = "apple");
        let is_mode_by_mode = filter != Filter::Nearest && has.short_shaders;
        Self {
            device,
            pass,
            filter,
            front_to_back,
            is_linear,
            is_affine,
            allows_cutout,
            is_mode_by_mode,
        }
    }

    pub fn view(&self, target: &Target, max_rows: u32) -> View {
        let filtering = match self.filter {
            Filter::Nearest => Filtering::Off,
            _ if self.is_mode_by_mode => Filtering::ModeByMode,
            _ => Filtering::On,
        };
        // The rasterizer's rounding, as a power of two so that a zoom seldom changes it.
        let rounding = 0.5f32.powi(self.device.capabilities.subpixel_bits.clamp(6, 8) as i32);
        let overlap = (rounding / target.least_zoom()).log2().ceil().exp2();
        let overlap = if self.pass.is_affine() && overlap.is_finite() { overlap } else { 0.0 };
        View { max_rows, filtering, is_slanted: !target.is_axis_aligned(), overlap }
    }

    pub fn needs(&self, list: &DrawList, store: &Store, target: &Target) -> Needs {
        Needs {
            only_mode: list.only_mode(),
            has_effects: list.facts.has_effects,
            is_cutout: self.allows_cutout && list.is_cutout(store),
            shrinks: !self.pass.is_affine() || list.facts.density > target.least_zoom() * 1.001,
        }
    }

    /// For a run whose first sprite has `mode`.
    pub fn variant(&self, needs: Needs, mode: Mode) -> Variant {
        // Linear output is rare enough to go without a variant for each mode.
        let mode = if self.is_mode_by_mode {
            Some(mode)
        } else {
            needs.only_mode.filter(|_| !self.is_linear)
        };
        let filters = self.filter != Filter::Nearest;
        Variant::for_sprites(mode)
            .with(Define::EFFECTS, needs.has_effects)
            .with(Define::LINEAR, self.is_linear)
            .with(Define::AFFINE, self.is_affine)
            .with(Define::CUTOUT, needs.is_cutout)
            .with(Define::GRADE, self.pass.color_matrix.is_some())
            .with(Define::FILTER, filters)
            .with(
                Define::SHRINKS,
                filters && needs.shrinks && self.device.capabilities.has_modern_glsl(),
            )
    }

    /// What any batch of these modes can get, with repeats.
    pub fn every_variant(self, modes: &[Mode]) -> impl Iterator<Item = Variant> {
        let is_mixed = modes.len() > 1;
        let variant = move |mode: Mode, choices: u8| {
            let [mixes, has_effects, is_cutout, shrinks] =
                [1, 2, 4, 8].map(|bit| choices & bit != 0);
            let is_cutout = is_cutout && self.allows_cutout && !has_effects;
            let (only_mode, shrinks) =
                (Some(mode).filter(|_| !(mixes && is_mixed)), shrinks || !self.pass.is_affine());
            self.variant(Needs { only_mode, has_effects, is_cutout, shrinks }, mode)
        };
        modes.iter().flat_map(move |&mode| (0..16).map(move |choices| variant(mode, choices)))
    }

    pub fn set_uniforms(&self, program: &Uniforms, variant: Variant, target: &Target, view: View) {
        let (device, [width, height]) = (self.device, target.size);
        program.u_matrix.set(device, target.matrix);
        program.u_to_pixels.set(
            device,
            [width / 2.0, if self.pass.flip_y { height / 2.0 } else { -height / 2.0 }],
        );
        program.u_is_axis_aligned.set(device, f32::from(!view.is_slanted));
        // More than the rasterizer and the texture unit round away, and too little to see.
        let margin = 0.5f32.powi(device.capabilities.subpixel_bits.clamp(4, 5) as i32);
        program
            .u_edge_margin
            .set(device, if view.is_slanted || variant.has(Define::FILTER) { 0.0 } else { margin });
        program.u_footprints.set(
            device,
            [
                if self.filter == Filter::Linear { 1.0 } else { 1e-3 },
                if variant.has(Define::SHRINKS) { 4.0 } else { 1.0 },
            ],
        );
        program.set_grade(device, self.pass);
    }
}

pub(super) fn filter_for(caps: &Capabilities, pass: &Pass, is_linear: bool) -> Filter {
    let is_too_long = caps.short_shaders && (is_linear || pass.color_matrix.is_some());
    if caps.precise_fragments && !is_too_long { pass.filter } else { Filter::Nearest }
}
