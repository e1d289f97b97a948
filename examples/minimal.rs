//! The shortest honest windowed program: one hero, in a green tunic. All but `scene` and `draw` is
//! what any OpenGL program needs. `common/window.rs` adds input and suspending.

use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::surface::{Surface, WindowSurface};
use glutin::{display::GetGlDisplay, prelude::*};
use glutin_winit::{ApiPreference, DisplayBuilder, GlWindow};
use raw_window_handle::HasWindowHandle;
use recolor_gl::{Batch, Color, Pass, Renderer, Sprite, Store, files};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn scene() -> Result<(Store, Batch)> {
    let assets = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/assets");
    let looks = files::load_looks(assets.join("hero.toml"))?;
    let art = looks.load_sheet(assets.join("hero.png"))?;
    let look = looks.look(&art, "ranger")?;

    let mut store = Store::new();
    let (hero, row) = (store.add_sheet(art.grid(32, 32)?)?, store.add_row(look)?);
    let sprite = Sprite::new(hero.frame(0)).row(row).at([32.0, 32.0]).scale([8.0, 8.0]);
    Ok((store, Batch::from_iter([sprite])))
}

struct Graphics(Renderer, Surface<WindowSurface>, PossiblyCurrentContext, Window);

impl Graphics {
    fn open(events: &ActiveEventLoop) -> Result<Self> {
        // EGL where there is one, since GLX may refuse GLES.
        let builder = DisplayBuilder::new()
            .with_preference(ApiPreference::PreferEgl)
            .with_window_attributes(Some(Window::default_attributes().with_title("minimal")));
        let (window, config) =
            builder.build(events, Default::default(), |mut all| all.next().unwrap())?;
        let (window, display) = (window.ok_or("no window")?, config.display());
        let handle = Some(window.window_handle()?.as_raw());
        let apis = [
            ContextApi::OpenGl(Some(Version::new(3, 3))),
            ContextApi::OpenGl(Some(Version::new(2, 1))),
            ContextApi::Gles(Some(Version::new(2, 0))),
        ];
        let choices =
            apis.map(|api| ContextAttributesBuilder::new().with_context_api(api).build(handle));
        // SAFETY: the window outlives its surface and context, and the context stays current.
        unsafe {
            let surface = window.build_surface_attributes(Default::default())?;
            let surface = display.create_window_surface(&config, &surface)?;
            let context =
                choices.iter().find_map(|choice| display.create_context(&config, choice).ok());
            let context = context.ok_or("no GL 3.3, GL 2.1 or GLES 2")?.make_current(&surface)?;
            Ok(Self(
                Renderer::new(|name| display.get_proc_address(name))?,
                surface,
                context,
                window,
            ))
        }
    }

    fn draw(&mut self, (store, batch): &(Store, Batch)) -> Result {
        let Self(renderer, surface, context, window) = self;
        window.resize_surface(surface, context);
        let [width, height]: [i32; 2] = window.inner_size().into();
        let pass = Pass::pixels(width as f32, height as f32).viewport([0, 0, width, height]);
        renderer.draw(store, batch, &pass.clear(Color::hex(0x4a4468)))?;
        Ok(surface.swap_buffers(context)?)
    }
}

struct App((Store, Batch), Option<Graphics>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.1 = Some(Graphics::open(events).expect("a window with OpenGL"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.1) {
            (WindowEvent::RedrawRequested, Some(graphics)) => {
                graphics.draw(&self.0).expect("a frame")
            }
            (WindowEvent::CloseRequested, _) => {
                self.1 = None;
                events.exit();
            }
            _ => {}
        }
    }
}

fn main() -> Result {
    Ok(EventLoop::new()?.run_app(&mut App(scene()?, None))?)
}
