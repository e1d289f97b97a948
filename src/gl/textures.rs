//! Mirrors the store's atlas and pages, and keeps track of the host's textures.

use std::num::NonZeroU32;

use glow::{HasContext, PixelUnpackData::Slice, RGBA, TEXTURE_2D, UNSIGNED_BYTE};

use super::device::Device;
use super::guard::{Guard, PAGE_UNIT};
use super::platform::TextureName;
use super::state::State;
use crate::error::{Error, Result};
use crate::store::{Handle, SheetId, Store, Surface};

/// Any other filter would blend keys, and ES 2 needs clamping where sizes are not powers of two.
pub(super) fn exact_sampling() -> [State; 4] {
    [
        (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
        (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
        (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
        (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
    ]
    .map(|(name, value)| State::TextureParameter(name, value as f32))
}

/// A GL texture that follows a [`Surface`].
pub(super) struct Texture {
    pub texture: glow::Texture,
    pub size: [u32; 2],
    /// The surface, and its stamp when it was last sent.
    holds: Option<(NonZeroU32, u64)>,
}

impl Texture {
    pub fn new(guard: &mut Guard) -> Result<Self> {
        // SAFETY: current.
        let texture = unsafe { guard.device.gl.create_texture() }.map_err(Error::driver)?;
        guard.bind_texture(PAGE_UNIT, texture);
        exact_sampling().iter().for_each(|parameter| parameter.write(guard.device));
        Ok(Self { texture, size: [0, 0], holds: None })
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
        guard.bind_texture(PAGE_UNIT, self.texture);
        let (gl, width) = (&guard.device.gl, surface.width as i32);
        let Some((_, stamp)) = held.filter(|_| !whole) else {
            let format = if guard.device.capabilities.is_es2() { RGBA } else { glow::RGBA8 } as i32;
            let (bytes, height) = (bytemuck::cast_slice(surface.lines(0..height)), height as i32);
            // SAFETY: current. Unpacking is tight, so GL reads exactly `bytes`.
            unsafe {
                gl.tex_image_2d(
                    TEXTURE_2D,
                    0,
                    format,
                    width,
                    height,
                    0,
                    RGBA,
                    UNSIGNED_BYTE,
                    Slice(Some(bytes)),
                )
            };
            return bytes.len();
        };
        let send = |lines: std::ops::Range<u32>| {
            let (y, count) = (lines.start as i32, lines.len() as i32);
            let bytes = bytemuck::cast_slice(surface.lines(lines));
            // SAFETY: as above.
            unsafe {
                gl.tex_sub_image_2d(
                    TEXTURE_2D,
                    0,
                    0,
                    y,
                    width,
                    count,
                    RGBA,
                    UNSIGNED_BYTE,
                    Slice(Some(bytes)),
                )
            };
            bytes.len()
        };
        surface.changes_since(stamp, height).map(send).sum()
    }

    pub fn bytes(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize * 4
    }

    pub fn delete(&self, device: &Device) {
        // SAFETY: current.
        unsafe { device.gl.delete_texture(self.texture) }
    }
}

pub(super) struct HostTexture {
    pub store: NonZeroU32,
    pub sheet: SheetId,
    pub name: TextureName,
    pub size: [f32; 2],
}

pub(super) struct Textures {
    pub atlas: Texture,
    pub max_rows: u32,
    whole_uploads: bool,
    /// Sorted by handle.
    pages: Vec<(Handle, Texture)>,
    hosts: Vec<HostTexture>,
    /// Counts the changes in which sheets have a host's texture.
    pub hosts_stamp: u64,
}

impl Textures {
    pub fn new(guard: &mut Guard, max_rows: u32, whole_uploads: bool) -> Result<Self> {
        let atlas = Texture::new(guard)?;
        Ok(Self {
            atlas,
            max_rows,
            whole_uploads,
            pages: Vec::new(),
            hosts: Vec::new(),
            hosts_stamp: 0,
        })
    }

    /// Sends the changed rows. Returns the bytes sent.
    pub fn sync_atlas(&mut self, guard: &mut Guard, store: &Store) -> usize {
        let surface = &store.atlas.surface;
        self.atlas.sync(guard, surface, surface.height().min(self.max_rows), self.whole_uploads)
    }

    /// Sends new frames, and lets go of what is gone. Returns the bytes sent.
    pub fn sync_pages(&mut self, guard: &mut Guard, store: &Store) -> Result<usize> {
        let device = guard.device;
        for (_, texture) in self.pages.extract_if(.., |(page, _)| store.pages.get(*page).is_none())
        {
            texture.delete(device);
        }
        let is_gone = |host: &mut HostTexture| {
            host.store == store.id && store.stored_sheet(host.sheet).is_err()
                || !device.is_texture(&host.name)
        };
        self.hosts_stamp += self.hosts.extract_if(.., is_gone).count() as u64;

        let mut bytes = 0;
        for (handle, page) in store.pages.iter() {
            // One that is too large is reported by each sprite that needs it.
            if page.surface.check_size("page", device.capabilities.max_texture_size).is_ok() {
                let place = match self.pages.binary_search_by_key(&handle, |page| page.0) {
                    Ok(place) => place,
                    Err(place) => {
                        self.pages.insert(place, (handle, Texture::new(guard)?));
                        place
                    }
                };
                let height = page.surface.height();
                bytes += self.pages[place].1.sync(guard, &page.surface, height, self.whole_uploads);
            }
        }
        Ok(bytes)
    }

    pub fn page(&self, handle: Handle) -> Option<&Texture> {
        let place = self.pages.binary_search_by_key(&handle, |page| page.0).ok()?;
        Some(&self.pages[place].1)
    }

    pub fn host(&self, sheet: SheetId) -> Option<&HostTexture> {
        self.hosts.iter().find(|host| host.sheet == sheet)
    }

    pub fn attach(&mut self, texture: HostTexture) {
        match self.hosts.iter_mut().find(|host| host.sheet == texture.sheet) {
            Some(host) => *host = texture,
            None => {
                self.hosts.push(texture);
                self.hosts_stamp += 1;
            }
        }
    }

    pub fn owned(&self) -> impl Iterator<Item = &Texture> {
        self.pages.iter().map(|page| &page.1).chain([&self.atlas])
    }
}
