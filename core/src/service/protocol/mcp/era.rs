//! Which revision of MCP a request speaks, and what that revision demands of it.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use lambda_http::http::HeaderMap;
use serde_json::json;

use super::error::{HEADER_MISMATCH, INVALID_PARAMS, RpcError, UNSUPPORTED_VERSION};
use super::message::{CAPABILITIES_KEY, Message, VERSION_KEY};
use crate::error::excerpt;

const STATELESS: &str = "2026-07-28";
const WITH_BATCHES: &str = "2025-03-26";
const VERSION_HEADER: &str = "MCP-Protocol-Version";

/// Newest first. All but the first open with `initialize`.
pub(super) const VERSIONS: [&str; 5] = [STATELESS, "2025-11-25", "2025-06-18", WITH_BATCHES, "2024-11-05"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Era {
    Handshake,
    Stateless,
}

fn header<'a>(headers: Option<&'a HeaderMap>, name: &str) -> Option<Cow<'a, str>> {
    Some(String::from_utf8_lossy(headers?.get(name)?.as_bytes().trim_ascii()))
}

/// The version that `initialize` answers with.
pub(super) fn negotiate(offered: &str) -> &'static str {
    VERSIONS[1..].iter().find(|&&version| version == offered).unwrap_or(&VERSIONS[1])
}

/// Whether the headers are those of the one revision that has batches.
pub(super) fn allows_batches(headers: Option<&HeaderMap>) -> Result<bool, RpcError> {
    Ok(known_header_version(headers)? == WITH_BATCHES)
}

fn known_header_version(headers: Option<&HeaderMap>) -> Result<&'static str, RpcError> {
    let Some(version) = header(headers, VERSION_HEADER) else { return Ok(WITH_BATCHES) };
    VERSIONS.into_iter().find(|&known| known == version).ok_or_else(|| unsupported(&version))
}

fn unsupported(requested: &str) -> RpcError {
    let message =
        format_args!("unsupported protocol version; use {STATELESS}, or an earlier one through initialize");
    RpcError::new(UNSUPPORTED_VERSION, message)
        .with_data(json!({"supported": VERSIONS, "requested": excerpt(requested)}))
}

impl Era {
    /// `headers` is `None` under stdio.
    pub(super) fn of(message: &Message, method: &str, headers: Option<&HeaderMap>) -> Result<Self, RpcError> {
        // A server of both eras takes `initialize` as the choice of the older one.
        if message.meta_version.0.is_none()
            && (known_header_version(headers)? != STATELESS || method == "initialize")
        {
            return Ok(Self::Handshake);
        }
        // A version that is listed as supported is served, by its own rules.
        if let Some(older) =
            message.meta_version.string().filter(|version| VERSIONS[1..].contains(&&**version))
        {
            header(headers, VERSION_HEADER)
                .map_or(Ok(()), |named| require(VERSION_HEADER, Some(named), &older))?;
            return Ok(if method == "server/discover" { Self::Stateless } else { Self::Handshake });
        }
        let version = message.meta_version.string().filter(|_| message.meta_capabilities.is_object());
        let Some(version) = version else {
            let message = format_args!(
                "params._meta must hold the string {VERSION_KEY} and the object {CAPABILITIES_KEY}"
            );
            return Err(RpcError::new(INVALID_PARAMS, message));
        };
        if headers.is_some() {
            let name = message.name.string().filter(|_| method == "tools/call");
            require(VERSION_HEADER, header(headers, VERSION_HEADER), &version)?;
            require("Mcp-Method", header(headers, "Mcp-Method"), method)?;
            name.map_or(Ok(()), |name| {
                require("Mcp-Name", header(headers, "Mcp-Name").and_then(decoded), &name)
            })?;
        }
        if version == STATELESS { Ok(Self::Stateless) } else { Err(unsupported(&version)) }
    }
}

fn require(name: &str, header: Option<Cow<str>>, in_body: &str) -> Result<(), RpcError> {
    if header.is_some_and(|header| header == in_body) {
        return Ok(());
    }
    let message = format_args!("the {name} header must match the body; set it to \"{}\"", excerpt(in_body));
    Err(RpcError::new(HEADER_MISMATCH, message))
}

/// A header may carry any text as `=?base64?…?=`.
fn decoded(header: Cow<str>) -> Option<Cow<str>> {
    match header.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok().map(Cow::Owned),
        None => Some(header),
    }
}
