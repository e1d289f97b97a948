//! Groups the art's colors into ramps: shades of one hue that touch, or that change together.

use recolor_gl::{Color, Parts};

use super::{Art, Copy, unused_name};

/// Two groups whose shades are this unlike, on average, stay apart.
const MOST_UNLIKE: f32 = 1.0;
/// Degrees of hue that count as that unlike.
const HUE_STEP: f32 = 34.0;

/// A color as a painter's picker shows it, with lightness and chroma in 0..1.
#[derive(Clone, Copy)]
struct Shade {
    lightness: f32,
    chroma: f32,
    hue: f32,
}

impl From<Color> for Shade {
    fn from(color: Color) -> Self {
        let [r, g, b] = [color.r, color.g, color.b].map(|channel| f32::from(channel) / 255.0);
        let hue = (3f32.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees().rem_euclid(360.0);
        Self {
            lightness: 0.299 * r + 0.587 * g + 0.114 * b,
            chroma: r.max(g).max(b) - r.min(g).min(b),
            hue,
        }
    }
}

impl Shade {
    /// 0 for gray, whose hue means nothing, up to 1.
    fn color_strength(self) -> f32 {
        (self.chroma / (self.lightness + self.chroma + 0.15) / 0.22).min(1.0)
    }

    fn unlikeness(self, other: Self) -> f32 {
        let (a, b) = (self.color_strength(), other.color_strength());
        let turn = 180.0 - ((self.hue - other.hue).abs() - 180.0).abs();
        // Artists shift the hue as a ramp darkens, so far steps may turn further.
        let allowed = HUE_STEP * (0.5 + 2.5 * (self.lightness - other.lightness).abs()).min(1.3);
        (turn / allowed).min(3.0) * a.min(b) + (a - b).abs() * 1.4
    }

    fn name(self) -> &'static str {
        match (self.color_strength() < 0.55, self.lightness, self.hue as u32) {
            (true, ..0.15, _) => "black",
            (true, 0.85.., _) => "white",
            (true, ..) => "gray",
            (_, ..0.45, 12..50) => "brown",
            (_, 0.65.., ..12 | 300..) | (_, _, 300..335) => "pink",
            (_, _, ..12 | 335..) => "red",
            (_, _, ..42) => "orange",
            (_, _, ..68) => "yellow",
            (_, _, ..165) => "green",
            (_, _, ..195) => "teal",
            (_, _, ..245) => "blue",
            _ => "purple",
        }
    }
}

pub(super) fn find(art: &Art, copies: &[Copy]) -> Parts {
    let (count, touches) = (art.colors.len(), count_touches(art));
    let shade = |place: usize| Shade::from(art.colors[place]);
    let changed_in =
        |place: usize| copies.iter().map(move |copy| copy.colors[place] != art.colors[place]);
    // A dark color along much of the silhouette touches every ramp, and belongs to none.
    let silhouette: u32 = touches[count].iter().sum();
    let outline = (0..count).find(|&place| {
        touches[count][place] * 3 > silhouette
            && shade(place).lightness < 0.2
            && !changed_in(place).any(|changed| changed)
    });
    let borders: Vec<f32> =
        touches.iter().map(|line| line[..count].iter().sum::<u32>().max(1) as f32).collect();
    let unlikeness = |a: usize, b: usize| {
        if outline == Some(a) || outline == Some(b) || !changed_in(a).eq(changed_in(b)) {
            return f32::INFINITY;
        }
        let repainted = copies.iter().filter(|copy| copy.colors[a] != art.colors[a]);
        let views: Vec<_> = repainted
            .map(|copy| Shade::from(copy.colors[a]).unlikeness(copy.colors[b].into()))
            .collect();
        // Changing together already speaks for one part.
        let weight = if views.is_empty() { 1.0 } else { 0.6 };
        weight * views.into_iter().fold(shade(a).unlikeness(shade(b)), f32::max)
    };
    let unlike: Vec<Vec<_>> =
        (0..count).map(|a| (0..count).map(|b| unlikeness(a, b)).collect()).collect();
    let cost = |first: &[usize], second: &[usize]| {
        let pairs = || first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b)));
        let mean =
            pairs().map(|(a, b)| unlike[a][b]).sum::<f32>() / (first.len() * second.len()) as f32;
        // How much of each group's border with other colors is with the other group. Neighbors in a ramp
        // are close in lightness, and a steep edge is more likely where two things meet.
        let gentleness = |a: usize, b: usize| {
            ((0.45 - (shade(a).lightness - shade(b).lightness).abs()) / 0.2).clamp(0.1, 1.0)
        };
        let shared: f32 = pairs().map(|(a, b)| touches[a][b] as f32 * gentleness(a, b)).sum();
        let border = |group: &[usize]| {
            let inner: u32 = group
                .iter()
                .flat_map(|&a| group.iter().map(move |&b| (a, b)))
                .map(|(a, b)| touches[a][b])
                .sum();
            (group.iter().map(|&place| borders[place]).sum::<f32>() - inner as f32).max(1.0)
        };
        let contact = shared / border(first).min(border(second));
        let is_twin = |(a, b): (usize, usize)| {
            (shade(a).lightness - shade(b).lightness).abs()
                + (shade(a).chroma - shade(b).chroma).abs()
                < 0.02
        };
        let apartness = if pairs().all(is_twin) { 0.0 } else { (1.0 - contact / 0.45).max(0.0) };
        // A ramp has one shade of each lightness, and a copy keeps their order.
        let is_rival = |(a, b): (usize, usize)| {
            let step = shade(a).lightness - shade(b).lightness;
            let step_in = |copy: &Copy| {
                Shade::from(copy.colors[a]).lightness - Shade::from(copy.colors[b]).lightness
            };
            step.abs() < 0.04 && (shade(a).chroma - shade(b).chroma).abs() > 0.08
                || copies.iter().any(|copy| step_in(copy) * step.signum() < -0.1)
        };
        let is_repainted = changed_in(first[0]).any(|changed| changed);
        mean + apartness * if is_repainted { 0.4 } else { 1.1 }
            + if pairs().any(is_rival) { 0.5 } else { 0.0 }
    };
    let mut groups: Vec<_> = (0..count).map(|place| vec![place]).collect();
    loop {
        let pairs =
            (0..groups.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let costs =
            pairs.map(|(first, second)| (cost(&groups[first], &groups[second]), first, second));
        let Some((_, first, second)) =
            costs.filter(|pair| pair.0 < MOST_UNLIKE).min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            break;
        };
        let joined = groups.remove(second);
        groups[first].extend(joined);
    }
    named(art, groups, outline)
}

/// How often each two colors are side by side. The last line is for transparent pixels.
fn count_touches(art: &Art) -> Vec<Vec<u32>> {
    let (count, width) = (art.colors.len(), art.image.width() as usize);
    let mut touches = vec![vec![0; count + 1]; count + 1];
    let across = art.owners.chunks(width).flat_map(|line| line.iter().zip(&line[1..]));
    for (a, b) in across.chain(art.owners.iter().zip(&art.owners[width..])).filter(|(a, b)| a != b)
    {
        let [a, b] = [a, b].map(|owner| owner.map_or(count, usize::from));
        touches[a][b] += 1;
        touches[b][a] += 1;
    }
    touches
}

/// The largest part first, each with its lightest shade first.
fn named(art: &Art, mut groups: Vec<Vec<usize>>, outline: Option<usize>) -> Parts {
    let mut pixels = vec![0; art.colors.len()];
    art.owners.iter().flatten().for_each(|&owner| pixels[usize::from(owner)] += 1);
    groups.sort_by_key(|group| {
        std::cmp::Reverse(group.iter().map(|&place| pixels[place]).sum::<usize>())
    });
    let shade = |place: usize| Shade::from(art.colors[place]);
    groups.into_iter().fold(Parts::new(), |parts, mut group| {
        group.sort_by(|&a, &b| shade(b).lightness.total_cmp(&shade(a).lightness));
        let commonest = group.iter().copied().max_by_key(|&place| pixels[place]).unwrap_or(0);
        let name = if Some(commonest) == outline { "outline" } else { shade(commonest).name() };
        let name = unused_name(name, parts.iter().map(|part| part.0));
        parts.with(name, group.into_iter().map(|place| art.colors[place]))
    })
}
