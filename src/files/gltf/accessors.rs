//! Numbers from buffers.
//!
//! The gltf crate has readers of its own, but they know no quantized numbers, and they panic when an
//! accessor reaches past its buffer. Here every extent is checked, and every component type goes through
//! `f64`, which holds them all exactly.

use gltf::Accessor;
use gltf::accessor::sparse::{IndexType, Sparse};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::View;

use crate::error::{Error, Result, invalid};

/// The bytes of each buffer of a file, by its index.
///
/// The readers' `what` names the values in errors. The caller has limited each accessor's count.
pub(super) struct Buffers {
    pub by_index: Vec<Vec<u8>>,
}

/// What a whole number in an attribute stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Integers {
    /// A fraction of the greatest number of its type.
    Normalized,
    Literal,
}

impl Integers {
    pub fn declared_by(accessor: &Accessor) -> Self {
        if accessor.normalized() { Self::Normalized } else { Self::Literal }
    }
}

impl Buffers {
    pub fn bytes_of(&self, view: &View) -> Option<&[u8]> {
        self.by_index.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())
    }

    /// Whole numbers are fractions if the accessor says so.
    pub fn floats<const N: usize>(&self, what: &str, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        self.floats_as(what, accessor, Integers::declared_by(accessor))
    }

    pub fn floats_as<const N: usize>(
        &self,
        what: &str,
        accessor: &Accessor,
        integers: Integers,
    ) -> Result<Vec<[f32; N]>> {
        let greatest = match accessor.data_type() {
            DataType::I8 => 127.0,
            DataType::U8 => 255.0,
            DataType::I16 => 32_767.0,
            DataType::U16 => 65_535.0,
            DataType::U32 => return Err(wrong_type(what, accessor)),
            DataType::F32 => return self.read(what, accessor, |number| number as f32),
        };
        match integers {
            Integers::Normalized => {
                self.read(what, accessor, |number| (number as f32 / greatest).max(-1.0))
            }
            Integers::Literal => self.read(what, accessor, |number| number as f32),
        }
    }

    /// Vertex colors, which are opaque if they have no alpha.
    pub fn colors(&self, accessor: &Accessor) -> Result<Vec<[f32; 4]>> {
        if accessor.dimensions() == Dimensions::Vec4 {
            return self.floats_as("colors", accessor, Integers::Normalized);
        }
        let colors = self.floats_as("colors", accessor, Integers::Normalized)?;
        Ok(colors.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect())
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

    fn read<T: Copy, const N: usize>(
        &self,
        what: &str,
        accessor: &Accessor,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        if accessor.dimensions().multiplicity() != N {
            return Err(wrong_type(what, accessor));
        }
        let out_of_bounds =
            || invalid!("its {what} reach outside their buffer; is the file cut short?");
        let kind = accessor.data_type();
        let decode = |element: &[u8]| -> [T; N] {
            std::array::from_fn(|axis| convert(number(kind, &element[axis * kind.size()..])))
        };
        let mut values: Vec<_> = match accessor.view() {
            Some(view) => self
                .elements(&view, accessor.offset(), accessor.count(), accessor.size())
                .ok_or_else(out_of_bounds)?
                .map(decode)
                .collect(),
            None => vec![[convert(0.0); N]; accessor.count()],
        };
        if let Some(sparse) = accessor.sparse() {
            let changes =
                self.sparse_changes(&sparse, accessor.size()).ok_or_else(out_of_bounds)?;
            for (index, element) in changes.take(accessor.count()) {
                *values.get_mut(index).ok_or_else(out_of_bounds)? = decode(element);
            }
        }
        Ok(values)
    }

    /// The index and the bytes of each element that a sparse accessor replaces.
    fn sparse_changes(
        &self,
        sparse: &Sparse,
        element_size: usize,
    ) -> Option<impl Iterator<Item = (usize, &[u8])> + use<'_>> {
        let indices = sparse.indices();
        let kind = match indices.index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let indices =
            self.elements(&indices.view(), indices.offset(), sparse.count(), kind.size())?;
        let values = sparse.values();
        let values =
            self.elements(&values.view(), values.offset(), sparse.count(), element_size)?;
        Some(indices.map(move |index| number(kind, index) as usize).zip(values))
    }

    /// At least `size` bytes for each element, or `None` if they are not all in the view.
    fn elements(
        &self,
        view: &View,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Option<impl Iterator<Item = &[u8]> + use<'_>> {
        let stride = view.stride().unwrap_or(size);
        if stride < size {
            return None;
        }
        let length = count.checked_sub(1)?.checked_mul(stride)?.checked_add(size)?;
        Some(self.bytes_of(view)?.get(offset..)?.get(..length)?.chunks(stride))
    }
}

/// Checks that an attribute has one value for each vertex.
pub(super) fn check_count(what: &str, accessor: &Accessor, vertices: usize) -> Result<()> {
    let count = accessor.count();
    if count != vertices {
        return Err(invalid!("the mesh has {vertices} vertices but {count} {what}"));
    }
    Ok(())
}

/// The number at the start of `bytes`.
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

fn wrong_type(what: &str, accessor: &Accessor) -> Error {
    invalid!("its {what} are {:?} of {:?}", accessor.dimensions(), accessor.data_type())
}
