//! Baking, parts, and the three ways to recolor a mesh.

mod support;

use recolor_gl::mesh::{Mesh, Object, Sides, master_texture};
use recolor_gl::{Color, Depth, Image, Look, Pass, Renderer, RendererOptions, Report, Store};
use support::*;

fn draw(
    gl: &Gl,
    renderer: &mut Renderer,
    store: &Store,
    objects: &[Object],
    size: [u32; 2],
) -> (Image, Report) {
    let target = Target::new(gl, size, Format::Plain);
    let report = renderer.draw_meshes(store, objects, &target.pass()).unwrap();
    (target.read(), report)
}

fn moved([x, y, z]: [f32; 3]) -> [f32; 16] {
    glam::Mat4::from_translation(glam::vec3(x, y, z)).to_cols_array()
}

/// One pixel of each color, in a line.
fn tiles(colors: &[Color]) -> Mesh {
    let mut tiles = (0u16..).zip(colors).map(|(x, &color)| {
        rectangle([x.into(), 0.0, 1.0, 1.0], 0.5).with_colors([color; 4]).unwrap()
    });
    let mut mesh = tiles.next().unwrap();
    tiles.for_each(|tile| mesh.append(tile));
    mesh
}

#[test]
fn uvs_wrap_and_one_is_the_last_texel() {
    let coordinates = [-26.0574, -1e-9, 0.0, 1.0, 0.5, 2.0];
    let wanted = [429, 455, 0, 455, 228, 0].map(numbered);
    // Each triangle is one point of the texture, and so lies on no side of it.
    let mesh =
        Mesh::new([[0.0; 3]; 6], [0, 1, 2, 3, 4, 5].map(|vertex| [vertex; 3]).concat()).unwrap();
    let wide =
        Image::from_fn(456, 2, |x, y| if y == 1 { numbered(x as usize) } else { MAGENTA }).unwrap();
    let tall =
        Image::from_fn(2, 456, |x, y| if x == 0 { numbered(y as usize) } else { MAGENTA }).unwrap();
    for (texture, uvs) in
        [(wide, coordinates.map(|u| [u, 0.75])), (tall, coordinates.map(|v| [0.25, v]))]
    {
        assert_eq!(
            mesh.clone().with_uvs(uvs).unwrap().with_texture(texture).unwrap().bake().colors(),
            wanted
        );
    }
}

#[test]
fn colors_that_meet_on_a_triangle_are_one_part() {
    let colors = [
        [gray(50), gray(100), gray(100)],
        [RED; 3],
        [gray(200), gray(100), gray(100)],
        [Color::BLACK; 3],
    ];
    let mesh = Mesh::new([[0.0; 3]; 12], (0..12).collect::<Vec<_>>()).unwrap();
    let mut baked = mesh.with_colors(colors.as_flattened()).unwrap().bake();
    let parts = |baked: &recolor_gl::mesh::BakedMesh| {
        baked.parts().iter().map(|part| (part.color, part.triangles)).collect::<Vec<_>>()
    };
    assert_eq!(parts(&baked), [(gray(200), 2), (RED, 1), (Color::BLACK, 1)]);
    assert_eq!(
        [0, 1, 3, 6, 9].map(|vertex| baked.brightness()[vertex]),
        [0.25, 0.5, 1.0, 1.0, 1.0]
    );
    assert_fails(baked.merge_parts(&[0, 3]), &["no part 3"]);
    baked.merge_parts(&[2, 0]).unwrap();
    assert_eq!(parts(&baked), [(gray(200), 3), (RED, 1)]);

    let remapped = baked.remap();
    assert!(remapped.indices().chunks(3).all(|corners| {
        corners.iter().all(|&i| remapped.uvs()[i as usize] == remapped.uvs()[corners[0] as usize])
    }));
}

#[test]
fn bad_meshes_are_named() {
    let triangle = || Mesh::new([[0.0; 3]; 3], [0, 1, 2]).unwrap();
    assert_fails(Mesh::new([[0.0; 3]; 3], [0, 1, 3]), &["bad index 3"]);
    assert_fails(Mesh::new([[0.0; 3]; 3], [0, 1]), &["three indices"]);
    assert_fails(Mesh::new([[f32::NAN; 3]; 3], [0, 1, 2]), &["position", "NaN"]);
    assert_fails(triangle().with_uvs([[0.0; 2]; 2]), &["3 vertices", "2 UVs"]);
    assert_fails(triangle().with_texture(solid(1, 1, RED)), &["missing UVs"]);
    assert_fails(
        tiles(&(0..257).map(numbered).collect::<Vec<_>>()).bake().look(),
        &["257 parts", "256"],
    );
}

#[test]
fn the_master_texture_holds_every_color_within_two() {
    let (master, mut mesh) = (master_texture(), tiles(&[Color::WHITE]).bake().remap());
    assert_eq!((master.width(), master.height(), master.colors().len()), (512, 512, 262_144));
    for color in (0..65_536).map(numbered) {
        mesh.set_part(0, color).unwrap();
        let [x, y] = mesh.uvs()[0].map(|coordinate| coordinate * 512.0);
        assert_eq!([x.fract(), y.fract()], [0.5; 2]);
        assert_near(master.pixel(x as u32, y as u32).unwrap(), color, 2);
    }
}

#[test]
fn each_of_256_parts_takes_its_entry_exactly() {
    on_every_profile(|gl| {
        let own: Vec<_> = (0..256).map(numbered).collect();
        let (mesh, mut store) = (tiles(&own).bake(), Store::new());
        let mut look = mesh.look().unwrap();
        (1..=255).for_each(|part| look.set_entry(part, numbered(1000 + usize::from(part))));
        let (plain, row) = (Object::new(store.add_baked_mesh(&mesh)), store.add_row(look).unwrap());
        let objects = [plain, plain.row(row).matrix(moved([0.0, 1.0, 0.0]))];
        let wanted = own.iter().copied().chain([own[0]]).chain((1001..1256).map(numbered));
        assert_eq!(
            draw(gl, &mut gl.renderer(), &store, &objects, [256, 2]).0.pixels(),
            wanted.collect::<Vec<_>>()
        );
    });
}

#[test]
fn recoloring_keeps_a_parts_shading() {
    on_every_profile(|gl| {
        let (mut shaded, mut store) = (tiles(&[gray(200), gray(100), RED]).bake(), Store::new());
        shaded.merge_parts(&[0, 1]).unwrap();
        let (color, mut look) = (Color::rgb(40, 240, 120), shaded.look().unwrap());
        look.swap(gray(200), color).unwrap();
        let by_row = Object::new(store.add_baked_mesh(&shaded)).row(store.add_row(look).unwrap());
        let (by_uv, mut renderer) = (store.add_uv_mesh(&shaded.remap()), gl.renderer());
        renderer.upload(&store).unwrap();
        store.set_mesh_part(by_uv, 0, color).unwrap();
        spy::take_counts();
        for (object, tolerance) in [(by_row, 1), (Object::new(by_uv), 2)] {
            let image = draw(gl, &mut renderer, &store, &[object], [3, 1]).0;
            for (&found, wanted) in image.pixels().iter().zip([color, Color::rgb(20, 120, 60), RED])
            {
                assert_near(found, wanted, tolerance);
            }
        }
        let counts = spy::take_counts();
        assert_eq!(
            (counts.buffer_bytes, counts.texture_bytes),
            (8 * 4, 0),
            "only that part's UVs are sent"
        );
    });
}

#[test]
fn a_thousand_colorings_share_one_meshs_buffers() {
    on_every_profile(|gl| {
        let (tree, mut store, mut renderer) = (tiles(&[GREEN]).bake(), Store::new(), gl.renderer());
        let (mesh, mut look) = (store.add_baked_mesh(&tree), tree.look().unwrap());
        let mut row = |number| {
            look.swap(GREEN, numbered(number)).and_then(|()| store.add_row(look.clone())).unwrap()
        };
        let rows: Vec<_> = (0..1000).map(&mut row).collect();
        let objects: Vec<_> = (0u16..)
            .zip(&rows)
            .map(|(x, &row)| Object::new(mesh).row(row).matrix(moved([x.into(), 0.0, 0.0])))
            .collect();
        let (image, report) = draw(gl, &mut renderer, &store, &objects, [1000, 1]);
        let each_object = if report.draw_calls == 1 { 120 } else { 0 };
        assert_eq!(
            (image.pixels(), report.vertex_bytes),
            (&(0..1000).map(numbered).collect::<Vec<_>>()[..], 4 * 36 + 6 * 2 + 1000 * each_object)
        );

        store.edit_look(rows[7], |look| look.swap(GREEN, RED)).unwrap();
        store.remove_row(rows[8]).unwrap();
        spy::take_counts();
        let ((image, report), counts) =
            (draw(gl, &mut renderer, &store, &objects, [1000, 1]), spy::take_counts());
        assert_eq!(
            (&image.pixels()[7..9], report.drawn, report.skipped),
            (&[RED, CLEAR][..], 999, 1)
        );
        assert_eq!((counts.texture_bytes, counts.buffer_bytes), (1024, 999 * each_object));
    });
}

#[test]
fn vertex_colors_weigh_three_gradients_in_one_draw() {
    on_every_profile(|gl| {
        let weights = [RED, GREEN, BLUE, Color::BLACK, Color::rgb(51, 102, 0), Color::WHITE];
        // Every UV is outside 0..1, on a texture whose size is no power of two.
        let texture = strip(&[MAGENTA, gray(102), MAGENTA]);
        let mesh =
            tiles(&weights).with_uvs([[-1.5, 3.5]; 24]).unwrap().with_texture(texture).unwrap();
        let (mut store, ends) = (Store::new(), [[250, 50, 0], [0, 200, 100], [100, 0, 250]]);
        let rows = ends.map(|end| {
            store.add_row(Look::gradient(&[Color::BLACK, end.into()]).unwrap()).unwrap()
        });
        let (object, mut renderer) = (Object::new(store.add_gradient_mesh(&mesh)), gl.renderer());
        for used in [3, 1] {
            let object = object.rows(std::array::from_fn(|i| (i < used).then_some(rows[i])));
            let (image, report) = draw(gl, &mut renderer, &store, &[object], [6, 1]);
            assert_eq!(report.draw_calls, 1);
            for (&found, weight) in image.pixels().iter().zip(weights) {
                let weight = [weight.r, weight.g, weight.b].map(f64::from);
                let total = weight.iter().sum::<f64>().max(255.0);
                let channel = |c: usize| {
                    102.0
                        + (0..used)
                            .map(|i| weight[i] / total * (f64::from(ends[i][c]) * 0.4 - 102.0))
                            .sum::<f64>()
                };
                assert_near(found, [0, 1, 2].map(|c| channel(c).round() as u8).into(), 2);
            }
        }
    });
}

#[test]
fn meshes_are_depth_tested_and_lit() {
    on_every_profile(|gl| {
        let (mut store, mut renderer) = (Store::new(), gl.renderer());
        let [near, far] = [gray(200), RED]
            .map(|color| Object::new(store.add_baked_mesh(&tiles(&[color]).bake())));
        let objects = [near, far.matrix(moved([0.0, 0.0, 0.25])), far.matrix([f32::NAN; 16])];
        // The tiles face +z. Light at 60 degrees gives half, and from behind nothing.
        for (direction, wanted) in
            [([0.0, 0.0, -2.0], 160), ([0.0, 3f32.sqrt(), -1.0], 100), ([0.0, 0.0, 1.0], 40)]
        {
            let target = Target::new(gl, [1, 1], Format::Plain);
            renderer
                .draw_meshes(&store, &objects, &target.pass().light(direction, gray(153), gray(51)))
                .unwrap();
            assert_near(target.read().pixels()[0], gray(wanted), 1);
        }
    });
}

#[test]
fn depth_can_be_cleared_alone() {
    on_every_profile(|gl| {
        let (mut store, mut renderer) = (Store::new(), gl.renderer());
        let [near, far] = [&[RED, RED][..], &[BLUE]]
            .map(|colors| Object::new(store.add_baked_mesh(&tiles(colors).bake())));
        let (target, far) =
            (Target::new(gl, [2, 1], Format::Plain), far.matrix(moved([0.0, 0.0, 0.25])));
        renderer.draw_meshes(&store, &[near], &target.pass()).unwrap();
        for (pass, wanted) in [(target.pass(), RED), (target.pass().clear_depth(), BLUE)] {
            renderer.draw_meshes(&store, &[far], &pass).unwrap();
            assert_eq!(target.read(), strip(&[wanted, RED]));
        }
    });
}

#[test]
fn meshes_past_65535_vertices_draw_whole() {
    on_every_profile(|gl| {
        let tile = |i: usize| {
            rectangle([(i % 200) as f32, (i / 200) as f32, 1.0, 1.0], 0.5)
                .with_colors([numbered(i % 251); 4])
                .unwrap()
        };
        let (mut mesh, mut store, mut renderer) = (tile(0), Store::new(), gl.renderer());
        (1..20_000).for_each(|i| mesh.append(tile(i)));
        let baked = mesh.bake();
        for id in [store.add_baked_mesh(&baked), store.add_uv_mesh(&baked.remap())] {
            let (image, report) = draw(gl, &mut renderer, &store, &[Object::new(id)], [200, 100]);
            assert_eq!(report.draw_calls, 2);
            image
                .pixels()
                .iter()
                .enumerate()
                .for_each(|(i, &found)| assert_near(found, numbered(i % 251), 2));
        }
    });
}

#[test]
fn unfit_rows_and_removed_meshes_are_left_out() {
    on_profiles(&["gl21", "es3"], |gl| {
        let (mesh, mut store, mut renderer) = (tiles(&[GREEN]), Store::new(), gl.renderer());
        let [kept, removed] = [(); 2].map(|()| store.add_baked_mesh(&mesh.bake()));
        let (by_uv, gradient) = (
            store.add_uv_mesh(&mesh.bake().remap()),
            store.add_row(Look::gradient(&[RED]).unwrap()).unwrap(),
        );
        renderer.upload(&store).unwrap();
        let held = renderer.video_memory();
        store.remove_mesh(removed).unwrap();
        assert_fails(store.set_mesh_part(kept, 0, RED), &["by row"]);
        for (bad, words) in [
            (Object::new(removed), "mesh was removed"),
            (Object::new(kept).row(gradient), "a baked mesh"),
            (Object::new(by_uv).row(gradient), "set_mesh_part"),
        ] {
            let (image, report) =
                draw(gl, &mut renderer, &store, &[bad, Object::new(kept)], [1, 1]);
            assert_eq!((image, report.drawn), (strip(&[GREEN]), 1));
            assert_fails::<()>(Err(report.first_skipped.unwrap().1), &[words]);
        }
        assert_eq!(held - renderer.video_memory(), 4 * 36 + 6 * 2);
    });
}

/// A square of side 2 around the origin, whose front faces +z.
fn card(color: Color, sides: Sides) -> Mesh {
    rectangle([-1.0, -1.0, 2.0, 2.0], 0.0).with_colors([color; 4]).unwrap().with_sides(sides)
}

/// The same square with its front toward -z, at another depth.
fn turned_card(color: Color, z: f32) -> Mesh {
    rectangle([1.0, -1.0, -2.0, 2.0], z).with_colors([color; 4]).unwrap().with_sides(Sides::Front)
}

/// Passes of every handedness, whose cameras look at the origin from +z, where the light comes from too.
fn passes_from_the_front() -> [Pass; 6] {
    use glam::{Mat4, vec3, vec4};
    let flat = |x: f32, z: f32| Pass::new(Mat4::from_scale(vec3(x, 1.0, z)).to_cols_array());
    let perspective = |x: f32| {
        let [z, w] = [vec4(0.0, 0.0, -1.0, -1.0), vec4(0.0, 0.0, 2.0, 3.0)];
        Pass::new(Mat4::from_cols(glam::Vec4::X * x, glam::Vec4::Y, z, w).to_cols_array())
    };
    let passes = [
        flat(1.0, -0.1),
        flat(-1.0, -0.1),
        flat(1.0, -0.1).flip_y(true),
        flat(1.0, 0.1).depth(Depth::Reversed),
        perspective(1.0),
        perspective(-1.0),
    ];
    passes.map(|pass| pass.light([0.0, 0.0, -1.0], gray(153), gray(102)).clear(Color::BLACK))
}

#[test]
fn the_side_that_is_seen_decides_what_is_drawn_and_how_it_is_lit() {
    on_every_profile(|gl| {
        let mut store = Store::new();
        let mut renderer = gl.renderer();
        let mut back_to_back = card(RED, Sides::Front);
        back_to_back.append(turned_card(BLUE, 0.0));
        let mut outlined = card(RED, Sides::Both);
        outlined.append(turned_card(GREEN, 0.5));
        let dim_red = Color::rgb(102, 0, 0);
        let mirror = glam::Mat4::from_scale(glam::vec3(-1.0, 1.0, 1.0)).to_cols_array();
        let half_turn = glam::Mat4::from_scale(glam::vec3(-1.0, 1.0, -1.0)).to_cols_array();
        let target = Target::new(gl, [1, 1], Format::Plain);
        for (mesh, from_behind) in [
            (card(RED, Sides::Front), Color::BLACK),
            (card(RED, Sides::Both), RED),
            (card(RED, Sides::Alike), dim_red),
            (back_to_back, BLUE),
            (outlined, RED),
        ] {
            for id in [store.add_baked_mesh(&mesh.bake()), store.add_uv_mesh(&mesh.bake().remap())]
            {
                let object = Object::new(id);
                for pass in passes_from_the_front() {
                    for (objects, wanted) in [
                        (&[object][..], RED),
                        (&[object.matrix(mirror); 2], RED),
                        (&[object.matrix(half_turn); 2], from_behind),
                    ] {
                        renderer.draw_meshes(&store, objects, &pass).unwrap();
                        assert_near(target.read().pixels()[0], wanted, 1);
                    }
                }
            }
        }
    });
}

#[test]
fn mirrored_objects_take_a_call_of_their_own_and_the_hosts_culling_is_kept() {
    use glow::HasContext;
    on_every_profile(|gl| {
        let mut store = Store::new();
        let object = Object::new(store.add_gradient_mesh(&card(RED, Sides::Front)));
        // In pixels the camera looks along +z, so each is turned around, by a mirror or by two.
        let placed = |x: f32, width: f32| {
            let scale = glam::Mat4::from_scale(glam::vec3(width / 2.0, 1.0, -1.0));
            object.matrix(
                (glam::Mat4::from_translation(glam::vec3(x, 0.5, 0.5)) * scale).to_cols_array(),
            )
        };
        let objects = [placed(0.5, 1.0), placed(1.5, -1.0), placed(2.5, 1.0), placed(3.5, -1.0)];
        // SAFETY: current.
        let hosts = || unsafe {
            let [side, winding] =
                [glow::CULL_FACE_MODE, glow::FRONT_FACE].map(|name| gl.raw.get_parameter_i32(name));
            (gl.raw.is_enabled(glow::CULL_FACE), side as u32, winding as u32)
        };
        // SAFETY: current.
        unsafe {
            gl.raw.enable(glow::CULL_FACE);
            gl.raw.cull_face(glow::FRONT_AND_BACK);
            gl.raw.front_face(glow::CW);
        }
        let (image, report) = draw(gl, &mut gl.renderer(), &store, &objects, [4, 1]);
        assert_eq!(image, solid(4, 1, Color::WHITE));
        assert!(matches!(report.draw_calls, 2 | 4));
        assert_eq!(hosts(), (true, glow::FRONT_AND_BACK, glow::CW));

        let mut careless = gl.renderer_with(RendererOptions::new().restore_state(false));
        assert_eq!(draw(gl, &mut careless, &store, &objects, [4, 1]).0, image);
        assert_eq!(hosts(), (false, glow::BACK, glow::CCW));
    });
}

#[test]
fn light_follows_an_objects_turn_and_stretch() {
    use glam::{Mat4, Vec3, vec3};
    on_every_profile(|gl| {
        let normal = vec3(1.0, 2.0, 2.0);
        let to_light = vec3(0.3, 0.5, 0.8).normalize();
        let mesh = card(Color::WHITE, Sides::Alike).with_normals([normal.to_array(); 4]).unwrap();
        let mut store = Store::new();
        let mut renderer = gl.renderer();
        let object = Object::new(store.add_baked_mesh(&mesh.bake()));
        let target = Target::new(gl, [1, 1], Format::Plain);
        let camera = Mat4::from_scale(vec3(1.0, 1.0, -0.1)).to_cols_array();
        let pass = Pass::new(camera).light(-to_light, Color::WHITE, Color::BLACK).clear(RED);
        let turn = Mat4::from_rotation_z(0.7) * Mat4::from_rotation_x(0.4);
        for scale in
            [Vec3::splat(3.0), vec3(-2.0, 2.0, 2.0), vec3(1.0, 4.0, 0.5), vec3(1.0, 1.0, 1e-3)]
        {
            for model in [turn * Mat4::from_scale(scale), Mat4::from_scale(scale) * turn] {
                let turned = model.inverse().transpose().transform_vector3(normal).normalize();
                let wanted = gray((turned.dot(to_light).max(0.0) * 255.0).round() as u8);
                for count in [1, 2] {
                    let objects = vec![object.matrix(model.to_cols_array()); count];
                    renderer.draw_meshes(&store, &objects, &pass).unwrap();
                    assert_near(target.read().pixels()[0], wanted, 1);
                }
            }
        }
    });
}
