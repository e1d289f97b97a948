//! A camera that drifts until the user moves it, and eases to where it is sent.

use std::time::Duration;

use glam::{Vec2, vec2};
use recolor_gl::Pass;

use crate::ground::SIZE;

pub struct Camera {
    center: Vec2,
    zoom: f32,
    wanted_zoom: f32,
    /// Seconds of drifting so far. `None` once the user has panned.
    drift: Option<f32>,
    screen: Vec2,
}

impl Camera {
    pub fn new() -> Self {
        Self {
            center: SIZE / 2.0,
            zoom: 1.7,
            wanted_zoom: 1.7,
            drift: Some(0.0),
            screen: Vec2::ONE,
        }
    }

    /// `step` is the town's time, which can be paused, and `elapsed` the user's.
    pub fn follow(&mut self, screen: [f32; 2], step: Duration, elapsed: Duration) -> Pass {
        if let Some(seconds) = &mut self.drift {
            *seconds += step.as_secs_f32();
            self.center =
                SIZE / 2.0 + vec2((*seconds * 0.07).sin() * 400.0, (*seconds * 0.11).sin() * 150.0);
        }
        let left = (self.zoom - self.wanted_zoom) * (-10.0 * elapsed.as_secs_f32()).exp();
        (self.zoom, self.screen) =
            (self.wanted_zoom + if left.abs() > 1e-4 { left } else { 0.0 }, screen.into());
        let ([left, top], size) = (self.to_world([0.0; 2]), self.screen / self.zoom);
        Pass::view([left, top, size.x, size.y])
    }

    pub fn pan(&mut self, by: [f32; 2]) {
        (self.center, self.drift) =
            ((self.center - Vec2::from(by) / self.zoom).clamp(Vec2::ZERO, SIZE), None);
    }

    pub fn zoom_by(&mut self, steps: f32) {
        self.wanted_zoom = (self.wanted_zoom * 1.15f32.powf(steps)).clamp(1.0 / 32.0, 12.0);
    }

    pub fn to_world(&self, point: [f32; 2]) -> [f32; 2] {
        (self.center + (Vec2::from(point) - self.screen / 2.0) / self.zoom).into()
    }
}
