//! Animation belongs to the host: its own vertex shader bends trees, and our function colors them.

mod common;

use std::time::Duration;

use common::{Result, Scene, Screen, art, shader};
use glow::HasContext;
use recolor_gl::mesh::BakedMesh;
use recolor_gl::{Color, RowId, Store, files, glsl};

const TREES: usize = 6;

const VERTEX_SHADER: &str = "
    attribute vec4 position_and_weight, color_and_gain, part;
    uniform vec3 place_and_angle;
    uniform float row_index, inverse_atlas_height;
    varying vec4 v_color, v_part; varying float row;
    void main() {
        // One joint at the root, which each vertex follows by its weight.
        vec3 p = position_and_weight.xyz;
        float angle = place_and_angle.z * position_and_weight.w;
        vec2 bent = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p.xy;
        gl_Position = vec4(bent * vec2(0.4, 0.4 * place_and_angle.y) + vec2(place_and_angle.x, -0.4), -0.5 * p.z, 1.0);
        v_color = color_and_gain;
        v_part = part;
        row = recolor_row(row_index, inverse_atlas_height);
    }";
const FRAGMENT_SHADER: &str = "
    uniform sampler2D atlas;
    varying vec4 v_color, v_part; varying float row;
    void main() { COLOR = vec4(recolor_mesh_part(atlas, row, v_color.rgb, v_part, v_color.a), 1.0); }";

struct Engine {
    vertices: Vec<[[f32; 4]; 3]>,
    store: Store,
    rows: Vec<RowId>,
    program: Option<glow::Program>,
    seconds: f32,
}

/// `weights` is the host's own data, by the vertices of the model as the host loaded it.
fn vertices(tree: &BakedMesh, weights: &[f32]) -> Result<Vec<[[f32; 4]; 3]>> {
    let (parts, height) = (tree.keyed_parts()?, tree.bounds()[1][1]);
    let unit = |color: Color| <[u8; 4]>::from(color).map(|byte| f32::from(byte) / 255.0);
    let vertex = |&index: &u32| {
        let index = index as usize;
        let [x, y, z] = tree.positions()[index].map(|along| along / height);
        let ([r, g, b, _], source) =
            (unit(tree.colors()[index]), tree.source_vertex(index).ok_or("no such vertex")?);
        Ok([[x, y, z, weights[source.vertex]], [r, g, b, tree.gains()[index]], unit(parts[index])])
    };
    tree.indices().iter().map(vertex).collect()
}

impl Engine {
    /// Sets all of the engine's state once.
    ///
    /// # Safety
    /// The context must be current.
    unsafe fn set_up(&self, Screen { gl, renderer, .. }: &Screen) -> Result<glow::Program> {
        let sources = [
            [glsl::ROW, VERTEX_SHADER].concat(),
            [glsl::ENTRY, glsl::MESH_PART, FRAGMENT_SHADER].concat(),
        ];
        // SAFETY: the context is current, and the attributes point into a buffer.
        unsafe {
            let program = shader::use_new_program(
                gl,
                [&sources[0], &sources[1]],
                &["position_and_weight", "color_and_gain", "part"],
            )?;
            gl.bind_texture(
                glow::TEXTURE_2D,
                Some(glow::NativeTexture(renderer.atlas_texture().try_into()?)),
            );
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
            gl.buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(&self.vertices),
                glow::STATIC_DRAW,
            );
            for index in 0..3 {
                gl.enable_vertex_attrib_array(index);
                gl.vertex_attrib_pointer_f32(index, 4, glow::FLOAT, false, 48, index as i32 * 16);
            }
            gl.enable(glow::DEPTH_TEST);
            gl.clear_color(0.2, 0.2, 0.4, 1.0);
            Ok(program)
        }
    }
}

impl Scene for Engine {
    fn draw(&mut self, screen: &mut Screen, elapsed: Duration) -> Result {
        self.seconds += elapsed.as_secs_f32();
        screen.renderer.upload(&self.store)?;
        let (gl, [width, height]) = (&screen.gl, screen.size());
        // SAFETY: the context is current, and each draw stays within the vertices that were sent.
        unsafe {
            if self.program.is_none_or(|program| !gl.is_program(program)) {
                self.program = Some(self.set_up(screen)?);
            }
            let uniform =
                |name| self.program.and_then(|program| gl.get_uniform_location(program, name));
            gl.uniform_1_f32(
                uniform("inverse_atlas_height").as_ref(),
                1.0 / screen.renderer.atlas_height() as f32,
            );
            gl.viewport(0, 0, screen.pixels[0] as i32, screen.pixels[1] as i32);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            for (place, &row) in self.rows.iter().enumerate() {
                let (x, angle) = (
                    (place as f32 + 0.5) / TREES as f32 * 1.8 - 0.9,
                    (self.seconds * 2.0 + place as f32).sin() * 0.4,
                );
                gl.uniform_3_f32(uniform("place_and_angle").as_ref(), x, width / height, angle);
                gl.uniform_1_f32(uniform("row_index").as_ref(), self.store.row_index(row)? as f32);
                gl.draw_arrays(glow::TRIANGLES, 0, self.vertices.len() as i32);
            }
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    common::run("bend", |_| {
        let model = files::load_mesh(art::path("tree.obj"))?;
        let top = model.bounds()[1][1];
        let weights: Vec<_> = model.positions().iter().map(|position| position[1] / top).collect();
        let (tree, mut store, mut rng) = (model.bake(), Store::new(), fastrand::Rng::with_seed(1));
        let mut rows = Vec::new();
        for _ in 0..TREES {
            let mut look = tree.look()?;
            look.swap(tree.parts()[1].color, art::vivid(&mut rng))?;
            rows.push(store.add_row(look)?);
        }
        Ok(Engine {
            vertices: vertices(&tree, &weights)?,
            store,
            rows,
            program: None,
            seconds: 0.0,
        })
    })
}
