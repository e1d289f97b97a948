//! TGA.

use std::io::{Cursor, Read};

use image::ImageFormat;

use super::{bytes_at, damaged, read_true_color, without_unused_alpha};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::image::Image;

// Where the header's fields are.
const ID_LENGTH_AT: usize = 0;
const HAS_TABLE_AT: usize = 1;
const KIND_AT: usize = 2;
const FIRST_ENTRY_AT: usize = 3;
const ENTRY_COUNT_AT: usize = 5;
const ENTRY_BITS_AT: usize = 7;
const PIXEL_BITS_AT: usize = 16;
const FLAGS_AT: usize = 17;
const HEADER_SIZE: usize = 18;

// The low bits of the kind. A higher one says that the pixels are run-length coded.
const KIND_BITS: u8 = 3;
const PALETTED: u8 = 1;
const GRAY: u8 = 3;
/// The flags that count a pixel's bits of alpha.
const ALPHA_BITS: u8 = 0x0f;

/// The file must have a whole header.
pub(super) fn read(mut file: impl Read) -> Result<Image> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(Error::from_io)?;
    let image = if bytes[KIND_AT] & KIND_BITS == PALETTED && bytes[PIXEL_BITS_AT] == 8 {
        read_paletted(bytes)?
    } else {
        // Some writers count bits of alpha that 24 bits have no room for.
        if bytes[PIXEL_BITS_AT] == 24 {
            bytes[FLAGS_AT] &= !ALPHA_BITS;
        }
        read_true_color(Cursor::new(bytes), ImageFormat::Tga)?
    };
    Ok(without_unused_alpha(image))
}

/// The decoder gives no indices. So the file loses its table and is marked as gray, and the levels that
/// it decodes are then the indices.
fn read_paletted(mut file: Vec<u8>) -> Result<Image> {
    let word = |at| usize::from(bytes_at(&file, at).map_or(0, u16::from_le_bytes));
    let entry_size = usize::from(file[ENTRY_BITS_AT].div_ceil(8));
    let start = HEADER_SIZE + usize::from(file[ID_LENGTH_AT]);
    let place = start..start + word(ENTRY_COUNT_AT) * entry_size;
    let entries = file.get(place.clone()).ok_or_else(|| damaged("it has no color table"))?;
    let mut table = vec![Color::BLACK; word(FIRST_ENTRY_AT)];
    table.extend(entries.chunks_exact(entry_size).map(color_of_entry));

    file.drain(place);
    file[HAS_TABLE_AT] = 0;
    file[KIND_AT] |= GRAY;
    file[FLAGS_AT] &= !ALPHA_BITS;
    let grays = read_true_color(Cursor::new(file), ImageFormat::Tga)?;
    let indices: Vec<_> = grays.pixels().iter().map(|gray| gray.r).collect();
    Image::from_indices(grays.width(), grays.height(), indices, &table)
}

/// From two, three or four bytes.
fn color_of_entry(entry: &[u8]) -> Color {
    match *entry {
        [blue, green, red, alpha] => Color::rgba(red, green, blue, alpha),
        [blue, green, red] => Color::rgb(red, green, blue),
        _ => {
            let bits = u16::from_le_bytes([entry[0], entry[1]]);
            [10, 5, 0].map(|shift| (((bits >> shift & 31) * 255 + 15) / 31) as u8).into()
        }
    }
}
