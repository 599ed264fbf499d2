//! JSON-RPC errors, and the HTTP status that each travels in.

use std::fmt::Display;

use lambda_http::http::StatusCode;
use serde_json::{Value, json};

pub(super) const PARSE_ERROR: i32 = -32700;
pub(super) const INVALID_REQUEST: i32 = -32600;
pub(super) const METHOD_NOT_FOUND: i32 = -32601;
pub(super) const INVALID_PARAMS: i32 = -32602;
pub(super) const INTERNAL_ERROR: i32 = -32603;
pub(super) const HEADER_MISMATCH: i32 = -32020;
pub(super) const UNSUPPORTED_VERSION: i32 = -32022;

pub(super) struct RpcError {
    pub(super) status: StatusCode,
    error: Value,
}

impl RpcError {
    /// An error in HTTP 400.
    pub(super) fn new(code: i32, message: impl Display) -> Self {
        Self { status: StatusCode::BAD_REQUEST, error: json!({"code": code, "message": message.to_string()}) }
    }

    pub(super) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub(super) fn with_data(mut self, data: Value) -> Self {
        self.error["data"] = data;
        self
    }

    pub(super) fn to_reply(&self, id: Option<&str>) -> String {
        reply(id, "error", &self.error.to_string())
    }
}

/// A whole reply, from the JSON texts of its id and of its `result` or `error`.
pub(super) fn reply(id: Option<&str>, key: &str, value: &str) -> String {
    let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
    [r#"{"jsonrpc":"2.0","#, &id, "\"", key, "\":", value, "}"].concat()
}
