//! Refuses a model that would take too much memory or time, from what it declares.
//!
//! A file's size says little: a few kilobytes can show one mesh at thousands of nodes, or declare
//! billions of vertices or instances that have no buffer. So the sizes are added up before any vertex is read.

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
/// Of meshes at nodes and their instances: as many as the JSON could have nodes.
const MAX_COPIES: usize = 1 << 19;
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
    let mut all_copies = Saturating(0);
    for instance in &scene.instances {
        let joint_values = instance.skin().map_or(0, |skin| {
            let bind_matrices = skin.inverse_bind_matrices().map_or(0, count_of);
            bind_matrices.saturating_add(skin.joints().count())
        });
        let copies = Saturating(instance.copies.count());
        for primitive in instance.mesh.primitives() {
            let vertex_count = primitive.get(&Semantic::Positions).map_or(0, count_of);
            let index_count = primitive.indices().map(count_of);
            let corners = index_count.unwrap_or(vertex_count);
            let triangle_count =
                if primitive.mode() == Mode::Triangles { corners / 3 } else { corners };
            let values_per_vertex = primitive.attributes().len() + primitive.morph_targets().len();
            let in_all_copies = |count: usize| Saturating(count) * copies;

            vertices += in_all_copies(vertex_count);
            triangles += in_all_copies(triangle_count);
            vertices_and_indices += in_all_copies(vertex_count);
            vertices_and_indices += in_all_copies(index_count.unwrap_or(0));
            vertices_and_indices += in_all_copies(PRIMITIVE_OVERHEAD);
            values += in_all_copies(vertex_count.saturating_mul(values_per_vertex));
            values += in_all_copies(joint_values);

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
        all_copies += copies;
        if all_copies > Saturating(MAX_COPIES) {
            return Err(invalid!(
                "it has more than 512 Ki instances; export the mesh once, and draw it as many objects"
            ));
        }
    }
    let Saturating(vertices) = vertices;
    let Saturating(triangles) = triangles;
    check_geometry(vertices, triangles)
}
