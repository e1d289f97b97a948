//! Lays a mesh out for 16-bit indices.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::color::Color;

/// All that 16-bit indices reach without using the restart index.
const VERTICES_A_CHUNK: usize = 65_535;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MeshVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// The baked color, or three weights.
    pub color: Color,
    /// A UV, or a [`PartDetail`].
    pub detail: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PartDetail {
    pub gain: f32,
    /// The part's color and key.
    pub part: Color,
}

/// One draw call's worth.
pub(crate) struct Chunk {
    pub first_vertex: usize,
    pub indices: Range<usize>,
    /// Which of the mesh's textures it samples.
    pub texture: usize,
}

#[derive(Default)]
pub(crate) struct Geometry {
    pub vertices: Vec<MeshVertex>,
    /// If there are none, the chunks count vertices instead.
    pub indices: Vec<u16>,
    pub chunks: Vec<Chunk>,
}

impl Geometry {
    /// Gives each corner a vertex of its own where few were shared anyway, as in flat-shaded art, since
    /// such a mesh draws faster without indices.
    pub fn drop_idle_indices(&mut self) {
        if self.vertices.len() * 4 > self.indices.len() * 3 {
            let corners = |chunk: &Chunk| {
                let vertices = &self.vertices[chunk.first_vertex..];
                self.indices[chunk.indices.clone()]
                    .iter()
                    .map(|&index| vertices[usize::from(index)])
            };
            self.vertices = self.chunks.iter().flat_map(corners).collect();
            self.chunks.iter_mut().for_each(|chunk| chunk.first_vertex = chunk.indices.start);
            self.indices = Vec::new();
        }
    }

    /// Adds triangles, giving them their own normal where a vertex has none. Returns the source of each
    /// vertex added, in the order of first use.
    pub fn add(
        &mut self,
        indices: &[u32],
        texture: usize,
        vertex: impl Fn(usize) -> MeshVertex,
    ) -> Vec<usize> {
        let mut sources = Vec::new();
        let mut placed = HashMap::new();
        for triangle in indices.chunks_exact(3) {
            let has_room =
                |chunk: &Chunk| self.vertices.len() - chunk.first_vertex + 3 <= VERTICES_A_CHUNK;
            if !self.chunks.last().is_some_and(|chunk| chunk.texture == texture && has_room(chunk))
            {
                let start = self.indices.len();
                self.chunks.push(Chunk {
                    first_vertex: self.vertices.len(),
                    indices: start..start,
                    texture,
                });
                placed.clear();
            }
            let last = self.chunks.len() - 1;
            let chunk = &mut self.chunks[last];
            let corners = [0, 1, 2].map(|corner| vertex(triangle[corner] as usize));
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            for (&source, mut corner) in triangle.iter().zip(corners) {
                if corner.normal == [0.0; 3] {
                    corner.normal = (b - a).cross(c - a).normalize_or_zero().into();
                }
                let index =
                    placed.entry((source, corner.normal.map(f32::to_bits))).or_insert_with(|| {
                        self.vertices.push(corner);
                        sources.push(source as usize);
                        (self.vertices.len() - 1 - chunk.first_vertex) as u16
                    });
                self.indices.push(*index);
            }
            chunk.indices.end = self.indices.len();
        }
        sources
    }
}
