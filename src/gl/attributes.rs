//! Feeds a shader from buffers, with each layout read off its vertex struct.

use glow::HasContext;

use super::guard::{Guard, Once};
#[cfg(not(target_family = "wasm"))]
use super::state::NativeState;
use super::state::State;
use crate::color::Color;

/// Where an attribute's values are.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub buffer: glow::Buffer,
    /// The count and the type of its numbers, and whether they are normalized.
    pub format: (i32, u32, bool),
    pub stride: usize,
    pub offset: usize,
}

pub(super) trait Field {
    const FORMAT: (i32, u32, bool);
}

impl<const N: usize> Field for [f32; N] {
    const FORMAT: (i32, u32, bool) = (N as i32, glow::FLOAT, false);
}

impl<const N: usize> Field for [u16; N] {
    const FORMAT: (i32, u32, bool) = (N as i32, glow::UNSIGNED_SHORT, false);
}

impl Field for Color {
    const FORMAT: (i32, u32, bool) = (4, glow::UNSIGNED_BYTE, true);
}

impl Pointer {
    pub fn new<V, F: Field>(buffer: glow::Buffer, offset: usize, _: fn(V) -> F) -> Self {
        Self { buffer, format: F::FORMAT, stride: size_of::<V>(), offset }
    }

    pub fn starting_at(self, first: usize) -> Self {
        Self { offset: self.offset + first * self.stride, ..self }
    }
}

/// A [`Pointer`] to one field of the vertices in a buffer.
macro_rules! field {
    ($buffer:expr, $vertex:ident.$field:ident) => {
        Pointer::new($buffer, std::mem::offset_of!($vertex, $field), |vertex: $vertex| {
            vertex.$field
        })
    };
}
pub(super) use field;

impl Guard<'_> {
    /// Enables these attributes and no others, from `first_vertex` on: ES 2 has no base vertex.
    pub fn point_attributes(&mut self, pointers: &[Pointer], first_vertex: usize) {
        self.enable_attributes(pointers.len() as u32);
        let mut bound = None;
        for (index, pointer) in (0..).zip(pointers) {
            let Pointer { buffer, format: (size, kind, normalized), stride, offset } =
                pointer.starting_at(first_vertex);
            if bound.replace(buffer) != Some(buffer) {
                self.bind_buffer(glow::ARRAY_BUFFER, buffer);
            }
            let (gl, stride, offset) = (&self.device.gl, stride as i32, offset as i32);
            // SAFETY: current, and a buffer is bound, so the offset is no address.
            unsafe { gl.vertex_attrib_pointer_f32(index, size, kind, normalized, stride, offset) }
        }
    }

    /// Has these enabled attributes advance by instance while `draw` runs.
    #[cfg(feature = "mesh")]
    pub fn with_divisors(&mut self, attributes: std::ops::Range<u32>, draw: impl FnOnce()) {
        // A host's own were saved when the attributes were enabled.
        let set = |divisor| {
            attributes
                .clone()
                .for_each(|index| State::AttributeDivisor(index, divisor).write(self.device))
        };
        set(1);
        draw();
        set(0);
    }

    fn enable_attributes(&mut self, count: u32) {
        self.use_vertex_array();
        let (has, is_ours) =
            (self.device.capabilities, self.device.capabilities.vertex_arrays.is_some());
        if !is_ours && self.is_first_use(Once::HostArrays) {
            // Saved first and so restored last, because restoring an attribute binds its buffer.
            self.save_array_buffer();
            (0..has.attributes)
                .for_each(|index| self.set(State::AttributeEnabled(index, index < count)));
            self.kept.enabled_attributes = count;
            #[cfg(not(target_family = "wasm"))]
            self.disable_client_arrays();
        }
        let enabled = std::mem::replace(&mut self.kept.enabled_attributes, count);
        for index in enabled.min(count)..enabled.max(count) {
            let state = State::AttributeEnabled(index, index < count);
            if is_ours { state.write(self.device) } else { self.set(state) }
        }
        for index in 0..count {
            if !is_ours && self.is_first_use(Once::Attribute(index)) {
                self.save(|device| State::read_attribute(device, index));
                has.divisors.inspect(|_| self.set(State::AttributeDivisor(index, 0)));
            }
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn disable_client_arrays(&mut self) {
        // Vertex, normal, color, index, edge flag, fog and secondary color.
        const ARRAYS: [u32; 7] = [0x8074, 0x8075, 0x8076, 0x8077, 0x8079, 0x8457, 0x845e];
        const TEXTURE_COORD_ARRAY: u32 = 0x8078;
        let has = self.device.capabilities;
        for array in ARRAYS.into_iter().filter(|_| has.fixed_function) {
            self.set(State::Native(NativeState::ClientState(array, false)));
        }
        for unit in 0..has.fixed_texture_coordinates {
            self.set(State::Native(NativeState::ClientActiveTexture(glow::TEXTURE0 + unit)));
            self.set(State::Native(NativeState::ClientState(TEXTURE_COORD_ARRAY, false)));
        }
    }
}
