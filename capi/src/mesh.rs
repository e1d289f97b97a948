//! Baked meshes.

use recolor_gl::mesh::Mesh;

use crate::arguments::{
    array, check_reserved, colors, optional_array, recolor_color, recolor_file, required,
};
use crate::failure::{Result, bad_argument};
use crate::formats::decode_mesh;
use crate::handles::{Entry, MeshEntry, recolor_looks, recolor_mesh, recolor_store, table};
use crate::image::recolor_image;
use crate::looks::optional_looks;
use crate::status::{answer, recolor_status};

/// A model, from files or from arrays. Each vertex takes the texel under its UV as its color, and
/// colors that meet on a triangle form one part.
#[repr(C)]
pub struct recolor_mesh_desc {
    /// An .obj, .gltf or .glb file, and then the files that it names, by the names that it uses (see FORMATS).
    files: *const recolor_file,
    file_count: usize,
    /// Or three numbers for each vertex, and three indices for each triangle.
    positions: *const f32,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    /// The rest is optional. Three numbers for each vertex; without them it is lit flat.
    normals: *const f32,
    /// Two numbers for each vertex. v points down.
    uvs: *const f32,
    /// One for each vertex.
    colors: *const recolor_color,
    /// In place of any materials.
    texture: *const recolor_image,
    /// Its looks file, which says how it is baked.
    looks: recolor_looks,
    reserved: [u64; 8],
}

/// The least and the greatest corner of a box.
#[repr(C)]
pub struct recolor_bounds {
    least: [f32; 3],
    greatest: [f32; 3],
}

impl recolor_mesh_desc {
    /// # Safety
    /// The header's terms.
    unsafe fn source(&self) -> Result<Mesh> {
        check_reserved(&self.reserved, "recolor_mesh_desc")?;
        let count = self.vertex_count;
        // SAFETY: as the caller promises.
        unsafe {
            let mut mesh = self.triangles()?;
            if !self.normals.is_null() {
                mesh = mesh.with_normals(array(self.normals.cast(), count, "the normals")?)?;
            }
            if !self.uvs.is_null() {
                mesh = mesh.with_uvs(array(self.uvs.cast(), count, "the UVs")?)?;
            }
            if !self.colors.is_null() {
                mesh = mesh.with_colors(colors(self.colors, count, "the colors")?)?;
            }
            if let Some(texture) = self.texture.as_ref() {
                mesh = mesh.with_texture(texture.decode("the texture")?.image)?;
            }
            Ok(mesh)
        }
    }

    /// The mesh from the files, or else from the positions and indices.
    ///
    /// # Safety
    /// The header's terms.
    unsafe fn triangles(&self) -> Result<Mesh> {
        // SAFETY: as the caller promises.
        unsafe {
            let files = optional_array(self.files, self.file_count, "the files")?;
            if files.is_empty() {
                let positions = array(self.positions.cast(), self.vertex_count, "the positions")?;
                let indices = array(self.indices, self.index_count, "the indices")?;
                return Ok(Mesh::new(positions, indices)?);
            }
            if self.vertex_count != 0 || self.index_count != 0 {
                return Err(bad_argument!("give a mesh files or vertices, not both"));
            }
            let files = files.iter().map(|file| file.read("a model's file"));
            let files = files.collect::<Result<Vec<_>>>()?;
            decode_mesh(&files[0], &files)
        }
    }
}

/// Bakes a mesh into a store. Any number of objects share it, each with a row of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_mesh_new(
    store: recolor_store,
    desc: Option<&recolor_mesh_desc>,
    mesh: *mut recolor_mesh,
) -> recolor_status {
    let body = || {
        let store = table().store(store)?.clone();
        let desc = required(desc, "the description")?;
        // SAFETY: the header's terms.
        let source = unsafe { desc.source() }?;
        let baked = match optional_looks(desc.looks)? {
            Some(file) => file.looks.bake(&source)?,
            None => source.bake(),
        };
        let id = store.write().add_baked_mesh(&baked);
        let entry = MeshEntry { store, id, look: baked.look().into(), baked: baked.into() };
        Ok(table().add(Entry::Mesh(entry)))
    };
    // SAFETY: the header's terms.
    unsafe { answer(mesh, body) }
}

/// The box around a mesh, as for culling or framing it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn recolor_mesh_get_bounds(
    mesh: recolor_mesh,
    bounds: *mut recolor_bounds,
) -> recolor_status {
    let body = || {
        let mesh = table().mesh(mesh)?.clone();
        let [least, greatest] = mesh.store.read().mesh_bounds(mesh.id)?;
        Ok(recolor_bounds { least, greatest })
    };
    // SAFETY: the header's terms.
    unsafe { answer(bounds, body) }
}
