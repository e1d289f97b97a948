//! The chunks of a file that decide its pixels. Others are stepped over, so that new kinds do no harm.

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::header::{Header, parse_header};

use crate::color::Color;
use crate::error::{Error, Result, invalid};
use crate::image::check_size;

const MOST_PIXELS: usize = 32 << 20;
const MOST_ITEMS: usize = 1 << 19;

const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;

pub(super) struct Document<'a> {
    pub header: Header,
    pub layers: Vec<LayerChunk<'a>>,
    pub tags: Vec<Tag<'a>>,
    /// At least one.
    pub frames: Vec<Frame<'a>>,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub duration: u16,
    /// By layer, with gaps.
    pub cels: Vec<CelChunk<'a>>,
    /// A chunk's kind and data.
    palette: Option<(u16, &'a [u8])>,
}

pub(super) fn damaged(part: &str) -> Error {
    invalid!("this Aseprite file is damaged or cut short, in {part}; save it again")
}

/// Takes the body of a frame or chunk, which starts with its size and its kind.
fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<(u16, &'a [u8])> {
    let (block, rest) =
        bytes.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)?;
    let ([.., low, high], body) = block.split_first_chunk::<6>()?;
    *bytes = rest;
    Some((u16::from_le_bytes([*low, *high]), body))
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !crate::files::images::is_aseprite(bytes) {
            return Err(invalid!("this is not an Aseprite file"));
        }
        let header = parse_header(bytes).ok().filter(|(_, header)| header.frames > 0);
        let (mut rest, header) = header.ok_or_else(|| damaged("its header"))?;
        let mut document =
            Self { header, layers: Vec::new(), tags: Vec::new(), frames: Vec::new() };
        let (Header { width, height, frames, .. }, [across, down]) =
            (header, document.sheet_size());
        check_size(width.into(), height.into())?;
        if check_size(across, down).map_or(true, |pixels| pixels > MOST_PIXELS) {
            return Err(invalid!(
                "{frames} frames of {width}x{height} pass the limit of 32 Mi pixels; split the file"
            ));
        }
        let mut cels = 0;
        for _ in 0..frames {
            let body = take_block(&mut rest).and_then(|(_, body)| body.split_first_chunk::<10>());
            let (fields, mut chunks) = body.ok_or_else(|| damaged("a frame"))?;
            let mut frame =
                Frame { duration: u16::from_le_bytes([fields[2], fields[3]]), ..Frame::default() };
            while !chunks.is_empty() {
                document
                    .add(take_block(&mut chunks).ok_or_else(|| damaged("a frame"))?, &mut frame)?;
                if cels + frame.cels.len() + document.layers.len() + document.tags.len()
                    > MOST_ITEMS
                {
                    return Err(invalid!("it has more than {MOST_ITEMS} cels, layers and tags"));
                }
            }
            cels += frame.cels.len();
            frame.cels.sort_by_key(|cel| cel.layer_index);
            document.frames.push(frame);
        }
        Ok(document)
    }

    fn add(&mut self, (kind, data): (u16, &'a [u8]), frame: &mut Frame<'a>) -> Result<()> {
        match kind {
            LAYER => self.layers.push(parse_layer_chunk(data).map_err(|_| damaged("a layer"))?.1),
            CEL => frame.cels.push(parse_cel_chunk(data).map_err(|_| damaged("a cel"))?.1),
            TAGS => {
                self.tags.extend(parse_tags_chunk(data).map_err(|_| damaged("its tags"))?.1.tags)
            }
            PALETTE => frame.palette = Some((kind, data)),
            OLD_PALETTE | SIX_BIT_PALETTE => frame.palette = frame.palette.or(Some((kind, data))),
            _ => {}
        }
        Ok(())
    }

    pub fn canvas(&self) -> [u32; 2] {
        [self.header.width, self.header.height].map(u32::from)
    }

    /// One line of frames, as Aseprite exports by default, unless an image cannot be that wide.
    fn columns(&self) -> u32 {
        (16_384 / self.canvas()[0].max(1)).clamp(1, self.header.frames.into())
    }

    pub fn sheet_size(&self) -> [u32; 2] {
        let ([width, height], columns) = (self.canvas(), self.columns());
        [width * columns, height * u32::from(self.header.frames).div_ceil(columns)]
    }

    pub fn corner(&self, frame: usize) -> [u32; 2] {
        let ([width, height], columns) = (self.canvas(), self.columns());
        [frame as u32 % columns * width, frame as u32 / columns * height]
    }
}

impl Frame<'_> {
    pub fn change_palette(&self, palette: &mut Vec<Color>) -> Result<()> {
        let mut set = |index: usize, color| {
            (index < 1 << 16).then(|| {
                palette.resize(palette.len().max(index + 1), Color::BLACK);
                palette[index] = color;
            })
        };
        let mut change = |kind, data: &[u8]| {
            if kind == PALETTE {
                // The crate's reader of the whole chunk stops at 256 colors, and RGBA art may list more.
                let (fields, mut entries) = data.split_first_chunk::<20>()?;
                let [first, last] = [4, 8]
                    .map(|at| u32::from_le_bytes([0, 1, 2, 3].map(|i| fields[at + i])) as usize);
                for index in first..=last {
                    let (rest, entry) = parse_palette_entry(entries).ok()?;
                    let color = entry.color;
                    set(index, Color::rgba(color.red, color.green, color.blue, color.alpha))?;
                    entries = rest;
                }
                return Some(());
            }
            let (mut index, widen) =
                (0, |level: u8| if kind == OLD_PALETTE { level } else { level << 2 | level >> 4 });
            for packet in parse_old_palette_chunk(data).ok()?.1.packets {
                index += usize::from(packet.entries_to_skip);
                for color in packet.colors {
                    set(index, [color.red, color.green, color.blue].map(widen).into())?;
                    index += 1;
                }
            }
            Some(())
        };
        self.palette
            .map_or(Some(()), |(kind, data)| change(kind, data))
            .ok_or_else(|| damaged("its palette"))
    }
}
