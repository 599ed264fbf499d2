//! From a request to a reply, over HTTP and MCP, whichever host carries them.

pub(super) mod http;
pub(super) mod log;
pub(super) mod mcp;
pub(super) mod openapi;

pub(super) mod route;

#[cfg(test)]
mod tests;
