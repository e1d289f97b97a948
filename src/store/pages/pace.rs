//! Tells frames apart, so that a frame of many draws does no more of a move than a frame of one.
//!
//! A renderer never sees a frame end. [`Store::advance`](crate::Store::advance) does, in a program that calls
//! it. In any other, each call counts as a frame. A paused game stops calling it, and then twice the calls of
//! its last frame count as one.

#[derive(Default)]
pub(super) struct Pace {
    /// How often the store had been advanced at the last call.
    advances: u64,
    calls_since_advance: u64,
    /// Between the two advances before that. It is 0 until there have been two.
    calls_of_last_frame: u64,
}

impl Pace {
    /// Counts a call, and returns whether it is a frame's first.
    pub fn count_call(&mut self, advances: u64) -> bool {
        /// Until a frame has been measured.
        const GUESSED_CALLS: u64 = 4;
        if advances == 0 {
            return true;
        }
        if advances != self.advances {
            self.advances = advances;
            self.calls_of_last_frame = std::mem::take(&mut self.calls_since_advance);
        }
        let usual_calls =
            if self.calls_of_last_frame == 0 { GUESSED_CALLS } else { self.calls_of_last_frame };
        let starts_frame = self.calls_since_advance.is_multiple_of(2 * usual_calls);
        self.calls_since_advance += 1;
        starts_frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_go_on_in_a_pause_and_many_draws_are_still_one_frame() {
        for calls_a_frame in [1, 300] {
            let mut pace = Pace::default();
            let mut frames_among =
                |calls, advances| (0..calls).filter(|_| pace.count_call(advances)).count();
            frames_among(calls_a_frame, 1);
            assert_eq!(frames_among(calls_a_frame, 2), 1);
            assert_eq!(frames_among(calls_a_frame * 20, 3), 10);
        }
    }
}
