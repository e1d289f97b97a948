//! Gives each color of an image its key in a palette.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::color::{Color, Mode, Palette, Swatch};
use crate::error::{Error, Result, invalid};
use crate::image::{Image, Paletted};
use crate::look::KEYS;

/// A sheet's place in a palette, shared by its clones.
#[derive(Debug)]
pub(crate) struct Membership {
    pub palette: Palette,
    /// How long the palette was once the sheet had joined it.
    pub key_count: usize,
    swatches: Vec<usize>,
    is_replaced: AtomicBool,
}

impl Membership {
    /// Adds the image's colors to the palette, which on an error is unchanged. In indexed mode each pixel
    /// is rewritten as `(key, 0, 0, alpha)`.
    pub fn new(image: &mut Image, mode: Mode, palette: &Palette) -> Result<Self> {
        let (paletted, mut shared) = (image.paletted.take(), palette.write());
        let mut used = Vec::new();
        if matches!(mode, Mode::Indexed | Mode::RedKey) {
            if let Some(other) = palette.mode().get().filter(|&&other| other != mode) {
                return Err(invalid!(
                    "the palette is that of {other} art; give {mode} art its own"
                ));
            }
            let mut swatches = shared.clone();
            used = match paletted {
                _ if mode == Mode::RedKey => list_colors(image, &mut swatches),
                Some(paletted) => index_by_table(image, &paletted, &mut swatches)?,
                None => index_by_color(image, &mut swatches)?,
            };
            used.iter().for_each(|&index| swatches[index].users += 1);
            *shared = swatches;
            palette.mode().get_or_init(|| mode);
        }
        Ok(Self {
            palette: palette.clone(),
            key_count: shared.len(),
            swatches: used,
            is_replaced: false.into(),
        })
    }

    /// Looks outlive sheets, so a sheet's colors stay the art's unless new art has taken its place.
    pub fn mark_replaced(&self) {
        self.is_replaced.store(true, Ordering::Relaxed);
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if *self.is_replaced.get_mut() {
            let mut swatches = self.palette.write();
            self.swatches.iter().for_each(|&index| swatches[index].users -= 1);
        }
    }
}

/// A red-key palette may hold any number of colors. This and the two ways to index return the
/// swatches that the image uses.
fn list_colors(image: &Image, swatches: &mut Vec<Swatch>) -> Vec<usize> {
    let known: HashMap<_, _> = swatches.iter().map(|swatch| swatch.color).zip(0..).collect();
    let index = |color| known.get(&color).copied().unwrap_or_else(|| append(color, swatches));
    image.colors().into_iter().map(index).collect()
}

fn append(color: Color, swatches: &mut Vec<Swatch>) -> usize {
    swatches.push(Swatch { color, users: 0 });
    swatches.len() - 1
}

fn key_for(color: Color, swatches: &mut Vec<Swatch>) -> usize {
    let known = swatches.iter().position(|swatch| swatch.color == color);
    known.unwrap_or_else(|| append(color, swatches))
}

fn index_by_color(image: &mut Image, swatches: &mut Vec<Swatch>) -> Result<Vec<usize>> {
    let mut used = [false; KEYS];
    // Recent colors by hash, each with its key. Invisible pixels count as all zeros, which every slot
    // starts out holding, so the only branch is the miss.
    let mut recent = [[0u32; 2]; 4096];
    const ALPHA: u32 = 0xff00_0000;
    for (position, pixel) in image.pixels_mut().iter_mut().enumerate() {
        let whole = pixel.to_bits();
        let bits = std::hint::select_unpredictable(whole & ALPHA == 0, 0, whole | ALPHA);
        let slot = &mut recent[(bits.wrapping_mul(0x9e37_79b1) >> 20) as usize];
        if slot[0] != bits {
            let key = if bits == 0 { 0 } else { key_for(pixel.opaque(), swatches) };
            let Some(is_used) = used.get_mut(key) else {
                return Err(too_many(image, position, swatches));
            };
            *is_used |= bits != 0;
            *slot = [bits, key as u32];
        }
        *pixel = bytemuck::cast((slot[1] | whole & ALPHA).to_le());
    }
    Ok((0..KEYS).filter(|&key| used[key]).collect())
}

/// Counts every color, given that the pixels before `done` are already in `swatches`.
#[cold]
fn too_many(image: &mut Image, done: usize, swatches: &[Swatch]) -> Error {
    image.pixels_mut()[..done].fill(Color::TRANSPARENT);
    let rest = image.colors();
    let known: HashSet<_> = swatches.iter().map(|swatch| swatch.color).collect();
    let new = rest.iter().filter(|color| !known.contains(color)).count();
    Error::TooManyColors { count: swatches.len() + new }
}

fn index_by_table(
    image: &mut Image,
    file: &Paletted,
    swatches: &mut Vec<Swatch>,
) -> Result<Vec<usize>> {
    let mut used = [false; KEYS];
    for (pixel, &index) in image.pixels().iter().zip(&file.indices) {
        used[usize::from(index)] |= pixel.a != 0;
    }
    // While the palette is the start of the file's table, the file keeps its own indices.
    if swatches.iter().zip(&file.table).all(|(swatch, &color)| swatch.color == color) {
        // Editors pad tables to 256 entries, which would leave no room for other sheets' colors.
        let needed = used.iter().rposition(|&used| used).map_or(0, |last| last + 1);
        let new = file.table[..needed].iter().skip(swatches.len());
        swatches.extend(new.map(|&color| Swatch { color, users: 0 }));
    }
    let mut keys = [0; KEYS];
    for (index, &color) in file.table.iter().enumerate().filter(|&(index, _)| used[index]) {
        keys[index] = match swatches.get(index) {
            Some(swatch) if swatch.color == color => index,
            _ => key_for(color, swatches),
        };
    }
    if swatches.len() > KEYS {
        return Err(Error::TooManyColors { count: swatches.len() });
    }
    for (pixel, &index) in image.pixels_mut().iter_mut().zip(&file.indices) {
        let key = if pixel.a == 0 { 0 } else { keys[usize::from(index)] as u8 };
        *pixel = Color::rgba(key, 0, 0, pixel.a);
    }
    Ok((0..KEYS).filter(|&index| used[index]).map(|index| keys[index]).collect())
}
