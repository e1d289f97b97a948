//! JPEG.

use std::io::{Cursor, Read};

use image::{ImageDecoder, ImageFormat};

use super::{Purpose, damaged, decode_pixels, from_dynamic, true_color_decoder};
use crate::error::{Error, Result};
use crate::image::Image;

pub(super) fn read(mut file: impl Read, purpose: Purpose) -> Result<Image> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(Error::from_io)?;
    let mut decoder = true_color_decoder(Cursor::new(&bytes), ImageFormat::Jpeg)?;
    // The decoder would fill the rest with gray.
    if is_cut_short(&bytes) {
        return Err(damaged("its end is missing"));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut pixels = decode_pixels(decoder)?;
    if purpose == Purpose::Art {
        pixels.apply_orientation(orientation);
    }
    from_dynamic(pixels)
}

/// Whether no end marker follows the pixels. A thumbnail has an end marker too, so the segments that
/// come before the pixels are stepped over.
fn is_cut_short(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_MARKER: [u8; 2] = [0xff, 0xd9];
    let mut rest = file.get(2..).unwrap_or_default();
    while let &[0xff, kind, high, low, ..] = rest
        && !matches!(kind, START_OF_SCAN | 0xff)
    {
        let length = usize::from(u16::from_be_bytes([high, low]));
        rest = rest.get(2 + length..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == END_MARKER)
}
