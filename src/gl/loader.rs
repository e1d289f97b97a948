//! Reads a native driver's strings, and starts glow without letting it read them: it takes the last
//! version in a string that has two, and panics on much else.

use std::ffi::{CStr, c_char, c_void};

use super::driver::Driver;
use crate::error::{Error, Result};

/// What the renderer calls on every context. glow would panic on a missing one.
const REQUIRED: &str = "ActiveTexture AttachShader BindAttribLocation BindBuffer BindTexture \
    BlendEquation BlendEquationSeparate BlendFuncSeparate BufferData BufferSubData Clear ClearColor \
    ColorMask CompileShader CreateProgram CreateShader DeleteBuffers DeleteProgram DeleteShader \
    DeleteTextures DepthFunc DepthMask Disable DisableVertexAttribArray DrawArrays DrawElements Enable \
    EnableVertexAttribArray GenBuffers GenTextures GetBooleanv GetFloatv GetIntegerv GetProgramInfoLog \
    GetProgramiv GetShaderInfoLog GetShaderiv GetString GetTexParameterfv GetUniformLocation \
    GetVertexAttribPointerv GetVertexAttribiv IsEnabled IsProgram IsTexture LinkProgram PixelStorei \
    Scissor ShaderSource TexImage2D TexParameterf TexSubImage2D Uniform1f Uniform1i Uniform2fv \
    Uniform3fv Uniform4fv UniformMatrix4fv UseProgram VertexAttribPointer Viewport";

fn unsupported<T>(found: String) -> Result<T> {
    Err(Error::UnsupportedContext { found })
}

/// # Safety
/// `load` must return real GL functions or null.
pub(crate) unsafe fn read_driver(load: &mut impl FnMut(&str) -> *const c_void) -> Result<Driver> {
    type GetString = unsafe extern "system" fn(u32) -> *const c_char;
    type GetIndexed = unsafe extern "system" fn(u32, u32) -> *const c_char;
    type GetInteger = unsafe extern "system" fn(u32, *mut u32);
    let lacks = |name: &str| format!("a loader without {name}");
    // SAFETY: these are the signatures of the specification. A string is null or ends in a NUL, and
    // the extensions are asked for in the way that the version has.
    unsafe {
        use std::mem::transmute;
        let text = |start: *const c_char| {
            (!start.is_null()).then(|| CStr::from_ptr(start).to_string_lossy().into_owned())
        };
        let Some(get_string) = transmute::<*const c_void, Option<GetString>>(load("glGetString"))
        else {
            let hint = "before EGL 1.5, and in WGL, core functions are in the GL library itself";
            return unsupported(format!("{} ({hint})", lacks("glGetString")));
        };
        let Some(release) = text(get_string(glow::VERSION)) else {
            return unsupported("no current context".into());
        };
        let Some((version, is_es)) = supported_version(&release) else {
            return unsupported(format!("GL version {release:?}"));
        };
        let is_missing = |name: &&str| load(&format!("gl{name}")).is_null();
        if let Some(name) = REQUIRED.split_whitespace().find(is_missing) {
            return unsupported(lacks(&format!("gl{name}")));
        }
        let string = |name| text(get_string(name)).unwrap_or_default();
        let extensions = if version.0 < 3 {
            string(glow::EXTENSIONS).split(' ').map(String::from).collect()
        } else {
            let get_integer = transmute::<*const c_void, Option<GetInteger>>(load("glGetIntegerv"));
            let get_indexed = transmute::<*const c_void, Option<GetIndexed>>(load("glGetStringi"));
            let Some((get_integer, get_indexed)) = get_integer.zip(get_indexed) else {
                return unsupported(lacks("glGetStringi"));
            };
            let mut count = 0;
            get_integer(glow::NUM_EXTENSIONS, &mut count);
            (0..count).filter_map(|index| text(get_indexed(glow::EXTENSIONS, index))).collect()
        };
        let (vendor, renderer) = (string(glow::VENDOR), string(glow::RENDERER));
        Ok(Driver { vendor, renderer, release, version, is_es, extensions })
    }
}

/// The version that the string starts with, and whether it is ES.
fn supported_version(release: &str) -> Option<((u32, u32), bool)> {
    let es_number = release.strip_prefix("OpenGL ES ");
    let mut parts = es_number.unwrap_or(release).split(['.', ' ']).map(str::parse);
    let version = (parts.next()?.ok()?, parts.next()?.ok()?);
    let is_es = es_number.is_some();
    (version >= (2, u32::from(!is_es))).then_some((version, is_es))
}

/// The result knows only whether the context is ES. Ask `driver` for the rest.
///
/// # Safety
/// `load` must return real GL functions or null.
pub(crate) unsafe fn start_glow(
    driver: &Driver,
    mut load: impl FnMut(&str) -> *const c_void,
) -> glow::Context {
    extern "system" fn get_string<const IS_ES: bool>(name: u32) -> *const c_char {
        match name {
            glow::VERSION if IS_ES => c"OpenGL ES 2.0".as_ptr(),
            glow::VERSION => c"2.1".as_ptr(),
            _ => c"".as_ptr(),
        }
    }
    let stand_in = if driver.is_es { get_string::<true> as _ } else { get_string::<false> as _ };
    // SAFETY: as the caller promises, and the stand-in has the signature of glGetString.
    unsafe {
        glow::Context::from_loader_function(|name| {
            if name == "glGetString" { stand_in } else { load(name) }
        })
    }
}
