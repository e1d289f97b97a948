//! A context with what we know about it.

use glow::HasContext;

use super::capabilities::Capabilities;
use super::platform::Platform;

/// Holding one stands for the user's promise that its context is current.
pub(super) struct Device {
    pub gl: glow::Context,
    pub capabilities: Capabilities,
    /// What glow lacks.
    pub platform: Platform,
}

impl Device {
    /// The viewport or the scissor box.
    pub fn rectangle(&self, name: u32) -> [i32; 4] {
        let mut value = [0; 4];
        // SAFETY: current, and both are four values.
        unsafe { self.gl.get_parameter_i32_slice(name, &mut value) };
        value
    }
}
