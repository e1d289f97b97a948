//! Pictures for people: a grid of labeled panels, each with views of the art.
//!
//! A view can stress some pixels, such as those of one part. The others turn into a faint gray, so that the
//! stressed ones stand out and can still be placed.

mod canvas;

use std::ops::Range;

use recolor_gl::{Color, Image};

use crate::Result;
use canvas::{Canvas, LETTER_HEIGHT, LETTER_WIDTH};

/// More views than this would pass the size of an image.
pub const MAX_VIEWS: usize = 256;
/// Small art is enlarged, and large art shrunk, to the area of a square of this side.
const VIEW_SIDE: f32 = 400.0;
const MAX_VIEW_LENGTH: f32 = 3.0 * VIEW_SIDE;
const MIN_PANEL_WIDTH: u32 = 20 * LETTER_WIDTH;
/// The picture's width over its height, roughly.
const ASPECT: f32 = 2.0;
const GAP: u32 = 8;
const TEXT_LINE_HEIGHT: u32 = LETTER_HEIGHT + 4;
const FAINT_OPACITY: f32 = 0.16;

const PAPER: Color = Color::hex(0x1a1426);
const BACKDROP: Color = Color::hex(0x6c6880);
const TITLE_INK: Color = Color::hex(0xf0ece4);
const CAPTION_INK: Color = Color::hex(0xa39cb8);

/// From top to bottom: a title, a caption with swatches after it, and the views.
pub struct Panel {
    pub title: String,
    pub caption: String,
    pub swatches: Vec<Color>,
    pub views: Vec<Image>,
}

/// The image at a size that is easy to look at. `emphasis` gives each pixel, by its index, a value from 0
/// for faint to 1 for its own color.
pub fn view(image: &Image, emphasis: impl Fn(usize) -> f32) -> Result<Image> {
    let [width, height] = [image.width(), image.height()].map(|side| side as f32);
    let fit = (VIEW_SIDE / (width * height).sqrt()).min(MAX_VIEW_LENGTH / width.max(height));
    // Pixel art stays crisp only at a whole factor.
    let scale = if fit < 1.0 { fit } else { fit.floor() };
    let [view_width, view_height] = [width, height].map(|side| ((side * scale) as u32).max(1));

    let mean_under = |x: u32, y: u32| {
        let mut sum = [0.0; 3];
        let mut count = 0.0;
        for line in covered(y, view_height, image.height()) {
            for column in covered(x, view_width, image.width()) {
                let index = (line * image.width() + column) as usize;
                let shown = over_backdrop(image.pixels()[index], emphasis(index));
                sum = std::array::from_fn(|channel| sum[channel] + shown[channel]);
                count += 1.0;
            }
        }
        let [r, g, b] = sum.map(|channel: f32| (channel / count).round() as u8);
        Color::rgb(r, g, b)
    };
    Ok(Image::from_fn(view_width, view_height, mean_under)?)
}

/// Puts at least one panel in a grid.
pub fn lay_out(panels: &[Panel]) -> Result<Image> {
    let views = || panels.iter().flat_map(|panel| &panel.views);
    let inner_width = views().map(Image::width).fold(MIN_PANEL_WIDTH, u32::max);
    let view_step = views().map(Image::height).max().unwrap_or(0) + GAP;
    let most_views = panels.iter().map(|panel| panel.views.len() as u32).max().unwrap_or(0);
    let cell_width = inner_width + GAP;
    let cell_height = 2 * TEXT_LINE_HEIGHT + most_views * view_step;

    let count = panels.len() as u32;
    let ideal_columns = (ASPECT * (count * cell_height) as f32 / cell_width as f32).sqrt();
    let lines = count.div_ceil(ideal_columns.ceil() as u32);
    let columns = count.div_ceil(lines);

    let mut canvas = Canvas::new(GAP + columns * cell_width, GAP + lines * cell_height, PAPER)?;
    for (number, panel) in (0..).zip(panels) {
        let left = GAP + number % columns * cell_width;
        let mut top = GAP + number / columns * cell_height;
        canvas.write([left, top], &panel.title, inner_width, TITLE_INK);
        top += TEXT_LINE_HEIGHT;

        canvas.write([left, top], &panel.caption, inner_width, CAPTION_INK);
        let caption_width = (panel.caption.len() as u32 + 1) * LETTER_WIDTH;
        let room = inner_width.saturating_sub(caption_width);
        let swatch_width = (room / panel.swatches.len().max(1) as u32).clamp(1, LETTER_HEIGHT);
        for (place, &color) in (0..room / swatch_width).zip(&panel.swatches) {
            let corner = [left + caption_width + place * swatch_width, top];
            canvas.fill(corner, [swatch_width, LETTER_HEIGHT], color);
        }
        top += TEXT_LINE_HEIGHT;

        for view in &panel.views {
            canvas.paste([left, top], view);
            top += view_step;
        }
    }
    canvas.into_image()
}

/// A share for a caption. One that is not zero never reads as zero.
pub fn percent(part: f32, whole: f32) -> String {
    let percent = 100.0 * part / whole.max(1.0);
    if percent > 0.0 && percent < 1.0 { "<1%".into() } else { format!("{percent:.0}%") }
}

/// Along one axis, the image's pixels under a pixel of the view: at least one.
fn covered(view_pixel: u32, view_length: u32, image_length: u32) -> Range<u32> {
    let start = view_pixel * image_length / view_length;
    let end = (view_pixel + 1) * image_length / view_length;
    start..end.max(start + 1)
}

fn over_backdrop(pixel: Color, emphasis: f32) -> [f32; 3] {
    let channels = |color: Color| [color.r, color.g, color.b].map(f32::from);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let own = channels(pixel);
    let gray = own.iter().sum::<f32>() / 3.0;
    let opacity = f32::from(pixel.a) / 255.0;
    std::array::from_fn(|channel| {
        let back = channels(BACKDROP)[channel];
        let faint = mix(back, gray, opacity * FAINT_OPACITY);
        mix(faint, mix(back, own[channel], opacity), emphasis)
    })
}
