//! Sprites, and the draw lists made from them. No GL here.
//!
//! Pushing a sprite only copies it. Looking its frame up then would need the store, and would go wrong
//! when a sheet is packed anew before the draw. So a renderer *compiles* a batch when it draws it:
//!
//! 1. `resolve.rs` follows each sprite's handles to its texels and its line of the atlas, or to the reason
//!    that it is left out.
//! 2. `vertices.rs` writes its four vertices, with the geometry of `quad.rs`.
//! 3. `draw_list.rs` gathers the sprites into runs that share a texture. The renderer turns those into
//!    commands.
//!
//! Sprite `i` is always quad `i`, with no area if it draws nothing. So a range of sprites is a range of
//! indices, and one sprite that is left out moves no other.
//!
//! # What makes a draw list stale
//!
//! The renderer keeps a batch's list and vertices, and compiles it again only for these reasons, which
//! `staleness.rs` tests in this order:
//!
//! | Reason | Is found by |
//! |---|---|
//! | It is drawn from another store. | the store's id |
//! | The batch was edited. | its [`Version`] |
//! | The pass needs other vertices: it filters, or its camera is rotated. | comparing the two [`View`]s |
//! | A row was checked against a sheet of another palette, and some palette has changed. | `palette_stamp` |
//! | A sheet that it names was replaced, removed or packed anew. | that sheet's stamp |
//! | A row that it names was removed or given another kind of look, or a default row moved. | that row's stamp |
//!
//! The last two take a look at every sprite, but only after some sheet or row of the store has changed so.
//! New colors in a row, a flash, a growing atlas or page, and a camera that pans are not reasons: vertices
//! hold lines and texels, and the shader is told the rest. The `store` module says what each stamp means.

mod draw_list;
mod identity;
#[cfg(feature = "mesh")]
mod object;
mod pick;
mod quad;
mod resolve;
mod sprite;
mod staleness;
mod vertices;
mod view;

pub(crate) use draw_list::{DrawList, Inputs, Run, Update};
pub(crate) use identity::{BatchId, DropFlag, Identity};
#[cfg(feature = "mesh")]
pub use object::Object;
pub use pick::Pick;
pub use sprite::Sprite;
pub(crate) use vertices::{
    Anchor, Effects, Footprint, Lookup, Streams, TexelBox, VERTEX_NUMBERS, Vertex,
};
pub(crate) use view::{Filtering, View};

/// Changes whenever a batch's sprites may have.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    edits: u64,
    len: usize,
}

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
    pub(crate) identity: Identity,
    /// Counts the edits other than pushes. Those show in the length, which keeps a push cheap.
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

    fn version(&self) -> Version {
        Version { edits: self.edits, len: self.len() }
    }
}

/// The copy is a batch of its own, whose vertices a renderer sends and keeps apart.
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
