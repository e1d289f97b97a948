//! The flags that say how art is loaded and colored, which `render` and `export` share.

use std::path::{Path, PathBuf};

use recolor_gl::files::{self, Looks};
use recolor_gl::mesh::BakedMesh;
use recolor_gl::{Band, Color, Image, Look, Mode, Sheet};

use crate::values::{self, Swap};
use crate::{Result, in_file, refuse_usage};

#[derive(clap::Args)]
pub struct Source {
    /// A PNG, GIF, BMP or Aseprite file
    pub image: PathBuf,
    /// Takes only this layer or group of an Aseprite file; repeatable
    #[arg(long, value_name = "NAME")]
    pub layer: Vec<String>,
    /// This color is transparent
    #[arg(long, value_name = "COLOR")]
    pub color_key: Option<Color>,
}

impl Source {
    pub fn load(&self) -> Result<Image> {
        let layers: Vec<_> = self.layer.iter().map(String::as_str).collect();
        let image = match layers[..] {
            [] => files::load_image(&self.image)?,
            _ => files::load_aseprite(&self.image, &layers)?.0,
        };
        Ok(self.keyed_out(image))
    }

    pub fn keyed_out(&self, image: Image) -> Image {
        self.color_key.into_iter().fold(image, Image::with_color_key)
    }
}

#[derive(clap::Args)]
pub struct Coloring {
    #[command(flatten)]
    pub source: Source,
    /// indexed, red-key, alpha-band, gradient or plain
    #[arg(long, default_value = "indexed")]
    pub mode: Mode,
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
    band: Vec<(Band, Color)>,
    /// Evenly spaced stops, in gradient mode
    #[arg(long, value_name = "C1,C2,...", value_delimiter = ',')]
    gradient: Vec<Color>,
}

impl Coloring {
    /// The looks file, or one with nothing in it.
    pub fn load_looks(&self) -> Result<Looks> {
        self.refuse_idle_flags();
        Ok(self.looks.as_ref().map(files::load_looks).transpose()?.unwrap_or_default())
    }

    pub fn sheet(&self, image: Image, looks: &Looks) -> Result<Sheet> {
        let image = looks.prepare(image)?;
        let named = |swap: &Swap| if let Swap::Color(from, _) = swap { Some(*from) } else { None };
        let sheet = match (self.soft || looks.is_soft(), self.mode) {
            (false, mode) => Sheet::new(image, mode),
            (true, Mode::Indexed) => Sheet::soft(
                image,
                &[looks.main_colors(), self.swap.iter().filter_map(named).collect()].concat(),
            ),
            (true, _) => refuse_usage("soft art needs --mode indexed"),
        };
        let sheet = sheet.map_err(in_file(&self.source.image))?;
        let [mean, greatest] = sheet.load_error();
        if greatest > 0.0 {
            eprintln!(
                "recolor: note: fitting 256 entries moved colors by {mean:.2} of 255 on average, and {greatest:.0} at most"
            );
        }
        let colors = sheet.palette().colors();
        for (name, shades) in looks.parts().iter() {
            let missing: Vec<_> = shades.iter().filter(|shade| !colors.contains(shade)).collect();
            if !missing.is_empty() {
                eprintln!("recolor: note: the art lacks {missing:?} of the part {name:?}");
            }
        }
        let counts = std::cell::LazyCell::new(|| sheet.key_counts());
        self.note_idle_keys(|key| counts[key] > 0);
        if self.mode == Mode::RedKey {
            warn_of_collisions(&sheet);
        }
        Ok(sheet)
    }

    /// The file's look with this name, or the art's own, and then the flags' edits.
    pub fn look(&self, sheet: &Sheet, looks: &Looks, name: Option<&str>) -> Result<Look> {
        let look = match name {
            Some(name) => looks.look(sheet, name)?,
            None if self.gradient.is_empty() => sheet.look(),
            None => Look::gradient(&self.gradient)?,
        };
        self.edited(look)
    }

    /// As `look`. With nothing to change it is `None`, which also serves a mesh of more than 256 parts.
    pub fn mesh_look(
        &self,
        mesh: &BakedMesh,
        looks: &Looks,
        name: Option<&str>,
    ) -> Result<Option<Look>> {
        if self.soft
            || self.mode != Mode::Indexed
            || self.source.color_key.is_some()
            || !self.source.layer.is_empty()
        {
            refuse_usage("a model takes no --soft, --mode, --color-key or --layer");
        }
        let look = match name {
            Some(name) => looks.mesh_look(mesh, name)?,
            None if self.swap.is_empty() && self.palette.is_none() => return Ok(None),
            None => mesh.look()?,
        };
        self.note_idle_keys(|key| mesh.parts().get(key).is_some_and(|part| part.triangles > 0));
        self.edited(look).map(Some)
    }

    fn note_idle_keys(&self, is_used: impl Fn(usize) -> bool) {
        for swap in &self.swap {
            if let &Swap::Key(key, _) = swap
                && !is_used(key.into())
            {
                eprintln!(
                    "recolor: note: nothing has the key {key}; `recolor inspect` lists the keys"
                );
            }
        }
    }

    fn edited(&self, mut look: Look) -> Result<Look> {
        if let Some(path) = &self.palette {
            (0..=255).zip(row_of(path)?).for_each(|(key, color)| look.set_entry(key, color));
        }
        for &(band, color) in &self.band {
            look.set_band(band, color)?;
        }
        for &swap in &self.swap {
            match swap {
                Swap::Color(from, to) => {
                    look.swap(from, to).map_err(in_file(&self.source.image))?
                }
                Swap::Key(key, entry) => look.set_entry(key, entry),
            }
        }
        Ok(look)
    }

    /// A flag that the mode would ignore is a usage error, not a picture that quietly did not change.
    fn refuse_idle_flags(&self) {
        let mode = self.mode;
        if !self.band.is_empty() && mode != Mode::AlphaBand {
            refuse_usage("--band needs --mode alpha-band")
        } else if self.soft && mode != Mode::Indexed {
            refuse_usage("--soft needs --mode indexed")
        } else if self.looks.is_some() && !matches!(mode, Mode::Indexed | Mode::RedKey) {
            refuse_usage("--looks needs --mode indexed or red-key")
        } else if !self.gradient.is_empty() && mode != Mode::Gradient {
            refuse_usage("--gradient needs --mode gradient")
        } else if (!self.swap.is_empty() || self.palette.is_some()) && mode == Mode::Plain {
            refuse_usage("--mode plain recolors nothing, so it takes no --swap or --palette")
        }
    }
}

fn row_of(palette: &Path) -> Result<Vec<Color>> {
    let colors = files::load_palette(palette)?;
    if colors.len() > 256 {
        return Err(format!(
            "{}: it has {} colors, and a row holds 256",
            palette.display(),
            colors.len()
        )
        .into());
    }
    Ok(colors)
}

fn warn_of_collisions(sheet: &Sheet) {
    const SHOWN: usize = 8;
    let collisions = sheet.palette().red_collisions();
    for group in collisions.iter().take(SHOWN) {
        let colors: Vec<_> = group.iter().take(SHOWN).map(Color::to_string).collect();
        eprintln!(
            "recolor: note: {} colors share the red value {}: {}",
            group.len(),
            group[0].r,
            colors.join(" ")
        );
    }
    if collisions.len() > SHOWN {
        eprintln!("recolor: note: `recolor inspect` lists all {} red collisions", collisions.len());
    }
}
