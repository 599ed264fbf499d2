//! Values at a mesh's vertices.

use crate::error::Error;
use crate::number::{Compact, Number, PackedNumbers};

/// A file's values at its vertices, like a temperature or a displacement.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: String,
    width: usize,
    numbers: PackedNumbers,
    /// Each vertex's row among the numbers, unless it has none or one with a NaN.
    rows: Vec<Option<u32>>,
    /// Why its values could not be read. That matters only to a caller who asks for them.
    pub(crate) refusal: Option<Error>,
}

impl Field {
    pub(crate) fn new(name: String, width: usize) -> Self {
        Self { name, width, numbers: PackedNumbers::default(), rows: Vec::new(), refusal: None }
    }

    /// How many numbers each vertex has: 1 for a scalar, and 3 for a vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// `None` if the vertex has no value, or one that is not finite.
    pub fn at(&self, vertex: u32) -> Option<Vec<Number>> {
        let first = (*self.rows.get(vertex as usize)?)? as usize * self.width;
        Some((first..first + self.width).map(|at| self.numbers.exact(at)).collect())
    }

    /// `value` has as many numbers as the field is wide.
    pub(crate) fn set(&mut self, vertex: usize, value: Option<Vec<Compact>>) {
        self.rows.resize(self.rows.len().max(vertex + 1), None);
        self.rows[vertex] = value.map(|value| {
            let row = self.numbers.len() / self.width;
            value.into_iter().for_each(|number| self.numbers.push(number));
            row as u32
        });
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.numbers.bytes() + size_of_val(&self.rows[..])
    }
}
