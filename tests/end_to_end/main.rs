//! The built binaries, tested from outside.

mod arguments;
mod command_line;
mod docs;
mod hosts;
mod lambda;
mod limits;
mod mcp;
mod mutation;
mod questions;
mod rmcp_client;
mod routes;
mod solids;
mod sources;
mod support;
mod tools;
