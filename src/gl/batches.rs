//! Keeps each batch's vertices on the GPU for as long as the batch lives.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Weak;

use bytemuck::cast_slice;

use super::attributes::{Pointer, field};
use super::buffer::{Buffer, Contents};
use super::guard::Guard;
use crate::batch::{Anchor, Batch, DrawList, Effects, FilterBounds, Streams, Vertex, View};
use crate::error::Result;
use crate::store::{Pages, Store};

#[derive(Default)]
pub(super) struct BatchMirror {
    batch: Weak<()>,
    pub list: DrawList,
    /// One for each stream.
    buffers: [Buffer; 4],
    /// By location, as `Variant::attributes` names them. Empty if there is nothing to draw.
    pub pointers: Vec<Pointer>,
}

impl BatchMirror {
    fn send(
        &mut self,
        guard: &mut Guard,
        Streams { base, anchors, effects, bounds }: &Streams,
    ) -> Result<usize> {
        self.pointers.clear();
        let contents =
            [cast_slice(base), cast_slice(anchors), cast_slice(effects), cast_slice(bounds)];
        let mut names = [None; 4];
        for ((buffer, bytes), name) in self.buffers.iter_mut().zip(contents).zip(&mut names) {
            *name = buffer.fill(guard, Contents::StreamedVertices, bytes)?;
        }
        let [Some(base), anchors, effects, bounds] = names else { return Ok(0) };
        // Without their streams these read the position, which for the anchor makes z 0.
        let position = field!(base, Vertex.position);
        let anchor = anchors.map_or(position, |name| field!(name, Anchor.point));
        let effects = effects.map_or([position; 2], |name| {
            [field!(name, Effects.tint), field!(name, Effects.flash)]
        });
        self.pointers
            .extend([position, field!(base, Vertex.keys), anchor].into_iter().chain(effects));
        if let Some(name) = bounds {
            self.pointers.extend([
                field!(name, FilterBounds.texels),
                field!(name, FilterBounds.axes),
                field!(name, FilterBounds.trimmed),
            ]);
        }
        Ok(contents.map(<[u8]>::len).iter().sum())
    }
}

#[derive(Default)]
pub(super) struct Batches {
    /// By the address of the batch's identity, which the mirror keeps from being reused.
    mirrors: BTreeMap<usize, BatchMirror>,
    /// Where the search for dropped batches goes on.
    next_swept: usize,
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
        (pages, view): (&Pages, View),
    ) -> Result<(&BatchMirror, usize)> {
        let address = batch.identity().as_ptr().addr();
        self.sweep(guard, batch, address);
        let new = || BatchMirror { batch: batch.identity(), ..Default::default() };
        let (mirror, mut sent) = (self.mirrors.entry(address).or_insert_with(new), 0);
        if mirror.list.update(batch, store, pages, view, &mut self.streams) {
            sent = mirror.send(guard, &self.streams).inspect_err(|_| mirror.list.forget())?;
        }
        Ok((mirror, sent))
    }

    /// Frees the mirrors of dropped batches, going round them until it has met two live ones.
    fn sweep(&mut self, guard: &Guard, batch: &Batch, address: usize) {
        let mut live = 0;
        while live < 2
            && let Some((&key, mirror)) =
                self.mirrors.range(self.next_swept..).next().or(self.mirrors.first_key_value())
        {
            self.next_swept = key + 1;
            if mirror.batch.strong_count() > 0 {
                live += 1;
            } else if let Some(mut mirror) = self.mirrors.remove(&key) {
                if let Entry::Vacant(place) = self.mirrors.entry(address) {
                    // A program that makes a new batch each frame inherits the last one's buffers.
                    mirror.list.forget();
                    place.insert(BatchMirror { batch: batch.identity(), ..mirror });
                } else {
                    mirror.buffers.iter().for_each(|buffer| buffer.delete(guard.device));
                }
            }
        }
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.mirrors.values().flat_map(|mirror| &mirror.buffers)
    }
}
