//! Values that a program in this process hands over beside the JSON, where `{"$": index}` stands for each.

use std::fmt::Write;

use super::reader::InBrackets;
use super::{Argument, Floats, Reader};
use crate::service::Failure;
use crate::{Mesh, Number};

pub enum Attachment {
    Mesh(Mesh),
    Number(Number),
    /// A list of numbers, or with a width a list of rows of them.
    Table {
        cells: Cells,
        width: Option<usize>,
    },
}

pub enum Cells {
    Floats(Vec<f64>),
    Integers(Vec<i64>),
}

/// One item of a table.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    cells: &'a Cells,
    start: usize,
    width: Option<usize>,
}

pub(super) enum Cell {
    Float(f64),
    Integer(i64),
}

impl Row<'_> {
    /// `None` unless it is one number.
    #[inline(always)]
    pub(super) fn cell(self) -> Option<Cell> {
        self.width.is_none().then(|| match self.cells {
            Cells::Floats(floats) => Cell::Float(floats[self.start]),
            Cells::Integers(integers) => Cell::Integer(integers[self.start]),
        })
    }

    /// `None` unless it is a list of this width.
    #[inline(always)]
    pub(super) fn item(self, index: usize, width: usize) -> Option<Self> {
        (self.width == Some(width)).then_some(Self { start: self.start + index, width: None, ..self })
    }

    fn to_json(self) -> String {
        let mut json = String::new();
        _ = match self.cell() {
            Some(Cell::Float(float)) if float.is_finite() => write!(json, "{float:?}"),
            Some(Cell::Float(float)) => write!(json, "\"{float}\""),
            Some(Cell::Integer(integer)) => write!(json, "{integer}"),
            None => {
                let width = self.width.unwrap_or(0);
                let items: Vec<String> =
                    (0..width).flat_map(|at| self.item(at, width)).map(Self::to_json).collect();
                write!(json, "[{}]", items.join(","))
            }
        };
        json
    }
}

impl<'a> Reader<'a> {
    /// Takes the next value if it stands for an attachment.
    #[inline]
    pub(in crate::service) fn attachment(&mut self) -> Option<&'a Attachment> {
        if self.attachments.is_empty() || !self.take_literal("{\"$\":") {
            return None;
        }
        let index = usize::read(self).ok().filter(|_| self.take_literal("}"))?;
        self.attachments.get(index)
    }

    /// Hands each item of a table to `keep`.
    #[inline(never)]
    pub(super) fn table<T: Argument>(
        &mut self,
        table: &Attachment,
        keep: &mut dyn FnMut(T),
    ) -> Result<(), Failure> {
        let &Attachment::Table { ref cells, width } = table else {
            return Err(Failure::invalid(format_args!("expected an array, but found {}", table.kind())));
        };
        let count = match cells {
            Cells::Floats(floats) => floats.len(),
            Cells::Integers(integers) => integers.len(),
        };
        for (index, start) in (0..count).step_by(width.unwrap_or(1).max(1)).enumerate() {
            let row = Row { cells, start, width };
            // An odd row is read as text, and so taken or refused as in any other request.
            let as_text = || {
                let json = row.to_json();
                let mut reader = Reader::new(&json);
                reader.floats = Some(Floats::Float64);
                T::read(&mut reader).map_err(|failure| failure.within(InBrackets(index)))
            };
            keep(T::from_row(row).map_or_else(as_text, Ok)?);
        }
        Ok(())
    }
}

impl Attachment {
    pub(in crate::service) fn kind(&self) -> &'static str {
        match self {
            Self::Mesh(_) => "a Mesh",
            Self::Number(_) => "a very long number",
            Self::Table { .. } => "a long array",
        }
    }
}
