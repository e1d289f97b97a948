//! OBJ and MTL as people and exporters write them, to what tobj reads.

use std::borrow::Cow;

/// One statement a line, with tobj's spelling of the keyword and one space after it. Statements that are
/// not read become empty lines, so that every line keeps its number.
pub(super) fn tidy(text: &str) -> String {
    let has_vertex_colors = joined_lines(text).any(|line| {
        let (keyword, argument) = split_keyword(&line);
        keyword.eq_ignore_ascii_case("v") && word_count(without_comment(argument)) >= 6
    });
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
    tidy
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
