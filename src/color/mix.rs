//! What an entry is made of, when it is not simply one color that users set.
//!
//! A pixel on the edge of a cloak may be 70% cloak. When the cloak changes, the pixel moves by 70% of
//! that change, so no halo of the old color stays. A [`Mix`] lists such shares. Whatever they leave
//! of the whole never moves.

use super::{Color, Oklab, Selector, Shading};

/// Something that can change color, and take mixes along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The main color with this key.
    Main(u8),
    /// A shade of the [`Ramp`] with this number. It need not be one that the ramp lists.
    Ramp { number: u8, shade: Color },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ingredient {
    pub source: Source,
    /// Of 255.
    pub share: u8,
}

impl Ingredient {
    const NOTHING: Self = Self { source: Source::Main(0), share: 0 };

    /// The share, from 0 to 1.
    pub fn fraction(self) -> f32 {
        f32::from(self.share) / 255.0
    }
}

/// Up to three ingredients, the largest first. Three are enough for where three materials meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mix([Ingredient; Self::CAPACITY]);

impl Mix {
    pub const CAPACITY: usize = 3;
    pub const EMPTY: Self = Self([Ingredient::NOTHING; Self::CAPACITY]);

    pub fn pure(source: Source) -> Self {
        Self::EMPTY.with(source, 255)
    }

    /// Adds an ingredient. If there were three already, the smallest of the four is left out.
    #[must_use]
    pub fn with(mut self, source: Source, share: u8) -> Self {
        if let Some(place) = self.0.iter().position(|other| other.share < share) {
            self.0.copy_within(place..Self::CAPACITY - 1, place + 1);
            self.0[place] = Ingredient { source, share };
        }
        self
    }

    /// The sum of mixes that each have a weight. The weights must add up to 1.
    pub fn weighted_sum(mut terms: impl ExactSizeIterator<Item = (Self, f32)>) -> Self {
        // Most pixels show one layer, and need no list.
        if terms.len() == 1 {
            return terms.next().map_or(Self::EMPTY, |(mix, _)| mix);
        }
        let mut shares: Vec<(Source, f32)> = Vec::new();
        for (mix, weight) in terms {
            for Ingredient { source, share } in mix.ingredients() {
                let share = weight * f32::from(share);
                match shares.iter_mut().find(|(known, _)| *known == source) {
                    Some((_, sum)) => *sum += share,
                    None => shares.push((source, share)),
                }
            }
        }
        let add = |mix: Self, (source, share): (Source, f32)| mix.with(source, (share + 0.5) as u8);
        shares.into_iter().fold(Self::EMPTY, add)
    }

    /// The shares in `levels` steps from none to whole. The largest takes whatever the others leave.
    #[must_use]
    pub fn rounded_to_whole(self, levels: u32) -> Self {
        let mut smaller = Self::EMPTY;
        let mut rest = u8::MAX;
        for Ingredient { source, share } in self.ingredients().skip(1) {
            let share = ((u32::from(share) * levels + 127) / 255 * 255 / levels) as u8;
            smaller = smaller.with(source, share);
            rest = rest.saturating_sub(share);
        }
        smaller.with(self.0[0].source, rest)
    }

    /// Its source, if it has just one.
    pub fn only_source(&self) -> Option<Source> {
        let [first, second, _] = self.0;
        (first.share > 0 && second.share == 0).then_some(first.source)
    }

    /// The same shares, of other sources.
    #[must_use]
    pub fn map(mut self, mut replace: impl FnMut(Source) -> Source) -> Self {
        for ingredient in self.0.iter_mut().filter(|ingredient| ingredient.share > 0) {
            ingredient.source = replace(ingredient.source);
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0[0].share == 0
    }

    pub fn ingredients(&self) -> impl Iterator<Item = Ingredient> + Clone {
        self.0.into_iter().take_while(|ingredient| ingredient.share > 0)
    }
}

/// One material of soft art, such as a cloak, in all its shades from dark to light.
///
/// Only a few of those shades are main colors: the ramp's *knots*. Every other shade follows the knots
/// nearest to it in lightness. So a part is set, saved and faded through its knots alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ramp {
    /// The part that it is. `None` for one made from main colors that were named with no part.
    pub selector: Option<Selector>,
    pub shading: Shading,
    /// From dark to light. There is at least one.
    pub knots: Vec<Knot>,
    /// The lightness of its darkest and lightest pixels, a few strays aside.
    pub lightness_range: [f32; 2],
}

impl Ramp {
    pub fn nearest_knot(&self, shade: Oklab) -> Knot {
        let distance = |knot: &Knot| knot.shade.distance(shade);
        let nearest = self.knots.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        *nearest.expect("a ramp has a knot")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Knot {
    pub key: u8,
    /// Its color in the art.
    pub shade: Oklab,
}
