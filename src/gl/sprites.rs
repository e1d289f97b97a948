//! Draws a range of a batch.

use std::ops::Range;

use glow::HasContext;

use super::batches::BatchMirror;
use super::buffer::Buffer;
use super::device::Device;
use super::guard::{ATLAS_UNIT, Guard, PAGE_UNIT};
use super::pass::Pass;
use super::pipeline::Drawing;
use super::programs::{Programs, Uniform, Variant};
use super::state::State;
use super::textures::{Textures, exact_sampling};
use crate::error::Result;
use crate::store::{Source, Store};

/// The most that 16-bit indices reach without using 65,535, the restart index.
const QUADS_A_DRAW: usize = 16_383;
const INDEX_BYTES_A_QUAD: usize = 12;

/// Makes the index buffer that all batches share.
pub(super) fn create_quad_indices(guard: &mut Guard, slot: &mut Option<Buffer>) -> Result<usize> {
    let corners = |quad: u16| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner);
    let indices: Vec<_> = (0..QUADS_A_DRAW as u16).map(corners).collect();
    let buffer = Buffer::get_or_create(slot, guard.device)?;
    buffer.fill(
        guard,
        glow::ELEMENT_ARRAY_BUFFER,
        bytemuck::cast_slice(&indices),
        glow::STATIC_DRAW,
    )
}

/// Draws sprites whose textures and vertices are on the GPU. Returns the number of draw calls.
pub(super) fn draw(
    guard: &mut Guard,
    (programs, textures, indices): (&mut Programs, &Textures, Option<&Buffer>),
    (store, batch): (&Store, &BatchMirror),
    range: Range<usize>,
    pass: &Pass,
) -> Result<usize> {
    let device = guard.device;
    let target = guard.begin(pass, Drawing::Sprites);
    let (Some(pointers), Some(indices), false) = (batch.pointers(), indices, range.is_empty())
    else {
        return Ok(0);
    };
    let linear = target.is_linear;
    // Linear output is rare enough to go without a variant for each mode.
    let mode = batch.vertices.only_mode().filter(|_| !linear);
    let affine = pass.is_affine() && !linear && device.capabilities.interpolation_qualifiers();
    // Tile-based GPUs blend for free and may discard slowly. They are mostly ES, or Apple's.
    let cutout = affine && !cfg!(target_vendor = "apple") && batch.vertices.is_cutout(store);
    guard.set(State::Blend(!cutout));
    let effects = batch.vertices.has_effects;
    let variant = Variant::Sprites { mode, effects, linear, affine, cutout };
    let program = programs.select(guard, variant)?;
    // More than the rasterizer and the texture unit round away, and too little to see.
    let edge_margin = 0.5f32.powi(device.capabilities.subpixel_bits.clamp(4, 5) as i32);
    program.set(device, Uniform::Matrix, &target.matrix);
    program.set(device, Uniform::HalfViewport, &target.size.map(|side| side / 2.0));
    program.set(device, Uniform::EdgeMargin, &[edge_margin]);
    program.set(device, Uniform::InverseAtlasHeight, &[1.0 / textures.atlas.size[1] as f32]);
    guard.bind_texture(ATLAS_UNIT, textures.atlas.texture);
    guard.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices.buffer);

    let mut draw_calls = 0;
    // The quads that the indices reach from where the attributes point.
    let mut window = 0..0;
    batch.vertices.for_each_stretch(range, |source, stretch| {
        let Some(size) = bind_source(guard, textures, source) else { return };
        program.set(device, Uniform::InversePageSize, &size.map(f32::recip));
        for start in stretch.clone().step_by(QUADS_A_DRAW) {
            let end = stretch.end.min(start + QUADS_A_DRAW);
            if end > window.end {
                window = start..start + QUADS_A_DRAW;
                guard.point_attributes(&pointers, start * 4);
            }
            let count = (end - start) as i32 * 6;
            let offset = ((start - window.start) * INDEX_BYTES_A_QUAD) as i32;
            // SAFETY: current. The range lies within the batch, whose streams all hold every quad, and
            // only attributes that point into them are enabled.
            let draw = || unsafe {
                device.gl.draw_elements(glow::TRIANGLES, count, glow::UNSIGNED_SHORT, offset)
            };
            match source {
                Source::Page(_) => draw(),
                Source::Host(_) => guard.while_set(host_sampling(device), draw),
            }
            draw_calls += 1;
        }
    });
    Ok(draw_calls)
}

/// Binds a texture, and returns its size.
fn bind_source(guard: &mut Guard, textures: &Textures, source: Source) -> Option<[f32; 2]> {
    match source {
        Source::Page(page) => textures.page(page).map(|page| {
            guard.bind_texture(PAGE_UNIT, page.texture);
            page.size.map(|side| side as f32)
        }),
        Source::Host(sheet) => textures.host(sheet).map(|host| {
            guard.bind_host_texture(Device::object_of(&host.name));
            host.size
        }),
    }
}

fn host_sampling(device: &Device) -> impl Iterator<Item = State> + use<> {
    // Some drivers filter an anisotropic texture even when it is set to nearest.
    let isotropic = State::TextureParameter(glow::TEXTURE_MAX_ANISOTROPY, 1.0);
    exact_sampling().into_iter().chain(device.capabilities.anisotropy.then_some(isotropic))
}
