//! Each item of GL state that we touch, with how to read and write it.

use glow::HasContext;

use super::device::Device;
use super::platform::Object;
use super::queries::Single;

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
    fn query(self) -> Single {
        match self {
            Self::Program => Single::CURRENT_PROGRAM,
            Self::VertexArray => Single::VERTEX_ARRAY_BINDING,
            Self::Buffer(glow::ARRAY_BUFFER) => Single::ARRAY_BUFFER_BINDING,
            Self::Buffer(glow::ELEMENT_ARRAY_BUFFER) => Single::ELEMENT_ARRAY_BUFFER_BINDING,
            Self::Buffer(_) => Single::PIXEL_UNPACK_BUFFER_BINDING,
            Self::Texture(_) => Single::TEXTURE_BINDING_2D,
            Self::Sampler(_) => Single::SAMPLER_BINDING,
        }
    }
}

/// Only ever what was read, since its pointer may be an address in the host's memory.
#[derive(Clone, PartialEq)]
pub(super) struct Attribute {
    buffer: Object,
    /// The size, the type, whether it is normalized, and the stride.
    format: [i32; 4],
    pointer: usize,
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
    PixelStore(Single, i32),
    /// Of the texture that is bound to the active unit.
    TextureParameter(Single, f32),
    AttributeEnabled(u32, bool),
    AttributeDivisor(u32, u32),
    AttributeFormat(u32, Attribute),
    #[cfg(not(target_family = "wasm"))]
    Native(NativeState),
}

/// A query that fails leaves our 0, which some items can never hold. Putting that back would be a GL
/// error, so such an item is taken to be as GL starts out.
fn answer_or(answer: u32, initial: u32) -> u32 {
    if answer == 0 { initial } else { answer }
}

impl State {
    /// The same item, with the value that it has now.
    pub fn read(&self, device: &Device) -> Self {
        let gl = &device.gl;
        let get = |name| device.integer(name) as u32;
        // SAFETY: current, the context has the item, and each slice is as long as its value.
        unsafe {
            let rectangle = |name| {
                let mut value = [0; 4];
                gl.get_parameter_i32_slice(name, &mut value);
                value
            };
            match *self {
                Self::Enabled(name, _) => Self::Enabled(name, gl.is_enabled(name)),
                Self::Bound(binding, _) => {
                    if let Binding::Texture(unit) | Binding::Sampler(unit) = binding {
                        gl.active_texture(glow::TEXTURE0 + unit);
                    }
                    Self::Bound(binding, device.bound(binding.query()))
                }
                Self::ActiveTexture(_) => {
                    Self::ActiveTexture(answer_or(get(Single::ACTIVE_TEXTURE), glow::TEXTURE0))
                }
                Self::Viewport(_) => Self::Viewport(rectangle(glow::VIEWPORT)),
                Self::Scissor(_) => Self::Scissor(rectangle(glow::SCISSOR_BOX)),
                Self::Blend(_) => Self::Blend(gl.is_enabled(glow::BLEND)),
                Self::BlendFactors(_) => Self::BlendFactors(
                    [
                        Single::BLEND_SRC_RGB,
                        Single::BLEND_DST_RGB,
                        Single::BLEND_SRC_ALPHA,
                        Single::BLEND_DST_ALPHA,
                    ]
                    .map(get),
                ),
                Self::BlendEquations(_) => Self::BlendEquations(
                    [Single::BLEND_EQUATION_RGB, Single::BLEND_EQUATION_ALPHA]
                        .map(|name| answer_or(get(name), glow::FUNC_ADD)),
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
                Self::DepthFunction(_) => {
                    Self::DepthFunction(answer_or(get(Single::DEPTH_FUNC), glow::LESS))
                }
                Self::DepthMask(_) => Self::DepthMask(get(Single::DEPTH_WRITEMASK) != 0),
                Self::ClearColor(mut color) => {
                    gl.get_parameter_f32_slice(glow::COLOR_CLEAR_VALUE, &mut color);
                    Self::ClearColor(color)
                }
                Self::ClearDepth(_) => {
                    Self::ClearDepth(gl.get_parameter_f32(glow::DEPTH_CLEAR_VALUE))
                }
                Self::PixelStore(name @ Single::UNPACK_ALIGNMENT, _) => {
                    Self::PixelStore(name, answer_or(get(name), 4) as i32)
                }
                Self::PixelStore(name, _) => Self::PixelStore(name, device.integer(name)),
                Self::TextureParameter(name, _) => Self::TextureParameter(
                    name,
                    gl.get_tex_parameter_f32(glow::TEXTURE_2D, name.name()),
                ),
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
        use glow::{
            VERTEX_ATTRIB_ARRAY_NORMALIZED as NORMALIZED, VERTEX_ATTRIB_ARRAY_SIZE as SIZE,
        };
        use glow::{VERTEX_ATTRIB_ARRAY_STRIDE as STRIDE, VERTEX_ATTRIB_ARRAY_TYPE as TYPE};
        let format =
            [SIZE, TYPE, NORMALIZED, STRIDE].map(|name| device.attribute_integer(index, name));
        let (buffer, pointer) = device.attribute_source(index);
        Self::AttributeFormat(index, Attribute { buffer, format, pointer })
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
                Self::PixelStore(name, value) => gl.pixel_store_i32(name.name(), value),
                Self::TextureParameter(name, value) => {
                    gl.tex_parameter_f32(glow::TEXTURE_2D, name.name(), value)
                }
                Self::AttributeEnabled(index, true) => gl.enable_vertex_attrib_array(index),
                Self::AttributeEnabled(index, false) => gl.disable_vertex_attrib_array(index),
                Self::AttributeDivisor(index, divisor) => gl.vertex_attrib_divisor(index, divisor),
                Self::AttributeFormat(index, Attribute { ref buffer, format, pointer }) => {
                    device.restore_attribute(index, buffer, format, pointer)
                }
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
    PixelTransfer(Single, f32),
    ClientState(u32, bool),
    ClientActiveTexture(u32),
}

#[cfg(not(target_family = "wasm"))]
impl NativeState {
    fn read(self, device: &Device) -> Self {
        let get = |name| device.integer(name) as u32;
        // SAFETY: current, and the context has the item.
        unsafe {
            match self {
                Self::PolygonMode(_) => Self::PolygonMode(
                    device.polygon_modes().map(|mode| answer_or(mode, glow::FILL)),
                ),
                Self::ClipControl(_) => Self::ClipControl([
                    answer_or(get(Single::CLIP_ORIGIN), glow::LOWER_LEFT),
                    answer_or(get(Single::CLIP_DEPTH_MODE), glow::NEGATIVE_ONE_TO_ONE),
                ]),
                Self::PixelTransfer(name, _) => {
                    Self::PixelTransfer(name, device.gl.get_parameter_f32(name.name()))
                }
                Self::ClientState(name, _) => Self::ClientState(name, device.gl.is_enabled(name)),
                Self::ClientActiveTexture(_) => Self::ClientActiveTexture(answer_or(
                    get(Single::CLIENT_ACTIVE_TEXTURE),
                    glow::TEXTURE0,
                )),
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
                Self::PixelTransfer(name, value) => platform.pixel_transfer(name.name(), value),
                Self::ClientState(name, true) => platform.enable_client_state(name),
                Self::ClientState(name, false) => platform.disable_client_state(name),
                Self::ClientActiveTexture(unit) => platform.client_active_texture(unit),
            }
        }
    }
}
