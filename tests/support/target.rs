//! A framebuffer of the host's.

use glow::{FRAMEBUFFER, HasContext, RENDERBUFFER};
use recolor_gl::{Color, Image, Pass};

use super::Gl;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Plain,
    /// These two need GL 3 or ES 3.
    Multisampled,
    Srgb,
}

/// Color, depth and stencil, cleared to transparent, 1 and 0.
pub struct Target<'a> {
    gl: &'a Gl,
    framebuffer: glow::Framebuffer,
    renderbuffers: [glow::Renderbuffer; 2],
    size: [u32; 2],
    format: Format,
}

impl<'a> Target<'a> {
    /// Leaves it bound, with the viewport set.
    pub fn new(gl: &'a Gl, size: [u32; 2], format: Format) -> Self {
        let (raw, [width, height]) = (&gl.raw, size.map(|side| side as i32));
        let color = if format == Format::Srgb { glow::SRGB8_ALPHA8 } else { glow::RGBA8 };
        let attachments = [
            (color, &[glow::COLOR_ATTACHMENT0][..]),
            (glow::DEPTH24_STENCIL8, &[glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT][..]),
        ];
        // SAFETY: current, here and in every method.
        unsafe {
            let framebuffer = raw.create_framebuffer().unwrap();
            raw.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
            let renderbuffers = attachments.map(|(storage, points)| {
                let buffer = raw.create_renderbuffer().unwrap();
                raw.bind_renderbuffer(RENDERBUFFER, Some(buffer));
                match format {
                    Format::Multisampled => raw.renderbuffer_storage_multisample(
                        RENDERBUFFER,
                        4,
                        storage,
                        width,
                        height,
                    ),
                    _ => raw.renderbuffer_storage(RENDERBUFFER, storage, width, height),
                }
                for &point in points {
                    raw.framebuffer_renderbuffer(FRAMEBUFFER, point, RENDERBUFFER, Some(buffer));
                }
                buffer
            });
            assert_eq!(raw.check_framebuffer_status(FRAMEBUFFER), glow::FRAMEBUFFER_COMPLETE);
            raw.viewport(0, 0, width, height);
            raw.clear_color(0.0, 0.0, 0.0, 0.0);
            raw.depth_mask(true);
            raw.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
            Self { gl, framebuffer, renderbuffers, size, format }
        }
    }

    /// Takes the depth and stencil buffer away. The target must be bound.
    pub fn without_depth(self) -> Self {
        for point in [glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT] {
            // SAFETY: current.
            unsafe { self.gl.raw.framebuffer_renderbuffer(FRAMEBUFFER, point, RENDERBUFFER, None) }
        }
        self
    }

    /// Multisampled where the context can do that.
    pub fn finest_format(gl: &Gl) -> Format {
        // SAFETY: current, and the name exists from version 3.
        let can =
            gl.version().0 >= 3 && unsafe { gl.raw.get_parameter_i32(glow::MAX_SAMPLES) } >= 4;
        if can && !gl.profile.ends_with("softpipe") { Format::Multisampled } else { Format::Plain }
    }

    pub fn pass(&self) -> Pass {
        Pass::pixels(self.size[0] as f32, self.size[1] as f32)
    }

    pub fn bind(&self) {
        // SAFETY: current.
        unsafe { self.gl.raw.bind_framebuffer(FRAMEBUFFER, Some(self.framebuffer)) }
    }

    /// The stored bytes, so premultiplied, with the top line first.
    pub fn read(&self) -> Image {
        let (raw, [width, height]) = (&self.gl.raw, self.size.map(|side| side as i32));
        let mut bytes = vec![0; (width * height * 4) as usize];
        // SAFETY: current, and the size matches the bytes.
        unsafe {
            if self.format == Format::Multisampled {
                let resolved = Self::new(self.gl, self.size, Format::Plain);
                raw.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
                raw.blit_framebuffer(
                    0,
                    0,
                    width,
                    height,
                    0,
                    0,
                    width,
                    height,
                    glow::COLOR_BUFFER_BIT,
                    glow::NEAREST,
                );
                return resolved.read();
            }
            self.bind();
            raw.read_pixels(
                0,
                0,
                width,
                height,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut bytes)),
            );
        }
        let lines: Vec<_> = bytes.chunks(width as usize * 4).rev().collect();
        Image::new(self.size[0], self.size[1], lines.concat()).unwrap()
    }
}

impl Drop for Target<'_> {
    fn drop(&mut self) {
        // SAFETY: current.
        unsafe {
            self.gl.raw.delete_framebuffer(self.framebuffer);
            for buffer in self.renderbuffers {
                self.gl.raw.delete_renderbuffer(buffer);
            }
        }
    }
}
