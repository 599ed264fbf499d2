//! Why an input was refused.

use std::fmt::Display;

use crate::fault::{Fault, spelt_power};

/// The kinds of [`Error`] that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value that is not allowed, or a damaged file.
    Invalid,
    /// A mesh that must be closed has a border.
    Open,
    /// A mesh that must be consistently wound is not.
    Wound,
    /// The [`Deadline`](crate::Deadline) passed.
    TimeLimit,
    /// A file, or the work on a mesh, would take more memory than is allowed.
    TooLarge,
    /// The call's [`Cancellation`](crate::Cancellation) was set.
    Cancelled,
}

/// A refusal. Its text says what is wrong and how to put it right.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    field: String,
    message: String,
    fault: Option<Fault>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, field: impl Display, message: impl Display) -> Self {
        Self(Box::new(Details { kind, field: field.to_string(), message: message.to_string(), fault: None }))
    }

    pub(crate) fn invalid(field: impl Display, message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, field, message)
    }

    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, "", message)
    }

    /// Says where in a file a refusal's own place lies.
    #[cfg(any(feature = "3mf", feature = "gltf", feature = "vtu"))]
    pub(crate) fn after(mut self, outer_place: impl Display) -> Self {
        if self.kind() == ErrorKind::Invalid {
            self.0.message = format!("{outer_place}{self}");
        }
        self
    }

    /// Names the argument that a refusal is about.
    pub(crate) fn about(mut self, field: impl Display) -> Self {
        self.0.field = field.to_string();
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The argument at fault, like `triangles[7][2]`; empty if no single one is.
    pub fn field(&self) -> &str {
        &self.0.field
    }

    /// Why a mesh is no solid, if that is what was refused.
    pub fn fault(&self) -> Option<&Fault> {
        self.0.fault.as_ref()
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let (kind, advice) = match &fault {
            Fault::Open { closing_weld: Some(tolerance), .. } => (
                ErrorKind::Open,
                format!(
                    ". The gaps are tiny, like an exporter's rounding: add \"weld_tolerance\": \"{}\" to the \
                     mesh to close them",
                    spelt_power(tolerance)
                ),
            ),
            Fault::Open { .. } => {
                (ErrorKind::Open, ". Fill the holes, so that every edge has a face on both sides".into())
            }
            Fault::Miswound { .. } => (
                ErrorKind::Wound,
                ". Order the corners of every face the same way round, as seen from outside".into(),
            ),
            Fault::FlippedBody { .. } => (ErrorKind::Wound, "; reverse the corner order of its faces".into()),
        };
        let mut error = Self::new(kind, "", format_args!("{fault}{advice}"));
        error.0.fault = Some(fault);
        error
    }
}

/// The start of some input, short enough to quote and free of control characters.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 48;
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let mut characters = text.chars();
    let mut shown: String = characters.by_ref().take(LONGEST).map(printable).collect();
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// The first few of some names, for a message.
pub(crate) fn quoted_excerpts(names: &[&str]) -> String {
    const MOST: usize = 20;
    let shown: Vec<String> = names.iter().take(MOST).map(|name| format!("\"{}\"", excerpt(name))).collect();
    shown.join(", ") + if names.len() > MOST { " and more" } else { "" }
}
