//! Reads the values of flags.

use recolor_gl::headless::Api;
use recolor_gl::{Band, Color, Filter};

type Parsed<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Clone, Copy)]
pub enum Swap {
    Color(Color, Color),
    Key(u8, Color),
}

pub fn swap(text: &str) -> Parsed<Swap> {
    let (from, to) =
        text.split_once('=').ok_or("write FROM=TO, such as 3e9ada=c4ce00 or @5=c4ce00")?;
    match from.trim().strip_prefix('@') {
        Some(key) => {
            Ok(Swap::Key(key.parse().map_err(|_| "a key is a number from 0 to 255")?, to.parse()?))
        }
        None => Ok(Swap::Color(from.parse()?, to.parse()?)),
    }
}

pub fn band_color(text: &str) -> Parsed<(Band, Color)> {
    let (name, color) = text.split_once('=').ok_or("write a=COLOR or b=COLOR")?;
    Ok((band(name)?, color.parse()?))
}

pub fn band_mapping(text: &str) -> Parsed<(Color, Band, u8)> {
    let form = "write COLOR=BAND:BRIGHTNESS, such as 3e9ada=a:c0";
    let (color, rest) = text.split_once('=').ok_or(form)?;
    let (name, digits) = rest.trim().split_once(':').ok_or(form)?;
    if digits.len() != 2 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err("a brightness is two hex digits, such as c0".into());
    }
    Ok((color.parse()?, band(name)?, u8::from_str_radix(digits, 16)?))
}

fn band(name: &str) -> Parsed<Band> {
    choose(name, &[("a", Band::A), ("b", Band::B)])
}

pub fn scale(text: &str) -> Parsed<f64> {
    let scale = text.trim().parse().ok().filter(|scale: &f64| scale.is_finite() && *scale >= 0.001);
    Ok(scale.ok_or("a scale is a number from 0.001 up, such as 3 or 0.5")?)
}

pub fn filter(name: &str) -> Parsed<Filter> {
    choose(
        name,
        &[("nearest", Filter::Nearest), ("smooth", Filter::Smooth), ("linear", Filter::Linear)],
    )
}

pub const APIS: [(&str, Api); 4] =
    [("gl21", Api::Gl21), ("gl33", Api::Gl33), ("es2", Api::Es2), ("es3", Api::Es3)];

pub fn api(name: &str) -> Parsed<Api> {
    choose(name, &APIS)
}

fn choose<T: Copy>(name: &str, choices: &[(impl AsRef<str>, T)]) -> Parsed<T> {
    let chosen = choices.iter().find(|choice| choice.0.as_ref().eq_ignore_ascii_case(name.trim()));
    let names: Vec<_> = choices.iter().map(|choice| choice.0.as_ref()).collect();
    Ok(chosen.ok_or(format!("choose one of {}", names.join(", ")))?.1)
}
