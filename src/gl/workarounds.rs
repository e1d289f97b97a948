//! The table of drivers that need care. `tests/drivers.rs` stands in for each.
//!
//! A row takes away a capability that the driver claims, so the rest of the renderer needs no special case.

use super::capabilities::Capabilities;
use super::device::Device;
use super::driver::Driver;
use super::info::Workaround;
use super::queries::Scalar;

struct Row {
    workaround: Workaround,
    /// It sees the work of the rows above it.
    is_needed: fn(&Driver, &Device) -> bool,
    apply: fn(&mut Capabilities),
}

// "ANGLE's list" is <https://github.com/google/angle/blob/main/include/platform/gl_features.json>. Each of
// its entries links the bug report behind it.
static TABLE: &[Row] = &[
    // <https://github.com/google/filament/pull/7438> quotes such a string.
    Row {
        workaround: Workaround {
            name: "second-version",
            reason: "a translator puts its host's version in brackets, and only the first one counts",
        },
        is_needed: |driver, _| {
            driver.version_string.contains("(OpenGL ES") && !cfg!(target_family = "wasm")
        },
        // `loader.rs` never lets glow see the string.
        apply: |_| {},
    },
    // `emulate_clip_origin` and `resync_depth_range_on_clip_control` in ANGLE's list.
    Row {
        workaround: Workaround {
            name: "adreno-clip-control",
            reason: "Qualcomm's driver applies clip control late, or with the wrong origin",
        },
        is_needed: |driver, device| {
            is_qualcomm(driver) && device.capabilities.clip_control.is_some()
        },
        apply: |caps| caps.clip_control = None,
    },
    // `disable_clip_control` in ANGLE's list.
    Row {
        workaround: Workaround {
            name: "mali-clip-control",
            reason: "on Arm's driver for the G51, G72 and G76, asking for clip control is a GL error",
        },
        is_needed: |driver, device| {
            let chip = driver.renderer.split(' ').next().unwrap_or_default();
            driver.vendor == "ARM"
                && ["Mali-G51", "Mali-G72", "Mali-G76"].contains(&chip)
                && device.capabilities.clip_control.is_some()
        },
        apply: |caps| caps.clip_control = None,
    },
    // The same fault as above, on a driver that is not known by name.
    Row {
        workaround: Workaround {
            name: "unanswered-clip-control",
            reason: "the driver does not say how clip control is set, so it could not be put back",
        },
        is_needed: |_, device| {
            device.capabilities.clip_control.is_some() && device.integer(Scalar::CLIP_ORIGIN) == 0
        },
        apply: |caps| caps.clip_control = None,
    },
    // Dear ImGui met it on a core profile: <https://github.com/ocornut/imgui/issues/2519>.
    Row {
        workaround: Workaround {
            name: "unanswered-polygon-mode",
            reason: "the driver does not say which polygon mode is set, so it could not be put back",
        },
        is_needed: |_, device| device.capabilities.polygon_mode && device.polygon_modes() == [0, 0],
        apply: |caps| caps.polygon_mode = false,
    },
    // Mesa's page on its driver for these chips: <https://docs.mesa3d.org/drivers/lima.html>.
    Row {
        workaround: Workaround {
            name: "16-bit-fragments",
            reason: "fragment math is too coarse to filter, which a Mali-400 or 450 does not admit",
        },
        is_needed: |driver, device| {
            let is_mali_400 = ["Mali4", "Mali-4"].iter().any(|name| driver.renderer.contains(name));
            is_mali_400 || (driver.version.is_es2() && !device.has_fragment_highp())
        },
        apply: |caps| caps.precise_fragments = false,
    },
    // `R300_PFS_MAX_ALU_INST` in Mesa:
    // <https://github.com/sailfishos-mirror/mesa/blob/2da351a7fd5caf98753da8972a5257dfddfd9ae2/src/gallium/drivers/r300/compiler/radeon_code.h>.
    Row {
        workaround: Workaround {
            name: "short-shaders",
            reason: "old chips whose textures stop at 2,048 may hold only 64 fragment instructions",
        },
        is_needed: |driver, device| {
            driver.version.major < 3 && device.capabilities.max_texture_size <= 2048
        },
        apply: |caps| caps.short_shaders = true,
    },
];

/// Mesa's driver for the same chips names another vendor.
fn is_qualcomm(driver: &Driver) -> bool {
    driver.version.is_es && driver.vendor.starts_with("Qualcomm")
}

/// Applies the rows that this driver needs, and returns them.
pub(super) fn apply(driver: &Driver, device: &mut Device) -> Vec<Workaround> {
    let mut applied = Vec::new();
    for row in TABLE {
        if (row.is_needed)(driver, device) {
            (row.apply)(&mut device.capabilities);
            applied.push(row.workaround);
        }
    }
    applied
}
