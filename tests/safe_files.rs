//! A file reaches only its own folder, and a save loses nothing.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use recolor_gl::files::{self, MeshLoader, SaveSet};
use recolor_gl::{Color, Result};
use support::*;

const OUTSIDE: &str = "--allow-folder";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";

/// A folder with `private.png`, which is red, and beside that the folders `mod` and `mod-2`.
struct Game(tempfile::TempDir);

impl Game {
    fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        game.write_png("private.png", RED);
        game.write_png("mod-2/private.png", RED);
        game
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn write_png(&self, name: &str, color: Color) -> PathBuf {
        self.write(name, files::encode_png(&strip(&[color])).unwrap())
    }

    /// The color of a model in `mod` whose material names this texture.
    fn color_with(&self, loader: &mut MeshLoader, texture: &str) -> Result<Color> {
        self.write("mod/a.mtl", format!("newmtl a\nmap_Kd {texture}\n"));
        let model = self.write("mod/a.obj", format!("mtllib a.mtl\n{TRIANGLE}"));
        Ok(loader.load(model)?.bake().colors()[0])
    }

    /// Ways for a file in `mod` to name a private file.
    fn ways_out(&self) -> Vec<String> {
        let names = vec![
            "../private.png".into(),
            "..\\private.png".into(),
            "maps/../../private.png".into(),
            "../mod-2/private.png".into(),
            self.path("private.png").display().to_string(),
        ];
        [names, self.links_out()].concat()
    }

    #[cfg(unix)]
    fn links_out(&self) -> Vec<String> {
        fs::create_dir_all(self.path("mod")).unwrap();
        std::os::unix::fs::symlink("../private.png", self.path("mod/link.png")).unwrap();
        std::os::unix::fs::symlink("..", self.path("mod/up")).unwrap();
        vec!["link.png".into(), "up/private.png".into()]
    }

    /// Making a link on Windows takes a privilege.
    #[cfg(not(unix))]
    fn links_out(&self) -> Vec<String> {
        Vec::new()
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_texture_outside_the_folder_needs_leave() {
    let game = Game::new();
    for name in game.ways_out() {
        assert_fails(game.color_with(&mut MeshLoader::new(), &name), &["a.obj", ".png", OUTSIDE]);
        let mut elsewhere = MeshLoader::new().allow_folder(game.path("other"));
        assert_fails(game.color_with(&mut elsewhere, &name), &[OUTSIDE]);
        let mut wider = MeshLoader::new().allow_folder(game.path(""));
        assert_eq!(game.color_with(&mut wider, &name).unwrap(), RED, "{name}");
    }
}

#[test]
fn a_buffer_or_a_material_library_outside_the_folder_is_refused() {
    let game = Game::new();
    for name in game.ways_out().into_iter().chain(["%2e%2e%2fprivate.png".into()]) {
        let buffer = serde_json::json!({"byteLength": 4, "uri": name});
        let gltf = serde_json::json!({"asset": {"version": "2.0"}, "buffers": [buffer]});
        assert_fails(files::load_mesh(game.write("mod/a.gltf", gltf.to_string())), &[OUTSIDE]);
    }
    game.write("a.mtl", "newmtl a\n");
    let model = game.write("mod/b.obj", format!("mtllib ../a.mtl\n{TRIANGLE}"));
    assert_fails(files::load_mesh(model), &["../a.mtl", OUTSIDE]);
}

#[test]
fn a_texture_in_the_folder_is_found_under_any_spelling() {
    let game = Game::new();
    let inside = game.write_png("mod/maps/deep/wood.png", GREEN).display().to_string();
    game.write_png("mod/maps/stone.png", GREEN);
    game.write_png("mod/private.png", GREEN);
    let private = game.path("private.png").display().to_string();
    for name in [
        "./maps//deep/../deep/wood.png",
        "../mod/maps/deep/wood.png",
        &inside,
        "C:\\art\\maps\\stone.png",
        // Of the two files with this name, it gets the one beside it.
        &private,
        "../private.png",
    ] {
        assert_eq!(game.color_with(&mut MeshLoader::new(), name).unwrap(), GREEN, "{name}");
    }
}

#[test]
fn a_callback_is_asked_only_for_paths_below_the_model() {
    let asked_for = |loader: &MeshLoader, library: &str| {
        let mut asked = Vec::new();
        let read = |name: &str| {
            asked.push(name.to_owned());
            Err(std::io::ErrorKind::NotFound.into())
        };
        let model = format!("mtllib {library}\n{TRIANGLE}");
        assert!(loader.decode("assets/ship/a.obj", model.as_bytes(), read).is_err());
        asked
    };
    let strict = MeshLoader::new();
    assert_eq!(asked_for(&strict, ".\\b\\..\\a.mtl"), ["a.mtl"]);
    assert_eq!(asked_for(&strict, "../../a.mtl"), ["a.mtl"]);
    assert_eq!(asked_for(&strict, "/art/maps/a.mtl"), ["a.mtl", "maps/a.mtl"]);
    assert_eq!(asked_for(&strict, "C:\\maps\\a.mtl"), ["a.mtl", "maps/a.mtl"]);
    assert_eq!(asked_for(&strict, "b/../../a.mtl"), [""; 0]);
    let wider = MeshLoader::new().allow_folder("assets");
    assert_eq!(asked_for(&wider, "../a.mtl")[0], "../a.mtl");
    assert_eq!(asked_for(&wider, "../../a.mtl")[0], "a.mtl");
}

#[test]
fn a_mask_outside_the_folder_needs_leave() {
    let game = Game::new();
    for name in game.ways_out() {
        let file = game.write("mod/a.toml", format!("version = 2\nmask = '{name}'"));
        let looks = files::load_looks(file).unwrap();
        assert_eq!(looks.mask_path(), None, "{name}");
        assert_fails(looks.sheet(strip(&[BLUE])), &["a.toml, line 2", ".png", OUTSIDE]);

        let looks = looks.allow_folder(game.path(""));
        assert_eq!(files::load_image(looks.mask_path().unwrap()).unwrap(), strip(&[RED]));
        assert!(looks.sheet(strip(&[BLUE])).is_ok());
    }
}

#[test]
fn saves_at_the_same_time_do_not_collide() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    // What a killed process of the last release left behind.
    let stale = format!("hero.{}.tmp", std::process::id());
    fs::write(path(&stale), "").unwrap();
    // Windows refuses a rename while another is under way to the same name.
    let names = ["hero.png", "hero.toml", if cfg!(windows) { "hero.gif" } else { "hero.png" }];
    std::thread::scope(|scope| {
        for name in names {
            scope.spawn(move || {
                for _ in 0..25 {
                    files::save_png(path(name), &strip(&[RED])).unwrap();
                }
            });
        }
    });
    assert_eq!(files::load_image(path("hero.png")).unwrap(), strip(&[RED]));
    assert!(names_in(folder.path()).iter().all(|name| *name == stale || names.contains(&&**name)));
}

#[test]
fn a_new_file_gets_the_usual_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("plain"), "").unwrap();
    files::save_png(path("saved"), &strip(&[RED])).unwrap();
    let permissions = |name| fs::metadata(path(name)).unwrap().permissions();
    assert_eq!(permissions("saved"), permissions("plain"));
}

#[test]
fn a_set_is_saved_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("old"), "precious").unwrap();
    let staged = || {
        let mut set = SaveSet::new();
        for name in ["old", "new", "third", "last"] {
            set.add(path(name), name.as_bytes()).unwrap();
        }
        set
    };
    assert_fails(staged().add(path("./new"), b""), &["new", "two results"]);
    assert_eq!(names_in(folder.path()), ["old"]);

    // The last rename fails, after the others are done.
    let set = staged();
    fs::create_dir(path("last")).unwrap();
    assert_fails(set.commit(), &["last"]);
    assert_eq!(names_in(folder.path()), ["last", "old"]);
    assert_eq!(fs::read(path("old")).unwrap(), b"precious");

    fs::remove_dir(path("last")).unwrap();
    staged().commit().unwrap();
    assert_eq!(names_in(folder.path()), ["last", "new", "old", "third"]);
    assert_eq!(fs::read(path("old")).unwrap(), b"old");
}
