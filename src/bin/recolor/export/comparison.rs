//! The picture of `export --picture`: the art, and beside it each look, above what that look changed.

use recolor_gl::{Color, Image};

use super::{NamedLook, recolored};
use crate::Result;
use crate::coloring::Frame;
use crate::picture::{self, Panel};

/// A pixel that moved this many steps of 255 in a channel is shown in full, and one that moved less, paler.
const PLAIN_CHANGE: u8 = 24;

pub(super) fn draw(frame: &Frame, looks: &[NamedLook]) -> Result<Image> {
    let count = looks.len();
    let limit = picture::MAX_VIEWS / 2;
    if count > limit {
        return Err(
            format!("a picture holds {limit} looks, not {count}; pick one with --look").into()
        );
    }
    let art = &frame.image;
    let visible = art.pixels().iter().filter(|pixel| pixel.a != 0).count();
    let mut panels = vec![Panel {
        title: "original".into(),
        caption: format!("{visible} pixels"),
        swatches: Vec::new(),
        views: vec![picture::view(art, |_| 1.0)?],
    }];
    for NamedLook { name, look } in looks {
        let new = recolored(frame, look)?;
        let step_at = |index: usize| largest_step(art.pixels()[index], new.pixels()[index]);
        let changed = (0..art.pixels().len()).filter(|&index| step_at(index) > 0).count();
        let emphasis =
            |index| f32::from(step_at(index).min(PLAIN_CHANGE)) / f32::from(PLAIN_CHANGE);
        // A pixel that the look hides is shown as it was, or that change could not be seen.
        let changes = Image::from_fn(art.width(), art.height(), |x, y| {
            let index = (y * art.width() + x) as usize;
            let pixel = new.pixels()[index];
            if pixel.a == 0 { art.pixels()[index] } else { pixel }
        })?;
        panels.push(Panel {
            title: (*name).into(),
            caption: format!("changed {}", picture::percent(changed as f32, visible as f32)),
            swatches: Vec::new(),
            views: vec![picture::view(&new, |_| 1.0)?, picture::view(&changes, emphasis)?],
        });
    }
    picture::lay_out(&panels)
}

fn largest_step(a: Color, b: Color) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b)).max(a.a.abs_diff(b.a))
}
