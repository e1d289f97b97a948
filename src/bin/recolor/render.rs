//! `recolor render`.

use std::path::PathBuf;

use recolor_gl::headless::{Api, Context};
use recolor_gl::{Batch, Color, Filter, Image, Pass, Sprite, Store, files};

use crate::coloring::Coloring;
use crate::{Result, in_file, refuse_usage, values};

/// The image is drawn in tiles of this side, so that its size is not bound by the device's.
const TILE: u32 = 1000;
/// Texels past a tile that a filter may read.
const MARGIN: f64 = 4.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    coloring: Coloring,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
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
    let coloring = &arguments.coloring;
    let (looks, name_image) = (coloring.load_looks()?, in_file(&coloring.source.image));
    if coloring.look.is_none() && looks.names().next().is_some() {
        refuse_usage(&format!(
            "pick one of the file's looks with --look: {:?}",
            looks.names().collect::<Vec<_>>()
        ));
    }
    let image = coloring.source.load()?;
    let size = [image.width(), image.height()];
    let [width, height] =
        size.map(|side| ((f64::from(side) * arguments.scale).round() as u32).max(1));
    let too_large = |error| format!("at --scale {}, {error}", arguments.scale);
    let mut pixels = Image::from_fn(width, height, |_, _| Color::TRANSPARENT)
        .map_err(too_large)?
        .pixels()
        .to_vec();

    let sheet = coloring.sheet(image, &looks)?;
    let mut store = Store::new();
    let row = store.add_row(coloring.look(&sheet, &looks, coloring.look.as_deref())?)?;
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
    if pixels.iter().any(|pixel| !matches!(pixel.a, 0 | 255)) {
        eprintln!(
            "recolor: note: GL rounds the colors of partly transparent pixels; `recolor export` keeps them exact"
        );
    }
    Ok(files::save_png(&arguments.output, &image)?)
}

fn tiles([width, height]: [u32; 2], side: u32) -> impl Iterator<Item = [u32; 4]> {
    let starts = move |length| (0..length).step_by(side as usize);
    starts(height).flat_map(move |y| {
        starts(width).map(move |x| [x, y, side.min(width - x), side.min(height - y)])
    })
}
