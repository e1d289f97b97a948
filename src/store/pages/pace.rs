//! Tells frames apart, so that a frame of many draws does no more of a move than a frame of one.
//!
//! A renderer never sees a frame end. [`Store::advance`](crate::Store::advance) does, in a program that calls
//! it. In any other, each call counts as a frame.

/// A paused game stops calling `advance`. Then this many calls count as a frame.
const MOST_CALLS_A_FRAME: u32 = 32;

#[derive(Default)]
pub(super) struct Pace {
    /// How often the store had been advanced at the last call.
    advances: u64,
    calls_in_frame: u32,
}

impl Pace {
    /// Counts a call, and returns whether it is a frame's first.
    pub fn count_call(&mut self, advances: u64) -> bool {
        let starts_frame =
            advances == 0 || advances != self.advances || self.calls_in_frame == MOST_CALLS_A_FRAME;
        self.advances = advances;
        self.calls_in_frame = if starts_frame { 1 } else { self.calls_in_frame + 1 };
        starts_frame
    }
}
