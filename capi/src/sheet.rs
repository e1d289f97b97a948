//! Making sheets.
//!
//! A load has three steps: each image is decoded and given its mask and its parts, all of them are indexed against
//! one palette, and each is cut into frames. Only then is the store locked, so a worker can load art
//! while another thread draws. Indexing may add colors to another sheet's palette, so all that can be
//! checked is checked before it. One sheet is loaded as a group of one.

use std::sync::Arc;

use recolor_gl::files::{FrameList, decode_frame_list};
use recolor_gl::{Color, Image, Mode, Palette, Sheet, SheetId, Store};

use crate::arguments::{
    array, array_or_empty, check_array, check_reserved, choice, color, fill, recolor_color,
    recolor_file,
};
use crate::failure::{Result, bad_argument};
use crate::handles::{
    Entry, SharedStore, SheetEntry, lock, recolor_looks, recolor_sheet, recolor_store, table,
};
use crate::image::{Decoded, recolor_image};
use crate::looks::optional_looks;
use crate::sheet_queries::with_sheet;
use crate::status::recolor_cause::RECOLOR_CAUSE_UNFIT_FOR_SOFT;
use crate::status::{answer, recolor_status, run};
use {recolor_mode::*, recolor_sheet_flags::*};

/// How a pixel picks its entry from a row.
#[repr(C)]
pub enum recolor_mode {
    /// Each color gets a key at load, up to 256. An entry replaces it, and its alpha is opacity.
    RECOLOR_MODE_INDEXED = 0,
    /// The key is the red byte. Here and below, an entry's alpha is the strength of the change.
    RECOLOR_MODE_RED_KEY = 1,
    /// The key is the alpha byte, and red is the brightness.
    RECOLOR_MODE_ALPHA_BAND = 2,
    /// The key is the brightness.
    RECOLOR_MODE_GRADIENT = 3,
    /// No recoloring.
    RECOLOR_MODE_PLAIN = 4,
}

pub const MODES: [(u32, Mode); 5] = [
    (RECOLOR_MODE_INDEXED as u32, Mode::Indexed),
    (RECOLOR_MODE_RED_KEY as u32, Mode::RedKey),
    (RECOLOR_MODE_ALPHA_BAND as u32, Mode::AlphaBand),
    (RECOLOR_MODE_GRADIENT as u32, Mode::Gradient),
    (RECOLOR_MODE_PLAIN as u32, Mode::Plain),
];

#[repr(C)]
pub enum recolor_sheet_flags {
    /// Anti-aliased or painted art, of any number of colors, whose mixes follow its main colors.
    RECOLOR_SHEET_SOFT = 256,
}

/// In pixels.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct recolor_rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl From<recolor_rect> for [i32; 4] {
    fn from(recolor_rect { x, y, width, height }: recolor_rect) -> Self {
        [x, y, width, height]
    }
}

impl recolor_rect {
    #[inline]
    pub fn unsigned(self, what: &str) -> Result<[u32; 4]> {
        let sides = <[i32; 4]>::from(self);
        if sides.iter().any(|&side| side < 0) {
            return Err(bad_argument!("{what} cannot be {sides:?}, which is negative"));
        }
        Ok(sides.map(|side| side as u32))
    }
}

/// How an image becomes a sheet. Zeroed or NULL, it is exact and indexed, with the frames and clips
/// of an animated file, or else one frame.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct recolor_sheet_desc {
    /// A recolor_mode.
    mode: u32,
    /// recolor_sheet_flags.
    flags: u32,
    /// Its looks file, which names its parts, and may make it soft or give it a color key. Pass it here
    /// if rows will use it. The handle may be freed afterwards.
    looks: recolor_looks,
    /// A sheet whose palette this one joins, so that they share rows. Neither may be soft: see
    /// recolor_sheet_new_together().
    palette_of: recolor_sheet,
    /// The colors of soft art that you will swap. Large flat ones are also found.
    main_colors: *const recolor_color,
    main_color_count: usize,
    /// An image of the same size, in which a color marks a part. Its edges may be soft. Optional.
    mask: *const recolor_image,
    /// There are three ways to cut frames. A grid, in reading order;
    cell_width: u32,
    cell_height: u32,
    margin: u32,
    spacing: u32,
    /// rectangles, from the image's top left;
    frames: *const recolor_rect,
    frame_count: usize,
    /// or a frame list, which brings names, clips and pivots: Aseprite's or TexturePacker's JSON, Starling's
    /// XML, or libGDX's or Spine's .atlas.
    frame_list: recolor_file,
    reserved: [u64; 8],
}

impl recolor_sheet_desc {
    fn asks_for_soft(&self) -> Result<bool> {
        // The flag is no mode's number, so that either in the other's field is an error.
        let meanings = [(0, false), (RECOLOR_SHEET_SOFT as u32, true)];
        choice(self.flags, &meanings, "recolor_sheet_flags")
    }

    /// The frames that are asked for, or else those that the image came with.
    ///
    /// # Safety
    /// The header's terms.
    unsafe fn cut(&self, own_frames: Option<FrameList>) -> Result<Cut> {
        let Self { cell_width, cell_height, margin, spacing, .. } = *self;
        // SAFETY: as the caller promises.
        let frames = unsafe { array_or_empty(self.frames, self.frame_count, "the frames") }?;
        let has_grid = [cell_width, cell_height, margin, spacing] != [0; 4];
        let has_frames = !frames.is_empty();
        let has_list = self.frame_list.is_given();
        if u8::from(has_grid) + u8::from(has_frames) + u8::from(has_list) > 1 {
            return Err(bad_argument!("give only one of a grid, frames and a frame list"));
        }
        if has_grid {
            Ok(Cut::Grid { cell_width, cell_height, margin, spacing })
        } else if has_frames {
            let frames = frames.iter().map(|frame| frame.unsigned("a frame"));
            Ok(Cut::Rectangles(frames.collect::<Result<_>>()?))
        } else if has_list {
            // SAFETY: as the caller promises.
            let file = unsafe { self.frame_list.read("the frame list") }?;
            Ok(Cut::List(decode_frame_list(file.name, file.bytes)?))
        } else {
            Ok(own_frames.map_or(Cut::Whole, Cut::List))
        }
    }
}

/// How a sheet is cut into frames.
enum Cut {
    Whole,
    Grid { cell_width: u32, cell_height: u32, margin: u32, spacing: u32 },
    Rectangles(Vec<[u32; 4]>),
    List(FrameList),
}

impl Cut {
    fn apply(self, sheet: Sheet) -> Result<Sheet> {
        Ok(match self {
            Self::Whole => sheet,
            Self::Grid { cell_width, cell_height, margin, spacing } => {
                sheet.spaced_grid(cell_width, cell_height, margin, spacing)?
            }
            Self::Rectangles(rectangles) => sheet.regions(rectangles)?,
            Self::List(list) => list.apply(sheet)?,
        })
    }
}

/// An image that is ready to be indexed.
struct Art {
    image: Image,
    mode: Mode,
}

/// Images that will share a palette, and what their descriptions ask of it.
#[derive(Default)]
struct Group {
    arts: Vec<Art>,
    is_soft: bool,
    main_colors: Vec<Color>,
    palette: Option<Palette>,
}

impl Group {
    /// # Safety
    /// The header's terms.
    unsafe fn add(&mut self, mut image: Image, desc: &recolor_sheet_desc) -> Result {
        check_reserved(&desc.reserved, "recolor_sheet_desc")?;
        let mode = choice(desc.mode, &MODES, "recolor_mode")?;
        self.is_soft |= desc.asks_for_soft()?;
        // SAFETY: as the caller promises.
        let mask = unsafe { desc.mask.as_ref() };
        if let Some(mask) = mask {
            // SAFETY: as the caller promises.
            let mask = unsafe { mask.decode("the mask") }?;
            image = image.with_mask(&mask.image)?;
        }
        if let Some(file) = optional_looks(desc.looks)? {
            if mask.is_none() {
                file.check_needs_no_mask()?;
            }
            // The image has any mask that the file names, so this reads nothing from the disk.
            image = file.looks.prepare(image)?;
            self.is_soft |= file.looks.is_soft();
            self.main_colors.extend(file.looks.main_colors());
        }
        if desc.palette_of != 0 {
            self.palette = Some(with_sheet(desc.palette_of, |sheet| Ok(sheet.palette().clone()))?);
        }
        // SAFETY: as the caller promises.
        let main_colors =
            unsafe { array_or_empty(desc.main_colors, desc.main_color_count, "the main colors") }?;
        self.main_colors.extend(main_colors.iter().copied().map(color));
        self.arts.push(Art { image, mode });
        Ok(())
    }

    fn index(self) -> Result<Vec<Sheet>> {
        if !self.is_soft {
            let palette = self.palette.unwrap_or_default();
            let index = |art: Art| Ok(Sheet::with_palette(art.image, art.mode, &palette)?);
            return self.arts.into_iter().map(index).collect();
        }
        if self.palette.is_some() {
            return Err(bad_argument!("soft sheets cannot join a palette")
                .with_advice(RECOLOR_CAUSE_UNFIT_FOR_SOFT, "use recolor_sheet_new_together()"));
        }
        if self.arts.iter().any(|art| art.mode != Mode::Indexed) {
            return Err(bad_argument!("soft art must be in indexed mode")
                .with_advice(RECOLOR_CAUSE_UNFIT_FOR_SOFT, "use RECOLOR_MODE_INDEXED"));
        }
        let images = self.arts.into_iter().map(|art| art.image);
        Ok(Sheet::soft_together(images, &self.main_colors)?)
    }
}

/// # Safety
/// The header's terms.
unsafe fn load(
    images: *const recolor_image,
    descs: *const recolor_sheet_desc,
    count: usize,
) -> Result<Vec<Sheet>> {
    // SAFETY: as the caller promises.
    unsafe {
        let images = array(images, count, "the image")?;
        let defaults = vec![recolor_sheet_desc::default(); count];
        let descs =
            if descs.is_null() { &defaults } else { array(descs, count, "the description")? };
        let mut group = Group::default();
        let mut cuts = Vec::new();
        for (image, desc) in images.iter().zip(descs) {
            let looks = optional_looks(desc.looks)?;
            let Decoded { image, frames } = image.decode_for("the image", looks.as_deref())?;
            group.add(image, desc)?;
            cuts.push(desc.cut(frames)?);
        }
        let uncut = group.index()?;
        uncut.into_iter().zip(cuts).map(|(sheet, cut)| cut.apply(sheet)).collect()
    }
}

fn add_all_or_none(store: &mut Store, sheets: Vec<Sheet>) -> Result<Vec<SheetId>> {
    let mut added = Vec::new();
    for sheet in sheets {
        match store.add_sheet(sheet) {
            Ok(id) => added.push(id),
            Err(error) => {
                for id in added {
                    store.remove_sheet(id)?;
                }
                return Err(error.into());
            }
        }
    }
    Ok(added)
}

/// Puts sheets in a store, and gives them handles.
fn add(store: &SharedStore, sheets: Vec<Sheet>) -> Result<Vec<recolor_sheet>> {
    let ids = add_all_or_none(&mut store.write(), sheets)?;
    let mut handles = Vec::new();
    for id in ids {
        let entry = SheetEntry { store: store.clone(), id, host_look: None, names: Arc::default() };
        handles.push(table().add(Entry::Sheet(entry)));
    }
    Ok(handles)
}

/// Loads a sheet into a store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_sheet_new(
    store: recolor_store,
    image: *const recolor_image,
    desc: *const recolor_sheet_desc,
    sheet: *mut recolor_sheet,
) -> recolor_status {
    let body = || {
        let store = table().store(store)?.clone();
        // SAFETY: the header's terms.
        let loaded = unsafe { load(image, desc, 1) }?;
        let handles = add(&store, loaded)?;
        Ok(handles[0])
    };
    // SAFETY: the header's terms.
    unsafe { answer(sheet, body) }
}

/// Loads sheets that share a palette, and so rows. If one is soft, all are. Each array has `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_sheet_new_together(
    store: recolor_store,
    images: *const recolor_image,
    descs: *const recolor_sheet_desc,
    count: usize,
    sheets: *mut recolor_sheet,
) -> recolor_status {
    run(|| {
        let store = table().store(store)?.clone();
        if count == 0 {
            return Ok(());
        }
        // Sheets whose handles could not be handed back would be lost in the store.
        check_array(sheets, count, "the array for the result")?;
        // SAFETY: the header's terms.
        let loaded = unsafe { load(images, descs, count) }?;
        let handles = add(&store, loaded)?;
        // SAFETY: the header's terms.
        unsafe { fill(sheets, count, &handles) }?;
        Ok(())
    })
}

/// Swaps in new art, as for hot reload. The handle stays, and rows keep their edits. Soft art is drawn
/// as a fresh load would draw it, and so are the sheets that were loaded together with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_sheet_replace(
    sheet: recolor_sheet,
    image: *const recolor_image,
    desc: *const recolor_sheet_desc,
) -> recolor_status {
    run(|| {
        let sheet = table().sheet(sheet)?.clone();
        // SAFETY: the header's terms.
        let mut loaded = unsafe { load(image, desc, 1) }?;
        let art = loaded.remove(0);
        sheet.store.write().replace_sheet(sheet.id, art)?;
        *lock(&sheet.names) = None;
        Ok(())
    })
}
