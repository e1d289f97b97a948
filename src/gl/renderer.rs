//! The renderer's public face. Its constructors are in `native.rs` and `web.rs`.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use glow::HasContext;

use super::batches::Batches;
use super::buffer::Buffer;
use super::device::Device;
use super::guard::Guard;
#[cfg(feature = "mesh")]
use super::meshes::Meshes;
use super::pipeline::ATTRIBUTES;
use super::programs::Programs;
use super::state::State;
use super::textures::{HostTexture, Texture, Textures};
use super::{Pass, RendererOptions, Report, TextureName, sprites};
use crate::batch::{Batch, Reach};
use crate::error::{Error, Result, invalid};
use crate::store::{SheetId, Source, Store};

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
    context: Context,
    programs: Programs,
    textures: Textures,
    batches: Batches,
    quad_indices: Option<Buffer>,
    #[cfg(feature = "mesh")]
    meshes: Meshes,
}

/// All that a guard borrows.
struct Context {
    device: Device,
    vertex_array: Option<glow::VertexArray>,
    journal: Vec<State>,
    restores: bool,
}

impl Context {
    fn guard(&mut self) -> Result<Guard<'_>> {
        self.device.check_alive()?;
        Ok(Guard::new(&self.device, self.vertex_array, &mut self.journal, self.restores))
    }
}

impl Renderer {
    pub(super) fn on_device(device: Device, options: RendererOptions) -> Result<Self> {
        let has = device.capabilities;
        let wanted_rows = options.max_rows.unwrap_or(if has.is_es2() { 1024 } else { u32::MAX });
        let tallest = 1 << has.max_texture_size.max(1).ilog2();
        let max_rows = wanted_rows.min(tallest).next_power_of_two();
        // SAFETY: current, and the context has vertex arrays.
        let vertex_array = has.vertex_arrays.map(|_| unsafe { device.gl.create_vertex_array() });
        let vertex_array = vertex_array.transpose().map_err(Error::driver)?;
        let journal = Vec::with_capacity(128);
        let mut context =
            Context { device, vertex_array, journal, restores: options.restore_state };

        let mut guard = context.guard()?;
        let textures = Textures::new(&mut guard, max_rows, options.whole_uploads)?;
        let mut quad_indices = None;
        sprites::create_quad_indices(&mut guard, &mut quad_indices)?;
        if vertex_array.is_some() {
            (0..ATTRIBUTES as u32)
                .for_each(|index| State::AttributeEnabled(index, true).write(guard.device));
        }
        drop(guard);
        Ok(Self {
            context,
            programs: Programs::default(),
            textures,
            batches: Batches::default(),
            quad_indices,
            #[cfg(feature = "mesh")]
            meshes: Meshes::default(),
        })
    }

    /// Sends what has changed in the store, and draws the batch in order. Sprites that share a page
    /// are one draw call, up to 16,383 of them, in any modes and rows.
    ///
    /// # Errors
    /// Only if the driver fails or the context is lost.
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
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => batch.len(),
        };
        if start > end || end > batch.len() {
            return Err(invalid!(
                "{start}..{end} is not a range of the batch's {} sprites",
                batch.len()
            ));
        }

        let mut guard = self.context.guard()?;
        let texture_bytes = self.textures.sync_atlas(&mut guard, store)
            + self.textures.sync_pages(&mut guard, store)?;
        let reach = Reach {
            max_rows: self.textures.max_rows,
            max_texture_size: guard.device.capabilities.max_texture_size,
            has_host_texture: &|sheet| self.textures.host(sheet).is_some(),
            stamp: self.textures.hosts_stamp,
        };
        let (mirror, vertex_bytes) = self.batches.sync(&mut guard, store, batch, &reach)?;
        let shared = (&mut self.programs, &self.textures, self.quad_indices.as_ref());
        let draw_calls = sprites::draw(&mut guard, shared, (store, mirror), start..end, pass)?;
        let skipped = mirror.vertices.skipped_in(start..end);
        Ok(Report {
            drawn: end - start - skipped.len(),
            skipped: skipped.len(),
            first_skipped: skipped.first().cloned(),
            draw_calls,
            texture_bytes,
            vertex_bytes,
        })
    }

    /// Sends what has changed in the store, and draws the objects in order, opaque and two-sided.
    ///
    /// # Errors
    /// Only if the driver fails or the context is lost.
    /// Objects that cannot be drawn are left out and counted in the report.
    #[cfg(feature = "mesh")]
    pub fn draw_meshes(
        &mut self,
        store: &Store,
        objects: &[crate::mesh::Object],
        pass: &Pass,
    ) -> Result<Report> {
        let mut guard = self.context.guard()?;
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
        let mut guard = self.context.guard()?;
        let texture_bytes = self.textures.sync_atlas(&mut guard, store)
            + self.textures.sync_pages(&mut guard, store)?;
        #[cfg_attr(not(feature = "mesh"), expect(unused_mut))]
        let mut report = Report { texture_bytes, ..Report::default() };
        #[cfg(feature = "mesh")]
        self.meshes.sync(&mut guard, store, &mut report)?;
        if store.atlas.has_user_row_from(self.textures.max_rows) {
            return Err(Error::TooManyRows { limit: self.textures.max_rows });
        }
        Ok(report)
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
        let frame = store.stored_sheet(sheet)?.frames.first();
        let Some(frame) = frame.filter(|frame| frame.source == Some(Source::Host(sheet))) else {
            return Err(invalid!(
                "the sheet has its own pixels; make one with `Store::add_host_sheet`"
            ));
        };
        if !self.context.device.is_texture(&texture) {
            return Err(invalid!("{texture:?} is not a texture of this context"));
        }
        self.textures.attach(HostTexture {
            store: store.id,
            sheet,
            name: texture,
            size: frame.size,
        });
        Ok(())
    }

    /// The swap atlas, to bind for your own shader. It stays the same texture as it grows.
    pub fn atlas_texture(&self) -> TextureName {
        self.context.device.name_of(self.textures.atlas.texture)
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
        let Context { device, vertex_array, restores, .. } = &self.context;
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

    fn objects(
        &self,
    ) -> (impl Iterator<Item = &Texture> + use<'_>, impl Iterator<Item = &Buffer> + use<'_>) {
        let (textures, buffers) =
            (self.textures.owned(), self.batches.buffers().chain(&self.quad_indices));
        #[cfg(feature = "mesh")]
        let (textures, buffers) =
            (textures.chain(self.meshes.textures()), buffers.chain(self.meshes.buffers()));
        (textures, buffers)
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer")
            .field("gl", self.context.device.gl.version())
            .field("max_rows", &self.max_rows())
            .field("video_memory", &self.video_memory())
            .finish_non_exhaustive()
    }
}
