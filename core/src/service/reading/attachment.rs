//! Values that a program in this process hands over beside the JSON, where `{"$": index}` stands for each.

use std::fmt::Write;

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
    pub(super) cells: &'a Cells,
    pub(super) start: usize,
    pub(super) width: Option<usize>,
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

    pub(super) fn to_json(self) -> String {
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

impl Attachment {
    pub(in crate::service) fn kind(&self) -> &'static str {
        match self {
            Self::Mesh(_) => "a Mesh",
            Self::Number(_) => "a very long number",
            Self::Table { .. } => "a long array",
        }
    }
}
