//! All of a context's state. It shares no table with the guard: it asks the driver about every name
//! in the ranges that GL uses, and keeps those that get an answer.

use std::collections::BTreeMap;

use glow::HasContext;

use crate::call;
use crate::support::Gl;

/// Clocks, free memory and the debug log move by themselves.
const RESTLESS: [u32; 12] = [
    0x8e28, 0x8fbb, 0x87fb, 0x87fc, 0x87fd, 0x9047, 0x9048, 0x9049, 0x904a, 0x904b, 0x9145, 0x8243,
];

/// The name, what it was asked of, and that thing's index.
type Item = (u32, &'static str, u32);

pub struct Questions(Vec<Item>);

#[derive(PartialEq)]
pub struct Snapshot(BTreeMap<Item, [u32; 16]>);

impl Questions {
    pub fn for_context(gl: &Gl) -> Self {
        let names = (0x0b00..0x0e00).chain(0x2a00..0x4010).chain(0x8000..0x9400);
        let mut items: Vec<_> = names
            .filter(|name| !RESTLESS.contains(name))
            .flat_map(|name| [(name, "context", 0), (name, "switch", 0)])
            .collect();
        let mut add = |names: &[u32], owner, count| {
            items.extend(names.iter().flat_map(|&name| (0..count).map(move |i| (name, owner, i))));
        };
        add(&[glow::TEXTURE_BINDING_2D, glow::SAMPLER_BINDING], "unit", 4);
        add(&[0x2800, 0x2801, 0x2802, 0x2803, glow::TEXTURE_MAX_ANISOTROPY], "texture", 4);
        add(&[0x8622, 0x8623, 0x8624, 0x8625, 0x886a, 0x889f, 0x88fd, 0x88fe], "attribute", 16);
        add(&[glow::VERTEX_ATTRIB_ARRAY_POINTER], "pointer", 16);
        if gl.version().0 >= 3
            || gl.has("GL_EXT_draw_buffers2")
            || gl.has("GL_OES_draw_buffers_indexed")
        {
            add(
                &[0x0be2, 0x0c23, 0x8009, 0x883d, 0x80c8, 0x80c9, 0x80ca, 0x80cb],
                "draw buffer",
                4,
            );
        }
        if crate::hostile::is_compatibility(gl) {
            add(&[0x8078], "client unit", 4);
        }
        items.retain(|&item| {
            ask(gl, item);
            gl.take_errors().is_empty()
        });
        assert!(items.len() > 200, "the driver answered only {} questions", items.len());
        Self(items)
    }

    pub fn ask(&self, gl: &Gl) -> Snapshot {
        Snapshot(self.0.iter().map(|&item| (item, ask(gl, item))).collect())
    }
}

impl Snapshot {
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let changed = self.0.iter().filter(|(item, value)| other.0[item] != **value);
        changed.map(|((name, owner, index), _)| format!("{name:#x} of {owner} {index}")).collect()
    }
}

fn ask(gl: &Gl, (name, owner, index): Item) -> [u32; 16] {
    let mut answer = [0u32; 1024];
    let out = answer.as_mut_ptr();
    // SAFETY: current, and no answer is longer than the array.
    unsafe {
        match owner {
            "context" => call!(gl, c"glGetFloatv", name => u32, out => *mut u32),
            "switch" => answer[0] = gl.raw.is_enabled(name).into(),
            "unit" | "texture" => {
                let active = gl.raw.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
                gl.raw.active_texture(glow::TEXTURE0 + index);
                answer[0] = match owner {
                    "unit" => gl.raw.get_parameter_i32(name),
                    _ => gl.raw.get_tex_parameter_i32(glow::TEXTURE_2D, name),
                } as u32;
                gl.raw.active_texture(active);
            }
            "client unit" => {
                let active = gl.raw.get_parameter_i32(0x84e1) as u32;
                call!(gl, c"glClientActiveTexture", glow::TEXTURE0 + index => u32);
                answer[0] = gl.raw.is_enabled(name).into();
                call!(gl, c"glClientActiveTexture", active => u32);
            }
            "attribute" => {
                call!(gl, c"glGetVertexAttribiv", index => u32, name => u32, out => *mut u32)
            }
            "pointer" => {
                call!(gl, c"glGetVertexAttribPointerv", index => u32, name => u32, out => *mut u32)
            }
            _ => call!(gl, c"glGetIntegeri_v", name => u32, index => u32, out => *mut u32),
        }
    }
    std::array::from_fn(|i| answer[i])
}
