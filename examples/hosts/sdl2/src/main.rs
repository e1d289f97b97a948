//! A raw-GL engine on OpenGL 2.1, with no vertex array objects and its own version of glow. It sets
//! its state once, and draws a wall before our sprites and a rail after them.

use glow::HasContext;
use recolor_gl::{Batch, Color, Mode, Pass, Renderer, Sheet, Sprite, Store, files};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Each corner's x and y in clip space, and its color.
#[rustfmt::skip]
const VERTICES: [[f32; 5]; 8] = [
    [-1.0, -1.0, 0.2, 0.2, 0.4], [1.0, -1.0, 0.2, 0.2, 0.4], [1.0, 1.0, 0.2, 0.2, 0.4], [-1.0, 1.0, 0.2, 0.2, 0.4],
    [-1.0, -0.625, 0.6, 0.4, 0.2], [1.0, -0.625, 0.6, 0.4, 0.2], [1.0, -0.5, 0.6, 0.4, 0.2], [-1.0, -0.5, 0.6, 0.4, 0.2],
];

/// # Safety
/// The context must be current.
unsafe fn set_up_engine(gl: &glow::Context) -> Result {
    let vertex = "attribute vec2 position; attribute vec3 color; varying vec3 shade;
        void main() { shade = color; gl_Position = vec4(position, 0.0, 1.0); }";
    let fragment = "varying vec3 shade; void main() { gl_FragColor = vec4(shade, 1.0); }";
    let bytes: Vec<_> =
        VERTICES.as_flattened().iter().flat_map(|number| number.to_ne_bytes()).collect();
    // SAFETY: the context is current, and the attributes point into a buffer.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &bytes, glow::STATIC_DRAW);
        for (index, name, size, offset) in [(0, "position", 2, 0), (1, "color", 3, 8)] {
            gl.bind_attrib_location(program, index, name);
            gl.enable_vertex_attrib_array(index);
            gl.vertex_attrib_pointer_f32(index, size, glow::FLOAT, false, 20, offset);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
        gl.enable(glow::CULL_FACE);
        gl.enable(glow::DEPTH_TEST);
        gl.depth_func(glow::LEQUAL);
    }
    Ok(())
}

fn heroes(store: &mut Store) -> Result<Batch> {
    let image = files::decode_image("hero.png", include_bytes!("../../../assets/hero.png"))?;
    let art = Sheet::new(image, Mode::Indexed)?.grid(32, 32)?;
    let parts = files::decode_looks("hero.toml", include_bytes!("../../../assets/hero.toml"))?
        .parts()
        .clone();
    let (plain, hero, mut batch) = (art.look(), store.add_sheet(art)?, Batch::new());
    for (x, team) in [(32.0, 0xc83838), (224.0, 0x2e9e4b), (416.0, 0xc89830)] {
        let mut look = plain.clone();
        look.set_part(&parts, "tunic", Color::hex(team))?;
        batch.push(
            Sprite::new(hero.frame(0)).row(store.add_row(look)?).at([x, 32.0]).scale([6.0; 2]),
        );
    }
    Ok(batch)
}

fn main() -> Result {
    let sdl = sdl2::init()?;
    let video = sdl.video()?;
    video.gl_attr().set_context_version(2, 1);
    let window = video.window("sdl2 host", 640, 256).opengl().build()?;
    let _context = window.gl_create_context()?;
    let load = |name: &std::ffi::CStr| video.gl_get_proc_address(&name.to_string_lossy()).cast();
    // SAFETY: the context is current until `main` ends.
    let (gl, mut renderer) =
        unsafe { (glow::Context::from_loader_function_cstr(load), Renderer::new(load)?) };
    // SAFETY: as above.
    unsafe { set_up_engine(&gl) }?;

    let (mut store, mut events) = (Store::new(), sdl.event_pump()?);
    let batch = heroes(&mut store)?;
    while !events.poll_iter().any(|event| matches!(event, sdl2::event::Event::Quit { .. })) {
        // SAFETY: as above, and both draws stay within the vertices.
        unsafe {
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.draw_arrays(glow::TRIANGLE_FAN, 0, 4);
            renderer.draw(&store, &batch, &Pass::pixels(640.0, 256.0))?;
            gl.draw_arrays(glow::TRIANGLE_FAN, 4, 4);
        }
        window.gl_swap_window();
    }
    renderer.destroy();
    Ok(())
}
