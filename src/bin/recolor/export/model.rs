//! `recolor export` for a model, which is baked and written as one GLB file for each look.

use recolor_gl::files;

use super::{Arguments, Layout, UNNAMED_LOOK, check_output_name, commit};
use crate::coloring::Painter;
use crate::disk::Inputs;
use crate::names::UniqueNames;
use crate::{Result, refuse_usage};

pub(super) fn export(
    arguments: &Arguments,
    mut inputs: Inputs,
    painter: &Painter,
    look_names: &[Option<&str>],
    layout: Layout,
) -> Result {
    arguments.coloring.refuse_for_model();
    let [model] = &arguments.images[..] else { refuse_usage("export one model at a time") };
    let (Some(output), None, None) = (&arguments.output, arguments.kit, &arguments.picture) else {
        refuse_usage("a model has no --kit or --picture");
    };
    check_output_name(arguments, layout, "glb");
    let mesh = painter.looks.bake(&inputs.model(model)?)?;
    painter.note_unused_keys(|key| mesh.parts().get(key).is_some_and(|part| part.triangles > 0));

    let mut outputs = inputs.into_outputs();
    let mut stems = UniqueNames::default();
    let mut report = Vec::new();
    for &name in look_names {
        let look = painter.mesh_look(&mesh, name)?;
        let name = name.unwrap_or(UNNAMED_LOOK);
        let path = layout.path_of_look(output, &stems.take_for_file(name), "glb");
        layout.make_folder_for(&mut outputs, &path)?;
        outputs.add(&path, &files::encode_glb(&mesh, look.as_ref())?)?;
        report.push(format!("wrote {name:?} to {}", path.display()));
    }
    commit(outputs, layout, &report)
}
