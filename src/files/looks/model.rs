//! A looks file, applied to a model.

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
        let bake = || {
            let mesh = if keep.is_empty() {
                mesh.drop_nodes(&drop)?
            } else {
                mesh.keep_nodes(&keep)?.drop_nodes(&drop)?
            };
            model.swatches.map_or_else(
                || Ok(mesh.bake()),
                |[columns, lines]| mesh.bake_by_swatch(columns, lines),
            )
        };
        let mut baked = bake().map_err(|error| self.blame(model.line, error))?;
        for (_, place) in &self.places {
            baked.split(&self.pieces(&baked, place)?, |_, first| place.has(first));
        }
        for name in &model.hide {
            for part in self.numbers(&baked, name)? {
                baked.hide_part(part).map_err(|error| self.blame(model.line, error))?;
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
            let keys = self.numbers(mesh, part)?;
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

    /// The mesh's parts that a named part stands for.
    fn numbers(&self, mesh: &BakedMesh, name: &str) -> Result<Vec<usize>> {
        let names = || self.parts.iter().map(|part| part.0);
        let unknown =
            || self.blame(self.model.line, Error::unknown("part", vec![name.into()], names()));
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
