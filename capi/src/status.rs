//! Turns errors and panics into a status and a message.

use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use recolor_gl::Error;

pub use recolor_status::*;

/// What a call returns. Later releases may add errors.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum recolor_status {
    RECOLOR_OK = 0,
    /// A null pointer, a length of 0, an unknown enum value, or things that do not fit together.
    RECOLOR_ERROR_ARGUMENT = 1,
    /// A handle that is 0, freed, of another kind or of another store.
    RECOLOR_ERROR_HANDLE = 2,
    /// A file that is damaged, or of an unknown format.
    RECOLOR_ERROR_FILE = 3,
    /// There is no such color, frame, clip, part or look.
    RECOLOR_ERROR_NOT_FOUND = 4,
    /// Too many colors, rows or pixels.
    RECOLOR_ERROR_LIMIT = 5,
    /// No usable context is current, or the driver failed.
    RECOLOR_ERROR_GL = 6,
    /// Some sprites or objects were left out. The others were drawn, and the report is filled in.
    RECOLOR_ERROR_SKIPPED = 7,
    /// A fault of the library's. Please report it.
    RECOLOR_ERROR_INTERNAL = 8,
}

pub struct Failure(pub recolor_status, pub String);
pub type Result<T = ()> = std::result::Result<T, Failure>;

macro_rules! bad_argument {
    ($($text:tt)*) => {
        $crate::status::Failure($crate::status::RECOLOR_ERROR_ARGUMENT, format!($($text)*))
    };
}
pub(crate) use bad_argument;

/// What errors name, in Rust and in C.
const C_NAMES: [(&str, &str); 6] = [
    ("`Sheet::soft` or `--soft`", "RECOLOR_SHEET_SOFT"),
    ("`RendererOptions::max_rows`", "recolor_renderer_desc.max_rows"),
    ("`Renderer::attach_texture`", "recolor_attach_texture"),
    ("`Store::add_host_sheet`", "recolor_sheet_new_host"),
    ("a look made for", "a row made for"),
    (
        "the look was made for another palette; start from this sheet's own look",
        "the row was made for another palette; make it from this sheet",
    ),
];

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let in_c = |text: String, (rust, c): &(&str, &str)| text.replace(rust, c);
        let mut text = C_NAMES.iter().fold(error.to_string(), in_c);
        // This is what 0xRRGGBB is read as.
        if matches!(error, Error::MissingColor { color, .. } if color.r == 0) {
            text += "; a recolor_color is 0xRRGGBBAA";
        }
        Self(status_of(&error), text)
    }
}

fn status_of(error: &Error) -> recolor_status {
    match error {
        Error::File { cause, .. } => match status_of(cause) {
            RECOLOR_ERROR_ARGUMENT => RECOLOR_ERROR_FILE,
            status => status,
        },
        Error::StaleHandle { .. } => RECOLOR_ERROR_HANDLE,
        Error::MissingColor { .. } | Error::UnknownNames { .. } | Error::OutOfRange { .. } => {
            RECOLOR_ERROR_NOT_FOUND
        }
        Error::ImageTooLarge { .. }
        | Error::TooManyColors { .. }
        | Error::TooManyRows { .. }
        | Error::TextureTooLarge { .. } => RECOLOR_ERROR_LIMIT,
        Error::UnsupportedContext { .. } | Error::Driver { .. } => RECOLOR_ERROR_GL,
        _ => RECOLOR_ERROR_ARGUMENT,
    }
}

const MESSAGE_SIZE: usize = 2048;

thread_local! {
    /// Not a `String`: a destructor would keep the library from being unloaded.
    static MESSAGE: Cell<[u8; MESSAGE_SIZE]> = const { Cell::new([0; MESSAGE_SIZE]) };
}

/// The body of every exported function that can fail.
pub fn run(body: impl FnOnce() -> Result) -> recolor_status {
    let mut body = Some(body);
    run_erased(&mut || body.take().map_or(Ok(()), |body| body()))
}

/// Not generic, so that it stands in the library once.
fn run_erased(body: &mut dyn FnMut() -> Result) -> recolor_status {
    let Failure(status, text) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return RECOLOR_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Failure(RECOLOR_ERROR_INTERNAL, format!("internal error: {text}"))
        }
    };
    let (mut message, text) = ([0; MESSAGE_SIZE], text.replace('\0', "\\0"));
    let length = (0..MESSAGE_SIZE).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    message[..length].copy_from_slice(&text.as_bytes()[..length]);
    MESSAGE.set(message);
    status
}

/// As `run`, for a function with one result, which is zero if it fails.
///
/// # Safety
/// `out` is null or can be written, and all zeros are a `T`.
pub unsafe fn answer<T>(out: *mut T, body: impl FnOnce() -> Result<T>) -> recolor_status {
    if out.is_null() {
        return run(|| Err(bad_argument!("the pointer for the result is null")));
    }
    let mut result = None;
    let status = run(|| body().map(|value| result = Some(value)));
    // SAFETY: as the caller promises.
    unsafe { out.write_unaligned(result.unwrap_or(std::mem::zeroed())) };
    status
}

/// Why the last failed call on this thread failed, or "". It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn recolor_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
