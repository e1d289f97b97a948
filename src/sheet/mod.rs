//! Art, turned into keys and cut into frames.

mod clip;
mod editor;
mod example;
mod index;
#[cfg(feature = "soft")]
mod mask;
mod region;
#[cfg(feature = "soft")]
mod soft;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use clip::Clip;
pub(crate) use region::Rect;
pub use region::Region;

use crate::color::{Mode, Naming, Palette, Swatch};
use crate::error::{Error, Result, invalid};
use crate::image::{Image, MAX_PIXELS};
use crate::look::Look;

const MAX_FRAMES: usize = 1 << 20;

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
    pub(crate) membership: Arc<index::Membership>,
    frames: Arc<[Region]>,
    frames_by_name: Arc<HashMap<Arc<str>, usize>>,
    /// A tag that could not be matched to frames has the reason instead.
    pub(crate) clips: Arc<[(String, Result<Clip>)]>,
    #[cfg(feature = "soft")]
    load_error: [f32; 2],
}

impl Sheet {
    /// A sheet with a palette of its own.
    ///
    /// # Errors
    /// In indexed mode, if the image has more than 256 colors.
    pub fn new(image: Image, mode: Mode) -> Result<Self> {
        Self::with_palette(image, mode, &Palette::new())
    }

    /// A sheet that adds its colors to `palette`, and so can share rows with the others made with it.
    /// Only indexed and red-key sheets have colors to add.
    ///
    /// # Errors
    /// If the palette is that of the other mode, or in indexed mode would pass 256 colors.
    pub fn with_palette(mut image: Image, mode: Mode, palette: &Palette) -> Result<Self> {
        if image.mask.is_some() && mode.rules().naming != Naming::ByIndex {
            return Err(Error::WrongMode { mode, reason: "cannot use a mask; use indexed mode" });
        }
        let colors = index::take_colors(&mut image, mode);
        Self::from_keys(image, &colors, mode, palette)
    }

    fn from_keys(
        mut image: Image,
        colors: &[Swatch],
        mode: Mode,
        palette: &Palette,
    ) -> Result<Self> {
        let membership = index::Membership::new(&mut image, colors, mode, palette, None)?.into();
        Ok(Self {
            mode,
            frames: [Region::new(0, 0, image.width(), image.height())].into(),
            keyed: image.into(),
            membership,
            frames_by_name: Arc::default(),
            clips: Arc::default(),
            #[cfg(feature = "soft")]
            load_error: [0.0; 2],
        })
    }

    /// Cuts the sheet into cells, numbered in reading order. Empty cells keep their numbers.
    /// Any frames and clips that it had are dropped.
    ///
    /// # Errors
    /// If no cell fits, or visible pixels would be left over.
    pub fn grid(self, width: u32, height: u32) -> Result<Self> {
        self.spaced_grid(width, height, 0, 0)
    }

    /// As [`grid`](Self::grid), with `margin` pixels before the first cell and `spacing` between cells,
    /// as in Tiled. What lies there is not drawn, and a margin after the last cell is optional.
    ///
    /// # Errors
    /// As [`grid`](Self::grid).
    pub fn spaced_grid(self, width: u32, height: u32, margin: u32, spacing: u32) -> Result<Self> {
        let (full_width, full_height) = (self.keyed.width(), self.keyed.height());
        let misfit = |how: &str| {
            invalid!(
                "{width}x{height} cells {how} the {full_width}x{full_height} image; check the size"
            )
        };
        // How many cells there are along a side, their step, and where the leftovers start.
        let cut = |full: u32, cell: u32| {
            let room = full.checked_sub(margin)?.checked_sub(cell).filter(|_| cell > 0)?;
            let step = cell.saturating_add(spacing);
            let end = margin + room / step * step + cell;
            Some((room / step + 1, step, end.saturating_add(margin.max(spacing)).min(full)))
        };
        let ((columns, step_x, end_x), (lines, step_y, end_y)) = cut(full_width, width)
            .zip(cut(full_height, height))
            .ok_or_else(|| misfit("do not fit"))?;
        let right = Region::new(end_x, 0, full_width - end_x, full_height);
        let below = Region::new(0, end_y, full_width, full_height - end_y);
        if [right, below].iter().any(|rest| self.survey(rest).0.width > 0) {
            return Err(misfit("leave out visible pixels at the edge of"));
        }
        let cell = |i| {
            Region::new(margin + i % columns * step_x, margin + i / columns * step_y, width, height)
        };
        self.regions((0..columns * lines).map(cell))
    }

    /// Cuts the sheet into these frames, numbered in the order given. They may overlap. Earlier frames
    /// and their clips are dropped.
    ///
    /// # Errors
    /// If there are none, if one is empty or reaches outside the image, or if there are more than
    /// 1 Mi of them or they cover more than 64 Mi pixels.
    pub fn regions(self, regions: impl IntoIterator<Item = impl Into<Region>>) -> Result<Self> {
        let frames: Arc<[Region]> =
            regions.into_iter().take(MAX_FRAMES + 1).map(Into::into).collect();
        if !(1..=MAX_FRAMES).contains(&frames.len()) {
            return Err(invalid!("a sheet needs from 1 to {MAX_FRAMES} frames"));
        }
        let mut frames_by_name = HashMap::new();
        for (index, frame) in frames.iter().enumerate() {
            frame.check(index, &self.keyed)?;
            if let Some(name) = &frame.name {
                frames_by_name.entry(name.clone()).or_insert(index);
            }
        }
        let area = |rect: Rect| u64::from(rect.width) * u64::from(rect.height);
        if frames.iter().map(|frame| area(frame.rect)).sum::<u64>() > MAX_PIXELS {
            // Repeats of a frame are packed once, so they do not count.
            let distinct: HashSet<_> = frames.iter().map(|f| (f.rect, f.rotated)).collect();
            if distinct.iter().map(|(rect, _)| area(*rect)).sum::<u64>() > MAX_PIXELS {
                return Err(invalid!("the frames cover more than 64 Mi pixels; use fewer"));
            }
        }
        Ok(Self { frames, frames_by_name: frames_by_name.into(), clips: Arc::default(), ..self })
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
        &self.membership.palette
    }

    /// The pixels that the shaders read, for a host that draws them itself. In indexed mode each is
    /// `(key, 0, 0, alpha)`; in the others this is the image as given.
    pub fn keyed_image(&self) -> &Image {
        &self.keyed
    }

    /// The frames, by number.
    pub fn frames(&self) -> &[Region] {
        &self.frames
    }

    /// The number of the first frame with this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn find_frame(&self, name: &str) -> Result<usize> {
        self.frames_by_name.get(name).copied().ok_or_else(|| self.unknown_frames(vec![name.into()]))
    }

    fn unknown_frames(&self, names: Vec<String>) -> Error {
        Error::unknown("frame", names, self.frames.iter().filter_map(Region::name))
    }

    /// The clip for a tag of the sheet's frame list. For art without tags, use [`Clip::new`].
    ///
    /// # Errors
    /// If there is none with this name, or the frame list does not show which frames the tag means.
    pub fn clip(&self, name: &str) -> Result<Clip> {
        let unknown = || Error::unknown("clip", vec![name.into()], self.clips().map(|clip| clip.0));
        self.clips.iter().find(|clip| clip.0 == name).ok_or_else(unknown)?.1.clone()
    }

    /// Each tag of the sheet's frame list, with its clip.
    pub fn clips(&self) -> impl Iterator<Item = (&str, &Clip)> {
        self.clips.iter().filter_map(|(name, clip)| Some((name.as_str(), clip.as_ref().ok()?)))
    }

    pub(crate) fn survey(&self, region: &Region) -> (Rect, bool) {
        region.survey(&self.keyed, self.mode.rules().least_visible_alpha())
    }

    /// The same art, on the palette of `old`, whose place it takes.
    pub(crate) fn succeeding(mut self, old: &Self) -> Result<Self> {
        if !self.palette().is(old.palette()) {
            // A clone of the old sheet may still be drawn, and then keeps its keys.
            let leaving = (Arc::strong_count(&old.membership) == 1).then_some(&*old.membership);
            let (image, colors) = (Arc::make_mut(&mut self.keyed), self.membership.colors());
            self.membership =
                index::Membership::new(image, &colors, self.mode, old.palette(), leaving)?.into();
        }
        if !Arc::ptr_eq(&old.membership, &self.membership) {
            old.membership.mark_replaced();
        }
        Ok(self)
    }
}
