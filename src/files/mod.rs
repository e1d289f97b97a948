//! Reads artists' files, each format behind a feature.
//!
//! A `load_` function takes a path. A `decode_` function takes bytes, with a name for error
//! messages. All errors are [`Error::File`], with the name, the line where there is one, and the cause.
//!
//! | Feature | Formats |
//! |---|---|
//! | `image` (default) | PNG, GIF, BMP |
//! | `palette-files` | GIMP, JASC, RIFF, Lospec hex, Paint.NET, Photoshop ACT, images |
//! | `frame-lists` | Aseprite and TexturePacker JSON |
//! | `obj`, `gltf` | OBJ with MTL; glTF and GLB. Either adds JPEG, which models use for textures |

#[cfg(feature = "frame-lists")]
mod frames;
#[cfg(feature = "gltf")]
mod gltf;
mod images;
#[cfg(any(feature = "obj", feature = "gltf"))]
mod models;
#[cfg(any(feature = "obj", feature = "gltf"))]
mod neighbors;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "palette-files")]
mod palettes;

use std::fmt::Display;
use std::io;

#[cfg(feature = "frame-lists")]
pub use frames::{FrameList, decode_frame_list, load_frame_list};
pub use images::{decode_image, encode_png, load_image, load_sheet, save_png};
#[cfg(any(feature = "obj", feature = "gltf"))]
pub use models::{decode_mesh, load_mesh};
#[cfg(feature = "palette-files")]
pub use palettes::{decode_palette, load_palette};

use crate::error::Error;

impl Error {
    /// Names the file at fault, unless the error has one.
    fn in_file(self, name: impl Display) -> Self {
        match self {
            Self::File { name: known, line, cause } if known.is_empty() => {
                Self::File { name: name.to_string(), line, cause }
            }
            named @ Self::File { .. } => named,
            cause => Self::File { name: name.to_string(), line: None, cause: cause.into() },
        }
    }

    /// Notes the line. `in_file` adds the name.
    #[cfg(any(
        feature = "palette-files",
        feature = "frame-lists",
        feature = "obj",
        feature = "gltf"
    ))]
    fn at_line(self, line: usize) -> Self {
        Self::File { name: String::new(), line: Some(line), cause: self.into() }
    }

    fn from_io(error: io::Error) -> Self {
        Self::Io { kind: error.kind(), message: error.to_string() }
    }
}

/// UTF-8, or what a byte order mark says. A stray byte becomes U+FFFD.
#[cfg(any(feature = "palette-files", feature = "frame-lists", feature = "obj", feature = "gltf"))]
fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The size limit of a kind of file, in MiB.
#[cfg(any(feature = "palette-files", feature = "frame-lists"))]
#[derive(Clone, Copy)]
struct Limit(&'static str, usize);

#[cfg(any(feature = "palette-files", feature = "frame-lists"))]
impl Limit {
    /// Reads one byte past the limit at most, which is enough for `check` to refuse it.
    fn read(self, path: &std::path::Path) -> crate::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| {
                io::Read::read_to_end(
                    &mut io::Read::take(file, (self.1 << 20) as u64 + 1),
                    &mut bytes,
                )
            })
            .map_err(|error| Error::from_io(error).in_file(path.display()))?;
        Ok(bytes)
    }

    fn check(self, bytes: &[u8]) -> crate::Result<()> {
        let Self(kind, mebibytes) = self;
        if bytes.len() > mebibytes << 20 {
            return Err(crate::error::invalid!(
                "a {kind} may be at most {mebibytes} MiB; is this the right file?"
            ));
        }
        Ok(())
    }
}
