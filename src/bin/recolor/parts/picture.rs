//! The picture of `parts --picture`: for each part its name, its shades, and the art with all else faded.

use recolor_gl::{Image, Parts, Sheet};

use crate::Result;
use crate::picture::{self, Panel};

/// `sheets` are those of `frames`. A part is shown on the first frame that has any of it.
pub(super) fn draw(parts: &Parts, frames: &[Image], sheets: &[Sheet]) -> Result<Image> {
    let count = parts.named().count();
    if !(1..=picture::MAX_VIEWS).contains(&count) {
        let limit = picture::MAX_VIEWS;
        return Err(format!("a picture shows 1 to {limit} parts, and there are {count}").into());
    }
    let mut panels = Vec::new();
    for (name, part) in parts.named() {
        let mut panel = Panel {
            title: name.into(),
            caption: "none".into(),
            swatches: part.shades().into(),
            views: Vec::new(),
        };
        for (frame, sheet) in frames.iter().zip(sheets) {
            let Ok(info) = sheet.part_info(parts, name) else { continue };
            if info.area == 0.0 {
                continue;
            }
            let visible = frame.pixels().iter().filter(|pixel| pixel.a != 0).count();
            let texels = sheet.keyed_image().pixels();
            // An indexed texel has its key in red.
            let share_at = |index: usize| info.shares[usize::from(texels[index].r)];
            panel.caption = picture::percent(info.area, visible as f32);
            panel.views.push(picture::view(frame, share_at)?);
            break;
        }
        panels.push(panel);
    }
    picture::lay_out(&panels)
}
