//! Desktop GL and GLES: loading functions, and those that glow lacks.

use std::ffi::{CStr, CString, c_void};
use std::num::NonZeroU32;

use glow::HasContext;

use super::capabilities::Capabilities;
use super::device::Device;
use super::loader::{read_driver, start_glow};
use super::options::RendererOptions;
use super::queries::Single;
use super::renderer::Renderer;
use super::state::Binding;
use crate::error::Result;

/// How a texture crosses between the host and the renderer: a GL name, or on the web a
/// `web_sys::WebGlTexture`.
pub type TextureName = u32;

/// Any GL object, the host's too.
pub(super) type Object = u32;
pub(super) const NO_OBJECT: Object = 0;

impl Renderer {
    /// A renderer for the current context, which finds GL's functions with `loader`.
    ///
    /// # Errors
    /// If no context is current, or it is older than GL 2.1 or ES 2.
    ///
    /// # Safety
    /// `loader` must return the named function of the current context, or null. That context must be
    /// current on the calling thread whenever a method of the renderer is called, and the host must
    /// not delete or change the renderer's GL objects. Dropping a renderer needs no context.
    pub unsafe fn new(loader: impl FnMut(&CStr) -> *const c_void) -> Result<Self> {
        // SAFETY: the same contract.
        unsafe { Self::with_options(loader, RendererOptions::new()) }
    }

    /// As [`new`](Self::new), with options.
    ///
    /// # Safety
    /// As for [`new`](Self::new).
    pub unsafe fn with_options(
        mut loader: impl FnMut(&CStr) -> *const c_void,
        options: RendererOptions,
    ) -> Result<Self> {
        let mut load = |name: &str| loader(&CString::new(name).unwrap_or_default());
        // SAFETY: the loader is sound, and any context is current.
        let driver = unsafe { read_driver(&mut load) }?;
        // SAFETY: the loader is sound, and a context is current.
        let device = unsafe {
            let mut capabilities = Capabilities::query(&start_glow(&driver, &mut load), &driver);
            // Some loaders hand out only the functions that they know of.
            let calls =
                ["glVertexAttribDivisor", "glDrawArraysInstanced", "glDrawElementsInstanced"];
            capabilities.instancing &=
                calls.iter().all(|name| !load(&local_name(name, &capabilities)).is_null());
            let mut load = |name: &str| load(&local_name(name, &capabilities));
            let platform = Platform::load(&mut load);
            Device { gl: start_glow(&driver, load), capabilities, platform }
        };
        Self::on_device(device, driver, options)
    }
}

/// The name that a core function has on this context.
fn local_name(name: &str, has: &Capabilities) -> String {
    let suffix = match name {
        "glGenVertexArrays" | "glBindVertexArray" | "glDeleteVertexArrays" => has.vertex_arrays,
        "glVertexAttribDivisor" | "glDrawArraysInstanced" | "glDrawElementsInstanced" => {
            has.divisors
        }
        "glEnablei" | "glDisablei" | "glColorMaski" | "glGetIntegeri_v" => has.indexed_enables,
        "glBlendFuncSeparatei" | "glBlendEquationi" | "glBlendEquationSeparatei" => {
            has.indexed_blending
        }
        "glClipControl" => has.clip_control,
        _ => None,
    };
    match (name, suffix.unwrap_or_default()) {
        ("glGetIntegeri_v", "IndexedEXT") => "glGetIntegerIndexedvEXT".into(),
        ("glGetIntegeri_v", _) => name.into(),
        (_, suffix @ "IndexedEXT") => [name.trim_end_matches('i'), suffix].concat(),
        (_, suffix) => [name, suffix].concat(),
    }
}

/// Declares function pointers, each with a method that does nothing where the loader gave null.
macro_rules! functions {
    ($($method:ident = $name:literal ($($argument:ident: $type:ty),*);)*) => {
        pub(super) struct Platform {
            $($method: Option<unsafe extern "system" fn($($type),*)>,)*
        }

        impl Platform {
            /// # Safety
            /// `load` must return real GL functions or null.
            unsafe fn load(load: &mut impl FnMut(&str) -> *const c_void) -> Self {
                // SAFETY: each signature is that of the GL specification.
                unsafe {
                    Self {
                        $($method: std::mem::transmute::<
                            *const c_void,
                            Option<unsafe extern "system" fn($($type),*)>,
                        >(load($name)),)*
                    }
                }
            }

            $(
                /// # Safety
                /// The context must be current and have the function, and pointers must be valid.
                pub unsafe fn $method(&self, $($argument: $type),*) {
                    if let Some(function) = self.$method {
                        // SAFETY: as the caller promises.
                        unsafe { function($($argument),*) }
                    }
                }
            )*
        }
    };
}

functions! {
    clip_control = "glClipControl"(origin: u32, depth: u32);
    pixel_transfer = "glPixelTransferf"(name: u32, value: f32);
    enable_client_state = "glEnableClientState"(array: u32);
    disable_client_state = "glDisableClientState"(array: u32);
    client_active_texture = "glClientActiveTexture"(unit: u32);
    get_precision = "glGetShaderPrecisionFormat"(stage: u32, kind: u32, range: *mut i32, bits: *mut i32);
    get_indexed = "glGetIntegeri_v"(name: u32, index: u32, out: *mut i32);
    get_attribute = "glGetVertexAttribiv"(index: u32, name: u32, out: *mut i32);
    get_attribute_pointer = "glGetVertexAttribPointerv"(index: u32, name: u32, out: *mut usize);
    attribute_pointer = "glVertexAttribPointer"(index: u32, size: i32, kind: u32, normalized: u8, stride: i32, pointer: usize);
}

/// The host's objects, by name. glow's typed names would do here, but not on the web.
impl Device {
    pub fn check_alive(&self) -> Result<()> {
        Ok(())
    }

    /// Only for ES, which has the query.
    pub fn has_fragment_highp(&self) -> bool {
        let (mut range, mut bits) = ([0; 2], 23);
        // SAFETY: current, and two values and one are written.
        unsafe {
            self.platform.get_precision(
                glow::FRAGMENT_SHADER,
                glow::HIGH_FLOAT,
                range.as_mut_ptr(),
                &mut bits,
            )
        };
        bits > 0
    }

    /// Front and back, or zeros if the query fails. Only for desktop GL.
    pub fn polygon_modes(&self) -> [u32; 2] {
        let mut modes = [0; 2];
        // SAFETY: current, and a polygon mode is at most two values.
        unsafe { self.gl.get_parameter_i32_slice(glow::POLYGON_MODE, &mut modes) };
        // Some core drivers report one value.
        let [front, back] = modes.map(|mode| mode as u32);
        [front, if back == 0 { front } else { back }]
    }

    pub fn integer(&self, name: Single) -> i32 {
        // SAFETY: current, and one value is written.
        unsafe { self.gl.get_parameter_i32(name.name()) }
    }

    pub fn bound(&self, query: Single) -> Object {
        self.integer(query) as Object
    }

    pub fn bind(&self, binding: Binding, &object: &Object) {
        let (gl, name) = (&self.gl, NonZeroU32::new(object));
        // SAFETY: current, and callers use only the bindings that the context has.
        unsafe {
            match binding {
                // A program that was pending deletion died when we switched away from it.
                Binding::Program => {
                    gl.use_program(name.map(glow::NativeProgram).filter(|&p| gl.is_program(p)))
                }
                Binding::VertexArray => gl.bind_vertex_array(name.map(glow::NativeVertexArray)),
                Binding::Buffer(target) => gl.bind_buffer(target, name.map(glow::NativeBuffer)),
                Binding::Texture(_) => {
                    gl.bind_texture(glow::TEXTURE_2D, name.map(glow::NativeTexture))
                }
                Binding::Sampler(unit) => gl.bind_sampler(unit, name.map(glow::NativeSampler)),
            }
        }
    }

    pub fn attribute_integer(&self, index: u32, name: u32) -> i32 {
        let mut values = [0; 4];
        // SAFETY: current, and no property of an attribute has more than four values.
        unsafe { self.platform.get_attribute(index, name, values.as_mut_ptr()) };
        values[0]
    }

    /// An attribute's buffer, and its offset there or its address in the host's memory.
    pub fn attribute_source(&self, index: u32) -> (Object, usize) {
        let (mut pointer, name) = (0, glow::VERTEX_ATTRIB_ARRAY_POINTER);
        // SAFETY: current, and one pointer is written.
        unsafe { self.platform.get_attribute_pointer(index, name, &mut pointer) };
        (self.attribute_integer(index, glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING) as Object, pointer)
    }

    /// # Safety
    /// The values must be those that the attribute had, since a later draw reads through the pointer.
    pub unsafe fn restore_attribute(
        &self,
        index: u32,
        buffer: &Object,
        format: [i32; 4],
        pointer: usize,
    ) {
        let [size, kind, normalized, stride] = format;
        self.bind(Binding::Buffer(glow::ARRAY_BUFFER), buffer);
        // SAFETY: current, and as the caller promises.
        unsafe {
            self.platform.attribute_pointer(
                index,
                size,
                kind as u32,
                normalized as u8,
                stride,
                pointer,
            )
        }
    }

    pub fn name_of(&self, texture: glow::Texture) -> TextureName {
        texture.0.get()
    }

    pub fn is_texture(&self, &name: &TextureName) -> bool {
        // SAFETY: current.
        NonZeroU32::new(name)
            .is_some_and(|name| unsafe { self.gl.is_texture(glow::NativeTexture(name)) })
    }
}
