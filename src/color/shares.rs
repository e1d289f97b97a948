//! How an entry of soft art follows the main colors that it is mixed from.

use super::{Color, Swatch};

/// Up to three main colors by key, each with its share in 65,535ths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shares([(u8, u16); 3]);

impl Shares {
    pub fn new(shares: [(u8, f32); 3]) -> Self {
        Self(
            shares
                .map(|(key, share)| (key, (share * 65_535.0 + 0.5) as u16))
                .map(|(key, share)| (if share == 0 { 0 } else { key }, share)),
        )
    }

    pub fn list(self) -> [(usize, f32); 3] {
        self.0.map(|(key, share)| (key.into(), f32::from(share) / 65_535.0))
    }

    /// What the entry whose own color is `own` is drawn as, when the main colors are drawn as `entries`.
    pub fn follow(self, own: Color, swatches: &[Swatch], entries: &[Color]) -> Color {
        let (mut color, mut hidden) = (own.to_unit(), 0.0);
        for (key, share) in self.list().into_iter().filter(|share| share.1 > 0.0) {
            let (old, new) = (swatches[key].color.to_unit(), entries[key].to_unit());
            // Premultiplied, so that hiding one side of an edge leaves the other's color.
            (0..3).for_each(|i| color[i] += share * (new[i] * new[3] - old[i]));
            hidden += share * (1.0 - new[3]);
        }
        let alpha = (1.0 - hidden).max(1e-3);
        Color::from_unit([color[0] / alpha, color[1] / alpha, color[2] / alpha, alpha])
    }
}
