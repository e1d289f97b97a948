//! Which layers are drawn.
//!
//! A file lists its layers from the bottom up, each with its depth in the tree of groups. A group
//! comes before its members, so one pass with a stack of the open groups sees each layer's parents.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};

use super::document::Document;
use crate::error::{Error, Result, invalid};

// Flags of a layer.
const VISIBLE: u16 = 1;
const REFERENCE: u16 = 64;
/// The header's flag that says that groups' opacities and blend modes count.
const GROUPS_BLEND: u32 = 2;

/// What a group hands down to its members.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    is_drawn: bool,
    /// The outermost group above that has an opacity or a blend mode of its own.
    blending_group: Option<&'a str>,
}

/// For each layer, whether its cels are drawn. With no `chosen` names it is those that Aseprite shows.
pub(super) fn drawn_layers(document: &Document, chosen: &[&str]) -> Result<Vec<bool>> {
    check_names(document, chosen)?;
    let top_level = Inherited { is_drawn: chosen.is_empty(), blending_group: None };
    let groups_blend = document.header.flags & GROUPS_BLEND != 0;
    let mut open_groups: Vec<Inherited> = Vec::new();
    let mut drawn = Vec::new();
    for layer in &document.layers {
        open_groups.truncate(layer.child_level.into());
        let parent = open_groups.last().copied().unwrap_or(top_level);
        let is_shown = layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
        let is_drawn = chosen.contains(&layer.name) || parent.is_drawn && is_shown;
        let has_drawn_cels = is_drawn && layer.layer_type != LayerType::Group;
        if has_drawn_cels {
            check_composable(layer, parent.blending_group)?;
        }
        drawn.push(has_drawn_cels);

        let is_plain = layer.opacity == 255 && layer.blend_mode == BlendMode::Normal;
        let blends = is_drawn && groups_blend && !is_plain;
        let blending_group = parent.blending_group.or(blends.then_some(layer.name));
        open_groups.push(Inherited { is_drawn, blending_group });
    }
    Ok(drawn)
}

fn check_names(document: &Document, chosen: &[&str]) -> Result<()> {
    let names = || document.layers.iter().map(|layer| layer.name);
    let is_missing = |name: &&str| names().all(|known| known != *name);
    let missing: Vec<_> = chosen.iter().copied().filter(is_missing).map(String::from).collect();
    if !missing.is_empty() {
        return Err(Error::unknown("layer", missing, names()));
    }
    Ok(())
}

fn check_composable(layer: &LayerChunk, blending_group: Option<&str>) -> Result<()> {
    let is_unknown = matches!(layer.layer_type, LayerType::Unknown(_))
        || matches!(layer.blend_mode, BlendMode::Unknown(_));
    let trouble = if layer.layer_type == LayerType::Tilemap {
        "is a tilemap".into()
    } else if is_unknown {
        "is of an unknown kind or blend mode".into()
    } else if let Some(group) = blending_group {
        format!("is in the group {group:?} with its own opacity or blend mode")
    } else {
        return Ok(());
    };
    let name = layer.name;
    Err(invalid!("the layer {name:?} {trouble}, which cannot be composed; flatten or hide it"))
}
