//! Holds `include/recolor.h` to the source, and `abi.txt` to the header. `UPDATE_API=1` rewrites both.

use std::fs;
use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn header() -> String {
    let mut config = cbindgen::Config::from_file(Path::new(ROOT).join("cbindgen.toml")).unwrap();
    let lines = include_str!("../manual.txt").lines();
    config.header =
        Some(lines.map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect());
    let builder = cbindgen::Builder::new().with_config(config);
    let mut bytes = Vec::new();
    builder.with_src(Path::new(ROOT).join("src/lib.rs")).generate().unwrap().write(&mut bytes);
    String::from_utf8(bytes).unwrap().replace("\r\n", "\n")
}

fn assert_holds(file: &str, text: &str) {
    let path = Path::new(ROOT).join(file);
    if std::env::var_os("UPDATE_API").is_some() {
        fs::write(&path, text).unwrap();
    }
    let held = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let lacks = |a: &str, b: &str| {
        a.lines()
            .filter(|line| !b.lines().any(|other| other == *line))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let (gone, new) = (lacks(&held, text), lacks(text, &held));
    assert!(
        held == text,
        "{file} loses:\n{gone}\nand gains:\n{new}\nIf it only grew, set UPDATE_API=1."
    );
}

/// One line for each function, type, enum value and field. Sizes and offsets are for 64-bit systems.
fn listing(header: &str) -> String {
    let is_code = |line: &&str| !line.starts_with(['/', '#']) && !line.contains("extern \"C\"");
    let code = header.lines().map(str::trim).filter(is_code).collect::<Vec<_>>().join(" ");
    let (mut prints, mut owner) = (String::new(), None);
    let mut print = |line: &str, number: &str| {
        prints += &format!("printf(\"{line}\\n\", (size_t){number});\n");
    };
    for mut item in code.split(';').map(str::trim).filter(|item| !item.is_empty()) {
        if let Some((start, rest)) = item.split_once(" { ") {
            let name = start.rsplit(' ').next().unwrap();
            if start.contains(" enum ") {
                let values = rest.split(", ").filter(|value| value.contains('='));
                values.for_each(|value| print(&format!("{name}: {value}"), "0"));
                continue;
            }
            print(&format!("{name}: %zu bytes"), &format!("sizeof({name})"));
            (owner, item) = (Some(name), rest);
        }
        let field = item.rsplit([' ', '*']).next().unwrap().split('[').next().unwrap();
        match owner {
            Some(_) if item.starts_with('}') => owner = None,
            // It shrinks as the struct gains fields.
            Some(_) if field == "reserved" => {}
            Some(name) => {
                print(&format!("{name}: {item} at %zu"), &format!("offsetof({name}, {field})"))
            }
            None => print(item, "0"),
        }
    }
    let [source, program] =
        ["abi.c", "abi"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    fs::write(&source, format!("{header}#include <stdio.h>\nint main(void) {{\n{prints}}}\n"))
        .unwrap();
    assert!(
        Command::new("cc")
            .arg("-w")
            .arg(source)
            .arg("-o")
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let printed = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    let mut lines: Vec<_> = printed.lines().map(|line| line.to_owned() + "\n").collect();
    lines.sort();
    lines.concat()
}

#[test]
fn the_header_is_that_of_the_source() {
    assert_holds("include/recolor.h", &header());
}

#[test]
#[cfg(all(unix, target_pointer_width = "64"))]
fn the_abi_is_as_listed() {
    assert_holds("abi.txt", &listing(&header()));
}
