//! Gives each color of an image its key in a palette.

use std::collections::HashSet;

use crate::color::{Color, Palette, Swatch};
use crate::error::{Error, Result};
use crate::image::{Image, Paletted};
use crate::look::KEYS;

/// Rewrites each pixel as `(key, 0, 0, alpha)`, adding its color to the palette. Returns the
/// palette's new length. On an error the palette is unchanged.
pub(super) fn index(image: &mut Image, palette: &Palette) -> Result<usize> {
    let mut shared = palette.write();
    let mut swatches = shared.clone();
    match image.paletted.take() {
        Some(paletted) => index_by_table(image, &paletted, &mut swatches)?,
        None => index_by_color(image, &mut swatches)?,
    }
    *shared = swatches;
    Ok(shared.len())
}

/// Adds the image's colors to a red-key palette, which may hold any number.
pub(super) fn record_colors(image: &Image, palette: &Palette) {
    let colors = image.colors();
    let mut swatches = palette.write();
    let known: HashSet<_> = swatches.iter().filter(|s| s.used).map(|s| s.color).collect();
    let new = colors.into_iter().filter(|color| !known.contains(color));
    swatches.extend(new.map(|color| Swatch { color, used: true }));
}

fn key_for(color: Color, swatches: &mut Vec<Swatch>) -> usize {
    let key = swatches.iter().position(|swatch| swatch.color == color).unwrap_or(swatches.len());
    if key == swatches.len() {
        swatches.push(Swatch { color, used: true });
    }
    swatches[key].used = true;
    key
}

fn index_by_color(image: &mut Image, swatches: &mut Vec<Swatch>) -> Result<()> {
    if swatches.len() > KEYS {
        return Err(Error::TooManyColors { count: swatches.len() });
    }
    // Recent colors by hash, each with its key. Invisible pixels count as all zeros, which every slot
    // starts out holding, so the only branch is the miss.
    let mut recent = [(0u32, 0u8); 4096];
    let pixels = image.pixels_mut();
    for (position, pixel) in pixels.iter_mut().enumerate() {
        let bits = std::hint::select_unpredictable(pixel.a == 0, 0, bytemuck::cast(pixel.opaque()));
        let slot = &mut recent[(u32::wrapping_mul(bits, 0x9e37_79b1) >> 20) as usize];
        if slot.0 != bits {
            let key = if bits == 0 { 0 } else { key_for(pixel.opaque(), swatches) };
            let Ok(key) = key.try_into() else { return Err(too_many(image, position, swatches)) };
            *slot = (bits, key);
        }
        *pixel = Color::rgba(slot.1, 0, 0, pixel.a);
    }
    Ok(())
}

/// Counts every color, given that the pixels before `done` are already in `swatches`.
#[cold]
fn too_many(image: &mut Image, done: usize, swatches: &[Swatch]) -> Error {
    image.pixels_mut()[..done].fill(Color::TRANSPARENT);
    let rest = image.colors();
    let known: HashSet<_> = swatches.iter().map(|swatch| swatch.color).collect();
    let new = rest.iter().filter(|color| !known.contains(color)).count();
    Error::TooManyColors { count: swatches.len() + new }
}

fn index_by_table(image: &mut Image, file: &Paletted, swatches: &mut Vec<Swatch>) -> Result<()> {
    let mut used = [false; KEYS];
    for (pixel, &index) in image.pixels().iter().zip(&file.indices) {
        used[usize::from(index)] |= pixel.a != 0;
    }
    if swatches.is_empty() {
        // Editors pad tables to 256 entries, which would leave no room for other sheets' colors.
        let needed = used.iter().rposition(|&used| used).map_or(0, |last| last + 1);
        swatches.extend(file.table[..needed].iter().map(|&color| Swatch { color, used: false }));
    }
    let mut keys = [0; KEYS];
    for (index, &color) in file.table.iter().enumerate().filter(|&(index, _)| used[index]) {
        keys[index] = match swatches.get_mut(index) {
            Some(swatch) if swatch.color == color => {
                swatch.used = true;
                index
            }
            _ => key_for(color, swatches),
        };
    }
    if swatches.len() > KEYS {
        return Err(Error::TooManyColors { count: swatches.len() });
    }
    for (pixel, &index) in image.pixels_mut().iter_mut().zip(&file.indices) {
        let key = if pixel.a == 0 { 0 } else { keys[usize::from(index)] as u8 };
        *pixel = Color::rgba(key, 0, 0, pixel.a);
    }
    Ok(())
}
