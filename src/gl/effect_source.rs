//! Puts a user's effect at the end of our fragment shader.
//!
//! It goes last, so that nothing in it can change our code, and it starts at line 1, so that the driver's
//! messages name the user's own lines. Our functions and macros are out of its sight: a variant has only
//! some of them, so a clash of names would break an effect in one pass and not in another.

use super::capabilities::Capabilities;
use crate::error::{Error, Result};

/// Names that GLSL ES 100 leaves to the user, and that later versions have taken.
const LATER_NAMES: &str = "round roundEven trunc modf inverse transpose determinant outerProduct isnan isinf \
    sinh cosh tanh asinh acosh atanh smooth centroid layout sample";

/// The user's text without what a whole shader starts with, which is ours to say. Each line keeps its number.
///
/// # Errors
/// If it declares a uniform, which nothing could set.
pub(super) fn tidied(effect: &str) -> Result<String> {
    let mut text = String::new();
    for (number, line) in (1..).zip(effect.trim_start_matches('\u{feff}').lines()) {
        text += match line.split_whitespace().next() {
            Some("#version") => "",
            Some("precision") => line.split_once(';').map_or(line, |(_, rest)| rest),
            Some("uniform") if line.contains(';') => {
                let log = format!(
                    "line {number} declares a uniform; read `effect_values` or `effect_texture` instead"
                );
                return Err(Error::Effect { log });
            }
            _ => line,
        };
        text += "\n";
    }
    Ok(text)
}

/// `ours` is the whole shader, but for its `#version`.
pub(super) fn joined(caps: &Capabilities, ours: &str, effect: &str) -> String {
    let mut text = String::new();
    for name in functions_of(ours) {
        text += &format!("#define {name} recolor_own_{name}\n");
    }
    text += ours;
    for name in functions_of(ours).chain(macros_of(ours)) {
        text += &format!("#undef {name}\n");
    }
    for name in LATER_NAMES.split(' ').filter(|name| declares(effect, name)) {
        text += &format!("#define {name} {name}_of_effect\n");
    }
    text += if caps.has_modern_glsl() { "#define texture2D texture\n" } else { "" };
    // GLSL 120 lacks these words.
    if !caps.version.is_es && !caps.has_modern_glsl() {
        text += "#define lowp\n#define mediump\n#define highp\n";
    }
    // Before GLSL 330, `#line` numbers its own line, and from then on the next.
    let numbers_the_next = caps.version.is_es || caps.version.is_desktop_at_least(3, 3);
    text += if numbers_the_next { "#line 1\n" } else { "#line 0\n" };
    text + effect
}

/// Those that a line such as `vec4 fetch(vec2 uv) {` defines, unless their names are ours anyway.
fn functions_of(glsl: &str) -> impl Iterator<Item = &str> {
    let heads =
        glsl.lines().filter(|line| line.starts_with(char::is_alphabetic) && line.ends_with('{'));
    let names = heads.filter_map(|head| head.split([' ', '(']).nth(1));
    names.filter(|&name| name != "main" && !name.starts_with("recolor_"))
}

/// Whether the name ever follows a type.
fn declares(glsl: &str, name: &str) -> bool {
    const TYPES: [&str; 9] =
        ["float", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4", "int", "bool"];
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    glsl.match_indices(name).any(|(start, _)| {
        let before = glsl[..start].trim_end();
        let is_whole_word =
            before.len() < start && !glsl[start + name.len()..].starts_with(is_in_word);
        is_whole_word && TYPES.iter().any(|kind| before.ends_with(kind))
    })
}

fn macros_of(glsl: &str) -> impl Iterator<Item = &str> {
    glsl.lines().filter_map(|line| line.strip_prefix("#define ")?.split([' ', '(']).next())
}
