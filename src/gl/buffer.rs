//! A GL buffer that is made on first use, and knows whether the driver holds its contents.

use glow::HasContext;

use super::device::Device;
use super::guard::Guard;
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Contents {
    /// Vertices that are replaced often.
    StreamedVertices,
    #[cfg(feature = "mesh")]
    EditedVertices,
    #[cfg(feature = "mesh")]
    StaticVertices,
    Indices,
}

impl Contents {
    fn target(self) -> u32 {
        match self {
            Self::Indices => glow::ELEMENT_ARRAY_BUFFER,
            _ => glow::ARRAY_BUFFER,
        }
    }

    fn usage(self) -> u32 {
        match self {
            Self::StreamedVertices => glow::STREAM_DRAW,
            #[cfg(feature = "mesh")]
            Self::EditedVertices => glow::DYNAMIC_DRAW,
            _ => glow::STATIC_DRAW,
        }
    }
}

#[derive(Default)]
pub(super) struct Buffer {
    name: Option<glow::Buffer>,
    /// How many the driver holds: 0 until it is filled, and after a fill that failed.
    pub bytes: usize,
    /// The most bytes that the driver has been seen to hold for it.
    most_bytes: usize,
}

impl Buffer {
    /// Its name, if it holds anything.
    pub fn filled(&self) -> Option<glow::Buffer> {
        self.name.filter(|_| self.bytes > 0)
    }

    /// Replaces the storage, so that the driver need not wait for draws that use the old, and leaves the
    /// buffer bound. Returns its name. With no bytes it does nothing, and returns `None`.
    pub fn fill(
        &mut self,
        guard: &mut Guard,
        contents: Contents,
        bytes: &[u8],
    ) -> Result<Option<glow::Buffer>> {
        if bytes.is_empty() {
            return Ok(None);
        }
        // glow passes sizes and offsets as i32.
        let Ok(size) = i32::try_from(bytes.len()) else {
            return Err(Error::driver(format!("a buffer cannot hold {} bytes", bytes.len())));
        };
        let device = guard.device;
        let name = match self.name {
            Some(name) => name,
            // SAFETY: current.
            None => unsafe { device.gl.create_buffer() }.map_err(|cause| device.failure(cause))?,
        };
        self.name = Some(name);
        let target = contents.target();
        guard.bind_buffer(target, name);
        // SAFETY: current, and GL reads exactly `bytes`.
        unsafe { device.gl.buffer_data_u8_slice(target, bytes, contents.usage()) };

        // A driver that has no memory says so only in the host's error queue, but the size shows it.
        // Where asking is slow, a size that the driver has given this buffer before is trusted.
        if guard.queries_are_cheap() || bytes.len() > self.most_bytes {
            // SAFETY: current, and a buffer is bound.
            let held = unsafe { device.gl.get_buffer_parameter_i32(target, glow::BUFFER_SIZE) };
            if held != size {
                self.bytes = 0;
                self.most_bytes = 0;
                return Err(device.out_of_memory(format_args!("a buffer of {size} bytes")));
            }
        }
        self.bytes = bytes.len();
        self.most_bytes = self.most_bytes.max(bytes.len());
        Ok(Some(name))
    }

    /// Writes over parts of the vertices that it holds. Each part is its offset and its bytes.
    pub fn overwrite<'a>(&self, guard: &mut Guard, parts: impl Iterator<Item = (usize, &'a [u8])>) {
        let Some(name) = self.filled() else { return };
        guard.bind_buffer(glow::ARRAY_BUFFER, name);
        for (offset, bytes) in parts {
            debug_assert!(offset + bytes.len() <= self.bytes);
            // SAFETY: current, a buffer is bound, and GL reads exactly `bytes`.
            unsafe {
                guard.device.gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, offset as i32, bytes);
            }
        }
    }

    pub fn delete(&self, device: &Device) {
        if let Some(name) = self.name {
            // SAFETY: current.
            unsafe { device.gl.delete_buffer(name) }
        }
    }
}
