//! PNG, GIF and BMP. Paletted files keep their indices.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use image::{ImageDecoder, ImageFormat, ImageReader};

use crate::color::{Color, Mode};
use crate::error::{Error, Result, invalid};
use crate::image::{Image, check_size};
use crate::sheet::Sheet;

/// Reads an image as an indexed sheet of one frame, or an Aseprite file with its frames and clips. For
/// another mode, a color key or a shared palette, pass [`load_image`]'s result to [`Sheet::new`] or
/// [`Sheet::with_palette`].
pub fn load_sheet(path: impl AsRef<Path>) -> Result<Sheet> {
    load_as(path.as_ref(), |image| Sheet::new(image, Mode::Indexed))
}

pub(super) fn load_as(path: &Path, to_sheet: impl FnOnce(Image) -> Result<Sheet>) -> Result<Sheet> {
    let load = || {
        #[allow(unused_mut)]
        let mut file = open(path)?;
        #[cfg(feature = "aseprite")]
        if is_aseprite(file.fill_buf().map_err(Error::from_io)?) {
            let (image, frames) = super::load_aseprite(path, &[])?;
            return frames.apply(to_sheet(image)?);
        }
        to_sheet(read(file)?)
    };
    load().map_err(|error| error.in_file(path.display()))
}

fn open(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).map_err(Error::from_io)
}

/// Reads a PNG, a BMP, the first frame of a GIF, or with the `aseprite` feature such a file's frames side
/// by side. Gamma and color profiles are ignored.
pub fn load_image(path: impl AsRef<Path>) -> Result<Image> {
    open(path.as_ref()).and_then(read).map_err(|error| error.in_file(path.as_ref().display()))
}

/// As [`load_image`], from bytes.
pub fn decode_image(name: &str, bytes: &[u8]) -> Result<Image> {
    read(Cursor::new(bytes)).map_err(|error| error.in_file(name))
}

/// An RGBA PNG file's bytes.
pub fn encode_png(image: &Image) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .and_then(|mut writer| {
            writer.write_image_data(image.as_bytes()).and_then(|()| writer.finish())
        })
        .map_err(|error| invalid!("the PNG could not be encoded: {error}"))?;
    Ok(bytes)
}

/// Writes an RGBA PNG. If that fails, a file already there stays as it was.
pub fn save_png(path: impl AsRef<Path>, image: &Image) -> Result<()> {
    super::save::replace(path.as_ref(), &encode_png(image)?)
}

fn damaged(cause: impl Display) -> Error {
    invalid!("the image is damaged or cut short ({cause}); export it again")
}

pub(super) fn format_of(start: &[u8]) -> Option<ImageFormat> {
    let is_readable = |format: &ImageFormat| {
        matches!(format, ImageFormat::Png | ImageFormat::Gif | ImageFormat::Bmp)
            || *format == ImageFormat::Jpeg && cfg!(any(feature = "obj", feature = "gltf"))
    };
    image::guess_format(start).ok().filter(is_readable)
}

/// From the header alone.
#[cfg(any(feature = "obj", feature = "gltf"))]
pub(super) fn size_of_image(bytes: &[u8]) -> Option<[u32; 2]> {
    match format_of(bytes)? {
        ImageFormat::Gif => {
            gif::Decoder::new(bytes).ok().map(|gif| [gif.width(), gif.height()].map(u32::from))
        }
        format => ImageReader::with_format(Cursor::new(bytes), format)
            .into_dimensions()
            .ok()
            .map(Into::into),
    }
}

pub(super) fn is_aseprite(start: &[u8]) -> bool {
    // The magic number, and a color depth.
    matches!(start, [_, _, _, _, 0xe0, 0xa5, _, _, _, _, _, _, 8 | 16 | 32, 0, ..])
}

fn read(mut file: impl BufRead + Seek) -> Result<Image> {
    let start = file.fill_buf().map_err(Error::from_io)?;
    if is_aseprite(start) {
        #[cfg(feature = "aseprite")]
        return super::aseprite::read_image(file);
        #[cfg(not(feature = "aseprite"))]
        return Err(invalid!("this is an Aseprite file, which needs the `aseprite` feature"));
    }
    let format = format_of(start).ok_or_else(|| invalid!("this is not a PNG, GIF or BMP image"))?;
    // The header's own fields, since a decoder may refuse a huge size in its own words, or allocate.
    let field = |at: usize| start.get(at..).and_then(|rest| rest.first_chunk::<4>()).copied();
    let size = match (format, field(14).map(u32::from_le_bytes)) {
        (ImageFormat::Png, _) => [16, 20].map(|at| field(at).map(u32::from_be_bytes)),
        (ImageFormat::Bmp, Some(40..)) => {
            [18, 22].map(|at| field(at).map(|f| i32::from_le_bytes(f).unsigned_abs()))
        }
        _ => [None; 2],
    };
    if let [Some(width), Some(height)] = size {
        check_size(width, height)?;
    }
    const PNG_PALETTED: u8 = 3;
    match format {
        ImageFormat::Png if start.get(25) == Some(&PNG_PALETTED) => read_paletted_png(file),
        ImageFormat::Gif => read_gif(file),
        ImageFormat::Bmp => read_bmp(file),
        _ => read_true_color(file, format),
    }
}

fn read_true_color(file: impl BufRead + Seek, format: ImageFormat) -> Result<Image> {
    let decoder = ImageReader::with_format(file, format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let pixels = image::DynamicImage::from_decoder(decoder).map_err(damaged)?;
    Image::new(width, height, pixels.into_rgba8().into_raw())
}

fn table_of(rgb: &[u8]) -> Vec<Color> {
    rgb.chunks_exact(3).map(|entry| Color::rgb(entry[0], entry[1], entry[2])).collect()
}

fn read_paletted_png(file: impl BufRead + Seek) -> Result<Image> {
    let mut reader = png::Decoder::new(file).read_info().map_err(damaged)?;
    let mut packed = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut packed).map_err(damaged)?;
    let info = reader.info();
    let mut table = table_of(info.palette.as_deref().unwrap_or_default());
    for (entry, &alpha) in table.iter_mut().zip(info.trns.as_deref().unwrap_or_default()) {
        entry.a = alpha;
    }
    let bits = frame.bit_depth as usize;
    let index = |line: &[u8], x: usize| line[x * bits / 8] << (x * bits % 8) >> (8 - bits);
    let lines = packed.chunks(frame.line_size).take(frame.height as usize);
    let indices: Vec<_> =
        lines.flat_map(|line| (0..frame.width as usize).map(move |x| index(line, x))).collect();
    Image::from_indices(frame.width, frame.height, indices, &table)
}

fn read_gif(file: impl Read) -> Result<Image> {
    let mut decoder = gif::Decoder::new(file).map_err(damaged)?;
    let (width, height) = (u32::from(decoder.width()), u32::from(decoder.height()));
    let mut indices = vec![0; check_size(width, height)?];
    let frame = decoder
        .next_frame_info()
        .map_err(damaged)?
        .ok_or_else(|| damaged("it has no frame"))?
        .clone();
    let mut patch = vec![0; check_size(frame.width.into(), frame.height.into())?];
    decoder.read_into_buffer(&mut patch).map_err(damaged)?;
    let mut table = table_of(decoder.palette().map_err(damaged)?);
    if let Some(clear) = frame.transparent.map(usize::from) {
        // Encoders may put the transparent index just past the table.
        table.resize(table.len().max(clear + 1), Color::BLACK);
        table[clear].a = 0;
    }
    // The frame may cover only a part of the picture; the rest is transparent.
    let mut covered = vec![false; indices.len()];
    let (left, stride) = (usize::from(frame.left), width as usize);
    for (line, y) in patch.chunks(frame.width.into()).zip(usize::from(frame.top)..height as usize) {
        for (&index, x) in line.iter().zip(left..stride) {
            (indices[y * stride + x], covered[y * stride + x]) = (index, true);
        }
    }
    let mut image = Image::from_indices(width, height, indices, &table)?;
    image
        .pixels_mut()
        .iter_mut()
        .zip(covered)
        .filter(|(_, covered)| !covered)
        .for_each(|(pixel, _)| pixel.a = 0);
    Ok(image)
}

fn read_bmp(mut file: impl BufRead + Seek) -> Result<Image> {
    let decoder = image::codecs::bmp::BmpDecoder::new(&mut file).map_err(damaged)?;
    let table = decoder.get_palette().map(|table| table_of(table.as_flattened()));
    file.rewind().map_err(Error::from_io)?;
    let Some(mut table) = table else {
        let mut image = read_true_color(file, ImageFormat::Bmp)?;
        // Writers that do not use the alpha byte leave it at 0.
        let pixels = image.pixels_mut();
        if pixels.iter().all(|pixel| pixel.a == 0) {
            pixels.iter_mut().for_each(|pixel| pixel.a = 255);
        }
        return Ok(image);
    };

    // The decoder's own indexed output ignores run-length coding. With entry `i` of the table
    // rewritten as gray `i`, its colors are the indices in every coding.
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(Error::from_io)?;
    let field = |at: usize| {
        bytes
            .get(at..)
            .and_then(|rest| rest.first_chunk())
            .map_or(0, |f| u32::from_le_bytes(*f) as usize)
    };
    let (pixels_start, header_size) = (field(10), field(14));
    let (entry_size, bits, listed) =
        if header_size == 12 { (3, field(24), 0) } else { (4, field(28), field(46)) };
    let entries = bytes
        .get_mut(14 + header_size..pixels_start)
        .ok_or_else(|| damaged("it has no color table"))?;
    let count =
        if listed > 0 { listed } else { 1 << (bits & 0xff).min(8) }.min(entries.len() / entry_size);
    for (entry, index) in entries.chunks_exact_mut(entry_size).take(count).zip(0..=255) {
        entry[..3].fill(index);
    }
    table.truncate(count);
    let grays = read_true_color(Cursor::new(bytes), ImageFormat::Bmp)?;
    let indices: Vec<_> = grays.pixels().iter().map(|gray| gray.r).collect();
    Image::from_indices(grays.width(), grays.height(), indices, &table)
}
