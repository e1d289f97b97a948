//! The swap atlas: which look is on which line, and the pixels that follow from it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::default_rows::DefaultRows;
use super::slots::{Handle, Slots, next_stamp};
use super::surface::Surface;
use crate::color::{ChangedPalettes, Color, KEYS};
use crate::error::Result;
use crate::lock;
use crate::look::Look;

/// What keys stand for: the colors of one palette, or what one mode makes of a texel. A look fits all
/// art of its own key space, which is the quick test that every sprite goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KeySpace(usize);

impl KeySpace {
    pub fn of(look: &Look) -> Self {
        // Both are addresses, of things that the look keeps alive.
        Self(
            look.key_palette()
                .map_or(std::ptr::from_ref(look.rules()).addr(), |palette| palette.id()),
        )
    }
}

/// A user's row. Its slot is its line.
pub(crate) struct Row {
    pub space: KeySpace,
    /// When the key space last changed.
    pub stamp: u64,
    pub look: Box<Look>,
}

/// The texture. It is painted when a renderer asks, since palettes change while the store is shared.
#[derive(Default)]
pub(crate) struct Painting {
    pub surface: Surface,
    outdated: Vec<u32>,
    is_outdated: Vec<bool>,
    /// The lines that make some color partly transparent.
    pub translucent_lines: BTreeSet<u32>,
    /// When a palette last changed.
    pub palette_stamp: u64,
}

#[derive(Default)]
pub(crate) struct Atlas {
    pub rows: Slots<Row>,
    pub defaults: DefaultRows,
    /// When a row last moved, went away or changed its key space.
    pub stamp: u64,
    lines_by_space: BTreeSet<(KeySpace, u32)>,
    /// By line: the color, and the time left.
    flashes: HashMap<u32, (Color, Duration)>,
    changed_palettes: Arc<ChangedPalettes>,
    painting: Mutex<Painting>,
}

impl Atlas {
    pub fn add(&mut self, look: Look) -> Result<Handle> {
        let (line, space) = (self.rows.next_slot(), KeySpace::of(&look));
        self.with_defaults(|defaults| defaults.give_line(line))?;
        self.watch(&look);
        self.lines_by_space.insert((space, line));
        self.outdate(line);
        Ok(self.rows.insert(Row { space, stamp: 0, look: look.into() }))
    }

    pub fn remove(&mut self, handle: Handle) -> Option<()> {
        self.lines_by_space.remove(&(self.rows.remove(handle)?.space, handle.slot));
        self.flashes.remove(&handle.slot);
        self.with_defaults(|defaults| defaults.free_line(handle.slot));
        self.outdate(handle.slot);
        self.stamp = next_stamp();
        Some(())
    }

    pub fn set(&mut self, handle: Handle, look: Look) -> Option<()> {
        let (old, space) = (self.rows.get(handle)?.space, KeySpace::of(&look));
        if space != old {
            self.watch(&look);
            self.lines_by_space.remove(&(old, handle.slot));
            self.lines_by_space.insert((space, handle.slot));
            self.stamp = next_stamp();
            (self.rows[handle].space, self.rows[handle].stamp) = (space, self.stamp);
        }
        *self.rows[handle].look = look;
        self.outdate(handle.slot);
        Some(())
    }

    pub fn flash(&mut self, line: u32, color: Color, time: Duration) {
        match time.is_zero() {
            true => self.flashes.remove(&line),
            false => self.flashes.insert(line, (color, time)),
        };
        self.outdate(line);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        let painting = self.painting.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.flashes.retain(|&line, (_, left)| {
            if *left != Duration::MAX {
                *left = left.saturating_sub(elapsed);
            }
            left.is_zero().then(|| painting.outdate(line)).is_none()
        });
    }

    pub fn watch(&self, look: &Look) {
        look.key_palette().inspect(|palette| palette.watch(&self.changed_palettes));
    }

    /// The one way to change the default rows, so that those that move are painted.
    pub fn with_defaults<T>(&mut self, change: impl FnOnce(&mut DefaultRows) -> T) -> T {
        let value = change(&mut self.defaults);
        while let Some(line) = self.defaults.placed.pop() {
            self.outdate(line);
            self.stamp = next_stamp();
        }
        value
    }

    /// The texture, with every change so far in it.
    pub fn painted(&self) -> MutexGuard<'_, Painting> {
        let mut painting = lock(&self.painting);
        painting.surface.grow_to_hold(KEYS as u32, self.defaults.height.max(1));
        for space in std::mem::take(&mut *lock(&self.changed_palettes)).into_iter().map(KeySpace) {
            let lines = self.lines_by_space.range((space, 0)..(space, u32::MAX)).map(|row| row.1);
            lines.chain(self.defaults.line_for(space)).for_each(|line| painting.outdate(line));
            painting.palette_stamp = next_stamp();
        }
        while let Some(line) = painting.outdated.pop() {
            let look =
                self.rows.in_slot(line).map(|row| &*row.look).or(self.defaults.on_line(line));
            painting.paint(line, look, self.flashes.get(&line).map(|flash| flash.0));
        }
        painting
    }

    fn outdate(&mut self, line: u32) {
        self.painting.get_mut().unwrap_or_else(PoisonError::into_inner).outdate(line);
    }
}

impl Painting {
    fn outdate(&mut self, line: u32) {
        self.is_outdated.resize(self.is_outdated.len().max(line as usize + 1), false);
        if !std::mem::replace(&mut self.is_outdated[line as usize], true) {
            self.outdated.push(line);
        }
    }

    fn paint(&mut self, line: u32, look: Option<&Look>, flash: Option<Color>) {
        self.is_outdated[line as usize] = false;
        self.translucent_lines.remove(&line);
        let Some(look) = look else { return };
        let (mut entries, is_opacity) = (look.entries(), look.rules().replaces_texels());
        if is_opacity
            && entries.iter().fold(false, |any, entry| any | entry.is_partly_transparent())
        {
            self.translucent_lines.insert(line);
        }
        if let Some(color) = flash {
            entries = entries.map(|entry| color.with_alpha(if is_opacity { entry.a } else { 255 }));
        }
        let held: &[u8] = bytemuck::cast_slice(self.surface.lines(line..line + 1));
        if held != bytemuck::cast_slice::<_, u8>(&entries) {
            self.surface.line_mut(line).copy_from_slice(&entries);
        }
    }
}
