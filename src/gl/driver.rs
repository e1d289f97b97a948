//! What a driver says of itself.

use std::collections::HashSet;

/// A version of desktop GL or of ES. WebGL 1 counts as ES 2.0, and WebGL 2 as ES 3.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    pub is_es: bool,
    pub major: u32,
    pub minor: u32,
}

impl Version {
    pub const fn desktop(major: u32, minor: u32) -> Self {
        Self { is_es: false, major, minor }
    }

    pub const fn es(major: u32, minor: u32) -> Self {
        Self { is_es: true, major, minor }
    }

    /// Whether this is the same kind of GL as `least`, and no older.
    pub fn satisfies(self, least: Self) -> bool {
        self.is_es == least.is_es && (self.major, self.minor) >= (least.major, least.minor)
    }

    pub fn is_desktop_at_least(self, major: u32, minor: u32) -> bool {
        self.satisfies(Self::desktop(major, minor))
    }

    pub fn is_es_at_least(self, major: u32, minor: u32) -> bool {
        self.satisfies(Self::es(major, minor))
    }

    /// ES 2 or WebGL 1.
    pub fn is_es2(self) -> bool {
        self.is_es && self.major < 3
    }
}

pub(crate) struct Driver {
    pub vendor: String,
    pub renderer: String,
    pub version_string: String,
    pub version: Version,
    pub extensions: HashSet<String>,
}

impl Driver {
    /// WebGL's names lack the "GL_" prefix.
    pub fn has_any(&self, extensions: &[&str]) -> bool {
        extensions.iter().any(|name| self.extensions.contains(*name))
    }
}
