//! Ranks of characters, each with a row of its own.

use std::time::Duration;

use fastrand::Rng;
use recolor_gl::{Batch, Clip, Color, RowId, Store};

use crate::Outfit;
use crate::common::{Result, art};

const SKINS: [u32; 5] = [0xeab48c, 0xd9946c, 0xb97a52, 0x8f5a3c, 0x66402e];
const HAIRS: [u32; 6] = [0x643c28, 0x2e2630, 0xd8a444, 0xb4502a, 0xc8c4cc, 0x8a6238];

struct Character {
    row: RowId,
    /// How far into the walk cycle it starts.
    phase: Duration,
    chest: [f32; 2],
}

pub struct Crowd {
    outfit: Outfit,
    characters: Vec<Character>,
}

impl Crowd {
    pub fn new(outfit: Outfit) -> Self {
        Self { outfit, characters: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.characters.len()
    }

    pub fn resize(&mut self, store: &mut Store, rng: &mut Rng, count: usize) -> Result {
        for character in self.characters.drain(count.min(self.len())..) {
            store.remove_row(character.row)?;
        }
        let parts = (self.len() < count).then(art::hero_parts).unwrap_or_default();
        while self.len() < count {
            let mut look = store.sheet(self.outfit.body)?.look();
            let hair = HAIRS
                .get(rng.usize(..10))
                .map_or_else(|| art::vivid(rng), |&hair| Color::hex(hair));
            look.set_part(&parts, "hair", hair)?;
            look.set_part(&parts, "skin", Color::hex(SKINS[rng.usize(..SKINS.len())]))?;
            for part in ["tunic", "cape", "pants"] {
                look.set_part(&parts, part, art::vivid(rng))?;
            }
            let phase = Duration::from_millis(rng.u64(..660));
            self.characters.push(Character { row: store.add_row(look)?, phase, chest: [0.0; 2] });
        }
        Ok(())
    }

    /// Queues the ranks from back to front. The front rank is drawn at twice the size.
    pub fn queue(
        &mut self,
        batch: &mut Batch,
        [back, front]: [f32; 2],
        width: f32,
        walk: &Clip,
        time: Duration,
    ) {
        let lap = width + 64.0;
        let in_front = self.len().min(lap as usize / 56);
        let (near, far) = self.characters.split_at_mut(in_front);
        let depth = (front - 44.0 - back).max(1.0);
        let files = (far.len() as f32 * lap / depth * 0.55).sqrt().ceil().max(1.0) as usize;
        let spacing = depth / (far.len().div_ceil(files).max(2) - 1) as f32;
        let ranks = far
            .chunks_mut(files)
            .enumerate()
            .map(|(number, rank)| (rank, back + number as f32 * spacing, 1.0));
        for (number, (rank, y, scale)) in ranks.chain([(near, front, 2.0)]).enumerate() {
            let (gap, goes_left) = (lap / rank.len() as f32, number % 2 == 1);
            let walked = time.as_secs_f32() * (14.0 + (number * 7 % 10) as f32) * scale
                + number as f32 * 37.0;
            for (place, character) in rank.iter_mut().enumerate() {
                let x = (place as f32 * gap + if goes_left { -walked } else { walked })
                    .rem_euclid(lap)
                    - 32.0;
                character.chest = [x, y - 14.0 * scale];
                batch.extend(self.outfit.sprites(
                    walk.frame_at(time + character.phase),
                    |sprite| {
                        sprite.row(character.row).at([x, y]).scale([scale; 2]).flip_x(goes_left)
                    },
                ));
            }
        }
    }

    pub fn rows_near(&self, [x, y]: [f32; 2]) -> impl Iterator<Item = RowId> {
        let is_near = move |character: &&Character| {
            (character.chest[0] - x).hypot(character.chest[1] - y) < 32.0
        };
        self.characters.iter().filter(is_near).map(|character| character.row)
    }
}
