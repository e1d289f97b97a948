//! A large batch costs what changed in it, and still draws as a new one would.

mod support;

use fastrand::Rng;
use recolor_gl::{Batch, Color, Filter, Mode, Pass, Sheet, Sprite, Store};
use support::*;

#[test]
fn three_tiles_of_65536_send_only_their_own_vertices() {
    on_profiles(&["gl33", "es2"], |gl| {
        let mut store = Store::new();
        let tiles =
            store.add_sheet(sheet_of(&[RED, BLUE], Mode::Indexed).grid(1, 1).unwrap()).unwrap();
        let tile = |index: usize| {
            Sprite::new(tiles.frame(0)).at([(index % 256) as f32, (index / 256) as f32])
        };
        let target = Target::new(gl, [256; 2], Format::Plain);
        let mut renderer = gl.renderer();
        let far_apart = [0, 30_000, 65_535];
        for (filter, bytes_per_sprite) in [(Filter::Nearest, 64), (Filter::Smooth, 192)] {
            let pass = target.pass().filter(filter);
            let mut map: Batch = (0..65_536).map(tile).collect();
            renderer.draw_range(&store, &map, 0..0, &pass).unwrap();
            // The batch remembers only its latest sets, which must not matter to a renderer that keeps up.
            for _ in 0..3 {
                for _ in 0..4000 {
                    map.set(7, tile(7)).unwrap();
                }
                assert_eq!(
                    renderer.draw_range(&store, &map, 0..0, &pass).unwrap().vertex_bytes,
                    bytes_per_sprite
                );
            }
            for index in far_apart {
                map.set(index, tile(index).frame(tiles.frame(1))).unwrap();
            }
            spy::take_counts();
            assert_eq!(
                renderer.draw(&store, &map, &pass).unwrap().vertex_bytes,
                3 * bytes_per_sprite
            );
            assert_eq!(spy::take_counts().buffer_bytes, 3 * bytes_per_sprite);
            let image = target.read();
            assert!((0..65_536).filter(|&index| image.pixels()[index] != RED).eq(far_apart));
            assert_fails(map.set(65_536, tile(0)), &["sprite", "65536"]);
        }
    });
}

#[test]
fn a_removed_row_or_a_reloaded_sheet_sends_only_the_sprites_that_name_it() {
    on_profiles(&["gl33"], |gl| {
        let mut store = Store::new();
        let [ground, unit] =
            [RED, BLUE].map(|color| store.add_sheet(sheet_of(&[color], Mode::Indexed)).unwrap());
        // With fewer rows, losing one would pass a power of two, where default rows move.
        let [row, ..] = [(); 5].map(|()| store.add_row(store.sheet(unit).unwrap().look()).unwrap());
        let mut batch: Batch = std::iter::repeat_n(Sprite::new(ground.frame(0)), 1000).collect();
        batch.extend([Sprite::new(unit.frame(0)), Sprite::new(unit.frame(0)).row(row)]);
        let mut renderer = gl.renderer();
        let mut draw = |store: &Store| {
            let (image, report) = gl.draw_with(&mut renderer, store, &batch, [1, 1]);
            (image.pixels()[0], report.vertex_bytes / 64, report.skipped)
        };
        assert_eq!(draw(&store), (BLUE, 1002, 0));
        store.replace_sheet(unit, sheet_of(&[GREEN], Mode::Indexed)).unwrap();
        assert_eq!(draw(&store), (GREEN, 2, 0));
        store.remove_row(row).unwrap();
        assert_eq!(draw(&store), (GREEN, 1, 1));
        store.remove_sheet(unit).unwrap();
        assert_eq!(draw(&store), (RED, 1, 2));
    });
}

#[test]
fn hiding_a_sprite_or_drawing_in_two_kinds_of_pass_costs_the_others_nothing() {
    on_profiles(&["gl33"], |gl| {
        let mut store = Store::new();
        let tile = Sprite::new(store.add_sheet(sheet_of(&[RED], Mode::Indexed)).unwrap().frame(0));
        let mut batch: Batch = (0..16).map(|x| tile.at([x as f32, 0.0]).z(f32::MAX)).collect();
        let mut renderer = gl.renderer();
        let source = "vec4 effect(vec4 color, vec2 texel, vec4 params) { return color; }";
        let target = Target::new(gl, [16, 1], Format::Plain);
        let pass = target.pass().clear(BLUE);
        let passes = [
            pass.filter(Filter::Smooth),
            pass.effect(renderer.add_effect(&mut store, source).unwrap()),
        ];
        let mut sent = |batch: &Batch| {
            passes.map(|pass| renderer.draw(&store, batch, &pass).unwrap().vertex_bytes)
        };
        sent(&batch);
        assert_eq!(sent(&batch), [0; 2]);
        spy::SHADER_SOURCES.take();

        batch.set(0, tile.scale([0.0; 2])).unwrap();
        assert!(matches!(sent(&batch), [1..500, 0]));
        assert!(spy::SHADER_SOURCES.take().is_empty(), "it needs no shader for shrunk art");
        assert_eq!(target.read().pixels(), [&[BLUE][..], &[RED; 15]].concat());
    });
}

/// Mostly a plain sprite, and now and then one that needs another stream, another texture, or is left out.
fn random_sprite(rng: &mut Rng, kinds: &[Sprite]) -> Sprite {
    let kind = if rng.bool() { 0 } else { rng.usize(..kinds.len()) };
    let sprite = kinds[kind].at([rng.f32() * 44.0, rng.f32() * 44.0]).params([rng.f32(); 4]);
    match rng.u8(..60) {
        0 => sprite.tint(random_color(rng)),
        1 => sprite.z(0.5),
        2 => sprite.rotation(1.0).snap(true),
        3 => sprite.scale([0.5; 2]),
        4 => sprite.glow(true),
        5 => sprite.axes([1.0, 0.2, 0.01], [0.0, 1.0, 0.0]),
        6..9 => sprite.at([f32::NAN; 2]),
        9..12 => sprite.crop([0; 4]),
        _ => sprite,
    }
}

#[test]
fn a_batch_that_was_set_draws_as_a_new_copy_of_it_does() {
    on_profiles(&["es2"], |gl| {
        let rng = &mut Rng::with_seed(9);
        let mut store = Store::with_page_size(64).unwrap();
        let mut kinds = Vec::new();
        for (mode, is_cutout) in [(Mode::Indexed, true), (Mode::RedKey, false)] {
            kinds.push(Character::new(rng, &mut store, mode, [6, 6], is_cutout).sprite);
        }
        let own_page =
            store.add_sheet(Sheet::new(solid(70, 2, GREEN), Mode::Plain).unwrap()).unwrap();
        let empty = store.add_sheet(sheet_of(&[CLEAR], Mode::Plain)).unwrap();
        kinds.extend([own_page.frame(0), own_page.frame(9), empty.frame(0)].map(Sprite::new));

        let [mut keeps_up, mut lags, mut fresh] = [(); 3].map(|()| gl.renderer());
        let fade = "vec4 effect(vec4 color, vec2 texel, vec4 params) { return color * params; }";
        let effect = fresh.add_effect(&mut store, fade).unwrap();
        let plain = Pass::pixels(48.0, 48.0).clear(Color::BLACK);
        let passes =
            [plain, plain.filter(Filter::Smooth), plain.effect(effect).swap_red_blue(true)];
        let target = Target::new(gl, [48; 2], Format::Plain);
        let mut patched_frames = 0;
        for round in 0..6 {
            let mut batch: Batch = (0..64).map(|x| kinds[0].at([x as f32, 20.0])).collect();
            for frame in 0..40 {
                for _ in 0..rng.usize(1..5) {
                    batch.set(rng.usize(..64), random_sprite(rng, &kinds)).unwrap();
                }
                let pass = if frame % 7 == 6 { &plain } else { &passes[round % 3] };
                let wanted = fresh.draw(&store, &batch.clone(), pass).unwrap();
                let wanted_image = target.read();
                let renderers = [Some(&mut keeps_up), (frame % 3 == 0).then_some(&mut lags)];
                for renderer in renderers.into_iter().flatten() {
                    let found = renderer.draw(&store, &batch, pass).unwrap();
                    assert!(target.read() == wanted_image, "round {round}, frame {frame}");
                    assert_eq!(
                        (found.draw_calls, found.skipped, &found.first_skipped),
                        (wanted.draw_calls, wanted.skipped, &wanted.first_skipped)
                    );
                    patched_frames += usize::from(found.vertex_bytes * 4 < wanted.vertex_bytes);
                }
            }
        }
        assert!(patched_frames > 200, "{patched_frames}");
    });
}
