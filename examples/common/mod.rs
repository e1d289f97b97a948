//! What the examples share: a window, text, and the names of the art's parts. None of it is needed
//! to use the crate; `minimal.rs` does without.
#![allow(dead_code)]

pub mod art;
pub mod shader;
pub mod text;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use recolor_gl::{Pass, Renderer, RendererOptions, files, headless};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u32; 2] = [1280, 720];
/// With `--frames`, time moves by this much a frame, so that a screenshot can be repeated.
const FIXED_STEP: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub enum Input {
    Key(char),
    /// In the units of [`Screen::size`].
    Click([f32; 2]),
    /// How far the cursor has moved with a button down.
    Drag([f32; 2]),
    Wheel(f32),
    Drop(PathBuf),
}

pub trait Scene {
    /// Called with each new context, before it draws.
    fn start(&mut self, _screen: &mut Screen) -> Result {
        Ok(())
    }

    fn draw(&mut self, screen: &mut Screen, elapsed: Duration) -> Result;

    fn input(&mut self, _input: Input) -> Result {
        Ok(())
    }
}

pub struct Screen {
    pub gl: glow::Context,
    pub renderer: Renderer,
    pub pixels: [u32; 2],
    /// Pixels to a unit: a whole number, so that pixel art stays crisp on any display.
    zoom: f32,
}

impl Screen {
    /// # Safety
    /// The loader's context must be current whenever the screen is used.
    unsafe fn new(load: impl Fn(&std::ffi::CStr) -> *const std::ffi::c_void) -> Result<Self> {
        // ES 2 stops at 1,024 rows by default, for the sake of GPUs with 16-bit math.
        let options = RendererOptions::new().max_rows(16_384);
        // SAFETY: as the caller promises.
        let (renderer, gl) = unsafe {
            (
                Renderer::with_options(&load, options)?,
                glow::Context::from_loader_function_cstr(&load),
            )
        };
        Ok(Self { gl, renderer, pixels: SIZE, zoom: 1.0 })
    }

    pub fn size(&self) -> [f32; 2] {
        self.pixels.map(|side| side as f32 / self.zoom)
    }

    pub fn viewport(&self) -> [i32; 4] {
        [0, 0, self.pixels[0] as i32, self.pixels[1] as i32]
    }

    /// A 2D pass over the whole screen.
    pub fn pass(&self) -> Pass {
        Pass::pixels(self.size()[0], self.size()[1]).viewport(self.viewport())
    }
}

#[derive(Default)]
struct Arguments {
    frames: Option<u32>,
    screenshot: Option<PathBuf>,
    file: Option<PathBuf>,
}

fn parse_arguments() -> Option<Arguments> {
    let (mut parsed, mut words) = (Arguments::default(), std::env::args_os().skip(1));
    while let Some(word) = words.next() {
        match word.to_str() {
            Some("--frames") => {
                parsed.frames = Some(words.next()?.to_str()?.parse().ok().filter(|&n| n > 0)?)
            }
            Some("--screenshot") => parsed.screenshot = Some(words.next()?.into()),
            Some(flag) if flag.starts_with('-') => return None,
            _ if parsed.file.is_none() => parsed.file = Some(word.into()),
            _ => return None,
        }
    }
    parsed.frames = parsed.frames.or(parsed.screenshot.as_ref().map(|_| 1));
    Some(parsed)
}

/// Shows a scene in a window, or with no display saves a picture of it.
pub fn run<S: Scene>(name: &str, new: impl FnOnce(Option<&Path>) -> Result<S>) -> ExitCode {
    let Some(arguments) = parse_arguments() else {
        eprintln!("usage: {name} [FILE] [--frames N] [--screenshot OUT.png]");
        return ExitCode::from(2);
    };
    let shown =
        new(arguments.file.as_deref()).and_then(
            |mut scene| match winit::event_loop::EventLoop::new() {
                Ok(events) => window::show(events, name, &mut scene, &arguments),
                Err(_) => offscreen(name, &mut scene, &arguments),
            },
        );
    shown
        .inspect_err(|error| eprintln!("{name}: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn offscreen(name: &str, scene: &mut dyn Scene, arguments: &Arguments) -> Result {
    let context = headless::Context::new(headless::Api::Best, SIZE[0], SIZE[1])?;
    // SAFETY: the context is current until this function ends.
    let mut screen = unsafe { Screen::new(|name| context.get_proc_address(name)) }?;
    scene.start(&mut screen)?;
    for _ in 0..arguments.frames.unwrap_or(30) {
        scene.draw(&mut screen, FIXED_STEP)?;
        // SAFETY: as above.
        unsafe { glow::HasContext::finish(&screen.gl) };
    }
    let path = match &arguments.screenshot {
        Some(path) => path.clone(),
        None => std::fs::create_dir_all("target").map(|()| format!("target/{name}.png").into())?,
    };
    files::save_png(&path, &context.read_image()?)?;
    println!(
        "There is no display, so the scene was drawn offscreen and saved as {}",
        path.display()
    );
    Ok(())
}
