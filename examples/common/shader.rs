//! What an engine has already: a way to build its shaders on any context.

use glow::HasContext;

use super::Result;

/// 16-bit floats would misread lines of a texture that is taller than 1,024, so it asks for more.
const ES_FRAGMENT_PRELUDE: &str = "
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
precision mediump sampler2D;
#define COLOR gl_FragColor
";

/// Builds and uses a program from GLSL 120 that writes `COLOR`, and binds a vertex array if one is needed.
///
/// # Safety
/// The context must be current.
pub unsafe fn use_new_program(
    gl: &glow::Context,
    [vertex, fragment]: [&str; 2],
    attributes: &[&str],
) -> Result<glow::Program> {
    let is_modern = !gl.version().is_embedded && (gl.version().major, gl.version().minor) >= (3, 3);
    let preludes = match (is_modern, gl.version().is_embedded) {
        (true, _) => [
            "#version 330\n#define attribute in\n#define varying out\n",
            "#version 330\n#define varying in\n#define texture2D texture\nout vec4 COLOR;\n",
        ],
        (_, true) => ["", ES_FRAGMENT_PRELUDE],
        _ => ["#version 120\n", "#version 120\n#define COLOR gl_FragColor\n"],
    };
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in [
            (glow::VERTEX_SHADER, [preludes[0], vertex]),
            (glow::FRAGMENT_SHADER, [preludes[1], fragment]),
        ] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, &source.concat());
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        for (index, name) in (0..).zip(attributes) {
            gl.bind_attrib_location(program, index, name);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(gl.get_program_info_log(program).into());
        }
        gl.use_program(Some(program));
        if is_modern {
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        }
        Ok(program)
    }
}
