//! The context that our contenders share.

use std::sync::atomic::{AtomicIsize, Ordering};
use std::time::Instant;

use glow::HasContext;
use recolor_gl::headless::{Api, Context};
use recolor_gl::{Renderer, RendererOptions};

use crate::Result;
use crate::scene::SIZE;

/// Its context stays current on the main thread for the whole run, which every SAFETY comment in
/// this crate means by "current".
pub struct Gpu {
    pub gl: glow::Context,
    pub context: Context,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let context = Context::new(Api::Gl33, SIZE[0], SIZE[1])?;
        // SAFETY: current.
        let gl = unsafe {
            glow::Context::from_loader_function_cstr(|name| context.get_proc_address(name))
        };
        Ok(Self { gl, context })
    }

    pub fn name(&self) -> String {
        // SAFETY: current.
        unsafe { self.gl.get_parameter_string(glow::RENDERER) }
    }

    pub fn renderer(&self, options: RendererOptions) -> Result<Renderer> {
        // SAFETY: current.
        Ok(unsafe { Renderer::with_options(|name| self.context.get_proc_address(name), options) }?)
    }

    /// For timing our own work alone. It must not draw. The renderer asks whether its buffers and
    /// textures got their memory, so the stand-ins say that they did.
    pub fn renderer_that_sends_nothing(&self) -> Result<Renderer> {
        static BUFFER_SIZE: AtomicIsize = AtomicIsize::new(0);
        extern "system" fn buffer_data(_: u32, size: isize, _: usize, _: u32) {
            BUFFER_SIZE.store(size, Ordering::Relaxed);
        }
        extern "system" fn buffer_parameter(_: u32, _: u32, value: &mut i32) {
            *value = BUFFER_SIZE.load(Ordering::Relaxed) as i32;
        }
        extern "system" fn framebuffer_status(_: u32) -> u32 {
            glow::FRAMEBUFFER_COMPLETE
        }
        extern "system" fn tex_image(
            _: u32,
            _: i32,
            _: i32,
            _: i32,
            _: i32,
            _: i32,
            _: u32,
            _: u32,
            _: usize,
        ) {
        }
        let load = |name: &std::ffi::CStr| match name.to_bytes() {
            b"glBufferData" => buffer_data as _,
            b"glGetBufferParameteriv" => buffer_parameter as _,
            b"glCheckFramebufferStatus" => framebuffer_status as _,
            // Both have eight 32-bit numbers and a pointer.
            b"glTexImage2D" | b"glTexSubImage2D" => tex_image as _,
            _ => self.context.get_proc_address(name),
        };
        // SAFETY: current, and the stand-ins have GL's signatures.
        Ok(unsafe { Renderer::new(load) }?)
    }

    /// Milliseconds for `draw` and the GPU's work on it.
    pub fn timed(&self, draw: impl FnOnce() -> Result) -> Result<f64> {
        let start = Instant::now();
        draw()?;
        // SAFETY: current.
        unsafe { self.gl.finish() };
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }

    pub fn pixels(&self) -> Result<Vec<u8>> {
        Ok(self.context.read_image()?.as_bytes().into())
    }
}
