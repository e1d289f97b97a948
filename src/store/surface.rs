//! The true copy of a texture, and which of its lines have changed.

use std::ops::Range;

use super::slots::next_stamp;
use crate::color::Color;

/// Past this many calls, sending the unchanged lines between changed ones costs less than more calls.
const MOST_UPLOADS: usize = 16;
/// A longer gap costs more than the call that bridging it saves.
const LONGEST_BRIDGE: u32 = 15;

/// Changes are stamped, never cleared, so any number of renderers can each find what they lack.
#[derive(Default)]
pub(crate) struct Surface {
    pub id: u64,
    pub width: u32,
    pixels: Vec<Color>,
    line_stamps: Vec<u64>,
    /// The stamp of the latest change.
    pub stamp: u64,
}

impl Surface {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            id: next_stamp(),
            width,
            pixels: bytemuck::zeroed_vec(width as usize * height as usize),
            line_stamps: vec![0; height as usize],
            stamp: 0,
        }
    }

    pub fn height(&self) -> u32 {
        self.line_stamps.len() as u32
    }

    /// Grows to the powers of two that hold this size. Renderers then send all of it.
    pub fn grow_to_hold(&mut self, width: u32, height: u32) {
        if width <= self.width && height <= self.height() {
            return;
        }
        let [width, height] =
            [width.max(self.width), height.max(self.height())].map(u32::next_power_of_two);
        let grown = Self::new(width, height);
        let old = std::mem::replace(self, grown);
        for (line, old) in
            self.pixels.chunks_mut(width as usize).zip(old.pixels.chunks(old.width.max(1) as usize))
        {
            line[..old.len()].copy_from_slice(old);
        }
    }

    pub fn lines(&self, lines: Range<u32>) -> &[Color] {
        &self.pixels[(lines.start * self.width) as usize..(lines.end * self.width) as usize]
    }

    /// A line to write to, which counts as changed.
    pub fn line_mut(&mut self, y: u32) -> &mut [Color] {
        self.stamp += 1;
        self.line_stamps[y as usize] = self.stamp;
        &mut self.pixels[(y * self.width) as usize..][..self.width as usize]
    }

    /// A few runs of lines that cover all, of the first `height`, that changed after `stamp`.
    pub fn changes_since(&self, stamp: u64, height: u32) -> impl Iterator<Item = Range<u32>> {
        let runs = move |bridged_gap: u32| {
            let changed = (0..height).filter(move |&y| self.line_stamps[y as usize] > stamp);
            let mut changed = changed.peekable();
            std::iter::from_fn(move || {
                let mut run = changed.next().map(|y| y..y + 1)?;
                while let Some(y) = changed.next_if(|y| y - run.end <= bridged_gap) {
                    run.end = y + 1;
                }
                Some(run)
            })
        };
        let mut gap = 0;
        while gap < LONGEST_BRIDGE && runs(gap).nth(MOST_UPLOADS).is_some() {
            gap = gap * 2 + 1;
        }
        runs(gap)
    }
}

#[cfg(feature = "mesh")]
impl From<&crate::Image> for Surface {
    fn from(image: &crate::Image) -> Self {
        let mut surface = Self::new(image.width(), image.height());
        surface.pixels.copy_from_slice(image.pixels());
        surface
    }
}
