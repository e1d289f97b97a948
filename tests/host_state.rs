//! The renderer as a guest: right pixels whatever state the host left, and that state put back.

#[path = "host_state/hostile.rs"]
mod hostile;
#[path = "host_state/snapshot.rs"]
mod snapshot;
mod support;

use glow::HasContext;
use hostile::Hostile;
use recolor_gl::mesh::Object;
use recolor_gl::{
    Batch, Color, Depth, Filter, Image, Look, Mode, Pass, Renderer, RendererOptions, Sheet, Sprite,
    Store,
};
use snapshot::Questions;
use support::host::Host;
use support::*;

const SIZE: [u32; 2] = [48, 16];

/// Shows its texture, but for a line that the pass cuts off.
const EFFECT: &str = "vec4 effect(vec4 color, vec2 texel, vec4 params) {
    return vec4(texture2D(effect_texture, params.xy).rgb, texel.y < 1.0 ? 0.25 : 1.0);
}";
const EFFECTS_COLOR: Color = Color::hex(0x135790);

/// The host's, of 2 x 1 texels each.
#[derive(Clone, Copy)]
struct Textures {
    /// Its own filter needs mipmaps that it lacks.
    art: u32,
    /// Its own filter is right, and a sampler object that is left on its unit would make it black.
    for_effect: u32,
}

impl Textures {
    fn new(gl: &Gl) -> Self {
        let for_effect = gl.texture(&strip(&[MAGENTA, EFFECTS_COLOR])).0.get();
        // SAFETY: current, and the texture is bound.
        unsafe {
            gl.raw.tex_parameter_i32(
                glow::TEXTURE_2D,
                glow::TEXTURE_MIN_FILTER,
                glow::NEAREST as i32,
            )
        };
        Self { art: gl.texture(&strip(&[RED, GREEN])).0.get(), for_effect }
    }
}

/// Every kind of GL work that the renderer does.
struct Work {
    store: Store,
    batch: Batch,
    objects: Vec<Object>,
    borrowed: recolor_gl::SheetId,
}

impl Work {
    fn new() -> Self {
        let mut store = Store::with_page_size(64).unwrap();
        let (mut sprites, objects) = sampler_of_everything(&mut store);
        // A page of its own, whose lines are not a multiple of 8 bytes long.
        let odd = Image::from_fn(63, 3, |x, y| numbered((x + y * 70) as usize)).unwrap();
        let odd = store.add_sheet(Sheet::new(odd, Mode::Plain).unwrap()).unwrap();
        let borrowed = store.add_host_sheet(2, 1, Mode::RedKey).unwrap();
        sprites.push(Sprite::new(odd.frame(0)).at([24.0, 9.0]).tint(gray(200)).flip_x(true));
        sprites.push(Sprite::new(borrowed.frame(0)).at([40.0, 0.0]).scale([4.0; 2]));
        // Hidden behind the mesh.
        sprites.push(sprites[0].at([16.0, 8.0]).z(0.75));
        // The gradient-mapped mesh alone, since each technique's shader takes time to build.
        Self { store, batch: sprites.into_iter().collect(), objects: objects[2..].into(), borrowed }
    }

    /// Calls `check` after each call that touches GL.
    fn run(mut self, gl: &Gl, options: RendererOptions, textures: Textures, check: impl Fn(&str)) {
        let whole = [0, 0, SIZE[0] as i32, SIZE[1] as i32];
        let pass = Pass::pixels(SIZE[0] as f32, SIZE[1] as f32).viewport(whole).scissor(whole);
        // Only without a vertex array of ours does the number of attributes touch the host.
        let uses_all_attributes = gl.version().0 < 3;
        let mut renderer = gl.renderer_with(options);
        check("new");
        renderer.attach_texture(&self.store, self.borrowed, textures.art).unwrap();
        renderer.upload(&self.store).unwrap();
        check("upload");
        let row = self.store.add_row(Look::gradient(&[GREEN, BLUE]).unwrap()).unwrap();
        let objects = [self.objects[0].row(row)];
        renderer.draw_meshes(&self.store, &objects, &pass.clear(Color::hex(0x204060))).unwrap();
        check("draw_meshes");
        let report = renderer.draw(&self.store, &self.batch, &pass.depth(Depth::Test)).unwrap();
        assert_eq!(report.first_skipped, None);
        check("draw");
        let opaque =
            Batch::from_iter([self.batch.sprites()[5].tint(Color::WHITE).at([30.0, 12.0])]);
        assert!(
            renderer
                .draw(&self.store, &opaque, &pass.front_to_back(true))
                .unwrap()
                .is_front_to_back
        );
        if uses_all_attributes {
            renderer
                .draw(
                    &self.store,
                    &opaque,
                    &pass.filter(Filter::Linear).multiply(true).flip_y(true),
                )
                .unwrap();
        }
        check("other passes");
        let effect = renderer.add_effect(&mut self.store, EFFECT).unwrap();
        check("add_effect");
        let noise = self.store.add_host_sheet(2, 1, Mode::Plain).unwrap();
        renderer.attach_texture(&self.store, noise, textures.for_effect).unwrap();
        let skewed = opaque.sprites()[0].at([0.0, 13.0]).axes([0.1, 0.0, 0.0], [1.0, 1.0, 0.0]);
        let skewed = Batch::from_iter([skewed.params([0.75, 0.5, 0.0, 0.0])]);
        let with_effect = pass.effect(effect).effect_texture(noise).alpha_cutoff(0.5);
        renderer.draw(&self.store, &skewed, &with_effect).unwrap();
        check("an effect");
        assert!(renderer.draw_range(&self.store, &self.batch, 0..99, &pass).is_err());
        assert!(renderer.attach_texture(&self.store, self.borrowed, 9999).is_err());
        check("errors");
        renderer.destroy();
        check("destroy");
    }
}

/// Does the work on a fresh context with these items set, and returns its pixels.
fn as_guest(gl: &Gl, questions: &Questions, items: &[&Hostile], restores: bool) -> Image {
    let names: Vec<_> = items.iter().map(|item| item.name).collect();
    gl.on_another(|gl| {
        let textures = Textures::new(gl);
        let [before, ours, after] =
            [(); 3].map(|()| Target::new(gl, SIZE, Target::finest_format(gl)));
        let host = Host::new(gl);
        let clean = questions.ask(gl);
        items.iter().for_each(|item| (item.set)(gl));
        assert_eq!(gl.take_errors(), [""; 0], "setting {names:?}");
        assert!(items.is_empty() || questions.ask(gl) != clean, "{names:?} changed nothing");

        before.bind();
        host.draw();
        // Some hostile values are errors for the host's own draw.
        gl.take_errors();
        ours.bind();
        let left = questions.ask(gl);
        Work::new().run(gl, RendererOptions::new().restore_state(restores), textures, |call| {
            assert_eq!(gl.take_errors(), [""; 0], "{call} with {names:?}");
            if restores {
                assert_eq!(questions.ask(gl).differences(&left), [""; 0], "{call} with {names:?}");
            }
        });
        if restores {
            after.bind();
            host.draw();
            gl.take_errors();
        }
        hostile::allow_reading(gl);
        assert!(!restores || before.read() == after.read(), "the host's next draw with {names:?}");
        assert!(!items.is_empty() || before.read().colors().len() > 4, "the host drew nothing");
        ours.read()
    })
}

fn questions_and_clean_pixels(gl: &Gl) -> (Questions, Image) {
    let questions = gl.on_another(|gl| {
        Host::new(gl);
        Questions::for_context(gl)
    });
    let clean = as_guest(gl, &questions, &[], true);
    assert!(clean.colors().len() > 100 && clean.colors().contains(&EFFECTS_COLOR));
    (questions, clean)
}

#[test]
fn each_item_of_state_is_survived_and_restored() {
    // Each kind of context once, since its state is the same on both rasterizers. softpipe makes contexts
    // faster, and only llvmpipe multisamples. The next test has the other four profiles too.
    let profiles = [
        "gl21-softpipe",
        "gl21-extended",
        "gl31",
        "gl32",
        "gl33",
        "gl45",
        "es2-softpipe",
        "es2-extended",
        "es3",
    ];
    on_profiles(&profiles, |gl| {
        let (questions, clean) = questions_and_clean_pixels(gl);
        for item in hostile::items(gl) {
            assert!(as_guest(gl, &questions, &[&item], true) == clean, "pixels with {}", item.name);
        }
    });
}

#[test]
fn so_are_random_combinations() {
    on_every_profile(|gl| {
        let (questions, clean) = questions_and_clean_pixels(gl);
        let (items, mut rng) = (hostile::items(gl), fastrand::Rng::with_seed(8));
        for round in 0..8 {
            let chosen: Vec<_> = items.iter().filter(|_| round < 2 || rng.bool()).collect();
            // The mode that restores nothing must still set everything.
            assert!(as_guest(gl, &questions, &chosen, round % 4 != 0) == clean, "round {round}");
        }
    });
}

#[test]
fn a_shader_that_fails_leaves_the_host_and_the_renderer_intact() {
    on_every_profile(|gl| {
        let (mut store, target) = (Store::new(), Target::new(gl, [1, 1], Format::Plain));
        let sheet = store.add_sheet(sheet_of(&[RED], Mode::Indexed)).unwrap();
        let batch = Batch::from_iter([Sprite::new(sheet.frame(0))]);
        Host::new(gl);
        let questions = Questions::for_context(gl);
        let (left, mut renderer) = (questions.ask(gl), gl.renderer());

        spy::EDIT_SHADER.set(Some(|source| source + "nonsense"));
        assert_fails(renderer.draw(&store, &batch, &target.pass()), &["shader"]);
        // The compiler's own words go to the debug log.
        assert!(gl.take_errors().iter().all(|error| !error.starts_with("GL error")));
        assert_eq!(questions.ask(gl).differences(&left), [""; 0]);

        spy::EDIT_SHADER.set(None);
        renderer.draw(&store, &batch, &target.pass()).unwrap();
        assert_eq!(target.read(), strip(&[RED]));
    });
}

#[test]
fn the_hosts_pending_error_is_still_there_afterwards() {
    on_every_profile(|gl| {
        let textures = Textures::new(gl);
        let _target = Target::new(gl, SIZE, Format::Plain);
        // SAFETY: current.
        unsafe { gl.raw.enable(0xdead) };
        Work::new().run(gl, RendererOptions::new(), textures, |_| {});
        assert_eq!(gl.take_errors()[0], format!("GL error {:#x}", glow::INVALID_ENUM));
    });
}

#[test]
fn a_program_that_owns_its_context_is_spared_the_queries() {
    on_every_profile(|gl| {
        let Work { store, mut batch, objects, .. } = Work::new();
        let target = Target::new(gl, SIZE, Format::Plain);
        let pass = target.pass().viewport([0, 0, SIZE[0] as i32, SIZE[1] as i32]);
        let mut steady_frame_of = |mut renderer: Renderer| {
            let mut counts = spy::Counts::default();
            for _ in 0..2 {
                batch.sprites_mut().reverse();
                renderer.draw_meshes(&store, &objects, &pass).unwrap();
                renderer.draw(&store, &batch, &pass).unwrap();
                counts = spy::take_counts();
            }
            counts.integer_queries + counts.storage_queries
        };
        let owner = steady_frame_of(gl.renderer_with(RendererOptions::new().restore_state(false)));
        // On ES each draw may ask which buffer it draws to, to learn whether that is sRGB.
        assert!(owner <= if gl.is_es() { 2 } else { 0 }, "{owner} queries");
        assert!(steady_frame_of(gl.renderer()) > 20);
    });
}
