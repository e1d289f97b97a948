//! What vertices depend on in the renderer and the pass.
//!
//! The camera's matrix is not among it. Only the few facts about it that change a vertex are, so that a
//! camera can pan and zoom over a batch without compiling it again. The exception is a batch with opaque sprites
//! off the axes, whose [`View::overlap`] changes as the zoom passes a power of two.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Filtering {
    Off,
    On,
    /// The device has room for a filter only in a shader for one mode, so a run also ends where the mode
    /// changes.
    ModeByMode,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    /// A sprite whose row lies past this many is left out.
    pub max_rows: u32,
    pub filtering: Filtering,
    pub has_effect: bool,
    /// Whether the camera is rotated by quarter turns at most.
    pub is_axis_aligned: bool,
    /// How far a quad that is not axis-aligned reaches past its edges, in the world. The rasterizer rounds
    /// each corner, so where one lies on the edge of a larger tile, a pixel could fall between the two.
    pub overlap: f32,
    /// At a smaller scale than this, a sprite's texels are smaller than pixels.
    pub shrinks_below: f32,
    pub may_be_multisampled: bool,
}

impl View {
    /// This view, with the streams of an earlier one too.
    pub fn with_streams_of(self, earlier: Self) -> Self {
        let keeps_filter = self.filtering == Filtering::Off && earlier.filtering == Filtering::On;
        Self {
            filtering: if keeps_filter { Filtering::On } else { self.filtering },
            has_effect: self.has_effect || earlier.has_effect,
            ..self
        }
    }

    /// Whether any sprite shrinks, in a batch whose least scale is this.
    pub fn shrinks(&self, least_scale: f32) -> bool {
        least_scale < self.shrinks_below
    }

    /// Whether the shader must be told each frame's box, to keep its lookups inside that.
    ///
    /// A filter always must. So must nearest sampling when art shrinks on a multisampled target: a pixel is
    /// shaded at its center even if that lies outside the quad, and half a pixel is then more texels than a
    /// frame's padding. `centroid` would do without the box, but ES 2 lacks it, and it shows a quad's diagonal.
    pub fn needs_boxes(&self, least_scale: f32) -> bool {
        self.filtering != Filtering::Off || (self.may_be_multisampled && self.shrinks(least_scale))
    }
}

#[cfg(test)]
impl View {
    /// One pixel to a unit, with nothing special.
    pub const PLAIN: Self = Self {
        max_rows: 1024,
        filtering: Filtering::Off,
        has_effect: false,
        is_axis_aligned: true,
        overlap: 0.0,
        shrinks_below: 1.0,
        may_be_multisampled: false,
    };
}
