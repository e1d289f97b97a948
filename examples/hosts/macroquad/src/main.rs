//! macroquad draws a wall before our sprites and a rail after them.

use std::ffi::{CStr, c_char, c_void};

use macroquad::prelude as mq;
use recolor_gl::{Batch, Color, Mode, Pass, Renderer, Sheet, Sprite, Store, files};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// macroquad offers no loader, so ask the GL library that it has already opened.
fn renderer() -> Result<Renderer> {
    let (library, loader) = match std::env::consts::OS {
        "windows" => ("opengl32.dll", c"wglGetProcAddress"),
        "macos" => ("/System/Library/Frameworks/OpenGL.framework/OpenGL", c""),
        _ => ("libGL.so.1", c"glXGetProcAddressARB"),
    };
    // SAFETY: these are the system's own library and loader, the library is never closed, and
    // macroquad's context is current for all of `main`.
    unsafe {
        let library = std::mem::ManuallyDrop::new(libloading::Library::new(library)?);
        let loader = library.get::<extern "system" fn(*const c_char) -> *const c_void>(loader);
        let load = |name: &CStr| match (library.get::<*const c_void>(name), &loader) {
            (Ok(exported), _) => *exported,
            (_, Ok(loader)) => loader(name.as_ptr()),
            _ => std::ptr::null(),
        };
        Ok(Renderer::new(load)?)
    }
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

fn window() -> mq::Conf {
    mq::Conf {
        window_title: "macroquad host".into(),
        window_width: 640,
        window_height: 256,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() -> Result {
    let (mut store, mut renderer) = (Store::new(), renderer()?);
    let batch = heroes(&mut store)?;
    loop {
        let (width, height) = (mq::screen_width(), mq::screen_height());
        mq::draw_rectangle(0.0, 0.0, width, height, mq::Color::from_hex(0x333366));
        // macroquad only queues its draws, so send those that go behind ours.
        // SAFETY: no other reference to macroquad's context is alive.
        unsafe { mq::get_internal_gl() }.flush();
        renderer.draw(&store, &batch, &Pass::pixels(width, height))?;
        mq::draw_rectangle(0.0, 192.0, width, 16.0, mq::Color::from_hex(0x996633));
        mq::next_frame().await;
    }
}
