//! A crowd of characters, each in its own colors, in one draw call.
//!
//!     cargo run --release --example demo -- [IMAGE] [--frames N] [--screenshot OUT.png]

#[path = "../common/mod.rs"]
mod common;
mod crowd;
mod dropped;
mod stage;

use std::path::Path;
use std::time::{Duration, Instant};

use common::text::{DIM, INK, PANEL, Pen};
use common::{Input, Result, Scene, Screen, art};
use crowd::Crowd;
use dropped::Dropped;
use fastrand::Rng;
use recolor_gl::{
    Batch, Clip, Color, Image, Mode, Palette, Report, Sheet, SheetId, Sprite, Store, files,
};
use stage::Stage;

const GRASS: Color = Color::hex(0x3d5a45);
const CONTROLS: [&str; 2] = [
    "1 hair  2 skin  3 tunic  4 cape  5 pants  G gradient  Click: flash",
    "S shuffle  +/- crowd size  Space pause  Esc quit",
];

/// A walk cycle and a weapon with one palette, so that one row colors both.
#[derive(Clone, Copy)]
struct Outfit {
    body: SheetId,
    sword: SheetId,
}

impl Outfit {
    fn new(
        store: &mut Store,
        mode: Mode,
        prepare: impl Fn(Image) -> Result<Image>,
    ) -> Result<Self> {
        let (frames, palette) = (files::load_frame_list(art::path("hero.json"))?, Palette::new());
        let mut add = |name| -> Result<SheetId> {
            let sheet = Sheet::with_palette(prepare(art::image(name)?)?, mode, &palette)?;
            Ok(store.add_sheet(frames.apply(sheet)?)?)
        };
        Ok(Self { body: add("hero.png")?, sword: add("sword.png")? })
    }

    fn sprites(self, frame: usize, place: impl Fn(Sprite) -> Sprite) -> [Sprite; 2] {
        let body = place(Sprite::new(self.body.frame(frame)).origin(art::FEET).snap(true));
        [body, body.frame(self.sword.frame(frame))]
    }
}

struct Demo {
    store: Store,
    batch: Batch,
    rng: Rng,
    pen: Pen,
    walk: Clip,
    stage: Stage,
    crowd: Crowd,
    dropped: Dropped,
    wanted_crowd: usize,
    time: Duration,
    is_paused: bool,
    last_frame: Option<Instant>,
    milliseconds: f32,
    report: Report,
}

impl Demo {
    fn new(image: Option<&Path>) -> Result<Self> {
        let (mut store, mut rng) = (Store::new(), Rng::with_seed(1));
        let outfit = Outfit::new(&mut store, Mode::Indexed, Ok)?;
        let mut dropped = Dropped::default();
        dropped.show(&mut store, &mut rng, image.unwrap_or(&art::path("villager.png")))?;
        Ok(Self {
            pen: Pen::new(&mut store)?,
            walk: store.sheet(outfit.body)?.clip("walk")?,
            stage: Stage::new(&mut store, outfit)?,
            crowd: Crowd::new(outfit),
            batch: Batch::new(),
            wanted_crowd: 2000,
            time: Duration::ZERO,
            is_paused: false,
            last_frame: None,
            milliseconds: 0.0,
            report: Report::default(),
            dropped,
            store,
            rng,
        })
    }

    fn queue_panel(&mut self, [width, height]: [f32; 2]) {
        if let Some(last) = self.last_frame.replace(Instant::now()) {
            let milliseconds = last.elapsed().as_secs_f32() * 1e3;
            self.milliseconds += (milliseconds - self.milliseconds)
                * if self.milliseconds > 0.0 { 0.1 } else { 1.0 };
        }
        let Report { draw_calls, texture_bytes, vertex_bytes, .. } = self.report;
        let figures = format!(
            "{} characters  {:.1} ms a frame  draw calls: {draw_calls}  uploaded: {texture_bytes} B of texels, {} KiB of vertices",
            self.crowd.len(),
            self.milliseconds,
            vertex_bytes / 1024,
        );
        self.pen.fill(&mut self.batch, [0.0, height - 76.0, width, 76.0], PANEL);
        for (line, (color, text)) in
            [(DIM, CONTROLS[0]), (DIM, CONTROLS[1]), (INK, &figures)].into_iter().enumerate()
        {
            self.pen.write(
                &mut self.batch,
                [12.0, height - 70.0 + line as f32 * 22.0],
                color,
                text,
            );
        }
    }
}

impl Scene for Demo {
    fn draw(&mut self, screen: &mut Screen, elapsed: Duration) -> Result {
        let [width, height] = screen.size();
        self.time += if self.is_paused { Duration::ZERO } else { elapsed };
        // The stage takes a few rows too.
        self.wanted_crowd = self.wanted_crowd.min(screen.renderer.max_rows() as usize - 16);
        self.crowd.resize(&mut self.store, &mut self.rng, self.wanted_crowd)?;

        self.batch.clear();
        self.stage.queue(&mut self.batch, &self.pen, width, self.walk.frame_at(self.time));
        self.dropped.queue(
            &mut self.batch,
            &self.pen,
            [stage::WIDTH, 0.0, width - stage::WIDTH, stage::HEIGHT],
        );
        self.crowd.queue(
            &mut self.batch,
            [stage::HEIGHT + 34.0, height - 82.0],
            width,
            &self.walk,
            self.time,
        );
        self.queue_panel([width, height]);

        self.report =
            screen.renderer.draw(&self.store, &self.batch, &screen.pass().clear(GRASS))?;
        // After the draw, so that even a slow frame shows a flash.
        self.store.advance(elapsed);
        self.report.first_skipped.take().map_or(Ok(()), |(_, error)| Err(error.into()))
    }

    fn input(&mut self, input: Input) -> Result {
        let (store, rng) = (&mut self.store, &mut self.rng);
        match input {
            Input::Key(key @ '1'..='5') => {
                self.stage.recolor(store, key as usize - '1' as usize, art::vivid(rng))?
            }
            Input::Key('g') => self.stage.set_gradient(store, art::vivid(rng))?,
            Input::Key('s') => {
                self.crowd.resize(store, rng, 0)?;
                self.dropped.shuffle(store, rng)?;
            }
            Input::Key('+' | '=') => self.wanted_crowd *= 2,
            Input::Key('-') => self.wanted_crowd = self.wanted_crowd.div_ceil(2),
            Input::Key(' ') => self.is_paused ^= true,
            Input::Key(_) => {}
            Input::Click(point) => {
                for row in self.stage.row_at(point).into_iter().chain(self.crowd.rows_near(point)) {
                    store.flash_row_for(row, Color::WHITE, Duration::from_millis(400))?;
                }
            }
            Input::Drop(path) => {
                if let Err(error) = self.dropped.show(store, rng, &path) {
                    eprintln!("{error}");
                    self.dropped.complain(
                        &error.to_string().replace(&*path.to_string_lossy(), "That file"),
                    );
                }
            }
        }
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    common::run("demo", Demo::new)
}
