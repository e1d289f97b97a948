//! The colors, holes and sides that artists' tools give their models.

#[path = "model_materials/damage.rs"]
mod damage;
#[path = "model_materials/gltf.rs"]
mod gltf;
#[path = "model_materials/structure.rs"]
mod structure;
mod support;

use recolor_gl::mesh::{BakedMesh, Mesh, Object, Sides};
use recolor_gl::{Color, Image, Result, Store, files};
use serde_json::{Value, json};
use support::*;

use self::gltf::{Gltf, SWATCHES, triangle_colors};

const CLAMP: u32 = 33071;
const MIRROR: u32 = 33648;
const REPEAT: u32 = 10497;

fn part_colors(mesh: &BakedMesh) -> Vec<Color> {
    mesh.parts().iter().map(|part| part.color).collect()
}

fn obj(text: &str, mtl: &str, texture: &Image) -> Result<Mesh> {
    let read = |name: &str| match name {
        "a.mtl" => Ok(mtl.into()),
        "a.png" => Ok(files::encode_png(texture).unwrap()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    };
    files::decode_mesh("a.obj", text.as_bytes(), read)
}

/// A triangle of the material `a` on the left half of the texture, and one of `b` on the right half.
fn obj_of_two(mtl: &str, texture: &Image) -> Result<Mesh> {
    let text = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt .25 .5\nvt .75 .5\n\
        usemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1/2 2/2 3/2\n";
    obj(text, mtl, texture)
}

#[test]
fn files_from_bug_reports_have_their_right_parts() {
    let [red, green, _, yellow] = SWATCHES;
    for (name, colors, triangles) in [
        ("uvs_on_swatch_edges.gltf", &SWATCHES[..], 8),
        ("sampler_wrap.gltf", &[red, yellow], 4),
        ("specular_glossiness.gltf", &[red, green], 4),
        ("emissive_only.gltf", &[red, green], 4),
        ("lights.gltf", &[RED], 1),
        ("empty_scene.gltf", &[RED], 1),
        ("custom_attribute.gltf", &[RED], 1),
        ("animation_pointer.gltf", &[RED], 1),
        ("zero_accessor.gltf", &[RED], 1),
        ("instancing.gltf", &[RED], 2),
        ("obj_colors_to_255.obj", &[red, green], 2),
        ("obj_missing_normals.obj", &[red, green], 2),
        ("one_coordinate.obj", &[Color::WHITE], 1),
    ] {
        let mesh = files::load_mesh(format!("tests/fixtures/models/{name}")).unwrap().bake();
        assert_eq!(part_colors(&mesh), colors, "{name}");
        assert_eq!(mesh.indices().len(), triangles * 3, "{name}");
        assert_eq!(mesh.lost_detail().mean_error, 0.0, "{name}");
    }
}

#[test]
fn a_uv_on_an_edge_takes_its_triangles_side() {
    // Three quads share their vertices, on the thirds of a texture, in the second of its repeats.
    let texture = Image::from_fn(120, 1, |x, _| SWATCHES[x as usize / 40]).unwrap();
    for edges in [
        [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0],
        [1.0, 1.3333, 1.6667, 2.0],
        [-1.0, -0.6667, -0.3333, 0.0],
    ] {
        let uvs: Vec<_> = edges.into_iter().flat_map(|u| [[u, 0.0], [u, 1.0]]).collect();
        let indices: Vec<_> = (0..6).flat_map(|first| [first, first + 1, first + 2]).collect();
        let mesh = Mesh::new([[0.0; 3]; 8], indices).unwrap().with_uvs(uvs).unwrap();
        let mesh = mesh.with_texture(texture.clone()).unwrap();
        for baked in [mesh.bake(), mesh.bake_by_swatch(3, 1).unwrap()] {
            assert_eq!(part_colors(&baked), SWATCHES[..3]);
            for (corner, &vertex) in baked.indices().iter().enumerate() {
                let vertex = vertex as usize;
                assert_eq!(baked.colors()[vertex], SWATCHES[corner / 6]);
                assert_eq!(
                    baked.source_vertex(vertex).unwrap().vertex,
                    mesh.indices()[corner] as usize
                );
            }
        }
        // Within a smooth gradient, the same edges part nothing.
        let gradient = Image::from_fn(120, 1, |x, _| gray(x as u8 * 2)).unwrap();
        assert_eq!(mesh.with_texture(gradient).unwrap().bake().parts().len(), 1);
    }
}

fn wrapped_by(mode: u32) -> Gltf {
    Gltf::new().set("textures/0/sampler", json!(0)).set("samplers", json!([{"wrapS": mode}]))
}

const OUTSIDE: [f32; 4] = [-0.1, 1.3, 1.9, 2.3];
const WRAPPED: [(u32, [usize; 4]); 3] =
    [(REPEAT, [3, 1, 3, 1]), (CLAMP, [0, 3, 3, 3]), (MIRROR, [0, 2, 0, 1])];

#[test]
fn samplers_wrap_when_baking() {
    for (mode, swatches) in WRAPPED {
        let mesh = wrapped_by(mode).textured_at(&OUTSIDE).load().unwrap();
        assert_eq!(triangle_colors(&mesh.bake()), swatches.map(|swatch| SWATCHES[swatch]));
        let by_swatch = mesh.bake_by_swatch(4, 1).unwrap();
        let parts: Vec<_> =
            by_swatch.vertex_parts().iter().step_by(3).map(|&part| part as usize).collect();
        assert_eq!(parts, swatches);
    }
    assert_fails(wrapped_by(7).textured_at(&OUTSIDE).load(), &["sampler", "7"]);
    let shifted = "newmtl a\nmap_Kd -clamp on -o -0.3 0 a.png\nnewmtl b\nmap_Kd -o 0.3 0 a.png";
    assert_eq!(
        triangle_colors(&obj_of_two(shifted, &strip(&SWATCHES)).unwrap().bake()),
        [SWATCHES[0]; 2]
    );
}

#[test]
fn samplers_wrap_when_gradient_mapping() {
    on_every_profile(|gl| {
        let mut renderer = gl.renderer();
        let mut store = Store::new();
        let corners: Vec<_> = [0.0, 1.0, 2.0, 3.0]
            .into_iter()
            .flat_map(|x| [[x, 0.0, 0.5], [x, 2.0, 0.5], [x + 1.0, 0.0, 0.5]])
            .collect();
        for (mode, swatches) in WRAPPED {
            let mesh = wrapped_by(mode)
                .textured_at(&OUTSIDE)
                .attribute("POSITION", &corners)
                .load()
                .unwrap();
            let object = Object::new(store.add_gradient_mesh(&mesh));
            let target = Target::new(gl, [4, 1], Format::Plain);
            renderer.draw_meshes(&store, &[object], &target.pass()).unwrap();
            assert_eq!(target.read().pixels(), swatches.map(|swatch| SWATCHES[swatch]));
        }
    });
}

#[test]
fn a_material_gives_the_color_that_a_viewer_shows() {
    let black = json!({"baseColorFactor": [0, 0, 0, 1]});
    let textured =
        json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}});
    let glossy = |own: Value| json!({"pbrMetallicRoughness": black, "extensions": {"KHR_materials_pbrSpecularGlossiness": own}});
    for (material, wanted) in [
        (glossy(json!({"diffuseTexture": textured})), SWATCHES[2]),
        (glossy(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0, 0]})), RED),
        (
            glossy(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04]})),
            Color::BLACK,
        ),
        (json!({"emissiveFactor": [0, 1, 0]}), GREEN),
        (
            json!({"pbrMetallicRoughness": black, "emissiveFactor": [1, 1, 1], "emissiveTexture": textured}),
            SWATCHES[2],
        ),
        (json!({"pbrMetallicRoughness": black, "emissiveTexture": textured}), Color::BLACK),
        (
            json!({"pbrMetallicRoughness": black, "emissiveFactor": [0, 1, 0], "extensions": {"KHR_materials_unlit": {}}}),
            Color::BLACK,
        ),
        (
            json!({"emissiveFactor": [1, 0.2159, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 9}}}),
            Color::hex(0xff8000),
        ),
        (
            json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}, "emissiveFactor": [1, 0, 0]}),
            BLUE,
        ),
        (
            json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "emissiveFactor": [0.05, 0.05, 0.05]}),
            Color::WHITE,
        ),
    ] {
        let file = Gltf::new().textured_at(&[0.1]).material(material.clone());
        assert_eq!(file.colors(), [wanted], "{material}");
    }
    let glowing =
        Gltf::new().material(json!({"pbrMetallicRoughness": black, "emissiveFactor": [0, 1, 0]}));
    assert_eq!(glowing.attribute("COLOR_0", &[[1.0, 0.0, 0.0]; 3]).colors(), [GREEN]);

    for (mtl, wanted) in [
        ("newmtl a\nKd 200 40 48\nnewmtl b\nKd 0 0 0\nKe 0 1 0", [SWATCHES[0], GREEN]),
        ("newmtl a\nKd 1.2 0 0\nKe 0 1 0\nnewmtl b\nKd 0 0 0\nmap_Ke a.png", [RED, SWATCHES[3]]),
    ] {
        assert_eq!(triangle_colors(&obj_of_two(mtl, &strip(&SWATCHES)).unwrap().bake()), wanted);
    }
}

#[test]
fn obj_vertex_colors_run_to_1_or_to_255() {
    for (colors, wanted) in [
        (["1 1 1", "", "255 0 0"], [gray(1), Color::WHITE, RED]),
        (["127.5 0 0", "0 0 255 255", "0 0 0"], [Color::hex(0x800000), BLUE, Color::BLACK]),
        (["1 1 1", "", "1.02 0 0"], [Color::WHITE, Color::WHITE, RED]),
    ] {
        let text = colors.map(|color| format!("v 0 0 0 {color}\n")).concat() + "f 1 2 3";
        assert_eq!(obj(&text, "", &strip(&[RED])).unwrap().bake().colors(), wanted);
    }
}

#[test]
fn obj_does_without_normals_and_uvs_that_are_not_there() {
    for rest in [
        "f 1/1/1 2/2/2 3/3/3",
        "vt 0 0\nvn 0 1 0\nf 1/0/0 2/0/0 3/0/0",
        "vn 0 1 0\nf 1//2 2//2 3//-2",
        "vn -1.#IND -1.#IND -1.#IND\nvn nan nan nan\nf 1//1 2//1 3//2",
        "vt 0.5 # u alone\nf 1/1 2/1 3/1",
    ] {
        let mesh = obj(&format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{rest}"), "", &strip(&[RED])).unwrap();
        assert_eq!(mesh.bake().normals(), [[0.0; 3]; 3], "{rest}");
    }
    assert_fails(
        obj("v 0 0 0\nvt 0 0\nf 1/2 1/1 1/1", "", &strip(&[RED])),
        &["line 3", "bad index 2"],
    );
}

#[test]
fn colors_keep_their_own_encoding() {
    let plain = Gltf::new().attribute("TEXCOORD_0", &[[0.0; 2]; 3]);
    assert_eq!(
        plain.load().unwrap().with_colors([gray(128); 3]).unwrap().bake().colors(),
        [gray(128); 3]
    );
    let colored = plain.attribute("COLOR_0", &[[0.2159; 3]; 3]).load().unwrap();
    assert_eq!(colored.clone().with_colors([gray(60); 3]).unwrap().bake().colors(), [gray(60); 3]);
    assert_eq!(
        colored.with_texture(strip(&[Color::WHITE])).unwrap().bake().colors(),
        [gray(128); 3]
    );
}

#[test]
fn what_is_transparent_or_hidden_is_left_out() {
    let alphas = [0, 100, 200, 255];
    let fading = |material: Value| {
        let mut file = Gltf::new().material(material).textured_at(&[0.1, 0.3, 0.6, 0.9]);
        file.texture =
            strip(&[0, 1, 2, 3].map(|swatch| SWATCHES[swatch].with_alpha(alphas[swatch])));
        file
    };
    for (material, first_shown) in [
        (json!({}), 0),
        (json!({"alphaMode": "BLEND"}), 1),
        (json!({"alphaMode": "MASK"}), 2),
        (json!({"alphaMode": "MASK", "alphaCutoff": 1}), 3),
        (
            json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.6]}}),
            3,
        ),
    ] {
        assert_eq!(fading(material.clone()).colors().len(), 4 - first_shown, "{material}");
    }
    let blended = || fading(json!({"alphaMode": "BLEND"}));
    assert_eq!(blended().load().unwrap().left_out(), ["invisible triangles", "transparency"]);
    let mut colors = [[1.0, 1.0, 1.0, 0.0]; 12];
    colors[7][3] = 1.0;
    assert_eq!(blended().attribute("COLOR_0", &colors).colors(), [SWATCHES[2]]);
    let invisible =
        blended().set("materials/0/pbrMetallicRoughness/baseColorFactor", json!([1, 1, 1, 0]));
    assert_fails(invisible.load(), &["fully transparent"]);

    // One texel in the middle keeps its triangle, which should then be mostly hole.
    let mut speck = Gltf::new().material(json!({"alphaMode": "MASK"})).textured_at(&[0.0]);
    speck.texture =
        Image::from_fn(32, 32, |x, y| if [x, y] == [5, 17] { RED } else { CLEAR }).unwrap();
    let speck =
        speck.attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).load().unwrap();
    assert!(speck.bake().lost_detail().wrong_share > 0.99);
    assert_eq!(speck.bake().colors(), [RED; 3]);

    let hidden =
        json!({"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}});
    let nodes = json!([{"mesh": 0, "children": [1]}, hidden, {"mesh": 0}]);
    assert_eq!(Gltf::new().set("nodes", nodes).colors().len(), 1);
}

#[test]
fn what_an_mtl_file_makes_transparent_is_left_out() {
    let cutout = strip(&[CLEAR, RED]);
    let mask = strip(&[Color::BLACK, Color::WHITE]);
    for (first, second, texture, triangles) in [
        ("d 0", "d 0.5", &cutout, 1),
        ("Tr 1", "", &cutout, 1),
        ("Tr 1\nd 1", "Tr 0", &cutout, 2),
        // Some exporters mean this to be opaque.
        ("Tr 1", "Tr 1", &cutout, 2),
        ("map_Kd a.png", "map_Kd a.png", &cutout, 2),
        ("map_Kd a.png\nmap_d a.png", "map_Kd a.png\nmap_d a.png", &cutout, 1),
        ("map_d a.png", "map_d a.png", &mask, 1),
        ("map_d gone.png", "", &mask, 2),
    ] {
        let mesh = obj_of_two(&format!("newmtl a\n{first}\nnewmtl b\n{second}"), texture).unwrap();
        assert_eq!(mesh.indices().len(), triangles * 3, "{first}");
        assert_eq!(mesh.material_names().last(), Some(&"b"));
    }
}

#[test]
fn sides_are_read_and_written() {
    let sides_of = |mesh: &Mesh| mesh.bake().triangle_sides().collect::<Vec<_>>();
    let mut mesh = Gltf::new().material(json!({"doubleSided": true})).load().unwrap();
    mesh.append(Gltf::new().load().unwrap());
    assert_eq!(sides_of(&mesh), [Sides::Both, Sides::Front]);
    let glb = files::encode_glb(&mesh.bake(), None).unwrap();
    let read_back = files::decode_mesh("a.glb", &glb, |_| Ok(Vec::new())).unwrap();
    assert_eq!(sides_of(&read_back), [Sides::Both, Sides::Front]);

    let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv -0 1 0\nf 1 2 3 4\n";
    for (second_face, wanted) in [("f 2 3 4 1", Sides::Alike), ("o back\nf 3 2 1 5", Sides::Both)] {
        let mesh = obj(&format!("{square}{second_face}"), "", &strip(&[RED])).unwrap();
        assert_eq!(sides_of(&mesh), [wanted; 4]);
    }
}
