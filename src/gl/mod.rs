//! The only code that touches GL.
//!
//! Every `unsafe` block here rests on one promise, which the user makes to the renderer's
//! constructor: its context is current on every call. The SAFETY comments say "current" for that,
//! and add whatever else a block needs.

mod attributes;
mod batches;
mod buffer;
mod capabilities;
mod device;
pub(crate) mod driver;
mod guard;
#[cfg(feature = "mesh")]
mod instances;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod loader;
#[cfg(feature = "mesh")]
mod meshes;
mod options;
mod pass;
mod pipeline;
mod plan;
#[cfg_attr(target_family = "wasm", path = "web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod platform;
mod programs;
mod queries;
mod renderer;
mod report;
mod sprites;
mod state;
mod textures;
mod uniforms;
mod variant;
mod workarounds;

pub use options::RendererOptions;
pub use pass::{Depth, Filter, Pass};
pub use platform::TextureName;
pub use renderer::Renderer;
pub use report::Report;
