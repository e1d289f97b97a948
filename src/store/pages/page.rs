//! One page: its pixels, and which of its space is taken.

use etagere::{AllocId, AtlasAllocator, size2};

use crate::sheet::Sheet;
use crate::store::Surface;
use crate::store::sheets::Picture;

/// The texels around each frame, which repeat its edge. A multisampled pixel can sample just outside
/// its quad, and transparent ones would open seams between tiles there.
pub(super) const PADDING: u32 = 1;
/// A shared page's surface is at least this large, so that the first few sheets do not each grow it.
const LEAST_SIDE: u32 = 64;

/// A rectangle of a shared page that is taken.
pub(super) struct Space {
    id: AllocId,
    pub left: u32,
    pub top: u32,
    /// Its area.
    pub texels: u32,
}

pub(super) struct Page {
    pub surface: Surface,
    /// `None` for a page that is one large picture.
    allocator: Option<AtlasAllocator>,
    /// How far right and down space has been taken. The surface grows to that when pixels are copied,
    /// so a whole level's sheets grow it once.
    reach: [u32; 2],
}

impl Page {
    /// A page for many pictures, whose surface can grow to this size.
    pub fn shared(width: u32, height: u32) -> Self {
        let allocator = AtlasAllocator::new(size2(width as i32, height as i32));
        Self { surface: Surface::default(), allocator: Some(allocator), reach: [LEAST_SIDE; 2] }
    }

    pub fn for_one_picture(width: u32, height: u32) -> Self {
        Self { surface: Surface::new(width, height), allocator: None, reach: [width, height] }
    }

    /// A picture that has a page to itself needs none, since the texture clamps at its edges.
    pub fn padding(&self) -> u32 {
        if self.allocator.is_some() { PADDING } else { 0 }
    }

    /// `None` if there is no room.
    pub fn allocate(&mut self, [width, height]: [u32; 2]) -> Option<Space> {
        let allocation = self.allocator.as_mut()?.allocate(size2(width as i32, height as i32))?;
        let left = allocation.rectangle.min.x as u32;
        let top = allocation.rectangle.min.y as u32;
        let [right, bottom] = self.reach;
        self.reach = [right.max(left + width), bottom.max(top + height)];
        Some(Space { id: allocation.id, left, top, texels: width * height })
    }

    pub fn free(&mut self, space: Space) {
        if let Some(allocator) = &mut self.allocator {
            allocator.deallocate(space.id);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.allocator.as_ref().is_some_and(AtlasAllocator::is_empty)
    }

    /// Copies a picture to these left, top, right and bottom edges, and fills the padding around them.
    pub fn copy(&mut self, art: &Sheet, picture: &Picture, texels: [u16; 4]) {
        let [width, height] = self.reach;
        self.surface.grow_to_hold(width, height);

        let [left, top, right, bottom] = texels.map(u32::from);
        let padding = self.padding();
        let columns = left as usize..right as usize;
        let left_padding = (left - padding) as usize..columns.start;
        let right_padding = columns.end..(right + padding) as usize;

        let image = art.keyed_image();
        let region = &art.frames()[picture.frame];
        let first_x = picture.visible.x;
        let last_x = first_x + picture.visible.width - 1;
        region.prefetch(image);
        for page_y in top - padding..bottom + padding {
            let y = picture.visible.y + page_y.clamp(top, bottom - 1) - top;
            let line = self.surface.line_mut(page_y);
            region.copy_line(image, first_x, y, &mut line[columns.clone()]);
            line[left_padding.clone()].fill(region.pixel(image, first_x, y));
            line[right_padding.clone()].fill(region.pixel(image, last_x, y));
        }
    }
}
