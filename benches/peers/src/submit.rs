//! What a frame of `swarm` costs the CPU alone, which is all that is left of it on a fast GPU.
//!
//! Mesa's `GALLIUM_NOOP=1` gives a driver that checks each call and draws nothing. Mesa reads the setting
//! once, so the race is run by a second process, after this one has checked the pixels on the real driver.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::Result;
use crate::contest::{Contender, Entrant, check_pixels, race};
use crate::engine::Engine;
use crate::gpu::Gpu;
use crate::ours::Ours;
use crate::raw::{Raw, Style};
use crate::scene::Scene;

/// Makes the benchmark's program the second process.
pub const FLAG: &str = "--as-submit";
const SCENE: &str = "swarm";
const SECONDS: u64 = 10;

/// Median milliseconds a frame, and our ratios to them.
pub fn submit(gpu: &Gpu, _corpus: Option<&Path>) -> Result<Value> {
    let scene = Scene::named(SCENE, None)?;
    check_pixels(&mut contenders(gpu, &scene)?, "", 0)?;

    let mut command = Command::new(std::env::current_exe()?);
    command.arg(FLAG).env("GALLIUM_NOOP", "1").stderr(Stdio::inherit());
    // With a thread of its own, that driver crashes in macroquad's `glBufferSubData` on Mesa 22.3.
    command.env("GALLIUM_THREAD", "0");
    let output = command.output()?;
    if !output.status.success() {
        return Err("submit: the race on a driver that draws nothing failed".into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The second process's work.
pub fn race_without_drawing() -> Result<Value> {
    let gpu = Gpu::new()?;
    if gpu.name() != "NOOP" {
        eprintln!("submit is left out: only Mesa has a driver that draws nothing");
        return Ok(json!({}));
    }
    let scene = Scene::named(SCENE, None)?;
    let mut sample = Ours::new(&gpu, &scene)?;
    sample.frame(0)?;
    let bytes_sent = sample.vertex_bytes;

    let mut entrants = contenders(&gpu, &scene)?;
    let source = vec![1u8; bytes_sent];
    let mut copy = vec![0u8; bytes_sent];
    let copy_vertices = move |_| black_box(&mut copy).copy_from_slice(black_box(&source));
    entrants.push(("copy", Box::new(Chore(copy_vertices))));
    let move_sprites = |time| {
        for actor in &scene.actors {
            black_box(actor.position(time));
        }
    };
    entrants.push(("moving", Box::new(Chore(move_sprites))));

    let mut figures = json!({"megabytes": bytes_sent as f64 / 1e6});
    for (name, figure) in race(&mut entrants, SECONDS)? {
        figures[name] = figure.median.into();
    }
    let time = |name: &str| figures[name].as_f64().unwrap_or(f64::NAN);
    let ours = time("recolor-gl");
    let ratios = [
        ("over-macroquad", ours / time("macroquad")),
        ("over-love", ours / time("love")),
        // The copy does not have to move the sprites first.
        ("less-moving-over-copy", (ours - time("moving")) / time("copy")),
    ];
    for (name, ratio) in ratios {
        figures[name] = ratio.into();
    }
    Ok(figures)
}

fn contenders<'a>(gpu: &'a Gpu, scene: &'a Scene) -> Result<Vec<Entrant<'a>>> {
    Ok(vec![
        ("recolor-gl", Box::new(Ours::new(gpu, scene)?)),
        ("raw-gl", Box::new(Raw::new(gpu, scene, Style::Batched)?)),
        ("macroquad", Box::new(Engine::macroquad(gpu, SCENE, None)?)),
        ("love", Box::new(Engine::love(gpu, scene)?)),
    ])
}

/// Work that takes its turn among the contenders, and so finds the caches as they do.
struct Chore<F>(F);

impl<F: FnMut(u32)> Contender for Chore<F> {
    fn frame(&mut self, time: u32) -> Result<f64> {
        let Self(work) = self;
        let start = Instant::now();
        work(time);
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }

    fn pixels(&mut self) -> Result<Vec<u8>> {
        Err("a chore draws nothing".into())
    }
}
