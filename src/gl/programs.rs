//! Builds each shader variant from `glsl/`, on first use, in the context's dialect.

use glow::HasContext;

use super::capabilities::Capabilities;
use super::device::Device;
use super::guard::{ATLAS_UNIT, Guard, PAGE_UNIT};
use super::pipeline::ATTRIBUTES;
use crate::color::Mode;
use crate::error::{Error, Result};
use crate::glsl;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    /// With no mode, it serves all of them. `affine` spares each fragment the perspective divide,
    /// and `cutout` the blending.
    Sprites { mode: Option<Mode>, effects: bool, linear: bool, affine: bool, cutout: bool },
    /// `technique` is one of the defines of `mesh.frag`.
    #[cfg(feature = "mesh")]
    Meshes { technique: &'static str, linear: bool },
}

/// A variant's text, before the dialect's prelude.
struct Sources {
    defines: String,
    vertex: &'static str,
    fragment: &'static str,
    attributes: [&'static str; ATTRIBUTES],
}

impl Variant {
    fn sources(self) -> Sources {
        let define =
            |on: bool, name: &str| if on { format!("#define {name}\n") } else { String::new() };
        match self {
            Self::Sprites { mode, effects, linear, affine, cutout } => {
                let perspective = if affine { "noperspective" } else { "" };
                let recolor = match mode {
                    None => "ANY_MODE",
                    Some(Mode::Indexed) => "RECOLOR recolor_indexed",
                    Some(Mode::RedKey) => "RECOLOR recolor_red_key",
                    Some(Mode::AlphaBand) => "RECOLOR recolor_alpha_band",
                    Some(Mode::Gradient) => "RECOLOR recolor_gradient",
                    Some(Mode::Plain) => "PLAIN",
                };
                Sources {
                    defines: define(true, recolor)
                        + &define(true, &format!("INTERPOLATED {perspective} varying"))
                        + &define(effects, "EFFECTS")
                        + &define(cutout, "CUTOUT")
                        + &define(linear, "LINEAR"),
                    vertex: include_str!("../../glsl/sprite.vert"),
                    fragment: include_str!("../../glsl/sprite.frag"),
                    attributes: ["a_position", "a_keys", "a_anchor", "a_tint", "a_flash"],
                }
            }
            #[cfg(feature = "mesh")]
            Self::Meshes { technique, linear } => Sources {
                defines: define(true, technique) + &define(linear, "LINEAR"),
                vertex: include_str!("../../glsl/mesh.vert"),
                fragment: include_str!("../../glsl/mesh.frag"),
                attributes: ["a_position", "a_normal", "a_color", "a_detail", "a_unused"],
            },
        }
    }
}

const FRAGMENT_FUNCTIONS: [&str; 7] = [
    glsl::ENTRY,
    glsl::INDEXED,
    glsl::RED_KEY,
    glsl::ALPHA_BAND,
    glsl::GRADIENT,
    include_str!("../../glsl/any_mode.glsl"),
    include_str!("../../glsl/linear.glsl"),
];

/// What makes our one source compile on this context. `CONSTANT` marks a varying that is the same
/// over a whole quad.
fn prelude(has: &Capabilities, stage: u32) -> String {
    let version = match (has.is_es, has.version) {
        (true, (..3, _)) => "100",
        (true, _) => "300 es",
        (false, (..3, _) | (3, 0)) => "120",
        (false, (3, 1)) => "140",
        (false, (3, 2)) => "150",
        (false, _) => "330 core",
    };
    let (is_old, is_vertex) = (matches!(version, "100" | "120"), stage == glow::VERTEX_SHADER);
    let precision = if has.is_es && !is_vertex {
        "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#else\nprecision mediump float;\n#endif\n\
         precision mediump sampler2D;\n"
    } else {
        ""
    };
    let words = match (is_old, is_vertex) {
        (true, true) => "",
        (true, false) => "#define SAMPLE texture2D\n#define OUTPUT gl_FragColor\n",
        (false, true) => "#define attribute in\n#define varying out\n",
        (false, false) => "#define varying in\n#define SAMPLE texture\nout vec4 OUTPUT;\n",
    };
    let flat = if has.interpolation_qualifiers() { "flat" } else { "" };
    format!("#version {version}\n{precision}{words}#define CONSTANT {flat} varying\n")
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "mesh"), expect(dead_code))]
pub(super) enum Uniform {
    Page,
    Atlas,
    Matrix,
    InverseAtlasHeight,
    HalfViewport,
    EdgeMargin,
    InversePageSize,
    NormalMatrix,
    ToLight,
    Light,
    Ambient,
    Rows,
    HasRows,
    Repeats,
}

/// In the order of [`Uniform`].
const UNIFORM_NAMES: [&str; 14] = [
    "u_page",
    "u_atlas",
    "u_matrix",
    "u_inverse_atlas_height",
    "u_half_viewport",
    "u_edge_margin",
    "u_inverse_page_size",
    "u_normal_matrix",
    "u_to_light",
    "u_light",
    "u_ambient",
    "u_rows",
    "u_has_rows",
    "u_repeats",
];

pub(super) struct Program {
    variant: Variant,
    program: glow::Program,
    uniforms: [Option<glow::UniformLocation>; UNIFORM_NAMES.len()],
}

impl Program {
    /// Sets a float, vector or matrix of this program, which must be in use.
    pub fn set(&self, Device { gl, .. }: &Device, uniform: Uniform, value: &[f32]) {
        let location @ Some(_) = self.uniforms[uniform as usize].as_ref() else { return };
        // SAFETY: current, and each call gets a slice of its own length.
        unsafe {
            match value.len() {
                1 => gl.uniform_1_f32(location, value[0]),
                2 => gl.uniform_2_f32_slice(location, value),
                3 => gl.uniform_3_f32_slice(location, value),
                9 => gl.uniform_matrix_3_f32_slice(location, false, value),
                _ => gl.uniform_matrix_4_f32_slice(location, false, &value[..16]),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Programs(Vec<Program>);

impl Programs {
    /// Puts a variant in use.
    pub fn select(&mut self, guard: &mut Guard, variant: Variant) -> Result<&Program> {
        let index =
            self.0.iter().position(|program| program.variant == variant).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(build(guard, variant)?);
        }
        guard.use_program(self.0[index].program);
        Ok(&self.0[index])
    }

    pub fn destroy(self, device: &Device) {
        for Program { program, .. } in self.0 {
            // SAFETY: current.
            unsafe { device.gl.delete_program(program) }
        }
    }
}

fn build(guard: &mut Guard, variant: Variant) -> Result<Program> {
    let Device { gl, capabilities, .. } = guard.device;
    let Sources { defines, vertex, fragment, attributes } = variant.sources();
    let stages = [
        (glow::VERTEX_SHADER, [glsl::ROW, vertex].concat()),
        (glow::FRAGMENT_SHADER, FRAGMENT_FUNCTIONS.concat() + fragment),
    ];
    // SAFETY: current, and every object is one made here.
    unsafe {
        let program = gl.create_program().map_err(Error::driver)?;
        let mut log = String::new();
        for (stage, body) in stages {
            match gl.create_shader(stage) {
                Ok(shader) => {
                    gl.shader_source(shader, &(prelude(capabilities, stage) + &defines + &body));
                    gl.compile_shader(shader);
                    log += &gl.get_shader_info_log(shader);
                    gl.attach_shader(program, shader);
                    // It lives on for as long as the program does.
                    gl.delete_shader(shader);
                }
                Err(cause) => log += &cause,
            }
        }
        for (index, name) in (0..).zip(attributes) {
            gl.bind_attrib_location(program, index, name);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            log += &gl.get_program_info_log(program);
            gl.delete_program(program);
            return Err(Error::driver(format!("a shader did not build: {}", log.trim())));
        }
        let uniforms = UNIFORM_NAMES.map(|name| gl.get_uniform_location(program, name));
        guard.use_program(program);
        for (sampler, unit) in [(Uniform::Page, PAGE_UNIT), (Uniform::Atlas, ATLAS_UNIT)] {
            gl.uniform_1_i32(uniforms[sampler as usize].as_ref(), unit as i32);
        }
        Ok(Program { variant, program, uniforms })
    }
}
