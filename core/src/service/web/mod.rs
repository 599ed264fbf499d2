//! Pieces of HTTP that need no tool.

pub(super) mod gzip;
pub(super) mod origin;
pub(super) mod response;
