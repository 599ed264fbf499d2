//! What a call gets where it does not say.

use super::reading::Floats;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Defaults {
    /// Fractions, no JSON floats, plain sums, and unknown keys are ignored
    Exact,
    /// 9 digits for files, JSON floats as written, overlaps count once, and unknown keys are refused
    Readable,
    /// For a program that calls the tools in its own process.
    #[value(skip)]
    Embedded,
}

impl Defaults {
    pub(super) const READABLE_DIGITS: u8 = 9;

    /// Whether `measure_solid` measures the material.
    pub fn has_union(self) -> bool {
        self != Self::Exact
    }

    pub(super) fn refuses_unknown_keys(self) -> bool {
        self != Self::Exact
    }

    pub(super) fn floats(self) -> Option<Floats> {
        match self {
            Self::Exact => None,
            Self::Readable => Some(Floats::Decimal),
            Self::Embedded => Some(Floats::Float64),
        }
    }
}
