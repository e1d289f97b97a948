//! Layers to one image.
//!
//! The crate's own composing knows no groups, cel opacity or z-index, and panics on a damaged cel. So it
//! is handed one decoded cel at a time.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::{file::File, header::Header, image::Image as CelImage};
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};

use super::document::{Document, damaged};
use crate::color::Color;
use crate::error::{Error, Result, invalid};
use crate::image::{Image, Paletted};

const MOST_CEL_PIXELS: usize = 16 << 20;
/// Of all cels that are drawn, since a short file can link to one many times.
const MOST_DRAWN_PIXELS: usize = 256 << 20;

// Flags of a layer, and of the header.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_BLEND: u32 = 2;

struct Canvas<'a> {
    document: &'a Document<'a>,
    image: Image,
    /// The topmost index of each pixel. Empty unless the file is indexed.
    indices: Vec<u8>,
    palette: Vec<Color>,
    drawn_pixels: usize,
}

pub(super) fn sheet(document: &Document, chosen: &[&str]) -> Result<Image> {
    let (is_drawn, [width, height]) = (drawn_layers(document, chosen)?, document.sheet_size());
    let (count, is_indexed) =
        ((width * height) as usize, document.header.color_depth == ColorDepth::Indexed);
    let indices = vec![document.header.transparent_index; if is_indexed { count } else { 0 }];
    let image = Image::new(width, height, vec![0; count * 4])?;
    let mut canvas = Canvas { document, image, indices, palette: Vec::new(), drawn_pixels: 0 };
    for (number, frame) in document.frames.iter().enumerate() {
        if is_indexed {
            frame.change_palette(&mut canvas.palette)?;
        }
        let mut cels: Vec<_> = frame.cels.iter().collect();
        cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        for cel in cels {
            if *is_drawn
                .get(usize::from(cel.layer_index))
                .ok_or_else(|| damaged("a cel's layer"))?
            {
                canvas.draw(cel, document.corner(number))?;
            }
        }
    }
    let Canvas { mut image, indices, palette, .. } = canvas;
    let mut table: Vec<_> = palette.iter().take(256).map(|color| color.opaque()).collect();
    let is_entry = |(pixel, &index): (&Color, &u8)| {
        pixel.a == 0 || table.get(usize::from(index)) == Some(&pixel.opaque())
    };
    if is_indexed && image.pixels().iter().zip(&indices).all(is_entry) {
        // Transparent pixels may have indices past the palette.
        let highest = indices.iter().copied().max().unwrap_or(0);
        table.resize(table.len().max(usize::from(highest) + 1), Color::BLACK);
        image.paletted = Some(Paletted { indices, table });
    }
    Ok(image)
}

fn drawn_layers(document: &Document, chosen: &[&str]) -> Result<Vec<bool>> {
    let names = || document.layers.iter().map(|layer| layer.name);
    let missing: Vec<_> = chosen
        .iter()
        .filter(|&&name| names().all(|own| own != name))
        .map(|&name| name.into())
        .collect();
    if !missing.is_empty() {
        return Err(Error::unknown("layer", missing, names()));
    }
    // For each open group: whether it is drawn, and the group whose blending it is under.
    let mut groups: Vec<(bool, Option<&str>)> = Vec::new();
    let is_drawn = |layer: &'_ LayerChunk<'_>,
                    (is_parent_drawn, blending): (bool, Option<&str>)| {
        let is_shown = layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
        let is_drawn = chosen.contains(&layer.name) || is_parent_drawn && is_shown;
        let trouble = match (layer.layer_type, layer.blend_mode, blending) {
            _ if !is_drawn || layer.layer_type == LayerType::Group => return Ok(is_drawn),
            (LayerType::Tilemap, ..) => "is a tilemap".into(),
            (LayerType::Unknown(_), ..) | (_, BlendMode::Unknown(_), _) => {
                "is of an unknown kind or blend mode".into()
            }
            (.., Some(group)) => {
                format!("is in the group {group:?} with its own opacity or blend mode")
            }
            _ => return Ok(true),
        };
        Err(invalid!(
            "the layer {:?} {trouble}, which cannot be composed; flatten or hide it",
            layer.name
        ))
    };
    let mut drawn = Vec::new();
    for layer in &document.layers {
        groups.truncate(layer.child_level.into());
        let parent = groups.last().copied().unwrap_or((chosen.is_empty(), None));
        let own = is_drawn(layer, parent)?;
        let blends = document.header.flags & GROUPS_BLEND != 0
            && (layer.opacity, layer.blend_mode) != (255, BlendMode::Normal);
        groups.push((own, parent.1.or((own && blends).then_some(layer.name))));
        drawn.push(own && layer.layer_type != LayerType::Group);
    }
    Ok(drawn)
}

impl<'a> Canvas<'a> {
    fn draw(&mut self, cel: &'a CelChunk<'a>, corner: [u32; 2]) -> Result<()> {
        let (document, source) = (self.document, self.image_of(cel)?);
        let (header, layer) = (document.header, &document.layers[usize::from(cel.layer_index)]);
        let (bytes, depth) = self.unpack(source)?;
        // The lines and columns of the frame that the cel covers.
        let [columns, lines] =
            [(cel.x, source.width, header.width), (cel.y, source.height, header.height)].map(
                |(start, length, limit)| {
                    i32::from(start).max(0)
                        ..(i32::from(start) + i32::from(length)).min(limit.into())
                },
            );
        let mut pixels = Vec::with_capacity(columns.len() * lines.len());
        for (x, y) in lines.clone().flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let at = (y - i32::from(cel.y)) as usize * usize::from(source.width)
                + (x - i32::from(cel.x)) as usize;
            pixels.push(match bytes[at * depth..][..depth] {
                [index]
                    if index == header.transparent_index
                        && layer.flags.bits() & BACKGROUND == 0 =>
                {
                    Color::TRANSPARENT
                }
                [index] => {
                    self.indices[((corner[1] + y as u32) * self.image.width()
                        + corner[0]
                        + x as u32) as usize] = index;
                    self.palette.get(usize::from(index)).copied().unwrap_or(Color::TRANSPARENT)
                }
                [gray, alpha] => Color::rgba(gray, gray, gray, alpha),
                ref rgba => Color::rgba(rgba[0], rgba[1], rgba[2], rgba[3]),
            });
        }
        let opacity = if header.flags & LAYERS_HAVE_OPACITY == 0 { 255 } else { layer.opacity };
        let opacity = ((u32::from(opacity) * u32::from(cel.opacity) + 127) / 255) as u8;
        let origin =
            (corner[0] as i16 + columns.start as i16, corner[1] as i16 + lines.start as i16);
        self.blend(
            &pixels,
            origin,
            (columns.len() as u16, lines.len() as u16),
            opacity,
            layer.blend_mode,
        )
    }

    fn image_of(&self, cel: &'a CelChunk<'a>) -> Result<&'a CelImage<'a>> {
        let linked = |frame: u16| {
            let cels = &self.document.frames.get(usize::from(frame))?.cels;
            Some(
                &cels[cels.binary_search_by_key(&cel.layer_index, |cel| cel.layer_index).ok()?]
                    .content,
            )
        };
        let content = if let CelContent::LinkedCel { frame_position } = cel.content {
            linked(frame_position)
        } else {
            Some(&cel.content)
        };
        if let Some(CelContent::Image(image)) = content { Ok(image) } else { Err(damaged("a cel")) }
    }

    /// A cel's bytes, and how many make a pixel.
    fn unpack(&mut self, source: &CelImage) -> Result<(Vec<u8>, usize)> {
        let count = usize::from(source.width) * usize::from(source.height);
        self.drawn_pixels += count.min(MOST_DRAWN_PIXELS);
        if count > MOST_CEL_PIXELS || self.drawn_pixels > MOST_DRAWN_PIXELS {
            return Err(invalid!(
                "its cels pass the limit of 16 Mi pixels each and 256 Mi in all; split the file"
            ));
        }
        let depth =
            self.document.header.color_depth.pixel_size().ok_or_else(|| damaged("its header"))?;
        let mut bytes = vec![0; count * depth];
        let unpacked = match source.compressed {
            true => loader::decompress(source.data, &mut bytes).ok(),
            false => source.data.get(..bytes.len()).map(|raw| bytes.copy_from_slice(raw)),
        };
        unpacked.map(|()| (bytes, depth)).ok_or_else(|| damaged("a cel's pixels"))
    }

    fn blend(
        &mut self,
        pixels: &[Color],
        origin: (i16, i16),
        size: (u16, u16),
        opacity: u8,
        blend_mode: BlendMode,
    ) -> Result<()> {
        let (width, height) = (self.image.width() as u16, self.image.height() as u16);
        let header =
            Header { width, height, color_depth: ColorDepth::Rgba, ..self.document.header };
        let cel = loader::FrameCel { origin, size, layer_index: 0, image_index: 0 };
        let file = AsepriteFile {
            file: File {
                header,
                palette: None,
                layers: vec![],
                frames: vec![],
                tags: vec![],
                slices: vec![],
            },
            layers: vec![loader::Layer {
                name: String::new(),
                opacity,
                blend_mode,
                visible: true,
                layer_type: LayerType::Normal,
            }],
            frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels: vec![cel] }],
            tags: vec![],
            images: vec![CelImage {
                width: size.0,
                height: size.1,
                data: bytemuck::cast_slice(pixels),
                compressed: false,
            }],
        };
        let target = bytemuck::cast_slice_mut(self.image.pixels_mut());
        file.render_frame(0, target, &LayerSelection::All).map_err(|_| damaged("a cel"))
    }
}
