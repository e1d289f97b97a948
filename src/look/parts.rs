//! Sets a part to one color or to a ramp.
//!
//! That takes three steps: [`Members`] finds the part's entries, its [`Tones`] give the main shade and the
//! range of lightness, and a function from `shades` says what each shade becomes.

use super::Look;
use super::follow::Repaint;
use super::members::{Members, absent};
use super::shades::{Shift, Stops, multiplied};
use crate::color::{Area, Color, KEYS, Naming, Oklab, Part, Parts, Selector, Shading, Table};
use crate::error::{Result, invalid};

impl Look {
    /// Sets a part to one color, and its shades follow.
    ///
    /// The part's [main shade](Part::with_main) becomes exactly `color`. The others take its hue, and keep
    /// their order of lightness and their chroma relative to it. Close to the art's own color the artist's
    /// shifts of hue return, so that picking the main shade changes nothing. A shade that this art lacks
    /// is skipped, and the others come out as if it were there.
    ///
    /// # Errors
    /// If there is no such part, the art has none of it, or in red-key mode a shade collides.
    pub fn set_part(&mut self, parts: &Parts, name: &str, color: Color) -> Result<()> {
        let selection = self.select(parts, name)?;
        let part = selection.part;
        if part.shading() == Shading::Multiply {
            return self.repaint(
                &selection,
                &|shade| multiplied(color, shade, Color::WHITE),
                Knots::AsShaded(Shading::Multiply),
            );
        }
        let tones = selection.tones(&self.table);
        let main = tones.main(part);
        let shift = Shift::new(main.into(), color.into()).for_shades(tones.shades());
        let shade_to_color = |shade: Color| {
            if shade == main {
                color
            } else {
                shift.apply(shade.into()).to_color().with_alpha(color.a)
            }
        };
        self.repaint(&selection, &shade_to_color, Knots::AsShaded(Shading::Relative))
    }

    /// Sets a part to a ramp of colors, in any order.
    ///
    /// A ramp of as many colors as the part lists maps shade for shade, the darkest to the darkest. Any other spans the part's range of
    /// lightness, and each shade takes its place in it by lightness. One color is as
    /// [`set_part`](Self::set_part).
    ///
    /// # Errors
    /// If the ramp is empty, or as [`set_part`](Self::set_part).
    pub fn set_part_ramp(&mut self, parts: &Parts, name: &str, ramp: &[Color]) -> Result<()> {
        let listed = parts.part(name)?.shades();
        match *ramp {
            [] => return Err(invalid!("the ramp for {name:?} needs a color")),
            [color] => return self.set_part(parts, name, color),
            _ => {}
        }
        let selection = self.select(parts, name)?;
        if ramp.len() == listed.len() {
            let stops = Stops::shade_for_shade(listed, ramp);
            if let Some(eased) = stops.eased().filter(|_| self.table.is_soft) {
                return self.repaint(&selection, &|shade| eased.color_for(shade), Knots::TooFew);
            }
            self.repaint(
                &selection,
                &|shade| stops.color_for(shade),
                Knots::AsShaded(Shading::Relative),
            )
        } else {
            let stops = Stops::spanning(selection.lightness_range(&self.table), ramp);
            self.repaint(&selection, &|shade| stops.color_for(shade), Knots::TooFew)
        }
    }

    /// A part's main shade, and the share that each key has in it.
    pub(crate) fn describe_part(&self, parts: &Parts, name: &str) -> Result<(Color, [f32; KEYS])> {
        let mut look = self.clone();
        let selection = look.select(parts, name)?;
        let main = selection.tones(&look.table).main(selection.part);
        let mut shares = [0.0; KEYS];
        match &selection.members {
            Some(members) => shares = members.shares(&look.table),
            None => {
                for shade in selection.part.named_shades().filter(|&shade| look.has(shade)) {
                    shares[usize::from(look.rules.key_of(shade))] = 1.0;
                }
            }
        }
        Ok((main, shares))
    }

    fn select<'a>(&mut self, parts: &'a Parts, name: &str) -> Result<Selection<'a>> {
        self.catch_up();
        let part = parts.part(name)?;
        if self.rules.naming == Naming::ByIndex {
            return Ok(Selection { part, members: Some(Members::find(&self.table, parts, name)?) });
        }
        let is_by_color = matches!(part.selector, Selector::Shades(_)) && part.layer().is_none();
        if !is_by_color || part.named_shades().next().is_none() {
            return Err(absent(&self.table, part, name));
        }
        self.check_has_any(part.named_shades())?;
        Ok(Selection { part, members: None })
    }

    fn repaint(
        &mut self,
        selection: &Selection,
        shade_to_color: &dyn Fn(Color) -> Color,
        knots: Knots,
    ) -> Result<()> {
        let Some(members) = &selection.members else {
            // On a copy, since a later shade may collide.
            let mut look = self.clone();
            for shade in selection.part.named_shades().filter(|&shade| self.has(shade)) {
                look.show_as(shade, shade_to_color(shade))?;
            }
            *self = look;
            return Ok(());
        };
        let mut entries = self.entries;
        for key in members.keys() {
            let shade = self.table.color(key);
            entries[key] =
                shade.lerp(shade_to_color(shade), f32::from(members.direct[key]) / 255.0);
        }
        let mut own_ramps =
            self.table.ramps.iter().zip(members.ramps).filter(|&(_, share)| share > 0);
        let knots_suffice = own_ramps.all(|(ramp, _)| knots == Knots::AsShaded(ramp.shading));
        let repaint = Repaint {
            shares: &members.ramps,
            shade_to_color: (!knots_suffice).then_some(shade_to_color),
        };
        self.commit_part(entries, &members.direct.map(|share| share > 0), &repaint);
        Ok(())
    }
}

/// Whether the knots of a soft part can carry a change to its other shades.
#[derive(Clone, Copy, PartialEq)]
enum Knots {
    /// They can, if the part was loaded with this shading.
    AsShaded(Shading),
    /// The change has colors between and beyond them.
    TooFew,
}

/// A part that the art has some of.
struct Selection<'a> {
    part: &'a Part,
    /// `None` in red-key mode, where a color's key is not its place in the table.
    members: Option<Members>,
}

impl Selection<'_> {
    fn tones(&self, table: &Table) -> Tones {
        let mut tones = Tones::new();
        let member_keys = self.members.iter().flat_map(Members::keys);
        // Soft loading has found the median of a layer's pixels.
        let is_of_layer = |&key: &usize| table.role(key).area.mask == Some(Area::REST_OF_LAYER);
        if let Some(key) = member_keys.clone().find(is_of_layer) {
            tones.push(table.color(key), 1);
            return tones;
        }
        if self.part.shades().is_empty() {
            // Partial shares are the edges of a mask, and may be of any color.
            let most = self.members.iter().flat_map(|members| members.direct).max().unwrap_or(0);
            let is_inside = |&key: &usize| {
                self.members.as_ref().is_some_and(|members| members.direct[key] == most)
            };
            for key in member_keys.filter(is_inside) {
                tones.push(table.color(key), table.swatches[key].pixels.into());
            }
            return tones.sorted();
        }
        let area_of = |shade: Color| -> u64 {
            let alike = (0..table.len()).filter(|&key| table.color(key) == shade);
            let in_reach = alike.filter(|&key| self.part.reaches(table.layer_of(key)));
            in_reach.map(|key| u64::from(table.swatches[key].pixels)).sum()
        };
        let areas = self.part.shades().iter().map(|&shade| area_of(shade)).filter(|&area| area > 0);
        let mean_area = areas.clone().sum::<u64>() / areas.count().max(1) as u64;
        for &shade in self.part.shades() {
            // Soft art's shades are only samples. A shade that exact art lacks counts as an average one,
            // so that a unit with little of the part gets the same colors as the rest of its army.
            let area = match area_of(shade) {
                _ if table.is_soft => 1,
                0 => mean_area.max(1),
                area => area,
            };
            tones.push(shade, area);
        }
        tones.sorted()
    }

    fn lightness_range(&self, table: &Table) -> [f32; 2] {
        let is_own =
            |number: usize| self.members.as_ref().is_some_and(|members| members.ramps[number] > 0);
        let own_ramps = (0..table.ramps.len()).filter(|&number| is_own(number));
        let of_pixels = own_ramps.flat_map(|number| table.ramps[number].lightness_range);
        let tones = self.tones(table);
        let levels = tones.shades().map(|shade| shade.lightness).chain(of_pixels);
        levels.fold([f32::MAX, f32::MIN], |[darkest, lightest], level| {
            [darkest.min(level), lightest.max(level)]
        })
    }
}

/// A part's shades with their areas, from dark to light. They are on the stack, since a color picker sets a
/// part each frame. Only red-key art can have more than fit, and then the first ones stand for all.
struct Tones {
    tones: [Tone; KEYS],
    len: usize,
}

#[derive(Clone, Copy, Default)]
struct Tone {
    color: Color,
    shade: Oklab,
    area: u64,
}

impl Tones {
    fn new() -> Self {
        Self { tones: [Tone::default(); KEYS], len: 0 }
    }

    fn push(&mut self, color: Color, area: u64) {
        if self.len < KEYS {
            self.tones[self.len] = Tone { color, shade: color.into(), area };
            self.len += 1;
        }
    }

    fn sorted(mut self) -> Self {
        self.tones[..self.len]
            .sort_unstable_by(|a, b| a.shade.lightness.total_cmp(&b.shade.lightness));
        self
    }

    fn shades(&self) -> impl Iterator<Item = Oklab> {
        self.tones[..self.len].iter().map(|tone| tone.shade)
    }

    /// The shade that the part names, or else that of the median pixel. Of two, it is the lighter.
    fn main(&self, part: &Part) -> Color {
        if let Some(main) = part.main() {
            return main;
        }
        let tones = &self.tones[..self.len];
        let total: u64 = tones.iter().map(|tone| tone.area).sum();
        let mut so_far = 0;
        for tone in tones {
            so_far += tone.area;
            if so_far * 2 > total {
                return tone.color;
            }
        }
        unreachable!("a selection has a shade, and every shade has an area")
    }
}
