//! Sprites, and the draw lists made from them. No GL here.

mod compile;
mod draw_list;
#[cfg(feature = "mesh")]
mod object;
mod pick;
mod quad;
mod sprite;

use std::sync::{Arc, Weak};

#[cfg(feature = "mesh")]
pub use object::Object;
pub use pick::Pick;
pub use sprite::Sprite;
pub(crate) use {
    draw_list::{DrawList, Filtering, Run, Streams, View},
    quad::{Anchor, Effects, FilterBounds, VERTEX_NUMBERS, Vertex},
};

/// Sprites in drawing order.
///
/// Keep a batch and [`clear`](Self::clear) it each frame, so that its memory is reused. One that has
/// not changed is drawn again without sending its vertices.
///
/// ```
/// # use recolor_gl::*;
/// # let art = Sheet::new(Image::from_fn(16, 16, |_, _| Color::WHITE)?, Mode::Indexed)?;
/// # let hero = Store::new().add_sheet(art)?;
/// let mut batch = Batch::new();
/// batch.extend([30.0, 10.0].map(|y| Sprite::new(hero.frame(0)).at([0.0, y])));
/// batch.sprites_mut().sort_unstable_by(|a, b| a.position()[1].total_cmp(&b.position()[1]));
/// assert_eq!(batch.sprites()[0].position(), [0.0, 10.0]);
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Batch {
    sprites: Vec<Sprite>,
    /// Renderers hold this weakly, to know the batch again and to learn when it is gone.
    identity: Arc<()>,
    /// Counts the edits other than pushes, which show in the length.
    edits: u64,
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a sprite, to be drawn over the earlier ones.
    #[inline]
    pub fn push(&mut self, sprite: Sprite) {
        self.sprites.push(sprite);
    }

    /// Removes all sprites, and keeps the memory.
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.edits += 1;
    }

    /// How many sprites there are.
    pub fn len(&self) -> usize {
        self.sprites.len()
    }

    /// Whether there are no sprites.
    pub fn is_empty(&self) -> bool {
        self.sprites.is_empty()
    }

    /// The sprites, in drawing order.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }

    /// The sprites, to sort or edit. The batch then counts as changed.
    pub fn sprites_mut(&mut self) -> &mut [Sprite] {
        self.edits += 1;
        &mut self.sprites
    }

    pub(crate) fn identity(&self) -> Weak<()> {
        Arc::downgrade(&self.identity)
    }
}

impl Clone for Batch {
    fn clone(&self) -> Self {
        self.sprites.iter().copied().collect()
    }
}

impl Extend<Sprite> for Batch {
    fn extend<I: IntoIterator<Item = Sprite>>(&mut self, sprites: I) {
        self.sprites.extend(sprites);
    }
}

impl FromIterator<Sprite> for Batch {
    fn from_iter<I: IntoIterator<Item = Sprite>>(sprites: I) -> Self {
        Self { sprites: sprites.into_iter().collect(), ..Self::default() }
    }
}
