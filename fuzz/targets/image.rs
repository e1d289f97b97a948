#![no_main]

use recolor_gl::{Mode, Sheet, files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(image) = files::decode_image("a", bytes) else { return };
    if image.pixels().len() <= 1 << 16
        && let Ok(sheet) = Sheet::new(image.clone(), Mode::Indexed)
    {
        let drawn = sheet.recolored(&sheet.look()).unwrap();
        assert!(
            drawn.pixels().iter().zip(image.pixels()).all(|(a, b)| a == b || (a.a, b.a) == (0, 0))
        );
    }
});
