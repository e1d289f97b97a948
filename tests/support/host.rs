//! An engine that sets its state once, and trusts it to stay.

use glow::HasContext;

use super::{Gl, numbered};

const VERTEX: &str = "attribute vec2 corner; varying vec2 uv;
    void main() { uv = corner; gl_Position = vec4(corner * vec2(1.0, 2.0) - 1.0, 0.0, 1.0); }";
const FRAGMENT: &str = "uniform sampler2D art; varying vec2 uv;
    void main() { COLOR = texture2D(art, uv); }";

/// Covers the left half of the viewport with a texture, at depth 0.5.
pub struct Host<'a>(&'a Gl);

impl<'a> Host<'a> {
    pub fn new(gl: &'a Gl) -> Self {
        let raw = &gl.raw;
        let corners: [f32; 8] = [0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0];
        gl.texture(
            &recolor_gl::Image::from_fn(2, 2, |x, y| numbered((x + y * 2) as usize)).unwrap(),
        );
        // SAFETY: current, and the attribute points into the buffer that is filled here.
        unsafe {
            raw.use_program(Some(link(gl, VERTEX, FRAGMENT, &["corner"])));
            raw.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
            if gl.version().0 >= 3 {
                raw.bind_vertex_array(raw.create_vertex_array().ok());
            }
            for (target, bytes) in [
                (glow::ARRAY_BUFFER, bytemuck::cast_slice(&corners)),
                (glow::ELEMENT_ARRAY_BUFFER, &[0u8, 1, 2, 0, 2, 3][..]),
            ] {
                raw.bind_buffer(target, raw.create_buffer().ok());
                raw.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            }
            raw.enable_vertex_attrib_array(0);
            raw.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
        }
        Self(gl)
    }

    pub fn draw(&self) {
        // SAFETY: current, and the buffers are those of `new` unless the renderer broke its word.
        unsafe { self.0.raw.draw_elements(glow::TRIANGLES, 6, glow::UNSIGNED_BYTE, 0) }
    }
}

/// Links GLSL 120 in the context's own dialect. The fragment shader writes `COLOR`.
pub fn link(gl: &Gl, vertex: &str, fragment: &str, attributes: &[&str]) -> glow::Program {
    let version = match (gl.is_es(), gl.version()) {
        (true, (2, _)) => "100\nprecision mediump float;",
        (true, _) => "300 es\nprecision mediump float;",
        (false, (2, _) | (3, ..3)) => "120",
        (false, _) => "330",
    };
    let words = match version.starts_with('1') {
        true => ["", "#define COLOR gl_FragColor"],
        false => [
            "#define attribute in\n#define varying out",
            "#define varying in\n#define texture2D texture\nout vec4 COLOR;",
        ],
    };
    let [vertex, fragment] = [(words[0], vertex), (words[1], fragment)]
        .map(|(words, body)| format!("#version {version}\n{words}\n{body}"));
    link_as_written(gl, &vertex, &fragment, attributes)
}

pub fn link_as_written(
    gl: &Gl,
    vertex: &str,
    fragment: &str,
    attributes: &[&str],
) -> glow::Program {
    let stages = [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)];
    // SAFETY: current.
    unsafe {
        let program = gl.raw.create_program().unwrap();
        for (stage, source) in stages {
            let shader = gl.raw.create_shader(stage).unwrap();
            gl.raw.shader_source(shader, source);
            gl.raw.compile_shader(shader);
            assert!(
                gl.raw.get_shader_compile_status(shader),
                "{}",
                gl.raw.get_shader_info_log(shader)
            );
            gl.raw.attach_shader(program, shader);
        }
        for (index, name) in (0..).zip(attributes) {
            gl.raw.bind_attrib_location(program, index, name);
        }
        gl.raw.link_program(program);
        assert!(
            gl.raw.get_program_link_status(program),
            "{}",
            gl.raw.get_program_info_log(program)
        );
        program
    }
}
