//! The tidy text of an OBJ or MTL file, and the checks that tobj does not make.

use super::tidy::tidy;
use crate::error::{Result, invalid};
use crate::files::neighbors::check_geometry;

/// Of materials, objects and groups, each of which costs far more than its line.
const MAX_NAMES: usize = 1 << 17;

pub(super) struct Source {
    text: String,
}

/// One line, such as `usemtl wood`.
pub(super) struct Statement<'a> {
    pub line: usize,
    pub keyword: &'a str,
    pub argument: &'a str,
}

/// How many vertices, UVs or normals have come so far.
struct Count {
    keyword: &'static str,
    noun: &'static str,
    so_far: u64,
}

impl Source {
    /// `earlier_names` counts the materials of other files toward the limit.
    pub fn new(text: &str, earlier_names: usize) -> Result<Self> {
        let source = Self { text: tidy(text)? };
        let is_name = |statement: &Statement| {
            matches!(statement.keyword, "o" | "g" | "usemtl" | "newmtl" | "mtllib")
        };
        if earlier_names + source.statements().filter(is_name).count() > MAX_NAMES {
            return Err(invalid!(
                "it has more than {MAX_NAMES} objects, groups and materials; join some"
            ));
        }
        Ok(source)
    }

    pub fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        (1..).zip(self.text.lines()).filter_map(|(line, text)| {
            let (keyword, argument) = text.split_once(' ')?;
            Some(Statement { line, keyword, argument })
        })
    }

    /// Runs a tobj parser, and finds the line of an error from how far it read.
    pub fn parse<T>(
        &self,
        parser: impl FnOnce(&mut &[u8]) -> Result<T, tobj::LoadError>,
    ) -> Result<T> {
        let mut unread = self.text.as_bytes();
        parser(&mut unread).map_err(|error| {
            let read = &self.text.as_bytes()[..self.text.len() - unread.len()];
            invalid!("{error}").at_line(read.iter().filter(|&&byte| byte == b'\n').count())
        })
    }

    /// tobj finds a bad index only at the end of an object, and does not say which it was.
    pub fn check_faces(&self) -> Result<()> {
        // In the order of a corner's indices, `vertex/uv/normal`.
        let mut counts = [("v", "vertices"), ("vt", "UVs"), ("vn", "normals")]
            .map(|(keyword, noun)| Count { keyword, noun, so_far: 0 });
        let mut triangles = 0;
        for Statement { line, keyword, argument } in self.statements() {
            if let Some(count) = counts.iter_mut().find(|count| count.keyword == keyword) {
                count.so_far += 1;
                check_geometry(count.so_far as usize, triangles)?;
            } else if keyword == "f" {
                let corners = argument.split_whitespace().count();
                if corners < 3 {
                    let error = invalid!("a face needs three corners; is the file cut short?");
                    return Err(error.at_line(line));
                }
                triangles += corners - 2;
                check_geometry(0, triangles)?;
                for corner in argument.split_whitespace() {
                    check_corner(corner, &counts).map_err(|error| error.at_line(line))?;
                }
            }
        }
        Ok(())
    }
}

fn check_corner(corner: &str, counts: &[Count; 3]) -> Result<()> {
    for (index, Count { keyword, noun, so_far }) in corner.split('/').zip(counts) {
        let is_left_out = index.is_empty() && *keyword != "v";
        // A negative index counts back from the last one.
        let is_in_range = |index: i64| (1..=*so_far).contains(&index.unsigned_abs());
        if !is_left_out && !index.parse().is_ok_and(is_in_range) {
            return Err(invalid!("bad index {index}: {so_far} {noun} come before it"));
        }
    }
    Ok(())
}
