//! What stands in for a window: a framebuffer with color and depth.

use glow::{FRAMEBUFFER, HasContext, RENDERBUFFER, RGBA, TEXTURE_2D, UNSIGNED_BYTE};

use crate::error::{Error, Result};
use crate::gl::driver::{Driver, Version};

/// Makes one, binds it, clears it and sets the viewport.
///
/// # Safety
/// The context must be current.
pub(super) unsafe fn bind_new(
    gl: &glow::Context,
    driver: &Driver,
    width: u32,
    height: u32,
) -> Result<glow::Framebuffer> {
    let has_framebuffers = driver.version.is_es
        || driver.version.major >= 3
        || driver.has_any(&["GL_ARB_framebuffer_object", "GL_EXT_framebuffer_object"]);
    if !has_framebuffers {
        let found = format!("GL {} without framebuffer objects", driver.version_string);
        return Err(Error::UnsupportedContext { found });
    }
    // SAFETY: the context is current and has framebuffers.
    unsafe {
        let largest_texture = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE);
        let largest_renderbuffer = gl.get_parameter_i32(glow::MAX_RENDERBUFFER_SIZE);
        let limit = largest_texture.min(largest_renderbuffer) as u32;
        if width.max(height) > limit {
            return Err(Error::TextureTooLarge { kind: "texture", width, height, limit });
        }
        let width = width as i32;
        let height = height as i32;
        let color = new_color_texture(gl, driver.version, width, height)?;
        let depth = new_depth_buffer(gl, driver.version, width, height)?;

        let framebuffer = gl.create_framebuffer().map_err(Error::driver)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture_2d(FRAMEBUFFER, glow::COLOR_ATTACHMENT0, TEXTURE_2D, Some(color), 0);
        gl.framebuffer_renderbuffer(FRAMEBUFFER, glow::DEPTH_ATTACHMENT, RENDERBUFFER, Some(depth));
        let status = gl.check_framebuffer_status(FRAMEBUFFER);
        if status != glow::FRAMEBUFFER_COMPLETE {
            let message = format!("a {width}x{height} framebuffer has status {status:#x}");
            return Err(Error::driver(message));
        }
        gl.viewport(0, 0, width, height);
        gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        Ok(framebuffer)
    }
}

/// A texture, since ES 2 has no 8-bit renderbuffers.
///
/// # Safety
/// The context must be current.
unsafe fn new_color_texture(
    gl: &glow::Context,
    version: Version,
    width: i32,
    height: i32,
) -> Result<glow::Texture> {
    let format = if version.is_es { RGBA } else { glow::RGBA8 } as i32;
    let no_pixels = glow::PixelUnpackData::Slice(None);
    // SAFETY: the context is current, and no pixels are passed.
    unsafe {
        let texture = gl.create_texture().map_err(Error::driver)?;
        gl.bind_texture(TEXTURE_2D, Some(texture));
        gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
        gl.tex_image_2d(TEXTURE_2D, 0, format, width, height, 0, RGBA, UNSIGNED_BYTE, no_pixels);
        gl.bind_texture(TEXTURE_2D, None);
        Ok(texture)
    }
}

/// # Safety
/// The context must be current and have framebuffers.
unsafe fn new_depth_buffer(
    gl: &glow::Context,
    version: Version,
    width: i32,
    height: i32,
) -> Result<glow::Renderbuffer> {
    let format = if version.is_es2() { glow::DEPTH_COMPONENT16 } else { glow::DEPTH_COMPONENT24 };
    // SAFETY: as the caller promises.
    unsafe {
        let buffer = gl.create_renderbuffer().map_err(Error::driver)?;
        gl.bind_renderbuffer(RENDERBUFFER, Some(buffer));
        gl.renderbuffer_storage(RENDERBUFFER, format, width, height);
        Ok(buffer)
    }
}

/// The bound framebuffer's RGBA bytes, bottom line first, however the user has set pixels to be packed.
///
/// # Safety
/// The context must be current.
pub(super) unsafe fn read(gl: &glow::Context, driver: &Driver, width: u32, height: u32) -> Vec<u8> {
    let has = |es2_extension| !driver.version.is_es2() || driver.has_any(&[es2_extension]);
    let mut tight_packing = vec![(glow::PACK_ALIGNMENT, 4)];
    if has("GL_NV_pack_subimage") {
        let names = [glow::PACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS];
        tight_packing.extend(names.map(|name| (name, 0)));
    }
    let mut rgba = vec![0; width as usize * height as usize * 4];
    // SAFETY: the context is current and has this state. Packing is tight, so exactly `rgba` is written.
    unsafe {
        let mut users_packing = Vec::new();
        for (name, value) in tight_packing {
            users_packing.push((name, gl.get_parameter_i32(name)));
            gl.pixel_store_i32(name, value);
        }
        let users_buffer = if has("GL_NV_pixel_buffer_object") {
            gl.get_parameter_buffer(glow::PIXEL_PACK_BUFFER_BINDING)
        } else {
            None
        };
        if users_buffer.is_some() {
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
        }

        let out = glow::PixelPackData::Slice(Some(&mut rgba));
        gl.read_pixels(0, 0, width as i32, height as i32, RGBA, UNSIGNED_BYTE, out);

        if users_buffer.is_some() {
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, users_buffer);
        }
        for (name, value) in users_packing {
            gl.pixel_store_i32(name, value);
        }
    }
    rgba
}
