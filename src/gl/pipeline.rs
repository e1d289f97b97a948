//! The table of state: what uploads and draws need, on which contexts.

use glow::HasContext;

use super::device::Device;
use super::guard::{Guard, Once};
use super::pass::{Depth, Drawing, Pass};
use super::platform::NO_OBJECT;
use super::queries::Single;
#[cfg(not(target_family = "wasm"))]
use super::state::NativeState;
use super::state::{Binding, State};
use crate::color::oklab::srgb_to_linear;
use crate::error::{Result, invalid};

// Names that glow lacks.
const ALPHA_TEST: u32 = 0x0bc0;
const POLYGON_STIPPLE: u32 = 0x0b42;
const DEPTH_BOUNDS_TEST: u32 = 0x8890;

/// What a shader needs to know about where it draws.
pub(super) struct Target {
    pub matrix: [f32; 16],
    pub size: [f32; 2],
    pub is_linear: bool,
}

impl Guard<'_> {
    /// Makes texture uploads read tightly packed bytes, unchanged, from our memory.
    pub fn prepare_unpacking(&mut self) {
        if !self.is_first_use(Once::Unpacking) {
            return;
        }
        let (has, is_web) = (self.device.capabilities, cfg!(target_family = "wasm"));
        for (exists, name, value) in [
            (true, Single::UNPACK_ALIGNMENT, 4),
            (has.unpack_subimage, Single::UNPACK_ROW_LENGTH, 0),
            (has.unpack_subimage, Single::UNPACK_SKIP_ROWS, 0),
            (has.unpack_subimage, Single::UNPACK_SKIP_PIXELS, 0),
            (is_web, Single::WEBGL_FLIP_Y, 0),
            (is_web, Single::WEBGL_PREMULTIPLY, 0),
            (is_web, Single::WEBGL_COLOR_SPACE_CONVERSION, 0),
        ] {
            if exists {
                self.set(State::PixelStore(name, value));
            }
        }
        if has.unpack_buffer {
            self.set(State::Bound(Binding::Buffer(glow::PIXEL_UNPACK_BUFFER), NO_OBJECT));
        }
        #[cfg(not(target_family = "wasm"))]
        if has.fixed_function {
            let scales =
                [Single::RED_SCALE, Single::GREEN_SCALE, Single::BLUE_SCALE, Single::ALPHA_SCALE];
            let zeros = [
                Single::RED_BIAS,
                Single::GREEN_BIAS,
                Single::BLUE_BIAS,
                Single::ALPHA_BIAS,
                Single::MAP_COLOR,
            ];
            for (name, value) in
                scales.map(|name| (name, 1.0)).into_iter().chain(zeros.map(|name| (name, 0.0)))
            {
                self.set(State::Native(NativeState::PixelTransfer(name, value)));
            }
        }
    }

    /// Sets all that decides a draw's pixels, but for whether to blend, and clears if the pass says so.
    pub fn begin(&mut self, pass: &Pass, drawing: Drawing) -> Result<Target> {
        let has = self.device.capabilities;
        let ([.., width, height], [widest, tallest]) =
            (pass.viewport.unwrap_or_default(), has.max_viewport);
        if width > widest || height > tallest {
            return Err(invalid!(
                "a {width}x{height} viewport is past this device's limit of {widest}x{tallest}; draw it in parts"
            ));
        }
        if let Some(matrix) = pass
            .color_matrix
            .filter(|matrix| !matrix.as_flattened().iter().all(|number| number.is_finite()))
        {
            return Err(invalid!("the color matrix {matrix:?} is not finite"));
        }
        for (exists, name) in [
            (true, glow::CULL_FACE),
            (!pass.stencil_test, glow::STENCIL_TEST),
            (true, glow::POLYGON_OFFSET_FILL),
            (true, glow::DITHER),
            (true, glow::SAMPLE_ALPHA_TO_COVERAGE),
            (true, glow::SAMPLE_COVERAGE),
            (!has.is_es, glow::SAMPLE_ALPHA_TO_ONE),
            (!has.is_es, glow::COLOR_LOGIC_OP),
            (!has.is_es, glow::POLYGON_SMOOTH),
            (has.fixed_function, ALPHA_TEST),
            (has.fixed_function, POLYGON_STIPPLE),
            (has.rasterizer_discard, glow::RASTERIZER_DISCARD),
            (has.primitive_restart, glow::PRIMITIVE_RESTART),
            (has.sample_mask, glow::SAMPLE_MASK),
            (has.depth_clamp, glow::DEPTH_CLAMP),
            (has.depth_bounds, DEPTH_BOUNDS_TEST),
        ] {
            if exists {
                self.set(State::Enabled(name, false));
            }
        }
        for plane in 0..has.clip_distances {
            self.set(State::Enabled(glow::CLIP_DISTANCE0 + plane, false));
        }
        let depth = pass.depth_for(drawing);
        #[cfg(not(target_family = "wasm"))]
        self.set_native_rasterization(pass);
        self.set_depth(depth, drawing);
        self.set_color_output(pass);
        let target = self.aim(pass, drawing);
        self.clear(pass, &target, (drawing == Drawing::Meshes).then_some(depth));
        Ok(target)
    }

    #[cfg(not(target_family = "wasm"))]
    fn set_native_rasterization(&mut self, pass: &Pass) {
        const NV_PRIMITIVE_RESTART: u32 = 0x8558;
        let has = self.device.capabilities;
        if has.polygon_mode {
            self.set(State::Native(NativeState::PolygonMode([glow::FILL; 2])));
        }
        if has.nv_primitive_restart {
            self.set(State::Native(NativeState::ClientState(NV_PRIMITIVE_RESTART, false)));
        }
        if has.clip_control.is_some() {
            let depth_mode =
                if pass.depth_zero_to_one { glow::ZERO_TO_ONE } else { glow::NEGATIVE_ONE_TO_ONE };
            self.set(State::Native(NativeState::ClipControl([glow::LOWER_LEFT, depth_mode])));
        }
    }

    fn set_depth(&mut self, depth: Depth, drawing: Drawing) {
        self.set(State::Enabled(glow::DEPTH_TEST, depth != Depth::Off));
        if depth != Depth::Off {
            let is_reversed = depth == Depth::Reversed;
            self.set(State::DepthFunction(if is_reversed { glow::GEQUAL } else { glow::LEQUAL }));
            self.set(State::DepthMask(drawing == Drawing::Meshes));
        }
    }

    /// Takes over the depth buffer, so that each pixel keeps the first fragment that it gets.
    pub fn let_first_fragments_win(&mut self) {
        let items = [
            State::Enabled(glow::DEPTH_TEST, true),
            State::DepthFunction(glow::LESS),
            State::DepthMask(true),
            State::ClearDepth(1.0),
        ];
        items.into_iter().for_each(|item| self.set(item));
        // SAFETY: current.
        unsafe { self.device.gl.clear(glow::DEPTH_BUFFER_BIT) }
    }

    fn set_color_output(&mut self, pass: &Pass) {
        use glow::{DST_COLOR, ONE, ONE_MINUS_SRC_ALPHA as REST, ZERO};
        self.set(State::BlendFactors(if pass.multiply {
            [DST_COLOR, REST, ZERO, ONE]
        } else {
            [ONE, REST, ONE, REST]
        }));
        self.set(State::BlendEquations([glow::FUNC_ADD; 2]));
        self.set(State::ColorMask(0, [true; 4]));
        // We write one color, so a host's further attachments would get undefined ones.
        for buffer in 1..self.device.capabilities.draw_buffers {
            let is_in_use =
                || self.device.integer(Single::draw_buffer(buffer)) != glow::NONE as i32;
            if !self.kept.restores || is_in_use() {
                self.set(State::ColorMask(buffer, [false; 4]));
            }
        }
    }

    fn aim(&mut self, pass: &Pass, drawing: Drawing) -> Target {
        if let Some(scissor) = pass.scissor {
            self.set(State::Enabled(glow::SCISSOR_TEST, true));
            self.set(State::Scissor(scissor));
        }
        pass.viewport.inspect(|&viewport| self.set(State::Viewport(viewport)));
        let viewport = pass
            .viewport
            .map_or_else(|| State::Viewport([0; 4]).read(self.device), State::Viewport);
        let State::Viewport([.., width, height]) = viewport else {
            unreachable!("an item reads as itself")
        };
        let size = [width, height].map(|side| side.max(1) as f32);
        let has = self.device.capabilities;
        if has.srgb_switch {
            self.set(State::Enabled(glow::FRAMEBUFFER_SRGB, pass.linear_output));
        }
        let matrix = pass.matrix_for(drawing, has.clip_control.is_some());
        Target { matrix, size, is_linear: writes_linear(self.device, pass) }
    }

    fn clear(&mut self, pass: &Pass, target: &Target, depth: Option<Depth>) {
        let mut buffers = 0;
        if let Some([r, g, b, a]) = pass.clear.map(|color| pass.graded(color)) {
            let [r, g, b] =
                [r, g, b].map(|c| a * if target.is_linear { srgb_to_linear(c) } else { c });
            self.set(State::ClearColor([r, g, b, a]));
            buffers |= glow::COLOR_BUFFER_BIT;
        }
        if let (Some(depth @ (Depth::Test | Depth::Reversed)), true) = (depth, pass.clear_depth) {
            self.set(State::ClearDepth(if depth == Depth::Test { 1.0 } else { 0.0 }));
            buffers |= glow::DEPTH_BUFFER_BIT;
        }
        if buffers != 0 {
            // SAFETY: current.
            unsafe { self.device.gl.clear(buffers) }
        }
    }
}

pub(super) fn writes_linear(device: &Device, pass: &Pass) -> bool {
    // Where encoding cannot be turned off, stored values only survive if we decode them first.
    let has = device.capabilities;
    pass.linear_output || !has.srgb_switch && has.srgb_targets && is_target_srgb(device)
}

pub(super) fn target_has_depth(device: &Device) -> bool {
    if device.capabilities.is_es || device.capabilities.fixed_function {
        return device.integer(Single::DEPTH_BITS) > 0;
    }
    let is_window = device.bound(Single::FRAMEBUFFER_BINDING) == NO_OBJECT;
    let attachment = if is_window { glow::DEPTH } else { glow::DEPTH_ATTACHMENT };
    // SAFETY: current, and the size is asked only of an attachment that exists.
    let get = |name| unsafe {
        device.gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, attachment, name)
    };
    get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != 0
        && get(glow::FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) > 0
}

fn is_target_srgb(device: &Device) -> bool {
    let is_es2 = device.capabilities.is_es2();
    if is_es2 && device.bound(Single::FRAMEBUFFER_BINDING) == NO_OBJECT {
        return false;
    }
    let (target, attachment) = match is_es2 {
        true => (glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0),
        false => (glow::DRAW_FRAMEBUFFER, device.integer(Single::draw_buffer(0)) as u32),
    };
    // SAFETY: current, and the encoding is asked only of an attachment that exists.
    let get = |name| unsafe {
        device.gl.get_framebuffer_attachment_parameter_i32(target, attachment, name) as u32
    };
    attachment != glow::NONE
        && get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE
        && get(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB
}
