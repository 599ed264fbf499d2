//! How numbers are read and written where a call does not say.

use std::str::FromStr;

use crate::error::excerpt;
use crate::service::reading::Floats;

#[derive(Clone, Copy)]
pub struct Defaults {
    /// What a JSON float means. Without this it is refused.
    pub(crate) floats: Option<Floats>,
    /// Whether a person or a model reads the results. A file's figures are then rounded, and schemas are kept plain.
    pub(crate) is_readable: bool,
    /// Whether a number is written as a float or a fraction for a program, and not as a string.
    pub(crate) is_typed: bool,
}

impl Defaults {
    pub const EXACT: Self = Self { floats: None, is_readable: false, is_typed: false };
    pub const READABLE: Self = Self { floats: Some(Floats::Decimal), is_readable: true, is_typed: false };
    /// For a program that calls the tools in its own process.
    pub const EMBEDDED: Self = Self { floats: Some(Floats::Float64), is_readable: false, is_typed: true };

    pub(crate) const ROUNDED_DIGITS: u8 = 9;

    /// Whether a figure that is exact for only some meshes comes as a fraction for those. If not, it is always rounded.
    pub fn prefers_fractions(self) -> bool {
        !self.is_readable && !self.is_typed
    }
}

impl FromStr for Defaults {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "exact" => Ok(Self::EXACT),
            "readable" => Ok(Self::READABLE),
            _ => Err(format!("must be exact or readable, but is \"{}\"", excerpt(name))),
        }
    }
}
