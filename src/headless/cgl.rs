//! Contexts on macOS, through the CGL bindings that glutin uses. glutin's own contexts would not do:
//! they wait for the main thread's run loop, which a test or a tool never runs, and are never GL 2.1.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;

use super::{Api, Candidate};

pub(super) const NAME: &str = "CGL";
pub(super) const HINT: &str = "macOS has GL 2.1 and 3.3, and no ES";

pub(super) struct Context {
    raw: cgl::CGLContextObj,
    /// Where GL's functions are.
    framework: Library,
}

pub(super) fn candidates(apis: &[Api]) -> impl Iterator<Item = Candidate> {
    apis.iter().map(|&api| Candidate { api, made: Context::new(api) })
}

fn check(error: cgl::CGLError) -> Result<(), String> {
    if error == 0 {
        return Ok(());
    }
    // SAFETY: CGL has a constant C string for every number.
    let text = unsafe { CStr::from_ptr(cgl::CGLErrorString(error)) };
    Err(text.to_string_lossy().into())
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
        let mut format = null_mut();
        let mut count = 0;
        let mut raw = null_mut();
        // SAFETY: the system's framework is already linked, the list ends in 0, and the format is
        // used only if one was found.
        let context = unsafe {
            let framework = Library::new("/System/Library/Frameworks/OpenGL.framework/OpenGL");
            let framework = framework.map_err(|error| error.to_string())?;
            check(cgl::CGLChoosePixelFormat(wanted.as_ptr(), &mut format, &mut count))?;
            if format.is_null() {
                return Err("there is no pixel format".into());
            }
            let made = cgl::CGLCreateContext(format, null_mut(), &mut raw);
            cgl::CGLDestroyPixelFormat(format);
            check(made)?;
            Self { raw, framework }
        };
        context.make_current()?;
        Ok(context)
    }

    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        // SAFETY: only the address is read.
        unsafe { self.framework.get(name.to_bytes_with_nul()) }.map_or(null(), |address| *address)
    }

    pub fn make_current(&self) -> Result<(), String> {
        // SAFETY: the context lives as long as `self`.
        check(unsafe { cgl::CGLSetCurrentContext(self.raw) })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and is not used again.
        unsafe {
            if cgl::CGLGetCurrentContext() == self.raw {
                cgl::CGLSetCurrentContext(null_mut());
            }
            cgl::CGLDestroyContext(self.raw);
        }
    }
}
