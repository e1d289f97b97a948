//! What exporters really write into frame lists, and grids with gaps.

mod support;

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
fn tags_count_the_frames_of_their_own_source() {
    for (names, tags, wanted) in [
        ("s 0,s 2", &[("blink", 0, 2)][..], "blink=01"),
        ("s 0,s 2,s 3,s 4", &[("idle", 0, 1), ("run", 2, 3)], "idle=0 run=12"),
        ("s 0,s 1", &[("idle", 0, 1), ("jump", 2, 3)], "idle=01"),
        ("hero 0,hero 1,slime 0,slime 1", &[("walk", 0, 1), ("ooze", 0, 1)], "walk=01 ooze=23"),
        (
            "a 0,a 1,rock,b 0,b 1,b 2",
            &[("go", 0, 1), ("go", 0, 1), ("die", 2, 2)],
            "go (a)=01 go (b)=34 die=5",
        ),
        ("a 0,a 1,b 0,b 1,b 2", &[("fly", 0, 2)], "fly=234"),
        ("s (body) 0,s (body) 1,s (hat) 0,s (hat) 1", &[("idle", 0, 1)], "idle=01"),
        (
            "s #run 0,s #run 1,s #die 0",
            &[("idle", 0, 1), ("run", 2, 3), ("die", 7, 7)],
            "run=01 die=2",
        ),
        ("0,1,2", &[("idle", 0, 0), ("run", 1, 2)], "idle=0 run=12"),
    ] {
        assert_eq!(clips(&export(names, tags)), wanted, "{names}");
    }
    let mut old = export("s 0,s 2,s 3", &[("idle", 0, 0), ("run", 1, 2)]);
    old["meta"]["version"] = json!("1.2.9-x64");
    assert_eq!(clips(&old), "idle=0 run=12");
}

#[test]
fn a_tag_that_cannot_be_matched_says_so() {
    for (names, tags, words) in [
        ("a 0,a 1,b 0,b 1", &[("go", 0, 1)][..], "several sprites"),
        ("a0,a1,b0,b1", &[("go", 0, 1), ("ooze", 0, 1)], "default names"),
        ("s 0,s 1", &[("go", 2, 3)], "none of its frames"),
        ("s 0,s 0,s 1,s 1", &[("go", 0, 1)], "cells"),
    ] {
        let list = export(names, tags).to_string();
        assert_fails(cut(&list).unwrap().clip("go"), &["list", "\"go\"", words]);
        assert_eq!(
            decode_frame_list("list", list.as_bytes()).unwrap().unmatched_tags().count(),
            tags.len()
        );
    }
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
fn a_tag_repeats_as_often_as_it_says() {
    for (direction, repeat, wanted) in [
        ("forward", json!("2"), "012012"),
        ("reverse", json!(2), "210210"),
        ("forward", json!(null), "012"),
        ("pingpong", json!("0"), "0121"),
        ("pingpong", json!("1"), "012"),
        ("pingpong", json!("2"), "01210"),
        ("pingpong_reverse", json!("3"), "2101210"),
    ] {
        let mut list = export("s 0,s 1,s 2", &[("go", 0, 2)]);
        list["meta"]["frameTags"][0]["direction"] = json!(direction);
        list["meta"]["frameTags"][0]["repeat"] = repeat;
        assert_eq!(clips(&list), format!("go={wanted}"));
    }
    for (repeat, words) in [(json!(1u64 << 40), "repeats"), (json!("often"), "whole number")] {
        let mut list = export("s 0,s 1", &[("go", 0, 1)]);
        list["meta"]["frameTags"][0]["repeat"] = repeat;
        assert_fails(cut(&list.to_string()), &[words]);
    }
}

/// Each tag is its name, first and last frame, direction and repeat count.
fn with_repeats(names: &str, tags: &[(&str, u32, u32, &str, u32)]) -> Value {
    let tag = |&(name, from, to, direction, repeat): &(&str, u32, u32, &str, u32)| json!({"name": name, "from": from, "to": to, "direction": direction, "repeat": repeat});
    let mut list = export(names, &[]);
    list["meta"]["frameTags"] = tags.iter().map(tag).collect();
    list
}

const FIVE_FRAMES: &str = "s 0,s 1,s 2,s 3,s 4";

#[test]
fn a_counted_tag_plays_whole_within_a_longer_one() {
    let forward = ("out", 0, 4, "forward", 0);
    for (tags, wanted) in [
        (&[forward, ("in", 1, 2, "forward", 3)][..], "012121234"),
        (&[forward, ("in", 1, 3, "pingpong", 3)], "012321234"),
        (&[("out", 0, 4, "forward", 2), ("in", 3, 4, "forward", 2)], "01234340123434"),
        // Running backward turns the inner tag around.
        (&[("out", 0, 4, "reverse", 0), ("in", 1, 2, "forward", 2)], "4321210"),
        (&[("out", 0, 4, "pingpong", 2), ("in", 1, 3, "pingpong_reverse", 2)], "0321234123210"),
        (&[forward, ("in", 0, 2, "forward", 2), ("inmost", 1, 1, "forward", 2)], "0112011234"),
        (&[forward, ("a", 1, 2, "forward", 2), ("b", 2, 3, "reverse", 2)], "0121232324"),
        // A loop of its own, another way to play the same frames, and a tag that reaches out.
        (&[forward, ("in", 1, 3, "pingpong", 0)], "01234"),
        (&[forward, ("same", 0, 4, "reverse", 2)], "01234"),
        (&[("out", 0, 3, "forward", 0), ("over", 2, 4, "forward", 2)], "0123"),
    ] {
        let found = clips(&with_repeats(FIVE_FRAMES, tags));
        assert_eq!(found.split(' ').next().unwrap(), format!("out={wanted}"), "{tags:?}");
    }
}

#[test]
fn a_counted_tag_plays_only_within_its_own_source() {
    let tags = [("a", 0, 2, "forward", 0), ("b", 0, 2, "forward", 0), ("in", 1, 1, "forward", 2)];
    let two_sprites = with_repeats("a 0,a 1,a 2,b 0,b 1,b 2", &tags);
    assert_eq!(clips(&two_sprites), "a=012 b=3445 in=44");

    let tags = [("out", 2, 4, "forward", 0), ("in", 3, 3, "forward", 2)];
    let split = with_repeats("s #out 0,s #out 1,s #out 2,s #in 0", &tags);
    assert_eq!(clips(&split), "out=0112 in=33");
    let one_left_out = with_repeats("s 3,s 4", &tags);
    assert_eq!(clips(&one_left_out), "out=001 in=00");
}

#[test]
fn tags_within_tags_keep_to_the_limits() {
    let nested = |depth: u32, repeat| {
        let tags: Vec<_> = (0..depth).map(|from| ("t", from, 99, "forward", repeat)).collect();
        cut(&with_repeats(FIVE_FRAMES, &tags).to_string())
    };
    assert_fails(nested(4, 1000), &["repeats"]);
    assert_fails(nested(50, 1), &["within more than 16"]);
    // These show no frame, but each is looked at for every tag around it.
    let mut unexported = vec![("out", 10, 9000, "forward", 0); 1100];
    unexported.extend((10..1010).map(|frame| ("in", frame, frame, "forward", 1)));
    assert_fails(cut(&with_repeats(FIVE_FRAMES, &unexported).to_string()), &["repeats"]);
}

fn pivots(list: &str) -> Vec<Option<[f32; 2]>> {
    cut(list).unwrap().frames().iter().map(Region::pivot).collect()
}

#[test]
fn pivots_are_in_texels_of_the_untrimmed_frame() {
    let trimmed = |key: &str| {
        json!({
            "frame": {"x": 0, "y": 0, "w": 2, "h": 1},
            "spriteSourceSize": {"x": 1, "y": 1, "w": 2, "h": 1},
            "sourceSize": {"w": 8, "h": 4},
            key: {"x": 0.25, "y": 1},
        })
    };
    let packed = json!({"frames": [trimmed("pivot"), trimmed("anchor"), trimmed("other")]});
    assert_eq!(pivots(&packed.to_string()), [Some([2.0, 4.0]), Some([2.0, 4.0]), None]);

    let frames = [r#""run0" pivotX="1.5" pivotY="-2""#, r#""run1""#, r#""jump0""#]
        .map(|rest| format!(r#"<SubTexture x="0" y="0" width="1" height="1" name={rest}/>"#));
    let xml = format!("<TextureAtlas>{}</TextureAtlas>", frames.concat());
    assert_eq!(pivots(&xml), [Some([1.5, -2.0]), Some([1.5, -2.0]), None]);
    assert_fails(cut(&xml.replace("1.5", "left")), &["pivotX", "left"]);
    assert_fails(cut(&xml.replace("1.5", "NaN")), &["run0", "finite"]);
}

#[test]
fn slices_give_pivots_by_the_frames_of_their_source() {
    let key = |frame, x| json!({"frame": frame, "bounds": {"x": x, "y": 1, "w": 2, "h": 2}, "pivot": {"x": 1, "y": 2}});
    let with_slices = |names| {
        let mut list = export(names, &[("late", 2, 3)]);
        list["meta"]["slices"] = json!([
            {"name": "hand", "keys": [key(0, 50)]},
            {"name": "Origin", "keys": [key(1, 10), key(3, 20)]},
        ]);
        pivots(&list.to_string())
    };
    let early = Some([11.0, 3.0]);
    let late = Some([21.0, 3.0]);
    assert_eq!(with_slices("s 0,s 2,s 3"), [None, early, late]);
    assert_eq!(with_slices("s #late 0,s #late 1"), [early, late]);
}

#[test]
fn several_sprites_need_a_pivot_each() {
    let slice = |name: &str, x: u32| {
        let bounds = json!({"x": x, "y": 0, "w": 1, "h": 1});
        json!({"name": name, "keys": [{"frame": 0, "bounds": bounds, "pivot": {"x": 0, "y": 0}}]})
    };
    let list = |slices| {
        let mut list = export("a 0,a 1,b 0", &[]);
        list["meta"]["slices"] = slices;
        list.to_string()
    };
    let wanted = [3.0, 3.0, 7.0].map(|x| Some([x, 0.0]));
    assert_eq!(pivots(&list(json!([slice("feet", 3), slice("Slice 1", 7)]))), wanted);
    let with_hand = json!([slice("pivot", 3), slice("hand", 5), slice("pivot", 7)]);
    assert_eq!(pivots(&list(with_hand)), wanted);
    assert_eq!(pivots(&list(json!([{"name": "hit box", "keys": []}]))), [None; 3]);
    assert_fails(cut(&list(json!([slice("pivot", 3)]))), &["2 sprites", "slices with a pivot"]);
}

#[test]
fn a_pivot_can_be_set_and_the_clips_stay() {
    let original = cut(&export("s 0,s 1", &[("go", 0, 1)]).to_string()).unwrap();
    let mut sheet = original.clone();
    sheet.set_pivot(1, [0.5, 1.0]).unwrap();
    assert_fails(sheet.set_pivot(2, [0.0; 2]), &["frame 2"]);
    assert_fails(sheet.set_pivot(1, [f32::NAN; 2]), &["finite"]);
    assert_eq!(sheet.frames()[1].pivot(), Some([0.5, 1.0]));
    assert_eq!(original.frames()[1].pivot(), None);
    assert_eq!(sheet.clip("go"), original.clip("go"));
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

const OLD_ATLAS: &str = "
sheet.png
size: 16,16
format: RGBA8888
filter: Nearest,Nearest
repeat: none
walk
  rotate: true
  xy: 4, 1
  size: 3, 2
  orig: 4, 3
  offset: 1, 0
  index: 2
ui:panel
  rotate: false
  xy: 0, 0
  size: 1, 1
  split: 0, 0, 0, 0
  orig: 1, 1
  offset: 0, 0
  index: -1
walk
  rotate: false
  xy: 1, 2
  size: 2, 1
  orig: 2, 3
  offset: 0, 2
  index: 1
";

const NEW_ATLAS: &str = "sheet.png
size:16,16
pma:true
walk
index:2
bounds:4,1,3,2
offsets:1,0,4,3
rotate:90
ui:panel
bounds:0,0,1,1
weight:7
walk
index:1
bounds:1,2,2,1
offsets:0,2,2,3
";

#[test]
fn atlases_of_both_layouts_are_turned_and_trimmed_from_the_bottom() {
    for clean in [OLD_ATLAS, NEW_ATLAS] {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\t\r\n"));
        for text in [clean.into(), windows, clean.replace('\n', "\n\n")] {
            let sheet = cut(&text).unwrap();
            let names: Vec<_> = sheet.frames().iter().filter_map(Region::name).collect();
            assert_eq!(names, ["walk_2", "ui:panel", "walk_1"]);
            // Turned counterclockwise, the picture's top right corner lies at the top left.
            let top = [None, Some(0x34), Some(0x24), Some(0x14)];
            let bottom = [None, Some(0x35), Some(0x25), Some(0x15)];
            assert_eq!(keys(&sheet, 0), [[None; 4], top, bottom]);
            assert_eq!(keys(&sheet, 2), [[Some(0x21), Some(0x22)], [None; 2], [None; 2]]);
            let walk = sheet.clip("walk").unwrap();
            assert_eq!([0, 100].map(|time| walk.frame_at(Duration::from_millis(time))), [2, 0]);
            let list = decode_frame_list("list", text.as_bytes()).unwrap();
            assert_eq!(list.image_name(), Some("sheet.png"));
        }
    }
    assert_eq!(pivots(&format!("{NEW_ATLAS}origin: 1, -1"))[2], Some([1.0, 4.0]));
}

#[test]
fn every_turn_of_a_region_is_drawn_upright() {
    // Its transparent margins differ on each side, so that trimming has to follow the turn too.
    let upright = Image::from_fn(6, 5, |x, y| match (x, y) {
        (1..=3, 0..=1) => numbered((x + y * 6) as usize),
        _ => CLEAR,
    });
    let upright = upright.unwrap();
    on_profiles(&["gl33"], |gl| {
        let mut packed = upright.clone();
        for degrees in [0, 90, 180, 270] {
            let atlas = format!("a.png\nr\nbounds: 0, 0, 6, 5\nrotate: {degrees}");
            let list = decode_frame_list("list", atlas.as_bytes()).unwrap();
            let sheet = list.apply(Sheet::new(packed.clone(), Mode::Plain).unwrap()).unwrap();
            let mut store = Store::new();
            let frame = store.add_sheet(sheet).unwrap().frame(0);
            assert_eq!(gl.draw(&store, [Sprite::new(frame)], [6, 5]), upright, "{degrees}");
            let counterclockwise = |x, y| packed.pixel(packed.width() - 1 - y, x).unwrap();
            packed = Image::from_fn(packed.height(), packed.width(), counterclockwise).unwrap();
        }
    });
}

#[test]
fn an_atlas_refuses_an_image_that_was_resized() {
    let packed_at = |size: &str| cut(&format!("a.png\nsize: {size}\nhead\nbounds: 2, 2, 4, 4"));
    assert_fails(packed_at("8, 8"), &["8x8", "16x16", "resized"]);
    assert_fails(packed_at("64, 64"), &["64x64", "resized"]);
    for size in ["16, 16", "16, 10", "0, 0"] {
        assert_eq!(packed_at(size).unwrap().key_at(0, 0, 0), Some(0x22));
    }
}

#[test]
fn a_bad_atlas_is_named_with_its_line_and_cause() {
    for (text, words) in [
        (NEW_ATLAS.replace("rotate:90", "rotate:45"), "line 8: rotate is \"45\""),
        (NEW_ATLAS.replace("4,1,3,2", "4,1,3"), "line 6: bounds is \"4,1,3\""),
        (NEW_ATLAS.replace("4,1,3,2", "15,1,3,2"), "\"walk_2\", 2x3 at 15,1, reaches outside"),
        (NEW_ATLAS.replace("ui:panel\n", ""), "line 9: \"walk\" has bounds twice"),
        (OLD_ATLAS.replace("  size: 3, 2\n", ""), "line 7: the region \"walk\" has no size"),
        (format!("{NEW_ATLAS}\ntwo.png\nsize:1,1\n"), "line 17: \"two.png\" starts a second page"),
    ] {
        assert_fails(cut(&text), &["list", words]);
    }
    let soft = Sheet::new(solid(16, 16, RED.with_alpha(9)), Mode::Plain).unwrap();
    let list = decode_frame_list("list", NEW_ATLAS.as_bytes()).unwrap();
    assert_fails(list.apply(soft), &["premultiplied"]);
}
