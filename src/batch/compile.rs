//! Turns a batch into a draw list and its vertices.

use bytemuck::Zeroable;

use super::draw_list::{DrawList, Facts, Filtering, Run, Streams};
use super::quad::{
    Effects, FilterBounds, Quad, Vertex, anchors_of, turn, turned_corners, upright_corners,
};
use super::{Batch, Sprite};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::store::{PackedSheet, Pages, SheetId, Source, Store, StoredSheet};

pub(super) fn compile(
    list: &mut DrawList,
    batch: &Batch,
    store: &Store,
    pages: &Pages,
    streams: &mut Streams,
) {
    list.runs.clear();
    list.skipped.clear();
    list.facts = Facts::default();
    let Streams { base, anchors, effects, bounds } = streams;
    anchors.clear();
    effects.clear();
    bounds.clear();
    base.resize(batch.len(), Zeroable::zeroed());
    if list.view.filtering != Filtering::Off {
        bounds.resize(batch.len(), Zeroable::zeroed());
    }

    let mut compiler =
        Compiler { list, store, pages, bounds, sheet: None, source: Source::Nothing };
    let mut has_anchors = false;
    for (index, (sprite, out)) in batch.sprites.iter().zip(&mut *base).enumerate() {
        let is_drawn = compiler.write(index, sprite, out).unwrap_or_else(|error| {
            compiler.list.skipped.push((index, error));
            false
        });
        if !is_drawn {
            *out = Zeroable::zeroed();
            continue;
        }
        if sprite.has_effects() {
            effects.resize(
                batch.len(),
                [Effects { tint: Color::WHITE, flash: Color::TRANSPARENT }; 4],
            );
            effects[index] = [Effects { tint: sprite.tint, flash: sprite.flash }; 4];
        }
        has_anchors |= sprite.z != 0.0 || sprite.snap && sprite.rotation != 0.0;
    }
    list.facts.has_effects = !effects.is_empty();
    if has_anchors {
        anchors.extend(batch.sprites.iter().zip(&*base).map(anchors_of));
    }
}

struct Compiler<'a> {
    list: &'a mut DrawList,
    store: &'a Store,
    pages: &'a Pages,
    bounds: &'a mut [[FilterBounds; 4]],
    /// What the sprite before was drawn from, which is most often the same.
    sheet: Option<(SheetId, &'a StoredSheet, &'a PackedSheet)>,
    source: Source,
}

impl Compiler<'_> {
    /// Returns whether the sprite shows anything. Returning its vertices instead costs a copy that the benchmark sees.
    #[inline(always)]
    fn write(&mut self, index: usize, sprite: &Sprite, out: &mut [Vertex; 4]) -> Result<bool> {
        let (_, sheet, packed) = match self.sheet {
            Some(last) if last.0 == sprite.frame.sheet => last,
            _ => {
                let (id, sheet) =
                    (sprite.frame.sheet, self.store.stored_sheet(sprite.frame.sheet)?);
                self.list.facts.modes |= 1 << sheet.mode as u8;
                if self.list.view.filtering == Filtering::ModeByMode
                    && self.list.runs.last().is_some_and(|run| run.mode != sheet.mode)
                {
                    self.source = Source::Nothing;
                }
                *self.sheet.insert((
                    id,
                    sheet,
                    self.pages.sheet(id).expect("pages follow the store"),
                ))
            }
        };
        let (number, count) = (sprite.frame.index as usize, sheet.frames.len());
        let Some(frame) = sheet.frames.get(number) else {
            return Err(Error::OutOfRange { kind: "frame", index: number, count });
        };
        let (line, spot) = (self.line_of(sprite, sheet)?, &packed.spots[frame.picture as usize]);
        match spot.source {
            Source::Nothing => return Ok(false),
            Source::TooLarge => {
                let ([width, height], limit) = (
                    sheet.pictures[frame.picture as usize].size(),
                    self.pages.limits.max_texture_size,
                );
                return Err(Error::TextureTooLarge { kind: "frame", width, height, limit });
            }
            source if source != self.source => {
                self.list.runs.push(Run { start: index, source, mode: sheet.mode });
                self.source = source;
            }
            _ => {}
        }
        self.list.facts.has_translucent_texels |= frame.is_translucent;
        let Some(quad) = Quad::new(sprite, frame, spot.texels) else { return Ok(false) };
        if let Some(bounds) = self.bounds.get_mut(index) {
            *bounds = [quad.filter_bounds(sprite); 4];
            let (density, [x, y]) = (&mut self.list.facts.density, sprite.scale);
            *density = density.max(1.0 / x.abs().min(y.abs()));
        }
        let edges = quad.placed_edges(sprite);
        if sprite.rotation == 0.0 && !self.list.view.is_slanted {
            return Ok(quad.write(
                sprite,
                upright_corners(sprite.position, edges),
                (line as u16, sheet.mode),
                false,
                out,
            ));
        }
        let ([sin, cos], view) = (turn(sprite.rotation), self.list.view);
        // Where translucent tiles overlap, that shows as a gap would. Snapping asks for no gap all the same.
        let is_opaque = !frame.is_translucent && sprite.tint.a == 255 && !sprite.additive;
        let overlaps = (sin * cos != 0.0 || view.is_slanted) && (is_opaque || sprite.snap);
        self.list.facts.used_overlap |= overlaps;
        let corners = turned_corners(
            sprite.position,
            edges,
            [sin, cos],
            if overlaps { view.overlap } else { 0.0 },
        );
        Ok(quad.write(sprite, corners, (line as u16, sheet.mode), sin * cos != 0.0, out))
    }

    #[inline(always)]
    fn line_of(&mut self, sprite: &Sprite, sheet: &StoredSheet) -> Result<u32> {
        let row = match sprite.row {
            Some(row) => Some(self.store.row(row)?),
            None => None,
        };
        let Some(default_row) = sheet.default_row else { return Ok(0) };
        let line = match row {
            Some((line, row)) if row.space == sheet.space => line,
            Some((line, row)) => {
                self.list.facts.compared_palettes = true;
                sheet.check_look(&row.look).map(|()| line)?
            }
            None => self.store.atlas.defaults.rows[default_row].line,
        };
        if line >= self.list.view.max_rows {
            return Err(Error::TooManyRows { limit: self.list.view.max_rows });
        }
        Ok(line)
    }
}
