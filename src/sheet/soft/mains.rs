//! Gives the main colors their keys: the named ones in order, and then the flat ones by area.
//!
//! A material that has pixels becomes a ramp, with its named shades as knots. A flat color inside a part is a
//! main color too, and follows that ramp until it is swapped itself.

use super::census::Census;
use super::materials::{Material, Materials};
use super::regions::Claim;
use crate::color::{Color, KEYS, Knot, Mix, Part, Ramp, Role, Source, Swatch, Table};

/// Flat colors stop at this many main colors, so that the other entries are not crowded out.
pub(super) const CROWDED: usize = KEYS / 2;

/// What is known of a shade before its pixels are looked at.
#[derive(Clone, Copy)]
pub(super) struct ShadeRole {
    /// The main color that it is: exactly, or for a flat color give or take rounding.
    pub main: Option<u8>,
    /// Whether that main color is an area with edges, and not one shade among many of a ramp.
    pub is_flat: bool,
    /// Whether it is exactly that main color.
    pub is_exact: bool,
    /// The ramps of its two candidates.
    pub ramps: [Option<u8>; 2],
}

impl ShadeRole {
    pub fn is_exact_flat(self) -> bool {
        self.is_exact && self.is_flat
    }
}

#[derive(Default)]
pub(super) struct Mains {
    /// Only main colors so far.
    pub table: Table,
    /// How many of the first keys the user named.
    pub named_count: usize,
    /// The keys of the flat colors.
    pub flat_keys: Vec<u8>,
    /// By shade.
    pub shade_roles: Vec<ShadeRole>,
}

impl Mains {
    pub fn choose(census: &Census, materials: &Materials, claims: &[Vec<Claim>]) -> Self {
        let usage = Usage::count(census, materials, claims);
        let present: Vec<_> =
            (0..materials.list.len()).filter(|&number| usage.has_pixels[number]).collect();
        let ramp_of = |material: u8| {
            present
                .iter()
                .position(|&number| number == usize::from(material))
                .map(|ramp| ramp as u8)
        };
        let is_knot = |color: Color| {
            present.iter().any(|&number| materials.list[number].shades.contains(&color))
        };
        let shade_of = |color: Color| census.shades.iter().position(|shade| shade.color == color);

        let is_in_art = |&color: &Color| is_knot(color) || shade_of(color).is_some();
        let mut colors: Vec<_> = materials.named.iter().copied().filter(is_in_art).collect();
        let named_count = colors.len();
        let unnamed_flat = materials.flat.iter().filter(|color| !materials.named.contains(color));
        colors.extend(unnamed_flat.take(CROWDED.saturating_sub(named_count)));

        let mut table = Table { is_soft: true, ..Table::default() };
        for (key, &color) in colors.iter().enumerate() {
            // All pixels of one main color share a key, so they go with the material that has most of them.
            let owner = shade_of(color)
                .filter(|_| !is_knot(color))
                .and_then(|shade| usage.owner_of(shade, census, materials));
            let mix = match owner.and_then(ramp_of) {
                Some(number) => Mix::pure(Source::Ramp { number, shade: color }),
                None => Mix::EMPTY,
            };
            table.set(key, Swatch { color, pixels: 1 }, Role { mix, ..Role::MAIN });
        }
        let key_of =
            |color: Color| colors.iter().position(|&main| main == color).map(|key| key as u8);
        table.ramps = present.iter().map(|&number| ramp(&materials.list[number], key_of)).collect();

        let role_of = |shade: usize| {
            let color = census.shades[shade].color;
            let flat_color = materials.flat_of_shade[shade];
            let exact = key_of(color);
            ShadeRole {
                is_exact: exact.is_some(),
                main: exact.or_else(|| flat_color.and_then(key_of)),
                is_flat: flat_color.and_then(key_of).is_some()
                    || exact.is_some() && !is_knot(color),
                ramps: materials.candidates[shade].map(|candidate| ramp_of(candidate.material)),
            }
        };
        let shade_roles = (0..census.shades.len()).map(role_of).collect();
        let flat_keys = materials.flat.iter().filter_map(|&color| key_of(color)).collect();
        Self { table, named_count, flat_keys, shade_roles }
    }
}

fn ramp(material: &Material, key_of: impl Fn(Color) -> Option<u8>) -> Ramp {
    let knot = |&color: &Color| Some(Knot { key: key_of(color)?, shade: color.into() });
    let mut knots: Vec<_> = material.shades.iter().filter_map(knot).collect();
    knots.sort_by(|a, b| a.shade.lightness.total_cmp(&b.shade.lightness));
    Ramp {
        selector: material.part.as_ref().map(|part| part.selector.clone()),
        shading: material.part.as_ref().map(Part::shading).unwrap_or_default(),
        lightness_range: [knots[0], knots[knots.len() - 1]].map(|knot| knot.shade.lightness),
        knots,
    }
}

/// How the claims on the pixels add up.
struct Usage {
    /// By material.
    has_pixels: Vec<bool>,
    /// By shade: the sum of its pixels' shares in each of its candidates.
    shares: Vec<[u64; 2]>,
}

impl Usage {
    fn count(census: &Census, materials: &Materials, claims: &[Vec<Claim>]) -> Self {
        let mut has_pixels = vec![false; materials.list.len()];
        let mut shares = vec![[0; 2]; census.shades.len()];
        for (grid, claims) in
            census.grids.iter().zip(claims).filter(|(_, claims)| !claims.is_empty())
        {
            for (position, shade) in
                grid.visible().filter(|&(position, _)| claims[position] != [0, 0])
            {
                for (place, share) in claims[position].into_iter().enumerate() {
                    shares[shade][place] += u64::from(share);
                    has_pixels[usize::from(materials.candidates[shade][place].material)] |=
                        share > 127;
                }
            }
        }
        Self { has_pixels, shares }
    }

    /// The material that has most of a shade, unless more of it is in none.
    fn owner_of(&self, shade: usize, census: &Census, materials: &Materials) -> Option<u8> {
        let [first, second] = self.shares[shade];
        let unclaimed =
            (u64::from(census.shades[shade].pixels) * 255).saturating_sub(first + second);
        let place = usize::from(second > first);
        (first + second > unclaimed).then(|| materials.candidates[shade][place].material)
    }
}
