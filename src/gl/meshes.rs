//! Draws objects: resolves each, groups them by mesh, and draws each group.
//!
//! A group is one instanced call for each chunk of its mesh. A group of one, or any on a context without
//! instancing, takes a call for each object, whose values then go in as uniforms.

use glam::{Mat4, Vec3};
use glow::{HasContext, TRIANGLES, UNSIGNED_SHORT};

use super::attributes::Pointer;
use super::buffer::Buffer;
use super::device::Device;
use super::guard::Guard;
use super::instances::{Grouping, INSTANCE_ATTRIBUTES, Instance, Instances};
use super::mesh_mirrors::{MeshMirror, MeshMirrors, VERTEX_ATTRIBUTES, check_texture_sizes};
use super::pass::{Depth, Drawing, Light, Pass};
use super::renderer::Resources;
use super::report::Report;
use super::texture::Texture;
use super::uniforms::Uniforms;
use super::variant::{Define, Variant};
use crate::color::Color;
use crate::error::Result;
use crate::mesh::Object;
use crate::store::{Chunk, Store, StoredMesh, Technique};

#[derive(Default)]
pub(super) struct Meshes {
    pub mirrors: MeshMirrors,
    instances: Instances,
}

impl Meshes {
    /// Draws objects whose meshes and rows are on the GPU.
    pub fn draw(
        &mut self,
        guard: &mut Guard,
        resources: &mut Resources,
        store: &Store,
        objects: &[Object],
        pass: &Pass,
        report: &mut Report,
    ) -> Result<()> {
        let device = guard.device;
        let target = guard.begin(pass, Drawing::Meshes)?;
        guard.set_blending(pass, pass.multiply);

        let world_to_clip = Mat4::from_cols_array(&target.matrix);
        self.instances.clear();
        report.drawn = objects.len();
        for (index, object) in objects.iter().enumerate() {
            match lines_of(object, store, device, resources.textures.max_rows) {
                Err(error) => report.skip(index, &error),
                Ok(_) if !Mat4::from_cols_array(&object.matrix).is_finite() => {}
                Ok(lines) => {
                    self.instances.push(object.mesh, Instance::new(object, world_to_clip, lines));
                }
            }
        }
        self.instances.arrange(grouping_for(pass));
        let is_instanced = |count: usize| device.capabilities.instancing && count > 1;
        if self.instances.groups().any(|group| is_instanced(group.range.len())) {
            report.vertex_bytes += self.instances.send(guard)?;
        }

        let mut bound_variant = None;
        for group in self.instances.groups() {
            let mesh = store.stored_mesh(group.mesh)?;
            let Some(mirror) = self.mirrors.get(group.mesh) else { continue };
            let instances = &self.instances.arranged[group.range.clone()];
            let buffer = self.instances.buffer.filled().filter(|_| is_instanced(instances.len()));
            let variant = plain_variant(mesh, pass, target.is_linear)
                .with(Define::INSTANCED, buffer.is_some())
                .with(Define::EFFECTS, instances.iter().any(Instance::has_effects));
            let uniforms = resources.programs.select(guard, variant)?;
            if bound_variant != Some(variant) {
                bound_variant = Some(variant);
                resources.textures.bind_atlas(guard, uniforms);
                uniforms.set_grade(device, pass);
                set_light(device, uniforms, pass.light);
            }
            let draw = GroupDraw {
                mesh,
                mirror,
                master: self.mirrors.master.as_ref(),
                uniforms,
                attribute_count: variant.attributes().len(),
                instances,
                instance_pointers: buffer.map(|name| Instance::pointers(name, group.range.start)),
            };
            for chunk in &mesh.geometry.chunks {
                report.draw_calls += draw.chunk(guard, chunk);
            }
        }
        Ok(())
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.mirrors.buffers().chain([&self.instances.buffer])
    }
}

/// One group, with its shader in use.
struct GroupDraw<'a> {
    mesh: &'a StoredMesh,
    mirror: &'a MeshMirror,
    master: Option<&'a Texture>,
    uniforms: &'a Uniforms,
    attribute_count: usize,
    instances: &'a [Instance],
    /// `None` if the instances are drawn one by one.
    instance_pointers: Option<[Pointer; INSTANCE_ATTRIBUTES]>,
}

impl GroupDraw<'_> {
    /// Draws one chunk of every instance. Returns how many draw calls that took.
    fn chunk(&self, guard: &mut Guard, chunk: &Chunk) -> usize {
        let Some(vertex_pointers) = self.mirror.pointers() else { return 0 };
        self.bind_buffers(guard, vertex_pointers.map(|own| own.starting_at(chunk.first_vertex)));
        self.bind_texture(guard, chunk);
        let device = guard.device;
        if self.instance_pointers.is_some() {
            let per_instance = VERTEX_ATTRIBUTES as u32..self.attribute_count as u32;
            guard.with_divisors(per_instance, || self.call(device, chunk));
            return 1;
        }
        for instance in self.instances {
            instance.set_uniforms(device, self.uniforms);
            self.call(device, chunk);
        }
        self.instances.len()
    }

    fn bind_buffers(&self, guard: &mut Guard, vertex_pointers: [Pointer; VERTEX_ATTRIBUTES]) {
        if let Some(indices) = self.mirror.indices.filled() {
            guard.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices);
        }
        let mut pointers = [vertex_pointers[0]; VERTEX_ATTRIBUTES + INSTANCE_ATTRIBUTES];
        pointers[..VERTEX_ATTRIBUTES].copy_from_slice(&vertex_pointers);
        if let Some(instance_pointers) = &self.instance_pointers {
            pointers[VERTEX_ATTRIBUTES..].copy_from_slice(instance_pointers);
        }
        guard.point_attributes(&pointers[..self.attribute_count], 0);
    }

    fn bind_texture(&self, guard: &mut Guard, chunk: &Chunk) {
        match &self.mesh.technique {
            Technique::Baked { .. } => {}
            Technique::Master(_) => {
                if let Some(master) = self.master {
                    self.uniforms.u_page.set(guard, &master.name);
                }
            }
            Technique::Gradients(textures) => {
                self.uniforms.u_page.set(guard, &self.mirror.textures[chunk.texture].name);
                self.uniforms.u_repeats.set(guard.device, textures[chunk.texture].repeats.into());
            }
        }
    }

    /// One draw call. The buffers must be bound for this chunk.
    fn call(&self, device: &Device, chunk: &Chunk) {
        let gl = &device.gl;
        let count = chunk.indices.len() as i32;
        let offset = (chunk.indices.start * size_of::<u16>()) as i32;
        let instances = self.instances.len() as i32;
        let is_indexed = self.mirror.indices.filled().is_some();
        // SAFETY: current. A mirror is only kept once its buffers are full, a chunk stays within its
        // vertices, and the instances' buffer holds all of the group.
        unsafe {
            match self.instance_pointers {
                Some(_) if is_indexed => {
                    gl.draw_elements_instanced(TRIANGLES, count, UNSIGNED_SHORT, offset, instances);
                }
                Some(_) => gl.draw_arrays_instanced(TRIANGLES, 0, count, instances),
                None if is_indexed => gl.draw_elements(TRIANGLES, count, UNSIGNED_SHORT, offset),
                None => gl.draw_arrays(TRIANGLES, 0, count),
            }
        }
    }
}

/// The atlas lines of an object's rows, or why it cannot be drawn on this device.
fn lines_of(
    object: &Object,
    store: &Store,
    device: &Device,
    max_rows: u32,
) -> Result<[Option<u32>; 3]> {
    let mesh = store.stored_mesh(object.mesh)?;
    let lines = object.lines(mesh, store, max_rows)?;
    check_texture_sizes(mesh, device)?;
    Ok(lines)
}

fn grouping_for(pass: &Pass) -> Grouping {
    // Without a depth test, or when the target shows through, the order decides the picture.
    let has_no_depth_test = pass.depth_for(Drawing::Meshes) == Depth::Off;
    let order_shows = has_no_depth_test || pass.multiply || pass.keeps_stencil_test;
    if order_shows { Grouping::Neighbors } else { Grouping::ByMesh }
}

/// The variant for one object of this mesh, with no tint or flash.
fn plain_variant(mesh: &StoredMesh, pass: &Pass, is_linear: bool) -> Variant {
    let variant = match &mesh.technique {
        Technique::Baked { .. } => Variant::for_meshes(Define::BAKED),
        Technique::Master(_) => Variant::for_meshes(Define::MASTER),
        Technique::Gradients(textures) => {
            let repeats = textures.iter().any(|texture| texture.repeats);
            Variant::for_meshes(Define::GRADIENTS).with(Define::REPEATS, repeats)
        }
    };
    variant.with(Define::LINEAR, is_linear).with(Define::GRADE, pass.color_matrix.is_some())
}

/// The variants that any objects of this mesh can get. Some may be the same.
pub(super) fn every_variant(
    device: &Device,
    mesh: &StoredMesh,
    pass: &Pass,
    is_linear: bool,
) -> [Variant; 4] {
    let single = plain_variant(mesh, pass, is_linear);
    let many = single.with(Define::INSTANCED, device.capabilities.instancing);
    [single, single.with(Define::EFFECTS, true), many, many.with(Define::EFFECTS, true)]
}

fn set_light(device: &Device, uniforms: &Uniforms, light: Light) {
    let rgb = |color: Color| {
        let [r, g, b, _] = color.to_unit();
        [r, g, b]
    };
    let to_light = -Vec3::from(light.direction).normalize_or_zero();
    uniforms.u_to_light.set(device, to_light.to_array());
    uniforms.u_light.set(device, rgb(light.color));
    uniforms.u_ambient.set(device, rgb(light.ambient));
}
