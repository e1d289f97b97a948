//! Reads a host's texture texel by texel, whatever its own filter and wrapping are, and leaves it as it was.
//!
//! A sampler object of ours does that with no query. Without one, the texture's parameters are asked for,
//! set and put back around each draw call.

use glow::HasContext;

use super::device::Device;
use super::guard::Guard;
use super::queries::Scalar;
use super::state::State;
use super::texture::exact_sampling;

/// That of `Uniforms::u_page`.
const PAGE_UNIT: u32 = 0;

impl Guard<'_> {
    /// Runs `draw`. The host's texture must be the last that was bound, as the page.
    pub fn while_page_is_exact(&mut self, draw: impl FnOnce()) {
        let device = self.device;
        if device.capabilities.samplers && self.state.exact_sampler.is_none() {
            self.state.exact_sampler = new_exact_sampler(device);
        }
        let Some(sampler) = self.state.exact_sampler else {
            // Some drivers filter an anisotropic texture even when it is set to nearest.
            let isotropic = State::TextureParameter(Scalar::TEXTURE_MAX_ANISOTROPY, 1.0);
            let isotropic = device.capabilities.anisotropy.then_some(isotropic);
            return self.while_set(exact_sampling().into_iter().chain(isotropic), draw);
        };
        // SAFETY: current, and the context has samplers. Binding the page has saved and unbound the host's.
        let bind = |sampler| unsafe { device.gl.bind_sampler(PAGE_UNIT, sampler) };
        bind(Some(sampler));
        draw();
        bind(None);
    }
}

fn new_exact_sampler(device: &Device) -> Option<glow::Sampler> {
    // SAFETY: current, and the context has samplers.
    let sampler = unsafe { device.gl.create_sampler() }.ok()?;
    for item in exact_sampling() {
        if let State::TextureParameter(name, value) = item {
            // SAFETY: as above.
            unsafe { device.gl.sampler_parameter_f32(sampler, name.name(), value) }
        }
    }
    Some(sampler)
}
