//! OBJ and MTL as people and exporters write them, to what tobj reads.

use std::borrow::Cow;

use crate::error::{Result, invalid};
use crate::files::neighbors::check_geometry;

/// Twice what the largest model needs. Even an empty line takes time in every pass.
const MAX_LINES: usize = 16 << 20;

/// What must be known of the whole file before its first line is rewritten.
struct Survey {
    has_vertex_colors: bool,
}

/// One statement a line, with tobj's spelling of the keyword and one space after it. Statements that are
/// not read become empty lines, so that every line keeps its number.
pub(super) fn tidy(text: &str) -> Result<String> {
    let Survey { has_vertex_colors } = Survey::of(text)?;
    let mut tidy = String::with_capacity(text.len());
    for line in joined_lines(text) {
        let (keyword, argument) = split_keyword(&line);
        let keyword = keyword.to_ascii_lowercase();
        let keyword = keyword.as_str();
        // Only numbers can be followed by a comment. A name may have a `#` in it.
        let numbers = without_comment(argument);
        match keyword {
            "kd" => tidy += &diffuse_color(numbers),
            "map_kd" => tidy.extend(["map_Kd ", argument]),
            // tobj would give a vertex with no color that of a later one.
            "v" if has_vertex_colors && word_count(numbers) == 3 => {
                tidy.extend(["v ", numbers, " 1 1 1"]);
            }
            "v" | "vt" | "vn" | "f" => tidy.extend([keyword, " ", numbers]),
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
                _ => {}
            }
            check_geometry(vertices, faces)?;
        }
        Ok(Self { has_vertex_colors })
    }
}

/// A `Kd` statement. tobj panics on too few numbers and accepts infinite ones, but it reports a "?" with
/// its line, so that stands wherever a number is missing or bad.
fn diffuse_color(numbers: &str) -> String {
    let is_not_finite = |word: &str| word.parse().is_ok_and(|number: f32| !number.is_finite());
    if numbers.split_whitespace().any(is_not_finite) {
        "Kd ? ? ?".into()
    } else if word_count(numbers) == 1 {
        // One number is a gray.
        format!("Kd {numbers} {numbers} {numbers}")
    } else {
        format!("Kd {numbers} ?")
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
