//! Which web pages may call, and which hosts a local server answers for.

use std::net::IpAddr;
use std::str::FromStr;

use lambda_http::http::header::{HOST, ORIGIN};
use lambda_http::http::uri::Authority;
use lambda_http::http::{HeaderMap, HeaderValue};

use crate::error::excerpt;
use crate::service::failure::{Code, Failure};

/// The entries of `ALLOWED_ORIGINS`.
pub(crate) struct AllowedOrigins(Vec<String>);

impl FromStr for AllowedOrigins {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let check = |entry: &str| {
            let origin = entry.strip_suffix('/').unwrap_or(entry);
            let is_host = |host: &str| host.parse::<Authority>().is_ok() && !host.contains(['*', '@']);
            match origin.split_once("://") {
                Some((scheme, host)) if !scheme.is_empty() && is_host(host) => Ok(normalized(origin)),
                None if matches!(origin, "*" | "null") => Ok(origin.to_owned()),
                _ => Err(format!(
                    "ALLOWED_ORIGINS must be * or origins like https://app.example, with commas between, but has \"{}\"",
                    excerpt(entry)
                )),
            }
        };
        list.split(',')
            .map(str::trim)
            .filter(|entry| !entry.is_empty())
            .map(check)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// As browsers write an origin: in lower case, without the scheme's default port.
fn normalized(origin: &str) -> String {
    let origin = origin.to_ascii_lowercase();
    let default_port = if origin.starts_with("https:") { ":443" } else { ":80" };
    origin.strip_suffix(default_port).unwrap_or(&origin).to_owned()
}

fn text(header: &HeaderValue) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(header.as_bytes())
}

impl AllowedOrigins {
    /// The request's origin, if it has one and that may call.
    pub(crate) fn admit(&self, headers: &HeaderMap) -> Result<Option<HeaderValue>, Failure> {
        let Some(header) = headers.get(ORIGIN) else { return Ok(None) };
        let origin = normalized(&text(header));
        let is_own =
            |host| ["http", "https"].iter().any(|scheme| normalized(&format!("{scheme}://{host}")) == origin);
        if headers.get(HOST).map(text).is_some_and(is_own)
            || self.0.iter().any(|it| it == "*" || *it == origin)
        {
            return Ok(Some(header.clone()));
        }
        let message =
            format_args!("pages from \"{}\" may not call; add that to ALLOWED_ORIGINS", excerpt(&origin));
        Err(Failure::new(Code::ForbiddenOrigin, message))
    }
}

/// Keeps a page from reaching a loopback server by pointing its own name at 127.0.0.1.
pub(crate) fn require_loopback_host(headers: &HeaderMap) -> Result<(), Failure> {
    let is_loopback = |authority: Authority| {
        let host = authority.host();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|address| address.to_canonical().is_loopback())
    };
    match headers.get_all(HOST).iter().map(text).find(|host| !host.parse().is_ok_and(is_loopback)) {
        None => Ok(()),
        Some(host) => Err(Failure::new(
            Code::ForbiddenOrigin,
            format_args!(
                "this local server does not answer for the host \"{}\"; use 127.0.0.1",
                excerpt(&host)
            ),
        )),
    }
}
