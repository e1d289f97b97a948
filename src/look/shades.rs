//! What each shade of a part becomes, given one color or a ramp of several.

use crate::color::{Color, Oklab};

/// Within this Oklab distance of the main shade, the artist's shifts of hue still suit the new color.
const LIKE_COLORS: f32 = 0.08;
/// How much of the way from the pick to white a highlight may go. At white it would have no hue.
const HEADROOM: f32 = 0.7;
/// Below this chroma a shade is so near gray that its chroma says less and less about the material.
const TELLING_CHROMA: f32 = 0.12;
/// A shade may have at most this many times the pick's chroma.
const RICHEST: f32 = 2.0;
/// A main shade darker than this has no room below it, and its shadows are mostly noise.
const DARK_LIGHTNESS: f32 = 0.3;

/// One shade's change of color, carried over to the other shades of its material.
///
/// Shadows scale toward black. Highlights keep their steps of lightness, until they would bleach. All take
/// the new hue, and keep their chroma relative to the shade that changed.
pub(super) struct Shift {
    from: Oklab,
    to: Oklab,
    /// From 0 to 1: how much of the artist's own shading is kept. It is 1 when nothing changed.
    likeness: f32,
    /// From 0 to 1: how far shadows darken.
    shadow_strength: f32,
}

impl Shift {
    pub fn new(from: Oklab, to: Oklab) -> Self {
        // No further than the nearest gray, so that a gray pick gives grays.
        let reach = from.chroma().clamp(LIKE_COLORS / 8.0, LIKE_COLORS);
        let likeness = (1.0 - from.distance(to) / reach).max(0.0);
        Self { from, to, likeness, shadow_strength: 1.0 }
    }

    /// Looks at how the artist shaded the part. Shadows that are richer than the main shade were made with
    /// less white and not with more black, so under a lighter pick they darken less.
    #[must_use]
    pub fn for_shades(self, shades: impl Iterator<Item = Oklab>) -> Self {
        /// Fitted to artists' own colorways.
        const LIFT: f32 = 12.0;
        const WEAKEST_SHADOWS: f32 = 0.6;
        let shadows = shades.filter(|shade| shade.lightness < self.from.lightness);
        let richness = shadows.map(|shade| self.chroma_ratio(shade) - 1.0).fold(0.0, f32::max);
        let lightening = (self.to.lightness - self.from.lightness).max(0.0);
        let colorfulness = (self.to.chroma() / TELLING_CHROMA).min(1.0);
        let shadow_strength = 1.0 / (1.0 + LIFT * richness * lightening * colorfulness);
        Self { shadow_strength: shadow_strength.max(WEAKEST_SHADOWS), ..self }
    }

    pub fn target(&self) -> Oklab {
        self.to
    }

    pub fn apply(&self, shade: Oklab) -> Oklab {
        let ratio = self.chroma_ratio(shade);
        let shaded =
            Oklab { lightness: self.lightness(shade), a: self.to.a * ratio, b: self.to.b * ratio };
        let nudged = Oklab {
            lightness: shade.lightness + self.to.lightness - self.from.lightness,
            a: shade.a + self.to.a - self.from.a,
            b: shade.b + self.to.b - self.from.b,
        };
        shaded.lerp(nudged, self.likeness)
    }

    fn lightness(&self, shade: Oklab) -> f32 {
        let step = shade.lightness - self.from.lightness;
        if step <= 0.0 {
            return self.to.lightness * (1.0 - (1.0 - self.depth(shade)) * self.shadow_strength);
        }
        // This starts as `step`, and bends over so that it never reaches `room`.
        let room = (1.0 - self.to.lightness).max(0.0) * HEADROOM;
        self.to.lightness + step * room / (room * room + step * step).sqrt()
    }

    /// From 0 for black to 1 for the shade that changed, and for all lighter ones.
    fn depth(&self, shade: Oklab) -> f32 {
        let floor = (DARK_LIGHTNESS - self.from.lightness).max(0.0) * 2.0;
        ((shade.lightness + floor) / (self.from.lightness + floor)).min(1.0)
    }

    /// A shade's chroma over that of the shade that changed. A gray part has none to compare, and gets
    /// what light falling on one pigment would give.
    fn chroma_ratio(&self, shade: Oklab) -> f32 {
        let doubt = (TELLING_CHROMA - self.from.chroma()).max(0.0) * 1.5;
        let ratio = (shade.chroma() + doubt * self.depth(shade)) / (self.from.chroma() + doubt);
        ratio.min(RICHEST)
    }
}

/// `color` in the light of `shade`, where `color` is how it looks in the light of `reference`.
pub(super) fn multiplied(color: Color, shade: Color, reference: Color) -> Color {
    let light = shade.luma() as f32 / reference.luma().max(1) as f32;
    let [red, green, blue, alpha] = color.to_unit();
    Color::from_unit([red * light, green * light, blue * light, alpha])
}

/// Colors at rising levels of the art's lightness. A shade takes the color at its own level.
pub(super) struct Stops(Vec<Stop>);

#[derive(Clone)]
struct Stop {
    level: f32,
    /// The shade that gets exactly this color, if the ramp maps shade for shade.
    shade: Option<Color>,
    color: Color,
}

impl Stops {
    /// The darkest shade gets the darkest color, and so on. There are as many of each, and at least one.
    pub fn shade_for_shade(shades: &[Color], ramp: &[Color]) -> Self {
        let stop = |(shade, color)| Stop { level: lightness(shade), shade: Some(shade), color };
        Self(
            from_dark_to_light(shades)
                .into_iter()
                .zip(from_dark_to_light(ramp))
                .map(stop)
                .collect(),
        )
    }

    /// Stretches a ramp over a part's range of lightness. It has at least two colors.
    pub fn spanning([darkest, lightest]: [f32; 2], ramp: &[Color]) -> Self {
        /// A part of one flat color gets this range, which gives it the ramp's middle.
        const LEAST_RANGE: f32 = 1e-3;
        let range = (lightest - darkest).max(LEAST_RANGE);
        let start = (darkest + lightest - range) / 2.0;

        let ramp = from_dark_to_light(ramp);
        let last = ramp.len() - 1;
        let ramp_start = lightness(ramp[0]);
        let ramp_range = lightness(ramp[last]) - ramp_start;
        let stop = |(place, &color): (usize, &Color)| {
            let by_lightness = (lightness(color) - ramp_start) / ramp_range;
            let position = if ramp_range > 0.0 { by_lightness } else { place as f32 / last as f32 };
            Stop { level: start + range * position, shade: None, color }
        };
        Self(ramp.iter().enumerate().map(stop).collect())
    }

    /// The same stops, moved apart where the color would change abruptly between them. `None` if it never would.
    ///
    /// Samples of a painting can be of nearly one lightness, and very different colors for them would cut it into
    /// blotches. Pixels of exactly the listed shades keep their colors.
    pub fn eased(&self) -> Option<Self> {
        /// The most that the color may change, in Oklab, for each unit of the art's lightness.
        const STEEPEST: f32 = 3.0;
        let mut stops = self.0.clone();
        let mut added = 0.0;
        let mut shifts = vec![0.0];
        for pair in stops.windows(2) {
            let least_gap = Oklab::from(pair[0].color).distance(pair[1].color.into()) / STEEPEST;
            added += (least_gap - (pair[1].level - pair[0].level)).max(0.0);
            shifts.push(added);
        }
        for (stop, shift) in stops.iter_mut().zip(shifts) {
            stop.level += shift - added / 2.0;
        }
        (added > 0.0).then_some(Self(stops))
    }

    pub fn color_for(&self, shade: Color) -> Color {
        let stops = &self.0;
        if let Some(stop) = stops.iter().find(|stop| stop.shade == Some(shade)) {
            return stop.color;
        }
        let level = lightness(shade);
        let lighter = stops.partition_point(|stop| stop.level < level);
        let below = &stops[lighter.saturating_sub(1)];
        let above = &stops[lighter.min(stops.len() - 1)];
        if above.level <= below.level {
            return below.color;
        }
        let position = (level - below.level) / (above.level - below.level);
        let between = Oklab::from(below.color).lerp(above.color.into(), position);
        between.to_color().with_alpha(below.color.lerp(above.color, position).a)
    }
}

fn lightness(color: Color) -> f32 {
    Oklab::from(color).lightness
}

fn from_dark_to_light(colors: &[Color]) -> Vec<Color> {
    let mut sorted = colors.to_vec();
    sorted.sort_by(|&a, &b| lightness(a).total_cmp(&lightness(b)).then(a.cmp(&b)));
    sorted
}
