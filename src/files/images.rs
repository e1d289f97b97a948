//! PNG, GIF and BMP, told apart by their first bytes.
//!
//! A paletted file keeps its indices, since two entries of one color may be two things to the artist.
//! The `image` crate expands palettes, so it decodes only true color, and each paletted format has a
//! reader here. A header's size is checked before any memory is taken for its pixels.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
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
    let failed = |error| invalid!("the PNG could not be encoded: {error}");
    let mut writer = encoder.write_header().map_err(failed)?;
    writer.write_image_data(image.as_bytes()).map_err(failed)?;
    writer.finish().map_err(failed)?;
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
            || *format == ImageFormat::Jpeg
                && cfg!(any(feature = "more-images", feature = "obj", feature = "gltf"))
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
    // A decoder may refuse a huge size in its own words, or allocate for it.
    if let Some([width, height]) = size_in_header(start, format) {
        check_size(width, height)?;
    }
    const PNG_COLOR_TYPE_AT: usize = 25;
    let is_paletted_png = format == ImageFormat::Png
        && start.get(PNG_COLOR_TYPE_AT) == Some(&(png::ColorType::Indexed as u8));
    match format {
        ImageFormat::Png if is_paletted_png => read_paletted_png(file),
        ImageFormat::Gif => read_gif(file),
        ImageFormat::Bmp => read_bmp(file),
        _ => read_true_color(file, format),
    }
}

fn four_bytes_at(bytes: &[u8], at: usize) -> Option<[u8; 4]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// The size of a PNG or a BMP, from its header's own fields.
fn size_in_header(start: &[u8], format: ImageFormat) -> Option<[u32; 2]> {
    match format {
        ImageFormat::Png => {
            let side = |at| four_bytes_at(start, at).map(u32::from_be_bytes);
            Some([side(16)?, side(20)?])
        }
        // Older headers have sides of 16 bits, which no decoder minds.
        ImageFormat::Bmp if bmp_field(start, BMP_HEADER_SIZE_AT) >= 40 => {
            // A negative height says that the top line comes first.
            let side = |at| four_bytes_at(start, at).map(i32::from_le_bytes);
            Some([side(18)?.unsigned_abs(), side(22)?.unsigned_abs()])
        }
        _ => None,
    }
}

/// The most memory that a decoder may take for all but the pixels. A PNG's color profile is compressed,
/// so a small file could hold a huge one. A profile that does not fit is skipped, and we use none.
fn metadata_budget(file: &mut impl Seek) -> Result<u64> {
    let file_size = file.seek(SeekFrom::End(0)).map_err(Error::from_io)?;
    file.rewind().map_err(Error::from_io)?;
    Ok((4 << 20) + 4 * file_size)
}

fn read_true_color(mut file: impl BufRead + Seek, format: ImageFormat) -> Result<Image> {
    let mut limits = image::Limits::default();
    if format == ImageFormat::Png {
        limits.max_alloc = Some(metadata_budget(&mut file)?);
    }
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let pixels = image::DynamicImage::from_decoder(decoder).map_err(damaged)?;
    Image::new(width, height, pixels.into_rgba8().into_raw())
}

fn table_of(rgb: &[u8]) -> Vec<Color> {
    rgb.chunks_exact(3).map(|entry| Color::rgb(entry[0], entry[1], entry[2])).collect()
}

fn read_paletted_png(file: impl BufRead + Seek) -> Result<Image> {
    let mut decoder = png::Decoder::new(file);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut packed = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut packed).map_err(damaged)?;
    let info = reader.info();
    let mut table = table_of(info.palette.as_deref().unwrap_or_default());
    for (entry, &alpha) in table.iter_mut().zip(info.trns.as_deref().unwrap_or_default()) {
        entry.a = alpha;
    }
    // A byte holds 1, 2, 4 or 8 indices, the first in its highest bits.
    let bits = frame.bit_depth as usize;
    let index = |line: &[u8], x: usize| line[x * bits / 8] << (x * bits % 8) >> (8 - bits);
    let lines = packed.chunks(frame.line_size).take(frame.height as usize);
    let indices: Vec<_> =
        lines.flat_map(|line| (0..frame.width as usize).map(move |x| index(line, x))).collect();
    Image::from_indices(frame.width, frame.height, indices, &table)
}

fn read_gif(file: impl Read) -> Result<Image> {
    let mut decoder = gif::Decoder::new(file).map_err(damaged)?;
    let width = u32::from(decoder.width());
    let height = u32::from(decoder.height());
    let pixel_count = check_size(width, height)?;
    let frame = decoder.next_frame_info().map_err(damaged)?;
    let frame = frame.ok_or_else(|| damaged("it has no frame"))?.clone();
    let mut patch = vec![0; check_size(frame.width.into(), frame.height.into())?];
    decoder.read_into_buffer(&mut patch).map_err(damaged)?;
    let mut table = table_of(decoder.palette().map_err(damaged)?);
    if let Some(clear) = frame.transparent.map(usize::from) {
        // Encoders may put the transparent index just past the table.
        table.resize(table.len().max(clear + 1), Color::BLACK);
        table[clear].a = 0;
    }

    // The frame is a patch, which may cover only a part of the picture, or reach past its edges.
    let stride = width as usize;
    let left = usize::from(frame.left);
    let top = usize::from(frame.top);
    let columns = left..stride.min(left + usize::from(frame.width));
    let lines = top..(height as usize).min(top + usize::from(frame.height));
    let mut indices = vec![0; pixel_count];
    for (y, patch_line) in lines.clone().zip(patch.chunks(frame.width.into())) {
        for (x, &index) in columns.clone().zip(patch_line) {
            indices[y * stride + x] = index;
        }
    }
    let mut image = Image::from_indices(width, height, indices, &table)?;
    for (y, line) in image.pixels_mut().chunks_mut(stride).enumerate() {
        for (x, pixel) in line.iter_mut().enumerate() {
            if !lines.contains(&y) || !columns.contains(&x) {
                pixel.a = 0;
            }
        }
    }
    Ok(image)
}

fn read_bmp(mut file: impl BufRead + Seek) -> Result<Image> {
    let decoder = image::codecs::bmp::BmpDecoder::new(&mut file).map_err(damaged)?;
    let table = decoder.get_palette().map(|table| table_of(table.as_flattened()));
    file.rewind().map_err(Error::from_io)?;
    if let Some(table) = table {
        return read_paletted_bmp(file, table);
    }
    let mut image = read_true_color(file, ImageFormat::Bmp)?;
    // Writers that do not use the alpha byte leave it at 0.
    if image.pixels().iter().all(|pixel| pixel.a == 0) {
        for pixel in image.pixels_mut() {
            pixel.a = 255;
        }
    }
    Ok(image)
}

/// The decoder's own indexed output ignores run-length coding. So entry `i` of the file's table is
/// rewritten as gray `i`, and the colors that it decodes are then the indices, in every coding.
fn read_paletted_bmp(mut file: impl Read, mut table: Vec<Color>) -> Result<Image> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(Error::from_io)?;
    let layout = BmpTable::of(&bytes);
    let entries = bytes.get_mut(layout.bytes).ok_or_else(|| damaged("it has no color table"))?;
    let count = layout.claimed_count.min(entries.len() / layout.entry_size);
    for (entry, index) in entries.chunks_exact_mut(layout.entry_size).take(count).zip(0..=255) {
        entry[..3].fill(index);
    }
    table.truncate(count);
    let grays = read_true_color(Cursor::new(bytes), ImageFormat::Bmp)?;
    let indices: Vec<_> = grays.pixels().iter().map(|gray| gray.r).collect();
    Image::from_indices(grays.width(), grays.height(), indices, &table)
}

const BMP_PIXELS_START_AT: usize = 10;
/// The second header starts here, with its own size, which tells its version.
const BMP_HEADER_SIZE_AT: usize = 14;

/// Past the file's end it is 0.
fn bmp_field(bytes: &[u8], at: usize) -> usize {
    four_bytes_at(bytes, at).map_or(0, u32::from_le_bytes) as usize
}

/// Where a BMP keeps its color table.
struct BmpTable {
    bytes: std::ops::Range<usize>,
    entry_size: usize,
    claimed_count: usize,
}

impl BmpTable {
    fn of(file: &[u8]) -> Self {
        const OS2_HEADER_SIZE: usize = 12;
        let header_size = bmp_field(file, BMP_HEADER_SIZE_AT);
        let is_os2 = header_size == OS2_HEADER_SIZE;
        let bits_per_pixel = bmp_field(file, if is_os2 { 24 } else { 28 }) & 0xff;
        let listed_count = if is_os2 { 0 } else { bmp_field(file, 46) };
        Self {
            bytes: BMP_HEADER_SIZE_AT + header_size..bmp_field(file, BMP_PIXELS_START_AT),
            entry_size: if is_os2 { 3 } else { 4 },
            claimed_count: if listed_count > 0 { listed_count } else { 1 << bits_per_pixel.min(8) },
        }
    }
}
