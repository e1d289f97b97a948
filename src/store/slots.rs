//! Storage whose handles are checked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

/// A number that nothing else in this process has, short of four billion others.
pub(crate) fn next_serial() -> NonZeroU32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NonZeroU32::new(NEXT.fetch_add(1, Ordering::Relaxed)).unwrap_or(NonZeroU32::MAX)
}

/// The time of a change: later than every stamp so far, whoever took it.
pub(crate) fn next_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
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

    pub fn in_slot(&self, slot: u32) -> Option<&T> {
        self.items.get(slot as usize)?.as_ref().map(|(_, item)| item)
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

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.iter_from(0)
    }

    pub fn iter_from(&self, first: u32) -> impl Iterator<Item = (Handle, &T)> {
        self.items.iter().enumerate().skip(first as usize).filter_map(|(slot, item)| {
            item.as_ref().map(|&(serial, ref item)| (Handle { slot: slot as u32, serial }, item))
        })
    }
}

/// For handles that the crate holds itself. Users' handles go through `get`.
impl<T> Index<Handle> for Slots<T> {
    type Output = T;

    fn index(&self, handle: Handle) -> &T {
        self.get(handle).expect("a live handle")
    }
}

impl<T> IndexMut<Handle> for Slots<T> {
    fn index_mut(&mut self, handle: Handle) -> &mut T {
        self.get_mut(handle).expect("a live handle")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_free_slot_is_reused_and_old_handles_miss_it() {
        let (mut slots, mut other) = (Slots::default(), Slots::default());
        let handles = [0, 1, 2, 3].map(|item| slots.insert(item));
        assert_eq!([3, 1, 1].map(|i| slots.remove(handles[i])), [Some(3), Some(1), None]);
        assert_eq!([7, 8, 9].map(|item| slots.insert(item).slot), [1, 3, 4]);
        assert_eq!(
            (slots.get(handles[1]), slots.get(other.insert(5)), slots.len()),
            (None, None, 5)
        );
    }
}
