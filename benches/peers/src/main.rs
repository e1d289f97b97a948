//! Races recolor-gl against its peers. `docs/performance.md` has the method.

mod contest;
mod costs;
mod engine;
mod gpu;
mod loading;
mod macroquad_peer;
mod meshes;
mod ours;
mod raw;
mod scene;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use contest::{Contender, Entrant};
use engine::Engine;
use gpu::Gpu;
use raw::{Raw, Style};
use scene::Scene;
use serde_json::{Map, Value, json};

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;
type Measure = fn(&Gpu, Option<&Path>) -> Result<Value>;

const USAGE: &str = "usage: benches/run [--json] [--corpus DIR] [--only NAME]";
const SECONDS_A_SCENE: u64 = 30;
const MEASURES: [(&str, Measure); 8] = [
    ("queue_ns", costs::queue),
    ("pass_us", costs::guard),
    ("ranges_ms", costs::ranges),
    ("swarm_over_a_tenth", costs::scaling),
    ("sheet_ms", loading::sheet),
    ("load_over_a_tenth", loading::tenfold),
    ("uv_recolor_us", meshes::by_uv),
    ("forest_ms", meshes::by_row),
];

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("benchmark failed: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result {
    let (mut as_json, mut corpus, mut only) = (false, None, None);
    let mut arguments = std::env::args().skip(1);
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "--json" => as_json = true,
            "--corpus" => corpus = Some(PathBuf::from(arguments.next().ok_or(USAGE)?)),
            "--only" => only = Some(arguments.next().ok_or(USAGE)?),
            "--as-macroquad" => {
                let (name, corpus) = (arguments.next().ok_or(USAGE)?, arguments.next());
                macroquad_peer::run(Scene::named(&name, corpus.as_deref().map(Path::new))?);
                return Ok(());
            }
            _ => return Err(USAGE.into()),
        }
    }
    let names: Vec<_> = scene::NAMES.into_iter().chain(MEASURES.map(|measure| measure.0)).collect();
    if only.as_deref().is_some_and(|only| !names.contains(&only)) {
        return Err(format!("--only takes one of {}", names.join(", ")).into());
    }
    let mut results = json!({"renderer": Gpu::new()?.name(), "scenes": {}});
    for (done, name) in
        names.iter().enumerate().filter(|(_, name)| only.as_ref().is_none_or(|only| only == *name))
    {
        eprintln!("[{}/{}] {name}", done + 1, names.len());
        // A context each, so that none inherits another's state.
        let (gpu, corpus) = (Gpu::new()?, corpus.as_deref());
        match MEASURES.iter().find(|measure| measure.0 == *name) {
            Some((_, measure)) => results[name] = measure(&gpu, corpus)?,
            None => {
                results["scenes"][name] =
                    race(&gpu, name, corpus).map_err(|error| format!("{name}: {error}"))?
            }
        }
    }
    if as_json {
        println!("{results:#}")
    } else {
        table::print(&results)
    }
    Ok(())
}

fn race(gpu: &Gpu, name: &str, corpus: Option<&Path>) -> Result<Value> {
    let scene = Scene::named(name, corpus)?;
    let mut ours = ours::Ours::new(gpu, &scene)?;
    ours.frame(0)?;
    let draw_calls = ours.draw_calls;
    let raw = |style| Raw::new(gpu, &scene, style).map(Box::new);
    let mut entrants: [Entrant; 7] = [
        ("recolor-gl", Box::new(ours)),
        ("macroquad", Box::new(Engine::macroquad(gpu, name, corpus)?)),
        ("love", Box::new(Engine::love(gpu, &scene)?)),
        ("raw-gl", raw(Style::Batched)?),
        ("per-character", raw(Style::PerCharacter)?),
        ("no-recolor", raw(Style::NoRecolor)?),
        ("raw-trimmed", raw(Style::Trimmed)?),
    ];
    contest::check_pixels(&mut entrants, "no-recolor", if scene.is_mixed() { 2 } else { 0 })?;
    let (mut medians, mut spreads) = (Map::new(), Map::new());
    for (name, figure) in contest::race(&mut entrants, SECONDS_A_SCENE)? {
        medians.insert(name.into(), figure.median.into());
        spreads.insert(name.into(), figure.spread.into());
    }
    Ok(json!({"ms": medians, "spread": spreads, "draw_calls": draw_calls}))
}
