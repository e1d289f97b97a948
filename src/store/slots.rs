//! Storage whose handles are checked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

/// A number that nothing else in this process has, short of four billion others.
pub(crate) fn next_serial() -> NonZeroU32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NonZeroU32::new(NEXT.fetch_add(1, Ordering::Relaxed)).unwrap_or(NonZeroU32::MAX)
}

/// Serials are unique across stores, so one comparison catches both stale and foreign handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub slot: u32,
    serial: NonZeroU32,
}

pub(crate) struct Slots<T> {
    items: Vec<Option<(NonZeroU32, T)>>,
    /// Lowest first, which keeps rows below a device's limit when there is room.
    free: BinaryHeap<Reverse<u32>>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: BinaryHeap::new() }
    }
}

impl<T> Slots<T> {
    /// The slot that the next insert takes.
    pub fn next_slot(&self) -> u32 {
        self.free.peek().map_or(self.items.len() as u32, |slot| slot.0)
    }

    pub fn insert(&mut self, item: T) -> Handle {
        let handle = Handle { slot: self.next_slot(), serial: next_serial() };
        if self.free.pop().is_none() {
            self.items.push(None);
        }
        self.items[handle.slot as usize] = Some((handle.serial, item));
        handle
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&T> {
        let (serial, item) = self.items.get(handle.slot as usize)?.as_ref()?;
        (*serial == handle.serial).then_some(item)
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        let (serial, item) = self.items.get_mut(handle.slot as usize)?.as_mut()?;
        (*serial == handle.serial).then_some(item)
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        self.free.push(Reverse(handle.slot));
        self.items[handle.slot as usize].take().map(|(_, item)| item)
    }

    pub fn len(&self) -> usize {
        self.items.len() - self.free.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Handle, &T)> {
        self.items.iter().enumerate().filter_map(|(slot, item)| {
            item.as_ref().map(|&(serial, ref item)| (Handle { slot: slot as u32, serial }, item))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        self.items.iter_mut().enumerate().filter_map(|(slot, item)| {
            item.as_mut()
                .map(|(serial, item)| (Handle { slot: slot as u32, serial: *serial }, item))
        })
    }
}
