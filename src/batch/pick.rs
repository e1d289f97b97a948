//! Finds the sprite under a point, without GL.

use super::quad::turn;
use super::{Batch, Sprite};
use crate::store::Store;

/// What [`Batch::pick`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pick {
    /// The sprite's position in the batch.
    pub index: usize,
    /// The pixel's key. `None` in plain mode, and for a host's texture.
    pub key: Option<u8>,
}

impl Batch {
    /// The topmost sprite with a visible pixel under a point of the world. A color that its row hides is
    /// not visible, and all of a host's texture is. Snapping, which moves a sprite by less than a pixel,
    /// is not taken into account.
    pub fn pick(&self, store: &Store, point: impl Into<[f32; 2]>) -> Option<Pick> {
        let point = point.into();
        let hit = |(index, sprite)| key_under(sprite, store, point).map(|key| Pick { index, key });
        self.sprites.iter().enumerate().rev().find_map(hit)
    }
}

/// `None` where the sprite shows nothing.
fn key_under(sprite: &Sprite, store: &Store, [x, y]: [f32; 2]) -> Option<Option<u8>> {
    let sheet = store.stored_sheet(sprite.frame.sheet).ok()?;
    let size = sheet.frames.get(sprite.frame.index())?.size;
    let ([sin, cos], x, y) =
        (turn(sprite.rotation), x - sprite.position[0], y - sprite.position[1]);
    let texel = |axis: usize, offset: f32| {
        let (start, length) =
            sprite.get_crop().map_or((0, u32::MAX), |crop| (crop[axis], crop[axis + 2]));
        let (length, along) = (
            (size[axis] - start as f32).min(length as f32),
            offset / sprite.scale[axis] + sprite.origin[axis],
        );
        let along = if sprite.flips[axis] { length - along } else { along };
        (sprite.scale[axis].is_finite() && (0.0..length).contains(&along))
            .then(|| start + along as u32)
    };
    let (x, y) = (texel(0, x * cos + y * sin)?, texel(1, y * cos - x * sin)?);
    let look = sprite.row.map(|row| store.look(row)).transpose().ok()?;
    if sprite.tint.a == 0
        || !sprite.z.is_finite()
        || look.is_some_and(|look| sheet.check_look(look).is_err())
    {
        return None;
    }
    let Some(art) = &sheet.art else { return Some(None) };
    let (rules, texel) = (
        sheet.mode.rules(),
        art.frames()[sprite.frame.index()].shown_pixel(art.keyed_image(), x, y)?,
    );
    let entry =
        look.map_or(crate::Color::WHITE, |look| look.entries()[usize::from(rules.key_of(texel))]);
    (rules.recolor(texel, entry).a != 0).then(|| rules.visible_key(texel))
}
