//! One small draw of each kind, for `index.html` to try under its own state, and to count and time.
//! Each covers four pixels of an 8 x 8 target, off its middle line so that a flip shows.

use recolor_gl::mesh::{Mesh, Object};
use recolor_gl::{
    Batch, Color, Depth, Image, Mode, Pass, Renderer, RendererOptions, Sheet, Sprite, Store,
};
use wasm_bindgen::prelude::*;
use web_sys::WebGlTexture;

const PASS: Pass = Pass::pixels(8.0, 8.0);
/// As that pass's, but z is the depth as it is, from 0 to 1.
#[rustfmt::skip]
const ZERO_TO_ONE: [f32; 16] = [
    0.25, 0.0, 0.0, 0.0,
    0.0, -0.25, 0.0, 0.0,
    0.0, 0.0, 1.0, 0.0,
    -1.0, 1.0, 0.0, 1.0,
];

#[wasm_bindgen]
pub struct Guest {
    store: Store,
    renderer: Renderer,
    cutout: Batch,
    blended: Batch,
    borrowed: Batch,
    /// At depths of 0.3 and 0.5, side by side.
    objects: Vec<Object>,
}

#[wasm_bindgen]
impl Guest {
    /// `texture` has 2 x 2 texels.
    #[wasm_bindgen(constructor)]
    pub fn new(context: JsValue, texture: WebGlTexture, restores: bool) -> Result<Self, JsError> {
        let options = RendererOptions::new().restore_state(restores);
        let mut renderer = crate::renderer_for(context, options)?;
        let mut store = Store::new();
        let art =
            Image::from_fn(2, 2, |x, y| Color::rgb(60 + x as u8 * 90, 110, 40 + y as u8 * 90))?;
        let sheet = store.add_sheet(Sheet::new(art, Mode::Indexed)?)?;
        let sprite = Sprite::new(sheet.frame(0)).at([1.0, 1.0]);
        let host_sheet = store.add_host_sheet(2, 2, Mode::Plain)?;
        renderer.attach_texture(&store, host_sheet, texture)?;

        let mut objects = Vec::new();
        for (left, z) in [(1.0, 0.3), (5.0, 0.5)] {
            let right = left + 2.0;
            let corners = [[left, 1.0, z], [right, 1.0, z], [right, 3.0, z], [left, 3.0, z]];
            let mesh = Mesh::new(corners, [0, 1, 2, 0, 2, 3])?.bake();
            objects.push(Object::new(store.add_baked_mesh(&mesh)));
        }
        Ok(Self {
            store,
            renderer,
            cutout: Batch::from_iter([sprite]),
            blended: Batch::from_iter([sprite.tint(Color::WHITE.with_alpha(128))]),
            borrowed: Batch::from_iter([Sprite::new(host_sheet.frame(0))]),
            objects,
        })
    }

    pub fn draw(&mut self, kind: &str) -> Result<(), JsError> {
        let Self { store, renderer, objects, .. } = self;
        match kind {
            "cutout" => renderer.draw(store, &self.cutout, &PASS),
            "blended" => renderer.draw(store, &self.blended, &PASS),
            "borrowed" => renderer.draw(store, &self.borrowed, &PASS),
            "meshes" => renderer.draw_meshes(store, objects, &PASS),
            "reversed meshes" => {
                let pass = Pass::new(ZERO_TO_ONE).depth(Depth::Reversed).depth_zero_to_one(true);
                renderer.draw_meshes(store, objects, &pass)
            }
            _ => return Err(JsError::new("no such kind of draw")),
        }?;
        Ok(())
    }
}
