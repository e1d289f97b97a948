//! Runs the `recolor` command in a folder of its own.

use std::process::Command;

use recolor_gl::{Image, files};

pub struct Folder(pub tempfile::TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Folder {
    /// With `image` as `in.png`.
    pub fn with(image: &Image) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write_png("in.png", image);
        folder
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn write_png(&self, name: &str, image: &Image) {
        self.write(name, &files::encode_png(image).unwrap());
    }

    #[track_caller]
    pub fn read_png(&self, name: &str) -> Image {
        files::load_image(self.path(name)).unwrap()
    }

    pub fn outcome_of(&self, command: &mut Command) -> Outcome {
        // The command needs no display, but Wine does.
        if !cfg!(windows) {
            command.env_remove("DISPLAY");
        }
        let done = command.current_dir(self.0.path()).output().unwrap();
        let [output, errors] =
            [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: done.status.code(), output, errors }
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.outcome_of(
            Command::new(env!("CARGO_BIN_EXE_recolor")).args(arguments.split_whitespace()),
        )
    }

    /// With 512 MB of memory, and some seconds of processor time, where the system can cap those.
    pub fn run_capped(&self, seconds: u32, arguments: &str) -> Outcome {
        if !cfg!(target_os = "linux") {
            return self.run(arguments);
        }
        let script = format!("ulimit -v 524288; ulimit -t {seconds}; exec \"$0\" {arguments}");
        self.outcome_of(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_recolor")]))
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    /// What a run that must succeed writes with `-o`.
    #[track_caller]
    pub fn image(&self, arguments: &str) -> Image {
        let outcome = self.run(&format!("{arguments} -o out.png"));
        assert_eq!(
            (outcome.code, &*outcome.output),
            (Some(0), ""),
            "{arguments}: {}",
            outcome.errors
        );
        self.read_png("out.png")
    }

    #[track_caller]
    pub fn json(&self, file: &str) -> serde_json::Value {
        let outcome = self.run(&format!("inspect {file} --json"));
        serde_json::from_str(&outcome.output).expect(&outcome.errors)
    }
}
