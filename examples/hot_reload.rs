//! Save an image or its looks file in your editor, and see it here at once. The looks file has the
//! image's name and ends in `.toml`. Without one, a copy on the right shows an edit that outlives saves.
//!
//!     cargo run --example hot_reload -- my_sprite.png

mod common;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use common::text::{INK, PANEL, Pen};
use common::{Result, Scene, Screen, art};
use recolor_gl::files::{self, Looks};
use recolor_gl::{Batch, Color, Filter, RowId, SheetId, Sprite, Store};

struct Watcher {
    path: PathBuf,
    /// When the art, the looks file and the mask were last saved.
    saved: [Option<SystemTime>; 3],
    mask: Option<PathBuf>,
    store: Store,
    pen: Pen,
    sheet: Option<SheetId>,
    rows: Vec<(String, RowId)>,
    error: String,
}

fn last_saved(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl Watcher {
    fn save_times(&self) -> [Option<SystemTime>; 3] {
        [
            last_saved(&self.path),
            last_saved(&self.path.with_extension("toml")),
            self.mask.as_deref().and_then(last_saved),
        ]
    }

    /// All that can fail comes first, so a bad or half-written save leaves the last good version.
    fn reload(&mut self) -> Result {
        let file = self.path.with_extension("toml");
        let looks = if file.exists() { files::load_looks(file)? } else { Looks::default() };
        self.mask = looks.mask_path();
        let art = looks.load_sheet(&self.path)?;
        let named = looks.names().map(|name| Ok((name.to_owned(), looks.look(&art, name)?)));
        let mut named: Vec<_> = named.collect::<Result<_>>()?;
        if named.is_empty() {
            if let (Some(sheet), [(name, _)]) = (self.sheet, &self.rows[..])
                && name.is_empty()
            {
                // The row keeps its edits, also when the new art adds colors.
                return Ok(self.store.replace_sheet(sheet, art)?);
            }
            named.push((
                String::new(),
                art.look().mapped(|Color { r, g, b, .. }| Color::rgb(g, b, r))?,
            ));
        }
        if let Some(old) = self.sheet.replace(self.store.add_sheet(art)?) {
            self.store.remove_sheet(old)?;
        }
        for (_, row) in self.rows.drain(..) {
            self.store.remove_row(row)?;
        }
        for (name, look) in named {
            self.rows.push((name, self.store.add_row(look)?));
        }
        Ok(())
    }

    /// The first frame as it is drawn, and then in each look.
    fn queue_art(&self, batch: &mut Batch, sheet: SheetId, [width, height]: [f32; 2]) -> Result {
        let size = self.store.sheet(sheet)?.frames()[0].size().map(|side| side as f32);
        let count = self.rows.len() + 1;
        let columns = (count as f32).sqrt().ceil() as usize;
        let cell = [width / columns as f32, height / count.div_ceil(columns) as f32];
        let fit = (cell[0] / size[0]).min(cell[1] / size[1]);
        let sprite =
            Sprite::new(sheet.frame(0)).scale([if fit < 1.0 { fit } else { fit.floor() }; 2]);
        batch.push(sprite);
        for (place, (name, row)) in (1..).zip(&self.rows) {
            let [x, y] = [(place % columns) as f32 * cell[0], (place / columns) as f32 * cell[1]];
            batch.push(sprite.row(*row).at([x, y]));
            self.pen.write(batch, [x + 8.0, y + cell[1] - 28.0], INK, name);
        }
        Ok(())
    }
}

impl Scene for Watcher {
    fn draw(&mut self, screen: &mut Screen, _: Duration) -> Result {
        let saved = self.save_times();
        if std::mem::replace(&mut self.saved, saved) != saved {
            self.error = self.reload().err().map(|error| error.to_string()).unwrap_or_default();
            match self.error.as_str() {
                "" => println!("reloaded {}", self.path.display()),
                error => eprintln!("{error}"),
            }
        }
        let (mut batch, [width, height]) = (Batch::new(), screen.size());
        if let Some(sheet) = self.sheet {
            self.queue_art(&mut batch, sheet, [width, height])?;
        }
        let letters: Vec<_> = self.error.chars().collect();
        for (from_bottom, line) in
            (1..).zip(letters.chunks(((width / Pen::STEP) as usize).max(1)).rev())
        {
            let y = height - 24.0 * from_bottom as f32;
            self.pen.fill(&mut batch, [0.0, y, width, 24.0], PANEL);
            self.pen.write(
                &mut batch,
                [0.0, y + 2.0],
                Color::hex(0xff8070),
                &String::from_iter(line),
            );
        }
        let pass = screen.pass().filter(Filter::Smooth).clear(Color::hex(0x4a4468));
        screen
            .renderer
            .draw(&self.store, &batch, &pass)?
            .first_skipped
            .map_or(Ok(()), |(_, error)| Err(error.into()))
    }
}

fn main() -> std::process::ExitCode {
    common::run("hot_reload", |file| {
        let (path, mut store) =
            (file.map_or_else(|| art::path("hero.png"), PathBuf::from), Store::new());
        // Art that cannot be read at all is a wrong path, and not a bad save.
        files::load_image(&path)?;
        let pen = Pen::new(&mut store)?;
        Ok(Watcher {
            path,
            saved: [None; 3],
            mask: None,
            store,
            pen,
            sheet: None,
            rows: Vec::new(),
            error: String::new(),
        })
    })
}
