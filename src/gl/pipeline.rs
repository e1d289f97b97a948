//! The table of state: what uploads and draws need, on which contexts.

use glow::HasContext;

use super::guard::{Guard, Setup};
use super::pass::{Depth, Drawing, Pass};
use super::platform::NO_OBJECT;
use super::queries::Scalar;
#[cfg(not(target_family = "wasm"))]
use super::state::NativeState;
use super::state::{Binding, BlendFactors, State};
use super::target::{Target, has_depth_buffer, writes_linear};
use crate::color::oklab::srgb_to_linear;
use crate::error::{Result, invalid};

// Names that glow lacks.
const ALPHA_TEST: u32 = 0x0bc0;
const POLYGON_STIPPLE: u32 = 0x0b42;
const DEPTH_BOUNDS_TEST: u32 = 0x8890;

/// Premultiplied color over the target.
const OVER: BlendFactors = BlendFactors {
    source_rgb: glow::ONE,
    target_rgb: glow::ONE_MINUS_SRC_ALPHA,
    source_alpha: glow::ONE,
    target_alpha: glow::ONE_MINUS_SRC_ALPHA,
};
/// The target times the color, as far as that is opaque. The target's alpha stays.
const MULTIPLY: BlendFactors = BlendFactors {
    source_rgb: glow::DST_COLOR,
    target_rgb: glow::ONE_MINUS_SRC_ALPHA,
    source_alpha: glow::ZERO,
    target_alpha: glow::ONE,
};

impl Guard<'_> {
    /// Makes texture uploads read tightly packed bytes, unchanged, from our memory.
    pub fn prepare_unpacking(&mut self) {
        self.once(Setup::PrepareUnpacking, |guard| {
            let caps = &guard.device.capabilities;
            let is_web = cfg!(target_family = "wasm");
            for (exists, name, value) in [
                (true, Scalar::UNPACK_ALIGNMENT, 4),
                (caps.unpack_subimage, Scalar::UNPACK_ROW_LENGTH, 0),
                (caps.unpack_subimage, Scalar::UNPACK_SKIP_ROWS, 0),
                (caps.unpack_subimage, Scalar::UNPACK_SKIP_PIXELS, 0),
                (is_web, Scalar::WEBGL_FLIP_Y, 0),
                (is_web, Scalar::WEBGL_PREMULTIPLY, 0),
                (is_web, Scalar::WEBGL_COLOR_SPACE_CONVERSION, 0),
            ] {
                if exists {
                    guard.set(State::PixelStore(name, value));
                }
            }
            if caps.unpack_buffer {
                guard.set(State::Bound(Binding::Buffer(glow::PIXEL_UNPACK_BUFFER), NO_OBJECT));
            }
            #[cfg(not(target_family = "wasm"))]
            if caps.fixed_function {
                guard.reset_pixel_transfer();
            }
        });
    }

    #[cfg(not(target_family = "wasm"))]
    fn reset_pixel_transfer(&mut self) {
        for (name, value) in [
            (Scalar::RED_SCALE, 1.0),
            (Scalar::GREEN_SCALE, 1.0),
            (Scalar::BLUE_SCALE, 1.0),
            (Scalar::ALPHA_SCALE, 1.0),
            (Scalar::RED_BIAS, 0.0),
            (Scalar::GREEN_BIAS, 0.0),
            (Scalar::BLUE_BIAS, 0.0),
            (Scalar::ALPHA_BIAS, 0.0),
            (Scalar::MAP_COLOR, 0.0),
        ] {
            self.set(State::Native(NativeState::PixelTransfer(name, value)));
        }
    }

    /// Sets all that decides a draw's pixels, but for whether to blend, and clears if the pass says so.
    /// A pass that cannot be drawn fails before the target is touched.
    pub fn begin(&mut self, pass: &Pass, drawing: Drawing) -> Result<Target> {
        let depth = pass.depth_for(drawing);
        pass.check(self.device.capabilities.max_viewport)?;
        if depth != Depth::Off {
            self.require_depth_buffer()?;
        }
        self.disable_unused_features(pass);
        #[cfg(not(target_family = "wasm"))]
        self.set_native_rasterization(pass);
        self.set_depth(depth, drawing);
        self.set_color_output(pass);
        self.set_rectangles(pass);
        let target = self.describe_target(pass, drawing);
        self.clear(pass, &target, drawing);
        Ok(target)
    }

    /// Takes over the depth buffer, so that each pixel keeps the first fragment that it gets.
    pub fn let_first_fragments_win(&mut self) {
        self.set(State::Enabled(glow::DEPTH_TEST, true));
        self.set(State::DepthFunction(glow::LESS));
        self.set(State::DepthMask(true));
        self.set(State::ClearDepth(1.0));
        // SAFETY: current.
        unsafe { self.device.gl.clear(glow::DEPTH_BUFFER_BIT) }
    }

    /// Without a depth buffer GL lets every fragment pass the test, and far things would cover near ones.
    fn require_depth_buffer(&mut self) -> Result<()> {
        // A user who has asked to be spared queries is asked only until one target has had the buffer.
        // That still catches the usual mistake, a window that was made without it.
        let is_trusted = !self.state.restores && self.state.has_seen_depth_buffer;
        if !is_trusted && !has_depth_buffer(self.device) {
            self.device.check_alive()?;
            return Err(invalid!(
                "the pass tests depth, as meshes do by default, but the target has no depth buffer; \
                 make the window or framebuffer with one, or set the pass's depth to off and draw \
                 from far to near"
            ));
        }
        self.state.has_seen_depth_buffer = true;
        Ok(())
    }

    /// Turns off whatever the host may have left on that would change or drop our fragments.
    fn disable_unused_features(&mut self, pass: &Pass) {
        let caps = &self.device.capabilities;
        let is_desktop = !caps.version.is_es;
        for (applies, name) in [
            (true, glow::CULL_FACE),
            (!pass.keeps_stencil_test, glow::STENCIL_TEST),
            (true, glow::POLYGON_OFFSET_FILL),
            (true, glow::DITHER),
            (true, glow::SAMPLE_ALPHA_TO_COVERAGE),
            (true, glow::SAMPLE_COVERAGE),
            (is_desktop, glow::SAMPLE_ALPHA_TO_ONE),
            (is_desktop, glow::COLOR_LOGIC_OP),
            (is_desktop, glow::POLYGON_SMOOTH),
            (caps.fixed_function, ALPHA_TEST),
            (caps.fixed_function, POLYGON_STIPPLE),
            (caps.rasterizer_discard, glow::RASTERIZER_DISCARD),
            (caps.primitive_restart, glow::PRIMITIVE_RESTART),
            (caps.sample_mask, glow::SAMPLE_MASK),
            (caps.depth_clamp, glow::DEPTH_CLAMP),
            (caps.depth_bounds, DEPTH_BOUNDS_TEST),
        ] {
            if applies {
                self.set(State::Enabled(name, false));
            }
        }
        for plane in 0..caps.clip_distances {
            self.set(State::Enabled(glow::CLIP_DISTANCE0 + plane, false));
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn set_native_rasterization(&mut self, pass: &Pass) {
        const NV_PRIMITIVE_RESTART: u32 = 0x8558;
        let caps = &self.device.capabilities;
        if caps.polygon_mode {
            self.set(State::Native(NativeState::PolygonMode {
                front: glow::FILL,
                back: glow::FILL,
            }));
        }
        if caps.nv_primitive_restart {
            self.set(State::Native(NativeState::ClientState(NV_PRIMITIVE_RESTART, false)));
        }
        if caps.clip_control.is_some() {
            let origin = glow::LOWER_LEFT;
            let depth_mode =
                if pass.depth_zero_to_one { glow::ZERO_TO_ONE } else { glow::NEGATIVE_ONE_TO_ONE };
            self.set(State::Native(NativeState::ClipControl { origin, depth_mode }));
        }
    }

    fn set_depth(&mut self, depth: Depth, drawing: Drawing) {
        self.set(State::Enabled(glow::DEPTH_TEST, depth != Depth::Off));
        if depth != Depth::Off {
            let is_reversed = depth == Depth::Reversed;
            self.set(State::DepthFunction(if is_reversed { glow::GEQUAL } else { glow::LEQUAL }));
            self.set(State::DepthMask(drawing.writes_depth()));
        }
    }

    fn set_color_output(&mut self, pass: &Pass) {
        let device = self.device;
        self.set(State::BlendFactors(if pass.multiply { MULTIPLY } else { OVER }));
        self.set(State::BlendEquations { rgb: glow::FUNC_ADD, alpha: glow::FUNC_ADD });
        self.set(State::ColorMask { buffer: 0, mask: [true; 4] });
        // We write one color, so a host's further attachments would get undefined ones.
        let is_in_use = |buffer| device.integer(Scalar::draw_buffer(buffer)) != glow::NONE as i32;
        for buffer in 1..device.capabilities.draw_buffers {
            // Asking is only worth it where it saves putting the mask back.
            if !self.state.restores || is_in_use(buffer) {
                self.set(State::ColorMask { buffer, mask: [false; 4] });
            }
        }
        if device.capabilities.srgb_switch {
            self.set(State::Enabled(glow::FRAMEBUFFER_SRGB, pass.linear_output));
        }
    }

    fn set_rectangles(&mut self, pass: &Pass) {
        if let Some(scissor) = pass.scissor {
            self.set(State::Enabled(glow::SCISSOR_TEST, true));
            self.set(State::Scissor(scissor));
        }
        if let Some(viewport) = pass.viewport {
            self.set(State::Viewport(viewport));
        }
    }

    fn describe_target(&self, pass: &Pass, drawing: Drawing) -> Target {
        let [_, _, width, height] = pass.viewport.unwrap_or_else(|| self.device.viewport());
        Target {
            matrix: pass.matrix_for(drawing, self.device.capabilities.clip_control.is_some()),
            size: [width, height].map(|side| side.max(1) as f32),
            is_linear: writes_linear(self.device, pass),
        }
    }

    fn clear(&mut self, pass: &Pass, target: &Target, drawing: Drawing) {
        let mut buffers = 0;
        if let Some(color) = pass.clear {
            let [r, g, b, alpha] = pass.graded(color);
            let rgb = if target.is_linear { [r, g, b].map(srgb_to_linear) } else { [r, g, b] };
            let [r, g, b] = rgb.map(|channel| channel * alpha);
            self.set(State::ClearColor([r, g, b, alpha]));
            buffers |= glow::COLOR_BUFFER_BIT;
        }
        let depth = pass.depth_for(drawing);
        if pass.clear_depth && drawing.writes_depth() && depth != Depth::Off {
            let farthest = if depth == Depth::Reversed { 0.0 } else { 1.0 };
            self.set(State::ClearDepth(farthest));
            buffers |= glow::DEPTH_BUFFER_BIT;
        }
        if buffers != 0 {
            // SAFETY: current.
            unsafe { self.device.gl.clear(buffers) }
        }
    }
}
