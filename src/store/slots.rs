//! Storage whose handles are checked.
//!
//! A handle is a slot's index and the serial of the item that was put there. Slots are reused and
//! serials are not. A count of generations for each slot would catch stale handles, but not those of
//! another store, so serials come from one counter for the whole process.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

/// A number that no other item has, until the counter wraps after four billion items.
fn next_serial() -> NonZeroU32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    let serial = NEXT.fetch_add(1, Ordering::Relaxed);
    NonZeroU32::new(serial).unwrap_or(NonZeroU32::MAX)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub slot: u32,
    pub serial: NonZeroU32,
}

struct Occupant<T> {
    serial: NonZeroU32,
    item: T,
}

pub(crate) struct Slots<T> {
    slots: Vec<Option<Occupant<T>>>,
    /// The lowest is reused first, which keeps rows below a device's limit when there is room.
    free: BinaryHeap<Reverse<u32>>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: BinaryHeap::new() }
    }
}

impl<T> Slots<T> {
    /// The slot that the next insert takes.
    pub fn next_slot(&self) -> u32 {
        match self.free.peek() {
            Some(&Reverse(slot)) => slot,
            None => self.slots.len() as u32,
        }
    }

    pub fn insert(&mut self, item: T) -> Handle {
        let handle = Handle { slot: self.next_slot(), serial: next_serial() };
        let occupant = Some(Occupant { serial: handle.serial, item });
        match self.free.pop() {
            Some(Reverse(slot)) => self.slots[slot as usize] = occupant,
            None => self.slots.push(occupant),
        }
        handle
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&T> {
        let occupant = self.slots.get(handle.slot as usize)?.as_ref()?;
        (occupant.serial == handle.serial).then_some(&occupant.item)
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        let occupant = self.slots.get_mut(handle.slot as usize)?.as_mut()?;
        (occupant.serial == handle.serial).then_some(&mut occupant.item)
    }

    /// Whatever is in a slot now.
    pub fn in_slot(&self, slot: u32) -> Option<&T> {
        let occupant = self.slots.get(slot as usize)?.as_ref()?;
        Some(&occupant.item)
    }

    /// The handle of whatever is in a slot now.
    pub fn handle_of(&self, slot: u32) -> Option<Handle> {
        let occupant = self.slots.get(slot as usize)?.as_ref()?;
        Some(Handle { slot, serial: occupant.serial })
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        let occupant = self.slots[handle.slot as usize].take()?;
        self.free.push(Reverse(handle.slot));
        Some(occupant.item)
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..).zip(&self.slots).filter_map(|(slot, occupant)| {
            let Occupant { serial, item } = occupant.as_ref()?;
            Some((Handle { slot, serial: *serial }, item))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        (0..).zip(&mut self.slots).filter_map(|(slot, occupant)| {
            let Occupant { serial, item } = occupant.as_mut()?;
            Some((Handle { slot, serial: *serial }, item))
        })
    }

    /// Whether any item is in this slot or a later one.
    pub fn has_any_from(&self, slot: u32) -> bool {
        self.slots.iter().skip(slot as usize).any(Option::is_some)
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
        let mut slots = Slots::default();
        let handles = [0, 1, 2, 3].map(|item| slots.insert(item));
        assert_eq!([3, 1, 1].map(|i| slots.remove(handles[i])), [Some(3), Some(1), None]);
        assert_eq!([7, 8, 9].map(|item| slots.insert(item).slot), [1, 3, 4]);
        assert_eq!(slots.len(), 5);
        assert_eq!(slots.get(handles[1]), None);
        let foreign = Slots::default().insert(5);
        assert_eq!(slots.get(foreign), None);
    }
}
