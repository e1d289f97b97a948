#![no_main]

use std::time::Duration;

use recolor_gl::{Color, Image, Mode, Sheet, Store, files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(frames) = files::decode_frame_list("a.json", bytes) else { return };
    let image = Image::from_fn(200, 40, |x, y| Color::WHITE.with_alpha((x * y % 3) as u8)).unwrap();
    let Ok(sheet) = frames.apply(Sheet::new(image, Mode::Plain).unwrap()) else { return };
    for (_, clip) in sheet.clips() {
        assert!(clip.frame_at(Duration::MAX) < sheet.frames().len());
    }
    Store::new().add_sheet(sheet).unwrap();
});
