//! Random sequences of calls, against the CPU model.

mod support;

use std::time::Duration;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use recolor_gl::{Batch, Image, Mode, Palette, RowId, Sheet, SheetId, Store};
use support::model::{Canvas, Placing, Recolor};
use support::*;

#[derive(Clone, Copy, Debug)]
enum Step {
    AddSheet,
    ReplaceSheet,
    RemoveSheet,
    AddRow,
    EditRow,
    RemoveRow,
    Flash,
    Advance,
    Grow,
    Queue,
    Clear,
    Draw,
}

/// Handles stay on these lists after their removal, and go on being used.
struct ModelSheet {
    id: SheetId,
    mode: Mode,
    art: Option<Image>,
}

struct ModelRow {
    id: RowId,
    mode: Mode,
    colors: Option<Recolor>,
    flash_left: u64,
}

#[derive(Default)]
struct World {
    store: Store,
    batch: Batch,
    palette: Palette,
    sheets: Vec<ModelSheet>,
    rows: Vec<ModelRow>,
    queued: Vec<(usize, Option<usize>, Placing)>,
}

impl World {
    /// Indexed art draws on 40 colors, so that the shared palette grows but never fills.
    fn new_art(&self, rng: &mut Rng, mode: Mode) -> (Sheet, Image) {
        let size = [rng.u32(1..70), rng.u32(1..30)];
        let is_opaque = rng.bool();
        let mut art = random_art(rng, mode, size, is_opaque);
        if mode == Mode::Indexed {
            let limited =
                |pixel: recolor_gl::Color| numbered(usize::from(pixel.r % 40)).with_alpha(pixel.a);
            art =
                Image::from_fn(size[0], size[1], |x, y| limited(art.pixel(x, y).unwrap())).unwrap();
        }
        let palette = if mode == Mode::Indexed { self.palette.clone() } else { Palette::new() };
        (Sheet::with_palette(art.clone(), mode, &palette).unwrap(), art)
    }

    fn apply(&mut self, step: Step, rng: &mut Rng) {
        let (sheet, row, mode) = (
            rng.usize(..self.sheets.len().max(1)),
            rng.usize(..self.rows.len().max(1)),
            MODES[rng.usize(..5)],
        );
        match step {
            Step::AddSheet => {
                let (sheet, art) = self.new_art(rng, mode);
                self.sheets.push(ModelSheet {
                    id: self.store.add_sheet(sheet).unwrap(),
                    mode,
                    art: Some(art),
                });
            }
            Step::ReplaceSheet => {
                let ((new, art), old) =
                    (self.new_art(rng, self.sheets[sheet].mode), &mut self.sheets[sheet]);
                assert_eq!(self.store.replace_sheet(old.id, new).is_ok(), old.art.is_some());
                old.art = old.art.take().and(Some(art));
            }
            Step::RemoveSheet => {
                let old = &mut self.sheets[sheet];
                assert_eq!(self.store.remove_sheet(old.id).is_ok(), old.art.take().is_some());
            }
            Step::AddRow | Step::EditRow => {
                let mode = self.sheets[sheet].mode;
                let (sheet, art) = self.new_art(rng, mode);
                let is_exact = rng.bool();
                let (look, colors) = random_look(rng, &sheet, &art, is_exact);
                if let Step::AddRow = step {
                    self.rows.push(ModelRow {
                        id: self.store.add_row(look).unwrap(),
                        mode,
                        colors: Some(colors),
                        flash_left: 0,
                    });
                } else {
                    let old = &mut self.rows[row];
                    assert_eq!(self.store.set_look(old.id, look).is_ok(), old.colors.is_some());
                    (old.mode, old.colors) = (mode, old.colors.take().and(Some(colors)));
                }
            }
            Step::RemoveRow => {
                let old = &mut self.rows[row];
                assert_eq!(self.store.remove_row(old.id).is_ok(), old.colors.take().is_some());
            }
            Step::Flash => {
                assert_eq!(
                    self.store.flash_row(self.rows[row].id, GREEN).is_ok(),
                    self.rows[row].colors.is_some()
                );
                self.rows[row].flash_left = 100;
            }
            Step::Advance => {
                self.store.advance(Duration::from_millis(50));
                self.rows
                    .iter_mut()
                    .for_each(|row| row.flash_left = row.flash_left.saturating_sub(50));
            }
            Step::Grow => (0..20)
                .for_each(|_| assert!(self.store.add_row(recolor_gl::Look::red_key()).is_ok())),
            Step::Queue => {
                let fitting = self.rows.iter().rposition(|row| row.mode == self.sheets[sheet].mode);
                let row = [None, Some(row), fitting, fitting][rng.usize(..4)];
                let placing = Placing {
                    flips: [rng.bool(), rng.bool()],
                    ..Placing::at(rng.i8(-9..30).into(), rng.i8(-9..20).into())
                };
                self.batch.push(
                    placed(self.sheets[sheet].id.frame(0), &placing)
                        .row(row.map(|row| self.rows[row].id)),
                );
                self.queued.push((sheet, row, placing));
            }
            Step::Clear => {
                self.batch.clear();
                self.queued.clear();
            }
            Step::Draw => {}
        }
    }

    /// The picture, and how many sprites are left out.
    fn expected(&self) -> (Canvas, usize) {
        let (mut canvas, mut skipped) = (Canvas::new(48, 32), 0);
        for &(sheet, row, mut placing) in &self.queued {
            let ModelSheet { mode, art, .. } = &self.sheets[sheet];
            let colors = match row.map(|row| &self.rows[row]) {
                None => Some(unedited(*mode)),
                Some(row) if *mode == Mode::Plain => row.colors.as_ref().map(|_| Recolor::Plain),
                Some(row) => {
                    placing.row_flash = (row.flash_left > 0).then_some([0, 255, 0]);
                    row.colors.clone().filter(|_| row.mode == *mode)
                }
            };
            match art.as_ref().zip(colors) {
                Some((art, colors)) => canvas.draw(&whole_picture(art), &colors, &placing),
                None => skipped += 1,
            }
        }
        (canvas, skipped)
    }
}

#[test]
fn any_sequence_of_calls_draws_what_the_model_does() {
    use Step::*;
    let steps = [
        AddSheet,
        ReplaceSheet,
        RemoveSheet,
        AddRow,
        EditRow,
        RemoveRow,
        Flash,
        Advance,
        Grow,
        Clear,
    ];
    let steps = [&steps[..], &[AddSheet, AddRow], &[Queue; 6], &[Draw; 6]].concat();
    let life = prop::collection::vec((prop::sample::select(steps), any::<u64>()), 10..70);
    on_profiles(&["gl21", "gl33", "es2", "es3"], |gl| {
        // Each life has its own context, which is lost at its end.
        let outcome =
            TestRunner::new(seeded(20)).run(&prop::collection::vec(life, 1..4), |lives| {
                let mut world =
                    World { store: Store::with_page_size(64).unwrap(), ..World::default() };
                [AddSheet, AddRow]
                    .into_iter()
                    .for_each(|step| world.apply(step, &mut Rng::with_seed(1)));
                lives.into_iter().try_for_each(|steps| {
                    gl.on_another(|gl| {
                        let mut renderer = gl.renderer();
                        for (step, seed) in steps {
                            world.apply(step, &mut Rng::with_seed(seed));
                            if let Draw = step {
                                let (image, report) = gl.draw_with(
                                    &mut renderer,
                                    &world.store,
                                    &world.batch,
                                    [48, 32],
                                );
                                let (canvas, skipped) = world.expected();
                                prop_assert_eq!(
                                    (canvas.compare(image.as_bytes(), 2), report.skipped),
                                    (Ok(()), skipped)
                                );
                            }
                        }
                        Ok(())
                    })
                })
            });
        outcome.unwrap();
    });
}
