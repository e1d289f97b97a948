//! A look as a list of *art color -> new color*, for saving and for swap tables.
//!
//! The list is a stored format. Keys change when the art does, so an entry is named by its color in the
//! art. Colors of the art are opaque, which leaves a name's alpha free to say *which* entry of that color
//! is meant:
//!
//! | Alpha | The entry |
//! |---|---|
//! | 255 | of art with no mask and no layers |
//! | 254 | in no layer, and outside every part of the mask |
//! | 253 | a mix, which is listed only if something set it directly |
//! | 1 to 251 | in the layer, or under the mask color, that gives this number: see [`Area::tag`] |
//!
//! Entries that have one name are listed in order, and the last of a name's edits goes to any that are left.
//! An opaque name on art with a mask or layers stands for every entry of its color, in the order of their areas.

use std::collections::{HashMap, HashSet};

use super::shades::Shift;
use super::{ArtColor, FEW_STEPS, Look};
use crate::color::{Area, Color, KEYS, Naming, Oklab, Source};
use crate::error::{Result, invalid};
use crate::image::Image;

/// The alpha of an entry's name.
struct Scope;

impl Scope {
    const ANY: u8 = 255;
    const OUTSIDE_MASK: u8 = 254;
    const MIX: u8 = 253;
}

/// An entry, with the name that saved edits know it by.
#[derive(Clone, Copy)]
struct Named {
    name: Color,
    key: usize,
}

impl Look {
    /// The edits as *art color -> entry*. Keys change when the art does and these do not, so this is
    /// what a game saves. Keep their order, and all four channels of both colors: in art with a mask or layers,
    /// the alpha of the art's color says which part is meant.
    ///
    /// A color that a paletted file lists twice appears once for each of its entries. Soft art lists its
    /// main colors, and other entries only after a fade or a long ramp. Looks that know no art name a
    /// key by the plainest pixel that has it: a gray, a red, or white at a band's alpha.
    pub fn edits(&self) -> Vec<(Color, Color)> {
        let look = self.caught_up();
        let is_edited: [bool; KEYS] = std::array::from_fn(|key| look.is_edited(key));
        let named = look.named_entries();
        let edited = named.iter().filter(|entry| is_edited[entry.key]);
        let edited_names: HashSet<_> = edited.map(|entry| entry.name).collect();
        let listed = named.iter().filter(|entry| edited_names.contains(&entry.name));
        listed.map(|entry| (entry.name, look.entries[entry.key])).collect()
    }

    /// Applies saved [`edits`](Self::edits), and returns those that no longer match: the art, or that part
    /// of it, has lost the color, or in red-key mode the edit would now change another color too.
    #[must_use = "the edits that no longer match are returned"]
    pub fn apply_edits(&mut self, edits: &[(Color, Color)]) -> Vec<(Color, Color)> {
        self.catch_up();
        let named = self.named_entries();
        let is_contested = self.contested_keys(&named, edits);
        let mut wishes = [None; KEYS];
        let mut times_seen: HashMap<Color, usize> = HashMap::new();
        let mut unmatched = Vec::new();
        for &(name, entry) in edits {
            let keys = self.keys_named(&named, name);
            let would_collide = |&key: &usize| is_contested[key] && self.entries[key] != entry;
            if keys.is_empty() || keys.iter().any(would_collide) {
                unmatched.push((name, entry));
                continue;
            }
            let earlier_edits = times_seen.entry(name).or_insert(0);
            for &key in &keys[(*earlier_edits).min(keys.len() - 1)..] {
                wishes[key] = Some(entry);
            }
            *earlier_edits += 1;
        }
        let unmatched = self.wish_for_masked_shades(unmatched, &mut wishes);

        let entries = std::array::from_fn(|key| wishes[key].unwrap_or(self.entries[key]));
        self.commit_keys(entries, &wishes.map(|wish| wish.is_some()));
        unmatched
    }

    /// One look for each variant in a swap table: an image with the art's colors in its first row,
    /// and a variant in each further row. Transparent cells change nothing, and a color that this art
    /// lacks is skipped.
    ///
    /// # Errors
    /// If the table has one row only, or the art has none of its colors, or as [`swap`](Self::swap).
    pub fn variants(&self, table: &Image) -> Result<Vec<Self>> {
        if table.height() < 2 {
            let needed = "the art's colors in its first row and a variant in each further row";
            return Err(invalid!("the swap table has one row; it needs {needed}"));
        }
        let source = self.caught_up();
        let art_colors = table.line(0);
        source.check_has_any(art_colors.iter().copied().filter(|from| from.a != 0))?;
        let mut variants = Vec::new();
        for y in 1..table.height() {
            let mut look = source.clone();
            for (&from, &to) in art_colors.iter().zip(table.line(y)) {
                if from.a != 0 && to.a != 0 && source.has(from) {
                    look.swap(from, to)?;
                }
            }
            variants.push(look);
        }
        Ok(variants)
    }

    fn is_edited(&self, key: usize) -> bool {
        if self.rules.replaces_texels() {
            key < self.table.len() && !self.deviation(key).is_zero()
        } else {
            self.entries[key] != Color::TRANSPARENT
        }
    }

    /// Each entry that can be saved, in the order of the list.
    fn named_entries(&self) -> Vec<Named> {
        if self.palette.is_none() {
            return (0..=255)
                .map(|key| Named { name: self.rules.pixel_with(key), key: key.into() })
                .collect();
        }
        let table = &self.table;
        let has_areas = table.roles.iter().any(|role| role.area != Area::PLAIN);
        let name_main = |ArtColor { color, key }| {
            let scope = match table.role(key).area {
                Area::PLAIN if has_areas => Scope::OUTSIDE_MASK,
                Area::PLAIN => Scope::ANY,
                area => area.tag(),
            };
            Named { name: color.with_alpha(scope), key }
        };
        let mut named: Vec<_> = self.art_colors().map(name_main).collect();
        if has_areas {
            // Unlike the order of keys, this stays the same when the art is redrawn.
            named.sort_by_key(|entry| table.role(entry.key).area);
        }
        named.extend(
            table
                .mixed_keys()
                .map(|key| Named { name: table.color(key).with_alpha(Scope::MIX), key }),
        );
        named
    }

    /// The keys that a saved name stands for in this art, in the order of the list.
    fn keys_named(&self, named: &[Named], name: Color) -> Vec<usize> {
        if self.palette.is_none() {
            let key = self.rules.key_of(name);
            // Any color has a red value, but a gradient's keys and bands have only their own names.
            let is_known = self.rules.naming == Naming::ByKey || self.rules.pixel_with(key) == name;
            return if is_known { vec![key.into()] } else { Vec::new() };
        }
        let is_in_scope = |entry: &&Named| match (name.a, entry.name.a) {
            (Scope::ANY, scope) => scope != Scope::MIX,
            (Scope::OUTSIDE_MASK, Scope::ANY) => true,
            (saved_scope, scope) => saved_scope == scope,
        };
        let in_scope = named.iter().filter(is_in_scope);
        let tolerance = if self.table.is_soft && name.a != Scope::MIX { FEW_STEPS } else { 0 };
        let distance = |entry: &&Named| entry.name.distance(name);
        let Some(nearest) =
            in_scope.clone().filter(|entry| distance(entry) <= tolerance).min_by_key(distance)
        else {
            return Vec::new();
        };
        in_scope
            .filter(|entry| entry.name.distance(nearest.name) == 0)
            .map(|entry| entry.key)
            .collect()
    }

    /// In red-key mode, the keys whose colors the edits do not all treat alike.
    fn contested_keys(&self, named: &[Named], edits: &[(Color, Color)]) -> [bool; KEYS] {
        let mut is_contested = [false; KEYS];
        if self.rules.naming != Naming::ByKey || self.palette.is_none() {
            return is_contested;
        }
        let wanted: HashMap<_, _> = edits.iter().copied().collect();
        let mut first_wishes = [None; KEYS];
        for &Named { name, key } in named {
            let wish = wanted.get(&name);
            let first_wish = *first_wishes[key].get_or_insert(wish);
            is_contested[key] |= wish != first_wish;
        }
        is_contested
    }

    /// In soft art a layer or a part of the mask has one main shade, which a repaint or another frame changes. So the
    /// edits that name other shades of that part still count: the nearest sets it. Returns the others.
    fn wish_for_masked_shades(
        &self,
        mut unmatched: Vec<(Color, Color)>,
        wishes: &mut [Option<Color>; KEYS],
    ) -> Vec<(Color, Color)> {
        let table = &self.table;
        for (number, ramp) in (0..=255).zip(&table.ramps) {
            let knot = ramp.knots[0];
            let area = table.role(knot.key.into()).area;
            if area.mask.is_none() {
                continue;
            }
            let shows = |color: Color| {
                let largest =
                    |key| table.role(key).mix.ingredients().next().map(|used| used.source);
                let is_in_ramp = |key| matches!(largest(key), Some(Source::Ramp { number: of, .. }) if of == number);
                table
                    .mixed_keys()
                    .any(|key| is_in_ramp(key) && table.color(key).distance(color) <= 2 * FEW_STEPS)
            };
            let is_of_part =
                |name: Color| name.a == area.tag() || name.a == Scope::ANY && shows(name);
            let (own, others): (Vec<_>, Vec<_>) =
                unmatched.into_iter().partition(|&(name, _)| is_of_part(name));
            unmatched = others;

            let main_shade = table.color(knot.key.into());
            let nearest = own.into_iter().min_by_key(|&(name, _)| name.distance(main_shade));
            if let Some((name, entry)) = nearest {
                // A name with the part's scope was its main shade, and so its entry is the pick.
                let shifted =
                    Shift::new(Oklab::from(name), entry.into()).apply(knot.shade).to_color();
                let wish = if name.a == Scope::ANY { shifted.with_alpha(entry.a) } else { entry };
                wishes[usize::from(knot.key)].get_or_insert(wish);
            }
        }
        unmatched
    }
}
