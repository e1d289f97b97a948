//! Draws a range of a batch.

use std::ops::Range;

use glow::HasContext;

use super::batches::Batches;
use super::buffer::Buffer;
use super::guard::Guard;
use super::pass::{Drawing, Pass};
use super::programs::Programs;
use super::queries::Single;
use super::report::Report;
use super::state::State;
use super::textures::{Textures, exact_sampling};
use super::variant::{Define, Variant};
use crate::batch::Batch;
use crate::error::{Error, Result};
use crate::store::{Source, Store};

/// The most that 16-bit indices reach without using 65,535, the restart index.
const QUADS_A_DRAW: usize = 16_383;
type QuadIndices = [u16; 6];

#[derive(Default)]
pub(super) struct Sprites {
    batches: Batches,
    /// Shared by all batches.
    indices: Buffer,
}

impl Sprites {
    pub fn new(guard: &mut Guard) -> Result<Self> {
        let corners = |quad: u16| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner);
        let indices: Vec<QuadIndices> = (0..QUADS_A_DRAW as u16).map(corners).collect();
        let mut sprites = Self::default();
        sprites.indices.fill(
            guard,
            glow::ELEMENT_ARRAY_BUFFER,
            bytemuck::cast_slice(&indices),
            glow::STATIC_DRAW,
        )?;
        Ok(sprites)
    }

    /// Draws sprites whose textures are on the GPU.
    pub fn draw(
        &mut self,
        guard: &mut Guard,
        (programs, textures): (&mut Programs, &mut Textures),
        (store, batch): (&Store, &Batch),
        range: Range<usize>,
        pass: &Pass,
    ) -> Result<Report> {
        let device = guard.device;
        let target = guard.begin(pass, Drawing::Sprites)?;
        let (mirror, vertex_bytes) = self.batches.sync(guard, store, batch, textures)?;
        let (list, range) = (&mirror.list, range.start..range.end.min(batch.len()));
        let mut report = Report { drawn: range.len(), vertex_bytes, ..Report::default() };
        list.skipped_in(range.clone()).iter().for_each(|(index, error)| report.skip(*index, error));
        let (Some(indices), false) = (self.indices.name, range.is_empty()) else {
            return Ok(report);
        };

        // Linear output is rare enough to go without a variant for each mode.
        let linear = target.is_linear;
        let affine = pass.is_affine() && !linear && device.capabilities.interpolation_qualifiers();
        // Tile-based GPUs blend for free and may discard slowly. They are mostly ES, or Apple's.
        let cutout = affine && !cfg!(target_vendor = "apple") && list.is_cutout(store);
        let variant = Variant::for_sprites(list.only_mode().filter(|_| !linear))
            .with(Define::EFFECTS, list.has_effects)
            .with(Define::LINEAR, linear)
            .with(Define::AFFINE, affine)
            .with(Define::CUTOUT, cutout);
        guard.set(State::Blend(!cutout));
        let program = programs.select(guard, variant)?;
        program.u_matrix.set(device, target.matrix);
        program.u_half_viewport.set(device, target.size.map(|side| side / 2.0));
        // More than the rasterizer and the texture unit round away, and too little to see.
        program
            .u_edge_margin
            .set(device, 0.5f32.powi(device.capabilities.subpixel_bits.clamp(4, 5) as i32));
        textures.bind_atlas(guard, program);
        guard.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices);

        // The quads that the indices reach from where the attributes point.
        let mut window = 0..0;
        for (source, run) in list.runs_in(range) {
            let Some((texture, size)) = textures.source(device, source) else {
                let is_its = |&index: &usize| {
                    source == Source::Host(batch.sprites()[index].sheet())
                        && list.skipped_in(index..index + 1).is_empty()
                };
                run.filter(is_its).for_each(|index| report.skip(index, &Error::MissingHostTexture));
                continue;
            };
            program.u_page.set(guard, texture);
            program.u_inverse_page_size.set(device, size.map(|side| 1.0 / side as f32));
            for start in run.clone().step_by(QUADS_A_DRAW) {
                let end = run.end.min(start + QUADS_A_DRAW);
                if end > window.end {
                    window = start..start + QUADS_A_DRAW;
                    guard.point_attributes(&mirror.pointers, start * 4);
                }
                let (count, offset) =
                    ((end - start) as i32 * 6, (start - window.start) * size_of::<QuadIndices>());
                // SAFETY: current. The run lies within the batch, whose streams all hold every quad, and
                // only attributes that point into them are enabled.
                let draw = || unsafe {
                    device.gl.draw_elements(
                        glow::TRIANGLES,
                        count,
                        glow::UNSIGNED_SHORT,
                        offset as i32,
                    )
                };
                match source {
                    Source::Host(_) => {
                        guard.while_set(host_sampling(device.capabilities.anisotropy), draw)
                    }
                    _ => draw(),
                }
                report.draw_calls += 1;
            }
        }
        Ok(report)
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.batches.buffers().chain([&self.indices])
    }
}

fn host_sampling(has_anisotropy: bool) -> impl Iterator<Item = State> {
    // Some drivers filter an anisotropic texture even when it is set to nearest.
    let isotropic = State::TextureParameter(Single::TEXTURE_MAX_ANISOTROPY, 1.0);
    exact_sampling().into_iter().chain(has_anisotropy.then_some(isotropic))
}
