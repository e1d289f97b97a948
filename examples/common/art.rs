//! The examples' art, and what its colors mean.

use std::path::PathBuf;

use fastrand::Rng;
use recolor_gl::{Color, Image, Parts, files};

use super::Result;

/// Where the hero's feet are in his 32 x 32 frames.
pub const FEET: [f32; 2] = [16.0, 31.0];

pub fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "examples", "assets", name].iter().collect()
}

pub fn image(name: &str) -> Result<Image> {
    Ok(files::load_image(path(name))?)
}

/// The parts in a looks file.
pub fn parts(name: &str) -> Result<Parts> {
    Ok(files::load_looks(path(name))?.parts().clone())
}

/// A color of any hue, neither gray nor garish.
pub fn vivid(rng: &mut Rng) -> Color {
    let (hue, level, chroma) = (rng.f32(), 0.38 + rng.f32() * 0.25, 0.2 + rng.f32() * 0.17);
    let channel = |third: f32| level + chroma * ((hue - third / 3.0) * std::f32::consts::TAU).cos();
    [0.0, 1.0, 2.0].map(|third| (channel(third) * 255.0) as u8).into()
}
