//! Builds each shader variant on first use.

use glow::HasContext;

use super::device::Device;
use super::guard::Guard;
use super::uniforms::Uniforms;
use super::variant::Variant;
use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Programs(Vec<(Variant, glow::Program, Uniforms)>);

impl Programs {
    /// Puts a variant in use.
    pub fn select(&mut self, guard: &mut Guard, variant: Variant) -> Result<&Uniforms> {
        let index = self.0.iter().position(|built| built.0 == variant).unwrap_or(self.0.len());
        let program =
            self.0.get(index).map_or_else(|| link(guard.device, variant), |built| Ok(built.1))?;
        guard.use_program(program);
        if index == self.0.len() {
            self.0.push((variant, program, Uniforms::of(guard.device, program)));
        }
        Ok(&self.0[index].2)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn destroy(self, device: &Device) {
        // SAFETY: current.
        self.0.iter().for_each(|built| unsafe { device.gl.delete_program(built.1) });
    }
}

fn link(Device { gl, capabilities, .. }: &Device, variant: Variant) -> Result<glow::Program> {
    // SAFETY: current, and every object is one made here.
    unsafe {
        let program = gl.create_program().map_err(Error::driver)?;
        let mut log = String::new();
        for stage in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER] {
            match gl.create_shader(stage) {
                Ok(shader) => {
                    gl.shader_source(shader, &variant.source(capabilities, stage));
                    gl.compile_shader(shader);
                    log += &gl.get_shader_info_log(shader);
                    gl.attach_shader(program, shader);
                    // It lives on for as long as the program does.
                    gl.delete_shader(shader);
                }
                Err(cause) => log += &cause,
            }
        }
        for (index, name) in (0..).zip(variant.attributes()) {
            gl.bind_attrib_location(program, index, name);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            log += &gl.get_program_info_log(program);
            gl.delete_program(program);
            return Err(Error::driver(format!("a shader did not build: {}", log.trim())));
        }
        Ok(program)
    }
}
