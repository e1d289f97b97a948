//! The materials of an OBJ file: its MTL libraries, and their textures.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::source::Source;
use crate::color::oklab::linear_to_srgb;
use crate::error::{Result, invalid};
use crate::files::neighbors::Neighbors;
use crate::files::text::text;
use crate::image::Image;
use crate::mesh::Material;

/// The materials of all the MTL files that a model names. Of two with one name, the later wins.
#[derive(Default)]
pub(super) struct Library {
    pub materials: Vec<NamedMaterial>,
    /// Into `materials`, by name.
    pub indices: HashMap<String, usize>,
}

pub(super) struct NamedMaterial {
    pub name: String,
    /// `Kd`, encoded as sRGB.
    color: Option<[f32; 3]>,
    /// The argument of `map_Kd`: options, and then a file's name.
    texture_statement: Option<String>,
    /// That of its MTL file, which the texture's name is relative to.
    folder: Arc<str>,
}

/// What a material does to a mesh.
pub(super) struct Surface {
    pub material: Material,
    pub mapping: Mapping,
}

/// The options of `map_Kd` that move UVs.
pub(super) struct Mapping {
    scale: [f32; 2],
    offset: [f32; 2],
}

/// Reads each texture once.
pub(super) struct Textures<'a> {
    neighbors: Neighbors<'a>,
    by_path: HashMap<String, Arc<Image>>,
}

impl Library {
    /// Reads the libraries that a model names, and checks that they have every material that it uses.
    pub fn of(model: &Source, neighbors: &mut Neighbors) -> Result<Self> {
        let mut library = Self::default();
        let mut seen = HashSet::new();
        for statement in model.statements().filter(|statement| statement.keyword == "mtllib") {
            let is_new = seen.insert(statement.argument);
            if is_new {
                library.add_files(statement.argument, neighbors)?;
            }
        }
        // A model with no library at all is plain geometry, whatever names it still has.
        if !seen.is_empty() {
            library.check_has_materials_of(model)?;
        }
        Ok(library)
    }

    /// The argument of `mtllib` is one name with spaces in it, or else several names.
    fn add_files(&mut self, argument: &str, neighbors: &mut Neighbors) -> Result<()> {
        const KIND: &str = "material library";
        let error = match neighbors.read(KIND, "", argument) {
            Ok(bytes) => return self.add_file(argument, &bytes),
            Err(error) => error,
        };
        let names = split_names(argument);
        if names.len() < 2 {
            return Err(error);
        }
        for name in names {
            self.add_file(name, &neighbors.read(KIND, "", name)?)?;
        }
        Ok(())
    }

    fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let text = text(bytes);
        let source = Source::new(&text, self.materials.len())?;
        let parsed = source.parse(|text| tobj::load_mtl_buf(text));
        let (materials, _indices) = parsed.map_err(|error| error.in_file(name))?;
        let folder: Arc<str> = name.rfind(['/', '\\']).map_or("", |slash| &name[..=slash]).into();
        // Blender writes linear light, and other programs write sRGB.
        let first_words = text.trim_start().get(.."# Blender".len()).unwrap_or_default();
        let is_linear = first_words.eq_ignore_ascii_case("# Blender");
        let to_srgb = |color: [f32; 3]| if is_linear { color.map(linear_to_srgb) } else { color };
        for material in materials {
            self.indices.insert(material.name.clone(), self.materials.len());
            self.materials.push(NamedMaterial {
                name: material.name,
                color: material.diffuse.map(to_srgb),
                texture_statement: material.diffuse_texture,
                folder: folder.clone(),
            });
        }
        Ok(())
    }

    /// tobj would quietly give the faces of an unknown material none.
    fn check_has_materials_of(&self, model: &Source) -> Result<()> {
        for statement in model.statements().filter(|statement| statement.keyword == "usemtl") {
            let name = statement.argument;
            // Blender writes these for faces that have no material.
            let means_none = matches!(name, "None" | "(null)");
            if !means_none && !self.indices.contains_key(name) {
                let error = invalid!("the material {name:?} is in none of its libraries");
                return Err(error.at_line(statement.line));
            }
        }
        Ok(())
    }
}

/// The names after `mtllib`: each ends at ".mtl", or if none does, at a space.
fn split_names(argument: &str) -> Vec<&str> {
    let lowercase = argument.to_ascii_lowercase();
    let mut names = Vec::new();
    let mut start = 0;
    for (offset, extension) in lowercase.match_indices(".mtl") {
        let end = offset + extension.len();
        if argument[end..].starts_with([' ', '\t']) {
            names.push(argument[start..end].trim());
            start = end;
        }
    }
    if names.is_empty() && !lowercase.ends_with(".mtl") {
        return argument.split_whitespace().collect();
    }
    names.push(argument[start..].trim());
    names
}

impl NamedMaterial {
    pub fn surface(&self, textures: &mut Textures) -> Result<Surface> {
        let mut surface = Surface::white();
        // Exporters leave a meaningless `Kd` beside a texture, often 0.8 or 0.
        if let Some(statement) = &self.texture_statement {
            let name = surface.mapping.read_options(statement);
            surface.material.texture = Some(textures.read(&self.folder, name)?);
        } else if let Some(color) = self.color {
            surface.material.factor = color;
        }
        Ok(surface)
    }
}

impl Surface {
    pub fn white() -> Self {
        Self {
            material: Material { texture: None, factor: [1.0; 3], is_linear: false },
            mapping: Mapping { scale: [1.0; 2], offset: [0.0; 2] },
        }
    }
}

impl Mapping {
    /// An OBJ file's UV as a mesh has it, where v points down.
    pub fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        [u * self.scale[0] + self.offset[0], 1.0 - (v * self.scale[1] + self.offset[1])]
    }

    /// Takes the options from the start of a `map_Kd` statement. What is left is the file's name, which
    /// may have spaces.
    fn read_options<'a>(&mut self, mut statement: &'a str) -> &'a str {
        let mut option = "";
        let mut values_read = 0;
        while let Some((word, rest)) = statement.split_once(char::is_whitespace) {
            let number = word.parse::<f32>().ok();
            let max_numbers = match option {
                "-s" | "-o" | "-t" => 3,
                "-mm" => 2,
                _ => 0,
            };
            // Every option takes one word, and some take further numbers.
            let is_first_value = !option.is_empty() && values_read == 0;
            if is_first_value || (number.is_some() && values_read < max_numbers) {
                match (option, number) {
                    ("-s", Some(number)) if values_read < 2 => self.scale[values_read] = number,
                    ("-o", Some(number)) if values_read < 2 => self.offset[values_read] = number,
                    _ => {}
                }
                values_read += 1;
            } else if word.starts_with('-') {
                option = word;
                values_read = 0;
            } else {
                break;
            }
            statement = rest.trim_start();
        }
        statement.trim_matches('"')
    }
}

impl<'a> Textures<'a> {
    pub fn new(neighbors: Neighbors<'a>) -> Self {
        Self { neighbors, by_path: HashMap::new() }
    }

    fn read(&mut self, folder: &str, name: &str) -> Result<Arc<Image>> {
        let path = format!("{folder}{name}");
        if let Some(texture) = self.by_path.get(&path) {
            return Ok(texture.clone());
        }
        let bytes = self.neighbors.read("texture", folder, name)?;
        let texture = self.neighbors.texture(&path, &bytes)?;
        self.by_path.insert(path, texture.clone());
        Ok(texture)
    }
}
