//! What each shade of a part becomes, given one color or a ramp.

use crate::color::{Color, oklab};

type Lab = [f32; 3];

/// Within this Oklab distance of the main shade, the artist's shifts of hue still suit the new color.
const LIKE_COLORS: f32 = 0.08;

/// The main shade becomes `pick`. Shadows scale toward black, and highlights keep their steps of
/// lightness until they would bleach. `None` if there are no shades.
pub(super) fn from_one_color(
    shades: impl Iterator<Item = Color> + Clone,
    pick: Color,
) -> Option<impl Fn(Color) -> Color> {
    let lightness = |shade: Color| oklab::from_color(shade)[0];
    let (darkest, lightest) = shades
        .clone()
        .map(lightness)
        .fold((1.0f32, 0.0f32), |(low, high), shade| (low.min(shade), high.max(shade)));
    // Of two shades the lighter is the main one, and rounding must not decide that.
    let rank =
        |shade| (lightness(shade) - (darkest + lightest) / 2.0).abs() - lightness(shade) * 1e-5;
    let main_shade = shades.min_by(|&a, &b| rank(a).total_cmp(&rank(b)))?;
    let (main, target) = (oklab::from_color(main_shade), oklab::from_color(pick));

    // No further than the nearest gray, so that a gray pick gives grays.
    let reach = main[1].hypot(main[2]).clamp(LIKE_COLORS / 8.0, LIKE_COLORS);
    let apart = (target[0] - main[0]).hypot((target[1] - main[1]).hypot(target[2] - main[2]));
    let likeness = (1.0 - apart / reach).max(0.0);
    let room = (1.0 - target[0]) * HEADROOM;
    let squeeze = (room / (lightest - main[0])).clamp(0.0, 1.0);
    let squeeze = squeeze + (1.0 - squeeze) * likeness;
    Some(move |shade| {
        if shade == main_shade {
            return pick;
        }
        let [level, a, b] = oklab::from_color(shade);
        let (level, depth) = match level < main[0] {
            true => (target[0] * level / main[0], level / main[0]),
            false => (target[0] + (level - main[0]) * squeeze, 1.0),
        };
        let hue =
            |axis: usize, own: f32| target[axis] * depth + (own - main[axis] * depth) * likeness;
        oklab::to_color([level, hue(1, a), hue(2, b)]).with_alpha(pick.a)
    })
}

/// How much of the way from the pick to white a highlight may go. At white it would have no hue.
const HEADROOM: f32 = 0.6;

/// The darkest shade becomes the ramp's darkest color, the lightest its lightest, and the rest go by
/// their rank. A lone shade takes the ramp's middle. The ramp must have a color.
pub(super) fn from_ramp(
    shades: impl Iterator<Item = Color>,
    ramp: &[Color],
) -> impl Fn(Color) -> Color {
    let by_lightness = |colors: &mut Vec<Color>| {
        colors.sort_by_cached_key(|&color| (oklab::from_color(color)[0].to_bits(), color))
    };
    let (mut shades, mut ramp) = (shades.collect(), ramp.to_vec());
    [&mut shades, &mut ramp].into_iter().for_each(by_lightness);
    shades.dedup();
    move |shade| {
        let rank = shades.iter().position(|&other| other == shade).unwrap_or(0);
        let (rank, steps) = if shades.len() > 1 { (rank, shades.len() - 1) } else { (1, 2) };
        let (before, rest) = (rank * (ramp.len() - 1) / steps, rank * (ramp.len() - 1) % steps);
        if rest == 0 {
            return ramp[before];
        }
        let (share, [from, to]) =
            (rest as f32 / steps as f32, [ramp[before], ramp[before + 1]].map(oklab::from_color));
        let between: Lab = [0, 1, 2].map(|i| from[i] + (to[i] - from[i]) * share);
        oklab::to_color(between).with_alpha(ramp[before].lerp(ramp[before + 1], share).a)
    }
}
