//! Indexes exact art that has a mask.
//!
//! Each color of the art gets a main entry for each part that it lies under. A pixel that a part covers only
//! partly gets a mix of those entries. Where that would need more than a row holds, the shares are rounded
//! more coarsely. The art's colors never are.

use rustc_hash::FxHashMap;

use super::{Cover, MaskReader};
use crate::color::{Area, Color, ColorSet, KEYS, Mix, Role, Source, Swatch, Table};
use crate::error::{Error, Result};
use crate::image::Image;

/// How many steps of share to try, from none to whole. With fewer, a soft edge would show bands.
pub(in crate::sheet) const LEVELS: [u32; 7] = [255, 85, 51, 32, 17, 10, 6];

/// The art's table. Each pixel is rewritten as `(key, 0, 0, alpha)`.
pub(in crate::sheet) fn index_by_part(image: &mut Image, mask: &[Color]) -> Result<Table> {
    let colors: ColorSet = image.pixels().iter().copied().filter(|pixel| pixel.a != 0).collect();
    if colors.len() > KEYS {
        return Err(Error::TooManyColors { count: colors.len() });
    }
    let reader = MaskReader::new(&[image])?;
    let mut keys = vec![0; mask.len()];
    let mut count = 0;
    for levels in LEVELS {
        let mut entries = Entries::default();
        for ((key, pixel), &mark) in keys.iter_mut().zip(image.pixels()).zip(mask) {
            if pixel.a != 0 {
                let rounded = |amount| (amount * levels + 127) / 255 * 255 / levels;
                let cover = reader.cover(mark).map_amounts(rounded);
                *key = entries.count_pixel(pixel.opaque(), cover, &reader) as u8;
            }
            // Far past the limit, counting on would only take memory.
            if entries.table.len() > 16 * KEYS {
                break;
            }
        }
        count = entries.table.len();
        if count <= KEYS {
            for (pixel, key) in image.pixels_mut().iter_mut().zip(keys) {
                *pixel = Color::rgba(key, 0, 0, pixel.a);
            }
            return Ok(entries.into_table());
        }
    }
    Err(Error::TooManyColors { count })
}

#[derive(Default)]
struct Entries {
    table: Table,
    mains: FxHashMap<(Color, Option<Color>), usize>,
    by_pixel: FxHashMap<(Color, Cover), usize>,
}

impl Entries {
    /// The key of a pixel, which is added if it is new.
    fn count_pixel(&mut self, color: Color, cover: Cover, reader: &MaskReader) -> usize {
        if let Some(&key) = self.by_pixel.get(&(color, cover)) {
            self.table.swatches[key].pixels += 1;
            return key;
        }
        let under_parts =
            cover.shares().map(|share| (Some(reader.parts[usize::from(share.part)]), share.amount));
        // The color outside the parts is an ingredient too, so that a swap by color reaches the whole pixel.
        let outside = Some((None, cover.rest())).filter(|_| cover.rest() > 0);
        let shares: Vec<_> = under_parts.chain(outside).collect();
        let key = if let [(mask, _)] = shares[..] {
            self.main(color, mask)
        } else {
            let mut mix = Mix::EMPTY;
            for (mask, amount) in shares {
                mix = mix.with(Source::Main(self.main(color, mask) as u8), amount);
            }
            self.push(color, Role::mixed(mix))
        };
        self.by_pixel.insert((color, cover), key);
        key
    }

    /// Adds the pixels of the mixes to their ingredients' areas, which decide a part's main shade.
    fn into_table(self) -> Table {
        let mut table = self.table;
        for key in 0..table.len() {
            let pixels = table.swatches[key].pixels as f32;
            let mix = table.role(key).mix;
            for ingredient in mix.ingredients() {
                let Source::Main(main_key) = ingredient.source else { continue };
                // Squared, since the faint edge of a mask is mostly over something else.
                let weight = ingredient.fraction() * ingredient.fraction();
                table.swatches[usize::from(main_key)].pixels += (pixels * weight) as u32;
            }
        }
        table
    }

    fn main(&mut self, color: Color, mask: Option<Color>) -> usize {
        if let Some(&key) = self.mains.get(&(color, mask)) {
            return key;
        }
        let key = self.push(color, Role { area: Area::under(mask), ..Role::MAIN });
        self.mains.insert((color, mask), key);
        key
    }

    fn push(&mut self, color: Color, role: Role) -> usize {
        let key = self.table.len();
        self.table.set(key, Swatch { color, pixels: 1 }, role);
        key
    }
}
