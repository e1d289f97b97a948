//! The looks file: an artist's named parts and looks, as TOML.

#[cfg(feature = "mesh")]
mod model;
mod read;
mod write;

use std::path::{Path, PathBuf};

use super::images::{load_as, load_image};
use super::text::{Limit, text, with_line_feeds};
use crate::color::{Color, Mode, Parts};
use crate::error::{Error, Result, invalid};
use crate::image::Image;
use crate::look::Look;
use crate::sheet::Sheet;

const LIMIT: Limit = Limit("looks file", 1);
const VERSION: i64 = 1;

/// A looks file: how to load some art, what its parts are, and named looks for it.
///
/// ```
/// use recolor_gl::files;
///
/// let looks = files::load_looks("examples/assets/hero.toml")?;
/// let hero = looks.load_sheet("examples/assets/hero.png")?;
/// let ranger = looks.look(&hero, "ranger")?;
/// assert_ne!(ranger, hero.look());
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Looks {
    /// Of the file, for errors and to find the mask.
    name: String,
    is_soft: bool,
    mask: Option<String>,
    parts: Parts,
    looks: Vec<(String, Vec<Setting>)>,
    model: Model,
    /// The parts that are places in a model. In `parts` they have no shades.
    places: Vec<(String, Place)>,
}

/// How a model is baked.
#[derive(Clone, Debug, Default)]
struct Model {
    swatches: Option<[u32; 2]>,
    keep: Vec<String>,
    drop: Vec<String>,
    hide: Vec<String>,
    /// Of each of those.
    lines: [Option<usize>; 4],
}

/// The triangles that meet all of what is given.
#[derive(Clone, Debug, Default)]
struct Place {
    node: Option<String>,
    material: Option<String>,
    numbers: Vec<u32>,
    line: usize,
}

#[derive(Clone, Debug)]
struct Setting {
    change: Change,
    line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
enum Change {
    Part(String, Vec<Color>),
    Color(Color, Color),
}

impl Looks {
    /// Parts with no looks yet, to be saved.
    pub fn new(parts: Parts) -> Self {
        Self { parts, ..Self::default() }
    }

    /// Says whether the art is loaded [soft](Sheet::soft).
    #[must_use]
    pub fn soft(self, is_soft: bool) -> Self {
        Self { is_soft, ..self }
    }

    /// Names the art's [mask](Image::with_mask), relative to the looks file.
    #[must_use]
    pub fn with_mask(self, file: impl Into<String>) -> Self {
        Self { mask: Some(file.into()), ..self }
    }

    /// Adds a look that changes nothing, or empties the one with this name.
    pub fn add_look(&mut self, look: &str) {
        self.settings(look).clear();
    }

    /// Gives a part one color or a ramp, in a look that is added if it is new.
    ///
    /// # Errors
    /// If there is no such part, or no color.
    pub fn set_part_ramp(&mut self, look: &str, part: &str, ramp: &[Color]) -> Result<()> {
        let change = self.part_change(part, ramp.into())?;
        self.set(look, change);
        Ok(())
    }

    /// Swaps one color of the art, in a look that is added if it is new.
    pub fn swap(&mut self, look: &str, from: Color, to: Color) {
        self.set(look, Change::Color(from.opaque(), to));
    }

    /// The parts.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The names of the looks, in the file's order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.looks.iter().map(|look| look.0.as_str())
    }

    /// Whether the art is loaded soft.
    pub fn is_soft(&self) -> bool {
        self.is_soft
    }

    /// Where the mask is, if there is one.
    pub fn mask_path(&self) -> Option<PathBuf> {
        let folder = Path::new(&self.name).parent().unwrap_or(Path::new(""));
        Some(folder.join(self.mask.as_ref()?.replace('\\', "/")))
    }

    /// The parts' shades and the colors that looks swap, as for [`Sheet::soft_together`].
    pub fn main_colors(&self) -> Vec<Color> {
        let swapped =
            self.looks.iter().flat_map(|look| &look.1).filter_map(|setting| match setting.change {
                Change::Color(from, _) => Some(from),
                Change::Part(..) => None,
            });
        let mut seen = std::collections::HashSet::new();
        self.parts
            .iter()
            .flat_map(|part| part.1)
            .copied()
            .chain(swapped)
            .filter(|&color| seen.insert(color))
            .collect()
    }

    /// An indexed sheet, soft if the file says so. The mask is read from its file, unless `image` has one.
    ///
    /// # Errors
    /// If the mask cannot be read or does not fit, or as [`Sheet::new`].
    pub fn sheet(&self, mut image: Image) -> Result<Sheet> {
        if let Some(path) = self.mask_path().filter(|_| image.mask.is_none()) {
            image = image
                .with_mask(&load_image(&path)?)
                .map_err(|error| error.in_file(path.display()))?;
        }
        if self.is_soft {
            Sheet::soft(image, &self.main_colors())
        } else {
            Sheet::new(image, Mode::Indexed)
        }
    }

    /// As [`sheet`](Self::sheet), from a file that [`load_sheet`](super::load_sheet) takes.
    pub fn load_sheet(&self, path: impl AsRef<Path>) -> Result<Sheet> {
        load_as(path.as_ref(), |image| self.sheet(image))
    }

    /// The look with this name, for `sheet`. Its parts are set first, and then its single colors.
    ///
    /// # Errors
    /// If there is no such look, or the art lacks a color or all of a part that it sets.
    pub fn look(&self, sheet: &Sheet, name: &str) -> Result<Look> {
        if let Some(line) = self.model.lines.into_iter().flatten().min() {
            return Err(self.blame(
                Some(line),
                invalid!("this is part of a model's file, and the art is an image"),
            ));
        }
        self.apply(sheet.look(), name, |look, part, ramp| {
            match self.places.iter().find(|place| place.0 == part) {
                Some((_, Place { line, .. })) => Err(invalid!(
                    "line {line} makes {part:?} a part of a model, and this is an image"
                )),
                None => look.set_part_ramp(&self.parts, part, ramp),
            }
        })
    }

    fn apply(
        &self,
        mut look: Look,
        name: &str,
        set_part: impl Fn(&mut Look, &str, &[Color]) -> Result<()>,
    ) -> Result<Look> {
        let unknown = || self.blame(None, Error::unknown("look", vec![name.into()], self.names()));
        let mut settings: Vec<_> =
            self.looks[find(self.names(), name).ok_or_else(unknown)?].1.iter().collect();
        settings.sort_by_key(|setting| matches!(setting.change, Change::Color(..)));
        for Setting { change, line } in settings {
            let done = match change {
                Change::Part(part, ramp) => set_part(&mut look, part, ramp),
                Change::Color(from, to) => look.swap(*from, *to),
            };
            done.map_err(|error| self.blame(*line, error))?;
        }
        Ok(look)
    }

    fn blame(&self, line: Option<usize>, error: Error) -> Error {
        if self.name.is_empty() || matches!(error, Error::File { .. }) {
            return error;
        }
        Error::File { name: self.name.clone(), line, cause: error.into() }
    }

    fn part_change(&self, part: &str, ramp: Vec<Color>) -> Result<Change> {
        let names = || self.parts.iter().map(|part| part.0);
        let name = find(names(), part).and_then(|place| names().nth(place));
        let name = name.ok_or_else(|| Error::unknown("part", vec![part.into()], names()))?;
        if ramp.is_empty() {
            return Err(invalid!("the ramp for {name:?} needs a color"));
        }
        Ok(Change::Part(name.into(), ramp))
    }

    fn settings(&mut self, look: &str) -> &mut Vec<Setting> {
        let place = self.looks.iter().rposition(|known| known.0 == look).unwrap_or_else(|| {
            self.looks.push((look.into(), Vec::new()));
            self.looks.len() - 1
        });
        &mut self.looks[place].1
    }

    fn set(&mut self, look: &str, change: Change) {
        let settings = self.settings(look);
        settings.retain(|old| old.change.target() != change.target());
        settings.push(Setting { change, line: None });
    }
}

impl Change {
    /// A part's name, or else an art color.
    fn target(&self) -> Result<&str, Color> {
        match self {
            Self::Part(name, _) => Ok(name),
            Self::Color(from, _) => Err(*from),
        }
    }
}

/// The place of a name, or else of one that differs only in case.
fn find<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> Option<usize> {
    let alike = names.enumerate().filter(|(_, name)| name.eq_ignore_ascii_case(wanted));
    alike.min_by_key(|&(_, name)| name != wanted).map(|found| found.0)
}

/// Looks are equal when they would be saved alike.
impl PartialEq for Looks {
    fn eq(&self, other: &Self) -> bool {
        encode_looks(self) == encode_looks(other)
    }
}

/// Reads a looks file of at most 1 MiB and 1,024 parts.
pub fn load_looks(path: impl AsRef<Path>) -> Result<Looks> {
    decode_looks(&path.as_ref().to_string_lossy(), &LIMIT.read(path.as_ref())?)
}

/// As [`load_looks`], from bytes. A mask is sought beside `name`.
pub fn decode_looks(name: &str, bytes: &[u8]) -> Result<Looks> {
    LIMIT.check(bytes).map_err(|error| error.in_file(name))?;
    parse_looks(name, &text(bytes))
}

/// For the C library, which has no room for tables of encodings. It is no part of the API.
#[doc(hidden)]
pub fn parse_looks(name: &str, text: &str) -> Result<Looks> {
    let text = text.trim_start_matches('\u{feff}');
    let looks = LIMIT.check(text.as_bytes()).and_then(|()| read::read(&with_line_feeds(text)));
    Ok(Looks { name: name.into(), ..looks.map_err(|error| error.in_file(name))? })
}

/// A looks file's text. The comments of a file that was read are not kept.
pub fn encode_looks(looks: &Looks) -> String {
    write::write(looks)
}

/// Writes a looks file. If that fails, a file already there stays as it was.
///
/// # Errors
/// Also if the file would pass the limits of [`load_looks`].
pub fn save_looks(path: impl AsRef<Path>, looks: &Looks) -> Result<()> {
    let (path, text) = (path.as_ref(), encode_looks(looks));
    decode_looks(&path.to_string_lossy(), text.as_bytes())?;
    super::save::replace(path, text.as_bytes())
}
