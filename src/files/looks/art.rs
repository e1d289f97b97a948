//! A looks file, applied to images.

use std::io;
use std::path::{Path, PathBuf};

use super::{Located, Looks};
use crate::color::{Color, Mode, Palette, Selector};
use crate::error::{Error, Result, invalid};
use crate::files::images::{load_as, load_image};
use crate::files::reach::Reach;
use crate::image::Image;
use crate::look::Look;
use crate::sheet::Sheet;

impl Looks {
    /// Where the mask is, for a program that reads or watches the file itself.
    ///
    /// It is `None` if there is no mask, and also if the mask lies outside the looks file's folder and the
    /// [allowed](Self::allow_folder) one, so the path is safe to open. [`prepare`](Self::prepare) gives
    /// the error for such a mask.
    pub fn mask_path(&self) -> Option<PathBuf> {
        let reach = self.reach();
        let name = reach.admit(&self.mask.as_ref()?.value).ok()?;
        match reach.locate(&name) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => None,
            // A file that is not on the disk may be in the program's own archive.
            _ => Some(reach.path_of(&name)),
        }
    }

    /// The mask's name as the file has it, unchecked. To open it, use [`mask_path`](Self::mask_path).
    pub fn mask_name(&self) -> Option<&str> {
        Some(&self.mask.as_ref()?.value)
    }

    /// Does to an image all that the file asks for before it is loaded: it applies the color key, and
    /// reads the mask from its file unless `image` has one.
    ///
    /// [`sheet`](Self::sheet) calls this. Call it yourself to load the art in another way, as onto a
    /// palette of your own.
    ///
    /// # Errors
    /// If the mask cannot be read, does not fit, or lies outside the looks file's folder and the
    /// [allowed](Self::allow_folder) one.
    pub fn prepare(&self, mut image: Image) -> Result<Image> {
        if let Some(key) = self.color_key {
            image = image.with_color_key(key);
        }
        if let Some(mask) = &self.mask
            && image.mask.is_none()
        {
            let path = self.locate_mask(mask)?;
            let with_mask = image.with_mask(&load_image(&path)?);
            image = with_mask.map_err(|error| error.in_file(path.display()))?;
        }
        Ok(image.with_parts(&self.parts))
    }

    /// An indexed sheet from the [prepared](Self::prepare) image, soft if the file says so.
    ///
    /// # Errors
    /// As [`prepare`](Self::prepare) and [`Sheet::new`].
    pub fn sheet(&self, image: Image) -> Result<Sheet> {
        Ok(self.sheets([image])?.remove(0))
    }

    /// As [`sheet`](Self::sheet), for the frames of one character. They share a palette, so one look and one
    /// row serve them all.
    ///
    /// # Errors
    /// Also if several frames would take the file's mask, which is for one image. Give each its own, with
    /// [`Image::with_mask`].
    pub fn sheets(&self, images: impl IntoIterator<Item = Image>) -> Result<Vec<Sheet>> {
        let images: Vec<_> = images.into_iter().collect();
        let unmasked = images.iter().filter(|image| image.mask.is_none()).count();
        if let Some(mask) = &self.mask
            && unmasked > 1
        {
            let error = invalid!(
                "the mask is for one image, and {unmasked} frames lack one; give each its own, with \
                 `Image::with_mask`"
            );
            return Err(self.blame(mask.line, error));
        }
        let images = images.into_iter().map(|image| self.prepare(image));
        let images = images.collect::<Result<Vec<_>>>()?;
        if self.is_soft {
            return Sheet::soft_together(images, &self.main_colors());
        }
        let palette = Palette::new();
        let sheet = |image| Sheet::with_palette(image, Mode::Indexed, &palette);
        images.into_iter().map(sheet).collect()
    }

    /// As [`sheet`](Self::sheet), from a file that [`load_sheet`](crate::files::load_sheet) takes. The layers
    /// of an Aseprite file that the parts name keep their own colors.
    pub fn load_sheet(&self, path: impl AsRef<Path>) -> Result<Sheet> {
        let path = path.as_ref();
        #[cfg(feature = "aseprite")]
        if self.parts.named().any(|(_, part)| part.layer().is_some()) && is_aseprite_file(path) {
            let (stack, frames) = crate::files::load_aseprite_layers(path, &[], &self.parts)?;
            return frames.apply(self.sheet(stack).map_err(|error| error.in_file(path.display()))?);
        }
        load_as(path, |image| self.sheet(image))
    }

    /// The look with this name, for `sheet`. Its parts are set first, and then its single colors.
    ///
    /// # Errors
    /// If there is no such look, or the art lacks a color or all of a part that it sets.
    pub fn look(&self, sheet: &Sheet, name: &str) -> Result<Look> {
        let model = &self.model;
        let lines = [model.swatches.line, model.keep.line, model.drop.line, model.hide.line];
        if let Some(line) = lines.into_iter().flatten().min() {
            let error = invalid!("this is part of a model's file, and the art is an image");
            return Err(self.blame(Some(line), error));
        }
        self.apply(sheet.look(), name, |look, part, ramp| self.set_image_part(look, part, ramp))
    }

    fn set_image_part(&self, look: &mut Look, name: &str, ramp: &[Color]) -> Result<()> {
        if let Selector::Place(_) = self.parts.part(name)?.selector {
            let error = invalid!("{name:?} is a part of a model, and this is an image");
            return Err(self.blame(self.source.part_lines.get(name).copied(), error));
        }
        look.set_part_ramp(&self.parts, name, ramp)
    }

    fn reach(&self) -> Reach<'_> {
        Reach::of(Path::new(&self.source.name), self.allowed_folder.as_deref())
    }

    fn locate_mask(&self, mask: &Located<String>) -> Result<PathBuf> {
        let unreadable = |error: io::Error| {
            let message = format!("its mask {:?} cannot be read: {error}", mask.value);
            self.blame(mask.line, Error::Io { kind: error.kind(), message })
        };
        let reach = self.reach();
        let name = reach.admit(&mask.value).map_err(unreadable)?;
        reach.locate(&name).map_err(unreadable)?;
        Ok(reach.path_of(&name))
    }
}

/// A file that cannot be read is none, and loading it then gives the reason.
#[cfg(feature = "aseprite")]
fn is_aseprite_file(path: &Path) -> bool {
    use std::io::BufRead;
    let Ok(file) = std::fs::File::open(path) else { return false };
    io::BufReader::new(file).fill_buf().is_ok_and(crate::files::formats::is_aseprite)
}
