//! The store's methods for sheets, and what trimming finds in each.
//!
//! A stored sheet has a list of frames, which sprites name, and a list of pictures, which pages hold. A picture
//! is the visible part of a frame. Several frames can show one, as when a packer lists it under several names.

use std::collections::HashMap;

use super::figure::is_figure;
use super::{Handle, KeySpace, Store};
use crate::color::{Mode, Naming};
use crate::error::{Error, Result, invalid};
use crate::image::check_size;
use crate::look::Look;
use crate::sheet::{Rect, Region, Sheet, Survey};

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
    /// Whether any texel of its sheet glows.
    pub glows: bool,
    /// Whether it fills too little of its borders to be a tile.
    pub is_figure: bool,
    pub size: [f32; 2],
    /// The left, top, right and bottom of the visible pixels, within the frame.
    pub visible: [f32; 4],
}

impl Outline {
    fn new(region: &Region, picture_number: usize, picture: &Picture, glows: bool) -> Self {
        let left = picture.visible.x + region.offset[0];
        let top = picture.visible.y + region.offset[1];
        let edges = [left, top, left + picture.visible.width, top + picture.visible.height];
        Self {
            picture: picture_number as u32,
            is_translucent: picture.is_translucent,
            glows,
            is_figure: false,
            size: region.size.map(|side| side as f32),
            visible: edges.map(|edge| edge as f32),
        }
    }
}

pub(crate) struct StoredSheet {
    /// `None` for a host's texture.
    pub art: Option<Sheet>,
    pub mode: Mode,
    /// Only a host's texture can be.
    pub is_premultiplied: bool,
    pub space: KeySpace,
    /// `None` where the mode reads no row.
    pub default_row: Option<Handle>,
    pub frames: Vec<Outline>,
    pub pictures: Vec<Picture>,
}

impl StoredSheet {
    fn new(
        art: Option<Sheet>,
        regions: &[Region],
        look: &Look,
        default_row: Option<Handle>,
    ) -> Self {
        let glows = art.as_ref().is_some_and(Sheet::glows);
        let mut pictures = Vec::new();
        let mut picture_numbers = HashMap::new();
        let mut frames: Vec<Outline> = Vec::with_capacity(regions.len());
        for (frame, region) in regions.iter().enumerate() {
            let number =
                *picture_numbers.entry((region.rect, region.rotated)).or_insert(pictures.len());
            if number == pictures.len() {
                // A host's texture cannot be read, so all of it may show, and any of it may be translucent.
                let unread = Survey { visible: region.rect, is_translucent: true };
                let survey = art.as_ref().map_or(unread, |art| art.survey(region));
                let is_translucent = survey.is_translucent && !look.rules().has_bands;
                pictures.push(Picture { frame, visible: survey.visible, is_translucent });
            }
            let picture = &pictures[number];
            let mut outline = Outline::new(region, number, picture, glows);
            outline.is_figure = match frames.get(picture.frame) {
                // Reading the pixels again for each repeat could take very long.
                Some(first) => {
                    first.is_figure
                        && first.visible == outline.visible
                        && first.size == outline.size
                }
                None => art.as_ref().is_some_and(|art| is_figure(art, region, picture.visible)),
            };
            frames.push(outline);
        }
        Self {
            art,
            mode: look.rules().mode,
            is_premultiplied: false,
            space: KeySpace::of(look),
            default_row,
            frames,
            pictures,
        }
    }

    /// `None` for a host's texture, and past the last frame.
    pub fn region(&self, frame: usize) -> Option<&Region> {
        self.art.as_ref()?.frames().get(frame)
    }

    /// The full test, for a look of another key space.
    pub fn check_look(&self, look: &Look) -> Result<()> {
        look.check_fit(self.mode, self.art.as_ref().map(|art| &art.lease))
    }
}

impl Store {
    /// Adds a sheet, with its frames trimmed to their visible pixels.
    ///
    /// # Errors
    /// If the atlas is full: sprites without a row use one that their palette or mode shares.
    pub fn add_sheet(&mut self, sheet: Sheet) -> Result<SheetId> {
        let look = sheet.look();
        let default_row = match self.retain_default_row(&look) {
            Ok(row) => row,
            Err(error) => return Err(sheet.abandon(error)),
        };
        let regions = sheet.shared_frames();
        let id = self.insert_sheet(StoredSheet::new(Some(sheet), &regions, &look, default_row));
        #[cfg(feature = "soft")]
        if let Err(error) = self.reunite(id) {
            self.remove_sheet(id)?;
            return Err(error);
        }
        Ok(id)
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
        let look = Look::blank(mode.rules(), None);
        let default_row = self.retain_default_row(&look)?;
        let whole = Region::new(0, 0, width, height);
        Ok(self.insert_sheet(StoredSheet::new(None, &[whole], &look, default_row)))
    }

    /// As [`add_host_sheet`](Self::add_host_sheet) in plain mode, for a texture whose colors are multiplied
    /// by their alpha. Whatever a renderer has drawn into is such a texture.
    ///
    /// # Errors
    /// If the size is past an image's limits.
    pub fn add_premultiplied_host_sheet(&mut self, width: u32, height: u32) -> Result<SheetId> {
        let id = self.add_host_sheet(width, height, Mode::Plain)?;
        self.sheets[id.0].is_premultiplied = true;
        Ok(id)
    }

    /// Removes a sheet and gives its space back. Looks and rows made from it stay usable.
    pub fn remove_sheet(&mut self, id: SheetId) -> Result<()> {
        let removed = self.sheets.remove(id.0).ok_or(STALE_SHEET)?;
        self.release_default_row(removed.default_row);
        self.sheet_changes.note(id.0.slot);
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

    pub(crate) fn has_premultiplied_sheets(&self) -> bool {
        self.sheets.iter().any(|(_, sheet)| sheet.is_premultiplied)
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

    fn insert_sheet(&mut self, sheet: StoredSheet) -> SheetId {
        let handle = self.sheets.insert(sheet);
        self.sheet_changes.note(handle.slot);
        SheetId(handle)
    }

    /// Stores other art under a live handle, and returns what was there.
    pub(super) fn put_sheet(
        &mut self,
        handle: Handle,
        sheet: Sheet,
        default_row: Option<Handle>,
    ) -> StoredSheet {
        let look = sheet.look();
        let regions = sheet.shared_frames();
        self.sheet_changes.note(handle.slot);
        std::mem::replace(
            &mut self.sheets[handle],
            StoredSheet::new(Some(sheet), &regions, &look, default_row),
        )
    }

    /// Counts one more sheet whose sprites are drawn with `look` when they name no row.
    pub(super) fn retain_default_row(&mut self, look: &Look) -> Result<Option<Handle>> {
        if !look.rules().reads_row() {
            return Ok(None);
        }
        self.atlas.watch(look);
        self.atlas.with_defaults(|defaults| defaults.retain(look.clone())).map(Some)
    }

    pub(super) fn release_default_row(&mut self, row: Option<Handle>) {
        if let Some(row) = row {
            self.atlas.with_defaults(|defaults| defaults.release(row));
        }
    }
}
