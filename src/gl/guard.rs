//! Changes GL state, and puts it back.
//!
//! What was there before goes into one journal, which is played backward when the guard drops, on
//! error paths too. `set` notes an item by itself. Code that calls GL directly must `save` first.

use glow::HasContext;

use super::device::Device;
use super::platform::{NO_OBJECT, TextureName};
use super::state::{Binding, State};

/// State that is saved or set on first use, once a guard.
#[derive(Clone, Copy)]
pub(super) enum Once {
    ActiveTexture,
    ArrayBuffer,
    Unpacking,
    VertexArray,
    HostArrays,
    /// These three are by number, of which GL has names for 32.
    Texture(u32),
    Sampler(u32),
    Attribute(u32),
}

/// What lasts from one guard to the next.
#[derive(Default)]
pub(super) struct Kept {
    pub restores: bool,
    /// The renderer's own, where the context has them.
    pub vertex_array: Option<glow::VertexArray>,
    pub enabled_attributes: u32,
    pub journal: Vec<State>,
}

pub(super) struct Guard<'a> {
    pub device: &'a Device,
    pub kept: &'a mut Kept,
    used: u128,
    program: Option<glow::Program>,
}

impl<'a> Guard<'a> {
    pub fn new(device: &'a Device, kept: &'a mut Kept) -> crate::Result<Self> {
        device.check_alive().map(|()| Self { device, kept, used: 0, program: None })
    }

    /// Sets an item for the rest of the guard's life.
    pub fn set(&mut self, wanted: State) {
        if self.kept.restores {
            self.swap(wanted);
        } else {
            wanted.write(self.device);
        }
    }

    /// Saves an item that the caller goes on to change directly.
    pub fn save(&mut self, read: impl FnOnce(&Device) -> State) {
        if self.kept.restores {
            self.kept.journal.push(read(self.device));
        }
    }

    pub fn save_binding(&mut self, binding: Binding) {
        self.save(|device| State::Bound(binding, NO_OBJECT).read(device));
    }

    /// Sets items only while `action` runs. They are put back even when the rest is not.
    pub fn while_set(&mut self, items: impl IntoIterator<Item = State>, action: impl FnOnce()) {
        let mark = self.kept.journal.len();
        items.into_iter().for_each(|item| self.swap(item));
        action();
        self.unwind_to(mark);
    }

    pub fn is_first_use(&mut self, item: Once) -> bool {
        let bit = 1
            << match item {
                Once::ActiveTexture => 0,
                Once::ArrayBuffer => 1,
                Once::Unpacking => 2,
                Once::VertexArray => 3,
                Once::HostArrays => 4,
                Once::Texture(unit) => 32 + unit,
                Once::Sampler(unit) => 64 + unit,
                Once::Attribute(index) => 96 + index,
            };
        let is_first = self.used & bit == 0;
        self.used |= bit;
        is_first
    }

    /// Binds a texture, and leaves its unit active.
    pub fn bind_texture(&mut self, unit: u32, texture: &TextureName) {
        if self.is_first_use(Once::ActiveTexture) {
            self.save(|device| State::ActiveTexture(0).read(device));
        }
        if self.is_first_use(Once::Texture(unit)) {
            self.save_binding(Binding::Texture(unit));
        }
        State::ActiveTexture(glow::TEXTURE0 + unit).write(self.device);
        self.device.bind(Binding::Texture(unit), texture);
    }

    /// As `bind_texture`, for a shader to read: a host's sampler object would override its filters.
    pub fn bind_to_sample(&mut self, unit: u32, texture: &TextureName) {
        self.bind_texture(unit, texture);
        if self.device.capabilities.samplers && self.is_first_use(Once::Sampler(unit)) {
            self.set(State::Bound(Binding::Sampler(unit), NO_OBJECT));
        }
    }

    /// Binds our vertex array, or without one saves the host's element buffer.
    pub fn use_vertex_array(&mut self) {
        match (self.is_first_use(Once::VertexArray), self.kept.vertex_array) {
            (false, _) => {}
            (true, None) => self.save_binding(Binding::Buffer(glow::ELEMENT_ARRAY_BUFFER)),
            (true, ours) => {
                self.save_binding(Binding::VertexArray);
                // SAFETY: current, and the context has vertex arrays.
                unsafe { self.device.gl.bind_vertex_array(ours) }
            }
        }
    }

    pub fn bind_buffer(&mut self, target: u32, buffer: glow::Buffer) {
        if target == glow::ELEMENT_ARRAY_BUFFER {
            // That binding belongs to the vertex array.
            self.use_vertex_array();
        } else {
            self.save_array_buffer();
        }
        // SAFETY: current.
        unsafe { self.device.gl.bind_buffer(target, Some(buffer)) }
    }

    pub fn save_array_buffer(&mut self) {
        if self.is_first_use(Once::ArrayBuffer) {
            self.save_binding(Binding::Buffer(glow::ARRAY_BUFFER));
        }
    }

    pub fn use_program(&mut self, program: glow::Program) {
        match self.program.replace(program) {
            None => self.save_binding(Binding::Program),
            Some(in_use) if in_use == program => return,
            Some(_) => {}
        }
        // SAFETY: current.
        unsafe { self.device.gl.use_program(Some(program)) }
    }

    fn swap(&mut self, wanted: State) {
        let found = wanted.read(self.device);
        if found != wanted {
            self.kept.journal.push(found);
            wanted.write(self.device);
        }
    }

    fn unwind_to(&mut self, mark: usize) {
        self.kept.journal.drain(mark..).rev().for_each(|found| found.write(self.device));
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.unwind_to(0);
    }
}
