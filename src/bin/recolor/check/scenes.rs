//! The scenes, each with the picture that the CPU makes of it.

use recolor_gl::mesh::{Mesh, Object};
use recolor_gl::{
    Batch, Color, Filter, Image, Look, Mode, Pass, Result, RowId, Sheet, Sprite, Store,
};

/// Of every picture. The art has 16 x 16 texels: one for each key.
pub const SIDE: u32 = 64;
const BACKGROUND: Color = Color::hex(0x405060);
const MODES: [Mode; 5] =
    [Mode::Indexed, Mode::RedKey, Mode::AlphaBand, Mode::Gradient, Mode::Plain];

pub enum Content {
    Sprites(Batch),
    Meshes(Vec<Object>),
    /// Drawn with one look in the row, and then with the other.
    Edited(Batch, RowId, Box<[Look; 2]>),
}

pub struct Scene {
    pub name: String,
    pub store: Store,
    pub content: Content,
    pub pass: Pass,
    pub filter: Filter,
    pub wanted: Image,
    pub tolerance: u8,
}

type Rgba = [f32; 4];

fn unit(color: Color) -> Rgba {
    <[u8; 4]>::from(color).map(|byte| f32::from(byte) / 255.0)
}

/// `pixel` gives straight alpha, which goes over the background.
fn scene(
    name: impl ToString,
    store: Store,
    content: Content,
    tolerance: u8,
    pixel: impl Fn(u32, u32) -> Rgba,
) -> Result<Scene> {
    let over = |x, y| {
        let (top, under) = (pixel(x, y), unit(BACKGROUND));
        Color::from(
            [0, 1, 2].map(|i| ((under[i] + (top[i] - under[i]) * top[3]) * 255.0).round() as u8),
        )
    };
    let (pass, wanted) =
        (Pass::pixels(SIDE as f32, SIDE as f32), Image::from_fn(SIDE, SIDE, over)?);
    let (name, pass) = (name.to_string(), pass.clear(BACKGROUND));
    Ok(Scene { name, store, content, pass, filter: Filter::Nearest, wanted, tolerance })
}

/// Neighbors differ widely, so that a key or row that is one off shows.
fn scattered(number: u32) -> Color {
    Color::rgb((number * 167 + 13) as u8, (number * 89 + 201) as u8, (number * 53 + 77) as u8)
}

fn scattered_look(mut look: Look, seed: u32) -> Look {
    (0..=255).for_each(|key| look.set_entry(key, scattered(u32::from(key) + seed)));
    look
}

fn art(mode: Mode) -> Result<Sheet> {
    let texel = |x, y| match ((y * 16 + x) as u8, mode) {
        (key, Mode::AlphaBand) => Color::rgba(255 - x as u8 * 8, 40, 90, key),
        (key, Mode::Gradient) => Color::rgb(key, key, key),
        (key, _) => Color { r: key, ..scattered(key.into()) },
    };
    Sheet::new(Image::from_fn(16, 16, texel)?, mode)
}

/// A sprite of a sheet in a row of its own, and its texels as the CPU recolors them.
fn recolored(
    store: &mut Store,
    sheet: Sheet,
    look: Look,
) -> Result<(Sprite, impl Fn(u32, u32) -> Rgba + use<>)> {
    let image = sheet.recolored(&look)?;
    let sprite = Sprite::new(store.add_sheet(sheet)?.frame(0)).row(store.add_row(look)?);
    Ok((sprite.scale([4.0; 2]), move |x: u32, y: u32| {
        unit(image.pixel(x.min(15), y.min(15)).unwrap_or_default())
    }))
}

fn in_mode(store: &mut Store, mode: Mode) -> Result<(Sprite, impl Fn(u32, u32) -> Rgba + use<>)> {
    let sheet = art(mode)?;
    recolored(store, sheet.clone(), scattered_look(sheet.look(), 7))
}

fn one(sprite: Sprite) -> Content {
    Content::Sprites(Batch::from_iter([sprite]))
}

fn mode(mode: Mode) -> Result<Scene> {
    let mut store = Store::new();
    let (sprite, texel) = in_mode(&mut store, mode)?;
    let tolerance = 2 * u8::from(mode == Mode::AlphaBand);
    scene(format!("{mode} mode"), store, one(sprite), tolerance, |x, y| texel(x / 4, y / 4))
}

fn mixed_with_effects() -> Result<Scene> {
    let (mut store, [tint, flash]) =
        (Store::new(), [Color::rgba(250, 200, 120, 190), Color::rgba(0, 255, 90, 70)]);
    let made: Result<Vec<_>> = MODES.into_iter().map(|mode| in_mode(&mut store, mode)).collect();
    let (sprites, texels): (Vec<_>, Vec<_>) = made?.into_iter().unzip();
    // A stripe of each, from its own place in the art.
    let stripe = |(place, sprite): (u32, Sprite)| {
        sprite
            .crop([place * 3, 0, 4 - u32::from(place < 4), 16])
            .at([place as f32 * 12.0, 0.0])
            .tint(tint)
            .flash(flash)
    };
    let (batch, [tint, flash]) =
        ((0..).zip(sprites).map(stripe).collect(), [tint, flash].map(unit));
    scene("all modes, tinted and flashing", store, Content::Sprites(batch), 2, |x, y| {
        let texel = texels[(x as usize / 12).min(4)](x / 4, y / 4);
        let [r, g, b] =
            [0, 1, 2].map(|i| texel[i] * tint[i] * (1.0 - flash[3]) + flash[i] * flash[3]);
        [r, g, b, texel[3] * tint[3]]
    })
}

fn many_rows() -> Result<Scene> {
    let (mut store, sheet) = (Store::new(), art(Mode::Indexed)?);
    let (look, frame) = (sheet.look(), store.add_sheet(sheet)?.frame(0));
    let sprite = |row: u32| {
        let sprite =
            Sprite::new(frame).row(store.add_row(scattered_look(look.clone(), row + row / 256))?);
        Ok(sprite.crop([0, 0, 2, 2]).at([row % 32, row / 32].map(|cell| cell as f32 * 2.0)))
    };
    let batch = (0..1024).map(sprite).collect::<Result<_>>()?;
    scene("1,024 rows", store, Content::Sprites(batch), 0, |x, y| {
        let row = y / 2 * 32 + x / 2;
        unit(scattered(y % 2 * 16 + x % 2 + row + row / 256))
    })
}

fn edited_row() -> Result<Scene> {
    let (mut store, sheet) = (Store::new(), art(Mode::Indexed)?);
    let looks = [sheet.look(), scattered_look(sheet.look(), 99)];
    let row = store.add_row(sheet.look())?;
    let (sprite, texel) = recolored(&mut store, sheet, looks[1].clone())?;
    let content = Content::Edited(Batch::from_iter([sprite.row(row)]), row, looks.into());
    scene("a row edited between draws", store, content, 0, |x, y| texel(x / 4, y / 4))
}

fn soft_art() -> Result<Scene> {
    let texel = |x: u32, y: u32| Color::rgba(200, x as u8 * 13, x as u8 * 13, 255 - y as u8 * 16);
    let (mut store, main) = (Store::new(), Color::hex(0xc80000));
    let sheet = Sheet::soft(Image::from_fn(16, 16, texel)?, &[main])?;
    let mut look = sheet.look();
    look.swap(main, Color::hex(0x0050c8))?;
    let (sprite, texel) = recolored(&mut store, sheet, look)?;
    scene("soft art", store, one(sprite), 2, |x, y| texel(x / 4, y / 4))
}

fn graded_in_reverse() -> Result<Scene> {
    let mut store = Store::new();
    let ((under, _), (sprite, texel)) =
        (in_mode(&mut store, Mode::Plain)?, in_mode(&mut store, Mode::Indexed)?);
    let batch = Batch::from_iter([under, sprite.flip_x(true)]);
    let scene = scene("graded, front to back", store, Content::Sprites(batch), 2, |x, y| {
        let [r, g, b, a] = texel(15 - x / 4, y / 4);
        [b, r, g, a]
    })?;
    let matrix = [2, 0, 1, 3].map(|from| std::array::from_fn(|i| f32::from(i == from)));
    Ok(Scene { pass: scene.pass.color_matrix(matrix).front_to_back(true), ..scene })
}

/// The art covers the picture, in tiles if it is shrunk. Each pixel is the mean of a box of texels.
fn filtered(name: &str, filter: Filter, scale: f32) -> Result<Scene> {
    let mut store = Store::new();
    let (sprite, texel) = in_mode(&mut store, Mode::Indexed)?;
    let (tile, box_side) = (16.0 * scale, if filter == Filter::Linear { 1.0 } else { 1.0 / scale });
    let across = (SIDE as f32 / tile).ceil() as u32;
    let place = |i: u32| {
        sprite.scale([scale; 2]).at([i % across, i / across].map(|cell| cell as f32 * tile))
    };
    let taps = |pixel: u32| {
        let start = (pixel as f32 + 0.5) % tile / scale - box_side / 2.0;
        let share = move |edge: f32| {
            ((edge + 1.0).min(start + box_side) - edge.max(start)).max(0.0) / box_side
        };
        [0.0, 1.0, 2.0].map(|step| start.floor() + step).map(|edge| (edge as u32, share(edge)))
    };
    let batch = (0..across * across).map(place).collect();
    let scene = scene(name, store, Content::Sprites(batch), 4, |x, y| {
        let pairs = taps(x).into_iter().flat_map(|across| taps(y).map(|down| (across, down)));
        pairs.fold([0.0; 4], |sum, ((x, a), (y, b))| {
            std::array::from_fn(|i| sum[i] + texel(x, y)[i] * a * b)
        })
    })?;
    Ok(Scene { filter, ..scene })
}

/// Sixteen squares in a line, each over one texel of the texture.
fn squares(texture: Image, height: f32) -> Result<Mesh> {
    let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, height], [0.0, height]];
    let positions = (0..16).flat_map(|i| corners.map(|[x, y]| [x + i as f32 * 4.0, y, 0.5]));
    let indices = (0..16).flat_map(|i| [0, 1, 2, 0, 2, 3].map(|corner| i * 4 + corner));
    let uvs = (0..64).map(|vertex| [((vertex / 4) as f32 + 0.5) / 16.0, 0.5]);
    Mesh::new(Vec::from_iter(positions), Vec::from_iter(indices))?
        .with_uvs(Vec::from_iter(uvs))?
        .with_texture(texture)
}

fn colormap() -> Result<Image> {
    Image::from_fn(16, 1, |x, _| scattered(x))
}

fn meshes_by_row(name: &str, count: u32) -> Result<Scene> {
    let (mut store, height) = (Store::new(), SIDE / count);
    let baked = squares(colormap()?, height as f32)?.bake();
    let (mesh, mut objects, mut colors) = (store.add_baked_mesh(&baked), Vec::new(), Vec::new());
    for number in 0..count {
        let look = scattered_look(baked.look()?, 30 + number);
        colors.push(baked.recolored(&look)?);
        let matrix = std::array::from_fn(|i| {
            if i == 13 { (number * height) as f32 } else { f32::from(i % 5 == 0) }
        });
        objects.push(Object::new(mesh).row(store.add_row(look)?).matrix(matrix));
    }
    scene(name, store, Content::Meshes(objects), 2, |x, y| {
        unit(colors[(y / height) as usize][x as usize])
    })
}

fn mesh_by_uv() -> Result<Scene> {
    let mut store = Store::new();
    let mesh = store.add_uv_mesh(&squares(colormap()?, SIDE as f32)?.bake().remap());
    store.set_mesh_part(mesh, 3, scattered(99))?;
    let content = Content::Meshes(vec![Object::new(mesh)]);
    scene("mesh by UV", store, content, 2, |x, _| {
        unit(scattered(if x / 4 == 3 { 99 } else { x / 4 }))
    })
}

fn gradient_mesh() -> Result<Scene> {
    let (mut store, grays) =
        (Store::new(), Image::from_fn(16, 1, |x, _| Color::from([x as u8 * 17; 3]))?);
    let mesh = store.add_gradient_mesh(&squares(grays, SIDE as f32)?);
    let row = store.add_row(scattered_look(Look::gradient(&[BACKGROUND])?, 5))?;
    let content = Content::Meshes(vec![Object::new(mesh).row(row)]);
    scene("gradient-mapped mesh", store, content, 2, |x, _| unit(scattered(x / 4 * 17 + 5)))
}

pub fn all() -> Result<Vec<Scene>> {
    let others = [
        mixed_with_effects(),
        soft_art(),
        many_rows(),
        edited_row(),
        graded_in_reverse(),
        filtered("smooth filter", Filter::Smooth, 4.25),
        filtered("smooth filter, shrinking", Filter::Smooth, 0.5),
        filtered("linear filter", Filter::Linear, 4.0),
        meshes_by_row("mesh by row", 1),
        meshes_by_row("meshes by row, together", 8),
        mesh_by_uv(),
        gradient_mesh(),
    ];
    MODES.into_iter().map(mode).chain(others).collect()
}
