//! A color as a painter's picker shows it. Pixel artists build their ramps in these terms, and name them so.

use crate::color::Color;

#[derive(Clone, Copy)]
pub(super) struct Paint {
    /// From 0 to 1.
    pub lightness: f32,
    /// From 0 to 1.
    pub chroma: f32,
    /// In degrees from red.
    hue: f32,
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        let [red, green, blue, _] = color.to_unit();
        let angle = (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue);
        Self {
            lightness: 0.299 * red + 0.587 * green + 0.114 * blue,
            chroma: red.max(green).max(blue) - red.min(green).min(blue),
            hue: angle.to_degrees().rem_euclid(360.0),
        }
    }
}

impl Paint {
    /// 0 for gray, whose hue means nothing, up to 1.
    fn colorfulness(self) -> f32 {
        (self.chroma / (self.lightness + self.chroma + 0.15) / 0.22).min(1.0)
    }

    /// Under 1 for two colors that could be shades of one ramp.
    pub fn unlikeness(self, other: Self) -> f32 {
        /// The degrees of hue between neighbors in a ramp that count as 1.
        const HUE_STEP: f32 = 34.0;
        let hue_apart = 180.0 - ((self.hue - other.hue).abs() - 180.0).abs();
        // Artists shift the hue as a ramp darkens, so far steps may shift further.
        let allowed = HUE_STEP * (0.5 + 2.5 * (self.lightness - other.lightness).abs()).min(1.3);
        let of_hue = (hue_apart / allowed).min(3.0) * self.colorfulness().min(other.colorfulness());
        let of_colorfulness = (self.colorfulness() - other.colorfulness()).abs() * 1.4;
        of_hue + of_colorfulness
    }

    pub fn name(self) -> &'static str {
        if self.colorfulness() < 0.55 {
            return match self.lightness {
                ..0.15 => "black",
                0.85.. => "white",
                _ => "gray",
            };
        }
        match self.hue as u32 {
            12..50 if self.lightness < 0.45 => "brown",
            ..12 | 335.. if self.lightness >= 0.65 => "pink",
            ..12 | 335.. => "red",
            12..42 => "orange",
            42..68 => "yellow",
            68..165 => "green",
            165..195 => "teal",
            195..245 => "blue",
            245..300 => "purple",
            300..335 => "pink",
        }
    }
}
