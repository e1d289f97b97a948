//! Counts the art's colors, and looks at what lies around a few pixels of each.
//!
//! Only this step and the last touch every pixel. The rest works on a bounded number of shades, so
//! loading is linear even for noise.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use crate::color::Color;
use crate::image::Image;

/// Past this many colors, close ones are counted as one shade.
const MOST_SHADES: usize = 8192;
const SAMPLES_A_SHADE: u32 = 24;
/// A step between neighbors that is small enough to be part of a gradient.
const SMOOTH_STEP: u8 = 12;
/// A step from one band of a slow gradient to the next.
const GENTLE_STEP: u8 = 4;
/// How far to look for the edge of a flat color.
const LONGEST_RAY: i32 = 64;
const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
pub(super) const INVISIBLE: u16 = u16::MAX;

/// One color under one part of the mask, or a few close ones.
#[derive(Default)]
pub(super) struct Shade {
    pub part: Option<Color>,
    pub color: Color,
    /// Whether all its pixels have exactly that color.
    pub is_exact: bool,
    pub pixels: u32,
    /// Its pixels, each weighed by its alpha.
    pub weight: f32,
    pub samples: Vec<Place>,
    sums: [u64; 4],
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    image: usize,
    x: i32,
    y: i32,
}

impl Place {
    pub fn moved(self, [x, y]: [i32; 2]) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }
}

pub(super) struct Census<'a> {
    images: &'a [Image],
    pub shades: Vec<Shade>,
    /// Each pixel's shade, by image.
    pub numbers: Vec<Vec<u16>>,
}

impl<'a> Census<'a> {
    /// The `kept` colors stay apart from their neighbors, however many colors there are.
    pub fn take(images: &'a [Image], kept: &[Color]) -> Self {
        let kept = kept.iter().map(|color| color.rgb_bits()).collect();
        let count = |dropped_bits| Self::count(images, &kept, dropped_bits);
        let mut census =
            (0..=8).find_map(count).expect("with no bits left there is a shade a part");
        let mut seen = vec![0; census.shades.len()];
        for (image, numbers) in census.numbers.iter().enumerate() {
            let width = images[image].width() as usize;
            for (position, &number) in
                numbers.iter().enumerate().filter(|pair| *pair.1 != INVISIBLE)
            {
                let (shade, seen) =
                    (&mut census.shades[usize::from(number)], &mut seen[usize::from(number)]);
                *seen += SAMPLES_A_SHADE;
                if *seen >= shade.pixels {
                    *seen %= shade.pixels;
                    shade.samples.push(Place {
                        image,
                        x: (position % width) as i32,
                        y: (position / width) as i32,
                    });
                }
            }
        }
        census
    }

    fn count(images: &'a [Image], kept: &HashSet<u32, Quick>, dropped_bits: u32) -> Option<Self> {
        let coarse = (0xff << dropped_bits & 0xff) * 0x01_0101;
        let (mut known, mut shades) = (HashMap::<u64, u16, Quick>::default(), Vec::<Shade>::new());
        let (mut numbers, mut last, mut kept_count) = (Vec::new(), None, 0);
        for image in images {
            let mut own = vec![INVISIBLE; image.pixels().len()];
            for (position, pixel) in image.pixels().iter().enumerate().filter(|pair| pair.1.a != 0)
            {
                let (part, bits) = (image.part_at(position), pixel.rgb_bits());
                let number = match last {
                    Some((same, number)) if same == (part, bits) => number,
                    _ => {
                        let is_exact = dropped_bits == 0 || kept.contains(&bits);
                        let name = if is_exact { bits | 1 << 24 } else { bits & coarse };
                        let name =
                            u64::from(part.map_or(0, Color::to_bits)) << 32 | u64::from(name);
                        let number = *known.entry(name).or_insert(shades.len() as u16);
                        if usize::from(number) == shades.len() {
                            kept_count += usize::from(dropped_bits > 0 && is_exact);
                            if shades.len() == MOST_SHADES + kept_count.min(MOST_SHADES)
                                && dropped_bits < 8
                            {
                                return None;
                            }
                            shades.push(Shade { part, is_exact, ..Shade::default() });
                        }
                        last.insert(((part, bits), number)).1
                    }
                };
                let shade = &mut shades[usize::from(number)];
                shade.pixels += 1;
                shade
                    .sums
                    .iter_mut()
                    .zip(<[u8; 4]>::from(*pixel))
                    .for_each(|(sum, channel)| *sum += u64::from(channel));
                own[position] = number;
            }
            numbers.push(own);
        }
        for shade in &mut shades {
            let pixels = u64::from(shade.pixels);
            shade.color =
                Color::from(shade.sums.map(|sum| ((sum + pixels / 2) / pixels) as u8)).opaque();
            shade.weight = shade.sums[3] as f32 / 255.0;
        }
        Some(Self { images, shades, numbers })
    }

    /// The shade and the color of a visible pixel.
    pub fn at(&self, Place { image, x, y }: Place) -> Option<(usize, Color)> {
        let color = self.images[image].pixel(x as u32, y as u32).filter(|color| color.a != 0)?;
        let position = y as usize * self.images[image].width() as usize + x as usize;
        Some((self.numbers[image][position].into(), color.opaque()))
    }

    /// The color of a pixel that is one of a 3 x 3 block of that color.
    pub fn block_color(&self, place: Place) -> Option<Color> {
        let own = self.at(place)?.1;
        let block = |center: Place| (0..9).map(move |i| center.moved([i % 3 - 1, i / 3 - 1]));
        let is_own = |place| self.at(place).is_some_and(|pixel| pixel.1 == own);
        block(place).any(|center| is_own(center) && block(center).all(is_own)).then_some(own)
    }

    /// In each direction, the shade of the first other color, and whether the art barely changes there.
    /// That looks one pixel further, since an anti-aliased edge can begin with a small step.
    pub fn borders(&self, place: Place) -> impl Iterator<Item = (usize, bool)> {
        DIRECTIONS.into_iter().filter_map(move |[x, y]| {
            let ahead = |steps| self.at(place.moved([x * steps, y * steps]));
            let own = ahead(0)?.1;
            let steps =
                (1..=LONGEST_RAY).find(|&steps| ahead(steps).is_none_or(|pixel| pixel.1 != own))?;
            let (first, next) = (ahead(steps)?, ahead(steps + 1)?);
            Some((first.0, own.distance(first.1).max(own.distance(next.1)) <= GENTLE_STEP))
        })
    }

    /// The shades beside a pixel, if it lies inside a gradient or a flat area.
    pub fn smooth_neighbors(&self, place: Place) -> Option<impl Iterator<Item = usize> + use<>> {
        let (own, around) = (self.at(place)?.1, DIRECTIONS.map(|step| self.at(place.moved(step))));
        let is_smooth = around
            .iter()
            .all(|pixel| pixel.is_some_and(|pixel| own.distance(pixel.1) <= SMOOTH_STEP));
        is_smooth.then(|| around.into_iter().flatten().map(|pixel| pixel.0))
    }
}

type Quick = BuildHasherDefault<QuickHasher>;

/// The standard hasher would take most of the load.
#[derive(Default)]
struct QuickHasher(u64);

impl Hasher for QuickHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    fn write_u64(&mut self, value: u64) {
        let product = u128::from(self.0 ^ value) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
