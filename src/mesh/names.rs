//! What a file calls the pieces of a model, and where their vertices came from.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::Mesh;
use super::source::Piece;
use crate::error::{Error, Result, invalid};

/// A node of glTF, or an object or group of OBJ. A parent comes before its children.
#[derive(Clone)]
pub(crate) struct Node {
    pub name: Arc<str>,
    pub parent: Option<usize>,
}

/// What its file says of a piece.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Label {
    /// A place in the mesh's nodes.
    pub node: Option<usize>,
    pub material: Option<Arc<str>>,
    /// Of its first vertex.
    pub source: SourceVertex,
}

impl Label {
    /// Whether its node is one of those that `nodes_under` found.
    pub(super) fn is_in(&self, is_under: &[bool]) -> bool {
        self.node.is_some_and(|node| is_under[node])
    }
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
    // There may be very many nodes and few names, so only the names are indexed.
    let mut is_found: BTreeMap<_, _> = names.iter().map(|&name| (name, false)).collect();
    let mut is_under: Vec<bool> = Vec::with_capacity(nodes.len());
    for node in nodes {
        if let Some(is_found) = is_found.get_mut(&*node.name) {
            *is_found = true;
            is_under.push(true);
        } else {
            is_under.push(node.parent.is_some_and(|parent| is_under[parent]));
        }
    }
    let missing: Vec<_> =
        names.iter().filter(|&name| !is_found[name]).map(|&name| name.into()).collect();
    if !missing.is_empty() {
        return Err(Error::unknown("node", missing, nodes.iter().map(|node| &*node.name)));
    }
    Ok(is_under)
}

/// Each name once, in the order of first use.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let mut distinct = Vec::new();
    for name in names {
        let is_new = seen.insert(name);
        if is_new {
            distinct.push(name);
        }
    }
    distinct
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
        let is_named = nodes_under(&self.nodes, names)?;
        self.only_pieces(|piece| piece.label.is_in(&is_named))
    }

    /// The mesh without these nodes, and those below them.
    ///
    /// # Errors
    /// As [`keep_nodes`](Self::keep_nodes).
    pub fn drop_nodes(&self, names: &[&str]) -> Result<Self> {
        let is_named = nodes_under(&self.nodes, names)?;
        self.only_pieces(|piece| !piece.label.is_in(&is_named))
    }

    pub(super) fn only_pieces(&self, is_kept: impl Fn(&Piece) -> bool) -> Result<Self> {
        let mut kept = Self {
            positions: Vec::new(),
            normals: Vec::new(),
            uvs: Vec::new(),
            colors: Vec::new(),
            indices: Vec::new(),
            pieces: Vec::new(),
            nodes: self.nodes.clone(),
            left_out: self.left_out.clone(),
        };
        for piece in self.pieces.iter().filter(|piece| is_kept(piece)) {
            kept.copy_piece(self, piece);
        }
        if kept.pieces.is_empty() {
            return Err(invalid!("that would leave the mesh no triangles"));
        }
        Ok(kept)
    }

    /// Appends a piece of `source`, which has the same nodes.
    fn copy_piece(&mut self, source: &Self, piece: &Piece) {
        let first_vertex = self.positions.len();
        let first_index = self.indices.len();
        let renumber = |&index: &u32| index - piece.vertices.start as u32 + first_vertex as u32;
        self.indices.extend(source.indices[piece.indices.clone()].iter().map(renumber));
        self.positions.extend(&source.positions[piece.vertices.clone()]);
        self.normals.extend(&source.normals[piece.vertices.clone()]);
        self.uvs.extend(&source.uvs[piece.vertices.clone()]);
        self.colors.extend(&source.colors[piece.vertices.clone()]);
        self.pieces.push(Piece {
            vertices: first_vertex..self.positions.len(),
            indices: first_index..self.indices.len(),
            ..piece.clone()
        });
    }
}
