//! What a check found, as text for people and as JSON.

use std::fmt;

use recolor_gl::DeviceInfo;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Ok,
    /// The device lacks what the scene needs, which is no fault.
    Unsupported,
    Failed,
}

impl Verdict {
    fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Unsupported => "unsupported",
            Self::Failed => "failed",
        }
    }
}

pub struct SceneFinding {
    pub name: String,
    pub verdict: Verdict,
    pub detail: String,
}

pub struct ContextFindings {
    /// What was asked for, as `--gl` names it.
    pub api: &'static str,
    /// What the driver gave.
    pub version: String,
    /// `None` if no renderer could be made.
    pub device: Option<DeviceInfo>,
    pub scenes: Vec<SceneFinding>,
}

/// A kind of context that could not be made.
pub struct Unavailable {
    pub api: &'static str,
    pub reason: String,
}

#[derive(Default)]
pub struct Findings {
    pub contexts: Vec<ContextFindings>,
    pub unavailable: Vec<Unavailable>,
}

impl Findings {
    pub fn failures(&self) -> usize {
        let scenes = self.contexts.iter().flat_map(|context| &context.scenes);
        scenes.filter(|scene| scene.verdict == Verdict::Failed).count()
    }

    pub fn to_json(&self) -> Value {
        let contexts: Vec<_> = self.contexts.iter().map(ContextFindings::to_json).collect();
        let mut unavailable = Map::new();
        for Unavailable { api, reason } in &self.unavailable {
            unavailable.insert(api.to_string(), json!(reason));
        }
        json!({
            "recolor": env!("CARGO_PKG_VERSION"),
            "system": system(),
            "passed": self.has_passed(),
            "contexts": contexts,
            "unavailable": unavailable,
        })
    }

    fn has_passed(&self) -> bool {
        !self.contexts.is_empty() && self.failures() == 0
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "recolor {} on {}", env!("CARGO_PKG_VERSION"), system())?;
        for context in &self.contexts {
            write!(f, "\n{context}")?;
        }
        for Unavailable { api, reason } in &self.unavailable {
            writeln!(f, "\n{api}: not available: {reason}")?;
        }
        writeln!(f, "\n{}", if self.has_passed() { "passed" } else { "FAILED" })
    }
}

impl ContextFindings {
    fn to_json(&self) -> Value {
        let mut scenes = Vec::new();
        for SceneFinding { name, verdict, detail } in &self.scenes {
            scenes.push(json!({"name": name, "verdict": verdict.word(), "detail": detail}));
        }
        let mut context = json!({"api": self.api, "version": self.version, "scenes": scenes});
        if let Some(device) = &self.device {
            let workarounds = device.workarounds.iter();
            context["vendor"] = json!(device.vendor);
            context["renderer"] = json!(device.renderer);
            context["limits"] = Value::from_iter(limits(device));
            context["workarounds"] =
                workarounds.map(|row| json!({"name": row.name, "reason": row.reason})).collect();
        }
        context
    }
}

impl fmt::Display for ContextFindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "asked for {}, got {}", self.api, self.version)?;
        if let Some(device) = &self.device {
            writeln!(f, "  renderer: {}", device.renderer)?;
            writeln!(f, "  vendor: {}", device.vendor)?;
            let limits = limits(device).map(|(name, limit)| format!("{name} {limit}"));
            writeln!(f, "  limits: {}", limits.join(", "))?;
            if device.workarounds.is_empty() {
                writeln!(f, "  workarounds: none")?;
            }
            for workaround in &device.workarounds {
                writeln!(f, "  workaround {}: {}", workaround.name, workaround.reason)?;
            }
        }
        for SceneFinding { name, verdict, detail } in &self.scenes {
            writeln!(f, "  {:<6} {name}: {detail}", verdict.word())?;
        }
        Ok(())
    }
}

fn system() -> String {
    format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
}

/// Each with the name that it is printed under.
fn limits(device: &DeviceInfo) -> [(&'static str, u32); 6] {
    let [widest, tallest] = device.max_viewport;
    [
        ("attributes", device.max_attributes),
        ("instancing", device.has_instancing.into()),
        ("rows", device.max_rows),
        ("subpixel_bits", device.subpixel_bits),
        ("texture_size", device.max_texture_size),
        ("viewport", widest.min(tallest)),
    ]
}
