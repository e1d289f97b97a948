//! The names that GL answers with exactly one value. A query writes as many as its name has, so a
//! safe function may only take these.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scalar(u32);

/// Declares a constant for each name. One that glow lacks is given its value.
macro_rules! scalars {
    (@value $name:ident) => { glow::$name };
    (@value $name:ident $value:literal) => { $value };
    ($($name:ident $(= $value:literal)?),* $(,)?) => {
        #[allow(dead_code, reason = "each platform lacks some")]
        impl Scalar {
            $(pub const $name: Self = Self(scalars!(@value $name $($value)?));)*
        }
    };
}

scalars! {
    CURRENT_PROGRAM, VERTEX_ARRAY_BINDING, ARRAY_BUFFER_BINDING, ELEMENT_ARRAY_BUFFER_BINDING,
    PIXEL_UNPACK_BUFFER_BINDING, TEXTURE_BINDING_2D, SAMPLER_BINDING, FRAMEBUFFER_BINDING,
    READ_FRAMEBUFFER_BINDING, SAMPLE_BUFFERS, MAX_TEXTURE_SIZE,
    ACTIVE_TEXTURE, CLIENT_ACTIVE_TEXTURE = 0x84e1, CLIP_ORIGIN, CLIP_DEPTH_MODE, WEBGL_POLYGON_MODE = 0x0b40,
    BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA, BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA,
    DEPTH_FUNC, DEPTH_WRITEMASK, DEPTH_BITS = 0x0d56,
    CULL_FACE_MODE, FRONT_FACE,
    TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER, TEXTURE_WRAP_S, TEXTURE_WRAP_T, TEXTURE_MAX_ANISOTROPY,
    UNPACK_ALIGNMENT, UNPACK_ROW_LENGTH, UNPACK_SKIP_ROWS, UNPACK_SKIP_PIXELS,
    WEBGL_FLIP_Y = 0x9240, WEBGL_PREMULTIPLY = 0x9241, WEBGL_COLOR_SPACE_CONVERSION = 0x9243,
    RED_SCALE = 0x0d14, GREEN_SCALE = 0x0d18, BLUE_SCALE = 0x0d1a, ALPHA_SCALE = 0x0d1c,
    RED_BIAS = 0x0d15, GREEN_BIAS = 0x0d19, BLUE_BIAS = 0x0d1b, ALPHA_BIAS = 0x0d1d, MAP_COLOR = 0x0d10,
}

impl Scalar {
    /// Which attachment a draw buffer writes to. GL has names for 16.
    pub fn draw_buffer(index: u32) -> Self {
        Self(glow::DRAW_BUFFER0 + index.min(15))
    }

    pub fn name(self) -> u32 {
        self.0
    }
}
