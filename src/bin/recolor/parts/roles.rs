//! Tells a repainted copy of an image from another frame of the same character.
//!
//! A copy has the image's size and silhouette. That settles nearly every case, but not art with an opaque
//! background, which has no silhouette, nor a copy in which a few pixels were added or erased. There the
//! test is whether a change of colors explains the difference: in a copy, the pixels of one color all turn
//! into much the same color, and in a frame they turn into whatever has moved there.

use std::path::Path;

use recolor_gl::{Color, Image};

/// The share of the visible pixels that a copy may have added.
const MAX_ADDED: f64 = 0.02;
/// The share of the squared difference that a change of colors may leave unexplained in a copy. Between
/// two images that have nothing in common it is a half, and between frames more.
const MAX_UNEXPLAINED: f64 = 0.3;
/// Colors that agree in this many high bits of each channel count as one.
const COLOR_BITS: u32 = 5;

#[derive(Clone, Copy)]
pub(super) enum Role {
    Frame,
    Copy,
}

/// The sums that give the variance of how the pixels of one color changed.
#[derive(Clone, Default)]
struct Changes {
    count: f64,
    sums: [f64; 4],
}

impl Role {
    pub fn guess(first: &Image, other: &Image) -> Self {
        if first.width() != other.width() || first.height() != other.height() {
            return Self::Frame;
        }
        let pairs = || first.pixels().iter().zip(other.pixels());
        let visible = first.pixels().iter().filter(|pixel| pixel.a != 0).count();
        let added = pairs().filter(|(old, new)| old.a == 0 && new.a != 0).count();
        let erased = pairs().filter(|(old, new)| old.a != 0 && new.a == 0).count();
        let has_silhouette = visible < first.pixels().len();
        if has_silhouette && added + erased == 0 {
            return Self::Copy;
        }
        let adds_little = added as f64 <= MAX_ADDED * visible as f64;
        if adds_little && is_change_of_colors(first, other) { Self::Copy } else { Self::Frame }
    }

    /// What to tell the user of a guess.
    pub fn explain(self, path: &Path) -> String {
        let path = path.display();
        match self {
            Self::Frame => {
                format!("took {path} for a frame; if it is a repainted copy, give it with --copy")
            }
            Self::Copy => {
                format!("took {path} for a repainted copy; if it is a frame, give it with --frame")
            }
        }
    }
}

fn is_change_of_colors(first: &Image, other: &Image) -> bool {
    let mut by_color = vec![Changes::default(); 1 << (3 * COLOR_BITS)];
    let mut squared_difference = 0.0;
    for (&old, &new) in first.pixels().iter().zip(other.pixels()) {
        let before = premultiplied(old);
        let after = premultiplied(new);
        let change: [f64; 4] = std::array::from_fn(|channel| after[channel] - before[channel]);
        squared_difference += squared_length(change);
        // No change of colors makes a transparent pixel show.
        if old.a != 0 {
            let changes = &mut by_color[bin_of(old)];
            changes.count += 1.0;
            changes.sums = std::array::from_fn(|channel| changes.sums[channel] + change[channel]);
        }
    }
    // The best change of colors moves each color by its mean change, and so explains this much.
    let seen = by_color.iter().filter(|changes| changes.count > 0.0);
    let explained: f64 = seen.map(|changes| squared_length(changes.sums) / changes.count).sum();
    squared_difference - explained <= MAX_UNEXPLAINED * squared_difference
}

fn bin_of(color: Color) -> usize {
    let [r, g, b] =
        [color.r, color.g, color.b].map(|channel| usize::from(channel >> (8 - COLOR_BITS)));
    (r << (2 * COLOR_BITS)) | (g << COLOR_BITS) | b
}

fn premultiplied(color: Color) -> [f64; 4] {
    [color.r, color.g, color.b, 255].map(|channel| f64::from(channel) * f64::from(color.a) / 255.0)
}

fn squared_length(vector: [f64; 4]) -> f64 {
    vector.iter().map(|component| component * component).sum()
}
