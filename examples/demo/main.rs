//! A town of differently colored characters, in pixel art and soft art, in one draw call.
//!
//!     cargo run --example demo -- [IMAGE] [--frames N] [--screenshot OUT.png]

mod camera;
#[path = "../common/mod.rs"]
mod common;
mod crowd;
mod easel;
mod ground;

use std::path::Path;
use std::time::{Duration, Instant};

use camera::Camera;
use common::text::{DIM, INK, PANEL, Pen};
use common::{Input, Result, Scene, Screen, art};
use crowd::Crowd;
use easel::Easel;
use ground::Ground;
use recolor_gl::{Batch, Color, Filter, Report, Store};

const SECONDS_A_DAY: f32 = 40.0;
const MOST_CHARACTERS: usize = 100_000;
const CONTROLS: &str = "Click: pick  Drag: pan  Wheel, Z X: zoom  N night  F filter  S shuffle  +/- crowd  Space pause";

struct Demo {
    store: Store,
    town: Batch,
    overlay: Batch,
    pen: Pen,
    camera: Camera,
    ground: Ground,
    crowd: Crowd,
    easel: Easel,
    filter: Filter,
    time: Duration,
    /// In days since a noon.
    hour: f32,
    is_paused: bool,
    last_frame: Instant,
    milliseconds: f32,
}

impl Demo {
    fn new(image: Option<&Path>) -> Result<Self> {
        let mut store = Store::new();
        Ok(Self {
            town: Batch::new(),
            overlay: Batch::new(),
            pen: Pen::new(&mut store)?,
            camera: Camera::new(),
            ground: Ground::new(&mut store)?,
            crowd: Crowd::new(&mut store, 1000)?,
            easel: Easel::new(&mut store, image.unwrap_or(&art::path("mage.png")))?,
            filter: Filter::Smooth,
            time: Duration::ZERO,
            hour: 0.2,
            is_paused: false,
            last_frame: Instant::now(),
            milliseconds: 0.0,
            store,
        })
    }

    fn darkness(&self) -> f32 {
        (0.4 - (self.hour * std::f32::consts::TAU).cos()).clamp(0.0, 1.0)
    }

    fn queue_status(&mut self, [width, height]: [f32; 2], town: &Report) {
        let milliseconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32() * 1e3;
        self.milliseconds += (milliseconds - self.milliseconds) * 0.2;
        let (characters, Report { drawn, draw_calls, .. }) = (self.crowd.len(), town);
        let figures = format!(
            "{characters} characters  {drawn} sprites  draw calls: {draw_calls}  {:?}  {:.0} ms a frame",
            self.filter, self.milliseconds
        );
        self.pen.fill(&mut self.overlay, [0.0, height - 54.0, width, 54.0], PANEL);
        self.pen.write(&mut self.overlay, [12.0, height - 48.0], DIM, CONTROLS);
        self.pen.write(&mut self.overlay, [12.0, height - 26.0], INK, &figures);
    }
}

impl Scene for Demo {
    fn draw(&mut self, screen: &mut Screen, elapsed: Duration) -> Result {
        let step = if self.is_paused { Duration::ZERO } else { elapsed };
        self.time += step;
        let pass = self.camera.follow(screen.size(), step, elapsed).viewport(screen.viewport());
        let pass = pass.filter(self.filter).clear(PANEL);
        if self.town.is_empty() {
            // So that no later frame stops to build one.
            screen.renderer.build_shaders(&self.store, &pass)?;
        }
        self.hour += step.as_secs_f32() / SECONDS_A_DAY;
        let darkness = self.darkness();
        let daylight = [175.0, 165.0, 105.0].map(|lost| (255.0 - lost * darkness) as u8).into();

        self.town.clear();
        self.ground.queue_tiles(&mut self.town, daylight);
        self.crowd.queue(&mut self.town, self.ground.props(), self.time, daylight);
        self.ground
            .queue_glow(&mut self.town, Color::hex(0xffb45a).with_alpha((darkness * 255.0) as u8));
        let mut report = screen.renderer.draw(&self.store, &self.town, &pass)?;

        self.overlay.clear();
        self.easel.queue(&mut self.overlay, &self.pen, screen.size());
        self.queue_status(screen.size(), &report);
        if let Some((_, error)) = screen
            .renderer
            .draw(&self.store, &self.overlay, &screen.pass().filter(Filter::Smooth))?
            .first_skipped
        {
            self.easel.complain(&error.to_string());
        }
        report.first_skipped.take().map_or(Ok(()), |(_, error)| Err(error.into()))
    }

    fn input(&mut self, input: Input) -> Result {
        match input {
            Input::Key('+' | '=') => self.crowd.resize((self.crowd.len() * 2).min(MOST_CHARACTERS)),
            Input::Key('-') => self.crowd.resize(self.crowd.len().div_ceil(2)),
            Input::Key('s') => self.crowd.shuffle(&mut self.store)?,
            Input::Key('n') => self.hour = if self.darkness() < 0.5 { 0.5 } else { 0.0 },
            Input::Key('f') if self.filter == Filter::Smooth => self.filter = Filter::Nearest,
            Input::Key('f') => self.filter = Filter::Smooth,
            Input::Key(' ') => self.is_paused ^= true,
            Input::Key('z') => self.camera.zoom_by(2.0),
            Input::Key('x') => self.camera.zoom_by(-2.0),
            Input::Key(_) => {}
            Input::Wheel(steps) => self.camera.zoom_by(steps),
            Input::Click(point) if self.easel.pick(&self.store, point)? => {}
            Input::Click(point) => self.crowd.pick(&self.store, self.camera.to_world(point)),
            Input::Drag([x, _]) if self.easel.is_held() => {
                self.easel.turn_hue(&mut self.store, x / 360.0)?
            }
            Input::Drag(by) => self.camera.pan(by),
            Input::Drop(path) => match Easel::new(&mut self.store, &path) {
                Ok(new) => std::mem::replace(&mut self.easel, new).remove(&mut self.store)?,
                Err(error) => self
                    .easel
                    .complain(&error.to_string().replace(&*path.to_string_lossy(), "That file")),
            },
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    common::run("demo", Demo::new)
}
