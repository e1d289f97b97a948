//! Finds the shares of the pixels where materials meet.
//!
//! Color alone cannot tell a pixel that is half cloak and half skin from a third material that happens to lie
//! between the two. Its neighbors can. A pixel is a *transition* if its color lies between those on either side
//! of it. From there, rays go out to the first pixels that are not, and the mix of two or three of those that
//! best gives its color is what it is made of.
//!
//! A line thinner than a pixel never shows its own color, and is no transition. Beside a flat color it is tried
//! first, as a mix with the art's other flat colors, so that the transitions around it can build on that.

use super::census::{Census, Grid, INVISIBLE};
use super::mains::Mains;
use super::samples::Samples;
use crate::color::{Color, Mix, Source};
use crate::sheet::fit::{Fit, Vector, dot, length, minus, rgb};

/// How far a ray goes, in pixels. No wider edge is seen as one.
const LONGEST_RAY: usize = 4;
/// The least contrast across a transition. This and the next are lengths in [`opponent`] space.
const LEAST_CONTRAST: f32 = 5.0;
/// How far a mix may always miss a pixel's color, for rounding.
const ROUNDING: f32 = 2.5;
/// How far it may miss beyond that, as a fraction of the contrast between its ingredients.
const SLACK: f32 = 0.15;
/// What is added to a mix's miss for each pixel of its rays, and for each ingredient that is not flat.
const RAY_COST: f32 = 0.4;
const UNFLAT_COST: f32 = 0.5;
/// What is added for a third ingredient.
const THIRD_COST: f32 = 1.5;

pub(super) fn unmix(census: &Census, mains: &Mains, samples: &mut Samples) {
    if mains.table.len() == 0 {
        return;
    }
    let colors: Vec<_> = census.shades.iter().map(|shade| opponent(shade.color)).collect();
    let far_flat =
        |&key: &u8| End::far(mains.table.color(key.into()), Mix::pure(Source::Main(key)));
    let mut far_ends: Vec<_> = mains.flat_keys.iter().map(far_flat).collect();
    // Lines are often drawn in these, which then need not be flat anywhere.
    far_ends.extend([Color::BLACK, Color::WHITE].map(|color| End::far(color, Mix::EMPTY)));

    for (image, grid) in census.grids.iter().enumerate() {
        let of_pixels = std::mem::take(&mut samples.of_pixels[image]);
        let kinds = vec![Kind::Unknown; grid.shades.len()];
        let mut unmixer =
            Unmixer { census, mains, grid, colors: &colors, samples, of_pixels, kinds };
        let mut transitions = Vec::new();
        for position in unmixer.near_borders() {
            match unmixer.kind(position) {
                Kind::Transition => transitions.push(position),
                _ => unmixer.unmix_thin_line(position, &far_ends),
            }
        }
        for position in transitions {
            unmixer.unmix_transition(position);
        }
        samples.of_pixels[image] = unmixer.of_pixels;
    }
}

/// Brightness and two axes of hue. Mixing is linear here as in RGB, and shading, which is no mixing, counts less.
fn opponent(color: Color) -> Vector {
    let [red, green, blue] = rgb(color);
    [(red + 2.0 * green + blue) / 4.0, (red - green) * 0.7, (red + green - 2.0 * blue) * 0.4]
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unknown,
    Pure,
    Transition,
}

/// A color that a pixel may be mixed from.
#[derive(Clone, Copy)]
struct End {
    color: Vector,
    rgb: Color,
    mix: Mix,
    cost: f32,
}

impl End {
    fn far(rgb: Color, mix: Mix) -> Self {
        Self { color: opponent(rgb), rgb, mix, cost: 0.0 }
    }
}

/// A pixel's color as a weighted sum of ends.
#[derive(Clone, Copy)]
struct Blend {
    ends: [End; 3],
    weights: [f32; 3],
    miss: f32,
    /// The miss and the costs of the ends. The blend with the least is taken.
    cost: f32,
}

impl Blend {
    /// `None` unless the color lies between the two, and near enough to the line that joins them.
    fn of_two(color: Vector, first: &End, second: &End, slack: f32) -> Option<Self> {
        let span = minus(second.color, first.color);
        let offset = minus(color, first.color);
        let contrast_squared = dot(span, span);
        let along = dot(offset, span);
        if along <= 0.0 || along >= contrast_squared {
            return None;
        }
        let weight = along / contrast_squared;
        let miss = (dot(offset, offset) - along * weight).max(0.0).sqrt();
        let is_near = miss <= ROUNDING + slack * contrast_squared.sqrt();
        is_near.then(|| Self {
            ends: [*first, *second, *second],
            weights: [1.0 - weight, weight, 0.0],
            miss,
            cost: miss + first.cost + second.cost,
        })
    }

    fn of_three(color: Vector, ends: [End; 3]) -> Option<Self> {
        let spans = [ends[1], ends[2]].map(|end| minus(end.color, ends[0].color));
        let fit = Fit::new(minus(color, ends[0].color), &spans)?;
        let cost = fit.miss + THIRD_COST + ends.iter().map(|end| end.cost).sum::<f32>();
        let weights = [1.0 - fit.total(), fit.weights[0], fit.weights[1]];
        (fit.is_convex(0.0) && fit.miss <= 2.0 * ROUNDING).then_some(Self {
            ends,
            weights,
            miss: fit.miss,
            cost,
        })
    }

    fn cheaper(best: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (best, other) {
            (Some(best), Some(other)) if other.cost < best.cost => Some(other),
            _ => best.or(other),
        }
    }

    /// What the ends are made of, added up. `own` is the pixel's true color.
    fn to_mix(self, own: Color) -> Mix {
        let mut totals: Vec<Total> = Vec::with_capacity(3 * Mix::CAPACITY);
        let mut left_over = rgb(own);
        for (end, weight) in self.ends.iter().zip(self.weights) {
            left_over = minus(left_over, rgb(end.rgb).map(|channel| channel * weight));
            for ingredient in end.mix.ingredients() {
                Total::add(&mut totals, ingredient.source, weight * ingredient.fraction());
            }
        }
        let mut mix = Mix::EMPTY;
        for total in totals {
            mix = mix.with(total.source(left_over), (total.share * 255.0 + 0.5) as u8);
        }
        mix
    }
}

/// The share that several ends have of one main color, or of one ramp in any shades.
struct Total {
    source: Source,
    share: f32,
    /// For a ramp, the sum of the shades, each times its share.
    shade_sum: Vector,
}

impl Total {
    fn add(totals: &mut Vec<Self>, source: Source, share: f32) {
        let place =
            totals.iter().position(|total| material_of(total.source) == material_of(source));
        let place = place.unwrap_or(totals.len());
        if place == totals.len() {
            totals.push(Self { source, share: 0.0, shade_sum: [0.0; 3] });
        }
        totals[place].share += share;
        if let Source::Ramp { shade, .. } = source {
            totals[place].shade_sum =
                minus(totals[place].shade_sum, rgb(shade).map(|channel| -channel * share));
        }
    }

    /// What a blend misses would keep its old hue. So a ramp that has most of the pixel takes it into its shade.
    fn source(&self, left_over: Vector) -> Source {
        let Source::Ramp { number, .. } = self.source else { return self.source };
        let taken = if self.share > 0.5 { left_over } else { [0.0; 3] };
        let shade = [0, 1, 2]
            .map(|channel| ((self.shade_sum[channel] + taken[channel]) / self.share + 0.5) as u8);
        Source::Ramp { number, shade: shade.into() }
    }
}

/// A number that is the same for all shades of one ramp, and differs for each main color.
fn material_of(source: Source) -> u16 {
    match source {
        Source::Main(key) => key.into(),
        Source::Ramp { number, .. } => 256 + u16::from(number),
    }
}

struct Unmixer<'a> {
    census: &'a Census,
    mains: &'a Mains,
    grid: &'a Grid,
    /// By shade, in [`opponent`] space.
    colors: &'a [Vector],
    samples: &'a mut Samples,
    /// By position.
    of_pixels: Vec<u32>,
    kinds: Vec<Kind>,
}

impl Unmixer<'_> {
    /// The pixels, other than main colors, that are at most one pixel from where two materials touch.
    fn near_borders(&self) -> Vec<usize> {
        const NO_MATERIAL: u16 = u16::MAX;
        let material = |sample: &super::samples::Sample| {
            let role = self.mains.shade_roles[usize::from(sample.shade)];
            let largest =
                sample.mix.ingredients().next().filter(|ingredient| ingredient.share > 127);
            match (role.ramps[0], largest) {
                // A knot that is not flat is one more shade of its ramp.
                (Some(number), _) if role.main.is_some() && !role.is_flat => {
                    256 + u16::from(number)
                }
                (_, largest) => {
                    largest.map_or(NO_MATERIAL, |ingredient| material_of(ingredient.source))
                }
            }
        };
        let materials: Vec<_> = self.samples.list.iter().map(material).collect();
        let stride = self.grid.stride;
        let mut is_border = vec![false; self.grid.shades.len()];
        for (position, _) in self.grid.visible() {
            for next in [position + 1, position + stride] {
                let [own, other] =
                    [position, next].map(|at| materials[self.of_pixels[at] as usize]);
                if own != other && self.grid.shades[next] != INVISIBLE {
                    is_border[position] = true;
                    is_border[next] = true;
                }
            }
        }
        let is_near = |at: usize| {
            is_border[at]
                | is_border[at - 1]
                | is_border[at + 1]
                | is_border[at - stride]
                | is_border[at + stride]
        };
        let wanted = self
            .grid
            .visible()
            .filter(|&(at, shade)| self.mains.shade_roles[shade].main.is_none() && is_near(at));
        wanted.map(|(position, _)| position).collect()
    }

    fn kind(&mut self, position: usize) -> Kind {
        if self.kinds[position] == Kind::Unknown {
            let is_transition = !self.is_flat(position)
                && self.grid.axes().into_iter().any(|axis| self.lies_between(position, axis));
            self.kinds[position] = if is_transition { Kind::Transition } else { Kind::Pure };
        }
        self.kinds[position]
    }

    fn lies_between(&self, position: usize, axis: usize) -> bool {
        let shades = [position - axis, position, position + axis].map(|at| self.grid.shades[at]);
        if shades.contains(&INVISIBLE) {
            return false;
        }
        let [before, own, after] = shades.map(|shade| self.colors[usize::from(shade)]);
        let span = minus(after, before);
        let offset = minus(own, before);
        let contrast = length(span);
        let along = dot(offset, span) / contrast;
        // Further from both ends than a painter's noise would put it.
        let margin = 1.0 + contrast / 32.0;
        let miss_squared = dot(offset, offset) - along * along;
        let allowed = ROUNDING + SLACK * contrast;
        contrast >= LEAST_CONTRAST
            && (margin..contrast - margin).contains(&along)
            && miss_squared <= allowed * allowed
    }

    fn is_flat(&self, position: usize) -> bool {
        self.mains.shade_roles[usize::from(self.grid.shades[position])].is_flat
    }

    fn end_at(&self, position: usize, distance: usize) -> End {
        let shade = usize::from(self.grid.shades[position]);
        End {
            color: self.colors[shade],
            rgb: self.census.shades[shade].color,
            mix: self.samples.list[self.of_pixels[position] as usize].mix,
            cost: RAY_COST * distance as f32
                + if self.is_flat(position) { 0.0 } else { UNFLAT_COST },
        }
    }

    /// The first pure pixel along each of eight rays, each kind of pixel once.
    fn ends_around(&mut self, position: usize) -> Vec<End> {
        let mut ends: Vec<End> = Vec::with_capacity(8);
        for step in self.grid.axes().into_iter().flat_map(|axis| [axis as isize, -(axis as isize)])
        {
            let mut at = position;
            for distance in 1..=LONGEST_RAY {
                at = at.wrapping_add_signed(step);
                if self.grid.shades[at] == INVISIBLE {
                    break;
                }
                if self.kind(at) == Kind::Pure {
                    let end = self.end_at(at, distance);
                    match ends.iter_mut().find(|known| known.rgb == end.rgb && known.mix == end.mix)
                    {
                        Some(known) => known.cost = known.cost.min(end.cost),
                        None => ends.push(end),
                    }
                    break;
                }
            }
        }
        ends
    }

    fn unmix_transition(&mut self, position: usize) {
        let color = self.colors[usize::from(self.grid.shades[position])];
        let ends = self.ends_around(position);
        let best = best_blend(color, &ends);
        self.take(position, best);
    }

    fn unmix_thin_line(&mut self, position: usize, far_ends: &[End]) {
        let neighbors =
            self.grid.axes().into_iter().flat_map(|axis| [position - axis, position + axis]);
        let mut flat_neighbors =
            neighbors.filter(|&at| self.grid.shades[at] != INVISIBLE && self.is_flat(at));
        if flat_neighbors.next().is_none() {
            return;
        }
        let own = self.end_at(position, 0);
        let mut near_ends = self.ends_around(position);
        near_ends.retain(|end| {
            end.cost < RAY_COST * 2.0 + UNFLAT_COST
                && end
                    .mix
                    .ingredients()
                    .any(|used| matches!(used.source, Source::Main(_)) && used.share == 255)
        });
        let mut best =
            best_blend(own.color, &near_ends).filter(|blend| blend.miss <= 2.0 * ROUNDING);
        if best.is_none() {
            // A pixel of a ramp needs no black or white to explain it: it is a shade.
            let far_ends = far_ends.iter().filter(|far| own.mix.is_empty() || !far.mix.is_empty());
            for far in far_ends {
                for near in &near_ends {
                    best = Blend::cheaper(best, Blend::of_two(own.color, near, far, 0.0));
                }
            }
        }
        self.take(position, best);
    }

    fn take(&mut self, position: usize, blend: Option<Blend>) {
        let Some(blend) = blend else { return };
        let shade = self.grid.shades[position];
        let mix = blend.to_mix(self.census.shades[usize::from(shade)].color);
        self.of_pixels[position] = self.samples.number_of(shade, mix);
    }
}

/// The cheapest blend of two of the ends, or of three where two do not come close.
fn best_blend(color: Vector, ends: &[End]) -> Option<Blend> {
    let mut best = None;
    for (place, second) in ends.iter().enumerate() {
        for first in &ends[..place] {
            best = Blend::cheaper(best, Blend::of_two(color, first, second, SLACK));
        }
    }
    if best.is_some_and(|blend: Blend| blend.miss <= ROUNDING + THIRD_COST) {
        return best;
    }
    for third in 2..ends.len() {
        for second in 1..third {
            for first in 0..second {
                best = Blend::cheaper(
                    best,
                    Blend::of_three(color, [first, second, third].map(|place| ends[place])),
                );
            }
        }
    }
    best
}
