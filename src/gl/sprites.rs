//! Draws a range of a batch.

use std::ops::Range;

use glow::HasContext;

use super::batches::Batches;
use super::buffer::{Buffer, Contents};
use super::guard::Guard;
use super::pass::{Drawing, Pass};
use super::plan::Plan;
use super::queries::Scalar;
use super::renderer::Resources;
use super::report::Report;
use super::state::State;
use super::texture::exact_sampling;
use super::textures::SpriteTexture;
use crate::batch::{Batch, Run};
use crate::error::{Error, Result};
use crate::store::{Source, Store};

/// The most that 16-bit indices reach without using 65,535, the restart index.
const QUADS_A_DRAW: usize = 16_383;
type QuadIndices = [u16; 6];

#[derive(Default)]
pub(super) struct Sprites {
    batches: Batches,
    /// Shared by all batches: the quads in order, and in reverse.
    indices: [Buffer; 2],
}

impl Sprites {
    pub fn new(guard: &mut Guard) -> Result<Self> {
        let mut sprites = Self::default();
        bind_indices(guard, &mut sprites.indices, false).map(|()| sprites)
    }

    /// Draws sprites whose textures are on the GPU.
    pub fn draw(
        &mut self,
        guard: &mut Guard,
        Resources { programs, textures }: &mut Resources,
        store: &Store,
        batch: &Batch,
        range: Range<usize>,
        pass: &Pass,
    ) -> Result<Report> {
        let device = guard.device;
        let target = guard.begin(pass, Drawing::Sprites)?;
        let plan = Plan::new(guard, pass, target.is_linear);
        let view = plan.view(&target, textures.max_rows);
        let (mirror, vertex_bytes) =
            self.batches.sync(guard, store, batch, (&textures.pages, view))?;
        let (list, range) = (&mirror.list, range.start..range.end.min(batch.len()));
        let mut report = Report { drawn: range.len(), vertex_bytes, ..Report::default() };
        list.skipped_in(range.clone()).iter().for_each(|(index, error)| report.skip(*index, error));
        if range.is_empty() {
            return Ok(report);
        }
        let needs = plan.needs(list, store, &target);
        let in_reverse = needs.is_cutout && plan.front_to_back;
        if in_reverse {
            guard.let_first_fragments_win();
        }
        report.is_front_to_back = in_reverse;
        guard.set(State::Blend(!needs.is_cutout));
        bind_indices(guard, &mut self.indices, in_reverse)?;

        // The variant in use, and the quads that the indices reach from where the attributes point.
        let (mut in_use, mut window) = (None, 0..0);
        for (Run { source, mode, .. }, run) in either_way(list.runs_in(range), in_reverse) {
            let variant = plan.variant(needs, mode);
            let program = programs.select(guard, variant)?;
            if in_use.replace(variant) != Some(variant) {
                plan.set_uniforms(program, variant, &target, view);
                textures.bind_atlas(guard, program);
            }
            if let Source::Host(sheet) = source {
                textures.detach_if_deleted(device, sheet);
            }
            let Some(SpriteTexture { name: texture, size }) = textures.for_source(source) else {
                let is_its = |&index: &usize| {
                    source == Source::Host(batch.sprites()[index].get_frame().sheet())
                        && list.skipped_in(index..index + 1).is_empty()
                };
                run.filter(is_its).for_each(|index| report.skip(index, &Error::MissingHostTexture));
                continue;
            };
            program.u_page.set(guard, texture);
            program.u_inverse_page_size.set(device, size.map(|side| 1.0 / side as f32));
            program.u_texel_size.set(device, size.map(|side| 1.0 / side as f32));
            for start in either_way(run.clone().step_by(QUADS_A_DRAW), in_reverse) {
                let end = run.end.min(start + QUADS_A_DRAW);
                if start < window.start || end > window.end {
                    let first = if in_reverse { end.saturating_sub(QUADS_A_DRAW) } else { start };
                    window = first..first + QUADS_A_DRAW;
                    guard.point_attributes(
                        &mirror.pointers[..variant.attributes().len()],
                        first * 4,
                    );
                }
                let skipped_quads =
                    if in_reverse { window.end - end } else { start - window.start };
                let (count, offset) =
                    ((end - start) as i32 * 6, (skipped_quads * size_of::<QuadIndices>()) as i32);
                // SAFETY: current. The run lies within the batch, whose streams all hold every quad, and
                // only attributes that point into them are enabled.
                let draw = || unsafe {
                    device.gl.draw_elements(glow::TRIANGLES, count, glow::UNSIGNED_SHORT, offset)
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
        self.batches.buffers().chain(&self.indices)
    }
}

fn bind_indices(guard: &mut Guard, buffers: &mut [Buffer; 2], in_reverse: bool) -> Result<()> {
    let buffer = &mut buffers[usize::from(in_reverse)];
    if let Some(name) = buffer.filled() {
        guard.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, name);
        return Ok(());
    }
    let corners = |quad: u16| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner);
    let indices: Vec<QuadIndices> =
        either_way(0..QUADS_A_DRAW as u16, in_reverse).map(corners).collect();
    buffer.fill(guard, Contents::Indices, bytemuck::cast_slice(&indices)).map(drop)
}

fn either_way<I: DoubleEndedIterator>(
    mut items: I,
    in_reverse: bool,
) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(move || if in_reverse { items.next_back() } else { items.next() })
}

fn host_sampling(has_anisotropy: bool) -> impl Iterator<Item = State> {
    // Some drivers filter an anisotropic texture even when it is set to nearest.
    let isotropic = State::TextureParameter(Scalar::TEXTURE_MAX_ANISOTROPY, 1.0);
    exact_sampling().into_iter().chain(has_anisotropy.then_some(isotropic))
}
