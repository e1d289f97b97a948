//! Indexes a stack of exact layers.
//!
//! Each layer is indexed alone, and each of its colors becomes a main color of that layer. That goes for the
//! colors that upper layers hide too, so a part has the same main shade under every outfit. A pixel that shows
//! several layers gets a mix of their entries. Where the palette has no room for those mixes, the shares are
//! rounded more coarsely.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mask::LEVELS;
use super::{Glow, Sheet, index, join, soft};
use crate::color::{Area, Color, KEYS, Mix, Mode, Palette, Role, Source, Swatch, Table};
use crate::error::{Error, Result};
use crate::image::Image;
use crate::image::layers::{Layer, look_through};

pub(super) fn load(stack: &Image, layers: &[Layer], palette: &Palette) -> Result<Sheet> {
    let mut mains = Table::default();
    let indexed = layers.iter().map(|layer| IndexedLayer::new(stack, layer, &mut mains));
    let indexed = indexed.collect::<Result<Vec<_>>>()?;
    let blends = Blends::new(stack, layers, &indexed);

    let mut count = 0;
    for levels in LEVELS {
        let Entries { table, keys } = blends.entries(&mains, levels);
        count = table.len();
        // Once the art cannot be exact, it leaves room for the next outfit.
        let is_compromise = levels != LEVELS[0] && Some(&levels) != LEVELS.last();
        let room = if is_compromise { (KEYS + mains.len()) / 2 } else { KEYS };
        if count > room {
            continue;
        }
        let mut keyed = Image::new(stack.width(), stack.height(), stack.as_bytes())?;
        for (texel, &blend) in keyed.pixels_mut().iter_mut().zip(&blends.of_pixels) {
            let key = if texel.a == 0 { 0 } else { keys[blend as usize] as u8 };
            *texel = Color::rgba(key, 0, 0, texel.a);
        }
        let glows = Glow::new(&table, [&stack.parts]).mark(&mut keyed);
        let load_error = soft::load_error(stack, &keyed, &table);
        let mut keyed = Arc::new(keyed);
        match join(&mut keyed, table, Mode::Indexed, palette, None) {
            Ok(lease) => {
                let sheet = Sheet::of_one_frame(keyed, Mode::Indexed, lease);
                return Ok(Sheet { glows, load_error, ..sheet });
            }
            Err(Error::TooManyColors { count: with_palette }) => count = with_palette,
            Err(error) => return Err(error),
        }
    }
    Err(Error::TooManyColors { count })
}

struct IndexedLayer {
    keyed: Image,
    /// By the layer's own key: what it is made of, in the stack's main colors.
    mixes: Vec<Mix>,
}

impl IndexedLayer {
    /// Adds the layer's main colors to the stack's.
    fn new(stack: &Image, layer: &Layer, mains: &mut Table) -> Result<Self> {
        let mut keyed = stack.layer_alone(layer);
        let own = index::take_colors(&mut keyed, Mode::Indexed)?;
        let mut new_keys = [0; KEYS];
        for own_key in own.main_keys() {
            let Swatch { color, pixels } = own.swatches[own_key];
            let area = Area { layer: Some(layer.id), ..own.role(own_key).area };
            let role = Role { area, ..Role::MAIN };
            let twin = (0..mains.len()).find(|&key| mains.means(key, color, &role));
            let known_pixels = twin.map_or(0, |key| mains.swatches[key].pixels);
            let key = twin.unwrap_or(mains.len());
            mains.set(key, Swatch { color, pixels: known_pixels.saturating_add(pixels) }, role);
            // With too many main colors the load fails, and all that matters is how many there are.
            new_keys[own_key] = key as u8;
        }
        let renumbered = |source| match source {
            Source::Main(own_key) => Source::Main(new_keys[usize::from(own_key)]),
            ramp @ Source::Ramp { .. } => ramp,
        };
        let mixes = (0..own.len()).map(|own_key| own.made_of(own_key).map(renumbered)).collect();
        Ok(Self { keyed, mixes })
    }
}

/// One kind of pixel of the stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Blend {
    /// Opaque.
    color: Color,
    mix: Mix,
}

struct Blends {
    /// In reading order.
    list: Vec<Blend>,
    /// Each visible pixel's place in the list.
    of_pixels: Vec<u32>,
}

struct Entries {
    table: Table,
    /// By blend.
    keys: Vec<usize>,
}

impl Blends {
    fn new(stack: &Image, layers: &[Layer], indexed: &[IndexedLayer]) -> Self {
        let mut blends = Self { list: Vec::new(), of_pixels: vec![0; stack.pixels().len()] };
        let mut numbers = FxHashMap::default();
        let mut seen = Vec::new();
        for (position, pixel) in stack.pixels().iter().enumerate().filter(|(_, pixel)| pixel.a != 0)
        {
            look_through(layers, position, &mut seen);
            let mix = Mix::weighted_sum(seen.iter().map(|seen| {
                let IndexedLayer { keyed, mixes } = &indexed[seen.layer];
                (mixes[usize::from(keyed.pixels()[position].r)], seen.weight)
            }));
            let blend = Blend { color: pixel.opaque(), mix };
            let number = *numbers.entry(blend).or_insert(blends.list.len());
            if number == blends.list.len() {
                blends.list.push(blend);
            }
            blends.of_pixels[position] = number as u32;
        }
        blends
    }

    /// The main colors, and an entry for each mix of them, with shares in this many steps.
    fn entries(&self, mains: &Table, levels: u32) -> Entries {
        let mut entries = Entries { table: mains.clone(), keys: Vec::new() };
        let mut known = FxHashMap::default();
        for blend in &self.list {
            let mix = blend.mix.rounded_to_whole(levels);
            if let Some(Source::Main(key)) = mix.only_source() {
                entries.keys.push(key.into());
                continue;
            }
            let color = if levels == LEVELS[0] { blend.color } else { color_of(mix, mains) };
            let key = *known.entry(Blend { color, mix }).or_insert(entries.table.len());
            entries.table.set(key, Swatch { color, pixels: 1 }, Role::mixed(mix));
            entries.keys.push(key);
        }
        entries
    }
}

fn color_of(mix: Mix, mains: &Table) -> Color {
    let mut sum = [0.0; 4];
    for ingredient in mix.ingredients() {
        for (sum, channel) in sum.iter_mut().zip(mains.shade_of(ingredient.source).to_unit()) {
            *sum += ingredient.fraction() * channel;
        }
    }
    Color::from_unit(sum)
}
