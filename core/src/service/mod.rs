//! What the binaries share: tools, routes, MCP and hosts. Internal: it may change in any release.

#![allow(missing_docs)]

mod app;
mod budget;
mod call;
mod defaults;
mod embedded;
mod failure;
pub mod fields;
mod gzip;
mod host;
mod http;
mod log;
mod mcp;
mod memory;
mod numeral;
mod openapi;
mod origin;
mod page;
mod reading;
mod response;
mod route;
mod schema;
mod settings;
mod size;
mod source;
#[cfg(test)]
mod tests;
mod tool;
pub mod words;

pub use call::{Call, Warnings, Written};
pub use defaults::Defaults;
pub use embedded::{Embedded, Message};
pub use failure::{Failure, Within};
pub use numeral::Numeral;
pub use reading::{Argument, Attachment, Cells, Fields, Missing, Reader, Slot};
pub(crate) use source::Prepared;
pub use tool::{Entry, Example, Function, Tool};
