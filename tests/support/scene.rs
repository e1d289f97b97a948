//! Random art and looks, made for both the crate and the model.

use fastrand::Rng;
use recolor_gl::mesh::{Mesh, Object};
use recolor_gl::{Color, Frame, Image, Look, Mode, Sheet, Sprite, Store};

use super::model::{self, Picture, Placing, Recolor};
use super::{MODES, gray, numbered};

pub fn picture(image: &Image, [left, top, width, height]: [u32; 4]) -> Picture {
    let line = |y| (left..left + width).map(move |x| image.pixel(x, y).unwrap().into());
    Picture {
        width: width as usize,
        height: height as usize,
        pixels: (top..top + height).flat_map(line).collect(),
    }
}

pub fn whole_picture(image: &Image) -> Picture {
    picture(image, [0, 0, image.width(), image.height()])
}

pub fn placed(frame: Frame, placing: &Placing) -> Sprite {
    let sprite =
        Sprite::new(frame).at(placing.position).origin(placing.origin).scale(placing.scale);
    let sprite =
        sprite.rotation(placing.rotation).flip_x(placing.flips[0]).flip_y(placing.flips[1]);
    let sprite = match placing.axes {
        Some([[across_x, across_y], [down_x, down_y]]) => {
            sprite.axes([across_x, across_y, 0.0], [down_x, down_y, 0.0])
        }
        None => sprite,
    };
    sprite.tint(placing.tint.into()).flash(placing.flash.into())
}

pub fn random_color(rng: &mut Rng) -> Color {
    Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(..))
}

/// Art with holes and a random transparent margin. `exact` art is that for which the specification
/// promises exact bytes: opaque, and gray for gradients.
pub fn random_art(rng: &mut Rng, mode: Mode, [width, height]: [u32; 2], exact: bool) -> Image {
    let mut color = || loop {
        let color =
            if exact && mode == Mode::Gradient { gray(rng.u8(..)) } else { random_color(rng) };
        // Near a half, a gradient's key may round either way.
        if (model::luma(color.into()).fract() - 0.5).abs() > 0.3 {
            return if exact { color.with_alpha(255) } else { color };
        }
    };
    let colors: [Color; 12] = std::array::from_fn(|_| color());
    let columns = rng.u32(..=width / 3)..width - rng.u32(..=width / 3);
    let lines = rng.u32(..=height / 3)..height - rng.u32(..=height / 3);
    let pixel = |x, y| {
        let is_visible = columns.contains(&x) && lines.contains(&y) && rng.u8(..6) > 0;
        if is_visible { colors[rng.usize(..12)] } else { random_color(rng).with_alpha(0) }
    };
    Image::from_fn(width, height, pixel).unwrap()
}

/// What the model does for a sprite with no row.
pub fn unedited(mode: Mode) -> Recolor {
    with_entries(mode, vec![[0; 4]; 256])
}

pub fn with_entries(mode: Mode, entries: Vec<model::Rgba>) -> Recolor {
    match mode {
        Mode::Indexed => Recolor::Indexed(Vec::new()),
        Mode::RedKey => Recolor::RedKey(entries),
        Mode::AlphaBand => Recolor::AlphaBand(entries),
        Mode::Gradient => Recolor::Gradient(entries),
        _ => Recolor::Plain,
    }
}

/// `exact` entries have alpha 0 or 255.
pub fn random_look(rng: &mut Rng, sheet: &Sheet, art: &Image, exact: bool) -> (Look, Recolor) {
    let mut look = sheet.look();
    let mut entry = || {
        let color = random_color(rng);
        if exact { color.with_alpha(if color.a < 40 { 0 } else { 255 }) } else { color }
    };
    if sheet.mode() == Mode::Indexed {
        let swaps: Vec<_> =
            art.colors().into_iter().step_by(2).map(|color| (color, entry())).collect();
        for &(from, to) in &swaps {
            look.swap(from, to).unwrap();
        }
        return (
            look,
            Recolor::Indexed(
                swaps.iter().map(|(from, to)| ([from.r, from.g, from.b], (*to).into())).collect(),
            ),
        );
    }
    let entries: Vec<_> = (0..256).map(|_| entry()).collect();
    for (key, &entry) in (0..=255).zip(&entries) {
        look.set_entry(key, entry);
    }
    (look, with_entries(sheet.mode(), entries.into_iter().map(Into::into).collect()))
}

/// Random art with a random look, as the store has it and as the model does.
pub struct Character {
    pub sprite: Sprite,
    pub picture: Picture,
    pub recolor: Recolor,
}

impl Character {
    /// `exact` is as for [`random_art`].
    pub fn new(rng: &mut Rng, store: &mut Store, mode: Mode, size: [u32; 2], exact: bool) -> Self {
        let art = random_art(rng, mode, size, exact);
        let sheet = Sheet::new(art.clone(), mode).unwrap();
        let (look, recolor) = random_look(rng, &sheet, &art, exact);
        let frame = store.add_sheet(sheet).unwrap().frame(0);
        let sprite = Sprite::new(frame).row(store.add_row(look).unwrap());
        Self { sprite, picture: whole_picture(&art), recolor }
    }

    pub fn placed(&self, placing: &Placing) -> Sprite {
        placed(self.sprite.get_frame(), placing).row(self.sprite.get_row())
    }
}

/// A rectangle at depth `z`, for `Pass::pixels`, with UVs from 0 to 1.
pub fn rectangle([x, y, width, height]: [f32; 4], z: f32) -> Mesh {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let positions = corners.map(|[u, v]| [x + u * width, y + v * height, z]);
    Mesh::new(positions, [0, 1, 2, 0, 2, 3]).unwrap().with_uvs(corners).unwrap()
}

/// A recolored sprite of each mode along the top of a 40 x 16 picture, and a mesh of each technique
/// along the bottom.
pub fn sampler_of_everything(store: &mut Store) -> (Vec<Sprite>, Vec<Object>) {
    let mut rng = Rng::with_seed(7);
    let sprite = |(place, mode): (usize, Mode)| {
        let art = random_art(&mut rng, mode, [8, 8], false);
        let sheet = Sheet::new(art.clone(), mode).unwrap();
        let row = store.add_row(random_look(&mut rng, &sheet, &art, false).0).unwrap();
        Sprite::new(store.add_sheet(sheet).unwrap().frame(0))
            .row(row)
            .at([place as f32 * 8.0, 0.0])
            .z(0.5)
    };
    let sprites = MODES.into_iter().enumerate().map(sprite).collect();

    let ramp = Image::from_fn(3, 3, |x, y| gray((x * 60 + y * 30) as u8 + 20)).unwrap();
    let tile = |x| rectangle([x, 8.0, 8.0, 8.0], 0.5).with_texture(ramp.clone()).unwrap();
    let mut look = tile(0.0).bake().look().unwrap();
    look.set_entry(0, numbered(1));
    let gradient = store.add_row(Look::gradient(&[numbered(2), numbered(3)]).unwrap()).unwrap();
    let mut objects = vec![
        Object::new(store.add_baked_mesh(&tile(0.0).bake())).row(store.add_row(look).unwrap()),
        Object::new(store.add_uv_mesh(&tile(8.0).bake().remap())),
        Object::new(store.add_gradient_mesh(&tile(16.0))).row(gradient),
    ];
    // A second object of one mesh, so that it is instanced where that can be.
    objects.push(
        objects[0]
            .matrix(glam::Mat4::from_translation(glam::Vec3::X * 24.0).to_cols_array())
            .tint(gray(200)),
    );
    (sprites, objects)
}
