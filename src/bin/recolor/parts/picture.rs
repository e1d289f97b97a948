//! A panel for each part: its name, its shades, and the art with all else faded.

use recolor_gl::{Color, Image, Parts, files};

use super::Art;
use crate::Result;

const FONT: &[u8] = include_bytes!("../../../../examples/assets/font.png");
const GLYPH: [u32; 2] = [6, 10];
/// Small art is enlarged, and large art shrunk, to about this side.
const SIDE: f32 = 400.0;
const HEADING: u32 = 28;
const GAP: u32 = 8;
const PAPER: Color = Color::hex(0x1a1426);
const BACKDROP: Color = Color::hex(0x6c6880);

pub(super) fn draw(art: &Art, parts: &Parts) -> Result<Image> {
    let (font, size) =
        (files::decode_image("the font", FONT)?, [art.image.width(), art.image.height()]);
    let fit = (SIDE / (size[0] as f32 * size[1] as f32).sqrt())
        .min(3.0 * SIDE / size[0].max(size[1]) as f32);
    let scale = if fit < 1.0 { fit } else { fit.floor() };
    let shown = size.map(|side| ((side as f32 * scale) as u32).max(1));
    let (parts, panel): (Vec<_>, _) =
        (parts.iter().collect(), [shown[0].max(240) + GAP, shown[1] + HEADING + GAP]);
    let columns = ((parts.len() as f32 * panel[1] as f32 / panel[0] as f32 * 1.5).sqrt().ceil()
        as u32)
        .min(parts.len() as u32);

    let heading = |(name, shades): (&str, &[Color]), x: u32, y: u32| {
        let (column, after_name) = (x / 2 / GLYPH[0], (name.len() as u32 + 1) * 2 * GLYPH[0]);
        if let Some(letter) = name.as_bytes().get(column as usize) {
            let (glyph, across) = (u32::from(letter - b' '), font.width() / GLYPH[0]);
            return font
                .pixel(
                    glyph % across * GLYPH[0] + x / 2 % GLYPH[0],
                    glyph / across * GLYPH[1] + y / 2,
                )
                .filter(|ink| ink.a != 0);
        }
        let swatch = (panel[0].saturating_sub(after_name + GAP) / shades.len() as u32).clamp(1, 20);
        shades.get((x.checked_sub(after_name)? / swatch) as usize).copied()
    };
    let body = |shades: &[Color], x: u32, y: u32| {
        let [x, y] = [x, y].map(|along| (along as f32 / scale) as u32);
        let pixel = art.image.pixel(x, y)?;
        let is_part = art.owners[(y * size[0] + x) as usize]
            .is_some_and(|owner| shades.contains(&art.colors[usize::from(owner)]));
        let gray = pixel.g / 3 + pixel.r / 3 + pixel.b / 3;
        let (color, strength) =
            if is_part { (pixel, 1.0) } else { (Color::rgb(gray, gray, gray), 0.16) };
        let mix = |back: u8, front: u8| {
            (f32::from(back)
                + (f32::from(front) - f32::from(back)) * strength * f32::from(pixel.a) / 255.0)
                as u8
        };
        Some(Color::rgb(
            mix(BACKDROP.r, color.r),
            mix(BACKDROP.g, color.g),
            mix(BACKDROP.b, color.b),
        ))
    };
    let pixel = |x: u32, y: u32| {
        let part = *parts.get((y / panel[1] * columns + x / panel[0]) as usize)?;
        let (x, y) = ((x % panel[0]).checked_sub(GAP / 2)?, (y % panel[1]).checked_sub(GAP / 2)?);
        match y.checked_sub(HEADING) {
            Some(y) => body(part.1, x, y),
            None => heading(part, x, y.checked_sub(4).filter(|&y| y < 2 * GLYPH[1])?),
        }
    };
    let lines = (parts.len() as u32).div_ceil(columns);
    Ok(Image::from_fn(columns * panel[0], lines * panel[1], |x, y| pixel(x, y).unwrap_or(PAPER))?)
}
