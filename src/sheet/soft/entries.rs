//! Fills the keys after the main colors with groups of samples.
//!
//! Samples may share an entry if they look alike now, and would still look alike after any edit. So each is a
//! point that has its color, and also how far a made-up edit of every material would move it. Samples that
//! follow different parts never share one, so a pixel outside a part stays outside it.

use std::collections::BTreeMap;

use super::census::Census;
use super::cluster::{Group, Place, Point, distance_squared, split};
use super::flat::NOISE;
use super::mains::Mains;
use super::samples::{Sample, Samples};
use crate::color::{Color, KEYS, Mix, Oklab, Role, Source, Swatch, Table};
use crate::sheet::fit::rgb;

/// The size of the made-up edit, in steps of 255: for what the user named, and for a flat color that was found.
const NAMED_EDIT: f32 = 120.0;
const FOUND_EDIT: f32 = 12.0;
/// The same for a part's shading, which a white pick stretches over the whole range.
const SHADING_EDIT: f32 = 250.0;

pub(super) struct Fitted {
    pub table: Table,
    /// By sample.
    pub keys: Vec<u8>,
}

pub(super) fn choose(census: &Census, mains: Mains, samples: &Samples) -> Fitted {
    let space = Space::new(census, &mains);
    let mut keys = vec![0; samples.list.len()];
    let mut points = Vec::new();
    for (number, sample) in samples.list.iter().enumerate().filter(|(_, sample)| sample.weight > 0)
    {
        match space.main_key_of(sample) {
            Some(key) => keys[number] = key,
            None => points.push(Point {
                place: space.place_of(census.shades[usize::from(sample.shade)].color, &sample.mix),
                weight: importance(sample),
                sample: number as u32,
            }),
        }
    }

    let room = KEYS - mains.table.len();
    let mut seeds = space.seeds(points, samples, room);
    let homeless = seeds.split_off(room.min(seeds.len()));
    let mut table = mains.table.clone();
    for group in split(seeds, room) {
        let key = table.len();
        let (color, mix) = entry_for(&group, census, samples);
        table.set(key, Swatch { color, pixels: 1 }, Role::mixed(mix));
        for point in group.points {
            keys[point.sample as usize] = key as u8;
        }
    }
    // Only art with nearly as many named colors as a row has entries gets here.
    let entry_places: Vec<_> =
        (0..table.len()).map(|key| space.place_of_entry(&table, key)).collect();
    for point in homeless.into_iter().flatten() {
        let distance = |&key: &usize| distance_squared(&entry_places[key], &point.place);
        let nearest = (0..table.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        keys[point.sample as usize] = nearest.unwrap_or(0) as u8;
    }

    for (sample, &key) in samples.list.iter().zip(&keys).filter(|(sample, _)| sample.weight > 0) {
        let pixels = &mut table.swatches[usize::from(key)].pixels;
        *pixels = pixels.saturating_add((sample.weight / 255).try_into().unwrap_or(u32::MAX));
    }
    measure_ramps(&mut table, &space);
    Fitted { table, keys }
}

/// A root of its area, which keeps large areas from taking every entry. In a ramp, where a band of one color
/// would show after a strong edit, area counts more.
fn importance(sample: &Sample) -> f32 {
    let root = (sample.weight as f32 / 255.0).sqrt();
    let is_in_ramp =
        sample.mix.ingredients().any(|ingredient| matches!(ingredient.source, Source::Ramp { .. }));
    if is_in_ramp { root * root.sqrt() } else { root }
}

/// The group's mean color, with the mix of its most typical sample.
fn entry_for(group: &Group, census: &Census, samples: &Samples) -> (Color, Mix) {
    let mean = Color::from([0, 1, 2].map(|channel| (group.center[channel] + 0.5) as u8));
    let typical = samples.list[group.typical_point().sample as usize];
    let typical_color = census.shades[usize::from(typical.shade)].color;
    // The difference between the two would keep its old hue, unless the shades move by it too.
    let moved = |shade: Color| {
        let [shade, from, to] = [shade, typical_color, mean].map(rgb);
        Color::from([0, 1, 2].map(|channel| (shade[channel] + to[channel] - from[channel]) as u8))
    };
    let mix = typical.mix.map(|source| match source {
        Source::Ramp { number, shade } => Source::Ramp { number, shade: moved(shade) },
        main @ Source::Main(_) => main,
    });
    (mean, mix)
}

/// Sets each ramp's range of lightness from the entries that are mostly of it.
fn measure_ramps(table: &mut Table, space: &Space) {
    /// One pixel in this many, at each end, is a stray.
    const STRAY: u64 = 50;
    let mut levels = vec![Vec::new(); table.ramps.len()];
    for key in 0..table.len() {
        let own = table.made_of(key);
        for ingredient in own.ingredients().filter(|ingredient| ingredient.share > 224) {
            if let Owner::Ramp(number) = space.owner_of(ingredient.source) {
                let lightness = Oklab::from(table.shade_of(ingredient.source)).lightness;
                levels[usize::from(number)]
                    .push((lightness, u64::from(table.swatches[key].pixels)));
            }
        }
    }
    for (ramp, mut levels) in table.ramps.iter_mut().zip(levels) {
        levels.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let strays = levels.iter().map(|&(_, area)| area).sum::<u64>() / STRAY;
        let past_strays = |levels: &mut dyn Iterator<Item = &(f32, u64)>| {
            let mut so_far = 0;
            for &(lightness, area) in levels {
                so_far += area;
                if so_far > strays {
                    return Some(lightness);
                }
            }
            None
        };
        if let (Some(darkest), Some(lightest)) =
            (past_strays(&mut levels.iter()), past_strays(&mut levels.iter().rev()))
        {
            ramp.lightness_range = [darkest, lightest];
        }
    }
}

/// What an ingredient changes with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// No ingredient.
    Nothing,
    /// A flat color that the user did not name, and will seldom swap.
    Found,
    Named(u8),
    Ramp(u8),
}

/// Where samples are placed for clustering.
struct Space<'a> {
    census: &'a Census,
    table: &'a Table,
    /// By the key of a main color.
    owners: Vec<Owner>,
}

impl<'a> Space<'a> {
    fn new(census: &'a Census, mains: &'a Mains) -> Self {
        let table = &mains.table;
        let owner_of_main =
            |key: usize| match table.role(key).mix.ingredients().next().map(|used| used.source) {
                Some(Source::Ramp { number, .. }) => Owner::Ramp(number),
                _ if key < mains.named_count => Owner::Named(key as u8),
                _ => Owner::Found,
            };
        let mut owners: Vec<_> = (0..table.len()).map(owner_of_main).collect();
        for (number, ramp) in (0..=255).zip(&table.ramps) {
            for knot in &ramp.knots {
                owners[usize::from(knot.key)] = Owner::Ramp(number);
            }
        }
        Self { census, table, owners }
    }

    /// The key of the main color that a sample is. Where the art cannot stay exact anyway, nearly is enough.
    fn main_key_of(&self, sample: &Sample) -> Option<u8> {
        let may_round = self.census.shades.len() > KEYS;
        let least_share = if may_round { 250 } else { 255 };
        let tolerance = if may_round { NOISE } else { 0 };
        let largest =
            sample.mix.ingredients().next().filter(|largest| largest.share >= least_share)?;
        let Source::Main(key) = largest.source else { return None };
        let color = self.census.shades[usize::from(sample.shade)].color;
        (self.table.color(key.into()).distance(color) <= tolerance).then_some(key)
    }

    fn owner_of(&self, source: Source) -> Owner {
        match source {
            Source::Main(key) => self.owners[usize::from(key)],
            Source::Ramp { number, .. } => Owner::Ramp(number),
        }
    }

    fn place_of(&self, color: Color, mix: &Mix) -> Place {
        let mut moved = [0.0; 3];
        let mut shading = 0.0;
        let mut add = |seed: u32, size: f32| {
            for (along, step) in moved.iter_mut().zip(direction(seed)) {
                *along += step * size;
            }
        };
        for ingredient in mix.ingredients() {
            let share = ingredient.fraction();
            let owner = self.owner_of(ingredient.source);
            if let Source::Main(key) = ingredient.source {
                let is_named = matches!(owner, Owner::Named(_))
                    || matches!(owner, Owner::Ramp(number) if self.table.ramps[usize::from(number)].selector.is_none());
                add(key.into(), share * if is_named { NAMED_EDIT } else { FOUND_EDIT });
            }
            if let Owner::Ramp(number) = owner {
                add(256 + u32::from(number), share * NAMED_EDIT);
                let knots = &self.table.ramps[usize::from(number)].knots;
                let main = knots[knots.len() / 2].shade.lightness.max(0.2);
                let own = Oklab::from(self.table.shade_of(ingredient.source)).lightness;
                shading +=
                    share * SHADING_EDIT * if own < main { own / main } else { 1.0 + own - main };
            }
        }
        let [red, green, blue] = rgb(color);
        [red, green, blue, moved[0], moved[1], moved[2], shading]
    }

    fn place_of_entry(&self, table: &Table, key: usize) -> Place {
        self.place_of(table.color(key), &table.made_of(key))
    }

    /// The groups that clustering starts from, and never joins. The heaviest come first.
    fn seeds(&self, points: Vec<Point>, samples: &Samples, room: usize) -> Vec<Vec<Point>> {
        // The first `depth` owners of a sample's ingredients. Those that the user named go before found ones.
        let class = |point: &Point, depth: usize| {
            let mut owners = [Owner::Nothing; Mix::CAPACITY];
            let ingredients = samples.list[point.sample as usize].mix.ingredients();
            let mut count = 0;
            for owner in ingredients.map(|ingredient| self.owner_of(ingredient.source)) {
                if owner == Owner::Found {
                    owners[0] = owners[0].max(Owner::Found);
                } else if count < depth && !owners.contains(&owner) {
                    owners[count] = owner;
                    count += 1;
                }
            }
            owners.sort();
            owners
        };
        // `None` if there would be more than `most`.
        let grouped = |by_shade: bool, depth: usize, most: usize| {
            let mut groups: BTreeMap<_, Vec<Point>> = BTreeMap::new();
            for point in &points {
                let shade = by_shade.then(|| samples.list[point.sample as usize].shade);
                groups.entry((shade, class(point, depth))).or_default().push(*point);
                if groups.len() > most {
                    return None;
                }
            }
            Some(groups)
        };
        // If each color can have entries of its own, the art stays exact.
        let groups = grouped(true, 2, room)
            .or_else(|| grouped(false, 2, room / 3))
            .or_else(|| grouped(false, 1, usize::MAX));
        let mut seeds: Vec<_> = groups.unwrap_or_default().into_values().collect();
        seeds.sort_by_key(|points| std::cmp::Reverse(points.len()));
        seeds
    }
}

/// A vector of length 1 that differs from seed to seed.
fn direction(seed: u32) -> [f32; 3] {
    let [x, y, z, _] = (seed + 1).wrapping_mul(0x9e37_79b1).to_be_bytes();
    let vector = [x, y, z].map(|byte| f32::from(byte) - 127.5);
    let length = crate::sheet::fit::length(vector);
    vector.map(|along| along / length)
}
