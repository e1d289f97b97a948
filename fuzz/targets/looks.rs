#![no_main]

use recolor_gl::files::{self, Looks};
use recolor_gl::{Color, Image, Part};

fn assert_reads_back(looks: &Looks) {
    let text = files::encode_looks(looks);
    assert_eq!(&files::decode_looks("b.toml", text.as_bytes()).unwrap(), looks, "{text}");
}

/// Saving edits the file's own text, so each kind of edit must work on every style of TOML.
fn edited(looks: &Looks) -> Looks {
    let part = Part::from_shades([Color::BLACK, Color::WHITE]).with_main(Color::WHITE);
    let first_part = looks.parts().named().next().map_or("a", |(name, _)| name);
    let mut edited = looks.clone().with_part(first_part, part.clone()).with_part("new", part);
    for (number, name) in looks.names().enumerate() {
        if number % 2 == 1 {
            edited.add_look(name);
        } else {
            edited.set_part_ramp(name, first_part, &[Color::WHITE, Color::BLACK]).unwrap();
            edited.swap(name, Color::BLACK, Color::WHITE);
        }
    }
    edited.soft(!looks.is_soft()).with_color_key(Color::BLACK)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(looks) = files::decode_looks("a.toml", bytes) else { return };
    assert_reads_back(&looks);
    assert_reads_back(&edited(&looks));

    let colors = looks.main_colors();
    let Ok(image) = Image::from_fn(colors.len() as u32, 1, |x, _| colors[x as usize]) else {
        return;
    };
    // With a mask of its own, no file is opened.
    let Ok(sheet) = image.clone().with_mask(&image).and_then(|image| looks.sheet(image)) else {
        return;
    };
    for name in looks.names() {
        drop(looks.look(&sheet, name));
    }
});
