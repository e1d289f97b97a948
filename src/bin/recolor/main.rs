//! The `recolor` command: a thin shell over the library.

#![forbid(unsafe_code)]

mod check;
mod coloring;
mod export;
mod inspect;
mod parts;
mod render;
mod values;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use recolor_gl::{Band, Color, files};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Recolors images, finds their parts, inspects images, palettes and models, and checks a GL driver. Needs no display.
///
/// A COLOR is RRGGBB or RRGGBBAA, with or without "#".
#[derive(Parser)]
#[command(name = "recolor", version)]
enum Command {
    /// Draws the whole image once, through the GL renderer
    Render(render::Arguments),
    /// Writes exact recolored images, or GLB files if IMAGE is a model, or a kit for another engine, without GL
    Export(export::Arguments),
    /// Groups the art's colors into parts, and writes a first looks file
    Parts(parts::Arguments),
    /// Converts ordinary art to alpha-band art
    Bands {
        /// A PNG, GIF, BMP or Aseprite file
        image: PathBuf,
        /// The PNG file to write
        #[arg(short, long, value_name = "OUT.png")]
        output: PathBuf,
        /// Puts a color in band a or b, with a brightness of two hex digits; repeatable
        #[arg(long, required = true, value_name = "COLOR=a:BRIGHTNESS", value_parser = values::band_mapping)]
        map: Vec<(Color, Band, u8)>,
    },
    /// Lists an image's colors and red collisions, a palette's colors, or a model's parts
    Inspect {
        /// An image, a palette file, or an OBJ, glTF or GLB model
        file: PathBuf,
        /// Prints JSON instead of a table
        #[arg(long)]
        json: bool,
        /// Lists a model's parts as this looks file bakes them
        #[arg(long, value_name = "FILE")]
        looks: Option<PathBuf>,
    },
    /// Draws known scenes on this machine's GL drivers, and prints a report for a bug tracker
    Check(check::Arguments),
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("recolor: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result {
    match command {
        Command::Render(arguments) => render::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Parts(arguments) => parts::run(&arguments),
        Command::Bands { image, output, map } => {
            let (art, snapped) =
                files::load_image(&image)?.to_bands(&map).map_err(in_file(&image))?;
            files::save_png(output, &art)?;
            eprintln!("recolor: snapped the alpha of {snapped} pixels to 0 or 255");
            Ok(())
        }
        Command::Inspect { file, json, looks } => {
            print(&inspect::describe(&file, json, looks.as_deref())?)
        }
    }
}

fn print(text: &str) -> Result {
    match std::io::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

fn is_model(path: &std::path::Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["obj", "gltf", "glb"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// For outputs that are not plainly a new version of an input.
fn check_is_not_input(output: &std::path::Path, input: &std::path::Path) -> Result {
    if output
        .canonicalize()
        .is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output))
    {
        return Err(format!(
            "{} is an input, and would be lost; write elsewhere",
            output.display()
        )
        .into());
    }
    Ok(())
}

fn refuse_usage(complaint: &str) -> ! {
    Command::command().error(clap::error::ErrorKind::ArgumentConflict, complaint).exit()
}

fn in_file(path: &std::path::Path) -> impl Fn(recolor_gl::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}
