//! A GL context with no window, for tools and tests. It needs EGL, which Linux has and macOS lacks.

#[cfg_attr(target_vendor = "apple", path = "unavailable.rs")]
mod egl;

use std::ffi::{CStr, c_void};
use std::fmt;

use glow::HasContext;

use crate::color::Color;
use crate::error::{Error, Result};
use crate::image::{Image, check_size};

/// The kind of context to ask for. A driver may give a later version that is compatible with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// The first that works of GL 3.3, ES 3, GL 2.1 and ES 2.
    #[default]
    Best,
    /// OpenGL 2.1, or a later compatibility context.
    Gl21,
    /// OpenGL 3.3 core.
    Gl33,
    /// OpenGL ES 2.
    Es2,
    /// OpenGL ES 3.
    Es3,
}

/// A context that draws into a framebuffer of its own, with RGBA8 color and a depth buffer. It is
/// current on the thread that made it until it is dropped or another is made current.
///
/// [`Renderer`](crate::Renderer) has an example.
pub struct Context {
    gl: glow::Context,
    size: [u32; 2],
    framebuffer: glow::Framebuffer,
    egl: egl::Context,
}

impl Context {
    /// Makes a context current, with its framebuffer bound and cleared and the viewport set.
    ///
    /// # Errors
    /// If there is no EGL driver that offers the API, or it cannot draw at this size.
    pub fn new(api: Api, width: u32, height: u32) -> Result<Self> {
        check_size(width, height)?;
        let egl = egl::Context::new(api).map_err(|cause| Error::UnsupportedContext {
            found: format!(
                "no EGL context ({cause}; on Debian, install libegl1 and libgl1-mesa-dri)"
            ),
        })?;
        // SAFETY: the context has just been made current, and the loader is its own.
        let gl =
            unsafe { glow::Context::from_loader_function_cstr(|name| egl.get_proc_address(name)) };
        // SAFETY: as above.
        let framebuffer = unsafe { bind_new_framebuffer(&gl, width, height) }?;
        Ok(Self { gl, size: [width, height], framebuffer, egl })
    }

    /// The loader to give to [`Renderer::new`](crate::Renderer::new).
    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.egl.get_proc_address(name)
    }

    /// Makes this context current again, after another was.
    pub fn make_current(&self) -> Result<()> {
        self.egl.make_current().map_err(Error::Driver)
    }

    /// Makes the context current, binds its framebuffer and reads it, as straight alpha.
    pub fn read_image(&self) -> Result<Image> {
        self.make_current()?;
        let [width, height] = self.size;
        let mut rgba = vec![0; width as usize * height as usize * 4];
        // SAFETY: the context is current. Only unsafe GL calls of the user's could have changed how
        // pixels are packed, so exactly `rgba` is written.
        unsafe {
            let (width, height, out) =
                (width as i32, height as i32, glow::PixelPackData::Slice(Some(&mut rgba)));
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, out);
        }
        let pixels: &[Color] = bytemuck::cast_slice(&rgba);
        Image::from_fn(width, height, |x, y| {
            let Color { r, g, b, a } = pixels[((height - 1 - y) * width + x) as usize];
            let alpha = u32::from(a).max(1);
            Color::from(
                [r, g, b].map(|c| ((u32::from(c) * 255 + alpha / 2) / alpha).min(255) as u8),
            )
            .with_alpha(a)
        })
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("gl", self.gl.version())
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}

/// # Safety
/// The context must be current.
unsafe fn bind_new_framebuffer(
    gl: &glow::Context,
    width: u32,
    height: u32,
) -> Result<glow::Framebuffer> {
    use glow::{FRAMEBUFFER, RENDERBUFFER, RGBA, TEXTURE_2D};
    let version = gl.version();
    let extensions = ["GL_ARB_framebuffer_object", "GL_EXT_framebuffer_object"];
    if !version.is_embedded
        && version.major < 3
        && !extensions.iter().any(|e| gl.supported_extensions().contains(*e))
    {
        return Err(Error::UnsupportedContext {
            found: format!("GL {version:?} without framebuffer objects"),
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
        let color = gl.create_texture().map_err(Error::Driver)?;
        let format = if version.is_embedded { RGBA } else { glow::RGBA8 };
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
        let depth = gl.create_renderbuffer().map_err(Error::Driver)?;
        let format = if version.is_embedded && version.major < 3 {
            glow::DEPTH_COMPONENT16
        } else {
            glow::DEPTH_COMPONENT24
        };
        gl.bind_renderbuffer(RENDERBUFFER, Some(depth));
        gl.renderbuffer_storage(RENDERBUFFER, format, width, height);

        let framebuffer = gl.create_framebuffer().map_err(Error::Driver)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture_2d(FRAMEBUFFER, glow::COLOR_ATTACHMENT0, TEXTURE_2D, Some(color), 0);
        gl.framebuffer_renderbuffer(FRAMEBUFFER, glow::DEPTH_ATTACHMENT, RENDERBUFFER, Some(depth));
        match gl.check_framebuffer_status(FRAMEBUFFER) {
            glow::FRAMEBUFFER_COMPLETE => {}
            status => {
                return Err(Error::Driver(format!(
                    "a {width}x{height} framebuffer has status {status:#x}"
                )));
            }
        }
        gl.viewport(0, 0, width, height);
        gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        Ok(framebuffer)
    }
}
