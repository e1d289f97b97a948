//! The specification as plain arithmetic. It uses nothing from the crate.

pub type Rgba = [u8; 4];

/// A mode, with the character's colors.
#[derive(Clone, Debug)]
pub enum Recolor {
    /// Art color and entry. Colors that are not listed stay as they are.
    Indexed(Vec<([u8; 3], Rgba)>),
    /// These three hold 256 entries.
    RedKey(Vec<Rgba>),
    AlphaBand(Vec<Rgba>),
    Gradient(Vec<Rgba>),
    Plain,
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Rgba>,
}

#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub position: [f32; 2],
    pub origin: [f32; 2],
    pub scale: [f32; 2],
    pub rotation: f32,
    pub flips: [bool; 2],
    pub tint: Rgba,
    pub flash: Rgba,
    /// A row's hit flash.
    pub row_flash: Option<[u8; 3]>,
}

impl Placing {
    pub fn at(x: f32, y: f32) -> Self {
        let (origin, scale, flips) = ([0.0; 2], [1.0; 2], [false; 2]);
        Self {
            position: [x, y],
            origin,
            scale,
            rotation: 0.0,
            flips,
            tint: [255; 4],
            flash: [0; 4],
            row_flash: None,
        }
    }
}

fn unit(color: Rgba) -> [f64; 4] {
    color.map(|channel| f64::from(channel) / 255.0)
}

fn mix(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

pub fn luma(texel: Rgba) -> f64 {
    0.299 * f64::from(texel[0]) + 0.587 * f64::from(texel[1]) + 0.114 * f64::from(texel[2])
}

/// One texel's premultiplied output.
pub fn shade(texel: Rgba, recolor: &Recolor, placing: &Placing) -> [f64; 4] {
    let mut entry = match recolor {
        Recolor::Indexed(swaps) => {
            let swap = swaps.iter().rfind(|swap| swap.0 == texel[..3]);
            swap.map_or([texel[0], texel[1], texel[2], 255], |swap| swap.1)
        }
        Recolor::RedKey(row) => row[usize::from(texel[0])],
        Recolor::AlphaBand(row) => row[usize::from(texel[3])],
        Recolor::Gradient(row) => row[luma(texel).round() as usize],
        Recolor::Plain => [0; 4],
    };
    if let Some([r, g, b]) = placing.row_flash {
        entry = [r, g, b, if matches!(recolor, Recolor::Indexed(_)) { entry[3] } else { 255 }];
    }
    let (c, s, tint, flash) = (unit(texel), unit(entry), unit(placing.tint), unit(placing.flash));
    let channel = |i: usize| match recolor {
        Recolor::Indexed(_) => s[i],
        Recolor::RedKey(_) | Recolor::Gradient(_) => mix(c[i], s[i], s[3]),
        Recolor::AlphaBand(_) if texel[3] >= 224 => mix(c[i], s[i], s[3]),
        Recolor::AlphaBand(_) => mix(c[i], s[i] * c[0], s[3]),
        Recolor::Plain => c[i],
    };
    let alpha = tint[3]
        * match recolor {
            Recolor::Indexed(_) => c[3] * s[3],
            Recolor::AlphaBand(_) => f64::from(u8::from(texel[3] >= 128)),
            _ => c[3],
        };
    let [r, g, b] = [0, 1, 2].map(|i| mix(channel(i) * tint[i], flash[i], flash[3]) * alpha);
    [r, g, b, alpha]
}

/// Pixel centers this close to a texel's edge, in pixels, may take either side.
const EDGE: f64 = 0.05;

pub struct Canvas {
    width: usize,
    /// Premultiplied. `None` where either side of an edge would be right.
    pixels: Vec<Option<Rgba>>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![Some([0; 4]); width * height] }
    }

    pub fn draw(&mut self, frame: &Picture, recolor: &Recolor, placing: &Placing) {
        let (sin, cos) = f64::from(placing.rotation).sin_cos();
        let sample = |x: f64, y: f64| {
            let (x, y) = (x - f64::from(placing.position[0]), y - f64::from(placing.position[1]));
            let [column, line] =
                [(0, x * cos + y * sin, frame.width), (1, y * cos - x * sin, frame.height)].map(
                    |(axis, at, size)| {
                        let at =
                            at / f64::from(placing.scale[axis]) + f64::from(placing.origin[axis]);
                        let at = if placing.flips[axis] { size as f64 - at } else { at };
                        (0.0..size as f64).contains(&at).then_some(at as usize)
                    },
                );
            column
                .zip(line)
                .map_or([0; 4], |(column, line)| frame.pixels[line * frame.width + column])
        };
        for (index, pixel) in self.pixels.iter_mut().enumerate() {
            let (x, y) = ((index % self.width) as f64 + 0.5, (index / self.width) as f64 + 0.5);
            let texel = sample(x, y);
            let around = [(-EDGE, -EDGE), (EDGE, -EDGE), (-EDGE, EDGE), (EDGE, EDGE)];
            if around.iter().any(|(dx, dy)| sample(x + dx, y + dy) != texel) {
                *pixel = None;
            } else if texel[3] > 0 {
                let over = shade(texel, recolor, placing);
                let under = if over[3] == 1.0 { Some([0; 4]) } else { *pixel };
                let blend = |under: Rgba| {
                    [0, 1, 2, 3].map(|i| {
                        (over[i] * 255.0 + f64::from(under[i]) * (1.0 - over[3])).round() as u8
                    })
                };
                *pixel = under.map(blend);
            }
        }
    }

    /// Compares premultiplied bytes, top line first. Names the first pixel that is too far off.
    pub fn compare(&self, found: &[u8], tolerance: u8) -> Result<(), String> {
        if found.len() != self.pixels.len() * 4
            || self.pixels.iter().flatten().count() * 2 < self.pixels.len()
        {
            return Err("the sizes differ, or the model is unsure of most pixels".into());
        }
        for (index, (wanted, found)) in self.pixels.iter().zip(found.chunks(4)).enumerate() {
            if wanted.is_some_and(|wanted| {
                wanted.iter().zip(found).any(|(a, b)| a.abs_diff(*b) > tolerance)
            }) {
                return Err(format!(
                    "pixel {},{} is {found:?}, not {wanted:?}",
                    index % self.width,
                    index / self.width
                ));
            }
        }
        Ok(())
    }
}
