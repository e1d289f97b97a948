//! Keeps each batch's vertices on the GPU for as long as the batch lives.

use std::sync::Weak;

use super::buffer::Buffer;
use super::guard::Guard;
use super::pipeline::{ATTRIBUTES, Pointer};
use crate::batch::{Batch, Reach, Streams, Vertices};
use crate::error::Result;
use crate::store::Store;

#[derive(Default)]
pub(super) struct BatchMirror {
    batch: Weak<()>,
    pub vertices: Vertices,
    /// Base, effects and anchors.
    buffers: [Option<Buffer>; 3],
}

impl BatchMirror {
    /// `None` if nothing has been sent yet.
    pub fn pointers(&self) -> Option<[Pointer; ATTRIBUTES]> {
        let [base, effects, anchors] =
            self.buffers.each_ref().map(|b| b.as_ref().map(|b| b.buffer));
        let position = Pointer {
            buffer: base?,
            size: 2,
            kind: glow::FLOAT,
            normalized: false,
            stride: 16,
            offset: 0,
        };
        let keys = Pointer { size: 4, kind: glow::UNSIGNED_SHORT, offset: 8, ..position };
        // Without their streams these read the position, which for the anchor makes z 0.
        let (mut anchor, mut tint, mut flash) = (position, position, position);
        if self.vertices.has_anchors {
            anchor = Pointer { buffer: anchors?, size: 3, stride: 12, ..position };
        }
        if self.vertices.has_effects {
            let kind = glow::UNSIGNED_BYTE;
            tint =
                Pointer { buffer: effects?, size: 4, kind, normalized: true, stride: 8, offset: 0 };
            flash = Pointer { offset: 4, ..tint };
        }
        Some([position, keys, anchor, tint, flash])
    }

    fn send(&mut self, guard: &mut Guard, streams: &Streams) -> Result<usize> {
        let contents: [&[u8]; 3] = [
            bytemuck::cast_slice(&streams.base),
            bytemuck::cast_slice(&streams.effects),
            bytemuck::cast_slice(&streams.anchors),
        ];
        let mut sent = 0;
        for (slot, bytes) in
            self.buffers.iter_mut().zip(contents).filter(|(_, bytes)| !bytes.is_empty())
        {
            let buffer = Buffer::get_or_create(slot, guard.device)?;
            sent += buffer.fill(guard, glow::ARRAY_BUFFER, bytes, glow::STREAM_DRAW)?;
        }
        Ok(sent)
    }
}

#[derive(Default)]
pub(super) struct Batches {
    mirrors: Vec<BatchMirror>,
    /// Shared by all batches, since it is only needed until it is sent.
    streams: Streams,
}

impl Batches {
    /// Sends a batch's vertices unless the GPU has them. Returns its mirror and the bytes sent.
    pub fn sync(
        &mut self,
        guard: &mut Guard,
        store: &Store,
        batch: &Batch,
        reach: &Reach,
    ) -> Result<(&BatchMirror, usize)> {
        let place = self.place_of(guard, batch.identity());
        let mirror = &mut self.mirrors[place];
        let mut sent = 0;
        if mirror.vertices.update(store, batch, reach, &mut self.streams) {
            sent = mirror.send(guard, &self.streams).inspect_err(|_| mirror.vertices.forget())?;
        }
        Ok((mirror, sent))
    }

    /// Finds the batch's mirror, and frees those of dropped batches.
    fn place_of(&mut self, guard: &Guard, batch: Weak<()>) -> usize {
        let is_dropped = |mirror: &mut BatchMirror| mirror.batch.strong_count() == 0;
        if !self.mirrors.iter().any(|mirror| mirror.batch.ptr_eq(&batch)) {
            // A program that makes a new batch each frame inherits the last one's buffers.
            let mut mirror = self.mirrors.extract_if(.., is_dropped).next().unwrap_or_default();
            mirror.batch = batch.clone();
            mirror.vertices.forget();
            self.mirrors.push(mirror);
        }
        for mirror in self.mirrors.extract_if(.., is_dropped) {
            mirror.buffers.iter().flatten().for_each(|buffer| buffer.delete(guard.device));
        }
        self.mirrors.iter().position(|mirror| mirror.batch.ptr_eq(&batch)).unwrap_or(0)
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.mirrors.iter().flat_map(|mirror| mirror.buffers.iter().flatten())
    }
}
