//! Cels to one image.
//!
//! The cels to draw are listed and counted first, so a file that asks for too much is refused before
//! any of it is unpacked. Each is then unpacked, clipped to its frame, and blended in.

use std::ops::Range;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::{file::File, header::Header, image::Image as CelImage};
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};

use super::document::{Document, Frame, damaged};
use super::layers::drawn_layers;
use crate::color::Color;
use crate::error::{Result, invalid};
use crate::image::{Image, Paletted};

const MOST_CEL_PIXELS: u64 = 16 << 20;
/// Of all cels that are drawn, since a short file can link to one many times.
const MOST_DRAWN_PIXELS: u64 = 256 << 20;

/// The flag of a layer that has no transparent index.
const BACKGROUND: u16 = 8;
/// The header's flag that says that layers' opacities count.
const LAYERS_HAVE_OPACITY: u32 = 1;

/// A cel that is drawn, with its link followed.
struct Cel<'a> {
    chunk: &'a CelChunk<'a>,
    image: &'a CelImage<'a>,
}

/// The part of a cel that lies in its frame, ready to be blended.
struct Patch {
    pixels: Vec<Color>,
    /// In the sheet.
    corner: [u32; 2],
    size: [u16; 2],
    opacity: u8,
    blend_mode: BlendMode,
}

/// The sheet, while it is drawn.
struct Canvas<'a> {
    header: &'a Header,
    image: Image,
    /// The topmost index of each pixel. Empty unless the file is indexed.
    indices: Vec<u8>,
    /// As of the frame that is being drawn.
    palette: Vec<Color>,
}

pub(super) fn sheet(document: &Document, chosen_layers: &[&str]) -> Result<Image> {
    let is_drawn = drawn_layers(document, chosen_layers)?;
    let frames = document.frames.iter().map(|frame| drawn_cels(document, frame, &is_drawn));
    let cels_by_frame = frames.collect::<Result<Vec<_>>>()?;
    check_work(cels_by_frame.iter().flatten())?;

    let mut canvas = Canvas::new(document)?;
    for (number, cels) in cels_by_frame.iter().enumerate() {
        if canvas.is_indexed() {
            document.frames[number].change_palette(&mut canvas.palette)?;
        }
        for cel in cels {
            canvas.draw(cel, document, number)?;
        }
    }
    Ok(canvas.finish())
}

/// From the bottom up.
fn drawn_cels<'a>(
    document: &'a Document<'a>,
    frame: &'a Frame<'a>,
    is_drawn: &[bool],
) -> Result<Vec<Cel<'a>>> {
    let mut cels = Vec::new();
    for chunk in &frame.cels {
        let layer = usize::from(chunk.layer_index);
        if *is_drawn.get(layer).ok_or_else(|| damaged("a cel's layer"))? {
            cels.push(Cel { chunk, image: document.image_of(chunk)? });
        }
    }
    // A z-index moves a cel up or down by that many layers, and breaks a tie too.
    cels.sort_by_key(|Cel { chunk, .. }| {
        (i32::from(chunk.layer_index) + i32::from(chunk.z_index), chunk.z_index)
    });
    Ok(cels)
}

fn check_work<'a>(cels: impl Iterator<Item = &'a Cel<'a>>) -> Result<()> {
    let mut drawn_pixels = 0;
    for Cel { image, .. } in cels {
        let pixels = u64::from(image.width) * u64::from(image.height);
        // A compressed stream can be padded to any length, and each link to it reads it all again.
        // So a cel counts for no less than the pixels that its bytes could hold.
        drawn_pixels += pixels.max(image.data.len() as u64 / 4);
        if pixels > MOST_CEL_PIXELS || drawn_pixels > MOST_DRAWN_PIXELS {
            return Err(invalid!(
                "its cels pass the limit of 16 Mi pixels each and 256 Mi in all; split the file"
            ));
        }
    }
    Ok(())
}

/// The pixels from `start` on for `length` that lie in a frame's side of `limit`.
fn clipped(start: i16, length: u16, limit: u16) -> Range<i32> {
    let end = i32::from(start) + i32::from(length);
    i32::from(start).max(0)..end.min(limit.into())
}

fn unpack(image: &CelImage, pixel_size: usize) -> Result<Vec<u8>> {
    let size = usize::from(image.width) * usize::from(image.height) * pixel_size;
    if !image.compressed {
        let raw = image.data.get(..size).ok_or_else(|| damaged("a cel's pixels"))?;
        return Ok(raw.to_vec());
    }
    let mut bytes = vec![0; size];
    loader::decompress(image.data, &mut bytes).map_err(|_| damaged("a cel's pixels"))?;
    Ok(bytes)
}

impl<'a> Canvas<'a> {
    fn new(document: &'a Document) -> Result<Self> {
        let header = &document.header;
        let [width, height] = document.sheet_size();
        let pixel_count = (width * height) as usize;
        let index_count = if header.color_depth == ColorDepth::Indexed { pixel_count } else { 0 };
        Ok(Self {
            header,
            image: Image::new(width, height, vec![0; pixel_count * 4])?,
            indices: vec![header.transparent_index; index_count],
            palette: Vec::new(),
        })
    }

    fn is_indexed(&self) -> bool {
        self.header.color_depth == ColorDepth::Indexed
    }

    fn draw(&mut self, cel: &Cel, document: &Document, frame: usize) -> Result<()> {
        let Cel { chunk, image } = cel;
        let header = self.header;
        let layer = &document.layers[usize::from(chunk.layer_index)];
        let pixel_size = header.color_depth.pixel_size().ok_or_else(|| damaged("its header"))?;
        let bytes = unpack(image, pixel_size)?;
        let columns = clipped(chunk.x, image.width, header.width);
        let lines = clipped(chunk.y, image.height, header.height);
        if columns.is_empty() || lines.is_empty() {
            return Ok(());
        }

        let [frame_left, frame_top] = document.corner(frame);
        let is_background = layer.flags.bits() & BACKGROUND != 0;
        let clear_index = if is_background { None } else { Some(header.transparent_index) };
        let mut pixels = Vec::with_capacity(columns.len() * lines.len());
        for y in lines.clone() {
            let cel_line_start = (y - i32::from(chunk.y)) as usize * usize::from(image.width);
            let sheet_line_start = (frame_top + y as u32) * self.image.width() + frame_left;
            for x in columns.clone() {
                let in_cel = cel_line_start + (x - i32::from(chunk.x)) as usize;
                let color = match bytes[in_cel * pixel_size..][..pixel_size] {
                    [index] if Some(index) == clear_index => Color::TRANSPARENT,
                    [index] => {
                        self.indices[sheet_line_start as usize + x as usize] = index;
                        self.palette.get(usize::from(index)).copied().unwrap_or(Color::TRANSPARENT)
                    }
                    [gray, alpha] => Color::rgba(gray, gray, gray, alpha),
                    ref rgba => Color::rgba(rgba[0], rgba[1], rgba[2], rgba[3]),
                };
                pixels.push(color);
            }
        }

        let has_opacity = header.flags & LAYERS_HAVE_OPACITY != 0;
        let layer_opacity = if has_opacity { layer.opacity } else { 255 };
        self.blend(&Patch {
            pixels,
            corner: [frame_left + columns.start as u32, frame_top + lines.start as u32],
            size: [columns.len() as u16, lines.len() as u16],
            opacity: ((u32::from(layer_opacity) * u32::from(chunk.opacity) + 127) / 255) as u8,
            blend_mode: layer.blend_mode,
        })
    }

    /// The crate blends only while it renders a frame, over whatever its target holds. So it is handed
    /// a file of the sheet's size, whose one cel is the patch.
    fn blend(&mut self, patch: &Patch) -> Result<()> {
        let [x, y] = patch.corner;
        let [width, height] = patch.size;
        let header = Header {
            width: self.image.width() as u16,
            height: self.image.height() as u16,
            color_depth: ColorDepth::Rgba,
            ..*self.header
        };
        let layer = loader::Layer {
            name: String::new(),
            opacity: patch.opacity,
            blend_mode: patch.blend_mode,
            visible: true,
            layer_type: LayerType::Normal,
        };
        let cel = loader::FrameCel {
            origin: (x as i16, y as i16),
            size: (width, height),
            layer_index: 0,
            image_index: 0,
        };
        let data = bytemuck::cast_slice(&patch.pixels);
        let file = AsepriteFile {
            file: File {
                header,
                palette: None,
                layers: vec![],
                frames: vec![],
                tags: vec![],
                slices: vec![],
            },
            layers: vec![layer],
            frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels: vec![cel] }],
            tags: vec![],
            images: vec![CelImage { width, height, data, compressed: false }],
        };
        let target = bytemuck::cast_slice_mut(self.image.pixels_mut());
        file.render_frame(0, target, &LayerSelection::All).map_err(|_| damaged("a cel"))
    }

    /// The image, with its indices if they still give its colors. They do not where layers blended,
    /// or where the palette changed between frames.
    fn finish(self) -> Image {
        if !self.is_indexed() {
            return self.image;
        }
        let Self { mut image, indices, palette, .. } = self;
        let mut table: Vec<_> = palette.iter().take(256).map(|color| color.opaque()).collect();
        let is_its_entry = |(pixel, &index): (&Color, &u8)| {
            pixel.a == 0 || table.get(usize::from(index)) == Some(&pixel.opaque())
        };
        if image.pixels().iter().zip(&indices).all(is_its_entry) {
            // Transparent pixels may have indices past the palette.
            let highest = indices.iter().copied().max().unwrap_or(0);
            table.resize(table.len().max(usize::from(highest) + 1), Color::BLACK);
            image.paletted = Some(Paletted { indices, table });
        }
        image
    }
}
