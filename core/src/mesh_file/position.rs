//! Where in a file a refusal is.

use std::fmt::{self, Display};

use crate::error::Error;

#[derive(Clone, Copy)]
pub(super) enum FilePosition {
    Line(usize),
    Byte(usize),
    /// A numbered thing, like an accessor.
    #[cfg(any(feature = "gltf", feature = "vtu"))]
    Item(&'static &'static str, u32),
}

impl FilePosition {
    #[cold]
    pub(super) fn refuse(self, problem: impl Display) -> Error {
        Error::invalid("", format_args!("{self}: {problem}"))
    }

    pub(super) fn ends_early(self, missing: &str) -> Error {
        self.refuse(format_args!(
            "the file ends before {missing}; send the whole file, or correct its counts"
        ))
    }

    pub(super) fn runs_on(self) -> Error {
        self.refuse("there is more data than the header counts; correct the counts, or export the file again")
    }
}

impl Display for FilePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(offset) => write!(f, "byte offset {offset}"),
            #[cfg(any(feature = "gltf", feature = "vtu"))]
            Self::Item(kind, index) => write!(f, "{kind} {index}"),
        }
    }
}
