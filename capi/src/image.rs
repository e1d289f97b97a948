//! Images, from pixels or from a file's bytes.

use std::ffi::{c_char, c_void};

use recolor_gl::Image;
use recolor_gl::files;

use crate::arguments::{check_reserved, color, named_bytes, optional_array, recolor_color, text};
use crate::formats::{FrameList, decode_aseprite};
use crate::status::{Result, bad_argument};

/// A PNG, GIF, BMP or Aseprite (see FORMATS) file in memory; or, with a width and a height, pixels:
/// the bytes R, G, B and straight A, top line first. A GIF gives its first frame.
#[repr(C)]
pub struct recolor_image {
    /// For messages. Optional.
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    width: u32,
    height: u32,
    /// Bytes from one line of pixels to the next. 0 is 4 * width.
    stride: u32,
    /// This color is transparent. 0 is none, so black is 0x000000ff.
    color_key: recolor_color,
    /// The layers or groups to take from an Aseprite file. With none, the visible ones.
    layers: *const *const c_char,
    layer_count: usize,
    reserved: [u64; 8],
}

impl recolor_image {
    /// With an Aseprite file's frames.
    ///
    /// # Safety
    /// The header's terms.
    pub unsafe fn decode(&self, what: &str) -> Result<(Image, Option<FrameList>)> {
        check_reserved(&self.reserved, "recolor_image")?;
        // SAFETY: as the caller promises.
        let ((name, bytes), layers) = unsafe {
            let layers = optional_array(self.layers, self.layer_count, "the layers")?.iter();
            let layers: Result<Vec<_>> = layers.map(|&name| text(name, "a layer's name")).collect();
            (named_bytes(self.name, self.bytes, self.size, what)?, layers?)
        };
        const ASEPRITE_MAGIC: &[u8] = &[0xe0, 0xa5];
        let (image, frames) = if [self.width, self.height, self.stride] != [0; 3] {
            if !layers.is_empty() {
                return Err(bad_argument!("{name} is pixels, which have no layers"));
            }
            (self.copy_pixels(name, bytes)?, None)
        } else if bytes.get(4..6) == Some(ASEPRITE_MAGIC) || !layers.is_empty() {
            let (image, frames) = decode_aseprite(name, bytes, &layers)?;
            (image, Some(frames))
        } else {
            (files::decode_image(name, bytes)?, None)
        };
        let key = (self.color_key != 0).then(|| color(self.color_key));
        Ok((key.into_iter().fold(image, Image::with_color_key), frames))
    }

    fn copy_pixels(&self, name: &str, bytes: &[u8]) -> Result<Image> {
        let Self { width, height, size, .. } = *self;
        let line = u64::from(width) * 4;
        let stride = if self.stride == 0 { line } else { self.stride.into() };
        let needed = u128::from(stride) * u128::from(height.saturating_sub(1)) + u128::from(line);
        if line == 0 || height == 0 || stride < line || needed > size as u128 {
            return Err(bad_argument!(
                "{name} cannot be {width}x{height} pixels with a stride of {stride} in {size} bytes"
            ));
        }
        let lines = bytes.chunks(stride as usize).take(height as usize);
        let lines: Vec<_> = lines.map(|padded| &padded[..line as usize]).collect();
        Ok(Image::new(width, height, lines.concat())?)
    }
}
