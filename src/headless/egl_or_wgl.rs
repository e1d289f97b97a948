//! Contexts through glutin: WGL on Windows, then each of EGL's devices, and then its default display.

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;

use glutin::api::egl::{self, device::Device};
use glutin::config::{self, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version,
};
use glutin::display::{Display, GetDisplayExtensions, GetGlDisplay};
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{PbufferSurface, Surface, SurfaceAttributesBuilder};
use libloading::Library;
use raw_window_handle::AndroidDisplayHandle;

use super::Api;
#[cfg(windows)]
use super::window::HiddenWindow;

pub(super) const NAME: &str = if cfg!(windows) { "WGL or EGL" } else { "EGL" };
pub(super) const HINT: &str = match cfg!(windows) {
    true => "install the GPU's own driver",
    false => "on Debian, install libegl1 and libgl1-mesa-dri",
};

type Attempt<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone)]
enum Source {
    #[cfg(windows)]
    Wgl,
    Device(Device),
    /// For ANGLE, Android and vendors' drivers, which list no devices.
    DefaultDisplay,
}

/// What a context is made current with. Nothing is drawn there.
enum Drawable {
    None,
    Pbuffer(Surface<PbufferSurface>),
    #[cfg(windows)]
    Window {
        surface: Surface<glutin::surface::WindowSurface>,
        _window: HiddenWindow,
    },
}

pub(super) struct Context {
    context: PossiblyCurrentContext,
    drawable: Drawable,
    /// Where core functions are, if EGL does not hand them out.
    core_functions: Option<Library>,
}

/// Each is made only when the one before has been turned down.
pub(super) fn candidates(apis: &[Api]) -> impl Iterator<Item = (Api, Result<Context, String>)> {
    let devices = std::iter::once(()).flat_map(|()| Device::query_devices().into_iter().flatten());
    let sources = devices.map(Source::Device).chain([Source::DefaultDisplay]);
    #[cfg(windows)]
    let sources = [Source::Wgl].into_iter().chain(sources);
    sources.flat_map(move |source| {
        let attempt = move |api| Context::new(&source, api).map_err(|error| error.to_string());
        apis.iter().map(move |&api| (api, attempt(api)))
    })
}

fn wishes(api: Api) -> (ConfigTemplateBuilder, ContextAttributesBuilder) {
    let ((major, minor), is_es) = api.least_version();
    let version = Some(Version::new(major as u8, minor as u8));
    let (kind, profile) = match api {
        Api::Gl21 => (config::Api::OPENGL, GlProfile::Compatibility),
        Api::Gl33 | Api::Best => (config::Api::OPENGL, GlProfile::Core),
        Api::Es2 => (config::Api::GLES2, GlProfile::Core),
        Api::Es3 => (config::Api::GLES3, GlProfile::Core),
    };
    let template =
        ConfigTemplateBuilder::new().with_api(kind).with_depth_size(0).with_stencil_size(0);
    let attributes = ContextAttributesBuilder::new();
    let attributes = match is_es {
        true => attributes.with_context_api(ContextApi::Gles(version)),
        false => attributes.with_context_api(ContextApi::OpenGl(version)).with_profile(profile),
    };
    (template, attributes)
}

impl Context {
    fn new(source: &Source, api: Api) -> Attempt<Self> {
        // SAFETY: no native display is passed, so there is none that could dangle.
        let display = unsafe {
            match source {
                #[cfg(windows)]
                Source::Wgl => return Self::on_window(api),
                Source::Device(device) => egl::display::Display::with_device(device, None),
                // On every system, this is how glutin asks for EGL_DEFAULT_DISPLAY.
                Source::DefaultDisplay => {
                    egl::display::Display::new(AndroidDisplayHandle::new().into())
                }
            }
        }?;
        let is_surfaceless = display.extensions().contains("EGL_KHR_surfaceless_context");
        // An ES 2 driver may refuse to go without a surface, whatever its EGL says.
        let surfaceless =
            is_surfaceless.then(|| Self::on_egl(&display, api, ConfigSurfaceTypes::empty()));
        match surfaceless {
            Some(Ok(context)) => Ok(context),
            _ => Self::on_egl(&display, api, ConfigSurfaceTypes::PBUFFER),
        }
    }

    fn on_egl(
        egl: &egl::display::Display,
        api: Api,
        surfaces: ConfigSurfaceTypes,
    ) -> Attempt<Self> {
        let (display, (template, attributes)) = (Display::Egl(egl.clone()), wishes(api));
        let hands_out_core = display.version_string().as_str() >= "EGL 1.5"
            || egl.extensions().contains("EGL_KHR_get_all_proc_addresses");
        let libraries = match api.least_version() {
            _ if hands_out_core => &[][..],
            (_, true) => &["libGLESv2.so.2", "libGLESv2.so", "libGLESv2.dll"],
            (_, false) => &["libOpenGL.so.0", "libGL.so.1"],
        };
        // SAFETY: no native window is passed, and those libraries are the system's GL.
        let context = unsafe {
            let template = template.with_surface_type(surfaces).build();
            let config =
                display.find_configs(template)?.next().ok_or(ErrorKind::BadConfig.to_string())?;
            let size = SurfaceAttributesBuilder::<PbufferSurface>::new()
                .build(NonZeroU32::MIN, NonZeroU32::MIN);
            Self {
                context: display
                    .create_context(&config, &attributes.build(None))?
                    .treat_as_possibly_current(),
                drawable: match surfaces.is_empty() {
                    true => Drawable::None,
                    false => Drawable::Pbuffer(display.create_pbuffer_surface(&config, &size)?),
                },
                core_functions: libraries.iter().find_map(|name| Library::new(name).ok()),
            }
        };
        Ok(context.make_current().map(|()| context)?)
    }

    #[cfg(windows)]
    fn on_window(api: Api) -> Attempt<Self> {
        use glutin::{display::DisplayApiPreference, surface::WindowSurface};
        let (window, (template, attributes)) = (HiddenWindow::new()?, wishes(api));
        let (handle, system) = (window.handle(), raw_window_handle::WindowsDisplayHandle::new());
        // SAFETY: the window outlives the context and the surface, which are dropped before it.
        let context = unsafe {
            let display = Display::new(system.into(), DisplayApiPreference::Wgl(Some(handle)))?;
            let template = template.compatible_with_native_window(handle).build();
            let config =
                display.find_configs(template)?.next().ok_or(ErrorKind::BadConfig.to_string())?;
            let context = display.create_context(&config, &attributes.build(Some(handle)))?;
            let size = SurfaceAttributesBuilder::<WindowSurface>::new().build(
                handle,
                NonZeroU32::MIN,
                NonZeroU32::MIN,
            );
            let surface = display.create_window_surface(&config, &size)?;
            let drawable = Drawable::Window { surface, _window: window };
            Self { context: context.treat_as_possibly_current(), drawable, core_functions: None }
        };
        Ok(context.make_current().map(|()| context)?)
    }

    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        // The library comes first: an old EGL may answer for a core function with nonsense.
        // SAFETY: only the address is read.
        let core = self
            .core_functions
            .as_ref()
            .and_then(|all| unsafe { all.get(name.to_bytes_with_nul()) }.ok());
        core.map_or_else(|| self.context.display().get_proc_address(name), |address| *address)
    }

    pub fn make_current(&self) -> Result<(), String> {
        let made = match (&self.drawable, &self.context) {
            (Drawable::Pbuffer(surface), context) => context.make_current(surface),
            #[cfg(windows)]
            (Drawable::Window { surface, .. }, context) => context.make_current(surface),
            (Drawable::None, PossiblyCurrentContext::Egl(context)) => {
                context.make_current_surfaceless()
            }
            #[allow(
                unreachable_patterns,
                reason = "a program may turn on glutin's other back ends"
            )]
            (Drawable::None, _) => unreachable!("only EGL goes without a surface"),
        };
        made.map_err(|error| error.to_string())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // A context is freed only once it is no longer current.
        if self.context.is_current() {
            let _ = self.context.make_not_current_in_place();
        }
    }
}
