//! Which shader a draw needs, and its text in the context's dialect.

use super::capabilities::Capabilities;
use crate::batch::VERTEX_NUMBERS;
use crate::color::{EntryAlpha, MODES, Mode, Rules};
use crate::glsl;

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A flag in a variant's key, and a `#define` of the same name in its text.
        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, dead_code)]
        pub(super) enum Define { $($(#[$doc])* $name,)* }
        const DEFINES: &[&str] = &[$(stringify!($name),)*];
    };
}

options! {
    /// Sprites of several modes.
    ANY_MODE,
    /// Tint and flash.
    EFFECTS,
    /// Linear light in place of stored values.
    LINEAR,
    /// No perspective, which spares each fragment a divide.
    AFFINE,
    /// Every alpha is 0 or 1, and blending is off.
    CUTOUT,
    /// A color matrix.
    GRADE,
    /// Four lookups for each pixel.
    FILTER,
    /// With `FILTER`, as many lookups as a pixel covers texels.
    SHRINKS,
    /// A mesh, with one of the three techniques that follow.
    MESH,
    BAKED,
    MASTER,
    GRADIENTS,
    /// A mesh's objects come as attributes, and not one by one as uniforms.
    INSTANCED,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Variant {
    /// Of sprites that all have the same.
    mode: Option<Mode>,
    defines: u32,
}

impl Variant {
    pub fn for_sprites(mode: Option<Mode>) -> Self {
        Self { mode, defines: 0 }.with(Define::ANY_MODE, mode.is_none())
    }

    pub fn with(self, define: Define, on: bool) -> Self {
        Self { defines: self.defines | u32::from(on) << define as u32, ..self }
    }

    pub fn has(self, define: Define) -> bool {
        self.defines >> define as u32 & 1 == 1
    }

    /// The attributes' names, by location, up to the last that it reads.
    pub fn attributes(self) -> &'static [&'static str] {
        const SPRITES: &[&str] = &[
            "a_position",
            "a_keys",
            "a_anchor",
            "a_tint",
            "a_flash",
            "a_axes",
            "a_box",
            "a_trimmed",
        ];
        const MESHES: &[&str] = &[
            "a_position",
            "a_normal",
            "a_color",
            "a_detail",
            "a_part",
            "o_x",
            "o_y",
            "o_z",
            "o_w",
            "o_first",
            "o_second",
            "o_third",
            "o_tint",
            "o_flash",
        ];
        match self {
            _ if self.has(Define::INSTANCED) && self.has(Define::EFFECTS) => MESHES,
            _ if self.has(Define::INSTANCED) => &MESHES[..12],
            _ if self.has(Define::MESH) => &MESHES[..5],
            _ if self.has(Define::FILTER) => SPRITES,
            _ if self.has(Define::EFFECTS) => &SPRITES[..5],
            _ => &SPRITES[..3],
        }
    }

    pub fn source(self, has: &Capabilities, stage: u32) -> String {
        let is_vertex = stage == glow::VERTEX_SHADER;
        let mut text = self.prelude(has, is_vertex);
        for (_, name) in (0..).zip(DEFINES).filter(|(bit, _)| self.defines >> bit & 1 == 1) {
            text += &format!("#define {name}\n");
        }
        if let Some(mode) = self.mode {
            text += &format!("#define RECOLOR recolor_{}\n", mode.to_string().replace('-', "_"));
        }
        if is_vertex {
            text.extend(
                VERTEX_NUMBERS.iter().map(|(name, value)| format!("#define {name} {value}.0\n")),
            );
            text.extend([glsl::ROW, &mode_table()]);
        } else {
            text.extend([glsl::ENTRY].into_iter().chain(MODES.iter().map(|rules| rules.glsl)));
            text.extend([
                include_str!("../../glsl/any_mode.glsl"),
                include_str!("../../glsl/linear.glsl"),
                include_str!("../../glsl/grade.glsl"),
            ]);
        }
        if !self.has(Define::MESH) {
            text += include_str!("../../glsl/sprite_varyings.glsl");
        }
        #[cfg(feature = "mesh")]
        if self.has(Define::MESH) {
            text.extend([
                if is_vertex && has.has_loops() { glsl::ENTRY } else { "" },
                include_str!("../../glsl/mesh_varyings.glsl"),
            ]);
        }
        text + match (cfg!(feature = "mesh") && self.has(Define::MESH), is_vertex) {
            (false, true) => include_str!("../../glsl/sprite.vert"),
            (false, false) => include_str!("../../glsl/sprite.frag"),
            (true, true) => include_str!("../../glsl/mesh.vert"),
            (true, false) => include_str!("../../glsl/mesh.frag"),
        }
    }

    /// What makes our one source compile on this context. `CONSTANT` marks a varying that is the same
    /// over a whole quad.
    fn prelude(self, has: &Capabilities, is_vertex: bool) -> String {
        let version = match (has.is_es, has.version) {
            (true, (..3, _)) => "100",
            (true, _) => "300 es",
            (false, (..3, _) | (3, 0)) => "120",
            (false, (3, 1)) => "140",
            (false, (3, 2)) => "150",
            (false, _) => "330 core",
        };
        let precision =
            if has.is_es && !is_vertex { include_str!("../../glsl/precision.glsl") } else { "" };
        let words = match (matches!(version, "100" | "120"), is_vertex) {
            (true, true) => "",
            (true, false) => "#define SAMPLE texture2D\n#define OUTPUT gl_FragColor\n",
            (false, true) => "#define attribute in\n#define varying out\n",
            (false, false) => "#define varying in\n#define SAMPLE texture\nout vec4 OUTPUT;\n",
        };
        let flat = if has.interpolation_qualifiers() { "flat" } else { "" };
        let perspective = if self.has(Define::AFFINE) { "noperspective" } else { "" };
        format!(
            "#version {version}\n{precision}{words}#define CONSTANT {flat} varying\n#define INTERPOLATED {perspective} varying\n"
        )
    }
}

/// The table of modes as two functions of a mode's number, for `any_mode.glsl`. ES 2 has no constant
/// arrays.
fn mode_table() -> String {
    let function = |name, column: fn(&Rules) -> [f32; 4]| {
        let term = |rules: &Rules| {
            let ([x, y, z, w], number) = (column(rules), rules.mode as u8);
            format!("vec4({x:?}, {y:?}, {z:?}, {w:?}) * float(mode == {number}.0)")
        };
        let terms: Vec<_> = MODES.iter().map(term).collect();
        format!("vec4 {name}(float mode) {{ return {}; }}\n", terms.join(" + "))
    };
    function("mode_key_weights", |rules| rules.key_weights.map(|weight| f32::from(weight) / 1000.0))
        + &function("mode_rules", |rules| {
            [
                rules.replaces_texels(),
                rules.entry_alpha == EntryAlpha::Strength,
                rules.has_bands,
                false,
            ]
            .map(f32::from)
        })
}
