//! Which slots have changed since a given time, found without looking at those that have not.
//!
//! A list of all changes would grow forever, since the store does not know when its last reader has caught
//! up. Only each slot's latest change is kept, which is all that a reader needs.

use std::collections::BTreeMap;

use super::{Stamp, next_stamp};

#[derive(Default)]
pub(super) struct Changes {
    /// When any slot last changed.
    pub stamp: Stamp,
    slots_by_stamp: BTreeMap<Stamp, u32>,
    stamps_by_slot: Vec<Stamp>,
}

impl Changes {
    pub fn note(&mut self, slot: u32) {
        let index = slot as usize;
        if index >= self.stamps_by_slot.len() {
            self.stamps_by_slot.resize(index + 1, 0);
        }
        self.stamp = next_stamp();
        self.slots_by_stamp.remove(&self.stamps_by_slot[index]);
        self.slots_by_stamp.insert(self.stamp, slot);
        self.stamps_by_slot[index] = self.stamp;
    }

    /// Each slot once, with the latest change last.
    pub fn since(&self, stamp: Stamp) -> impl Iterator<Item = u32> {
        self.slots_by_stamp.range(stamp + 1..).map(|(_, &slot)| slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reader_gets_the_slots_that_changed_since_it_looked() {
        let mut changes = Changes::default();
        for slot in [0, 1, 2] {
            changes.note(slot);
        }
        let looked = changes.stamp;
        for slot in [1, 5, 1] {
            changes.note(slot);
        }
        assert_eq!(Vec::from_iter(changes.since(looked)), [5, 1]);
        assert_eq!(Vec::from_iter(changes.since(0)), [0, 2, 5, 1]);
        assert_eq!(changes.since(changes.stamp).count(), 0);
    }
}
