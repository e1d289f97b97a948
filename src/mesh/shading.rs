//! How a vertex follows its part's color, as `glsl/mesh_part.glsl` has it.
//!
//! A vertex's baked color is taken to be `gain * part + gray`. When the part's color changes, the vertex
//! moves by `gain` times that change. Scaling the new color by brightness would be simpler, but it dulls
//! a swatch that runs from a pale tint to a deep color.

use crate::color::Color;

/// The chroma, in 0..1, below which a part counts as gray, and its shades go by brightness.
const GRAYISH: f32 = 0.04;

/// A color's luma over its part's.
pub(super) fn brightness(color: Color, part: Color) -> f32 {
    if part.luma() == 0 { 1.0 } else { color.luma() as f32 / part.luma() as f32 }
}

/// The least-squares fit of `gain`. A gray part has no chroma to fit, so the fit is drawn toward the
/// ratio of brightness, with a weight that only counts where the chroma is small.
pub(super) fn gain(color: Color, part: Color) -> f32 {
    let chroma = |color: Color| {
        let rgb = glam::Vec3::from_slice(&color.to_unit());
        rgb - rgb.element_sum() / 3.0
    };
    let part_chroma = chroma(part);
    let weight = GRAYISH * GRAYISH;
    let by_brightness = brightness(color, part).min(2.0);
    let numerator = chroma(color).dot(part_chroma) + weight * by_brightness;
    (numerator / (part_chroma.length_squared() + weight)).clamp(0.0, 3.0)
}

/// A vertex's `color` once its `part` has become `entry`, whose alpha is the strength.
#[inline]
pub(crate) fn shaded(color: Color, gain: f32, part: Color, entry: Color) -> Color {
    let gain = gain * f32::from(entry.a) / 255.0;
    let channel = |own: u8, old: u8, new: u8| {
        (f32::from(own) + gain * (f32::from(new) - f32::from(old)) + 0.5) as u8
    };
    Color::rgb(
        channel(color.r, part.r, entry.r),
        channel(color.g, part.g, entry.g),
        channel(color.b, part.b, entry.b),
    )
}
