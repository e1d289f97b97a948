//! `recolor bands`.

use std::path::PathBuf;

use recolor_gl::{Band, Color};

use crate::disk::{Access, Inputs};
use crate::{Result, in_file, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A PNG, GIF, BMP, JPEG, TGA, WebP or Aseprite file
    image: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Puts a color in band a or b, with a brightness of two hex digits; repeatable
    #[arg(long, required = true, value_name = "COLOR=a:BRIGHTNESS", value_parser = values::band_mapping)]
    map: Vec<(Color, Band, u8)>,
}

pub fn run(Arguments { image, output, map }: &Arguments) -> Result {
    let mut inputs = Inputs::new(&Access::default());
    let (banded, snapped) = inputs.image(image)?.to_bands(map).map_err(in_file(image))?;
    let mut outputs = inputs.into_outputs();
    outputs.add_png(output, &banded)?;
    outputs.commit()?;
    eprintln!("recolor: snapped the alpha of {snapped} pixels to 0 or 255");
    Ok(())
}
