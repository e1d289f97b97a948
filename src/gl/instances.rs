//! Objects, grouped by mesh, as the values that their shader reads.

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Mat4;

use super::attributes::{Pointer, field};
use super::buffer::Buffer;
use super::device::Device;
use super::guard::Guard;
use super::uniforms::Uniforms;
use crate::color::Color;
use crate::error::Result;
use crate::mesh::{MeshId, Object, normal_matrix};

/// The `PER_OBJECT` values of `glsl/mesh.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    matrix: [[f32; 4]; 4],
    normals_and_rows: [[f32; 4]; 3],
    tint: Color,
    flash: Color,
}

impl Instance {
    pub fn new(object: &Object, view: Mat4, rows: [Option<u32>; 3]) -> Self {
        let model = Mat4::from_cols_array(&object.matrix);
        let normals = normal_matrix(model);
        Self {
            matrix: (view * model).to_cols_array_2d(),
            normals_and_rows: [0, 1, 2]
                .map(|i| normals.col(i).extend(rows[i].map_or(-1.0, |row| row as f32)).into()),
            tint: object.tint,
            flash: object.flash,
        }
    }

    pub fn has_effects(&self) -> bool {
        self.tint.opaque() != Color::WHITE || self.flash.a != 0
    }

    pub fn set_uniforms(&self, device: &Device, program: &Uniforms) {
        let Uniforms { o_x, o_y, o_z, o_w, o_first, o_second, o_third, o_tint, o_flash, .. } =
            program;
        let values = self
            .matrix
            .into_iter()
            .chain(self.normals_and_rows)
            .chain([self.tint, self.flash].map(Color::to_unit));
        for (uniform, value) in [o_x, o_y, o_z, o_w, o_first, o_second, o_third, o_tint, o_flash]
            .into_iter()
            .zip(values)
        {
            uniform.set(device, value);
        }
    }

    /// In the order of the fields, from the instance `first` on.
    pub fn pointers(buffer: glow::Buffer, first: usize) -> [Pointer; 9] {
        std::array::from_fn(|index| {
            let pointer = match index {
                7 => field!(buffer, Instance.tint),
                8 => field!(buffer, Instance.flash),
                _ => Pointer::new(buffer, index * size_of::<[f32; 4]>(), |instance: Self| {
                    instance.matrix[0]
                }),
            };
            pointer.starting_at(first)
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The first object of its group.
    pub group: usize,
    index: usize,
    pub mesh: MeshId,
}

/// Kept between draws, so that a steady frame allocates nothing.
#[derive(Default)]
pub(super) struct Instances {
    given: Vec<Instance>,
    /// These two are in the order of drawing, once arranged.
    pub places: Vec<Place>,
    pub list: Vec<Instance>,
    is_sent: bool,
    pub buffer: Buffer,
}

impl Instances {
    pub fn clear(&mut self) {
        self.given.clear();
        self.places.clear();
    }

    pub fn push(&mut self, mesh: MeshId, instance: Instance) {
        self.places.push(Place { group: 0, index: self.given.len(), mesh });
        self.given.push(instance);
    }

    /// Groups the objects of a mesh where its first one is, or if order matters only those in a row.
    pub fn arrange(&mut self, keeps_order: bool) {
        if !keeps_order {
            self.places.sort_unstable_by_key(|place| (place.mesh, place.index));
        }
        for group in self.places.chunk_by_mut(|a, b| a.mesh == b.mesh) {
            let first = group[0].index;
            group.iter_mut().for_each(|place| place.group = first);
        }
        self.places.sort_unstable_by_key(|place| (place.group, place.index));
        let arranged = self.places.iter().map(|place| &self.given[place.index]);
        if !arranged.clone().map(bytemuck::bytes_of).eq(self.list.iter().map(bytemuck::bytes_of)) {
            self.list.clear();
            self.list.extend(arranged);
            self.is_sent = false;
        }
    }

    /// Returns the bytes sent, which are none if the buffer holds these already.
    pub fn send(&mut self, guard: &mut Guard) -> Result<usize> {
        if self.is_sent {
            return Ok(0);
        }
        self.buffer.fill(guard, glow::ARRAY_BUFFER, cast_slice(&self.list), glow::STREAM_DRAW)?;
        self.is_sent = true;
        Ok(self.buffer.bytes)
    }
}
