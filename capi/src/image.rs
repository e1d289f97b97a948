//! Images, from pixels or from a file's bytes.

use std::ffi::{c_char, c_void};

use recolor_gl::Image;
use recolor_gl::files::{self, FrameList, decode_aseprite};

use crate::arguments::{
    NamedBytes, array_or_empty, check_reserved, color, named_bytes, recolor_color, text,
};
use crate::failure::{Result, bad_argument};

/// A PNG, GIF, BMP or Aseprite file in memory; or, with a width and a height, pixels:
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

pub struct Decoded {
    pub image: Image,
    /// The frames and clips of an Aseprite file.
    pub frames: Option<FrameList>,
}

fn is_aseprite(bytes: &[u8]) -> bool {
    const MAGIC_NUMBER: &[u8] = &[0xe0, 0xa5];
    bytes.get(4..6) == Some(MAGIC_NUMBER)
}

impl recolor_image {
    /// # Safety
    /// The header's terms.
    pub unsafe fn decode(&self, what: &str) -> Result<Decoded> {
        check_reserved(&self.reserved, "recolor_image")?;
        // SAFETY: as the caller promises.
        let layers = unsafe { self.layer_names() }?;
        // SAFETY: as the caller promises.
        let NamedBytes { name, bytes } =
            unsafe { named_bytes(self.name, self.bytes, self.size, what) }?;
        let is_pixels = [self.width, self.height, self.stride] != [0; 3];
        let mut decoded = if is_pixels {
            if !layers.is_empty() {
                return Err(bad_argument!("{name} is pixels, which have no layers"));
            }
            Decoded { image: self.copy_pixels(name, bytes)?, frames: None }
        } else if is_aseprite(bytes) || !layers.is_empty() {
            let (image, frames) = decode_aseprite(name, bytes, &layers)?;
            Decoded { image, frames: Some(frames) }
        } else {
            Decoded { image: files::decode_image(name, bytes)?, frames: None }
        };
        if self.color_key != 0 {
            decoded.image = decoded.image.with_color_key(color(self.color_key));
        }
        Ok(decoded)
    }

    /// # Safety
    /// The header's terms.
    unsafe fn layer_names(&self) -> Result<Vec<&str>> {
        // SAFETY: as the caller promises.
        unsafe {
            let names = array_or_empty(self.layers, self.layer_count, "the layers")?;
            names.iter().map(|&name| text(name, "a layer's name")).collect()
        }
    }

    fn copy_pixels(&self, name: &str, bytes: &[u8]) -> Result<Image> {
        let Self { width, height, size, .. } = *self;
        let line_size = u64::from(width) * 4;
        let stride = if self.stride == 0 { line_size } else { self.stride.into() };
        // The last line needs no padding.
        let last_line_start = u128::from(stride) * u128::from(height.saturating_sub(1));
        let needed = last_line_start + u128::from(line_size);
        if width == 0 || height == 0 || stride < line_size || needed > size as u128 {
            return Err(bad_argument!(
                "{name} cannot be {width}x{height} pixels with a stride of {stride} in {size} bytes"
            ));
        }
        let mut rgba = Vec::with_capacity(line_size as usize * height as usize);
        for padded_line in bytes.chunks(stride as usize).take(height as usize) {
            rgba.extend_from_slice(&padded_line[..line_size as usize]);
        }
        Ok(Image::new(width, height, rgba)?)
    }
}
