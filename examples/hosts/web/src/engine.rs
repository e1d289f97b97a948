//! The host: plain WebGL that sets its state once, as an engine with a state cache does.

use recolor_gl::Image;
use web_sys::{WebGlRenderingContext as Gl, WebGlTexture};

use crate::{RAIL, WALL};

/// What engines that load images turn on, and what would spoil keys.
const UNPACKING: [u32; 2] = [Gl::UNPACK_FLIP_Y_WEBGL, Gl::UNPACK_PREMULTIPLY_ALPHA_WEBGL];

pub struct Engine(Gl);

impl Engine {
    /// Also returns a linearly filtered texture of `art`.
    pub fn new(gl: Gl, art: &Image) -> Option<(Self, WebGlTexture)> {
        let vertex = "attribute vec2 position; attribute vec4 color; varying vec4 shade;
            void main() { shade = color; gl_Position = vec4(position / 4.0 - 1.0, 0.0, 1.0); }";
        let fragment = "varying mediump vec4 shade; void main() { gl_FragColor = shade; }";
        let program = gl.create_program()?;
        for (stage, source) in [(Gl::VERTEX_SHADER, vertex), (Gl::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(&shader, source);
            gl.compile_shader(&shader);
            gl.attach_shader(&program, &shader);
        }
        // Corners in eighths of the canvas.
        let band = |(bottom, top, color): (u8, u8, [u8; 4])| {
            [[0, bottom], [8, bottom], [8, top], [0, top]].map(|[x, y]| [[x, y, 0, 0], color])
        };
        let vertices = [(0, 8, WALL), (1, 2, RAIL)].map(band);
        gl.bind_buffer(Gl::ARRAY_BUFFER, gl.create_buffer().as_ref());
        gl.buffer_data_with_u8_array(
            Gl::ARRAY_BUFFER,
            vertices.as_flattened().as_flattened().as_flattened(),
            Gl::STATIC_DRAW,
        );
        for (index, name) in (0..).zip(["position", "color"]) {
            gl.bind_attrib_location(&program, index, name);
            gl.enable_vertex_attrib_array(index);
            gl.vertex_attrib_pointer_with_i32(
                index,
                4,
                Gl::UNSIGNED_BYTE,
                index == 1,
                8,
                index as i32 * 4,
            );
        }
        gl.link_program(&program);
        gl.use_program(Some(&program));
        gl.enable(Gl::CULL_FACE);

        let texture = gl.create_texture()?;
        gl.bind_texture(Gl::TEXTURE_2D, Some(&texture));
        gl.tex_image_2d_with_i32_and_i32_and_i32_and_format_and_type_and_opt_u8_array(
            Gl::TEXTURE_2D,
            0,
            Gl::RGBA as i32,
            16,
            16,
            0,
            Gl::RGBA,
            Gl::UNSIGNED_BYTE,
            Some(art.as_bytes()),
        )
        .ok()?;
        gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_MIN_FILTER, Gl::LINEAR as i32);
        UNPACKING.into_iter().for_each(|name| gl.pixel_storei(name, 1));
        Some((Self(gl), texture))
    }

    pub fn draw_wall(&self) {
        self.0.clear(Gl::DEPTH_BUFFER_BIT);
        self.0.draw_arrays(Gl::TRIANGLE_FAN, 0, 4);
    }

    pub fn draw_rail(&self) {
        self.0.draw_arrays(Gl::TRIANGLE_FAN, 4, 4);
    }

    /// The canvas, top line first, if the engine's state is intact and there was no error.
    pub fn check_and_read(&self) -> Result<Vec<u8>, String> {
        let (gl, mut pixels) = (&self.0, vec![0; 96 * 32 * 4]);
        let is_on = |name| gl.get_parameter(name).is_ok_and(|value| value.is_truthy());
        if !UNPACKING.into_iter().chain([Gl::CULL_FACE, Gl::TEXTURE_BINDING_2D]).all(is_on)
            || is_on(Gl::BLEND)
        {
            return Err("the engine's state was changed".into());
        }
        gl.read_pixels_with_opt_u8_array(
            0,
            0,
            96,
            32,
            Gl::RGBA,
            Gl::UNSIGNED_BYTE,
            Some(&mut pixels),
        )
        .map_err(|error| format!("{error:?}"))?;
        match gl.get_error() {
            Gl::NO_ERROR => Ok(pixels.chunks(96 * 4).rev().collect::<Vec<_>>().concat()),
            error => Err(format!("GL error {error:#x}")),
        }
    }
}
