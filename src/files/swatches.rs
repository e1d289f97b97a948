//! Reads an image as a palette.
//!
//! In a palette, a color's place is its meaning: entry `i` is what key `i` becomes. So in an image that
//! was made as a palette, every swatch counts, even one that is transparent or repeats another. In art,
//! only the distinct colors do, in the reading order that gives that art its own keys.

use crate::color::{Color, ColorSet, KEYS};
use crate::image::{Image, Paletted};

pub(super) fn entries_of(image: &Image) -> Vec<Color> {
    match &image.paletted {
        Some(paletted) => table_with_clear_entries(image, paletted),
        None => swatches(image).unwrap_or_else(|| image.colors()),
    }
}

fn table_with_clear_entries(image: &Image, paletted: &Paletted) -> Vec<Color> {
    let mut highest_alphas = [None; KEYS];
    for (pixel, &index) in image.pixels().iter().zip(&paletted.indices) {
        let highest = &mut highest_alphas[usize::from(index)];
        *highest = Some(pixel.a).max(*highest);
    }
    let entry = |(&color, highest_alpha): (&Color, Option<u8>)| match highest_alpha {
        Some(0) => color.with_alpha(0),
        _ => color,
    };
    paletted.table.iter().zip(highest_alphas).map(entry).collect()
}

/// Each swatch in reading order. `None` if the image is not a strip or a grid of at most 256.
fn swatches(image: &Image) -> Option<Vec<Color>> {
    let [width, height] = swatch_size(image);
    let columns = image.width() / width;
    let lines = image.height() / height;
    if columns * lines > KEYS as u32 {
        return None;
    }
    let swatch = |number| seen(image, number % columns * width, number / columns * height);
    let mut swatches: Vec<_> = (0..columns * lines).map(swatch).collect();
    let last_visible = swatches.iter().rposition(|swatch| swatch.a != 0)?;
    if columns == 1 || lines == 1 {
        return Some(swatches);
    }
    // A grid is filled up with nothing, or with one color. Before that, most of its swatches differ,
    // which the pixels of a small sprite do not.
    swatches.truncate(last_visible + 1);
    let padding = swatches.iter().rev().take_while(|&&swatch| swatch == swatches[last_visible]);
    let used = swatches.len() - padding.count() + 1;
    let visible = swatches.iter().copied().filter(|swatch| swatch.a != 0);
    (ColorSet::distinct(visible).len() * 2 > used).then_some(swatches)
}

/// The largest cells of one color each that the image divides into. They are square if they can be, so
/// that two equal swatches in a row stay two.
fn swatch_size(image: &Image) -> [u32; 2] {
    let mut width = image.width();
    let mut height = image.height();
    for y in 0..image.height() {
        for x in 0..image.width() {
            let pixel = seen(image, x, y);
            if x > 0 && pixel != seen(image, x - 1, y) {
                width = common_divisor(width, x);
            }
            if y > 0 && pixel != seen(image, x, y - 1) {
                height = common_divisor(height, y);
            }
        }
    }
    let side = width.min(height);
    let is_strip_of_squares = side == image.width().min(image.height())
        && width.is_multiple_of(side)
        && height.is_multiple_of(side)
        && image.width().max(image.height()) / side <= KEYS as u32;
    if is_strip_of_squares { [side, side] } else { [width, height] }
}

/// A pixel, without any color that transparency hides.
fn seen(image: &Image, x: u32, y: u32) -> Color {
    let pixel = image.line(y)[x as usize];
    if pixel.a == 0 { Color::TRANSPARENT } else { pixel }
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
