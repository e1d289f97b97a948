//! Looks, parts, effects and saved edits. None of it needs GL.

mod support;

use proptest::prelude::*;
use recolor_gl::{Band, Color, Cycle, Image, Look, Mode, Palette, Parts, Sheet};
use support::*;

const SHADES: [Color; 3] = [Color::hex(0x5aa0e6), Color::hex(0x3c6ec8), Color::hex(0x2d4691)];

fn shown(sheet: &Sheet, look: &Look) -> Vec<Color> {
    sheet.recolored(look).unwrap().pixels().to_vec()
}

/// Oklab's L, from the published matrices.
fn lightness(color: Color) -> f64 {
    let [r, g, b] = [color.r, color.g, color.b].map(|byte| match f64::from(byte) / 255.0 {
        stored @ ..=0.04045 => stored / 12.92,
        stored => ((stored + 0.055) / 1.055).powf(2.4),
    });
    0.2104542553 * (0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b).cbrt()
        + 0.7936177850 * (0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b).cbrt()
        - 0.0040720468 * (0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b).cbrt()
}

fn dyed(mode: Mode, target: Color) -> Vec<Color> {
    let sheet = sheet_of(&[&SHADES[..], &[RED]].concat(), mode);
    let mut look = sheet.look();
    look.set_part(&Parts::new().with("shirt", SHADES), "shirt", target).unwrap();
    shown(&sheet, &look)
}

fn steps_are_kept(dyed: &[Color]) -> bool {
    let step = |colors: &[Color], i: usize| lightness(colors[i]) - lightness(colors[i + 1]);
    (0..2).all(|i| (step(dyed, i) - step(&SHADES, i)).abs() < 0.012)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_part_keeps_its_steps_of_lightness(rgb in any::<[u8; 3]>()) {
        let colors = dyed(Mode::Indexed, rgb.into());
        prop_assert!(steps_are_kept(&colors), "{colors:?}");
        prop_assert_eq!(&colors, &dyed(Mode::RedKey, rgb.into()));
        prop_assert_eq!(colors[3], RED);
        prop_assert!(!(0.32..0.7).contains(&lightness(rgb.into())) || colors[1] == rgb.into());
    }

    #[test]
    fn saved_edits_rebuild_the_look(mode in 0..4usize, edits in prop::collection::vec(any::<(u8, [u8; 4])>(), 0..20)) {
        let sheet = sheet_of(&(0..=255).map(gray).collect::<Vec<_>>(), MODES[mode]);
        let (mut look, mut loaded) = (sheet.look(), sheet.look());
        edits.into_iter().for_each(|(key, entry)| look.set_entry(key, entry.into()));
        prop_assert_eq!(loaded.apply_edits(&look.edits()), []);
        prop_assert_eq!(loaded, look);
    }

    #[test]
    fn colors_survive_their_text(rgba in any::<[u8; 4]>()) {
        let color = Color::from(rgba);
        prop_assert_eq!(format!("#{color}").to_uppercase().parse(), Ok(color));
    }
}

#[test]
fn white_black_and_pure_targets_keep_their_shading() {
    for target in [Color::WHITE, Color::BLACK, BLUE, GREEN, Color::hex(0xffff00)] {
        assert!(steps_are_kept(&dyed(Mode::Indexed, target)), "{target}");
    }
    assert_eq!(dyed(Mode::Indexed, Color::WHITE)[0], Color::WHITE);
}

#[test]
fn bright_targets_keep_their_hue_and_the_arts_own_color_changes_nothing() {
    let suit = [0x94911b, 0x3e6a19, 0x114224].map(Color::hex);
    let (sheet, parts) = (sheet_of(&suit, Mode::Indexed), Parts::new().with("suit", suit));
    let dyed = |target| {
        let mut look = sheet.look();
        look.set_part(&parts, "suit", target).unwrap();
        shown(&sheet, &look)
    };
    assert_eq!(dyed(suit[1]), suit);
    for target in [0xffd800, 0x00ff00, 0x00ffff, 0xff8000].map(Color::hex) {
        assert!(distance(dyed(target)[0], Color::WHITE) > 45, "{target} gives {:?}", dyed(target));
    }
}

#[test]
fn parts_are_plain_data_and_fail_whole() {
    let parts = Parts::new().with("shirt", SHADES).with("hat", [RED, GREEN]);
    let saved: Vec<(String, Vec<Color>)> =
        parts.iter().map(|(name, shades)| (name.into(), shades.into())).collect();
    assert_eq!(saved.into_iter().collect::<Parts>(), parts);
    assert_eq!((parts.name_of(GREEN), parts.name_of(BLUE)), (Some("hat"), None));

    let sheet = sheet_of(&[RED, Color::hex(0x00f000)], Mode::Indexed);
    let mut look = sheet.look();
    assert_fails(
        look.set_part(&parts, "cape", BLUE),
        &["no part is named \"cape\"", "\"shirt\", \"hat\""],
    );
    assert_fails(look.set_part(&parts, "hat", BLUE), &["00ff00", "nearest is 00f000"]);
    assert_eq!(look, sheet.look());
}

#[test]
fn edits_move_to_updated_art_and_report_what_is_gone() {
    let mut look = sheet_of(&[RED, GREEN, BLUE], Mode::Indexed).look();
    look.swap(RED, MAGENTA).unwrap();
    look.swap(GREEN, gray(9)).unwrap();
    look.swap(BLUE, gray(1)).unwrap();
    look.reset(BLUE).unwrap();
    let updated = sheet_of(&[BLUE, gray(50), RED], Mode::Indexed);
    let mut loaded = updated.look();
    assert_eq!(loaded.apply_edits(&look.edits()), [(GREEN, gray(9))]);
    assert_eq!(shown(&updated, &loaded), [BLUE, gray(50), MAGENTA]);

    // In red-key mode, the new art's second pure red would change too.
    let collides = sheet_of(&[RED, Color::WHITE], Mode::RedKey);
    assert_eq!(collides.look().apply_edits(&[(RED, BLUE)]), [(RED, BLUE)]);
}

#[test]
fn a_collision_with_another_sheet_of_the_palette_counts() {
    let palette = Palette::new();
    let hero = Sheet::with_palette(strip(&[RED]), Mode::RedKey, &palette).unwrap();
    assert_eq!(hero.look().swap(RED, BLUE), Ok(()));
    Sheet::with_palette(strip(&[MAGENTA]), Mode::RedKey, &palette).unwrap();
    assert_fails(hero.look().swap(RED, BLUE), &["ff0000", "ff00ff"]);
}

#[test]
fn fades_and_maps_work_in_both_swap_modes() {
    for mode in [Mode::Indexed, Mode::RedKey] {
        let sheet = sheet_of(&[Color::rgb(200, 0, 0), Color::rgb(0, 100, 0)], mode);
        let (plain, mut blue) = (sheet.look(), sheet.look());
        blue.swap(Color::rgb(200, 0, 0), Color::rgb(0, 0, 200)).unwrap();
        let at = |amount| shown(&sheet, &plain.cross_faded(&blue, amount).unwrap());
        assert_eq!(
            [at(-1.0), at(f32::NAN), at(1.0)],
            [&plain, &plain, &blue].map(|look| shown(&sheet, look))
        );
        assert_near(at(0.5)[0], Color::rgb(100, 0, 100), 1);

        let faded = shown(&sheet, &blue.faded_to(gray(100), 0.5));
        assert_near(faded[0], Color::rgb(50, 50, 150), 1);
        assert_near(faded[1], Color::rgb(50, 100, 50), 1);

        let turned = blue.mapped(|color| Color::rgb(color.b, color.r, color.g)).unwrap();
        assert_eq!(shown(&sheet, &turned), [Color::rgb(200, 0, 0), Color::rgb(0, 0, 100)]);
        assert_fails(plain.cross_faded(&Look::alpha_band(), 0.5), &["alpha-band"]);
    }
}

#[test]
fn hidden_colors_stay_hidden_through_effects() {
    let sheet = sheet_of(&[RED], Mode::Indexed);
    let mut look = sheet.look();
    look.hide(RED).unwrap();
    for look in [look.faded_to(BLUE, 1.0), look.mapped(|_| BLUE).unwrap()] {
        assert_eq!(shown(&sheet, &look)[0].a, 0);
    }
    assert_fails(Look::red_key().hide(RED), &["indexed"]);
}

#[test]
fn cycles_go_forward_backward_and_to_and_fro() {
    let colors = [gray(0), gray(100), gray(200)];
    let sheet = sheet_of(&colors, Mode::Indexed);
    let at = |cycle, steps| {
        let look = sheet.look().cycled(&colors, cycle, steps).unwrap();
        shown(&sheet, &look).iter().map(|color| color.r).collect::<Vec<_>>()
    };
    assert_eq!(at(Cycle::FORWARD, 1.9), [200, 0, 100]);
    assert_eq!([at(Cycle::BACKWARD, 1.0), at(Cycle::FORWARD, -1.0)], [[100, 200, 0]; 2]);
    assert_eq!(
        [0.0, 1.0, 2.0, 3.0, 4.0].map(|steps| at(Cycle::PING_PONG, steps)[0]),
        [0, 200, 100, 200, 0]
    );
    assert_eq!(at(Cycle::FORWARD.blended(), 0.25), [50, 75, 175]);
    for steps in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(
            at(Cycle::BACKWARD.blended(), steps),
            [0, 100, 200],
            "{steps} steps move nothing"
        );
    }
    assert_eq!(sheet.look().cycled(&[], Cycle::PING_PONG, 1.0), Ok(sheet.look()));
}

#[test]
fn gradients_come_from_stops_strips_and_functions() {
    let entries = Look::gradient_stops(&[(0.2, RED), (0.6, BLUE), (0.6, GREEN)]).unwrap().entries();
    assert_eq!([0, 51, 154, 255].map(|key| entries[key]), [RED, RED, GREEN, GREEN]);
    assert_near(entries[102], Color::rgb(128, 0, 128), 1);
    let ramp: Vec<_> = (0..256).map(numbered).collect();
    assert_eq!(Look::gradient(&ramp).unwrap().entries()[..], ramp);
    assert_eq!(
        Look::gradient_fn(|t| gray((t * 255.0).round() as u8)),
        Look::gradient(&[Color::BLACK, Color::WHITE]).unwrap()
    );
    for stops in [&[][..], &[(0.5, RED), (0.4, RED)], &[(f32::NAN, RED)], &[(1.5, RED)]] {
        assert_fails(Look::gradient_stops(stops), &["stop"]);
    }
}

#[test]
fn a_swap_table_gives_a_look_for_each_variant() {
    let sheet = sheet_of(&[RED, GREEN, BLUE], Mode::Indexed);
    let cells = [[GREEN, RED], [RED, GREEN], [MAGENTA, CLEAR]];
    let table = Image::from_fn(2, 3, |x, y| cells[y as usize][x as usize]).unwrap();
    let variants: Vec<_> =
        sheet.look().variants(&table).unwrap().iter().map(|look| shown(&sheet, look)).collect();
    assert_eq!(variants, [[GREEN, RED, BLUE], [RED, MAGENTA, BLUE]]);
    assert_fails(sheet.look().variants(&strip(&[RED])), &["one row"]);
}

#[test]
fn bands_can_be_split_further() {
    let (band, mut look) = (Band::new(128..=143).unwrap(), Look::alpha_band());
    look.set_band(Band::B, BLUE).unwrap();
    look.set_band(band, GREEN).unwrap();
    let art =
        strip(&[RED, MAGENTA]).to_bands(&[(RED, band, 255), (MAGENTA, Band::B, 51)]).unwrap().0;
    assert_eq!(
        shown(&Sheet::new(art, Mode::AlphaBand).unwrap(), &look),
        [GREEN, Color::rgb(0, 0, 51)]
    );
    assert_fails(Band::new(200..=224), &["128-223"]);
    assert_fails(look.swap(RED, BLUE), &["alpha-band", "indexed or red-key"]);
}

#[test]
fn an_edit_that_changes_nothing_cannot_collide() {
    let colors = [RED, MAGENTA, GREEN];
    let look = sheet_of(&colors, Mode::RedKey).look();
    assert_eq!(look.mapped(|color| color), Ok(look.clone()));
    assert_eq!(look.cycled(&colors, Cycle::FORWARD, 0.0), Ok(look.clone()));
    let mut edited = look.mapped(|color| if color == GREEN { BLUE } else { color }).unwrap();
    assert_eq!((edited.reset(RED), edited.edits()), (Ok(()), vec![(GREEN, BLUE)]));
    assert_fails(
        look.mapped(|color| if color == RED { BLUE } else { color }),
        &["ff00ff", "ff0000"],
    );
}

#[test]
fn modes_survive_their_names() {
    assert_eq!(MODES.map(|mode| mode.to_string().to_uppercase().parse()), MODES.map(Ok));
    assert_fails("soft".parse::<Mode>(), &["indexed, red-key, alpha-band"]);
}
