//! Runs a test on each kind of context. Mesa reads its overrides once, so each takes a process. A file's
//! tests share it: see `worker.rs`.
//!
//! A test passes only if it ran on every profile that it names. Only Mesa can make them all. On another
//! driver, set `RECOLOR_TEST_STAND_INS=1`: its one context of each API then stands in for the profiles of
//! that API, and a note lists those that were not made. A test that is left with no context still fails,
//! so leave it out with `--skip`.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};

use recolor_gl::headless::{Api, Context};

use super::Gl;
use super::worker::{self, Test, Worker};

/// Set in the process that runs one profile.
const CHOSEN: &str = "RECOLOR_TEST_PROFILE";
/// Set there too, if it is to run many tests.
const IS_WORKER: &str = "RECOLOR_TEST_WORKER";
const ALLOWS_STAND_INS: &str = "RECOLOR_TEST_STAND_INS";

pub struct Profile {
    pub name: &'static str,
    pub api: Api,
    /// What Mesa must report.
    pub version: (u32, u32),
    environment: &'static str,
}

const fn profile(
    name: &'static str,
    api: Api,
    version: (u32, u32),
    environment: &'static str,
) -> Profile {
    Profile { name, api, version, environment }
}

const GL21: &str =
    "MESA_GL_VERSION_OVERRIDE=2.1 MESA_GLSL_VERSION_OVERRIDE=120 MESA_EXTENSION_MAX_YEAR=2005";
const GL33: &str = "MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330";
const ES2: &str = "MESA_GLES_VERSION_OVERRIDE=2.0 MESA_EXTENSION_MAX_YEAR=2004";
const ES3: &str = "MESA_GLES_VERSION_OVERRIDE=3.0";

static PROFILES: [Profile; 13] = [
    profile("gl21", Api::Gl21, (2, 1), GL21),
    profile("gl33", Api::Gl33, (3, 3), GL33),
    profile("es2", Api::Es2, (2, 0), ES2),
    profile("es3", Api::Es3, (3, 0), ES3),
    profile("gl45", Api::Gl21, (4, 5), ""),
    profile("gl21-softpipe", Api::Gl21, (2, 1), GL21),
    profile("gl33-softpipe", Api::Gl33, (3, 3), GL33),
    profile("es2-softpipe", Api::Es2, (2, 0), ES2),
    profile("es3-softpipe", Api::Es3, (3, 0), ES3),
    // Old versions whose newer state comes through extensions, and the in-between dialects.
    profile(
        "gl21-extended",
        Api::Gl21,
        (2, 1),
        "MESA_GL_VERSION_OVERRIDE=2.1 MESA_GLSL_VERSION_OVERRIDE=120 MESA_EXTENSION_OVERRIDE=-GL_ARB_vertex_array_object",
    ),
    profile("es2-extended", Api::Es2, (2, 0), "MESA_GLES_VERSION_OVERRIDE=2.0"),
    profile(
        "gl31",
        Api::Gl21,
        (3, 1),
        "MESA_GL_VERSION_OVERRIDE=3.1COMPAT MESA_GLSL_VERSION_OVERRIDE=140",
    ),
    profile(
        "gl32",
        Api::Gl21,
        (3, 2),
        "MESA_GL_VERSION_OVERRIDE=3.2COMPAT MESA_GLSL_VERSION_OVERRIDE=150",
    ),
];

pub fn on_every_profile(test: impl FnOnce(&Gl)) {
    on_profiles(&PROFILES.each_ref().map(|profile| profile.name), test);
}

/// Mesa behind Wine's WGL is driven as any Windows driver is.
fn takes_overrides(gl: &Gl) -> bool {
    gl.is_mesa() && !cfg!(windows)
}

fn find(name: &str) -> &'static Profile {
    PROFILES.iter().find(|profile| profile.name == name).expect("a known profile")
}

/// What a driver that is not Mesa gives when it is asked for a profile's API.
struct StandIn {
    profile: &'static Profile,
    version: (u32, u32),
}

/// `None` on Mesa, which makes every profile.
static STAND_INS: LazyLock<Option<Vec<StandIn>>> = LazyLock::new(|| {
    if takes_overrides(&Gl::new(Api::Best, "any")) {
        return None;
    }
    let mut stand_ins = Vec::new();
    for profile in ["gl21", "gl33", "es2", "es3"].map(find) {
        if let Ok(context) = Context::new(profile.api, 1, 1) {
            let version = Gl::on(context, profile.api, profile.name).version();
            stand_ins.push(StandIn { profile, version });
        }
    }
    // `eprintln` would be hidden for a test that passes.
    std::io::stderr().write_all(note_on(&stand_ins).as_bytes()).unwrap();
    Some(stand_ins)
});

fn is_made_exactly(name: &str, stand_ins: &[StandIn]) -> bool {
    stand_ins.iter().any(|made| made.profile.name == name && made.version == made.profile.version)
}

fn note_on(stand_ins: &[StandIn]) -> String {
    let mut used = Vec::new();
    for StandIn { profile, version: (major, minor) } in stand_ins {
        used.push(format!("{major}.{minor} for {:?}", profile.api));
    }
    let names = PROFILES.iter().map(|profile| profile.name);
    let missing: Vec<_> = names.filter(|name| !is_made_exactly(name, stand_ins)).collect();
    format!(
        "note: GL tests run on {}; these profiles could not be made: {}\n",
        used.join(", "),
        missing.join(" ")
    )
}

/// What to run a test of these profiles on. It panics if that would be less than the user has agreed to.
fn profiles_to_run(names: &[&str]) -> Vec<&'static Profile> {
    let Some(stand_ins) = &*STAND_INS else {
        return names.iter().map(|name| find(name)).collect();
    };
    if std::env::var_os(ALLOWS_STAND_INS).is_none() {
        let missing: Vec<_> =
            names.iter().filter(|name| !is_made_exactly(name, stand_ins)).collect();
        assert!(
            missing.is_empty(),
            "this driver cannot make {missing:?}; set {ALLOWS_STAND_INS}=1 to run on the contexts that it has"
        );
    }
    let is_wanted = |profile: &&Profile| names.iter().any(|name| find(name).api == profile.api);
    let profiles: Vec<_> = stand_ins.iter().map(|made| made.profile).filter(is_wanted).collect();
    assert!(!profiles.is_empty(), "this driver has no context to stand in for {names:?}");
    profiles
}

/// Fails unless the test passes, with no GL error, on each of these.
pub fn on_profiles(names: &[&str], test: impl FnOnce(&Gl)) {
    if let Ok(name) = std::env::var(CHOSEN) {
        let profile = find(&name);
        if std::env::var_os(IS_WORKER).is_some() {
            worker::serve(|test| run_here(profile, test));
        }
        return run_here(profile, test);
    }
    let thread = std::thread::current();
    let test_name = thread.name().unwrap();
    let function = worker::as_plain_function(&test);
    let failures = two_at_a_time(profiles_to_run(names), |profile| {
        let command = this_test_again(test_name, profile);
        match function {
            Some(function) => run_in_worker(profile, command, function),
            None => run_alone(command),
        }
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// So that a file's one long test does not leave a core idle. Returns the failures, and stops at the first.
fn two_at_a_time(
    profiles: Vec<&Profile>,
    run: impl Fn(&Profile) -> Result<(), String> + Sync,
) -> Vec<String> {
    let waiting = Mutex::new(profiles.into_iter());
    let next = || waiting.lock().unwrap().next();
    let take_turns = || {
        while let Some(profile) = next() {
            if let Err(failure) = run(profile) {
                return Some(format!("on {}: {failure}", profile.name));
            }
        }
        None
    };
    std::thread::scope(|scope| {
        let threads = [scope.spawn(take_turns), scope.spawn(take_turns)];
        threads.into_iter().filter_map(|thread| thread.join().unwrap()).collect()
    })
}

fn run_in_worker(profile: &Profile, mut command: Command, test: Test) -> Result<(), String> {
    static WORKERS: [Mutex<Option<Worker>>; PROFILES.len()] =
        [const { Mutex::new(None) }; PROFILES.len()];
    let index = PROFILES.iter().position(|known| known.name == profile.name).unwrap();
    let mut place = WORKERS[index].lock().unwrap();
    command.env(IS_WORKER, "1");
    let worker = place.take().unwrap_or_else(|| Worker::start(command));
    *place = Some(worker.run(test)?);
    Ok(())
}

fn run_alone(mut command: Command) -> Result<(), String> {
    let output = command.stdin(Stdio::null()).output().unwrap();
    let has_run = String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
    if output.status.success() && has_run {
        return Ok(());
    }
    Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)))
}

fn run_here(profile: &'static Profile, test: impl FnOnce(&Gl)) {
    let gl = Gl::new(profile.api, profile.name);
    // The profile with no overrides is whatever Mesa has.
    if takes_overrides(&gl) && gl.is_software() && !profile.environment.is_empty() {
        assert_eq!(gl.version(), profile.version);
    }
    test(&gl);
    gl.assert_no_errors();
}

fn this_test_again(test_name: &str, profile: &Profile) -> Command {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args([test_name, "--exact", "--include-ignored", "--nocapture"]);
    child.env(CHOSEN, profile.name);
    if STAND_INS.is_none() {
        child.envs(profile.environment.split_whitespace().filter_map(|pair| pair.split_once('=')));
    }
    // llvmpipe would spend longer optimizing its shaders than running them.
    child.env("GALLIVM_PERF", "nopt");
    if profile.name.ends_with("softpipe") {
        child.envs([("GALLIUM_DRIVER", "softpipe"), ("LIBGL_ALWAYS_SOFTWARE", "1")]);
    }
    child
}
