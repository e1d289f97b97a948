//! Low-poly meshes that take their colors from a small texture.
//!
//! | To get | Make | Store it with |
//! |---|---|---|
//! | many colorings of one model, by row | [`Mesh::bake`] | [`Store::add_baked_mesh`] |
//! | colors as UVs on one shared texture | [`BakedMesh::remap`] | [`Store::add_uv_mesh`] |
//! | up to three gradients on a gray texture | a [`Mesh`] | [`Store::add_gradient_mesh`] |
//!
//! Draw them as [`Object`]s with [`Renderer::draw_meshes`](crate::Renderer::draw_meshes). Baking and
//! remapping need no GL, so other engines can use their results.
//!
//! [`Store::add_baked_mesh`]: crate::Store::add_baked_mesh
//! [`Store::add_uv_mesh`]: crate::Store::add_uv_mesh
//! [`Store::add_gradient_mesh`]: crate::Store::add_gradient_mesh

mod baked;
mod master;
mod names;
mod parts;
mod shading;
mod source;
mod swatches;

pub(crate) use baked::check_part_count;
pub use baked::{BakedMesh, MeshPart};
pub(crate) use master::master_texel;
pub use master::{UvMesh, master_texture};
pub use names::SourceVertex;
#[cfg(any(feature = "obj", feature = "gltf"))]
pub(crate) use names::{Label, Node};
pub(crate) use shading::shaded;
#[cfg(any(feature = "obj", feature = "gltf"))]
pub(crate) use source::Material;
pub use source::Mesh;
pub(crate) use source::bounds_of;
pub(crate) use source::normal_matrix;

pub use crate::batch::Object;
pub use crate::store::MeshId;
