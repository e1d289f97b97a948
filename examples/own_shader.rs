//! The lightest way in: an engine keeps its own batcher and shader, pastes in our GLSL functions and
//! binds our atlas. A hero joins each frame, so the atlas grows while it is in use.

mod common;

use std::time::Duration;

use common::{Result, Scene, Screen, art, shader};
use glow::HasContext;
use recolor_gl::{Parts, RowId, Sheet, Store, files, glsl};

const HEROES: usize = 20 * 11;

const VERTEX_SHADER: &str = "
    attribute vec4 position_and_uv; attribute float row_index;
    uniform float inverse_atlas_height;
    varying vec2 uv; varying float row;
    void main() {
        gl_Position = vec4(position_and_uv.xy, 0.0, 1.0);
        uv = position_and_uv.zw;
        row = recolor_row(row_index, inverse_atlas_height);
    }";
const FRAGMENT_SHADER: &str = "
    uniform sampler2D art, atlas;
    varying vec2 uv; varying float row;
    void main() { COLOR = recolor_indexed(atlas, row, texture2D(art, uv)); }";

struct Engine {
    sheet: Sheet,
    parts: Parts,
    store: Store,
    rows: Vec<RowId>,
    program: Option<glow::Program>,
}

/// Sets all of the engine's state once. `upload` leaves it alone.
///
/// # Safety
/// The context must be current.
unsafe fn set_up(Screen { gl, renderer, .. }: &Screen, sheet: &Sheet) -> Result<glow::Program> {
    let sources = [
        [glsl::ROW, VERTEX_SHADER].concat(),
        [glsl::ENTRY, glsl::INDEXED, FRAGMENT_SHADER].concat(),
    ];
    // The keyed pixels hold each color's index in red, and must not be filtered.
    let art = sheet.keyed_image();
    let (width, height, pixels) = (
        art.width() as i32,
        art.height() as i32,
        glow::PixelUnpackData::Slice(Some(art.as_bytes())),
    );
    // SAFETY: the context is current, the size matches the pixels, and attributes point into a buffer.
    unsafe {
        let program = shader::use_new_program(
            gl,
            [&sources[0], &sources[1]],
            &["position_and_uv", "row_index"],
        )?;

        gl.bind_texture(glow::TEXTURE_2D, Some(gl.create_texture()?));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA as i32,
            width,
            height,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            pixels,
        );
        for (filter, wrap) in [
            (glow::TEXTURE_MIN_FILTER, glow::TEXTURE_WRAP_S),
            (glow::TEXTURE_MAG_FILTER, glow::TEXTURE_WRAP_T),
        ] {
            gl.tex_parameter_i32(glow::TEXTURE_2D, filter, glow::NEAREST as i32);
            gl.tex_parameter_i32(glow::TEXTURE_2D, wrap, glow::CLAMP_TO_EDGE as i32);
        }
        // The atlas keeps its name as it grows.
        gl.active_texture(glow::TEXTURE1);
        gl.bind_texture(
            glow::TEXTURE_2D,
            Some(glow::NativeTexture(renderer.atlas_texture().try_into()?)),
        );
        gl.uniform_1_i32(gl.get_uniform_location(program, "atlas").as_ref(), 1);

        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        for (index, size, offset) in [(0, 4, 0), (1, 1, 16)] {
            gl.enable_vertex_attrib_array(index);
            gl.vertex_attrib_pointer_f32(index, size, glow::FLOAT, false, 20, offset);
        }
        gl.enable(glow::BLEND);
        gl.blend_func_separate(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA, glow::ZERO, glow::ONE);
        gl.clear_color(0.2, 0.2, 0.4, 1.0);
        Ok(program)
    }
}

impl Scene for Engine {
    fn draw(&mut self, screen: &mut Screen, _: Duration) -> Result {
        if self.rows.len() < HEROES {
            let (mut look, mut rng) =
                (self.sheet.look(), fastrand::Rng::with_seed(self.rows.len() as u64));
            for part in ["hair", "tunic", "cape"] {
                look.set_part(&self.parts, part, art::vivid(&mut rng))?;
            }
            self.rows.push(self.store.add_row(look)?);
        }
        let ([width, height], mut vertices) = (screen.size(), Vec::new());
        for (place, &row) in self.rows.iter().enumerate() {
            let (column, line, row) =
                ((place % 20) as f32, (place / 20) as f32, self.store.row_index(row)? as f32);
            let corner = |[u, v]: [f32; 2]| {
                [
                    (column + u) * 128.0 / width - 1.0,
                    1.0 - (line + v) * 128.0 / height,
                    u / 6.0,
                    v,
                    row,
                ]
            };
            vertices.extend(
                [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
                    .map(corner),
            );
        }

        // Send the changed rows first, and read the height after: it may just have doubled.
        screen.renderer.upload(&self.store)?;
        let (gl, inverse_height) = (&screen.gl, 1.0 / screen.renderer.atlas_height() as f32);
        // SAFETY: the context is current, and the draw stays within the vertices just sent.
        unsafe {
            if self.program.is_none_or(|program| !gl.is_program(program)) {
                self.program = Some(set_up(screen, &self.sheet)?);
            }
            let uniform = self
                .program
                .and_then(|program| gl.get_uniform_location(program, "inverse_atlas_height"));
            gl.uniform_1_f32(uniform.as_ref(), inverse_height);
            gl.buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(&vertices),
                glow::STREAM_DRAW,
            );
            gl.viewport(0, 0, screen.pixels[0] as i32, screen.pixels[1] as i32);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::TRIANGLES, 0, vertices.len() as i32);
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    common::run("own_shader", |_| {
        let sheet = files::load_sheet(art::path("hero.png"))?;
        let parts = art::parts("hero.toml")?;
        Ok(Engine { sheet, parts, store: Store::new(), rows: Vec::new(), program: None })
    })
}
