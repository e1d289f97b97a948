//! One page: its size, which never changes, and which of its space is taken.

use std::collections::BTreeSet;

use etagere::{AllocId, AtlasAllocator, size2};

use crate::store::Handle;

/// A shared page is at least this large, so that the first few sheets do not each need a new one.
const LEAST_SIDE: u32 = 64;
/// A side up to this long is a power of two, which 16-bit math needs to find texels exactly.
const LONGEST_POWER_OF_TWO: u32 = 1024;
/// A longer side is a multiple of this. Doubling it could waste more memory than the art takes.
const SIDE_STEP: u32 = 128;

pub(super) fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

/// A rectangle of a page that is taken.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// `None` on a page that is one large picture.
    id: Option<AllocId>,
    pub corner: [u32; 2],
    size: [u32; 2],
}

pub(super) struct Page {
    pub size: [u32; 2],
    /// `None` for a page that is one large picture.
    allocator: Option<AtlasAllocator>,
    /// The area that is taken.
    pub used: u64,
    /// How far down space has ever been taken.
    pub reach: u32,
    /// The strips that are drawn from it.
    pub strips: BTreeSet<Handle>,
    /// The most that it has held since a smaller page was last tried, and saved too little.
    pub used_when_tried: Option<u64>,
}

/// A new page, and the spaces that were asked of it, in order.
pub(super) struct Layout {
    pub page: Page,
    pub spaces: Vec<Space>,
}

impl Layout {
    pub fn of_one_picture(size: [u32; 2]) -> Self {
        let page = Page { used: area(size), ..Page::new(size, None) };
        Self { page, spaces: vec![Space { id: None, corner: [0, 0], size }] }
    }

    /// A shared page of this size, with space for the rectangles up to the first that does not fit.
    pub fn filled(size: [u32; 2], rectangles: impl Iterator<Item = [u32; 2]>) -> Self {
        let [width, height] = size;
        let allocator = AtlasAllocator::new(size2(width as i32, (height * stretch(size)) as i32));
        let mut page = Page::new(size, Some(allocator));
        let mut spaces = Vec::new();
        for rectangle in rectangles {
            let Some(space) = page.allocate(rectangle) else { break };
            spaces.push(space);
        }
        Self { page, spaces }
    }

    /// A shared page that holds all the rectangles, and has about `spare` texels more if `side` allows.
    /// `None` if the largest page is too small for them.
    pub fn fitted(rectangles: &[[u32; 2]], spare: u64, side: u32) -> Option<Self> {
        let holding_all = |size| {
            let layout = Self::filled(size, rectangles.iter().copied());
            (layout.spaces.len() == rectangles.len()).then_some(layout)
        };
        let needed: u64 = rectangles.iter().copied().map(area).sum();
        let widest = rectangles.iter().map(|&[width, _]| width).max().unwrap_or(0);
        let square_width = side_of_at_least((needed + spare).isqrt().max(widest.into()), side);
        // Only packing tells how tall the page has to be.
        let tallest = holding_all([square_width, side]).or_else(|| holding_all([side, side]))?;
        let [width, _] = tallest.page.size;
        let lines = u64::from(tallest.page.reach) + spare / u64::from(width);
        let height = side_of_at_least(lines, side);
        if height == side {
            return Some(tallest);
        }
        holding_all([width, height]).or(Some(tallest))
    }
}

impl Page {
    fn new(size: [u32; 2], allocator: Option<AtlasAllocator>) -> Self {
        Self { size, allocator, used: 0, reach: 0, strips: BTreeSet::new(), used_when_tried: None }
    }

    pub fn is_shared(&self) -> bool {
        self.allocator.is_some()
    }

    pub fn unused(&self) -> u64 {
        area(self.size) - self.used
    }

    /// Space for all the rectangles, or for none.
    pub fn allocate_all(&mut self, rectangles: &[[u32; 2]]) -> Option<Vec<Space>> {
        let mut spaces = Vec::new();
        for &rectangle in rectangles {
            let Some(space) = self.allocate(rectangle) else {
                for space in spaces {
                    self.free(space);
                }
                return None;
            };
            spaces.push(space);
        }
        self.used_when_tried = self.used_when_tried.map(|most| most.max(self.used));
        Some(spaces)
    }

    pub fn free(&mut self, space: Space) {
        self.used -= area(space.size);
        if let Some((allocator, id)) = self.allocator.as_mut().zip(space.id) {
            allocator.deallocate(id);
        }
    }

    fn allocate(&mut self, size: [u32; 2]) -> Option<Space> {
        let [width, height] = size;
        let stretch = stretch(self.size);
        let stretched = size2(width as i32, (height * stretch) as i32);
        let allocation = self.allocator.as_mut()?.allocate(stretched)?;
        let left = allocation.rectangle.min.x as u32;
        let top = allocation.rectangle.min.y as u32 / stretch;
        self.used += area(size);
        self.reach = self.reach.max(allocation.rectangle.max.y as u32 / stretch);
        Some(Space { id: Some(allocation.id), corner: [left, top], size })
    }
}

/// What heights are multiplied by for etagere, as far as its 16 bits allow. It rounds a shelf's height up in
/// steps that suit powers of two, and padding puts most art just past one: 34 would become 48, and so becomes 40.
fn stretch([_, page_height]: [u32; 2]) -> u32 {
    if page_height * 4 <= u16::MAX.into() { 4 } else { 2 }
}

fn side_of_at_least(length: u64, longest: u32) -> u32 {
    let length = length.max(LEAST_SIDE.into()).min(longest.into()) as u32;
    if length <= LONGEST_POWER_OF_TWO {
        length.next_power_of_two()
    } else {
        length.next_multiple_of(SIDE_STEP)
    }
}
