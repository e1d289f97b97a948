//! Recoloring meshes, by UV and by row.

use std::path::Path;

use glow::HasContext;
use recolor_gl::mesh::{Mesh, Object};
use recolor_gl::{Color, Depth, Pass, RendererOptions, Store, files};
use serde_json::{Value, json};

use crate::Result;
use crate::contest::{Figure, microseconds};
use crate::gpu::Gpu;
use crate::ours::PASS;
use crate::scene::{ASSETS, random_color};

/// Microseconds to recolor a 1,000-vertex object and send it, and to send as many UVs alone.
pub fn by_uv(gpu: &Gpu, _: Option<&Path>) -> Result<Value> {
    let corner = |vertex: u32| [(vertex / 2) as f32, (vertex % 2) as f32 * 100.0, 0.5];
    let indices: Vec<_> = (0..998).flat_map(|first| [first, first + 1, first + 2]).collect();
    let ribbon = Mesh::new((0..1000).map(corner).collect::<Vec<_>>(), indices)?;
    let mesh = ribbon.with_normals([[0.0, 0.0, 1.0]; 1000])?.bake().remap();
    let (mut store, gl) = (Store::new(), &gpu.gl);
    let (id, mut renderer) = (store.add_uv_mesh(&mesh), gpu.renderer(RendererOptions::new())?);
    let [floats, shorts]: [&[u8]; 2] = [bytemuck::cast_slice(mesh.uvs()), &[0; 4000]];
    // SAFETY: current, and every upload fits the buffer.
    let send = unsafe {
        let buffer = gl.create_buffer()?;
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, floats, glow::DYNAMIC_DRAW);
        move |bytes| {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, bytes);
            Ok(())
        }
    };
    renderer.upload(&store)?;
    let mut recolor = |call: u32| {
        store.set_mesh_part(id, 0, Color::rgb(call as u8, 255, 0))?;
        if renderer.upload(&store)?.vertex_bytes == 4000 {
            Ok(())
        } else {
            Err("a recolor did not send its UVs".into())
        }
    };
    let [ours, as_floats, as_shorts] =
        microseconds(1024, [&mut recolor, &mut |_| send(floats), &mut |_| send(shorts)])?;
    renderer.draw_meshes(&store, &[Object::new(id)], &PASS.clear(Color::BLACK))?;
    if gpu.context.read_image()?.pixel(250, 50) != Some(Color::rgb(255, 255, 0)) {
        return Err("the mesh is not in its last color".into());
    }
    Ok(json!({"recolor-gl": ours, "upload-f32-uvs": as_floats, "upload-u16-uvs": as_shorts}))
}

/// Milliseconds for 1,000 trees: in their own colors, in 1,000 colorings, and all recolored each frame.
pub fn by_row(gpu: &Gpu, _: Option<&Path>) -> Result<Value> {
    let tree = files::load_mesh(Path::new(ASSETS).join("tree.obj"))?.bake();
    let (mut store, mut rng) = (Store::new(), fastrand::Rng::with_seed(4));
    let (mesh, mut renderer) = (store.add_baked_mesh(&tree), gpu.renderer(RendererOptions::new())?);
    let rows = (0..1000).map(|_| store.add_row(tree.look()?)).collect::<Result<Vec<_>, _>>()?;
    let plant = |number: usize| {
        let (x, y) = ((number % 40) as f32 * 32.0 + 16.0, (number / 40) as f32 * 28.0 + 40.0);
        Object::new(mesh).matrix([
            14.0, 0.0, 0.0, 0.0, 0.0, -14.0, 0.0, 0.0, 0.0, 0.0, -0.1, 0.0, x, y, 0.5, 1.0,
        ])
    };
    let plain: Vec<_> = (0..1000).map(plant).collect();
    let colored: Vec<_> = plain.iter().zip(&rows).map(|(object, &row)| object.row(row)).collect();
    let pass: Pass = PASS.depth(Depth::Test).clear(Color::BLACK);
    let mut samples = [(); 3].map(|()| Vec::new());
    for (turn, objects) in [&colored, &colored, &plain].into_iter().enumerate().cycle().take(45) {
        samples[turn].push(gpu.timed(|| {
            for &row in rows.iter().filter(|_| turn == 0) {
                store.edit_look(row, |look| {
                    look.swap(tree.parts()[1].color, random_color(&mut rng))
                })?;
            }
            Ok(renderer.draw_meshes(&store, objects, &pass).map(drop)?)
        })?);
        if (gpu.context.read_image()?.colors().len() > 1000) != (turn < 2) {
            return Err("the trees do not have their colorings".into());
        }
    }
    let [recoloring, colored, plain] = samples.map(|samples| Figure::of(samples).median);
    Ok(
        json!({"own-colors": plain, "1000-colorings": colored, "all-recolored-each-frame": recoloring}),
    )
}
