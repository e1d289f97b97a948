//! The origins that lists give their frames.

use super::*;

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
    assert_eq!(pivots_of(&packed.to_string()), [Some([2.0, 4.0]), Some([2.0, 4.0]), None]);

    let frames = [r#""run0" pivotX="1.5" pivotY="-2""#, r#""run1""#, r#""jump0""#]
        .map(|rest| format!(r#"<SubTexture x="0" y="0" width="1" height="1" name={rest}/>"#));
    let xml = format!("<TextureAtlas>{}</TextureAtlas>", frames.concat());
    assert_eq!(pivots_of(&xml), [Some([1.5, -2.0]), Some([1.5, -2.0]), None]);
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
        pivots_of(&list.to_string())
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
    assert_eq!(pivots_of(&list(json!([slice("feet", 3), slice("Slice 1", 7)]))), wanted);
    let with_hand = json!([slice("pivot", 3), slice("hand", 5), slice("pivot", 7)]);
    assert_eq!(pivots_of(&list(with_hand)), wanted);
    assert_eq!(pivots_of(&list(json!([{"name": "hit box", "keys": []}]))), [None; 3]);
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
fn each_frame_takes_the_pivot_of_its_own_sprite_and_number() {
    // Its pivot's x is `base`, plus the frame's number.
    let slice = |base: u32| {
        let key = |frame: u32| {
            let bounds = json!({"x": base + frame, "y": 0, "w": 1, "h": 1});
            json!({"frame": frame, "bounds": bounds, "pivot": {"x": 0, "y": 0}})
        };
        json!({"name": "pivot", "keys": (0..4).map(key).collect::<Vec<_>>()})
    };
    for (names, tags, bases, wanted) in [
        ("rock,tree", &[][..], &[10, 20][..], [10.0, 20.0]),
        ("walk0,walk1", &[], &[10], [10.0, 11.0]),
        ("a #go 0,b #go 0", &[("go", 1, 1), ("go", 3, 3)], &[10, 20], [11.0, 23.0]),
    ] {
        let mut list = export(names, tags);
        list["meta"]["slices"] = bases.iter().copied().map(slice).collect();
        assert_eq!(pivots_of(&list.to_string()), wanted.map(|x| Some([x, 0.0])), "{names}");
    }
}
