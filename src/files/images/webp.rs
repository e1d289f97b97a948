//! WebP, still and animated.
//!
//! The decoder's own way of putting frames together clears too much and rounds opaque colors. So it is
//! handed each frame as a still image, and [`Reel`] does the rest.

use std::io::{Cursor, Read};
use std::time::Duration;

use image::ImageFormat;

use super::reel::{Disposal, Patch, Reel};
use super::{Decoded, Purpose, bytes_at, damaged, read_true_color};
use crate::error::{Error, Result};
use crate::image::Image;

struct Chunk<'a> {
    kind: [u8; 4],
    body: &'a [u8],
}

pub(super) fn read(mut file: impl Read, purpose: Purpose) -> Result<Decoded> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(Error::from_io)?;
    let riff = take_chunk(&mut bytes.as_slice())?;
    // They follow the word "WEBP".
    let mut chunks = riff.body.get(4..).unwrap_or_default();
    let mut size = None;
    let mut plays = 0;
    let mut frames = Vec::new();
    while !chunks.is_empty() {
        let Chunk { kind, body } = take_chunk(&mut chunks)?;
        match &kind {
            b"VP8X" => size = Some(size_at(body, 4)?),
            b"ANIM" => plays = bytes_at(body, 4).map_or(0, u16::from_le_bytes),
            b"ANMF" => frames.push(body),
            _ => {}
        }
    }
    let Some(size) = size.filter(|_| !frames.is_empty()) else {
        return read_true_color(Cursor::new(&bytes), ImageFormat::WebP).map(Decoded::still);
    };
    if purpose == Purpose::Texture {
        frames.truncate(1);
    }
    let mut reel = Reel::new(size, frames.len())?;
    for frame in frames {
        reel.add(&patch(frame, size)?);
    }
    Ok(reel.finish(plays.checked_sub(1)))
}

/// Takes a chunk off the front of `bytes`.
fn take_chunk<'a>(bytes: &mut &'a [u8]) -> Result<Chunk<'a>> {
    let cut_short = || damaged("a chunk has no end");
    let (&[kind @ .., a, b, c, d], rest) = bytes.split_first_chunk::<8>().ok_or_else(cut_short)?;
    let size = u32::from_le_bytes([a, b, c, d]) as usize;
    let (body, rest) = rest.split_at_checked(size).ok_or_else(cut_short)?;
    // Chunks are padded to an even size.
    *bytes = rest.get(size % 2..).unwrap_or_default();
    Ok(Chunk { kind, body })
}

/// A number of three bytes.
fn number_at(body: &[u8], at: usize) -> Result<u32> {
    let [low, middle, high] = bytes_at(body, at).ok_or_else(|| damaged("a chunk is too short"))?;
    Ok(u32::from_le_bytes([low, middle, high, 0]))
}

fn size_at(body: &[u8], at: usize) -> Result<[u32; 2]> {
    Ok([number_at(body, at)? + 1, number_at(body, at + 3)? + 1])
}

fn patch(frame: &[u8], [canvas_width, canvas_height]: [u32; 2]) -> Result<Patch> {
    const CLEARS: u8 = 1;
    const REPLACES: u8 = 2;
    let (fields @ &[.., flags], chunks) =
        frame.split_first_chunk::<16>().ok_or_else(|| damaged("a frame is too short"))?;
    let [width, height] = size_at(fields, 6)?;
    if width > canvas_width || height > canvas_height {
        return Err(damaged("a frame is larger than the picture"));
    }
    Ok(Patch {
        image: still_of(chunks, &fields[6..12])?,
        corner: [number_at(fields, 0)? * 2, number_at(fields, 3)? * 2],
        blends: flags & REPLACES == 0,
        disposal: if flags & CLEARS == 0 { Disposal::Keep } else { Disposal::Clear },
        duration: Duration::from_millis(number_at(fields, 12)?.into()),
    })
}

/// Decodes a frame's chunks as a file of their own. `size` is the six bytes that the frame has for it.
fn still_of(chunks: &[u8], size: &[u8]) -> Result<Image> {
    const HAS_ALPHA: u8 = 0x10;
    let flags = if chunks.starts_with(b"VP8 ") { 0 } else { HAS_ALPHA };
    let body = [b"WEBPVP8X", &10u32.to_le_bytes()[..], &[flags, 0, 0, 0], size, chunks].concat();
    let file = [b"RIFF", &(body.len() as u32).to_le_bytes()[..], &body].concat();
    read_true_color(Cursor::new(file), ImageFormat::WebP)
}
