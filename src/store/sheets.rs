//! The store's methods for sheets, and where each frame ended up.

use std::collections::HashMap;
use std::sync::Arc;

use super::pages::Claim;
use super::{Fit, Handle, Store};
use crate::color::Mode;
use crate::error::{Error, Result, invalid};
use crate::image::check_size;
use crate::look::{Kind, Look};
use crate::sheet::{Rect, Region, Sheet};

const STALE_SHEET: Error = Error::StaleHandle { kind: "sheet" };

/// A sheet in a [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SheetId(Handle);

impl SheetId {
    /// The frame with this number. A number past the last is reported when it is drawn.
    #[inline]
    pub fn frame(self, index: usize) -> Frame {
        Frame { sheet: self, index: index.try_into().unwrap_or(u32::MAX) }
    }
}

/// One frame of a stored sheet: what a [`Sprite`](crate::Sprite) shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame {
    pub(crate) sheet: SheetId,
    pub(crate) index: u32,
}

/// The texture that a frame is drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Page(Handle),
    Host(SheetId),
}

/// A frame as the batch needs it, in floats.
pub(crate) struct Placement {
    /// `None` when no pixel is visible.
    pub source: Option<Source>,
    pub size: [f32; 2],
    /// The left, top, right and bottom of the visible pixels, within the frame.
    pub visible: [f32; 4],
    /// The same edges in the texture.
    pub texels: [u16; 4],
}

impl Placement {
    fn new(source: Option<Source>, size: [u32; 2], visible: Rect, corner: [u32; 2]) -> Self {
        let edges = |[x, y]: [u32; 2]| [x, y, x + visible.width, y + visible.height];
        Self {
            source,
            size: size.map(|side| side as f32),
            visible: edges([visible.x, visible.y]).map(|edge| edge as f32),
            texels: edges(corner).map(|edge| edge as u16),
        }
    }
}

pub(crate) struct StoredSheet {
    /// `None` for a host's texture.
    art: Option<Sheet>,
    pub mode: Mode,
    pub fit: Fit,
    /// Whether a texel may be drawn partly transparent.
    pub is_soft: bool,
    pub frames: Vec<Placement>,
    claims: Vec<Claim>,
}

impl StoredSheet {
    /// The full test, for when the fits differ.
    pub fn check_look(&self, look: &Look) -> Result<()> {
        match &self.art {
            Some(art) => look.check_fit(self.mode, art.palette(), art.membership.key_count),
            None if self.mode == Mode::Plain => Ok(()),
            None => look.kind().require(Kind::Sprite(self.mode)),
        }
    }
}

impl Store {
    /// Trims a sheet's frames to their visible pixels and packs them into the pages.
    ///
    /// # Errors
    /// If the atlas is full: sprites without a row use one that their palette or mode shares.
    pub fn add_sheet(&mut self, sheet: Sheet) -> Result<SheetId> {
        self.atlas.retain_default(sheet.look())?;
        let stored = self.pack(sheet);
        Ok(SheetId(self.sheets.insert(stored)))
    }

    /// Adds a sheet that stands for a texture the host owns: see
    /// [`Renderer::attach_texture`](crate::Renderer::attach_texture). It has one frame, the whole
    /// texture, and [`Sprite::crop`](crate::Sprite::crop) picks a part of it.
    ///
    /// # Errors
    /// In indexed mode, which needs the pixels, or if the size is past an image's limits.
    pub fn add_host_sheet(&mut self, width: u32, height: u32, mode: Mode) -> Result<SheetId> {
        if mode == Mode::Indexed {
            let reason = "cannot index a host's texture; use red-key, alpha-band or gradient mode";
            return Err(Error::WrongMode { mode, reason });
        }
        check_size(width, height)?;
        let look = Look::blank(Kind::Sprite(mode), None);
        let fit = Fit::of(&look);
        self.atlas.retain_default(look)?;
        let stored = StoredSheet {
            art: None,
            mode,
            fit,
            is_soft: mode != Mode::AlphaBand,
            frames: Vec::new(),
            claims: Vec::new(),
        };
        let id = SheetId(self.sheets.insert(stored));
        let whole = Rect { x: 0, y: 0, width, height };
        let frame = Placement::new(Some(Source::Host(id)), [width, height], whole, [0, 0]);
        self.sheets.get_mut(id.0).ok_or(STALE_SHEET)?.frames.push(frame);
        Ok(id)
    }

    /// Swaps in new art, as for hot reload. Handles stay valid and rows keep their edits, because
    /// the new art joins the old art's palette. Frames go by number, so cut the new sheet as you cut
    /// the old one. Take further looks from [`sheet`](Self::sheet), which has the joined palette.
    ///
    /// # Errors
    /// If the mode differs, or the palette would pass 256 colors. The old art then stays.
    pub fn replace_sheet(&mut self, id: SheetId, sheet: Sheet) -> Result<()> {
        let old = self.sheet(id)?;
        if sheet.mode() != old.mode() {
            return Err(invalid!("{} art cannot replace {} art", sheet.mode(), old.mode()));
        }
        let sheet = sheet.moved_to(old.palette())?;
        if !Arc::ptr_eq(&old.membership, &sheet.membership) {
            old.membership.mark_replaced();
        }
        let old_claims = std::mem::take(&mut self.sheets.get_mut(id.0).ok_or(STALE_SHEET)?.claims);
        old_claims.into_iter().for_each(|claim| self.pages.release(claim));
        let stored = self.pack(sheet);
        *self.sheets.get_mut(id.0).ok_or(STALE_SHEET)? = stored;
        self.layout_stamp += 1;
        Ok(())
    }

    /// Removes a sheet and gives its space back. Looks and rows made from it stay usable.
    pub fn remove_sheet(&mut self, id: SheetId) -> Result<()> {
        let stored = self.sheets.remove(id.0).ok_or(STALE_SHEET)?;
        stored.claims.into_iter().for_each(|claim| self.pages.release(claim));
        self.atlas.release_default(stored.fit);
        self.layout_stamp += 1;
        Ok(())
    }

    /// A stored sheet, for its looks, frames and clips.
    ///
    /// # Errors
    /// If the handle is stale or foreign, or stands for a host's texture.
    pub fn sheet(&self, id: SheetId) -> Result<&Sheet> {
        let no_pixels =
            || invalid!("the sheet stands for a host's texture, so it has no pixels here");
        self.stored_sheet(id)?.art.as_ref().ok_or_else(no_pixels)
    }

    #[inline]
    pub(crate) fn stored_sheet(&self, id: SheetId) -> Result<&StoredSheet> {
        match self.sheets.get(id.0) {
            Some(stored) => Ok(stored),
            None => Err(STALE_SHEET),
        }
    }

    fn pack(&mut self, art: Sheet) -> StoredSheet {
        // Packers list one picture under several names; it is trimmed and stored once.
        let mut pictures = Vec::new();
        let (mut seen, mut is_soft) = (HashMap::new(), false);
        let picture_of = |region| {
            *seen.entry(key_of(region)).or_insert_with(|| {
                let (visible, has_soft_pixels) = art.survey(region);
                is_soft |= has_soft_pixels && art.mode() != Mode::AlphaBand;
                (visible.width > 0).then(|| {
                    pictures.push((region, visible));
                    pictures.len() - 1
                })
            })
        };
        let picture_by_frame: Vec<_> = art.frames().iter().map(picture_of).collect();
        let claims = self.pages.pack(art.keyed_image(), &pictures);

        let place = |(region, picture): (&Region, Option<usize>)| match picture {
            None => Placement::new(None, region.size, Rect::default(), [0, 0]),
            Some(picture) => {
                let (visible, claim, [x, y]) =
                    (pictures[picture].1, claims[picture], region.offset);
                let visible = Rect { x: visible.x + x, y: visible.y + y, ..visible };
                Placement::new(Some(Source::Page(claim.page)), region.size, visible, claim.corner)
            }
        };
        let frames = art.frames().iter().zip(picture_by_frame).map(place).collect();
        let fit = Fit::of(&art.look());
        if art.mode() == Mode::Indexed {
            self.atlas.repaint_indexed();
        }

        StoredSheet { mode: art.mode(), art: Some(art), fit, is_soft, frames, claims }
    }
}

fn key_of(region: &Region) -> (Rect, bool) {
    (region.rect, region.rotated)
}
