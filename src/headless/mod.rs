//! A GL context with no window, for tools and tests: through EGL, WGL on Windows, or CGL on macOS.

mod framebuffer;
#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(all(target_vendor = "apple", not(target_os = "macos")), path = "unavailable.rs")]
#[cfg_attr(not(target_vendor = "apple"), path = "egl_or_wgl.rs")]
mod system;
#[cfg(windows)]
mod window;

use std::ffi::{CStr, CString, c_void};
use std::fmt;

use glow::HasContext;

use crate::batch::Batch;
use crate::color::Color;
use crate::error::{Error, Result};
use crate::gl::driver::Driver;
use crate::gl::loader::{read_driver, start_glow};
use crate::gl::{Filter, Pass, Renderer, Report};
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

impl Api {
    /// With whether it is ES.
    fn least_version(self) -> ((u32, u32), bool) {
        match self {
            Self::Gl21 => ((2, 1), false),
            Self::Gl33 | Self::Best => ((3, 3), false),
            Self::Es2 => ((2, 0), true),
            Self::Es3 => ((3, 0), true),
        }
    }
}

/// What `recolor check` prints. It is no part of the API.
#[doc(hidden)]
#[derive(Debug)]
pub struct Facts {
    pub strings: [(&'static str, String); 3],
    pub limits: [(&'static str, u32); 6],
    pub workarounds: Vec<(&'static str, &'static str)>,
    pub can_filter: bool,
    /// The oldest in the queue, or 0.
    pub gl_error: u32,
}

/// A context that draws into a framebuffer of its own, with RGBA8 color and a depth buffer. It is
/// current on the thread that made it until it is dropped or another is made current.
///
/// [`Renderer`] has an example.
pub struct Context {
    gl: glow::Context,
    driver: Driver,
    size: [u32; 2],
    framebuffer: glow::Framebuffer,
    /// Never handed out: only this type can promise that its context is current.
    renderer: Option<Renderer>,
    system: system::Context,
}

impl Context {
    /// Makes a context current, with its framebuffer bound and cleared and the viewport set.
    ///
    /// # Errors
    /// If no driver offers the API, or it cannot draw at this size.
    pub fn new(api: Api, width: u32, height: u32) -> Result<Self> {
        check_size(width, height)?;
        let (system, driver) = open(api)?;
        let load = |name: &str| {
            let find = |suffix| {
                system.get_proc_address(&CString::new([name, suffix].concat()).unwrap_or_default())
            };
            // Some drivers for GL 2.1 have framebuffers only under the extension's names.
            Some(find("")).filter(|address| !address.is_null()).unwrap_or_else(|| find("EXT"))
        };
        // SAFETY: the context has just been made current, and the loader is its own.
        let gl = unsafe { start_glow(&driver, load) };
        // SAFETY: as above.
        let framebuffer = unsafe { framebuffer::bind_new(&gl, &driver, width, height) }?;
        Ok(Self { gl, driver, size: [width, height], framebuffer, renderer: None, system })
    }

    /// The loader to give to [`Renderer::new`].
    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.system.get_proc_address(name)
    }

    /// Makes this context current again, after another was.
    pub fn make_current(&self) -> Result<()> {
        self.system.make_current().map_err(Error::driver)
    }

    /// Makes the context current, binds its framebuffer and draws there as [`Renderer::draw`] does,
    /// with a renderer of the context's own. Unlike making a renderer, it needs no `unsafe`.
    pub fn draw(&mut self, store: &Store, batch: &Batch, pass: &Pass) -> Result<Report> {
        self.renderer()?.draw(store, batch, pass)
    }

    /// As [`draw`](Self::draw), for [`Renderer::draw_meshes`].
    #[cfg(feature = "mesh")]
    pub fn draw_meshes(
        &mut self,
        store: &Store,
        objects: &[crate::mesh::Object],
        pass: &Pass,
    ) -> Result<Report> {
        self.renderer()?.draw_meshes(store, objects, pass)
    }

    #[doc(hidden)]
    pub fn facts(&mut self) -> Result<Facts> {
        let Driver { vendor, renderer, release, .. } = self.driver.clone();
        let strings = [("vendor", vendor), ("renderer", renderer), ("version", release)];
        let renderer = self.renderer()?;
        Ok(Facts {
            strings,
            limits: renderer.limits(),
            workarounds: renderer.workarounds.iter().map(|row| (row.name, row.reason)).collect(),
            can_filter: renderer.filter_for(&Pass::pixels(1.0, 1.0).filter(Filter::Smooth))
                == Filter::Smooth,
            // SAFETY: the context has just been made current.
            gl_error: unsafe { self.gl.get_error() },
        })
    }

    /// Makes the context current, binds its framebuffer and reads it, as straight alpha.
    pub fn read_image(&self) -> Result<Image> {
        self.bind_framebuffer()?;
        let [width, height] = self.size;
        let mut rgba = vec![0; width as usize * height as usize * 4];
        // SAFETY: the context is current, and `rgba` is of the framebuffer's size.
        unsafe { framebuffer::read(&self.gl, &self.driver, self.size, &mut rgba) };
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

    fn renderer(&mut self) -> Result<&mut Renderer> {
        self.bind_framebuffer()?;
        Ok(match &mut self.renderer {
            Some(renderer) => renderer,
            empty => {
                let loader = |name: &CStr| self.system.get_proc_address(name);
                // SAFETY: the loader is this context's, and the renderer is reached only through
                // here, where the context has just been made current.
                empty.insert(unsafe { Renderer::new(loader) }?)
            }
        })
    }

    fn bind_framebuffer(&self) -> Result<()> {
        self.make_current()?;
        // SAFETY: the context is current, and the framebuffer is its own.
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer)) };
        Ok(())
    }
}

/// The first context that is what was asked for: an old EGL or WGL gives what it has, whatever is asked.
fn open(api: Api) -> Result<(system::Context, Driver)> {
    let apis: &[Api] =
        if api == Api::Best { &[Api::Gl33, Api::Es3, Api::Gl21, Api::Es2] } else { &[api] };
    let mut causes = Vec::new();
    for (api, made) in system::candidates(apis) {
        let checked = made.and_then(|context| {
            let mut load =
                |name: &str| context.get_proc_address(&CString::new(name).unwrap_or_default());
            // SAFETY: the loader is that of the context, which is current.
            let driver = unsafe { read_driver(&mut load) }.map_err(|error| error.to_string())?;
            let (version, is_es) = api.least_version();
            let fits = driver.is_es == is_es && driver.version >= version;
            if fits {
                Ok((context, driver))
            } else {
                Err(format!("the driver has {}", driver.release))
            }
        });
        match checked {
            Ok(opened) => return Ok(opened),
            Err(cause) if causes.contains(&cause) => {}
            Err(cause) => causes.push(cause),
        }
    }
    causes.push(system::HINT.into());
    let found = format!("no {} context for {api:?} ({})", system::NAME, causes.join("; "));
    Err(Error::UnsupportedContext { found })
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("gl", &self.driver.release)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
