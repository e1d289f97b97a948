//! Grass, streets, trees and lanterns.

use fastrand::Rng;
use glam::{Vec2, vec2};
use recolor_gl::{Batch, Color, Image, Mode, Sheet, Sprite, Store, files};

use crate::common::{Result, art};

pub const SIZE: Vec2 = vec2(2560.0, 1440.0);
const TILE: u32 = 32;

pub struct Ground {
    tiles: Vec<Sprite>,
    props: Vec<Sprite>,
    glows: Vec<Sprite>,
}

impl Ground {
    pub fn new(store: &mut Store) -> Result<Self> {
        let mut load = |name, width, height| {
            store.add_sheet(files::load_sheet(art::path(name))?.grid(width, height)?)
        };
        let (tiles, props) = (load("ground.png", TILE, TILE)?, load("props.png", 48, 64)?);
        let fading = |x: u32, y: u32| {
            (1.0 - (x as f32 - 31.5).hypot(y as f32 - 31.5) / 32.0).max(0.0).powi(2)
        };
        let glow =
            Image::from_fn(64, 64, |x, y| Color::WHITE.with_alpha((fading(x, y) * 170.0) as u8))?;
        let glow = Sprite::new(store.add_sheet(Sheet::new(glow, Mode::Indexed)?)?.frame(0))
            .origin([32.0; 2]);

        let (mut ground, mut rng) =
            (Self { tiles: Vec::new(), props: Vec::new(), glows: Vec::new() }, Rng::with_seed(2));
        for (line, column) in (0..SIZE.y as u32 / TILE)
            .flat_map(|line| (0..SIZE.x as u32 / TILE).map(move |column| (line, column)))
        {
            let ([x, y], is_street) = (
                [column, line].map(|cell| (cell * TILE) as f32),
                line % 10 / 2 == 1 || column % 14 / 2 == 5,
            );
            ground.tiles.push(
                Sprite::new(tiles.frame(if is_street { rng.usize(4..6) } else { rng.usize(..4) }))
                    .at([x, y]),
            );
            let prop = |frame| {
                Sprite::new(props.frame(frame)).origin([24.0, 62.0]).at([x + 16.0, y + 28.0])
            };
            if !is_street && line % 10 == 1 && column % 7 == 2 {
                ground.props.push(prop(1));
                ground.glows.push(glow.at([x + 16.0, y - 14.0]).scale([3.2; 2]).additive(true));
            } else if !is_street && (5..10).contains(&(line % 10)) && rng.u8(..16) == 0 {
                ground.props.push(prop(0));
            }
        }
        Ok(ground)
    }

    pub fn queue_tiles(&self, batch: &mut Batch, daylight: Color) {
        batch.extend(self.tiles.iter().map(|tile| tile.tint(daylight)));
    }

    /// What stands among the crowd, from back to front.
    pub fn props(&self) -> &[Sprite] {
        &self.props
    }

    pub fn queue_glow(&self, batch: &mut Batch, light: Color) {
        batch.extend(self.glows.iter().filter(|_| light.a > 0).map(|glow| glow.tint(light)));
    }
}
