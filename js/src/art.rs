//! An image on its way to becoming a sheet, with what says how to cut it.

use recolor_gl::files::{self, FrameList};
use recolor_gl::{Image, Parts, Sheet};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Result, failure};
use crate::looks::Looks;

#[wasm_bindgen]
pub struct Art {
    name: String,
    image: Image,
    has_mask: bool,
    cut: Cut,
}

/// How a sheet gets its frames.
pub enum Cut {
    Whole,
    List(FrameList),
    Grid(Grid),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    width: u32,
    height: u32,
    #[serde(default)]
    margin: u32,
    #[serde(default)]
    spacing: u32,
}

#[wasm_bindgen]
impl Art {
    /// Of an Aseprite file, it takes these `layers`, or else the visible ones.
    pub fn decode(name: &str, bytes: &[u8], layers: Vec<String>, looks: &Looks) -> Result<Self> {
        let looks = looks.shared().borrow();
        let layers: Vec<_> = layers.iter().map(String::as_str).collect();
        let (image, list) = if !layers.is_empty() || has_layer_parts(bytes, looks.parts()) {
            files::decode_aseprite_layers(name, bytes, &layers, looks.parts())?
        } else {
            files::decode_animation(name, bytes)?
        };
        Ok(Self::new(name, image, Cut::List(list)))
    }

    #[wasm_bindgen(js_name = fromPixels)]
    pub fn from_pixels(name: &str, width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        Ok(Self::new(name, Image::new(width, height, rgba)?, Cut::Whole))
    }

    /// Lays them over each other, and keeps the first one's frames.
    pub fn stack(name: &str, layers: Vec<Self>) -> Result<Self> {
        let mut first_cut = None;
        let mut images = Vec::new();
        for layer in layers {
            first_cut.get_or_insert(layer.cut);
            images.push((layer.name, layer.image));
        }
        Ok(Self::new(name, Image::from_layers(images)?, first_cut.unwrap_or(Cut::Whole)))
    }

    #[wasm_bindgen(js_name = withMask)]
    pub fn with_mask(self, mask: Self) -> Result<Self> {
        let image = self.image.with_mask(&mask.image).map_err(about(&mask.name))?;
        Ok(Self { image, has_mask: true, ..self })
    }

    #[wasm_bindgen(js_name = withFrameList)]
    pub fn with_frame_list(self, bytes: &[u8]) -> Result<Self> {
        let name = format!("the frame list of {}", self.name);
        Ok(Self { cut: Cut::List(files::decode_frame_list(&name, bytes)?), ..self })
    }

    #[wasm_bindgen(js_name = withGrid)]
    pub fn with_grid(self, json: &str) -> Result<Self> {
        Ok(Self { cut: Cut::Grid(serde_json::from_str(json)?), ..self })
    }
}

impl Art {
    fn new(name: &str, image: Image, cut: Cut) -> Self {
        Self { name: name.into(), image, has_mask: false, cut }
    }

    /// Its name, its image as the looks file wants it, and its cut.
    pub fn prepare(self, looks: &files::Looks) -> Result<(String, Image, Cut)> {
        // The crate would look for the mask on a disk.
        if let Some(mask) = looks.mask_name().filter(|_| !self.has_mask) {
            return Err(failure!(
                "{}: its looks file needs the mask {mask:?}; give that with it",
                self.name
            ));
        }
        let image = looks.prepare(self.image).map_err(about(&self.name))?;
        Ok((self.name, image, self.cut))
    }
}

impl Cut {
    pub fn apply(&self, sheet: Sheet) -> recolor_gl::Result<Sheet> {
        match self {
            Self::Whole => Ok(sheet),
            Self::List(list) => list.apply(sheet),
            Self::Grid(grid) => {
                sheet.spaced_grid(grid.width, grid.height, grid.margin, grid.spacing)
            }
        }
    }
}

/// Says which art an error is about.
pub fn about(name: &str) -> impl Fn(recolor_gl::Error) -> Failure {
    move |error| match error {
        recolor_gl::Error::File { .. } => error.into(),
        _ => failure!("{name}: {}", Failure::from(error).0),
    }
}

fn has_layer_parts(file: &[u8], parts: &Parts) -> bool {
    const ASEPRITE_MAGIC: &[u8] = &[0xe0, 0xa5];
    file.get(4..6) == Some(ASEPRITE_MAGIC) && parts.named().any(|(_, part)| part.layer().is_some())
}
