//! A looks file, applied to a model.
//!
//! A part of a model may be a place, such as a node. A baked mesh groups its triangles by color instead,
//! so baking splits every group that a place takes only some of. After that, each named part is a set of
//! whole groups, and so of keys.

use std::borrow::Cow;

use super::{Located, Looks, part_name};
use crate::color::{Place, Selector};
use crate::error::{Error, Result, invalid};
use crate::look::Look;
use crate::mesh::{BakedMesh, Mesh};

impl Looks {
    /// Bakes a model as the file's `[model]` table says, with its parts split wherever a named part
    /// takes only some of one.
    ///
    /// # Errors
    /// If the file names a node or a material that the model lacks, or as [`Mesh::bake_by_swatch`].
    pub fn bake(&self, mesh: &Mesh) -> Result<BakedMesh> {
        if self.is_soft || self.mask.is_some() || self.color_key.is_some() {
            let error = invalid!("soft, mask and color_key are for images, and this is a model");
            return Err(self.blame(None, error));
        }
        let mesh = self.chosen_nodes(mesh)?;
        let swatches = &self.model.swatches;
        let mut baked = match swatches.value {
            Some([columns, lines]) => mesh
                .bake_by_swatch(columns, lines)
                .map_err(|error| self.blame(swatches.line, error))?,
            None => mesh.bake(),
        };
        self.split_at_places(&mut baked)?;
        let hide = &self.model.hide;
        for name in &hide.value {
            self.hide(&mut baked, name).map_err(|error| self.blame(hide.line, error))?;
        }
        Ok(baked)
    }

    /// The look with this name, for a mesh from [`bake`](Self::bake). By swatch, a part that this model
    /// does not use is set all the same.
    ///
    /// # Errors
    /// As [`look`](Self::look).
    pub fn mesh_look(&self, mesh: &BakedMesh, name: &str) -> Result<Look> {
        crate::mesh::check_part_count(mesh.parts().len())?;
        let mut places = Vec::new();
        for (name, part) in self.parts.named() {
            if let crate::color::Selector::Place(place) = &part.selector {
                let keys = self.mesh_parts(mesh, name)?.into_iter().map(|key| key as u8).collect();
                places.push((place.clone(), keys));
            }
        }
        let colors: Vec<_> = mesh.parts().iter().map(|part| part.color).collect();
        self.apply(Look::for_mesh(&colors, &places), name, |look, part, ramp| {
            let keys = self.mesh_parts(mesh, part)?;
            let is_hidden =
                self.model.hide.value.iter().any(|name| name.eq_ignore_ascii_case(part));
            if keys.is_empty() && !is_hidden {
                return Err(invalid!("no triangle of the model is in the part {part:?}"));
            }
            if keys.is_empty() { Ok(()) } else { look.set_part_ramp(&self.parts, part, ramp) }
        })
    }

    /// The numbers of the parts that a name stands for, in a mesh from [`bake`](Self::bake).
    ///
    /// # Errors
    /// If there is no such part, or it names what the mesh lacks.
    pub fn mesh_parts(&self, mesh: &BakedMesh, name: &str) -> Result<Vec<usize>> {
        let name = part_name(&self.parts, name)?;
        let part = self.parts.part(name)?;
        match &part.selector {
            Selector::Place(place) => {
                parts_at(mesh, place).map_err(|error| self.blame_part(name, error))
            }
            Selector::Shades(_) | Selector::Mask(_) => {
                let has_shade =
                    |&number: &usize| part.shades().contains(&mesh.parts()[number].color);
                Ok((0..mesh.parts().len()).filter(has_shade).collect())
            }
        }
    }

    /// The mesh after `keep` and `drop`.
    fn chosen_nodes<'a>(&self, mesh: &'a Mesh) -> Result<Cow<'a, Mesh>> {
        fn names(list: &Located<Vec<String>>) -> Vec<&str> {
            list.value.iter().map(String::as_str).collect()
        }
        let mut mesh = Cow::Borrowed(mesh);
        let keep = &self.model.keep;
        if !keep.value.is_empty() {
            let kept = mesh.keep_nodes(&names(keep));
            mesh = Cow::Owned(kept.map_err(|error| self.blame(keep.line, error))?);
        }
        let drop = &self.model.drop;
        if !drop.value.is_empty() {
            let rest = mesh.drop_nodes(&names(drop));
            mesh = Cow::Owned(rest.map_err(|error| self.blame(drop.line, error))?);
        }
        Ok(mesh)
    }

    fn split_at_places(&self, mesh: &mut BakedMesh) -> Result<()> {
        // A place's numbers are those from before any split.
        let count = mesh.parts().len();
        for (name, part) in self.parts.named() {
            let Selector::Place(place) = &part.selector else { continue };
            let mut numbers = place.numbers.iter().map(|&number| number as usize);
            if let Some(index) = numbers.find(|&number| number >= count) {
                return Err(self.blame_part(name, Error::OutOfRange { kind: "part", index, count }));
            }
            let pieces = pieces_at(mesh, place).map_err(|error| self.blame_part(name, error))?;
            mesh.split(&pieces, |_, baked_number| has_number(place, baked_number));
        }
        Ok(())
    }

    fn hide(&self, mesh: &mut BakedMesh, name: &str) -> Result<()> {
        for number in self.mesh_parts(mesh, name)? {
            mesh.hide_part(number)?;
        }
        Ok(())
    }

    fn blame_part(&self, name: &str, error: Error) -> Error {
        self.blame(self.source.part_lines.get(name).copied(), error)
    }
}

/// The numbers of the mesh's parts at a place.
fn parts_at(mesh: &BakedMesh, place: &Place) -> Result<Vec<usize>> {
    // Numbers alone also find a swatch that has no triangles.
    if place.node.is_none() && place.material.is_none() {
        let is_listed = |&number: &usize| has_number(place, mesh.first_numbers[number]);
        return Ok((0..mesh.parts().len()).filter(is_listed).collect());
    }
    let pieces = pieces_at(mesh, place)?;
    Ok(mesh.parts_in(&pieces, |_, baked_number| has_number(place, baked_number)))
}

fn pieces_at(mesh: &BakedMesh, place: &Place) -> Result<Vec<bool>> {
    mesh.pieces_in(place.node.as_deref(), place.material.as_deref())
}

fn has_number(place: &Place, number: usize) -> bool {
    place.numbers.is_empty() || place.numbers.iter().any(|&listed| listed as usize == number)
}
