//! The macroquad peer, with its batches as large as 16-bit indices allow. `engine.rs` has the protocol.

use std::time::Instant;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, gl};
use macroquad::prelude::*;

use crate::Result;
use crate::scene::{Actor, Change, ROWS, SIZE, Scene};

const VERTEX_SHADER: &str = "
    attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0; attribute vec4 normal;
    uniform mat4 Projection; varying vec2 uv; varying vec3 extra; varying vec4 tint;
    void main() { gl_Position = Projection * vec4(position, 1.0); uv = texcoord; extra = EXTRA; tint = color0 / 255.0; }";
const FRAGMENT_SHADER: &str = "
    uniform sampler2D Texture, atlas; varying vec2 uv; varying vec3 extra; varying vec4 tint;
    void main() { gl_FragColor = shade(atlas, texture2D(Texture, uv), uv, extra, tint); }";

pub fn run(scene: Scene) {
    let miniquad_conf = Conf { window_width: 64, window_height: 64, ..Default::default() };
    let conf = macroquad::conf::Conf {
        miniquad_conf,
        default_filter_mode: FilterMode::Nearest,
        draw_call_vertex_capacity: 65_532,
        draw_call_index_capacity: 98_298,
        ..Default::default()
    };
    macroquad::Window::from_config(conf, async move {
        let served = serve(&scene).inspect_err(|error| eprintln!("macroquad: {error}"));
        std::process::exit(served.is_err().into());
    });
}

fn material(scene: &Scene) -> Result<Material> {
    // `draw_texture_ex` has only its color to carry the row, and tint needs that for itself.
    let extra = if scene.is_mixed() {
        "normal.xyz"
    } else {
        "vec3((color0.r * 256.0 + color0.g + 0.5) / 1024.0)"
    };
    let header = format!(
        "#version 100\nprecision highp float;\nprecision highp sampler2D;\n#define SAMPLE texture2D\n#define EXTRA {extra}\n"
    );
    let (vertex, fragment) =
        (&[&header, VERTEX_SHADER].concat(), &[&header, &scene.shader(), FRAGMENT_SHADER].concat());
    let blend = BlendState::new(
        Equation::Add,
        BlendFactor::One,
        BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
    );
    let color_blend = (scene.change != Change::EditsTiles).then_some(blend);
    let pipeline_params = PipelineParams { color_blend, ..Default::default() };
    let parameters =
        MaterialParams { pipeline_params, textures: vec!["atlas".into()], ..Default::default() };
    Ok(load_material(ShaderSource::Glsl { vertex, fragment }, parameters)?)
}

/// macroquad keeps no vertices from one frame to the next, so a tile map is queued whole too.
fn queue(scene: &Scene, actors: &[Actor], page: &Texture2D, time: u32) {
    let dissolves = scene.change == Change::Dissolves;
    for actor in actors {
        let ([x, y], [left, top, width, height]) =
            (actor.position(time), actor.cell.map(|n| n as f32));
        let size = vec2(width, height) * actor.scale;
        if !scene.is_mixed() {
            let stage = if dissolves { actor.stage(time) } else { 0 };
            let row = Color::from_rgba((actor.row >> 8) as u8, actor.row as u8, stage, 255);
            let source = Some(Rect::new(left, top, width, height));
            draw_texture_ex(
                page,
                x,
                y,
                row,
                DrawTextureParams { source, dest_size: Some(size), ..Default::default() },
            );
            continue;
        }
        let corner = |corner: Vec2| Vertex {
            position: (vec2(x, y) + corner * size).extend(0.0),
            uv: (vec2(left, top) + corner * vec2(width, height))
                / vec2(scene.merged.width() as f32, scene.merged.height() as f32),
            color: actor.tint.into(),
            normal: vec4(
                (actor.row as f32 + 0.5) / ROWS as f32,
                actor.mode.into(),
                f32::from(actor.flash) / 255.0,
                0.0,
            ),
        };
        // SAFETY: no other reference to macroquad's context is alive.
        let batcher = unsafe { get_internal_gl() }.quad_gl;
        batcher.texture(Some(page));
        batcher
            .geometry(&[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner), &[0, 1, 2, 0, 2, 3]);
    }
}

fn serve(scene: &Scene) -> Result {
    let page = Texture2D::from_rgba8(
        scene.merged.width() as u16,
        scene.merged.height() as u16,
        scene.merged.as_bytes(),
    );
    let mut rows = scene.atlas.clone();
    let mut actors = scene.actors.clone();
    let atlas = Texture2D::from_rgba8(256, ROWS as u16, bytemuck::cast_slice(&rows));
    let material = material(scene)?;
    material.set_texture("atlas", atlas.clone());
    let target =
        render_target_ex(SIZE[0], SIZE[1], RenderTargetParams { sample_count: 0, depth: false });
    let screen = Rect::new(0.0, 0.0, SIZE[0] as f32, SIZE[1] as f32);
    set_camera(&Camera2D {
        render_target: Some(target.clone()),
        ..Camera2D::from_display_rect(screen)
    });
    // SAFETY: macroquad's context is current, and the name is a C string.
    let name = unsafe { std::ffi::CStr::from_ptr(gl::glGetString(glow::RENDERER).cast()) };
    println!("{}", name.to_str()?);

    for line in std::io::stdin().lines() {
        let line = line?;
        let (verb, argument) = line.split_once(' ').ok_or("a line has no argument")?;
        if verb == "save" {
            let bytes = target.texture.get_texture_data().bytes;
            std::fs::write(
                argument,
                bytes.chunks(SIZE[0] as usize * 4).rev().collect::<Vec<_>>().concat(),
            )?;
            println!("saved");
            continue;
        }
        let (time, start) = (argument.parse()?, Instant::now());
        if scene.change == Change::EditsTiles {
            for (number, tile) in scene.edits(time) {
                actors[number] = tile;
            }
        }
        if scene.change == Change::Churns {
            scene.churn(&mut rows, time);
            atlas.update_from_bytes(256, ROWS as u32, bytemuck::cast_slice(&rows));
        }
        clear_background(BLACK);
        gl_use_material(&material);
        let queuing = Instant::now();
        queue(scene, &actors, &page, time);
        let queued = queuing.elapsed().as_secs_f64() * 1e9 / scene.actors.len() as f64;
        // SAFETY: no other reference to macroquad's context is alive, and its GL context is current.
        unsafe {
            get_internal_gl().flush();
            gl::glFinish();
        }
        println!("{}", if verb == "queue" { queued } else { start.elapsed().as_secs_f64() * 1e3 });
    }
    Ok(())
}
