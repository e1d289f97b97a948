//! The `recolor` command, run as a user would.

mod support;

use recolor_gl::{Color, Image};
use serde_json::json;
use support::command::Folder;
use support::*;

#[test]
fn render_does_what_each_flag_says() {
    let folder = Folder::with(&strip(&[RED, BLUE, gray(102), CLEAR]));
    folder.write("two.hex", b"00ff00\r\nFF00FF\r\n");
    let cases = [
        ("", [RED, BLUE, gray(102), CLEAR]),
        ("--swap ff0000=0000FF --swap #0000ff=ff0000", [BLUE, RED, gray(102), CLEAR]),
        ("--swap @2=00ff00 --swap ff0000=ff000000", [CLEAR, BLUE, GREEN, CLEAR]),
        ("--swap @1=ffffff --palette two.hex", [GREEN, Color::WHITE, gray(102), CLEAR]),
        ("--mode red-key --swap @102=00ff00", [RED, BLUE, GREEN, CLEAR]),
        (
            "--mode gradient --gradient 000000,00ff00",
            [76, 29, 102, 0].map(|g| Color::rgba(0, g, 0, if g > 0 { 255 } else { 0 })),
        ),
        ("--mode plain --color-key 0000ff --background 00ff00", [RED, GREEN, gray(102), GREEN]),
        ("--tint 00ffff", [Color::BLACK, BLUE, Color::rgb(0, 102, 102), CLEAR]),
        ("--flash 00ff00", [GREEN, GREEN, GREEN, CLEAR]),
    ];
    on_profiles(&["gl21", "gl33", "es2", "es3"], |gl| {
        for (flags, wanted) in cases {
            let drawn = folder.image(&format!("render in.png --gl {} {flags}", gl.profile));
            assert_eq!(drawn.pixels(), wanted, "{flags}");
        }
    });
    assert_eq!(folder.image("render in.png --tint ffffff80").pixels()[0], RED.with_alpha(128));
}

#[test]
fn render_has_no_seams_in_large_or_scaled_images() {
    let color = |x: u32, y: u32| numbered((x * 7 + y * 3) as usize % 200);
    let folder = Folder::with(&Image::from_fn(1100, 4, color).unwrap());
    assert!(
        folder.image("render in.png --scale 3")
            == Image::from_fn(3300, 12, |x, y| color(x / 3, y / 3)).unwrap()
    );
}

#[test]
fn bands_converts_art_that_render_then_colors() {
    let folder = Folder::with(&strip(&[RED, BLUE, GREEN.with_alpha(200)]));
    let outcome = folder.run("bands in.png -o banded.png --map ff0000=a:ff --map 0000FF=B:33");
    assert!(outcome.errors.contains("1 pixel"), "{}", outcome.errors);
    let drawn = folder.image("render banded.png --mode alpha-band --band a=ff00ff --band b=ffffff");
    assert_eq!(drawn.pixels(), [MAGENTA, gray(0x33), GREEN]);
}

#[test]
fn inspect_describes_images_palettes_and_models() {
    let folder = Folder::with(&strip(&[RED, GREEN, MAGENTA, BLUE.with_alpha(0)]));
    folder.write("two.txt", b"FF00ff00\n80ff0000\n");
    folder.write("one.obj", b"v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n");
    let colors = ["ff0000", "00ff00", "ff00ff"];
    let keys = [0, 1, 2].map(|key| json!({"key": key, "color": colors[key], "pixels": 1}));
    assert_eq!(
        folder.json("in.png"),
        json!({"width": 4, "height": 1, "colors": colors, "red_collisions": [["ff0000", "ff00ff"]], "keys": keys})
    );
    assert_eq!(folder.json("two.txt"), json!({"colors": ["00ff00", "ff000080"]}));
    assert_eq!(
        folder.json("one.obj"),
        json!({"triangles": 1, "parts": [{"color": "ff0000", "triangles": 1}]})
    );
    for file in ["in.png", "two.txt", "one.obj"] {
        assert!(folder.run(&format!("inspect {file}")).output.contains("  ff0000"));
    }
}

#[test]
fn a_failed_run_says_why_and_leaves_the_output_alone() {
    let folder = Folder::with(&strip(&[RED, MAGENTA]));
    folder.write("out.png", b"precious");
    folder.write("bad.hex", b"ff0000\nnope\n");
    for (arguments, code, words) in [
        ("render missing.png", 1, "missing.png"),
        ("render bad.hex", 1, "not a PNG"),
        ("render in.png --swap fe0000=000000", 1, "nearest is ff0000"),
        ("render in.png --mode red-key --swap ff0000=000000", 1, "ff0000 and ff00ff"),
        ("render in.png --palette bad.hex", 1, "bad.hex, line 2"),
        ("render in.png --scale 99999", 1, "16384"),
        ("bands in.png --map 123456=a:ff", 1, "123456"),
        ("render in.png --swap red=blue", 2, "RRGGBB"),
        ("render in.png --swap @256=000000", 2, "0 to 255"),
        ("render in.png --scale 0", 2, "--scale"),
        ("render in.png --band a=ffffff", 2, "alpha-band"),
        ("bands in.png --map ff0000=c:ff", 2, "a, b"),
    ] {
        let outcome = folder.run(&format!("{arguments} -o out.png"));
        assert_eq!((outcome.code, &*outcome.output), (Some(code), ""), "{arguments}");
        assert!(outcome.errors.contains(words), "{arguments}: {}", outcome.errors);
    }
    assert_eq!(folder.run("render in.png -o no/folder.png").code, Some(1));
    assert_eq!(std::fs::read(folder.0.path().join("out.png")).unwrap(), b"precious");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3);
}

#[test]
#[cfg(target_os = "linux")]
fn an_unavailable_context_is_bad_input() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_recolor"));
    command
        .args(["render", "in.png", "-o", "out.png"])
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "/no/driver.json");
    let outcome = Folder::with(&strip(&[RED])).outcome_of(&mut command);
    assert!(
        outcome.code == Some(1) && outcome.errors.contains("no EGL context"),
        "{}",
        outcome.errors
    );
}

#[test]
#[cfg(target_os = "linux")]
fn files_past_the_limits_are_refused_within_512_mb_and_a_second_of_work() {
    let folder = Folder::with(&strip(&[RED]));
    let png = |size: [u32; 2]| {
        [
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
            size.map(u32::to_be_bytes).as_flattened(),
            b"\x08\x06\0\0\0",
        ]
        .concat()
    };
    let bmp = [0, 0, 54, 40, 20_000, 20_000, 1 | 24 << 16, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    folder.write("wide.png", &png([16_385, 1]));
    folder.write("large.png", &png([8193, 8192]));
    folder.write(
        "large.gif",
        b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\x80\0\0\0\0\0\0\x02\x02\x44\x01\0;",
    );
    folder.write("large.bmp", &[b"BM", bmp.as_flattened()].concat());
    std::fs::File::create(folder.0.path().join("large.gpl")).unwrap().set_len(4 << 30).unwrap();
    for (arguments, words) in [
        ("render wide.png -o out.png", "16385x1"),
        ("render large.png -o out.png", "64 Mi"),
        ("inspect large.gif", "65535x65535"),
        ("inspect large.bmp", "20000x20000"),
        ("inspect large.gpl", "1 MiB"),
        ("render in.png -o out.png --palette large.gpl", "1 MiB"),
        ("render in.png -o out.png --scale 9000", "64 Mi"),
    ] {
        let outcome = folder.run_capped(1, arguments);
        assert!(
            outcome.code == Some(1) && outcome.errors.contains(words),
            "{arguments}: {}",
            outcome.errors
        );
    }
}
