//! `recolor render`.

use std::path::PathBuf;

use clap::CommandFactory;
use recolor_gl::headless::{Api, Context};
use recolor_gl::{
    Band, Batch, Color, Filter, Image, Look, Mode, Pass, Sheet, Sprite, Store, files,
};

use crate::values::{self, Swap};
use crate::{Result, in_file};

/// The image is drawn in tiles of this side, so that its size is not bound by the device's.
const TILE: u32 = 1000;
/// Texels past a tile that a filter may read.
const MARGIN: f64 = 4.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A PNG, GIF or BMP file
    image: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// indexed, red-key, alpha-band, gradient or plain
    #[arg(long, default_value = "indexed")]
    mode: Mode,
    /// Loads anti-aliased or painted art, of any number of colors; each FROM of --swap is a main color
    #[arg(long)]
    soft: bool,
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
    /// This color is transparent
    #[arg(long, value_name = "COLOR")]
    color_key: Option<Color>,
    /// Multiplies the result
    #[arg(long, value_name = "COLOR")]
    tint: Option<Color>,
    /// Mixes in a flat color, by its alpha
    #[arg(long, value_name = "COLOR")]
    flash: Option<Color>,
    /// Enlarges or shrinks; N may be fractional
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = values::scale)]
    scale: f64,
    /// nearest; smooth, which keeps pixel art crisp at any scale; or linear
    #[arg(long, default_value = "nearest", value_parser = values::filter)]
    filter: Filter,
    /// Draws over this color; without it the output has straight alpha
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// The context to ask for: gl21, gl33, es2 or es3 [default: the best available]
    #[arg(long, value_name = "API", value_parser = values::api)]
    gl: Option<Api>,
}

pub fn run(arguments: &Arguments) -> Result {
    refuse_idle_flags(arguments);
    let name_image = in_file(&arguments.image);
    let mut image = files::load_image(&arguments.image)?;
    if let Some(key) = arguments.color_key {
        image = image.with_color_key(key);
    }
    let size = [image.width(), image.height()];
    let [width, height] =
        size.map(|side| ((f64::from(side) * arguments.scale).round() as u32).max(1));
    let too_large = |error| format!("at --scale {}, {error}", arguments.scale);
    let mut pixels = Image::from_fn(width, height, |_, _| Color::TRANSPARENT)
        .map_err(too_large)?
        .pixels()
        .to_vec();

    let named = |swap: &Swap| if let Swap::Color(from, _) = swap { Some(*from) } else { None };
    let sheet = match arguments.soft {
        true => Sheet::soft(image, &arguments.swap.iter().filter_map(named).collect::<Vec<_>>()),
        false => Sheet::new(image, arguments.mode),
    };
    let sheet = sheet.map_err(&name_image)?;
    let [mean, greatest] = sheet.load_error();
    if greatest > 0.0 {
        eprintln!(
            "recolor: note: fitting 256 entries moved colors by {mean:.2} of 255 on average, and {greatest:.0} at most"
        );
    }
    if arguments.mode == Mode::RedKey {
        warn_of_collisions(&sheet);
    }
    let mut store = Store::new();
    let row = store.add_row(look(arguments, &sheet)?)?;
    let (scale, side) =
        (arguments.scale, ((f64::from(TILE) * arguments.scale) as u32).clamp(1, TILE));
    let view = [width.min(side), height.min(side)];
    let mut context = Context::new(arguments.gl.unwrap_or_default(), view[0], view[1])?;
    let pass = Pass::pixels(view[0] as f32, view[1] as f32).filter(arguments.filter);
    let pass = pass.clear(arguments.background.unwrap_or(Color::TRANSPARENT));
    for [left, top, tile_width, tile_height] in tiles([width, height], side) {
        // Each tile of the output is drawn from the part of the art under it.
        let [(x, right), (y, bottom)] = [(0, left), (1, top)].map(|(axis, start)| {
            let [first, end] = [start, start + side].map(|pixel| f64::from(pixel) / scale);
            (
                ((first - MARGIN) as u32).min(size[axis] - 1),
                ((end + MARGIN).ceil() as u32).min(size[axis]),
            )
        });
        let part = store.add_sheet(sheet.clone().regions([[x, y, right - x, bottom - y]])?)?;
        let corner = [(x, left), (y, top)]
            .map(|(texel, pixel)| (f64::from(texel) * scale - f64::from(pixel)) as f32);
        let sprite = Sprite::new(part.frame(0)).row(row).at(corner).scale([scale as f32; 2]);
        let sprite = sprite
            .tint(arguments.tint.unwrap_or(Color::WHITE))
            .flash(arguments.flash.unwrap_or(Color::TRANSPARENT));
        let report = context.draw(&store, &Batch::from_iter([sprite]), &pass)?;
        store.remove_sheet(part)?;
        if let Some((_, error)) = report.first_skipped {
            return Err(name_image(error).into());
        }
        let drawn = context.read_image()?;
        for (line, y) in drawn.pixels().chunks(view[0] as usize).zip(top..top + tile_height) {
            pixels[(y * width + left) as usize..][..tile_width as usize]
                .copy_from_slice(&line[..tile_width as usize]);
        }
    }
    let image = Image::from_fn(width, height, |x, y| pixels[(y * width + x) as usize])?;
    Ok(files::save_png(&arguments.output, &image)?)
}

fn tiles([width, height]: [u32; 2], side: u32) -> impl Iterator<Item = [u32; 4]> {
    let starts = move |length| (0..length).step_by(side as usize);
    starts(height).flat_map(move |y| {
        starts(width).map(move |x| [x, y, side.min(width - x), side.min(height - y)])
    })
}

/// A flag that the mode would ignore is a usage error, not a picture that quietly did not change.
fn refuse_idle_flags(arguments: &Arguments) {
    let mode = arguments.mode;
    let complaint = if !arguments.band.is_empty() && mode != Mode::AlphaBand {
        "--band needs --mode alpha-band"
    } else if arguments.soft && mode != Mode::Indexed {
        "--soft needs --mode indexed"
    } else if !arguments.gradient.is_empty() && mode != Mode::Gradient {
        "--gradient needs --mode gradient"
    } else if (!arguments.swap.is_empty() || arguments.palette.is_some()) && mode == Mode::Plain {
        "--mode plain recolors nothing, so it takes no --swap or --palette"
    } else {
        return;
    };
    crate::Command::command().error(clap::error::ErrorKind::ArgumentConflict, complaint).exit()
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

fn look(arguments: &Arguments, sheet: &Sheet) -> Result<Look> {
    let mut look = if arguments.gradient.is_empty() {
        sheet.look()
    } else {
        Look::gradient(&arguments.gradient)?
    };
    if let Some(path) = &arguments.palette {
        let colors = files::load_palette(path)?;
        if colors.len() > 256 {
            return Err(format!(
                "{}: it has {} colors, and a row holds 256",
                path.display(),
                colors.len()
            )
            .into());
        }
        (0..=255).zip(colors).for_each(|(key, color)| look.set_entry(key, color));
    }
    for &(band, color) in &arguments.band {
        look.set_band(band, color)?;
    }
    for &swap in &arguments.swap {
        match swap {
            Swap::Color(from, to) => look.swap(from, to).map_err(in_file(&arguments.image))?,
            Swap::Key(key, entry) => look.set_entry(key, entry),
        }
    }
    Ok(look)
}
