//! Mirrors the store's meshes, and draws them.

use glam::{Mat4, Vec3};
use glow::HasContext;

use super::buffer::Buffer;
use super::device::Device;
use super::guard::{ATLAS_UNIT, Guard, PAGE_UNIT};
use super::pipeline::{ATTRIBUTES, Drawing, Pointer, Target};
use super::programs::{Program, Programs, Uniform, Variant};
use super::state::State;
use super::textures::{Texture, Textures};
use super::{Pass, Report};
use crate::color::Color;
use crate::error::Result;
use crate::mesh::{Object, master_texture, normal_matrix};
use crate::store::{Handle, MasterUvs, MeshVertex, Store, StoredMesh, Surface, Technique};

#[derive(Default)]
struct Mirror {
    /// Vertices, indices and UVs.
    buffers: [Option<Buffer>; 3],
    textures: Vec<Texture>,
    uv_stamp: u64,
}

impl Mirror {
    fn fill(&mut self, guard: &mut Guard, mesh: &StoredMesh, report: &mut Report) -> Result<()> {
        let mut uvs: &[u8] = &[];
        if let Technique::Master(master) = &mesh.technique {
            (uvs, self.uv_stamp) = (bytemuck::cast_slice(&master.uvs), master.stamp);
        }
        let contents = [
            (glow::ARRAY_BUFFER, bytemuck::cast_slice(&mesh.geometry.vertices), glow::STATIC_DRAW),
            (
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(&mesh.geometry.indices),
                glow::STATIC_DRAW,
            ),
            (glow::ARRAY_BUFFER, uvs, glow::DYNAMIC_DRAW),
        ];
        for (slot, (target, bytes, usage)) in self.buffers.iter_mut().zip(contents) {
            if !bytes.is_empty() {
                report.vertex_bytes +=
                    Buffer::get_or_create(slot, guard.device)?.fill(guard, target, bytes, usage)?;
            }
        }
        if let (Technique::Gradients(textures), Ok(())) =
            (&mesh.technique, check_textures(mesh, guard.device))
        {
            for (surface, _) in textures {
                let mut texture = Texture::new(guard)?;
                report.texture_bytes += texture.sync(guard, surface, surface.height(), true);
                self.textures.push(texture);
            }
        }
        Ok(())
    }

    /// Sends the recolored parts, neighbors in one call. Returns the bytes sent.
    fn send_uvs(&mut self, guard: &mut Guard, master: &MasterUvs) -> usize {
        let sent = std::mem::replace(&mut self.uv_stamp, master.stamp);
        let (Some(buffer), true) = (&self.buffers[2], sent != master.stamp) else { return 0 };
        guard.bind_buffer(glow::ARRAY_BUFFER, buffer.buffer);
        let mut total = 0;
        for run in master.parts.chunk_by(|a, b| a.stamp > sent && b.stamp > sent) {
            if run[0].stamp > sent {
                let vertices = run[0].vertices.start..run[run.len() - 1].vertices.end;
                let offset = (vertices.start * size_of::<[u16; 2]>()) as i32;
                let bytes = bytemuck::cast_slice(&master.uvs[vertices]);
                // SAFETY: current, and GL reads exactly `bytes`.
                unsafe {
                    guard.device.gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, offset, bytes)
                };
                total += bytes.len();
            }
        }
        total
    }

    fn pointers(&self) -> Option<[Pointer; ATTRIBUTES]> {
        let (buffer, stride) = (self.buffers[0].as_ref()?.buffer, size_of::<MeshVertex>());
        let position =
            Pointer { buffer, size: 3, kind: glow::FLOAT, normalized: false, stride, offset: 0 };
        let color = Pointer {
            size: 4,
            kind: glow::UNSIGNED_BYTE,
            normalized: true,
            offset: 24,
            ..position
        };
        let detail = match self.buffers[2] {
            None => Pointer { size: 2, offset: 28, ..position },
            Some(Buffer { buffer, .. }) => Pointer {
                buffer,
                size: 2,
                kind: glow::UNSIGNED_SHORT,
                normalized: true,
                stride: 4,
                offset: 0,
            },
        };
        Some([position, Pointer { offset: 12, ..position }, color, detail, position])
    }

    fn delete(&self, device: &Device) {
        self.buffers.iter().flatten().for_each(|buffer| buffer.delete(device));
        self.textures.iter().for_each(|texture| texture.delete(device));
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    /// Sorted by handle.
    mirrors: Vec<(Handle, Mirror)>,
    master: Option<Texture>,
}

impl Meshes {
    pub fn sync(&mut self, guard: &mut Guard, store: &Store, report: &mut Report) -> Result<()> {
        for (_, mirror) in
            self.mirrors.extract_if(.., |(mesh, _)| store.meshes.get(*mesh).is_none())
        {
            mirror.delete(guard.device);
        }
        // Both lists are in the order of their slots, and the mirrors are now a subset.
        for (place, (handle, mesh)) in store.meshes.iter().enumerate() {
            if self.mirrors.get(place).is_none_or(|mirror| mirror.0 != handle) {
                let mut mirror = Mirror::default();
                mirror.fill(guard, mesh, report).inspect_err(|_| mirror.delete(guard.device))?;
                self.mirrors.insert(place, (handle, mirror));
            }
            if let Technique::Master(uvs) = &mesh.technique {
                report.vertex_bytes += self.mirrors[place].1.send_uvs(guard, uvs);
                if self.master.is_none() {
                    let (texture, surface) = (
                        self.master.insert(Texture::new(guard)?),
                        Surface::from(&master_texture()),
                    );
                    report.texture_bytes += texture.sync(guard, &surface, surface.height(), true);
                }
            }
        }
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
        let Target { matrix, is_linear: linear, .. } = guard.begin(pass, Drawing::Meshes);
        guard.set(State::Blend(false));
        guard.bind_texture(ATLAS_UNIT, textures.atlas.texture);
        let view = Mat4::from_cols_array(&matrix);
        let (mut in_use, mut bound) = (None, None);
        for (index, object) in objects.iter().enumerate() {
            let resolved = object.resolve(store, textures.max_rows);
            let (mesh, rows) =
                match resolved.and_then(|found| check_textures(found.0, device).map(|()| found)) {
                    Ok(found) => found,
                    Err(error) => {
                        report.skipped += 1;
                        report.first_skipped.get_or_insert((index, error));
                        continue;
                    }
                };
            report.drawn += 1;
            let model = Mat4::from_cols_array(&object.matrix);
            let place = self.mirrors.binary_search_by_key(&object.mesh.0, |mirror| mirror.0);
            let (Ok(place), true) = (place, model.is_finite()) else { continue };

            let technique = match mesh.technique {
                Technique::Baked { .. } => "BAKED",
                Technique::Master(_) => "MASTER",
                Technique::Gradients(_) => "GRADIENTS",
            };
            let program = programs.select(guard, Variant::Meshes { technique, linear })?;
            if in_use.replace(technique) != Some(technique) {
                program.set(
                    device,
                    Uniform::InverseAtlasHeight,
                    &[1.0 / textures.atlas.size[1] as f32],
                );
                set_light(device, program, pass);
            }
            program.set(device, Uniform::Matrix, &(view * model).to_cols_array());
            program.set(device, Uniform::NormalMatrix, &normal_matrix(model).to_cols_array());
            program.set(device, Uniform::Rows, &rows.map(|row| row.unwrap_or(0) as f32));
            program.set(device, Uniform::HasRows, &rows.map(|row| f32::from(row.is_some())));
            for number in 0..mesh.geometry.chunks.len() {
                if bound.replace((place, number)) != Some((place, number)) {
                    self.bind_chunk(guard, program, mesh, place, number);
                }
                let indices = &mesh.geometry.chunks[number].indices;
                let (count, offset) = (indices.len() as i32, indices.start as i32 * 2);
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

    fn bind_chunk(
        &self,
        guard: &mut Guard,
        program: &Program,
        mesh: &StoredMesh,
        place: usize,
        number: usize,
    ) {
        let (mirror, chunk) = (&self.mirrors[place].1, &mesh.geometry.chunks[number]);
        if let (Some(pointers), Some(indices)) = (mirror.pointers(), &mirror.buffers[1]) {
            guard.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices.buffer);
            guard.point_attributes(&pointers, chunk.first_vertex);
        }
        match (&mesh.technique, &self.master) {
            (Technique::Master(_), Some(master)) => guard.bind_texture(PAGE_UNIT, master.texture),
            (Technique::Gradients(textures), _) => {
                guard.bind_texture(PAGE_UNIT, mirror.textures[chunk.texture].texture);
                program.set(
                    guard.device,
                    Uniform::Repeats,
                    &[f32::from(textures[chunk.texture].1)],
                );
            }
            _ => {}
        }
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.mirrors.iter().flat_map(|(_, mirror)| mirror.buffers.iter().flatten())
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.mirrors.iter().flat_map(|(_, mirror)| &mirror.textures).chain(&self.master)
    }
}

fn check_textures(mesh: &StoredMesh, device: &Device) -> Result<()> {
    let Technique::Gradients(textures) = &mesh.technique else { return Ok(()) };
    textures.iter().try_for_each(|(surface, _)| {
        surface.check_size("texture", device.capabilities.max_texture_size)
    })
}

fn set_light(device: &Device, program: &Program, pass: &Pass) {
    let (direction, color, ambient) = pass.light.unwrap_or(([0.0; 3], Color::BLACK, Color::WHITE));
    program.set(device, Uniform::ToLight, &(-Vec3::from(direction).normalize_or_zero()).to_array());
    program.set(device, Uniform::Light, &color.to_unit()[..3]);
    program.set(device, Uniform::Ambient, &ambient.to_unit()[..3]);
}
