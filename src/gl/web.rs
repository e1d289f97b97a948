//! WebGL. glow only knows the objects that it made, so the host's go through `web_sys`.

use glow::HasContext;
use web_sys::wasm_bindgen::{JsCast, JsValue};
use web_sys::{OesVertexArrayObject, WebGl2RenderingContext, WebGlRenderingContext};

use super::capabilities::Capabilities;
use super::device::Device;
use super::driver::Driver;
use super::options::RendererOptions;
use super::queries::Single;
use super::renderer::Renderer;
use super::state::Binding;
use crate::error::{Error, Result};

/// How a texture crosses between the host and the renderer.
pub type TextureName = web_sys::WebGlTexture;

/// Any GL object, the host's too.
pub(super) type Object = JsValue;
pub(super) const NO_OBJECT: Object = JsValue::NULL;

pub(super) struct Platform {
    /// WebGL 2 has every method of WebGL 1, and calls go by name, so this serves both.
    context: WebGlRenderingContext,
    vertex_array_extension: Option<OesVertexArrayObject>,
}

impl Renderer {
    /// A renderer for a WebGL 1 context.
    ///
    /// # Errors
    /// If the context is lost.
    pub fn from_webgl1(context: WebGlRenderingContext, options: RendererOptions) -> Result<Self> {
        check_alive(&context)?;
        let extension = context.get_extension("OES_vertex_array_object").ok().flatten();
        let gl = glow::Context::from_webgl1_context(context.clone());
        let vertex_array_extension = extension.map(JsCast::unchecked_into);
        Self::on_web(gl, Platform { context, vertex_array_extension }, options)
    }

    /// A renderer for a WebGL 2 context.
    ///
    /// # Errors
    /// If the context is lost.
    pub fn from_webgl2(context: WebGl2RenderingContext, options: RendererOptions) -> Result<Self> {
        check_alive(context.unchecked_ref())?;
        let gl = glow::Context::from_webgl2_context(context.clone());
        let context = context.unchecked_into();
        Self::on_web(gl, Platform { context, vertex_array_extension: None }, options)
    }

    fn on_web(gl: glow::Context, platform: Platform, options: RendererOptions) -> Result<Self> {
        // SAFETY: a WebGL context is always current.
        let [vendor, renderer, release] = [glow::VENDOR, glow::RENDERER, glow::VERSION]
            .map(|name| unsafe { gl.get_parameter_string(name) });
        let (version, extensions) =
            ((gl.version().major, gl.version().minor), gl.supported_extensions().clone());
        let driver = Driver { vendor, renderer, release, version, is_es: true, extensions };
        // SAFETY: as above.
        let capabilities = unsafe { Capabilities::query(&gl, &driver) };
        Self::on_device(Device { gl, capabilities, platform }, driver, options)
    }
}

fn check_alive(context: &WebGlRenderingContext) -> Result<()> {
    if context.is_context_lost() {
        return Err(Error::ContextLost);
    }
    Ok(())
}

fn to_integer(value: Result<JsValue, JsValue>) -> i32 {
    let value = value.unwrap_or(JsValue::NULL);
    value.as_bool().map_or_else(|| value.as_f64().unwrap_or(0.0) as i32, i32::from)
}

fn typed<T: JsCast>(object: &Object) -> Option<&T> {
    (!object.is_null()).then(|| object.unchecked_ref())
}

impl Device {
    pub fn check_alive(&self) -> Result<()> {
        check_alive(&self.platform.context)
    }

    pub fn has_fragment_highp(&self) -> bool {
        let format = self
            .platform
            .context
            .get_shader_precision_format(glow::FRAGMENT_SHADER, glow::HIGH_FLOAT);
        format.is_some_and(|format| format.precision() > 0)
    }

    pub fn integer(&self, name: Single) -> i32 {
        to_integer(self.platform.context.get_parameter(name.name()))
    }

    pub fn bound(&self, query: Single) -> Object {
        self.platform.context.get_parameter(query.name()).unwrap_or(NO_OBJECT)
    }

    pub fn bind(&self, binding: Binding, object: &Object) {
        let gl = &self.platform.context;
        let gl2: &WebGl2RenderingContext = gl.unchecked_ref();
        match (binding, &self.platform.vertex_array_extension) {
            (Binding::Program, _) => {
                gl.use_program(typed(object).filter(|p| gl.is_program(Some(p))))
            }
            (Binding::VertexArray, Some(extension)) => {
                extension.bind_vertex_array_oes(typed(object))
            }
            (Binding::VertexArray, None) => gl2.bind_vertex_array(typed(object)),
            (Binding::Buffer(target), _) => gl.bind_buffer(target, typed(object)),
            (Binding::Texture(_), _) => gl.bind_texture(glow::TEXTURE_2D, typed(object)),
            (Binding::Sampler(unit), _) => gl2.bind_sampler(unit, typed(object)),
        }
    }

    pub fn attribute_integer(&self, index: u32, name: u32) -> i32 {
        to_integer(self.platform.context.get_vertex_attrib(index, name))
    }

    pub fn attribute_source(&self, index: u32) -> (Object, usize) {
        let gl = &self.platform.context;
        let buffer = gl.get_vertex_attrib(index, glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
        let offset = gl.get_vertex_attrib_offset(index, glow::VERTEX_ATTRIB_ARRAY_POINTER);
        (buffer.unwrap_or(NO_OBJECT), offset as usize)
    }

    /// # Safety
    /// None is needed here: the signature is that of native GL.
    pub unsafe fn restore_attribute(
        &self,
        index: u32,
        buffer: &Object,
        format: [i32; 4],
        pointer: usize,
    ) {
        let [size, kind, normalized, stride] = format;
        self.bind(Binding::Buffer(glow::ARRAY_BUFFER), buffer);
        // WebGL refuses an offset without a buffer.
        let offset = if buffer.is_null() { 0 } else { pointer as i32 };
        // SAFETY: WebGL checks every call.
        unsafe {
            self.gl.vertex_attrib_pointer_f32(
                index,
                size,
                kind as u32,
                normalized != 0,
                stride,
                offset,
            )
        }
    }

    pub fn name_of(&self, texture: glow::Texture) -> TextureName {
        self.gl.as_web_gl_texture(texture).unwrap_or_else(|| NO_OBJECT.unchecked_into())
    }

    pub fn is_texture(&self, name: &TextureName) -> bool {
        self.platform.context.is_texture(Some(name))
    }
}
