//! Keeps each batch's vertices on the GPU for as long as the batch lives.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use bytemuck::{Pod, cast_slice};

use super::attributes::{Field, Format, Pointer, field};
use super::buffer::{Buffer, Contents};
use super::device::Device;
use super::guard::Guard;
use super::report::Report;
use crate::batch::{
    Anchor, BatchId, DrawList, DropFlag, Effects, Footprint, Identity, Inputs, Lookup, Streams,
    TexelBox, Update, Vertex,
};
use crate::error::Result;

impl Field for Lookup {
    const FORMAT: Format = <[u16; 4]>::FORMAT;
}

/// A buffer for each of the [`Streams`].
#[derive(Default)]
struct StreamBuffers {
    base: Buffer,
    anchors: Buffer,
    effects: Buffer,
    boxes: Buffer,
    footprints: Buffer,
}

impl StreamBuffers {
    fn all(&self) -> [&Buffer; 5] {
        [&self.base, &self.anchors, &self.effects, &self.boxes, &self.footprints]
    }
}

#[derive(Default)]
pub(super) struct BatchMirror {
    drop_flag: DropFlag,
    pub list: DrawList,
    buffers: StreamBuffers,
    /// By location, as `Variant::attributes` names them. Empty if there is nothing to draw.
    pub pointers: Vec<Pointer>,
}

impl BatchMirror {
    fn send(&mut self, guard: &mut Guard, streams: &Streams, report: &mut Report) -> Result<()> {
        self.pointers.clear();
        let buffers = &mut self.buffers;
        let base = send_stream(guard, &mut buffers.base, &streams.base, report)?;
        let anchors = send_stream(guard, &mut buffers.anchors, &streams.anchors, report)?;
        let effects = send_stream(guard, &mut buffers.effects, &streams.effects, report)?;
        let boxes = send_stream(guard, &mut buffers.boxes, &streams.boxes, report)?;
        let footprints = send_stream(guard, &mut buffers.footprints, &streams.footprints, report)?;

        let Some(base) = base else { return Ok(()) };
        let position = field!(base, Vertex.position);
        self.pointers.extend([position, field!(base, Vertex.lookup)]);
        // Without anchors, each corner is its own, and GL fills in 0 for z.
        self.pointers.push(anchors.map_or(position, |anchors| field!(anchors, Anchor.point)));
        self.pointers.extend(match effects {
            Some(effects) => [field!(effects, Effects.tint), field!(effects, Effects.flash)],
            // The shader does not read these two, but they are enabled along with any later ones.
            None => [position; 2],
        });
        if let Some(boxes) = boxes {
            self.pointers.push(field!(boxes, TexelBox.edges));
        }
        if let Some(footprints) = footprints {
            self.pointers.push(field!(footprints, Footprint.axes));
            self.pointers.push(field!(footprints, Footprint.trimmed));
        }
        Ok(())
    }
}

/// Returns the buffer's name, unless the stream is empty.
fn send_stream(
    guard: &mut Guard,
    buffer: &mut Buffer,
    stream: &[impl Pod],
    report: &mut Report,
) -> Result<Option<glow::Buffer>> {
    report.vertex_bytes += size_of_val(stream);
    buffer.fill(guard, Contents::StreamedVertices, cast_slice(stream))
}

#[derive(Default)]
pub(super) struct Batches {
    mirrors: BTreeMap<BatchId, BatchMirror>,
    /// The search for dropped batches goes on after this one.
    last_swept: BatchId,
    /// Shared by all batches, since they are only needed until they are sent.
    streams: Streams,
}

impl Batches {
    /// Sends a batch's vertices unless the GPU has them, and returns its mirror.
    pub fn sync(
        &mut self,
        guard: &mut Guard,
        inputs: Inputs,
        report: &mut Report,
    ) -> Result<&BatchMirror> {
        let identity = &inputs.batch.identity;
        self.sweep(guard.device, identity);
        let new_mirror =
            || BatchMirror { drop_flag: identity.drop_flag.clone(), ..Default::default() };
        let mirror = self.mirrors.entry(identity.id).or_insert_with(new_mirror);
        let update = mirror.list.update(inputs, &mut self.streams);
        if update == Update::Compiled {
            let sent = mirror.send(guard, &self.streams, report);
            if sent.is_err() {
                mirror.list.forget();
            }
            sent?;
        }
        Ok(mirror)
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.mirrors.values().flat_map(|mirror| mirror.buffers.all())
    }

    /// Frees the mirrors of dropped batches. Looking at all of them in each draw would cost a game with many
    /// batches too much, so it goes on from where it stopped, until it has met two live ones. A draw adds
    /// one mirror at most, so that keeps up.
    fn sweep(&mut self, device: &Device, drawing: &Identity) {
        let mut live_met = 0;
        while live_met < 2 {
            let mut later = self.mirrors.range((Excluded(self.last_swept), Unbounded));
            let Some((&id, mirror)) = later.next().or(self.mirrors.first_key_value()) else {
                return;
            };
            self.last_swept = id;
            if mirror.drop_flag.is_raised() {
                self.retire(id, device, drawing);
            } else {
                live_met += 1;
            }
        }
    }

    /// A batch that is drawn for the first time inherits the buffers, since some programs make a new batch
    /// each frame. Otherwise they are deleted.
    fn retire(&mut self, id: BatchId, device: &Device, drawing: &Identity) {
        let Some(mut mirror) = self.mirrors.remove(&id) else { return };
        if self.mirrors.contains_key(&drawing.id) {
            for buffer in mirror.buffers.all() {
                buffer.delete(device);
            }
            return;
        }
        mirror.list.forget();
        mirror.drop_flag = drawing.drop_flag.clone();
        self.mirrors.insert(drawing.id, mirror);
    }
}
