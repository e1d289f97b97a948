//! What the parts of a frame cost: queuing, the state guard, ranges, and ten times the sprites.

use std::alloc::{GlobalAlloc, Layout, System};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use glow::HasContext;
use recolor_gl::{Filter, RendererOptions};
use serde_json::{Value, json};

use crate::Result;
use crate::contest::{Contender, Entrant, Figure, check_pixels, microseconds, race};
use crate::engine::Engine;
use crate::gpu::Gpu;
use crate::ours::{Ours, PASS};
use crate::scene::Scene;

static HEAP: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        HEAP.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        HEAP.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Nanoseconds to queue a sprite of `heroes` and write its vertices. Neither side sends them.
/// What the benchmark spends on moving the sprite is taken off both.
pub fn queue(gpu: &Gpu, corpus: Option<&Path>) -> Result<Value> {
    let scene = Scene::named("heroes", corpus)?;
    let (mut ours, mut macroquad) =
        (Ours::new(gpu, &scene)?, Engine::macroquad(gpu, "heroes", corpus)?);
    // It only gets empty ranges, so nothing reads its empty buffers.
    let mut renderer = gpu.renderer_that_sends_nothing()?;
    let [mut own, mut theirs, mut moving] = [(); 3].map(|()| Vec::new());
    let each = |start: Instant| start.elapsed().as_secs_f64() * 1e9 / scene.actors.len() as f64;
    for time in 0..41 {
        // Each side queues after a whole frame, with the caches as that leaves them.
        ours.frame(time)?;
        let start = Instant::now();
        ours.queue(time);
        renderer.draw_range(&ours.store, &ours.batch, 0..0, &PASS)?;
        own.push(each(start));
        ours.frame(time)?;
        let start = Instant::now();
        for actor in &scene.actors {
            std::hint::black_box(actor.position(time));
        }
        moving.push(each(start));
        theirs.push(macroquad.ask(&format!("queue {time}"))?.parse()?);
    }
    let [own, theirs, moving] = [own, theirs, moving].map(|samples| Figure::of(samples).median);
    Ok(json!({"recolor-gl": own - moving, "macroquad": theirs - moving, "moving": moving}))
}

/// Microseconds for a pass of one sprite off the screen, with and without restoring the host's state.
pub fn guard(gpu: &Gpu, corpus: Option<&Path>) -> Result<Value> {
    let scene = Scene::named("heroes", corpus)?;
    let mut ours = Ours::new(gpu, &scene)?;
    ours.queue(0);
    let batch = [ours.batch.sprites()[0].at([-99.0; 2])].into_iter().collect();
    let pass = |restores| -> Result<_> {
        let mut renderer = gpu.renderer(RendererOptions::new().restore_state(restores))?;
        let (store, batch) = (&ours.store, &batch);
        Ok(move |_| Ok(renderer.draw(store, batch, &PASS).map(drop)?))
    };
    // One after the other, or the second would leave the first nothing to restore.
    let [restoring] = microseconds(500, [&mut pass(true)?])?;
    let [owning] = microseconds(500, [&mut pass(false)?])?;
    Ok(json!({"restoring": restoring, "owning": owning}))
}

/// Milliseconds for `heroes`, whole and in 300 ranges with a draw of the host's after each.
pub fn ranges(gpu: &Gpu, corpus: Option<&Path>) -> Result<Value> {
    let (scene, gl) = (Scene::named("heroes", corpus)?, &gpu.gl);
    let sources = [
        "void main() { gl_Position = vec4(vec2(gl_VertexID / 2, gl_VertexID % 2) * 0.02, 0.0, 1.0); }",
        "out vec4 color; void main() { color = vec4(0.0); }",
    ];
    let program = crate::raw::link(gl, sources.map(|body| format!("#version 330\n{body}")))?;
    // SAFETY: current, and the host's shader reads no attribute.
    let host_draw = unsafe {
        gl.use_program(Some(program));
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        gl.enable(glow::BLEND);
        gl.blend_func(glow::SRC_ALPHA, glow::ONE);
        || gl.draw_arrays(glow::TRIANGLES, 0, 3)
    };
    let mut split = Ours::new(gpu, &scene)?;
    split.ranges = Some((300, &host_draw));
    let mut entrants: [Entrant; 2] =
        [("whole", Box::new(Ours::new(gpu, &scene)?)), ("ranges", Box::new(split))];
    check_pixels(&mut entrants, "", 0)?;
    let times = race(&mut entrants, 5)?;
    Ok(json!({"whole": times[0].1.median, "300-ranges": times[1].1.median}))
}

/// `swarm` over a tenth of it: time, and all heap and video memory.
pub fn scaling(gpu: &Gpu, corpus: Option<&Path>) -> Result<Value> {
    let scene = Scene::named("swarm", corpus)?;
    let (mut entrants, mut bytes) = (Vec::<Entrant>::new(), Vec::new());
    for count in [100_000, 10_000] {
        let before = HEAP.load(Relaxed);
        let mut ours = Ours::new(gpu, &scene)?;
        ours.actors = &scene.actors[..count];
        ours.frame(0)?;
        bytes.push((HEAP.load(Relaxed) - before + ours.renderer.video_memory()) as f64);
        entrants.push(("swarm", Box::new(ours)));
    }
    check_pixels(&mut entrants, "swarm", 0)?;
    let times = race(&mut entrants, 5)?;
    Ok(
        json!({"time": times[0].1.median / times[1].1.median, "memory": bytes[0] / bytes[1], "megabytes": bytes[0] / 1e6}),
    )
}

/// Milliseconds to build every shader that a pass can need for all five modes, and how many they are.
/// The script turns Mesa's shader cache off.
pub fn shaders(gpu: &Gpu, corpus: Option<&Path>) -> Result<Value> {
    let (scene, mut figures) = (Scene::named("mixed", corpus)?, json!({}));
    let mut ours = Ours::new(gpu, &scene)?;
    for (name, filter) in [("nearest", Filter::Nearest), ("smooth", Filter::Smooth)] {
        let start = Instant::now();
        figures[format!("{name}-count")] =
            ours.renderer.build_shaders(&ours.store, &PASS.filter(filter))?.into();
        figures[name] = (start.elapsed().as_secs_f64() * 1e3).into();
    }
    Ok(figures)
}
