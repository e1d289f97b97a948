//! What a glTF file may hold besides its materials: what is ignored, expanded or refused.

use recolor_gl::{Color, files};
use serde_json::{Value, json};

use super::gltf::Gltf;
use super::support::*;

#[test]
fn gltf_is_not_refused_for_what_is_not_needed() {
    let triangle = json!({"attributes": {"POSITION": 0, "_A": 0, "_B": 0}});
    for (path, value) in [
        (
            "extensionsRequired",
            json!(["EXT_lights_image_based", "KHR_animation_pointer", "KHR_texture_basisu"]),
        ),
        ("scenes", json!([{}, {"nodes": [0]}])),
        ("scenes", json!([{"name": "Scene"}])),
        ("meshes/0/primitives", json!([{"attributes": {"_ID": 0}}, triangle])),
        ("cameras", json!([{"type": "fisheye"}])),
        ("nodes/0/camera", json!(3)),
        ("nodes/0/extensions", Value::Null),
        ("materials/0/extensions", Value::Null),
        ("textures", json!([{}, {"extensions": {"KHR_texture_basisu": {"source": 0}}}])),
        ("materials/0/normalTexture", json!({"index": 9})),
        ("animations", json!([{"channels": [{"sampler": 0, "target": {"path": "weights"}}]}])),
    ] {
        assert_eq!(Gltf::new().set(path, value).colors(), [Color::WHITE], "{path}");
    }
    let zeros =
        Gltf::new().attribute("COLOR_0", &[[1.0; 3]; 3]).set("accessors/1/bufferView", Value::Null);
    assert_eq!(zeros.colors(), [Color::BLACK]);
}

#[test]
fn what_is_not_read_is_named() {
    let textured = || Gltf::new().textured_at(&[0.1]);
    let compressed = Gltf::new()
        .set("extensionsUsed", json!(["KHR_draco_mesh_compression"]))
        .set("accessors/0/bufferView", Value::Null);
    for (file, words) in [
        (compressed, "Draco"),
        (
            Gltf::new().set("extensionsRequired", json!(["EXT_meshopt_compression"])),
            "meshopt compression",
        ),
        (Gltf::new().set("extensionsRequired", json!(["ACME_bending"])), "ACME_bending"),
        (
            textured()
                .set("textures/0", json!({"extensions": {"KHR_texture_basisu": {"source": 0}}})),
            "KHR_texture_basisu",
        ),
        (textured().set("textures", json!([])), "bad index 0: there are 0 textures"),
        (textured().set("textures/0/sampler", json!(2)), "bad index 2"),
        (textured().set("textures/0/source", json!(2)), "bad index 2"),
        (Gltf::new().set("meshes/0/primitives/0/material", json!(1)), "material"),
    ] {
        assert_fails(file.load(), &["a.gltf", words]);
    }
    for (bytes, words) in [
        (&br#"{"asset": {"version": 0.8}, "accessors": {"a": {}}}"#[..], "glTF 0.8"),
        (br#"{"accessors": {"a": {}}, "version": "0.8", "asset": {}}"#, "glTF 0.8"),
        (br#"{"accessors": {"a": {}}, "asset": {"version": 1}}"#, "glTF 1.0"),
        (br#"{"meshes": {"a": {}}}"#, "glTF 0.8 or 1.0"),
        (b"glTF\x01\0\0\0\x0c\0\0\0", "glTF 1.0"),
        (br#"{"frames": []}"#, "not glTF"),
    ] {
        assert_fails(files::decode_mesh("a.gltf", bytes, |_| Ok(Vec::new())), &[words]);
    }
}

#[test]
fn instances_are_placed_within_their_node_and_are_limited() {
    let half_turn = [0.0, 0.0, 1.0, 0.0];
    let file = Gltf::new()
        .set("nodes/0/scale", json!([10, 10, 10]))
        .instances("TRANSLATION", &[[0.0; 3], [5.0, 0.0, 0.0]])
        .instances("ROTATION", &[[0.0, 0.0, 0.0, 1.0], half_turn])
        .instances("SCALE", &[[-1.0, 1.0, 1.0], [2.0; 3]])
        .instances("_COLOR_0", &[[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    let mesh = file.load().unwrap();
    assert_eq!(
        [1, 4, 5].map(|vertex| mesh.positions()[vertex]),
        [[-10.0, 0.0, 0.0], [30.0, 0.0, 0.0], [50.0, -20.0, 0.0]]
    );
    // The first copy is mirrored, and keeps its front.
    assert_eq!(mesh.indices(), [2, 1, 0, 3, 4, 5]);
    assert_eq!(file.colors(), [RED, BLUE]);
    assert_fails(file.instances("SCALE", &[[1.0; 3]]).load(), &["instances", "SCALE"]);

    let crowd = |count: u64| {
        let file = Gltf::new().instances("SCALE", &[[1.0; 3]]);
        file.set("accessors/1/bufferView", Value::Null).set("accessors/1/count", json!(count))
    };
    assert_fails(crowd(300_000).load(), &["repeat more than 4 Mi"]);
    assert_fails(
        crowd(u64::MAX >> 1).set("meshes/0/primitives", json!([])).load(),
        &["512 Ki instances"],
    );
}
