//! Frames in which one sheet comes and another goes, with few and with many held.

use std::collections::VecDeque;
use std::path::Path;

use recolor_gl::{Batch, Color, Image, Mode, RendererOptions, Sheet, SheetId, Sprite, Store};
use serde_json::{Map, Value};

use crate::Result;
use crate::gpu::Gpu;
use crate::ours::PASS;

const FRAMES: usize = 300;
/// The same frames are run this often, and each counts with its least time. A worst frame is then the
/// work's own, and not one that the system interrupted.
const RUNS: usize = 3;
/// How many sheets are drawn, the oldest and the newest in turns. It is the same however many are held.
const SHOWN: usize = 64;

struct Churn {
    name: &'static str,
    held: usize,
    /// Sheets take these in turns.
    sides: &'static [u32],
}

const CHURNS: [Churn; 4] = [
    Churn { name: "100", held: 100, sides: &[160] },
    // These take two pages of 8,192.
    Churn { name: "3500", held: 3500, sides: &[160] },
    Churn { name: "100-large", held: 100, sides: &[512] },
    Churn { name: "100-mixed", held: 100, sides: &[512, 200, 448, 300, 384, 256, 500] },
];

/// Milliseconds for the median and the worst frame of each churn.
pub fn stream(gpu: &Gpu, _: Option<&Path>) -> Result<Value> {
    let mut figures = Map::new();
    for churn in CHURNS {
        let mut times = vec![f64::INFINITY; FRAMES];
        for _ in 0..RUNS {
            for (least, time) in times.iter_mut().zip(run(gpu, &churn)?) {
                *least = least.min(time);
            }
        }
        times.sort_by(f64::total_cmp);
        figures.insert(format!("{}-median-ms", churn.name), times[FRAMES / 2].into());
        figures.insert(format!("{}-worst-ms", churn.name), times[FRAMES - 1].into());
    }
    Ok(figures.into())
}

/// The time of each frame after the first. Making a sheet's pixels is not timed.
fn run(gpu: &Gpu, churn: &Churn) -> Result<Vec<f64>> {
    let mut kinds = Vec::new();
    for (number, &side) in (1..=21).zip(churn.sides.iter().cycle()) {
        let color = Color::rgb(number * 12, 99, 0);
        kinds.push((Sheet::new(Image::from_fn(side, side, |_, _| color)?, Mode::Plain)?, color));
    }
    let mut arrivals = kinds.iter().cycle();
    let mut store = Store::new();
    let mut held: VecDeque<(SheetId, Color)> = VecDeque::new();
    for (sheet, color) in arrivals.by_ref().take(churn.held) {
        held.push_back((store.add_sheet(sheet.clone())?, *color));
    }
    let mut renderer = gpu.renderer(RendererOptions::new())?;
    let mut batch = Batch::new();
    let mut times = Vec::new();
    for (frame, (sheet, color)) in arrivals.take(FRAMES + 1).enumerate() {
        let mut wanted = Vec::new();
        times.push(gpu.timed(|| {
            let (leaver, _) = held.remove(frame * 37 % churn.held).ok_or("too few sheets")?;
            store.remove_sheet(leaver)?;
            held.push_back((store.add_sheet(sheet.clone())?, *color));
            batch.clear();
            let in_turns = held.iter().zip(held.iter().rev()).flat_map(|(old, new)| [old, new]);
            for (x, &(id, color)) in in_turns.take(SHOWN).enumerate() {
                batch.push(Sprite::new(id.frame(0)).crop([0, 0, 1, 1]).at([x as f32, 0.0]));
                wanted.push(color);
            }
            renderer.draw(&store, &batch, &PASS)?;
            Ok(())
        })?);
        if frame % 50 == 0 && gpu.context.read_image()?.pixels()[..SHOWN] != wanted {
            return Err(format!("stream {}: frame {frame} has wrong pixels", churn.name).into());
        }
    }
    renderer.destroy();
    Ok(times.split_off(1))
}
