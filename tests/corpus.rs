//! Real art, from the folder that `RECOLOR_CORPUS` names. It is not part of this repository.

mod support;

use std::path::{Path, PathBuf};

use recolor_gl::{Color, Image, Mode, Sheet, Sprite, Store, files};
use support::command::Folder;
use support::*;

fn path(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("RECOLOR_CORPUS").expect("set RECOLOR_CORPUS"))
        .join(name)
        .canonicalize()
        .unwrap()
}

fn listed(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The pixels by the `image` crate's own route, which keeps no indices. GIFs go through Pillow.
fn reference(path: &Path) -> Image {
    let bytes = if path.extension().is_some_and(|extension| extension == "gif") {
        let script = "
import sys
from PIL import Image, ImageSequence
gif = Image.open(sys.argv[1])
sheet = Image.new('RGBA', (gif.width * gif.n_frames, gif.height))
for number, frame in enumerate(ImageSequence.Iterator(gif)):
    sheet.paste(frame.convert('RGBA'), (number * gif.width, 0))
sheet.save(sys.stdout.buffer, 'PNG')";
        std::process::Command::new("/usr/bin/python3")
            .args(["-c", script])
            .arg(path)
            .output()
            .unwrap()
            .stdout
    } else {
        std::fs::read(path).unwrap()
    };
    let image = image::load_from_memory(&bytes).unwrap().into_rgba8();
    Image::new(image.width(), image.height(), image.into_raw()).unwrap()
}

/// Opaque pixels exactly, and the others within 2 once premultiplied.
fn is_drawn_as(premultiplied_found: &Image, wanted: &Image) -> bool {
    let wanted = premultiplied(wanted);
    let is_right =
        |(&a, &b): (&Color, &Color)| distance(a, b) <= if matches!(b.a, 0 | 255) { 0 } else { 2 };
    premultiplied_found.width() == wanted.width()
        && premultiplied_found.pixels().iter().zip(wanted.pixels()).all(is_right)
}

#[test]
#[ignore = "needs the corpus"]
fn the_command_recolors_every_sheet_exactly() {
    on_profiles(&["gl21", "gl33", "es2", "es3"], |gl| {
        let (folder, sheets) = (Folder::with(&strip(&[RED])), listed("sprites"));
        assert!(sheets.len() >= 13);
        for sheet in sheets {
            let art = reference(&sheet);
            let inverse = |color: Color| Color::rgba(!color.g, !color.b, !color.r, color.a);
            let swaps: String = art
                .colors()
                .iter()
                .map(|&color| format!(" --swap {color}={}", inverse(color)))
                .collect();
            folder.write("art", &std::fs::read(&sheet).unwrap());
            let drawn = folder.image(&format!("render art --gl {}{swaps}", gl.profile));
            let wanted =
                Image::from_fn(art.width(), art.height(), |x, y| inverse(art.pixel(x, y).unwrap()))
                    .unwrap();
            assert!(is_drawn_as(&premultiplied(&drawn), &wanted), "{sheet:?}");
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn every_image_of_pngsuite_draws_right() {
    on_profiles(&["gl21", "es3"], |gl| {
        let (mut renderer, mut drawn) = (gl.renderer(), 0);
        for file in listed("pngsuite")
            .iter()
            .filter(|file| file.extension().is_some_and(|extension| extension == "png"))
        {
            let wanted = reference(file);
            for mode in [Mode::Plain, Mode::Indexed] {
                let sheet = Sheet::new(files::load_image(file).unwrap(), mode);
                if mode == Mode::Indexed && wanted.colors().len() > 256 {
                    assert_fails(sheet, &[&format!("{} colors", wanted.colors().len())]);
                    continue;
                }
                let mut store = Store::new();
                let batch = [Sprite::new(store.add_sheet(sheet.unwrap()).unwrap().frame(0))]
                    .into_iter()
                    .collect();
                let image = gl
                    .draw_with(&mut renderer, &store, &batch, [wanted.width(), wanted.height()])
                    .0;
                assert!(is_drawn_as(&image, &wanted), "{file:?} in {mode} mode");
                drawn += 1;
            }
        }
        assert!(drawn > 250);
    });
}

#[test]
#[ignore = "needs the corpus"]
fn one_bitmap_takes_the_color_table_of_another() {
    let folder = Folder::with(&strip(&[RED]));
    for name in ["cavegirl.bmp", "cavegirl_green.bmp"] {
        folder.write(name, &std::fs::read(path("sprites").join(name)).unwrap());
    }
    assert!(
        folder.image("render cavegirl.bmp --palette cavegirl_green.bmp")
            == reference(&path("sprites/cavegirl_green.bmp"))
    );
}

#[test]
#[ignore = "needs the corpus"]
fn palettes_agree_across_formats() {
    let load = |name: &str| files::load_palette(path("palettes").join(name)).unwrap();
    let db32 = load("db32.gpl");
    assert_eq!((db32.len(), db32[1]), (32, Color::hex(0x222034)));
    assert_eq!(load("db32.jasc.pal")[..32], db32);
    assert_eq!(load("db32.act"), db32);
    assert_eq!(
        ["arne16.jasc.pal", "db16-comments.gpl", "pal16Trans.act", "pal256.act"]
            .map(|name| load(name).len()),
        [16, 16, 16, 256]
    );
    assert_eq!(load("pal16Trans.act").iter().filter(|color| color.a == 0).count(), 1);
    assert!(listed("palettes").iter().all(|file| files::load_palette(file).unwrap().len() > 1));
}

#[test]
#[ignore = "needs the corpus"]
fn swap_tables_give_a_look_for_each_variant() {
    for (art, name, count) in
        [("Orb.png", "OrbRecolor.png", 1), ("GrayscaleOrb.png", "OrbAnimation.png", 6)]
    {
        let orb = files::load_sheet(path("sprites").join(art)).unwrap();
        let table = files::load_image(path("sprites").join(name)).unwrap();
        let looks = orb.look().variants(&table).unwrap();
        assert_eq!(looks.len(), count);
        for (look, y) in looks.iter().zip(1..) {
            let colors = orb.recolored(look).unwrap().colors();
            assert!(
                (0..table.width()).all(|x| colors.contains(&table.pixel(x, y).unwrap())),
                "{name}, row {y}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn frame_lists_cut_their_sheets() {
    for file in listed("frames").iter().filter(|file| file.extension().unwrap() == "json") {
        let json: serde_json::Value =
            serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        let count = |value: &serde_json::Value| {
            value.as_array().map(Vec::len).or(value.as_object().map(|map| map.len())).unwrap_or(0)
        };
        // One list comes without its image.
        let side = |name: &str| json["meta"]["size"][name].as_u64().unwrap() as u32;
        let image = files::load_image(file.with_extension("png"))
            .unwrap_or_else(|_| solid(side("w"), side("h"), RED));
        let sheet = files::load_frame_list(file)
            .unwrap()
            .apply(Sheet::new(image, Mode::Indexed).unwrap())
            .unwrap();
        assert_eq!(
            (sheet.frames().len(), sheet.clips().count()),
            (count(&json["frames"]), count(&json["meta"]["frameTags"])),
            "{file:?}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn models_have_their_parts() {
    let baked = |name: &str| files::load_mesh(path("meshes").join(name)).map(|mesh| mesh.bake());
    let names = [
        "kenney/character.glb",
        "kenney/platform.glb",
        "kaykit/Barrel_A.obj",
        "kaykit/Barrel_A.gltf",
    ];
    assert_eq!(names.map(|name| baked(name).unwrap().parts().len()), [4, 3, 15, 15]);
    assert_eq!(
        baked(names[0]).unwrap().colors().iter().collect::<std::collections::HashSet<_>>().len(),
        44
    );
    assert_fails(baked("quaternius/Rover_2-draco.glb"), &["Rover_2-draco.glb", "Draco"]);
}

#[test]
#[ignore = "needs the corpus"]
fn baked_colors_match_the_texture_at_each_triangles_center() {
    // Drawn without a row, a gradient-mapped mesh shows its texture; a baked one, its vertex colors.
    on_profiles(&["gl33"], |gl| {
        for name in [
            "kenney/character.glb",
            "kenney/platform.glb",
            "kaykit/Barrel_A.obj",
            "kaykit/Barrel_A.gltf",
        ] {
            let (mesh, mut store, mut renderer) =
                (files::load_mesh(path("meshes").join(name)).unwrap(), Store::new(), gl.renderer());
            let ids = [store.add_baked_mesh(&mesh.bake()), store.add_gradient_mesh(&mesh)];
            for corners in mesh.indices().chunks(3) {
                let [a, b, c] =
                    [0, 1, 2].map(|i| glam::Vec3::from(mesh.positions()[corners[i] as usize]));
                let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
                // A sliver of space around the center, seen through one pixel. Depth runs against the
                // normal, so that the camera faces the front of a one-sided triangle.
                let frame = glam::Mat4::from_cols(
                    (b - a).extend(0.0),
                    (c - a).extend(0.0),
                    (-normal * 1e-3).extend(0.0),
                    ((a + b + c) / 3.0).extend(1.0),
                );
                let pass = recolor_gl::Pass::new(
                    (glam::Mat4::from_scale(glam::Vec3::splat(10.0)) * frame.inverse())
                        .to_cols_array(),
                );
                let [baked, textured] = ids.map(|id| {
                    let target = Target::new(gl, [1, 1], Format::Plain);
                    renderer
                        .draw_meshes(&store, &[recolor_gl::mesh::Object::new(id)], &pass)
                        .unwrap();
                    target.read().pixels()[0]
                });
                assert!(
                    baked.a == 255 && distance(baked, textured) <= 2,
                    "{name}: {baked} against {textured}"
                );
            }
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn soft_swaps_come_close_to_the_artists_colorways() {
    let pairs: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(path("colorways/swaps.json")).unwrap()).unwrap();
    let wrong = |pair: &serde_json::Value| {
        let [art, colorway] = ["art", "colorway"]
            .map(|key| reference(&path("colorways").join(pair[key].as_str().unwrap())));
        let swaps: String = pair["swaps"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(from, to)| format!(" --swap {from}={}", to.as_str().unwrap()))
            .collect();
        share_wrong(&Folder::with(&art).image(&format!("render in.png --soft{swaps}")), &colorway)
    };
    let mean = pairs.iter().map(wrong).sum::<f64>() / pairs.len() as f64;
    println!("{:.2}% wrong", mean * 100.0);
    assert!(pairs.len() == 5 && mean <= 0.01);
}

#[test]
#[ignore = "needs the corpus"]
fn soft_sheets_barely_change_while_unedited() {
    for name in ["soft/adventurer_tilesheet.png", "soft/spritesheet_spaceships.png"] {
        let art = reference(&path(name));
        let sheet = Sheet::soft(art.clone(), &[]).unwrap();
        let found = sheet.recolored(&sheet.look()).unwrap();
        let visible = art.pixels().iter().zip(found.pixels()).filter(|pair| pair.0.a > 0);
        let errors: Vec<_> = visible.map(|(&a, &b)| f64::from(distance(a, b))).collect();
        let [mean, far] =
            [errors.iter().sum(), errors.iter().filter(|&&error| error > 8.0).count() as f64]
                .map(|sum| sum / errors.len() as f64);
        println!("{name}: mean {mean:.2}, {:.2}% past 8", far * 100.0);
        assert!(mean <= 1.5 && far <= 0.005);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn shades_from_one_color_come_close_to_the_artists_ramps() {
    let ramps: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path("lpc/hair_ramps.json")).unwrap()).unwrap();
    // The keys sort from dark to light. One is a half-transparent repeat.
    let colors = |ramp: &serde_json::Value| {
        ramp.as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| key.len() == 7)
            .map(|(_, color)| color.as_str().unwrap().parse().unwrap())
            .collect::<Vec<Color>>()
    };
    let rises =
        |ramp: &Vec<Color>| ramp.windows(2).all(|pair| oklab(pair[0])[0] < oklab(pair[1])[0]);
    let (ramps, mut distances): (Vec<_>, _) =
        (ramps.as_object().unwrap().values().map(colors).filter(rises).collect(), Vec::new());
    for (own, target) in ramps
        .iter()
        .flat_map(|own| ramps.iter().map(move |target| (own, target)))
        .filter(|pair| pair.0 != pair.1)
    {
        // With a pixel of each of the six, the fourth is the median.
        let main = 3;
        let mut look = sheet_of(own, Mode::Indexed).look();
        look.set_part(&recolor_gl::Parts::new().with("hair", own.clone()), "hair", target[main])
            .unwrap();
        assert_eq!(look.entries()[main], target[main]);
        distances.extend(
            look.entries()
                .into_iter()
                .zip(target)
                .map(|(found, &wanted)| oklab_distance(found, wanted)),
        );
    }
    let mean = distances.iter().sum::<f64>() / distances.len() as f64;
    println!("{mean:.4} from the artists' ramps");
    assert!(distances.len() == 462 * 6 && mean <= 0.080);
}

#[test]
#[ignore = "needs the corpus"]
fn a_pick_for_a_shirt_lands_on_its_median_pixel() {
    let shirt = files::load_sheet(path("lpc/shirt.png")).unwrap();
    let parts = recolor_gl::Parts::new().with("shirt", shirt.palette().main_colors());
    let pick = Color::hex(0xc03030);
    let mut look = shirt.look();
    look.set_part(&parts, "shirt", pick).unwrap();
    let mut drawn = shirt.recolored(&look).unwrap().pixels().to_vec();
    drawn.retain(|pixel| pixel.a > 0);
    drawn.sort_by(|&a, &b| oklab(a)[0].total_cmp(&oklab(b)[0]));
    assert_eq!(drawn[drawn.len() / 2].with_alpha(255), pick);
}

#[test]
#[ignore = "needs the corpus"]
fn aseprite_files_equal_their_export() {
    let frames = |sheet: Sheet| {
        let colors = sheet.palette().colors();
        let pixel = |frame, at: u32| {
            sheet.key_at(frame, at % 64, at / 64).map(|key| colors[usize::from(key)])
        };
        let pictures: Vec<Vec<_>> = (0..sheet.frames().len())
            .map(|frame| (0..64 * 64).map(|at| pixel(frame, at)).collect())
            .collect();
        let clips: Vec<_> = sheet
            .clips()
            .map(|(name, clip)| {
                (name.to_owned(), clip.duration(), clip.frame_at(clip.duration() / 2))
            })
            .collect();
        (pictures, clips)
    };
    let exported = files::load_frame_list(path("aseprite/beetle.json")).unwrap();
    let exported = exported.apply(files::load_sheet(path("aseprite/beetle.png")).unwrap()).unwrap();
    assert!(
        frames(files::load_sheet(path("aseprite/beetle.aseprite")).unwrap()) == frames(exported)
    );
    for file in listed("aseprite").iter().filter(|file| file.extension().unwrap() == "aseprite") {
        assert!(
            files::load_sheet(file).unwrap().key_counts().iter().any(|&count| count > 0),
            "{file:?}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_knight_keeps_his_colors_and_can_lay_down_his_spare_gear() {
    let knight = files::load_mesh(path("meshes/kaykit/Knight.glb")).unwrap();
    let unarmed = knight.drop_nodes(&["handslot.l", "handslot.r"]).unwrap();
    assert_eq!([&knight, &unarmed].map(|mesh| mesh.node_names().len()), [15, 8]);
    for baked in [knight.bake(), unarmed.bake_by_swatch(8, 4).unwrap()] {
        let mut look = baked.look().unwrap();
        (0..=255).zip(baked.parts()).for_each(|(key, part)| look.set_entry(key, part.color));
        assert!(baked.recolored(&look).unwrap() == baked.colors());
        let file = files::encode_glb(&baked, Some(&look)).unwrap();
        let read = files::decode_mesh("a.glb", &file, |_| unreachable!()).unwrap().bake();
        let corners = |mesh: &recolor_gl::mesh::BakedMesh| {
            mesh.indices().iter().map(|&vertex| mesh.colors()[vertex as usize]).collect::<Vec<_>>()
        };
        assert!(corners(&read) == corners(&baked));
    }
}

#[test]
#[ignore = "needs RECOLOR_CORPUS"]
fn the_layers_of_a_paper_doll_stack_into_one_sheet_and_each_is_recolored_alone() {
    use recolor_gl::Parts;

    let names = ["body", "pants", "shirt", "hair"];
    let picks = [0x8a5a3c, 0x2d4691, 0xc83838, 0xe0c050].map(Color::hex);
    let layers = names.map(|name| files::load_image(path(&format!("lpc/{name}.png"))).unwrap());
    let parts = names.iter().fold(Parts::new(), |parts, name| parts.with_layer(name));
    let stack = Image::from_layers(names.into_iter().zip(layers.clone())).unwrap();
    let sheet = Sheet::new(stack, Mode::Indexed).unwrap();
    assert_eq!(sheet.load_error(), [0.0; 2]);
    let mut look = sheet.look();

    // Each layer as a sheet of its own, with all its colors for one part.
    let mut store = Store::new();
    let mut separate = Vec::new();
    for ((name, layer), pick) in names.into_iter().zip(layers).zip(picks) {
        look.set_part(&parts, name, pick).unwrap();
        let whole = Parts::new().with(name, layer.colors());
        let alone = Sheet::new(layer, Mode::Indexed).unwrap();
        let mut own_look = alone.look();
        own_look.set_part(&whole, name, pick).unwrap();
        let row = store.add_row(own_look).unwrap();
        separate.push(Sprite::new(store.add_sheet(alone).unwrap().frame(0)).row(row));
    }
    let size = sheet.frames()[0].size();
    let row = store.add_row(look).unwrap();
    let stacked = Sprite::new(store.add_sheet(sheet).unwrap().frame(0)).row(row);

    let gl = Gl::new(recolor_gl::headless::Api::Best, "best");
    let wanted = gl.draw(&store, separate, size);
    let whole = gl.draw(&store, [stacked], size);
    let half = gl.draw(&store, [stacked.tint(Color::WHITE.with_alpha(128))], size);
    for ((&wanted, &whole), &half) in wanted.pixels().iter().zip(whole.pixels()).zip(half.pixels())
    {
        assert_near(whole, wanted, 2);
        assert_near(half, <[u8; 4]>::from(wanted).map(|channel| channel / 2).into(), 2);
    }
}
