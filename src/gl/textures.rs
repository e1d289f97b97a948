//! Mirrors the store's atlas and pages, and keeps track of the host's textures.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::device::Device;
use super::guard::Guard;
use super::platform::TextureName;
use super::texture::{Texture, Uploads};
use super::uniforms::Uniforms;
use crate::error::Result;
use crate::store::{Handle, PageLimits, Pages, SheetId, Source, Stamp, Store};

/// A texture that the host has attached to a sheet.
struct HostTexture {
    /// The id of the sheet's store.
    store: u64,
    name: TextureName,
    size: [u32; 2],
}

/// A texture that sprites are drawn from: a page's or the host's.
pub(super) struct SpriteTexture<'a> {
    pub name: &'a TextureName,
    pub size: [u32; 2],
}

pub(super) struct Textures {
    pub atlas: Texture,
    pub max_rows: u32,
    pub pages: Pages,
    uploads: Uploads,
    page_textures: HashMap<Handle, Texture>,
    /// The pages' stamp when all were last sent.
    pages_sent: Stamp,
    host_textures: HashMap<SheetId, HostTexture>,
}

impl Textures {
    pub fn new(guard: &mut Guard, max_rows: u32, uploads: Uploads) -> Result<Self> {
        let caps = &guard.device.capabilities;
        let limits = if caps.version.is_es {
            PageLimits::embedded(caps.max_texture_size)
        } else {
            PageLimits::desktop(caps.max_texture_size)
        };
        Ok(Self {
            atlas: Texture::new(guard)?,
            max_rows,
            pages: Pages::new(limits),
            uploads,
            page_textures: HashMap::new(),
            pages_sent: 0,
            host_textures: HashMap::new(),
        })
    }

    /// Sends the changed rows and the new frames, and lets go of what is gone. Returns the bytes sent.
    pub fn sync(&mut self, guard: &mut Guard, store: &Store) -> Result<usize> {
        // What is gone is freed first, since the rest may need its memory.
        self.pages.follow(store);
        let pages_changed = self.pages_sent != self.pages.stamp;
        if pages_changed {
            self.forget_removed(guard.device, store);
        }
        let mut bytes = self.sync_atlas(guard, store)?;
        if pages_changed {
            bytes += self.sync_pages(guard)?;
        }
        Ok(bytes)
    }

    /// Sends the changed rows. Returns the bytes sent.
    pub fn sync_atlas(&mut self, guard: &mut Guard, store: &Store) -> Result<usize> {
        let surface = &store.atlas.painted().surface;
        let height = surface.height().min(self.max_rows);
        self.atlas.sync(guard, surface, height, self.uploads)
    }

    fn sync_pages(&mut self, guard: &mut Guard) -> Result<usize> {
        let mut bytes = 0;
        for (page, surface) in self.pages.surfaces() {
            let texture = match self.page_textures.entry(page) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Texture::new(guard)?),
            };
            bytes += texture.sync(guard, surface, surface.height(), self.uploads)?;
        }
        self.pages_sent = self.pages.stamp;
        Ok(bytes)
    }

    fn forget_removed(&mut self, device: &Device, store: &Store) {
        // Those of another store stay, in case the renderer is given that one again.
        self.host_textures
            .retain(|&sheet, host| host.store != store.id || store.stored_sheet(sheet).is_ok());
        for (_, texture) in self.page_textures.extract_if(|&page, _| !self.pages.has(page)) {
            texture.delete(device);
        }
    }

    pub fn bind_atlas(&self, guard: &mut Guard, uniforms: &Uniforms) {
        let [_, height] = self.atlas.size;
        uniforms.u_atlas.set(guard, &self.atlas.name);
        uniforms.u_inverse_atlas_height.set(guard.device, 1.0 / height as f32);
    }

    pub fn attach(&mut self, store: &Store, sheet: SheetId, name: TextureName, size: [u32; 2]) {
        self.host_textures.insert(sheet, HostTexture { store: store.id, name, size });
    }

    /// Forgets a sheet's texture if the host has deleted it. Binding its name would be an error, or would
    /// make an empty texture.
    pub fn detach_if_deleted(&mut self, device: &Device, sheet: SheetId) {
        let Some(host) = self.host_textures.get(&sheet) else { return };
        if !device.is_texture(&host.name) {
            self.host_textures.remove(&sheet);
        }
    }

    /// `None` if it is the host's, and none is attached.
    pub fn for_source(&self, source: Source) -> Option<SpriteTexture<'_>> {
        match source {
            Source::Page(page) => {
                let texture = self.page_textures.get(&page)?;
                Some(SpriteTexture { name: &texture.name, size: texture.size })
            }
            Source::Host(sheet) => {
                let texture = self.host_textures.get(&sheet)?;
                Some(SpriteTexture { name: &texture.name, size: texture.size })
            }
            Source::Nothing | Source::TooLarge => None,
        }
    }

    /// Those that are ours to delete.
    pub fn owned(&self) -> impl Iterator<Item = &Texture> {
        self.page_textures.values().chain([&self.atlas])
    }
}
