//! Builds each shader variant on first use, and keeps it.

use glow::HasContext;

use super::device::Device;
use super::guard::Guard;
use super::uniforms::Uniforms;
use super::variant::{Stage, Variant};
use crate::error::Result;

struct Program {
    variant: Variant,
    name: glow::Program,
    uniforms: Uniforms,
}

#[derive(Default)]
pub(super) struct Programs {
    /// A game uses a handful, so a search is quicker than a hash.
    built: Vec<Program>,
}

impl Programs {
    /// Puts a variant in use, and returns its uniforms.
    pub fn select(&mut self, guard: &mut Guard, variant: Variant) -> Result<&Uniforms> {
        let index = match self.built.iter().position(|program| program.variant == variant) {
            Some(index) => index,
            None => self.build(guard, variant)?,
        };
        let program = &self.built[index];
        guard.use_program(program.name);
        Ok(&program.uniforms)
    }

    pub fn len(&self) -> usize {
        self.built.len()
    }

    pub fn destroy(self, device: &Device) {
        for program in self.built {
            // SAFETY: current.
            unsafe { device.gl.delete_program(program.name) }
        }
    }

    /// Returns the new program's index.
    fn build(&mut self, guard: &mut Guard, variant: Variant) -> Result<usize> {
        let name = link(guard.device, variant)?;
        guard.use_program(name);
        let uniforms = Uniforms::of(guard.device, name);
        self.built.push(Program { variant, name, uniforms });
        Ok(self.built.len() - 1)
    }
}

fn link(device: &Device, variant: Variant) -> Result<glow::Program> {
    let gl = &device.gl;
    // SAFETY: current, and every object is one made here.
    unsafe {
        let program = gl.create_program().map_err(|cause| device.failure(cause))?;
        // A stage that fails makes the link fail, which is the one place that checks.
        let mut log = String::new();
        for stage in [Stage::Vertex, Stage::Fragment] {
            match gl.create_shader(stage.name()) {
                Ok(shader) => {
                    gl.shader_source(shader, &variant.source(&device.capabilities, stage));
                    gl.compile_shader(shader);
                    log += &gl.get_shader_info_log(shader);
                    gl.attach_shader(program, shader);
                    // It lives on for as long as the program does.
                    gl.delete_shader(shader);
                }
                Err(cause) => log += &cause,
            }
        }
        for (location, name) in (0..).zip(variant.attributes()) {
            gl.bind_attrib_location(program, location, name);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            log += &gl.get_program_info_log(program);
            gl.delete_program(program);
            return Err(device.failure(format!("a shader did not build: {}", log.trim())));
        }
        Ok(program)
    }
}
