//! A baked mesh's parts, by name, and edits to them.

use super::BakedMesh;
use super::names::{Label, distinct, nodes_under};
use crate::error::{Error, Result, invalid};

impl BakedMesh {
    /// The names of the nodes that a part's triangles are in.
    pub fn part_nodes(&self, part: usize) -> Vec<&str> {
        distinct(self.labels_of(part).filter_map(|label| Some(&*self.nodes[label.node?].name)))
    }

    /// The names of the materials that a part's triangles have.
    pub fn part_materials(&self, part: usize) -> Vec<&str> {
        distinct(self.labels_of(part).filter_map(|label| label.material.as_deref()))
    }

    /// Makes these parts one. It takes the lowest of their numbers, and later parts move up.
    ///
    /// # Errors
    /// If there is no such part.
    pub fn merge_parts(&mut self, parts: &[usize]) -> Result<()> {
        parts.iter().try_for_each(|&part| self.check_part(part))?;
        let Some(&lowest) = parts.iter().min() else { return Ok(()) };
        let stays = |part: &usize| *part == lowest || !parts.contains(part);
        let kept: Vec<_> = (0..self.parts.len()).filter(stays).collect();
        for part in &mut self.vertex_parts {
            *part = kept.binary_search(&(*part as usize)).unwrap_or(lowest) as u32;
        }
        self.parts = kept.iter().map(|&part| self.parts[part]).collect();
        self.first_numbers = kept.iter().map(|&part| self.first_numbers[part]).collect();
        self.describe_parts();
        Ok(())
    }

    /// Moves what a part has in a node, or below it, to a new last part, so that two things of one color
    /// can differ. Returns that part's number, or `part` if all of it is in the node.
    ///
    /// # Errors
    /// If there is no such part or node, or none of the part is in the node.
    pub fn split_part(&mut self, part: usize, node: &str) -> Result<usize> {
        self.check_part(part)?;
        let is_chosen = self.pieces_in(Some(node), None)?;
        let new = self.split(&is_chosen, |own, _| own == part).pop();
        new.ok_or_else(|| {
            invalid!("part {part} is not in the node {node:?}, but in {:?}", self.part_nodes(part))
        })
    }

    /// Removes a part's triangles. All parts keep their numbers.
    ///
    /// # Errors
    /// If there is no such part, or no triangle would be left.
    pub fn hide_part(&mut self, part: usize) -> Result<()> {
        self.check_part(part)?;
        if self.parts[part].triangles * 3 == self.indices.len() {
            return Err(invalid!("hiding part {part} would leave the mesh no triangles"));
        }
        // A triangle's vertices are all of one part.
        self.indices.retain(|&vertex| self.vertex_parts[vertex as usize] as usize != part);
        self.parts[part].triangles = 0;
        Ok(())
    }

    fn check_part(&self, index: usize) -> Result<()> {
        let count = self.parts.len();
        (index < count).then_some(()).ok_or(Error::OutOfRange { kind: "part", index, count })
    }

    /// The part and the piece of each run of triangles.
    fn runs(&self) -> impl Iterator<Item = (usize, usize)> {
        let place = |vertex: u32| {
            (
                self.vertex_parts[vertex as usize] as usize,
                self.origins[vertex as usize].piece as usize,
            )
        };
        self.indices.chunk_by(move |&a, &b| place(a) == place(b)).map(move |run| place(run[0]))
    }

    fn labels_of(&self, part: usize) -> impl Iterator<Item = &Label> {
        self.runs().filter(move |run| run.0 == part).map(|run| &self.labels[run.1])
    }

    /// For each piece, whether it is in this node and has this material.
    pub(crate) fn pieces_in(
        &self,
        node: Option<&str>,
        material: Option<&str>,
    ) -> Result<Vec<bool>> {
        let is_under = nodes_under(&self.nodes, node.as_slice())?;
        let materials = distinct(self.labels.iter().filter_map(|label| label.material.as_deref()));
        if let Some(name) = material.filter(|name| !materials.contains(name)) {
            return Err(Error::unknown("material", vec![name.into()], materials.into_iter()));
        }
        let is_in = |label: &Label| {
            (node.is_none() || label.node.is_some_and(|node| is_under[node]))
                && (material.is_none() || label.material.as_deref() == material)
        };
        Ok(self.labels.iter().map(is_in).collect())
    }

    /// The wanted parts that have triangles in the chosen pieces, and for each whether it has others too.
    /// `is_wanted` gets a part's number, and the one that it had when it was baked.
    pub(crate) fn parts_in(
        &self,
        is_chosen: &[bool],
        is_wanted: impl Fn(usize, usize) -> bool,
    ) -> Vec<(usize, bool)> {
        let mut sides = vec![[false; 2]; self.parts.len()];
        self.runs().for_each(|(part, piece)| sides[part][usize::from(is_chosen[piece])] = true);
        let found = (0..sides.len())
            .filter(|&part| sides[part][1] && is_wanted(part, self.first_numbers[part]));
        found.map(|part| (part, sides[part][0])).collect()
    }

    /// Splits the parts that `parts_in` finds, and returns those that are then in the chosen pieces.
    pub(crate) fn split(
        &mut self,
        is_chosen: &[bool],
        is_wanted: impl Fn(usize, usize) -> bool,
    ) -> Vec<usize> {
        let (found, mut numbers): (_, Vec<_>) =
            (self.parts_in(is_chosen, is_wanted), (0..self.parts.len()).collect());
        for &(part, _) in found.iter().filter(|found| found.1) {
            numbers[part] = self.parts.len();
            self.parts.push(self.parts[part]);
            self.first_numbers.push(self.first_numbers[part]);
        }
        for (part, origin) in self.vertex_parts.iter_mut().zip(&self.origins) {
            if is_chosen[origin.piece as usize] {
                *part = numbers[*part as usize] as u32;
            }
        }
        self.describe_parts();
        found.into_iter().map(|(part, _)| numbers[part]).collect()
    }
}
