//! Reads a native driver's strings, and starts glow without letting it read them: it takes the last
//! version in a string that has two, and panics on much else.

use std::collections::HashSet;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;

use super::driver::{Driver, Version};
use crate::error::{Error, Result};

/// What the renderer calls on every context. glow would panic on a missing one.
const REQUIRED: &str = "ActiveTexture AttachShader BindAttribLocation BindBuffer BindTexture \
    BlendEquation BlendEquationSeparate BlendFuncSeparate BufferData BufferSubData Clear ClearColor \
    ColorMask CompileShader CreateProgram CreateShader DeleteBuffers DeleteProgram DeleteShader \
    DeleteTextures DepthFunc DepthMask Disable DisableVertexAttribArray DrawArrays DrawElements Enable \
    EnableVertexAttribArray GenBuffers GenTextures GetBooleanv GetBufferParameteriv GetFloatv \
    GetIntegerv GetProgramInfoLog GetProgramiv GetShaderInfoLog GetShaderiv GetString \
    GetTexParameterfv GetUniformLocation \
    GetVertexAttribPointerv GetVertexAttribiv IsEnabled IsProgram IsTexture LinkProgram PixelStorei \
    Scissor ShaderSource TexImage2D TexParameterf TexSubImage2D Uniform1f Uniform1i Uniform2fv \
    Uniform3fv Uniform4fv UniformMatrix4fv UseProgram VertexAttribPointer Viewport";

type GetString = unsafe extern "system" fn(u32) -> *const c_char;
type GetIndexedString = unsafe extern "system" fn(u32, u32) -> *const c_char;
type GetInteger = unsafe extern "system" fn(u32, *mut u32);

fn unsupported(found: String) -> Error {
    Error::UnsupportedContext { found }
}

/// Fails unless a context is current that the renderer can use through this loader.
///
/// # Safety
/// `load` must return real GL functions or null.
pub(crate) unsafe fn read_driver(load: &mut impl FnMut(&str) -> *const c_void) -> Result<Driver> {
    // SAFETY: that is the specification's signature.
    let get_string = unsafe { transmute::<*const c_void, Option<GetString>>(load("glGetString")) };
    let Some(get_string) = get_string else {
        let hint = "before EGL 1.5, and in WGL, core functions are in the GL library itself";
        return Err(unsupported(format!("a loader without glGetString ({hint})")));
    };
    // SAFETY: the function is real, and gives null or a string that ends in a NUL.
    let string = |name| unsafe { text_at(get_string(name)) };

    let Some(version_string) = string(glow::VERSION) else {
        return Err(unsupported("no current context".into()));
    };
    let Some(version) = parse_version(&version_string).filter(|&version| is_supported(version))
    else {
        return Err(unsupported(format!("GL version {version_string:?}")));
    };
    for name in REQUIRED.split_whitespace() {
        if load(&format!("gl{name}")).is_null() {
            return Err(unsupported(format!("a loader without gl{name}")));
        }
    }
    let extensions = if version.major < 3 {
        string(glow::EXTENSIONS).unwrap_or_default().split(' ').map(String::from).collect()
    } else {
        // SAFETY: the loader is sound, and a context of version 3 or later is current.
        unsafe { list_extensions(load) }?
    };
    Ok(Driver {
        vendor: string(glow::VENDOR).unwrap_or_default(),
        renderer: string(glow::RENDERER).unwrap_or_default(),
        version_string,
        version,
        extensions,
    })
}

/// Asks for the extensions one by one, which is the only way that a core profile has.
///
/// # Safety
/// `load` must return real GL functions or null, and a context of version 3 or later must be current.
unsafe fn list_extensions(load: &mut impl FnMut(&str) -> *const c_void) -> Result<HashSet<String>> {
    // SAFETY: these are the specification's signatures, and each string is null or ends in a NUL.
    unsafe {
        let get_integer = transmute::<*const c_void, Option<GetInteger>>(load("glGetIntegerv"));
        let get_string = transmute::<*const c_void, Option<GetIndexedString>>(load("glGetStringi"));
        let (Some(get_integer), Some(get_string)) = (get_integer, get_string) else {
            return Err(unsupported("a loader without glGetStringi".into()));
        };
        let mut count = 0;
        get_integer(glow::NUM_EXTENSIONS, &mut count);
        Ok((0..count).filter_map(|index| text_at(get_string(glow::EXTENSIONS, index))).collect())
    }
}

/// # Safety
/// `start` must be null, or point to a string that ends in a NUL.
unsafe fn text_at(start: *const c_char) -> Option<String> {
    if start.is_null() {
        return None;
    }
    // SAFETY: as the caller promises.
    let text = unsafe { CStr::from_ptr(start) };
    Some(text.to_string_lossy().into_owned())
}

/// The version that the string starts with.
fn parse_version(text: &str) -> Option<Version> {
    let after_es = text.strip_prefix("OpenGL ES ");
    let mut numbers = after_es.unwrap_or(text).split(['.', ' ']);
    let major = numbers.next()?.parse().ok()?;
    let minor = numbers.next()?.parse().ok()?;
    Some(Version { is_es: after_es.is_some(), major, minor })
}

fn is_supported(version: Version) -> bool {
    version.is_desktop_at_least(2, 1) || version.is_es_at_least(2, 0)
}

/// glow is shown a plain version string and no extensions, so it knows only whether the context is ES.
/// Ask `driver` for the rest.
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
    let stand_in =
        if driver.version.is_es { get_string::<true> as _ } else { get_string::<false> as _ };
    // SAFETY: as the caller promises, and the stand-in has the signature of glGetString.
    unsafe {
        glow::Context::from_loader_function(|name| {
            if name == "glGetString" { stand_in } else { load(name) }
        })
    }
}
