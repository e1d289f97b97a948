//! One frame, placed and colored.

use crate::color::Color;
use crate::store::{Frame, RowId};

/// A frame with a place, a row and effects. With a transform that is not finite, or of zero size,
/// it draws nothing.
///
/// ```
/// # use recolor_gl::*;
/// # let art = Sheet::new(Image::from_fn(16, 16, |_, _| Color::WHITE)?, Mode::Indexed)?;
/// # let mut store = Store::new();
/// # let knight = store.add_row(art.look())?;
/// # let hero = store.add_sheet(art)?;
/// let standing = Sprite::new(hero.frame(0)).origin([8.0, 16.0]).scale([2.0, 2.0]).row(knight);
/// let ghost = standing.at([40.0, 25.0]).flip_x(true).tint(Color::WHITE.with_alpha(128));
/// assert_eq!(ghost.position(), [40.0, 25.0]);
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "a sprite is only drawn once it is pushed to a batch"]
pub struct Sprite {
    pub(super) frame: Frame,
    pub(super) row: Option<RowId>,
    pub(super) position: [f32; 2],
    pub(super) origin: [f32; 2],
    pub(super) scale: [f32; 2],
    pub(super) rotation: f32,
    pub(super) z: f32,
    pub(super) tint: Color,
    pub(super) flash: Color,
    /// X, y, width and height, if `is_cropped`.
    pub(super) crop: [u16; 4],
    /// Along x and y.
    pub(super) flips: [bool; 2],
    pub(super) is_cropped: bool,
    pub(super) snap: bool,
    pub(super) additive: bool,
}

impl Sprite {
    /// The frame in its own colors, with its top left at 0, 0 and one unit to a texel.
    #[inline]
    pub fn new(frame: Frame) -> Self {
        Self {
            frame,
            row: None,
            position: [0.0; 2],
            origin: [0.0; 2],
            scale: [1.0; 2],
            rotation: 0.0,
            z: 0.0,
            tint: Color::WHITE,
            flash: Color::TRANSPARENT,
            crop: [0; 4],
            flips: [false; 2],
            is_cropped: false,
            snap: false,
            additive: false,
        }
    }

    /// Shows another frame with everything else the same: a weapon over its holder.
    #[inline]
    pub fn frame(self, frame: Frame) -> Self {
        Self { frame, ..self }
    }

    /// Takes its colors from a row. `None` is the art's own colors.
    #[inline]
    pub fn row(self, row: impl Into<Option<RowId>>) -> Self {
        Self { row: row.into(), ..self }
    }

    /// Puts the origin here.
    #[inline]
    pub fn at(self, position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The point that is placed, scaled and rotated about, in texels from the frame's top left.
    #[inline]
    pub fn origin(self, origin: impl Into<[f32; 2]>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// How many units of the world a texel covers. A negative scale mirrors about the origin.
    #[inline]
    pub fn scale(self, scale: impl Into<[f32; 2]>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Rotates about the origin, clockwise where y points down.
    #[inline]
    pub fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// Mirrors the picture left to right, within the frame's rectangle.
    #[inline]
    pub fn flip_x(self, flip: bool) -> Self {
        Self { flips: [flip, self.flips[1]], ..self }
    }

    /// Mirrors the picture top to bottom, within the frame's rectangle.
    #[inline]
    pub fn flip_y(self, flip: bool) -> Self {
        Self { flips: [self.flips[0], flip], ..self }
    }

    /// The depth that [`Pass::depth`](crate::Pass::depth) tests. It never changes the drawing order.
    #[inline]
    pub fn z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// Multiplies the recolored result. Its alpha fades the sprite.
    #[inline]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Mixes in a flat color by its alpha, up to a silhouette. It uploads nothing and works in any mode.
    #[inline]
    pub fn flash(self, flash: Color) -> Self {
        Self { flash, ..self }
    }

    /// Shows only `[x, y, width, height]` of the frame, as if that were the whole frame.
    #[inline]
    pub fn crop(self, rect: [u32; 4]) -> Self {
        let crop = rect.map(|texels| texels.try_into().unwrap_or(u16::MAX));
        Self { crop, is_cropped: true, ..self }
    }

    /// Moves the picture's corners to the target's nearest pixel corners, whatever the pass's zoom.
    /// A sprite that is rotated by other than quarter turns keeps its shape, and its origin snaps instead.
    /// Under a camera that is rotated so, only such sprites snap, since tiles would come apart.
    #[inline]
    pub fn snap(self, snap: bool) -> Self {
        Self { snap, ..self }
    }

    /// Adds its light to what is under it instead of covering that, within the same draw call.
    #[inline]
    pub fn additive(self, additive: bool) -> Self {
        Self { additive, ..self }
    }

    /// Where the origin is, as sorting by y needs.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// What [`frame`](Self::frame) set.
    #[inline]
    pub fn get_frame(&self) -> Frame {
        self.frame
    }

    /// What [`row`](Self::row) set.
    #[inline]
    pub fn get_row(&self) -> Option<RowId> {
        self.row
    }

    /// What [`origin`](Self::origin) set.
    #[inline]
    pub fn get_origin(&self) -> [f32; 2] {
        self.origin
    }

    /// What [`scale`](Self::scale) set.
    #[inline]
    pub fn get_scale(&self) -> [f32; 2] {
        self.scale
    }

    /// What [`rotation`](Self::rotation) set.
    #[inline]
    pub fn get_rotation(&self) -> f32 {
        self.rotation
    }

    /// What [`flip_x`](Self::flip_x) set.
    #[inline]
    pub fn get_flip_x(&self) -> bool {
        self.flips[0]
    }

    /// What [`flip_y`](Self::flip_y) set.
    #[inline]
    pub fn get_flip_y(&self) -> bool {
        self.flips[1]
    }

    /// What [`z`](Self::z) set.
    #[inline]
    pub fn get_z(&self) -> f32 {
        self.z
    }

    /// What [`tint`](Self::tint) set.
    #[inline]
    pub fn get_tint(&self) -> Color {
        self.tint
    }

    /// What [`flash`](Self::flash) set.
    #[inline]
    pub fn get_flash(&self) -> Color {
        self.flash
    }

    /// What [`crop`](Self::crop) set.
    #[inline]
    pub fn get_crop(&self) -> Option<[u32; 4]> {
        self.is_cropped.then(|| self.crop.map(u32::from))
    }

    /// What [`snap`](Self::snap) set.
    #[inline]
    pub fn get_snap(&self) -> bool {
        self.snap
    }

    /// What [`additive`](Self::additive) set.
    #[inline]
    pub fn get_additive(&self) -> bool {
        self.additive
    }

    #[inline(always)]
    pub(super) fn has_effects(&self) -> bool {
        // As an array, the four channels are compared at once.
        let is_tinted = <[u8; 4]>::from(self.tint) != [255; 4];
        is_tinted || self.flash.a != 0 || self.additive
    }
}
