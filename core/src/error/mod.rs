//! Why an input was refused.

use std::any::Any;
use std::fmt::Display;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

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
    evidence: Option<Arc<dyn Evidence>>,
}

/// Data about a refusal, of a type that only the room which refuses need know.
pub(crate) trait Evidence: Any + Send + Sync + RefUnwindSafe + std::fmt::Debug {}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, field: impl Display, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            field: field.to_string(),
            message: message.to_string(),
            evidence: None,
        }))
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

    pub(crate) fn with_evidence(mut self, evidence: impl Evidence) -> Self {
        self.0.evidence = Some(Arc::new(evidence));
        self
    }

    pub(crate) fn evidence<T: Evidence>(&self) -> Option<&T> {
        (self.0.evidence.as_deref()? as &dyn Any).downcast_ref()
    }
}

/// The start of some input, short enough to quote and free of control characters.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 48;
    let mut characters = text.chars();
    let mut shown = printable(&characters.by_ref().take(LONGEST).collect::<String>());
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// The first few of some names, for a message.
pub(crate) fn quoted_excerpts(names: &[&str]) -> String {
    const MOST: usize = 20;
    let shown: Vec<String> = names.iter().take(MOST).map(|name| format!("\"{}\"", excerpt(name))).collect();
    shown.join(", ") + if names.len() > MOST { " and more" } else { "" }
}

/// Whether a character could steer a terminal, or reorder the text around it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn printable(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}
