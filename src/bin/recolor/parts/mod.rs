//! `recolor parts`, which writes a first looks file.

mod picture;
mod ramps;

use std::path::{Path, PathBuf};

use recolor_gl::files::{self, Looks};
use recolor_gl::{Color, Error, Image, Mode, Parts, Sheet};

use crate::coloring::Source;
use crate::{Result, check_is_not_input, in_file, print};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Repainted copies of the art; each becomes a look, named as its file
    copies: Vec<PathBuf>,
    /// The looks file to write, which must be new [default: standard output]
    #[arg(short, long, value_name = "OUT.toml")]
    output: Option<PathBuf>,
    /// Replaces a looks file that is already there
    #[arg(long, requires = "output")]
    force: bool,
    /// Also draws a picture that labels each part
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
    /// Groups only the main colors, as is done anyway past 256 colors
    #[arg(long)]
    soft: bool,
}

/// The art, by its main colors.
struct Art {
    image: Image,
    colors: Vec<Color>,
    /// Each visible pixel's place in `colors`.
    owners: Vec<Option<u8>>,
}

struct Copy<'a> {
    path: &'a Path,
    image: Image,
    /// What each main color of the art became.
    colors: Vec<Color>,
}

pub fn run(arguments: &Arguments) -> Result {
    for output in arguments.output.iter().chain(&arguments.picture) {
        arguments
            .copies
            .iter()
            .chain([&arguments.source.image])
            .try_for_each(|input| check_is_not_input(output, input))?;
    }
    if let Some(path) = arguments.output.as_ref().filter(|path| path.is_file() && !arguments.force)
    {
        return Err(format!(
            "{} is already there, and may hold your edits; give --force to replace it",
            path.display()
        )
        .into());
    }
    let image = arguments.source.load()?;
    let (sheet, is_soft) = match Sheet::new(image.clone(), Mode::Indexed) {
        Ok(sheet) if !arguments.soft => (sheet, false),
        Ok(_) | Err(Error::TooManyColors { .. }) => (Sheet::soft(image.clone(), &[])?, true),
        Err(error) => return Err(error.into()),
    };
    let art = Art::new(image, &sheet);
    if art.colors.is_empty() {
        return Err(format!("{}: it has no visible pixel", arguments.source.image.display()).into());
    }
    let mut copies = Vec::new();
    for path in &arguments.copies {
        let image = arguments.source.keyed_out(files::load_image(path)?);
        let edits = sheet.look_from_example(&image, None).map_err(in_file(path))?.0.edits();
        let became =
            |&color: &Color| edits.iter().find(|edit| edit.0 == color).map_or(color, |edit| edit.1);
        copies.push(Copy { path, image, colors: art.colors.iter().map(became).collect() });
    }
    if arguments.source.color_key.is_some() || !arguments.source.layer.is_empty() {
        eprintln!(
            "recolor: note: a looks file holds no --color-key or --layer, so give them again wherever you use it"
        );
    }
    let parts = ramps::find(&art, &copies);
    let mut looks = Looks::new(parts.clone()).soft(is_soft);
    // As the file will load it, since naming the main colors can change soft art's entries.
    let sheet = looks.sheet(art.image.clone())?;
    for copy in &copies {
        add_look(&mut looks, &parts, &art, &sheet, copy)?;
    }
    if let Some(path) = &arguments.picture {
        files::save_png(path, &picture::draw(&art, &parts)?)?;
    }
    match &arguments.output {
        Some(path) => Ok(files::save_looks(path, &looks)?),
        None => print(&files::encode_looks(&looks)),
    }
}

impl Art {
    fn new(image: Image, sheet: &Sheet) -> Self {
        let (mut colors, counts) = (Vec::new(), sheet.key_counts());
        let place_of = |key: u8| {
            let main =
                sheet.palette().main_color_of(key).filter(|_| counts[usize::from(key)] > 0)?;
            let place = colors.iter().position(|&color| color == main).unwrap_or(colors.len());
            colors.extend((place == colors.len()).then_some(main));
            Some(place as u8)
        };
        let places: Vec<_> = (0..=255).map(place_of).collect();
        let owner = |texel: &Color| places[usize::from(texel.r)].filter(|_| texel.a != 0);
        Self { owners: sheet.keyed_image().pixels().iter().map(owner).collect(), image, colors }
    }
}

fn add_look(looks: &mut Looks, parts: &Parts, art: &Art, sheet: &Sheet, copy: &Copy) -> Result {
    let stem = copy.path.file_stem().unwrap_or_default().to_string_lossy();
    let name = &unused_name(&stem, looks.names());
    looks.add_look(name);
    let became = |shade: &Color| {
        art.colors
            .iter()
            .position(|color| color == shade)
            .map_or(*shade, |place| copy.colors[place])
    };
    for (part, shades) in parts.iter() {
        let ramp: Vec<_> = shades.iter().map(became).collect();
        let changes =
            || shades.iter().copied().zip(ramp.iter().copied()).filter(|(old, new)| old != new);
        // A ramp maps by lightness, so a copy that reorders the shades needs them one by one.
        let (mut by_ramp, mut by_color) = (sheet.look(), sheet.look());
        let is_ramp = by_ramp.set_part_ramp(parts, part, &ramp).is_ok()
            && changes().all(|(old, new)| by_color.swap(old, new).is_ok())
            && by_ramp.edits() == by_color.edits();
        if is_ramp && ramp != shades {
            looks.set_part_ramp(name, part, &ramp)?;
        } else {
            changes().for_each(|(old, new)| looks.swap(name, old, new));
        }
    }
    let drawn = sheet.recolored(&looks.look(sheet, name)?)?;
    let tolerance = if looks.is_soft() { 16 } else { 0 };
    let is_wrong = |(a, b): &(&Color, &Color)| {
        let apart = a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b));
        (u32::from(apart) * u32::from(b.a)).max(u32::from(a.a.abs_diff(b.a)) * 255)
            > tolerance * 255
    };
    match drawn.pixels().iter().zip(copy.image.pixels()).filter(is_wrong).count() {
        0 => {}
        wrong => eprintln!(
            "recolor: note: the look {name:?} gets {wrong} pixels of {} wrong, where it is more than a change of colors",
            copy.path.display()
        ),
    }
    Ok(())
}

fn unused_name<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<_> = taken.collect();
    let name = |copy| if copy == 1 { wanted.into() } else { format!("{wanted}-{copy}") };
    (1..).map(name).find(|name| !taken.contains(&name.as_str())).unwrap_or_default()
}
