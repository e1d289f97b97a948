//! Drawing and picking.

use recolor_gl::{Batch, Filter, Report};

use crate::arguments::{array, required};
use crate::handles::{Table, recolor_renderer, recolor_store, table};
use crate::pass::{FILTERS, recolor_pass};
use crate::renderer::{Call, with_renderer};
use crate::sprite::{recolor_object, recolor_sprite};
use crate::status::{Failure, RECOLOR_ERROR_SKIPPED, Result, answer, recolor_status, run};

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

/// C's items, of which those that do not resolve are passed over.
struct List<'a, C, T> {
    items: &'a [C],
    resolve: fn(&C, &Table) -> Result<T>,
    noun: &'static str,
}

impl<C, T> List<'_, C, T> {
    #[inline(always)]
    fn resolved(&self, table: &Table) -> impl Iterator<Item = T> {
        self.items.iter().filter_map(|item| (self.resolve)(item, table).ok())
    }

    /// The place in C's array of one of the resolved items.
    fn place_of(&self, resolved: usize, table: &Table) -> usize {
        let places = (0..).zip(self.items).filter(|(_, item)| (self.resolve)(item, table).is_ok());
        places.map(|found| found.0).nth(resolved).unwrap_or(resolved)
    }

    /// Fills in the report, and fails if anything was left out.
    fn conclude(&self, done: Report, filter: Filter, out: &mut recolor_report) -> Result {
        let (count, noun) = (self.items.len(), self.noun);
        *out = recolor_report {
            drawn: done.drawn,
            skipped: count - done.drawn,
            draw_calls: done.draw_calls,
            texture_bytes: done.texture_bytes,
            vertex_bytes: done.vertex_bytes,
            filter: FILTERS.iter().find(|known| known.1 == filter).map_or(0, |known| known.0),
            is_front_to_back: done.is_front_to_back.into(),
            ..Default::default()
        };
        if out.skipped == 0 {
            return Ok(());
        }
        let table = &table();
        let unresolved = |(place, item)| Some((place, (self.resolve)(item, table).err()?));
        let unfit =
            done.first_skipped.map(|(index, error)| (self.place_of(index, table), error.into()));
        let candidates = (0..).zip(self.items).find_map(unresolved).into_iter().chain(unfit);
        let (place, cause) =
            candidates.map(|(place, Failure(_, cause))| (place, cause)).min().unwrap_or_default();
        out.first_skipped = place;
        let text =
            format!("{} of {count} {noun}s were left out; {noun} {place}: {cause}", out.skipped);
        Err(Failure(RECOLOR_ERROR_SKIPPED, text))
    }
}

/// # Safety
/// The header's terms.
unsafe fn draw(
    renderer: recolor_renderer,
    report: *mut recolor_report,
    body: impl FnOnce(Call, &mut recolor_report) -> Result,
) -> recolor_status {
    let mut out = recolor_report::default();
    let status = run(|| with_renderer(renderer, |call| body(call, &mut out)));
    if !report.is_null() {
        // SAFETY: as the caller promises.
        unsafe { report.write_unaligned(out) };
    }
    status
}

/// # Safety
/// The header's terms.
#[inline(always)]
unsafe fn sprite_list<'a>(
    sprites: *const recolor_sprite,
    count: usize,
) -> Result<List<'a, recolor_sprite, recolor_gl::Sprite>> {
    // SAFETY: as the caller promises.
    let items = unsafe { array(sprites, count, "the sprites") }?;
    Ok(List { items, resolve: recolor_sprite::resolve, noun: "sprite" })
}

/// Sends what has changed in the store, and draws the sprites in order: one draw call for each 16383,
/// in any modes and rows. The same sprites as in the last call are not sent again. To put draws of
/// your own in between, draw parts of the array. With no sprites, leave the call out. `report` is
/// optional. Needs the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_draw_sprites(
    renderer: recolor_renderer,
    pass: Option<&recolor_pass>,
    sprites: *const recolor_sprite,
    count: usize,
    report: *mut recolor_report,
) -> recolor_status {
    // SAFETY: the header's terms.
    unsafe {
        draw(renderer, report, |call, out| {
            let given = required(pass, "the pass")?;
            let (pass, list) = (call.pass(given)?, sprite_list(sprites, count)?);
            let table = table();
            if !list.resolved(&table).eq(call.batch.sprites().iter().copied()) {
                call.batch.clear();
                list.resolved(&table).for_each(|sprite| call.batch.push(sprite));
            }
            drop(table);
            let done = call.renderer.draw(call.store, call.batch, &pass)?;
            let filter = given.is_filtered().then(|| call.renderer.filter_for(&pass));
            list.conclude(done, filter.unwrap_or_default(), out)
        })
    }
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
    // SAFETY: the header's terms.
    unsafe {
        draw(renderer, report, |call, out| {
            let pass = call.pass(required(pass, "the pass")?)?;
            let items = array(objects, count, "the objects")?;
            let list = List { items, resolve: recolor_object::resolve, noun: "object" };
            call.objects.clear();
            call.objects.extend(list.resolved(&table()));
            let done = call.renderer.draw_meshes(call.store, call.objects, &pass)?;
            list.conclude(done, Filter::Nearest, out)
        })
    }
}

/// Finds the sprite under a point of the world, with no GL. Sprites that a draw would leave out are
/// not found. A failure zeroes `hit`, so test the status first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_pick(
    store: recolor_store,
    sprites: *const recolor_sprite,
    count: usize,
    x: f32,
    y: f32,
    hit: *mut recolor_hit,
) -> recolor_status {
    // SAFETY: the header's terms.
    unsafe {
        answer(hit, || {
            let (store, list) = (table().store(store)?, sprite_list(sprites, count)?);
            let batch: Batch = list.resolved(&table()).collect();
            let pick = batch.pick(&store.read(), [x, y]);
            Ok(recolor_hit {
                index: pick.map_or(-1, |pick| list.place_of(pick.index, &table()) as i64),
                key: pick.and_then(|pick| pick.key).map_or(-1, i32::from),
                reserved: [0; 2],
            })
        })
    }
}
