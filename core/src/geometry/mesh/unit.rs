//! Units of length.

use std::str::FromStr;

use crate::error::{Error, Result, excerpt};
use crate::number::Number;

/// A unit of length. It parses from its name or its symbol, like `millimeter` or `mm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Unit {
    Micron,
    Millimeter,
    Centimeter,
    Meter,
    Inch,
    Foot,
}

/// In the order of the enum, each with its name, its symbol and its length in microns.
const UNITS: [(Unit, &str, &str, i128); 6] = [
    (Unit::Micron, "micron", "um", 1),
    (Unit::Millimeter, "millimeter", "mm", 1000),
    (Unit::Centimeter, "centimeter", "cm", 10_000),
    (Unit::Meter, "meter", "m", 1_000_000),
    (Unit::Inch, "inch", "in", 25_400),
    (Unit::Foot, "foot", "ft", 304_800),
];

impl Unit {
    /// As 3MF spells it.
    pub fn name(self) -> &'static str {
        UNITS[self as usize].1
    }

    /// Its exact length.
    pub fn in_meters(self) -> Number {
        Number::scaled(UNITS[self as usize].3, 10, -6)
    }
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            UNITS.iter().find(|&&(_, name, symbol, _)| name.eq_ignore_ascii_case(text) || symbol == text);
        found.map(|row| row.0).ok_or_else(|| {
            let known = UNITS.map(|(_, name, symbol, _)| format!("{name} ({symbol})")).join(", ");
            Error::invalid("unit", format_args!("\"{}\" is no unit; use one of {known}", excerpt(text)))
        })
    }
}
