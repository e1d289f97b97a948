//! Reads the little-endian fields of a chunk, one after another. Each gives `None` past the chunk's end.

use std::borrow::Cow;

#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub rest: &'a [u8],
}

/// A frame or a chunk. Each starts with its size, and then its kind.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub kind: u16,
    pub body: Fields<'a>,
}

impl<'a> Fields<'a> {
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    pub fn array<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        self.bytes(COUNT)?.try_into().ok()
    }

    pub fn skip(&mut self, count: usize) -> Option<()> {
        self.bytes(count).map(drop)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Option<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Option<i32> {
        self.array().map(i32::from_le_bytes)
    }

    /// A width and a height.
    pub fn size(&mut self) -> Option<[u32; 2]> {
        Some([self.u16()?.into(), self.u16()?.into()])
    }

    pub fn text(&mut self) -> Option<Cow<'a, str>> {
        let length = self.u16()?;
        self.bytes(length.into()).map(String::from_utf8_lossy)
    }

    pub fn block(&mut self) -> Option<Block<'a>> {
        let size = self.u32()? as usize;
        let kind = self.u16()?;
        Some(Block { kind, body: Self { rest: self.bytes(size.checked_sub(6)?)? } })
    }
}
