//! How a renderer knows a batch again, and learns that it is gone.
//!
//! A batch cannot free its own buffers when it drops: it knows no renderer, and no context need be current.
//! It raises a flag instead, which each renderer that has drawn it finds later.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::store::next_stamp;

/// No two batches ever have the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchId(u64);

/// Raised when its batch is dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct DropFlag(Arc<AtomicBool>);

impl DropFlag {
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[derive(Debug)]
pub(crate) struct Identity {
    pub id: BatchId,
    pub drop_flag: DropFlag,
}

impl Default for Identity {
    fn default() -> Self {
        Self { id: BatchId(next_stamp()), drop_flag: DropFlag::default() }
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        self.drop_flag.raise();
    }
}
