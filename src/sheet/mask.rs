//! Masks, which tell parts apart by place where color cannot.

use std::collections::HashMap;

use crate::color::{Color, KEYS, Swatch};
use crate::error::{Result, invalid};
use crate::image::{Image, Paletted};

impl Image {
    /// Marks parts of the art for indexed or [soft](crate::Sheet::soft) loading. Each color of `mask` is a
    /// part, and transparent is none. An art color under two parts gets an entry for each, and
    /// [`Parts::with_mask`](crate::Parts::with_mask) names a part by its color in the mask.
    ///
    /// # Errors
    /// If the mask is of another size, or marks more than 255 parts.
    pub fn with_mask(mut self, mask: &Self) -> Result<Self> {
        let [own, other] =
            [&self, mask].map(|image| format!("{}x{}", image.width(), image.height()));
        if own != other {
            return Err(invalid!(
                "the mask is {other} and the art is {own}; export both at one size"
            ));
        }
        let marks = || {
            self.pixels()
                .iter()
                .zip(mask.pixels())
                .map(|(art, mark)| (art.a != 0 && mark.a != 0).then(|| mark.opaque()))
        };
        let (mut table, mut numbers, mut last) =
            (vec![Color::TRANSPARENT], HashMap::from([(None, 0)]), (None, 0));
        let number = |mark: Option<Color>| {
            if mark != last.0 {
                last = (mark, *numbers.entry(mark).or_insert(table.len()));
                table.extend(mark.filter(|_| last.1 == table.len()));
            }
            last.1 as u8
        };
        let indices = marks().map(number).collect();
        if table.len() > KEYS {
            let count = table.len() - 1;
            return Err(invalid!(
                "the mask has {count} colors, and a row has entries for 255 parts; paint each part in one flat color, with no smoothing"
            ));
        }
        self.mask = Some(Paletted { indices, table });
        Ok(self)
    }

    #[inline]
    pub(super) fn part_at(&self, position: usize) -> Option<Color> {
        let Paletted { indices, table } = self.mask.as_ref()?;
        Some(table[usize::from(indices[position])]).filter(|mark| mark.a != 0)
    }
}

/// As `take_colors`, with an index for each color under each part.
pub(super) fn index_by_part(image: &mut Image) -> Vec<Swatch> {
    let (mut colors, mut indices) = (Vec::new(), HashMap::new());
    for position in 0..image.pixels().len() {
        let (part, pixel) = (image.part_at(position), &mut image.pixels_mut()[position]);
        let new = || {
            colors.push(Swatch { part, ..Swatch::new(pixel.opaque()) });
            colors.len() - 1
        };
        let index = if pixel.a == 0 {
            0
        } else {
            *indices.entry((part, pixel.opaque())).or_insert_with(new)
        };
        *pixel = Color::rgba(index as u8, 0, 0, pixel.a);
    }
    image.mask = None;
    colors
}
