//! The Oklab color space (Björn Ottosson, 2020), in which equal steps of lightness look equal.

use super::Color;

type Matrix = [[f32; 3]; 3];

const LINEAR_TO_CONES: Matrix = [
    [0.412_221_46, 0.536_332_55, 0.051_445_995],
    [0.211_903_5, 0.680_699_5, 0.107_396_96],
    [0.088_302_46, 0.281_718_85, 0.629_978_7],
];
const CONES_TO_LAB: Matrix = [
    [0.210_454_26, 0.793_617_8, -0.004_072_047],
    [1.977_998_5, -2.428_592_2, 0.450_593_7],
    [0.025_904_037, 0.782_771_77, -0.808_675_77],
];
const LAB_TO_CONES: Matrix = [
    [1.0, 0.396_337_78, 0.215_803_76],
    [1.0, -0.105_561_346, -0.063_854_17],
    [1.0, -0.089_484_18, -1.291_485_5],
];
const CONES_TO_LINEAR: Matrix = [
    [4.076_741_7, -3.307_711_6, 0.230_969_94],
    [-1.268_438, 2.609_757_4, -0.341_319_38],
    [-0.004_196_086_3, -0.703_418_6, 1.707_614_7],
];

fn apply(matrix: &Matrix, [x, y, z]: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * x + row[1] * y + row[2] * z)
}

pub(crate) fn srgb_to_linear(stored: f32) -> f32 {
    if stored <= 0.04045 { stored / 12.92 } else { ((stored + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Lightness and the two axes of hue.
pub(crate) fn from_color(color: Color) -> [f32; 3] {
    let [r, g, b, _] = color.to_unit();
    let cones = apply(&LINEAR_TO_CONES, [r, g, b].map(srgb_to_linear));
    apply(&CONES_TO_LAB, cones.map(f32::cbrt))
}

fn to_linear(lab: [f32; 3]) -> [f32; 3] {
    apply(&CONES_TO_LINEAR, apply(&LAB_TO_CONES, lab).map(|cone| cone.powi(3)))
}

/// The color with this lightness and hue, with as much of the chroma as sRGB can show.
pub(crate) fn to_color([lightness, a, b]: [f32; 3]) -> Color {
    let linear = |chroma| to_linear([lightness, a * chroma, b * chroma]);
    let shows = |chroma| linear(chroma).iter().all(|c| (-1e-4..=1.0001).contains(c));
    let raise = |chroma: f32, step: f32| {
        if chroma + step <= 1.0 && shows(chroma + step) { chroma + step } else { chroma }
    };
    let chroma = (0..=10).map(|halving| 0.5f32.powi(halving)).fold(0.0, raise);
    let [r, g, b] = linear(chroma).map(linear_to_srgb);
    Color::from_unit([r, g, b, 1.0])
}
