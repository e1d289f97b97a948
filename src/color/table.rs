//! What each key of a palette means, at one moment.
//!
//! A table never changes once it is shared: the palette moves on to a new one. So a look can keep the
//! table that its entries were written for, and tell later what has changed.

use super::{Area, Color, LayerId, Mix, Place, Ramp, Source};

/// The entries in a row.
pub(crate) const KEYS: usize = 256;

/// One color of the art.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swatch {
    /// Opaque.
    pub color: Color,
    /// Its area in the sheet that shows most of it. 0 means that it is no color of the art: a spare
    /// entry of a file's table, or one that a reload took away.
    pub pixels: u32,
}

/// What an entry is besides its color. Plain pixel art has only [`Role::MAIN`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    /// Whether users can name it in a swap.
    pub is_main: bool,
    /// The layer and the part of the mask that a main color lies in.
    pub area: Area,
    /// What it follows. A main color follows something when it is a flat area inside a soft part.
    pub mix: Mix,
}

impl Role {
    pub const MAIN: Self = Self { is_main: true, area: Area::PLAIN, mix: Mix::EMPTY };

    #[cfg(feature = "soft")]
    pub fn mixed(mix: Mix) -> Self {
        Self { is_main: false, area: Area::PLAIN, mix }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    /// By key in indexed mode. In red-key mode, where there can be millions, in no useful order.
    pub swatches: Vec<Swatch>,
    /// By key. Those past its end are [`Role::MAIN`], so plain art stores none.
    pub roles: Vec<Role>,
    pub ramps: Vec<Ramp>,
    /// For a mesh: each place that its looks file names, with its keys.
    pub places: Vec<(Place, Vec<u8>)>,
    pub is_soft: bool,
}

impl Table {
    /// A table of main colors whose areas do not matter.
    pub fn of_colors(colors: impl IntoIterator<Item = Color>) -> Self {
        let swatches = colors.into_iter().map(|color| Swatch { color, pixels: 1 }).collect();
        Self { swatches, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.swatches.len()
    }

    pub fn color(&self, key: usize) -> Color {
        self.swatches[key].color
    }

    pub fn role(&self, key: usize) -> &Role {
        self.roles.get(key).unwrap_or(&Role::MAIN)
    }

    /// Whether the key is a color of the art, and not a spare one.
    pub fn is_shown(&self, key: usize) -> bool {
        self.swatches[key].pixels > 0
    }

    /// The keys of the colors that a swap can name.
    pub fn main_keys(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&key| self.is_shown(key) && self.role(key).is_main)
    }

    /// The keys that are not main colors.
    pub fn mixed_keys(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.roles.len()).filter(|&key| self.is_shown(key) && !self.roles[key].is_main)
    }

    /// In soft art, the key of the one knot that a part of the mask has, or the rest of a layer.
    pub fn main_shade_of(&self, area: Area) -> Option<usize> {
        let mut first_knots = self.ramps.iter().map(|ramp| usize::from(ramp.knots[0].key));
        first_knots.find(|&key| area.mask.is_some() && self.role(key).area == area)
    }

    /// The layer of a main color, or the one that a mix has most of.
    pub fn layer_of(&self, key: usize) -> Option<LayerId> {
        let role = self.role(key);
        let main_key = match role.mix.ingredients().next().map(|largest| largest.source) {
            Some(Source::Main(main_key)) => main_key,
            Some(Source::Ramp { number, .. }) => self.ramps[usize::from(number)].knots[0].key,
            None => return role.area.layer,
        };
        self.role(main_key.into()).area.layer
    }

    /// A key as a mix. A main color is all itself.
    #[cfg(feature = "soft")]
    pub fn made_of(&self, key: usize) -> Mix {
        let role = self.role(key);
        if role.is_main { Mix::pure(Source::Main(key as u8)) } else { role.mix }
    }

    /// The color in the art that a source stands for.
    #[cfg(feature = "soft")]
    pub fn shade_of(&self, source: Source) -> Color {
        match source {
            Source::Main(key) => self.color(key.into()),
            Source::Ramp { shade, .. } => shade,
        }
    }

    /// The keys that have a mix, each after those that it is made of: main colors come first.
    pub fn following_keys(&self) -> impl Iterator<Item = usize> {
        let follows = |&key: &usize| self.is_shown(key) && !self.roles[key].mix.is_empty();
        let keys = (0..self.roles.len()).filter(follows);
        let mains = keys.clone().filter(|&key| self.roles[key].is_main);
        mains.chain(keys.filter(|&key| !self.roles[key].is_main))
    }

    /// Gives a meaning to a key that the table has, or to the one after its last.
    pub fn set(&mut self, key: usize, swatch: Swatch, role: Role) {
        if key == self.len() {
            self.swatches.push(swatch);
        }
        self.swatches[key] = swatch;
        if role != *self.role(key) {
            self.roles.resize(self.roles.len().max(key + 1), Role::MAIN);
            self.roles[key] = role;
        }
    }

    /// Makes a key a spare one. It keeps its color, and is shown again if a sheet brings that color back.
    pub fn forget(&mut self, key: usize) {
        self.swatches[key].pixels = 0;
    }

    /// Whether the table has this key with this meaning, shown or forgotten.
    pub fn means(&self, key: usize, color: Color, role: &Role) -> bool {
        key < self.len() && self.color(key) == color && self.role(key) == role
    }

    /// Whether the first `count` keys mean the same in both.
    pub fn agrees_with(&self, other: &Self, count: usize) -> bool {
        let agrees = |key| other.means(key, self.color(key), self.role(key));
        count <= self.len() && (0..count).all(agrees) && self.ramps == other.ramps
    }
}
