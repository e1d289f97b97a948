//! Finds the materials of soft art, one at a time.
//!
//! The art is reduced to a few hundred *tones*, each a group of close colors with its area. The tone with the
//! most area near it starts a material. That takes the tones that fit its region of color, picks its shades from
//! them, and repeats until it settles. What it took is then out of play for the next.
//!
//! The test of fit is the one that loading uses, so a proposed part gets the pixels that it was proposed for.

use super::{Proposal, quantile};
use crate::color::{Color, ColorRegion, Oklab};
use crate::image::Image;
use crate::sheet::soft::census::{Census, INVISIBLE};
use crate::sheet::soft::cluster::{Point, split};
use crate::sheet::soft::flat;

const MOST_PARTS: usize = 12;
const MOST_TONES: usize = 512;
/// A material with less than one in this many of the art's pixels is a detail.
const DETAIL: u64 = 300;
/// A material takes the tones up to this misfit out of play. Loading would give it most of them too.
const TAKEN_MISFIT: f32 = 2.2;
/// The most flat colors that a part lists.
const MOST_FLAT_SHADES: usize = 6;

struct Tone {
    /// One that the art has.
    color: Color,
    oklab: Oklab,
    area: u64,
    is_flat: bool,
    /// A bit for each copy that repaints it.
    changes: u64,
}

pub(super) fn find(frames: &[Image], copies: &[Image]) -> Vec<Proposal> {
    let mut tones = tones_of(frames, copies);
    let total: u64 = tones.iter().map(|tone| tone.area).sum();
    let mut proposals = Vec::new();
    while !tones.is_empty() && proposals.len() < MOST_PARTS {
        let (proposal, rest) = take_material(tones);
        tones = rest;
        if proposal.area * DETAIL >= total {
            proposals.push(proposal);
        }
    }
    proposals
}

/// The likeliest material among the tones, and the tones that are left. It takes at least one.
fn take_material(tones: Vec<Tone>) -> (Proposal, Vec<Tone>) {
    const ROUNDS: usize = 4;
    let seed = tones.iter().max_by_key(|seed| appeal(seed, &tones)).expect("there is a tone");
    let seed_color = seed.color;
    let changes = seed.changes;
    let fits = |tone: &Tone, region: &ColorRegion, limit: f32| {
        tone.changes == changes && (tone.color == seed_color || region.misfit(tone.oklab) <= limit)
    };
    let region_of =
        |shades: &[Color]| ColorRegion::new(shades.iter().copied()).expect("there is a shade");

    let mut shades = vec![seed_color];
    let mut main = seed_color;
    for _ in 0..ROUNDS {
        let region = region_of(&shades);
        let members: Vec<_> =
            tones.iter().filter(|tone| fits(tone, &region, ColorRegion::LIKELY)).collect();
        main = quantile(members.iter().map(|tone| (tone.color, tone.area)), 0.5);
        shades = shades_of(&members, main);
    }
    let region = region_of(&shades);
    let is_taken = |tone: &Tone| {
        fits(tone, &region, if tone.is_flat { ColorRegion::LIKELY } else { TAKEN_MISFIT })
    };
    let (taken, rest): (Vec<_>, Vec<_>) = tones.into_iter().partition(is_taken);
    let area = taken.iter().map(|tone| tone.area).sum();
    (Proposal { shades, main, area, is_outline: false }, rest)
}

/// The area that surely is one material with a tone. Colorful ones count more: they are what artists recolor,
/// and a gray that went first would take their darkest shadows.
fn appeal(seed: &Tone, tones: &[Tone]) -> u64 {
    let region = ColorRegion::new([seed.color]).expect("there is a shade");
    let closeness = |tone: &Tone| (1.0 - region.misfit(tone.oklab) / ColorRegion::LIKELY).max(0.0);
    let area: f32 = tones.iter().map(|tone| tone.area as f32 * closeness(tone)).sum();
    (area * (1.0 + 40.0 * seed.oklab.chroma())) as u64
}

/// The main shade, the largest flat colors, and a shadow and a highlight that are typical of the rest.
fn shades_of(members: &[&Tone], main: Color) -> Vec<Color> {
    let mut flat: Vec<_> = members.iter().filter(|tone| tone.is_flat).collect();
    flat.sort_by_key(|tone| std::cmp::Reverse(tone.area));
    let mut shades = vec![main];
    let flat_colors = flat.iter().take(MOST_FLAT_SHADES).map(|tone| tone.color);
    let typical = [0.12, 0.88].map(|fraction| typical_color_at(members, fraction));
    for color in flat_colors.chain(typical) {
        if shades.iter().all(|shade| shade.distance(color) > flat::NOISE) {
            shades.push(color);
        }
    }
    shades
}

/// Of the tones that are about as light as this quantile, the one nearest to their mean.
fn typical_color_at(members: &[&Tone], fraction: f32) -> Color {
    const BAND: f32 = 0.03;
    let level = Oklab::from(quantile(members.iter().map(|tone| (tone.color, tone.area)), fraction))
        .lightness;
    let band = members.iter().filter(|tone| (tone.oklab.lightness - level).abs() <= BAND);
    let mut mean = Oklab::default();
    let mut area = 0;
    for tone in band.clone() {
        area += tone.area;
        mean = mean.lerp(tone.oklab, tone.area as f32 / area as f32);
    }
    let nearest = band.min_by(|a, b| a.oklab.distance(mean).total_cmp(&b.oklab.distance(mean)));
    nearest.expect("the quantile is in its own band").color
}

fn tones_of(frames: &[Image], copies: &[Image]) -> Vec<Tone> {
    let flat_colors = flat::find(frames);
    let census = Census::take(frames, &flat_colors);
    let areas = inner_areas(frames, &census);
    let changes = changes_by_shade(&census, copies);
    let tone = |shade: usize, area: u64| Tone {
        color: census.shades[shade].color,
        oklab: census.shades[shade].oklab,
        area,
        is_flat: flat_colors.contains(&census.shades[shade].color),
        changes: changes[shade],
    };

    let mut tones = Vec::new();
    let mut points = Vec::new();
    for (number, shade) in census.shades.iter().enumerate() {
        if flat_colors.contains(&shade.color) {
            tones.push(tone(number, areas[number]));
        } else {
            // Materials differ more in hue than in lightness.
            let place = [
                shade.oklab.lightness,
                3.0 * shade.oklab.a,
                3.0 * shade.oklab.b,
                0.0,
                0.0,
                0.0,
                0.0,
            ];
            points.push(Point { place, weight: areas[number] as f32, sample: number as u32 });
        }
    }
    let seeds = if points.is_empty() { Vec::new() } else { vec![points] };
    for group in split(seeds, MOST_TONES) {
        let area = group.points.iter().map(|point| areas[point.sample as usize]).sum();
        tones.push(tone(group.typical_point().sample as usize, area));
    }
    tones
}

/// Each shade's area, in which a pixel on an edge counts far less, as it is a blend and no material. None is 0.
fn inner_areas(frames: &[Image], census: &Census) -> Vec<u64> {
    /// The Oklab distance between the colors on either side of an edge.
    const EDGE: f32 = 0.08;
    let mut areas = vec![1; census.shades.len()];
    for (frame, grid) in frames.iter().zip(&census.grids) {
        for (position, pixel) in
            grid.positions().zip(frame.pixels()).filter(|(_, pixel)| pixel.a != 0)
        {
            let is_edge = [1, grid.stride].into_iter().any(|axis| {
                let sides = [position - axis, position + axis].map(|at| grid.shades[at]);
                let oklab = |shade: u16| census.shades[usize::from(shade)].oklab;
                sides.contains(&INVISIBLE) || oklab(sides[0]).distance(oklab(sides[1])) > EDGE
            });
            areas[usize::from(grid.shades[position])] +=
                u64::from(pixel.a) * if is_edge { 1 } else { 5 };
        }
    }
    areas
}

/// For each shade, a bit for each copy that repaints most of its pixels.
fn changes_by_shade(census: &Census, copies: &[Image]) -> Vec<u64> {
    /// A copy that was saved with a palette of its own differs by this much everywhere.
    const UNCHANGED: u8 = 8;
    let grid = &census.grids[0];
    let mut changes = vec![0; census.shades.len()];
    for (bit, copy) in (0..u64::BITS).zip(copies) {
        let mut balances = vec![0i64; census.shades.len()];
        for (position, pixel) in
            grid.positions().zip(copy.pixels()).filter(|&(at, _)| grid.shades[at] != INVISIBLE)
        {
            let shade = usize::from(grid.shades[position]);
            balances[shade] +=
                if pixel.distance(census.shades[shade].color) > UNCHANGED { 1 } else { -1 };
        }
        for (changes, balance) in changes.iter_mut().zip(balances) {
            *changes |= u64::from(balance > 0) << bit;
        }
    }
    changes
}
