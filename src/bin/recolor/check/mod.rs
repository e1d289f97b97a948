//! `recolor check`: draws known scenes on this machine's drivers, and compares them with the CPU's.
//!
//! `scenes.rs` makes each scene together with the picture that it should give, using no GL. This file
//! draws them on each kind of context, and `findings.rs` puts what was found into words or JSON.

mod findings;
mod scenes;

use findings::{ContextFindings, Findings, SceneFinding, Unavailable, Verdict};
use recolor_gl::headless::{Api, Context};
use recolor_gl::{Color, Filter, Image, Report};
use scenes::{Content, SIDE, Scene};

use crate::{Result, print, values};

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
    let mut findings = Findings::default();
    for (name, api) in values::APIS {
        if arguments.gl.is_some_and(|only| only != api) {
            continue;
        }
        match Context::new(api, SIDE, SIDE) {
            Ok(mut context) => findings.contexts.push(check(name, &mut context, &mut scenes)),
            Err(error) => {
                findings.unavailable.push(Unavailable { api: name, reason: error.to_string() });
            }
        }
    }
    if !findings.contexts.is_empty() {
        // The error's advice is to install a driver, and there is one.
        for unavailable in &mut findings.unavailable {
            unavailable.reason = "the driver does not offer it".into();
        }
    }
    let text =
        if arguments.json { format!("{:#}\n", findings.to_json()) } else { findings.to_string() };
    print(&text)?;

    if findings.contexts.is_empty() {
        return Err("no context could be made, so nothing was checked".into());
    }
    let failures = findings.failures();
    if failures > 0 {
        let advice = "please report it, with all that was printed";
        return Err(format!("{failures} scenes failed; {advice}").into());
    }
    Ok(())
}

fn check(api: &'static str, context: &mut Context, scenes: &mut [Scene]) -> ContextFindings {
    let device = match context.device_info() {
        Ok(device) => device.clone(),
        Err(error) => {
            let name = "making a renderer".into();
            let finding =
                SceneFinding { name, verdict: Verdict::Failed, detail: error.to_string() };
            let version = format!("{context:?}");
            return ContextFindings { api, version, device: None, scenes: vec![finding] };
        }
    };
    let mut findings = Vec::new();
    for scene in scenes {
        let is_supported = scene.filter == Filter::Nearest || device.can_filter;
        let (verdict, detail) = match draw_and_compare(context, scene) {
            _ if !is_supported => (Verdict::Unsupported, "it draws nearest".into()),
            Ok(accuracy) => (Verdict::Ok, accuracy),
            Err(error) => (Verdict::Failed, error.to_string()),
        };
        findings.push(SceneFinding { name: scene.name.clone(), verdict, detail });
    }
    ContextFindings { api, version: device.version.clone(), device: Some(device), scenes: findings }
}

/// Says how close the picture is, or fails with what is wrong.
fn draw_and_compare(context: &mut Context, scene: &mut Scene) -> Result<String> {
    let report = draw(context, scene)?;
    if let Some((_, error)) = report.first_skipped {
        return Err(error.into());
    }
    let found = context.read_image()?;
    if let Some(error) = context.take_gl_error()? {
        return Err(format!("GL error {error:#06x}").into());
    }
    compare(&found, &scene.wanted, scene.tolerance)
}

fn draw(context: &mut Context, scene: &mut Scene) -> recolor_gl::Result<Report> {
    let pass = scene.pass.filter(scene.filter);
    let store = &mut scene.store;
    match &scene.content {
        Content::Sprites(batch) => context.draw(store, batch, &pass),
        Content::Meshes(objects) => context.draw_meshes(store, objects, &pass),
        Content::WithEffect { batch, source } => {
            let effect = context.add_effect(store, source)?;
            context.draw(store, batch, &pass.effect(effect))
        }
        Content::Edited { batch, row, before, after } => {
            store.set_look(*row, (**before).clone())?;
            context.draw(store, batch, &pass)?;
            store.set_look(*row, (**after).clone())?;
            context.draw(store, batch, &pass)
        }
    }
}

fn compare(found: &Image, wanted: &Image, tolerance: u8) -> Result<String> {
    let pairs = found.pixels().iter().zip(wanted.pixels());
    let errors: Vec<_> = pairs.map(|(&found, &wanted)| distance(found, wanted)).collect();
    let worst = (0..errors.len()).max_by_key(|&index| errors[index]).unwrap_or(0);
    match errors[worst] {
        0 => Ok("exact".into()),
        error if error <= tolerance => Ok(format!("within {error} of 255")),
        _ => {
            let wrong = errors.iter().filter(|&&error| error > tolerance).count();
            let count = errors.len();
            let x = worst as u32 % SIDE;
            let y = worst as u32 / SIDE;
            let found = found.pixels()[worst];
            let wanted = wanted.pixels()[worst];
            let example = format!("{x},{y} is {found} and should be {wanted}");
            Err(format!("{wrong} of {count} pixels are wrong; {example}").into())
        }
    }
}

/// The greatest difference in any channel.
fn distance(a: Color, b: Color) -> u8 {
    let channels = <[u8; 4]>::from(a).into_iter().zip(<[u8; 4]>::from(b));
    channels.map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}
