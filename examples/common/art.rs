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

/// Each part's shades, lightest first.
pub fn hero_parts() -> Parts {
    Parts::new()
        .with("hair", [0x8c5a32, 0x643c28, 0x42281f].map(Color::hex))
        .with("skin", [0xf2c09a, 0xd9946c, 0xa8644e].map(Color::hex))
        .with("tunic", [0x5aa0e6, 0x3c6ec8, 0x2d4691].map(Color::hex))
        .with("cape", [0xe65a50, 0xb43746, 0x78233c].map(Color::hex))
        .with("pants", [0x7d8a5c, 0x56603f].map(Color::hex))
}

pub fn mage_parts() -> Parts {
    Parts::new()
        .with("hair", [0xe8703a, 0xb84a2a].map(Color::hex))
        .with("skin", [0xf6c8a0, 0xdc9c78].map(Color::hex))
        .with("robe", [0x8f7ff0, 0x6a58d8, 0x4a3ca8].map(Color::hex))
        .with("scarf", [0xf2c83c, 0xc8902a].map(Color::hex))
        .with("orb", [0x7fe8e0, 0x38b0c0].map(Color::hex))
}

/// A color of any hue, neither gray nor garish.
pub fn vivid(rng: &mut Rng) -> Color {
    let (hue, level, chroma) = (rng.f32(), 0.38 + rng.f32() * 0.25, 0.2 + rng.f32() * 0.17);
    let channel = |third: f32| level + chroma * ((hue - third / 3.0) * std::f32::consts::TAU).cos();
    [0.0, 1.0, 2.0].map(|third| (channel(third) * 255.0) as u8).into()
}
