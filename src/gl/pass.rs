//! Where and how one draw goes.

use crate::color::Color;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drawing {
    /// Never writing depth.
    Sprites,
    /// Writing depth.
    Meshes,
}

/// How a pass uses the bound framebuffer's depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Depth {
    /// Not at all.
    Off,
    /// A fragment shows where its depth is less than the buffer's, or equal.
    Test,
    /// A fragment shows where its depth is greater, or equal. See also [`Pass::depth_zero_to_one`].
    Reversed,
}

/// How sprites are sampled. Filters blend colors after the lookup, never keys, and clamp at a frame's
/// border, so tiles stay seamless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Each pixel is the texel at its center.
    #[default]
    Nearest,
    /// Each pixel is the mean of what it covers: pixel art stays crisp, and does not shimmer at any
    /// zoom. At whole-number scales and positions it equals nearest.
    Smooth,
    /// Bilinear, for enlarged soft art. It shrinks art as smooth does.
    Linear,
}

/// The matrix and the target of one draw.
///
/// A pass draws into whatever framebuffer is bound. It inherits the viewport and scissor, and never
/// clears, unless told to.
///
/// ```
/// use recolor_gl::{Color, Pass};
///
/// let pass = Pass::pixels(1280.0, 720.0).viewport([0, 0, 2560, 1440]).clear(Color::BLACK);
/// assert_ne!(pass, Pass::pixels(1280.0, 720.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Pass {
    matrix: [f32; 16],
    depth: Option<Depth>,
    pub(super) viewport: Option<[i32; 4]>,
    pub(super) scissor: Option<[i32; 4]>,
    pub(super) clear: Option<Color>,
    pub(super) clear_depth: bool,
    pub(super) depth_zero_to_one: bool,
    pub(super) linear_output: bool,
    pub(super) filter: Filter,
    pub(super) multiply: bool,
    pub(super) color_matrix: Option<[[f32; 5]; 4]>,
    pub(super) stencil_test: bool,
    pub(super) flip_y: bool,
    pub(super) front_to_back: bool,
    /// The direction that it shines in, its color, and the ambient color.
    #[cfg(feature = "mesh")]
    pub(super) light: Option<([f32; 3], Color, Color)>,
}

impl Pass {
    /// A pass with any matrix from world to clip space, in column-major order, as glam's
    /// `to_cols_array` gives.
    pub const fn new(matrix: [f32; 16]) -> Self {
        Self {
            matrix,
            depth: None,
            viewport: None,
            scissor: None,
            clear: None,
            clear_depth: false,
            depth_zero_to_one: false,
            linear_output: false,
            filter: Filter::Nearest,
            multiply: false,
            color_matrix: None,
            stencil_test: false,
            flip_y: false,
            front_to_back: false,
            #[cfg(feature = "mesh")]
            light: None,
        }
    }

    /// A 2D pass: 0, 0 is the viewport's top left and `width`, `height` its bottom right. A sprite's
    /// `z` is its depth, from 0 to 1.
    pub const fn pixels(width: f32, height: f32) -> Self {
        Self::view([0.0, 0.0, width, height])
    }

    /// As [`pixels`](Self::pixels), for a camera that sees `[left, top, width, height]` of the world.
    pub const fn view([left, top, width, height]: [f32; 4]) -> Self {
        let (x, y) = (2.0 / width, -2.0 / height);
        let (shift_x, shift_y) = (-1.0 - left * x, 1.0 - top * y);
        #[rustfmt::skip]
        let matrix = [
            x, 0.0, 0.0, 0.0,
            0.0, y, 0.0, 0.0,
            0.0, 0.0, 2.0, 0.0,
            shift_x, shift_y, -1.0, 1.0,
        ];
        Self::new(matrix)
    }

    /// Draws into `[x, y, width, height]` of the target, in GL's pixels from the bottom left. A draw
    /// fails if that is larger than the device's viewports.
    pub fn viewport(self, rect: [i32; 4]) -> Self {
        Self { viewport: Some(without_negative_size(rect)), ..self }
    }

    /// Touches only `[x, y, width, height]` of the target, in GL's pixels from the bottom left.
    pub fn scissor(self, rect: [i32; 4]) -> Self {
        Self { scissor: Some(without_negative_size(rect)), ..self }
    }

    /// Clears the target, within the scissor, before each draw with this pass. A draw of meshes clears
    /// the depth buffer too, unless depth is off.
    pub fn clear(self, color: Color) -> Self {
        Self { clear: Some(color), clear_depth: true, ..self }
    }

    /// Clears only the depth buffer before each draw of meshes, to put them over a background.
    #[cfg(feature = "mesh")]
    pub fn clear_depth(self) -> Self {
        Self { clear_depth: true, ..self }
    }

    /// The default is [`Depth::Off`] for sprites, which do not write depth, and [`Depth::Test`] for
    /// meshes, which do.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Says that the matrix given to [`new`](Self::new) maps depth to 0..1, as for Direct3D or
    /// `glClipControl(ZERO_TO_ONE)`, and not to OpenGL's -1..1. It works on every context.
    pub fn depth_zero_to_one(self, depth_zero_to_one: bool) -> Self {
        Self { depth_zero_to_one, ..self }
    }

    /// Writes linear light instead of stored values, for a host that lights in linear space. An sRGB
    /// target then encodes it again, and blends in linear light.
    pub fn linear_output(self, linear_output: bool) -> Self {
        Self { linear_output, ..self }
    }

    /// Filters sprites. [`Renderer::filter_for`](crate::Renderer::filter_for) says whether the device can.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Multiplies the target by what is drawn, as for shadows or a map of light. Its alpha stays.
    pub fn multiply(self, multiply: bool) -> Self {
        Self { multiply, ..self }
    }

    /// Grades all that the pass draws, its clear color too. The four lines give the new red, green, blue
    /// and alpha from `[r, g, b, a, 1]`, in 0..1 with straight alpha, after tint and flash. Transparent
    /// pixels stay so, and meshes stay opaque.
    pub fn color_matrix(self, matrix: [[f32; 5]; 4]) -> Self {
        Self { color_matrix: Some(matrix), ..self }
    }

    /// Leaves the host's stencil test as it is, with its function and operations. By default it is off.
    pub fn keep_stencil_test(self, keep_stencil_test: bool) -> Self {
        Self { stencil_test: keep_stencil_test, ..self }
    }

    /// Draws upside down, so that a render target's first line is the picture's top, as in a texture
    /// from a file. The viewport and the scissor are not flipped.
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Lends the depth buffer to draws of sprites, which clear it within the scissor and then draw in
    /// reverse, so that hidden pixels cost little. The picture is the same.
    ///
    /// That takes opaque or invisible pixels only, an unfiltered pass without perspective, and a target
    /// with a depth buffer that the pass does not test. Other draws go in order, and
    /// [`Report::is_front_to_back`](crate::Report::is_front_to_back) says which it was.
    pub fn front_to_back(self, front_to_back: bool) -> Self {
        Self { front_to_back, ..self }
    }

    /// Lights meshes, which are unlit by default. `direction` is the way the light travels. A color is
    /// multiplied by `ambient`, plus `color` as far as its surface faces the light.
    #[cfg(feature = "mesh")]
    pub fn light(self, direction: impl Into<[f32; 3]>, color: Color, ambient: Color) -> Self {
        Self { light: Some((direction.into(), color, ambient)), ..self }
    }

    pub(super) fn depth_for(&self, drawing: Drawing) -> Depth {
        self.depth.unwrap_or(if drawing == Drawing::Sprites { Depth::Off } else { Depth::Test })
    }

    pub(super) fn graded(&self, color: Color) -> [f32; 4] {
        let ([r, g, b, a], Some(matrix)) =
            (color.to_unit(), self.color_matrix.filter(|_| color.a != 0))
        else {
            return color.to_unit();
        };
        matrix.map(|line| {
            (line[0] * r + line[1] * g + line[2] * b + line[3] * a + line[4]).clamp(0.0, 1.0)
        })
    }

    /// Whether an opaque fragment simply replaces the target, and an invisible one does nothing.
    pub(super) fn keeps_cutouts(&self) -> bool {
        !self.multiply
            && !self.stencil_test
            && self.color_matrix.is_none_or(|matrix| matrix[3] == [0.0, 0.0, 0.0, 1.0, 0.0])
    }

    /// Whether the matrix is free of perspective.
    pub(super) fn is_affine(&self) -> bool {
        [3, 7, 11].map(|index| self.matrix[index]) == [0.0; 3]
    }

    pub(super) fn matrix_for(&self, drawing: Drawing, has_clip_control: bool) -> [f32; 16] {
        let mut matrix = self.matrix;
        if self.flip_y {
            matrix.chunks_mut(4).for_each(|column| column[1] = -column[1]);
        }
        if self.depth_zero_to_one && !has_clip_control {
            matrix.chunks_mut(4).for_each(|column| column[2] = 2.0 * column[2] - column[3]);
        }
        if self.is_affine() && drawing == Drawing::Sprites && self.depth_for(drawing) == Depth::Off
        {
            // Nothing tests z, so the near and far planes should not cut sprites by it either.
            [matrix[2], matrix[6], matrix[10], matrix[14]] = [0.0; 4];
        }
        matrix
    }
}

fn without_negative_size([x, y, width, height]: [i32; 4]) -> [i32; 4] {
    [x, y, width.max(0), height.max(0)]
}
