//! The distinct kinds of pixel: each a shade, with what it is made of.

use rustc_hash::FxHashMap;

use super::census::Census;
use super::mains::Mains;
use super::regions::Claim;
use crate::color::{Mix, Source};
use crate::image::Image;

/// Fainter pixels count as if they had this alpha. Their color still shows against a background of its own.
const FAINTEST: u8 = 160;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub shade: u16,
    pub mix: Mix,
    /// The sum of its pixels' alpha, once they have been [weighed](Samples::weigh).
    pub weight: u64,
}

#[derive(Default)]
pub(super) struct Samples {
    pub list: Vec<Sample>,
    numbers: FxHashMap<(u16, Mix), u32>,
    /// By image, and then by position in its grid: each visible pixel's place in the list.
    pub of_pixels: Vec<Vec<u32>>,
}

impl Samples {
    /// Takes each pixel for a main color, or for a shade of the materials that claim it.
    pub fn of_pure_pixels(census: &Census, mains: &Mains, claims: Vec<Vec<Claim>>) -> Self {
        let mut samples = Self::default();
        // Nearly all pixels of one shade have the same claim, so the last is worth keeping.
        let mut last_of_shade: Vec<Option<(Claim, u32)>> = vec![None; census.shades.len()];
        for (grid, claims) in census.grids.iter().zip(claims) {
            let mut of_pixels = vec![0; grid.shades.len()];
            for (position, shade) in grid.visible() {
                let claim = claims.get(position).copied().unwrap_or_default();
                of_pixels[position] = match last_of_shade[shade] {
                    Some((last_claim, number)) if last_claim == claim => number,
                    _ => {
                        let number =
                            samples.number_of(shade as u16, pure_mix(census, mains, shade, claim));
                        last_of_shade[shade] = Some((claim, number));
                        number
                    }
                };
            }
            samples.of_pixels.push(of_pixels);
        }
        samples
    }

    /// The place of a sample in the list, to which it is added if it is new.
    pub fn number_of(&mut self, shade: u16, mix: Mix) -> u32 {
        let number = *self.numbers.entry((shade, mix)).or_insert(self.list.len() as u32);
        if number as usize == self.list.len() {
            self.list.push(Sample { shade, mix, weight: 0 });
        }
        number
    }

    /// Counts each sample's pixels, once no pixel will change its sample. Some are left with none.
    pub fn weigh(&mut self, images: &[Image], census: &Census) {
        for ((image, grid), of_pixels) in images.iter().zip(&census.grids).zip(&self.of_pixels) {
            for y in 0..image.height() {
                let numbers = &of_pixels[(y as usize + 1) * grid.stride + 1..];
                for (pixel, &number) in
                    image.line(y).iter().zip(numbers).filter(|(pixel, _)| pixel.a != 0)
                {
                    self.list[number as usize].weight += u64::from(pixel.a.max(FAINTEST));
                }
            }
        }
    }
}

fn pure_mix(census: &Census, mains: &Mains, shade: usize, claim: Claim) -> Mix {
    let role = mains.shade_roles[shade];
    if let Some(key) = role.main {
        // A color can be flat outside a part and also occur inside it, as white does in a glow and in highlights.
        let is_found_outside =
            usize::from(key) >= mains.named_count && mains.table.role(key.into()).mix.is_empty();
        if !(is_found_outside && claim.contains(&255)) {
            return Mix::pure(Source::Main(key));
        }
    }
    let mut mix = Mix::EMPTY;
    for (ramp, share) in role.ramps.into_iter().zip(claim) {
        if let Some(number) = ramp {
            mix = mix.with(Source::Ramp { number, shade: census.shades[shade].color }, share);
        }
    }
    mix
}
