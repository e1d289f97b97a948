//! Text and boxes as plain sprites, so that they share the scene's draw call.

use recolor_gl::{Batch, Color, Image, Mode, Sheet, SheetId, Sprite, Store};

use super::{Result, art};

pub const INK: Color = Color::hex(0xf0ece4);
pub const DIM: Color = Color::hex(0xa39cb8);
pub const PANEL: Color = Color::hex(0x1a1426);

pub struct Pen {
    font: SheetId,
    white: SheetId,
}

impl Pen {
    /// The width of a letter.
    pub const STEP: f32 = 12.0;

    pub fn new(store: &mut Store) -> Result<Self> {
        let font =
            store.add_sheet(Sheet::new(art::image("font.png")?, Mode::Plain)?.grid(6, 10)?)?;
        let white = store.add_sheet(Sheet::new(Image::new(1, 1, [255; 4])?, Mode::Plain)?)?;
        Ok(Self { font, white })
    }

    pub fn write(&self, batch: &mut Batch, [x, y]: [f32; 2], color: Color, text: &str) {
        for (column, letter) in text.chars().enumerate() {
            let glyph = if (' '..='~').contains(&letter) { letter } else { '?' } as usize - 32;
            let sprite = Sprite::new(self.font.frame(glyph)).scale([2.0; 2]).tint(color);
            batch.push(sprite.at([x + column as f32 * Self::STEP, y]).snap(true));
        }
    }

    pub fn center(&self, batch: &mut Batch, [x, y]: [f32; 2], color: Color, text: &str) {
        self.write(batch, [x - text.chars().count() as f32 * Self::STEP / 2.0, y], color, text);
    }

    pub fn fill(&self, batch: &mut Batch, [x, y, width, height]: [f32; 4], color: Color) {
        batch.push(Sprite::new(self.white.frame(0)).at([x, y]).scale([width, height]).tint(color));
    }
}
