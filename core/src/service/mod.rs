//! What the binaries share: tools, routes, MCP and hosts. Internal: it may change in any release.

#![allow(missing_docs)]

// Each room uses only those that are declared before it.
mod failure;

mod reading;

mod web;

mod source;

mod tool;

pub mod fields;

mod page;

mod protocol;

mod command;

mod host;

pub use failure::{Failure, Within};
pub use host::embedded::{Embedded, Message};
pub use host::snapshot::{from_snapshot, to_snapshot};
pub use page::{DRAWING_OF_BOXES, DRAWING_OF_MESHES};
pub use reading::{Argument, Attachment, Cells, Fields, Group, Missing, Reader, Slot};
pub(crate) use source::Prepared;
pub use tool::call::{Call, Warnings, Written};
pub use tool::defaults::Defaults;
pub use tool::numeral::Numeral;
pub use tool::{Entry, Example, Function, Tool, words};
