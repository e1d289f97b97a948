//! The file's default pose: its nodes' transforms, its morph weights and its joints.
//!
//! A mesh's stored positions are not what a viewer shows. They are first morphed, and then placed either
//! by the mesh's node or, if it has a skin, by its joints alone.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gltf::mesh::Semantic;
use gltf::{Accessor, Document, Primitive, Skin};

use super::accessors::{Buffers, Integers, check_count};
use super::instancing::Copies;
use super::schema::Details;
use crate::error::{Result, invalid};
use crate::mesh::{Node, normal_matrix};

const MAX_BIND_MATRICES: usize = 1 << 16;

/// The file's default scene.
pub(super) struct Scene<'a> {
    document: &'a Document,
    details: &'a Details,
    /// In the file's order.
    pub instances: Vec<Instance<'a>>,
    /// The scene's nodes, each parent before its children.
    pub nodes: Vec<Node>,
    /// Each node's transform to the world, by its index in the file. `None` until the node is visited.
    matrices: Vec<Option<Mat4>>,
}

/// A mesh as one node shows it. In a file with no nodes in any scene, each mesh is shown once, by no node.
pub(super) struct Instance<'a> {
    pub mesh: gltf::Mesh<'a>,
    pub node: Option<gltf::Node<'a>>,
    /// The node's index in [`Scene::nodes`].
    pub scene_node: Option<usize>,
    pub copies: Copies<'a>,
}

/// A primitive's vertices in the pose.
pub(super) struct Posed {
    pub positions: Vec<[f32; 3]>,
    /// Empty if the file has none.
    pub normals: Vec<[f32; 3]>,
    /// Whether the transform turns the triangles over.
    pub is_mirrored: bool,
}

/// Where a tree of nodes is.
#[derive(Clone, Copy, PartialEq)]
enum Tree {
    InScene,
    /// It shows nothing, but its nodes may be joints.
    OutsideScene,
}

/// A node that is still to be visited.
struct Visit<'a> {
    node: gltf::Node<'a>,
    parent_matrix: Mat4,
    /// An index in [`Scene::nodes`].
    parent: Option<usize>,
    /// Whether all nodes above it are visible.
    is_visible: bool,
}

impl<'a> Instance<'a> {
    pub fn skin(&self) -> Option<Skin<'a>> {
        self.node.as_ref()?.skin()
    }

    fn morph_weights(&self) -> &[f32] {
        let own = self.node.as_ref().and_then(gltf::Node::weights);
        own.or(self.mesh.weights()).unwrap_or_default()
    }
}

impl<'a> Scene<'a> {
    pub fn of(document: &'a Document, details: &'a Details) -> Result<Self> {
        let node_count = document.nodes().len();
        let matrices = vec![None; node_count];
        let mut scene =
            Self { document, details, instances: Vec::new(), nodes: Vec::new(), matrices };
        // Blender exports every scene of its file, and the one that was open may be empty.
        let mut candidates = document.default_scene().into_iter().chain(document.scenes());
        let Some(default) = candidates.find(|scene| scene.nodes().len() > 0) else {
            let instance =
                |mesh| Instance { mesh, node: None, scene_node: None, copies: Copies::default() };
            scene.instances = document.meshes().map(instance).collect();
            return Ok(scene);
        };
        for root in default.nodes() {
            scene.walk(root, Tree::InScene)?;
        }
        let mut is_child = vec![false; node_count];
        for child in document.nodes().flat_map(|node| node.children()) {
            is_child[child.index()] = true;
        }
        for root in document.nodes().filter(|node| !is_child[node.index()]) {
            scene.walk(root, Tree::OutsideScene)?;
        }
        Ok(scene)
    }

    /// Visits a tree depth first. It keeps its own stack, since a file can nest nodes without end.
    fn walk(&mut self, root: gltf::Node<'a>, tree: Tree) -> Result<()> {
        let mut stack = vec![Visit {
            node: root,
            parent_matrix: Mat4::IDENTITY,
            parent: None,
            is_visible: true,
        }];
        while let Some(Visit { node, parent_matrix, parent, is_visible }) = stack.pop() {
            let index = node.index();
            if self.matrices[index].is_some() {
                if tree == Tree::OutsideScene {
                    continue;
                }
                return Err(invalid!("node {index} has two parents, or is its own ancestor"));
            }
            let matrix = parent_matrix * Mat4::from_cols_array_2d(&node.transform().matrix());
            self.matrices[index] = Some(matrix);

            let details = &self.details.nodes[index];
            let is_visible = is_visible && details.extensions.visibility.visible != Some(false);
            let scene_node = Some(self.nodes.len());
            let first_child = stack.len();
            for child in node.children() {
                stack.push(Visit {
                    node: child,
                    parent_matrix: matrix,
                    parent: scene_node,
                    is_visible,
                });
            }
            // The first child must come off the stack first.
            stack[first_child..].reverse();

            if tree == Tree::InScene {
                let name = node.name().map_or_else(|| format!("node {index}").into(), Arc::from);
                self.nodes.push(Node { name, parent });
                if let Some(mesh) = node.mesh().filter(|_| is_visible) {
                    let copies = Copies::of(self.document, details)?;
                    self.instances.push(Instance { mesh, node: Some(node), scene_node, copies });
                }
            }
        }
        Ok(())
    }

    /// Reads a primitive's vertices, and moves them into the pose. `placement` is that of one of the node's copies.
    pub fn pose(
        &self,
        buffers: &Buffers,
        instance: &Instance,
        placement: Mat4,
        primitive: &Primitive,
    ) -> Result<Posed> {
        let accessor = primitive.get(&Semantic::Positions);
        let accessor = accessor.ok_or_else(|| invalid!("it has no positions"))?;
        let mut positions = buffers.floats("positions", &accessor)?;
        let mut normals = Vec::new();
        if let Some(accessor) = primitive.get(&Semantic::Normals) {
            check_count("normals", &accessor, positions.len())?;
            normals = buffers.floats("normals", &accessor)?;
        }
        for (target, &weight) in primitive.morph_targets().zip(instance.morph_weights()) {
            morph(buffers, &mut positions, target.positions(), weight)?;
            morph(buffers, &mut normals, target.normals(), weight)?;
        }

        let node_matrix =
            instance.node.as_ref().map_or(Mat4::IDENTITY, |node| self.matrix_of(node)) * placement;
        let mut skinned = match instance.skin() {
            Some(skin) => Some(self.skin_matrices(buffers, &skin, primitive, positions.len())?),
            None => None,
        };
        for matrix in skinned.iter_mut().flatten() {
            *matrix = placement * *matrix;
        }
        let matrix_of = |vertex: usize| skinned.as_ref().map_or(node_matrix, |all| all[vertex]);
        for (vertex, position) in positions.iter_mut().enumerate() {
            *position = matrix_of(vertex).transform_point3(Vec3::from(*position)).into();
        }
        let node_normal_matrix = normal_matrix(node_matrix);
        for (vertex, normal) in normals.iter_mut().enumerate() {
            let matrix =
                skinned.as_ref().map_or(node_normal_matrix, |all| normal_matrix(all[vertex]));
            *normal = (matrix * Vec3::from(*normal)).normalize_or_zero().into();
        }
        let is_mirrored = !positions.is_empty() && matrix_of(0).determinant() < 0.0;
        Ok(Posed { positions, normals, is_mirrored })
    }

    fn matrix_of(&self, node: &gltf::Node) -> Mat4 {
        self.matrices[node.index()].unwrap_or(Mat4::IDENTITY)
    }

    /// Each joint's transform from the bind pose to the world.
    fn joint_matrices(&self, buffers: &Buffers, skin: &Skin) -> Result<Vec<Mat4>> {
        let mut joints: Vec<_> = skin.joints().map(|joint| self.matrix_of(&joint)).collect();
        let Some(accessor) = skin.inverse_bind_matrices() else { return Ok(joints) };
        if !(joints.len()..=MAX_BIND_MATRICES).contains(&accessor.count()) {
            return Err(invalid!(
                "its skin has {} joints and {} bind matrices",
                joints.len(),
                accessor.count()
            ));
        }
        let inverses = buffers.floats::<16>("bind matrices", &accessor)?;
        for (joint, inverse) in joints.iter_mut().zip(inverses) {
            *joint *= Mat4::from_cols_array(&inverse);
        }
        Ok(joints)
    }

    /// Each vertex's blend of its joints' matrices.
    fn skin_matrices(
        &self,
        buffers: &Buffers,
        skin: &Skin,
        primitive: &Primitive,
        vertex_count: usize,
    ) -> Result<Vec<Mat4>> {
        let joints = self.joint_matrices(buffers, skin)?;
        let mut sums = vec![Mat4::ZERO; vertex_count];
        // Each set of attributes gives a vertex four more joints.
        for set in 0.. {
            let Some(indices) = primitive.get(&Semantic::Joints(set)) else { break };
            let Some(weights) = primitive.get(&Semantic::Weights(set)) else { break };
            check_count("joints", &indices, vertex_count)?;
            let indices = buffers.indices::<4>("joints", &indices)?;
            check_count("weights", &weights, vertex_count)?;
            let weights = buffers.floats_as::<4>("weights", &weights, Integers::Normalized)?;
            for (vertex, sum) in sums.iter_mut().enumerate() {
                for (index, weight) in indices[vertex].into_iter().zip(weights[vertex]) {
                    if weight == 0.0 {
                        continue;
                    }
                    let Some(joint) = joints.get(index as usize) else {
                        let count = joints.len();
                        return Err(invalid!("bad index {index}: its skin has {count} joints"));
                    };
                    *sum += *joint * weight;
                }
            }
        }
        for sum in &mut sums {
            // In a weighted sum of affine matrices, this corner is the sum of the weights. It should be 1.
            let total_weight = sum.w_axis.w;
            *sum = if total_weight > 0.0 { *sum / total_weight } else { Mat4::IDENTITY };
        }
        Ok(sums)
    }
}

/// Adds one morph target's offsets to positions or normals.
fn morph(
    buffers: &Buffers,
    values: &mut [[f32; 3]],
    offsets: Option<Accessor>,
    weight: f32,
) -> Result<()> {
    let Some(offsets) = offsets else { return Ok(()) };
    if weight == 0.0 || values.is_empty() {
        return Ok(());
    }
    check_count("morph targets", &offsets, values.len())?;
    for (value, offset) in values.iter_mut().zip(buffers.floats::<3>("morph targets", &offsets)?) {
        *value = (Vec3::from(*value) + Vec3::from(offset) * weight).into();
    }
    Ok(())
}
