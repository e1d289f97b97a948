//! A window with the best context that the system has, through winit and glutin.

use std::num::NonZeroU32;
use std::time::Instant;

use glow::HasContext;
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{ApiPreference, DisplayBuilder, GlWindow};
use raw_window_handle::HasWindowHandle;
use recolor_gl::{Color, Image, files};
use winit::application::ApplicationHandler;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::{Arguments, FIXED_STEP, Input, Result, SIZE, Scene, Screen};

/// Everything that is lost on suspend. The scene's store is not, so resuming is only a new renderer.
struct Graphics {
    screen: Screen,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    window: Window,
}

struct App<'a> {
    title: &'a str,
    scene: &'a mut dyn Scene,
    arguments: &'a Arguments,
    config: Option<Config>,
    graphics: Option<Graphics>,
    cursor: [f32; 2],
    is_dragging: bool,
    last_frame: Instant,
    frames: u32,
    outcome: Result,
}

pub fn show(
    events: EventLoop<()>,
    title: &str,
    scene: &mut dyn Scene,
    arguments: &Arguments,
) -> Result {
    let (config, graphics, cursor, last_frame) = (None, None, [0.0; 2], Instant::now());
    let mut app = App {
        title,
        scene,
        arguments,
        config,
        graphics,
        cursor,
        is_dragging: false,
        last_frame,
        frames: 0,
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.outcome
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        let size = winit::dpi::LogicalSize::new(SIZE[0], SIZE[1]);
        let attributes = Window::default_attributes().with_title(self.title).with_inner_size(size);
        let (window, config) = match self.config.take() {
            Some(config) => {
                (Some(glutin_winit::finalize_window(events, attributes, &config)?), config)
            }
            // EGL where there is one, since GLX may refuse GLES.
            None => DisplayBuilder::new()
                .with_preference(ApiPreference::PreferEgl)
                .with_window_attributes(Some(attributes))
                .build(events, ConfigTemplateBuilder::new().with_depth_size(16), |configs| {
                    configs.min_by_key(GlConfig::num_samples).expect("glutin found a config")
                })?,
        };
        let (window, display) = (window.ok_or("no window was made")?, config.display());
        let handle = window.window_handle()?.as_raw();
        let context = |(name, api, profile)| {
            let attributes =
                ContextAttributesBuilder::new().with_context_api(api).with_profile(profile);
            // SAFETY: the window outlives the context, which `Graphics` drops first.
            let context =
                unsafe { display.create_context(&config, &attributes.build(Some(handle))) };
            context.inspect_err(|error| eprintln!("{name} is not available: {error}")).ok()
        };
        let version = |major, minor| Some(Version::new(major, minor));
        let choices = [
            ("GL 3.3", ContextApi::OpenGl(version(3, 3)), GlProfile::Core),
            ("GL 2.1", ContextApi::OpenGl(version(2, 1)), GlProfile::Compatibility),
            ("GLES 2", ContextApi::Gles(version(2, 0)), GlProfile::Core),
        ];
        let context = choices.into_iter().find_map(context).ok_or("no context could be made")?;
        let attributes = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window outlives the surface too.
        let surface = unsafe { display.create_window_surface(&config, &attributes) }?;
        let context = context.make_current(&surface)?;
        // Some drivers have no vsync to offer.
        let _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        // SAFETY: the context stays current for as long as `Graphics` lives.
        let mut screen = unsafe { Screen::new(|name| display.get_proc_address(name)) }?;
        self.scene.start(&mut screen)?;
        let version = screen.gl.version();
        println!(
            "OpenGL{} {}.{}",
            if version.is_embedded { " ES" } else { "" },
            version.major,
            version.minor
        );
        window.request_redraw();
        (self.config, self.last_frame) = (Some(config), Instant::now());
        self.graphics = Some(Graphics { screen, surface, context, window });
        Ok(())
    }

    fn draw(&mut self, events: &ActiveEventLoop) -> Result {
        let Some(Graphics { screen, surface, context, window }) = &mut self.graphics else {
            return Ok(());
        };
        screen.pixels = window.inner_size().into();
        screen.zoom = window.scale_factor().floor().max(1.0) as f32;
        if screen.pixels.contains(&0) || events.exiting() {
            return Ok(());
        }
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.scene.draw(screen, self.arguments.frames.map_or(elapsed, |_| FIXED_STEP))?;
        self.frames += 1;
        if Some(self.frames) == self.arguments.frames {
            events.exit();
            if let Some(path) = &self.arguments.screenshot {
                files::save_png(path, &read_pixels(screen)?)?;
            }
        }
        window.request_redraw();
        match surface.swap_buffers(context) {
            Err(error) if error.error_kind() == glutin::error::ErrorKind::ContextLost => {
                self.graphics = None;
                self.open(events)
            }
            swapped => Ok(swapped?),
        }
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result {
        let Some(Graphics { screen, surface, context, window }) = &self.graphics else {
            return Ok(());
        };
        match event {
            WindowEvent::RedrawRequested => self.draw(events)?,
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => {
                window.resize_surface(surface, context);
                window.request_redraw();
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = [position.x, position.y].map(|pixels| pixels as f32 / screen.zoom);
                let before = std::mem::replace(&mut self.cursor, now);
                if self.is_dragging {
                    self.scene.input(Input::Drag([now[0] - before[0], now[1] - before[1]]))?;
                }
            }
            WindowEvent::MouseInput { state, .. } => {
                self.is_dragging = state.is_pressed();
                if self.is_dragging {
                    self.scene.input(Input::Click(self.cursor))?;
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.scene.input(Input::Wheel(match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                }))?
            }
            WindowEvent::DroppedFile(path) => self.scene.input(Input::Drop(path))?,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                if event.logical_key == Key::Named(NamedKey::Escape) {
                    events.exit();
                } else if let Some(key) = event.text.and_then(|text| text.chars().next()) {
                    self.scene.input(Input::Key(key.to_ascii_lowercase()))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.graphics.is_none() {
            let opened = self.open(events);
            self.stop_on_error(events, opened);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.graphics = None;
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // While the connection to the display is still open.
        (self.graphics, self.config) = (None, None);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.handle(events, event);
        self.stop_on_error(events, handled);
    }
}

fn read_pixels(screen: &Screen) -> Result<Image> {
    let [width, height] = screen.pixels;
    let mut pixels = vec![Color::BLACK; (width * height) as usize];
    let out = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
    // SAFETY: the context is current, and the size matches the pixels.
    unsafe {
        screen.gl.read_pixels(
            0,
            0,
            width as i32,
            height as i32,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            out,
        )
    };
    Ok(Image::from_fn(width, height, |x, y| {
        pixels[((height - 1 - y) * width + x) as usize].with_alpha(255)
    })?)
}
