//! Feeds a shader from buffers, with each layout read off its vertex struct.
//!
//! Where the context has vertex arrays, the renderer's own holds all of this state, and the host's is
//! never touched. Without them, each attribute that a draw uses is saved and put back.

use glow::HasContext;

use super::guard::{Guard, Setup};
#[cfg(not(target_family = "wasm"))]
use super::state::NativeState;
use super::state::State;
use crate::color::Color;

/// How one attribute's value is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Format {
    pub components: i32,
    /// Of each component, such as `glow::FLOAT`.
    pub kind: u32,
    /// Whether integers are scaled to 0..1.
    pub normalized: bool,
}

/// A type that a vertex's field can have.
pub(super) trait Field {
    const FORMAT: Format;
}

impl<const N: usize> Field for [f32; N] {
    const FORMAT: Format = Format { components: N as i32, kind: glow::FLOAT, normalized: false };
}

/// Shaders get them scaled to 0..1. For unscaled ones, ANGLE on Direct3D compiles the vertex shader again at
/// the first draw: <https://github.com/google/angle/blob/main/src/libANGLE/renderer/d3d/d3d11/formatutils11.cpp>.
impl<const N: usize> Field for [u16; N] {
    const FORMAT: Format =
        Format { components: N as i32, kind: glow::UNSIGNED_SHORT, normalized: true };
}

impl Field for Color {
    const FORMAT: Format = Format { components: 4, kind: glow::UNSIGNED_BYTE, normalized: true };
}

/// Where an attribute's values are.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub buffer: glow::Buffer,
    pub format: Format,
    pub stride: usize,
    pub offset: usize,
}

impl Pointer {
    /// The function is never called. Its types say what the vertex and the field are.
    pub fn new<V, F: Field>(buffer: glow::Buffer, offset: usize, _field_of: fn(V) -> F) -> Self {
        Self { buffer, format: F::FORMAT, stride: size_of::<V>(), offset }
    }

    /// The same attribute, from a later vertex on.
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
        let mut bound_buffer = None;
        for (index, pointer) in (0..).zip(pointers) {
            if bound_buffer != Some(pointer.buffer) {
                bound_buffer = Some(pointer.buffer);
                self.bind_buffer(glow::ARRAY_BUFFER, pointer.buffer);
            }
            let Format { components, kind, normalized } = pointer.format;
            let stride = pointer.stride as i32;
            let offset = pointer.starting_at(first_vertex).offset as i32;
            let gl = &self.device.gl;
            // SAFETY: current, and a buffer is bound, so the offset is no address.
            unsafe {
                gl.vertex_attrib_pointer_f32(index, components, kind, normalized, stride, offset);
            }
        }
    }

    /// Has these enabled attributes advance by instance while `draw` runs.
    #[cfg(feature = "mesh")]
    pub fn with_divisors(&mut self, attributes: std::ops::Range<u32>, draw: impl FnOnce()) {
        // A host's own were saved when the attributes were enabled.
        let set_all = |divisor| {
            for index in attributes.clone() {
                State::AttributeDivisor { index, divisor }.write(self.device);
            }
        };
        set_all(1);
        draw();
        set_all(0);
    }

    /// Enables the first `count` attributes, and disables the rest.
    fn enable_attributes(&mut self, count: u32) {
        self.use_vertex_array();
        let has_own_array = self.state.vertex_array.is_some();
        if !has_own_array {
            self.take_over_hosts_attributes(count);
        }
        let old_count = self.state.enabled_attributes;
        for index in old_count.min(count)..old_count.max(count) {
            let item = State::AttributeEnabled { index, enabled: index < count };
            if has_own_array { item.write(self.device) } else { self.set(item) }
        }
        self.state.enabled_attributes = count;
    }

    fn take_over_hosts_attributes(&mut self, count: u32) {
        let caps = &self.device.capabilities;
        self.once(Setup::DisableHostArrays, |guard| {
            // Saved first and so restored last, because restoring an attribute binds its buffer.
            guard.save_array_buffer();
            for index in 0..caps.attributes {
                guard.set(State::AttributeEnabled { index, enabled: index < count });
            }
            guard.state.enabled_attributes = count;
            #[cfg(not(target_family = "wasm"))]
            guard.disable_client_arrays();
        });
        for index in 0..count {
            self.once(Setup::SaveAttribute { index }, |guard| {
                guard.save(|device| State::read_attribute(device, index));
                if caps.divisors.is_some() {
                    guard.set(State::AttributeDivisor { index, divisor: 0 });
                }
            });
        }
    }

    /// Fixed-function arrays that the host left on would be read too, perhaps from freed memory.
    #[cfg(not(target_family = "wasm"))]
    fn disable_client_arrays(&mut self) {
        // Vertex, normal, color, index, edge flag, fog and secondary color.
        const ARRAYS: [u32; 7] = [0x8074, 0x8075, 0x8076, 0x8077, 0x8079, 0x8457, 0x845e];
        const TEXTURE_COORD_ARRAY: u32 = 0x8078;
        let caps = &self.device.capabilities;
        if !caps.fixed_function {
            return;
        }
        for array in ARRAYS {
            self.set(State::Native(NativeState::ClientState(array, false)));
        }
        for unit in 0..caps.fixed_texture_coordinates {
            self.set(State::Native(NativeState::ClientActiveTexture(glow::TEXTURE0 + unit)));
            self.set(State::Native(NativeState::ClientState(TEXTURE_COORD_ARRAY, false)));
        }
    }
}
