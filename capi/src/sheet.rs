//! Making sheets.

use recolor_gl::{Color, Image, Mode, Palette, Sheet};

use crate::arguments::{
    array, check_reserved, choice, color, fill, optional_array, recolor_color, recolor_file,
};
use crate::formats::{FrameList, decode_frame_list};
use crate::handles::{Object, recolor_looks, recolor_sheet, recolor_store, table};
use crate::image::recolor_image;
use crate::looks::optional_looks;
use crate::status::{Result, answer, bad_argument, recolor_status, run};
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

const MODES: [(u32, Mode); 5] = [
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
#[derive(Clone, Copy)]
pub struct recolor_rect {
    x: i32,
    y: i32,
    width: i32,
    height: i32,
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

/// How an image becomes a sheet. Zeroed, it is exact and indexed, with one frame or an Aseprite
/// file's own frames and clips.
#[repr(C)]
pub struct recolor_sheet_desc {
    /// A recolor_mode.
    mode: u32,
    /// recolor_sheet_flags.
    flags: u32,
    /// Its looks file, which may make it soft and name its main colors. The sheet does not keep it.
    looks: recolor_looks,
    /// A sheet whose palette this one joins, so that they share rows. Not for soft art.
    palette_of: recolor_sheet,
    /// The colors of soft art that you will swap. Large flat ones are also found.
    main_colors: *const recolor_color,
    main_color_count: usize,
    /// An image of the same size, in which each flat color marks a part. Optional.
    mask: *const recolor_image,
    /// There are three ways to cut frames. A grid, in reading order;
    cell_width: u32,
    cell_height: u32,
    margin: u32,
    spacing: u32,
    /// rectangles, from the image's top left;
    frames: *const recolor_rect,
    frame_count: usize,
    /// or Aseprite's or TexturePacker's JSON or Starling's XML, which bring names and clips (see FORMATS).
    frame_list: recolor_file,
    reserved: [u64; 8],
}

impl recolor_sheet_desc {
    /// # Safety
    /// The header's terms.
    unsafe fn cut(&self, sheet: Sheet, own: Option<FrameList>) -> Result<Sheet> {
        let grid @ [width, height, margin, spacing] =
            [self.cell_width, self.cell_height, self.margin, self.spacing];
        // SAFETY: as the caller promises.
        let frames = unsafe { optional_array(self.frames, self.frame_count, "the frames") }?;
        Ok(match (grid != [0; 4], !frames.is_empty(), self.frame_list.is_given()) {
            (false, false, false) => own.iter().try_fold(sheet, |sheet, own| own.apply(sheet))?,
            (true, false, false) => sheet.spaced_grid(width, height, margin, spacing)?,
            (false, true, false) => {
                let frames = frames.iter().map(|frame| frame.unsigned("a frame"));
                sheet.regions(frames.collect::<Result<Vec<_>>>()?)?
            }
            (false, false, true) => {
                // SAFETY: as the caller promises.
                let (name, bytes) = unsafe { self.frame_list.read("the frame list") }?;
                decode_frame_list(name, bytes)?.apply(sheet)?
            }
            _ => return Err(bad_argument!("give only one of a grid, frames and a frame list")),
        })
    }
}

/// What sheets that are loaded together have in common.
#[derive(Default)]
struct Group {
    is_soft: bool,
    main_colors: Vec<Color>,
    palette: Option<Palette>,
}

impl Group {
    /// Notes a description's wishes, and gives its image its mask.
    ///
    /// # Safety
    /// The header's terms.
    unsafe fn join(&mut self, image: Image, desc: &recolor_sheet_desc) -> Result<(Image, Mode)> {
        check_reserved(&desc.reserved, "recolor_sheet_desc")?;
        let mode = choice(desc.mode, &MODES, "recolor_mode")?;
        // The flag is no mode's number, so that either in the other's field is an error.
        let flags = [(0, false), (RECOLOR_SHEET_SOFT as u32, true)];
        self.is_soft |= choice(desc.flags, &flags, "recolor_sheet_flags")?;
        if let Some(file) = optional_looks(desc.looks)? {
            self.is_soft |= file.looks.is_soft();
            self.main_colors.extend(file.looks.main_colors());
            if let Some(path) = file.looks.mask_path().filter(|_| desc.mask.is_null()) {
                return Err(bad_argument!("the looks file names the mask {path:?}; pass it too"));
            }
        }
        if desc.palette_of != 0 {
            let (store, id) = table().sheet(desc.palette_of)?;
            self.palette = Some(store.read().sheet(id)?.palette().clone());
        }
        // SAFETY: as the caller promises.
        unsafe {
            let named = optional_array(desc.main_colors, desc.main_color_count, "the main colors")?;
            self.main_colors.extend(named.iter().copied().map(color));
            match desc.mask.as_ref() {
                Some(mask) => Ok((image.with_mask(&mask.decode("the mask")?.0)?, mode)),
                None => Ok((image, mode)),
            }
        }
    }

    fn index(self, arts: Vec<(Image, Mode)>) -> Result<Vec<Sheet>> {
        if !self.is_soft {
            let palette = self.palette.unwrap_or_default();
            let index = |(image, mode)| Ok(Sheet::with_palette(image, mode, &palette)?);
            arts.into_iter().map(index).collect()
        } else if self.palette.is_some() {
            Err(bad_argument!("soft sheets cannot join a palette; use recolor_sheet_new_together"))
        } else if arts.iter().any(|art| art.1 != Mode::Indexed) {
            Err(bad_argument!("soft art needs RECOLOR_MODE_INDEXED"))
        } else {
            Ok(Sheet::soft_together(arts.into_iter().map(|art| art.0), &self.main_colors)?)
        }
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
        let descs = array(descs, count, "the description")?;
        let (mut group, mut arts, mut own_frames) = (Group::default(), Vec::new(), Vec::new());
        for (image, desc) in images.iter().zip(descs) {
            let (image, frames) = image.decode("the image")?;
            arts.push(group.join(image, desc)?);
            own_frames.push(frames);
        }
        let sheets = group.index(arts)?.into_iter().zip(descs).zip(own_frames);
        sheets.map(|((sheet, desc), own)| desc.cut(sheet, own)).collect()
    }
}

/// Adds all of the sheets, or none.
fn add(store: recolor_store, sheets: Vec<Sheet>) -> Result<Vec<recolor_sheet>> {
    let shared = table().store(store)?;
    let (mut store, mut ids) = (shared.write(), Vec::new());
    for sheet in sheets {
        let undo =
            |store: &mut recolor_gl::Store| ids.iter().for_each(|&id| drop(store.remove_sheet(id)));
        let id = store.add_sheet(sheet).inspect_err(|_| undo(&mut store))?;
        ids.push(id);
    }
    Ok(ids.into_iter().map(|id| table().add(Object::Sheet(shared.clone(), id, None))).collect())
}

/// Loads a sheet into a store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_sheet_new(
    store: recolor_store,
    image: *const recolor_image,
    desc: *const recolor_sheet_desc,
    sheet: *mut recolor_sheet,
) -> recolor_status {
    // SAFETY: the header's terms.
    unsafe { answer(sheet, || Ok(add(store, load(image, desc, 1)?)?[0])) }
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
    // SAFETY: the header's terms.
    run(|| unsafe {
        fill(sheets, count, &[])?;
        fill(sheets, count, &add(store, load(images, descs, count)?)?).map(drop)
    })
}

/// Makes a sheet that stands for a texture of yours: see recolor_attach_texture(). It has one frame,
/// which sprites can crop. `mode` is a recolor_mode, other than indexed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_sheet_new_host(
    store: recolor_store,
    width: u32,
    height: u32,
    mode: u32,
    sheet: *mut recolor_sheet,
) -> recolor_status {
    let body = || {
        let (store, mode) = (table().store(store)?, choice(mode, &MODES, "recolor_mode")?);
        let id = store.write().add_host_sheet(width, height, mode)?;
        Ok(table().add(Object::Sheet(store, id, Some(mode))))
    };
    // SAFETY: the header's terms.
    unsafe { answer(sheet, body) }
}

/// Swaps in new art, as for hot reload. The handle stays, and rows keep their edits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_sheet_replace(
    sheet: recolor_sheet,
    image: *const recolor_image,
    desc: *const recolor_sheet_desc,
) -> recolor_status {
    run(|| {
        let (store, id) = table().sheet(sheet)?;
        // SAFETY: the header's terms.
        let art = unsafe { load(image, desc, 1) }?.remove(0);
        Ok(store.write().replace_sheet(id, art)?)
    })
}
