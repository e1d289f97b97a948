//! A GL context with no window, for tools and tests. It needs EGL, which Linux has and macOS lacks.

#[cfg_attr(target_vendor = "apple", path = "unavailable.rs")]
mod egl;
mod framebuffer;

use std::ffi::{CStr, c_void};
use std::fmt;

use glow::HasContext;

use crate::batch::Batch;
use crate::color::Color;
use crate::error::{Error, Result};
use crate::gl::{Pass, Renderer, Report};
use crate::image::{Image, check_size};
use crate::store::Store;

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
/// [`Renderer`] has an example.
pub struct Context {
    gl: glow::Context,
    size: [u32; 2],
    framebuffer: glow::Framebuffer,
    /// Never handed out: only `draw` can promise that its context is current.
    renderer: Option<Renderer>,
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
        let framebuffer = unsafe { framebuffer::bind_new(&gl, width, height) }?;
        Ok(Self { gl, size: [width, height], framebuffer, renderer: None, egl })
    }

    /// The loader to give to [`Renderer::new`].
    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.egl.get_proc_address(name)
    }

    /// Makes this context current again, after another was.
    pub fn make_current(&self) -> Result<()> {
        self.egl.make_current().map_err(Error::driver)
    }

    /// Makes the context current, binds its framebuffer and draws there as [`Renderer::draw`] does,
    /// with a renderer of the context's own. Unlike making a renderer, it needs no `unsafe`.
    pub fn draw(&mut self, store: &Store, batch: &Batch, pass: &Pass) -> Result<Report> {
        self.bind_framebuffer()?;
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            empty => {
                // SAFETY: the loader is this context's, and the renderer is used only here, where the
                // context has just been made current.
                empty.insert(unsafe { Renderer::new(|name| self.egl.get_proc_address(name)) }?)
            }
        };
        renderer.draw(store, batch, pass)
    }

    /// Makes the context current, binds its framebuffer and reads it, as straight alpha.
    pub fn read_image(&self) -> Result<Image> {
        self.bind_framebuffer()?;
        let [width, height] = self.size;
        let mut rgba = vec![0; width as usize * height as usize * 4];
        // SAFETY: the context is current, and `rgba` is of the framebuffer's size.
        unsafe { framebuffer::read(&self.gl, self.size, &mut rgba) };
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

    fn bind_framebuffer(&self) -> Result<()> {
        self.make_current()?;
        // SAFETY: the context is current, and the framebuffer is its own.
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer)) };
        Ok(())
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
