//! The swatches and the text below the scene.

use recolor_gl::{Batch, Color};

use crate::common::text::{DIM, INK, PANEL, Pen};

pub const TOP: f32 = 612.0;
const SWATCH: f32 = 32.0;
const SWATCH_STEP: f32 = 42.0;
const CHOICE_STEP: f32 = 316.0;
const MARGIN: f32 = 24.0;

/// Something that the player picks a color for.
pub struct Choice {
    name: &'static str,
    pub parts: &'static [&'static str],
    pub colors: [u32; 6],
}

pub const CHOICES: [Choice; 4] = [
    Choice {
        name: "skin",
        parts: &["skin"],
        colors: [0xf8d4b4, 0xeeb88e, 0xc08858, 0x86543a, 0x8cb468, 0xb4d0e8],
    },
    Choice {
        name: "hair",
        parts: &["hair"],
        colors: [0x94562c, 0xe8c060, 0xd85828, 0x383040, 0xe4e4ec, 0xe070b0],
    },
    Choice {
        name: "eyes",
        parts: &["eyes"],
        colors: [0x38c8e8, 0x60e858, 0xffc020, 0xff4838, 0xc878ff, 0xe8f4ff],
    },
    Choice {
        name: "clothes",
        parts: &["tunic", "robe", "hood", "cape"],
        colors: [0x3f8c48, 0x6248bc, 0xb03038, 0x40647c, 0xd8a030, 0xc8d4e0],
    },
];

/// For each choice, the number of its color.
pub type Picks = [usize; CHOICES.len()];

pub struct Swatch {
    pub choice: usize,
    pub color: usize,
}

impl Swatch {
    fn all() -> impl Iterator<Item = Self> {
        let of_choice = |choice: usize| {
            (0..CHOICES[choice].colors.len()).map(move |color| Self { choice, color })
        };
        (0..CHOICES.len()).flat_map(of_choice)
    }

    pub fn at([x, y]: [f32; 2]) -> Option<Self> {
        Self::all().find(|swatch| {
            let [left, top] = swatch.corner();
            (left..left + SWATCH).contains(&x) && (top..top + SWATCH).contains(&y)
        })
    }

    fn corner(&self) -> [f32; 2] {
        [MARGIN + self.choice as f32 * CHOICE_STEP + self.color as f32 * SWATCH_STEP, TOP + 36.0]
    }
}

pub fn draw(pen: &Pen, [width, height]: [f32; 2], picks: Picks, figures: &str) -> Batch {
    let mut batch = Batch::new();
    pen.fill(&mut batch, [0.0, TOP, width, height - TOP], PANEL);
    for swatch in Swatch::all() {
        let choice = &CHOICES[swatch.choice];
        let [x, y] = swatch.corner();
        if swatch.color == 0 {
            pen.write(&mut batch, [x, y - 28.0], INK, choice.name);
        }
        if swatch.color == picks[swatch.choice] {
            pen.fill(&mut batch, [x - 4.0, y - 4.0, SWATCH + 8.0, SWATCH + 8.0], INK);
            pen.fill(&mut batch, [x - 2.0, y - 2.0, SWATCH + 4.0, SWATCH + 4.0], PANEL);
        }
        pen.fill(&mut batch, [x, y, SWATCH, SWATCH], Color::hex(choice.colors[swatch.color]));
    }
    let line = TOP + 80.0;
    let keys = "click: pick  drag: lantern  O: outfit  G: ghost  N: night  space: pause";
    pen.write(&mut batch, [MARGIN, line], DIM, keys);
    pen.write(&mut batch, [MARGIN + 3.0 * CHOICE_STEP - 24.0, line], INK, figures);
    batch
}
