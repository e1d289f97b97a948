//! GIF, which is always read and written as an animation, if only of one frame.

use std::io::{Read, Seek};
use std::time::Duration;

use gif::{DisposalMethod, Repeat};

use super::indices::{fit, fit_by_color, rgb_bytes};
use super::reel::{Disposal, Dot, Patch, Reel};
use super::{Decoded, Purpose, damaged, table_of};
use crate::color::Color;
use crate::error::{Error, Result, invalid};
use crate::files::FrameList;
use crate::image::{Image, MAX_PIXELS, Paletted, check_size};

/// A GIF counts time in these.
const TICK: Duration = Duration::from_millis(10);

pub(super) fn read(mut file: impl Read + Seek, purpose: Purpose) -> Result<Decoded> {
    let count = count_frames(&mut file, purpose)?;
    file.rewind().map_err(Error::from_io)?;
    let mut decoder = gif::Decoder::new(file).map_err(damaged)?;
    let mut reel = Reel::new([decoder.width(), decoder.height()].map(u32::from), count)?;
    for _ in 0..count {
        reel.add(&next_patch(&mut decoder)?);
    }
    Ok(reel.finish(match decoder.repeat() {
        Repeat::Finite(replays) => Some(replays),
        Repeat::Infinite => None,
    }))
}

/// No header says how many frames there are, so they are counted before any is unpacked.
fn count_frames(file: impl Read, purpose: Purpose) -> Result<usize> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(file).map_err(damaged)?;
    check_size(decoder.width().into(), decoder.height().into())?;
    let mut count = 0;
    let mut patch_pixels = 0;
    while let Some(frame) = decoder.next_frame_info().map_err(damaged)? {
        count += 1;
        // A patch may be far larger than the picture that it is clipped to.
        patch_pixels += u64::from(frame.width) * u64::from(frame.height);
        if patch_pixels > 4 * MAX_PIXELS {
            return Err(invalid!("its frames pass the limit of 64 Mi pixels; split the file"));
        }
        if purpose == Purpose::Texture {
            break;
        }
    }
    if count == 0 {
        return Err(damaged("it has no frame"));
    }
    Ok(count)
}

fn next_patch(decoder: &mut gif::Decoder<impl Read>) -> Result<Patch> {
    let frame = decoder.next_frame_info().map_err(damaged)?;
    let frame = frame.ok_or_else(|| damaged("a frame is missing"))?.clone();
    let [width, height] = [frame.width, frame.height].map(u32::from);
    let duration = TICK * u32::from(frame.delay);
    if width == 0 || height == 0 {
        // Such a frame only lets time pass.
        let image = Image::new(1, 1, [0; 4])?;
        let disposal = Disposal::Keep;
        return Ok(Patch { image, corner: [0, 0], blends: true, disposal, duration });
    }

    let mut indices = vec![0; check_size(width, height)?];
    decoder.read_into_buffer(&mut indices).map_err(damaged)?;
    let mut table = table_of(decoder.palette().map_err(damaged)?);
    if let Some(clear) = frame.transparent.map(usize::from) {
        // Encoders may put the transparent index just past the table.
        table.resize(table.len().max(clear + 1), Color::BLACK);
        table[clear].a = 0;
    }
    Ok(Patch {
        image: Image::from_indices(width, height, indices, &table)?,
        corner: [frame.left, frame.top].map(u32::from),
        blends: true,
        disposal: match frame.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
            // Viewers clear to transparent, whatever background color the file names.
            DisposalMethod::Background => Disposal::Clear,
            DisposalMethod::Previous => Disposal::Restore,
        },
        duration,
    })
}

/// A GIF file's bytes, with the frames of each image in turn, as [`load_animation`](super::load_animation)
/// gives them. Durations are rounded to hundredths of a second, and a paletted image keeps its indices.
/// It loops, unless it is of one animation that did not.
///
/// # Errors
/// If the frames differ in size, or a GIF cannot hold them exactly: it has no partial transparency, and
/// 256 colors in a frame.
pub fn encode_gif(animations: &[(Image, FrameList)]) -> Result<Vec<u8>> {
    let film = Film::new(animations)?;
    let [width, height] = film.size.map(|side| side as u16);
    let frame_pixels = usize::from(width) * usize::from(height);
    // Frames get tables of their own only if one cannot serve them all.
    let kept = film.paletted.as_ref().and_then(|wanted| fit(&film.pixels, wanted));
    let shared = kept.or_else(|| fit_by_color(&film.pixels));

    let failed = |error| invalid!("the GIF could not be encoded: {error}");
    let shared_table = shared.as_ref().map_or(Vec::new(), |shared| rgb_bytes(&shared.table));
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, &shared_table).map_err(failed)?;
    let replays = match animations {
        [(_, only)] => only.replays,
        _ => None,
    };
    encoder.set_repeat(replays.map_or(Repeat::Infinite, Repeat::Finite)).map_err(failed)?;
    for (number, duration) in film.durations.iter().enumerate() {
        let places = number * frame_pixels..(number + 1) * frame_pixels;
        let mut frame = gif::Frame { width, height, ..gif::Frame::default() };
        if let Some(shared) = &shared {
            frame.transparent = clear_index(&shared.table);
            frame.buffer = shared.indices[places].into();
        } else {
            let own = fit_by_color(&film.pixels[places]).ok_or_else(|| {
                invalid!("frame {number} has more colors than the 256 of a GIF; write a PNG")
            })?;
            frame.transparent = clear_index(&own.table);
            frame.palette = Some(rgb_bytes(&own.table));
            frame.buffer = own.indices.into();
        }
        frame.delay = duration.div_duration_f64(TICK).round().max(1.0) as u16;
        // Each frame is whole, so the last one must not show through it.
        frame.dispose = DisposalMethod::Background;
        encoder.write_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)
}

fn clear_index(table: &[Color]) -> Option<u8> {
    table.iter().position(|entry| entry.a == 0).map(|place| place as u8)
}

/// Whole frames, one after another. All transparent pixels are alike, since a GIF has one entry for them.
struct Film {
    size: [u32; 2],
    durations: Vec<Duration>,
    pixels: Vec<Color>,
    /// Only if every image has indices. The table is the first one's.
    paletted: Option<Paletted>,
}

impl Film {
    fn new(animations: &[(Image, FrameList)]) -> Result<Self> {
        let regions = animations.iter().flat_map(|(_, list)| list.frames());
        let first = regions.clone().next().ok_or_else(|| invalid!("a GIF needs a frame"))?;
        let size @ [width, height] = first.size;
        if let Some(other) = regions.clone().find(|region| region.size != size) {
            let [other_width, other_height] = other.size;
            return Err(invalid!(
                "a GIF's frames have one size, and these are {width}x{height} and \
                 {other_width}x{other_height}"
            ));
        }
        let durations: Vec<_> = regions.map(|region| region.duration).collect();
        if check_size(width, height)? as u64 * durations.len() as u64 > MAX_PIXELS {
            return Err(invalid!("the frames pass the limit of 64 Mi pixels; use fewer"));
        }

        let mut pixels = Vec::new();
        let mut indices = Vec::new();
        let mut first_clear = None;
        for (image, list) in animations {
            for (number, region) in list.frames().iter().enumerate() {
                region.check(number, image)?;
                for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                    let place = region.shown_place(image, x, y);
                    let mut dot = place.map_or(Dot::CLEAR, |place| Dot::of(image, place));
                    if dot.color.is_partly_transparent() {
                        return Err(invalid!(
                            "the pixel at {x},{y} of frame {number} is partly transparent, which a \
                             GIF cannot hold; write a PNG"
                        ));
                    }
                    if dot.color.a == 0 {
                        dot = *first_clear.get_or_insert(dot);
                    }
                    pixels.push(dot.color);
                    indices.push(dot.index);
                }
            }
        }
        let tables = animations.iter().map(|(image, _)| Some(&image.paletted.as_ref()?.table));
        let tables: Option<Vec<_>> = tables.collect();
        let paletted = tables.map(|tables| Paletted { indices, table: tables[0].clone() });
        Ok(Self { size, durations, pixels, paletted })
    }
}
