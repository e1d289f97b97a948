//! Scales under 1/4, where a pixel covers more texels than it reads.

use fastrand::Rng;
use recolor_gl::{Batch, Color, Filter, Image, Mode, Renderer, Sheet, Sprite, Store, files};

use super::support::model::{Placing, Recolor, shade};
use super::support::*;
use super::{assert_same, filtered};

const PROFILES: &[&str] = &["gl33", "es3"];
const SCALES: [f32; 4] = [0.15, 0.1, 0.05, 1.0 / 32.0];

/// A frame as it should be drawn, premultiplied.
struct Truth {
    size: [u32; 2],
    texels: Vec<[f64; 4]>,
}

impl Truth {
    fn new(image: &Image, recolor: &Recolor) -> Self {
        let shaded = |&texel: &Color| shade(texel.into(), recolor, &Placing::at(0.0, 0.0));
        let texels = image.pixels().iter().map(shaded).collect();
        Self { size: [image.width(), image.height()], texels }
    }

    /// The exact mean over each pixel of a square target, with the frame's corner at `at`.
    fn means(&self, at: [f32; 2], scale: f32, side: u32) -> Vec<[f64; 4]> {
        // The one or two pixels that a texel lies in, each with its length there.
        let overlaps = |texel: u32, start: f32| {
            let low = f64::from(start) + f64::from(texel) * f64::from(scale);
            let first = (low.floor() + 1.0 - low).min(scale.into());
            [(low as usize, first), (low as usize + 1, f64::from(scale) - first)]
        };
        let mut means = vec![[0.0; 4]; side.pow(2) as usize];
        let [width, _] = self.size;
        for (index, texel) in (0..).zip(&self.texels).filter(|(_, texel)| texel[3] > 0.0) {
            for (y, height) in overlaps(index / width, at[1]) {
                for (x, width) in overlaps(index % width, at[0]) {
                    for (mean, value) in means[y * side as usize + x].iter_mut().zip(texel) {
                        *mean += value * 255.0 * width * height;
                    }
                }
            }
        }
        means
    }

    /// The filter's error over nearest's, summed over a few places within a pixel.
    fn error_share(&self, scene: &mut Scene, sprite: Sprite, scale: f32, filter: Filter) -> f64 {
        let [width, height] = self.size;
        let side = (width.max(height) as f32 * scale) as u32 + 5;
        let mut errors = [0.0; 2];
        for at in [[1.13, 1.71], [1.46, 1.04], [1.79, 1.37]] {
            let means = self.means(at, scale, side);
            for (error, filter) in errors.iter_mut().zip([Filter::Nearest, filter]) {
                let image = scene.draw([sprite.at(at).scale([scale; 2])], side, filter);
                for (&found, mean) in image.as_bytes().iter().zip(means.as_flattened()) {
                    *error += (f64::from(found) - mean.round()).abs();
                }
            }
        }
        let [nearest, filtered] = errors;
        filtered / nearest
    }
}

struct Scene<'a> {
    gl: &'a Gl,
    store: Store,
    renderer: Renderer,
}

impl<'a> Scene<'a> {
    fn new(gl: &'a Gl) -> Self {
        Self { gl, store: Store::new(), renderer: gl.renderer() }
    }

    fn add(&mut self, image: &Image, mode: Mode) -> Sprite {
        let sheet = Sheet::new(image.clone(), mode).unwrap();
        Sprite::new(self.store.add_sheet(sheet).unwrap().frame(0))
    }

    fn draw(
        &mut self,
        sprites: impl IntoIterator<Item = Sprite>,
        side: u32,
        filter: Filter,
    ) -> Image {
        filtered(self.gl, &mut self.renderer, &self.store, sprites, [side; 2], filter)
    }
}

/// Random texels in blocks of a few sizes, within a transparent margin.
fn blotches(rng: &mut Rng, mode: Mode) -> Image {
    let noise = random_art(rng, mode, [64, 64], false);
    let pixel = |x: u32, y: u32| {
        let block = 1 + y / 40 * 3;
        let is_inside = (2..158).contains(&x) && (2..158).contains(&y);
        if is_inside { noise.pixel(x / block % 64, y / block % 64).unwrap() } else { CLEAR }
    };
    Image::from_fn(160, 160, pixel).unwrap()
}

#[test]
fn filters_hold_far_away_in_every_mode() {
    on_profiles(PROFILES, |gl| {
        let mut scene = Scene::new(gl);
        let rng = &mut Rng::with_seed(3);
        // The modes are alike to the filter, and each shader takes time to build.
        let modes = if gl.is_es() { &MODES[..1] } else { &MODES[..] };
        for &mode in modes {
            let image = blotches(rng, mode);
            let sprite = scene.add(&image, mode);
            let sheet = scene.store.sheet(sprite.get_frame().sheet()).unwrap();
            let (look, recolor) = random_look(rng, sheet, &image, false);
            let sprite = sprite.row(scene.store.add_row(look).unwrap());
            let truth = Truth::new(&image, &recolor);
            for (scale, filter) in
                SCALES.into_iter().zip([Filter::Smooth, Filter::Linear].repeat(2))
            {
                let share = truth.error_share(&mut scene, sprite, scale, filter);
                println!("{} {mode} at {scale}: {share:.3}", gl.profile);
                assert!(share <= 1.0 / 3.0, "{mode} at {scale}: {share}");
            }
        }
    });
}

#[test]
fn a_unit_keeps_its_weight_as_the_camera_pans() {
    on_profiles(PROFILES, |gl| {
        let mut scene = Scene::new(gl);
        // Its feet stand on the frame's border.
        let is_unit = |x, y| (6..26).contains(&x) && y >= 3 && (y < 24 || x % 8 < 3);
        let unit = Image::from_fn(32, 32, |x, y| if is_unit(x, y) { RED } else { CLEAR }).unwrap();
        let texels = unit.pixels().iter().filter(|&&pixel| pixel == RED).count();
        let sprite = scene.add(&unit, Mode::Indexed);
        for scale in SCALES {
            let wanted = texels as f32 * scale * scale;
            let mut weights = Vec::new();
            for step in 0..16u8 {
                let at = [2.0 + f32::from(step) * 0.19, 2.0 + f32::from(step) / 16.0];
                let image = scene.draw([sprite.at(at).scale([scale; 2])], 12, Filter::Smooth);
                weights.push(
                    image.pixels().iter().map(|pixel| f32::from(pixel.a) / 255.0).sum::<f32>(),
                );
            }
            for weight in &weights {
                assert!((weight / weights[0] - 1.0).abs() < 0.03, "at {scale}: {weights:?}");
                assert!((weight / wanted - 1.0).abs() < 0.12, "at {scale}: {weight} of {wanted}");
            }
        }
    });
}

#[test]
fn far_tiles_open_no_seam_and_their_edges_do_not_take_over() {
    on_profiles(PROFILES, |gl| {
        let mut scene = Scene::new(gl);
        // A grid line along two edges, and other frames all around.
        let pixel = |x, y| match (x / 32, y / 32) {
            (1, 1) if x == 32 || y == 32 => Color::BLACK,
            (1, 1) => GREEN,
            _ => MAGENTA,
        };
        let sheet = Sheet::new(Image::from_fn(96, 96, pixel).unwrap(), Mode::Indexed).unwrap();
        let tile = scene.store.add_sheet(sheet.grid(32, 32).unwrap()).unwrap().frame(4);
        for scale in [0.21, 0.15, 0.1, 0.05, 0.02] {
            let place = |number: u16| {
                let at =
                    [number % 20, number / 20].map(|cell| f32::from(cell) * 32.0 * scale - 0.3);
                Sprite::new(tile).at(at).scale([scale; 2]).tint(Color::WHITE.with_alpha(128))
            };
            let image = scene.draw((0..400).map(place), 12, Filter::Smooth);
            for pixel in image.pixels() {
                assert!(pixel.a.abs_diff(128) <= 1 && pixel.r == 0, "at {scale}: {pixel}");
            }
            let green = image.pixels().iter().map(|pixel| u32::from(pixel.g)).sum::<u32>() / 144;
            // The exact mean is 120.
            assert!(green >= 112, "at {scale}: {green}");

            // Rotated and multisampled, where a pixel's center can lie outside its tile.
            let (sin, cos) = 0.5f32.sin_cos();
            let rotated = |number: u16| {
                let [x, y] =
                    [number % 30, number / 30].map(|cell| (f32::from(cell) - 15.0) * 32.0 * scale);
                let at = [x * cos - y * sin + 6.0, x * sin + y * cos + 6.0];
                Sprite::new(tile).at(at).scale([scale; 2]).rotation(0.5)
            };
            let target = Target::new(gl, [12, 12], Format::Multisampled);
            let pass = target.pass().filter(Filter::Smooth);
            scene.renderer.draw(&scene.store, &(0..900).map(rotated).collect(), &pass).unwrap();
            for pixel in target.read().pixels() {
                assert!(pixel.a >= 254 && pixel.r == 0, "rotated at {scale}: {pixel}");
            }
        }
    });
}

#[test]
fn no_jump_shows_as_the_scale_changes() {
    on_profiles(&["gl33"], |gl| {
        let mut scene = Scene::new(gl);
        let image = blotches(&mut Rng::with_seed(1), Mode::Indexed);
        let sprite = scene.add(&image, Mode::Indexed).at([1.3, 1.6]);
        // Where the shader or the grid changes, along both axes and along one. A pixel is taken a little short.
        for texels in [4.0, 8.0 / 0.996, 16.0 / 0.996, 32.0 / 0.996] {
            for stretch in [1.0, 1.9] {
                let [before, after] = [0.9985, 1.0015].map(|nudge: f32| {
                    let scale = nudge / texels;
                    scene.draw([sprite.scale([scale, scale * stretch])], 6, Filter::Smooth)
                });
                assert!(before.colors().len() > 9);
                assert_same(&before, &after, 5);
            }
        }
    });
}

#[test]
fn far_art_follows_its_row_and_takes_no_upload_or_memory() {
    on_profiles(PROFILES, |gl| {
        let mut scene = Scene::new(gl);
        let checkers = Image::from_fn(256, 256, |x, y| [RED, BLUE][(x + y) as usize % 2]).unwrap();
        let sprite = scene.add(&checkers, Mode::Indexed);
        let Scene { mut store, mut renderer, .. } = scene;
        let look = store.sheet(sprite.get_frame().sheet()).unwrap().look();
        let row = store.add_row(look).unwrap();
        let batch = Batch::from_iter([sprite.row(row)]);
        let mut draw = |store: &Store, scale: f32| {
            let target = Target::new(gl, [4, 4], Format::Plain);
            let pass = recolor_gl::Pass::view([0.0, 0.0, 4.0 / scale, 4.0 / scale]);
            let report = renderer.draw(store, &batch, &pass.filter(Filter::Smooth)).unwrap();
            (target.read(), report.texture_bytes, renderer.video_memory())
        };
        let (_, _, near_memory) = draw(&store, 0.25);
        let sources = spy::SHADER_SOURCES.take().concat();
        assert!(sources.contains("#define SHRINKS") && !sources.contains("#define FAR"));

        let (image, bytes, memory) = draw(&store, 0.1);
        assert_same(&image, &solid(4, 4, Color::rgb(128, 0, 128)), 20);
        assert_eq!((bytes, memory), (0, near_memory));
        store.edit_look(row, |look| look.swap(RED, GREEN)).unwrap();
        let (image, bytes, _) = draw(&store, 0.1);
        assert_same(&image, &solid(4, 4, Color::rgb(0, 128, 128)), 20);
        assert_eq!(bytes, 1024, "only the row");
    });
}

#[test]
fn an_effect_may_use_the_far_filters_names() {
    const EFFECT: &str = "const float FADE_FROM = 0.5;
        vec4 grown(vec2 size, vec4 color) { return color.gbra; }
        vec4 effect(vec4 color, vec2 texel, vec4 params) { return grown(texel * FADE_FROM, color); }";
    on_profiles(&["gl33", "es3"], |gl| {
        let mut scene = Scene::new(gl);
        let sprite = scene.add(&solid(40, 40, RED), Mode::Indexed).scale([0.1; 2]);
        let effect = scene.renderer.add_effect(&mut scene.store, EFFECT).unwrap();
        let target = Target::new(gl, [2, 2], Format::Plain);
        let pass = target.pass().filter(Filter::Smooth).effect(effect);
        scene.renderer.draw(&scene.store, &Batch::from_iter([sprite]), &pass).unwrap();
        assert_eq!(target.read(), solid(2, 2, BLUE));
    });
}

/// ANGLE on Direct3D unrolls a loop in which a lookup takes derivatives.
#[test]
fn the_filters_that_loop_take_no_derivatives() {
    on_profiles(&["gl33", "es3"], |gl| {
        spy::EDIT_SHADER.set(Some(|source| source.replace("texture(", "undeclared(")));
        let mut scene = Scene::new(gl);
        let sprite = scene.add(&solid(40, 40, RED), Mode::Indexed);
        for scale in [0.5, 0.1] {
            assert_eq!(scene.draw([sprite.scale([scale; 2])], 2, Filter::Smooth), solid(2, 2, RED));
        }
        let sources = spy::SHADER_SOURCES.take().concat();
        assert!(!sources.contains("#define SAMPLE texture\n"));
    });
}

#[test]
#[ignore = "needs RECOLOR_CORPUS"]
fn real_frames_hold_far_away() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("RECOLOR_CORPUS").expect("set RECOLOR_CORPUS"));
    on_profiles(&["gl33"], |gl| {
        let mut scene = Scene::new(gl);
        let mut worst: f64 = 0.0;
        for (name, [width, height]) in [
            ("sprites/caveman_a.png", [97, 71]),
            ("sprites/classic_hero.png", [128, 112]),
            ("sprites/antifarea_18x20.png", [216, 160]),
            ("lpc/body.png", [64, 64]),
            ("soft/adventurer_tilesheet.png", [80, 110]),
            ("soft/spritesheet_spaceships.png", [400, 400]),
            ("painted/captain-0.png", [500, 500]),
            ("painted/atlanteans-headquarters.png", [500, 500]),
            ("painted/barbarians-carrier.png", [500, 500]),
        ] {
            let whole = files::load_image(folder.join(name)).unwrap();
            let frame =
                Image::from_fn(width, height, |x, y| whole.pixel(x, y).unwrap_or(CLEAR)).unwrap();
            let sprite = scene.add(&frame, Mode::Plain);
            let truth = Truth::new(&frame, &Recolor::Plain);
            let shares =
                SCALES.map(|scale| truth.error_share(&mut scene, sprite, scale, Filter::Smooth));
            println!("{name}: {shares:.2?}");
            worst = shares.into_iter().fold(worst, f64::max);
        }
        assert!(worst <= 1.0 / 3.0, "{worst}");
    });
}
