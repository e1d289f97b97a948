//! Which parts of a baked mesh lie at the places that a looks file names.
//!
//! A look knows only keys. For [`Look::set_part`](crate::Look::set_part) to find a place such as a node,
//! the mesh remembers that place's parts when it is baked, and hands them to each look that it makes.
//!
//! A remembered place is always a set of whole parts. Hiding a part keeps that true, and so does a split,
//! whose two halves both belong. A merge across the place's border does not, so the place is then
//! forgotten, and setting it is an error. Guessing would recolor triangles that lie outside it.

#[cfg(feature = "looks")]
use super::BakedMesh;
use crate::color::Place;
#[cfg(feature = "looks")]
use crate::error::{Result, invalid};

#[derive(Clone, Default)]
pub(crate) struct Places {
    list: Vec<KnownPlace>,
}

#[derive(Clone)]
struct KnownPlace {
    place: Place,
    /// Rising.
    parts: Vec<usize>,
}

impl Places {
    /// Each place with its keys, for a mesh of at most 256 parts.
    pub fn keys(&self) -> Vec<(Place, Vec<u8>)> {
        let keys_of = |known: &KnownPlace| known.parts.iter().map(|&part| part as u8).collect();
        self.list.iter().map(|known| (known.place.clone(), keys_of(known))).collect()
    }

    /// `new_part`, which is the last, was split off `part`.
    pub(super) fn follow_split(&mut self, part: usize, new_part: usize) {
        for known in &mut self.list {
            if known.parts.contains(&part) {
                known.parts.push(new_part);
            }
        }
    }

    /// `merged` became one part. `kept` has the old number of each part that is left, in order.
    pub(super) fn follow_merge(&mut self, merged: &[usize], kept: &[usize]) {
        self.list.retain(|known| {
            let inside = merged.iter().filter(|part| known.parts.contains(part)).count();
            inside == 0 || inside == merged.len()
        });
        for known in &mut self.list {
            let renumbered = known.parts.iter().filter_map(|part| kept.binary_search(part).ok());
            known.parts = renumbered.collect();
        }
    }
}

#[cfg(feature = "looks")]
impl Places {
    pub fn insert(&mut self, place: &Place, parts: Vec<usize>) {
        if self.parts_at(place).is_none() {
            self.list.push(KnownPlace { place: place.clone(), parts });
        }
    }

    fn parts_at(&self, place: &Place) -> Option<&[usize]> {
        let known = self.list.iter().find(|known| known.place == *place)?;
        Some(&known.parts)
    }
}

#[cfg(feature = "looks")]
impl BakedMesh {
    /// Splits each part that lies only partly at a place, and remembers the place.
    pub(crate) fn split_at(&mut self, place: &Place) -> Result<()> {
        let is_chosen = self.pieces_in(place.node.as_deref(), place.material.as_deref())?;
        self.split(&is_chosen, |_, first_number| has_number(place, first_number));
        let parts = self.parts_at(place)?;
        self.places.insert(place, parts);
        Ok(())
    }

    /// The parts at a place. One that the mesh does not remember is found if it needs no split.
    pub(crate) fn parts_at(&self, place: &Place) -> Result<Vec<usize>> {
        if let Some(parts) = self.places.parts_at(place) {
            return Ok(parts.into());
        }
        // Numbers alone also find a swatch that has no triangles.
        if place.node.is_none() && place.material.is_none() {
            let is_listed = |&part: &usize| has_number(place, self.first_numbers[part]);
            return Ok((0..self.parts.len()).filter(is_listed).collect());
        }
        let is_chosen = self.pieces_in(place.node.as_deref(), place.material.as_deref())?;
        let overlaps = self.overlaps(&is_chosen, |_, first_number| has_number(place, first_number));
        if let Some(partial) = overlaps.iter().find(|overlap| overlap.is_partial) {
            return Err(invalid!(
                "only some of the mesh's part {} lies there; bake the mesh with this looks file",
                partial.part
            ));
        }
        Ok(overlaps.iter().map(|overlap| overlap.part).collect())
    }
}

#[cfg(feature = "looks")]
fn has_number(place: &Place, number: usize) -> bool {
    place.numbers.is_empty() || place.numbers.iter().any(|&listed| listed as usize == number)
}
