//! From an accessor, through its view and its buffer, to its numbers.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::Document;
use super::item;
use crate::error::{Result, excerpt};
use crate::mesh_file::binary::{Binary, Scalar};
use crate::mesh_file::polygons::{Coordinate, Points};
use crate::mesh_file::{FilePosition, Reading};
use crate::number::{Compact, Number};

pub(super) struct Accessors<'a> {
    document: &'a Document,
    /// The binary chunk of a GLB file.
    chunk: Option<&'a [u8]>,
    /// A buffer is fetched only if a triangle needs it.
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    /// The bytes that have been fetched, and that accessors have come to.
    spent: [u64; 2],
    reading: &'a Reading<'a>,
}

fn scalar(component_type: u32, place: FilePosition) -> Result<Scalar> {
    Ok(match component_type {
        5120 => Scalar::Signed(1),
        5121 => Scalar::Unsigned(1),
        5122 => Scalar::Signed(2),
        5123 => Scalar::Unsigned(2),
        5124 => Scalar::Signed(4),
        5125 => Scalar::Unsigned(4),
        5126 => Scalar::Single,
        other => {
            return Err(place.refuse(format_args!("{other} is no component type; export the file again")));
        }
    })
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, chunk: Option<&'a [u8]>, reading: &'a Reading<'a>) -> Self {
        Self { document, chunk, buffers: vec![None; document.buffers.len()], spent: [0; 2], reading }
    }

    fn fetch(&mut self, index: usize) -> Result<Cow<'a, [u8]>> {
        let (buffer, place) = item(&self.document.buffers, &"buffer", index)?;
        let Some(uri) = &buffer.uri else {
            return self
                .chunk
                .map(Cow::Borrowed)
                .ok_or_else(|| place.refuse("it has no data; export the file again"));
        };
        let bytes =
            match (uri.strip_prefix("data:").map(|data| data.split_once(";base64,")), self.reading.beside) {
                (Some(data), _) => {
                    let bytes = data
                        .and_then(|(_, text)| BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok());
                    bytes.ok_or_else(|| place.refuse("its data is not base64; export the file again"))?
                }
                (None, Some(beside)) => beside(&percent_decode_str(uri).decode_utf8_lossy())?,
                (None, None) => {
                    let name = excerpt(uri);
                    return Err(place.refuse(format_args!(
                        "it is in another file, {name}; name the glTF file by path, or export GLB"
                    )));
                }
            };
        self.spent[0] += bytes.len() as u64;
        self.reading.limits.check_unpacked(self.spent[0]).map(|()| Cow::Owned(bytes))
    }

    /// `count` elements of `size` bytes from a view, side by side.
    fn gather(&mut self, view: usize, offset: usize, count: usize, size: usize) -> Result<Vec<u8>> {
        let (view, place) = item(&self.document.buffer_views, &"buffer view", view)?;
        if self.buffers.get(view.buffer).is_none_or(Option::is_none) {
            let fetched = self.fetch(view.buffer)?;
            self.buffers[view.buffer] = Some(fetched);
        }
        let buffer = self.buffers[view.buffer].as_deref().unwrap_or_default();
        let bytes =
            buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)?.get(offset..));
        let stride = view.byte_stride.filter(|&stride| stride > 0).unwrap_or(size);
        let mut gathered = Vec::new();
        for index in 0..count {
            let element = bytes.and_then(|bytes| bytes.get(index.checked_mul(stride)?..)?.get(..size));
            gathered.extend_from_slice(
                element.ok_or_else(|| place.ends_early("the data that its accessors count"))?,
            );
        }
        Ok(gathered)
    }

    /// An accessor's elements side by side, with its sparse ones in their places.
    fn elements(
        &mut self,
        index: usize,
        shape: &str,
        width: usize,
    ) -> Result<(Vec<u8>, Scalar, FilePosition)> {
        let (accessor, place) = item(&self.document.accessors, &"accessor", index)?;
        if accessor.shape != shape {
            return Err(place.refuse(format_args!("it must be of type {shape}; export the file again")));
        }
        let component = scalar(accessor.component_type, place)?;
        let size = width * component.size();
        let count = accessor.count.saturating_add(accessor.sparse.as_ref().map_or(0, |it| it.count));
        self.spent[1] = self.spent[1].saturating_add((count as u64).saturating_mul(8 * width as u64));
        self.reading.context.check().and(self.reading.limits.check_unpacked(self.spent[1]))?;
        let mut bytes = match accessor.buffer_view {
            Some(view) => self.gather(view, accessor.byte_offset, accessor.count, size)?,
            None => vec![0; accessor.count * size],
        };
        if let Some(sparse) = &accessor.sparse {
            let index_type = scalar(sparse.indices.component_type.unwrap_or(0), place)?;
            let indices = self.gather(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset,
                sparse.count,
                index_type.size(),
            )?;
            let mut indices = Binary::new(&indices, 0, false);
            for value in self
                .gather(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, size)?
                .chunks(size)
            {
                let slot = indices
                    .count(index_type, "an index")
                    .ok()
                    .and_then(|at| bytes.chunks_mut(size).nth(at as usize));
                slot.ok_or_else(|| place.refuse("a sparse index is out of range; export the file again"))?
                    .copy_from_slice(value);
            }
        }
        Ok((bytes, component, place))
    }

    pub(super) fn has_data(&self, index: usize) -> bool {
        self.document.accessors.get(index).is_some_and(|accessor| accessor.buffer_view.is_some())
    }

    pub(super) fn indices(&mut self, index: usize) -> Result<Vec<i64>> {
        let (bytes, scalar, place) = self.elements(index, "SCALAR", 1)?;
        let mut data = Binary::new(&bytes, 0, false);
        let indices = (0..bytes.len() / scalar.size())
            .map(|_| data.count(scalar, "a vertex index"))
            .collect::<Result<_>>();
        indices.map_err(|error| error.after(format_args!("{place}, ")))
    }

    /// Adds its points to `points`.
    pub(super) fn positions(&mut self, index: usize, points: &mut Points) -> Result<()> {
        let context = self.reading.context;
        // An accessor needs no data to declare millions of points.
        let declared = self.document.accessors.get(index).map_or(0, |accessor| accessor.count);
        self.reading.limits.check_triangles(declared.saturating_add(points.len()) / 3)?;
        self.each(index, "VEC3", |point| {
            points.push(point);
            points.check_memory(context)
        })
    }

    /// All elements of an accessor. None may be NaN or infinite.
    pub(super) fn numbers<const N: usize>(&mut self, index: usize, shape: &str) -> Result<Vec<[Number; N]>> {
        let limits = self.reading.limits;
        let mut list = Vec::new();
        self.each(index, shape, |element: [Coordinate; N]| {
            let element: Vec<Compact> = element.into_iter().collect::<Result<_>>()?;
            list.push(std::array::from_fn(|at| element[at].exact()));
            limits.check_unpacked(size_of_val(&list[..]) as u64)
        })?;
        Ok(list)
    }

    fn each<const N: usize>(
        &mut self,
        index: usize,
        shape: &str,
        mut keep: impl FnMut([Coordinate; N]) -> Result<()>,
    ) -> Result<()> {
        let (bytes, scalar, place) = self.elements(index, shape, N)?;
        // A normalized integer is a share of the largest one, and no less than -1.
        let largest = match scalar {
            Scalar::Signed(size) => Some(Number::from((1 << (8 * size - 1)) - 1)),
            Scalar::Unsigned(size) => Some(Number::from((1 << (8 * size)) - 1)),
            _ => None,
        };
        let largest = largest.filter(|_| self.document.accessors[index].normalized);
        let finished = |coordinate: Coordinate| match (coordinate, &largest) {
            (Ok(value), Some(largest)) => Ok(Compact::from((value.exact() / largest).max(Number::from(-1)))),
            (value, _) => value.map_err(|error| error.after(format_args!("{place}, "))),
        };
        let mut data = Binary::new(&bytes, 0, false);
        for turn in 0..bytes.len() / (N * scalar.size()) {
            self.reading.context.check_turn(turn)?;
            keep(std::array::from_fn(|_| finished(data.coordinate(scalar).flatten())))?;
        }
        Ok(())
    }
}
