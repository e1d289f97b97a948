//! The renderer's public face. Its constructors are in `native.rs` and `web.rs`.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use glow::HasContext;

use super::buffer::Buffer;
use super::device::Device;
use super::driver::Driver;
use super::guard::{Guard, Kept};
#[cfg(feature = "mesh")]
use super::meshes::Meshes;
use super::pipeline::writes_linear;
use super::plan::Plan;
use super::programs::Programs;
use super::sprites::Sprites;
use super::textures::{Texture, Textures};
use super::workarounds::{self, Workaround};
use super::{Filter, Pass, RendererOptions, Report, TextureName};
use crate::batch::Batch;
use crate::error::{Error, Result, invalid};
use crate::store::{SheetId, Store};

/// Mirrors a [`Store`] on one GL context, and draws from it.
///
/// Each call gives the right pixels whatever state the host left, and puts that state back. The
/// renderer holds nothing of its own worth keeping: after context loss, drop it and make another.
/// It mirrors one store at a time, and sends everything again when given another, so give each store
/// its own. Dropping makes no GL call; [`destroy`](Self::destroy) frees its objects.
///
/// ```
/// # #[cfg(feature = "headless")] {
/// use recolor_gl::{Batch, Color, Image, Mode, Pass, Renderer, Sheet, Sprite, Store, headless};
///
/// let (blue, lime) = (Color::hex(0x3e9ada), Color::hex(0xc4ce00));
/// let art = Sheet::new(Image::from_fn(8, 8, |_, _| blue)?, Mode::Indexed)?;
/// let mut look = art.look();
/// look.swap(blue, lime)?;
/// let mut store = Store::new();
/// let sprite = Sprite::new(store.add_sheet(art)?.frame(0)).row(store.add_row(look)?);
///
/// let context = headless::Context::new(headless::Api::Best, 8, 8)?;
/// // SAFETY: the context is current from here to the end.
/// let mut renderer = unsafe { Renderer::new(|name| context.get_proc_address(name)) }?;
/// let report = renderer.draw(&store, &Batch::from_iter([sprite]), &Pass::pixels(8.0, 8.0))?;
/// assert_eq!(report.draw_calls, 1);
/// assert_eq!(context.read_image()?.pixel(3, 3), Some(lime));
/// renderer.destroy();
/// # }
/// # Ok::<(), recolor_gl::Error>(())
/// ```
pub struct Renderer {
    device: Device,
    release: String,
    pub(crate) workarounds: Vec<&'static Workaround>,
    kept: Kept,
    programs: Programs,
    textures: Textures,
    sprites: Sprites,
    #[cfg(feature = "mesh")]
    meshes: Meshes,
}

impl Renderer {
    pub(super) fn on_device(
        mut device: Device,
        driver: Driver,
        options: RendererOptions,
    ) -> Result<Self> {
        let workarounds = workarounds::apply(&driver, &mut device);
        let has = device.capabilities;
        let wanted_rows = options.max_rows.unwrap_or(if has.is_es2() { 1024 } else { u32::MAX });
        let tallest = 1 << has.max_texture_size.max(1).ilog2();
        let max_rows = wanted_rows.min(tallest).next_power_of_two();
        // SAFETY: current, and the context has vertex arrays.
        let vertex_array = has.vertex_arrays.map(|_| unsafe { device.gl.create_vertex_array() });
        let vertex_array = vertex_array.transpose().map_err(Error::driver)?;
        let mut kept = Kept { restores: options.restore_state, vertex_array, ..Kept::default() };
        kept.journal.reserve(128);
        let mut guard = Guard::new(&device, &mut kept)?;
        let textures = Textures::new(&mut guard, max_rows, options.whole_uploads)?;
        let sprites = Sprites::new(&mut guard)?;
        drop(guard);
        Ok(Self {
            device,
            release: driver.release,
            workarounds,
            kept,
            programs: Programs::default(),
            textures,
            sprites,
            #[cfg(feature = "mesh")]
            meshes: Meshes::default(),
        })
    }

    /// Sends what has changed in the store, and draws the batch in order. Sprites that share a page
    /// are one draw call, up to 16,383 of them, in any modes and rows.
    ///
    /// # Errors
    /// If the viewport is past the device's limit, the driver fails or the context is lost.
    /// Sprites that cannot be drawn are left out and counted in the report.
    pub fn draw(&mut self, store: &Store, batch: &Batch, pass: &Pass) -> Result<Report> {
        self.draw_range(store, batch, .., pass)
    }

    /// Draws some of a batch's sprites, so that the host can put its own draws in between. The whole
    /// batch's vertices are sent once, by the first such call after it changes.
    ///
    /// # Errors
    /// If the range reaches past the batch, or the driver fails.
    pub fn draw_range(
        &mut self,
        store: &Store,
        batch: &Batch,
        range: impl RangeBounds<usize>,
        pass: &Pass,
    ) -> Result<Report> {
        let (bounds, len) =
            ((range.start_bound().cloned(), range.end_bound().cloned()), batch.len());
        let Some(sprites) = batch.sprites().get(bounds) else {
            return Err(invalid!("{bounds:?} is not a range of the batch's {len} sprites"));
        };
        let start = len - batch.sprites()[(bounds.0, Bound::Unbounded)].len();

        let mut guard = Guard::new(&self.device, &mut self.kept)?;
        let texture_bytes = self.textures.sync(&mut guard, store)?;
        let (shared, range) =
            ((&mut self.programs, &mut self.textures), start..start + sprites.len());
        let report = self.sprites.draw(&mut guard, shared, (store, batch), range, pass)?;
        Ok(Report { texture_bytes, ..report })
    }

    /// Sends what has changed in the store, and draws the objects, opaque and two-sided. Those that share a
    /// mesh are drawn together, in one call where the context has instancing.
    ///
    /// # Errors
    /// If the viewport is past the device's limit, the driver fails or the context is lost.
    /// Objects that cannot be drawn are left out and counted in the report.
    #[cfg(feature = "mesh")]
    pub fn draw_meshes(
        &mut self,
        store: &Store,
        objects: &[crate::mesh::Object],
        pass: &Pass,
    ) -> Result<Report> {
        let mut guard = Guard::new(&self.device, &mut self.kept)?;
        let mut report = Report {
            texture_bytes: self.textures.sync_atlas(&mut guard, store),
            ..Report::default()
        };
        self.meshes.sync(&mut guard, store, &mut report)?;
        let shared = (&mut self.programs, &self.textures);
        self.meshes.draw(&mut guard, shared, store, objects, pass, &mut report)?;
        Ok(report)
    }

    /// Sends what has changed in the store, without drawing. Draws do this themselves; call it before
    /// sampling the atlas from your own shader, or to get uploads done before a frame's first draw.
    ///
    /// # Errors
    /// If the store has rows past [`max_rows`](Self::max_rows); the others are still sent.
    pub fn upload(&mut self, store: &Store) -> Result<Report> {
        let mut guard = Guard::new(&self.device, &mut self.kept)?;
        let texture_bytes = self.textures.sync(&mut guard, store)?;
        #[cfg_attr(not(feature = "mesh"), expect(unused_mut))]
        let mut report = Report { texture_bytes, ..Report::default() };
        #[cfg(feature = "mesh")]
        self.meshes.sync(&mut guard, store, &mut report)?;
        if store.atlas.rows.has_any_from(self.textures.max_rows) {
            return Err(Error::TooManyRows { limit: self.textures.max_rows });
        }
        Ok(report)
    }

    /// Builds every shader that this pass can need for the store's sheets and meshes, on the bound
    /// target, and returns how many were new. Without it each is built by the first draw that needs it,
    /// such as that of a game's first hit flash.
    ///
    /// # Errors
    /// If the driver fails or the context is lost.
    pub fn build_shaders(&mut self, store: &Store, pass: &Pass) -> Result<usize> {
        let (mut guard, before) = (Guard::new(&self.device, &mut self.kept)?, self.programs.len());
        let is_linear = writes_linear(&self.device, pass);
        let variants = Plan::new(&self.device, pass, is_linear).every_variant(store.modes());
        #[cfg(feature = "mesh")]
        let variants = variants.chain(store.meshes.iter().flat_map(|(_, mesh)| {
            super::meshes::every_variant(&self.device, mesh, pass, is_linear)
        }));
        for variant in variants {
            self.programs.select(&mut guard, variant)?;
        }
        Ok(self.programs.len() - before)
    }

    /// The filter that this pass gets on the bound target: its own, or [`Filter::Nearest`] where the
    /// device cannot filter. One with 16-bit fragment math cannot, and one with very short shaders
    /// cannot while it also grades or writes linear light.
    pub fn filter_for(&self, pass: &Pass) -> Filter {
        Plan::new(&self.device, pass, writes_linear(&self.device, pass)).filter
    }

    /// Draws a sheet from [`Store::add_host_sheet`] out of this `GL_TEXTURE_2D` texture. It stays the
    /// host's, and is left as it was. Remove the sheet, or attach another texture, when you delete it:
    /// GL hands its name out again.
    ///
    /// Its first line is the picture's top. It must have straight alpha and must not be sRGB, since
    /// either changes the keys.
    ///
    /// # Errors
    /// If the sheet is stale or has pixels of its own, or the name is no texture.
    pub fn attach_texture(
        &mut self,
        store: &Store,
        sheet: SheetId,
        texture: TextureName,
    ) -> Result<()> {
        let stored = store.stored_sheet(sheet)?;
        if stored.art.is_some() {
            return Err(invalid!(
                "the sheet has its own pixels; make one with `Store::add_host_sheet`"
            ));
        }
        if !self.device.is_texture(&texture) {
            return Err(invalid!("{texture:?} is not a texture of this context"));
        }
        self.textures.attach(store, sheet, texture, stored.pictures[0].size());
        Ok(())
    }

    /// The swap atlas, to bind for your own shader. It stays the same texture as it grows.
    pub fn atlas_texture(&self) -> TextureName {
        self.textures.atlas.name.to_owned()
    }

    /// The atlas's height as of the last upload or draw: a power of two. Read it each frame.
    pub fn atlas_height(&self) -> u32 {
        self.textures.atlas.size[1].max(1)
    }

    /// How many rows this renderer can draw from. See [`RendererOptions::max_rows`].
    pub fn max_rows(&self) -> u32 {
        self.textures.max_rows
    }

    /// The bytes that the renderer holds in textures and buffers.
    pub fn video_memory(&self) -> usize {
        let (textures, buffers) = self.objects();
        textures.map(Texture::bytes).chain(buffers.map(|buffer| buffer.bytes)).sum()
    }

    /// Frees every GL object that the renderer made.
    pub fn destroy(self) {
        let (device, Kept { vertex_array, restores, .. }) = (&self.device, &self.kept);
        let (textures, buffers) = self.objects();
        textures.for_each(|texture| texture.delete(device));
        buffers.for_each(|buffer| buffer.delete(device));
        // SAFETY: current, and the vertex array is ours.
        unsafe {
            vertex_array.inspect(|&vertex_array| device.gl.delete_vertex_array(vertex_array));
            if !restores {
                // One of ours is still in use, and would outlive its deletion.
                device.gl.use_program(None);
            }
        }
        self.programs.destroy(device);
    }

    /// By name, for a bug report.
    #[cfg(all(feature = "headless", not(target_family = "wasm")))]
    pub(crate) fn limits(&self) -> [(&'static str, u32); 6] {
        let has = self.device.capabilities;
        [
            ("texture_size", has.max_texture_size),
            ("rows", self.max_rows()),
            ("viewport", has.max_viewport[0].min(has.max_viewport[1]) as u32),
            ("attributes", has.attributes),
            ("subpixel_bits", has.subpixel_bits),
            ("instancing", has.instancing.into()),
        ]
    }

    fn objects(
        &self,
    ) -> (impl Iterator<Item = &Texture> + use<'_>, impl Iterator<Item = &Buffer> + use<'_>) {
        let (textures, buffers) = (self.textures.owned(), self.sprites.buffers());
        #[cfg(feature = "mesh")]
        let (textures, buffers) =
            (textures.chain(self.meshes.textures()), buffers.chain(self.meshes.buffers()));
        (textures, buffers)
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer")
            .field("gl", &self.release)
            .field("workarounds", &Vec::from_iter(self.workarounds.iter().map(|row| row.name)))
            .field("max_rows", &self.max_rows())
            .field("video_memory", &self.video_memory())
            .finish_non_exhaustive()
    }
}
