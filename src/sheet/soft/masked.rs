//! Gives the pixels under a mask to its parts.
//!
//! Each part becomes a ramp with one knot, its main shade. A pixel follows that ramp by its share, and keeps the
//! rest of what it was made of. A main color that lies under a part gets a second key there, so that a swap by
//! color still reaches it, and setting the part leaves the same color elsewhere alone.

use rustc_hash::FxHashMap;

use super::census::Census;
use super::mains::{CROWDED, Mains};
use super::materials::distinct_parts;
use super::samples::{Sample, Samples};
use crate::color::{
    Area, Color, KEYS, Knot, Mix, Part, Ramp, Role, Selector, Shading, Source, Swatch, Table,
};
use crate::error::{Result, invalid};
use crate::image::Image;
use crate::sheet::mask::{Cover, MaskReader};

pub(super) fn apply(
    images: &[Image],
    census: &Census,
    mains: &mut Mains,
    samples: &mut Samples,
) -> Result<()> {
    if images.iter().all(|image| image.mask.is_none()) {
        return Ok(());
    }
    let reader = MaskReader::new(&images.iter().collect::<Vec<_>>())?;
    let mut parts =
        MaskedParts { table: &mut mains.table, ramps: Vec::new(), keys: FxHashMap::default() };
    let named_parts = distinct_parts(images);
    for (&mask, areas) in reader.parts.iter().zip(shade_areas(images, census, &reader)) {
        let named = named_parts.iter().copied().find(|part| part.mask() == Some(mask));
        parts.add(mask, named, median_shade(census, areas))?;
    }

    let mut known: FxHashMap<(u32, Cover), u32> = FxHashMap::default();
    for (number, image) in images.iter().enumerate() {
        for (position, cover) in covered_pixels(image, census, number, &reader) {
            let before = samples.of_pixels[number][position];
            let after = *known.entry((before, cover)).or_insert_with(|| {
                let sample = samples.list[before as usize];
                let mix = parts.mix_under(cover, sample, census);
                samples.number_of(sample.shade, mix)
            });
            samples.of_pixels[number][position] = after;
        }
    }
    Ok(())
}

/// The positions of an image's visible pixels that some part covers.
fn covered_pixels(
    image: &Image,
    census: &Census,
    number: usize,
    reader: &MaskReader,
) -> impl Iterator<Item = (usize, Cover)> {
    let marks = image.mask.as_deref().unwrap_or_default().iter().zip(image.pixels());
    let marked = census.grids[number]
        .positions()
        .zip(marks)
        .filter(|(_, (mark, art))| mark.a != 0 && art.a != 0);
    marked
        .map(|(position, (&mark, _))| (position, reader.cover(mark)))
        .filter(|(_, cover)| cover.rest() < 255)
}

/// For each part, how much it has of each shade. Its edges hardly count, as they are partly something else.
fn shade_areas(images: &[Image], census: &Census, reader: &MaskReader) -> Vec<FxHashMap<u16, u64>> {
    let mut areas = vec![FxHashMap::default(); reader.parts.len()];
    for (number, image) in images.iter().enumerate() {
        for (position, cover) in covered_pixels(image, census, number, reader) {
            let shade = census.grids[number].shades[position];
            for share in cover.shares() {
                *areas[usize::from(share.part)].entry(shade).or_default() +=
                    u64::from(share.amount).pow(4);
            }
        }
    }
    areas
}

/// The color of the median pixel by lightness. `None` if there are no pixels.
pub(super) fn median_shade(census: &Census, areas: FxHashMap<u16, u64>) -> Option<Color> {
    let lightness = |shade: u16| census.shades[usize::from(shade)].oklab.lightness;
    let mut shades: Vec<_> = areas.keys().copied().collect();
    shades.sort_by(|&a, &b| lightness(a).total_cmp(&lightness(b)).then(a.cmp(&b)));
    let total: u64 = areas.values().sum();
    let mut so_far = 0;
    for shade in shades {
        so_far += areas[&shade];
        if so_far > total / 2 {
            return Some(census.shades[usize::from(shade)].color);
        }
    }
    None
}

/// Adds the ramp of a part that is known by where it is, and so has only its main shade. Returns its number.
pub(super) fn add_one_knot_ramp(
    table: &mut Table,
    mask: Color,
    named: Option<&Part>,
    median: Color,
) -> Result<u8> {
    if table.len() == KEYS || table.ramps.len() == KEYS {
        return Err(invalid!(
            "the parts and the named colors need more than the {KEYS} entries of a row; use fewer"
        ));
    }
    let shading = named.map(Part::shading).unwrap_or_default();
    // The pick times white is the pick, so this knot holds it with no rounding.
    let main = if shading == Shading::Multiply {
        Color::WHITE
    } else {
        named.and_then(Part::main).unwrap_or(median)
    };
    let number = table.ramps.len() as u8;
    let key = table.len();
    let role = Role { area: Area::under(Some(mask)), ..Role::MAIN };
    table.set(key, Swatch { color: main, pixels: 1 }, role);
    let knot = Knot { key: key as u8, shade: main.into() };
    let lightness_range = [knot.shade.lightness; 2];
    table.ramps.push(Ramp {
        selector: Some(if mask == Area::REST_OF_LAYER {
            Selector::Layer
        } else {
            Selector::Mask(mask)
        }),
        shading,
        knots: vec![knot],
        lightness_range,
    });
    Ok(number)
}

struct MaskedParts<'a> {
    table: &'a mut Table,
    /// For each part of the mask: its ramp's number and its mask color, if it covers any pixel.
    ramps: Vec<Option<(u8, Color)>>,
    /// The key that a main color has under a ramp's part.
    keys: FxHashMap<(Color, u8), u8>,
}

impl MaskedParts<'_> {
    fn add(&mut self, mask: Color, named: Option<&Part>, median: Option<Color>) -> Result<()> {
        let Some(median) = median else {
            self.ramps.push(None);
            return Ok(());
        };
        let number = add_one_knot_ramp(self.table, mask, named, median)?;
        let key = self.table.ramps[usize::from(number)].knots[0].key;
        self.keys.insert((self.table.color(key.into()), number), key);
        self.ramps.push(Some((number, mask)));
        Ok(())
    }

    fn push(&mut self, color: Color, ramp: u8, role: Role) -> u8 {
        let key = self.table.len();
        self.table.set(key, Swatch { color, pixels: 1 }, role);
        self.keys.insert((color, ramp), key as u8);
        key as u8
    }

    /// What a sample is made of, once `cover` is laid over it.
    fn mix_under(&mut self, cover: Cover, sample: Sample, census: &Census) -> Mix {
        let color = census.shades[usize::from(sample.shade)].color;
        let scaled = |share: u8, by: u8| ((u32::from(share) * u32::from(by) + 127) / 255) as u8;
        let mut mix = Mix::EMPTY;
        for share in cover.shares() {
            let Some((number, mask)) = self.ramps[usize::from(share.part)] else { continue };
            let as_shade = Mix::pure(Source::Ramp { number, shade: color });
            let as_knot = self.keys.get(&(color, number)).map(|&key| Mix::pure(Source::Main(key)));
            // The edge between two flat colors would need more ingredients than a mix has, if it were shared too.
            let has_room = share.amount == 255 || sample.mix.ingredients().count() == 1;
            let inside = as_knot.or_else(|| {
                has_room.then(|| self.of_masked_mains(sample.mix, number, mask)).flatten()
            });
            for ingredient in inside.unwrap_or(as_shade).ingredients() {
                mix = mix.with(ingredient.source, scaled(ingredient.share, share.amount));
            }
        }
        for ingredient in sample.mix.ingredients() {
            mix = mix.with(ingredient.source, scaled(ingredient.share, cover.rest()));
        }
        mix
    }

    /// The same mix, of the keys that its main colors have under a part. `None` unless it is wholly of main
    /// colors, and there is room for those keys.
    fn of_masked_mains(&mut self, mix: Mix, number: u8, mask: Color) -> Option<Mix> {
        let total: u32 = mix.ingredients().map(|ingredient| u32::from(ingredient.share)).sum();
        if total < 253
            || mix.ingredients().any(|ingredient| !matches!(ingredient.source, Source::Main(_)))
        {
            return None;
        }
        let mut masked = Mix::EMPTY;
        for ingredient in mix.ingredients() {
            let Source::Main(key) = ingredient.source else { continue };
            let color = self.table.color(key.into());
            let masked_key = match self.keys.get(&(color, number)) {
                Some(&known) => known,
                None if self.table.len() >= CROWDED => return None,
                None => {
                    let mix = Mix::pure(Source::Ramp { number, shade: color });
                    self.push(
                        color,
                        number,
                        Role { area: Area::under(Some(mask)), mix, ..Role::MAIN },
                    )
                }
            };
            masked = masked.with(Source::Main(masked_key), ingredient.share);
        }
        Some(masked)
    }
}
