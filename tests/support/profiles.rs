//! Runs a test on each kind of context. Mesa reads its overrides once, so each takes a process.

use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

use recolor_gl::headless::{Api, Context};

use super::Gl;

const CHOSEN: &str = "RECOLOR_TEST_PROFILE";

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

const PROFILES: [Profile; 13] = [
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
    on_profiles(&PROFILES.map(|profile| profile.name), test);
}

/// Mesa behind Wine's WGL is driven as any Windows driver is.
fn takes_overrides(gl: &Gl) -> bool {
    gl.is_mesa() && !cfg!(windows)
}

/// `None` on Mesa, which makes every profile. Another driver has one context of a kind at most, which
/// stands in for all profiles of that kind.
static STAND_INS: LazyLock<Option<Vec<&Profile>>> = LazyLock::new(|| {
    if takes_overrides(&Gl::new(Api::Best, "any")) {
        return None;
    }
    let made = Vec::from_iter(PROFILES[..4].iter().filter_map(|profile| {
        let gl = Gl::on(Context::new(profile.api, 1, 1).ok()?, profile.api, profile.name);
        Some((profile, gl.version()))
    }));
    let is_made = |profile: &&Profile| {
        made.iter().any(|made| made.0.name == profile.name && made.1 == profile.version)
    };
    let missing = Vec::from_iter(
        PROFILES.iter().filter(|profile| !is_made(profile)).map(|profile| profile.name),
    );
    let used = Vec::from_iter(
        made.iter()
            .map(|(profile, (major, minor))| format!("{major}.{minor} for {:?}", profile.api)),
    );
    // `eprintln` would be hidden for a test that passes.
    let note = format!(
        "note: GL tests run on {}; these profiles could not be made: {}\n",
        used.join(", "),
        missing.join(" ")
    );
    std::io::stderr().write_all(note.as_bytes()).unwrap();
    Some(made.into_iter().map(|made| made.0).collect())
});

/// Fails unless the test passes, with no GL error, on each of these that the driver offers. With no
/// context at all it fails.
pub fn on_profiles(names: &[&str], test: impl FnOnce(&Gl)) {
    let find =
        |name: &str| PROFILES.iter().find(|profile| profile.name == name).expect("a known profile");
    if let Ok(name) = std::env::var(CHOSEN) {
        let profile = find(&name);
        let gl = Gl::new(profile.api, profile.name);
        if takes_overrides(&gl) && gl.is_software() && !name.ends_with("45") {
            assert_eq!(gl.version(), profile.version);
        }
        test(&gl);
        return gl.assert_no_errors();
    }
    let is_wanted = |profile: &&Profile| names.iter().any(|name| find(name).api == profile.api);
    let profiles: Vec<_> = match &*STAND_INS {
        Some(stand_ins) => stand_ins.iter().copied().filter(is_wanted).collect(),
        None => names.iter().map(|name| find(name)).collect(),
    };
    let thread = std::thread::current();
    for &Profile { name, environment, .. } in profiles {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args([thread.name().unwrap(), "--exact", "--include-ignored", "--nocapture"])
            .env(CHOSEN, name);
        if STAND_INS.is_none() {
            child.envs(environment.split_whitespace().filter_map(|pair| pair.split_once('=')));
        }
        // llvmpipe would spend longer optimizing its shaders than running them.
        child.env("GALLIVM_PERF", "nopt");
        if name.ends_with("softpipe") {
            child.envs([("GALLIUM_DRIVER", "softpipe"), ("LIBGL_ALWAYS_SOFTWARE", "1")]);
        }
        let output = child.output().unwrap();
        let [out, errors] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(
            output.status.success() && out.contains(" 1 passed"),
            "on {name}: {}\n{errors}",
            output.status
        );
    }
}
