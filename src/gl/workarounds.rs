//! The table of drivers that need care. `tests/drivers.rs` stands in for each.

use super::capabilities::Capabilities;
use super::device::Device;
use super::driver::Driver;

pub(crate) struct Workaround {
    pub name: &'static str,
    #[cfg_attr(not(all(feature = "headless", not(target_family = "wasm"))), expect(dead_code))]
    pub reason: &'static str,
    /// It sees the work of the rows above it.
    is_needed: fn(&Driver, &Device) -> bool,
    apply: fn(&mut Capabilities),
}

static WORKAROUNDS: &[Workaround] = &[
    Workaround {
        name: "second-version",
        reason: "a translator puts its host's version in brackets, and only the first one counts",
        is_needed: |driver, _| {
            driver.release.contains("(OpenGL ES") && !cfg!(target_family = "wasm")
        },
        // `loader.rs` never lets glow see the string.
        apply: |_| {},
    },
    Workaround {
        name: "adreno-clip-control",
        reason: "Qualcomm's driver applies clip control late, or with the wrong origin",
        is_needed: |driver, device| {
            is_qualcomm(driver) && device.capabilities.clip_control.is_some()
        },
        apply: |has| has.clip_control = None,
    },
    Workaround {
        name: "adreno-srgb-switch",
        reason: "Qualcomm's driver converts the wrong way when sRGB encoding is turned off",
        is_needed: |driver, device| is_qualcomm(driver) && device.capabilities.srgb_switch,
        apply: |has| has.srgb_switch = false,
    },
    Workaround {
        name: "mali-clip-control",
        reason: "on Arm's driver for the G51, G72 and G76, asking for clip control is a GL error",
        is_needed: |driver, device| {
            ["Mali-G51", "Mali-G72", "Mali-G76"]
                .contains(&driver.renderer.split(' ').next().unwrap_or(""))
                && driver.vendor == "ARM"
                && device.capabilities.clip_control.is_some()
        },
        apply: |has| has.clip_control = None,
    },
    #[cfg(not(target_family = "wasm"))]
    Workaround {
        name: "unanswered-clip-control",
        reason: "the driver does not say how clip control is set, so it could not be put back",
        is_needed: |_, device| {
            device.capabilities.clip_control.is_some()
                && device.integer(super::queries::Single::CLIP_ORIGIN) == 0
        },
        apply: |has| has.clip_control = None,
    },
    #[cfg(not(target_family = "wasm"))]
    Workaround {
        name: "unanswered-polygon-mode",
        reason: "the driver does not say which polygon mode is set, so it could not be put back",
        is_needed: |_, device| device.capabilities.polygon_mode && device.polygon_modes()[0] == 0,
        apply: |has| has.polygon_mode = false,
    },
    Workaround {
        name: "16-bit-fragments",
        reason: "fragment math is too coarse to filter, which a Mali-400 or 450 does not admit",
        is_needed: |driver, device| {
            ["Mali4", "Mali-4"].iter().any(|name| driver.renderer.contains(name))
                || device.capabilities.is_es2() && !device.has_fragment_highp()
        },
        apply: |has| has.precise_fragments = false,
    },
    Workaround {
        name: "short-shaders",
        reason: "old chips whose textures stop at 2,048 may hold only 64 fragment instructions",
        is_needed: |driver, device| {
            driver.version.0 < 3 && device.capabilities.max_texture_size <= 2048
        },
        apply: |has| has.short_shaders = true,
    },
];

/// Mesa's driver for the same chips names another vendor.
fn is_qualcomm(driver: &Driver) -> bool {
    driver.is_es && driver.vendor.starts_with("Qualcomm")
}

/// Returns those that this driver needs.
pub(super) fn apply(driver: &Driver, device: &mut Device) -> Vec<&'static Workaround> {
    let apply_if_needed = |workaround: &&Workaround| {
        let is_needed = (workaround.is_needed)(driver, device);
        is_needed.then(|| (workaround.apply)(&mut device.capabilities)).is_some()
    };
    WORKAROUNDS.iter().filter(apply_if_needed).collect()
}
