//! `recolor render`, which draws an image through the real renderer and reads it back.
//!
//! An image, or its enlargement, may be larger than the device's textures and targets. So the output is
//! drawn tile by tile, each from only the texels that lie under it.

use std::ops::Range;
use std::path::PathBuf;

use recolor_gl::headless::{Api, Context};
use recolor_gl::{Batch, Color, Filter, Image, Look, Pass, Region, Sprite, Store};

use crate::coloring::{Coloring, Frame, note_load_error};
use crate::disk::Inputs;
use crate::{Result, in_file, note, refuse_usage, values};

/// The most pixels, and the most texels, along a tile's side.
const MAX_TILE_SIDE: u32 = 1000;
/// Texels past a tile that a filter may read.
const MARGIN: f64 = 4.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A PNG, GIF, BMP, JPEG, TGA, WebP or Aseprite file
    image: PathBuf,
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

/// A tile's extent along one axis.
struct Span {
    /// In the output.
    pixels: Range<u32>,
    /// In the art, with the margin.
    texels: Range<u32>,
    /// Where the first of those texels lands, in pixels from the tile's corner.
    offset: f32,
}

pub fn run(arguments: &Arguments) -> Result {
    let coloring = &arguments.coloring;
    let mut inputs = Inputs::new(&coloring.reading.access);
    let painter = coloring.open(&mut inputs)?;
    let look_names: Vec<_> = painter.looks.names().collect();
    if coloring.look.is_none() && !look_names.is_empty() {
        refuse_usage(&format!("pick one of the file's looks with --look: {look_names:?}"));
    }
    let frames = painter.load(&mut inputs, std::slice::from_ref(&arguments.image))?;
    let frame = &frames[0];
    note_load_error(frame);
    let look = painter.look(frame, coloring.look.as_deref())?;

    let drawn = draw(arguments, frame, look)?;
    if drawn.pixels().iter().any(|pixel| !matches!(pixel.a, 0 | 255)) {
        note(
            "GL rounds the colors of partly transparent pixels; `recolor export` keeps them exact",
        );
    }
    let mut outputs = inputs.into_outputs();
    outputs.add_png(&arguments.output, &drawn)?;
    outputs.commit()
}

fn draw(arguments: &Arguments, frame: &Frame, look: Look) -> Result<Image> {
    let scale = arguments.scale;
    let scaled = |texels: u32| ((f64::from(texels) * scale).round() as u32).max(1);
    let width = scaled(frame.image.width());
    let height = scaled(frame.image.height());
    // `Image` checks the size before any memory is taken.
    let mut pixels = Image::from_fn(width, height, |_, _| Color::TRANSPARENT)
        .map_err(|error| format!("at --scale {scale}, {error}"))?
        .pixels()
        .to_vec();

    let side = ((f64::from(MAX_TILE_SIDE) * scale) as u32).clamp(1, MAX_TILE_SIDE);
    let view_width = width.min(side);
    let view_height = height.min(side);
    let mut context = Context::new(arguments.gl.unwrap_or_default(), view_width, view_height)?;
    let pass = Pass::pixels(view_width as f32, view_height as f32)
        .filter(arguments.filter)
        .clear(arguments.background.unwrap_or(Color::TRANSPARENT));
    let mut store = Store::new();
    let row = store.add_row(look)?;

    let columns = spans(frame.image.width(), width, side, scale);
    for down in &spans(frame.image.height(), height, side, scale) {
        for across in &columns {
            let texels = Region::new(
                across.texels.start,
                down.texels.start,
                across.texels.len() as u32,
                down.texels.len() as u32,
            );
            let sheet = store.add_sheet(frame.sheet.clone().regions([texels])?)?;
            let sprite = Sprite::new(sheet.frame(0))
                .row(row)
                .at([across.offset, down.offset])
                .scale([scale as f32; 2])
                .tint(arguments.tint.unwrap_or(Color::WHITE))
                .flash(arguments.flash.unwrap_or(Color::TRANSPARENT));
            let report = context.draw(&store, &Batch::from_iter([sprite]), &pass)?;
            store.remove_sheet(sheet)?;
            if let Some((_, error)) = report.first_skipped {
                return Err(in_file(frame.path)(error).into());
            }
            let tile = context.read_image()?;
            let tile_width = across.pixels.len();
            for (y, line) in down.pixels.clone().zip(tile.pixels().chunks(view_width as usize)) {
                let start = (y * width + across.pixels.start) as usize;
                pixels[start..start + tile_width].copy_from_slice(&line[..tile_width]);
            }
        }
    }
    Ok(Image::new(width, height, bytemuck::cast_slice(&pixels))?)
}

/// Cuts one axis of the output into tiles of `side` pixels.
fn spans(texel_count: u32, pixel_count: u32, side: u32, scale: f64) -> Vec<Span> {
    let span = |start: u32| {
        let first_texel = ((f64::from(start) / scale - MARGIN) as u32).min(texel_count - 1);
        let end_texel = ((f64::from(start + side) / scale + MARGIN).ceil() as u32).min(texel_count);
        Span {
            pixels: start..pixel_count.min(start + side),
            texels: first_texel..end_texel,
            offset: (f64::from(first_texel) * scale - f64::from(start)) as f32,
        }
    };
    (0..pixel_count).step_by(side as usize).map(span).collect()
}
