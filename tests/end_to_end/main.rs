//! The built binaries, tested from outside.

mod arguments;
mod command_line;
mod designs;
mod docs;
mod export;
mod features;
mod fit;
mod folders;
mod hosts;
mod lambda;
mod limits;
mod mcp;
mod meaning;
mod mutation;
mod one_command;
mod pictures;
mod questions;
mod rmcp_client;
mod routes;
mod s3;
#[path = "../../core/tests/support/seed.rs"]
mod seed;
mod solids;
mod sources;
mod support;
mod tools;
mod units;
mod walls;
mod whole_files;
