//! What a draw is a list of: sprites, or objects.

use recolor_gl::mesh::Object;
use recolor_gl::{Color, RowId, Sprite};

use crate::arguments::{check_flags, check_reserved, color, recolor_color};
use crate::handles::{Table, recolor_mesh, recolor_row, recolor_sheet};
use crate::sheet::recolor_rect;
use crate::status::Result;
use {recolor_object_flags::*, recolor_sprite_flags::*};

#[repr(C)]
pub enum recolor_sprite_flags {
    /// These two mirror the picture within its frame.
    RECOLOR_SPRITE_FLIP_X = 1,
    RECOLOR_SPRITE_FLIP_Y = 2,
    /// Moves its corners to the target's pixels.
    RECOLOR_SPRITE_SNAP = 4,
    /// Adds its light to what is under it, within the same draw call.
    RECOLOR_SPRITE_ADDITIVE = 8,
    /// A scale or tint of 0 means just that, and draws nothing. Set it if you animate them down to 0.
    RECOLOR_SPRITE_TRUE_ZEROS = 16,
}

/// A frame, placed and colored. It needs only a sheet.
#[repr(C)]
pub struct recolor_sprite {
    sheet: recolor_sheet,
    frame: u32,
    /// 0 is the art's own colors.
    row: recolor_row,
    /// recolor_sprite_flags.
    flags: u32,
    /// Where the origin goes.
    x: f32,
    y: f32,
    /// The point that is placed, scaled and turned about, in texels from the frame's top left.
    origin_x: f32,
    origin_y: f32,
    /// 0 is 1, for each alone. A negative scale mirrors about the origin.
    scale_x: f32,
    scale_y: f32,
    /// In radians, clockwise where y points down.
    rotation: f32,
    /// The depth that a pass can test, from 0 to 1 in 2D. It never changes the order.
    z: f32,
    /// Multiplies the result, and its alpha fades the sprite. 0 is white.
    tint: recolor_color,
    /// Mixed in by its alpha, up to a silhouette.
    flash: recolor_color,
    /// Shows only this part of the frame, unless all four are 0.
    crop: recolor_rect,
    reserved: [u64; 2],
}

#[repr(C)]
pub enum recolor_object_flags {
    /// A tint of 0 is black, and a matrix of zeros draws nothing.
    RECOLOR_OBJECT_TRUE_ZEROS = 1,
}

/// A mesh, placed and colored. It needs only a mesh.
#[repr(C)]
pub struct recolor_object {
    mesh: recolor_mesh,
    /// 0 is the mesh's own colors.
    row: recolor_row,
    /// recolor_object_flags.
    flags: u32,
    /// From the mesh to the world, column by column. All zeros leave it where it is.
    matrix: [f32; 16],
    /// As for a sprite, but meshes are opaque.
    tint: recolor_color,
    flash: recolor_color,
    reserved: [u64; 2],
}

#[inline]
fn optional_row(row: recolor_row, table: &Table) -> Result<Option<RowId>> {
    (row != 0).then(|| table.row_id(row)).transpose()
}

#[inline]
fn tint(tint: recolor_color, has_true_zeros: bool) -> Color {
    if tint == 0 && !has_true_zeros { Color::WHITE } else { color(tint) }
}

impl recolor_sprite {
    #[inline(always)]
    pub fn resolve(&self, table: &Table) -> Result<Sprite> {
        check_reserved(&self.reserved, "recolor_sprite")?;
        check_flags(self.flags, RECOLOR_SPRITE_TRUE_ZEROS as u32, "recolor_sprite_flags")?;
        let has = |flag| self.flags & flag as u32 != 0;
        let has_true_zeros = has(RECOLOR_SPRITE_TRUE_ZEROS);
        let scale = |scale| if scale == 0.0 && !has_true_zeros { 1.0 } else { scale };
        let sprite = Sprite::new(table.sheet_id(self.sheet)?.frame(self.frame as usize))
            .row(optional_row(self.row, table)?)
            .at([self.x, self.y])
            .origin([self.origin_x, self.origin_y])
            .scale([self.scale_x, self.scale_y].map(scale))
            .rotation(self.rotation)
            .z(self.z)
            .tint(tint(self.tint, has_true_zeros))
            .flash(color(self.flash))
            .flip_x(has(RECOLOR_SPRITE_FLIP_X))
            .flip_y(has(RECOLOR_SPRITE_FLIP_Y))
            .snap(has(RECOLOR_SPRITE_SNAP))
            .additive(has(RECOLOR_SPRITE_ADDITIVE));
        Ok(match self.crop.unsigned("a crop")? {
            [0, 0, 0, 0] => sprite,
            crop => sprite.crop(crop),
        })
    }
}

impl recolor_object {
    pub fn resolve(&self, table: &Table) -> Result<Object> {
        check_reserved(&self.reserved, "recolor_object")?;
        check_flags(self.flags, RECOLOR_OBJECT_TRUE_ZEROS as u32, "recolor_object_flags")?;
        let has_true_zeros = self.flags & RECOLOR_OBJECT_TRUE_ZEROS as u32 != 0;
        let object = Object::new(table.mesh_id(self.mesh)?)
            .row(optional_row(self.row, table)?)
            .tint(tint(self.tint, has_true_zeros))
            .flash(color(self.flash));
        Ok(if self.matrix == [0.0; 16] && !has_true_zeros {
            object
        } else {
            object.matrix(self.matrix)
        })
    }
}
