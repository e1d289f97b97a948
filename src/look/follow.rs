//! Moves the mixed entries of soft art along with the main colors that they are made of.
//!
//! An entry is drawn as its own color plus, for each ingredient, `share * (new - old)`. For a main color,
//! `new` is its entry. For a shade of a ramp, `new` comes from the two knots around it in lightness.

use super::Look;
use super::shades::{Shift, multiplied};
use crate::color::{Color, KEYS, Knot, Oklab, Ramp, Shading, Source, Table};

type Entries = [Color; KEYS];

/// The ramps that setting a part has given new colors.
pub(super) struct Repaint<'a> {
    /// By the ramp's number: how much of it is the part, of 255.
    pub shares: &'a [u8; KEYS],
    /// What each of their shades becomes, where that is more than their knots can tell.
    pub shade_to_color: Option<&'a dyn Fn(Color) -> Color>,
}

impl Repaint<'_> {
    /// What a shade of a ramp becomes, unless its knots are to say that.
    fn color_of(&self, ramp: u8, shade: Color) -> Option<Color> {
        let share = self.shares[usize::from(ramp)];
        let shade_to_color = self.shade_to_color.filter(|_| share > 0)?;
        Some(shade.lerp(shade_to_color(shade), f32::from(share) / 255.0))
    }
}

impl Look {
    /// Takes new entries, and moves the mixes of those that changed. What a fade added stays added.
    pub(super) fn commit(&mut self, entries: Entries) {
        let is_set = std::array::from_fn(|key| entries[key] != self.entries[key]);
        self.commit_keys(entries, &is_set);
    }

    /// As `commit`, where a key may have been set to what it already was. It then stays so.
    pub(super) fn commit_keys(&mut self, mut entries: Entries, is_set: &[bool; KEYS]) {
        for key in self.table.following_keys().filter(|&key| !is_set[key]) {
            let has_moved = |source| source_has_moved(&self.table, source, &self.entries, &entries);
            if self.sources_of(key).any(has_moved) {
                entries[key] = self.deviation(key).added_to(follow(&self.table, &entries, key));
            }
        }
        self.entries = entries;
    }

    /// As `commit`, for a part that has been set: its mixes start afresh, whatever was done to them before.
    pub(super) fn commit_part(
        &mut self,
        mut entries: Entries,
        is_set: &[bool; KEYS],
        repaint: &Repaint,
    ) {
        let mut is_fresh = *is_set;
        for key in self.table.following_keys().filter(|&key| !is_set[key]) {
            is_fresh[key] = self.sources_of(key).any(|source| match source {
                Source::Main(main_key) => is_fresh[usize::from(main_key)],
                Source::Ramp { number, .. } => {
                    repaint.shares[usize::from(number)] > 0
                        || source_has_moved(&self.table, source, &self.entries, &entries)
                }
            });
            if is_fresh[key] {
                entries[key] = follow_repainted(&self.table, &entries, key, Some(repaint));
            }
        }
        self.entries = entries;
    }

    fn sources_of(&self, key: usize) -> impl Iterator<Item = Source> {
        self.table.role(key).mix.ingredients().map(|ingredient| ingredient.source)
    }
}

fn source_has_moved(table: &Table, source: Source, before: &Entries, after: &Entries) -> bool {
    let has_moved = |key: u8| before[usize::from(key)] != after[usize::from(key)];
    match source {
        Source::Main(key) => has_moved(key),
        Source::Ramp { number, .. } => {
            table.ramps[usize::from(number)].knots.iter().any(|knot| has_moved(knot.key))
        }
    }
}

/// What a key is drawn as, if nobody has set it and the main colors are drawn as `entries` says.
pub(super) fn follow(table: &Table, entries: &Entries, key: usize) -> Color {
    follow_repainted(table, entries, key, None)
}

fn follow_repainted(
    table: &Table,
    entries: &Entries,
    key: usize,
    repaint: Option<&Repaint>,
) -> Color {
    let [red, green, blue, _] = table.color(key).to_unit();
    // Premultiplied, so that hiding one side of an edge leaves the other side's color.
    let mut rgb = [red, green, blue];
    let mut alpha = 1.0;
    for ingredient in table.role(key).mix.ingredients() {
        let (old, new) = match ingredient.source {
            Source::Main(main_key) => {
                (table.color(main_key.into()), entries[usize::from(main_key)])
            }
            Source::Ramp { number, shade } => {
                let ramp = &table.ramps[usize::from(number)];
                let repainted = repaint.and_then(|repaint| repaint.color_of(number, shade));
                (shade, repainted.unwrap_or_else(|| follow_knots(table, entries, ramp, shade)))
            }
        };
        let old = old.to_unit();
        let new = new.to_unit();
        for (channel, value) in rgb.iter_mut().enumerate() {
            *value += ingredient.fraction() * (new[channel] * new[3] - old[channel]);
        }
        alpha -= ingredient.fraction() * (1.0 - new[3]);
    }
    let [red, green, blue] = rgb.map(|value| value / alpha.max(1e-3));
    Color::from_unit([red, green, blue, alpha])
}

/// What any shade of a ramp becomes, given what its knots have become.
fn follow_knots(table: &Table, entries: &Entries, ramp: &Ramp, shade: Color) -> Color {
    let old_color = |knot: Knot| table.color(knot.key.into());
    let new_color = |knot: Knot| entries[usize::from(knot.key)];
    let own = Oklab::from(shade);
    let lighter = ramp.knots.partition_point(|knot| knot.shade.lightness < own.lightness);
    // Past either end of the ramp, both are the knot at that end.
    let below = ramp.knots[lighter.saturating_sub(1)];
    let above = ramp.knots[lighter.min(ramp.knots.len() - 1)];
    if new_color(below) == old_color(below) && new_color(above) == old_color(above) {
        return shade;
    }
    let span = above.shade.lightness - below.shade.lightness;
    let position = if span > 0.0 { (own.lightness - below.shade.lightness) / span } else { 0.0 };
    let alpha = new_color(below).lerp(new_color(above), position).a;

    if ramp.shading == Shading::Multiply {
        let [from_below, from_above] =
            [below, above].map(|knot| multiplied(new_color(knot), shade, old_color(knot)));
        return from_below.lerp(from_above, position).with_alpha(alpha);
    }
    let shift_of = |knot: Knot| Shift::new(knot.shade, new_color(knot).into());
    let from_below = shift_of(below);
    if span <= 0.0 {
        return from_below.apply(own).to_color().with_alpha(alpha);
    }
    let from_above = shift_of(above);
    // Each knot would carry the lightness on by a rule of its own, and the two could cross.
    let lightness = from_below.target().lerp(from_above.target(), position).lightness;
    let blended = from_below.apply(own).lerp(from_above.apply(own), position);
    Oklab { lightness, ..blended }.to_color().with_alpha(alpha)
}

/// The difference between two entries, channel by channel.
#[derive(Clone, Copy)]
pub(super) struct Deviation([i16; 4]);

impl Deviation {
    pub fn between(from: Color, to: Color) -> Self {
        let from = <[u8; 4]>::from(from);
        let to = <[u8; 4]>::from(to);
        Self(std::array::from_fn(|channel| i16::from(to[channel]) - i16::from(from[channel])))
    }

    pub fn is_zero(self) -> bool {
        self.0 == [0; 4]
    }

    pub fn added_to(self, entry: Color) -> Color {
        let entry = <[u8; 4]>::from(entry);
        let sum =
            |channel: usize| (i16::from(entry[channel]) + self.0[channel]).clamp(0, 255) as u8;
        std::array::from_fn::<_, 4, _>(sum).into()
    }
}
