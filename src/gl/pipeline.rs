//! The table of state: what uploads and draws need, on which contexts.

use glow::HasContext;

use super::device::Device;
use super::guard::{ATLAS_UNIT, Group, Guard, PAGE_UNIT};
use super::pass::{Depth, Pass};
use super::platform::NO_OBJECT;
#[cfg(not(target_family = "wasm"))]
use super::state::NativeState;
use super::state::{Binding, State};
use crate::color::Color;
use crate::color::oklab::srgb_to_linear;

/// Every draw enables and points this many attributes, whether its shader reads them or not.
pub(super) const ATTRIBUTES: usize = 5;

// Names that glow lacks.
const ALPHA_TEST: u32 = 0x0bc0;
const POLYGON_STIPPLE: u32 = 0x0b42;
const DEPTH_BOUNDS_TEST: u32 = 0x8890;
const WEBGL_FLIP_Y: u32 = 0x9240;
const WEBGL_PREMULTIPLY: u32 = 0x9241;
const WEBGL_COLOR_SPACE_CONVERSION: u32 = 0x9243;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drawing {
    /// Never writing depth.
    Sprites,
    /// Writing depth.
    Meshes,
}

/// What a shader needs to know about where it draws.
pub(super) struct Target {
    pub matrix: [f32; 16],
    pub size: [f32; 2],
    pub is_linear: bool,
}

/// Where an attribute's values are.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub buffer: glow::Buffer,
    pub size: i32,
    pub kind: u32,
    pub normalized: bool,
    pub stride: usize,
    pub offset: usize,
}

impl Guard<'_> {
    /// Makes texture uploads read tightly packed bytes, unchanged, from our memory.
    pub fn prepare_unpacking(&mut self) {
        if !self.is_first_use(Group::Unpacking) {
            return;
        }
        let (has, is_web) = (self.device.capabilities, cfg!(target_family = "wasm"));
        for (exists, name, value) in [
            (true, glow::UNPACK_ALIGNMENT, 4),
            (has.unpack_subimage, glow::UNPACK_ROW_LENGTH, 0),
            (has.unpack_subimage, glow::UNPACK_SKIP_ROWS, 0),
            (has.unpack_subimage, glow::UNPACK_SKIP_PIXELS, 0),
            (is_web, WEBGL_FLIP_Y, 0),
            (is_web, WEBGL_PREMULTIPLY, 0),
            (is_web, WEBGL_COLOR_SPACE_CONVERSION, 0),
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
            const SCALES: [u32; 4] = [0x0d14, 0x0d18, 0x0d1a, 0x0d1c];
            const BIASES_AND_MAP_COLOR: [u32; 5] = [0x0d15, 0x0d19, 0x0d1b, 0x0d1d, 0x0d10];
            let neutral = SCALES.map(|name| (name, 1.0)).into_iter();
            for (name, value) in neutral.chain(BIASES_AND_MAP_COLOR.map(|name| (name, 0.0))) {
                self.set(State::Native(NativeState::PixelTransfer(name, value)));
            }
        }
    }

    /// Takes over the element buffer and the attributes, and leaves only ours enabled.
    pub fn prepare_vertex_input(&mut self) {
        if !self.is_first_use(Group::VertexInput) {
            return;
        }
        if let Some(vertex_array) = self.vertex_array {
            self.save_binding(Binding::VertexArray);
            // SAFETY: current, and the context has vertex arrays.
            return unsafe { self.device.gl.bind_vertex_array(Some(vertex_array)) };
        }
        let has = self.device.capabilities;
        // Saved first and so restored last, because restoring an attribute binds its buffer.
        self.save_array_buffer();
        self.save_binding(Binding::Buffer(glow::ELEMENT_ARRAY_BUFFER));
        for index in 0..has.attributes {
            let is_ours = index < ATTRIBUTES as u32;
            self.set(State::AttributeEnabled(index, is_ours));
            if is_ours {
                self.save(|device| State::read_attribute(device, index));
            }
            if is_ours && has.divisors.is_some() {
                self.set(State::AttributeDivisor(index, 0));
            }
        }
        #[cfg(not(target_family = "wasm"))]
        if has.fixed_function {
            // Vertex, normal, color, index, edge flag, fog and secondary color.
            const ARRAYS: [u32; 7] = [0x8074, 0x8075, 0x8076, 0x8077, 0x8079, 0x8457, 0x845e];
            const TEXTURE_COORD_ARRAY: u32 = 0x8078;
            for array in ARRAYS {
                self.set(State::Native(NativeState::ClientState(array, false)));
            }
            for unit in 0..has.fixed_texture_coordinates {
                self.set(State::Native(NativeState::ClientActiveTexture(glow::TEXTURE0 + unit)));
                self.set(State::Native(NativeState::ClientState(TEXTURE_COORD_ARRAY, false)));
            }
        }
    }

    /// Points every attribute, starting from `first_vertex`: ES 2 has no base vertex.
    pub fn point_attributes(&mut self, pointers: &[Pointer; ATTRIBUTES], first_vertex: usize) {
        self.prepare_vertex_input();
        let mut bound = None;
        for (index, pointer) in (0..).zip(pointers) {
            let &Pointer { buffer, size, kind, normalized, stride, offset } = pointer;
            if bound.replace(buffer) != Some(buffer) {
                self.bind_buffer(glow::ARRAY_BUFFER, buffer);
            }
            let (stride, offset) = (stride as i32, (offset + first_vertex * stride) as i32);
            // SAFETY: current, and a buffer is bound, so the offset is no address.
            unsafe {
                self.device
                    .gl
                    .vertex_attrib_pointer_f32(index, size, kind, normalized, stride, offset)
            }
        }
    }

    /// Sets all that decides a draw's pixels, but for whether to blend, and clears if the pass says so.
    pub fn begin(&mut self, pass: &Pass, drawing: Drawing) -> Target {
        let has = self.device.capabilities;
        for (exists, name) in [
            (true, glow::CULL_FACE),
            (true, glow::STENCIL_TEST),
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
        if has.samplers {
            for unit in [PAGE_UNIT, ATLAS_UNIT] {
                self.use_unit(unit);
                self.set(State::Bound(Binding::Sampler(unit), NO_OBJECT));
            }
        }
        let depth = pass.depth_for(drawing);
        #[cfg(not(target_family = "wasm"))]
        self.set_native_rasterization(pass);
        self.set_depth(depth, drawing);
        self.set_color_output();
        let target = self.aim(pass, drawing);
        self.clear(pass, &target, (drawing == Drawing::Meshes).then_some(depth));
        target
    }

    #[cfg(not(target_family = "wasm"))]
    fn set_native_rasterization(&mut self, pass: &Pass) {
        const NV_PRIMITIVE_RESTART: u32 = 0x8558;
        let has = self.device.capabilities;
        if !has.is_es {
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

    fn set_color_output(&mut self) {
        let (source, destination) = (glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        self.set(State::BlendFactors([source, destination, source, destination]));
        self.set(State::BlendEquations([glow::FUNC_ADD; 2]));
        self.set(State::ColorMask(0, [true; 4]));
        // We write one color, so a host's further attachments would get undefined ones.
        for buffer in 1..self.device.capabilities.draw_buffers {
            let is_in_use =
                || self.device.integer(glow::DRAW_BUFFER0 + buffer) != glow::NONE as i32;
            if !self.restores || is_in_use() {
                self.set(State::ColorMask(buffer, [false; 4]));
            }
        }
    }

    fn aim(&mut self, pass: &Pass, drawing: Drawing) -> Target {
        if let Some(scissor) = pass.scissor {
            self.set(State::Enabled(glow::SCISSOR_TEST, true));
            self.set(State::Scissor(scissor));
        }
        if let Some(viewport) = pass.viewport {
            self.set(State::Viewport(viewport));
        }
        let [_, _, width, height] =
            pass.viewport.unwrap_or_else(|| self.device.rectangle(glow::VIEWPORT));
        let size = [width, height].map(|side| side.max(1) as f32);
        let has = self.device.capabilities;
        if has.srgb_switch {
            self.set(State::Enabled(glow::FRAMEBUFFER_SRGB, pass.linear_output));
        }
        // Where encoding cannot be turned off, stored values only survive if we decode them first.
        let always_encodes = !has.srgb_switch && has.srgb_targets && is_target_srgb(self.device);
        let matrix = pass.matrix_for(drawing, has.clip_control.is_some());
        Target { matrix, size, is_linear: pass.linear_output || always_encodes }
    }

    fn clear(&mut self, pass: &Pass, target: &Target, depth: Option<Depth>) {
        let mut buffers = 0;
        if let Some([r, g, b, a]) = pass.clear.map(Color::to_unit) {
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

fn is_target_srgb(device: &Device) -> bool {
    let is_es2 = device.capabilities.is_es2();
    if is_es2 && device.bound(glow::FRAMEBUFFER_BINDING) == NO_OBJECT {
        return false;
    }
    let (target, attachment) = match is_es2 {
        true => (glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0),
        false => (glow::DRAW_FRAMEBUFFER, device.integer(glow::DRAW_BUFFER0) as u32),
    };
    // SAFETY: current, and the encoding is asked only of an attachment that exists.
    let get = |name| unsafe {
        device.gl.get_framebuffer_attachment_parameter_i32(target, attachment, name) as u32
    };
    attachment != glow::NONE
        && get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE
        && get(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB
}
