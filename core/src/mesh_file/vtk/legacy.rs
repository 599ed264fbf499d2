//! Legacy VTK, up to version 5.1. Binary data is big-endian.

use std::borrow::Cow;

use percent_encoding::percent_decode;

use super::{CellLists, INT, ghost_bits, scalar_named};
use crate::error::Result;
use crate::mesh_file::Reading;
use crate::mesh_file::binary::Scalar;
use crate::mesh_file::cells::Cells;
use crate::mesh_file::encoding::{legible, without_byte_order_mark};
use crate::mesh_file::stream::Stream;
use crate::mesh_file::text::{Text, is};

const BYTE: Scalar = Scalar::Unsigned(1);
const POLYGONAL_LISTS: [&str; 4] = ["VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"];

struct Legacy<'a> {
    text: Text<'a>,
    is_big_endian: Option<bool>,
    /// How many components the last array had. Its metadata may name each.
    width: i64,
    cells: Cells,
    is_ghost: Vec<bool>,
}

/// What an array has values for.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Dataset,
    Points,
    Cells,
}

pub(in crate::mesh_file) fn read(file: &[u8], reading: &Reading) -> Result<Cells> {
    let file = without_byte_order_mark(file);
    let (mut vtk, is_polygonal) = Legacy::new(&file, reading)?;
    let mut lists = if is_polygonal { vtk.read_polygonal()? } else { vtk.read_grid()? };
    let position = vtk.text.position();
    // Only ghosts make the rest matter to the geometry.
    let may_have_ghosts = || file.windows(8).any(|it| it == b"vtkGhost");
    match vtk.read_attributes() {
        Err(error) if may_have_ghosts() => return Err(error),
        outcome => vtk.cells.defer_the_rest(outcome)?,
    }
    lists.is_ghost = vtk.is_ghost;
    lists.add_to(&mut vtk.cells, 0, 0, position).map(|()| vtk.cells)
}

impl<'a> Legacy<'a> {
    /// Also returns whether it is polygonal data.
    fn new(file: &'a [u8], reading: &Reading<'a>) -> Result<(Self, bool)> {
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
        let mut kind: &[u8] = &[];
        for wanted in [&["DATASET"][..], &["UNSTRUCTURED_GRID", "POLYDATA"]] {
            kind = text.any_word(wanted[0])?;
            if !wanted.iter().any(|wanted| is(kind, wanted)) {
                return Err(text.unexpected(
                    kind,
                    "DATASET UNSTRUCTURED_GRID, the kind that holds tetrahedra, or POLYDATA,",
                ));
            }
        }
        Ok((
            Self { text, is_big_endian, width: 0, cells: Cells::new(reading.limits), is_ghost: Vec::new() },
            is(kind, "POLYDATA"),
        ))
    }

    fn read_grid(&mut self) -> Result<CellLists> {
        let mut lists = CellLists::default();
        let mut is_read = [false; 3];
        while is_read != [true; 3] {
            match &self
                .keyword(if is_read[0] { "its tetrahedra" } else { "its points" })?
                .to_ascii_uppercase()[..]
            {
                b"POINTS" if !std::mem::replace(&mut is_read[0], true) => self.read_points()?,
                b"CELLS" if !std::mem::replace(&mut is_read[1], true) => self.read_cells(&mut lists)?,
                b"CELL_TYPES" if !std::mem::replace(&mut is_read[2], true) => {
                    let count = self.text.any_count("the number of cells")?;
                    lists.types = self.counts(count, INT)?;
                }
                b"FIELD" => self.read_field(Owner::Dataset)?,
                other => return Err(self.text.unexpected(other, "POINTS, CELLS and CELL_TYPES, once each")),
            }
        }
        Ok(lists)
    }

    fn read_polygonal(&mut self) -> Result<CellLists> {
        let mut lists: [CellLists; 4] = Default::default();
        while self.has_keyword()? {
            let before = self.text.clone();
            let word = self.keyword("its polygons")?;
            let list = POLYGONAL_LISTS
                .iter()
                .position(|name| is(word, name))
                .filter(|&at| lists[at].ends.is_empty());
            match (&word.to_ascii_uppercase()[..], list) {
                (_, Some(list)) => self.read_cells(&mut lists[list])?,
                (b"POINTS", _) if self.cells.polygons.points.len() == 0 => self.read_points()?,
                (b"FIELD", _) => self.read_field(Owner::Dataset)?,
                (b"POINT_DATA" | b"CELL_DATA", _) => {
                    self.text = before;
                    break;
                }
                _ => {
                    return Err(self.text.unexpected(word, "POINTS, POLYGONS or TRIANGLE_STRIPS, once each"));
                }
            }
        }
        Ok(CellLists::polygonal(lists))
    }

    fn read_points(&mut self) -> Result<()> {
        let count = self.text.any_count("the number of points")?;
        let scalar = self.scalar()?;
        let mut stream = Stream::after(&self.text, self.is_big_endian);
        (0..count)
            .try_for_each(|_| stream.point(scalar, &mut self.cells.polygons.points, self.text.context))?;
        stream.hand_back(&mut self.text);
        self.width = 3;
        Ok(())
    }

    /// Passes any metadata on the last array. That ends at an empty line, but a component's name may be empty too.
    fn has_keyword(&mut self) -> Result<bool> {
        while self.text.has_word() || self.text.next_line()? {
            if !self.text.take_word("METADATA") {
                return Ok(true);
            }
            while self.text.pass_line() && self.text.has_word() {
                if self.text.take_word("COMPONENT_NAMES") {
                    (0..self.width).take_while(|_| self.text.pass_line()).for_each(drop);
                }
            }
        }
        Ok(false)
    }

    fn keyword(&mut self, wanted: &str) -> Result<&'a [u8]> {
        self.has_keyword().and_then(|_| self.text.any_word(wanted))
    }

    /// It starts its line, where a `#` would otherwise start a comment.
    fn array_name(&mut self) -> Result<&'a [u8]> {
        const WANTED: &str = "an array's name";
        let mut ahead = self.text.clone();
        let name = ahead.any_name(WANTED)?;
        if name.starts_with(b"#") && ahead.clone().count("its components").is_ok() {
            self.text = ahead;
            return Ok(name);
        }
        self.has_keyword().and_then(|_| self.text.any_name(WANTED))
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
            self.width = 1;
        }
        lists.ends.drain(..lists.ends.len().min(1));
        Ok(())
    }

    /// The values on the points and the cells, to the end of the file.
    fn read_attributes(&mut self) -> Result<()> {
        const WANTED: &str = "an attribute, such as SCALARS or FIELD";
        let mut owner = Owner::Dataset;
        let mut count = 0;
        while self.has_keyword()? {
            let keyword = self.keyword(WANTED)?.to_ascii_uppercase();
            let width = match &keyword[..] {
                b"POINT_DATA" | b"CELL_DATA" => {
                    owner = if keyword == b"POINT_DATA" { Owner::Points } else { Owner::Cells };
                    count = self.text.any_count("the number of values")?;
                    continue;
                }
                b"FIELD" => {
                    self.read_field(owner)?;
                    continue;
                }
                b"COLOR_SCALARS" | b"LOOKUP_TABLE" => {
                    self.text.any_name("a name")?;
                    let length = self
                        .text
                        .any_count("its size")?
                        .saturating_mul(if keyword == b"LOOKUP_TABLE" { 4 } else { count });
                    self.data(|stream| stream.skip(BYTE, length))?;
                    continue;
                }
                b"SCALARS" | b"TEXTURE_COORDINATES" | b"GLOBAL_IDS" | b"PEDIGREE_IDS" | b"EDGE_FLAGS" => 1,
                b"VECTORS" | b"NORMALS" => 3,
                b"TENSORS6" => 6,
                b"TENSORS" => 9,
                other => return Err(self.text.unexpected(other, WANTED)),
            };
            let name = self.text.any_name("a name")?;
            self.width = if keyword == b"TEXTURE_COORDINATES" {
                self.text.any_count("its components")?
            } else {
                width
            };
            let scalar = self.scalar()?;
            if keyword == b"SCALARS" {
                self.width = if self.text.has_word() { self.text.count("its components")? } else { 1 };
                let mut ahead = self.text.clone();
                if ahead.next_line()? && ahead.take_word("LOOKUP_TABLE") {
                    ahead.any_name("a table's name")?;
                    self.text = ahead;
                }
            }
            self.read_array(owner, name, count, scalar)?;
        }
        Ok(())
    }

    fn read_field(&mut self, owner: Owner) -> Result<()> {
        self.text.any_name("the field's name")?;
        for _ in 0..self.text.any_count("its number of arrays")? {
            let name = self.array_name()?;
            if is(name, "NULL_ARRAY") {
                continue;
            }
            self.width = self.text.any_count("its components")?;
            let count = self.text.any_count("its length")?;
            let strings = 0..count.saturating_mul(self.width);
            if !self.text.take_word("string") {
                let scalar = self.scalar()?;
                self.read_array(owner, name, count, scalar)?;
            } else if self.is_big_endian.is_none() {
                strings.take_while(|_| self.text.pass_line()).for_each(drop);
                self.text.skip_to_line_end();
            } else {
                self.data(|stream| strings.into_iter().try_for_each(|_| skip_binary_string(stream)))?;
            }
        }
        Ok(())
    }

    fn read_array(&mut self, owner: Owner, name: &[u8], count: i64, scalar: Scalar) -> Result<()> {
        let name = Cow::from(percent_decode(name));
        let name = legible(&name);
        match (owner, ghost_bits(&name)) {
            (Owner::Cells, Some(bits)) => {
                self.is_ghost = self.counts(count, scalar)?.iter().map(|mark| mark & bits != 0).collect()
            }
            (Owner::Points, None) if self.width > 0 => {
                let field = self.cells.field(&name, self.width, true)?;
                let mut stream = Stream::after(&self.text, self.is_big_endian);
                let outcome = (0..count as usize).try_for_each(|point| {
                    self.cells.read_value(field, point, &mut stream, scalar, self.text.context)
                });
                self.cells.defer(field, outcome.clone()).and(outcome)?;
                stream.hand_back(&mut self.text);
            }
            _ => {
                let length = count.saturating_mul(self.width);
                self.data(|stream| stream.skip(scalar, length))?;
            }
        }
        Ok(())
    }
}

/// The top two bits say whether the length takes 8, 4, 2 or 1 bytes.
fn skip_binary_string(stream: &mut Stream) -> Result<()> {
    let first = stream.count(BYTE, "a string's length")?;
    let mut length = first & 0x3f;
    for _ in 1..8 >> (first >> 6) {
        length = length << 8 | stream.count(BYTE, "a string's length")?;
    }
    stream.skip(BYTE, length)
}
