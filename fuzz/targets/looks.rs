#![no_main]

use recolor_gl::{Image, files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(looks) = files::decode_looks("a.toml", bytes) else { return };
    assert_eq!(
        files::decode_looks("b.toml", files::encode_looks(&looks).as_bytes()).unwrap(),
        looks
    );
    let colors = looks.main_colors();
    let Ok(image) = Image::from_fn(colors.len() as u32, 1, |x, _| colors[x as usize]) else {
        return;
    };
    // With a mask of its own, no file is opened.
    let Ok(sheet) = image.clone().with_mask(&image).and_then(|image| looks.sheet(image)) else {
        return;
    };
    looks.names().for_each(|name| drop(looks.look(&sheet, name)));
});
