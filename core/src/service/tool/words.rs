//! Pieces of summaries.

use crate::error::excerpt;
use crate::{Mesh, Number, Point, Unit};

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Each count that is not zero, with its noun for one and for many.
pub fn tally(counts: &[(usize, &str, &str)]) -> Vec<String> {
    counts.iter().filter(|it| it.0 > 0).map(|&(count, one, many)| counted(count, one, many)).collect()
}

/// A number as a person would say it.
pub fn figure(number: &Number) -> String {
    number.to_decimal(4)
}

/// Words for measures, with their unit if there is one.
#[derive(Clone, Copy)]
pub struct Measures(pub Option<Unit>);

impl Measures {
    /// `digits` and then the unit, to a power from 1 to 3.
    pub fn with_unit(self, digits: String, power: usize) -> String {
        match self.0 {
            Some(unit) => format!("{digits} {}{}", unit.symbol(), ["", "²", "³"][power - 1]),
            None => digits,
        }
    }

    pub fn length(self, length: &Number) -> String {
        self.with_unit(figure(length), 1)
    }

    /// The length that has this square.
    pub fn root(self, square: &Number) -> String {
        self.with_unit(square.sqrt_to_decimal(4), 1)
    }

    pub fn area(self, area: &Number) -> String {
        self.with_unit(figure(area), 2)
    }

    pub fn volume(self, volume: &Number) -> String {
        self.with_unit(figure(volume), 3)
    }
}

/// A position, to five digits of its largest coordinate.
pub fn position(point: &Point) -> String {
    let last_place = point.iter().filter_map(Number::decimal_exponent).max().unwrap_or(0) - 4;
    let written = point.each_ref().map(|coordinate| match coordinate.decimal_exponent() {
        Some(exponent) if exponent >= last_place => coordinate.to_decimal((exponent - last_place + 1) as u8),
        _ => "0".into(),
    });
    format!("({})", written.join(", "))
}

/// The position between two points.
pub fn middle([a, b]: [&Point; 2]) -> String {
    position(&std::array::from_fn(|axis| (&a[axis] + &b[axis]) / Number::from(2)))
}

/// One of a list, with its name if it has one.
pub fn mesh_label(index: usize, mesh: &Mesh) -> String {
    format!("mesh {index}{}", mesh.name().map(|name| format!(" ({})", quoted(name))).unwrap_or_default())
}

/// The start of a name, fit to be shown.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", excerpt(name))
}
