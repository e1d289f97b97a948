//! A look from the art and a repainted copy of it.

use std::collections::HashMap;

use super::{Region, Sheet};
use crate::color::{Color, KEYS};
use crate::error::{Error, Result, invalid};
use crate::image::Image;
use crate::look::Look;

impl Sheet {
    /// The look that makes this art into `repainted`, which is a copy of the whole image, or of the
    /// frame with the number `frame`. Also how many pixels it then gets wrong: where the copy turns one
    /// color into several, the most common wins.
    ///
    /// # Errors
    /// If the copy is of another size, there is no such frame, or the mode is alpha-band or plain.
    pub fn look_from_example(
        &self,
        repainted: &Image,
        frame: Option<usize>,
    ) -> Result<(Look, usize)> {
        let (mode, rules, count) = (self.mode, self.mode.rules(), self.frames.len());
        if rules.has_bands || !rules.reads_row() {
            return Err(Error::WrongMode {
                mode,
                reason: "cannot follow an example; use indexed mode",
            });
        }
        let whole = Region::new(0, 0, self.keyed.width(), self.keyed.height());
        let find =
            |index| self.frames.get(index).ok_or(Error::OutOfRange { kind: "frame", index, count });
        let region = frame.map_or(Ok(&whole), find)?;
        let ([width, height], other) = (region.size, [repainted.width(), repainted.height()]);
        if region.size != other {
            return Err(invalid!(
                "the repainted copy is {}x{} and the art is {width}x{height}",
                other[0],
                other[1]
            ));
        }
        let texels = (0..height)
            .flat_map(|y| (0..width).map(move |x| region.shown_pixel(&self.keyed, x, y)));
        let pairs = || {
            texels.clone().map(Option::unwrap_or_default).zip(repainted.pixels().iter().copied())
        };

        let mut votes = HashMap::new();
        for (texel, wanted) in pairs().filter(|pair| pair.0.a != 0) {
            let entry = if wanted.a == 0 { Color::TRANSPARENT } else { wanted.opaque() };
            *votes.entry((rules.key_of(texel), entry)).or_insert(0u64) += u64::from(texel.a);
        }
        let mut winners = [None; KEYS];
        for ((key, entry), count) in votes {
            winners[usize::from(key)] = winners[usize::from(key)].max(Some((count, entry)));
        }
        let (mut look, swatches) = (self.look(), self.palette().swatches());
        // Main colors first, since setting one moves the entries that are mixed from it.
        let mut keys: Vec<_> = (0..=255).collect();
        keys.sort_by_key(|&key| {
            swatches.get(usize::from(key)).is_some_and(|swatch| swatch.shares.is_some())
        });
        keys.into_iter().for_each(|key| {
            winners[usize::from(key)].into_iter().for_each(|winner| look.set_entry(key, winner.1))
        });

        let entries = look.entries();
        let is_wrong = |&(texel, wanted): &(Color, Color)| {
            let found = rules.recolor(texel, entries[usize::from(rules.key_of(texel))]);
            found != wanted && (found.a, wanted.a) != (0, 0)
        };
        Ok((look, pairs().filter(is_wrong).count()))
    }
}
