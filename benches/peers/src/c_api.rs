//! `heroes` from C, through librecolor.so, against the same from Rust.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::path::Path;

use serde_json::{Value, json};

use crate::Result;
use crate::contest::{Contender, Entrant, check_pixels, race};
use crate::gpu::Gpu;
use crate::ours::Ours;
use crate::scene::{ROWS, Scene};

#[repr(C)]
struct Actor {
    frame: u32,
    row: u32,
    start: [u32; 2],
    speed: [u32; 2],
    room: [u32; 2],
    scale: f32,
}

type Loader = unsafe extern "C" fn(*const c_char) -> *const c_void;

unsafe extern "C" {
    fn heroes_open(
        loader: Loader,
        rgba: *const u8,
        size: &[u32; 2],
        cell: &[u32; 2],
        entries: &[[u32; 256]; ROWS],
    ) -> *const c_char;
    fn heroes_draw(actors: &[Actor; 10_000], time: u32) -> *const c_char;
    fn heroes_close();
}

thread_local!(static LOADING: Cell<*const Gpu> = const { Cell::new(std::ptr::null()) });

unsafe extern "C" fn load(name: *const c_char) -> *const c_void {
    // SAFETY: the library passes a C string, and only while `InC::new` holds the context.
    unsafe { (*LOADING.get()).context.get_proc_address(CStr::from_ptr(name)) }
}

/// # Safety
/// It is null or a C string.
unsafe fn outcome(message: *const c_char) -> Result {
    if message.is_null() {
        Ok(())
    } else {
        // SAFETY: as the caller promises.
        Err(unsafe { CStr::from_ptr(message) }.to_str()?.into())
    }
}

struct InC<'a>(&'a Gpu, Vec<Actor>);

impl<'a> InC<'a> {
    fn new(gpu: &'a Gpu, scene: &Scene) -> Result<Self> {
        // Its pixels are (key, 0, 0), which C indexes anew, so the entries go by its colors.
        let (image, cell) = (scene.sheets[0].keyed_image(), scene.sheets[0].frames()[0].size());
        let keys = image.colors();
        let row = |entries: &[recolor_gl::Color; 256]| {
            std::array::from_fn(|key| {
                keys.get(key)
                    .map_or(0, |old| u32::from_be_bytes(entries[usize::from(old.r)].into()))
            })
        };
        let entries: Vec<[u32; 256]> = scene.atlas.iter().map(row).collect();
        LOADING.set(gpu);
        // SAFETY: current, and the pixels are of this size.
        unsafe {
            let size = [image.width(), image.height()];
            outcome(heroes_open(
                load,
                image.as_bytes().as_ptr(),
                &size,
                &cell,
                entries[..].try_into()?,
            ))?;
        }
        let actor = |&crate::scene::Actor { frame, row, start, speed, room, scale, .. }| Actor {
            frame: frame as u32,
            row: row as u32,
            start,
            speed,
            room,
            scale,
        };
        Ok(Self(gpu, scene.actors.iter().map(actor).collect()))
    }
}

impl Contender for InC<'_> {
    fn frame(&mut self, time: u32) -> Result<f64> {
        // SAFETY: current, and each actor's row is one of ROWS.
        self.0.timed(|| unsafe { outcome(heroes_draw(self.1[..].try_into()?, time)) })
    }

    fn pixels(&mut self) -> Result<Vec<u8>> {
        self.0.pixels()
    }
}

impl Drop for InC<'_> {
    fn drop(&mut self) {
        // SAFETY: current.
        unsafe { heroes_close() }
    }
}

pub fn heroes(gpu: &Gpu, corpus: Option<&Path>) -> Result<Value> {
    let scene = Scene::named("heroes", corpus)?;
    let mut entrants: Vec<Entrant> =
        vec![("rust", Box::new(Ours::new(gpu, &scene)?)), ("c", Box::new(InC::new(gpu, &scene)?))];
    check_pixels(&mut entrants, "", 0)?;
    let figures = race(&mut entrants, crate::SECONDS_A_SCENE)?;
    let [rust, c] = [0, 1].map(|place| figures[place].1);
    Ok(
        json!({"rust": rust.median, "c": c.median, "ratio": c.median / rust.median, "spread": rust.spread.max(c.spread)}),
    )
}
