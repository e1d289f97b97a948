//! Turns a batch into vertices, and knows when those are still good.

use std::num::NonZeroU32;
use std::ops::Range;

use bytemuck::Zeroable;

use super::quad::{Vertex, anchors_of, vertices_of};
use super::{Batch, Sprite};
use crate::color::{Color, Mode};
use crate::error::{Error, Result};
use crate::store::{Placement, SheetId, Source, Store, StoredSheet};

/// Each hole costs a draw call. Past this many, new vertices are cheaper.
const MOST_HOLES: usize = 32;
/// Four vertices a sprite, in up to three streams. Sprite `i` is always quad `i`, with no area if
/// it draws nothing, so a range of sprites is a range of quads.
#[derive(Default)]
pub(crate) struct Streams {
    pub base: Vec<[Vertex; 4]>,
    /// Tint and flash. Empty if no sprite has either.
    pub effects: Vec<[[Color; 2]; 4]>,
    /// Snap anchor and z. Empty if all corners snap by themselves, and z is 0.
    pub anchors: Vec<[[f32; 3]; 4]>,
}

/// What one renderer can draw from.
pub(crate) struct Reach<'a> {
    pub max_rows: u32,
    pub max_texture_size: u32,
    pub has_host_texture: &'a dyn Fn(SheetId) -> bool,
    /// Changes when `has_host_texture` does.
    pub stamp: u64,
}

/// Everything that the vertices were made from, other than which rows are alive.
#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    store: NonZeroU32,
    layout: u64,
    default_moves: u64,
    reach: u64,
    edits: u64,
    len: usize,
}

/// What is known of a batch's vertices once they are sent.
#[derive(Default)]
pub(crate) struct Vertices {
    inputs: Option<Inputs>,
    row_removals: u64,
    uses_default_rows: bool,
    /// One bit for each mode that is drawn.
    modes: u8,
    has_soft_texels: bool,
    pub has_effects: bool,
    pub has_anchors: bool,
    /// The first sprite of each stretch that shares a texture.
    runs: Vec<(usize, Source)>,
    /// The sprites left out, in order.
    skipped: Vec<(usize, Error)>,
    /// Sprites whose row was removed after their vertices were sent. Draws step over them.
    holes: Vec<usize>,
}

impl Vertices {
    /// Brings this up to date. Returns whether `streams` were written, and so have to be sent.
    pub fn update(
        &mut self,
        store: &Store,
        batch: &Batch,
        reach: &Reach,
        streams: &mut Streams,
    ) -> bool {
        if self.inputs == Some(self.current_inputs(store, batch, reach))
            && (self.row_removals == store.atlas.removals || self.find_holes(store, batch))
        {
            return false;
        }
        self.write(store, batch, reach, streams);
        self.inputs = Some(self.current_inputs(store, batch, reach));
        self.row_removals = store.atlas.removals;
        true
    }

    /// Forgets the batch, and keeps the memory for another.
    pub fn forget(&mut self) {
        self.inputs = None;
    }

    /// The mode, if all the sprites have the same one.
    pub fn only_mode(&self) -> Option<Mode> {
        let all = [Mode::Indexed, Mode::RedKey, Mode::AlphaBand, Mode::Gradient, Mode::Plain];
        all.into_iter().find(|&mode| self.modes == 1 << mode as u8)
    }

    /// Whether every fragment is sure to be opaque or invisible, with the rows as they are now.
    pub fn is_cutout(&self, store: &Store) -> bool {
        let has_soft_entries =
            self.modes & 1 << Mode::Indexed as u8 != 0 && store.atlas.soft_rows > 0;
        !(self.has_soft_texels || has_soft_entries || self.has_effects)
    }

    /// Calls `draw` for each stretch of `range` that one draw call could serve.
    pub fn for_each_stretch(
        &self,
        range: Range<usize>,
        mut draw: impl FnMut(Source, Range<usize>),
    ) {
        let first = self.runs.partition_point(|run| run.0 <= range.start).saturating_sub(1);
        let runs =
            self.runs.iter().enumerate().skip(first).take_while(|(_, run)| run.0 < range.end);
        for (number, &(start, source)) in runs {
            let end = self.runs.get(number + 1).map_or(range.end, |next| next.0.min(range.end));
            let run = start.max(range.start)..end;
            let mut start = run.start;
            for &stop in self.holes.iter().filter(|hole| run.contains(hole)).chain([&end]) {
                if start < stop {
                    draw(source, start..stop);
                }
                start = stop + 1;
            }
        }
    }

    /// The sprites of `range` that are left out, in order.
    pub fn skipped_in(&self, range: Range<usize>) -> &[(usize, Error)] {
        let position = |index| self.skipped.partition_point(|skipped| skipped.0 < index);
        &self.skipped[position(range.start)..position(range.end)]
    }

    fn current_inputs(&self, store: &Store, batch: &Batch, reach: &Reach) -> Inputs {
        Inputs {
            store: store.id,
            layout: store.layout_stamp,
            default_moves: if self.uses_default_rows { store.atlas.default_moves } else { 0 },
            reach: reach.stamp,
            edits: batch.edits,
            len: batch.len(),
        }
    }

    /// Notes the sprites whose rows are gone. Returns false if there are too many to step over.
    fn find_holes(&mut self, store: &Store, batch: &Batch) -> bool {
        for (index, sprite) in batch.sprites.iter().enumerate() {
            if let Some(Err(error)) = sprite.row.map(|row| store.row(row))
                && let Err(place) = self.skipped.binary_search_by_key(&index, |skipped| skipped.0)
            {
                if self.holes.len() == MOST_HOLES {
                    return false;
                }
                self.skipped.insert(place, (index, error));
                self.holes.push(index);
            }
        }
        self.holes.sort_unstable();
        self.row_removals = store.atlas.removals;
        true
    }

    fn write(&mut self, store: &Store, batch: &Batch, reach: &Reach, streams: &mut Streams) {
        self.runs.clear();
        self.skipped.clear();
        self.holes.clear();
        (self.modes, self.uses_default_rows) = (0, false);
        (self.has_anchors, self.has_soft_texels) = (false, false);
        let Streams { base, effects, anchors } = streams;
        effects.clear();
        anchors.clear();
        base.resize(batch.len(), Zeroable::zeroed());

        let mut last = Last { sheet: None, source: None };
        for (index, (sprite, out)) in batch.sprites.iter().zip(&mut *base).enumerate() {
            let resolved =
                self.resolve(index, sprite, store, reach, &mut last).unwrap_or_else(|error| {
                    self.skipped.push((index, error));
                    None
                });
            match resolved.and_then(|(frame, row, mode)| vertices_of(sprite, frame, row, mode)) {
                Some(vertices) => *out = vertices,
                None => {
                    *out = Zeroable::zeroed();
                    continue;
                }
            }
            if sprite.has_effects() {
                effects.resize(batch.len(), [[Color::WHITE, Color::TRANSPARENT]; 4]);
                effects[index] = [[sprite.tint, sprite.flash]; 4];
            }
            if sprite.z != 0.0 || sprite.snap && sprite.rotation != 0.0 {
                self.has_anchors = true;
            }
        }
        self.has_effects = !effects.is_empty();
        if self.has_anchors {
            anchors.extend(batch.sprites.iter().zip(&*base).map(anchors_of));
        }
    }

    /// A sprite's frame, row and mode. `None` if its frame is empty.
    #[inline(always)]
    fn resolve<'a>(
        &mut self,
        index: usize,
        sprite: &Sprite,
        store: &'a Store,
        reach: &Reach,
        last: &mut Last<'a>,
    ) -> Result<Option<(&'a Placement, u16, Mode)>> {
        let sheet = match last.sheet {
            Some((id, sheet)) if id == sprite.frame.sheet => sheet,
            _ => {
                let sheet = store.stored_sheet(sprite.frame.sheet)?;
                last.sheet = Some((sprite.frame.sheet, sheet));
                self.modes |= 1 << sheet.mode as u8;
                self.has_soft_texels |= sheet.is_soft;
                sheet
            }
        };
        let (number, count) = (sprite.frame.index as usize, sheet.frames.len());
        let Some(frame) = sheet.frames.get(number) else {
            return Err(Error::OutOfRange { kind: "frame", index: number, count });
        };
        let row = self.row_of(sprite, sheet, store, reach)?;
        let Some(source) = frame.source else { return Ok(None) };
        if last.source != frame.source {
            check_source(source, store, reach)?;
            self.runs.push((index, source));
            last.source = frame.source;
        }
        Ok(Some((frame, row, sheet.mode)))
    }

    #[inline(always)]
    fn row_of(
        &mut self,
        sprite: &Sprite,
        sheet: &StoredSheet,
        store: &Store,
        reach: &Reach,
    ) -> Result<u16> {
        let slot = match sprite.row {
            Some(row) => {
                let (slot, row) = store.row(row)?;
                if row.fit != sheet.fit {
                    sheet.check_look(&row.look)?;
                }
                slot
            }
            None if sheet.mode == Mode::Plain => 0,
            None => {
                self.uses_default_rows = true;
                store.atlas.default_slot(sheet.fit)
            }
        };
        if slot >= reach.max_rows && sheet.mode != Mode::Plain {
            return Err(Error::TooManyRows { limit: reach.max_rows });
        }
        Ok(slot as u16)
    }
}

/// What the sprite before was drawn from, which is most often the same.
struct Last<'a> {
    sheet: Option<(SheetId, &'a StoredSheet)>,
    source: Option<Source>,
}

#[cold]
fn check_source(source: Source, store: &Store, reach: &Reach) -> Result<()> {
    match source {
        Source::Host(sheet) if !(reach.has_host_texture)(sheet) => Err(Error::MissingHostTexture),
        Source::Host(_) => Ok(()),
        Source::Page(page) => store.pages.get(page).map_or(Ok(()), |page| {
            let kind = if page.is_shared() { "page" } else { "frame" };
            page.surface.check_size(kind, reach.max_texture_size)
        }),
    }
}
