//! A forest of randomly colored trees and two teams of gradient-mapped soldiers, through day and
//! night. Given a model's path, it shows that model in many colorings instead.
//!
//!     cargo run --example forest -- [MODEL] [--frames N] [--screenshot OUT.png]

mod common;

use std::f32::consts::TAU;
use std::path::Path;
use std::time::Duration;

use common::{Result, Scene, Screen, art};
use fastrand::Rng;
use glam::{Mat4, Quat, Vec3, vec3};
use recolor_gl::mesh::{Mesh, Object};
use recolor_gl::{Color, Look, Pass, RowId, Store, files};

const SECONDS_A_DAY: f32 = 24.0;
const LEAVES: [u32; 8] =
    [0x4fae4a, 0x7cc243, 0x2f8f5b, 0xe0b23a, 0xe07a2e, 0xc9463d, 0xe890b8, 0x58b8a8];

struct Forest {
    store: Store,
    objects: Vec<Object>,
    /// Each gradient's row, with its look by day and by night.
    gradients: Vec<(RowId, [Look; 2])>,
    seconds: f32,
    has_night: bool,
}

fn placed(object: Object, position: Vec3, angle: f32, scale: f32) -> Object {
    let matrix = Mat4::from_scale_rotation_translation(
        Vec3::splat(scale),
        Quat::from_rotation_y(angle),
        position,
    );
    object.matrix(matrix.to_cols_array())
}

/// A color that is within a few steps of `rgb`.
fn near(rng: &mut Rng, rgb: u32) -> Color {
    let Color { r, g, b, .. } = Color::hex(rgb);
    [r, g, b].map(|channel| channel.saturating_add_signed(rng.i8(-20..20))).into()
}

impl Forest {
    fn new(model: Option<&Path>) -> Result<Self> {
        let (store, objects, gradients) = Default::default();
        let mut forest =
            Self { store, objects, gradients, seconds: 0.0, has_night: model.is_none() };
        let rng = &mut Rng::with_seed(3);
        forest.lay_ground()?;
        match model {
            Some(path) => forest.exhibit(rng, path)?,
            None => forest.plant(rng).and_then(|()| forest.muster(rng))?,
        }
        Ok(forest)
    }

    /// Recolored by UV: one color for all, and no row.
    fn lay_ground(&mut self) -> Result {
        let corners = [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0]];
        let ground =
            self.store.add_uv_mesh(&Mesh::new(corners, [0, 1, 2, 0, 2, 3])?.bake().remap());
        self.store.set_mesh_part(ground, 0, Color::hex(0x6f9a52))?;
        self.objects.push(placed(Object::new(ground), Vec3::ZERO, 0.0, 45.0));
        Ok(())
    }

    /// Recolored by row: one mesh, and a row for each tree.
    fn plant(&mut self, rng: &mut Rng) -> Result {
        let tree = files::load_mesh(art::path("tree.obj"))?.bake();
        let mesh = self.store.add_baked_mesh(&tree);
        for number in 0..500u16 {
            let mut look = tree.look()?;
            let leaves = LEAVES[rng.usize(..LEAVES.len())];
            for (part, color) in
                [near(rng, 0x8a6244), near(rng, leaves), art::vivid(rng)].into_iter().enumerate()
            {
                look.set_entry(part as u8, color);
            }
            // A sunflower's spiral, around a clearing.
            let (angle, radius) =
                (f32::from(number) * 2.4, (150.0 + f32::from(number) * 2.6).sqrt());
            let object = Object::new(mesh).row(self.store.add_row(look)?);
            self.objects.push(placed(
                object,
                vec3(angle.cos(), 0.0, angle.sin()) * radius,
                rng.f32() * TAU,
                0.9 + rng.f32() * 0.6,
            ));
        }
        Ok(())
    }

    /// Gradient-mapped: skin, clothes and team color on one gray texture.
    fn muster(&mut self, rng: &mut Rng) -> Result {
        let soldier = self.store.add_gradient_mesh(&files::load_mesh(art::path("soldier.glb"))?);
        let skins = [self.gradient(0xe0a878)?, self.gradient(0xb07448)?, self.gradient(0x70452c)?];
        let clothes = [self.gradient(0x8c8478)?, self.gradient(0x606c80)?];
        for (side, color) in [(-1.0, 0xe03830), (1.0, 0x3070e8)] {
            let team = self.gradient(color)?;
            for place in 0..15u8 {
                let object = Object::new(soldier).rows([
                    skins[rng.usize(..3)],
                    clothes[rng.usize(..2)],
                    team,
                ]);
                let position = vec3(
                    side * (1.8 + f32::from(place / 5) * 1.7),
                    0.0,
                    f32::from(place % 5) * 1.8 - 3.6,
                );
                self.objects.push(placed(object, position, -side * TAU / 6.0, 1.3));
            }
        }
        Ok(())
    }

    fn gradient(&mut self, middle: u32) -> Result<RowId> {
        let day = Look::gradient_stops(&[
            (0.0, Color::hex(0x140c14)),
            (0.65, Color::hex(middle)),
            (1.0, Color::hex(0xfff0dc)),
        ])?;
        let night = day.faded_to(Color::hex(0x5078dc), 0.3);
        let row = self.store.add_row(day.clone())?;
        self.gradients.push((row, [day, night]));
        Ok(row)
    }

    /// The user's model in a grid: as it is in the front left, and the others recolored.
    fn exhibit(&mut self, rng: &mut Rng, path: &Path) -> Result {
        let model = files::load_mesh(path)?.bake();
        let [low, high] = model.bounds().map(Vec3::from);
        let foot =
            Mat4::from_translation(-vec3((low.x + high.x) / 2.0, low.y, (low.z + high.z) / 2.0));
        let fit = Mat4::from_scale(Vec3::splat(2.2 / (high - low).max_element())) * foot;
        let baked = self.store.add_baked_mesh(&model);
        for place in 0..24u8 {
            let colors: Vec<_> =
                model.parts().iter().filter(|_| place > 0).map(|_| art::vivid(rng)).collect();
            let object = if let Ok(mut look) = model.look() {
                for (part, color) in (0..=255).zip(colors) {
                    look.set_entry(part, color);
                }
                Object::new(baked).row(self.store.add_row(look)?)
            } else {
                // It has more parts than a row has entries.
                let mesh = self.store.add_uv_mesh(&model.remap());
                for (part, color) in colors.into_iter().enumerate() {
                    self.store.set_mesh_part(mesh, part, color)?;
                }
                Object::new(mesh)
            };
            let position =
                vec3(f32::from(place % 6) * 3.0 - 7.5, 0.0, 4.0 - f32::from(place / 6) * 3.6);
            self.objects
                .push(object.matrix((Mat4::from_translation(position) * fit).to_cols_array()));
        }
        Ok(())
    }
}

impl Scene for Forest {
    fn draw(&mut self, screen: &mut Screen, elapsed: Duration) -> Result {
        self.seconds += elapsed.as_secs_f32();
        let hour = if self.has_night { self.seconds / SECONDS_A_DAY * TAU } else { 0.0 };
        let darkness = 0.5 - 0.5 * hour.cos();
        for (row, [day, night]) in &self.gradients {
            self.store.set_look(*row, day.cross_faded(night, darkness)?)?;
        }
        let now = |day_dusk_night: [u32; 3]| {
            Look::gradient(&day_dusk_night.map(Color::hex))
                .map(|look| look.entries()[(darkness * 255.0) as usize])
        };

        let ([width, height], sway) = (screen.size(), (self.seconds * 0.15).sin() * 0.5);
        let eye = vec3(sway.sin() * 14.0, 8.5, sway.cos() * 14.0);
        let lens = glam::camera::rh::proj::opengl::perspective(0.8, width / height, 1.0, 120.0);
        let view = glam::camera::rh::view::look_at_mat4(eye, vec3(0.0, 1.5, -1.0), Vec3::Y);
        let pass = Pass::new((lens * view).to_cols_array())
            .viewport(screen.viewport())
            .light(
                [0.5 - hour.sin(), -0.8, -0.6],
                now([0x968c78, 0xa0603c, 0x303c64])?,
                now([0x8c90a0, 0x6c5c74, 0x38406c])?,
            )
            .clear(now([0xa8d4f0, 0xe89870, 0x101430])?);
        let report = screen.renderer.draw_meshes(&self.store, &self.objects, &pass)?;
        report.first_skipped.map_or(Ok(()), |(_, error)| Err(error.into()))
    }
}

fn main() -> std::process::ExitCode {
    common::run("forest", Forest::new)
}
