//! Changes GL state, and puts it back.
//!
//! Every change goes through one journal, which is played backward when the guard drops, on error
//! paths too. So nothing can be set without being restored, and only what differs is touched.

use glow::HasContext;

use super::device::Device;
use super::platform::{NO_OBJECT, Object};
use super::state::{Binding, State};

/// The texture unit for pages, hosts' textures and uploads.
pub(super) const PAGE_UNIT: u32 = 0;
pub(super) const ATLAS_UNIT: u32 = 1;

/// Groups of state that are saved or set on first use, once a guard.
#[derive(Clone, Copy)]
pub(super) enum Group {
    ActiveTexture,
    PageUnit,
    AtlasUnit,
    ArrayBuffer,
    Unpacking,
    VertexInput,
}

pub(super) struct Guard<'a> {
    pub device: &'a Device,
    /// The renderer's own, where the context has them.
    pub vertex_array: Option<glow::VertexArray>,
    journal: &'a mut Vec<State>,
    pub restores: bool,
    groups_used: u8,
    program: Option<glow::Program>,
}

impl<'a> Guard<'a> {
    pub fn new(
        device: &'a Device,
        vertex_array: Option<glow::VertexArray>,
        journal: &'a mut Vec<State>,
        restores: bool,
    ) -> Self {
        Self { device, vertex_array, journal, restores, groups_used: 0, program: None }
    }

    /// Sets an item for the rest of the guard's life.
    pub fn set(&mut self, wanted: State) {
        if self.restores {
            self.swap(wanted);
        } else {
            wanted.write(self.device);
        }
    }

    /// Saves an item that the caller goes on to change directly.
    pub fn save(&mut self, read: impl FnOnce(&Device) -> State) {
        if self.restores {
            self.journal.push(read(self.device));
        }
    }

    pub fn save_binding(&mut self, binding: Binding) {
        self.save(|device| State::Bound(binding, NO_OBJECT).read(device));
    }

    /// Sets items only while `action` runs. They are put back even when the rest is not.
    pub fn while_set(&mut self, items: impl IntoIterator<Item = State>, action: impl FnOnce()) {
        let mark = self.journal.len();
        items.into_iter().for_each(|item| self.swap(item));
        action();
        self.unwind_to(mark);
    }

    pub fn is_first_use(&mut self, group: Group) -> bool {
        let is_first = self.groups_used & 1 << group as u8 == 0;
        self.groups_used |= 1 << group as u8;
        is_first
    }

    /// Makes a unit active, with its binding saved.
    pub fn use_unit(&mut self, unit: u32) {
        if self.is_first_use(Group::ActiveTexture) {
            self.save(|device| State::ActiveTexture(0).read(device));
        }
        if self.is_first_use(if unit == PAGE_UNIT { Group::PageUnit } else { Group::AtlasUnit }) {
            self.save_binding(Binding::Texture(unit));
        }
        State::ActiveTexture(glow::TEXTURE0 + unit).write(self.device);
    }

    pub fn bind_texture(&mut self, unit: u32, texture: glow::Texture) {
        self.use_unit(unit);
        // SAFETY: current.
        unsafe { self.device.gl.bind_texture(glow::TEXTURE_2D, Some(texture)) }
    }

    pub fn bind_host_texture(&mut self, texture: &Object) {
        self.use_unit(PAGE_UNIT);
        self.device.bind(Binding::Texture(PAGE_UNIT), texture);
    }

    pub fn bind_buffer(&mut self, target: u32, buffer: glow::Buffer) {
        if target == glow::ELEMENT_ARRAY_BUFFER {
            // That binding belongs to the vertex array.
            self.prepare_vertex_input();
        } else {
            self.save_array_buffer();
        }
        // SAFETY: current.
        unsafe { self.device.gl.bind_buffer(target, Some(buffer)) }
    }

    pub fn save_array_buffer(&mut self) {
        if self.is_first_use(Group::ArrayBuffer) {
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
            self.journal.push(found);
            wanted.write(self.device);
        }
    }

    fn unwind_to(&mut self, mark: usize) {
        self.journal.drain(mark..).rev().for_each(|found| found.write(self.device));
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.unwind_to(0);
    }
}
