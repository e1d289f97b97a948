//! The swap atlas: which look is in which row, and the pixels that follow from it.

use std::collections::HashMap;
use std::time::Duration;

use super::slots::{Handle, Slots};
use super::surface::Surface;
use crate::color::{Color, Mode};
use crate::error::{Error, Result};
use crate::look::{KEYS, Kind, Look};

/// The tallest texture of any GPU.
const MAX_ROWS: u32 = 32_768;
/// Devices' limits are powers of two from here up.
const LOWEST_LIMIT: u32 = 1024;

/// Equal for a look and the art it was made for: the quick test, run for every sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fit(usize);

impl Fit {
    pub fn of(look: &Look) -> Self {
        // A palette's id is an address, so it is never one of the small numbers.
        Self(match (look.kind(), look.palette()) {
            (Kind::INDEXED, Some(palette)) => palette.id(),
            (Kind::Sprite(mode), _) => mode as usize,
            (Kind::MeshParts, _) => Mode::Plain as usize + 1,
        })
    }
}

pub(crate) struct Row {
    pub fit: Fit,
    pub look: Box<Look>,
    /// The color, and the time left unless it is held.
    pub flash: Option<(Color, Option<Duration>)>,
    /// Whether it makes some color partly transparent.
    is_soft: bool,
}

/// The row that sprites without one are drawn with. Sheets with one fit share it.
struct DefaultRow {
    handle: Handle,
    sheets: usize,
}

pub(crate) struct Atlas {
    pub surface: Surface,
    pub rows: Slots<Row>,
    defaults: HashMap<Fit, DefaultRow>,
    /// Counts the rows removed.
    pub removals: u64,
    /// Counts the moves of default rows.
    pub default_moves: u64,
    /// How many rows make some color partly transparent.
    pub soft_rows: usize,
}

impl Atlas {
    pub fn new() -> Self {
        Self {
            surface: Surface::new(KEYS as u32, 1),
            rows: Slots::default(),
            defaults: HashMap::new(),
            removals: 0,
            default_moves: 0,
            soft_rows: 0,
        }
    }

    pub fn user_row_count(&self) -> usize {
        self.rows.len() - self.defaults.len()
    }

    pub fn has_user_row_from(&self, first: u32) -> bool {
        let is_default = |handle, fit| self.defaults.get(&fit).is_some_and(|d| d.handle == handle);
        let mut past = self.rows.iter().rev().take_while(|(handle, _)| handle.slot >= first);
        past.any(|(handle, row)| !is_default(handle, row.fit))
    }

    /// Adds a user's row. Default rows give way, so that the user gets all that a device allows.
    pub fn add_user_row(&mut self, look: Look) -> Result<Handle> {
        let slot = self.rows.next_slot();
        if slot >= LOWEST_LIMIT {
            let limit = 1 << slot.ilog2();
            let below = self.defaults.iter().filter(|(_, default)| default.handle.slot < limit);
            if let Some((&fit, _)) = below.min_by_key(|(_, default)| default.handle) {
                self.move_default(fit)?;
            }
        }
        self.add(look)
    }

    /// Frees a row. A default row that gave way comes back into the space.
    pub fn remove(&mut self, handle: Handle) -> Option<()> {
        self.soft_rows -= usize::from(self.rows.remove(handle)?.is_soft);
        let limit = (handle.slot + 1).next_power_of_two().max(LOWEST_LIMIT);
        let above = self.defaults.iter().filter(|(_, default)| default.handle.slot >= limit);
        if let Some((&fit, _)) = above.max_by_key(|(_, default)| default.handle) {
            self.move_default(fit).ok()?;
        }
        Some(())
    }

    /// Moves a default row to the lowest free slot.
    fn move_default(&mut self, fit: Fit) -> Result<()> {
        let old = self.defaults[&fit].handle;
        let Some(row) = self.rows.get(old) else { return Ok(()) };
        let new = self.add(Look::clone(&row.look))?;
        self.rows.remove(old);
        self.defaults.entry(fit).and_modify(|default| default.handle = new);
        self.default_moves += 1;
        Ok(())
    }

    fn add(&mut self, look: Look) -> Result<Handle> {
        let slot = self.rows.next_slot();
        if slot >= MAX_ROWS {
            return Err(Error::TooManyRows { limit: MAX_ROWS });
        }
        self.surface.grow_to_hold(KEYS as u32, slot + 1);
        let handle = self.rows.insert(Row {
            fit: Fit::of(&look),
            look: look.into(),
            flash: None,
            is_soft: false,
        });
        self.repaint(handle);
        Ok(handle)
    }

    pub fn default_slot(&self, fit: Fit) -> u32 {
        self.defaults.get(&fit).map_or(0, |default| default.handle.slot)
    }

    /// Counts one more sheet whose new look is `look`.
    pub fn retain_default(&mut self, look: Look) -> Result<()> {
        let fit = Fit::of(&look);
        if let Some(default) = self.defaults.get_mut(&fit) {
            default.sheets += 1;
        } else if look.kind() != Kind::Sprite(Mode::Plain) {
            let handle = self.add(look)?;
            self.defaults.insert(fit, DefaultRow { handle, sheets: 1 });
        }
        Ok(())
    }

    pub fn release_default(&mut self, fit: Fit) {
        let Some(default) = self.defaults.get_mut(&fit) else { return };
        default.sheets -= 1;
        if default.sheets == 0 {
            let handle = default.handle;
            self.defaults.remove(&fit);
            self.remove(handle);
        }
    }

    pub fn repaint(&mut self, handle: Handle) {
        if let Some(row) = self.rows.get_mut(handle) {
            self.soft_rows -= usize::from(row.is_soft);
            let softness = row.look.entries().iter().fold(0, |all, entry| all | entry.softness());
            row.is_soft = row.look.kind() == Kind::INDEXED && softness != 0;
            self.soft_rows += usize::from(row.is_soft);
            row.paint(&mut self.surface, handle.slot);
        }
    }

    /// Gives rows the entries for colors that their palette has gained.
    pub fn repaint_indexed(&mut self) {
        for (handle, row) in self.rows.iter().filter(|(_, row)| row.look.kind() == Kind::INDEXED) {
            row.paint(&mut self.surface, handle.slot);
        }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        for (handle, row) in self.rows.iter_mut() {
            let Some((_, Some(left))) = &mut row.flash else { continue };
            *left = left.saturating_sub(elapsed);
            if left.is_zero() {
                row.flash = None;
                row.paint(&mut self.surface, handle.slot);
            }
        }
    }
}

impl Row {
    fn paint(&self, surface: &mut Surface, slot: u32) {
        let mut entries = self.look.entries();
        if let Some((color, _)) = self.flash {
            let alpha_is_opacity = self.look.kind() == Kind::INDEXED;
            for entry in &mut entries {
                *entry = color.with_alpha(if alpha_is_opacity { entry.a } else { 255 });
            }
        }
        let held: &[u8] = bytemuck::cast_slice(surface.lines(slot..slot + 1));
        if held != bytemuck::cast_slice::<_, u8>(&entries) {
            surface.line_mut(slot).copy_from_slice(&entries);
        }
    }
}
