//! Finds the color that a viewer shows of a material.
//!
//! That is nearly always the base color. But a material may reflect nothing and only glow, which is how
//! exporters wrote flat colors before there was an extension for it, and a specular-glossiness metal has
//! its color in its highlight.

use super::schema::{AlphaMode, Material, TextureUse};
use crate::mesh::{Opacity, Sides};

/// Linear light below this looks black.
const BLACK: f32 = 0.004;
/// A specular color above this is a metal's.
const METAL: f32 = 0.2;
/// A glow above this is what one sees of a white surface, and not a mere lift of its shadows.
const STRONG_GLOW: f32 = 0.3;
const DEFAULT_CUTOFF: f32 = 0.5;

/// A factor in linear light, times a texture.
#[derive(Clone, Copy)]
pub(super) struct Paint<'a> {
    pub factor: [f32; 3],
    pub texture: Option<&'a TextureUse>,
    /// Only the base color is multiplied by the vertex colors.
    pub is_base: bool,
}

impl Paint<'_> {
    fn brightest(&self) -> f32 {
        self.factor.into_iter().fold(0.0, f32::max)
    }
}

impl Material {
    pub fn paint(&self, has_vertex_colors: bool) -> Paint<'_> {
        let base = self.base();
        if self.extensions.unlit.is_some() {
            return base;
        }
        let is_black = base.brightest() <= BLACK;
        let has_no_color = is_black || (self.is_blank() && !has_vertex_colors);
        if has_no_color && self.emission().brightest() > BLACK {
            return self.emission();
        }
        self.metal().filter(|_| is_black).unwrap_or(base)
    }

    /// Without its texture, which is that of [`base`](Self::base). `None` if alpha does not count.
    pub fn opacity(&self) -> Option<Opacity> {
        let cutoff = match self.alpha_mode {
            AlphaMode::Opaque => return None,
            AlphaMode::Mask => self.alpha_cutoff.unwrap_or(DEFAULT_CUTOFF),
            AlphaMode::Blend => Opacity::BLENDED,
        };
        let [.., factor] = self.base_factor();
        Some(Opacity { factor, texture: None, cutoff })
    }

    pub fn sides(&self) -> Sides {
        if self.double_sided { Sides::Both } else { Sides::Front }
    }

    pub fn base(&self) -> Paint<'_> {
        let texture = match &self.extensions.specular_glossiness {
            Some(own) => &own.diffuse_texture,
            None => &self.pbr_metallic_roughness.base_color_texture,
        };
        let [r, g, b, _] = self.base_factor();
        Paint { factor: [r, g, b], texture: texture.as_ref(), is_base: true }
    }

    /// Whether it gives off light besides the color that is taken from it.
    pub fn glows_besides(&self, paint: Paint) -> bool {
        paint.is_base && self.extensions.unlit.is_none() && self.emission().brightest() > BLACK
    }

    pub fn has_lighting_maps(&self) -> bool {
        self.normal_texture.is_some()
            || self.occlusion_texture.is_some()
            || self.pbr_metallic_roughness.metallic_roughness_texture.is_some()
    }

    fn base_factor(&self) -> [f32; 4] {
        let factor = match &self.extensions.specular_glossiness {
            Some(own) => own.diffuse_factor,
            None => self.pbr_metallic_roughness.base_color_factor,
        };
        factor.unwrap_or([1.0; 4])
    }

    /// Whether its author gave it no base color. Exporters leave out a white one too, but then say that
    /// it is no metal, and such a material stays white unless all of it glows in a strong color.
    fn is_blank(&self) -> bool {
        let surface = &self.pbr_metallic_roughness;
        let is_unsaid = surface.base_color_factor.is_none()
            && surface.base_color_texture.is_none()
            && self.extensions.specular_glossiness.is_none();
        let is_white = surface.metallic_factor.is_some_and(|metallic| metallic < 1.0);
        let glows_strongly =
            self.emissive_texture.is_none() && self.emission().brightest() > STRONG_GLOW;
        is_unsaid && (!is_white || glows_strongly)
    }

    fn emission(&self) -> Paint<'_> {
        // More strength would only push the color toward white.
        let strength = self.extensions.emission.emissive_strength.unwrap_or(1.0).min(1.0);
        let factor = self.emissive_factor.map(|channel| channel * strength);
        Paint { factor, texture: self.emissive_texture.as_ref(), is_base: false }
    }

    fn metal(&self) -> Option<Paint<'_>> {
        let own = self.extensions.specular_glossiness.as_ref()?;
        let texture = own.specular_glossiness_texture.as_ref();
        // A black material that does not name its highlight is meant to be black.
        let factor = own.specular_factor.or(texture.map(|_| [1.0; 3]))?;
        let paint = Paint { factor, texture, is_base: false };
        (paint.brightest() > METAL).then_some(paint)
    }
}
