//! OBJ and MTL as people and exporters write them, to what tobj reads.

use std::borrow::Cow;

use crate::error::{Result, invalid};
use crate::files::neighbors::check_geometry;

/// Twice what the largest model needs. Even an empty line takes time in every pass.
const MAX_LINES: usize = 16 << 20;

/// Each channel of a vertex that has no color, in a file where others have one.
pub(super) const NO_COLOR: f32 = -1.0;

/// What must be known of the whole file before its first line is rewritten.
struct Survey {
    has_vertex_colors: bool,
    has_uvs: bool,
}

/// One statement a line, with its keyword in lowercase and one space after it. Statements that are
/// not read become empty lines, so that every line keeps its number.
pub(super) fn tidy(text: &str) -> Result<String> {
    let Survey { has_vertex_colors, has_uvs } = Survey::of(text)?;
    let mut tidy = String::with_capacity(text.len());
    let mut normal_count = 0;
    for line in joined_lines(text) {
        let (keyword, argument) = split_keyword(&line);
        let keyword = keyword.to_ascii_lowercase();
        let keyword = keyword.as_str();
        // Only numbers can be followed by a comment. A name may have a `#` in it.
        let numbers = without_comment(argument);
        match keyword {
            "v" if has_vertex_colors => push_colored_vertex(&mut tidy, numbers),
            "vt" if word_count(numbers) == 1 => tidy.extend(["vt ", numbers, " 0"]),
            "vn" => {
                normal_count += 1;
                // Exporters write "nan" for a face with no area. A normal of zero counts as none.
                let is_number = |word: &&str| word.parse().is_ok_and(f32::is_finite);
                let is_valid = numbers.split_whitespace().take(3).filter(is_number).count() == 3;
                tidy.extend(["vn ", if is_valid { numbers } else { "0 0 0" }]);
            }
            "f" => push_face(&mut tidy, numbers, has_uvs, normal_count),
            "v" | "vt" | "kd" | "ke" | "d" | "tr" => tidy.extend([keyword, " ", numbers]),
            "map_kd" | "map_ke" | "map_d" => tidy.extend([keyword, " ", argument]),
            // It is only noted that the file has these. tobj passes over a keyword that it does not know.
            "l" | "p" => tidy += "line_or_point ",
            "bump" | "map_bump" | "norm" | "map_ks" | "map_ns" => tidy += "lighting_map ",
            "usemtl" | "newmtl" if argument.is_empty() => tidy.extend([keyword, " (null)"]),
            "o" | "g" | "usemtl" | "mtllib" | "newmtl" => tidy.extend([keyword, " ", argument]),
            _ => {}
        }
        tidy.push('\n');
    }
    Ok(tidy)
}

impl Survey {
    /// Stops as soon as the file is past a limit, so that a huge one is refused quickly.
    fn of(text: &str) -> Result<Self> {
        let mut has_vertex_colors = false;
        let mut has_uvs = false;
        let mut vertices = 0;
        let mut faces = 0;
        for (number, line) in joined_lines(text).enumerate() {
            if number > MAX_LINES {
                return Err(invalid!("it has more than 16 Mi lines; split it"));
            }
            match split_keyword(&line) {
                ("v" | "V", argument) => {
                    vertices += 1;
                    has_vertex_colors |= word_count(without_comment(argument)) >= 6;
                }
                ("f" | "F", _) => faces += 1,
                (keyword, _) => has_uvs |= keyword.eq_ignore_ascii_case("vt"),
            }
            check_geometry(vertices, faces)?;
        }
        Ok(Self { has_vertex_colors, has_uvs })
    }
}

/// Writes a vertex with three numbers of color, since tobj would give one with none that of a later one.
fn push_colored_vertex(tidy: &mut String, numbers: &str) {
    let words: Vec<_> = numbers.split_whitespace().take(8).collect();
    *tidy += &match words[..] {
        // A fourth number is a weight, which only curves use.
        [x, y, z] | [x, y, z, _] => format!("v {x} {y} {z} {NO_COLOR} {NO_COLOR} {NO_COLOR}"),
        [x, y, z, r, g, b, _alpha] => format!("v {x} {y} {z} {r} {g} {b}"),
        _ => format!("v {numbers}"),
    };
}

/// Writes a face without the UVs and normals that it names and the file lacks, as when they were left out
/// of an export. Without normals it is lit flat, and without UVs it is an error only if it has a texture.
fn push_face(tidy: &mut String, corners: &str, has_uvs: bool, normal_count: u64) {
    *tidy += "f ";
    for corner in corners.split_whitespace() {
        let mut indices = corner.splitn(3, '/');
        let [vertex, uv, normal] = std::array::from_fn(|_| indices.next().unwrap_or_default());
        let lacks_uv = uv.parse().is_ok_and(|index: i64| index == 0 || !has_uvs);
        let is_absent = |index: i64| !(1..=normal_count).contains(&index.unsigned_abs());
        let uv = if lacks_uv { "" } else { uv };
        let normal = if normal.parse().is_ok_and(is_absent) { "" } else { normal };
        tidy.extend([vertex, "/", uv, "/", normal, " "]);
    }
}

/// The lines, trimmed. One that ends in a backslash is joined to the next, and leaves an empty one behind.
fn joined_lines(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    // An empty line at the end finishes a last line that is continued.
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim).chain([""]);
    let mut continued = String::new();
    lines.map(move |line| {
        if let Some(start) = line.strip_suffix('\\')
            && !line.contains('#')
        {
            continued.extend([start, " "]);
            return Cow::Borrowed("");
        }
        if continued.is_empty() {
            return Cow::Borrowed(line);
        }
        let start = std::mem::take(&mut continued);
        Cow::Owned(start + line)
    })
}

fn split_keyword(line: &str) -> (&str, &str) {
    let (keyword, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (keyword, argument.trim())
}

fn without_comment(argument: &str) -> &str {
    argument.split_once('#').map_or(argument, |(before, _comment)| before.trim_end())
}

fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}
