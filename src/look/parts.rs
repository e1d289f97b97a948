//! Named groups of shades that take a new color together.

use super::Look;
use crate::color::{Color, oklab};
use crate::error::{Error, Result};

/// Below this Oklab lightness (about `121212`) shades cannot be told apart on a screen.
const DARKEST_SHADE: f32 = 0.18;
/// Within this Oklab distance of the art's hue, its shifts of hue still suit the new color.
const LIKE_HUES: f32 = 0.08;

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
    /// The middle shade (of two, the lighter) becomes `color`. The others take its hue, and keep their
    /// steps of Oklab lightness from it. Where a highlight would bleach or a shadow go black, the whole
    /// ramp shifts instead. Close to the art's own color the artist's shifts of hue return, so that
    /// setting a part to its middle shade changes nothing.
    ///
    /// # Errors
    /// If there is no such part, or as [`swap`](Self::swap) for any of its shades.
    pub fn set_part(&mut self, parts: &Parts, name: &str, color: Color) -> Result<()> {
        let unknown = || Error::unknown("part", vec![name.into()], parts.iter().map(|part| part.0));
        let shades = parts.get(name).ok_or_else(unknown)?;
        let Some(shift) = shift_toward(shades, oklab::from_color(color)) else { return Ok(()) };
        let mut look = self.clone();
        for &shade in shades {
            look.show_as(shade, shift(shade).with_alpha(color.a))?;
        }
        *self = look;
        Ok(())
    }
}

/// What each shade becomes when the middle one goes to `target`. `None` if there are no shades.
fn shift_toward(shades: &[Color], target: [f32; 3]) -> Option<impl Fn(Color) -> Color> {
    let ramp = || shades.iter().map(|&shade| oklab::from_color(shade));
    let darkest = ramp().map(|shade| shade[0]).fold(1.0, f32::min);
    let lightest = ramp().map(|shade| shade[0]).fold(0.0, f32::max);
    // Of two shades the lighter is the body color, and rounding must not decide that.
    let rank = |shade: &[f32; 3]| (shade[0] - (darkest + lightest) / 2.0).abs() - shade[0] * 1e-3;
    let middle = ramp().min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
    let likeness =
        (1.0 - (target[1] - middle[1]).hypot(target[2] - middle[2]) / LIKE_HUES).max(0.0);

    let floor = if darkest < lightest { DARKEST_SHADE.min(darkest) } else { 0.0 };
    let palest = oklab::palest(target);
    let ceiling = palest + (lightest - palest).max(0.0) * likeness;
    let level = target[0].min(ceiling - (lightest - middle[0])).max(floor + (middle[0] - darkest));
    Some(move |shade| {
        let shade = oklab::from_color(shade);
        let [a, b] = [1, 2].map(|axis| target[axis] + (shade[axis] - middle[axis]) * likeness);
        oklab::to_color([level + (shade[0] - middle[0]), a, b])
    })
}
