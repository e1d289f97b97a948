//! OBJ and MTL as people and exporters write them, to what tobj reads.

use std::borrow::Cow;

/// One statement a line, with tobj's spelling of the keyword, and whole colors. Lines keep their numbers.
pub(super) fn tidy(text: &str) -> String {
    let count = |numbers: &str| uncommented(numbers).split_whitespace().count();
    let has_vertex_colors =
        lines(text).any(|line| matches!(split(&line), ("v" | "V", rest) if count(rest) >= 6));
    let mut tidy = String::with_capacity(text.len());
    for line in lines(text) {
        let (keyword, rest) = split(&line);
        match keyword.to_ascii_lowercase().as_str() {
            // One number is a gray. Two or none would make tobj panic, and "?" makes it report the line.
            "kd" => match uncommented(rest) {
                numbers
                    if numbers
                        .split_whitespace()
                        .any(|word| word.parse().is_ok_and(|number: f32| !number.is_finite())) =>
                {
                    tidy += "Kd ? ? ?"
                }
                gray if count(gray) == 1 => tidy.extend(["Kd ", gray, " ", gray, " ", gray]),
                numbers => tidy.extend(["Kd ", numbers, " ?"]),
            },
            "map_kd" => tidy.extend(["map_Kd ", rest]),
            // tobj would give this vertex the color of a later one.
            "v" if has_vertex_colors && count(rest) == 3 => {
                tidy.extend(["v ", uncommented(rest), " 1 1 1"])
            }
            keyword @ ("v" | "vt" | "vn" | "f") => tidy.extend([keyword, " ", uncommented(rest)]),
            keyword @ ("usemtl" | "newmtl") if rest.is_empty() => tidy.extend([keyword, " (null)"]),
            keyword @ ("o" | "g" | "usemtl" | "mtllib" | "newmtl") => {
                tidy.extend([keyword, " ", rest])
            }
            _ => {}
        }
        tidy.push('\n');
    }
    tidy
}

/// A line that ends in a backslash is joined to the next, and an empty one keeps its place.
fn lines(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut started = String::new();
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim).chain([""]);
    lines.map(move |line| match line.strip_suffix('\\').filter(|_| !line.contains('#')) {
        Some(start) => {
            started.extend([start, " "]);
            "".into()
        }
        None if started.is_empty() => line.into(),
        None => (std::mem::take(&mut started) + line).into(),
    })
}

fn split(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(keyword, rest)| (keyword, rest.trim()))
}

fn uncommented(numbers: &str) -> &str {
    numbers.split('#').next().unwrap_or(numbers).trim()
}
