//! A process that runs the tests of one profile in turn, so that the driver is loaded only once.
//!
//! It is this same program, so a test is named to it by where its code lies. Each test gets a thread of its
//! own, and with that a fresh context and fresh thread-local values. A worker answers with a line when the
//! test has passed, and ends when one fails or its input is closed.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStderr, Command, Stdio};

use super::Gl;

pub type Test = fn(&Gl);

const PASSED: &str = "the worker's test has passed";

/// A process loads the program at an address of its own, so code is located from here.
fn landmark() -> usize {
    static LANDMARK: u8 = 0;
    &raw const LANDMARK as usize
}

/// `None` for a closure that holds values, which only a process that has made them can run.
pub fn as_plain_function<F: FnOnce(&Gl)>(_closure: &F) -> Option<Test> {
    fn call<F: FnOnce(&Gl)>(gl: &Gl) {
        // SAFETY: the closure has no bytes, and we have been shown that one exists.
        let closure: F = unsafe { std::mem::zeroed() };
        closure(gl);
    }
    (size_of::<F>() == 0).then_some(call::<F>)
}

pub struct Worker {
    process: Child,
    errors: BufReader<ChildStderr>,
}

impl Worker {
    /// `command` must start this program, and lead it to [`serve`].
    pub fn start(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let errors = BufReader::new(process.stderr.take().unwrap());
        Self { process, errors }
    }

    /// Gives the worker back if the test has passed, and otherwise how it ended and what it said.
    pub fn run(mut self, test: Test) -> Result<Self, String> {
        let place = (test as usize).wrapping_sub(landmark());
        // A worker that has ended already is found out below.
        let _ = writeln!(self.process.stdin.as_ref().unwrap(), "{place}");
        let mut said = Vec::new();
        while self.errors.read_until(b'\n', &mut said).unwrap() > 0 {
            if said.trim_ascii_end().ends_with(PASSED.as_bytes()) {
                return Ok(self);
            }
        }
        let status = self.process.wait().unwrap();
        Err(format!("{status}\n{}", String::from_utf8_lossy(&said)))
    }
}

/// The worker's side. `run` makes a context, and runs a test on it.
pub fn serve(run: impl Fn(Test) + Sync) -> ! {
    for line in std::io::stdin().lines() {
        let address = landmark().wrapping_add(line.unwrap().parse().unwrap());
        // SAFETY: the line is from `Worker::run` in the same program, so a `Test` lies there.
        let test = unsafe { std::mem::transmute::<usize, Test>(address) };
        if std::thread::scope(|scope| scope.spawn(|| run(test)).join()).is_err() {
            std::process::exit(1);
        }
        eprintln!("{PASSED}");
    }
    std::process::exit(0)
}
