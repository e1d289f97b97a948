//! Reads a looks file, with the line of whatever is wrong.

use std::collections::HashSet;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Change, Looks, Model, Place, Setting, VERSION, find};
use crate::color::Color;
use crate::error::{Error, Result, invalid};

const MOST_PARTS: usize = 1024;
const KEYS: [&str; 6] = ["version", "soft", "mask", "model", "parts", "looks"];

type Value<'a> = Spanned<DeValue<'a>>;

/// Where each line ends.
struct Lines(Vec<usize>);

pub(super) fn read(text: &str) -> Result<Looks> {
    let lines = Lines(text.match_indices('\n').map(|end| end.0).collect());
    let table = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        // An unquoted color is a comment to TOML.
        let is_unquoted = text
            .get(at..)
            .is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with('#'));
        let hint = if is_unquoted { "; a color needs quotes, as in \"#8c5a32\"" } else { "" };
        invalid!("this is not valid TOML: {}{hint}", error.message()).at_line(lines.at(at))
    })?;
    let is_swap = |line: &str| {
        line.trim_start()
            .strip_prefix('#')
            .and_then(|rest| rest.split_once('='))
            .is_some_and(|(key, _)| !key.starts_with(' ') && is_color(key))
    };
    if let Some(line) = text.lines().position(is_swap) {
        return Err(invalid!("this color needs quotes, or TOML takes it for a comment; to keep it one, put a space after the #").at_line(line + 1));
    }
    let mut entries = in_order(table.get_ref());
    // The version comes first, as a later one may have other keys, and parts come before looks.
    entries.sort_by_key(|entry| find(KEYS.into_iter(), entry.0).unwrap_or(1));
    if !entries.first().is_some_and(|entry| entry.0.eq_ignore_ascii_case("version")) {
        return Err(invalid!("a looks file starts with `version = {VERSION}`").at_line(1));
    }
    let (mut looks, mut seen) = (Looks::default(), HashSet::new());
    for (key, line, value) in entries {
        let here = |error: Error| error.at_line(lines.at(line));
        let key = key.to_ascii_lowercase();
        if !seen.insert(key.clone()) {
            return Err(here(invalid!("{key} is given twice")));
        }
        match (key.as_str(), value.get_ref()) {
            ("version", DeValue::Integer(number)) if number.as_str().parse() == Ok(VERSION) => {}
            ("version", DeValue::Integer(number)) => {
                return Err(here(invalid!(
                    "it has version {number}, and this release reads version {VERSION}"
                )));
            }
            ("version", _) => return Err(lines.expected("a whole number with no quotes", value)),
            ("soft", &DeValue::Boolean(is_soft)) => looks.is_soft = is_soft,
            ("soft", _) => return Err(lines.expected("true or false", value)),
            ("mask", DeValue::String(file)) => looks.mask = Some(file.to_string()),
            ("mask", _) => return Err(lines.expected("a file's name in quotes", value)),
            ("model", _) => looks.model = lines.read_model(value)?,
            ("parts", _) => lines.read_parts(value, &mut looks)?,
            ("looks", _) => {
                for (name, _, look) in lines.table(value, "a table such as [looks.ginger]")? {
                    looks.looks.push((name.into(), lines.read_look(look, &looks)?));
                }
            }
            _ => return Err(here(Error::unknown("key", vec![key], KEYS.into_iter()))),
        }
    }
    Ok(looks)
}

/// A word such as "facade" is more likely a name.
fn is_color(key: &str) -> bool {
    key.parse::<Color>().is_ok()
        && (key.contains(|letter: char| letter.is_ascii_digit()) || key.get(..2) == key.get(2..4))
}

/// Each key, where it starts, and its value.
fn in_order<'a>(table: &'a DeTable<'a>) -> Vec<(&'a str, usize, &'a Value<'a>)> {
    let mut entries: Vec<_> =
        table.iter().map(|(key, value)| (&**key.get_ref(), key.span().start, value)).collect();
    entries.sort_by_key(|entry| entry.1);
    entries
}

impl Lines {
    fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }

    fn expected(&self, wanted: &str, found: &Value) -> Error {
        invalid!("expected {wanted}, and found a TOML {}", found.get_ref().type_str())
            .at_line(self.at(found.span().start))
    }

    fn table<'a>(
        &self,
        value: &'a Value<'a>,
        wanted: &str,
    ) -> Result<Vec<(&'a str, usize, &'a Value<'a>)>> {
        value.get_ref().as_table().map(in_order).ok_or_else(|| self.expected(wanted, value))
    }

    fn color(&self, value: &Value) -> Result<Color> {
        let text = value
            .get_ref()
            .as_str()
            .ok_or_else(|| self.expected("a color in quotes, such as \"#8c5a32\"", value))?;
        text.parse().map_err(|error: Error| error.at_line(self.at(value.span().start)))
    }

    fn text(&self, value: &Value) -> Result<String> {
        value
            .get_ref()
            .as_str()
            .map(String::from)
            .ok_or_else(|| self.expected("a name in quotes", value))
    }

    fn number(&self, value: &Value) -> Result<u32> {
        let number = value
            .get_ref()
            .as_integer()
            .and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok());
        number.ok_or_else(|| self.expected("a whole number from 0 up", value))
    }

    /// One item, or a list of them.
    fn list<T>(&self, value: &Value, item: fn(&Self, &Value) -> Result<T>) -> Result<Vec<T>> {
        match value.get_ref() {
            DeValue::Array(list) => list.iter().map(|value| item(self, value)).collect(),
            _ => Ok(vec![item(self, value)?]),
        }
    }

    fn unknown_key(&self, key: &str, start: usize, known: &[&str]) -> Error {
        Error::unknown("key", vec![key.into()], known.iter().copied()).at_line(self.at(start))
    }

    fn read_model(&self, value: &Value) -> Result<Model> {
        const KEYS: [&str; 4] = ["swatches", "keep", "drop", "hide"];
        let mut model = Model::default();
        for (key, start, value) in self.table(value, "the table [model]")? {
            let place =
                find(KEYS.into_iter(), key).ok_or_else(|| self.unknown_key(key, start, &KEYS))?;
            model.lines[place] = Some(self.at(start));
            match key.to_ascii_lowercase().as_str() {
                "swatches" => {
                    let grid = self.list(value, Self::number)?.try_into();
                    model.swatches = Some(grid.map_err(|_| {
                        invalid!("write swatches = [COLUMNS, LINES]").at_line(self.at(start))
                    })?);
                }
                "keep" => model.keep.extend(self.list(value, Self::text)?),
                "drop" => model.drop.extend(self.list(value, Self::text)?),
                _ => model.hide.extend(self.list(value, Self::text)?),
            }
        }
        Ok(model)
    }

    fn read_place(&self, keys: &[(&str, usize, &Value)], line: usize) -> Result<Place> {
        let mut place = Place { line, ..Place::default() };
        for &(key, start, value) in keys {
            match key.to_ascii_lowercase().as_str() {
                "node" => place.node = Some(self.text(value)?),
                "material" => place.material = Some(self.text(value)?),
                "number" => place.numbers.extend(self.list(value, Self::number)?),
                "mask" => {
                    return Err(invalid!("a part with a mask takes no other key").at_line(line));
                }
                _ => {
                    return Err(self.unknown_key(
                        key,
                        start,
                        &["mask", "node", "material", "number"],
                    ));
                }
            }
        }
        if place.node.is_none() && place.material.is_none() && place.numbers.is_empty() {
            return Err(invalid!("the part lists no number").at_line(line));
        }
        Ok(place)
    }

    fn read_parts(&self, value: &Value, looks: &mut Looks) -> Result<()> {
        for (number, (name, start, part)) in
            self.table(value, "the table [parts]")?.into_iter().enumerate()
        {
            let here = |error: Error| Err(error.at_line(self.at(start)));
            let parts = std::mem::take(&mut looks.parts);
            looks.parts = match part.get_ref().as_table().map(in_order).as_deref() {
                _ if number == MOST_PARTS => {
                    return here(invalid!("a looks file may have {MOST_PARTS} parts"));
                }
                None => parts.with(name, self.list(part, Self::color)?),
                Some([(key, _, color)]) if key.eq_ignore_ascii_case("mask") => {
                    parts.with_mask(name, self.color(color)?)
                }
                Some([]) => return here(invalid!("the part {name:?} is empty; list its colors")),
                Some(keys) => {
                    looks.places.push((name.into(), self.read_place(keys, self.at(start))?));
                    parts.with(name, [])
                }
            };
        }
        Ok(())
    }

    fn read_look(&self, value: &Value, looks: &Looks) -> Result<Vec<Setting>> {
        let (mut settings, mut seen) = (Vec::new(), HashSet::new());
        for (key, start, value) in self.table(value, "a table such as [looks.ginger]")? {
            let (line, is_part) =
                (self.at(start), find(looks.parts.iter().map(|part| part.0), key).is_some());
            let change = if !is_part && (key.trim().starts_with('#') || is_color(key)) {
                Change::Color(
                    key.parse::<Color>().map_err(|error| error.at_line(line))?.opaque(),
                    self.color(value)?,
                )
            } else {
                looks
                    .part_change(key, self.list(value, Self::color)?)
                    .map_err(|error| error.at_line(line))?
            };
            if !seen.insert(change.target().map(String::from)) {
                return Err(invalid!("{key:?} is set twice in this look").at_line(line));
            }
            settings.push(Setting { change, line: Some(line) });
        }
        Ok(settings)
    }
}
