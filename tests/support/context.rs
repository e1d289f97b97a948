//! A context, with GL of the test's own beside the renderer's.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

use glow::HasContext;
use recolor_gl::headless::{Api, Context};
use recolor_gl::{Batch, Color, Image, Pass, Renderer, RendererOptions, Report, Sprite, Store};

use super::{Format, Target, spy};

pub struct Gl {
    pub raw: glow::Context,
    pub profile: &'static str,
    pub api: Api,
    complaints: Arc<Mutex<Vec<String>>>,
    notes: Arc<Mutex<Vec<String>>>,
    context: Context,
}

impl Gl {
    pub fn new(api: Api, profile: &'static str) -> Self {
        Self::on(Context::new(api, 1, 1).expect("GL tests need a context"), api, profile)
    }

    pub fn on(context: Context, api: Api, profile: &'static str) -> Self {
        let [complaints, notes] = [(); 2].map(|()| Arc::new(Mutex::new(Vec::new())));
        // SAFETY: the context is current, here and in every method, until the next one is made.
        let raw = unsafe {
            let mut raw =
                glow::Context::from_loader_function_cstr(|name| context.get_proc_address(name));
            if raw.supports_debug() {
                let (complaints, notes) = (complaints.clone(), notes.clone());
                raw.enable(glow::DEBUG_OUTPUT);
                raw.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
                raw.debug_message_callback(move |_, kind, _, _, text| {
                    let is_error = matches!(
                        kind,
                        glow::DEBUG_TYPE_ERROR | glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR
                    );
                    if is_error { &complaints } else { &notes }
                        .lock()
                        .unwrap()
                        .push(text.to_owned());
                });
            }
            raw
        };
        Self { raw, profile, api, complaints, notes, context }
    }

    /// Runs `action` on a fresh context of the same kind, and then makes this one current again.
    pub fn on_another<T>(&self, action: impl FnOnce(&Self) -> T) -> T {
        let other = Self::new(self.api, self.profile);
        let result = action(&other);
        other.assert_no_errors();
        drop(other);
        self.context.make_current().unwrap();
        result
    }

    pub fn address(&self, name: &CStr) -> *const c_void {
        self.context.get_proc_address(name)
    }

    pub fn version(&self) -> (u32, u32) {
        (self.raw.version().major, self.raw.version().minor)
    }

    pub fn is_es(&self) -> bool {
        self.raw.version().is_embedded
    }

    pub fn has(&self, extension: &str) -> bool {
        self.raw.supported_extensions().contains(extension)
    }

    pub fn is_mesa(&self) -> bool {
        self.raw.version().vendor_info.contains("Mesa")
    }

    pub fn is_software(&self) -> bool {
        // SAFETY: current.
        unsafe { self.raw.get_parameter_string(glow::RENDERER) }.contains("pipe")
    }

    pub fn renderer(&self) -> Renderer {
        self.renderer_with(RendererOptions::new())
    }

    /// Its calls are counted, and it gets no function that the context lacks.
    pub fn renderer_with(&self, options: RendererOptions) -> Renderer {
        // SAFETY: current, and the spy passes each call on.
        unsafe { Renderer::with_options(spy::loader(self), options) }.unwrap()
    }

    /// Draws on a new, transparent target. The pixels are premultiplied.
    pub fn draw_with(
        &self,
        renderer: &mut Renderer,
        store: &Store,
        batch: &Batch,
        size: [u32; 2],
    ) -> (Image, Report) {
        let target = Target::new(self, size, Format::Plain);
        let report = renderer.draw(store, batch, &target.pass()).unwrap();
        (target.read(), report)
    }

    /// Draws with a new renderer, and checks that nothing was left out.
    pub fn draw(
        &self,
        store: &Store,
        sprites: impl IntoIterator<Item = Sprite>,
        size: [u32; 2],
    ) -> Image {
        let (image, report) =
            self.draw_with(&mut self.renderer(), store, &sprites.into_iter().collect(), size);
        assert_eq!(report.first_skipped, None);
        image
    }

    /// A texture of the host's, left bound, with the default filter that needs mipmaps it lacks.
    pub fn texture(&self, image: &Image) -> glow::Texture {
        let (width, height) = (image.width() as i32, image.height() as i32);
        let (rgba, pixels) = (glow::RGBA, glow::PixelUnpackData::Slice(Some(image.as_bytes())));
        // SAFETY: current, and the size matches the pixels.
        unsafe {
            let texture = self.raw.create_texture().unwrap();
            self.raw.bind_texture(glow::TEXTURE_2D, Some(texture));
            self.raw.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                rgba as i32,
                width,
                height,
                0,
                rgba,
                glow::UNSIGNED_BYTE,
                pixels,
            );
            texture
        }
    }

    /// Empties the error queue and the debug log, and returns what they held.
    pub fn take_errors(&self) -> Vec<String> {
        // SAFETY: current.
        let next =
            || Some(unsafe { self.raw.get_error() }).filter(|&error| error != glow::NO_ERROR);
        let mut errors: Vec<_> =
            std::iter::from_fn(next).map(|error| format!("GL error {error:#x}")).collect();
        errors.append(&mut self.complaints.lock().unwrap());
        errors
    }

    /// What else the driver has said.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap())
    }

    #[track_caller]
    pub fn assert_no_errors(&self) {
        assert_eq!(self.take_errors(), [""; 0]);
    }
}

/// Calls a GL function that glow lacks. Use it inside `unsafe`.
#[macro_export]
macro_rules! call {
    ($gl:expr, $name:literal, $($value:expr => $type:ty),*) => {
        std::mem::transmute::<*const std::ffi::c_void, unsafe extern "system" fn($($type),*)>(
            $gl.address($name),
        )($($value),*)
    };
}
