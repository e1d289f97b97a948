//! The recipes of `docs/effects.md` draw its pictures, and `recolor render` takes an effect.
//!
//! `UPDATE_PICTURES=1` rewrites the pictures.

use glow::HasContext;
use recolor_gl::{Batch, Color, Image, Mode, Sheet, Sprite, Store, files};

use crate::PROFILES;
use crate::support::command::Folder;
use crate::support::*;

const CELL: [u32; 2] = [32, 48];
const ZOOM: u32 = 3;
const STAGES: [f32; 4] = [0.2, 0.4, 0.6, 0.8];

struct Recipe {
    picture: &'static str,
    source: &'static str,
}

/// Each block of GLSL, with the picture above it.
fn recipes() -> Vec<Recipe> {
    let mut recipes = Vec::new();
    let mut rest = include_str!("../../docs/effects.md");
    while let Some((before, block)) = rest.split_once("```glsl") {
        let (_, link) = before.rsplit_once("![](").unwrap();
        let (picture, _) = link.split_once(')').unwrap();
        let (source, after) = block.split_once("```").unwrap();
        recipes.push(Recipe { picture, source });
        rest = after;
    }
    recipes
}

/// The cape, body, trousers, armor and helmet of the `creator` example.
fn knight(file: &str) -> Image {
    let cells = files::load_image(format!("examples/assets/{file}")).unwrap();
    let [width, height] = CELL;
    let layer = |cell: u32| {
        let image = Image::from_fn(width, height, |x, y| cells.pixel(cell * width + x, y).unwrap());
        ("knight", image.unwrap())
    };
    Image::from_layers([0, 2, 3, 6, 10].map(layer)).unwrap()
}

#[test]
fn the_recipes_draw_their_pictures() {
    assert_eq!(recipes().len(), 5);
    on_profiles(PROFILES, |gl| {
        let [width, height] = CELL;
        let mut store = Store::new();
        let mut renderer = gl.renderer();
        let art = store.add_sheet(Sheet::new(knight("doll.png"), Mode::Indexed).unwrap()).unwrap();
        let normals = store.add_host_sheet(width, height, Mode::Plain).unwrap();
        let texture = gl.texture(&knight("doll-normals.png"));
        for (setting, value) in [
            (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ] {
            // SAFETY: the context is current, and the texture is still bound.
            unsafe { gl.raw.tex_parameter_i32(glow::TEXTURE_2D, setting, value as i32) };
        }
        renderer.attach_texture(&store, normals, texture.0.get()).unwrap();

        let sprite = |(place, stage): (u32, f32)| {
            let sprite = Sprite::new(art.frame(0)).params([stage, 0.0, 0.0, 0.0]);
            sprite.scale([ZOOM as f32; 2]).at([(place * width * ZOOM) as f32, 6.0])
        };
        let batch: Batch = (0..).zip(STAGES).map(sprite).collect();
        let light = [192.0, 30.0, 60.0, 0.0];
        for Recipe { picture, source } in recipes() {
            let target = Target::new(gl, [4 * width * ZOOM, height * ZOOM + 12], Format::Plain);
            let pass = target.pass().clear(Color::hex(0x2c2840));
            let pass = pass.effect(renderer.add_effect(&mut store, source).unwrap());
            let pass = pass.effect_texture(normals).effect_values([light; 4]);
            renderer.draw(&store, &batch, &pass).unwrap();
            let drawn = target.read();
            let path = format!("docs/{picture}");
            if std::env::var_os("UPDATE_PICTURES").is_some() {
                files::save_png(&path, &drawn).unwrap();
            }
            // A driver's rounding may put a few texels of noise on the other side of a threshold.
            let wrong = share_wrong(&drawn, &files::load_image(&path).unwrap());
            assert!(wrong < 0.005, "{picture}: {wrong}");
        }
    });
}

#[test]
fn the_command_runs_an_effect_on_the_whole_image_across_its_tiles() {
    let source = "\u{feff}// Saved on Windows.\r\nvec4 effect(vec4 color, vec2 texel, vec4 params) {\r\n\
        \treturn vec4(texel.x / effect_frame_size.x, effect_world.x * params.y, color.b + params.x, 1.0);\r\n}\r\n";
    let folder = Folder::with(&solid(1250, 2, RED));
    folder.write("e.glsl", source.as_bytes());
    let flags = "--swap ff0000=0000ff --scale 2 --effect e.glsl --params -0.2,0.0004";
    let drawn = folder.image(&format!("render in.png {flags}"));
    assert_eq!([drawn.width(), drawn.height()], [2500, 4]);
    for x in 0..2500 {
        let along = ((f64::from(x) + 0.5) / 2500.0 * 255.0).round() as u8;
        assert_near(drawn.pixel(x, 3).unwrap(), Color::rgb(along, along, 204), 1);
    }
}

#[test]
fn the_command_names_what_is_wrong_with_an_effect_and_writes_nothing() {
    let folder = Folder::with(&strip(&[RED]));
    let good = "vec4 effect(vec4 color, vec2 texel, vec4 params) {\n\n    return color;\n}\n";
    folder.write("good.glsl", good.as_bytes());
    folder.write("typo.glsl", good.replace("return color", "return colour").as_bytes());
    folder.write("empty.glsl", b"");
    folder.write("huge.glsl", &vec![b' '; (1 << 20) + 1]);
    for (flags, code, words) in [
        ("--effect typo.glsl -o out.png", 1, &["typo.glsl", ":3", "colour"][..]),
        ("--effect empty.glsl -o out.png", 1, &["empty.glsl", "effect"]),
        ("--effect in.png -o out.png", 1, &["in.png", "effect"]),
        ("--effect absent.glsl -o out.png", 1, &["absent.glsl"]),
        ("--effect huge.glsl -o out.png", 1, &["huge.glsl", "1 MiB"]),
        ("--effect good.glsl -o good.glsl", 1, &["good.glsl"]),
        ("--effect good.glsl -o out.GIF", 1, &["out.GIF", ".png"]),
        ("--params 1,2,3,4 -o out.png", 2, &["--effect"]),
        ("--effect good.glsl --params 1,2,3,4,5 -o out.png", 2, &["four numbers"]),
        ("--effect good.glsl --params 1,nan -o out.png", 2, &["four numbers"]),
    ] {
        let outcome = folder.run(&format!("render in.png {flags}"));
        assert_eq!(outcome.code, Some(code), "{flags}: {}", outcome.errors);
        assert!(words.iter().all(|word| outcome.errors.contains(word)), "{}", outcome.errors);
        assert!(!folder.path("out.png").exists());
    }
    assert_eq!(std::fs::read_to_string(folder.path("good.glsl")).unwrap(), good);
}
