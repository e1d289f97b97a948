//! A peer that needs a process of its own. It prints its GL renderer's name, and then answers each
//! line of its input with one line:
//!
//! | Line | Answer |
//! |---|---|
//! | `frame TIME` | the frame's milliseconds |
//! | `queue TIME` | the nanoseconds that it took to queue each sprite (macroquad only) |
//! | `save PATH` | `saved`, once the file holds the last frame as RGBA |

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::Result;
use crate::contest::Contender;
use crate::gpu::Gpu;
use crate::scene::Scene;

pub struct Engine {
    process: Child,
    answers: BufReader<ChildStdout>,
    folder: tempfile::TempDir,
}

impl Engine {
    pub fn macroquad(gpu: &Gpu, scene: &str, corpus: Option<&Path>) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["--as-macroquad", scene]).args(corpus);
        Self::start(gpu, command, tempfile::tempdir()?)
    }

    pub fn love(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut numbers = vec![scene.merged.width(), scene.merged.height(), scene.change as u32];
        for actor in &scene.actors {
            numbers.extend(
                actor.cell.into_iter().chain(actor.start).chain(actor.speed).chain(actor.room),
            );
            numbers.extend([
                actor.scale as u32,
                actor.row as u32,
                actor.mode.into(),
                actor.flash.into(),
            ]);
            numbers.extend(<[u8; 4]>::from(actor.tint).map(u32::from));
        }
        for (name, bytes) in [
            ("scene", bytemuck::cast_slice(&numbers)),
            ("page", scene.merged.as_bytes()),
            ("atlas", bytemuck::cast_slice(&scene.atlas)),
            ("shader", scene.shader().as_bytes()),
        ] {
            std::fs::write(folder.path().join(name), bytes)?;
        }
        let mut command = Command::new("love");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/love")).current_dir(folder.path());
        Self::start(gpu, command, folder)
    }

    fn start(gpu: &Gpu, mut command: Command, folder: tempfile::TempDir) -> Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or("no output")?);
        let mut engine = Self { process, answers, folder };
        match (engine.answer()?, gpu.name()) {
            (theirs, ours) if theirs == ours => Ok(engine),
            (theirs, ours) => Err(format!(
                "{command:?} runs on {theirs:?} and we run on {ours:?}; use one device"
            )
            .into()),
        }
    }

    pub fn ask(&mut self, line: &str) -> Result<String> {
        writeln!(self.process.stdin.as_ref().ok_or("no input")?, "{line}")?;
        self.answer()
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        if self.answers.read_line(&mut line)? == 0 {
            return Err("a peer ended early".into());
        }
        Ok(line.trim().into())
    }
}

impl Contender for Engine {
    fn frame(&mut self, time: u32) -> Result<f64> {
        Ok(self.ask(&format!("frame {time}"))?.parse()?)
    }

    fn pixels(&mut self) -> Result<Vec<u8>> {
        let path = self.folder.path().join("pixels");
        self.ask(&format!("save {}", path.display()))?;
        Ok(std::fs::read(path)?)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
