//! Brings what an older looks file says up to the current version.

use crate::color::{Color, Oklab, Part};

/// Version 1 had no `main`: a pick landed on the shade nearest the middle of the part's range of
/// lightness. Naming that shade keeps every pick where it was.
pub(super) fn part_of_version_1(part: Part) -> Part {
    match middle_shade(part.shades()) {
        Some(main) => part.with_main(main),
        None => part,
    }
}

fn middle_shade(shades: &[Color]) -> Option<Color> {
    /// Of two shades that are equally near, the lighter wins, and rounding must not decide that.
    const BIAS_TO_LIGHTER: f32 = 1e-5;
    let darkest = shades.iter().copied().map(lightness).reduce(f32::min)?;
    let lightest = shades.iter().copied().map(lightness).reduce(f32::max)?;
    let middle = (darkest + lightest) / 2.0;
    let distance = |shade| (lightness(shade) - middle).abs() - lightness(shade) * BIAS_TO_LIGHTER;
    shades.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

fn lightness(color: Color) -> f32 {
    Oklab::from(color).lightness
}
