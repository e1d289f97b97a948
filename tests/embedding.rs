//! Living inside another engine: its targets, its textures, its shaders, and losing its context.

mod support;

use glow::HasContext;
use recolor_gl::mesh::Object;
use recolor_gl::{
    Batch, Color, Depth, Error, Image, Look, Mode, Pass, Renderer, RendererOptions, Sheet, Sprite,
    Store, glsl,
};
use support::host::{Host, link};
use support::model::{Canvas, Placing};
use support::*;

/// One texel of `color`, stretched over `size`.
fn cover(store: &mut Store, color: Color, size: [f32; 2]) -> Sprite {
    Sprite::new(store.add_sheet(sheet_of(&[color], Mode::Indexed)).unwrap().frame(0)).scale(size)
}

fn picture_of(image: &Image) -> Vec<String> {
    let letter = |pixel: &Color| match *pixel {
        CLEAR => '.',
        RED => 'r',
        BLUE => 'b',
        _ => 'h',
    };
    image
        .pixels()
        .chunks(image.width() as usize)
        .map(|line| line.iter().map(letter).collect())
        .collect()
}

#[test]
fn the_hosts_viewport_and_scissor_hold_unless_the_pass_has_its_own() {
    on_every_profile(|gl| {
        let (mut store, mut renderer) = (Store::new(), gl.renderer());
        let [red, blue] =
            [RED, BLUE].map(|color| Batch::from_iter([cover(&mut store, color, [6.0, 3.0])]));
        let target = Target::new(gl, [6, 3], Format::Plain);
        // SAFETY: current.
        unsafe {
            gl.raw.viewport(1, 0, 3, 2);
            gl.raw.enable(glow::SCISSOR_TEST);
            gl.raw.scissor(2, 0, 4, 3);
        }
        renderer
            .draw(&store, &blue, &target.pass().viewport([0, 2, 6, 1]).scissor([0, 0, 5, 3]))
            .unwrap();
        renderer.draw(&store, &red, &target.pass()).unwrap();
        assert_eq!(picture_of(&target.read()), ["bbbbb.", "..rr..", "..rr.."]);
        renderer.draw(&store, &Batch::new(), &target.pass().clear(BLUE)).unwrap();
        assert_eq!(picture_of(&target.read()), ["bbbbbb", "..bbbb", "..bbbb"]);
    });
}

#[test]
fn sprites_test_the_hosts_depth_and_never_write_it() {
    on_every_profile(|gl| {
        let (mut store, mut renderer, host) = (Store::new(), gl.renderer(), Host::new(gl));
        let [red, blue] = [RED, BLUE].map(|color| cover(&mut store, color, [4.0, 1.0]));
        let batch = Batch::from_iter([red.z(0.25), blue.z(0.75), red.z(0.75).at([0.0, 1.0])]);
        for (depth, wanted) in [
            (Depth::Off, ["bbbb", "rrrr"]),
            (Depth::Test, ["rrbb", "hhrr"]),
            (Depth::Reversed, ["bb..", "rr.."]),
        ] {
            let target = Target::new(gl, [4, 2], Format::Plain);
            // SAFETY: current.
            unsafe { gl.raw.enable(glow::DEPTH_TEST) };
            host.draw();
            renderer.draw(&store, &batch, &target.pass().depth(depth)).unwrap();
            assert_eq!(picture_of(&target.read()), wanted, "{depth:?}");
        }
    });
}

#[test]
fn a_matrix_may_map_depth_from_zero_or_have_perspective() {
    on_every_profile(|gl| {
        let (mut store, mut renderer, host) = (Store::new(), gl.renderer(), Host::new(gl));
        let [red, blue] =
            [RED, BLUE].map(|color| cover(&mut store, color, [2.0, 2.0]).at([-1.0, -1.0]));
        let target = Target::new(gl, [2, 1], Format::Plain);
        // SAFETY: current.
        unsafe { gl.raw.enable(glow::DEPTH_TEST) };
        host.draw();
        let pass = Pass::new(glam::Mat4::IDENTITY.to_cols_array())
            .depth(Depth::Test)
            .depth_zero_to_one(true);
        renderer.draw(&store, &Batch::from_iter([red.z(0.25), blue.z(0.75)]), &pass).unwrap();
        assert_eq!(picture_of(&target.read()), ["rb"]);

        // The far end has w = 3, so the near texel takes three quarters of the width.
        let two = store.add_sheet(sheet_of(&[RED, BLUE], Mode::Indexed)).unwrap();
        let leaning =
            [2.0, 0.0, 0.0, 1.0, 0.0, 8.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, -4.0, 0.0, 1.0];
        let target = Target::new(gl, [8, 1], Format::Plain);
        renderer
            .draw(&store, &Batch::from_iter([Sprite::new(two.frame(0))]), &Pass::new(leaning))
            .unwrap();
        assert_eq!(picture_of(&target.read()), ["rrrrrrbb"]);
    });
}

#[test]
fn a_headless_context_reads_right_however_the_user_packs_pixels() {
    on_profiles(&["gl21", "es3"], |gl| {
        let context = recolor_gl::headless::Context::new(Default::default(), 3, 3).unwrap();
        // SAFETY: Mesa's functions serve whichever context is current, and all of these have this state.
        unsafe {
            gl.raw.clear_color(1.0, 0.0, 0.0, 1.0);
            gl.raw.clear(glow::COLOR_BUFFER_BIT);
            gl.raw.pixel_store_i32(glow::PACK_ALIGNMENT, 8);
            gl.raw.pixel_store_i32(glow::PACK_ROW_LENGTH, 1024);
            gl.raw.bind_buffer(glow::PIXEL_PACK_BUFFER, gl.raw.create_buffer().ok());
            assert_eq!(context.read_image().unwrap(), solid(3, 3, RED));
            assert_eq!(gl.raw.get_parameter_i32(glow::PACK_ROW_LENGTH), 1024);
        }
        // This makes the test's own context current again.
        gl.on_another(|_| ());
    });
}

#[test]
fn headless_contexts_draw_into_their_own_targets_whichever_was_current() {
    on_profiles(&["gl21", "es3"], |gl| {
        let mut store = Store::new();
        let mut scenes = [RED, BLUE].map(|color| {
            let context = recolor_gl::headless::Context::new(Default::default(), 3, 3).unwrap();
            (context, Batch::from_iter([cover(&mut store, color, [3.0; 2])]), color)
        });
        for is_first_frame in [true, false] {
            for (context, batch, color) in &mut scenes {
                let pass = Pass::pixels(3.0, 3.0).clear(CLEAR);
                let report = context.draw(&store, batch, &pass).unwrap();
                assert_eq!(context.read_image().unwrap(), solid(3, 3, *color));
                assert_eq!(report.texture_bytes > 0, is_first_frame);
            }
        }
        // This makes the test's own context current again.
        gl.on_another(|_| ());
    });
}

#[test]
fn ranges_interleave_with_the_host_from_vertices_sent_once() {
    on_every_profile(|gl| {
        let (mut store, mut renderer, host) = (Store::new(), gl.renderer(), Host::new(gl));
        let batch = Batch::from_iter([
            cover(&mut store, RED, [6.0, 1.0]),
            cover(&mut store, BLUE, [1.0; 2]),
        ]);
        let target = Target::new(gl, [6, 1], Format::Plain);
        let behind = renderer.draw_range(&store, &batch, ..1, &target.pass()).unwrap();
        host.draw();
        spy::take_counts();
        let in_front = renderer.draw_range(&store, &batch, 1.., &target.pass()).unwrap();
        assert_eq!(picture_of(&target.read()), ["bhhrrr"]);
        assert_eq!(
            (behind.vertex_bytes, in_front.drawn, spy::take_counts().buffer_bytes),
            (128, 1, 0)
        );
    });
}

#[test]
fn srgb_targets_keep_stored_values_and_linear_output_decodes_them() {
    on_every_profile(|gl| {
        let (mut store, mut renderer) = (Store::new(), gl.renderer());
        let ramp: Vec<_> = (0..=255).map(gray).collect();
        let sheet = store.add_sheet(sheet_of(&ramp, Mode::Indexed)).unwrap();
        let batch = Batch::from_iter([Sprite::new(sheet.frame(0))]);
        let mesh = rectangle([256.0, 0.0, 1.0, 1.0], 0.5).with_colors([gray(128); 4]).unwrap();
        let objects = [Object::new(store.add_baked_mesh(&mesh.bake()))];
        let mut levels = |format, linear| {
            let target = Target::new(gl, [258, 1], format);
            let pass = target.pass().linear_output(linear);
            renderer.draw_meshes(&store, &objects, &pass.clear(gray(128))).unwrap();
            renderer.draw(&store, &batch, &pass).unwrap();
            target
                .read()
                .pixels()
                .iter()
                .copied()
                .zip((0..=255).chain([128; 2]))
                .collect::<Vec<_>>()
        };
        for (found, level) in levels(Format::Plain, true) {
            let stored = f64::from(level) / 255.0;
            let linear = if stored <= 0.04045 {
                stored / 12.92
            } else {
                ((stored + 0.055) / 1.055).powf(2.4)
            };
            assert_near(found, gray((linear * 255.0).round() as u8), 1);
        }
        for linear in [false, true].into_iter().filter(|_| gl.version().0 >= 3) {
            levels(Format::Srgb, linear)
                .into_iter()
                .for_each(|(found, level)| assert_near(found, gray(level), 1));
        }
    });
}

#[test]
fn a_multisampled_target_gets_the_same_pixels() {
    on_profiles(&["gl33", "es3", "gl45"], |gl| {
        let mut store = Store::new();
        let (sprites, objects) = sampler_of_everything(&mut store);
        // Not the UV mesh: its two triangles differ, so their edge is rightly smoothed.
        let objects = [objects[0], objects[2]];
        let (batch, mut renderer) = (sprites.into_iter().collect(), gl.renderer());
        let [plain, multisampled] = [Format::Plain, Format::Multisampled].map(|format| {
            let target = Target::new(gl, [40, 16], format);
            renderer.draw(&store, &batch, &target.pass()).unwrap();
            renderer.draw_meshes(&store, &objects, &target.pass()).unwrap();
            target.read()
        });
        assert!(plain.colors().len() > 30);
        plain.pixels().iter().zip(multisampled.pixels()).for_each(|(&a, &b)| assert_near(a, b, 1));
    });
}

#[test]
fn a_hosts_other_attachments_are_left_alone() {
    on_profiles(&["gl33", "gl45"], |gl| {
        let (mut store, raw) = (Store::new(), &gl.raw);
        let batch = Batch::from_iter([cover(&mut store, RED, [1.0; 2])]);
        let (normals, target) =
            (gl.texture(&strip(&[BLUE])), Target::new(gl, [1, 1], Format::Plain));
        // SAFETY: current, and GL 3 has several draw buffers.
        unsafe {
            raw.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT1,
                glow::TEXTURE_2D,
                Some(normals),
                0,
            );
            raw.draw_buffers(&[glow::COLOR_ATTACHMENT0, glow::COLOR_ATTACHMENT1]);
            gl.renderer().draw(&store, &batch, &target.pass().clear(GREEN)).unwrap();
            assert_eq!(target.read(), strip(&[RED]));
            raw.read_buffer(glow::COLOR_ATTACHMENT1);
        }
        assert_eq!(target.read(), strip(&[BLUE]));
    });
}

#[test]
fn a_hosts_texture_is_recolored_whatever_its_filter() {
    on_every_profile(|gl| {
        let (rng, mut renderer) = (&mut fastrand::Rng::with_seed(9), gl.renderer());
        for mode in [Mode::RedKey, Mode::AlphaBand, Mode::Gradient, Mode::Plain] {
            let (mut store, art) = (Store::new(), random_art(rng, mode, [11, 7], false));
            let (look, recolor) =
                random_look(rng, &Sheet::new(art.clone(), mode).unwrap(), &art, false);
            let (sheet, texture) = (store.add_host_sheet(11, 7, mode).unwrap(), gl.texture(&art));
            let placing = Placing { scale: [3.5; 2], ..Placing::at(0.2, 0.2) };
            let sprite = placed(sheet.frame(0), &placing).row(store.add_row(look).unwrap());
            let batch = Batch::from_iter([sprite.crop([1, 1, 10, 6])]);
            let is_missing = |store: &Store, renderer: &mut Renderer| {
                let skipped = gl.draw_with(renderer, store, &batch, [1, 1]).1.first_skipped;
                matches!(skipped, Some((0, Error::MissingHostTexture { .. })))
            };
            assert!(is_missing(&store, &mut renderer));

            renderer.attach_texture(&store, sheet, texture.0.get()).unwrap();
            let mut canvas = Canvas::new(40, 24);
            canvas.draw(&picture(&art, [1, 1, 10, 6]), &recolor, &placing);
            let image = gl.draw_with(&mut renderer, &store, &batch, [40, 24]).0;
            assert_eq!(canvas.compare(image.as_bytes(), 2), Ok(()), "{mode}");
            // SAFETY: current, and the texture is still bound.
            unsafe {
                let filter =
                    gl.raw.get_tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MAG_FILTER);
                assert_eq!(filter as u32, glow::LINEAR);
                gl.raw.delete_texture(texture);
            }
            assert!(is_missing(&store, &mut renderer));
        }
        assert_fails(Store::new().add_host_sheet(4, 4, Mode::Indexed), &["indexed", "red-key"]);
    });
}

#[test]
fn a_hosts_own_shader_can_use_our_functions_and_atlas() {
    let vertex = "attribute vec2 corner; uniform vec2 place; varying vec3 at; void main() {
        at = vec3(corner.x, 1.0 - corner.y, recolor_row(place.x, place.y));
        gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0); }";
    let fragment = "uniform sampler2D art, atlas; varying vec3 at; void main() {
        vec4 color = MODE(atlas, at.z, texture2D(art, at.xy)); COLOR = vec4(color.rgb * color.a, color.a); }";
    on_every_profile(|gl| {
        let (rng, raw) = (&mut fastrand::Rng::with_seed(10), &gl.raw);
        let (mut store, mut renderer, host) = (Store::new(), gl.renderer(), Host::new(gl));
        let functions = [glsl::INDEXED, glsl::RED_KEY, glsl::ALPHA_BAND, glsl::GRADIENT];
        for (mode, function) in MODES.into_iter().zip(functions) {
            let art = random_art(rng, mode, [8, 8], false);
            let sheet = Sheet::new(art.clone(), mode).unwrap();
            let (look, recolor) = random_look(rng, &sheet, &art, false);
            let (row, mut canvas) = (store.add_row(look).unwrap(), Canvas::new(8, 8));
            canvas.draw(&whole_picture(&art), &recolor, &Placing::at(0.0, 0.0));
            let fragment = fragment.replace("MODE", &format!("recolor_{mode}").replace('-', "_"));
            let fragment = [glsl::ENTRY, function, &fragment].concat();
            let program = link(gl, &[glsl::ROW, vertex].concat(), &fragment, &["corner"]);
            // SAFETY: current.
            unsafe {
                raw.use_program(Some(program));
                raw.uniform_1_i32(raw.get_uniform_location(program, "atlas").as_ref(), 1);
                raw.active_texture(glow::TEXTURE1);
                let atlas = renderer.atlas_texture().try_into().ok().map(glow::NativeTexture);
                raw.bind_texture(glow::TEXTURE_2D, atlas);
                raw.active_texture(glow::TEXTURE0);
                gl.texture(sheet.keyed_image());
                for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                    raw.tex_parameter_i32(glow::TEXTURE_2D, filter, glow::NEAREST as i32);
                }
            }
            for _growth in 0..2 {
                renderer.upload(&store).unwrap();
                let place =
                    [store.row_index(row).unwrap() as f32, 1.0 / renderer.atlas_height() as f32];
                // SAFETY: current.
                unsafe {
                    raw.uniform_2_f32_slice(
                        raw.get_uniform_location(program, "place").as_ref(),
                        &place,
                    )
                };
                let target = Target::new(gl, [8, 8], Format::Plain);
                host.draw();
                assert_eq!(canvas.compare(target.read().as_bytes(), 2), Ok(()), "{mode}");
                (0..70).for_each(|_| drop(store.add_row(Look::gradient(&[MAGENTA]).unwrap())));
            }
        }
    });
}

#[test]
fn a_store_outlives_its_context_and_serves_two_at_once() {
    on_every_profile(|gl| {
        let mut store = Store::new();
        let (sprites, objects) = sampler_of_everything(&mut store);
        let row = store.add_row(Look::gradient(&[RED]).unwrap()).unwrap();
        let batch = sprites.iter().copied().chain([sprites[3].row(row)]).collect();
        let draw = |gl: &Gl, renderer: &mut Renderer, store: &Store| {
            let target = Target::new(gl, [40, 16], Format::Plain);
            renderer.draw(store, &batch, &target.pass()).unwrap();
            renderer.draw_meshes(store, &objects, &target.pass()).unwrap();
            target.read()
        };
        let (lost, first) = gl.on_another(|gl| {
            let mut renderer = gl.renderer();
            let image = draw(gl, &mut renderer, &store);
            (renderer, image)
        });
        drop(lost);
        let [mut one, mut two] = [gl.renderer(), gl.renderer()];
        assert_eq!(
            [draw(gl, &mut one, &store), draw(gl, &mut two, &store)],
            [first.clone(), first.clone()]
        );
        store.set_look(row, Look::gradient(&[BLUE]).unwrap()).unwrap();
        let edited = draw(gl, &mut one, &store);
        assert!(edited != first && edited == draw(gl, &mut two, &store));
    });
}

#[test]
fn one_renderer_can_take_turns_with_two_stores() {
    on_every_profile(|gl| {
        let mut renderer = gl.renderer();
        let scenes = [RED, BLUE].map(|color| {
            let mut store = Store::new();
            let batch = Batch::from_iter([cover(&mut store, color, [1.0; 2])]);
            (store, batch, color)
        });
        for (store, batch, color) in scenes.iter().cycle().take(4) {
            assert_eq!(gl.draw_with(&mut renderer, store, batch, [1, 1]).0, strip(&[*color]));
        }
    });
}

#[test]
fn destroy_frees_every_object() {
    on_every_profile(|gl| {
        for restores in [true, false] {
            let mut store = Store::new();
            let (sprites, objects) = sampler_of_everything(&mut store);
            let target = Target::new(gl, [40, 16], Format::Plain);
            let mut renderer = gl.renderer_with(RendererOptions::new().restore_state(restores));
            renderer.draw(&store, &sprites.into_iter().collect(), &target.pass()).unwrap();
            renderer.draw_meshes(&store, &objects, &target.pass()).unwrap();
            assert!(spy::LIVE_OBJECTS.get() > 15);
            renderer.destroy();
            assert_eq!(spy::LIVE_OBJECTS.get(), 0);
        }
    });
}

#[test]
fn a_missing_or_old_context_is_named_with_what_is_needed() {
    thread_local!(static VERSION: std::cell::Cell<*const std::ffi::c_char> = const { std::cell::Cell::new(std::ptr::null()) });
    extern "system" fn get_string(_: u32) -> *const std::ffi::c_char {
        VERSION.get()
    }
    for (version, found) in [
        (None, "no current context"),
        (Some(c"1.4 Mesa 7.0"), "1.4 Mesa 7.0"),
        (Some(c"2.0.0 - Build 8.15"), "2.0.0"),
        (Some(c"OpenGL ES-CM 1.1"), "ES-CM 1.1"),
        (Some(c"3.3.0"), "without glActiveTexture"),
    ] {
        VERSION.set(version.map_or(std::ptr::null(), |version| version.as_ptr()));
        let load = |name: &std::ffi::CStr| {
            if name == c"glGetString" { get_string as _ } else { std::ptr::null() }
        };
        // SAFETY: the loader gives a function of the right signature, or null.
        assert_fails(unsafe { Renderer::new(load) }, &[found, "OpenGL 2.1"]);
    }
    on_profiles(&["gl33"], |gl| {
        let refused = std::thread::scope(|scope| {
            let address = gl.address(c"glGetString") as usize;
            // SAFETY: that is the driver's function, on a thread with no context.
            scope
                .spawn(move || unsafe { Renderer::new(|_| address as _) }.map(drop))
                .join()
                .unwrap()
        });
        assert_fails(refused, &["no current context"]);
    });
}

#[test]
fn everything_but_the_renderer_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let mut store = shared(Store::new());
    let batch = shared(Batch::from_iter([cover(&mut store, RED, [1.0; 2])]));
    on_profiles(&["gl33"], |gl| {
        // Only to move it there and back: it is used where its context is current.
        let mut renderer = std::thread::scope(|scope| {
            let renderer = gl.renderer();
            scope.spawn(|| renderer).join().unwrap()
        });
        assert_eq!(gl.draw_with(&mut renderer, &store, &batch, [1, 1]).0, strip(&[RED]));
    });
}
