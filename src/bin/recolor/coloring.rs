//! The flags that say how art is loaded and colored, which `render` and `export` share.
//!
//! A look is built in a fixed order: the looks file's look, then `--palette`, `--band` and `--swap`. A flag
//! that could have no effect is refused or noted, so that a picture never stays the same in silence.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use recolor_gl::files::Looks;
use recolor_gl::mesh::BakedMesh;
use recolor_gl::{Color, Image, Look, Mode, Palette, Sheet};

use crate::collisions::Collisions;
use crate::disk::{Access, Inputs};
use crate::values::{self, BandColor, Swap};
use crate::{Result, has_aseprite_extension, in_file, note, refuse_usage};

/// How images are read.
#[derive(clap::Args)]
pub struct Reading {
    /// Takes only this layer or group of an Aseprite file; repeatable
    #[arg(long, value_name = "NAME")]
    pub layer: Vec<String>,
    /// This color is transparent
    #[arg(long, value_name = "COLOR")]
    pub color_key: Option<Color>,
    /// The image's mask, in place of the looks file's; with several frames, give one for each, in order
    #[arg(long, value_name = "FILE", requires = "looks")]
    mask: Vec<PathBuf>,
    #[command(flatten)]
    pub access: Access,
}

#[derive(clap::Args)]
pub struct Coloring {
    #[command(flatten)]
    pub reading: Reading,
    /// indexed, red-key, alpha-band, gradient or plain
    #[arg(long, default_value = "indexed")]
    mode: Mode,
    /// Loads anti-aliased or painted art, of any number of colors; each FROM of --swap is a main color
    #[arg(long)]
    soft: bool,
    /// A looks file, which also says how the art is loaded
    #[arg(long, value_name = "FILE")]
    pub looks: Option<PathBuf>,
    /// One look of that file; the other flags apply after it
    #[arg(long, value_name = "NAME", requires = "looks")]
    pub look: Option<String>,
    /// FROM is a color of the art, or @N for key N; TO is the entry, alpha included; repeatable
    #[arg(long, value_name = "FROM=TO", value_parser = values::swap)]
    swap: Vec<Swap>,
    /// Entry i of the row becomes the file's color i; --swap applies after it
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// The color of band a or b, in alpha-band mode; repeatable
    #[arg(long, value_name = "a=COLOR", value_parser = values::band_color)]
    band: Vec<BandColor>,
    /// Evenly spaced stops, in gradient mode
    #[arg(long, value_name = "C1,C2,...", value_delimiter = ',')]
    gradient: Vec<Color>,
}

/// The flags, with the files that they name read.
pub struct Painter<'a> {
    flags: &'a Coloring,
    pub looks: Looks,
    /// The colors of `--palette`, or none.
    palette: Vec<Color>,
}

/// One image of a run. All of them share a palette, so a look for one serves the others.
pub struct Frame<'a> {
    pub path: &'a Path,
    pub image: Image,
    pub sheet: Sheet,
}

impl Reading {
    /// An image after `--layer` and `--color-key`. The layers that the looks file names keep their own colors.
    pub fn image(&self, inputs: &mut Inputs, path: &Path, looks: &Looks) -> Result<Image> {
        if self.layer.is_empty() && !has_layer_parts(path, looks) {
            return Ok(self.keyed_out(inputs.image(path)?));
        }
        Ok(self.keyed_out(inputs.aseprite(path, &self.layer, looks.parts())?))
    }

    fn keyed_out(&self, image: Image) -> Image {
        match self.color_key {
            Some(key) => image.with_color_key(key),
            None => image,
        }
    }

    /// Gives each frame its `--mask`, and does to it what the looks file asks for.
    pub fn prepare(
        &self,
        inputs: &mut Inputs,
        looks: &Looks,
        frames: Vec<Image>,
    ) -> Result<Vec<Image>> {
        let would_share_a_mask = frames.len() > 1 && looks.mask_name().is_some();
        if (would_share_a_mask || !self.mask.is_empty()) && self.mask.len() != frames.len() {
            refuse_usage(&format!(
                "a mask is for one image, so give --mask once for each of the {} frames",
                frames.len()
            ));
        }
        let mut prepared = Vec::new();
        for (index, mut frame) in frames.into_iter().enumerate() {
            if let Some(path) = self.mask.get(index) {
                frame = frame.with_mask(&inputs.image(path)?).map_err(in_file(path))?;
            }
            prepared.push(looks.prepare(frame)?);
        }
        Ok(prepared)
    }

    pub fn refuse_for_model(&self) {
        if !self.layer.is_empty() || self.color_key.is_some() || !self.mask.is_empty() {
            refuse_usage("a model takes no --layer, --color-key or --mask");
        }
    }
}

impl Coloring {
    pub fn open(&self, inputs: &mut Inputs) -> Result<Painter<'_>> {
        self.refuse_flags_that_the_mode_ignores();
        let looks = inputs.looks(self.looks.as_deref())?;
        let mut palette = Vec::new();
        if let Some(path) = &self.palette {
            palette = inputs.palette(path)?;
            if palette.len() > 256 {
                let error = format!("it has {} colors, and a row holds 256", palette.len());
                return Err(in_file(path)(error).into());
            }
        }
        Ok(Painter { flags: self, looks, palette })
    }

    pub fn refuse_for_model(&self) {
        self.reading.refuse_for_model();
        if self.soft || self.mode != Mode::Indexed {
            refuse_usage("a model takes no --soft or --mode");
        }
    }

    fn refuse_flags_that_the_mode_ignores(&self) {
        let mode = self.mode;
        if !self.band.is_empty() && mode != Mode::AlphaBand {
            refuse_usage("--band needs --mode alpha-band");
        }
        if self.soft && mode != Mode::Indexed {
            refuse_usage("--soft needs --mode indexed");
        }
        if self.looks.is_some() && !matches!(mode, Mode::Indexed | Mode::RedKey) {
            refuse_usage("--looks needs --mode indexed or red-key");
        }
        if !self.gradient.is_empty() && mode != Mode::Gradient {
            refuse_usage("--gradient needs --mode gradient");
        }
        if self.sets_entries() && mode == Mode::Plain {
            refuse_usage("--mode plain recolors nothing, so it takes no --swap or --palette");
        }
    }

    fn sets_entries(&self) -> bool {
        !self.swap.is_empty() || self.palette.is_some()
    }
}

impl Painter<'_> {
    /// Loads at least one image.
    pub fn load<'a>(&self, inputs: &mut Inputs, paths: &'a [PathBuf]) -> Result<Vec<Frame<'a>>> {
        let reading = &self.flags.reading;
        let images = paths
            .iter()
            .map(|path| reading.image(inputs, path, &self.looks))
            .collect::<Result<_>>()?;
        let images = reading.prepare(inputs, &self.looks, images)?;
        let sheets = if self.is_soft() {
            self.soft_sheets(&images).map_err(in_file(&paths[0]))?
        } else {
            self.exact_sheets(paths, &images)?
        };
        if self.flags.mode == Mode::RedKey {
            note_collisions(&Collisions::among(&images));
        }
        if !self.is_soft() {
            self.note_missing_shades(sheets[0].palette());
        }
        let counts = LazyCell::new(|| sheets.iter().map(Sheet::key_counts).collect::<Vec<_>>());
        self.note_unmatched_keys(|key| counts.iter().any(|counts| counts[key] > 0));

        let mut frames = Vec::new();
        for ((path, image), sheet) in paths.iter().zip(images).zip(sheets) {
            frames.push(Frame { path, image, sheet });
        }
        Ok(frames)
    }

    /// The file's look with this name, or else the art's own, and then the flags' edits.
    pub fn look(&self, frame: &Frame, name: Option<&str>) -> Result<Look> {
        let look = match name {
            Some(name) => self.looks.look(&frame.sheet, name)?,
            None if self.flags.gradient.is_empty() => frame.sheet.look(),
            None => Look::gradient(&self.flags.gradient)?,
        };
        Ok(self.edited(look).map_err(in_file(frame.path))?)
    }

    /// As `look`. With nothing to change it is `None`, which also serves a mesh of more than 256 parts.
    pub fn mesh_look(&self, mesh: &BakedMesh, name: Option<&str>) -> Result<Option<Look>> {
        let look = match name {
            Some(name) => self.looks.mesh_look(mesh, name)?,
            None if self.flags.sets_entries() => mesh.look()?,
            None => return Ok(None),
        };
        Ok(Some(self.edited(look)?))
    }

    /// Notes a `--swap` of a key that nothing has, and keys that lie past the end of `--palette`.
    pub fn note_unmatched_keys(&self, is_used: impl Fn(usize) -> bool) {
        for &swap in &self.flags.swap {
            if let Swap::Key { key, .. } = swap
                && !is_used(key.into())
            {
                note(format!("nothing has the key {key}; `recolor inspect` lists the keys"));
            }
        }
        let given = self.palette.len();
        if self.flags.palette.is_some()
            && let Some(key) = (given..256).find(|&key| is_used(key))
        {
            note(format!(
                "--palette has {given} colors, so it leaves keys from {key} on as they are"
            ));
        }
    }

    fn is_soft(&self) -> bool {
        self.flags.soft || self.looks.is_soft()
    }

    fn soft_sheets(&self, images: &[Image]) -> recolor_gl::Result<Vec<Sheet>> {
        if self.flags.mode != Mode::Indexed {
            refuse_usage("soft art needs --mode indexed");
        }
        let mut main_colors = self.looks.main_colors();
        for &swap in &self.flags.swap {
            if let Swap::Color { from, .. } = swap {
                main_colors.push(from);
            }
        }
        Sheet::soft_together(images.iter().cloned(), &main_colors)
    }

    fn exact_sheets(&self, paths: &[PathBuf], images: &[Image]) -> Result<Vec<Sheet>> {
        let palette = Palette::new();
        let mut sheets = Vec::new();
        for (path, image) in paths.iter().zip(images) {
            let sheet = Sheet::with_palette(image.clone(), self.flags.mode, &palette);
            sheets.push(sheet.map_err(in_file(path))?);
        }
        Ok(sheets)
    }

    fn edited(&self, mut look: Look) -> recolor_gl::Result<Look> {
        for (key, &color) in (0..=255).zip(&self.palette) {
            look.set_entry(key, color);
        }
        for &BandColor { band, color } in &self.flags.band {
            look.set_band(band, color)?;
        }
        for &swap in &self.flags.swap {
            match swap {
                Swap::Color { from, to } => look.swap(from, to)?,
                Swap::Key { key, entry } => look.set_entry(key, entry),
            }
        }
        Ok(look)
    }

    /// In exact art a shade that never occurs may be a typo. In soft art, shades are only samples.
    fn note_missing_shades(&self, palette: &Palette) {
        let colors = LazyCell::new(|| palette.colors());
        for (name, part) in self.looks.parts().named() {
            let unlisted_main = part.main().filter(|main| !part.shades().contains(main));
            let shades = part.shades().iter().copied().chain(unlisted_main);
            let missing: Vec<_> = shades.filter(|shade| !colors.contains(shade)).collect();
            if !missing.is_empty() {
                note(format!("the art lacks {missing:?} of the part {name:?}"));
            }
        }
    }
}

/// Whether the file has layers, and the looks file has parts that name some.
pub fn has_layer_parts(path: &Path, looks: &Looks) -> bool {
    has_aseprite_extension(path) && looks.parts().named().any(|(_, part)| part.layer().is_some())
}

/// Says how far a soft sheet's entries are from its art, for a result that is made of entries alone.
pub fn note_load_error(frame: &Frame) {
    let [mean, greatest] = frame.sheet.load_error();
    if greatest > 0.0 {
        note(format!(
            "fitting 256 entries moved the colors of {} by {mean:.2} of 255 on average, and \
             {greatest:.0} at most",
            frame.path.display()
        ));
    }
}

fn note_collisions(collisions: &Collisions) {
    const SHOWN: usize = 8;
    let groups = collisions.groups();
    for group in groups.iter().take(SHOWN) {
        let colors: Vec<_> = group.colors().take(SHOWN).map(|color| color.to_string()).collect();
        let colors = colors.join(" ");
        note(format!("{} colors share the red value {}: {colors}", group.count, group.red));
    }
    if groups.len() > SHOWN {
        note(format!("`recolor inspect --json` lists all {} red collisions", groups.len()));
    }
}
