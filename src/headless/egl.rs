//! A surfaceless context on the first EGL device that offers one.

use std::ffi::{CStr, c_void};

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{self, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

use super::Api;

pub(super) struct Context(PossiblyCurrentContext);

impl Context {
    pub fn new(api: Api) -> Result<Self, String> {
        let apis: &[Api] =
            if api == Api::Best { &[Api::Gl33, Api::Es3, Api::Gl21, Api::Es2] } else { &[api] };
        let mut failure = String::from("there is no device");
        for device in Device::query_devices().map_err(|error| error.to_string())? {
            for &api in apis {
                match Self::on_device(&device, api) {
                    Ok(context) => return Ok(context),
                    Err(error) => failure = format!("{api:?}: {error}"),
                }
            }
        }
        Err(failure)
    }

    fn on_device(device: &Device, api: Api) -> glutin::error::Result<Self> {
        let version = |major, minor| Some(Version::new(major, minor));
        let (kind, version, profile) = match api {
            Api::Gl21 => {
                (config::Api::OPENGL, ContextApi::OpenGl(version(2, 1)), GlProfile::Compatibility)
            }
            Api::Es2 => (config::Api::GLES2, ContextApi::Gles(version(2, 0)), GlProfile::Core),
            Api::Es3 => (config::Api::GLES3, ContextApi::Gles(version(3, 0)), GlProfile::Core),
            Api::Gl33 | Api::Best => {
                (config::Api::OPENGL, ContextApi::OpenGl(version(3, 3)), GlProfile::Core)
            }
        };
        let template = ConfigTemplateBuilder::new()
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_api(kind);
        let attributes =
            ContextAttributesBuilder::new().with_context_api(version).with_profile(profile);
        // SAFETY: no native display or window is passed, so there is no handle that could dangle.
        let context = unsafe {
            let display = Display::with_device(device, None)?;
            let config = display
                .find_configs(template.build())?
                .next()
                .ok_or(glutin::error::ErrorKind::BadConfig)?;
            display.create_context(&config, &attributes.build(None))?
        };
        context.make_current_surfaceless().map(Self)
    }

    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.0.display().get_proc_address(name)
    }

    pub fn make_current(&self) -> Result<(), String> {
        self.0.make_current_surfaceless().map_err(|error| error.to_string())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // EGL frees a context only once it is no longer current.
        if self.0.is_current() {
            let _ = self.0.make_not_current_in_place();
        }
    }
}
