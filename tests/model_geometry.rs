//! Models as exporters really write them: posed, quantized, concave, and too large.

mod support;

use glam::Vec3;
use recolor_gl::mesh::Mesh;
use recolor_gl::{Color, Image, Result, files};
use serde_json::{Value, json};
use support::command::Folder;
use support::*;

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt .5 .5\n";

fn obj(text: &str, beside: &[(&str, &[u8])]) -> Result<Mesh> {
    let read = |name: &str| {
        Ok(beside.iter().find(|file| file.0 == name).ok_or(std::io::ErrorKind::NotFound)?.1.into())
    };
    files::decode_mesh("a.obj", text.as_bytes(), read)
}

/// `views` become the buffer's views, and each of the `accessors` reads the one at its place unless it says otherwise.
fn gltf(mut file: Value, views: &[&[u8]], accessors: &[(u32, &str, Value)]) -> Result<Mesh> {
    let start = |view: usize| views[..view].concat().len();
    file["asset"] = json!({"version": "2.0"});
    file["scenes"] = json!([{"nodes": [0]}]);
    file["buffers"] = json!([{"uri": "a.bin", "byteLength": start(views.len())}]);
    file["bufferViews"] = (0..views.len())
        .map(
            |view| json!({"buffer": 0, "byteOffset": start(view), "byteLength": views[view].len()}),
        )
        .collect();
    let accessor = |(view, (kind, shape, more)): (usize, &(u32, &str, Value))| {
        let mut accessor = json!({"bufferView": view, "componentType": kind, "type": shape, "count": 3, "min": [0, 0, 0], "max": [1, 1, 1]});
        more.as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| accessor[key] = value.clone());
        accessor
    };
    file["accessors"] = accessors.iter().enumerate().map(accessor).collect();
    files::decode_mesh("a.gltf", file.to_string().as_bytes(), |_| Ok(views.concat()))
}

fn bytes<T: bytemuck::Pod>(numbers: &[T]) -> &[u8] {
    bytemuck::cast_slice(numbers)
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_and_morph_weights() {
    let file = json!({
        "nodes": [
            {"mesh": 0, "skin": 0, "scale": [7, 7, 7], "children": [1]},
            {"translation": [0, 0, 1]},
            {"scale": [100, 100, 100]},
        ],
        "skins": [{"joints": [2, 1], "inverseBindMatrices": 3}],
        "meshes": [{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 0}]}]}],
    });
    let inverses = [glam::Mat4::IDENTITY, glam::Mat4::from_translation(Vec3::X)]
        .map(|matrix| matrix.to_cols_array());
    let weights: [u8; 12] = [0, 255, 0, 0, 255, 0, 0, 0, 150, 50, 0, 0];
    let accessors = [
        (5126, "VEC3", json!({})),
        (5121, "VEC4", json!({})),
        (5121, "VEC4", json!({"normalized": true})),
        (5126, "MAT4", json!({"count": 2})),
    ];
    let with = |joints: [u8; 4]| {
        gltf(
            file.clone(),
            &[bytes(&TRIANGLE), &joints.repeat(3), &weights, bytes(&inverses)],
            &accessors,
        )
    };
    let (mesh, wanted) =
        (with([0, 1, 9, 9]).unwrap(), [[7.0, 0.0, 7.0], [150.0, 0.0, 0.0], [1.75, 115.125, 1.75]]);
    assert!(
        mesh.positions()
            .iter()
            .zip(wanted)
            .all(|(&found, wanted)| Vec3::from(found).abs_diff_eq(wanted.into(), 1e-3)),
        "{:?}",
        mesh.positions()
    );
    let source = mesh.bake().source_vertex(2).unwrap();
    assert_eq!((source.node, source.primitive, source.vertex), (Some(0), Some([0, 0]), 2));
    assert_fails(with([0, 2, 0, 0]), &["bad index 2", "2 joints"]);
}

#[test]
fn quantized_and_sparse_accessors_are_read() {
    let file = json!({
        "extensionsUsed": ["KHR_mesh_quantization"], "extensionsRequired": ["KHR_mesh_quantization"],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    });
    let corners = |views: &[&[u8]], kind, more| {
        gltf(file.clone(), views, &[(kind, "VEC3", more)]).map(|mesh| mesh.positions().concat())
    };
    assert_eq!(corners(&[bytes(&TRIANGLE.map(|x| x as u16))], 5123, json!({})).unwrap(), TRIANGLE);
    assert_eq!(
        corners(&[bytes(&TRIANGLE.map(|x| (x * -128.0) as i8))], 5120, json!({"normalized": true}))
            .unwrap(),
        TRIANGLE.map(|x| -x)
    );
    let sparse = |count: u32| json!({"bufferView": null, "count": count, "sparse": {"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}});
    assert_eq!(corners(&[bytes(&TRIANGLE[3..]), &[1, 2]], 5126, sparse(3)).unwrap(), TRIANGLE);
    assert_fails(
        corners(&[bytes(&TRIANGLE[3..]), &[1, 3]], 5126, sparse(3)),
        &["positions", "outside"],
    );
    assert_fails(
        corners(&[bytes(&TRIANGLE[3..]), &[1, 2]], 5126, sparse(3_000_000_000)),
        &["Mi vertices"],
    );
}

#[test]
fn concave_polygons_keep_their_area_and_side_in_any_plane() {
    let doorway = [[0, 0], [1, 0], [1, 1], [2, 1], [2, 0], [3, 0], [3, 2], [0, 2]];
    for (turns, start) in (0..8).flat_map(|turns| (0..8).map(move |start| (turns, start))) {
        let turn = glam::Quat::from_euler(
            glam::EulerRot::XYZ,
            turns as f32 * std::f32::consts::FRAC_PI_4,
            (turns / 3) as f32,
            0.0,
        );
        let point = |corner: usize| {
            turn * Vec3::new(doorway[corner % 8][0] as f32, doorway[corner % 8][1] as f32, 0.0)
        };
        let text: String = (start..start + 8)
            .map(point)
            .map(|at| format!("v {} {} {}\n", at.x, at.y, at.z))
            .collect();
        let mesh = obj(&(text + "f 1 2 3 4 5 6 7 8"), &[]).unwrap();
        let areas = mesh.indices().chunks(3).map(|corners| {
            let [a, b, c] =
                [0, 1, 2].map(|corner| Vec3::from(mesh.positions()[corners[corner] as usize]));
            (b - a).cross(c - a).dot(turn * Vec3::Z) / 2.0
        });
        assert!(
            (areas.clone().map(f32::abs).sum::<f32>() - 5.0).abs() < 1e-3
                && areas.clone().all(|area| area > -1e-4)
        );
    }
}

#[test]
fn obj_files_read_as_their_exporters_meant() {
    let red = files::encode_png(&strip(&[RED])).unwrap();
    let color = |libraries: &str, name: &str, mtl: &str| {
        let text = format!(
            "# C:\\models\\\nmtllib {libraries}\n{CORNERS}usemtl {name}\nf 1/1 \\\r\n 2/1 \\\n3/1"
        );
        obj(&text, &[("my a.mtl", mtl.as_bytes()), ("b.mtl", b""), ("map.png", &red)])
            .map(|mesh| mesh.bake().colors()[0])
    };
    assert_eq!(color("b.mtl my a.mtl", "m", "newmtl m\nKd 0 1 0").unwrap(), GREEN);
    assert_eq!(color("my a.mtl", "", "newmtl \nKd 1 0 0").unwrap(), RED);
    assert_eq!(
        color("my a.mtl", "m", "\u{feff}# Blender 4.1 MTL File\nnewmtl m\nKd 0.215861").unwrap(),
        gray(128)
    );
    for path in ["C:\\\\art\\\\map.png", "/home/artist/map.png", "../../art/map.png"] {
        assert_eq!(color("my a.mtl", "m", &format!("newmtl m\nmap_Kd {path}")).unwrap(), RED);
    }
    for numbers in ["nan", "0 inf 0", "1e99 0 0"] {
        assert_fails(
            color("my a.mtl", "m", &format!("newmtl m\nKd {numbers}")),
            &["my a.mtl, line 2"],
        );
    }
    assert_fails(color("my a.mtl gone.mtl", "m", "newmtl m"), &["\"gone.mtl\""]);
    assert_fails(color("my a.mtl", "m", "newmtl m\nKd \\\n1 1 1\nKd x"), &["line 4"]);
}

#[test]
fn what_a_model_pulls_in_is_limited() {
    let folder = Folder::with(&Image::from_fn(2048, 2048, |_, _| Color::WHITE).unwrap());
    let (png, images) = (std::fs::read(folder.path("in.png")).unwrap(), 0..80);
    folder.write("a.bin", &[bytes(&TRIANGLE), &png, &[0; 80]].concat());
    // The images share one view, or each has a view that is a byte longer.
    for (spread, code, words) in [(0, 0, ""), (1, 1, "32 Mi pixels")] {
        let each = |item: &dyn Fn(usize) -> Value| images.clone().map(item).collect::<Vec<_>>();
        let views = each(
            &|image| json!({"buffer": 0, "byteOffset": 36, "byteLength": png.len() + spread * image}),
        );
        let accessor = |shape| json!({"bufferView": 80, "componentType": 5126, "type": shape, "count": 3, "min": [0, 0, 0], "max": [1, 1, 0]});
        let file = json!({
            "asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": png.len() + 116}],
            "bufferViews": ([views, vec![json!({"buffer": 0, "byteLength": 36})]].concat()),
            "accessors": [accessor("VEC3"), accessor("VEC2")],
            "images": each(&|image| json!({"bufferView": image, "mimeType": "image/png"})),
            "textures": each(&|image| json!({"source": image})),
            "materials": each(&|image| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": image}}})),
            "meshes": [{"primitives": each(&|image| json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": image}))}],
        });
        folder.write("a.gltf", file.to_string().as_bytes());
        let outcome = folder.run_capped(60, "inspect a.gltf");
        assert!(outcome.code == Some(code) && outcome.errors.contains(words), "{}", outcome.errors);
    }
    std::fs::File::create(folder.path("large.mtl")).unwrap().set_len(700 << 20).unwrap();
    folder.write("a.obj", format!("mtllib large.mtl\n{CORNERS}f 1 2 3").as_bytes());
    let outcome = folder.run_capped(1, "inspect a.obj");
    assert!(outcome.code == Some(1) && outcome.errors.contains("128 MiB"), "{}", outcome.errors);
}
