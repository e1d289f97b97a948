//! Contenders take turns, frame by frame, so that the machine's drift falls on all alike.

use std::time::{Duration, Instant};

use crate::Result;
use crate::scene::SIZE;

pub const CHECKED_FRAME: u32 = 5;
const WARM_UP_FRAMES: u32 = 2;
/// A contest runs for its time, but for at least and at most this many frames.
const FRAMES: [u32; 2] = [7, 201];

pub trait Contender {
    /// Draws the frame at `time` over black, and returns its milliseconds, `glFinish` included.
    fn frame(&mut self, time: u32) -> Result<f64>;
    /// The last frame as RGBA, top line first.
    fn pixels(&mut self) -> Result<Vec<u8>>;
}

/// A median, and the distance between the quartiles as a share of it.
#[derive(Clone, Copy)]
pub struct Figure {
    pub median: f64,
    pub spread: f64,
}

impl Figure {
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let quartile = |number: usize| samples[(samples.len() - 1) * number / 4];
        Self { median: quartile(2), spread: (quartile(3) - quartile(1)) / quartile(2) }
    }
}

pub type Entrant<'a> = (&'static str, Box<dyn Contender + 'a>);

/// Fails unless all drew something, and all but `exempt` drew the same as the first.
pub fn check_pixels(entrants: &mut [Entrant], exempt: &str, tolerance: u8) -> Result {
    let mut ours = None;
    for (name, contender) in entrants {
        contender.frame(CHECKED_FRAME)?;
        let pixels = contender.pixels()?;
        let lit = pixels.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count();
        if pixels.len() != (SIZE[0] * SIZE[1] * 4) as usize || lit < pixels.len() / 40 {
            return Err(format!("{name} drew nothing").into());
        }
        let ours: &Vec<u8> = ours.get_or_insert_with(|| pixels.clone());
        let wrong = ours.iter().zip(&pixels).position(|(a, b)| a.abs_diff(*b) > tolerance);
        if let Some(byte) = wrong.filter(|_| *name != exempt) {
            let (x, y) = (byte as u32 / 4 % SIZE[0], byte as u32 / 4 / SIZE[0]);
            return Err(format!(
                "{name} differs from us at {x},{y}: {} against {}",
                pixels[byte], ours[byte]
            )
            .into());
        }
    }
    Ok(())
}

pub fn race(entrants: &mut [Entrant], seconds: u64) -> Result<Vec<(&'static str, Figure)>> {
    let (start, mut samples) = (Instant::now(), vec![Vec::new(); entrants.len()]);
    let mut order: Vec<_> = (0..entrants.len()).collect();
    let mut rng = fastrand::Rng::with_seed(2);
    for time in 0..WARM_UP_FRAMES + FRAMES[1] {
        if time >= WARM_UP_FRAMES + FRAMES[0] && start.elapsed() > Duration::from_secs(seconds) {
            break;
        }
        rng.shuffle(&mut order);
        for &place in &order {
            let milliseconds = entrants[place].1.frame(time)?;
            samples[place].extend((time >= WARM_UP_FRAMES).then_some(milliseconds));
        }
    }
    Ok(entrants
        .iter()
        .zip(samples)
        .map(|(entrant, samples)| (entrant.0, Figure::of(samples)))
        .collect())
}

/// The median microseconds of each small job, which gets the number of its call. They take turns too.
pub fn microseconds<const N: usize>(
    calls: u32,
    mut jobs: [&mut dyn FnMut(u32) -> Result; N],
) -> Result<[f64; N]> {
    let mut samples = [(); N].map(|()| Vec::new());
    for round in 0..21 {
        for (job, samples) in jobs.iter_mut().zip(&mut samples) {
            let start = Instant::now();
            (0..calls).try_for_each(|call| job(round * calls + call))?;
            samples.push(start.elapsed().as_secs_f64() * 1e6 / f64::from(calls));
        }
    }
    Ok(samples.map(|samples| Figure::of(samples).median))
}
