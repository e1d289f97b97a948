//! Save an image in your editor, and see it here at once. The copy on the right keeps its edits, also
//! when the new art adds colors.
//!
//!     cargo run --example hot_reload -- my_sprite.png

mod common;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use common::{Result, Scene, Screen, art};
use recolor_gl::{Batch, Color, RowId, SheetId, Sprite, Store, files};

struct Watcher {
    path: PathBuf,
    saved: Option<SystemTime>,
    store: Store,
    sheet: SheetId,
    row: RowId,
}

fn last_saved(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl Scene for Watcher {
    fn draw(&mut self, screen: &mut Screen, _: Duration) -> Result {
        let saved = last_saved(&self.path);
        if std::mem::replace(&mut self.saved, saved) != saved {
            // A half-written file fails, and the old art stays until the next save.
            match files::load_sheet(&self.path)
                .and_then(|art| self.store.replace_sheet(self.sheet, art))
            {
                Ok(()) => println!("reloaded {}", self.path.display()),
                Err(error) => eprintln!("{error}"),
            }
        }
        let ([width, height], size) =
            (screen.size(), self.store.sheet(self.sheet)?.frames()[0].size());
        let fit = (width / 2.0 / size[0] as f32).min(height / size[1] as f32);
        let sprite =
            Sprite::new(self.sheet.frame(0)).scale([if fit < 1.0 { fit } else { fit.floor() }; 2]);
        let batch = Batch::from_iter([sprite, sprite.row(self.row).at([width / 2.0, 0.0])]);
        let report = screen.renderer.draw(
            &self.store,
            &batch,
            &screen.pass().clear(Color::hex(0x4a4468)),
        )?;
        report.first_skipped.map_or(Ok(()), |(_, error)| Err(error.into()))
    }
}

fn main() -> std::process::ExitCode {
    common::run("hot_reload", |file| {
        let path = file.map_or_else(|| art::path("hero.png"), PathBuf::from);
        let (saved, art, mut store) = (last_saved(&path), files::load_sheet(&path)?, Store::new());
        let row = store.add_row(art.look().mapped(|Color { r, g, b, .. }| Color::rgb(g, b, r))?)?;
        Ok(Watcher { sheet: store.add_sheet(art)?, path, saved, store, row })
    })
}
