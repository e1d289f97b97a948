//! A look as a list of *art color -> new color*, for saving and for swap tables.

use std::collections::HashMap;

use super::Look;
use crate::color::{Color, KEYS, Naming};
use crate::error::Result;
use crate::image::Image;

impl Look {
    /// The edits as *art color -> entry*. Keys change when the art does and these do not, so this is
    /// what a game saves.
    ///
    /// A color that a paletted file lists twice, or that lies under two parts of a mask, appears once
    /// for each of its entries. Soft art lists its main colors only. Looks that know
    /// no art name a key by the plainest pixel that has it: a gray, a red, or white at a band's alpha.
    pub fn edits(&self) -> Vec<(Color, Color)> {
        let look = self.caught_up();
        let (entries, art) = (look.entries, look.named_keys());
        let is_edited = |&&(color, key): &&(Color, usize)| entries[key] != self.unedited(color);
        let edited: std::collections::HashSet<_> =
            art.iter().filter(is_edited).map(|a| a.0).collect();
        let listed = art.iter().filter(|(color, _)| edited.contains(color));
        listed.map(|&(color, key)| (color, entries[key])).collect()
    }

    /// Applies saved [`edits`](Self::edits), and returns those that no longer match: the art has lost
    /// the color, or in red-key mode the edit would now change another color too.
    #[must_use = "the edits that no longer match are returned"]
    pub fn apply_edits(&mut self, edits: &[(Color, Color)]) -> Vec<(Color, Color)> {
        self.catch_up();
        let mut keys_by_color: HashMap<Color, Vec<usize>> = HashMap::new();
        let mut shared_keys = [false; KEYS];
        let wanted: HashMap<_, _> = edits.iter().map(|&(from, to)| (from.opaque(), to)).collect();
        let mut first_wish = [None; KEYS];
        for (color, key) in self.named_keys() {
            keys_by_color.entry(color).or_default().push(key);
            let wish = wanted.get(&color);
            shared_keys[key] |= *first_wish[key].get_or_insert(wish) != wish;
        }
        let (mut entries, mut unmatched) = (self.entries, Vec::new());
        for &(from, to) in edits {
            let name = match (self.rules.naming, &self.palette) {
                (Naming::ByKey, None) => self.rules.pixel_with(self.rules.key_of(from)),
                _ if self.rules.has_bands => from,
                _ => from.opaque(),
            };
            match keys_by_color.get_mut(&name) {
                Some(keys) if !shared_keys[keys[0]] || self.entries[keys[0]] == to => {
                    keys.iter().for_each(|&key| entries[key] = to);
                    // The color's next edit is for its next entry.
                    if keys.len() > 1 {
                        keys.remove(0);
                    }
                }
                _ => unmatched.push((from, to)),
            }
        }
        self.commit(entries);
        unmatched
    }

    /// One look for each variant in a swap table: an image with the art's colors in its first row,
    /// and a variant in each further row. Transparent cells change nothing, and a color that this art
    /// lacks is skipped.
    ///
    /// # Errors
    /// If the table has one row only, or the art has none of its colors, or as [`swap`](Self::swap).
    pub fn variants(&self, table: &Image) -> Result<Vec<Self>> {
        if table.height() < 2 {
            let needed = "the art's colors in its first row and a variant in each further row";
            return Err(crate::error::invalid!("the swap table has one row; it needs {needed}"));
        }
        let source = self.caught_up();
        source.check_has_any(table.line(0).iter().copied().filter(|from| from.a != 0))?;
        let variant = |y| {
            let mut look = source.clone();
            let cells = table.line(0).iter().zip(table.line(y));
            for (&from, &to) in
                cells.filter(|(from, to)| from.a != 0 && to.a != 0 && source.has(**from))
            {
                look.swap(from, to)?;
            }
            Ok(look)
        };
        (1..table.height()).map(variant).collect()
    }

    /// Each key, with the color that saved edits name it by.
    fn named_keys(&self) -> Vec<(Color, usize)> {
        match self.palette {
            Some(_) => {
                // By part, which unlike the order of keys stays the same when the art is redrawn.
                let mut colors: Vec<_> = self.art_colors().collect();
                if self.rules.replaces_texels() {
                    colors.sort_by_key(|&(_, key)| self.swatches[key].part);
                }
                colors
            }
            None => (0..=255).map(|key| (self.rules.pixel_with(key), key.into())).collect(),
        }
    }
}
