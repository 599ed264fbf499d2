//! Units of length.

use std::str::FromStr;

use crate::error::{Error, Result, excerpt};
use crate::geometry::shape::transform::Transform;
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

    /// Like `mm`.
    pub fn symbol(self) -> &'static str {
        UNITS[self as usize].2
    }

    /// The map from lengths in this unit to those in `other`.
    pub(crate) fn conversion_to(self, other: Self) -> Transform {
        let factor = self.in_meters() / other.in_meters();
        Transform::scaling([(); 3].map(|()| factor.clone())).expect("no unit is zero")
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

/// What a mesh's lengths are measured in, and who says so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lengths {
    /// Numbers that the caller gave.
    #[default]
    Bare,
    /// Numbers from a file that names no unit.
    OfBareFile,
    #[allow(dead_code, reason = "some builds have no reader of a file with a unit")]
    OfFile(Unit),
    /// By the caller.
    Stated(Unit),
}

impl Lengths {
    pub(crate) fn unit(self) -> Option<Unit> {
        match self {
            Self::Bare | Self::OfBareFile => None,
            Self::OfFile(unit) | Self::Stated(unit) => Some(unit),
        }
    }
}

#[cfg(feature = "service")]
impl Lengths {
    /// What two meshes are measured in together: the first unit, which the caller may have confirmed in the second.
    pub(crate) fn or(self, next: Self) -> Self {
        match (self, next) {
            (Self::OfFile(own), Self::Stated(other)) if own == other => next,
            (Self::Bare, _) | (Self::OfBareFile, Self::OfFile(_) | Self::Stated(_)) => next,
            _ => self,
        }
    }

    /// A file keeps its unit, unless the map scales by the factor to another of the three that people convert among.
    pub(crate) fn after(self, map: &Transform) -> Self {
        const USUAL: [Unit; 3] = [Unit::Millimeter, Unit::Meter, Unit::Inch];
        let Self::OfFile(own) = self else { return self };
        let converts_to =
            |other: &Unit| map.scales_by(&(own.in_meters() / other.in_meters()), &Number::scaled(1, 10, -6));
        USUAL.into_iter().filter(|_| USUAL.contains(&own)).find(converts_to).map_or(self, Self::OfFile)
    }
}
