//! `recolor check`: draws known scenes on this machine's drivers, and compares them with the CPU's.

mod scenes;

use std::fmt::Write;

use recolor_gl::headless::{Api, Context};
use recolor_gl::{Color, Filter};
use serde_json::{Map, Value, json};

use crate::{Result, print, values};
use scenes::{Content, SIDE, Scene};

#[derive(clap::Args)]
pub struct Arguments {
    /// Prints JSON instead of text
    #[arg(long)]
    json: bool,
    /// Checks only this context: gl21, gl33, es2 or es3 [default: all that there are]
    #[arg(long, value_name = "API", value_parser = values::api)]
    gl: Option<Api>,
}

pub fn run(arguments: &Arguments) -> Result {
    let mut scenes = scenes::all()?;
    let (mut contexts, mut unavailable) = (Vec::new(), Map::new());
    for (name, api) in
        values::APIS.into_iter().filter(|api| arguments.gl.is_none_or(|only| only == api.1))
    {
        match Context::new(api, SIDE, SIDE) {
            Ok(mut context) => {
                let checked = check(name, &mut context, &mut scenes);
                contexts.push(checked.unwrap_or_else(|error| unusable(name, &context, &*error)));
            }
            Err(error) => drop(unavailable.insert(name.into(), error.to_string().into())),
        }
    }
    let verdicts = contexts.iter().flat_map(|context| items(&context["scenes"]));
    let failures = verdicts.filter(|scene| scene["verdict"] == "failed").count();
    let has_context = !contexts.is_empty();
    if has_context {
        // The error's advice is to install a driver, and there is one.
        unavailable.values_mut().for_each(|why| *why = "the driver does not offer it".into());
    }
    let report = json!({
        "recolor": env!("CARGO_PKG_VERSION"),
        "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        "passed": has_context && failures == 0,
        "contexts": contexts,
        "unavailable": unavailable,
    });
    print(&if arguments.json { format!("{report:#}\n") } else { for_people(&report)? })?;
    match failures {
        _ if !has_context => Err("no context could be made, so nothing was checked".into()),
        0 => Ok(()),
        _ => {
            Err(format!("{failures} scenes failed; please report it, with all that was printed")
                .into())
        }
    }
}

fn unusable(name: &str, context: &Context, error: &dyn std::error::Error) -> Value {
    let scene =
        json!({"name": "making a renderer", "verdict": "failed", "detail": error.to_string()});
    json!({"api": name, "version": format!("{context:?}"), "scenes": [scene]})
}

fn check(name: &str, context: &mut Context, scenes: &mut [Scene]) -> Result<Value> {
    let facts = context.facts()?;
    let verdict = |scene: &mut Scene| {
        let (verdict, detail) = match compare(context, scene) {
            _ if scene.filter != Filter::Nearest && !facts.can_filter => {
                ("unsupported", "it draws nearest".into())
            }
            Ok(detail) => ("ok", detail),
            Err(error) => ("failed", error.to_string()),
        };
        json!({"name": scene.name, "verdict": verdict, "detail": detail})
    };
    let verdicts: Vec<_> = scenes.iter_mut().map(verdict).collect();
    let workaround = |(name, reason)| json!({"name": name, "reason": reason});
    let mut result = json!({
        "api": name,
        "limits": Value::from_iter(facts.limits),
        "workarounds": Value::from_iter(facts.workarounds.into_iter().map(workaround)),
        "scenes": verdicts,
    });
    facts.strings.into_iter().for_each(|(key, text)| result[key] = text.into());
    Ok(result)
}

fn compare(context: &mut Context, scene: &mut Scene) -> Result<String> {
    let pass = scene.pass.filter(scene.filter);
    let store = &mut scene.store;
    let report = match &scene.content {
        Content::Sprites(batch) => context.draw(store, batch, &pass)?,
        Content::Meshes(objects) => context.draw_meshes(store, objects, &pass)?,
        Content::Edited(batch, row, looks) => {
            let mut draw =
                |look| store.set_look(*row, look).and_then(|()| context.draw(store, batch, &pass));
            draw(looks[0].clone()).and_then(|_| draw(looks[1].clone()))?
        }
    };
    if let Some((_, error)) = report.first_skipped {
        return Err(error.into());
    }
    let found = context.read_image()?;
    if let error @ 1.. = context.facts()?.gl_error {
        return Err(format!("GL error {error:#06x}").into());
    }
    let distance = |(&a, &b): (&Color, &Color)| {
        let channels = <[u8; 4]>::from(a).into_iter().zip(<[u8; 4]>::from(b));
        channels.map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
    };
    let errors: Vec<_> = found.pixels().iter().zip(scene.wanted.pixels()).map(distance).collect();
    let (worst, &error) = errors.iter().enumerate().max_by_key(|found| found.1).unwrap_or((0, &0));
    match errors.iter().filter(|&&error| error > scene.tolerance).count() {
        0 if error == 0 => Ok("exact".into()),
        0 => Ok(format!("within {error} of 255")),
        wrong => {
            let (found, wanted) = (found.pixels()[worst], scene.wanted.pixels()[worst]);
            let (x, y, count) = (worst as u32 % SIDE, worst as u32 / SIDE, errors.len());
            Err(format!(
                "{wrong} of {count} pixels are wrong; {x},{y} is {found} and should be {wanted}"
            )
            .into())
        }
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn for_people(report: &Value) -> Result<String> {
    let entries = |object: &Value| object.as_object().cloned().unwrap_or_default();
    let word = |object: &Value, key: &str| object[key].as_str().unwrap_or_default().to_owned();
    let mut text = format!("recolor {} on {}\n", word(report, "recolor"), word(report, "system"));
    for context in items(&report["contexts"]) {
        let [api, version, renderer, vendor] =
            ["api", "version", "renderer", "vendor"].map(|key| word(context, key));
        writeln!(
            text,
            "\nasked for {api}, got {version}\n  renderer: {renderer}\n  vendor: {vendor}"
        )?;
        let limits =
            entries(&context["limits"]).into_iter().map(|(name, limit)| format!("{name} {limit}"));
        writeln!(text, "  limits: {}", Vec::from_iter(limits).join(", "))?;
        if items(&context["workarounds"]).next().is_none() {
            text += "  workarounds: none\n";
        }
        for workaround in items(&context["workarounds"]) {
            writeln!(
                text,
                "  workaround {}: {}",
                word(workaround, "name"),
                word(workaround, "reason")
            )?;
        }
        for scene in items(&context["scenes"]) {
            let [verdict, name, detail] = ["verdict", "name", "detail"].map(|key| word(scene, key));
            writeln!(text, "  {verdict:<6} {name}: {detail}")?;
        }
    }
    for api in entries(&report["unavailable"]).keys() {
        writeln!(text, "\n{api}: not available: {}", word(&report["unavailable"], api))?;
    }
    Ok(text + if report["passed"] == true { "\npassed\n" } else { "\nFAILED\n" })
}
