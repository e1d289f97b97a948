//! Finds which entries of a table a part is. Every kind of part goes through here.
//!
//! | The part | Its entries |
//! |---|---|
//! | shades, in exact art | those of exactly these colors |
//! | shades that soft art was loaded with | the knots of the ramp that loading made for them |
//! | other shades, in soft art | those whose colors fit the shades' region |
//! | a color of the mask | the main colors under it |
//! | a layer | its main colors that no other part has |
//! | a place in a model | the keys that baking found for it |
//!
//! A mask is the artist's last word: shades do not claim what lies under a part of it. A part that lies in a
//! layer has no entry of another.

use crate::color::{Area, Color, KEYS, Part, Parts, Selector, Source, Table};
#[cfg(feature = "soft")]
use crate::color::{ColorRegion, Oklab};
use crate::error::{Result, invalid};
use crate::image::missing_color;

pub(crate) struct Members {
    /// By key: how much of the entry is set directly, of 255. Mixes that follow these are not counted.
    pub direct: [u8; KEYS],
    /// By number: how much of each ramp is the part, of 255.
    pub ramps: [u8; KEYS],
}

impl Members {
    /// # Errors
    /// If there is no such part, or the art has none of it.
    pub fn find(table: &Table, parts: &Parts, name: &str) -> Result<Self> {
        let part = parts.part(name)?;
        let mut members = Self { direct: [0; KEYS], ramps: [0; KEYS] };
        match &part.selector {
            Selector::Shades(_) => members.add_shades(table, parts, part),
            &Selector::Mask(mask) => members.add_mask(table, parts, part, mask),
            Selector::Layer => members.add_layer(table, parts, part),
            Selector::Place(place) => {
                let baked = table.places.iter().filter(|(known, _)| known == place);
                for &key in baked.flat_map(|(_, keys)| keys) {
                    members.direct[usize::from(key)] = 255;
                }
            }
        }
        if members.direct == [0; KEYS] {
            return Err(absent(table, part, name));
        }
        for (share, ramp) in members.ramps.iter_mut().zip(&table.ramps) {
            *share = ramp
                .knots
                .iter()
                .map(|knot| members.direct[usize::from(knot.key)])
                .min()
                .unwrap_or(0);
        }
        Ok(members)
    }

    /// The keys that are set directly.
    pub fn keys(&self) -> impl Iterator<Item = usize> + Clone {
        (0..KEYS).filter(|&key| self.direct[key] > 0)
    }

    /// By key: how much of each entry is the part, from 0 to 1, with the mixes that follow it.
    pub fn shares(&self, table: &Table) -> [f32; KEYS] {
        let mut shares = self.direct.map(|share| f32::from(share) / 255.0);
        for key in table.following_keys().filter(|&key| self.direct[key] == 0) {
            let share_of = |source| match source {
                Source::Main(main_key) => shares[usize::from(main_key)],
                Source::Ramp { number, .. } => {
                    let knots = &table.ramps[usize::from(number)].knots;
                    knots.iter().map(|knot| shares[usize::from(knot.key)]).sum::<f32>()
                        / knots.len() as f32
                }
            };
            let ingredients = table.role(key).mix.ingredients();
            let share: f32 = ingredients.map(|used| used.fraction() * share_of(used.source)).sum();
            shares[key] = share.min(1.0);
        }
        shares
    }

    fn add_shades(&mut self, table: &Table, parts: &Parts, part: &Part) {
        for key in table.main_keys().filter(|&key| !is_under_a_part(table, parts, key)) {
            if lists(part, table, key) {
                self.direct[key] = 255;
            }
        }
        #[cfg(feature = "soft")]
        if table.is_soft && !has_ramp(table, part) {
            self.add_by_region(table, parts, part);
        }
    }

    /// Loading was not told of the part, so the entries' colors are all there is to go by.
    #[cfg(feature = "soft")]
    fn add_by_region(&mut self, table: &Table, parts: &Parts, part: &Part) {
        let Some(region) = ColorRegion::new(part.named_shades()) else { return };
        let others = parts.named().filter(|(_, other)| other.selector != part.selector);
        let others =
            others.filter(|(_, other)| other.layer().zip(part.layer()).is_none_or(|(a, b)| a == b));
        let rivals: Vec<_> =
            others.filter_map(|(_, other)| ColorRegion::new(other.named_shades())).collect();
        // If its shades were named as main colors, loading has found their mixes, and done it better.
        let mut knots = table.ramps.iter().flat_map(|ramp| &ramp.knots);
        let has_named_shades = knots.any(|knot| self.direct[usize::from(knot.key)] > 0);
        let mut has_sure_entry = self.direct != [0; KEYS];

        for key in (0..table.len()).filter(|&key| !is_under_a_part(table, parts, key)) {
            if !part.reaches(table.layer_of(key)) {
                continue;
            }
            let is_main = table.role(key).is_main;
            if self.direct[key] > 0 || has_named_shades && !is_main {
                continue;
            }
            let color = Oklab::from(table.color(key));
            let misfit = region.misfit(color);
            if misfit >= ColorRegion::FOREIGN
                || rivals.iter().any(|rival| rival.misfit(color) < misfit)
            {
                continue;
            }
            has_sure_entry |= misfit <= ColorRegion::SURE;
            self.direct[key] = if is_main {
                if misfit <= ColorRegion::LIKELY { 255 } else { 0 }
            } else {
                // Whole up to `LIKELY`, and nothing from a unit further on.
                ((ColorRegion::LIKELY + 1.0 - misfit).clamp(0.0, 1.0) * 255.0) as u8
            };
        }
        if !has_sure_entry {
            self.direct = [0; KEYS];
            return;
        }
        // An edge of a flat color knows its true shares, which beat a guess from its color.
        for key in table.mixed_keys() {
            let is_of_a_member =
                |source| matches!(source, Source::Main(main) if self.direct[usize::from(main)] > 0);
            if table.role(key).mix.ingredients().any(|used| is_of_a_member(used.source)) {
                self.direct[key] = 0;
            }
        }
    }

    fn add_mask(&mut self, table: &Table, parts: &Parts, part: &Part, mask: Color) {
        for key in table.main_keys().filter(|&key| part.reaches(table.role(key).area.layer)) {
            let Some(under) = table.role(key).area.mask else { continue };
            // In soft art a flat color inside the part follows the part's ramp, as the rest does.
            if !table.role(key).mix.is_empty() {
                continue;
            }
            if under == mask {
                self.direct[key] = 255;
            } else if !is_under_a_part(table, parts, key) {
                self.direct[key] = share_in_mask_color(under, mask);
            }
        }
    }

    fn add_layer(&mut self, table: &Table, parts: &Parts, part: &Part) {
        let by_shades = parts.named().filter(|(_, other)| !other.shades().is_empty());
        for key in table.main_keys() {
            let role = table.role(key);
            // In soft art a flat color follows the ramp of its layer or its part.
            if !role.mix.is_empty() || !part.reaches(role.area.layer) {
                continue;
            }
            let is_of_another = is_under_a_part(table, parts, key)
                || by_shades.clone().any(|(_, other)| lists(other, table, key));
            if role.area.mask == Some(Area::REST_OF_LAYER) || !is_of_another {
                self.direct[key] = 255;
            }
        }
    }
}

/// Whether a main color is one of a part's shades, in a layer that the part reaches.
fn lists(part: &Part, table: &Table, key: usize) -> bool {
    part.named_shades().any(|shade| shade == table.color(key))
        && part.reaches(table.role(key).area.layer)
}

/// Whether soft art was loaded with this part, and has some of it.
#[cfg(feature = "soft")]
fn has_ramp(table: &Table, part: &Part) -> bool {
    let mut alike =
        table.ramps.iter().filter(|ramp| ramp.selector.as_ref() == Some(&part.selector));
    alike.any(|ramp| part.reaches(table.layer_of(ramp.knots[0].key.into())))
}

/// Whether a main color belongs to a part by where it is, whatever its color.
fn is_under_a_part(table: &Table, parts: &Parts, key: usize) -> bool {
    let Area { layer, mask: Some(under) } = table.role(key).area else { return false };
    under == Area::REST_OF_LAYER
        || parts.named().any(|(_, part)| part.mask() == Some(under) && part.reaches(layer))
}

/// Art that was loaded without its parts has taken each color of a simple mask for one. Where that color
/// is a darker `named`, as the grays of a white mask are, it is a share of that part.
fn share_in_mask_color(under: Color, named: Color) -> u8 {
    let brightest = |color: Color| color.distance(Color::BLACK);
    let share = f32::from(brightest(under)) / f32::from(brightest(named).max(1));
    let is_darker_named = share <= 1.0 && Color::BLACK.lerp(named, share).distance(under) <= 2;
    if is_darker_named { (share * 255.0 + 0.5) as u8 } else { 0 }
}

/// The error for a part of which the art has nothing.
pub(super) fn absent(table: &Table, part: &Part, name: &str) -> crate::Error {
    let is_in_reach = |&key: &usize| part.reaches(table.layer_of(key));
    if let Some(layer) = part.layer()
        && !table.main_keys().any(|key| is_in_reach(&key))
    {
        return invalid!(
            "the part {name:?} needs the layer {layer:?}, and the art has none of that name with a visible \
             pixel; check the name, and that the art is stacked from layers and in indexed mode"
        );
    }
    match (&part.selector, part.named_shades().next()) {
        (Selector::Layer, _) => {
            invalid!("other parts take all of the layer of {name:?}; set those")
        }
        (Selector::Shades(_), Some(first)) => {
            // Soft art may have no main colors, and any entry tells the artist more than none.
            let is_candidate =
                |&key: &usize| table.is_shown(key) && (table.is_soft || table.role(key).is_main);
            let candidates = (0..table.len()).filter(is_candidate).filter(is_in_reach);
            missing_color(first, candidates.map(|key| table.color(key)))
        }
        (Selector::Shades(_), None) => {
            invalid!("the part {name:?} lists no shades and no mask color")
        }
        (Selector::Mask(mask), _) => invalid!(
            "no pixel of the art lies under {mask}, the mask color of {name:?}; check that color, and that \
             the art has its mask"
        ),
        (Selector::Place(_), _) => invalid!(
            "the part {name:?} is a place in a model, and this look has no such place; take the look from a \
             mesh that was baked with the same looks file"
        ),
    }
}
