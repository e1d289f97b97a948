#![no_main]

use recolor_gl::{Mode, Sheet, files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(files::decode_palette("a.aseprite", bytes));
    let Ok((image, frames)) = files::decode_aseprite("a.aseprite", bytes, &[]) else { return };
    if let Ok(sheet) = Sheet::new(image, Mode::Indexed) {
        frames.apply(sheet).unwrap();
    }
});
