//! A GL buffer that knows its size.

use glow::HasContext;

use super::device::Device;
use super::guard::Guard;
use crate::error::{Error, Result};

pub(super) struct Buffer {
    pub buffer: glow::Buffer,
    pub bytes: usize,
}

impl Buffer {
    /// The buffer in `slot`, made on first use.
    pub fn get_or_create<'a>(slot: &'a mut Option<Self>, device: &Device) -> Result<&'a mut Self> {
        match slot {
            Some(buffer) => Ok(buffer),
            None => {
                // SAFETY: current.
                let buffer = unsafe { device.gl.create_buffer() }.map_err(Error::driver)?;
                Ok(slot.insert(Self { buffer, bytes: 0 }))
            }
        }
    }

    /// Replaces the storage, so that the driver need not wait for draws that use the old. Returns the
    /// bytes sent.
    pub fn fill(
        &mut self,
        guard: &mut Guard,
        target: u32,
        bytes: &[u8],
        usage: u32,
    ) -> Result<usize> {
        // glow passes sizes and offsets as i32.
        if i32::try_from(bytes.len()).is_err() {
            return Err(Error::driver(format!("a buffer cannot hold {} bytes", bytes.len())));
        }
        guard.bind_buffer(target, self.buffer);
        // SAFETY: current, and GL reads exactly `bytes`.
        unsafe { guard.device.gl.buffer_data_u8_slice(target, bytes, usage) };
        self.bytes = bytes.len();
        Ok(bytes.len())
    }

    pub fn delete(&self, device: &Device) {
        // SAFETY: current.
        unsafe { device.gl.delete_buffer(self.buffer) }
    }
}
