//! Colors and lists of numbers, as JavaScript gives them.

use recolor_gl::Color;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use wasm_bindgen::JsValue;

use crate::failure::{Failure, Result, failure};

const NOT_A_COLOR: &str = "a color is a number such as 0xff8800, or a string such as \"#ff8800\"";

/// A color in JSON: a number or a string on the way in, and always a string on the way out.
#[derive(Clone, Copy)]
pub struct Hex(pub Color);

pub fn color(value: &JsValue) -> Result<Color> {
    match value.as_string() {
        Some(text) => Ok(text.parse()?),
        None => color_of_number(value.as_f64()),
    }
}

pub fn colors(values: &[JsValue]) -> Result<Vec<Color>> {
    values.iter().map(color).collect()
}

fn color_of_number(number: Option<f64>) -> Result<Color> {
    match number {
        Some(rgb) if rgb.fract() == 0.0 && (0.0..=f64::from(0xff_ffff)).contains(&rgb) => {
            Ok(Color::hex(rgb as u32))
        }
        _ => Err(failure!("{NOT_A_COLOR}")),
    }
}

pub fn hex(color: Color) -> String {
    format!("#{color}")
}

/// The option with this name, which must have `COUNT` numbers.
pub fn exactly<T: Copy, const COUNT: usize>(name: &str, numbers: &[T]) -> Result<[T; COUNT]> {
    let wrong_count = |_| failure!("`{name}` takes {COUNT} numbers, and has {}", numbers.len());
    numbers.try_into().map_err(wrong_count)
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex(self.0))
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let color = match value.as_str() {
            Some(text) => text.parse().map_err(Failure::from),
            None => color_of_number(value.as_f64()),
        };
        color.map(Self).map_err(|Failure(message)| de::Error::custom(message))
    }
}
