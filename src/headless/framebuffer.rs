//! What stands in for a window.

use glow::HasContext;

use crate::error::{Error, Result};
use crate::gl::driver::Driver;

/// # Safety
/// The context must be current.
pub(super) unsafe fn bind_new(
    gl: &glow::Context,
    driver: &Driver,
    width: u32,
    height: u32,
) -> Result<glow::Framebuffer> {
    use glow::{FRAMEBUFFER, RENDERBUFFER, RGBA, TEXTURE_2D};
    let is_old = driver.version.0 < 3;
    if !driver.is_es
        && is_old
        && !driver.has(&["GL_ARB_framebuffer_object", "GL_EXT_framebuffer_object"])
    {
        return Err(Error::UnsupportedContext {
            found: format!("GL {} without framebuffer objects", driver.release),
        });
    }
    // SAFETY: the context is current and has framebuffers, and no pixels are passed.
    unsafe {
        let limit = gl
            .get_parameter_i32(glow::MAX_TEXTURE_SIZE)
            .min(gl.get_parameter_i32(glow::MAX_RENDERBUFFER_SIZE)) as u32;
        if width.max(height) > limit {
            return Err(Error::TextureTooLarge { kind: "texture", width, height, limit });
        }
        let (width, height, none) =
            (width as i32, height as i32, glow::PixelUnpackData::Slice(None));
        // A texture, since ES 2 has no 8-bit renderbuffers.
        let color = gl.create_texture().map_err(Error::driver)?;
        let format = if driver.is_es { RGBA } else { glow::RGBA8 };
        gl.bind_texture(TEXTURE_2D, Some(color));
        gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
        gl.tex_image_2d(
            TEXTURE_2D,
            0,
            format as i32,
            width,
            height,
            0,
            RGBA,
            glow::UNSIGNED_BYTE,
            none,
        );
        gl.bind_texture(TEXTURE_2D, None);
        let depth = gl.create_renderbuffer().map_err(Error::driver)?;
        let format =
            if driver.is_es && is_old { glow::DEPTH_COMPONENT16 } else { glow::DEPTH_COMPONENT24 };
        gl.bind_renderbuffer(RENDERBUFFER, Some(depth));
        gl.renderbuffer_storage(RENDERBUFFER, format, width, height);

        let framebuffer = gl.create_framebuffer().map_err(Error::driver)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture_2d(FRAMEBUFFER, glow::COLOR_ATTACHMENT0, TEXTURE_2D, Some(color), 0);
        gl.framebuffer_renderbuffer(FRAMEBUFFER, glow::DEPTH_ATTACHMENT, RENDERBUFFER, Some(depth));
        match gl.check_framebuffer_status(FRAMEBUFFER) {
            glow::FRAMEBUFFER_COMPLETE => {}
            status => {
                return Err(Error::driver(format!(
                    "a {width}x{height} framebuffer has status {status:#x}"
                )));
            }
        }
        gl.viewport(0, 0, width, height);
        gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        Ok(framebuffer)
    }
}

/// Reads the bound framebuffer, however the user has set pixels to be packed.
///
/// # Safety
/// The context must be current, and `rgba` must hold four bytes for each pixel of `size`.
pub(super) unsafe fn read(gl: &glow::Context, driver: &Driver, size: [u32; 2], rgba: &mut [u8]) {
    let has = |extension| !driver.is_es || driver.version.0 >= 3 || driver.has(&[extension]);
    let mut packing = vec![(glow::PACK_ALIGNMENT, 4)];
    if has("GL_NV_pack_subimage") {
        packing.extend(
            [glow::PACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS]
                .map(|name| (name, 0)),
        );
    }
    let [width, height] = size.map(|side| side as i32);
    // SAFETY: the context is current and has this state. Packing is tight, so exactly `rgba` is written.
    unsafe {
        let buffer = has("GL_NV_pixel_buffer_object")
            .then(|| gl.get_parameter_buffer(glow::PIXEL_PACK_BUFFER_BINDING))
            .flatten();
        let mut trade_packing = |next_buffer| {
            for (name, value) in &mut packing {
                gl.pixel_store_i32(*name, std::mem::replace(value, gl.get_parameter_i32(*name)));
            }
            if buffer.is_some() {
                gl.bind_buffer(glow::PIXEL_PACK_BUFFER, next_buffer);
            }
        };
        trade_packing(None);
        gl.read_pixels(
            0,
            0,
            width,
            height,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            glow::PixelPackData::Slice(Some(rgba)),
        );
        trade_packing(buffer);
    }
}
