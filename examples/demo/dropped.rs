//! The user's own image: as it is, and in three other colorings.

use std::path::Path;

use fastrand::Rng;
use recolor_gl::{Batch, Color, Look, Mode, RowId, Sheet, SheetId, Sprite, Store, files};

use crate::common::text::{DIM, INK, Pen};
use crate::common::{Result, art};

/// Tiles of this side fit any device's textures.
const TILE: u32 = 512;

#[derive(Default)]
pub struct Dropped {
    sheet: Option<SheetId>,
    size: [u32; 2],
    rows: Vec<RowId>,
    complaint: String,
}

impl Dropped {
    pub fn show(&mut self, store: &mut Store, rng: &mut Rng, path: &Path) -> Result {
        let image = files::load_image(path)?;
        let size = [image.width(), image.height()];
        // Art with more than 256 colors can still be gradient-mapped.
        let sheet = Sheet::new(image.clone(), Mode::Indexed)
            .or_else(|_| Sheet::new(image, Mode::Gradient))?;
        if let Some(old) = self.sheet.replace(store.add_sheet(sheet.regions(tiles(size))?)?) {
            store.remove_sheet(old)?;
        }
        (self.size, self.complaint) = (size, String::new());
        self.shuffle(store, rng)
    }

    pub fn complain(&mut self, complaint: &str) {
        self.complaint = complaint.into();
    }

    pub fn shuffle(&mut self, store: &mut Store, rng: &mut Rng) -> Result {
        let Some(id) = self.sheet else { return Ok(()) };
        self.rows.drain(..).try_for_each(|row| store.remove_row(row))?;
        let turn = rng.f32();
        for quarter in [1.0, 2.0, 3.0] {
            let look = match store.sheet(id)? {
                sheet
                    if sheet.mode() == Mode::Indexed
                        && !sheet.palette().colors().iter().all(is_gray) =>
                {
                    sheet.look().mapped(|color| turn_hue(color, (quarter + turn - 0.5) / 4.0))?
                }
                sheet if sheet.mode() == Mode::Indexed => {
                    let gradient = gradient(rng)?.entries();
                    sheet.look().mapped(|color| gradient[usize::from(color.g)])?
                }
                _ => gradient(rng)?,
            };
            self.rows.push(store.add_row(look)?);
        }
        Ok(())
    }

    pub fn queue(&self, batch: &mut Batch, pen: &Pen, [left, top, width, height]: [f32; 4]) {
        let Some(sheet) = self.sheet.filter(|_| width > 100.0) else { return };
        let (size, room) = (self.size.map(|side| side as f32), [width - 16.0, height - 40.0]);
        let fit = |[across, down]: [f32; 2]| {
            ((room[0] / across - 8.0) / size[0]).min((room[1] / down - 4.0) / size[1])
        };
        let grid = if fit([2.0, 2.0]) > fit([4.0, 1.0]) { [2.0, 2.0] } else { [4.0, 1.0] };
        let scale = if fit(grid) < 1.0 { fit(grid) } else { (fit(grid) + 0.15).floor() };
        for (place, row) in (0u8..)
            .map(f32::from)
            .zip([None].into_iter().chain(self.rows.iter().copied().map(Some)))
        {
            let cell = [place % grid[0], (place / grid[0]).floor()];
            let corner = [0, 1].map(|i| {
                ([left, top + 4.0][i] + (cell[i] + 0.5) * room[i] / grid[i] - size[i] * scale / 2.0)
                    .round()
            });
            for (frame, [x, y, ..]) in tiles(self.size).enumerate() {
                let sprite = Sprite::new(sheet.frame(frame)).row(row).scale([scale; 2]);
                batch.push(sprite.at([corner[0] + x as f32 * scale, corner[1] + y as f32 * scale]));
            }
        }
        let (color, caption) = if self.complaint.is_empty() {
            (DIM, "drop a PNG on the window to recolor it")
        } else {
            (INK, &*self.complaint)
        };
        let caption: String = caption.chars().take((width / Pen::STEP) as usize).collect();
        pen.center(batch, [left + width / 2.0, top + height - 26.0], color, &caption);
    }
}

fn tiles([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 4]> {
    let starts = |length| (0..length).step_by(TILE as usize);
    starts(height).flat_map(move |y| {
        starts(width).map(move |x| [x, y, TILE.min(width - x), TILE.min(height - y)])
    })
}

fn is_gray(color: &Color) -> bool {
    color.r == color.g && color.g == color.b
}

fn gradient(rng: &mut Rng) -> Result<Look> {
    Ok(Look::gradient(&[Color::BLACK, art::vivid(rng), Color::WHITE])?)
}

/// Turns a color about the axis of grays.
fn turn_hue(color: Color, turns: f32) -> Color {
    let weight =
        |third: f32| (1.0 + 2.0 * ((turns + third / 3.0) * std::f32::consts::TAU).cos()) / 3.0;
    let channels = [color.r, color.g, color.b].map(f32::from);
    [0, 1, 2]
        .map(|i| (0..3).map(|j| channels[(i + j) % 3] * weight(j as f32)).sum::<f32>() as u8)
        .into()
}
