//! Which frames a tag's clip shows, and in what order.

use super::*;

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
