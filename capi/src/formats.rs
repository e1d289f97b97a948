//! The file formats that a build may lack. Its functions stay, so that every build has the same ABI.

#[cfg(feature = "model-files")]
pub use crate::model_files::decode_mesh;
#[cfg(feature = "sprite-files")]
pub use recolor_gl::files::{FrameList, decode_aseprite, decode_frame_list};

#[cfg(not(feature = "model-files"))]
pub use no_model_files::*;
#[cfg(not(feature = "sprite-files"))]
pub use no_sprite_files::*;

#[cfg(not(all(feature = "sprite-files", feature = "model-files")))]
fn lacks<T>(name: &str, option: &str) -> crate::failure::Result<T> {
    let text = format!("{name}: this format needs a library built with -D{option}=ON");
    Err(crate::failure::Failure::new(crate::status::recolor_status::RECOLOR_ERROR_FILE, text))
}

#[cfg(not(feature = "sprite-files"))]
mod no_sprite_files {
    use recolor_gl::{Image, Sheet};

    use crate::failure::Result;

    pub enum FrameList {}

    impl FrameList {
        pub fn apply(&self, _: Sheet) -> recolor_gl::Result<Sheet> {
            match *self {}
        }
    }

    pub fn decode_aseprite(name: &str, _: &[u8], _: &[&str]) -> Result<(Image, FrameList)> {
        super::lacks(name, "RECOLOR_SPRITE_FILES")
    }

    pub fn decode_frame_list(name: &str, _: &[u8]) -> Result<FrameList> {
        super::lacks(name, "RECOLOR_SPRITE_FILES")
    }
}

#[cfg(not(feature = "model-files"))]
mod no_model_files {
    use recolor_gl::mesh::Mesh;

    use crate::arguments::NamedBytes;

    pub fn decode_mesh(model: &NamedBytes, _: &[NamedBytes]) -> crate::failure::Result<Mesh> {
        super::lacks(model.name, "RECOLOR_MODEL_FILES")
    }
}
