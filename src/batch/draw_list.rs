//! Compiles a batch to vertices and runs, and knows when those are still good.

use std::ops::Range;

use bytemuck::Zeroable;

use super::quad::{Anchor, Effects, Vertex, anchors_of, vertices_of};
use super::{Batch, Sprite};
use crate::color::{Color, MODES, Mode};
use crate::error::{Error, Result};
use crate::store::{PackedSheet, Pages, SheetId, Source, Store, StoredSheet, next_stamp};

/// Four vertices a sprite, in up to three streams. Sprite `i` is always quad `i`, with no area if
/// it draws nothing, so a range of sprites is a range of quads.
#[derive(Default)]
pub(crate) struct Streams {
    pub base: Vec<[Vertex; 4]>,
    /// Empty if no sprite has a tint or a flash.
    pub effects: Vec<[Effects; 4]>,
    /// Empty if all corners snap by themselves, and z is 0.
    pub anchors: Vec<[Anchor; 4]>,
}

/// What a list was compiled from, the store's contents aside.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    store: u64,
    edits: u64,
    len: usize,
}

/// What is known of a batch once its vertices are sent.
#[derive(Default)]
pub(crate) struct DrawList {
    key: Option<Key>,
    /// No sheet or row that the batch names has changed between its compiling and this stamp.
    checked: u64,
    /// Whether a row's palette was compared with its sheet's, which holds only until either changes.
    compared_palettes: bool,
    /// One bit for each mode that is drawn.
    modes: u32,
    has_translucent_texels: bool,
    pub has_effects: bool,
    /// The first sprite of each stretch that shares a texture.
    runs: Vec<(usize, Source)>,
    /// The sprites left out, in order.
    skipped: Vec<(usize, Error)>,
}

impl DrawList {
    /// Brings the list up to date. Returns whether `streams` were written, and so have to be sent.
    pub fn update(
        &mut self,
        batch: &Batch,
        store: &Store,
        pages: &Pages,
        max_rows: u32,
        streams: &mut Streams,
    ) -> bool {
        let key = Key { store: store.id, edits: batch.edits, len: batch.len() };
        let is_good = self.key.replace(key) == Some(key)
            && !(self.compared_palettes && store.atlas.painted().palette_stamp > self.checked);
        if is_good && store.atlas.stamp.max(pages.stamp) < self.checked {
            return false;
        }
        let is_good = is_good && self.all_it_read_stands(batch, store, pages);
        self.checked = next_stamp();
        if !is_good {
            self.compile(batch, store, pages, max_rows, streams);
        }
        !is_good
    }

    /// Forgets the batch, and keeps the memory for another.
    pub fn forget(&mut self) {
        self.key = None;
    }

    /// The mode, if all the sprites have the same one.
    pub fn only_mode(&self) -> Option<Mode> {
        self.modes.is_power_of_two().then(|| MODES[self.modes.ilog2() as usize].mode)
    }

    /// Whether every fragment is sure to be opaque or invisible, with the rows as they are now.
    pub fn is_cutout(&self, store: &Store) -> bool {
        let has_opacity = MODES
            .iter()
            .any(|rules| rules.replaces_texels() && self.modes & 1 << rules.mode as u8 != 0);
        !(self.has_translucent_texels || self.has_effects)
            && (!has_opacity || store.atlas.painted().translucent_lines.is_empty())
    }

    /// Each stretch of `range` that shares a texture.
    pub fn runs_in(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (Source, Range<usize>)> {
        let first = self.runs.partition_point(|run| run.0 <= range.start).saturating_sub(1);
        (first..self.runs.partition_point(|run| run.0 < range.end)).map(move |number| {
            let end = self.runs.get(number + 1).map_or(range.end, |next| next.0.min(range.end));
            (self.runs[number].1, self.runs[number].0.max(range.start)..end)
        })
    }

    /// The sprites of `range` that are left out, in order.
    pub fn skipped_in(&self, range: Range<usize>) -> &[(usize, Error)] {
        let position = |index| self.skipped.partition_point(|skipped| skipped.0 < index);
        &self.skipped[position(range.start)..position(range.end)]
    }

    /// Whether the changes in the store have all been to things that the batch does not name.
    fn all_it_read_stands(&self, batch: &Batch, store: &Store, pages: &Pages) -> bool {
        let last_change = |sprite: &Sprite| {
            let sheet = store.stored_sheet(sprite.frame.sheet).ok()?;
            let row = match sprite.row {
                Some(row) => store.row(row).ok()?.1.stamp,
                None => sheet.default_row.map_or(0, |row| store.atlas.defaults.rows[row].stamp),
            };
            Some(row.max(pages.sheet(sprite.frame.sheet)?.stamp))
        };
        batch.sprites.iter().enumerate().all(|(index, sprite)| match last_change(sprite) {
            Some(stamp) => stamp < self.checked,
            // What is gone never comes back, so it only matters if it was there.
            None => matches!(self.skipped_in(index..index + 1), [(_, Error::StaleHandle { .. })]),
        })
    }

    fn compile(
        &mut self,
        batch: &Batch,
        store: &Store,
        pages: &Pages,
        max_rows: u32,
        streams: &mut Streams,
    ) {
        self.runs.clear();
        self.skipped.clear();
        (self.modes, self.compared_palettes, self.has_translucent_texels) = (0, false, false);
        let Streams { base, effects, anchors } = streams;
        effects.clear();
        anchors.clear();
        base.resize(batch.len(), Zeroable::zeroed());

        let mut compiler =
            Compiler { list: self, store, pages, max_rows, sheet: None, source: Source::Nothing };
        let mut has_anchors = false;
        for (index, (sprite, out)) in batch.sprites.iter().zip(&mut *base).enumerate() {
            let quad = compiler.quad(index, sprite).unwrap_or_else(|error| {
                compiler.list.skipped.push((index, error));
                None
            });
            let Some(quad) = quad else {
                *out = Zeroable::zeroed();
                continue;
            };
            *out = quad;
            if sprite.has_effects() {
                effects.resize(
                    batch.len(),
                    [Effects { tint: Color::WHITE, flash: Color::TRANSPARENT }; 4],
                );
                effects[index] = [Effects { tint: sprite.tint, flash: sprite.flash }; 4];
            }
            has_anchors |= sprite.z != 0.0 || sprite.snap && sprite.rotation != 0.0;
        }
        self.has_effects = !effects.is_empty();
        if has_anchors {
            anchors.extend(batch.sprites.iter().zip(&*base).map(anchors_of));
        }
    }
}

struct Compiler<'a> {
    list: &'a mut DrawList,
    store: &'a Store,
    pages: &'a Pages,
    max_rows: u32,
    /// What the sprite before was drawn from, which is most often the same.
    sheet: Option<(SheetId, &'a StoredSheet, &'a PackedSheet)>,
    source: Source,
}

impl Compiler<'_> {
    /// `None` if the sprite shows nothing.
    #[inline(always)]
    fn quad(&mut self, index: usize, sprite: &Sprite) -> Result<Option<[Vertex; 4]>> {
        let (_, sheet, packed) = match self.sheet {
            Some(last) if last.0 == sprite.frame.sheet => last,
            _ => {
                let (id, sheet) =
                    (sprite.frame.sheet, self.store.stored_sheet(sprite.frame.sheet)?);
                self.list.modes |= 1 << sheet.mode as u8;
                self.list.has_translucent_texels |= sheet.is_translucent;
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
            Source::Nothing => return Ok(None),
            Source::TooLarge => {
                let [width, height] = sheet.pictures[frame.picture as usize].size();
                return Err(Error::TextureTooLarge {
                    kind: "frame",
                    width,
                    height,
                    limit: self.pages.max_texture_size,
                });
            }
            source if source != self.source => {
                self.list.runs.push((index, source));
                self.source = source;
            }
            _ => {}
        }
        Ok(vertices_of(sprite, frame, spot, line as u16, sheet.mode))
    }

    #[inline(always)]
    fn line_of(&mut self, sprite: &Sprite, sheet: &StoredSheet) -> Result<u32> {
        let row = sprite.row.map(|row| self.store.row(row)).transpose()?;
        let Some(default_row) = sheet.default_row else { return Ok(0) };
        let line = match row {
            Some((line, row)) if row.space == sheet.space => line,
            Some((line, row)) => {
                self.list.compared_palettes = true;
                sheet.check_look(&row.look).map(|()| line)?
            }
            None => self.store.atlas.defaults.rows[default_row].line,
        };
        if line >= self.max_rows {
            return Err(Error::TooManyRows { limit: self.max_rows });
        }
        Ok(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Image, Look, RowId, Sheet};

    fn art(color: u32) -> Sheet {
        Sheet::new(Image::from_fn(2, 2, |_, _| Color::hex(color)).unwrap(), Mode::Indexed).unwrap()
    }

    struct Scene {
        store: Store,
        batch: Batch,
        /// The batch names the first of each, and not the second.
        sheets: [SheetId; 2],
        rows: [RowId; 2],
    }

    /// Whether a change makes a list compile again.
    fn recompiles(change: impl FnOnce(&mut Scene)) -> bool {
        let (mut store, art) = (Store::new(), [art(1), art(2)]);
        let rows = art.each_ref().map(|art| store.add_row(art.look()).unwrap());
        let sheets = art.map(|art| store.add_sheet(art).unwrap());
        let sprite = Sprite::new(sheets[0].frame(0));
        let mut scene =
            Scene { store, batch: Batch::from_iter([sprite.row(rows[0])]), sheets, rows };
        let (mut list, mut pages) = (DrawList::default(), Pages::new(2048));
        let mut update = |scene: &Scene| {
            pages.follow(&scene.store);
            list.update(&scene.batch, &scene.store, &pages, 1024, &mut Streams::default())
        };
        assert!(update(&scene));
        change(&mut scene);
        let outcome = update(&scene);
        scene.store.add_sheet(self::art(9)).unwrap();
        assert!(!update(&scene), "the new list is as lasting as the old");
        outcome
    }

    #[test]
    fn only_what_the_batch_names_is_in_its_key() {
        for which in [0, 1] {
            let changes: [&dyn Fn(&mut Scene) -> Result<()>; 4] = [
                &|scene| scene.store.remove_sheet(scene.sheets[which]),
                &|scene| scene.store.replace_sheet(scene.sheets[which], art(3)),
                &|scene| scene.store.remove_row(scene.rows[which]),
                &|scene| scene.store.set_look(scene.rows[which], Look::red_key()),
            ];
            for (number, change) in changes.into_iter().enumerate() {
                assert_eq!(
                    recompiles(|scene| change(scene).unwrap()),
                    which == 0,
                    "change {number}"
                );
            }
        }
        assert!(!recompiles(|scene| scene.store.flash_row(scene.rows[0], Color::WHITE).unwrap()));
        assert!(!recompiles(
            |scene| (0..99).for_each(|_| drop(scene.store.add_row(Look::red_key())))
        ));
        assert!(recompiles(|scene| scene.batch.push(scene.batch.sprites()[0])));
        assert!(recompiles(|scene| scene.batch.sprites_mut().reverse()));
    }
}
