//! `EXT_mesh_gpu_instancing`, by which one node shows many copies of its mesh.

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::{Accessor, Document};

use super::accessors::{Buffers, Integers};
use super::schema;
use crate::error::{Result, invalid};

/// A node's copies, before their values are read.
#[derive(Default)]
pub(super) struct Copies<'a> {
    /// `None` for a node without the extension, which shows its mesh once.
    count: Option<usize>,
    translations: Option<Accessor<'a>>,
    rotations: Option<Accessor<'a>>,
    scales: Option<Accessor<'a>>,
    /// The extension leaves this to applications, and gltfpack and three.js agree on it.
    colors: Option<Accessor<'a>>,
}

/// One copy of a mesh.
pub(super) struct Placement {
    /// It applies before the node's.
    pub matrix: Mat4,
    /// In linear light.
    pub tint: [f32; 3],
}

impl<'a> Copies<'a> {
    pub fn of(document: &'a Document, node: &schema::Node) -> Result<Self> {
        let mut copies = Self::default();
        let Some(instancing) = &node.extensions.instancing else { return Ok(copies) };
        for (name, &index) in &instancing.attributes {
            let Some(accessor) = document.accessors().nth(index) else {
                let count = document.accessors().len();
                return Err(invalid!("bad index {index}: there are {count} accessors"));
            };
            let count = *copies.count.get_or_insert(accessor.count());
            if accessor.count() != count {
                let own_count = accessor.count();
                return Err(invalid!("a node has {count} instances, but {own_count} of {name}"));
            }
            match name.as_str() {
                "TRANSLATION" => copies.translations = Some(accessor),
                "ROTATION" => copies.rotations = Some(accessor),
                "SCALE" => copies.scales = Some(accessor),
                "_COLOR_0" => copies.colors = Some(accessor),
                _ => {}
            }
        }
        Ok(copies)
    }

    pub fn count(&self) -> usize {
        self.count.unwrap_or(1)
    }

    /// The caller has limited the count.
    pub fn read(&self, buffers: &Buffers) -> Result<Vec<Placement>> {
        let count = self.count();
        let translations = match &self.translations {
            Some(accessor) => buffers.floats("instances' translations", accessor)?,
            None => vec![[0.0; 3]; count],
        };
        let rotations = match &self.rotations {
            Some(accessor) => {
                buffers.floats_as("instances' rotations", accessor, Integers::Normalized)?
            }
            None => vec![Quat::IDENTITY.to_array(); count],
        };
        let scales = match &self.scales {
            Some(accessor) => buffers.floats("instances' scales", accessor)?,
            None => vec![[1.0; 3]; count],
        };
        let colors = match &self.colors {
            Some(accessor) => buffers.colors(accessor)?,
            None => vec![[1.0; 4]; count],
        };
        let placement = |copy: usize| {
            // A rotation that is stored in bytes is not quite of length 1.
            let rotation = Quat::from_vec4(Vec4::from(rotations[copy]).normalize_or(Vec4::W));
            let scale = Vec3::from(scales[copy]);
            let matrix =
                Mat4::from_scale_rotation_translation(scale, rotation, translations[copy].into());
            let [r, g, b, _] = colors[copy];
            Placement { matrix, tint: [r, g, b] }
        };
        Ok((0..count).map(placement).collect())
    }
}
