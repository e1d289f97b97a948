//! A context with what we know about it.

use std::sync::atomic::{AtomicBool, Ordering};

use glow::HasContext;

use super::capabilities::Capabilities;
use super::platform::Platform;
use crate::error::{Error, Result};

/// Holding one stands for the user's promise that its context is current.
pub(super) struct Device {
    pub gl: glow::Context,
    pub capabilities: Capabilities,
    /// What glow lacks.
    pub platform: Platform,
    /// A context can stop saying that it is lost, but our objects never come back.
    was_lost: AtomicBool,
}

impl Device {
    pub fn new(gl: glow::Context, capabilities: Capabilities, platform: Platform) -> Self {
        Self { gl, capabilities, platform, was_lost: AtomicBool::new(false) }
    }

    pub fn check_alive(&self) -> Result<()> {
        if self.was_lost.load(Ordering::Relaxed) || self.reports_loss() {
            self.was_lost.store(true, Ordering::Relaxed);
            return Err(Error::ContextLost);
        }
        Ok(())
    }

    /// X, y, width and height.
    pub fn viewport(&self) -> [i32; 4] {
        let mut rectangle = [0; 4];
        // SAFETY: current, and it is four values.
        unsafe { self.gl.get_parameter_i32_slice(glow::VIEWPORT, &mut rectangle) };
        rectangle
    }

    /// X, y, width and height.
    pub fn scissor(&self) -> [i32; 4] {
        let mut rectangle = [0; 4];
        // SAFETY: current, and it is four values.
        unsafe { self.gl.get_parameter_i32_slice(glow::SCISSOR_BOX, &mut rectangle) };
        rectangle
    }

    /// The error for something that the driver did not do. A lost context does nothing, so if it has
    /// been lost since the call began, that is the real cause.
    pub fn failure(&self, message: String) -> Error {
        match self.check_alive() {
            Ok(()) => Error::driver(message),
            Err(lost) => lost,
        }
    }

    /// `what` is the object that got no storage, with its size.
    pub fn out_of_memory(&self, what: std::fmt::Arguments) -> Error {
        self.failure(format!(
            "it has no memory for {what}; remove sheets, meshes or sprites, and draw again"
        ))
    }
}
