//! Each item of GL state that we touch, with how to read and write it.

use glow::HasContext;

use super::device::Device;
use super::platform::Object;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binding {
    Program,
    VertexArray,
    /// By target.
    Buffer(u32),
    /// By unit.
    Texture(u32),
    /// By unit.
    Sampler(u32),
}

impl Binding {
    fn query(self) -> u32 {
        match self {
            Self::Program => glow::CURRENT_PROGRAM,
            Self::VertexArray => glow::VERTEX_ARRAY_BINDING,
            Self::Buffer(glow::ARRAY_BUFFER) => glow::ARRAY_BUFFER_BINDING,
            Self::Buffer(glow::ELEMENT_ARRAY_BUFFER) => glow::ELEMENT_ARRAY_BUFFER_BINDING,
            Self::Buffer(_) => glow::PIXEL_UNPACK_BUFFER_BINDING,
            Self::Texture(_) => glow::TEXTURE_BINDING_2D,
            Self::Sampler(_) => glow::SAMPLER_BINDING,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Attribute {
    pub buffer: Object,
    pub size: i32,
    pub kind: u32,
    pub normalized: bool,
    pub stride: i32,
    pub pointer: usize,
}

/// An item of state, with a value. Make one only for a context that has the item.
#[derive(Clone, PartialEq)]
pub(super) enum State {
    Enabled(u32, bool),
    Bound(Binding, Object),
    ActiveTexture(u32),
    Viewport([i32; 4]),
    Scissor([i32; 4]),
    // These three are for the first draw buffer alone, where buffers can differ: the plain setters
    // would overwrite the others.
    Blend(bool),
    BlendFactors([u32; 4]),
    BlendEquations([u32; 2]),
    /// By draw buffer.
    ColorMask(u32, [bool; 4]),
    DepthFunction(u32),
    DepthMask(bool),
    ClearColor([f32; 4]),
    ClearDepth(f32),
    PixelStore(u32, i32),
    /// Of the texture that is bound to the active unit.
    TextureParameter(u32, f32),
    AttributeEnabled(u32, bool),
    AttributeDivisor(u32, u32),
    AttributeFormat(u32, Attribute),
    #[cfg(not(target_family = "wasm"))]
    Native(NativeState),
}

impl State {
    /// The same item, with the value that it has now.
    pub fn read(&self, device: &Device) -> Self {
        let gl = &device.gl;
        let get = |name| device.integer(name) as u32;
        // SAFETY: current, the context has the item, and each slice is as long as its value.
        unsafe {
            match *self {
                Self::Enabled(name, _) => Self::Enabled(name, gl.is_enabled(name)),
                Self::Bound(binding, _) => {
                    if let Binding::Texture(unit) | Binding::Sampler(unit) = binding {
                        gl.active_texture(glow::TEXTURE0 + unit);
                    }
                    Self::Bound(binding, device.bound(binding.query()))
                }
                Self::ActiveTexture(_) => Self::ActiveTexture(get(glow::ACTIVE_TEXTURE)),
                Self::Viewport(_) => Self::Viewport(device.rectangle(glow::VIEWPORT)),
                Self::Scissor(_) => Self::Scissor(device.rectangle(glow::SCISSOR_BOX)),
                Self::Blend(_) => Self::Blend(gl.is_enabled(glow::BLEND)),
                Self::BlendFactors(_) => Self::BlendFactors(
                    [
                        glow::BLEND_SRC_RGB,
                        glow::BLEND_DST_RGB,
                        glow::BLEND_SRC_ALPHA,
                        glow::BLEND_DST_ALPHA,
                    ]
                    .map(get),
                ),
                Self::BlendEquations(_) => Self::BlendEquations(
                    [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].map(get),
                ),
                #[cfg(not(target_family = "wasm"))]
                Self::ColorMask(buffer @ 1.., _) => {
                    let mut mask = [0; 4];
                    device.platform.get_indexed(glow::COLOR_WRITEMASK, buffer, mask.as_mut_ptr());
                    Self::ColorMask(buffer, mask.map(|channel| channel != 0))
                }
                Self::ColorMask(..) => {
                    Self::ColorMask(0, gl.get_parameter_bool_array(glow::COLOR_WRITEMASK))
                }
                Self::DepthFunction(_) => Self::DepthFunction(get(glow::DEPTH_FUNC)),
                Self::DepthMask(_) => Self::DepthMask(get(glow::DEPTH_WRITEMASK) != 0),
                Self::ClearColor(mut color) => {
                    gl.get_parameter_f32_slice(glow::COLOR_CLEAR_VALUE, &mut color);
                    Self::ClearColor(color)
                }
                Self::ClearDepth(_) => {
                    Self::ClearDepth(gl.get_parameter_f32(glow::DEPTH_CLEAR_VALUE))
                }
                Self::PixelStore(name, _) => Self::PixelStore(name, device.integer(name)),
                Self::TextureParameter(name, _) => {
                    Self::TextureParameter(name, gl.get_tex_parameter_f32(glow::TEXTURE_2D, name))
                }
                Self::AttributeEnabled(index, _) => {
                    let enabled =
                        device.attribute_integer(index, glow::VERTEX_ATTRIB_ARRAY_ENABLED);
                    Self::AttributeEnabled(index, enabled != 0)
                }
                Self::AttributeDivisor(index, _) => {
                    let divisor =
                        device.attribute_integer(index, glow::VERTEX_ATTRIB_ARRAY_DIVISOR);
                    Self::AttributeDivisor(index, divisor as u32)
                }
                Self::AttributeFormat(index, _) => Self::read_attribute(device, index),
                #[cfg(not(target_family = "wasm"))]
                Self::Native(state) => Self::Native(state.read(device)),
            }
        }
    }

    pub fn read_attribute(device: &Device, index: u32) -> Self {
        let get = |name| device.attribute_integer(index, name);
        let (buffer, pointer) = device.attribute_source(index);
        let attribute = Attribute {
            buffer,
            size: get(glow::VERTEX_ATTRIB_ARRAY_SIZE),
            kind: get(glow::VERTEX_ATTRIB_ARRAY_TYPE) as u32,
            normalized: get(glow::VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0,
            stride: get(glow::VERTEX_ATTRIB_ARRAY_STRIDE),
            pointer,
        };
        Self::AttributeFormat(index, attribute)
    }

    pub fn write(&self, device: &Device) {
        let gl = &device.gl;
        let indexed_enables = device.capabilities.indexed_enables.is_some();
        let indexed_blending = device.capabilities.indexed_blending.is_some();
        // SAFETY: current, and the context has the item.
        unsafe {
            match *self {
                Self::Enabled(name, true) => gl.enable(name),
                Self::Enabled(name, false) => gl.disable(name),
                Self::Bound(binding, ref object) => {
                    if let Binding::Texture(unit) = binding {
                        gl.active_texture(glow::TEXTURE0 + unit);
                    }
                    device.bind(binding, object);
                }
                Self::ActiveTexture(unit) => gl.active_texture(unit),
                Self::Viewport([x, y, width, height]) => gl.viewport(x, y, width, height),
                Self::Scissor([x, y, width, height]) => gl.scissor(x, y, width, height),
                Self::Blend(true) if indexed_enables => gl.enable_draw_buffer(glow::BLEND, 0),
                Self::Blend(false) if indexed_enables => gl.disable_draw_buffer(glow::BLEND, 0),
                Self::Blend(on) => Self::Enabled(glow::BLEND, on).write(device),
                Self::BlendFactors([a, b, c, d]) if indexed_blending => {
                    gl.blend_func_separate_draw_buffer(0, a, b, c, d);
                }
                Self::BlendFactors([a, b, c, d]) => gl.blend_func_separate(a, b, c, d),
                // The advanced equations can only be set for color and alpha at once.
                Self::BlendEquations([rgb, alpha]) => match (rgb == alpha, indexed_blending) {
                    (true, true) => gl.blend_equation_draw_buffer(0, rgb),
                    (true, false) => gl.blend_equation(rgb),
                    (false, true) => gl.blend_equation_separate_draw_buffer(0, rgb, alpha),
                    (false, false) => gl.blend_equation_separate(rgb, alpha),
                },
                Self::ColorMask(buffer, [r, g, b, a]) if indexed_enables => {
                    gl.color_mask_draw_buffer(buffer, r, g, b, a);
                }
                Self::ColorMask(_, [r, g, b, a]) => gl.color_mask(r, g, b, a),
                Self::DepthFunction(function) => gl.depth_func(function),
                Self::DepthMask(write) => gl.depth_mask(write),
                Self::ClearColor([r, g, b, a]) => gl.clear_color(r, g, b, a),
                Self::ClearDepth(depth) => gl.clear_depth(depth.into()),
                Self::PixelStore(name, value) => gl.pixel_store_i32(name, value),
                Self::TextureParameter(name, value) => {
                    gl.tex_parameter_f32(glow::TEXTURE_2D, name, value)
                }
                Self::AttributeEnabled(index, true) => gl.enable_vertex_attrib_array(index),
                Self::AttributeEnabled(index, false) => gl.disable_vertex_attrib_array(index),
                Self::AttributeDivisor(index, divisor) => gl.vertex_attrib_divisor(index, divisor),
                Self::AttributeFormat(index, ref saved) => device.restore_attribute(index, saved),
                #[cfg(not(target_family = "wasm"))]
                Self::Native(state) => state.write(device),
            }
        }
    }
}

/// State that WebGL lacks.
#[cfg(not(target_family = "wasm"))]
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NativeState {
    /// Front and back.
    PolygonMode([u32; 2]),
    /// Origin and depth mode.
    ClipControl([u32; 2]),
    PixelTransfer(u32, f32),
    ClientState(u32, bool),
    ClientActiveTexture(u32),
}

#[cfg(not(target_family = "wasm"))]
impl NativeState {
    fn read(self, device: &Device) -> Self {
        const CLIENT_ACTIVE_TEXTURE: u32 = 0x84e1;
        let get = |name| device.integer(name) as u32;
        // SAFETY: current, the context has the item, and a polygon mode is at most two values.
        unsafe {
            match self {
                Self::PolygonMode(_) => {
                    // Some core drivers report one value.
                    let mut modes = [0; 2];
                    device.gl.get_parameter_i32_slice(glow::POLYGON_MODE, &mut modes);
                    let [front, back] = modes.map(|mode| mode as u32);
                    Self::PolygonMode([front, if back == 0 { front } else { back }])
                }
                Self::ClipControl(_) => {
                    Self::ClipControl([glow::CLIP_ORIGIN, glow::CLIP_DEPTH_MODE].map(get))
                }
                Self::PixelTransfer(name, _) => {
                    Self::PixelTransfer(name, device.gl.get_parameter_f32(name))
                }
                Self::ClientState(name, _) => Self::ClientState(name, device.gl.is_enabled(name)),
                Self::ClientActiveTexture(_) => {
                    Self::ClientActiveTexture(get(CLIENT_ACTIVE_TEXTURE))
                }
            }
        }
    }

    fn write(self, Device { gl, platform, .. }: &Device) {
        // SAFETY: current, and the context has the item.
        unsafe {
            match self {
                Self::PolygonMode([front, back]) if front == back => {
                    gl.polygon_mode(glow::FRONT_AND_BACK, front)
                }
                Self::PolygonMode([front, back]) => {
                    gl.polygon_mode(glow::FRONT, front);
                    gl.polygon_mode(glow::BACK, back);
                }
                Self::ClipControl([origin, depth]) => platform.clip_control(origin, depth),
                Self::PixelTransfer(name, value) => platform.pixel_transfer(name, value),
                Self::ClientState(name, true) => platform.enable_client_state(name),
                Self::ClientState(name, false) => platform.disable_client_state(name),
                Self::ClientActiveTexture(unit) => platform.client_active_texture(unit),
            }
        }
    }
}
