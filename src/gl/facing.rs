//! Tells GL which side of a mesh's triangles is their front, and whether to draw their backs.
//!
//! GL goes by which way a triangle runs on the screen. A mirror in an object's matrix turns that around,
//! and so do a left-handed camera and a flipped target. All are read off the matrices here, so that a
//! user has nothing to set.

use glam::{Mat3, Mat4};

use super::guard::Guard;
use super::pass::Depth;
use super::state::State;
use crate::mesh::Sides;

/// What a draw does with the two sides of its triangles.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Facing {
    culls_backs: bool,
    fronts_run_clockwise: bool,
}

impl Facing {
    /// As GL starts out.
    const PLAIN: Self = Self { culls_backs: false, fronts_run_clockwise: false };

    /// `None` where both sides are drawn alike, which needs only that culling is off.
    pub fn new(sides: Sides, is_lit: bool, is_mirrored: bool) -> Option<Self> {
        let facing = Self { culls_backs: sides == Sides::Front, fronts_run_clockwise: is_mirrored };
        tells_sides_apart(sides, is_lit).then_some(facing)
    }

    /// `None` goes back to how GL starts out, which a host whose state is not restored may count on.
    pub fn change(guard: &mut Guard, from: Option<Self>, to: Option<Self>) {
        if to != from {
            to.unwrap_or(Self::PLAIN).set(guard);
        }
    }

    fn set(self, guard: &mut Guard) {
        guard.set(State::Enabled(glow::CULL_FACE, self.culls_backs));
        guard.set(State::FrontFace(if self.fronts_run_clockwise { glow::CW } else { glow::CCW }));
        if self.culls_backs {
            guard.set(State::CullFace(glow::BACK));
        }
    }
}

pub(super) fn tells_sides_apart(sides: Sides, is_lit: bool) -> bool {
    sides == Sides::Front || (sides == Sides::Both && is_lit)
}

pub(super) fn mirrors(model: Mat4) -> bool {
    Mat3::from_mat4(model).determinant() < 0.0
}

/// Whether a triangle that faces the camera runs clockwise on the screen.
pub(super) fn camera_mirrors(world_to_clip: Mat4, depth: Depth, flips_y: bool) -> bool {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row).truncate().as_dvec3());
    // In perspective, what is farther has a greater w. Without it, the depth test says what is farther.
    let toward_far = match depth {
        _ if w != glam::DVec3::ZERO => w,
        Depth::Reversed => -z,
        _ => z,
    };
    let handedness = x.cross(y).dot(toward_far);
    // A camera that flattens all depth is taken to be right-handed.
    if handedness == 0.0 { flips_y } else { handedness > 0.0 }
}
