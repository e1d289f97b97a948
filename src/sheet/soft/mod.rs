//! Soft art: any number of colors, as 256 entries that each know their share of the parts.
//!
//! Pixel art can be recolored by a list of exact colors. Painted art cannot: a cloak has thousands, they
//! differ from frame to frame, and those at its edge are half cloak. So loading works out, for each pixel, what
//! it is made of, and only then chooses the entries.
//!
//! | Step | Finds |
//! |---|---|
//! | [`flat`] | the large flat colors, which become main colors |
//! | [`census`] | a bounded list of shades, and each pixel's |
//! | [`materials`] | a region of color for each named part, and for each group of named colors |
//! | [`regions`] | which material each pixel is, by its color and its neighbors |
//! | [`islands`] | the stray patches among those, which are given up |
//! | [`mains`] | the keys of the main colors, and the ramps |
//! | [`edges`] | the shares of the pixels where materials meet |
//! | [`masked`] | the shares that a mask gives, which override all that |
//! | [`layered`] | for stacks, all of the above for each layer alone, and then the layers' sum |
//! | [`entries`] | groups of pixels that look alike and change alike, one for each key that is left |
//!
//! Each step takes time in proportion to the pixels, even for noise. None depends on a hash order or on more
//! than the basic operations on floats, so the same input gives the same entries on every platform.

mod blend;
pub(super) mod census;
pub(super) mod cluster;
mod edges;
mod entries;
pub(super) mod flat;
mod islands;
mod layered;
mod mains;
mod masked;
mod materials;
mod regions;
mod samples;

use std::sync::Arc;

use census::Census;
use mains::Mains;
use materials::Materials;
use samples::Samples;

use super::{Glow, Sheet};
use crate::color::{Color, KEYS, Lease, Mode, Palette, Parts};
use crate::error::Result;
use crate::image::Image;

/// What a soft sheet was loaded from. It serves exports, and reloads of the sheets that share its palette.
#[derive(Debug)]
pub(super) struct Original {
    image: Image,
    main_colors: Arc<[Color]>,
}

impl Sheet {
    /// An indexed sheet from anti-aliased, pre-rendered or painted art, with any number of colors.
    ///
    /// Give the image its parts with [`Image::with_parts`], and name the single colors that you will swap as
    /// `main_colors`. Large flat colors are also found. Every other pixel follows those, so no halo of an
    /// old color stays. A named color that nothing in the art is near is skipped.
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
    /// If the named colors and the parts of a [mask](Image::with_mask) need more than 256 entries.
    pub fn soft(image: Image, main_colors: &[Color]) -> Result<Self> {
        Ok(Self::soft_together([image], main_colors)?.remove(0))
    }

    /// As [`soft`](Self::soft), for sheets that share a palette, and so rows. The parts of each serve all.
    pub fn soft_together(
        images: impl IntoIterator<Item = Image>,
        main_colors: &[Color],
    ) -> Result<Vec<Self>> {
        let main_colors: Vec<_> = main_colors.iter().map(|color| color.opaque()).collect();
        load(images.into_iter().collect(), &main_colors, Palette::new())
    }

    /// How far soft loading moved the visible pixels, in steps of 255: the mean and the greatest of each
    /// one's largest error in a channel, times its alpha. Both are 0 for exact art, and for soft art of up to
    /// 256 colors, unless the soft edges of its parts or layers need more entries.
    pub fn load_error(&self) -> [f32; 2] {
        self.load_error
    }

    /// `recolored`, with the artist's own pixel wherever an entry is unedited.
    pub(super) fn with_unedited_pixels_of(
        &self,
        original: &Original,
        mut recolored: Image,
        entries: &[Color; KEYS],
    ) -> Image {
        let unedited = self.look().entries();
        let sources = self.keyed.pixels().iter().zip(original.image.pixels());
        for (pixel, (texel, &own)) in recolored.pixels_mut().iter_mut().zip(sources) {
            let key = usize::from(texel.r);
            if texel.a == 0 || entries[key] == unedited[key] {
                *pixel = own;
            }
        }
        recolored
    }
}

/// Loads sheets again as one group. The parts of the newest replace the others' parts of the same name.
pub(super) fn refit(
    originals: &[&Original],
    newest: &Original,
    palette: Palette,
) -> Result<Vec<Sheet>> {
    let new_parts = &newest.image.parts;
    let with_new_parts = |original: &&Original| {
        let mut parts = Parts::new();
        for (name, part) in original.image.parts.named() {
            parts = parts.with_part(name, new_parts.part(name).unwrap_or(part).clone());
        }
        original.image.clone().with_parts(&parts)
    };
    let main_colors: Vec<_> =
        originals.iter().flat_map(|original| original.main_colors.iter().copied()).collect();
    let mut sheets = load(originals.iter().map(with_new_parts).collect(), &main_colors, palette)?;
    // Each keeps only its own names, or those of every version of the art would pile up.
    for (sheet, old) in sheets.iter_mut().zip(originals) {
        if let Some(original) = sheet.original.as_mut().and_then(Arc::get_mut) {
            original.main_colors = old.main_colors.clone();
        }
    }
    Ok(sheets)
}

/// What each pixel of some images is made of.
struct Analysis {
    census: Census,
    mains: Mains,
    samples: Samples,
}

impl Analysis {
    fn new(images: &[Image], main_colors: &[Color], flat_colors: Vec<Color>) -> Result<Self> {
        let named = materials::named_colors(images, main_colors, &flat_colors)?;
        let census = Census::take(images, &[&named[..], &flat_colors].concat());
        let materials = Materials::new(images, named, flat_colors, &census);
        let mut claims = regions::claim(&census, &materials);
        islands::give_up_strays(&census, &materials, &mut claims);
        let mut mains = Mains::choose(&census, &materials, &claims);

        let mut samples = Samples::of_pure_pixels(&census, &mains, claims);
        edges::unmix(&census, &mains, &mut samples);
        masked::apply(images, &census, &mut mains, &mut samples)?;
        samples.weigh(images, &census);
        Ok(Self { census, mains, samples })
    }
}

fn load(images: Vec<Image>, main_colors: &[Color], palette: Palette) -> Result<Vec<Sheet>> {
    let has_stack = images.iter().any(|image| image.layers.is_some());
    let Analysis { census, mains, samples } = if has_stack {
        layered::analyze(&images, main_colors)?
    } else {
        Analysis::new(&images, main_colors, flat::find(&images))?
    };
    let fitted = entries::choose(&census, mains, &samples);

    let table = Arc::new(fitted.table);
    let lease = Lease::fill(palette, table.clone());
    let main_colors: Arc<[Color]> = main_colors.into();
    let glow = Glow::new(&table, images.iter().map(|image| &image.parts));
    let mut sheets = Vec::new();
    for (number, mut image) in images.into_iter().enumerate() {
        let mut keyed = Image::new(image.width(), image.height(), image.as_bytes())?;
        for (texel, position) in keyed.pixels_mut().iter_mut().zip(census.grids[number].positions())
        {
            let key = if texel.a == 0 {
                0
            } else {
                fitted.keys[samples.of_pixels[number][position] as usize]
            };
            *texel = Color::rgba(key, 0, 0, texel.a);
        }
        let glows = glow.mark(&mut keyed);
        let load_error = load_error(&image, &keyed, &table);
        image.paletted = None;
        let original = Original { image, main_colors: main_colors.clone() };
        let sheet = Sheet::of_one_frame(keyed.into(), Mode::Indexed, lease.clone());
        sheets.push(Sheet { glows, load_error, original: Some(original.into()), ..sheet });
    }
    Ok(sheets)
}

pub(super) fn load_error(image: &Image, keyed: &Image, table: &crate::color::Table) -> [f32; 2] {
    let mut sum = 0;
    let mut greatest = 0;
    let mut visible = 0u32;
    for (&pixel, texel) in
        image.pixels().iter().zip(keyed.pixels()).filter(|(pixel, _)| pixel.a != 0)
    {
        let error = u64::from(table.color(texel.r.into()).distance(pixel)) * u64::from(pixel.a);
        sum += error;
        greatest = error.max(greatest);
        visible += 1;
    }
    [sum as f32 / visible.max(1) as f32, greatest as f32].map(|error| error / 255.0)
}
