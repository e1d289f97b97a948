//! A context with what we know about it.

use super::capabilities::Capabilities;
use super::platform::Platform;

/// Holding one stands for the user's promise that its context is current.
pub(super) struct Device {
    pub gl: glow::Context,
    pub capabilities: Capabilities,
    /// What glow lacks.
    pub platform: Platform,
}
