//! Packs the visible part of each frame into shared textures.

use etagere::{AllocId, AtlasAllocator, size2};

use super::slots::{Handle, Slots};
use super::surface::Surface;
use crate::image::Image;
use crate::sheet::{Rect, Region};

/// etagere numbers its shelves and items with 16 bits, free gaps included.
const MOST_FRAMES_A_PAGE: u32 = 30_000;

pub(crate) struct Page {
    pub surface: Surface,
    /// `None` for a page that is one large frame. Clamping stands in for its gutter.
    packer: Option<AtlasAllocator>,
    frames: u32,
    /// How far frames have reached. The surface is no larger than that needs.
    extent: [u32; 2],
}

impl Page {
    pub fn is_shared(&self) -> bool {
        self.packer.is_some()
    }
}

/// A frame's claim on a page.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub page: Handle,
    /// Of the first visible texel, inside the gutter.
    pub corner: [u32; 2],
    allocation: Option<AllocId>,
}

pub(crate) struct Pages {
    side: u32,
    pages: Slots<Page>,
}

impl Pages {
    pub fn new(side: u32) -> Self {
        Self { side, pages: Slots::default() }
    }

    pub fn get(&self, page: Handle) -> Option<&Page> {
        self.pages.get(page)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Page)> {
        self.pages.iter()
    }

    /// Copies each picture, a region's visible box, into a page.
    pub fn pack(&mut self, sheet: &Image, pictures: &[(&Region, Rect)]) -> Vec<Claim> {
        // Tallest first fills shelves best.
        let mut order: Vec<_> = (0..pictures.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(pictures[index].1.height));
        // A page that turns a frame away is not asked again, which keeps a sheet's frames together
        // and the work linear.
        let mut open: Vec<_> = self.iter().filter(|(_, p)| p.is_shared()).map(|(h, _)| h).collect();
        open.reverse();
        let mut claims = vec![None; pictures.len()];
        for index in order {
            let visible = pictures[index].1;
            claims[index] = Some(self.claim(visible, &mut open));
        }
        let claims: Vec<_> = claims.into_iter().flatten().collect();
        for (&(region, visible), claim) in pictures.iter().zip(&claims) {
            if let Some(page) = self.pages.get_mut(claim.page) {
                page.surface.grow_to_hold(page.extent[0], page.extent[1]);
                copy(sheet, region, visible, page, claim.corner);
            }
        }
        claims
    }

    fn claim(&mut self, Rect { width, height, .. }: Rect, open: &mut Vec<Handle>) -> Claim {
        let with_gutter = size2(width as i32 + 2, height as i32 + 2);
        let claim_on = |pages: &mut Slots<Page>, handle| {
            let page = pages.get_mut(handle).filter(|page| page.frames < MOST_FRAMES_A_PAGE)?;
            let space = page.packer.as_mut()?.allocate(with_gutter)?;
            page.frames += 1;
            let [right, bottom] =
                (space.rectangle.min + with_gutter).to_array().map(|edge| edge as u32);
            page.extent = [page.extent[0].max(right), page.extent[1].max(bottom)];
            let corner = space.rectangle.min.to_array().map(|edge| edge as u32 + 1);
            Some(Claim { page: handle, corner, allocation: Some(space.id) })
        };
        if width.max(height) + 2 <= self.side {
            while let Some(&page) = open.last() {
                match claim_on(&mut self.pages, page) {
                    Some(claim) => return claim,
                    None => open.pop(),
                };
            }
            let packer = Some(AtlasAllocator::new(size2(self.side as i32, self.side as i32)));
            let page = self.pages.insert(Page {
                surface: Surface::new(1, 1),
                packer,
                frames: 0,
                extent: [0; 2],
            });
            if let Some(claim) = claim_on(&mut self.pages, page) {
                open.push(page);
                return claim;
            }
            self.pages.remove(page);
        }
        let page = Page {
            surface: Surface::new(width, height),
            packer: None,
            frames: 1,
            extent: [width, height],
        };
        Claim { page: self.pages.insert(page), corner: [0, 0], allocation: None }
    }

    pub fn release(&mut self, claim: Claim) {
        let Some(page) = self.pages.get_mut(claim.page) else { return };
        if let (Some(packer), Some(allocation)) = (&mut page.packer, claim.allocation) {
            packer.deallocate(allocation);
        }
        page.frames -= 1;
        if page.frames == 0 {
            self.pages.remove(claim.page);
        }
    }
}

/// The gutter repeats the edge texels. A multisampled pixel can sample just outside its quad, and
/// a transparent gutter would open seams between tiles there.
fn copy(sheet: &Image, region: &Region, visible: Rect, page: &mut Page, [left, top]: [u32; 2]) {
    region.prefetch(sheet);
    let gutter = u32::from(page.is_shared());
    let (left, right) = (left as usize, (left + visible.width) as usize);
    for y in top - gutter..top + visible.height + gutter {
        let source_y = visible.y + y.saturating_sub(top).min(visible.height - 1);
        let line = page.surface.line_mut(y);
        region.copy_line(sheet, visible.x, source_y, &mut line[left..right]);
        if gutter == 1 {
            // From the sheet, since reading the line just written would wait for its cache miss.
            let edges = [visible.x, visible.x + visible.width - 1];
            [line[left - 1], line[right]] = edges.map(|x| region.pixel(sheet, x, source_y));
        }
    }
}
