//! A GL buffer that is made on first use, and knows its size.

use glow::HasContext;

use super::device::Device;
use super::guard::Guard;
use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Buffer {
    pub name: Option<glow::Buffer>,
    pub bytes: usize,
}

impl Buffer {
    /// Replaces the storage, so that the driver need not wait for draws that use the old. Returns the
    /// buffer's name, or with no bytes does nothing.
    pub fn fill(
        &mut self,
        guard: &mut Guard,
        target: u32,
        bytes: &[u8],
        usage: u32,
    ) -> Result<Option<glow::Buffer>> {
        let gl = &guard.device.gl;
        // glow passes sizes and offsets as i32.
        match i32::try_from(bytes.len()) {
            Ok(0) => return Ok(None),
            Ok(_) => {}
            Err(_) => {
                return Err(Error::driver(format!("a buffer cannot hold {} bytes", bytes.len())));
            }
        }
        // SAFETY: current, and GL reads exactly `bytes`.
        unsafe {
            let name = self.name.map_or_else(|| gl.create_buffer(), Ok).map_err(Error::driver)?;
            guard.bind_buffer(target, name);
            gl.buffer_data_u8_slice(target, bytes, usage);
            *self = Self { name: Some(name), bytes: bytes.len() };
        }
        Ok(self.name)
    }

    pub fn delete(&self, device: &Device) {
        // SAFETY: current.
        self.name.inspect(|&name| unsafe { device.gl.delete_buffer(name) });
    }
}
