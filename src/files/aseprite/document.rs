//! The chunks of a file that decide its pixels. Others are stepped over, so that new kinds do no harm.

use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::image::Image as CelImage;

use crate::color::Color;
use crate::error::{Error, Result, invalid};
use crate::image::check_size;

const MOST_PIXELS: usize = 32 << 20;
/// Cels, layers and tags together.
const MOST_ITEMS: usize = 1 << 19;

// The kinds of chunk.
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
    pub milliseconds: u16,
    /// Sorted by layer. A layer that is empty in this frame has none.
    pub cels: Vec<CelChunk<'a>>,
    /// The chunk that changes the palette from this frame on.
    palette: Option<Block<'a>>,
}

/// A frame or a chunk. Each starts with its size, and then its kind.
#[derive(Clone, Copy)]
struct Block<'a> {
    kind: u16,
    body: &'a [u8],
}

pub(super) fn damaged(part: &str) -> Error {
    invalid!("this Aseprite file is damaged or cut short, in {part}; save it again")
}

/// Takes a block off the front of `bytes`.
fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<Block<'a>> {
    let size = u32::from_le_bytes(*bytes.first_chunk()?);
    let (block, rest) = bytes.split_at_checked(size as usize)?;
    let (&[.., low, high], body) = block.split_first_chunk::<6>()?;
    *bytes = rest;
    Some(Block { kind: u16::from_le_bytes([low, high]), body })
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
        document.check_size()?;
        let mut earlier_cels = 0;
        for _ in 0..header.frames {
            let block = take_block(&mut rest).ok_or_else(|| damaged("a frame"))?;
            let frame = document.parse_frame(block.body, earlier_cels)?;
            earlier_cels += frame.cels.len();
            document.frames.push(frame);
        }
        Ok(document)
    }

    fn check_size(&self) -> Result<()> {
        let Header { width, height, frames, .. } = self.header;
        check_size(width.into(), height.into())?;
        let [across, down] = self.sheet_size();
        if !check_size(across, down).is_ok_and(|pixels| pixels <= MOST_PIXELS) {
            return Err(invalid!(
                "{frames} frames of {width}x{height} pass the limit of 32 Mi pixels; split the file"
            ));
        }
        Ok(())
    }

    /// A frame's chunks also list the layers and tags of the whole file, which go into `self`.
    fn parse_frame(&mut self, body: &'a [u8], earlier_cels: usize) -> Result<Frame<'a>> {
        let (&[_, _, low, high, ..], mut chunks) =
            body.split_first_chunk::<10>().ok_or_else(|| damaged("a frame"))?;
        let mut frame = Frame { milliseconds: u16::from_le_bytes([low, high]), ..Frame::default() };
        while !chunks.is_empty() {
            let chunk = take_block(&mut chunks).ok_or_else(|| damaged("a frame"))?;
            self.add_chunk(chunk, &mut frame)?;
            if earlier_cels + frame.cels.len() + self.layers.len() + self.tags.len() > MOST_ITEMS {
                return Err(invalid!("it has more than {MOST_ITEMS} cels, layers and tags"));
            }
        }
        frame.cels.sort_by_key(|cel| cel.layer_index);
        Ok(frame)
    }

    fn add_chunk(&mut self, chunk: Block<'a>, frame: &mut Frame<'a>) -> Result<()> {
        match chunk.kind {
            LAYER => {
                let (_, layer) = parse_layer_chunk(chunk.body).map_err(|_| damaged("a layer"))?;
                self.layers.push(layer);
            }
            CEL => {
                let (_, cel) = parse_cel_chunk(chunk.body).map_err(|_| damaged("a cel"))?;
                frame.cels.push(cel);
            }
            TAGS => {
                let (_, list) = parse_tags_chunk(chunk.body).map_err(|_| damaged("its tags"))?;
                self.tags.extend(list.tags);
            }
            PALETTE => frame.palette = Some(chunk),
            // Aseprite may write an old chunk beside the new one, for older readers.
            OLD_PALETTE | SIX_BIT_PALETTE if frame.palette.is_none() => frame.palette = Some(chunk),
            _ => {}
        }
        Ok(())
    }

    /// A cel's picture, which for a linked cel is that of its layer in another frame.
    pub fn image_of(&'a self, cel: &'a CelChunk<'a>) -> Result<&'a CelImage<'a>> {
        let owner = match cel.content {
            CelContent::LinkedCel { frame_position } => {
                let frame = self.frames.get(usize::from(frame_position));
                frame.and_then(|frame| frame.cel_in(cel.layer_index))
            }
            _ => Some(cel),
        };
        match owner.map(|owner| &owner.content) {
            Some(CelContent::Image(image)) => Ok(image),
            _ => Err(damaged("a cel")),
        }
    }

    pub fn frame_size(&self) -> [u32; 2] {
        [self.header.width, self.header.height].map(u32::from)
    }

    /// One line of frames, as Aseprite exports by default, unless an image cannot be that wide.
    fn columns(&self) -> u32 {
        (16_384 / u32::from(self.header.width).max(1)).clamp(1, self.header.frames.into())
    }

    pub fn sheet_size(&self) -> [u32; 2] {
        let [width, height] = self.frame_size();
        let columns = self.columns();
        [width * columns, height * u32::from(self.header.frames).div_ceil(columns)]
    }

    /// Where a frame's top left lies in the sheet.
    pub fn corner(&self, frame: usize) -> [u32; 2] {
        let [width, height] = self.frame_size();
        let columns = self.columns();
        [frame as u32 % columns * width, frame as u32 / columns * height]
    }
}

impl<'a> Frame<'a> {
    fn cel_in(&self, layer: u16) -> Option<&CelChunk<'a>> {
        let place = self.cels.binary_search_by_key(&layer, |cel| cel.layer_index).ok()?;
        Some(&self.cels[place])
    }

    /// Turns the palette of the frame before into this frame's.
    pub fn change_palette(&self, palette: &mut Vec<Color>) -> Result<()> {
        let Some(chunk) = self.palette else { return Ok(()) };
        let changed = match chunk.kind {
            PALETTE => apply_palette(chunk.body, palette),
            _ => apply_old_palette(chunk, palette),
        };
        changed.ok_or_else(|| damaged("its palette"))
    }
}

/// `None` if the chunk is damaged. The crate's reader of the whole chunk stops at 256 colors, and RGBA
/// art may list more.
fn apply_palette(body: &[u8], palette: &mut Vec<Color>) -> Option<()> {
    let (fields, mut entries) = body.split_first_chunk::<20>()?;
    let first = u32::from_le_bytes(*fields[4..].first_chunk()?) as usize;
    let last = u32::from_le_bytes(*fields[8..].first_chunk()?) as usize;
    for index in first..=last {
        let (rest, entry) = parse_palette_entry(entries).ok()?;
        let color = entry.color;
        set_entry(palette, index, Color::rgba(color.red, color.green, color.blue, color.alpha))?;
        entries = rest;
    }
    Some(())
}

/// `None` if the chunk is damaged.
fn apply_old_palette(chunk: Block, palette: &mut Vec<Color>) -> Option<()> {
    let to_eight_bits =
        |level: u8| if chunk.kind == SIX_BIT_PALETTE { level << 2 | level >> 4 } else { level };
    let (_, parsed) = parse_old_palette_chunk(chunk.body).ok()?;
    let mut index = 0;
    for packet in parsed.packets {
        index += usize::from(packet.entries_to_skip);
        for color in packet.colors {
            let rgb = [color.red, color.green, color.blue].map(to_eight_bits);
            set_entry(palette, index, rgb.into())?;
            index += 1;
        }
    }
    Some(())
}

/// `None` if no palette is that long.
fn set_entry(palette: &mut Vec<Color>, index: usize, color: Color) -> Option<()> {
    if index >= 1 << 16 {
        return None;
    }
    palette.resize(palette.len().max(index + 1), Color::BLACK);
    palette[index] = color;
    Some(())
}
