//! Packs the visible part of each frame into pages: the surfaces that sprites are drawn from.
//!
//! A draw call ends where the page changes, so the aim is one page for all art, and a small one for a
//! small game. Each renderer has a packing of its own, since only it knows how large a texture may be.
//!
//! [`Pages::follow`] catches up with the store in three steps:
//!
//! 1. Sheets that were removed or replaced give their space back. A page that is then empty is dropped.
//! 2. Each new sheet gets a spot for each of its pictures. Small ones go on the open page, in strips
//!    (`strips.rs`). One that is too large for a shared page gets a page of its own.
//! 3. The new sheets' pixels are copied to their spots (`page.rs`).
//!
//! When the open page is full, all sheets are packed anew: at the same width if a fifth of the space has
//! been given back, and else at twice the width. Only when a page is as wide as it may be, and less
//! than that has been given back, does another open. The packer always has the full height to place frames in,
//! but the page's surface, and so its texture, is only as large as its frames reach.
//!
//! A frame keeps its spot until its sheet gets a new [`PackedSheet::stamp`], which draw lists rely on. The
//! renderer mirrors each page in a texture, by the page's handle: a new handle is a new texture, and of a
//! page that it has, it sends the lines that changed. A surface that has grown is sent whole.

mod page;
mod strips;

use std::num::NonZeroU32;

use page::{PADDING, Page, Space};
use strips::strips;

use super::sheets::{SheetId, StoredSheet};
use super::slots::{Handle, Slots};
use super::{Stamp, Store, Surface, next_stamp};

/// The width that pages are first packed at.
const FIRST_WIDTH: u32 = 1024;

/// What a device allows.
#[derive(Clone, Copy)]
pub(crate) struct PageLimits {
    pub max_texture_size: u32,
    /// The longest side of a page, unless the user chose one.
    default_side: u32,
}

impl PageLimits {
    pub fn desktop(max_texture_size: u32) -> Self {
        Self { max_texture_size, default_side: 8192 }
    }

    /// For ES and WebGL. Phones claim textures that they often have no memory for, which is why ANGLE
    /// has `limit_webgl_max_texture_size_to_4096`:
    /// <https://github.com/google/angle/blob/main/include/platform/gl_features.json>.
    pub fn embedded(max_texture_size: u32) -> Self {
        Self { max_texture_size, default_side: 4096 }
    }

    /// The longest side of a shared page: a power of two.
    fn side_for(self, store: &Store) -> u32 {
        let device_side = 1 << self.max_texture_size.max(1).ilog2();
        store.page_side.unwrap_or(self.default_side).min(device_side)
    }
}

/// What a frame is drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Page(Handle),
    /// The host's texture for this sheet.
    Host(SheetId),
    /// No pixel is visible.
    Nothing,
    /// It is larger than the device's textures.
    TooLarge,
}

impl Source {
    /// A number that no other texture has, if there is a texture. It is quicker to compare than a source.
    #[inline]
    pub fn texture_id(self) -> Option<NonZeroU32> {
        match self {
            Self::Page(handle) | Self::Host(SheetId(handle)) => Some(handle.serial),
            Self::Nothing | Self::TooLarge => None,
        }
    }
}

/// Where a frame's visible pixels are.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub source: Source,
    /// Left, top, right and bottom.
    pub texels: [u16; 4],
}

impl Spot {
    fn new(source: Source, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> Self {
        Self { source, texels: [left, top, left + width, top + height].map(|edge| edge as u16) }
    }
}

/// What a sheet has to give back when it goes.
enum Claim {
    WholePage(Handle),
    Strip { page: Handle, space: Space },
}

pub(crate) struct PackedSheet {
    id: SheetId,
    /// When it was packed.
    pub stamp: Stamp,
    /// One for each of the sheet's pictures.
    pub spots: Vec<Spot>,
    claims: Vec<Claim>,
}

/// The open page is full, and packing all sheets anew is better than opening another.
struct NeedsRepacking;

pub(crate) struct Pages {
    pub limits: PageLimits,
    /// When the packing last changed.
    pub stamp: Stamp,
    /// The store's `sheet_stamp` when it was last followed.
    followed: Stamp,
    packing: Packing,
}

impl Pages {
    pub fn new(limits: PageLimits) -> Self {
        Self { limits, stamp: 0, followed: 0, packing: Packing::new(0) }
    }

    pub fn len(&self) -> usize {
        self.packing.pages.len()
    }

    pub fn has(&self, page: Handle) -> bool {
        self.packing.pages.get(page).is_some()
    }

    pub fn surfaces(&self) -> impl Iterator<Item = (Handle, &Surface)> {
        self.packing.pages.iter().map(|(handle, page)| (handle, &page.surface))
    }

    #[inline]
    pub fn sheet(&self, id: SheetId) -> Option<&PackedSheet> {
        let packed = self.packing.sheets.get(slot_of(id))?.as_ref()?;
        (packed.id == id).then_some(packed)
    }

    /// Packs the store's new sheets, and lets go of those that are gone.
    pub fn follow(&mut self, store: &Store) {
        if self.followed == store.sheet_stamp {
            return;
        }
        self.followed = store.sheet_stamp;
        let newcomers = self.arrange(store);
        for id in newcomers {
            self.packing.copy_pixels(id, &store.sheets[id.0]);
        }
    }

    /// Finds every frame a spot. Returns the sheets that got new ones.
    pub(super) fn arrange(&mut self, store: &Store) -> Vec<SheetId> {
        self.stamp = next_stamp();
        self.packing.release_outdated_sheets(store);
        let side = self.limits.side_for(store);
        // The width is 0 at first, and can be too great after a switch from another store.
        if !(1..=side).contains(&self.packing.width) {
            self.packing = Packing::new(FIRST_WIDTH.min(side));
        }
        loop {
            match self.pack_newcomers(store, side) {
                Ok(newcomers) => return newcomers,
                Err(NeedsRepacking) => self.packing = Packing::new(self.packing.next_width()),
            }
        }
    }

    fn pack_newcomers(&mut self, store: &Store, side: u32) -> Result<Vec<SheetId>, NeedsRepacking> {
        let mut newcomers = Vec::new();
        for (handle, sheet) in store.sheets.iter() {
            let id = SheetId(handle);
            if self.sheet(id).is_none() {
                let packed = self.pack(id, sheet, side)?;
                self.packing.insert(packed);
                newcomers.push(id);
            }
        }
        Ok(newcomers)
    }

    fn pack(
        &mut self,
        id: SheetId,
        sheet: &StoredSheet,
        side: u32,
    ) -> Result<PackedSheet, NeedsRepacking> {
        let sizes: Vec<_> = sheet.pictures.iter().map(|picture| picture.size()).collect();
        let mut spots = Vec::with_capacity(sizes.len());
        let mut claims = Vec::new();
        let mut small_pictures = Vec::new();
        for (picture, &[width, height]) in sizes.iter().enumerate() {
            let longest = width.max(height);
            let source = if longest == 0 {
                Source::Nothing
            } else if sheet.art.is_none() {
                Source::Host(id)
            } else if longest > self.limits.max_texture_size {
                Source::TooLarge
            } else if longest + 2 * PADDING > side {
                let page = self.packing.pages.insert(Page::for_one_picture(width, height));
                claims.push(Claim::WholePage(page));
                Source::Page(page)
            } else {
                // It gets its real spot below.
                small_pictures.push(picture);
                Source::Nothing
            };
            spots.push(Spot::new(source, [0, 0], [width, height]));
        }
        for strip in strips(&mut small_pictures, &sizes, side) {
            let (page, space) = self.packing.allocate(strip.size, side)?;
            let mut left = space.left + PADDING;
            let top = space.top + PADDING;
            for &picture in strip.pictures {
                let [width, height] = sizes[picture];
                spots[picture] = Spot::new(Source::Page(page), [left, top], [width, height]);
                left += width + 2 * PADDING;
            }
            claims.push(Claim::Strip { page, space });
        }
        Ok(PackedSheet { id, stamp: self.stamp, spots, claims })
    }
}

/// All that is thrown away when the sheets are packed anew.
struct Packing {
    /// Of every shared page.
    width: u32,
    pages: Slots<Page>,
    /// The page that new strips go to.
    open_page: Option<Handle>,
    /// By the sheet's slot in the store.
    sheets: Vec<Option<PackedSheet>>,
    /// How many texels strips have asked for, and how many they have given back.
    texels_taken: u64,
    texels_freed: u64,
}

impl Packing {
    fn new(width: u32) -> Self {
        Self {
            width,
            pages: Slots::default(),
            open_page: None,
            sheets: Vec::new(),
            texels_taken: 0,
            texels_freed: 0,
        }
    }

    /// Whether so much has come and gone that packing anew is likely to make room. This measures churn and not
    /// holes: space that was given back still counts once it has been used again.
    fn is_fragmented(&self) -> bool {
        self.texels_freed * 5 > self.texels_taken
    }

    /// The width to pack anew at.
    fn next_width(&self) -> u32 {
        if self.is_fragmented() { self.width } else { self.width * 2 }
    }

    fn insert(&mut self, packed: PackedSheet) {
        let slot = slot_of(packed.id);
        if slot >= self.sheets.len() {
            self.sheets.resize_with(slot + 1, || None);
        }
        self.sheets[slot] = Some(packed);
    }

    /// Finds room for a strip, on the open page or a new one that is `side` texels tall.
    fn allocate(&mut self, size: [u32; 2], side: u32) -> Result<(Handle, Space), NeedsRepacking> {
        let [width, height] = size;
        self.texels_taken += u64::from(width * height);
        if let Some(page) = self.open_page {
            let space = self.pages[page].allocate(size);
            if let Some(space) = space {
                return Ok((page, space));
            }
            if self.width < side || self.is_fragmented() {
                return Err(NeedsRepacking);
            }
        }
        let page = self.pages.insert(Page::shared(self.width, side));
        self.open_page = Some(page);
        let space = self.pages[page].allocate(size).ok_or(NeedsRepacking)?;
        Ok((page, space))
    }

    /// Frees the space of the sheets that have been removed or replaced since they were packed.
    fn release_outdated_sheets(&mut self, store: &Store) {
        let is_outdated = |packed: &mut PackedSheet| match store.stored_sheet(packed.id) {
            Ok(sheet) => sheet.stamp > packed.stamp,
            Err(_) => true,
        };
        for slot in 0..self.sheets.len() {
            let Some(outdated) = self.sheets[slot].take_if(is_outdated) else { continue };
            for claim in outdated.claims {
                self.release(claim);
            }
        }
    }

    fn release(&mut self, claim: Claim) {
        match claim {
            Claim::WholePage(page) => self.remove_page(page),
            Claim::Strip { page, space } => {
                self.texels_freed += u64::from(space.texels);
                self.pages[page].free(space);
                if self.pages[page].is_empty() {
                    self.remove_page(page);
                }
            }
        }
    }

    fn remove_page(&mut self, page: Handle) {
        self.pages.remove(page);
        if self.open_page == Some(page) {
            self.open_page = None;
        }
    }

    fn copy_pixels(&mut self, id: SheetId, sheet: &StoredSheet) {
        let Some(art) = &sheet.art else { return };
        let Some(packed) = &self.sheets[slot_of(id)] else { return };
        for (picture, spot) in sheet.pictures.iter().zip(&packed.spots) {
            if let Source::Page(page) = spot.source {
                self.pages[page].copy(art, picture, spot.texels);
            }
        }
    }
}

#[inline]
fn slot_of(SheetId(handle): SheetId) -> usize {
    handle.slot as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Color, Image, Mode, Sheet};

    /// Frames of random sizes, in a color that no other sheet has.
    fn new_sheet(rng: &mut fastrand::Rng, longest: u32) -> Sheet {
        let color = Color::hex(rng.u32(..));
        let sheet =
            Sheet::new(Image::from_fn(longest, longest, |_, _| color).unwrap(), Mode::Plain);
        let count = rng.usize(1..6);
        sheet
            .unwrap()
            .regions((0..count).map(|_| [0, 0, rng.u32(1..=longest), rng.u32(1..=longest)]))
            .unwrap()
    }

    /// Every frame and its padding hold their own color, so none overlaps another.
    fn check(pages: &Pages, store: &Store) {
        for (handle, sheet) in store.sheets.iter() {
            let color = sheet.art.as_ref().unwrap().keyed_image().pixels()[0];
            for spot in &pages.sheet(SheetId(handle)).unwrap().spots {
                let Source::Page(page) = spot.source else { panic!("{:?}", spot.source) };
                let surface = &pages.packing.pages[page].surface;
                let padding = pages.packing.pages[page].padding();
                let [left, top, right, bottom] = spot.texels.map(u32::from);
                let columns = (left - padding) as usize..(right + padding) as usize;
                for y in top - padding..bottom + padding {
                    let line = &surface.lines(y..y + 1)[columns.clone()];
                    assert!(line.iter().all(|&texel| texel == color));
                }
                assert!(surface.width.max(surface.height()) <= pages.limits.max_texture_size);
            }
        }
    }

    #[test]
    fn frames_never_overlap_and_churn_does_not_spread_them() {
        for (device, longest, most_pages) in [(64, 64, 60), (256, 40, 2), (16_384, 90, 1)] {
            let rng = &mut fastrand::Rng::with_seed(2);
            let mut store = Store::new();
            let mut pages = Pages::new(PageLimits::desktop(device));
            let mut ids: Vec<_> =
                (0..16).map(|_| store.add_sheet(new_sheet(rng, longest)).unwrap()).collect();
            for _ in 0..200 {
                let place = rng.usize(..16);
                let new = new_sheet(rng, longest);
                if rng.bool() {
                    store.replace_sheet(ids[place], new).unwrap();
                } else {
                    store.remove_sheet(ids[place]).unwrap();
                    ids[place] = store.add_sheet(new).unwrap();
                }
                pages.follow(&store);
                check(&pages, &store);
                assert!(pages.len() <= most_pages, "{} pages of {device}", pages.len());
            }
            for id in ids {
                store.remove_sheet(id).unwrap();
            }
            pages.follow(&store);
            assert_eq!(pages.len(), 0);
        }
    }
}
