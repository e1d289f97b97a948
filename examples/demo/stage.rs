//! One large character for each shader.

use recolor_gl::{Band, Batch, Color, Image, Look, Mode, RowId, Store};

use crate::Outfit;
use crate::common::text::{INK, PANEL, Pen};
use crate::common::{Result, art};

const BOOTH: f32 = 200.0;
pub const WIDTH: f32 = 3.0 * BOOTH;
pub const HEIGHT: f32 = 232.0;
const WALL: Color = Color::hex(0x4a4468);
const BANDS: [(&str, Band); 2] = [("tunic", Band::A), ("cape", Band::B)];

pub struct Stage([(&'static str, Outfit, RowId); 3]);

impl Stage {
    pub fn new(store: &mut Store, indexed: Outfit) -> Result<Self> {
        let booth = |name, outfit: Result<Outfit>, store: &mut Store| -> Result<_> {
            let outfit = outfit?;
            Ok((name, outfit, store.add_row(store.sheet(outfit.body)?.look())?))
        };
        let stage = Self([
            booth("swap", Ok(indexed), store)?,
            booth("alpha band", Outfit::new(store, Mode::AlphaBand, to_bands), store)?,
            booth("gradient map", Outfit::new(store, Mode::Gradient, Ok), store)?,
        ]);
        store.edit_look(stage.0[1].2, |look| {
            look.set_band(Band::A, Color::hex(0x6ee07a))?;
            look.set_band(Band::B, Color::hex(0xc46ef0))
        })?;
        stage.set_gradient(store, Color::hex(0xd8602c))?;
        Ok(stage)
    }

    /// Recolors the swap character's part, and the banded one's if that part is a band.
    pub fn recolor(&self, store: &mut Store, part: usize, color: Color) -> Result {
        let parts = art::hero_parts();
        let (name, _) = parts.iter().nth(part).ok_or("there is no such part")?;
        store.edit_look(self.0[0].2, |look| look.set_part(&parts, name, color))?;
        if let Some(&(_, band)) = BANDS.iter().find(|band| band.0 == name) {
            store.edit_look(self.0[1].2, |look| look.set_band(band, color))?;
        }
        Ok(())
    }

    pub fn set_gradient(&self, store: &mut Store, middle: Color) -> Result {
        let stops = [(0.08, PANEL), (0.42, middle), (0.9, Color::hex(0xfff4c8))];
        Ok(store.set_look(self.0[2].2, Look::gradient_stops(&stops)?)?)
    }

    pub fn queue(&self, batch: &mut Batch, pen: &Pen, width: f32, frame: usize) {
        pen.fill(batch, [0.0, 0.0, width, HEIGHT], WALL);
        pen.fill(batch, [0.0, HEIGHT - 32.0, width, 32.0], PANEL);
        for (place, &(name, outfit, row)) in self.0.iter().enumerate() {
            let x = (place as f32 + 0.5) * BOOTH;
            batch.extend(
                outfit.sprites(frame, |sprite| {
                    sprite.row(row).at([x, HEIGHT - 32.0]).scale([6.0; 2])
                }),
            );
            pen.center(batch, [x, HEIGHT - 26.0], INK, name);
        }
    }

    pub fn row_at(&self, [x, y]: [f32; 2]) -> Option<RowId> {
        self.0.get((x / BOOTH) as usize).filter(|_| y < HEIGHT).map(|booth| booth.2)
    }
}

/// Moves the tunic and the cape into bands, as far as this image has them.
fn to_bands(image: Image) -> Result<Image> {
    let (parts, colors, mut map) = (art::hero_parts(), image.colors(), Vec::new());
    for (name, band) in BANDS {
        let shades = parts.get(name).unwrap_or_default().iter().zip([255, 185, 120]);
        map.extend(
            shades
                .filter(|shade| colors.contains(shade.0))
                .map(|(&color, brightness)| (color, band, brightness)),
        );
    }
    Ok(image.to_bands(&map)?.0)
}
