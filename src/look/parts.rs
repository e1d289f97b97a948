//! Named groups of shades that take a new color together.

use super::Look;
use crate::color::{Color, oklab};
use crate::error::{Error, Result};

/// Below this Oklab lightness (about `121212`) shades cannot be told apart on a screen.
const DARKEST_SHADE: f32 = 0.18;

/// The art's colors, grouped under names such as "skin" or "shirt".
///
/// This is plain data: [`iter`](Self::iter) lists it for saving, and `collect` rebuilds it.
///
/// ```
/// use recolor_gl::{Color, Image, Mode, Parts, Sheet};
///
/// let shades = [0x5aa0e6, 0x3c6ec8, 0x2d4691].map(Color::hex);
/// let art = Sheet::new(Image::from_fn(3, 1, |x, _| shades[x as usize])?, Mode::Indexed)?;
/// let parts = Parts::new().with("shirt", shades);
///
/// let mut look = art.look();
/// look.set_part(&parts, "shirt", Color::hex(0x2e8b3d))?;
/// assert_eq!(look.entries()[1], Color::hex(0x2e8b3d));
/// assert!(look.entries()[0].g > 0x8b && look.entries()[2].g < 0x8b);
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts(Vec<(String, Vec<Color>)>);

impl Parts {
    /// No parts yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a part, or replaces the one with this name. Its shades may come in any order.
    #[must_use]
    pub fn with(
        mut self,
        name: impl Into<String>,
        shades: impl IntoIterator<Item = Color>,
    ) -> Self {
        let (name, shades) = (name.into(), shades.into_iter().map(Color::opaque).collect());
        match self.0.iter_mut().find(|part| part.0 == name) {
            Some(part) => part.1 = shades,
            None => self.0.push((name, shades)),
        }
        self
    }

    /// A part's shades.
    pub fn get(&self, name: &str) -> Option<&[Color]> {
        self.iter().find(|part| part.0 == name).map(|part| part.1)
    }

    /// The name of the first part that has this art color.
    pub fn name_of(&self, color: Color) -> Option<&str> {
        self.iter().find(|part| part.1.contains(&color.opaque())).map(|part| part.0)
    }

    /// Each part's name and shades, in the order added.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Color])> {
        self.0.iter().map(|(name, shades)| (name.as_str(), shades.as_slice()))
    }
}

impl<N: Into<String>, S: IntoIterator<Item = Color>> FromIterator<(N, S)> for Parts {
    fn from_iter<I: IntoIterator<Item = (N, S)>>(parts: I) -> Self {
        parts.into_iter().fold(Self::new(), |all, (name, shades)| all.with(name, shades))
    }
}

impl Look {
    /// Sets a part to one color, and its shades follow.
    ///
    /// The middle shade becomes `color`, and the others keep their steps of Oklab lightness from it.
    /// Near white or black the whole ramp shifts, so that no step is lost.
    ///
    /// # Errors
    /// If there is no such part, or as [`swap`](Self::swap) for any of its shades.
    pub fn set_part(&mut self, parts: &Parts, name: &str, color: Color) -> Result<()> {
        let unknown = || Error::UnknownNames { kind: "part", names: vec![name.into()] };
        let shades = parts.get(name).ok_or_else(unknown)?;
        let lightness = |shade: &Color| oklab::from_color(*shade)[0];
        let levels = || shades.iter().map(lightness);
        let (darkest, lightest) = (levels().fold(1.0, f32::min), levels().fold(0.0, f32::max));
        let off_center = |level: &f32| (level - (darkest + lightest) / 2.0).abs();
        // Of two shades the lighter is the body color, and rounding must not decide that.
        let rank = |level: &f32| off_center(level) - level * 1e-3;
        let Some(middle) = levels().min_by(|a, b| rank(a).total_cmp(&rank(b))) else {
            return Ok(());
        };

        let [wanted, a, b] = oklab::from_color(color);
        let floor = if darkest < lightest { DARKEST_SHADE.min(darkest) } else { 0.0 };
        let level = wanted.max(floor + (middle - darkest)).min(1.0 - (lightest - middle));
        let mut look = self.clone();
        for shade in shades {
            let shifted = level + (lightness(shade) - middle);
            let is_target = (shifted - wanted).abs() < 1e-4;
            let new = if is_target { color } else { oklab::to_color([shifted, a, b]) };
            look.swap(*shade, new.with_alpha(color.a))?;
        }
        *self = look;
        Ok(())
    }
}
