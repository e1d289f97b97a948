//! Finds the main colors, and what share of them each other shade has.
//!
//! Color alone cannot tell an edge between two main colors from a third that lies between them, so
//! the mix also goes by which are found beside the shade's pixels, or in the same gradient.

use std::cmp::Reverse;

use super::census::{Census, Shade};
use super::mix::{Ingredient, Mix};
use crate::color::Color;

/// The most main colors that are found, in the unmasked art and in all parts of a mask.
const MOST_FOUND: usize = 48;
const MOST_FOUND_IN_PARTS: usize = 128;
/// A color that covers less of the art than this is a detail, and no main color.
const LEAST_AREA: f32 = 1.0 / 2000.0;
/// A rare color this close to a main one is an exporter's rounding.
const NOISE: u8 = 3;
/// In pixels.
const LARGE_GRADIENT: f32 = 64.0;
/// A shade that no mix comes this close to is a color of its own. A gradient is given more room, so
/// that it follows its named color as a whole.
const FARTHEST_EDGE: f32 = 24.0;
const FARTHEST_IN_GRADIENT: f32 = 48.0;
/// What a mix misses keeps its old hue, so a part that is recolored whole is fitted more and more closely.
const FARTHEST_IN_PART: [f32; 4] = [48.0, 24.0, 12.0, 5.0];
/// In steps of color: each ingredient, and on top of that one that is never near.
const INGREDIENT_COST: f32 = 1.0;
const DISTANCE_COST: f32 = 10.0;

pub(super) struct Mains<'a> {
    census: &'a Census<'a>,
    /// The shades that are main colors: the named ones, and then the rest by area.
    pub list: Vec<usize>,
    is_main: Vec<bool>,
    /// For each shade that lies in a gradient, a shade that stands for all of that gradient.
    gradients: Vec<Option<usize>>,
}

impl<'a> Mains<'a> {
    pub fn find(census: &'a Census<'a>, named: &[Color]) -> Self {
        let shades = &census.shades;
        let mut by_area: Vec<_> = (0..shades.len()).collect();
        by_area.sort_by_key(|&shade| Reverse(shades[shade].weight as u64));
        let mut mains = Self {
            census,
            list: Vec::new(),
            is_main: vec![false; shades.len()],
            gradients: gradients(census),
        };
        for color in named {
            let is_named =
                |&&shade: &&usize| shades[shade].is_exact && shades[shade].color == *color;
            by_area.iter().filter(is_named).for_each(|&shade| mains.add(shade));
        }
        let least = shades.iter().map(|shade| shade.weight).sum::<f32>() * LEAST_AREA;
        let mut areas: Vec<_> = shades.iter().map(|shade| shade.weight).collect();
        for (shade, &gradient) in mains.gradients.iter().enumerate() {
            gradient
                .filter(|&first| first != shade)
                .inspect(|&first| areas[first] += shades[shade].weight);
        }
        by_area.sort_by_key(|&shade| shades[shade].part);
        let parts: Vec<_> = by_area.chunk_by(|&a, &b| shades[a].part == shades[b].part).collect();
        let spare = crate::color::KEYS.saturating_sub(mains.list.len() + parts.len()) / 2;
        for part in &parts {
            let is_masked = shades[part[0]].part.is_some();
            let room = if is_masked {
                MOST_FOUND_IN_PARTS.min(spare) / parts.len()
            } else {
                MOST_FOUND.min(spare)
            };
            let full = mains.list.len() + room;
            // Flat colors leave a quarter of the room for gradients and thin lines.
            for &shade in *part {
                let Shade { color, weight, .. } = shades[shade];
                let is_twin = |&main: &usize| {
                    shades[main].part == shades[shade].part
                        && shades[main].color.distance(color) <= NOISE
                        && shades[main].weight > weight * 4.0
                };
                if mains.list.len() + room / 4 < full
                    && weight >= least
                    && is_flat(census, &shades[shade])
                    && !mains.list.iter().any(is_twin)
                {
                    mains.add(shade);
                }
            }
            for &farthest in if is_masked { &FARTHEST_IN_PART[..] } else { &[FARTHEST_EDGE] } {
                for &shade in *part {
                    let area = mains.gradients[shade]
                        .map_or(shades[shade].weight, |gradient| areas[gradient]);
                    if mains.list.len() < full
                        && (is_masked || area >= least * 4.0)
                        && mains.is_its_own(shade, area, farthest)
                    {
                        mains.add(shade);
                    }
                }
            }
            if !part.iter().any(|&shade| mains.is_main[shade]) {
                mains.add(part[0]);
            }
        }
        mains
    }

    fn add(&mut self, shade: usize) {
        if !std::mem::replace(&mut self.is_main[shade], true) {
            self.list.push(shade);
        }
    }

    /// Whether the main colors so far fail to explain a shade, which with its gradient covers `area`.
    fn is_its_own(&self, shade: usize, area: f32, farthest: f32) -> bool {
        let (mix, gradient) = (self.mix(shade), self.gradients[shade]);
        if gradient.is_none() || self.census.shades[shade].part.is_some() {
            let shading: f32 =
                mix.shares.iter().filter(|share| share.0.is_none()).map(|share| share.1).sum();
            mix.miss > farthest || shading > 0.5
        } else if self.list.iter().any(|&main| self.gradients[main] == gradient) {
            mix.miss > FARTHEST_IN_GRADIENT
        } else {
            // A large one is a surface, even if a mix of colors from elsewhere happens to match it.
            mix.miss > farthest || area >= LARGE_GRADIENT && mix.cost > DISTANCE_COST
        }
    }

    /// A shade as a mix of its own part's main colors.
    pub fn mix(&self, number: usize) -> Mix {
        let (shades, gradient) = (&self.census.shades, self.gradients[number]);
        let shade = &shades[number];
        if self.is_main[number] {
            return Mix {
                shares: [(Some(number), 1.0), (None, 0.0), (None, 0.0)],
                miss: 0.0,
                cost: 0.0,
            };
        }
        let own_part = self.list.iter().copied().filter(|&main| shades[main].part == shade.part);
        let ingredient = |main: usize, nearness: f32| Ingredient {
            main: Some(main),
            color: rgb(shades[main].color),
            cost: INGREDIENT_COST + DISTANCE_COST * (1.0 - nearness),
        };
        let shading = [0.0, 255.0].map(|level| Ingredient {
            main: None,
            color: [level; 3],
            cost: DISTANCE_COST,
        });
        let shading = &shading[..if shade.part.is_some() { 0 } else { 2 }];
        let by_color =
            |main: &Ingredient| main.main.map(|main| shades[main].color.distance(shade.color));

        let mut likely: Vec<_> = own_part
            .clone()
            .filter(|&main| gradient.is_some() && self.gradients[main] == gradient)
            .map(|main| ingredient(main, 1.0))
            .collect();
        if likely.is_empty() || shade.part.is_some() {
            let nearness = self.nearness(shade, own_part.clone());
            likely = own_part.zip(nearness).map(|(main, near)| ingredient(main, near)).collect();
        }
        likely.sort_by_key(|main| (main.cost.to_bits(), by_color(main)));
        let unlikely = likely.split_off(likely.len().min(6));
        Mix::best(rgb(shade.color), &likely, &[&unlikely, shading].concat())
    }

    /// For each main color, from 0 to 1: how often it, or its gradient, is within two pixels.
    fn nearness(&self, shade: &Shade, mains: impl Iterator<Item = usize> + Clone) -> Vec<f32> {
        let mut nearness = vec![0.0; mains.clone().count()];
        for &place in &shade.samples {
            let (mut around, mut count) = ([(0, false); 25], 0);
            for (other, _) in
                (0..25).filter_map(|i| self.census.at(place.moved([i % 5 - 2, i / 5 - 2])))
            {
                let found = if self.is_main[other] {
                    Some((other, false))
                } else {
                    self.gradients[other].map(|gradient| (gradient, true))
                };
                if let Some(found) = found.filter(|found| !around[..count].contains(found)) {
                    around[count] = found;
                    count += 1;
                }
            }
            for (main, near) in mains.clone().zip(&mut nearness) {
                let is_it = |&(other, is_gradient): &(usize, bool)| {
                    if is_gradient { self.gradients[main] == Some(other) } else { main == other }
                };
                *near += f32::from(around[..count].iter().any(is_it)) / shade.samples.len() as f32;
            }
        }
        nearness
    }
}

pub(super) fn rgb(color: Color) -> [f32; 3] {
    [color.r, color.g, color.b].map(f32::from)
}

/// Whether it fills blocks that end in edges. The bands of a slow gradient end in more of the same, and
/// a thin line is more likely the shading of what it borders.
fn is_flat(census: &Census, shade: &Shade) -> bool {
    let in_blocks = shade
        .samples
        .iter()
        .filter(|&&place| shade.is_exact && census.block_color(place).is_some());
    let mut in_blocks = in_blocks.peekable();
    in_blocks.peek().is_some() && {
        let borders: Vec<_> = in_blocks.flat_map(|&place| census.borders(place)).collect();
        borders.iter().filter(|border| border.1).count() * 4 <= borders.len()
    }
}

/// The flat colors that a census has counted together with their neighbors.
pub(super) fn hidden_flat_colors(census: &Census) -> Vec<Color> {
    let mut found = Vec::new();
    for shade in census.shades.iter().filter(|shade| !shade.is_exact) {
        let mut colors: Vec<_> =
            shade.samples.iter().filter_map(|&place| census.block_color(place)).collect();
        colors.sort_unstable();
        let common = colors.chunk_by(Color::eq).filter(|run| run.len() * 4 >= shade.samples.len());
        found.extend(
            common.map(|run| {
                (Reverse(shade.pixels as usize * run.len() / shade.samples.len()), run[0])
            }),
        );
    }
    found.sort_unstable();
    found.into_iter().map(|(_, color)| color).take(crate::color::KEYS).collect()
}

/// Joins the shades that blend into each other, by union-find.
fn gradients(census: &Census) -> Vec<Option<usize>> {
    let mut parents: Vec<_> = (0..census.shades.len()).collect();
    let root = |parents: &mut [usize], mut shade: usize| {
        while parents[shade] != shade {
            parents[shade] = parents[parents[shade]];
            shade = parents[shade];
        }
        shade
    };
    let mut is_joined = vec![false; parents.len()];
    for (number, shade) in census.shades.iter().enumerate() {
        let smooth: Vec<_> =
            shade.samples.iter().filter_map(|&place| census.smooth_neighbors(place)).collect();
        if smooth.len() * 2 <= shade.samples.len() || is_flat(census, shade) {
            continue;
        }
        let bands = shade
            .samples
            .iter()
            .step_by(4)
            .flat_map(|&place| census.borders(place))
            .filter(|border| border.1);
        for other in smooth.into_iter().flatten().chain(bands.map(|border| border.0)) {
            if census.shades[other].part == shade.part {
                let (a, b) = (root(&mut parents, number), root(&mut parents, other));
                (parents[a.max(b)], is_joined[number], is_joined[other]) = (a.min(b), true, true);
            }
        }
    }
    (0..parents.len()).map(|shade| is_joined[shade].then(|| root(&mut parents, shade))).collect()
}
