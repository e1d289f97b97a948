//! The clock that orders changes. The folder's `mod.rs` says what each stamp means.

use std::sync::atomic::{AtomicU64, Ordering};

/// When something changed. 0 is before everything.
pub(crate) type Stamp = u64;

/// A stamp that is later than every one so far, whichever store or thread took it.
pub(crate) fn next_stamp() -> Stamp {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
