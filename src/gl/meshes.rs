//! Mirrors the store's meshes, and draws them.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use glam::{Mat4, Vec3};
use glow::HasContext;

use super::attributes::{Pointer, field};
use super::buffer::Buffer;
use super::device::Device;
use super::guard::Guard;
use super::pass::{Drawing, Pass};
use super::programs::Programs;
use super::report::Report;
use super::state::State;
use super::textures::{Texture, Textures};
use super::uniforms::Uniforms;
use super::variant::{Define, Variant};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::mesh::{Object, master_texture, normal_matrix};
use crate::store::{Handle, MasterUvs, MeshVertex, Store, StoredMesh, Surface, Technique};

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
            for (surface, _) in textures {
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

    fn point_at(&self, guard: &mut Guard, first_vertex: usize) {
        let [Some(vertices), Some(indices), uvs] =
            self.buffers.each_ref().map(|buffer| buffer.name)
        else {
            return;
        };
        let normalized = |buffer| Pointer {
            buffer,
            format: (2, glow::UNSIGNED_SHORT, true),
            stride: 4,
            offset: 0,
        };
        let pointers = [
            field!(vertices, MeshVertex.position),
            field!(vertices, MeshVertex.normal),
            field!(vertices, MeshVertex.color),
            uvs.map_or(field!(vertices, MeshVertex.detail), normalized),
        ];
        guard.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices);
        guard.point_attributes(&pointers, first_vertex);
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
        &self,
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
        let (mut in_use, mut bound) = (None, None);
        report.drawn = objects.len();
        for (index, object) in objects.iter().enumerate() {
            let resolved = object.resolve(store, textures.max_rows);
            let resolved =
                resolved.and_then(|found| check_textures(found.0, device).map(|()| found));
            let Ok((mesh, rows)) = resolved.inspect_err(|error| report.skip(index, error)) else {
                continue;
            };
            let model = Mat4::from_cols_array(&object.matrix);
            let (Some(mirror), true) = (self.mirrors.get(&object.mesh.0), model.is_finite()) else {
                continue;
            };

            let variant = variant_for(mesh, pass, target.is_linear);
            let program = programs.select(guard, variant)?;
            if in_use.replace(variant) != Some(variant) {
                textures.bind_atlas(guard, program);
                program.set_grade(device, pass);
                set_light(device, program, pass);
            }
            program.u_matrix.set(device, (view * model).to_cols_array());
            program.u_normal_matrix.set(device, normal_matrix(model).to_cols_array());
            program.u_rows.set(device, rows.map(|row| row.unwrap_or(0) as f32));
            program.u_has_rows.set(device, rows.map(|row| f32::from(row.is_some())));
            for (number, chunk) in mesh.geometry.chunks.iter().enumerate() {
                if bound.replace((object.mesh, number)) != Some((object.mesh, number)) {
                    mirror.point_at(guard, chunk.first_vertex);
                    match (&mesh.technique, &self.master) {
                        (Technique::Master(_), Some(master)) => {
                            program.u_page.set(guard, &master.name)
                        }
                        (Technique::Gradients(textures), _) => {
                            program.u_page.set(guard, &mirror.textures[chunk.texture].name);
                            program.u_repeats.set(device, textures[chunk.texture].1.into());
                        }
                        _ => {}
                    }
                }
                let (count, offset) = (chunk.indices.len() as i32, chunk.indices.start as i32 * 2);
                // SAFETY: current. A mirror is only kept once its buffers are full, and a chunk's indices
                // stay within its vertices.
                unsafe {
                    device.gl.draw_elements(glow::TRIANGLES, count, glow::UNSIGNED_SHORT, offset)
                };
                report.draw_calls += 1;
            }
        }
        Ok(())
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.mirrors.values().flat_map(|mirror| &mirror.buffers)
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.mirrors.values().flat_map(|mirror| &mirror.textures).chain(&self.master)
    }
}

pub(super) fn variant_for(mesh: &StoredMesh, pass: &Pass, is_linear: bool) -> Variant {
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
    let mut sizes = textures.iter().map(|(surface, _)| (surface.width, surface.height()));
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
