//! Turns what C passes in into Rust's values.
//!
//! All that can be checked is: a null or misaligned pointer, a count past the address space or of 0
//! where something is needed, text that is not UTF-8, an unknown enum value or flag. `what` names the
//! argument in the message.

use std::ffi::{CStr, c_char, c_void};
use std::time::Duration;

use recolor_gl::Color;

use crate::failure::{Result, bad_argument};

/// 0xRRGGBBAA, with straight alpha. An opaque color ends in ff.
pub type recolor_color = u32;

/// A file in memory.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct recolor_file {
    /// For messages. Optional, but for a model.
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
}

/// A file's bytes, with the name that its messages use.
pub struct NamedBytes<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl recolor_file {
    /// # Safety
    /// The header's terms.
    pub unsafe fn read<'a>(&self, what: &'a str) -> Result<NamedBytes<'a>> {
        // SAFETY: as the caller promises.
        unsafe { named_bytes(self.name, self.bytes, self.size, what) }
    }

    pub fn is_given(&self) -> bool {
        !self.name.is_null() || !self.bytes.is_null() || self.size != 0
    }
}

pub fn color(packed: recolor_color) -> Color {
    packed.to_be_bytes().into()
}

pub fn packed(color: Color) -> recolor_color {
    u32::from_be_bytes(color.into())
}

pub fn required<'a, T>(pointer: Option<&'a T>, what: &str) -> Result<&'a T> {
    pointer.ok_or_else(|| bad_argument!("the pointer to {what} is null"))
}

/// What a pointer to a description leads to, or the defaults if it is null.
pub fn or_default<T: Copy + Default>(description: Option<&T>) -> T {
    description.copied().unwrap_or_default()
}

pub fn check_array<T>(start: *const T, count: usize, what: &str) -> Result {
    if start.is_null() {
        Err(bad_argument!("the pointer to {what} is null"))
    } else if count == 0 || count > isize::MAX as usize / size_of::<T>() {
        Err(bad_argument!("the length of {what} is {count}"))
    } else if !start.is_aligned() {
        Err(bad_argument!("the pointer to {what} is not aligned"))
    } else {
        Ok(())
    }
}

/// # Safety
/// The header's terms.
pub unsafe fn array<'a, T>(start: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    check_array(start, count, what)?;
    // SAFETY: as the caller promises, and the rest is checked.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// As `array`, where a count of 0 is good whatever the pointer.
///
/// # Safety
/// The header's terms.
pub unsafe fn array_or_empty<'a, T>(start: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: as the caller promises.
    unsafe { array(start, count, what) }
}

/// Copies `items` to C's array, and returns their count.
///
/// # Safety
/// The header's terms.
pub unsafe fn fill<T: Copy>(out: *mut T, capacity: usize, items: &[T]) -> Result<usize> {
    check_array(out, capacity, "the array for the result")?;
    let count = items.len();
    if count > capacity {
        return Err(bad_argument!("the result has {count} items, and its array holds {capacity}"));
    }
    // SAFETY: as the caller promises, and there is room.
    unsafe { out.copy_from_nonoverlapping(items.as_ptr(), count) };
    Ok(count)
}

/// As `fill`, where a capacity of 0 asks for the count alone.
///
/// # Safety
/// The header's terms.
pub unsafe fn list<T: Copy>(out: *mut T, capacity: usize, items: &[T]) -> Result<usize> {
    if capacity == 0 {
        return Ok(items.len());
    }
    // SAFETY: as the caller promises.
    unsafe { fill(out, capacity, items) }
}

/// # Safety
/// The header's terms.
pub unsafe fn colors(start: *const recolor_color, count: usize, what: &str) -> Result<Vec<Color>> {
    // SAFETY: as the caller promises.
    Ok(unsafe { array(start, count, what) }?.iter().copied().map(color).collect())
}

/// # Safety
/// The header's terms.
pub unsafe fn text<'a>(start: *const c_char, what: &str) -> Result<&'a str> {
    check_array(start, 1, what)?;
    // SAFETY: as the caller promises.
    let text = unsafe { CStr::from_ptr(start) };
    text.to_str().map_err(|_| bad_argument!("{what}, {text:?}, is not UTF-8"))
}

/// A file's name, or else `what`, and its bytes.
///
/// # Safety
/// The header's terms.
pub unsafe fn named_bytes(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    what: &str,
) -> Result<NamedBytes<'_>> {
    // SAFETY: as the caller promises.
    unsafe {
        let name = if name.is_null() { what } else { text(name, "a file's name")? };
        let bytes = array(bytes.cast(), size, &format!("the bytes of {name}"))?;
        Ok(NamedBytes { name, bytes })
    }
}

/// The meaning of an enum value, from its table.
pub fn choice<T: Copy>(value: u32, table: &[(u32, T)], what: &str) -> Result<T> {
    let found = table.iter().find(|&&(number, _)| number == value);
    found.map(|&(_, meaning)| meaning).ok_or_else(|| bad_argument!("{value} is not a {what}"))
}

/// `last` is the highest flag that exists.
#[inline]
pub fn check_flags(flags: u32, last: u32, what: &str) -> Result {
    if flags >= last << 1 {
        return Err(bad_argument!("{flags:#x} has an unknown bit for {what}"));
    }
    Ok(())
}

#[inline]
pub fn check_reserved(reserved: &[u64], what: &str) -> Result {
    if reserved.iter().any(|&word| word != 0) {
        return Err(bad_argument!(
            "{what}.reserved is not zero: start the struct at zero, or use a library as new as its header"
        ));
    }
    Ok(())
}

pub fn duration(seconds: f64) -> Result<Duration> {
    if seconds.is_nan() || seconds < 0.0 {
        return Err(bad_argument!("a time cannot be {seconds} seconds"));
    }
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}
