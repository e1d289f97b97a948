//! Names for looks and for the files that are written, each its own even where letter case is ignored.

use std::collections::HashSet;
use std::path::Path;

const MAX_LETTERS: usize = 60;
/// On Windows these are devices, in any folder and with any extension. The last two take a digit.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

#[derive(Default)]
pub struct UniqueNames {
    /// In lowercase.
    taken: HashSet<String>,
}

impl UniqueNames {
    /// `wanted`, or if that is taken `wanted-2`, `wanted-3` and so on.
    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while self.taken.contains(&name.to_lowercase()) {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        self.taken.insert(name.to_lowercase());
        name
    }

    /// A file's name without its folder and extension.
    pub fn take_stem(&mut self, file: &Path) -> String {
        self.take(&file.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// A look's name can be any text. This makes of it a file's name that stays in its folder.
    pub fn take_for_file(&mut self, look: &str) -> String {
        let safe =
            |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let stem: String = look.chars().take(MAX_LETTERS).map(safe).collect();
        let device = stem.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
        if stem.is_empty() || DEVICES.contains(&device.as_str()) {
            return self.take(&format!("{stem}-1"));
        }
        self.take(&stem)
    }
}
