//! Gives each color of an image its key in a palette.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::color::{Color, KEYS, Mode, Naming, Palette, Shares, Swatch};
use crate::error::{Error, Result, invalid};
use crate::image::{Image, Paletted};

/// The image's colors, with a user for each that a pixel shows. Where the mode goes by index, each
/// pixel is rewritten as `(place in this list, 0, 0, alpha)`, as far as a byte can say that.
pub(super) fn take_colors(image: &mut Image, mode: Mode) -> Vec<Swatch> {
    let colors = match (mode.rules().naming, image.paletted.take()) {
        #[cfg(feature = "soft")]
        (Naming::ByIndex, _) if image.mask.is_some() => return super::mask::index_by_part(image),
        (Naming::Never, _) => Vec::new(),
        (Naming::ByKey, _) => image.colors(),
        (Naming::ByIndex, None) => index_by_color(image),
        (Naming::ByIndex, Some(file)) => return index_by_table(image, &file),
    };
    colors.into_iter().map(Swatch::new).collect()
}

fn index_by_color(image: &mut Image) -> Vec<Color> {
    let mut colors = Vec::new();
    // Recent colors by hash, each with its index. Invisible pixels count as all zeros, which every
    // slot starts out holding.
    let mut recent = [[0u32; 2]; 4096];
    const ALPHA: u32 = 0xff00_0000;
    for (position, pixel) in image.pixels_mut().iter_mut().enumerate() {
        let whole = pixel.to_bits();
        let bits = if whole & ALPHA == 0 { 0 } else { whole | ALPHA };
        let slot = &mut recent[(bits.wrapping_mul(0x9e37_79b1) >> 20) as usize];
        if slot[0] != bits {
            let known = colors.iter().position(|&color| color == pixel.opaque());
            let index = if bits == 0 { 0 } else { known.unwrap_or(colors.len()) };
            if index == KEYS {
                // Too many. The error will want them all counted.
                image.pixels_mut()[..position].fill(Color::TRANSPARENT);
                return [colors, image.colors()].concat();
            }
            colors.extend((bits != 0 && known.is_none()).then(|| pixel.opaque()));
            *slot = [bits, index as u32];
        }
        *pixel = bytemuck::cast((slot[1] | whole & ALPHA).to_le());
    }
    colors
}

fn index_by_table(image: &mut Image, file: &Paletted) -> Vec<Swatch> {
    let mut colors: Vec<_> =
        file.table.iter().map(|&color| Swatch { users: 0, ..Swatch::new(color) }).collect();
    for (pixel, &index) in image.pixels_mut().iter_mut().zip(&file.indices) {
        colors[usize::from(index)].users |= usize::from(pixel.a != 0);
        *pixel = Color::rgba(if pixel.a == 0 { 0 } else { index }, 0, 0, pixel.a);
    }
    colors
}

/// A sheet's place in a palette, shared by its clones.
#[derive(Debug)]
pub(crate) struct Membership {
    pub palette: Palette,
    /// How long the palette was once the sheet had joined it.
    key_count: usize,
    swatches: HashSet<usize>,
    is_replaced: AtomicBool,
}

impl Membership {
    /// Adds `colors`, as from [`take_colors`], to the palette, and turns the image's indices into its
    /// keys. On an error the palette is unchanged. The keys of `leaving` count as free.
    pub fn new(
        image: &mut Image,
        colors: &[Swatch],
        mode: Mode,
        palette: &Palette,
        leaving: Option<&Self>,
    ) -> Result<Self> {
        let naming = mode.rules().naming;
        let (keys, key_count) = palette.edit(|swatches| {
            let other = palette.mode().get().filter(|&&other| other != mode);
            if let Some(other) = other.filter(|_| naming != Naming::Never) {
                return Err(invalid!(
                    "the palette is that of {other} art; give {mode} art its own"
                ));
            }
            let mains: Vec<_> = colors
                .iter()
                .map(|color| Swatch { users: color.is_main().into(), ..*color })
                .collect();
            let mut keys = append(swatches, &mains, naming);
            if naming == Naming::ByIndex {
                reuse_free_keys(swatches, &mut keys, leaving)?;
                add_mixed_colors(swatches, colors, &mut keys, leaving);
            }
            if naming != Naming::Never {
                palette.mode().get_or_init(|| mode);
            }
            let used: HashSet<_> = keys.iter().flatten().collect();
            used.into_iter().for_each(|&key| swatches[key].users += 1);
            Ok((keys, swatches.len()))
        })?;
        let has_moved = (0..).zip(&keys).any(|(index, key)| key.is_some_and(|key| key != index));
        if naming == Naming::ByIndex && has_moved {
            for texel in image.pixels_mut().iter_mut().filter(|texel| texel.a != 0) {
                texel.r = keys[usize::from(texel.r)].unwrap_or(0) as u8;
            }
        }
        let swatches = keys.into_iter().flatten().collect();
        Ok(Self { palette: palette.clone(), key_count, swatches, is_replaced: false.into() })
    }

    /// The palette, and how many of its keys a look must agree on.
    pub fn keys(&self) -> (&Palette, usize) {
        (&self.palette, self.key_count)
    }

    /// What [`take_colors`] would say of the sheet.
    pub fn colors(&self) -> Vec<Swatch> {
        let own = |(key, swatch): (usize, &Swatch)| Swatch {
            users: self.swatches.contains(&key).into(),
            ..*swatch
        };
        self.palette.swatches().iter().enumerate().map(own).collect()
    }

    /// Looks outlive sheets, so a sheet's colors stay the art's unless new art has taken its place.
    pub fn mark_replaced(&self) {
        self.is_replaced.store(true, Ordering::Relaxed);
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if *self.is_replaced.get_mut() {
            _ = self.palette.edit(|swatches| {
                self.swatches.iter().for_each(|&key| swatches[key].users -= 1);
                Ok(())
            });
        }
    }
}

/// The place in `swatches` of each of `colors` that is used, however many there come to be.
fn append(swatches: &mut Vec<Swatch>, colors: &[Swatch], naming: Naming) -> Vec<Option<usize>> {
    let unused = |color: &Swatch| Swatch { users: 0, ..*color };
    // While the palette is the start of a file's table, the file keeps its own indices. Editors pad
    // tables to 256 entries, which would leave no room for other sheets' colors.
    let needed = colors.iter().rposition(Swatch::is_used).map_or(0, |last| last + 1);
    if naming == Naming::ByIndex
        && needed <= KEYS
        && swatches.iter().zip(colors).all(|(a, b)| a.is_like(b))
    {
        swatches.extend(colors[..needed].iter().skip(swatches.len()).map(unused));
    }
    let mut known: HashMap<_, _> =
        swatches.iter().enumerate().rev().map(|(key, swatch)| (swatch.identity(), key)).collect();
    let place = |(index, color): (usize, &Swatch)| {
        color.is_used().then(|| match swatches.get(index) {
            Some(swatch) if swatch.is_like(color) => index,
            _ => *known.entry(color.identity()).or_insert_with(|| {
                swatches.push(unused(color));
                swatches.len() - 1
            }),
        })
    };
    colors.iter().enumerate().map(place).collect()
}

/// Moves the colors that lie past a row's end to keys that no sheet uses.
fn reuse_free_keys(
    swatches: &mut Vec<Swatch>,
    keys: &mut [Option<usize>],
    leaving: Option<&Membership>,
) -> Result<()> {
    if swatches.len() <= KEYS {
        return Ok(());
    }
    let free = free_keys(swatches, keys, leaving);
    if swatches.len() > KEYS + free.len() {
        return Err(Error::TooManyColors { count: swatches.len() - free.len() });
    }
    for (swatch, &key) in swatches.split_off(KEYS).into_iter().zip(&free) {
        swatches[key] = Swatch { users: swatches[key].users, ..swatch };
    }
    keys.iter_mut().flatten().filter(|key| **key >= KEYS).for_each(|key| *key = free[*key - KEYS]);
    Ok(())
}

fn free_keys(
    swatches: &[Swatch],
    keys: &[Option<usize>],
    leaving: Option<&Membership>,
) -> Vec<usize> {
    let taken: HashSet<_> = keys.iter().flatten().copied().collect();
    let leaves = |key| usize::from(leaving.is_some_and(|old| old.swatches.contains(&key)));
    (0..KEYS)
        .filter(|&key| {
            swatches
                .get(key)
                .is_none_or(|swatch| swatch.users == leaves(key) && !taken.contains(&key))
        })
        .collect()
}

/// Gives keys to soft art's other colors, once its main colors have theirs. Those that a shared palette
/// has no room for take the nearest entry.
fn add_mixed_colors(
    swatches: &mut Vec<Swatch>,
    colors: &[Swatch],
    keys: &mut [Option<usize>],
    leaving: Option<&Membership>,
) {
    let mut waiting = Vec::new();
    for (index, color) in colors.iter().enumerate().filter(|(_, color)| color.is_used()) {
        let Some(shares) = color.shares else { continue };
        let shares =
            Shares::new(shares.list().map(|(main, share)| (keys[main].unwrap_or(0) as u8, share)));
        let color = Swatch { shares: Some(shares), ..*color };
        keys[index] = swatches.iter().position(|swatch| swatch.is_like(&color));
        waiting.extend(keys[index].is_none().then_some((index, color)));
    }
    if waiting.is_empty() {
        return;
    }
    let mut free = free_keys(swatches, keys, leaving).into_iter();
    for (index, color) in waiting {
        let key = free.next();
        match key {
            Some(key) if key == swatches.len() => swatches.push(Swatch { users: 0, ..color }),
            Some(key) => swatches[key] = Swatch { users: swatches[key].users, ..color },
            None => {}
        }
        let apart = |&key: &usize| {
            (swatches[key].part != color.part, swatches[key].color.distance(color.color))
        };
        keys[index] = key.or_else(|| (0..KEYS).min_by_key(apart));
    }
}
