//! Puts a model through everything that takes one.

use recolor_gl::{Store, files};

/// `library` is every MTL file that the model names, and any other file is a PNG.
pub fn exercise(name: &str, bytes: &[u8], library: &[u8]) {
    let png = include_bytes!("../../examples/assets/hero_swaps.png");
    let read = |name: &str| Ok(if name.ends_with("mtl") { library } else { png }.into());
    let Ok(mesh) = files::decode_mesh(name, bytes, read) else { return };
    let (baked, mut store) = (mesh.bake(), Store::new());
    store.add_baked_mesh(&baked);
    store.add_gradient_mesh(&mesh);
    let remapped = store.add_uv_mesh(&baked.remap());
    store.set_mesh_part(remapped, baked.parts().len() - 1, recolor_gl::Color::WHITE).unwrap();
}
