//! What changing one sprite of a kept batch costs, at two lengths of batch.

use std::path::Path;

use recolor_gl::{Batch, Color, Image, Mode, RendererOptions, Sheet, Sprite, Store};
use serde_json::{Value, json};

use crate::Result;
use crate::contest::microseconds;
use crate::gpu::Gpu;
use crate::ours::PASS;

const ODD_ONE: Color = Color::hex(0x3e9ada);

/// Microseconds to set a sprite and send it. The draw is of an empty range, so drawing is left aside.
pub fn set(gpu: &Gpu, _corpus: Option<&Path>) -> Result<Value> {
    let mut store = Store::new();
    let art = Image::from_fn(2, 1, |x, _| if x == 0 { Color::WHITE } else { ODD_ONE })?;
    let sheet = store.add_sheet(Sheet::new(art, Mode::Indexed)?.grid(1, 1)?)?;
    let tile = |index: usize| {
        Sprite::new(sheet.frame(0)).at([index % 1000, index / 1000 % 700].map(|at| at as f32))
    };
    let mut times = Vec::new();
    for count in [10_000, 1_000_000] {
        let mut batch: Batch = (0..count).map(tile).collect();
        let mut renderer = gpu.renderer(RendererOptions::new())?;
        renderer.draw_range(&store, &batch, 0..0, &PASS)?;
        let mut places = fastrand::Rng::with_seed(1);
        let mut set_one = |_| -> Result {
            let index = places.usize(..count);
            batch.set(index, tile(index))?;
            renderer.draw_range(&store, &batch, 0..0, &PASS)?;
            Ok(())
        };
        times.extend(microseconds(500, [&mut set_one])?);

        batch.set(count - 1, tile(count - 1).frame(sheet.frame(1)))?;
        renderer.draw(&store, &batch, &PASS.clear(Color::BLACK))?;
        let pixels = gpu.pixels()?;
        let odd_ones = pixels.chunks(4).filter(|&pixel| pixel == <[u8; 4]>::from(ODD_ONE));
        if odd_ones.count() != 1 {
            return Err("set_us: the sprite that was set does not show".into());
        }
        renderer.destroy();
    }
    Ok(json!({"of-10000": times[0], "of-1000000": times[1], "ratio": times[1] / times[0]}))
}
