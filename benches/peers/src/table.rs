//! The results, for people.

use serde_json::Value;

/// Front to back. A peer's user could draw so too, so it stands apart from the ratios.
pub const WITH_DEPTH: &str = "recolor-gl-depth";

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

pub fn print(results: &Value) {
    println!("renderer: {}", results["renderer"]);
    for (name, scene) in entries(&results["scenes"]) {
        let time = |name: &str| number(&scene["ms"][name]);
        let (ours, best_peer) =
            (time("recolor-gl"), time("macroquad").min(time("love")).min(time("raw-gl")));
        println!(
            "\n{name}: {:.2} of the fastest peer's time; draw calls: {}",
            ours / best_peer,
            scene["draw_calls"]
        );
        println!("  {:14} {:>9} {:>7} {:>12}", "", "median ms", "spread", "ours over it");
        for (name, median) in entries(&scene["ms"]).filter(|(name, _)| *name != WITH_DEPTH) {
            let (median, spread) = (number(median), number(&scene["spread"][name]) * 100.0);
            println!("  {name:14} {median:9.2} {spread:6.0}% {:12.2}", ours / median);
        }
        if time(WITH_DEPTH).is_finite() {
            let (median, ratio) = (time(WITH_DEPTH), time(WITH_DEPTH) / best_peer);
            println!(
                "  front to back, as a peer's user could also draw: {median:.2} ms, {ratio:.2} of the fastest peer's"
            );
        }
    }
    println!();
    for (name, figures) in entries(results).skip(2) {
        let figures: Vec<_> =
            entries(figures).map(|(name, value)| format!("{name} {:.2}", number(value))).collect();
        println!("{name}: {}", figures.join(", "));
    }
}
