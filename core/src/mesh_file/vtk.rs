//! Legacy VTK unstructured grids, up to version 5.1. Binary data is big-endian.

use super::binary::Scalar;
use super::cells::{CellKind, Cells};
use super::stream::Stream;
use super::text::{Text, is};
use super::{FilePosition, Reading};
use crate::encoding::without_byte_order_mark;
use crate::error::Result;

const INT: Scalar = Scalar::Signed(4);

/// The cells of a grid, as both of VTK's formats list them.
#[derive(Default)]
pub(super) struct CellLists {
    pub(super) nodes: Vec<i64>,
    /// Where each cell's nodes end.
    pub(super) ends: Vec<i64>,
    pub(super) types: Vec<i64>,
}

impl CellLists {
    /// Their nodes count from the point `first`.
    pub(super) fn add_to(&self, cells: &mut Cells, first: usize, position: FilePosition) -> Result<()> {
        let damaged = |cell: usize| {
            position
                .refuse(format_args!("the nodes of cell {cell} do not fit its lists; export the file again"))
        };
        if self.ends.len() != self.types.len() {
            return Err(damaged(self.ends.len().min(self.types.len())));
        }
        let mut start = 0;
        for (cell, (&end, &code)) in self.ends.iter().zip(&self.types).enumerate() {
            let nodes = self
                .nodes
                .get(std::mem::replace(&mut start, end as usize)..end as usize)
                .ok_or_else(|| damaged(cell))?;
            let kind = match (code, nodes.len()) {
                // A last type of 10 that is cut to 1 would otherwise pass for a point.
                (1, 2..) => return Err(damaged(cell)),
                (10, count) if count != 4 => return Err(damaged(cell)),
                (10 | 24 | 55 | 64 | 71 | 78, _) => CellKind::Tetrahedron,
                (11..=16 | 25..=27 | 29 | 31..=33 | 37 | 41 | 42 | 56 | 65..=67 | 72..=74 | 79..=81, _) => {
                    CellKind::OtherSolid
                }
                (0..=9 | 21..=23 | 28 | 30 | 34..=36 | 51..=54 | 60..=63 | 68..=70 | 75..=77, _) => {
                    CellKind::Flat
                }
                _ => {
                    return Err(position
                        .refuse(format_args!("VTK's cell type {code} cannot be read; export linear cells")));
                }
            };
            let corners =
                nodes.first_chunk::<4>().map(|corners| corners.map(|node| node.saturating_add(first as i64)));
            cells.push(kind, corners.as_ref().map_or(&[], |corners| corners), 0, position)?;
        }
        Ok(())
    }
}

/// The names of both formats. `long` is as on 64-bit Unix, and an id is written as an `int`.
pub(super) fn scalar_named(name: &[u8]) -> Option<Scalar> {
    let name = name.to_ascii_lowercase();
    Some(match name.strip_prefix(b"vtktype").unwrap_or(&name) {
        b"float" | b"float32" => Scalar::Single,
        b"double" | b"float64" => Scalar::Double,
        b"char" | b"signed_char" | b"int8" => Scalar::Signed(1),
        b"short" | b"int16" => Scalar::Signed(2),
        b"int" | b"int32" | b"vtkidtype" => INT,
        b"long" | b"int64" => Scalar::Signed(8),
        b"unsigned_char" | b"uint8" => Scalar::Unsigned(1),
        b"unsigned_short" | b"uint16" => Scalar::Unsigned(2),
        b"unsigned_int" | b"uint32" => Scalar::Unsigned(4),
        b"unsigned_long" | b"uint64" => Scalar::Unsigned(8),
        _ => return None,
    })
}

struct Legacy<'a> {
    text: Text<'a>,
    is_big_endian: Option<bool>,
}

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<Cells> {
    let file = without_byte_order_mark(file);
    let mut vtk = Legacy::new(&file, reading)?;
    let mut cells = Cells::new(reading.limits);
    let mut lists = CellLists::default();
    // What follows the points, the cells and their types is data on them.
    let mut is_read = [false; 3];
    while is_read != [true; 3] {
        match &vtk.keyword(if is_read[0] { "its tetrahedra" } else { "its points" })?.to_ascii_uppercase()[..]
        {
            b"POINTS" if !std::mem::replace(&mut is_read[0], true) => {
                let count = vtk.text.any_count("the number of points")?;
                let scalar = vtk.scalar()?;
                vtk.data(|stream| {
                    (0..count).try_for_each(|_| stream.point(scalar, &mut cells.points, reading.context))
                })?;
            }
            b"CELLS" if !std::mem::replace(&mut is_read[1], true) => vtk.read_cells(&mut lists)?,
            b"CELL_TYPES" if !std::mem::replace(&mut is_read[2], true) => {
                let count = vtk.text.any_count("the number of cells")?;
                lists.types = vtk.counts(count, INT)?;
            }
            b"FIELD" => vtk.skip_field()?,
            other => return Err(vtk.text.unexpected(other, "POINTS, CELLS and CELL_TYPES, once each")),
        }
    }
    lists.add_to(&mut cells, 0, vtk.text.position()).map(|()| cells)
}

impl<'a> Legacy<'a> {
    fn new(file: &'a [u8], reading: &Reading<'a>) -> Result<Self> {
        let mut text = Text::new(file, reading.context);
        if !file.trim_ascii_start().get(..5).is_some_and(|start| is(start, "# vtk")) {
            return Err(text
                .position()
                .refuse("a legacy VTK file starts with \"# vtk DataFile\"; for XML, use the format vtu"));
        }
        // The title may be empty, or hold anything.
        text.jump_to(file.len() - file.trim_ascii_start().len());
        text.pass_line();
        text.pass_line();
        let is_big_endian = match text.any_word("ASCII or BINARY")? {
            word if is(word, "ascii") => None,
            word if is(word, "binary") => Some(true),
            word => return Err(text.unexpected(word, "ASCII or BINARY")),
        };
        for wanted in ["DATASET", "UNSTRUCTURED_GRID"] {
            let word = text.any_word(wanted)?;
            if !is(word, wanted) {
                return Err(
                    text.unexpected(word, "DATASET UNSTRUCTURED_GRID, the kind that holds tetrahedra,")
                );
            }
        }
        Ok(Self { text, is_big_endian })
    }

    /// The next word, after any metadata on the last array. That ends at an empty line.
    fn keyword(&mut self, wanted: &str) -> Result<&'a [u8]> {
        loop {
            let word = self.text.any_word(wanted)?;
            if !is(word, "METADATA") {
                return Ok(word);
            }
            while self.text.pass_line() && self.text.has_word() {}
        }
    }

    fn scalar(&mut self) -> Result<Scalar> {
        const WANTED: &str = "a type of number, such as float or int";
        let name = self.text.any_word(WANTED)?;
        scalar_named(name).ok_or_else(|| self.text.unexpected(name, WANTED))
    }

    fn data<T>(&mut self, read: impl FnOnce(&mut Stream) -> Result<T>) -> Result<T> {
        let mut stream = Stream::after(&self.text, self.is_big_endian);
        read(&mut stream).inspect(|_| stream.hand_back(&mut self.text))
    }

    fn counts(&mut self, count: i64, scalar: Scalar) -> Result<Vec<i64>> {
        self.data(|stream| (0..count).map(|_| stream.count(scalar, "a whole number from 0")).collect())
    }

    fn read_cells(&mut self, lists: &mut CellLists) -> Result<()> {
        let count = self.text.any_count("the number of cells")?;
        let size = self.text.any_count("the size of their list")?;
        if !self.text.clone().any_word("its cells").is_ok_and(|word| is(word, "OFFSETS")) {
            return self.data(|stream| {
                for _ in 0..count {
                    for _ in 0..stream.count(INT, "a cell's number of nodes")? {
                        lists.nodes.push(stream.count(INT, "a point's index")?);
                    }
                    lists.ends.push(lists.nodes.len() as i64);
                }
                Ok(())
            });
        }
        for (name, length, list) in
            [("OFFSETS", count, &mut lists.ends), ("CONNECTIVITY", size, &mut lists.nodes)]
        {
            let word = self.keyword(name)?;
            let scalar =
                if is(word, name) { self.scalar()? } else { return Err(self.text.unexpected(word, name)) };
            *list = self.counts(length, scalar)?;
        }
        lists.ends.drain(..lists.ends.len().min(1));
        Ok(())
    }

    fn skip_field(&mut self) -> Result<()> {
        self.text.any_word("the field's name")?;
        for _ in 0..self.text.any_count("its number of arrays")? {
            if is(self.keyword("an array's name")?, "NULL_ARRAY") {
                continue;
            }
            let count =
                self.text.any_count("its components")?.saturating_mul(self.text.any_count("its length")?);
            if !self.text.take_word("string") {
                let scalar = self.scalar()?;
                self.data(|stream| stream.skip(scalar, count))?;
            } else if self.is_big_endian.is_none() {
                (0..count).take_while(|_| self.text.pass_line()).for_each(drop);
                self.text.skip_to_line_end();
            } else {
                self.data(|stream| (0..count).try_for_each(|_| skip_binary_string(stream)))?;
            }
        }
        Ok(())
    }
}

/// The top two bits say whether the length takes 8, 4, 2 or 1 bytes.
fn skip_binary_string(stream: &mut Stream) -> Result<()> {
    const BYTE: Scalar = Scalar::Unsigned(1);
    let first = stream.count(BYTE, "a string's length")?;
    let mut length = first & 0x3f;
    for _ in 1..8 >> (first >> 6) {
        length = length << 8 | stream.count(BYTE, "a string's length")?;
    }
    stream.skip(BYTE, length)
}
