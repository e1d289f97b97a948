//! OBJ and glTF files.

mod support;

use recolor_gl::mesh::Mesh;
use recolor_gl::{Color, Image, files};
use serde_json::{Value, json};
use support::*;

/// Red and green above, blue and white below.
fn colormap() -> Vec<u8> {
    let colors = [RED, GREEN, BLUE, Color::WHITE];
    files::encode_png(&Image::from_fn(2, 2, |x, y| colors[(y * 2 + x) as usize]).unwrap()).unwrap()
}

fn decode(name: &str, bytes: &[u8], beside: &[(&str, &[u8])]) -> recolor_gl::Result<Mesh> {
    let read = |name: &str| {
        Ok(beside.iter().find(|file| file.0 == name).ok_or(std::io::ErrorKind::NotFound)?.1.into())
    };
    files::decode_mesh(name, bytes, read)
}

fn parts(mesh: &Mesh) -> Vec<(Color, usize)> {
    mesh.bake().parts().iter().map(|part| (part.color, part.triangles)).collect()
}

const OBJ: &str = "# a quad and a triangle\nmtllib my things.mtl\no sign\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.25 0.25\n\
    usemtl painted wood\nf 1/1 2/1 3/1 4/1\nusemtl flat\nf -1 -2 -3\n";
const MTL: &str =
    "newmtl painted wood\nKd 0.8 0.8 0.8\nmap_Kd maps\\color map.png\nnewmtl flat\nKd 1 0.2 0\n";

fn decode_obj(obj: &str, mtl: &str) -> recolor_gl::Result<Mesh> {
    decode(
        "Sign.OBJ",
        obj.as_bytes(),
        &[("my things.mtl", mtl.as_bytes()), ("maps/color map.png", &colormap())],
    )
}

#[test]
fn obj_has_quads_materials_spaces_and_v_pointing_up() {
    let savings: [fn(&str) -> String; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', " \n\n\t").replace("v ", "v\t"),
        |text| text.replace("map_Kd", "MAP_KD").replace("\nf ", "\nF ").trim().into(),
    ];
    for save in savings {
        assert_eq!(
            parts(&decode_obj(&save(OBJ), &save(MTL)).unwrap()),
            [(BLUE, 2), (Color::rgb(255, 51, 0), 1)]
        );
    }
    let shifted = MTL.replace("map_Kd", "map_Kd -clamp off -o 0.5 0.5 0");
    assert_eq!(parts(&decode_obj(OBJ, &shifted).unwrap())[0].0, GREEN);
    assert_eq!(
        parts(&decode_obj(OBJ, &MTL.replace("1 0.2 0", "0.2 # gray")).unwrap())[1].0,
        gray(51)
    );
    let partly_colored = decode_obj("v 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0 0 0 1\nf 1 2 3", "").unwrap();
    assert_eq!(partly_colored.bake().colors(), [Color::WHITE, RED, BLUE]);
}

#[test]
fn a_bad_obj_names_what_is_wrong() {
    for (obj, mtl, words) in [
        (OBJ.replace("4/1", "9/1"), MTL.into(), "Sign.OBJ, line 10: bad index 9"),
        (OBJ.replace("v 1 1 0", "v 1 x 0"), MTL.into(), "line 6"),
        (OBJ.replace("/1", ""), MTL.into(), "missing UVs"),
        (OBJ.replace("usemtl flat", "usemtl gold"), MTL.into(), "line 11: the material \"gold\""),
        (OBJ.replace("my things", "lost"), MTL.into(), "lost.mtl"),
        (OBJ.replace(" -3\n", ""), MTL.into(), "line 12"),
        (OBJ.into(), MTL.replace("color map", "gone"), "texture \"maps\\\\gone.png\""),
        (OBJ.into(), MTL.replace("0.2", "x"), "my things.mtl, line 5"),
        (OBJ.into(), MTL.replace("Kd 1 0.2 0", "Kd"), "my things.mtl, line 5"),
        (OBJ.into(), MTL.replace("Kd 1 0.2 0", "Kd 1 0.2"), "my things.mtl, line 5"),
        (OBJ.into(), String::new(), "line 9: the material \"painted wood\""),
        ("v 0 0 0\n".into(), MTL.into(), "no triangles"),
        ("\n".repeat(17 << 20), MTL.into(), "16 Mi lines"),
    ] {
        assert_fails(decode_obj(&obj, &mtl), &[words]);
    }
}

/// A triangle's positions, its UVs, its indices, and the colormap.
fn buffer() -> Vec<u8> {
    let numbers = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25];
    [numbers.map(f32::to_le_bytes).as_flattened(), &[0, 1, 2, 9], &colormap()].concat()
}

fn document() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [10, 0, 0], "children": [1]}, {"scale": [2, 2, 2], "mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0},
            {"attributes": {"POSITION": 0}, "material": 1},
        ]}],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
            {"pbrMetallicRoughness": {"baseColorFactor": [0.2159, 1, 0, 1]}},
        ],
        "textures": [{"source": 0}],
        "images": [{"uri": "color%20map.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
            {"bufferView": 0, "byteOffset": 60, "componentType": 5121, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 64}, {"buffer": 0, "byteOffset": 64, "byteLength": colormap().len()}],
        "buffers": [{"byteLength": buffer().len(), "uri": "my%20data.bin"}],
    })
}

/// Reads the document after setting the value at each path.
fn decode_gltf(edits: &[(&str, Value)]) -> recolor_gl::Result<Mesh> {
    let mut document = document();
    for (path, value) in edits {
        let (parent, key) = path.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    decode(
        "a.gltf",
        document.to_string().as_bytes(),
        &[("my data.bin", &buffer()), ("color map.png", &colormap())],
    )
}

fn glb() -> Vec<u8> {
    let mut document = document();
    document["buffers"][0].as_object_mut().unwrap().remove("uri");
    document["images"][0] = json!({"bufferView": 1, "mimeType": "image/png"});
    let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [chunk(b"JSON", document.to_string().into()), chunk(b"BIN\0", buffer())].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

#[test]
fn gltf_has_nodes_primitives_and_textures_in_any_place() {
    let escaped: String = colormap().iter().map(|byte| format!("%{byte:02x}")).collect();
    let embedded = decode_gltf(&[("/images/0/uri", json!(format!("data:image/png,{escaped}")))]);
    for mesh in [decode_gltf(&[]), embedded, decode("a.glb", &glb(), &[])].map(Result::unwrap) {
        // The base color is linear light.
        assert_eq!(parts(&mesh), [(RED, 1), (Color::rgb(128, 255, 0), 1)]);
        assert_eq!(mesh.positions()[..3], [[10.0, 0.0, 0.0], [12.0, 0.0, 0.0], [10.0, 2.0, 0.0]]);
    }
}

#[test]
fn gltf_texture_transforms_and_vertex_colors_are_baked() {
    let path = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions";
    for (transform, wanted) in [
        (json!({"offset": [0.5, 0]}), GREEN),
        (json!({"scale": [3, 3]}), Color::WHITE),
        (json!({"rotation": std::f32::consts::FRAC_PI_2}), BLUE),
    ] {
        let mesh = decode_gltf(&[(path, json!({"KHR_texture_transform": transform}))]).unwrap();
        assert_eq!(parts(&mesh)[0].0, wanted);
    }
    let colored = decode_gltf(&[("/meshes/0/primitives/1/attributes/COLOR_0", json!(0))]).unwrap();
    assert_eq!(colored.bake().colors()[3..], [Color::BLACK, Color::rgb(128, 0, 0), GREEN]);
}

#[test]
fn a_bad_gltf_names_what_is_wrong() {
    for (path, value, words) in [
        ("/images/0/uri", json!("gone.png"), "texture \"gone.png\""),
        ("/buffers/0/uri", json!("gone.bin"), "buffer \"gone.bin\""),
        ("/meshes/0/primitives/1/material", json!(0), "missing UVs"),
        ("/accessors/2/byteOffset", json!(61), "bad index 9"),
        ("/accessors/0/count", json!(u32::MAX), "outside their buffer"),
        ("/accessors/1/type", json!("VEC3"), "UVs"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(8), "bad index 8"),
        ("/nodes/1/children", json!([0]), "ancestor"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "Draco"),
    ] {
        assert_fails(decode_gltf(&[(path, value)]), &["a.gltf", words]);
    }
    let crowded = [
        ("/meshes/0/primitives", json!(vec![json!({"attributes": {"POSITION": 0}}); 1000])),
        ("/nodes", json!(vec![json!({"mesh": 0}); 1000])),
        ("/scenes/0/nodes", json!((0..1000).collect::<Vec<_>>())),
    ];
    assert_fails(decode_gltf(&crowded), &["repeat more than 4 Mi"]);
    let error = decode_gltf(&[("/nodes/0/children", json!(vec![9; 1000]))]).unwrap_err();
    assert!(error.to_string().len() < 300, "{error}");
    for (key, item, count) in [("materials", " [],", 1 << 19), ("extensionsUsed", "\"\",", 4 << 20)]
    {
        let text = format!("{{\"{key}\": [{}[]], \"a\": 0}}", item.repeat(count));
        assert_fails(decode("a.gltf", text.as_bytes(), &[]), &["objects or 4 Mi values"]);
    }
    let glb = glb();
    (0..glb.len())
        .for_each(|length| assert_fails(decode("a.glb", &glb[..length], &[]), &["a.glb"]));
    assert_fails(decode("a.fbx", b"", &[]), &["a.fbx", ".obj"]);
}
