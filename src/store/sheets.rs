//! The store's methods for sheets, and what trimming finds in each.

use std::collections::HashMap;

use super::{Handle, KeySpace, Store, next_stamp};
use crate::color::{Mode, Naming};
use crate::error::{Error, Result, invalid};
use crate::image::check_size;
use crate::look::Look;
use crate::sheet::{Rect, Region, Sheet};

const STALE_SHEET: Error = Error::StaleHandle { kind: "sheet" };

/// A sheet in a [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SheetId(pub(super) Handle);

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

impl Frame {
    /// The sheet that it is a frame of.
    pub fn sheet(self) -> SheetId {
        self.sheet
    }

    /// Its number in that sheet.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// The visible pixels of one or more frames. Packers list one picture under several names.
pub(crate) struct Picture {
    /// The first frame that shows it.
    pub frame: usize,
    /// Within that frame's stored rectangle.
    pub visible: Rect,
    /// Whether a texel may be drawn partly transparent.
    pub is_translucent: bool,
}

impl Picture {
    pub fn size(&self) -> [u32; 2] {
        [self.visible.width, self.visible.height]
    }
}

/// A frame as the batch needs it, in floats.
pub(crate) struct Outline {
    pub picture: u32,
    pub is_translucent: bool,
    pub size: [f32; 2],
    /// The left, top, right and bottom of the visible pixels, within the frame.
    pub visible: [f32; 4],
}

pub(crate) struct StoredSheet {
    /// `None` for a host's texture.
    pub art: Option<Sheet>,
    pub mode: Mode,
    pub space: KeySpace,
    /// `None` where the mode reads no row.
    pub default_row: Option<Handle>,
    pub frames: Vec<Outline>,
    pub pictures: Vec<Picture>,
    /// When it was added or replaced.
    pub stamp: u64,
}

impl StoredSheet {
    fn new(
        art: Option<Sheet>,
        regions: &[Region],
        look: &Look,
        default_row: Option<Handle>,
    ) -> Self {
        let (mut pictures, mut seen) = (Vec::new(), HashMap::new());
        let outline = |(frame, region): (usize, &Region)| {
            let picture = *seen.entry((region.rect, region.rotated)).or_insert_with(|| {
                let (visible, is_soft) =
                    art.as_ref().map_or((region.rect, true), |art| art.survey(region));
                pictures.push(Picture {
                    frame,
                    visible,
                    is_translucent: is_soft && !look.rules().has_bands,
                });
                pictures.len() - 1
            });
            let Rect { x, y, width, height } = pictures[picture].visible;
            let [x, y] = [x + region.offset[0], y + region.offset[1]];
            let visible = [x, y, x + width, y + height].map(|edge| edge as f32);
            Outline {
                picture: picture as u32,
                is_translucent: pictures[picture].is_translucent,
                size: region.size.map(|side| side as f32),
                visible,
            }
        };
        let frames = regions.iter().enumerate().map(outline).collect();
        let (mode, space, stamp) = (look.rules().mode, KeySpace::of(look), next_stamp());
        Self { art, mode, space, default_row, frames, pictures, stamp }
    }

    /// The full test, for a look of another key space.
    pub fn check_look(&self, look: &Look) -> Result<()> {
        look.check_fit(self.mode, self.art.as_ref().map(|art| art.membership.keys()))
    }
}

impl Store {
    /// Adds a sheet, with its frames trimmed to their visible pixels.
    ///
    /// # Errors
    /// If the atlas is full: sprites without a row use one that their palette or mode shares.
    pub fn add_sheet(&mut self, sheet: Sheet) -> Result<SheetId> {
        self.add(Some(sheet.clone()), sheet.frames(), sheet.look())
    }

    /// Adds a sheet that stands for a texture the host owns: see
    /// [`Renderer::attach_texture`](crate::Renderer::attach_texture). It has one frame, the whole
    /// texture, and [`Sprite::crop`](crate::Sprite::crop) picks a part of it.
    ///
    /// # Errors
    /// In indexed mode, which needs the pixels, or if the size is past an image's limits.
    pub fn add_host_sheet(&mut self, width: u32, height: u32, mode: Mode) -> Result<SheetId> {
        if mode.rules().naming == Naming::ByIndex {
            let reason = "cannot index a host's texture; use red-key, alpha-band or gradient mode";
            return Err(Error::WrongMode { mode, reason });
        }
        check_size(width, height)?;
        self.add(None, &[Region::new(0, 0, width, height)], Look::blank(mode.rules(), None))
    }

    /// Swaps in new art, as for hot reload. Handles stay valid and rows keep their edits, because
    /// the new art joins the old art's palette. Frames go by number, so cut the new sheet as you cut
    /// the old one. Take further looks from [`sheet`](Self::sheet), which has the joined palette.
    ///
    /// # Errors
    /// If the mode differs, or the new art and the palette's other sheets have more than 256 colors
    /// between them. A clone of the old sheet that you keep is one of those. The old art then stays.
    pub fn replace_sheet(&mut self, id: SheetId, sheet: Sheet) -> Result<()> {
        let old = self.sheet(id)?;
        if sheet.mode() != old.mode() {
            return Err(invalid!("{} art cannot replace {} art", sheet.mode(), old.mode()));
        }
        let (sheet, default_row) = (sheet.succeeding(old)?, self.sheets[id.0].default_row);
        self.sheets[id.0] =
            StoredSheet::new(Some(sheet.clone()), sheet.frames(), &sheet.look(), default_row);
        self.sheet_stamp = next_stamp();
        Ok(())
    }

    /// Removes a sheet and gives its space back. Looks and rows made from it stay usable.
    pub fn remove_sheet(&mut self, id: SheetId) -> Result<()> {
        if let Some(row) = self.sheets.remove(id.0).ok_or(STALE_SHEET)?.default_row {
            self.atlas.with_defaults(|defaults| defaults.release(row));
        }
        self.sheet_stamp = next_stamp();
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

    /// Each mode that a sheet has, once.
    pub(crate) fn modes(&self) -> Vec<Mode> {
        let is_used = |&mode: &Mode| self.sheets.iter().any(|(_, sheet)| sheet.mode == mode);
        crate::color::MODES.iter().map(|rules| rules.mode).filter(is_used).collect()
    }

    #[inline]
    pub(crate) fn stored_sheet(&self, id: SheetId) -> Result<&StoredSheet> {
        match self.sheets.get(id.0) {
            Some(stored) => Ok(stored),
            None => Err(STALE_SHEET),
        }
    }

    fn add(&mut self, art: Option<Sheet>, regions: &[Region], look: Look) -> Result<SheetId> {
        self.atlas.watch(&look);
        let row = look
            .rules()
            .reads_row()
            .then(|| self.atlas.with_defaults(|defaults| defaults.retain(look.clone())));
        let sheet = StoredSheet::new(art, regions, &look, row.transpose()?);
        self.sheet_stamp = next_stamp();
        Ok(SheetId(self.sheets.insert(sheet)))
    }
}
