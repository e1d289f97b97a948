//! What the test files share. Each uses only some of it.
#![allow(dead_code, unused_imports)]

pub mod command;
mod context;
pub mod host;
pub mod model;
mod profiles;
mod scene;
pub mod spy;
mod target;

pub use context::Gl;
pub use profiles::{on_every_profile, on_profiles};
use recolor_gl::{Color, Image, Mode, Sheet};
pub use scene::*;
pub use target::{Format, Target};

pub const MODES: [Mode; 5] =
    [Mode::Indexed, Mode::RedKey, Mode::AlphaBand, Mode::Gradient, Mode::Plain];
pub const RED: Color = Color::hex(0xff0000);
pub const GREEN: Color = Color::hex(0x00ff00);
pub const BLUE: Color = Color::hex(0x0000ff);
pub const MAGENTA: Color = Color::hex(0xff00ff);
pub const CLEAR: Color = Color::TRANSPARENT;

/// An image one pixel high.
pub fn strip(colors: &[Color]) -> Image {
    Image::from_fn(colors.len() as u32, 1, |x, _| colors[x as usize]).unwrap()
}

pub fn sheet_of(colors: &[Color], mode: Mode) -> Sheet {
    Sheet::new(strip(colors), mode).unwrap()
}

pub fn solid(width: u32, height: u32, color: Color) -> Image {
    Image::from_fn(width, height, |_, _| color).unwrap()
}

pub fn gray(level: u8) -> Color {
    Color::rgb(level, level, level)
}

/// A different opaque color for each number below 65,536.
pub fn numbered(number: usize) -> Color {
    Color::rgb((number * 37 + 11) as u8, (number >> 8) as u8, !(number as u8))
}

/// The largest difference in any channel.
pub fn distance(a: Color, b: Color) -> u8 {
    <[u8; 4]>::from(a)
        .into_iter()
        .zip(<[u8; 4]>::from(b))
        .map(|(a, b)| a.abs_diff(b))
        .max()
        .unwrap()
}

#[track_caller]
pub fn assert_near(found: Color, wanted: Color, tolerance: u8) {
    assert!(
        distance(found, wanted) <= tolerance,
        "found {found}, wanted {wanted} within {tolerance}"
    );
}

/// Checks that a call failed, with all of these words in its message.
#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(result: recolor_gl::Result<T>, words: &[&str]) {
    let message = result.expect_err("the call should fail").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks some of {words:?}");
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2026);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn premultiplied(image: &Image) -> Image {
    let pixel = |x, y| {
        let Color { r, g, b, a } = image.pixel(x, y).unwrap();
        Color::from([r, g, b].map(|c| ((u32::from(c) * u32::from(a) + 127) / 255) as u8))
            .with_alpha(a)
    };
    Image::from_fn(image.width(), image.height(), pixel).unwrap()
}
