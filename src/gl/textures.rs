//! Mirrors the store's atlas and pages, and keeps track of the host's textures.

use std::collections::HashMap;

use glow::{HasContext, PixelUnpackData::Slice, RGBA, TEXTURE_2D, UNSIGNED_BYTE as BYTE};

use super::device::Device;
use super::guard::Guard;
use super::platform::TextureName;
use super::queries::Single;
use super::state::State;
use super::uniforms::Uniforms;
use crate::error::{Error, Result};
use crate::store::{Handle, PageLimits, Pages, SheetId, Source, Store, Surface};

const UPLOAD_UNIT: u32 = 0;

/// Any other filter would blend keys, and ES 2 needs clamping where sizes are not powers of two.
pub(super) fn exact_sampling() -> [State; 4] {
    [
        (Single::TEXTURE_MIN_FILTER, glow::NEAREST),
        (Single::TEXTURE_MAG_FILTER, glow::NEAREST),
        (Single::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
        (Single::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
    ]
    .map(|(name, value)| State::TextureParameter(name, value as f32))
}

/// A GL texture that follows a [`Surface`].
pub(super) struct Texture {
    texture: glow::Texture,
    pub name: TextureName,
    pub size: [u32; 2],
    /// The surface, and its stamp when it was last sent.
    holds: Option<(u64, u64)>,
}

impl Texture {
    pub fn new(guard: &mut Guard) -> Result<Self> {
        // SAFETY: current.
        let texture = unsafe { guard.device.gl.create_texture() }.map_err(Error::driver)?;
        let name = guard.device.name_of(texture);
        guard.bind_texture(UPLOAD_UNIT, &name);
        exact_sampling().iter().for_each(|parameter| parameter.write(guard.device));
        Ok(Self { texture, name, size: [0, 0], holds: None })
    }

    /// Sends what the texture lacks of the surface's first `height` lines. Returns the bytes sent.
    pub fn sync(
        &mut self,
        guard: &mut Guard,
        surface: &Surface,
        height: u32,
        whole: bool,
    ) -> usize {
        let size = [surface.width, height];
        let held = self.holds.filter(|&(id, _)| id == surface.id && self.size == size);
        if held.is_some_and(|(_, stamp)| stamp == surface.stamp) {
            return 0;
        }
        (self.size, self.holds) = (size, Some((surface.id, surface.stamp)));
        guard.prepare_unpacking();
        guard.bind_texture(UPLOAD_UNIT, &self.name);
        let (gl, width) = (&guard.device.gl, surface.width as i32);
        let since = held.filter(|_| !whole).map(|held| held.1);
        let format = if guard.device.capabilities.is_es2() { RGBA } else { glow::RGBA8 } as i32;
        let send = |lines: std::ops::Range<u32>| {
            let (y, count) = (lines.start as i32, lines.len() as i32);
            let bytes = bytemuck::cast_slice(surface.lines(lines));
            let (to, data) = (TEXTURE_2D, Slice(Some(bytes)));
            // SAFETY: current. Unpacking is tight, so GL reads exactly `bytes`.
            unsafe {
                match since {
                    None => gl.tex_image_2d(to, 0, format, width, count, 0, RGBA, BYTE, data),
                    Some(_) => gl.tex_sub_image_2d(to, 0, 0, y, width, count, RGBA, BYTE, data),
                }
            }
            bytes.len()
        };
        since.map_or_else(
            || send(0..height),
            |stamp| surface.changes_since(stamp, height).map(send).sum(),
        )
    }

    pub fn bytes(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize * 4
    }

    pub fn delete(&self, device: &Device) {
        // SAFETY: current.
        unsafe { device.gl.delete_texture(self.texture) }
    }
}

struct HostTexture {
    store: u64,
    name: TextureName,
    size: [u32; 2],
}

pub(super) struct Textures {
    pub atlas: Texture,
    pub max_rows: u32,
    pub pages: Pages,
    whole_uploads: bool,
    page_textures: HashMap<Handle, Texture>,
    /// The pages' stamp when all were last sent.
    pages_sent: u64,
    hosts: HashMap<SheetId, HostTexture>,
}

impl Textures {
    pub fn new(guard: &mut Guard, max_rows: u32, whole_uploads: bool) -> Result<Self> {
        let has = guard.device.capabilities;
        let limits = if has.is_es { PageLimits::embedded } else { PageLimits::desktop };
        let (atlas, pages) = (Texture::new(guard)?, Pages::new(limits(has.max_texture_size)));
        let (page_textures, hosts) = Default::default();
        Ok(Self { atlas, max_rows, pages, whole_uploads, page_textures, pages_sent: 0, hosts })
    }

    /// Sends the changed rows. Returns the bytes sent.
    pub fn sync_atlas(&mut self, guard: &mut Guard, store: &Store) -> usize {
        let surface = &store.atlas.painted().surface;
        self.atlas.sync(guard, surface, surface.height().min(self.max_rows), self.whole_uploads)
    }

    /// Sends the changed rows and the new frames, and lets go of what is gone. Returns the bytes sent.
    pub fn sync(&mut self, guard: &mut Guard, store: &Store) -> Result<usize> {
        let mut bytes = self.sync_atlas(guard, store);
        self.pages.follow(store);
        if self.pages_sent == self.pages.stamp {
            return Ok(bytes);
        }
        self.hosts
            .retain(|&sheet, host| host.store != store.id || store.stored_sheet(sheet).is_ok());
        let gone = self.page_textures.extract_if(|&page, _| !self.pages.has(page));
        gone.for_each(|(_, texture)| texture.delete(guard.device));
        for (handle, surface) in self.pages.surfaces() {
            let mut texture =
                self.page_textures.remove(&handle).map_or_else(|| Texture::new(guard), Ok)?;
            bytes += texture.sync(guard, surface, surface.height(), self.whole_uploads);
            self.page_textures.insert(handle, texture);
        }
        self.pages_sent = self.pages.stamp;
        Ok(bytes)
    }

    pub fn bind_atlas(&self, guard: &mut Guard, program: &Uniforms) {
        program.u_atlas.set(guard, &self.atlas.name);
        program.u_inverse_atlas_height.set(guard.device, 1.0 / self.atlas.size[1] as f32);
    }

    /// A texture and its size. `None` if it is the host's, and was never attached or has been deleted.
    pub fn source(&mut self, device: &Device, source: Source) -> Option<(&TextureName, [u32; 2])> {
        match source {
            Source::Page(page) => self.page_textures.get(&page).map(|page| (&page.name, page.size)),
            Source::Host(sheet) if device.is_texture(&self.hosts.get(&sheet)?.name) => {
                self.hosts.get(&sheet).map(|host| (&host.name, host.size))
            }
            Source::Host(sheet) => self.hosts.remove(&sheet).and(None),
            Source::Nothing | Source::TooLarge => None,
        }
    }

    pub fn attach(&mut self, store: &Store, sheet: SheetId, name: TextureName, size: [u32; 2]) {
        self.hosts.insert(sheet, HostTexture { store: store.id, name, size });
    }

    pub fn owned(&self) -> impl Iterator<Item = &Texture> {
        self.page_textures.values().chain([&self.atlas])
    }
}
