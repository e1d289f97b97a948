//! Rows. C edits a look where it lies, so it needs no type for one.

use std::ffi::c_char;

use recolor_gl::{Band, Color, Cycle, Look, Mode, Parts};

use crate::arguments::{
    array, choice, color, colors as read_colors, duration, fill, packed, recolor_color, text,
};
use crate::handles::{Object, SharedStore, recolor_handle, recolor_looks, recolor_row, table};
use crate::sheet_queries::with_sheet;
use crate::status::{Result, answer, bad_argument, recolor_status, run};
use {recolor_band::*, recolor_cycle::*};

/// The alpha values that take one color in alpha-band mode. For others, set entries 128 to 223.
#[repr(C)]
pub enum recolor_band {
    /// 192 to 223, authored as d0.
    RECOLOR_BAND_A = 0,
    /// 128 to 191, authored as b0.
    RECOLOR_BAND_B = 1,
}

#[repr(C)]
pub enum recolor_cycle {
    RECOLOR_CYCLE_FORWARD = 0,
    RECOLOR_CYCLE_BACKWARD = 1,
    RECOLOR_CYCLE_PING_PONG = 2,
    /// Add this to one of those, to fade between steps.
    RECOLOR_CYCLE_BLENDED = 256,
}

/// One color of the art, and the entry that it has.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct recolor_edit {
    from: recolor_color,
    to: recolor_color,
}

/// What a row is copied from.
struct Source {
    store: SharedStore,
    look: Look,
    art: recolor_handle,
}

fn source(handle: recolor_handle) -> Result<Source> {
    const NEEDED: &str = "sheet, mesh or row";
    let object = table().get(handle, NEEDED)?;
    let (store, look, art) = match &object {
        Object::Sheet(store, id, None) => (store, store.read().sheet(*id)?.look(), handle),
        Object::Sheet(store, _, Some(Mode::RedKey)) => (store, Look::red_key(), handle),
        Object::Sheet(store, _, Some(Mode::AlphaBand)) => (store, Look::alpha_band(), handle),
        Object::Sheet(store, ..) => (store, Look::gradient_fn(|_| Color::TRANSPARENT), handle),
        Object::Mesh(store, _, mesh) => (store, mesh.look()?, handle),
        Object::Row(store, id, art) => (store, store.read().look(*id)?.clone(), *art),
        _ => return Err(table().miss(handle, NEEDED)),
    };
    Ok(Source { store: store.clone(), look, art })
}

/// Fills a row with a source's look, as `effect` changes it.
fn set(
    row: recolor_row,
    from: recolor_handle,
    effect: impl FnOnce(Look) -> Result<Look>,
) -> Result {
    let (store, id) = table().row(row)?;
    let Source { look, art, .. } = source(from)?;
    let look = effect(look)?;
    store.write().set_look(id, look)?;
    if let Some(Object::Row(.., own)) = table().objects.get_mut(&row) {
        *own = art;
    }
    Ok(())
}

fn edit<T>(row: recolor_row, edit: impl FnOnce(&mut Look) -> recolor_gl::Result<T>) -> Result<T> {
    let (store, id) = table().row(row)?;
    Ok(store.write().edit_look(id, edit)?)
}

fn look_of(row: recolor_row) -> Result<Look> {
    let (store, id) = table().row(row)?;
    Ok(store.read().look(id)?.clone())
}

/// The handle and the object that a row was made for. The object may be gone.
fn art_of(row: recolor_row) -> Result<(recolor_handle, Option<Object>)> {
    let table = table();
    match table.objects.get(&row) {
        Some(Object::Row(.., art)) => Ok((*art, table.objects.get(art).cloned())),
        _ => Err(table.miss(row, "row")),
    }
}

/// Makes a row in its source's store. Here and below, a source is a sheet or a mesh, which gives its
/// own colors, or a row. A row fits all art with the same palette or, without one, the same mode.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_new(
    source: recolor_handle,
    row: *mut recolor_row,
) -> recolor_status {
    let body = || {
        let Source { store, look, art } = self::source(source)?;
        let id = store.write().add_row(look)?;
        Ok(table().add(Object::Row(store, id, art)))
    };
    // SAFETY: the header's terms.
    unsafe { answer(row, body) }
}

/// Replaces a row with a source's colors. With the row's sheet, that undoes every edit.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_row_copy(row: recolor_row, source: recolor_handle) -> recolor_status {
    run(|| set(row, source, Ok))
}

/// Replaces a row with a named look. The sheet or mesh that it was made for must still be there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_set_look(
    row: recolor_row,
    looks: recolor_looks,
    name: *const c_char,
) -> recolor_status {
    run(|| {
        // SAFETY: the header's terms.
        let name = unsafe { text(name, "the look's name") }?;
        let file = table().looks(looks)?;
        let new = match art_of(row)? {
            (_, Some(Object::Mesh(.., mesh))) => file.looks.mesh_look(&mesh, name)?,
            (sheet, _) => with_sheet(sheet, |sheet| Ok(file.looks.look(sheet, name)?))?,
        };
        set(row, row, |_| Ok(new))
    })
}

/// Gives a looks file's part one color, which its shades follow, or a ramp of several.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_set_part(
    row: recolor_row,
    looks: recolor_looks,
    part: *const c_char,
    ramp: *const recolor_color,
    count: usize,
) -> recolor_status {
    run(|| {
        // SAFETY: the header's terms.
        let (part, ramp) =
            unsafe { (text(part, "the part's name")?, read_colors(ramp, count, "the ramp")?) };
        let file = table().looks(looks)?;
        let (_, Some(Object::Mesh(.., mesh))) = art_of(row)? else {
            return edit(row, |look| look.set_part_ramp(file.looks.parts(), part, &ramp));
        };
        // A mesh's part is a set of keys, which take their entries from a look that sets it alone.
        let (mut looks, alone) = (file.looks.clone(), "\0");
        looks.set_part_ramp(alone, part, &ramp)?;
        let (entries, keys) =
            (looks.mesh_look(&mesh, alone)?.entries(), looks.mesh_parts(&mesh, part)?);
        edit(row, |look| {
            keys.into_iter().for_each(|key| look.set_entry(key as u8, entries[key]));
            Ok(())
        })
    })
}

/// As recolor_row_set_part(), with no looks file: the part is these colors of the art.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_set_shades(
    row: recolor_row,
    shades: *const recolor_color,
    shade_count: usize,
    ramp: *const recolor_color,
    count: usize,
) -> recolor_status {
    // SAFETY: the header's terms.
    run(|| unsafe {
        let parts = Parts::new().with("shades", read_colors(shades, shade_count, "the shades")?);
        let ramp = read_colors(ramp, count, "the ramp")?;
        edit(row, |look| look.set_part_ramp(&parts, "shades", &ramp))
    })
}

/// Draws the art's color `from` as `to`. Swaps never chain. In indexed mode, an alpha of 0 hides it.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_row_swap(
    row: recolor_row,
    from: recolor_color,
    to: recolor_color,
) -> recolor_status {
    run(|| edit(row, |look| look.swap(color(from), color(to))))
}

/// Gives a recolor_band a color.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_row_set_band(
    row: recolor_row,
    band: u32,
    color: recolor_color,
) -> recolor_status {
    let bands = [(RECOLOR_BAND_A as u32, Band::A), (RECOLOR_BAND_B as u32, Band::B)];
    run(|| {
        let band = choice(band, &bands, "recolor_band")?;
        edit(row, |look| look.set_band(band, self::color(color)))
    })
}

/// Fills a row of gradient mode, darkest pixels first. `positions` is optional: `count` numbers that
/// rise from 0 to 1. Without it the colors are evenly spaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_set_gradient(
    row: recolor_row,
    colors: *const recolor_color,
    positions: *const f32,
    count: usize,
) -> recolor_status {
    run(|| {
        // SAFETY: the header's terms.
        let gradient = unsafe {
            let colors = read_colors(colors, count, "the colors")?;
            if positions.is_null() {
                Look::gradient(&colors)?
            } else {
                let positions = array(positions, count, "the positions")?.iter().copied();
                Look::gradient_stops(&positions.zip(colors).collect::<Vec<_>>())?
            }
        };
        // Fading fails for a row of another mode, which no sprite of its sheet could then use.
        edit(row, |look| gradient.cross_faded(look, 0.0).map(|_| *look = gradient))
    })
}

/// Sets entries by key, in any mode. A mesh's keys are the numbers of its parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_set_entries(
    row: recolor_row,
    first_key: u32,
    entries: *const recolor_color,
    count: usize,
) -> recolor_status {
    run(|| {
        // SAFETY: the header's terms.
        let entries = unsafe { array(entries, count, "the entries") }?;
        if u64::from(first_key) + count as u64 > 256 {
            return Err(bad_argument!("{count} entries from key {first_key} pass the row's 256"));
        }
        edit(row, |look| {
            let keyed = (first_key as u8..=255).zip(entries);
            keyed.for_each(|(key, &entry)| look.set_entry(key, color(entry)));
            Ok(())
        })
    })
}

/// Copies out the row's 256 entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_get_entries(
    row: recolor_row,
    entries: *mut recolor_color,
    capacity: usize,
) -> recolor_status {
    // SAFETY: the header's terms.
    run(|| unsafe { fill(entries, capacity, &look_of(row)?.entries().map(packed)) }.map(drop))
}

/// Lists a row's edits by the art's colors. Keys change with the art and these do not, so a game
/// saves these. 256 is room enough, but for red-key art.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_get_edits(
    row: recolor_row,
    edits: *mut recolor_edit,
    capacity: usize,
    count: *mut usize,
) -> recolor_status {
    let pack = |(from, to)| recolor_edit { from: packed(from), to: packed(to) };
    let list = || look_of(row).map(|look| look.edits().into_iter().map(pack).collect::<Vec<_>>());
    // SAFETY: the header's terms.
    unsafe { answer(count, || fill(edits, capacity, &list()?)) }
}

/// Applies saved edits, and counts those that no longer match the art. With none, leave the call out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_apply_edits(
    row: recolor_row,
    edits: *const recolor_edit,
    count: usize,
    unmatched: *mut usize,
) -> recolor_status {
    // SAFETY: the header's terms.
    unsafe {
        answer(unmatched, || {
            let edits = array(edits, count, "the edits")?.iter();
            let edits: Vec<_> = edits.map(|edit| (color(edit.from), color(edit.to))).collect();
            edit(row, |look| Ok(look.apply_edits(&edits).len()))
        })
    }
}

/// Replaces a row with a source moved toward one color, all the way at an amount of 1.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_row_fade(
    row: recolor_row,
    source: recolor_handle,
    color: recolor_color,
    amount: f32,
) -> recolor_status {
    run(|| set(row, source, |look| Ok(look.faded_to(self::color(color), amount))))
}

/// Replaces a row with a blend of two sources: `from` at an amount of 0, and `to` at 1.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_row_cross_fade(
    row: recolor_row,
    from: recolor_handle,
    to: recolor_handle,
    amount: f32,
) -> recolor_status {
    run(|| set(row, from, |look| Ok(look.cross_faded(&source(to)?.look, amount)?)))
}

/// Replaces a row with a source in which up to 256 colors of the art have moved `steps` places along
/// their list, as for water or lava. `cycle` is a recolor_cycle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_row_cycle(
    row: recolor_row,
    source: recolor_handle,
    colors: *const recolor_color,
    count: usize,
    cycle: u32,
    steps: f32,
) -> recolor_status {
    let motions = [
        (RECOLOR_CYCLE_FORWARD as u32, Cycle::FORWARD),
        (RECOLOR_CYCLE_BACKWARD as u32, Cycle::BACKWARD),
        (RECOLOR_CYCLE_PING_PONG as u32, Cycle::PING_PONG),
    ];
    run(|| {
        let blended = cycle & RECOLOR_CYCLE_BLENDED as u32;
        let motion = choice(cycle - blended, &motions, "recolor_cycle")?;
        let cycle = if blended == 0 { motion } else { motion.blended() };
        // On the stack, since this is called each frame.
        let mut room = [Color::BLACK; 256];
        // SAFETY: the header's terms.
        let given = unsafe { array(colors, count, "the colors") }?;
        let list = room.get_mut(..count).ok_or_else(|| bad_argument!("{count} colors pass 256"))?;
        list.iter_mut().zip(given).for_each(|(place, &given)| *place = color(given));
        set(row, source, |look| Ok(look.cycled(list, cycle, steps)?))
    })
}

/// Overrides a row with one color for some seconds of recolor_store_advance(): 0.1 is a hit, INFINITY
/// holds it, and 0 ends it. Its colors are kept, and edits made meanwhile show afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn recolor_row_flash(
    row: recolor_row,
    color: recolor_color,
    seconds: f64,
) -> recolor_status {
    run(|| {
        let (store, id) = table().row(row)?;
        let time = duration(seconds)?;
        Ok(store.write().flash_row_for(id, self::color(color), time)?)
    })
}
