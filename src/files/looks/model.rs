//! A looks file, applied to a model.

use std::borrow::Cow;

use super::{Looks, Place, find};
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
        let model = &self.model;
        let [keep, drop] = [&model.keep, &model.drop]
            .map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
        if self.is_soft || self.mask.is_some() {
            return Err(
                self.blame(None, invalid!("soft and mask are for images, and this is a model"))
            );
        }
        let [swatches_line, keep_line, drop_line, hide_line] = model.lines;
        let mut mesh = Cow::Borrowed(mesh);
        if !keep.is_empty() {
            mesh =
                Cow::Owned(mesh.keep_nodes(&keep).map_err(|error| self.blame(keep_line, error))?);
        }
        if !drop.is_empty() {
            mesh =
                Cow::Owned(mesh.drop_nodes(&drop).map_err(|error| self.blame(drop_line, error))?);
        }
        let baked = model.swatches.map_or_else(
            || Ok(mesh.bake()),
            |[columns, lines]| mesh.bake_by_swatch(columns, lines),
        );
        let mut baked = baked.map_err(|error| self.blame(swatches_line, error))?;
        let count = baked.parts().len();
        for (_, place) in &self.places {
            if let Some(&number) = place.numbers.iter().find(|&&number| number as usize >= count) {
                return Err(self.blame(
                    Some(place.line),
                    Error::OutOfRange { kind: "part", index: number as usize, count },
                ));
            }
            baked.split(&self.pieces(&baked, place)?, |_, first| place.has(first));
        }
        for name in &model.hide {
            for part in
                self.mesh_parts(&baked, name).map_err(|error| self.blame(hide_line, error))?
            {
                baked.hide_part(part).map_err(|error| self.blame(hide_line, error))?;
            }
        }
        Ok(baked)
    }

    /// The look with this name, for a mesh from [`bake`](Self::bake). By swatch, a part that this model
    /// does not use is set all the same.
    ///
    /// # Errors
    /// As [`look`](Self::look).
    pub fn mesh_look(&self, mesh: &BakedMesh, name: &str) -> Result<Look> {
        self.apply(mesh.look()?, name, |look, part, ramp| {
            let keys = self.mesh_parts(mesh, part)?;
            if keys.is_empty()
                && !self.model.hide.iter().any(|hidden| hidden.eq_ignore_ascii_case(part))
            {
                return Err(invalid!("no triangle of the model is in the part {part:?}"));
            }
            look.set_keys(&keys, ramp);
            Ok(())
        })
    }

    fn pieces(&self, mesh: &BakedMesh, place: &Place) -> Result<Vec<bool>> {
        mesh.pieces_in(place.node.as_deref(), place.material.as_deref())
            .map_err(|error| self.blame(Some(place.line), error))
    }

    /// The numbers of the parts that a name stands for, in a mesh from [`bake`](Self::bake).
    ///
    /// # Errors
    /// If there is no such part, or it names what the mesh lacks.
    pub fn mesh_parts(&self, mesh: &BakedMesh, name: &str) -> Result<Vec<usize>> {
        let names = || self.parts.iter().map(|part| part.0);
        let unknown = || Error::unknown("part", vec![name.into()], names());
        let (name, shades) = find(names(), name)
            .and_then(|place| self.parts.iter().nth(place))
            .ok_or_else(unknown)?;
        let all = 0..mesh.parts().len();
        Ok(match self.places.iter().find(|place| place.0 == name).map(|place| &place.1) {
            None => all.filter(|&part| shades.contains(&mesh.parts()[part].color)).collect(),
            Some(place @ Place { node: None, material: None, .. }) => {
                all.filter(|&part| place.has(mesh.first_numbers[part])).collect()
            }
            Some(place) => mesh
                .parts_in(&self.pieces(mesh, place)?, |_, first| place.has(first))
                .into_iter()
                .map(|found| found.0)
                .collect(),
        })
    }
}

impl Place {
    fn has(&self, number: usize) -> bool {
        self.numbers.is_empty() || self.numbers.iter().any(|&own| own as usize == number)
    }
}
