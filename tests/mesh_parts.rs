//! A mesh's parts by name and by swatch, their shading, many objects, and export.

mod support;

use recolor_gl::mesh::{BakedMesh, Mesh, Object};
use recolor_gl::{Color, Depth, Image, Store, files};
use support::command::Folder;
use support::*;

const OBJ: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\no sword\nusemtl steel\nf 1 2 3\nusemtl wood\nf 1 2 3\n\
    o shield\nusemtl steel\nf 1 4 3\no spare\nusemtl wood\nf 3 2 1\n";
const MTL: &str = "newmtl steel\nKd 0 0 1\nnewmtl wood\nKd 1 0 0\n";
const LOOKS: &str = include_str!("fixtures/looks-v1-model.toml");

fn weapons() -> Mesh {
    files::decode_mesh("a.obj", OBJ.as_bytes(), |_| Ok(MTL.into())).unwrap()
}

fn triangles(mesh: &BakedMesh) -> Vec<usize> {
    mesh.parts().iter().map(|part| part.triangles).collect()
}

#[test]
fn nodes_can_be_kept_dropped_split_off_and_hidden() {
    let mesh = weapons();
    assert_eq!(
        (mesh.node_names(), mesh.material_names()),
        (vec!["sword", "shield", "spare"], vec!["steel", "wood"])
    );
    let (shield, rest) =
        (mesh.keep_nodes(&["shield"]).unwrap(), mesh.drop_nodes(&["shield"]).unwrap());
    assert_eq!(
        [shield.bounds(), rest.bounds()],
        [[[0.0; 3], [5.0, 1.0, 0.0]], [[0.0; 3], [1.0, 1.0, 0.0]]]
    );
    assert_eq!(mesh.positions()[shield.bake().source_vertex(1).unwrap().vertex], [5.0, 0.0, 0.0]);
    assert_fails(mesh.keep_nodes(&["sheild"]), &["try \"shield\""]);
    assert_fails(shield.drop_nodes(&["shield"]), &["no triangles"]);

    let mut baked = mesh.bake();
    assert_eq!(
        (baked.part_nodes(0), baked.part_materials(1)),
        (vec!["sword", "shield"], vec!["wood"])
    );
    assert_eq!([0, 2].map(|part| baked.split_part(part, "shield").unwrap()), [2, 2]);
    assert_fails(baked.split_part(1, "shield"), &["part 1", "spare"]);
    baked.hide_part(1).unwrap();
    assert_eq!((triangles(&baked), baked.indices().len()), (vec![1, 0, 1], 6));
    assert_eq!(baked.remap().set_part(2, RED).unwrap(), 3..6);
}

#[test]
fn a_looks_file_names_a_models_parts_and_export_reads_back() {
    let looks = files::decode_looks("a.toml", LOOKS.as_bytes()).unwrap();
    assert_eq!(
        files::decode_looks("a.toml", files::encode_looks(&looks).as_bytes())
            .unwrap()
            .bake(&weapons()),
        looks.bake(&weapons())
    );
    let misspelled =
        files::decode_looks("a.toml", LOOKS.replace("= \"shield", "= \"sheld").as_bytes()).unwrap();
    assert_fails(misspelled.bake(&weapons()), &["a.toml, line 9", "try \"shield\""]);
    assert_fails(looks.look(&sheet_of(&[RED], Default::default()), "team"), &["part of a model"]);

    let folder = Folder::with(&strip(&[RED]));
    [("a.obj", OBJ), ("a.mtl", MTL), ("a.toml", LOOKS)]
        .iter()
        .for_each(|(name, text)| folder.write(name, text.as_bytes()));
    assert_eq!(
        folder.json("a.obj --looks a.toml")["parts"][2]["nodes"],
        serde_json::json!(["shield"])
    );
    for (flags, file, colors) in [
        ("--looks a.toml -o all", "all/team.glb", vec![Color::WHITE, GREEN]),
        ("--swap ff0000=030507 -o b.glb", "b.glb", vec![BLUE, Color::hex(0x030507)]),
    ] {
        assert_eq!(folder.run(&format!("export a.obj {flags}")).code, Some(0));
        let read = files::load_mesh(folder.path(file)).unwrap().bake();
        assert_eq!(read.parts().iter().map(|part| part.color).collect::<Vec<_>>(), colors);
        assert_eq!(read.bounds(), weapons().bounds());
    }
}

#[test]
fn set_part_finds_a_place_in_a_model_or_fails() {
    let text = "version = 2\n[parts]\nface = { node = 'shield' }\nwood = { material = 'wood' }\n\
        [looks.a]\nface = '#00ff00'";
    let looks = files::decode_looks("a.toml", text.as_bytes()).unwrap();
    // The color of each triangle: the sword's steel and wood, the shield's steel, and the spare's wood.
    let with_green = |mesh: &BakedMesh, part: &str| {
        let mut look = mesh.look()?;
        look.set_part(looks.parts(), part, GREEN)?;
        let colors = mesh.recolored(&look)?;
        let firsts = mesh.indices().iter().step_by(3);
        recolor_gl::Result::Ok(firsts.map(|&vertex| colors[vertex as usize]).collect::<Vec<_>>())
    };
    let mut mesh = looks.bake(&weapons()).unwrap();
    assert_eq!(with_green(&mesh, "face").unwrap(), [BLUE, RED, GREEN, RED]);

    let spare = mesh.split_part(1, "spare").unwrap();
    assert_eq!(with_green(&mesh, "wood").unwrap(), [BLUE, GREEN, BLUE, GREEN]);

    let mut merged_inside = mesh.clone();
    merged_inside.merge_parts(&[spare, 1]).unwrap();
    assert_eq!(with_green(&merged_inside, "wood").unwrap(), [BLUE, GREEN, BLUE, GREEN]);

    // The shield's part moves up, and the wood is no longer whole parts.
    mesh.merge_parts(&[0, 1]).unwrap();
    assert_eq!(with_green(&mesh, "face").unwrap(), [BLUE, RED, GREEN, RED]);
    assert_fails(with_green(&mesh, "wood"), &["wood", "baked"]);
    mesh.hide_part(0).unwrap();
    assert_eq!(with_green(&mesh, "face").unwrap(), [GREEN, RED]);

    // Here the shield shares its part with the sword.
    let unsplit = weapons().bake();
    assert_fails(with_green(&unsplit, "face"), &["face", "baked"]);
    assert_fails(looks.mesh_look(&unsplit, "a"), &["a.toml, line 3", "bake the mesh"]);
}

#[test]
#[ignore = "needs node, with gltf-validator in NODE_PATH"]
fn exports_pass_the_khronos_validator() {
    const SCRIPT: &str = "require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync('a.glb')))\
        .then(report => console.log(JSON.stringify(report.issues)))";
    let (folder, mut partly_smooth) = (Folder::with(&strip(&[RED])), weapons());
    partly_smooth
        .append(rectangle([0.1, 0.2, 0.3, 0.7], 1e-9).with_normals([[0.0, 3.0, 4.0]; 4]).unwrap());
    partly_smooth.append(weapons().with_sides(recolor_gl::mesh::Sides::Front));
    for mesh in [weapons(), partly_smooth, files::load_mesh("examples/assets/soldier.glb").unwrap()]
    {
        files::save_glb(folder.path("a.glb"), &mesh.bake(), None).unwrap();
        let outcome = folder.outcome_of(std::process::Command::new("node").args(["-e", SCRIPT]));
        let issues: serde_json::Value =
            serde_json::from_str(&outcome.output).expect(&outcome.errors);
        assert!(issues["numErrors"] == 0 && issues["numWarnings"] == 0, "{issues}");
    }
}

#[test]
fn one_look_by_swatch_serves_every_model_of_a_kit() {
    let colormap =
        Image::from_fn(
            2,
            4,
            |x, y| if x == 0 { Color::rgb(250 - 50 * y as u8, 0, 0) } else { BLUE },
        )
        .unwrap();
    let model = |uvs: [[f32; 2]; 4]| {
        rectangle([0.0, 0.0, 1.0, 1.0], 0.5)
            .with_uvs(uvs)
            .unwrap()
            .with_texture(colormap.clone())
            .unwrap()
    };
    let [light, dark] = [0.1, 0.9].map(|v| model([[0.2, v]; 4]).bake_by_swatch(2, 1).unwrap());
    assert_eq!((light.parts(), light.parts()[0].color), (dark.parts(), Color::rgb(150, 0, 0)));
    let looks = files::load_looks("tests/fixtures/looks-v1-swatches.toml").unwrap();
    assert_eq!(looks.bake(&model([[0.2, 0.1]; 4])).unwrap(), light);
    let look = looks.mesh_look(&light, "moss").unwrap();
    assert_eq!(look.entries()[..2], [Color::rgb(0, 120, 0), Color::WHITE]);
    [(light, 200), (dark, 80)].iter().for_each(|(mesh, green)| {
        assert_near(mesh.recolored(&look).unwrap()[0], Color::rgb(0, *green, 0), 1)
    });

    // Two triangles that share vertices lie on two swatches.
    let square = Mesh::new([[0.0; 3]; 4], [0, 1, 2, 1, 2, 3])
        .unwrap()
        .with_uvs([[0.0, 0.0], [0.5, 0.0], [0.5, 0.9], [0.9, 0.0]])
        .unwrap();
    let both = square.clone().with_texture(colormap).unwrap().bake_by_swatch(2, 1).unwrap();
    assert_eq!(
        both.indices()
            .iter()
            .map(|&vertex| both.vertex_parts()[vertex as usize])
            .collect::<Vec<_>>(),
        [0, 0, 0, 1, 1, 1]
    );
    assert_eq!(both.source_vertex(5).unwrap().vertex, 2);
    assert_fails(square.bake_by_swatch(2, 1), &["one colormap"]);
    assert_fails(square.bake_by_swatch(32, 9), &["32x9"]);
}

#[test]
fn shades_keep_their_depth_and_follow_the_hue() {
    on_every_profile(|gl| {
        let shades = [0xff8a80, 0xf0524c, 0xd22227, 0x701018].map(Color::hex);
        let mut tiles = (0u8..).zip(shades).map(|(x, shade)| {
            rectangle([x.into(), 0.0, 1.0, 1.0], 0.5).with_colors([shade; 4]).unwrap()
        });
        let mut mesh = tiles.next().unwrap();
        tiles.for_each(|tile| mesh.append(tile));
        let (mut baked, mut store, mut renderer) = (mesh.bake(), Store::new(), gl.renderer());
        baked.merge_parts(&[0, 1, 2, 3]).unwrap();
        let (by_row, by_uv) = (store.add_baked_mesh(&baked), store.add_uv_mesh(&baked.remap()));
        for new in [shades[0], Color::hex(0x80ff8a), Color::WHITE, Color::BLACK] {
            let mut look = baked.look().unwrap();
            look.set_entry(0, new);
            let wanted: Vec<_> = baked.recolored(&look).unwrap().into_iter().step_by(4).collect();
            let row = store.add_row(look).unwrap();
            store.set_mesh_part(by_uv, 0, new).unwrap();
            for (object, tolerance) in [(Object::new(by_row).row(row), 1), (Object::new(by_uv), 3)]
            {
                let target = Target::new(gl, [4, 1], Format::Plain);
                renderer.draw_meshes(&store, &[object], &target.pass()).unwrap();
                target
                    .read()
                    .pixels()
                    .iter()
                    .zip(&wanted)
                    .for_each(|(&found, &wanted)| assert_near(found, wanted, tolerance));
            }
            assert_eq!(wanted[0], new);
            if new == shades[0] {
                assert_eq!(wanted, shades);
            } else if new.g > new.r {
                // The same ramp, turned from red to green.
                wanted.iter().zip(shades).for_each(|(&found, old)| {
                    assert_near(found, Color::rgb(old.b, old.r, old.g), 24)
                });
            }
        }
    });
}

#[test]
fn objects_that_share_a_mesh_go_out_together_in_any_order() {
    on_every_profile(|gl| {
        let [red, blue] = [RED, BLUE].map(|color| {
            rectangle([0.0, 0.0, 1.0, 1.0], 0.5).with_colors([color; 4]).unwrap().bake()
        });
        let (mut store, mut renderer) = (Store::new(), gl.renderer());
        let meshes = [store.add_baked_mesh(&red), store.add_baked_mesh(&blue)];
        assert_eq!(store.mesh_bounds(meshes[0]).unwrap(), [[0.0, 0.0, 0.5], [1.0, 1.0, 0.5]]);
        let at = |x: usize| {
            Object::new(meshes[x % 2])
                .matrix(glam::Mat4::from_translation(glam::Vec3::X * x as f32).to_cols_array())
        };
        let (mut objects, mut wanted) = (
            vec![
                at(0).tint(gray(128)),
                at(1),
                at(2).flash(GREEN),
                at(3).flash(GREEN.with_alpha(51)),
            ],
            vec![Color::hex(0x800000), BLUE, GREEN, Color::hex(0x0033cc)],
        );
        for x in 4..60 {
            let mut look = red.look().unwrap();
            look.set_entry(0, numbered(x));
            objects.push(at(x).row(store.add_row(look).unwrap()));
            wanted.push(numbered(x));
        }
        let target = Target::new(gl, [60, 1], Format::Plain);
        let report = renderer.draw_meshes(&store, &objects, &target.pass()).unwrap();
        let can_instance = gl.version() >= if gl.is_es() { (3, 0) } else { (3, 3) }
            || gl.has("GL_ARB_instanced_arrays");
        assert_eq!(
            (target.read(), report.draw_calls),
            (strip(&wanted), if can_instance { 2 } else { 60 })
        );
        assert_eq!(renderer.draw_meshes(&store, &objects, &target.pass()).unwrap().vertex_bytes, 0);

        // With no depth test or writes, or with the host's blending, the order given decides.
        let stacked = [at(0), Object::new(meshes[1]), at(0).flash(GREEN)];
        let pass = target.pass();
        for pass in [pass.depth(Depth::Off), pass.write_depth(false), pass.keep_blending(true)] {
            renderer.draw_meshes(&store, &stacked, &pass).unwrap();
            assert_eq!(target.read().pixels()[0], GREEN);
        }

        // Filtered sprites use attributes that instancing just did.
        renderer.draw_meshes(&store, &objects, &target.pass()).unwrap();
        let other = store.add_sheet(sheet_of(&[BLUE], Default::default())).unwrap();
        let sprite = recolor_gl::Sprite::new(
            store.add_sheet(sheet_of(&[MAGENTA, RED], Default::default())).unwrap().frame(0),
        );
        renderer
            .draw(
                &store,
                &[sprite.frame(other.frame(0)).at([9.0, 0.0]), sprite].into_iter().collect(),
                &target.pass().filter(recolor_gl::Filter::Smooth),
            )
            .unwrap();
        assert_eq!(target.read().pixels()[..3], [MAGENTA, RED, GREEN]);
    });
}

#[test]
fn lit_flat_shaded_objects_draw_alike_together_and_one_by_one() {
    on_every_profile(|gl| {
        let (tree, mut store) =
            (files::load_mesh("examples/assets/tree.obj").unwrap().bake(), Store::new());
        let (mesh, mut renderer) = (store.add_baked_mesh(&tree), gl.renderer());
        let mut object = |number: u8| {
            let (mut look, place) = (tree.look().unwrap(), f32::from(number));
            look.set_entry(1, numbered(number.into()));
            let (scale, turn) =
                (glam::vec3(8.0, 6.0 + place, 0.02), glam::Quat::from_rotation_z(place / 9.0));
            let matrix = glam::Mat4::from_scale_rotation_translation(
                scale,
                turn,
                glam::vec3(16.0 + place * 12.0, 4.0, 0.5),
            );
            Object::new(mesh).row(store.add_row(look).unwrap()).matrix(matrix.to_cols_array())
        };
        let objects = [0, 1, 2, 3].map(&mut object);
        let [together, one_by_one] = [4, 1].map(|count| {
            let target = Target::new(gl, [64, 32], Format::Plain);
            let pass = target.pass().light([0.3, -1.0, -0.5], gray(150), gray(100));
            objects
                .chunks(count)
                .for_each(|objects| drop(renderer.draw_meshes(&store, objects, &pass).unwrap()));
            target.read()
        });
        assert!(together == one_by_one && together.colors().len() > 20);
    });
}

#[test]
fn a_hosts_shader_gets_the_same_colors_from_the_glsl_function() {
    use glow::HasContext;
    use recolor_gl::glsl;
    on_profiles(&["gl21", "gl33", "es2", "es3"], |gl| {
        let shades = [0xff8a80, 0xf0524c, 0xd22227, 0x701018].map(Color::hex);
        let baked = rectangle([0.0, 0.0, 1.0, 1.0], 0.5).with_colors(shades).unwrap().bake();
        let (mut store, mut renderer, mut look) =
            (Store::new(), gl.renderer(), baked.look().unwrap());
        look.set_entry(0, Color::hex(0x60a0f0));
        let (wanted, row) = (baked.recolored(&look).unwrap()[2], store.add_row(look).unwrap());
        renderer.upload(&store).unwrap();
        let unit = |color: Color| {
            format!("vec4({}, {}, {}, {}) / 255.0", color.r, color.g, color.b, color.a)
        };
        let (color, part, gain) =
            (unit(shades[2]), unit(baked.keyed_parts().unwrap()[2]), baked.gains()[2]);
        let row = (store.row_index(row).unwrap() as f32 + 0.5) / renderer.atlas_height() as f32;
        let main = format!(
            "uniform sampler2D atlas; void main() {{ COLOR = vec4(recolor_mesh_part(atlas, {row:?}, ({color}).rgb, {part}, {gain:?}), 1.0); }}"
        );
        let vertex = "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0.0, 1.0); }";
        let program =
            host::link(gl, vertex, &[glsl::ENTRY, glsl::MESH_PART, &main].concat(), &["corner"]);
        let (target, raw) = (Target::new(gl, [1, 1], Format::Plain), &gl.raw);
        // SAFETY: the context is current, and the buffer holds the three vertices that are drawn.
        unsafe {
            if gl.version().0 > 2 {
                raw.bind_vertex_array(raw.create_vertex_array().ok());
            }
            raw.bind_buffer(glow::ARRAY_BUFFER, raw.create_buffer().ok());
            raw.buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(&[-1f32, -1.0, 3.0, -1.0, -1.0, 3.0]),
                glow::STATIC_DRAW,
            );
            raw.enable_vertex_attrib_array(0);
            raw.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            raw.bind_texture(
                glow::TEXTURE_2D,
                Some(glow::NativeTexture(renderer.atlas_texture().try_into().unwrap())),
            );
            raw.use_program(Some(program));
            raw.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        assert_near(target.read().pixels()[0], wanted, 1);
    });
}
