//! Art, turned into keys and cut into frames.
//!
//! A [`Sheet`] is made in two steps. First the image is *keyed*: each pixel is replaced by a key, and the
//! colors go to a table. There are four ways, and all give an ordinary indexed sheet, so the renderer knows
//! nothing of them.
//!
//! | Art | Module | A key is |
//! |---|---|---|
//! | exact | [`index`] | one color |
//! | exact, with a mask | `mask` | one color under one part, or under shares of several |
//! | exact, in layers | `layers` | one color of one layer, or shares of several |
//! | soft | `soft` | a group of pixels that look alike, and that change alike |
//!
//! [`glow`] marks the keyed pixels that give off light.
//!
//! Then [`frames`] cuts it. That only lists rectangles, so clones and cuts share the keyed pixels.
//!
//! The invariant is that the sheet's [`Lease`] holds every key that its pixels have, so the palette cannot
//! give one of them another meaning. [`reload`] keeps it when new art takes a sheet's place.

mod clip;
mod corners;
mod editor;
mod example;
#[cfg(feature = "find-parts")]
mod find;
#[cfg(feature = "soft")]
mod fit;
mod frames;
mod glow;
mod index;
#[cfg(feature = "soft")]
mod layers;
#[cfg(feature = "soft")]
mod mask;
mod region;
mod reload;
#[cfg(feature = "soft")]
mod soft;

use std::collections::HashMap;
use std::sync::Arc;

pub use clip::Clip;
pub use corners::Corner;
pub use editor::PartInfo;
pub use region::Region;
#[cfg(feature = "frame-lists")]
pub(crate) use region::Turn;
pub(crate) use region::{Rect, Survey};

use self::glow::Glow;
use crate::color::{Lease, Mode, Naming, Palette, Table};
use crate::error::{Error, Result};
use crate::image::Image;
use crate::look::Look;

/// An image made ready for one [`Mode`], and cut into frames. It starts as a single frame.
///
/// Clones share the pixels.
///
/// ```
/// use recolor_gl::{Color, Image, Mode, Sheet};
///
/// let image = Image::from_fn(64, 32, |x, _| Color::rgb(x as u8, 0, 0))?;
/// let sheet = Sheet::new(image, Mode::Indexed)?.grid(16, 16)?;
/// assert_eq!(sheet.frames().len(), 8);
/// assert_eq!(sheet.key_at(1, 0, 0), Some(16));
/// # Ok::<(), recolor_gl::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sheet {
    mode: Mode,
    keyed: Arc<Image>,
    /// Whether any texel does.
    glows: bool,
    pub(crate) lease: Lease,
    frames: Arc<[Region]>,
    frames_by_name: Arc<HashMap<Arc<str>, usize>>,
    /// A tag that could not be matched to frames has the reason instead.
    pub(crate) clips: Arc<[(String, Result<Clip>)]>,
    /// What soft art was made from. Its keys alone have lost a little of that.
    #[cfg(feature = "soft")]
    original: Option<Arc<soft::Original>>,
    #[cfg(feature = "soft")]
    load_error: [f32; 2],
}

impl Sheet {
    /// A sheet with a palette of its own.
    ///
    /// # Errors
    /// In indexed mode, if the image needs more than 256 entries. In the others, if it has a mask or a part that
    /// glows.
    pub fn new(image: Image, mode: Mode) -> Result<Self> {
        Self::with_palette(image, mode, &Palette::new())
    }

    /// A sheet that adds its colors to `palette`, and so can share rows with the others made with it.
    /// Only indexed and red-key sheets have colors to add. Once the sheet and its clones are dropped or
    /// removed from their stores, later sheets can have its keys.
    ///
    /// # Errors
    /// If the palette is that of the other mode or of soft art, or in indexed mode would pass 256 colors.
    pub fn with_palette(mut image: Image, mode: Mode, palette: &Palette) -> Result<Self> {
        check_mode(&image, mode)?;
        // The other modes draw a stack as the one picture that it shows.
        #[cfg(feature = "soft")]
        if let Some(layers) = image.layers.take()
            && mode.rules().naming == Naming::ByIndex
        {
            return layers::load(&image, &layers, palette);
        }
        let table = index::take_colors(&mut image, mode)?;
        let glows = Glow::new(&table, [&image.parts]).mark(&mut image);
        let mut keyed = Arc::new(image);
        let lease = join(&mut keyed, table, mode, palette, None)?;
        Ok(Self { glows, ..Self::of_one_frame(keyed, mode, lease) })
    }

    fn of_one_frame(keyed: Arc<Image>, mode: Mode, lease: Lease) -> Self {
        Self {
            mode,
            frames: [Region::new(0, 0, keyed.width(), keyed.height())].into(),
            keyed,
            glows: false,
            lease,
            frames_by_name: Arc::default(),
            clips: Arc::default(),
            #[cfg(feature = "soft")]
            original: None,
            #[cfg(feature = "soft")]
            load_error: [0.0; 2],
        }
    }

    /// A look that draws the art as it is, ready for edits.
    pub fn look(&self) -> Look {
        let rules = self.mode.rules();
        Look::blank(rules, (rules.naming != Naming::Never).then(|| self.palette().clone()))
    }

    /// The mode that the sheet was made for.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The colors of this sheet and of those that share its palette, with their red collisions.
    pub fn palette(&self) -> &Palette {
        self.lease.palette()
    }

    /// The pixels that the shaders read, for a host that draws them itself. In indexed mode each is
    /// `(key, glow, 0, alpha)`, where `glow` is its share in [glowing](crate::Part::with_glow) parts. In the
    /// other modes this is the image as given.
    pub fn keyed_image(&self) -> &Image {
        &self.keyed
    }

    /// Whether any texel glows. Only then does green mean glow.
    pub(crate) fn glows(&self) -> bool {
        self.glows
    }

    pub(crate) fn survey(&self, region: &Region) -> Survey {
        region.survey(&self.keyed, self.mode.rules().least_visible_alpha())
    }
}

/// Only an indexed texel has room for more than its color.
fn check_mode(image: &Image, mode: Mode) -> Result<()> {
    if mode.rules().naming == Naming::ByIndex {
        return Ok(());
    }
    if image.has_mask() {
        return Err(Error::WrongMode { mode, reason: "cannot use a mask; use indexed mode" });
    }
    if image.parts.named().any(|(_, part)| part.glows()) {
        let reason = "cannot make a part glow; use indexed mode, or let the whole sprite glow";
        return Err(Error::WrongMode { mode, reason });
    }
    Ok(())
}

/// Adds an image's own table to a palette, and gives its pixels the palette's keys.
fn join(
    keyed: &mut Arc<Image>,
    table: Table,
    mode: Mode,
    palette: &Palette,
    leaving: Option<&Lease>,
) -> Result<Lease> {
    let is_indexed = mode.rules().naming == Naming::ByIndex;
    let own_keys: Vec<_> =
        (0..table.len()).filter(|&key| is_indexed && table.is_shown(key)).collect();
    let joined = Lease::join(palette, table, mode, leaving)?;
    if own_keys.into_iter().any(|key| usize::from(joined.new_keys[key]) != key) {
        index::renumber(Arc::make_mut(keyed), &joined.new_keys);
    }
    Ok(joined.lease)
}
