//! Numbers from buffers. The gltf crate's readers know no quantized ones, and panic on a wrong extent.

use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;
use gltf::buffer::View;

use crate::error::{Result, invalid};

pub(super) struct Buffers(pub Vec<Vec<u8>>);

impl Buffers {
    pub fn bytes_of(&self, view: &View) -> Option<&[u8]> {
        self.0.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())
    }

    /// Whole numbers are fractions if the accessor says that they are normalized.
    pub fn floats<const N: usize>(&self, what: &str, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        self.scaled(what, accessor, accessor.normalized())
    }

    pub fn scaled<const N: usize>(
        &self,
        what: &str,
        accessor: &Accessor,
        is_normalized: bool,
    ) -> Result<Vec<[f32; N]>> {
        let greatest = match accessor.data_type() {
            DataType::I8 => 127.0,
            DataType::U8 => 255.0,
            DataType::I16 => 32_767.0,
            DataType::U16 => 65_535.0,
            DataType::U32 => return Err(wrong_type(what, accessor)),
            DataType::F32 => return self.read(what, accessor, |number| number as f32),
        };
        self.read(what, accessor, |number| {
            if is_normalized { (number as f32 / greatest).max(-1.0) } else { number as f32 }
        })
    }

    pub fn indices<const N: usize>(
        &self,
        what: &str,
        accessor: &Accessor,
    ) -> Result<Vec<[u32; N]>> {
        match accessor.data_type() {
            DataType::U8 | DataType::U16 | DataType::U32 => {
                self.read(what, accessor, |number| number as u32)
            }
            _ => Err(wrong_type(what, accessor)),
        }
    }

    /// The caller has limited the accessor's count.
    fn read<T: Copy, const N: usize>(
        &self,
        what: &str,
        accessor: &Accessor,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let (kind, count, size) = (accessor.data_type(), accessor.count(), accessor.size());
        // Colors may have an alpha, which is not read.
        if accessor.dimensions().multiplicity()
            != N + usize::from(what == "colors" && size == 4 * kind.size())
        {
            return Err(wrong_type(what, accessor));
        }
        let element = |bytes: &[u8]| {
            std::array::from_fn(|i| convert(number(kind, &bytes[i * kind.size()..])))
        };
        let read = || {
            let mut values: Vec<_> = match accessor.view() {
                Some(view) => {
                    self.elements(&view, accessor.offset(), count, size)?.map(element).collect()
                }
                None => vec![[convert(0.0); N]; count],
            };
            let Some(sparse) = accessor.sparse() else { return Some(values) };
            let (indices, changes) = (sparse.indices(), sparse.values());
            let index_kind = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let indices = self.elements(
                &indices.view(),
                indices.offset(),
                sparse.count(),
                index_kind.size(),
            )?;
            let changes = self.elements(&changes.view(), changes.offset(), sparse.count(), size)?;
            for (index, change) in indices.zip(changes).take(count) {
                *values.get_mut(number(index_kind, index) as usize)? = element(change);
            }
            Some(values)
        };
        read().ok_or_else(|| {
            invalid!("its {what} reach outside their buffer; is the file cut short?")
        })
    }

    fn elements(
        &self,
        view: &View,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Option<impl Iterator<Item = &[u8]> + use<'_>> {
        let stride = Some(view.stride().unwrap_or(size)).filter(|&stride| stride >= size)?;
        let length = count.checked_sub(1)?.checked_mul(stride)?.checked_add(size)?;
        Some(self.bytes_of(view)?.get(offset..)?.get(..length)?.chunks(stride))
    }
}

fn number(kind: DataType, bytes: &[u8]) -> f64 {
    let byte = |at: usize| bytes[at];
    match kind {
        DataType::I8 => (byte(0) as i8).into(),
        DataType::U8 => byte(0).into(),
        DataType::I16 => i16::from_le_bytes(std::array::from_fn(byte)).into(),
        DataType::U16 => u16::from_le_bytes(std::array::from_fn(byte)).into(),
        DataType::U32 => u32::from_le_bytes(std::array::from_fn(byte)).into(),
        DataType::F32 => f32::from_le_bytes(std::array::from_fn(byte)).into(),
    }
}

fn wrong_type(what: &str, accessor: &Accessor) -> crate::Error {
    invalid!("its {what} are {:?} of {:?}", accessor.dimensions(), accessor.data_type())
}
