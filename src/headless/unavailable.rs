//! iOS and its kin have neither EGL nor CGL, so no context can be made.

use std::ffi::{CStr, c_void};

use super::{Api, Candidate};

pub(super) const NAME: &str = "headless";
pub(super) const HINT: &str = "this system has none";

pub(super) enum Context {}

pub(super) fn candidates(_: &[Api]) -> impl Iterator<Item = Candidate> {
    std::iter::empty()
}

impl Context {
    pub fn get_proc_address(&self, _: &CStr) -> *const c_void {
        match *self {}
    }

    pub fn make_current(&self) -> Result<(), String> {
        match *self {}
    }
}
