//! Draw calls, order, and when vertices are sent.

mod support;

use recolor_gl::{Batch, Color, Look, Mode, Sheet, Sprite, Store};
use support::*;

#[test]
fn ten_thousand_sprites_in_any_modes_are_one_draw_call() {
    on_every_profile(|gl| {
        let mut store = Store::new();
        let texel = |mode| {
            if mode == Mode::AlphaBand { Color::WHITE.with_alpha(200) } else { Color::WHITE }
        };
        let sheets = MODES.map(|mode| store.add_sheet(sheet_of(&[texel(mode)], mode)).unwrap());
        let row = |number: usize| {
            let mut look = store.sheet(sheets[number % 5]).unwrap().look();
            (0..=255).for_each(|key| look.set_entry(key, numbered(number)));
            store.add_row(look).unwrap()
        };
        let rows: Vec<_> = (0..1000).map(row).collect();
        // Seven or eight land on each pixel, and the last must win.
        let sprite = |i: usize| {
            Sprite::new(sheets[i % 5].frame(0)).row(rows[i % 1000]).at([(i % 1301) as f32, 0.0])
        };
        let (image, report) =
            gl.draw_with(&mut gl.renderer(), &store, &(0..10_000).map(sprite).collect(), [1301, 1]);
        assert_eq!((report.drawn, report.draw_calls, spy::take_counts().draws), (10_000, 1, 1));
        for i in 10_000 - 1301..10_000 {
            assert_eq!(
                image.pixels()[i % 1301],
                if i % 5 == 4 { Color::WHITE } else { numbered(i % 1000) }
            );
        }
    });
}

#[test]
fn large_batches_split_at_the_16_bit_limit() {
    on_every_profile(|gl| {
        let mut store = Store::new();
        let frame = store.add_sheet(sheet_of(&[Color::WHITE], Mode::Plain)).unwrap().frame(0);
        let mut renderer = gl.renderer();
        for (count, draw_calls) in [(16_383, 1), (16_384, 2), (40_000, 3)] {
            let sprite = |i: usize| {
                Sprite::new(frame)
                    .at([(i % 200) as f32, (i / 200) as f32])
                    .tint(numbered(i))
                    .snap(true)
            };
            let (image, report) =
                gl.draw_with(&mut renderer, &store, &(0..count).map(sprite).collect(), [200, 200]);
            assert_eq!(report.draw_calls, draw_calls);
            assert!(
                (0..40_000).all(|i| distance(
                    image.pixels()[i],
                    if i < count { numbered(i) } else { CLEAR }
                ) <= 1)
            );
        }
    });
}

#[test]
fn order_holds_across_pages() {
    on_every_profile(|gl| {
        let mut store = Store::with_page_size(64).unwrap();
        let mut frame = |color| {
            store
                .add_sheet(Sheet::new(solid(50, 50, color), Mode::Indexed).unwrap())
                .unwrap()
                .frame(0)
        };
        let (red, blue) = (frame(RED), frame(BLUE));
        let batch = [red, blue, blue, red]
            .into_iter()
            .zip(0u8..)
            .map(|(frame, x)| Sprite::new(frame).at([f32::from(x), 0.0]))
            .collect();
        let (image, report) = gl.draw_with(&mut gl.renderer(), &store, &batch, [4, 1]);
        assert_eq!((image, report.draw_calls), (strip(&[RED, BLUE, BLUE, RED]), 3));
    });
}

#[test]
fn pages_stop_at_4096_on_es_unless_the_user_asks_for_more() {
    on_profiles(&["gl33", "es2", "es3"], |gl| {
        // The wide frame shares a page with the other only if that may be wider than 4,096.
        let draw_calls = |mut store: Store| {
            let mut batch = Batch::new();
            for art in [solid(5000, 1, RED), solid(1, 1, BLUE)] {
                let sheet = store.add_sheet(Sheet::new(art, Mode::Plain).unwrap()).unwrap();
                batch.push(Sprite::new(sheet.frame(0)));
            }
            let (image, report) = gl.draw_with(&mut gl.renderer(), &store, &batch, [2, 1]);
            assert_eq!(image, strip(&[BLUE, RED]));
            report.draw_calls
        };
        assert_eq!(draw_calls(Store::new()), if gl.is_es() { 2 } else { 1 });
        assert_eq!(draw_calls(Store::with_page_size(8192).unwrap()), 1);
    });
}

#[test]
fn an_unchanged_batch_sends_no_vertices_while_its_rows_change() {
    on_every_profile(|gl| {
        let mut store = Store::new();
        let frame = store.add_sheet(sheet_of(&[RED], Mode::Gradient)).unwrap().frame(0);
        let flat = |color| Look::gradient(&[color]).unwrap();
        let rows: Vec<_> = (0..100).map(|_| store.add_row(flat(GREEN)).unwrap()).collect();
        let mut batch: Batch =
            (0..100).map(|x| Sprite::new(frame).row(rows[x]).at([x as f32, 0.0])).collect();
        let (other, mut renderer) = (batch.clone(), gl.renderer());
        let mut wanted = [GREEN; 100];
        let mut sent = |store: &Store, batch: &Batch, wanted: &[Color]| {
            spy::take_counts();
            let (image, report) = gl.draw_with(&mut renderer, store, batch, [100, 1]);
            assert_eq!(image.pixels(), wanted);
            assert_eq!(report.skipped, wanted.iter().filter(|&&color| color == CLEAR).count());
            spy::take_counts().buffer_bytes
        };
        assert_eq!(sent(&store, &batch, &wanted), 100 * 64);
        assert_eq!(sent(&store, &other, &wanted), 100 * 64);

        store.set_look(rows[1], flat(BLUE)).unwrap();
        wanted[1] = BLUE;
        assert_eq!((sent(&store, &batch, &wanted), sent(&store, &other, &wanted)), (0, 0));
        let stranger = store.add_sheet(sheet_of(&[BLUE], Mode::Indexed)).unwrap();
        assert_eq!(sent(&store, &batch, &wanted), 0);
        store.remove_sheet(stranger).unwrap();
        assert_eq!(sent(&store, &batch, &wanted), 0);

        store.remove_row(rows[50]).unwrap();
        store.add_row(flat(MAGENTA)).unwrap();
        wanted[50] = CLEAR;
        assert_eq!([(); 2].map(|()| sent(&store, &batch, &wanted)), [64, 0]);

        store.set_look(rows[2], Look::red_key()).unwrap();
        wanted[2] = CLEAR;
        sent(&store, &batch, &wanted);
        batch.sprites_mut()[3] = batch.sprites()[3].row(rows[1]);
        wanted[3] = BLUE;
        sent(&store, &batch, &wanted);
        batch.push(batch.sprites()[1].at([4.0, 0.0]));
        wanted[4] = BLUE;
        sent(&store, &batch, &wanted);
    });
}

#[test]
fn a_batch_gets_the_cheapest_shader_that_serves_it() {
    on_profiles(&["gl21", "es3"], |gl| {
        let mut store = Store::new();
        let [indexed, plain] = [Mode::Indexed, Mode::Plain]
            .map(|mode| Sprite::new(store.add_sheet(sheet_of(&[RED], mode)).unwrap().frame(0)));
        for (sprites, any_mode, effects) in [
            (vec![indexed, indexed.snap(true).z(0.5)], false, false),
            (vec![indexed, indexed.flash(BLUE)], false, true),
            (vec![indexed, plain], true, false),
        ] {
            gl.draw(&store, sprites, [1, 1]);
            let source = spy::SHADER_SOURCES.take().concat();
            assert_eq!(
                (source.contains("#define ANY_MODE"), source.contains("#define TINT")),
                (any_mode, effects)
            );
        }
    });
}

#[test]
fn blending_is_skipped_only_while_nothing_is_partly_transparent() {
    on_every_profile(|gl| {
        let (art, mut store, mut renderer) =
            (sheet_of(&[RED, CLEAR, RED], Mode::Indexed), Store::new(), gl.renderer());
        let (row, sheet) = (store.add_row(art.look()).unwrap(), store.add_sheet(art).unwrap());
        let batch = Batch::from_iter([Sprite::new(sheet.frame(0)).row(row)]);
        let mut check = |store: &Store, wanted| {
            let target = Target::new(gl, [3, 1], Format::Plain);
            renderer.draw(store, &batch, &target.pass().clear(BLUE)).unwrap();
            target
                .read()
                .pixels()
                .iter()
                .zip([wanted, BLUE, wanted])
                .for_each(|(&found, wanted)| assert_near(found, wanted, 1));
        };
        check(&store, RED);
        let is_desktop = !gl.is_es() && gl.version() >= (3, 1);
        assert_eq!(spy::SHADER_SOURCES.take().concat().contains("#define CUTOUT"), is_desktop);
        for (alpha, wanted) in [(51, Color::rgb(51, 0, 204)), (0, BLUE), (255, RED)] {
            store.edit_look(row, |look| look.swap(RED, RED.with_alpha(alpha))).unwrap();
            check(&store, wanted);
        }
        let soft = RED.with_alpha(204);
        store.replace_sheet(sheet, sheet_of(&[soft, CLEAR, soft], Mode::Indexed)).unwrap();
        check(&store, Color::rgb(204, 0, 51));
    });
}

#[test]
fn a_range_past_the_batch_is_an_error() {
    on_profiles(&["gl33"], |gl| {
        let (target, mut renderer) = (Target::new(gl, [1, 1], Format::Plain), gl.renderer());
        assert_fails(
            renderer.draw_range(&Store::new(), &Batch::new(), 0..=usize::MAX, &target.pass()),
            &["0 sprites"],
        );
        let report =
            renderer.draw(&Store::new(), &Batch::new(), &target.pass().clear(RED)).unwrap();
        assert_eq!((target.read(), report.draw_calls), (strip(&[RED]), 0));
    });
}

#[test]
fn a_draw_asks_only_about_the_host_textures_that_it_uses() {
    on_profiles(&["gl33"], |gl| {
        let (mut store, mut renderer) = (Store::new(), gl.renderer());
        let attach = |_| {
            let sheet = store.add_host_sheet(1, 1, Mode::Plain).unwrap();
            renderer.attach_texture(&store, sheet, gl.texture(&strip(&[RED])).0.get()).unwrap();
            Sprite::new(sheet.frame(0))
        };
        let sprites: Vec<_> = (0..50).map(attach).collect();
        let bare = Sprite::new(store.add_host_sheet(1, 1, Mode::Plain).unwrap().frame(0));
        let batch =
            Batch::from_iter([sprites[7], bare, bare.crop([0; 4]), sprites[9].at([1.0, 0.0])]);
        spy::take_counts();
        let (image, report) = gl.draw_with(&mut renderer, &store, &batch, [2, 1]);
        assert_eq!(
            (image, report.drawn, report.first_skipped.unwrap().0),
            (strip(&[RED; 2]), 2, 1)
        );
        assert_eq!(spy::take_counts().texture_queries, 2);
    });
}

#[test]
fn dropped_batches_give_their_buffers_back() {
    on_profiles(&["gl33"], |gl| {
        let (mut store, mut renderer) = (Store::new(), gl.renderer());
        let sprite = Sprite::new(store.add_sheet(sheet_of(&[RED], Mode::Plain)).unwrap().frame(0));
        let mut held_after = |batch: &Batch| {
            gl.draw_with(&mut renderer, &store, batch, [1, 1]);
            renderer.video_memory()
        };
        let (kept, many) = (Batch::from_iter([sprite]), vec![Batch::from_iter([sprite]); 100]);
        let alone = held_after(&kept);
        assert_eq!(many.iter().map(&mut held_after).max(), Some(alone + 100 * 64));
        drop(many);
        assert_eq!(held_after(&kept), alone);
    });
}

#[test]
fn a_viewport_past_the_devices_limit_is_an_error() {
    on_every_profile(|gl| {
        let (target, mut renderer) = (Target::new(gl, [1, 1], Format::Plain), gl.renderer());
        let mut limit = [0; 2];
        // SAFETY: current, and it is two values.
        unsafe {
            glow::HasContext::get_parameter_i32_slice(&gl.raw, glow::MAX_VIEWPORT_DIMS, &mut limit)
        };
        for viewport in [[0, 0, limit[0] + 1, 1], [0, 0, 1, limit[1] + 1]] {
            let (store, pass) = (Store::new(), target.pass().viewport(viewport).clear(RED));
            let words = [&format!("{}x{}", limit[0], limit[1]), "viewport"];
            assert_fails(renderer.draw(&store, &Batch::new(), &pass), &words);
            assert_fails(renderer.draw_meshes(&store, &[], &pass), &words);
        }
        assert_eq!(target.read(), strip(&[CLEAR]));
    });
}
