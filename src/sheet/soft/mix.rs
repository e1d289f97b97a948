//! Explains a color as a mix of up to three others.

pub(super) type Rgb = [f32; 3];

/// A color that may go into a mix.
#[derive(Clone, Copy)]
pub(super) struct Ingredient {
    /// The main color's shade. `None` for black or white, which only stand for shading.
    pub main: Option<usize>,
    pub color: Rgb,
    /// What using it costs, in steps of color.
    pub cost: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Mix {
    pub shares: [(Option<usize>, f32); 3],
    /// How far the mix is from the color.
    pub miss: f32,
    pub cost: f32,
}

impl Mix {
    pub const NONE: Self = Self { shares: [(None, 0.0); 3], miss: f32::MAX, cost: f32::MAX };

    /// Takes the nearest mix of these ingredients, if it uses them all and is cheaper.
    pub fn consider(&mut self, color: Rgb, ingredients: &[Ingredient]) {
        let cost: f32 = ingredients.iter().map(|ingredient| ingredient.cost).sum();
        if cost >= self.cost {
            return;
        }
        let from_first = |other: Rgb| [0, 1, 2].map(|i| other[i] - ingredients[0].color[i]);
        let [u, v] =
            [1, 2].map(|i| ingredients.get(i).map_or([0.0; 3], |other| from_first(other.color)));
        let (wanted, [uu, uv, vv]) = (from_first(color), [dot(u, u), dot(u, v), dot(v, v)]);
        let (wu, wv, determinant) = (dot(wanted, u), dot(wanted, v), uu * vv - uv * uv);
        let [s, t] = match ingredients.len() {
            1 => [0.0; 2],
            2 => [wu / uu, 0.0],
            // Three colors in a line leave the shares open.
            _ if determinant <= uu * vv * 1e-4 => return,
            _ => [(wu * vv - wv * uv) / determinant, (wv * uu - wu * uv) / determinant],
        };
        let left = [0, 1, 2].map(|i| wanted[i] - s * u[i] - t * v[i]);
        let (shares, miss) = ([1.0 - s - t, s, t], dot(left, left).sqrt());
        if shares.iter().all(|&share| share >= 0.0) && cost + miss < self.cost {
            let share = |i: usize| (ingredients.get(i).and_then(|used| used.main), shares[i]);
            *self = Self { shares: [0, 1, 2].map(share), miss, cost: cost + miss };
        }
    }

    /// The cheapest mix of the `likely` ingredients, or of one `unlikely` with the first two of those.
    pub fn best(color: Rgb, likely: &[Ingredient], unlikely: &[Ingredient]) -> Self {
        let mut best = Self::NONE;
        for (i, &a) in likely.iter().enumerate() {
            best.consider(color, &[a]);
            for (j, &b) in likely[..i].iter().enumerate() {
                best.consider(color, &[a, b]);
                likely[..j].iter().for_each(|&c| best.consider(color, &[a, b, c]));
            }
        }
        for &other in unlikely {
            best.consider(color, &[other]);
            likely.iter().take(2).for_each(|&a| best.consider(color, &[a, other]));
            if let [a, b, ..] = *likely {
                best.consider(color, &[a, b, other]);
            }
        }
        best
    }
}

fn dot(a: Rgb, b: Rgb) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
