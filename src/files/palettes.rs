//! Palette files, told apart by their content.

use std::path::Path;

use super::images::{decode_image, format_of, is_aseprite};
use super::text::{Limit, text};
use crate::color::Color;
use crate::error::{Result, invalid};

const LIMIT: Limit = Limit("palette file", 1);

/// Reads the colors of a GIMP `.gpl`, JASC or RIFF `.pal`, Lospec `.hex`, Paint.NET `.txt` or
/// Photoshop `.act` file, or of an image or an Aseprite file, of at most 1 MiB.
///
/// A paletted image gives its table, opaque. Any other gives its distinct visible colors in reading
/// order, so its scale does not matter.
pub fn load_palette(path: impl AsRef<Path>) -> Result<Vec<Color>> {
    decode_palette(&path.as_ref().to_string_lossy(), &LIMIT.read(path.as_ref())?)
}

/// As [`load_palette`], from bytes.
///
/// The name's extension settles two things that content cannot: `.act` is always a Photoshop table,
/// and eight digits are `RRGGBBAA` in a `.hex` file but Paint.NET's `AARRGGBB` elsewhere.
pub fn decode_palette(name: &str, bytes: &[u8]) -> Result<Vec<Color>> {
    let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
    let colors = LIMIT.check(bytes).and_then(|()| {
        if extension == "act" {
            read_act(bytes)
        } else if bytes.starts_with(b"RIFF") {
            read_riff(bytes)
        } else if is_aseprite(bytes) {
            #[cfg(feature = "aseprite")]
            return super::aseprite::read_palette(bytes);
            #[cfg(not(feature = "aseprite"))]
            decode_image(name, bytes).map(|image| image.colors())
        } else if format_of(bytes).is_some() {
            let image = decode_image(name, bytes)?;
            Ok(image
                .paletted
                .as_ref()
                .map_or_else(|| image.colors(), |paletted| paletted.table.clone()))
        } else {
            // A text palette can be 768 bytes long too, so the text formats go first.
            let text = text(bytes);
            let is_binary = || text.contains(|c: char| c.is_control() && !c.is_whitespace());
            match read_text(&text, extension == "hex") {
                Err(_) if is_binary() && matches!(bytes.len(), 768 | 772) => read_act(bytes),
                Err(_) if is_binary() => {
                    Err(invalid!("this is not a GPL, PAL, HEX, TXT or ACT palette, or an image"))
                }
                colors => colors,
            }
        }
    });
    let has_some = |colors: Vec<Color>| {
        if colors.is_empty() { Err(invalid!("it lists no colors")) } else { Ok(colors) }
    };
    colors.and_then(has_some).map_err(|error| error.in_file(name))
}

fn read_act(bytes: &[u8]) -> Result<Vec<Color>> {
    let (count, transparent) = match (bytes.len(), bytes.get(768..)) {
        (768, _) => (256, None),
        (_, Some(&[a, b, c, d])) => (u16::from_be_bytes([a, b]), Some(u16::from_be_bytes([c, d]))),
        (length, _) => return Err(invalid!("an ACT palette has 768 or 772 bytes, not {length}")),
    };
    if count > 256 {
        return Err(invalid!("it claims {count} colors, and an ACT palette holds 256"));
    }
    // Many writers leave this at 0 without meaning it.
    let transparent = transparent.filter(|&index| index != 0);
    let color = |(index, rgb): (u16, &[u8])| {
        Color::rgba(rgb[0], rgb[1], rgb[2], if Some(index) == transparent { 0 } else { 255 })
    };
    Ok((0..count).zip(bytes.chunks_exact(3)).map(color).collect())
}

fn read_riff(bytes: &[u8]) -> Result<Vec<Color>> {
    let Some((b"PAL ", mut chunks)) = bytes.get(8..).and_then(<[u8]>::split_first_chunk) else {
        return Err(invalid!("this RIFF file is not a palette"));
    };
    while let Some((&[a, b, c, d, size @ ..], rest)) = chunks.split_first_chunk::<8>() {
        if let (b"data", [_, _, low, high, entries @ ..]) = (&[a, b, c, d], rest) {
            let (count, held) = (usize::from(u16::from_le_bytes([*low, *high])), entries.len() / 4);
            if held < count {
                return Err(invalid!("it is cut short: it claims {count} colors and holds {held}"));
            }
            // The fourth byte is flags, not alpha.
            return Ok(entries
                .chunks_exact(4)
                .take(count)
                .map(|e| Color::rgb(e[0], e[1], e[2]))
                .collect());
        }
        let size = u32::from_le_bytes(size) as usize;
        chunks = rest.get(size.saturating_add(size % 2)..).unwrap_or_default();
    }
    Err(invalid!("it is cut short: there is no data chunk"))
}

/// A line's number and its trimmed text.
type Line<'a> = (usize, &'a str);

fn read_text(text: &str, alpha_is_last: bool) -> Result<Vec<Color>> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).peekable();
    let mut starts_with = |words: &[&str]| {
        let is_header =
            |(_, line): &Line| line.to_lowercase().split_whitespace().eq(words.iter().copied());
        lines.next_if(is_header).is_some()
    };
    if starts_with(&["gimp", "palette"]) {
        read_gimp(lines)
    } else if starts_with(&["jasc-pal"]) {
        read_jasc(lines)
    } else {
        read_hex(lines, alpha_is_last)
    }
}

fn read_gimp<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Color>> {
    let (mut colors, mut channels) = (Vec::new(), 3);
    for (number, line) in lines.filter(|(_, line)| !line.starts_with('#')) {
        let header =
            line.split_once(':').map(|(key, value)| (key.trim().to_lowercase(), value.trim()));
        match header.as_ref().map(|(key, value)| (key.as_str(), value)) {
            Some(("name" | "columns", _)) => {}
            Some(("channels", value)) => {
                channels = if value.eq_ignore_ascii_case("rgba") { 4 } else { 3 }
            }
            _ => colors.push(decimal_color((number, line), channels)?),
        }
    }
    Ok(colors)
}

fn read_jasc<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Color>> {
    let (number, count) =
        lines.nth(1).ok_or_else(|| invalid!("it is cut short before the count of colors"))?;
    let count: usize = count
        .parse()
        .map_err(|_| invalid!("{:?} is not a count of colors", excerpt(count)).at_line(number))?;
    // Aseprite adds alpha as a fourth number.
    let color = |line: Line| decimal_color(line, line.1.split_whitespace().count().clamp(3, 4));
    let colors = lines.map(color).collect::<Result<Vec<_>>>()?;
    if colors.len() != count {
        return Err(invalid!("it claims {count} colors and lists {}", colors.len()).at_line(number));
    }
    Ok(colors)
}

fn read_hex<'a>(lines: impl Iterator<Item = Line<'a>>, alpha_is_last: bool) -> Result<Vec<Color>> {
    let mut colors = Vec::new();
    for (number, line) in lines {
        let digits = line.split(';').next().unwrap_or_default().trim();
        if digits.is_empty() {
            continue;
        }
        let not_hex = |_| {
            invalid!("{:?} is not a hex color or a palette's header", excerpt(line)).at_line(number)
        };
        let color: Color = digits.parse().map_err(not_hex)?;
        let Color { r: a, g: r, b: g, a: b } = color;
        // With a "#" it is the web's notation, in which alpha is last.
        let alpha_is_first = digits.len() == 8 && !alpha_is_last;
        colors.push(if alpha_is_first { Color { r, g, b, a } } else { color });
    }
    Ok(colors)
}

fn decimal_color((number, line): Line, channels: usize) -> Result<Color> {
    let mut words = line.split_whitespace();
    let mut color = [255; 4];
    for channel in &mut color[..channels] {
        let wrong = || {
            invalid!("{:?} is not {channels} numbers from 0 to 255", excerpt(line)).at_line(number)
        };
        *channel = words.next().and_then(|word| word.parse().ok()).ok_or_else(wrong)?;
    }
    Ok(color.into())
}

fn excerpt(line: &str) -> String {
    line.chars().take(40).collect()
}
