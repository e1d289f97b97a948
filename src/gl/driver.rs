//! What a driver says of itself.

use std::collections::HashSet;

#[derive(Clone)]
pub(crate) struct Driver {
    pub vendor: String,
    pub renderer: String,
    /// The whole version string.
    pub release: String,
    pub version: (u32, u32),
    pub is_es: bool,
    pub extensions: HashSet<String>,
}

impl Driver {
    /// Whether it has any of these. WebGL's lack the "GL_" prefix.
    pub fn has(&self, extensions: &[&str]) -> bool {
        extensions.iter().any(|name| self.extensions.contains(*name))
    }
}
