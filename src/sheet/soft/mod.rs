//! Soft art: any number of colors, as 256 entries that each know their share of a few main colors.
//!
//! Nothing here depends on a hash order or on more than the basic operations on floats, so the same
//! input gives the same entries on every platform.

mod census;
mod cluster;
mod mains;
mod mix;

use census::{Census, INVISIBLE};
use cluster::{Point, cluster, distance};
use mains::{Mains, hidden_flat_colors, rgb};

use super::Sheet;
use crate::color::{Color, KEYS, Mode, Palette, Shares, Swatch};
use crate::error::{Result, invalid};
use crate::image::Image;

impl Sheet {
    /// An indexed sheet from anti-aliased or painted art, with any number of colors.
    ///
    /// Name the colors that you will swap as `main_colors`; large flat ones are also found. Every other
    /// pixel is taken as a mix of those, and follows their swaps, so no halo of an old color stays.
    /// A named color that the art lacks is skipped.
    ///
    /// ```
    /// use recolor_gl::{Color, Image, Sheet};
    ///
    /// let [red, edge, white] = [0xc80000, 0xe48080, 0xffffff].map(Color::hex);
    /// let art = Image::from_fn(5, 4, |x, _| [red, red, edge, white, white][x as usize])?;
    /// let sheet = Sheet::soft(art, &[red])?;
    /// let mut look = sheet.look();
    /// look.swap(red, Color::hex(0x0000c8))?;
    /// assert_eq!(sheet.recolored(&look)?.pixel(2, 0), Some(Color::hex(0x8080e4)));
    /// # Ok::<(), recolor_gl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the named colors, counted once for each part of a [mask](Image::with_mask), pass 256.
    pub fn soft(image: Image, main_colors: &[Color]) -> Result<Self> {
        Ok(Self::soft_together([image], main_colors)?.remove(0))
    }

    /// As [`soft`](Self::soft), for sheets that share a palette, and so rows.
    pub fn soft_together(
        images: impl IntoIterator<Item = Image>,
        main_colors: &[Color],
    ) -> Result<Vec<Self>> {
        let images: Vec<_> = images.into_iter().collect();
        let named: Vec<_> = main_colors.iter().map(|color| color.opaque()).collect();
        if named.iter().collect::<std::collections::HashSet<_>>().len() > KEYS {
            return Err(invalid!("more than 256 main colors are named, and a row holds 256"));
        }
        let mut census = Census::take(&images, &named);
        let flat = hidden_flat_colors(&census);
        if !flat.is_empty() {
            census = Census::take(&images, &[named.clone(), flat].concat());
        }
        let (entries, keys) = choose_entries(&census, &named)?;
        let (numbers, palette) = (census.numbers, Palette::new());
        palette.edit(|swatches| {
            swatches.extend(&entries);
            Ok(())
        })?;
        let key = |(image, numbers): (Image, Vec<u16>)| {
            to_sheet(image, &numbers, &keys, entries.clone(), &palette)
        };
        images.into_iter().zip(numbers).map(key).collect()
    }

    /// How far soft loading moved the visible pixels, in steps of 255: the mean and the greatest of
    /// each one's largest error in a channel, times its alpha. Both are 0 up to 256 colors.
    pub fn load_error(&self) -> [f32; 2] {
        self.load_error
    }
}

/// The entries, main colors first, and each shade's key.
fn choose_entries(census: &Census, named: &[Color]) -> Result<(Vec<Swatch>, Vec<u8>)> {
    let (shades, mains) = (&census.shades, Mains::find(census, named));
    if mains.list.len() > KEYS {
        let count = mains.list.len();
        return Err(invalid!(
            "the mask's parts and the named colors need {count} entries, and a row holds 256; use fewer"
        ));
    }
    let mut keys = vec![None; shades.len()];
    (0..=255).zip(&mains.list).for_each(|(key, &main)| keys[main] = Some(key));
    let swatch = |number: usize| {
        let shares = mains.mix(number).shares.map(|(main, share)| {
            main.and_then(|main| keys[main]).map_or((0, 0.0), |key| (key, share))
        });
        let shares = keys[number].is_none().then(|| Shares::new(shares));
        Swatch { color: shades[number].color, part: shades[number].part, shares, users: 0 }
    };
    let mut entries: Vec<_> = mains.list.iter().map(|&main| swatch(main)).collect();
    let mut others: Vec<_> = (0..shades.len()).filter(|&number| keys[number].is_none()).collect();
    others.sort_by_key(|&number| shades[number].part);
    let mixed: Vec<_> = others.iter().map(|&number| swatch(number)).collect();
    let owners = if shades.len() <= KEYS {
        entries.extend(&mixed);
        (mains.list.len()..shades.len()).collect()
    } else {
        // Faint pixels still count a little: their color shows against a background of their own.
        let weights = others.iter().map(|&number| shades[number].weight.sqrt() + 0.1);
        merge(&mut entries, &mixed, weights, named)
    };
    others.into_iter().zip(owners).for_each(|(number, key)| keys[number] = Some(key as u8));
    Ok((entries, keys.into_iter().flatten().collect()))
}

/// Fills the entries after the main colors with groups of `mixed` that look alike, before and after a
/// swap. Returns the key of each.
fn merge(
    entries: &mut Vec<Swatch>,
    mixed: &[Swatch],
    weights: impl Iterator<Item = f32>,
    named: &[Color],
) -> Vec<usize> {
    // A made-up swap of each main color. Named ones are the likeliest to get a real one.
    let trial = |key: usize| {
        let size = if named.contains(&entries[key].color) { 60.0 } else { 15.0 };
        let bits = (key as u32 + 1).wrapping_mul(0x9e37_79b1).to_be_bytes();
        [0, 1, 2].map(|i| (f32::from(bits[i]) / 127.5 - 1.0) * size)
    };
    let point = |(key, swatch): (usize, &Swatch)| -> Point {
        let shares = swatch.shares.map_or([(key, 1.0), (0, 0.0), (0, 0.0)], Shares::list);
        let [x, y, z] =
            [0, 1, 2].map(|i| shares.iter().map(|&(main, share)| trial(main)[i] * share).sum());
        // Far enough apart that no group spans two parts.
        let part =
            entries.iter().position(|main| main.part == swatch.part).unwrap_or(0) as f32 * 1e4;
        let [r, g, b] = rgb(swatch.color);
        [r, g, b, x, y, z, part]
    };
    let fixed: Vec<_> = entries.iter().enumerate().map(point).collect();
    let points: Vec<_> = mixed.iter().enumerate().map(point).zip(weights).collect();
    let numbers: Vec<_> = (0..mixed.len()).collect();
    let parts = numbers.chunk_by(|&a, &b| mixed[a].part == mixed[b].part).map(Vec::from).collect();
    let (centers, mut owners) = cluster(&points, &fixed, parts, KEYS);
    let mut keys: Vec<_> = (0..centers.len()).collect();
    for (number, center) in centers.iter().enumerate().skip(fixed.len()) {
        let members = (0..mixed.len()).filter(|&member| owners[member] == number);
        if let Some(typical) =
            members.min_by_key(|&member| distance(&points[member].0, center).to_bits())
        {
            keys[number] = entries.len();
            entries.push(Swatch {
                color: [0, 1, 2].map(|i| (center[i] + 0.5) as u8).into(),
                ..mixed[typical]
            });
        }
    }
    owners.iter_mut().for_each(|owner| *owner = keys[*owner]);
    owners
}

fn to_sheet(
    mut image: Image,
    numbers: &[u16],
    keys: &[u8],
    mut entries: Vec<Swatch>,
    palette: &Palette,
) -> Result<Sheet> {
    let (mut sum, mut greatest, mut visible) = (0, 0, 0u32);
    for (pixel, &number) in image.pixels_mut().iter_mut().zip(numbers) {
        let key = if number == INVISIBLE { 0 } else { keys[usize::from(number)] };
        if number != INVISIBLE {
            let entry = &mut entries[usize::from(key)];
            let error = u64::from(entry.color.distance(*pixel)) * u64::from(pixel.a);
            (entry.users, sum, greatest, visible) =
                (1, sum + error, error.max(greatest), visible + 1);
        }
        *pixel = Color::rgba(key, 0, 0, pixel.a);
    }
    // A sheet keeps the main colors that its edges are mixed from, even those that it never shows pure.
    let shares: Vec<_> =
        entries.iter().filter(|entry| entry.is_used()).filter_map(|entry| entry.shares).collect();
    shares
        .into_iter()
        .flat_map(Shares::list)
        .filter(|share| share.1 > 0.0)
        .for_each(|(main, _)| entries[main].users = 1);
    (image.paletted, image.mask) = (None, None);
    let load_error =
        [sum as f32 / visible.max(1) as f32, greatest as f32].map(|error| error / 255.0);
    Ok(Sheet { load_error, ..Sheet::from_keys(image, &entries, Mode::Indexed, palette)? })
}
