//! The file's default pose: its nodes' transforms, its morph weights and its joints.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gltf::mesh::Semantic;
use gltf::{Accessor, Document, Primitive};

use super::accessors::Buffers;
use crate::error::{Result, invalid};
use crate::mesh::{Node, normal_matrix};

/// A mesh, and the node that shows it, with that node's place in the scene's names.
pub(super) type Shown<'a> = (gltf::Mesh<'a>, Option<(gltf::Node<'a>, usize)>);

#[derive(Default)]
pub(super) struct Scene<'a> {
    /// In the file's order.
    pub shown: Vec<Shown<'a>>,
    pub names: Vec<Node>,
    /// Each node's transform to the world, by its index.
    matrices: Vec<Option<Mat4>>,
}

impl<'a> Scene<'a> {
    pub fn of(document: &'a Document) -> Result<Self> {
        let mut scene = Self { matrices: vec![None; document.nodes().len()], ..Self::default() };
        let Some(default) = document.default_scene().or_else(|| document.scenes().next()) else {
            return Ok(Self {
                shown: document.meshes().map(|mesh| (mesh, None)).collect(),
                ..scene
            });
        };
        default.nodes().try_for_each(|root| scene.walk(root, true))?;
        // Joints may be outside the scene.
        let mut is_child = vec![false; document.nodes().len()];
        document
            .nodes()
            .flat_map(|node| node.children())
            .for_each(|child| is_child[child.index()] = true);
        for root in document.nodes().filter(|node| !is_child[node.index()]) {
            if scene.matrices[root.index()].is_none() {
                scene.walk(root, false)?;
            }
        }
        Ok(scene)
    }

    fn walk(&mut self, root: gltf::Node<'a>, is_shown: bool) -> Result<()> {
        let mut waiting = vec![(root, Mat4::IDENTITY, None)];
        while let Some((node, above, parent)) = waiting.pop() {
            let matrix = above * Mat4::from_cols_array_2d(&node.transform().matrix());
            match (self.matrices[node.index()], is_shown) {
                (Some(_), true) => {
                    return Err(invalid!(
                        "node {} has two parents, or is its own ancestor",
                        node.index()
                    ));
                }
                (Some(_), false) => continue,
                (None, _) => self.matrices[node.index()] = Some(matrix),
            }
            let (place, first_child) = (self.names.len(), waiting.len());
            waiting.extend(node.children().map(|child| (child, matrix, Some(place))));
            waiting[first_child..].reverse();
            if is_shown {
                let name =
                    node.name().map_or_else(|| format!("node {}", node.index()).into(), Arc::from);
                self.names.push(Node { name, parent });
                self.shown.extend(node.mesh().map(|mesh| (mesh, Some((node, place)))));
            }
        }
        Ok(())
    }

    /// Moves a primitive's vertices into the pose. Returns whether that mirrors it.
    pub fn pose(
        &self,
        buffers: &Buffers,
        (mesh, node): &Shown,
        primitive: &Primitive,
        [positions, normals]: [&mut [[f32; 3]]; 2],
    ) -> Result<bool> {
        let node = node.as_ref().map(|node| &node.0);
        let weights = node.and_then(gltf::Node::weights).or(mesh.weights()).unwrap_or_default();
        for (target, &weight) in
            primitive.morph_targets().zip(weights).filter(|target| *target.1 != 0.0)
        {
            for (values, accessor) in
                [(&mut *positions, target.positions()), (&mut *normals, target.normals())]
            {
                let Some(accessor) = accessor.filter(|_| !values.is_empty()) else { continue };
                let moves = buffers.floats::<3>(
                    "morph targets",
                    one_for_each("morph targets", &accessor, values.len())?,
                )?;
                values.iter_mut().zip(moves).for_each(|(value, by)| {
                    *value = (Vec3::from(*value) + Vec3::from(by) * weight).into()
                });
            }
        }
        let own = node.and_then(|node| self.matrices[node.index()]).unwrap_or(Mat4::IDENTITY);
        // A skinned mesh is placed by its joints alone.
        let skin = node.and_then(gltf::Node::skin);
        let skinned = skin
            .as_ref()
            .map(|skin| self.skinned(buffers, skin, primitive, positions.len()))
            .transpose()?;
        let matrix_of = |vertex: usize| skinned.as_ref().map_or(own, |matrices| matrices[vertex]);
        for (vertex, position) in positions.iter_mut().enumerate() {
            *position = matrix_of(vertex).transform_point3((*position).into()).into();
        }
        let turn = normal_matrix(own);
        for (vertex, normal) in normals.iter_mut().enumerate() {
            let turn = if skinned.is_some() { normal_matrix(matrix_of(vertex)) } else { turn };
            *normal = (turn * Vec3::from(*normal)).normalize_or_zero().into();
        }
        Ok(!positions.is_empty() && matrix_of(0).determinant() < 0.0)
    }

    /// Each vertex's blend of its joints' matrices.
    fn skinned(
        &self,
        buffers: &Buffers,
        skin: &gltf::Skin,
        primitive: &Primitive,
        count: usize,
    ) -> Result<Vec<Mat4>> {
        let mut joints: Vec<_> = skin
            .joints()
            .map(|joint| self.matrices[joint.index()].unwrap_or(Mat4::IDENTITY))
            .collect();
        if let Some(accessor) = skin.inverse_bind_matrices() {
            if !(joints.len()..=1 << 16).contains(&accessor.count()) {
                return Err(invalid!(
                    "its skin has {} joints and {} bind matrices",
                    joints.len(),
                    accessor.count()
                ));
            }
            let inverses = buffers.floats::<16>("bind matrices", &accessor)?;
            joints
                .iter_mut()
                .zip(inverses)
                .for_each(|(joint, inverse)| *joint *= Mat4::from_cols_array(&inverse));
        }
        let mut sums = vec![Mat4::ZERO; count];
        let sets = (0..).map_while(|set| {
            primitive.get(&Semantic::Joints(set)).zip(primitive.get(&Semantic::Weights(set)))
        });
        for (numbers, weights) in sets {
            let numbers =
                buffers.indices::<4>("joints", one_for_each("joints", &numbers, count)?)?;
            let weights =
                buffers.scaled::<4>("weights", one_for_each("weights", &weights, count)?, true)?;
            for ((sum, numbers), weights) in sums.iter_mut().zip(numbers).zip(weights) {
                for (number, weight) in
                    numbers.into_iter().zip(weights).filter(|joint| joint.1 != 0.0)
                {
                    let joint = joints.get(number as usize).ok_or_else(|| {
                        invalid!("bad index {number}: its skin has {} joints", joints.len())
                    })?;
                    *sum += *joint * weight;
                }
            }
        }
        // The corner of a sum of affine matrices is the sum of their weights, which should have been 1.
        sums.iter_mut().for_each(|sum| {
            *sum = if sum.w_axis.w > 0.0 { *sum / sum.w_axis.w } else { Mat4::IDENTITY }
        });
        Ok(sums)
    }
}

pub(super) fn one_for_each<'a, 'b>(
    what: &str,
    accessor: &'a Accessor<'b>,
    vertices: usize,
) -> Result<&'a Accessor<'b>> {
    let count = accessor.count();
    (count == vertices)
        .then_some(accessor)
        .ok_or_else(|| invalid!("the mesh has {vertices} vertices but {count} {what}"))
}
