//! How numbers are read and written where a call does not say.

use super::reading::Floats;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Defaults {
    /// Fractions, and no JSON floats
    Exact,
    /// 9 digits for files, and JSON floats as written
    Readable,
    /// For a program that calls the tools in its own process.
    #[value(skip)]
    Embedded,
}

impl Defaults {
    pub(super) const READABLE_DIGITS: u8 = 9;

    pub(super) fn floats(self) -> Option<Floats> {
        match self {
            Self::Exact => None,
            Self::Readable => Some(Floats::Decimal),
            Self::Embedded => Some(Floats::Float64),
        }
    }
}
