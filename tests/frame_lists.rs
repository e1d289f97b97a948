//! What exporters really write into frame lists, and grids with gaps.

#[path = "frame_lists/atlas.rs"]
mod atlas;
#[path = "frame_lists/pivots.rs"]
mod pivots;
mod support;
#[path = "frame_lists/tags.rs"]
mod tags;

use std::time::Duration;

use recolor_gl::files::decode_frame_list;
use recolor_gl::{Color, Image, Mode, Region, Result, Sheet, Sprite, Store};
use serde_json::{Value, json};
use support::*;

/// A pixel's key is 16 times its y, plus its x.
fn cut(list: &str) -> Result<Sheet> {
    let image = Image::from_fn(16, 16, |x, y| Color::rgb((y * 16 + x) as u8, 0, 0))?;
    decode_frame_list("list", list.as_bytes())?.apply(Sheet::new(image, Mode::RedKey)?)
}

fn keys(sheet: &Sheet, frame: usize) -> Vec<Vec<Option<u8>>> {
    let [width, height] = sheet.frames()[frame].size();
    (0..height).map(|y| (0..width).map(|x| sheet.key_at(frame, x, y)).collect()).collect()
}

fn pivots_of(list: &str) -> Vec<Option<[f32; 2]>> {
    cut(list).unwrap().frames().iter().map(Region::pivot).collect()
}

fn export(names: &str, tags: &[(&str, u32, u32)]) -> Value {
    let frame = |name| json!({"filename": format!("{name}.aseprite"), "frame": {"x": 0, "y": 0, "w": 1, "h": 1}});
    let tags: Vec<_> =
        tags.iter().map(|(name, from, to)| json!({"name": name, "from": from, "to": to})).collect();
    json!({"frames": names.split(',').map(frame).collect::<Vec<_>>(), "meta": {"app": "https://www.aseprite.org/", "frameTags": tags}})
}

fn clips(list: &Value) -> String {
    let sheet = cut(&list.to_string()).unwrap();
    let steps = |clip: &recolor_gl::Clip| {
        (0..clip.duration().as_millis() as u64)
            .step_by(100)
            .map(|time| clip.frame_at(Duration::from_millis(time)).to_string())
            .collect::<String>()
    };
    sheet
        .clips()
        .map(|(name, clip)| format!("{name}={}", steps(clip)))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn inner_padding_and_split_grids_keep_their_sizes() {
    let one = |frame: [f64; 4], kept: [i32; 4], size: [u32; 2]| {
        let entry = json!({
            "frame": {"x": frame[0], "y": frame[1], "w": frame[2], "h": frame[3]},
            "spriteSourceSize": {"x": kept[0], "y": kept[1], "w": kept[2], "h": kept[3]},
            "sourceSize": {"w": size[0], "h": size[1]},
        });
        cut(&json!({"frames": [entry]}).to_string()).map(|sheet| keys(&sheet, 0))
    };
    assert_eq!(
        one([0.0, 0.0, 6.0, 5.0], [0, 0, 2, 1], [2, 1]).unwrap(),
        [[Some(0x22), Some(0x23)]]
    );
    assert_eq!(one([4.0, 0.0, 3.0, 3.0], [1, 0, 1, 1], [2, 1]).unwrap(), [[None, Some(0x15)]]);
    assert_eq!(
        one([4.0, 1.0, 2.0, 1.0], [8, -3, 2, 1], [2, 1]).unwrap(),
        [[Some(0x14), Some(0x15)]]
    );
    assert_fails(one([0.5, 0.0, 1.0, 1.0], [0, 0, 1, 1], [1, 1]), &["0.5", "whole number"]);
}

#[test]
fn phaser_and_pixi_lists_load() {
    let frame = |x| json!({"filename": format!("a{x}"), "frame": {"x": x, "y": 0, "w": 1, "h": 1}});
    let texture = json!({"image": "strip.png", "frames": [frame(3)]});
    let phaser = json!({"textures": [texture]}).to_string();
    assert_eq!(keys(&cut(&phaser).unwrap(), 0), [[Some(3)]]);
    assert_eq!(
        decode_frame_list("list", phaser.as_bytes()).unwrap().image_name(),
        Some("strip.png")
    );
    assert_fails(cut(&json!({"textures": [texture, texture]}).to_string()), &["2 textures"]);
    let animations = json!({"a": ["a1", "a0", "a1"], "elsewhere": ["b0"], "foreign": {"speed": 2}});
    assert_eq!(
        clips(&json!({"frames": {"a0": frame(0), "a1": frame(1)}, "animations": animations})),
        "a=101"
    );
}

const XML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="sheet.png">
<!-- The second lies turned clockwise. -->
<SubTexture name="a&amp;b" x="1" y="2" width="2.0" height="1" frameX="-1" frameY="-1" frameWidth="3" frameHeight="2"/>
<SubTexture name="turned" x="4" y="0" width="1" height="2" rotated="true"/>
</TextureAtlas>"#;

#[test]
fn starling_atlases_are_trimmed_and_turned() {
    let saved = [
        XML.into(),
        format!("\u{feff}\r\n{}", XML.replace('\n', "\r\n\t")),
        XML.replace("frameX", "framex").replace("true", "TRUE").replace("SubT", "subt"),
    ];
    for text in saved {
        let sheet = cut(&text).unwrap();
        assert_eq!(
            keys(&sheet, sheet.find_frame("a&b").unwrap()),
            [[None; 3], [None, Some(0x21), Some(0x22)]]
        );
        assert_eq!(keys(&sheet, 1), [[Some(0x04), Some(0x14)]]);
    }
    assert_fails(cut(&format!("\r{}", XML.replace("x=\"4\"", ""))), &["line 6", "no x"]);
    assert_fails(cut(&XML.replace("y=\"2\"", "y=\"-2\"")), &["line 4", "\"-2\""]);
    assert_fails(
        cut(&XML.replace("frameWidth=\"3\"", "frameWidth=\"4000000000\"")),
        &["too large"],
    );
    assert_fails(cut("<sprites/>"), &["TextureAtlas"]);
    assert_fails(cut(&"<a>".repeat(1_000_000)), &["list"]);
}

#[test]
fn a_grid_may_have_a_margin_and_spacing() {
    let sheet = |width, height| {
        Sheet::new(
            Image::from_fn(width, height, |x, y| Color::rgb((y * 16 + x) as u8, 0, 0)).unwrap(),
            Mode::RedKey,
        )
        .unwrap()
    };
    // With the far margin, and without.
    for (width, height) in [(12, 6), (10, 4)] {
        let cut = sheet(width, height).spaced_grid(2, 2, 2, 1).unwrap();
        assert_eq!(
            (0..4).map(|frame| cut.key_at(frame, 0, 0)).collect::<Vec<_>>(),
            [Some(0x22), Some(0x25), Some(0x28), None]
        );
    }
    assert_fails(sheet(13, 4).spaced_grid(4, 4, 0, 1), &["leave out"]);
    assert_fails(sheet(10, 2).spaced_grid(2, 2, u32::MAX, 0), &["do not fit"]);
    assert_eq!(sheet(10, 2).spaced_grid(2, 2, 0, u32::MAX).unwrap().frames().len(), 1);
}

#[test]
fn a_little_may_be_left_over_at_a_grids_edge() {
    let cells = |width, height, side| {
        let sheet = Sheet::new(solid(width, height, RED), Mode::Plain)?.grid(side, side)?;
        Ok(sheet.frames().len())
    };
    // The sizes of two tilesets among Tiled's examples.
    assert_eq!(cells(192, 217, 24), Ok(72));
    assert_eq!(cells(106, 72, 18), Ok(20));
    assert_eq!(cells(19, 17, 16), Ok(1));
    assert_fails(cells(64, 24, 24), &["leave out"]);
    assert_fails(cells(32, 48, 32), &["leave out"]);
}

#[test]
fn a_scaled_list_is_refused() {
    let scaled = |scale| {
        let frame = json!({"frame": {"x": 0, "y": 0, "w": 1, "h": 1}});
        cut(&json!({"frames": [frame], "meta": {"scale": scale}}).to_string())
    };
    assert!([json!("1"), json!(1.0), json!(null)].into_iter().all(|scale| scaled(scale).is_ok()));
    assert_fails(scaled(json!("0.5")), &["meta.scale is 0.5", "by 2"]);
    assert_fails(scaled(json!(2)), &["meta.scale is 2"]);
}
