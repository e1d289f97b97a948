//! 5,000 trees, against raw GL with instancing and one color an object.
//!
//! The trees are drawn with both sides, and again with their fronts alone. Culling spares anyone about 40%, so
//! each way is compared only with peers that draw the same way.

use std::path::Path;

use bytemuck::cast_slice;
use glow::{ARRAY_BUFFER, HasContext};
use recolor_gl::mesh::{BakedMesh, Object, Sides};
use recolor_gl::{Color, Pass, RendererOptions, Store, files};
use serde_json::{Value, json};

use crate::Result;
use crate::contest::{Contender, Entrant, check_pixels, race};
use crate::gpu::Gpu;
use crate::raw::link;
use crate::scene::{ASSETS, random_color};

const TREES: usize = 5000;
const LEAVES: usize = 1;

const VERTEX_SHADER: &str = "#version 330
    layout(location = 0) in vec4 position_and_gain;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec3 rest;
    layout(location = 3) in mat4 model;
    layout(location = 7) in vec3 leaves;
    out vec3 color;
    void main() {
        gl_Position = model * vec4(position_and_gain.xyz, 1.0);
        float lit = max(dot(normalize(mat3(model) * normal), vec3(0.6, 0.8, 0.0)), 0.0);
        color = (rest + leaves * position_and_gain.w) * (0.6 + 0.4 * lit);
    }";
const FRAGMENT_SHADER: &str = "#version 330
    in vec3 color; out vec4 pixel;
    void main() { pixel = vec4(color, 1.0); }";

struct Drawer<'a, F>(&'a Gpu, F);

impl<F: FnMut(u32) -> Result> Contender for Drawer<'_, F> {
    fn frame(&mut self, time: u32) -> Result<f64> {
        self.0.timed(|| self.1(time))
    }

    fn pixels(&mut self) -> Result<Vec<u8>> {
        self.0.pixels()
    }
}

/// To clip space. Every tree moves each frame. Its scale is uniform, so that the peer needs no matrix for normals.
fn matrix(tree: usize, time: u32) -> [f32; 16] {
    let (x, y) =
        ((tree % 100) as f32 * 12.5 + 16.0 + (time % 8) as f32, (tree / 100) as f32 * 14.0 + 20.0);
    let side = 0.02;
    [
        side,
        0.0,
        0.0,
        0.0,
        0.0,
        side,
        0.0,
        0.0,
        0.0,
        0.0,
        -side,
        0.0,
        x / 640.0 - 1.0,
        1.0 - y / 360.0,
        0.0,
        1.0,
    ]
}

pub fn forest(gpu: &Gpu, _: Option<&Path>) -> Result<Value> {
    let model = files::load_mesh(Path::new(ASSETS).join("tree.obj"))?;
    let mut figures = contest(gpu, &model.bake())?;
    let one_sided = contest(gpu, &model.with_sides(Sides::Front).bake())?;
    figures["one-sided"] = one_sided["recolor-gl"].clone();
    figures["one-sided-over-fastest"] = one_sided["ours-over-fastest"].clone();
    Ok(figures)
}

fn contest(gpu: &Gpu, tree: &BakedMesh) -> Result<Value> {
    let (mut store, mut rng) = (Store::new(), fastrand::Rng::with_seed(4));
    let colors: Vec<_> = (0..TREES).map(|_| random_color(&mut rng)).collect();
    let (mesh, mut objects) = (store.add_baked_mesh(tree), Vec::new());
    for &color in &colors {
        let mut look = tree.look()?;
        look.set_entry(LEAVES as u8, color);
        objects.push(Object::new(mesh).row(store.add_row(look)?));
    }
    let mut renderer = gpu.renderer(RendererOptions::new())?;
    let camera = std::array::from_fn(|i| f32::from(i % 5 == 0));
    let pass = Pass::new(camera).clear(Color::BLACK).light(
        [-0.6, -0.8, 0.0],
        Color::hex(0x666666),
        Color::hex(0x999999),
    );
    let ours = |time| {
        objects
            .iter_mut()
            .enumerate()
            .for_each(|(tree, object)| *object = object.matrix(matrix(tree, time)));
        let calls = renderer.draw_meshes(&store, &objects, &pass)?.draw_calls;
        if calls == 1 { Ok(()) } else { Err(format!("the forest took {calls} draw calls").into()) }
    };
    let mut entrants: [Entrant; 3] = [
        ("recolor-gl", Box::new(Drawer(gpu, ours))),
        ("raw-gl", Box::new(Drawer(gpu, raw(gpu, tree, &colors, true)?))),
        ("raw-unindexed", Box::new(Drawer(gpu, raw(gpu, tree, &colors, false)?))),
    ];
    check_pixels(&mut entrants, "", 2)?;
    let times = race(&mut entrants, 20)?;
    let [ours, indexed, unindexed] = [0, 1, 2].map(|place| times[place].1.median);
    Ok(
        json!({"recolor-gl": ours, "raw-gl": indexed, "raw-unindexed": unindexed, "ours-over-fastest": ours / indexed.min(unindexed)}),
    )
}

fn raw<'a>(
    gpu: &'a Gpu,
    tree: &BakedMesh,
    colors: &'a [Color],
    is_indexed: bool,
) -> Result<impl FnMut(u32) -> Result + use<'a>> {
    let (gl, unit) =
        (&gpu.gl, |color: Color| [color.r, color.g, color.b].map(|byte| f32::from(byte) / 255.0));
    let mut vertices = Vec::new();
    for triangle in tree.indices().chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| tree.positions()[triangle[corner] as usize]);
        let cross =
            |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
        for vertex in triangle.iter().map(|&vertex| vertex as usize) {
            let gain = if tree.vertex_parts()[vertex] as usize == LEAVES {
                tree.gains()[vertex]
            } else {
                0.0
            };
            let (own, part) = (unit(tree.colors()[vertex]), unit(tree.parts()[LEAVES].color));
            let normal = Some(tree.normals()[vertex]).filter(|&normal| normal != [0.0; 3]);
            vertices.extend(tree.positions()[vertex].into_iter().chain([gain]));
            vertices.extend(normal.unwrap_or([cross(1, 2), cross(2, 0), cross(0, 1)]));
            vertices.extend([0, 1, 2].map(|i| own[i] - gain * part[i]));
        }
    }
    let culls = tree.triangle_sides().all(|sides| sides == Sides::Front);
    let mut indices = Vec::<u16>::new();
    if is_indexed {
        let all = std::mem::take(&mut vertices);
        for vertex in all.chunks(10) {
            let known = vertices.chunks(10).position(|known| known == vertex);
            indices.push(known.unwrap_or(vertices.len() / 10) as u16);
            vertices.extend(known.map_or(vertex, |_| &[]));
        }
    }
    let (program, count) = (
        link(gl, [VERTEX_SHADER, FRAGMENT_SHADER].map(String::from))?,
        tree.indices().len() as i32,
    );
    // SAFETY: current, here and in each frame, and the attributes point into buffers that hold all that is drawn.
    unsafe {
        let (array, [own, each]) =
            (gl.create_vertex_array()?, [gl.create_buffer()?, gl.create_buffer()?]);
        gl.bind_vertex_array(Some(array));
        gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(
            glow::ELEMENT_ARRAY_BUFFER,
            cast_slice(&indices),
            glow::STATIC_DRAW,
        );
        gl.bind_buffer(ARRAY_BUFFER, Some(own));
        gl.buffer_data_u8_slice(ARRAY_BUFFER, cast_slice(&vertices), glow::STATIC_DRAW);
        for (index, (size, offset)) in
            (0..).zip([(4, 0), (3, 16), (3, 28), (4, 0), (4, 16), (4, 32), (4, 48), (3, 64)])
        {
            gl.bind_buffer(ARRAY_BUFFER, Some(if index < 3 { own } else { each }));
            gl.enable_vertex_attrib_array(index);
            gl.vertex_attrib_pointer_f32(
                index,
                size,
                glow::FLOAT,
                false,
                if index < 3 { 40 } else { 76 },
                offset,
            );
            gl.vertex_attrib_divisor(index, u32::from(index >= 3));
        }
        let mut instances = Vec::new();
        Ok(move |time| {
            instances.clear();
            instances.extend(
                colors
                    .iter()
                    .enumerate()
                    .flat_map(|(tree, &color)| matrix(tree, time).into_iter().chain(unit(color))),
            );
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(array));
            gl.bind_buffer(ARRAY_BUFFER, Some(each));
            gl.buffer_data_u8_slice(ARRAY_BUFFER, cast_slice(&instances), glow::STREAM_DRAW);
            gl.disable(glow::BLEND);
            gl.enable(glow::DEPTH_TEST);
            if culls {
                gl.enable(glow::CULL_FACE);
            }
            gl.depth_func(glow::LEQUAL);
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            match is_indexed {
                true => gl.draw_elements_instanced(
                    glow::TRIANGLES,
                    count,
                    glow::UNSIGNED_SHORT,
                    0,
                    TREES as i32,
                ),
                false => gl.draw_arrays_instanced(glow::TRIANGLES, 0, count, TREES as i32),
            }
            gl.disable(glow::DEPTH_TEST);
            gl.disable(glow::CULL_FACE);
            Ok(())
        })
    }
}
