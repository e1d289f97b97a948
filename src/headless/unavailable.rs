//! Apple's systems have no EGL, so no context can be made.

use std::ffi::{CStr, c_void};

pub(super) enum Context {}

impl Context {
    pub fn new(_: super::Api) -> Result<Self, String> {
        Err("this system has no EGL".into())
    }

    pub fn get_proc_address(&self, _: &CStr) -> *const c_void {
        match *self {}
    }

    pub fn make_current(&self) -> Result<(), String> {
        match *self {}
    }
}
