//! The chunks of a file that we use. Others are stepped over, so that new kinds do no harm.

use std::collections::HashMap;

use super::chunks::{self, Cel, Content, Header, Layer, Picture, Tileset};
use super::fields::{Block, Fields};
use crate::color::Color;
use crate::error::{Error, Result, invalid};
use crate::files::formats::{is_aseprite, mistaken_for};
use crate::files::frames::slices::Slice;
use crate::files::frames::tags::Tag;
use crate::files::images::reel::Layout;

const MOST_PIXELS: u64 = 32 << 20;
/// Cels, layers, tags, slices and tilesets together.
const MOST_ITEMS: usize = 1 << 19;

// The kinds of chunk.
const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub(super) struct Document<'a> {
    pub header: Header,
    pub layout: Layout,
    /// From the bottom up, with each group before its members.
    pub layers: Vec<Layer<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// By their ids.
    pub tilesets: HashMap<u32, Tileset<'a>>,
    /// At least one.
    pub frames: Vec<Frame<'a>>,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub milliseconds: u16,
    /// Sorted by layer. A layer that is empty in this frame has none.
    pub cels: Vec<Cel<'a>>,
    /// The chunk that changes the palette from this frame on.
    palette: Option<Block<'a>>,
}

pub(super) fn damaged(part: &str) -> Error {
    invalid!("this Aseprite file is damaged or cut short, in {part}; save it again")
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !is_aseprite(bytes) {
            let unknown = || invalid!("this is not an Aseprite file");
            return Err(mistaken_for("an Aseprite file", bytes).unwrap_or_else(unknown));
        }
        let mut file = Fields { rest: bytes };
        let header = Header::parse(&mut file).ok_or_else(|| damaged("its header"))?;
        let mut document = Self {
            layout: Layout::new(header.size, header.frame_count.into(), MOST_PIXELS)?,
            header,
            layers: Vec::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            tilesets: HashMap::new(),
            frames: Vec::new(),
        };
        let mut earlier_cels = 0;
        for _ in 0..document.header.frame_count {
            let block = file.block().ok_or_else(|| damaged("a frame"))?;
            let frame = document.parse_frame(block.body, earlier_cels)?;
            earlier_cels += frame.cels.len();
            document.frames.push(frame);
        }
        Ok(document)
    }

    /// A frame's chunks also list what belongs to the whole file, which goes into `self`.
    fn parse_frame(&mut self, mut body: Fields<'a>, earlier_cels: usize) -> Result<Frame<'a>> {
        let [_, _, low, high, ..] = body.array::<10>().ok_or_else(|| damaged("a frame"))?;
        let milliseconds = match u16::from_le_bytes([low, high]) {
            0 => self.header.milliseconds,
            own => own,
        };
        let mut frame = Frame { milliseconds, ..Frame::default() };
        while !body.rest.is_empty() {
            let chunk = body.block().ok_or_else(|| damaged("a frame"))?;
            self.add_chunk(chunk, &mut frame)?;
            let others =
                self.layers.len() + self.tags.len() + self.slices.len() + self.tilesets.len();
            if earlier_cels + frame.cels.len() + others > MOST_ITEMS {
                return Err(invalid!(
                    "it has more than {MOST_ITEMS} cels, layers, tags and slices"
                ));
            }
        }
        frame.cels.sort_by_key(|cel| cel.layer);
        Ok(frame)
    }

    fn add_chunk(&mut self, chunk: Block<'a>, frame: &mut Frame<'a>) -> Result<()> {
        let body = chunk.body;
        match chunk.kind {
            LAYER => {
                let layer = Layer::parse(body, &self.header).ok_or_else(|| damaged("a layer"))?;
                self.layers.push(layer);
            }
            CEL => frame.cels.push(Cel::parse(body).ok_or_else(|| damaged("a cel"))?),
            TAGS => self.tags.extend(chunks::parse_tags(body).ok_or_else(|| damaged("its tags"))?),
            SLICE => self.slices.push(chunks::parse_slice(body).ok_or_else(|| damaged("a slice"))?),
            TILESET => {
                let tileset = Tileset::parse(body).ok_or_else(|| damaged("a tileset"))?;
                self.tilesets.insert(tileset.id, tileset);
            }
            PALETTE => frame.palette = Some(chunk),
            // Aseprite may write an old chunk beside the new one, for older readers.
            OLD_PALETTE | SIX_BIT_PALETTE if frame.palette.is_none() => frame.palette = Some(chunk),
            _ => {}
        }
        Ok(())
    }

    /// A cel's picture, which for a linked cel is that of its layer in another frame.
    pub fn picture_of(&'a self, cel: &'a Cel<'a>) -> Result<&'a Picture<'a>> {
        let owner = match cel.content {
            Content::Link(frame) => {
                self.frames.get(frame).and_then(|frame| frame.cel_in(cel.layer))
            }
            _ => Some(cel),
        };
        match owner.map(|owner| &owner.content) {
            Some(Content::Picture(picture)) => Ok(picture),
            _ => Err(damaged("a cel")),
        }
    }
}

impl<'a> Frame<'a> {
    fn cel_in(&self, layer: usize) -> Option<&Cel<'a>> {
        let place = self.cels.binary_search_by_key(&layer, |cel| cel.layer).ok()?;
        Some(&self.cels[place])
    }

    /// Turns the palette of the frame before into this frame's.
    pub fn change_palette(&self, palette: &mut Vec<Color>) -> Result<()> {
        let Some(Block { kind, body }) = self.palette else { return Ok(()) };
        let changed = match kind {
            PALETTE => chunks::apply_palette(body, palette),
            OLD_PALETTE => chunks::apply_old_palette(body, |level| level, palette),
            _ => chunks::apply_old_palette(body, |level| level << 2 | level >> 4, palette),
        };
        changed.ok_or_else(|| damaged("its palette"))
    }
}
