//! Drawing and picking.
//!
//! An item of C's array can be left out at two stages: here, if its handles or fields are bad, and in
//! the renderer, if its frame or row does not fit. The renderer sees only the items that passed the
//! first, so the places that it reports are mapped back to places in C's array.

use recolor_gl::{Batch, Filter, Report};

use crate::arguments::{array_or_empty, or_default};
use crate::failure::{Failure, Result};
use crate::handles::{Table, recolor_renderer, recolor_store, table};
use crate::pass::{filter_number, recolor_pass};
use crate::renderer::{Call, with_renderer};
use crate::sprite::{Item, recolor_object, recolor_sprite};
use crate::status::recolor_status::{self, RECOLOR_ERROR_SKIPPED};
use crate::status::{answer_or, run};

/// What a draw did.
#[repr(C)]
#[derive(Default)]
pub struct recolor_report {
    drawn: usize,
    /// Those with a stale handle, a bad field, or a row that does not fit.
    skipped: usize,
    /// The place of the first of them.
    first_skipped: usize,
    draw_calls: usize,
    /// Bytes sent to the GPU.
    texture_bytes: usize,
    vertex_bytes: usize,
    /// The recolor_filter that was used: nearest, where the device cannot filter.
    filter: u32,
    /// 1 if RECOLOR_PASS_FRONT_TO_BACK applied to this draw.
    is_front_to_back: u32,
    reserved: [u64; 8],
}

/// What lies under a point.
#[repr(C)]
pub struct recolor_hit {
    /// The place of the topmost sprite with a visible pixel there, or -1.
    index: i64,
    /// That pixel's key, or -1.
    key: i32,
    reserved: [u64; 2],
}

const NO_HIT: recolor_hit = recolor_hit { index: -1, key: -1, reserved: [0; 2] };

/// An item that was left out.
struct Skipped {
    /// In C's array.
    place: usize,
    failure: Failure,
}

/// The items whose handles and fields are good, as the crate's own values.
#[inline(always)]
fn resolved<I: Item>(items: &[I], table: &Table) -> impl Iterator<Item = I::Resolved> {
    items.iter().filter_map(|item| item.resolve(table).ok())
}

/// The place in C's array of the item that is number `index` among the resolved ones.
fn place_of(items: &[impl Item], index: usize, table: &Table) -> usize {
    let mut places = (0..items.len()).filter(|&place| items[place].resolve(table).is_ok());
    places.nth(index).unwrap_or(index)
}

/// The first item that either stage left out.
fn first_skipped(items: &[impl Item], done: Report) -> Option<Skipped> {
    let table = table();
    let unresolved = items.iter().enumerate().find_map(|(place, item)| {
        let failure = item.resolve(&table).err()?;
        Some(Skipped { place, failure })
    });
    let unfit = done.first_skipped.map(|(index, error)| Skipped {
        place: place_of(items, index, &table),
        failure: error.into(),
    });
    unresolved.into_iter().chain(unfit).min_by_key(|skipped| skipped.place)
}

impl recolor_report {
    /// Takes in what the renderer did with `items`, and fails if any was left out.
    fn fill<I: Item>(&mut self, items: &[I], done: Report, filter: Filter) -> Result {
        *self = Self {
            drawn: done.drawn,
            skipped: items.len() - done.drawn,
            draw_calls: done.draw_calls,
            texture_bytes: done.texture_bytes,
            vertex_bytes: done.vertex_bytes,
            filter: filter_number(filter),
            is_front_to_back: done.is_front_to_back.into(),
            ..Default::default()
        };
        if self.skipped == 0 {
            return Ok(());
        }
        let summary = format!("{} of {} {}s were left out", self.skipped, items.len(), I::NOUN);
        let Some(Skipped { place, failure }) = first_skipped(items, done) else {
            return Err(Failure::new(RECOLOR_ERROR_SKIPPED, summary));
        };
        self.first_skipped = place;
        let fault = format!("{summary}; {} {place}: {}", I::NOUN, failure.fault);
        Err(Failure { status: RECOLOR_ERROR_SKIPPED, fault, ..failure })
    }
}

/// Runs a draw, and writes its report whether or not it fails.
///
/// # Safety
/// The header's terms.
unsafe fn draw(
    renderer: recolor_renderer,
    out: *mut recolor_report,
    body: impl FnOnce(Call, &mut recolor_report) -> Result,
) -> recolor_status {
    let mut report = recolor_report::default();
    let status = run(|| with_renderer(renderer, |call| body(call, &mut report)));
    if !out.is_null() {
        // SAFETY: as the caller promises.
        unsafe { out.write_unaligned(report) };
    }
    status
}

/// Makes `batch` hold these sprites. One that already does is not touched, so that the renderer does
/// not send its vertices again.
fn update_batch(batch: &mut Batch, sprites: &[recolor_sprite]) {
    let table = table();
    let held = batch.sprites().iter().copied();
    if resolved(sprites, &table).eq(held) {
        return;
    }
    batch.clear();
    for sprite in resolved(sprites, &table) {
        batch.push(sprite);
    }
}

/// Sends what has changed in the store, and draws the sprites in order: one draw call for each 16383,
/// in any modes and rows. The same sprites as in the last call are not sent again. To put draws of
/// your own in between, draw parts of the array. With no sprites, the pass still clears. `report` is
/// optional. Needs the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_draw_sprites(
    renderer: recolor_renderer,
    pass: Option<&recolor_pass>,
    sprites: *const recolor_sprite,
    count: usize,
    report: *mut recolor_report,
) -> recolor_status {
    let body = |call: Call, report: &mut recolor_report| {
        let given = or_default(pass);
        // SAFETY: the header's terms.
        let pass = unsafe { call.pass(&given) }?;
        // SAFETY: the header's terms.
        let sprites = unsafe { array_or_empty(sprites, count, "the sprites") }?;
        update_batch(call.batch, sprites);
        let done = call.renderer.draw(call.store, call.batch, &pass)?;
        let filter =
            if given.is_filtered() { call.renderer.filter_for(&pass) } else { Filter::Nearest };
        report.fill(sprites, done, filter)
    };
    // SAFETY: the header's terms.
    unsafe { draw(renderer, report, body) }
}

/// As recolor_draw_sprites(), for objects, which are opaque and two-sided. Those that share a mesh are
/// one draw call where the context has instancing. Needs the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_draw_meshes(
    renderer: recolor_renderer,
    pass: Option<&recolor_pass>,
    objects: *const recolor_object,
    count: usize,
    report: *mut recolor_report,
) -> recolor_status {
    let body = |call: Call, report: &mut recolor_report| {
        // SAFETY: the header's terms.
        let pass = unsafe { call.pass(&or_default(pass)) }?;
        // SAFETY: the header's terms.
        let objects = unsafe { array_or_empty(objects, count, "the objects") }?;
        call.objects.clear();
        call.objects.extend(resolved(objects, &table()));
        let done = call.renderer.draw_meshes(call.store, call.objects, &pass)?;
        report.fill(objects, done, Filter::Nearest)
    };
    // SAFETY: the header's terms.
    unsafe { draw(renderer, report, body) }
}

/// Finds the sprite under a point of the world, with no GL. Sprites that a draw would leave out are
/// not found. A call that fails finds nothing, so `hit` then holds -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_pick(
    store: recolor_store,
    sprites: *const recolor_sprite,
    count: usize,
    x: f32,
    y: f32,
    hit: *mut recolor_hit,
) -> recolor_status {
    let body = || {
        let store = table().store(store)?.clone();
        // SAFETY: the header's terms.
        let sprites = unsafe { array_or_empty(sprites, count, "the sprites") }?;
        let batch: Batch = resolved(sprites, &table()).collect();
        let Some(pick) = batch.pick(&store.read(), [x, y]) else { return Ok(NO_HIT) };
        Ok(recolor_hit {
            index: place_of(sprites, pick.index, &table()) as i64,
            key: pick.key.map_or(-1, i32::from),
            reserved: [0; 2],
        })
    };
    // SAFETY: the header's terms.
    unsafe { answer_or(hit, NO_HIT, body) }
}
