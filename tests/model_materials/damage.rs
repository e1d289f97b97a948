//! What baking loses of a model, and what the command says of it.

use recolor_gl::Image;
use serde_json::json;

use super::gltf::Gltf;
use super::support::command::Folder;
use super::support::*;

/// A square that is red at its corners, with a blue square in the middle that covers a quarter of it.
fn painted() -> Image {
    let is_inside = |at: u32| (4..12).contains(&at);
    Image::from_fn(16, 16, |x, y| if is_inside(x) && is_inside(y) { BLUE } else { RED }).unwrap()
}

#[test]
fn lost_detail_is_measured_over_the_surface() {
    let mut mesh = rectangle([0.0, 0.0, 1.0, 1.0], 0.0).with_texture(painted()).unwrap();
    let lost = mesh.bake().lost_detail();
    assert!(
        (lost.wrong_share - 0.25).abs() < 0.01 && (lost.mean_error - 63.75).abs() < 2.5,
        "{lost:?}"
    );
    assert!(lost.is_visible());

    let grain = Image::from_fn(16, 16, |x, y| gray(100 + (x + y) as u8 % 2 * 20)).unwrap();
    let faint =
        rectangle([0.0, 0.0, 1.0, 1.0], 0.0).with_texture(grain).unwrap().bake().lost_detail();
    assert!(faint.wrong_share == 0.0 && faint.is_visible(), "{faint:?}");

    let gradient = Image::from_fn(256, 1, |x, _| gray(x as u8)).unwrap();
    mesh.append(rectangle([0.0, 0.0, 4.0, 1.0], 0.0).with_texture(gradient).unwrap());
    let mut baked = mesh.bake();
    assert!((baked.lost_detail().wrong_share - 0.05).abs() < 0.002);
    baked.hide_part(0).unwrap();
    let lost = baked.lost_detail();
    assert!(lost.mean_error < 0.5 && !lost.is_visible(), "{lost:?}");
}

#[test]
fn export_refuses_damage_and_says_what_it_leaves_out() {
    let folder = Folder::with(&painted());
    folder.write("a.mtl", b"newmtl a\nmap_Kd in.png");
    let square = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
        usemtl a\nf 1/1 2/2 3/3 4/4\nl 1 2";
    folder.write("a.obj", square.as_bytes());
    let report = folder.json("a.obj");
    assert!((report["lost_detail"]["wrong_share"].as_f64().unwrap() - 0.25).abs() < 0.01);
    assert_eq!(report["left_out"], json!(["lines and points"]));
    assert!(folder.run("inspect a.obj").output.contains("needs its texture"));

    let refused = folder.run("export a.obj -o a.glb");
    assert!(
        refused.code == Some(1) && refused.errors.contains("--allow-damage"),
        "{}",
        refused.errors
    );
    assert!(!folder.path("a.glb").exists());
    let allowed = folder.run("export a.obj -o a.glb --allow-damage");
    assert!(
        allowed.code == Some(0) && allowed.errors.contains("painted detail"),
        "{}",
        allowed.errors
    );

    let rigged = Gltf::new().set("skins", json!([{"joints": [0]}])).set("animations", json!([{}]));
    folder.write("a.gltf", rigged.json.to_string().as_bytes());
    folder.write("a.bin", &rigged.buffer);
    let outcome = folder.run("export a.gltf -o b.glb");
    assert!(
        outcome.code == Some(0) && outcome.errors.contains("animations, rig"),
        "{}",
        outcome.errors
    );
}
