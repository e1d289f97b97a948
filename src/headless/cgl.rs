//! Contexts on macOS, through the CGL bindings that glutin uses. glutin's own contexts would not do:
//! they wait for the main thread's run loop, which a test or a tool never runs, and are never GL 2.1.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;

use super::Api;

pub(super) const NAME: &str = "CGL";
pub(super) const HINT: &str = "macOS has GL 2.1 and 3.3, and no ES";

pub(super) struct Context(cgl::CGLContextObj, Library);

pub(super) fn candidates(apis: &[Api]) -> impl Iterator<Item = (Api, Result<Context, String>)> {
    apis.iter().map(|&api| (api, Context::new(api)))
}

fn check(error: cgl::CGLError) -> Result<(), String> {
    // SAFETY: CGL has a constant C string for every number.
    let text = || unsafe { CStr::from_ptr(cgl::CGLErrorString(error)) }.to_string_lossy().into();
    if error == 0 { Ok(()) } else { Err(text()) }
}

impl Context {
    fn new(api: Api) -> Result<Self, String> {
        const LEGACY: i32 = 0x1000;
        const LATEST_CORE: i32 = 0x3200;
        let profile = match api {
            Api::Gl21 => LEGACY,
            Api::Gl33 | Api::Best => LATEST_CORE,
            Api::Es2 | Api::Es3 => return Err("there is no such profile".into()),
        };
        let wanted = [cgl::kCGLPFAOpenGLProfile, profile, cgl::kCGLPFAAllowOfflineRenderers, 0];
        let (mut format, mut count, mut raw) = (null_mut(), 0, null_mut());
        // SAFETY: the system's framework is already linked, the list ends in 0, and the format is
        // used only if one was found.
        let context = unsafe {
            let library = Library::new("/System/Library/Frameworks/OpenGL.framework/OpenGL");
            let library = library.map_err(|error| error.to_string())?;
            check(cgl::CGLChoosePixelFormat(wanted.as_ptr(), &mut format, &mut count))?;
            if format.is_null() {
                return Err("there is no pixel format".into());
            }
            let made = cgl::CGLCreateContext(format, null_mut(), &mut raw);
            cgl::CGLDestroyPixelFormat(format);
            check(made).map(|()| Self(raw, library))?
        };
        context.make_current().map(|()| context)
    }

    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        // SAFETY: only the address is read.
        unsafe { self.1.get(name.to_bytes_with_nul()) }.map_or(null(), |address| *address)
    }

    pub fn make_current(&self) -> Result<(), String> {
        // SAFETY: the context lives as long as `self`.
        check(unsafe { cgl::CGLSetCurrentContext(self.0) })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and is not used again.
        unsafe {
            if cgl::CGLGetCurrentContext() == self.0 {
                cgl::CGLSetCurrentContext(null_mut());
            }
            cgl::CGLDestroyContext(self.0);
        }
    }
}
