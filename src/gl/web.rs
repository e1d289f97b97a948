//! WebGL. glow only knows the objects that it made, so the host's go through `web_sys`.

use glow::HasContext;
use web_sys::wasm_bindgen::{JsCast, JsValue};
use web_sys::{OesVertexArrayObject, WebGl2RenderingContext, WebGlRenderingContext};

use super::attributes::Format;
use super::capabilities::Capabilities;
use super::device::Device;
use super::driver::{Driver, Version};
use super::options::RendererOptions;
use super::queries::Scalar;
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
        let string = |name| unsafe { gl.get_parameter_string(name) };
        let driver = Driver {
            vendor: string(glow::VENDOR),
            renderer: string(glow::RENDERER),
            version_string: string(glow::VERSION),
            version: Version::es(gl.version().major, gl.version().minor),
            extensions: gl.supported_extensions().clone(),
        };
        // SAFETY: as above.
        let capabilities = unsafe { Capabilities::query(&gl, &driver) };
        Self::on_device(Device::new(gl, capabilities, platform), driver, options)
    }
}

/// glow panics when it is started on a lost context.
fn check_alive(context: &WebGlRenderingContext) -> Result<()> {
    if context.is_context_lost() {
        return Err(Error::ContextLost);
    }
    Ok(())
}

/// A query's answer as native GL would give it: a boolean is 0 or 1, and no answer is 0.
fn to_integer(answer: Result<JsValue, JsValue>) -> i32 {
    let value = answer.unwrap_or(JsValue::NULL);
    match value.as_bool() {
        Some(flag) => i32::from(flag),
        None => value.as_f64().unwrap_or(0.0) as i32,
    }
}

fn typed<T: JsCast>(object: &Object) -> Option<&T> {
    (!object.is_null()).then(|| object.unchecked_ref())
}

/// What `native.rs` does in another way.
impl Device {
    pub fn reports_loss(&self) -> bool {
        self.platform.context.is_context_lost()
    }

    pub fn has_fragment_highp(&self) -> bool {
        let format = self
            .platform
            .context
            .get_shader_precision_format(glow::FRAGMENT_SHADER, glow::HIGH_FLOAT);
        format.is_some_and(|format| format.precision() > 0)
    }

    pub fn integer(&self, name: Scalar) -> i32 {
        to_integer(self.platform.context.get_parameter(name.name()))
    }

    pub fn bound(&self, query: Scalar) -> Object {
        self.platform.context.get_parameter(query.name()).unwrap_or(NO_OBJECT)
    }

    pub fn bind(&self, binding: Binding, object: &Object) {
        let gl = &self.platform.context;
        let gl2: &WebGl2RenderingContext = gl.unchecked_ref();
        match binding {
            // A program that was pending deletion died when we switched away from it.
            Binding::Program => gl.use_program(typed(object).filter(|p| gl.is_program(Some(p)))),
            Binding::VertexArray => match &self.platform.vertex_array_extension {
                Some(extension) => extension.bind_vertex_array_oes(typed(object)),
                None => gl2.bind_vertex_array(typed(object)),
            },
            Binding::Buffer(target) => gl.bind_buffer(target, typed(object)),
            Binding::Framebuffer(target) => gl.bind_framebuffer(target, typed(object)),
            Binding::Texture { .. } => gl.bind_texture(glow::TEXTURE_2D, typed(object)),
            Binding::Sampler { unit } => gl2.bind_sampler(unit, typed(object)),
        }
    }

    pub fn attribute_integer(&self, index: u32, name: u32) -> i32 {
        to_integer(self.platform.context.get_vertex_attrib(index, name))
    }

    pub fn attribute_buffer(&self, index: u32) -> Object {
        let name = glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING;
        self.platform.context.get_vertex_attrib(index, name).unwrap_or(NO_OBJECT)
    }

    pub fn attribute_pointer(&self, index: u32) -> usize {
        let name = glow::VERTEX_ATTRIB_ARRAY_POINTER;
        self.platform.context.get_vertex_attrib_offset(index, name) as usize
    }

    /// # Safety
    /// None is needed here: the signature is that of native GL.
    pub unsafe fn restore_attribute(
        &self,
        index: u32,
        format: Format,
        stride: i32,
        pointer: usize,
    ) {
        let Format { components, kind, normalized } = format;
        let offset = pointer as i32;
        // SAFETY: WebGL checks every call.
        unsafe {
            self.gl.vertex_attrib_pointer_f32(index, components, kind, normalized, stride, offset)
        }
    }

    pub fn name_of(&self, texture: glow::Texture) -> TextureName {
        self.gl.as_web_gl_texture(texture).unwrap_or_else(|| NO_OBJECT.unchecked_into())
    }

    pub fn is_texture(&self, name: &TextureName) -> bool {
        self.platform.context.is_texture(Some(name))
    }
}
