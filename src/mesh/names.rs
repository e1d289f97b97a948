//! What a file calls the pieces of a model, and where their vertices came from.

use std::collections::HashSet;
use std::sync::Arc;

use super::Mesh;
use crate::error::{Error, Result, invalid};

/// A node of glTF, or an object or group of OBJ. A parent comes before its children.
#[derive(Clone)]
pub(crate) struct Node {
    pub name: Arc<str>,
    pub parent: Option<usize>,
}

/// What is known of a piece.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Label {
    /// A place in the mesh's nodes.
    pub node: Option<usize>,
    pub material: Option<Arc<str>>,
    /// Of its first vertex.
    pub source: SourceVertex,
}

/// Where a baked vertex came from, so that a host can carry over its joints and weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceVertex {
    /// In glTF, the index of the node, if the file has a scene.
    pub node: Option<usize>,
    /// In glTF, the indices of the mesh and of its primitive.
    pub primitive: Option<[usize; 2]>,
    /// The vertex's index in that primitive, or else in the [`Mesh`] as it was loaded or built.
    pub vertex: usize,
}

/// For each node, whether it or one above it has one of these names.
pub(super) fn nodes_under(nodes: &[Node], names: &[&str]) -> Result<Vec<bool>> {
    let known: HashSet<_> = nodes.iter().map(|node| &*node.name).collect();
    let missing: Vec<_> =
        names.iter().filter(|name| !known.contains(*name)).map(|&name| name.into()).collect();
    if !missing.is_empty() {
        return Err(Error::unknown("node", missing, nodes.iter().map(|node| &*node.name)));
    }
    let mut is_under: Vec<bool> = Vec::with_capacity(nodes.len());
    for node in nodes {
        is_under.push(
            names.contains(&&*node.name) || node.parent.is_some_and(|parent| is_under[parent]),
        );
    }
    Ok(is_under)
}

pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|&name| seen.insert(name)).collect()
}

impl Mesh {
    /// The names of the nodes that have triangles, in the file's order. In OBJ they are its objects and groups.
    pub fn node_names(&self) -> Vec<&str> {
        distinct(self.pieces.iter().filter_map(|piece| Some(&*self.nodes[piece.label.node?].name)))
    }

    /// The names of the materials, in the order of first use.
    pub fn material_names(&self) -> Vec<&str> {
        distinct(self.pieces.iter().filter_map(|piece| piece.label.material.as_deref()))
    }

    /// The mesh with only these nodes, and those below them.
    ///
    /// # Errors
    /// If there is no such node, or no triangle would be left.
    pub fn keep_nodes(&self, names: &[&str]) -> Result<Self> {
        self.filter_nodes(names, true)
    }

    /// The mesh without these nodes, and those below them.
    ///
    /// # Errors
    /// As [`keep_nodes`](Self::keep_nodes).
    pub fn drop_nodes(&self, names: &[&str]) -> Result<Self> {
        self.filter_nodes(names, false)
    }

    fn filter_nodes(&self, names: &[&str], keeps: bool) -> Result<Self> {
        let is_named = nodes_under(&self.nodes, names)?;
        let (positions, normals, uvs, colors, indices, pieces) = Default::default();
        let mut kept =
            Self { positions, normals, uvs, colors, indices, pieces, nodes: self.nodes.clone() };
        for piece in self
            .pieces
            .iter()
            .filter(|piece| piece.label.node.is_some_and(|node| is_named[node]) == keeps)
        {
            let (first_vertex, first_index, old) =
                (kept.positions.len(), kept.indices.len(), &piece.vertices);
            let renumber = |index: &u32| index - (old.start - first_vertex) as u32;
            kept.indices.extend(self.indices[piece.indices.clone()].iter().map(renumber));
            kept.positions.extend(&self.positions[old.clone()]);
            kept.normals.extend(&self.normals[old.clone()]);
            kept.uvs.extend(&self.uvs[old.clone()]);
            kept.colors.extend(&self.colors[old.clone()]);
            let (vertices, indices) =
                (first_vertex..kept.positions.len(), first_index..kept.indices.len());
            kept.pieces.push(super::source::Piece { vertices, indices, ..piece.clone() });
        }
        if kept.pieces.is_empty() {
            Err(invalid!("that would leave the mesh no triangles"))
        } else {
            Ok(kept)
        }
    }
}
