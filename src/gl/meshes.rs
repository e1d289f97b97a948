//! Mirrors the store's meshes, and draws them.

use std::collections::BTreeMap;
use std::mem::offset_of;

use bytemuck::cast_slice;
use glam::{Mat4, Vec3};
use glow::HasContext;

use super::attributes::{Pointer, field};
use super::buffer::Buffer;
use super::device::Device;
use super::guard::Guard;
use super::instances::{Instance, Instances};
use super::pass::{Depth, Drawing, Pass};
use super::programs::Programs;
use super::report::Report;
use super::state::State;
use super::textures::{Texture, Textures};
use super::uniforms::Uniforms;
use super::variant::{Define, Variant};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::mesh::{Object, master_texture};
use crate::store::{
    Chunk, Handle, MasterUvs, MeshTexture, MeshVertex, PartDetail, Store, StoredMesh, Surface,
    Technique,
};

const VERTEX_ATTRIBUTES: usize = 5;

#[derive(Default)]
struct Mirror {
    /// Vertices, indices and UVs.
    buffers: [Buffer; 3],
    textures: Vec<Texture>,
}

impl Mirror {
    fn fill(&mut self, guard: &mut Guard, mesh: &StoredMesh, report: &mut Report) -> Result<()> {
        let uvs =
            if let Technique::Master(master) = &mesh.technique { &master.uvs[..] } else { &[] };
        let [vertices, indices] =
            [cast_slice(&mesh.geometry.vertices), cast_slice(&mesh.geometry.indices)];
        self.buffers[0].fill(guard, glow::ARRAY_BUFFER, vertices, glow::STATIC_DRAW)?;
        self.buffers[1].fill(guard, glow::ELEMENT_ARRAY_BUFFER, indices, glow::STATIC_DRAW)?;
        self.buffers[2].fill(guard, glow::ARRAY_BUFFER, cast_slice(uvs), glow::DYNAMIC_DRAW)?;
        report.vertex_bytes += self.buffers.iter().map(|buffer| buffer.bytes).sum::<usize>();
        if let (Technique::Gradients(textures), Ok(())) =
            (&mesh.technique, check_textures(mesh, guard.device))
        {
            for MeshTexture { surface, .. } in textures {
                self.textures.push(texture_of(guard, surface, report)?);
            }
        }
        Ok(())
    }

    /// Sends the parts recolored after the stamp `sent`, neighbors in one call. Returns the bytes sent.
    fn send_uvs(&self, guard: &mut Guard, master: &MasterUvs, sent: u64) -> usize {
        let Some(buffer) = self.buffers[2].name else { return 0 };
        let mut total = 0;
        for run in master.parts.chunk_by(|a, b| a.stamp > sent && b.stamp > sent) {
            if run[0].stamp > sent {
                let vertices = run[0].vertices.start..run[run.len() - 1].vertices.end;
                let offset = (vertices.start * size_of::<[u16; 2]>()) as i32;
                let bytes = cast_slice(&master.uvs[vertices]);
                guard.bind_buffer(glow::ARRAY_BUFFER, buffer);
                // SAFETY: current, and GL reads exactly `bytes`.
                unsafe {
                    guard.device.gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, offset, bytes)
                };
                total += bytes.len();
            }
        }
        total
    }

    /// Points `count` attributes: the mesh's own, and then any of `instances`.
    fn point_at(
        &self,
        guard: &mut Guard,
        first_vertex: usize,
        instances: Option<[Pointer; 9]>,
        count: usize,
    ) {
        let [Some(vertices), indices, uvs] = self.buffers.each_ref().map(|buffer| buffer.name)
        else {
            return;
        };
        let normalized = |buffer| Pointer {
            buffer,
            format: (2, glow::UNSIGNED_SHORT, true),
            stride: 4,
            offset: 0,
        };
        let own: [_; VERTEX_ATTRIBUTES] = [
            field!(vertices, MeshVertex.position),
            field!(vertices, MeshVertex.normal),
            field!(vertices, MeshVertex.color),
            uvs.map_or(field!(vertices, MeshVertex.detail), normalized),
            Pointer::new(
                vertices,
                offset_of!(MeshVertex, detail) + offset_of!(PartDetail, part),
                |vertex: MeshVertex| vertex.color,
            ),
        ];
        let mut pointers = [own[0]; VERTEX_ATTRIBUTES + 9];
        let all = own
            .map(|pointer| pointer.starting_at(first_vertex))
            .into_iter()
            .chain(instances.into_iter().flatten());
        pointers.iter_mut().zip(all).for_each(|(place, pointer)| *place = pointer);
        indices.inspect(|&indices| guard.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices));
        guard.point_attributes(&pointers[..count], 0);
    }

    fn delete(&self, device: &Device) {
        self.buffers.iter().for_each(|buffer| buffer.delete(device));
        self.textures.iter().for_each(|texture| texture.delete(device));
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    mirrors: BTreeMap<Handle, Mirror>,
    master: Option<Texture>,
    instances: Instances,
    /// The store's `mesh_stamp` when all was last sent.
    sent: u64,
}

impl Meshes {
    pub fn sync(&mut self, guard: &mut Guard, store: &Store, report: &mut Report) -> Result<()> {
        if self.sent == store.mesh_stamp {
            return Ok(());
        }
        self.mirrors.retain(|&mesh, mirror| {
            store.meshes.get(mesh).is_none().then(|| mirror.delete(guard.device)).is_none()
        });
        for (handle, mesh) in store.meshes.iter() {
            match (self.mirrors.get(&handle), &mesh.technique) {
                (Some(mirror), Technique::Master(uvs)) => {
                    report.vertex_bytes += mirror.send_uvs(guard, uvs, self.sent)
                }
                (Some(_), _) => {}
                (None, technique) => {
                    if matches!(technique, Technique::Master(_)) && self.master.is_none() {
                        self.master =
                            Some(texture_of(guard, &Surface::from(&master_texture()), report)?);
                    }
                    let mut mirror = Mirror::default();
                    mirror
                        .fill(guard, mesh, report)
                        .inspect_err(|_| mirror.delete(guard.device))?;
                    self.mirrors.insert(handle, mirror);
                }
            }
        }
        self.sent = store.mesh_stamp;
        Ok(())
    }

    pub fn draw(
        &mut self,
        guard: &mut Guard,
        (programs, textures): (&mut Programs, &Textures),
        store: &Store,
        objects: &[Object],
        pass: &Pass,
        report: &mut Report,
    ) -> Result<()> {
        let device = guard.device;
        let target = guard.begin(pass, Drawing::Meshes)?;
        guard.set(State::Blend(pass.multiply));
        let view = Mat4::from_cols_array(&target.matrix);
        self.instances.clear();
        report.drawn = objects.len();
        for (index, object) in objects.iter().enumerate() {
            let resolved = object.resolve(store, textures.max_rows);
            let resolved =
                resolved.and_then(|found| check_textures(found.0, device).map(|()| found));
            let Ok((_, rows)) = resolved.inspect_err(|error| report.skip(index, error)) else {
                continue;
            };
            if Mat4::from_cols_array(&object.matrix).is_finite() {
                self.instances.push(object.mesh, Instance::new(object, view, rows));
            }
        }
        // Without a depth test, or when the target shows through, order is the picture.
        self.instances.arrange(
            pass.depth_for(Drawing::Meshes) == Depth::Off || pass.multiply || pass.stencil_test,
        );
        let has_instancing = device.capabilities.instancing;
        if has_instancing
            && self.instances.places.windows(2).any(|pair| pair[0].group == pair[1].group)
        {
            report.vertex_bytes += self.instances.send(guard)?;
        }
        let (mut in_use, mut first) = (None, 0);
        for group in self.instances.places.chunk_by(|a, b| a.group == b.group) {
            let (id, list) = (group[0].mesh, &self.instances.list[first..][..group.len()]);
            let buffer = self.instances.buffer.name.filter(|_| has_instancing && list.len() > 1);
            let instances = buffer.map(|buffer| Instance::pointers(buffer, first));
            first += list.len();
            let (mesh, Some(mirror)) = (store.stored_mesh(id)?, self.mirrors.get(&id.0)) else {
                continue;
            };
            let variant = variant_for(mesh, pass, target.is_linear)
                .with(Define::INSTANCED, instances.is_some())
                .with(Define::EFFECTS, list.iter().any(Instance::has_effects));
            let program = programs.select(guard, variant)?;
            if in_use.replace(variant) != Some(variant) {
                textures.bind_atlas(guard, program);
                program.set_grade(device, pass);
                set_light(device, program, pass);
            }
            for chunk in &mesh.geometry.chunks {
                let attributes = variant.attributes().len();
                mirror.point_at(guard, chunk.first_vertex, instances, attributes);
                match (&mesh.technique, &self.master) {
                    (Technique::Master(_), Some(master)) => program.u_page.set(guard, &master.name),
                    (Technique::Gradients(textures), _) => {
                        program.u_page.set(guard, &mirror.textures[chunk.texture].name);
                        program.u_repeats.set(device, textures[chunk.texture].repeats.into());
                    }
                    _ => {}
                }
                let draw = |instances| {
                    draw_chunk(device, chunk, !mesh.geometry.indices.is_empty(), instances)
                };
                if instances.is_some() {
                    guard.with_divisors(VERTEX_ATTRIBUTES as u32..attributes as u32, || {
                        draw(Some(list.len() as i32))
                    });
                    report.draw_calls += 1;
                    continue;
                }
                for instance in list {
                    instance.set_uniforms(device, program);
                    draw(None);
                }
                report.draw_calls += list.len();
            }
        }
        Ok(())
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.mirrors.values().flat_map(|mirror| &mirror.buffers).chain([&self.instances.buffer])
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.mirrors.values().flat_map(|mirror| &mirror.textures).chain(&self.master)
    }
}

/// The attributes must point at the chunk's vertices, and at as many instances as are drawn.
fn draw_chunk(Device { gl, .. }: &Device, chunk: &Chunk, is_indexed: bool, instances: Option<i32>) {
    let (count, offset) = (chunk.indices.len() as i32, chunk.indices.start as i32 * 2);
    // SAFETY: current. A mirror is only kept once its buffers are full, and a chunk stays within its vertices.
    unsafe {
        match (is_indexed, instances) {
            (true, None) => gl.draw_elements(glow::TRIANGLES, count, glow::UNSIGNED_SHORT, offset),
            (true, Some(instances)) => gl.draw_elements_instanced(
                glow::TRIANGLES,
                count,
                glow::UNSIGNED_SHORT,
                offset,
                instances,
            ),
            (false, None) => gl.draw_arrays(glow::TRIANGLES, 0, count),
            (false, Some(instances)) => {
                gl.draw_arrays_instanced(glow::TRIANGLES, 0, count, instances)
            }
        }
    }
}

/// What any objects of this mesh can get, with repeats.
pub(super) fn every_variant(
    device: &Device,
    mesh: &StoredMesh,
    pass: &Pass,
    is_linear: bool,
) -> [Variant; 4] {
    let (plain, has_instancing) =
        (variant_for(mesh, pass, is_linear), device.capabilities.instancing);
    [0, 1, 2, 3].map(|choices| {
        plain
            .with(Define::EFFECTS, choices & 1 != 0)
            .with(Define::INSTANCED, choices & 2 != 0 && has_instancing)
    })
}

fn variant_for(mesh: &StoredMesh, pass: &Pass, is_linear: bool) -> Variant {
    let technique = match mesh.technique {
        Technique::Baked { .. } => Define::BAKED,
        Technique::Master(_) => Define::MASTER,
        Technique::Gradients(_) => Define::GRADIENTS,
    };
    let variant = Variant::default().with(Define::MESH, true).with(technique, true);
    variant.with(Define::LINEAR, is_linear).with(Define::GRADE, pass.color_matrix.is_some())
}

fn texture_of(guard: &mut Guard, surface: &Surface, report: &mut Report) -> Result<Texture> {
    let mut texture = Texture::new(guard)?;
    report.texture_bytes += texture.sync(guard, surface, surface.height(), true);
    Ok(texture)
}

fn check_textures(mesh: &StoredMesh, device: &Device) -> Result<()> {
    let Technique::Gradients(textures) = &mesh.technique else { return Ok(()) };
    let limit = device.capabilities.max_texture_size;
    let mut sizes =
        textures.iter().map(|MeshTexture { surface, .. }| (surface.width, surface.height()));
    let too_large = sizes.find(|&(width, height)| width.max(height) > limit);
    too_large.map_or(Ok(()), |(width, height)| {
        Err(Error::TextureTooLarge { kind: "texture", width, height, limit })
    })
}

fn set_light(device: &Device, program: &Uniforms, pass: &Pass) {
    let (direction, color, ambient) = pass.light.unwrap_or(([0.0; 3], Color::BLACK, Color::WHITE));
    let rgb = |color: Color| std::array::from_fn(|i| color.to_unit()[i]);
    program.u_to_light.set(device, (-Vec3::from(direction).normalize_or_zero()).to_array());
    program.u_light.set(device, rgb(color));
    program.u_ambient.set(device, rgb(ambient));
}
