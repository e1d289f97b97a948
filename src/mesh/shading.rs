//! How a vertex follows its part's color, as `glsl/mesh_part.glsl` has it.

use crate::color::Color;

/// The chroma, in 0..1, below which a part counts as gray, and its shades go by brightness.
const GRAYISH: f32 = 0.04;

pub(super) fn brightness(color: Color, part: Color) -> f32 {
    if part.luma() == 0 { 1.0 } else { color.luma() as f32 / part.luma() as f32 }
}

/// The best `gain` for `color = gain * part + gray`. Brightness alone would dull a swatch that runs from a
/// pale tint to a deep color.
pub(super) fn gain(color: Color, part: Color) -> f32 {
    let chroma = |color: Color| {
        let rgb = glam::Vec3::from_slice(&color.to_unit());
        rgb - rgb.element_sum() / 3.0
    };
    let (own, parts, prior) = (chroma(color), chroma(part), GRAYISH * GRAYISH);
    ((own.dot(parts) + prior * brightness(color, part).min(2.0)) / (parts.dot(parts) + prior))
        .clamp(0.0, 3.0)
}

/// The alpha of `entry` is the strength.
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
