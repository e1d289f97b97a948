//! Refuses a model that would take too much memory or time, from what it declares.
//!
//! A file's size says little: a few kilobytes can show one mesh at thousands of nodes, or declare
//! billions of vertices that have no buffer. So the sizes are added up before any vertex is read.

use std::num::Saturating;

use gltf::Accessor;
use gltf::mesh::{Mode, Semantic};

use super::pose::Scene;
use crate::error::{Result, invalid};
use crate::files::neighbors::check_geometry;

/// Of vertices times their attributes and morph targets, and of joints.
const MAX_VALUES: usize = 64 << 20;
/// How many more vertices and indices a model may have than its buffers have bytes.
const MAX_REPEATED: usize = 4 << 20;
/// What even an empty primitive costs, counted in vertices.
const PRIMITIVE_OVERHEAD: usize = 16;

/// `buffer_bytes` is the size of all the file's buffers.
pub(super) fn check_sizes(scene: &Scene, buffer_bytes: usize) -> Result<()> {
    // An accessor that claims more than is stored is damaged. Reading it gives the better error.
    let count_of = |accessor: Accessor| match accessor.view() {
        Some(_) => accessor.count().min(buffer_bytes),
        None => accessor.count().min(u32::MAX as usize),
    };
    let mut vertices = Saturating(0);
    let mut triangles = Saturating(0);
    let mut vertices_and_indices = Saturating(0);
    let mut values = Saturating(0);
    for instance in &scene.instances {
        let joint_values = instance.skin().map_or(0, |skin| {
            let bind_matrices = skin.inverse_bind_matrices().map_or(0, count_of);
            bind_matrices.saturating_add(skin.joints().count())
        });
        for primitive in instance.mesh.primitives() {
            let vertex_count = primitive.get(&Semantic::Positions).map_or(0, count_of);
            let index_count = primitive.indices().map(count_of);
            let corners = index_count.unwrap_or(vertex_count);
            let values_per_vertex = primitive.attributes().len() + primitive.morph_targets().len();

            vertices += vertex_count;
            triangles += if primitive.mode() == Mode::Triangles { corners / 3 } else { corners };
            vertices_and_indices += vertex_count;
            vertices_and_indices += index_count.unwrap_or(0);
            vertices_and_indices += PRIMITIVE_OVERHEAD;
            values += vertex_count.saturating_mul(values_per_vertex);
            values += joint_values;

            if vertices_and_indices > Saturating(buffer_bytes + MAX_REPEATED) {
                return Err(invalid!(
                    "its nodes repeat more than 4 Mi vertices and indices; export the mesh once, and \
                     draw it as many objects"
                ));
            }
            if values > Saturating(MAX_VALUES) {
                return Err(invalid!(
                    "its attributes, morph targets and joints pass 64 Mi values; export it with fewer"
                ));
            }
        }
    }
    let Saturating(vertices) = vertices;
    let Saturating(triangles) = triangles;
    check_geometry(vertices, triangles)
}
