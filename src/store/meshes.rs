//! The store's methods for meshes.

use std::collections::HashMap;
use std::ops::Range;

use super::geometry::{Geometry, MeshVertex, PartDetail};
use super::{Handle, Store, Surface, next_stamp};
use crate::color::Color;
use crate::error::{Error, Result, invalid};
use crate::mesh::{BakedMesh, Mesh, UvMesh, bounds_of, master_texel, shaded};

const STALE_MESH: Error = Error::StaleHandle { kind: "mesh" };

/// A mesh in a [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub(crate) Handle);

pub(crate) struct StoredMesh {
    pub geometry: Geometry,
    pub technique: Technique,
    bounds: [[f32; 3]; 2],
}

pub(crate) enum Technique {
    Baked {
        parts: usize,
    },
    Master(MasterUvs),
    /// Each texture, and whether any UV leaves it.
    Gradients(Vec<(Surface, bool)>),
}

/// UVs apart from the other vertex data, so that a recolor sends nothing else.
pub(crate) struct MasterUvs {
    /// Normalized to 65,535.
    pub uvs: Vec<[u16; 2]>,
    pub parts: Vec<UvPart>,
}

pub(crate) struct UvPart {
    pub vertices: Range<usize>,
    pub stamp: u64,
    color: Color,
    /// Each baked color and gain, and how many vertices in a row have them.
    shades: Vec<((Color, f32), usize)>,
}

fn texel_center(texel: [u16; 2]) -> [u16; 2] {
    texel.map(|texel| texel * 128 + 64)
}

impl Store {
    /// Adds a mesh to be recolored by row: any number of objects share it, each with a
    /// [look](BakedMesh::look) of its own.
    pub fn add_baked_mesh(&mut self, mesh: &BakedMesh) -> MeshId {
        let mut geometry = Geometry::default();
        geometry.add(mesh.indices(), 0, |vertex| MeshVertex {
            position: mesh.positions()[vertex],
            normal: mesh.normals()[vertex],
            color: mesh.colors()[vertex],
            detail: bytemuck::cast(PartDetail {
                gain: mesh.gains()[vertex],
                part: mesh.keyed_part(vertex),
            }),
        });
        geometry.drop_idle_indices();
        let technique = Technique::Baked { parts: mesh.parts().len() };
        self.add_mesh(geometry, technique)
    }

    /// Adds a mesh to be recolored by UV, with [`set_mesh_part`](Self::set_mesh_part). It takes no row.
    pub fn add_uv_mesh(&mut self, mesh: &UvMesh) -> MeshId {
        let (mut geometry, mut uvs, mut parts) = (Geometry::default(), Vec::new(), Vec::new());
        let mut indices = mesh.indices();
        for &(ref vertices, color) in &mesh.parts {
            let count = indices.partition_point(|&vertex| (vertex as usize) < vertices.end);
            let sources = geometry.add(&indices[..count], 0, |vertex| MeshVertex {
                position: mesh.positions()[vertex],
                normal: mesh.normals()[vertex],
                color: Color::WHITE,
                detail: [0.0; 2],
            });
            indices = &indices[count..];
            let start = uvs.len();
            let texel =
                |&vertex: &usize| mesh.uvs()[vertex].map(|coordinate| (coordinate * 512.0) as u16);
            uvs.extend(sources.iter().map(texel).map(texel_center));
            let runs = sources.chunk_by(|&a, &b| mesh.shades[a] == mesh.shades[b]);
            let shades = runs.map(|run| (mesh.shades[run[0]], run.len())).collect();
            parts.push(UvPart { vertices: start..uvs.len(), stamp: 0, color, shades });
        }
        let technique = Technique::Master(MasterUvs { uvs, parts });
        self.add_mesh(geometry, technique)
    }

    /// Adds a textured mesh to be gradient-mapped by up to three rows, which the red, green and blue of
    /// its vertex colors weigh. A vertex without a color takes the first row alone.
    pub fn add_gradient_mesh(&mut self, mesh: &Mesh) -> MeshId {
        let mut geometry = Geometry::default();
        let mut textures = Vec::new();
        let mut materials = HashMap::new();
        for piece in &mesh.pieces {
            let texture = *materials.entry(piece.material.identity()).or_insert_with(|| {
                textures.push((Surface::from(&piece.material.to_image()), false));
                textures.len() - 1
            });
            let mut uvs = mesh.uvs[piece.vertices.clone()].iter().flatten().flatten();
            textures[texture].1 |= uvs.any(|coordinate| !(0.0..=1.0).contains(coordinate));
            geometry.add(&mesh.indices[piece.indices.clone()], texture, |vertex| {
                let [r, g, b] = mesh.colors[vertex].unwrap_or([1.0, 0.0, 0.0]);
                MeshVertex {
                    position: mesh.positions[vertex],
                    normal: mesh.normals[vertex],
                    color: Color::from_unit([r, g, b, 1.0]),
                    detail: mesh.uvs[vertex].unwrap_or_default(),
                }
            });
        }
        self.add_mesh(geometry, Technique::Gradients(textures))
    }

    /// Recolors a part of a mesh from [`add_uv_mesh`](Self::add_uv_mesh), with its shading kept. Only
    /// that part's UVs are sent.
    ///
    /// # Errors
    /// If the handle is stale or is another kind of mesh, or there is no such part.
    pub fn set_mesh_part(&mut self, mesh: MeshId, part: usize, color: Color) -> Result<()> {
        let Some(stored) = self.meshes.get_mut(mesh.0) else { return Err(STALE_MESH) };
        let Technique::Master(MasterUvs { uvs, parts }) = &mut stored.technique else {
            return Err(invalid!(
                "the mesh is recolored by row; edit its row, or add it with `add_uv_mesh`"
            ));
        };
        let count = parts.len();
        let Some(part) = parts.get_mut(part) else {
            return Err(Error::OutOfRange { kind: "part", index: part, count });
        };
        let mut start = part.vertices.start;
        for &((shade, gain), count) in &part.shades {
            uvs[start..start + count].fill(texel_center(master_texel(shaded(
                shade,
                gain,
                part.color,
                color.opaque(),
            ))));
            start += count;
        }
        self.mesh_stamp = next_stamp();
        part.stamp = self.mesh_stamp;
        Ok(())
    }

    /// The least and the greatest corner of the box around a mesh, as for culling or framing it.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn mesh_bounds(&self, mesh: MeshId) -> Result<[[f32; 3]; 2]> {
        Ok(self.stored_mesh(mesh)?.bounds)
    }

    /// Removes a mesh. Renderers free its buffers on their next upload or draw of meshes.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<()> {
        self.mesh_stamp = next_stamp();
        self.meshes.remove(mesh.0).map(drop).ok_or(STALE_MESH)
    }

    fn add_mesh(&mut self, geometry: Geometry, technique: Technique) -> MeshId {
        self.mesh_stamp = next_stamp();
        let bounds = bounds_of(geometry.vertices.iter().map(|vertex| vertex.position));
        MeshId(self.meshes.insert(StoredMesh { geometry, technique, bounds }))
    }

    pub(crate) fn stored_mesh(&self, mesh: MeshId) -> Result<&StoredMesh> {
        self.meshes.get(mesh.0).ok_or(STALE_MESH)
    }
}
