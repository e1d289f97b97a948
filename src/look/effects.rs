//! Effects: pure functions from looks to looks. None allocates.

use super::{KEYS, Kind, Look};
use crate::color::Color;
use crate::error::{Error, Result};

/// How [`Look::cycled`] moves colors along their list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cycle {
    motion: Motion,
    blended: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Motion {
    Forward,
    Backward,
    PingPong,
}

impl Cycle {
    /// Each color moves to the next place in the list, and the last to the first.
    pub const FORWARD: Self = Self { motion: Motion::Forward, blended: false };
    /// Each color moves to the previous place.
    pub const BACKWARD: Self = Self { motion: Motion::Backward, blended: false };
    /// Forward until the first color reaches the last place, then back.
    pub const PING_PONG: Self = Self { motion: Motion::PingPong, blended: false };

    /// Fades between steps instead of jumping.
    #[must_use]
    pub const fn blended(self) -> Self {
        Self { blended: true, ..self }
    }

    /// How many places the colors have moved after a whole number of steps.
    fn shift(self, step: i64, count: i64) -> i64 {
        match self.motion {
            Motion::Forward => step,
            Motion::Backward => -step,
            Motion::PingPong => {
                let period = (2 * (count - 1)).max(1);
                step.rem_euclid(period).min(period - step.rem_euclid(period))
            }
        }
    }
}

impl Look {
    /// This look at `amount` 0, `other` at 1, and a blend between.
    ///
    /// # Errors
    /// If the two are for different modes or palettes.
    pub fn cross_faded(&self, other: &Self, amount: f32) -> Result<Self> {
        self.check_same_keys(other)?;
        let (amount, targets) = (unit(amount), other.entries());
        Ok(self.with_entries(|key, entry| entry.blend(targets[key], amount)))
    }

    /// Every color moved toward `color`, all the way at `amount` 1. Hidden colors stay hidden, and
    /// bands keep their shading. The alpha of `color` is not used: to fade a sprite away, use
    /// [`Sprite::tint`](crate::Sprite::tint).
    #[must_use]
    pub fn faded_to(&self, color: Color, amount: f32) -> Self {
        let amount = unit(amount);
        self.with_entries(|_, entry| match self.kind {
            Kind::INDEXED => entry.lerp(color, amount).with_alpha(entry.a),
            _ => entry.blend(color.opaque(), amount),
        })
    }

    /// Passes each color that the look draws through `change`: the art's own colors too, where the
    /// look knows them. Hidden colors, and unset bands and gradient entries, stay as they are.
    ///
    /// # Errors
    /// If in red-key mode two colors with one key would have to end up different.
    pub fn mapped(&self, mut change: impl FnMut(Color) -> Color) -> Result<Self> {
        if self.kind == Kind::INDEXED || self.palette.is_none() {
            return Ok(
                self.with_entries(|_, entry| if entry.a == 0 { entry } else { change(entry) })
            );
        }
        let mut look = self.clone();
        let mut first_of_key: [Option<Color>; KEYS] = [None; KEYS];
        // Locked a color at a time, since `change` may use the palette.
        let swatch = |index| self.palette.as_ref()?.read().get(index).copied();
        for (index, swatch) in
            (0..).map_while(swatch).enumerate().filter(|(_, swatch)| swatch.is_used())
        {
            let color = swatch.color;
            let key = if self.kind == Kind::RED_KEY { color.r.into() } else { index };
            let changed = change(self.shown(color, key)).opaque();
            match first_of_key[key].replace(color) {
                Some(other) if look.entries[key] != changed => {
                    return Err(Error::RedCollision { color, other });
                }
                _ => look.entries[key] = changed,
            }
        }
        Ok(look)
    }

    /// Rotates what the listed art colors are drawn as, by `steps` places: water, lava, a glow.
    /// Pass the time multiplied by a speed.
    ///
    /// # Errors
    /// As [`swap`](Self::swap), for any of the colors.
    pub fn cycled(&self, colors: &[Color], cycle: Cycle, steps: f32) -> Result<Self> {
        let count = colors.len() as i64;
        let mut look = self.clone();
        look.catch_up();
        let source = look.clone();
        // The cast saturates, so the sums below cannot overflow.
        let step = i64::from(steps.floor() as i32);
        let fraction = if cycle.blended { unit(steps - steps.floor()) } else { 0.0 };
        for (place, &art) in (0..).zip(colors) {
            let arriving = |step| {
                let color = colors[(place - cycle.shift(step, count)).rem_euclid(count) as usize];
                source.keys_of(color).map(|mut keys| source.shown(color, keys.next().unwrap_or(0)))
            };
            look.swap(art, arriving(step)?.blend(arriving(step + 1)?, fraction))?;
        }
        Ok(look)
    }

    /// What the art's color with this key is drawn as.
    fn shown(&self, art: Color, key: usize) -> Color {
        let entry = self.entries[key];
        match self.kind {
            Kind::INDEXED => entry,
            _ => art.lerp(entry, f32::from(entry.a) / 255.0).opaque(),
        }
    }

    fn with_entries(&self, mut new: impl FnMut(usize, Color) -> Color) -> Self {
        let mut look = self.clone();
        look.catch_up();
        for (key, entry) in look.entries.iter_mut().enumerate() {
            *entry = new(key, *entry);
        }
        look
    }
}

fn unit(amount: f32) -> f32 {
    if amount.is_nan() { 0.0 } else { amount.clamp(0.0, 1.0) }
}
