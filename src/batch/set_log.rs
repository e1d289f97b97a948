//! Which sprites `Batch::set` has changed lately.
//!
//! Several renderers may draw one batch, so none can clear the log. Each remembers how many sets it has
//! seen, and the log keeps only the latest: one that has missed more than those compiles the whole batch.

use std::collections::VecDeque;

/// The most sprites of a batch that are worth sending one by one. Past that, one call for all is quicker.
pub(super) fn most_worth_patching(batch_len: usize) -> usize {
    batch_len / 8
}

#[derive(Debug, Default)]
pub(super) struct SetLog {
    /// Of all sets, those that are forgotten too.
    pub count: u64,
    latest: VecDeque<usize>,
}

impl SetLog {
    pub fn record(&mut self, index: usize, batch_len: usize) {
        let room = most_worth_patching(batch_len).max(1);
        let excess = (self.latest.len() + 1).saturating_sub(room);
        self.latest.drain(..excess);
        // All at once, so that later frames allocate nothing.
        self.latest.reserve(room - self.latest.len());
        self.latest.push_back(index);
        self.count += 1;
    }

    /// The index of each set after the first `seen`. `None` if some are forgotten.
    pub fn since(&self, seen: u64) -> Option<impl Iterator<Item = usize>> {
        let missed = usize::try_from(self.count - seen).ok()?;
        let first = self.latest.len().checked_sub(missed)?;
        Some(self.latest.range(first..).copied())
    }
}
