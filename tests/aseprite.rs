//! Aseprite's own files, written here from the format's specification.

mod support;

use recolor_gl::files::{self, decode_aseprite};
use recolor_gl::{Color, Mode, Result, Sheet};
use support::command::Folder;
use support::*;

type Bytes = Vec<u8>;

fn words(values: &[u16]) -> Bytes {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn block(kind: u16, body: &[Bytes]) -> Bytes {
    let body = body.concat();
    [(body.len() as u32 + 6).to_le_bytes().into(), words(&[kind]), body].concat()
}

fn text(text: &str) -> Bytes {
    [words(&[text.len() as u16]), text.into()].concat()
}

/// Frame `i` lasts `i + 1` tenths of a second. Layers have opacity, groups blend, and index 0 is transparent.
fn file([width, height]: [u16; 2], bits: u16, frames: &[Vec<Bytes>]) -> Bytes {
    let mut bytes = words(&[0, 0, 0xa5e0, frames.len() as u16, width, height, bits, 3]);
    bytes.resize(128, 0);
    for (tenths, chunks) in (1..100).cycle().zip(frames) {
        bytes.extend(block(
            0xf1fa,
            &[words(&[chunks.len() as u16, tenths * 100, 0, 0, 0]), chunks.concat()],
        ));
    }
    bytes
}

/// Its flags, kind, level, blend mode and opacity.
fn layer(name: &str, [flags, kind, level, blend, opacity]: [u16; 5]) -> Bytes {
    block(0x2004, &[words(&[flags, kind, level, 0, 0, blend, opacity, 0]), text(name), vec![0; 4]])
}

const SHOWN: [u16; 5] = [1, 0, 0, 0, 255];

fn any_cel(layer: u16, x: i16, opacity: u8, z: i16, kind: u16, content: Bytes) -> Bytes {
    block(
        0x2005,
        &[
            words(&[layer, x as u16, 0]),
            vec![opacity],
            words(&[kind, z as u16]),
            vec![0; 5],
            content,
        ],
    )
}

fn line(colors: &[Color]) -> Bytes {
    [words(&[colors.len() as u16, 1]), strip(colors).as_bytes().into()].concat()
}

fn cel(layer: u16, x: i16, colors: &[Color]) -> Bytes {
    any_cel(layer, x, 255, 0, 0, line(colors))
}

fn pixels(bytes: &[u8], layers: &[&str]) -> Result<Vec<Color>> {
    Ok(decode_aseprite("a.aseprite", bytes, layers)?.0.pixels().to_vec())
}

#[test]
fn a_file_that_asks_for_too_much_is_refused_before_a_cel_is_unpacked() {
    // The first frame's cel is no zlib stream, so unpacking it would give another error.
    let linked_to = |content: Bytes, links: usize| {
        let mut frames = vec![vec![layer("a", SHOWN), any_cel(0, 0, 255, 0, 2, content)]];
        frames.resize(links + 1, vec![any_cel(0, 0, 255, 0, 1, words(&[0]))]);
        file([1, 1], 32, &frames)
    };
    let large = [words(&[4096, 4096]), vec![0; 8]].concat();
    assert_fails(pixels(&linked_to(large.clone(), 15), &[]), &["a cel's pixels"]);
    assert_fails(pixels(&linked_to(large, 16), &[]), &["256 Mi"]);
    let padded = [words(&[1, 1]), vec![0; 1 << 20]].concat();
    assert_fails(pixels(&linked_to(padded, 1024), &[]), &["256 Mi"]);
}

#[test]
fn visible_or_chosen_layers_are_composed() {
    let bytes = file(
        [3, 1],
        32,
        &[vec![
            layer("body", SHOWN),
            layer("gear", [0, 1, 0, 0, 255]),
            layer("hat", [1, 0, 1, 0, 255]),
            layer("spare hat", [0, 0, 1, 0, 255]),
            layer("sketch", [65, 0, 0, 0, 255]),
            layer("shade", [1, 0, 0, 1, 255]),
            block(0x7777, &[vec![1, 2, 3]]),
            cel(0, -1, &[BLUE, RED, RED]),
            cel(2, 2, &[GREEN, GREEN]),
            cel(3, 0, &[BLUE]),
            cel(4, 0, &[MAGENTA; 3]),
            cel(5, 1, &[gray(128)]),
        ]],
    );
    assert_eq!(pixels(&bytes, &[]).unwrap(), [RED, Color::hex(0x800000), CLEAR]);
    assert_eq!(pixels(&bytes, &["gear"]).unwrap(), [CLEAR, CLEAR, GREEN]);
    assert_eq!(pixels(&bytes, &["spare hat", "body"]).unwrap(), [BLUE, RED, CLEAR]);
    assert_fails(pixels(&bytes, &["bdy"]), &["a.aseprite", "try \"body\""]);
    let folder = Folder::with(&strip(&[RED]));
    folder.write("a.ase", &bytes);
    assert_eq!(
        folder.image("export a.ase --layer hat --swap 00ff00=0000ff"),
        strip(&[CLEAR, CLEAR, BLUE])
    );
    for end in 0..bytes.len() {
        assert!(pixels(&bytes[..end], &[]).is_err());
    }
}

#[test]
fn frames_have_their_links_order_opacity_durations_and_tags() {
    let tag = block(0x2018, &[words(&[1, 0, 0, 0, 0, 1, 2]), vec![1], vec![0; 12], text("back")]);
    let link = |opacity, z| any_cel(0, 0, opacity, z, 1, words(&[0]));
    let frames = [
        vec![layer("a", SHOWN), layer("b", SHOWN), tag, cel(0, 0, &[RED]), cel(1, 0, &[BLUE])],
        vec![link(255, 1), cel(1, 0, &[BLUE])],
        vec![link(100, 0)],
    ];
    let (bytes, folder) = (file([1, 1], 32, &frames), Folder::with(&strip(&[RED])));
    assert_eq!(pixels(&bytes, &[]).unwrap(), [BLUE, RED, RED.with_alpha(100)]);
    folder.write("a.aseprite", &bytes);
    let sheet = files::load_sheet(folder.path("a.aseprite")).unwrap();
    let clip = sheet.clip("back").unwrap();
    assert_eq!(
        [299, 300].map(|time| clip.frame_at(std::time::Duration::from_millis(time))),
        [2, 1]
    );
    assert_eq!(clip.duration().as_millis(), 500);
    let durations = sheet.frames().iter().map(|frame| frame.duration().as_millis());
    assert_eq!(Vec::from_iter(durations), [100, 200, 300]);
    let listed = folder.json("a.aseprite");
    assert_eq!(listed["frames"], 3);
    assert_eq!(listed["clips"], serde_json::json!([{"name": "back", "seconds": 0.5}]));
    assert!(folder.run("inspect a.aseprite").output.contains("3 frames\nclip \"back\": 0.5 s\n"));
}

#[test]
fn indexed_files_keep_their_indices_and_gray_ones_load() {
    let entries =
        [GREEN, RED, RED].map(|color| [words(&[0]), <[u8; 4]>::from(color).into()].concat());
    let palette = block(0x2019, &[words(&[3, 0, 0, 0, 2, 0, 0, 0, 0, 0]), entries.concat()]);
    let indices = any_cel(0, 0, 255, 0, 0, [words(&[3, 1]), vec![2, 0, 1]].concat());
    for (flags, middle) in [(1, None), (9, Some(0))] {
        let bytes = file(
            [3, 1],
            8,
            &[vec![palette.clone(), layer("a", [flags, 0, 0, 0, 255]), indices.clone()]],
        );
        let sheet = Sheet::new(files::decode_image("a", &bytes).unwrap(), Mode::Indexed).unwrap();
        assert_eq!([0, 1, 2].map(|x| sheet.key_at(0, x, 0)), [Some(2), middle, Some(1)]);
        assert_eq!(files::decode_palette("a", &bytes).unwrap(), [GREEN, RED, RED]);
    }
    let stray = any_cel(0, 0, 255, 0, 0, [words(&[2, 1]), vec![200, 1]].concat());
    let image =
        files::decode_image("a", &file([2, 1], 8, &[vec![palette, layer("a", SHOWN), stray]]))
            .unwrap();
    assert_eq!(Sheet::new(image, Mode::Indexed).unwrap().key_counts()[..3], [0, 1, 0]);
    let bytes = file(
        [1, 1],
        16,
        &[vec![
            layer("a", SHOWN),
            any_cel(0, 0, 255, 0, 0, [words(&[1, 1]), vec![70, 200]].concat()),
        ]],
    );
    assert_eq!(pixels(&bytes, &[]).unwrap(), [gray(70).with_alpha(200)]);
}

#[test]
fn what_cannot_be_composed_is_named() {
    let with = |chunks: &[Bytes]| {
        pixels(
            &file([1, 1], 32, &[[&[layer("a", SHOWN), cel(0, 0, &[RED])], chunks].concat()]),
            &[],
        )
    };
    assert_fails(with(&[layer("map", [1, 2, 0, 0, 255])]), &["\"map\"", "tilemap"]);
    assert_eq!(with(&[layer("map", [0, 2, 0, 0, 255])]).unwrap(), [RED]);
    assert_fails(with(&[layer("odd", [1, 0, 0, 99, 255])]), &["\"odd\"", "blend mode"]);
    assert_fails(
        with(&[layer("ghost", [1, 1, 0, 0, 99]), layer("b", [1, 0, 1, 0, 255])]),
        &["\"ghost\"", "opacity"],
    );
    assert_fails(with(&[cel(1, 0, &[RED])]), &["damaged"]);
    assert_fails(with(&[any_cel(0, 0, 255, 0, 2, line(&[RED]))]), &["damaged"]);
}

#[test]
fn huge_declarations_are_refused_in_little_memory() {
    let folder = Folder::with(&strip(&[RED]));
    let huge_cel = vec![layer("a", SHOWN), any_cel(0, 0, 255, 0, 2, words(&[65_535; 2]))];
    for (bytes, words) in [
        (file([65_535; 2], 32, &[vec![]]), "65535x65535"),
        (file([256; 2], 32, &vec![vec![]; 65_535]), "65535 frames"),
        (file([1; 2], 32, &[huge_cel]), "16 Mi"),
    ] {
        folder.write("a.aseprite", &bytes);
        let outcome = folder.run_capped(1, "inspect a.aseprite");
        assert!(outcome.code == Some(1) && outcome.errors.contains(words), "{}", outcome.errors);
    }
}
