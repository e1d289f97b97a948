//! Rows that have no owner: what a sprite with no row is drawn with, one for each palette or mode.
//!
//! The store does not know how many rows a device allows, only that it is a power of two. A user's row
//! never moves, so these do. They fill the atlas from its end, step aside when a user's row needs the
//! line, and come back down when they lie past the power of two that would hold every row.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::KeySpace;
use super::slots::{Handle, Slots, next_stamp};
use crate::error::{Error, Result};
use crate::look::Look;

/// The tallest texture of any GPU.
const MAX_ROWS: u32 = 32_768;
/// The lowest limit that a renderer has by default. Freed lines within it are filled even when not
/// every row fits.
const USUAL_LIMIT: u32 = 1024;

pub(crate) struct DefaultRow {
    pub line: u32,
    /// When it last moved.
    pub stamp: u64,
    pub look: Box<Look>,
    sheets: usize,
}

#[derive(Default)]
pub(crate) struct DefaultRows {
    pub rows: Slots<DefaultRow>,
    by_space: HashMap<KeySpace, Handle>,
    by_line: BTreeMap<u32, Handle>,
    /// The lines that hold no row of either kind.
    free: BTreeSet<u32>,
    /// Of the atlas.
    pub height: u32,
    /// Lines that have been given a row, for the atlas to take and paint.
    pub placed: Vec<u32>,
}

impl DefaultRows {
    /// Counts one more sheet whose new look is `look`.
    pub fn retain(&mut self, look: Look) -> Result<Handle> {
        let space = KeySpace::of(&look);
        if !self.by_space.contains_key(&space) {
            self.make_room()?;
            let handle =
                self.rows.insert(DefaultRow { line: 0, stamp: 0, look: look.into(), sheets: 0 });
            self.by_space.insert(space, handle);
            self.place(handle, (self.used() + 1).next_power_of_two());
        }
        let handle = self.by_space[&space];
        self.rows[handle].sheets += 1;
        Ok(handle)
    }

    pub fn release(&mut self, handle: Handle) {
        self.rows[handle].sheets -= 1;
        if self.rows[handle].sheets == 0
            && let Some(row) = self.rows.remove(handle)
        {
            self.by_space.remove(&KeySpace::of(&row.look));
            self.by_line.remove(&row.line);
            self.free_line(row.line);
        }
    }

    /// Hands over the lowest line that no user's row has.
    pub fn give_line(&mut self, line: u32) -> Result<()> {
        self.make_room()?;
        self.free.remove(&line);
        if let Some(handle) = self.by_line.remove(&line) {
            self.place(handle, (self.used() + 1).next_power_of_two());
        }
        Ok(())
    }

    pub fn free_line(&mut self, line: u32) {
        self.free.insert(line);
        let users = self.used() - self.rows.len() as u32;
        for limit in
            [self.used(), self.used().min(users.max(USUAL_LIMIT))].map(u32::next_power_of_two)
        {
            while let Some((&highest, &handle)) = self.by_line.last_key_value()
                && highest >= limit
                && self.free.first().is_some_and(|&lowest| lowest < limit)
            {
                self.by_line.remove(&highest);
                self.free.insert(highest);
                self.place(handle, limit);
            }
        }
    }

    pub fn on_line(&self, line: u32) -> Option<&Look> {
        self.by_line.get(&line).map(|&handle| &*self.rows[handle].look)
    }

    pub fn line_for(&self, space: KeySpace) -> Option<u32> {
        self.by_space.get(&space).map(|&handle| self.rows[handle].line)
    }

    fn used(&self) -> u32 {
        self.height - self.free.len() as u32
    }

    fn make_room(&mut self) -> Result<()> {
        if self.used() == MAX_ROWS {
            return Err(Error::TooManyRows { limit: MAX_ROWS });
        }
        let height = self.height.max((self.used() + 1).next_power_of_two());
        self.free.extend(std::mem::replace(&mut self.height, height)..height);
        Ok(())
    }

    /// Takes the last free line below `limit`: the one that users will need last.
    fn place(&mut self, handle: Handle, limit: u32) {
        let line = *self.free.range(..limit).next_back().expect("fewer rows than the limit");
        self.free.remove(&line);
        self.by_line.insert(line, handle);
        (self.rows[handle].line, self.rows[handle].stamp) = (line, next_stamp());
        self.placed.push(line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Color, Image, Mode, Sheet};

    fn new_look() -> Look {
        Sheet::new(Image::from_fn(1, 1, |_, _| Color::WHITE).unwrap(), Mode::Indexed)
            .unwrap()
            .look()
    }

    #[test]
    fn every_default_row_lies_within_the_power_of_two_that_holds_all_rows() {
        let (mut rng, mut defaults) = (fastrand::Rng::with_seed(1), DefaultRows::default());
        let (mut lines, mut users, mut held) = (Slots::default(), Vec::new(), Vec::new());
        for step in 0..6000 {
            let is_growing = step / 500 % 2 == 0;
            match (rng.u8(..4) > 0) == is_growing {
                true if rng.u8(..4) == 0 => held.push(defaults.retain(new_look()).unwrap()),
                true => {
                    defaults.give_line(lines.next_slot()).unwrap();
                    users.push(lines.insert(()));
                }
                false if rng.u8(..4) == 0 && !held.is_empty() => {
                    defaults.release(held.swap_remove(rng.usize(..held.len())));
                }
                false if !users.is_empty() => {
                    let user: Handle = users.swap_remove(rng.usize(..users.len()));
                    lines.remove(user);
                    defaults.free_line(user.slot);
                }
                false => {}
            }
            let limit = ((users.len() + held.len()) as u32).next_power_of_two();
            let taken: BTreeSet<_> = held.iter().map(|&row| defaults.rows[row].line).collect();
            assert_eq!(taken.len(), held.len());
            assert!(taken.last().is_none_or(|&line| line < limit), "step {step}");
            assert!(users.iter().all(|user| !taken.contains(&user.slot)));
        }
    }

    #[test]
    fn a_default_row_moves_once_for_each_doubling() {
        let mut defaults = DefaultRows::default();
        defaults.retain(new_look()).unwrap();
        (0..1000).for_each(|line| defaults.give_line(line).unwrap());
        assert_eq!(defaults.placed, [0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 1023]);
    }
}
