#![no_main]

mod model;

// One text serves as the model and as its material library: each skips the other's statements.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| model::exercise("a.obj", bytes, bytes));
