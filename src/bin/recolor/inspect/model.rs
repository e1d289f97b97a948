//! What `inspect` says of a model.

use std::io::{self, Write};

use recolor_gl::Color;
use recolor_gl::files::Looks;
use recolor_gl::mesh::{BakedMesh, Mesh};
use serde_json::{Value, json};

use super::{Report, ranges, swatch};
use crate::Result;

/// Finding a part's names takes a pass over the mesh, and a part past a row's end cannot be set by name.
const MAX_PARTS_WITH_NAMES: usize = 256;

pub(super) struct ModelReport {
    mesh: BakedMesh,
    left_out: Vec<&'static str>,
    named_parts: Vec<NamedPart>,
}

/// A part of the looks file.
struct NamedPart {
    name: String,
    triangles: usize,
    /// Only one that the file names.
    main: Option<Color>,
    /// The numbers of the mesh's parts that it stands for, which are their keys.
    entries: Vec<usize>,
}

/// Where a part's triangles are.
#[derive(Default)]
struct Names<'a> {
    nodes: Vec<&'a str>,
    materials: Vec<&'a str>,
}

impl ModelReport {
    pub fn new(model: &Mesh, looks: &Looks) -> Result<Self> {
        let mesh = looks.bake(model)?;
        let mut named_parts = Vec::new();
        for (name, part) in looks.parts().named() {
            let entries = looks.mesh_parts(&mesh, name)?;
            let triangles = entries.iter().map(|&number| mesh.parts()[number].triangles).sum();
            named_parts.push(NamedPart {
                name: name.into(),
                triangles,
                main: part.main(),
                entries,
            });
        }
        Ok(Self { mesh, left_out: model.left_out(), named_parts })
    }

    fn triangles(&self) -> usize {
        self.mesh.indices().len() / 3
    }

    fn names_of(&self, part: usize) -> Names<'_> {
        if part >= MAX_PARTS_WITH_NAMES {
            return Names::default();
        }
        Names { nodes: self.mesh.part_nodes(part), materials: self.mesh.part_materials(part) }
    }
}

impl Report for ModelReport {
    fn write_table(&self, output: &mut dyn Write) -> io::Result<()> {
        let parts = self.mesh.parts();
        writeln!(output, "model, {} triangles, {} parts", self.triangles(), parts.len())?;
        writeln!(output, "part  triangles  color   materials and nodes")?;
        for (number, part) in parts.iter().enumerate() {
            let Names { nodes, materials } = self.names_of(number);
            let color = swatch(part.color);
            let triangles = part.triangles;
            writeln!(output, "{number:>4} {triangles:>10}  {color}  {materials:?} in {nodes:?}")?;
        }
        for NamedPart { name, triangles, main, entries } in &self.named_parts {
            let main =
                main.map(|main| format!(", main shade {}", swatch(main))).unwrap_or_default();
            let entries = ranges(entries);
            writeln!(
                output,
                "{name:?} is the parts [{entries}], with {triangles} triangles{main}"
            )?;
        }
        let lost = self.mesh.lost_detail();
        writeln!(
            output,
            "baking is {:.1} of 255 from the texture on average, and plainly wrong on {:.1}% of the surface{}",
            lost.mean_error,
            lost.wrong_share * 100.0,
            if lost.is_visible() { ": this model needs its texture" } else { "" },
        )?;
        if !self.left_out.is_empty() {
            writeln!(output, "left out: {}", self.left_out.join(", "))?;
        }
        Ok(())
    }

    fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut parts = Vec::new();
        for (number, part) in self.mesh.parts().iter().enumerate() {
            let mut object = json!({"color": part.color.to_string(), "triangles": part.triangles});
            let Names { nodes, materials } = self.names_of(number);
            if !nodes.is_empty() {
                object["nodes"] = nodes.into();
            }
            if !materials.is_empty() {
                object["materials"] = materials.into();
            }
            parts.push(object);
        }
        let lost = self.mesh.lost_detail();
        let rounded = |figure: f32| (f64::from(figure) * 1e4).round() / 1e4;
        let mut object = json!({
            "triangles": self.triangles(),
            "parts": parts,
            "lost_detail": {
                "mean_error": rounded(lost.mean_error),
                "wrong_share": rounded(lost.wrong_share),
                "is_visible": lost.is_visible(),
            },
            "left_out": self.left_out,
        });
        if !self.named_parts.is_empty() {
            object["named_parts"] = self.named_parts.iter().map(NamedPart::to_json).collect();
        }
        writeln!(output, "{object}")
    }
}

impl NamedPart {
    fn to_json(&self) -> Value {
        let main = self.main.map(|main| main.to_string());
        json!({"name": self.name, "area": self.triangles, "main": main, "entries": self.entries})
    }
}
