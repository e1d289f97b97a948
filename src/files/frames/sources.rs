//! Matches the tags of Aseprite's JSON to frames.
//!
//! A tag counts the frames of its own source file, and does not name that file. The list may hold many
//! sources, and may leave frames out, so only the frames' names say which is which.

use std::collections::HashMap;

use super::tags::{Tag, Tags};
use crate::error::Result;
use crate::sheet::Region;

const AMBIGUOUS: &str = "the list holds several sprites, and the tag fits more than one or none; export each by itself, or with --split-tags";
const CELLS: &str = "its frames were split into cells or share a name";
const UNNAMED: &str = "the tags seem to be of several sprites, and the frames' names do not say which is which; export with the default names";

/// A frame's name by Aseprite's default: `title (layer) #tag number.extension`.
struct Name<'a> {
    title: &'a str,
    layer: &'a str,
    tag: Option<&'a str>,
    number: usize,
}

impl<'a> Name<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        extension.starts_with(|letter: char| letter.is_ascii_alphabetic()).then_some(())?;
        let numbered =
            stem.rsplit_once(' ').and_then(|(rest, number)| Some((rest, number.parse().ok()?)));
        // A source of one frame has no number.
        let (rest, number) = numbered.unwrap_or((stem, 0));
        let (rest, tag) =
            rest.rsplit_once(" #").map_or((rest, None), |(rest, tag)| (rest, Some(tag)));
        let layered = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        let (title, layer) = layered.unwrap_or((rest, ""));
        Some(Self { title, layer, tag, number })
    }
}

/// The frames of one source file, or of its first layer.
struct Source<'a> {
    title: &'a str,
    layer: &'a str,
    /// Each frame's number in the source, and its place in the list, in order.
    frames: Vec<(usize, usize)>,
}

/// `counts_places` is for versions that counted a source's exported frames only.
pub(super) fn match_tags(tags: &[Tag], frames: &[Region], counts_places: bool) -> Result<Tags> {
    let names: Option<Vec<_>> = frames.iter().map(|frame| Name::parse(frame.name()?)).collect();
    let is_numbered =
        |names: &Vec<Name>| names.iter().any(|name| name.number > 0 || name.tag.is_some());
    let mut matched = Tags::default();
    match names.filter(is_numbered) {
        Some(names) if names.iter().any(|name| name.tag.is_some()) => {
            by_tag_name(tags, &names, &mut matched)?
        }
        Some(names) => by_number(tags, &sources(&names, counts_places), &mut matched)?,
        // Aseprite lists a source's tags in order, so a step back is the next source.
        None if tags.windows(2).any(|pair| !can_follow(&pair[0], &pair[1])) => {
            tags.iter().for_each(|tag| matched.refuse(tag.name.clone(), UNNAMED))
        }
        None => tags.iter().try_for_each(|tag| matched.add_by_place(tag, frames.len()))?,
    }
    Ok(matched)
}

fn sources<'a>(names: &[Name<'a>], counts_places: bool) -> Vec<Source<'a>> {
    let (mut sources, mut by_title) = (Vec::new(), HashMap::new());
    for (place, &Name { title, layer, number, .. }) in names.iter().enumerate() {
        let index = *by_title.entry(title).or_insert_with(|| {
            sources.push(Source { title, layer, frames: Vec::new() });
            sources.len() - 1
        });
        let source = &mut sources[index];
        if source.layer == layer {
            source.frames.push((if counts_places { source.frames.len() } else { number }, place));
        }
    }
    sources.iter_mut().for_each(|source| source.frames.sort());
    sources
}

fn by_number(tags: &[Tag], sources: &[Source], matched: &mut Tags) -> Result<()> {
    let owners = if sources.len() == 1 { vec![Some(0); tags.len()] } else { owners(tags, sources) };
    let mut uses = HashMap::new();
    for (tag, owner) in tags.iter().zip(&owners) {
        let (first, is_shared) = uses.entry(&tag.name).or_insert((owner, false));
        *is_shared |= *first != owner;
    }
    for (tag, owner) in tags.iter().zip(&owners) {
        let Some(Source { title, frames, .. }) = owner.map(|owner| &sources[owner]) else {
            matched.refuse(tag.name.clone(), AMBIGUOUS);
            continue;
        };
        let name = if uses[&tag.name].1 { qualified(tag, title) } else { tag.name.clone() };
        let frames = &frames[frames.partition_point(|frame| frame.0 < tag.from.0)..];
        let frames = &frames[..frames.partition_point(|frame| frame.0 <= tag.to.0)];
        if frames.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            matched.refuse(name, CELLS);
        } else {
            matched.add(name, tag.one_loop(frames.iter().map(|frame| frame.1).collect())?)?;
        }
    }
    Ok(())
}

fn qualified(tag: &Tag, title: &str) -> String {
    format!("{} ({title})", tag.name)
}

/// Whether two tags in a row can be of one source, whose tags are sorted by start and then longest first.
fn can_follow(first: &Tag, second: &Tag) -> bool {
    (first.from.0, second.to.0) < (second.from.0, first.to.0)
}

/// Each tag's source, where the earliest and the latest that it can have are the same.
fn owners(tags: &[Tag], sources: &[Source]) -> Vec<Option<usize>> {
    let last_frame = |source: usize| sources[source].frames.last().map_or(0, |frame| frame.0);
    let sweep = |is_backward: bool, reach: fn(&Tag) -> usize| {
        let turned =
            |index: usize, count: usize| if is_backward { count - 1 - index } else { index };
        let (mut owners, mut step) = (vec![0; tags.len()], 0);
        for done in 0..tags.len() {
            let tag = turned(done, tags.len());
            let second = tag + usize::from(is_backward);
            step += usize::from(done > 0 && !can_follow(&tags[second - 1], &tags[second]));
            step = (step..sources.len())
                .find(|&step| reach(&tags[tag]) <= last_frame(turned(step, sources.len())))?;
            owners[tag] = turned(step, sources.len());
        }
        Some(owners)
    };
    let agreed = |reach| {
        let both = sweep(false, reach)?.into_iter().zip(sweep(true, reach)?);
        Some(both.map(|(earliest, latest)| (earliest == latest).then_some(earliest)).collect())
    };
    // A tag ends past its source's last frame only if empty frames were left out.
    agreed(|tag| tag.to.0)
        .or_else(|| agreed(|tag| tag.from.0))
        .unwrap_or_else(|| vec![None; tags.len()])
}

/// For `--split-tags`, where each frame names its tag.
fn by_tag_name(tags: &[Tag], names: &[Name], matched: &mut Tags) -> Result<()> {
    let mut groups = HashMap::<_, Vec<Source>>::new();
    for (place, &Name { title, layer, tag, number }) in names.iter().enumerate() {
        let group = groups.entry(tag).or_default();
        match group.last_mut().filter(|last| last.title == title) {
            Some(last) => last.frames.extend((last.layer == layer).then_some((number, place))),
            None => group.push(Source { title, layer, frames: vec![(number, place)] }),
        }
    }
    let mut taken = HashMap::new();
    for tag in tags {
        let group = groups.get(&Some(tag.name.as_str())).map_or(&[][..], Vec::as_slice);
        let index = *taken.entry(&tag.name).and_modify(|index| *index += 1).or_insert(0);
        let source = group.get(index);
        let name = source
            .filter(|_| group.len() > 1)
            .map_or(tag.name.clone(), |source| qualified(tag, source.title));
        let frames = source.iter().flat_map(|source| &source.frames).map(|frame| frame.1).collect();
        matched.add(name, tag.one_loop(frames)?)?;
    }
    Ok(())
}
