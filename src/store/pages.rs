//! Packs the visible part of each frame into textures. Each renderer has a packing of its own, since
//! only it knows how large the device's textures are.

use etagere::{AllocId, AtlasAllocator, size2};

use super::sheets::{Picture, SheetId, StoredSheet};
use super::slots::{Handle, Slots, next_stamp};
use super::{Store, Surface};

/// The texels around each frame, which repeat its edge. A multisampled pixel can sample just outside
/// its quad, and transparent ones would open seams between tiles there.
const PADDING: u32 = 1;
/// A page starts this wide. Its texture is only as large as its frames need.
const FIRST_WIDTH: u32 = 1024;
/// etagere counts its rectangles in 16 bits, so small frames go to it in strips of up to this width.
const STRIP_WIDTH: u32 = 256;

/// What a frame is drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Page(Handle),
    Host(SheetId),
    /// No pixel is visible.
    Nothing,
    /// It is larger than the device's textures.
    TooLarge,
}

/// Where a frame's visible pixels are.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub source: Source,
    /// Left, top, right and bottom.
    pub texels: [u16; 4],
}

pub(crate) struct Page {
    pub surface: Surface,
    /// `None` for a page that is one large frame. Clamping stands in for its padding.
    packer: Option<AtlasAllocator>,
    /// How far frames have reached. The surface grows to that once they all have their spots.
    extent: [u32; 2],
}

pub(crate) struct PackedSheet {
    id: SheetId,
    /// When it was packed.
    pub stamp: u64,
    /// By picture.
    pub spots: Vec<Spot>,
    /// Each with its area. A page of its own has no id.
    allocations: Vec<(Handle, Option<AllocId>, u64)>,
}

#[derive(Default)]
pub(crate) struct Pages {
    pub max_texture_size: u32,
    pub pages: Slots<Page>,
    /// By the sheet's slot.
    sheets: Vec<Option<PackedSheet>>,
    /// The store's `sheet_stamp` when it was last followed.
    followed: u64,
    /// When the packing last changed.
    pub stamp: u64,
    width: u32,
    /// The page that new frames go to.
    open: Option<Handle>,
    /// The texels taken, and those given back, since all was last packed anew.
    taken: u64,
    freed: u64,
}

impl Pages {
    pub fn new(max_texture_size: u32) -> Self {
        Self { max_texture_size, ..Self::default() }
    }

    #[inline]
    pub fn sheet(&self, id: SheetId) -> Option<&PackedSheet> {
        self.sheets.get(id.0.slot as usize)?.as_ref().filter(|packed| packed.id == id)
    }

    /// Packs the store's new sheets, and lets go of those that are gone.
    pub fn follow(&mut self, store: &Store) {
        if std::mem::replace(&mut self.followed, store.sheet_stamp) != store.sheet_stamp {
            for (id, sheet) in self.arrange(store) {
                let Some(packed) = &self.sheets[id.0.slot as usize] else { continue };
                for (picture, spot) in sheet.pictures.iter().zip(&packed.spots) {
                    if let Source::Page(page) = spot.source {
                        copy(sheet, picture, &mut self.pages[page], spot.texels.map(u32::from));
                    }
                }
            }
        }
    }

    /// Finds every frame a spot. Returns the sheets whose pixels have to be copied.
    pub(super) fn arrange<'a>(&mut self, store: &'a Store) -> Vec<(SheetId, &'a StoredSheet)> {
        self.stamp = next_stamp();
        for slot in 0..self.sheets.len() {
            let is_gone = |old: &mut PackedSheet| {
                !store.stored_sheet(old.id).is_ok_and(|new| new.stamp < old.stamp)
            };
            let gone = self.sheets[slot].take_if(is_gone);
            gone.into_iter().flat_map(|old| old.allocations).for_each(|old| self.release(old));
        }
        let side = store.page_side.min(1 << self.max_texture_size.max(1).ilog2());
        if !(1..=side).contains(&self.width) {
            self.start_over(FIRST_WIDTH.min(side));
        }
        loop {
            let all = store.sheets.iter().map(|(handle, sheet)| (SheetId(handle), sheet));
            let new: Vec<_> = all.filter(|&(id, _)| self.sheet(id).is_none()).collect();
            if new.iter().try_for_each(|&(id, sheet)| self.pack(id, sheet, side)).is_some() {
                return new;
            }
            self.start_over(if self.is_fragmented() { self.width } else { self.width * 2 });
        }
    }

    fn start_over(&mut self, width: u32) {
        let Self { followed, stamp, .. } = *self;
        *self = Self { width, followed, stamp, ..Self::new(self.max_texture_size) };
    }

    /// Whether enough has come and gone to be worth packing all anew.
    fn is_fragmented(&self) -> bool {
        self.freed * 5 > self.taken
    }

    /// `None` if all should be packed anew, so that it stays on one page.
    fn pack(&mut self, id: SheetId, sheet: &StoredSheet, side: u32) -> Option<()> {
        let size = |&picture: &usize| sheet.pictures[picture].size();
        let spot = |source, picture, [x, y]: [u32; 2]| {
            let [width, height] = size(&picture);
            Spot { source, texels: [x, y, x + width, y + height].map(|edge| edge as u16) }
        };
        let (mut spots, mut allocations, mut small) = (Vec::new(), Vec::new(), Vec::new());
        for picture in 0..sheet.pictures.len() {
            let [width, height] = size(&picture);
            let source = match width.max(height) {
                0 => Source::Nothing,
                _ if sheet.art.is_none() => Source::Host(id),
                longest if longest > self.max_texture_size => Source::TooLarge,
                longest if longest + 2 * PADDING > side => {
                    let page = self.pages.insert(Page {
                        surface: Surface::new(width, height),
                        packer: None,
                        extent: [0; 2],
                    });
                    allocations.push((page, None, 0));
                    Source::Page(page)
                }
                _ => {
                    small.push(picture);
                    Source::Nothing
                }
            };
            spots.push(spot(source, picture, [0, 0]));
        }
        // Tallest first fills shelves best.
        small.sort_by_key(|picture| std::cmp::Reverse(size(picture)[1]));
        let padded = |picture: &usize| size(picture).map(|length| length + 2 * PADDING);
        let mut small = &small[..];
        while let Some([mut width, height]) = small.first().map(padded) {
            let joins = |&[next, lower]: &[u32; 2]| {
                let fits = width + next <= STRIP_WIDTH.min(side / 4) && lower * 4 > height * 3;
                width += if fits { next } else { 0 };
                fits
            };
            let count = 1 + small[1..].iter().map(padded).take_while(joins).count();
            let (page, space) = self.allocate([width, height], side)?;
            allocations.push((page, Some(space.id), u64::from(width * height)));
            let extent = &mut self.pages[page].extent;
            let [left, top] = space.rectangle.min.to_array().map(|edge| edge as u32);
            *extent = [extent[0].max(left + width), extent[1].max(top + height)];
            let [mut x, y] = [left + PADDING, top + PADDING];
            for picture in small.split_off(..count)? {
                spots[*picture] = spot(Source::Page(page), *picture, [x, y]);
                x += padded(picture)[0];
            }
        }
        self.sheets.resize_with(self.sheets.len().max(id.0.slot as usize + 1), || None);
        self.sheets[id.0.slot as usize] =
            Some(PackedSheet { id, stamp: self.stamp, spots, allocations });
        Some(())
    }

    fn allocate(
        &mut self,
        [width, height]: [u32; 2],
        side: u32,
    ) -> Option<(Handle, etagere::Allocation)> {
        self.taken += u64::from(width * height);
        let on_open_page = |this: &mut Self| {
            let packer = this.pages.get_mut(this.open?)?.packer.as_mut()?;
            this.open.zip(packer.allocate(size2(width as i32, height as i32)))
        };
        on_open_page(self).or_else(|| {
            let is_last_resort = self.width == side && !self.is_fragmented();
            (self.open.is_none() || is_last_resort).then_some(())?;
            let packer = Some(AtlasAllocator::new(size2(self.width as i32, side as i32)));
            self.open = Some(self.pages.insert(Page {
                surface: Surface::default(),
                packer,
                extent: [64; 2],
            }));
            on_open_page(self)
        })
    }

    fn release(&mut self, (page, allocation, area): (Handle, Option<AllocId>, u64)) {
        self.freed += area;
        let packer = self.pages[page].packer.as_mut().zip(allocation);
        if packer
            .is_none_or(|(packer, allocation)| (packer.deallocate(allocation), packer.is_empty()).1)
        {
            self.pages.remove(page);
            self.open = self.open.filter(|&open| open != page);
        }
    }
}

fn copy(
    sheet: &StoredSheet,
    picture: &Picture,
    page: &mut Page,
    [left, top, right, bottom]: [u32; 4],
) {
    let Some(art) = &sheet.art else { return };
    let padding = if page.packer.is_some() { PADDING } else { 0 };
    page.surface.grow_to_hold(page.extent[0], page.extent[1]);
    let (region, image, visible) =
        (&art.frames()[picture.frame], art.keyed_image(), picture.visible);
    region.prefetch(image);
    let [left, right, pad] = [left, right, padding].map(|x| x as usize);
    for y in top - padding..bottom + padding {
        let (line, y) = (page.surface.line_mut(y), visible.y + y.clamp(top, bottom - 1) - top);
        region.copy_line(image, visible.x, y, &mut line[left..right]);
        line[left - pad..left].fill(region.pixel(image, visible.x, y));
        line[right..right + pad].fill(region.pixel(image, visible.x + visible.width - 1, y));
    }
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
                let (Page { surface, packer, .. }, edges) =
                    (&pages.pages[page], spot.texels.map(u32::from));
                let pad = PADDING * u32::from(packer.is_some());
                for y in edges[1] - pad..edges[3] + pad {
                    let line = &surface.lines(y..y + 1)
                        [(edges[0] - pad) as usize..(edges[2] + pad) as usize];
                    assert!(line.iter().all(|&texel| texel == color));
                }
                assert!(surface.width.max(surface.height()) <= pages.max_texture_size);
            }
        }
    }

    #[test]
    fn frames_never_overlap_and_churn_does_not_spread_them() {
        for (device, longest, most_pages) in [(64, 64, 60), (256, 40, 2), (16_384, 90, 1)] {
            let (rng, mut store) = (&mut fastrand::Rng::with_seed(2), Store::new());
            let mut pages = Pages::new(device);
            let mut ids: Vec<_> =
                (0..16).map(|_| store.add_sheet(new_sheet(rng, longest)).unwrap()).collect();
            for _ in 0..200 {
                let (place, new) = (rng.usize(..16), new_sheet(rng, longest));
                if rng.bool() {
                    store.replace_sheet(ids[place], new).unwrap();
                } else {
                    store.remove_sheet(ids[place]).unwrap();
                    ids[place] = store.add_sheet(new).unwrap();
                }
                pages.follow(&store);
                check(&pages, &store);
                assert!(pages.pages.len() <= most_pages, "{} pages of {device}", pages.pages.len());
            }
            ids.into_iter().for_each(|id| store.remove_sheet(id).unwrap());
            pages.follow(&store);
            assert_eq!(pages.pages.len(), 0);
        }
    }
}
