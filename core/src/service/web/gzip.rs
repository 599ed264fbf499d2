//! Compressed requests and replies.

use std::borrow::Cow;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use lambda_http::http::HeaderMap;
use lambda_http::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, HeaderName};

use crate::service::failure::{Code, Failure};

/// Whether the header lists gzip, with a weight other than 0.
fn lists_gzip(headers: &HeaderMap, name: HeaderName) -> bool {
    let mut codings = headers
        .get_all(name)
        .into_iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|list| list.split(','));
    codings.any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, ""));
        let is_refused = weight.split_once('=').is_some_and(|(_, weight)| weight.trim().parse() == Ok(0.0));
        ["gzip", "x-gzip"].iter().any(|known| name.trim().eq_ignore_ascii_case(known)) && !is_refused
    })
}

pub(crate) fn is_declared(headers: &HeaderMap) -> bool {
    lists_gzip(headers, CONTENT_ENCODING)
}

/// A gateway may have unpacked the body and left the header, so the bytes must look packed too.
pub(crate) fn is_packed(headers: &HeaderMap, body: &[u8]) -> bool {
    body.starts_with(&[0x1f, 0x8b]) && is_declared(headers)
}

/// The body as it was before any packing, if that is within `limit`.
pub(crate) fn unpacked<'a>(
    headers: &HeaderMap,
    body: &'a [u8],
    limit: usize,
) -> Result<Cow<'a, [u8]>, Failure> {
    let mut plain = Cow::Borrowed(body);
    if is_packed(headers, body) && body.len() <= limit {
        let mut bytes = Vec::new();
        MultiGzDecoder::new(body).take((limit as u64).saturating_add(1)).read_to_end(&mut bytes).map_err(
            |_| {
                Failure::new(
                    Code::InvalidJson,
                    "the body is damaged gzip; pack it again, and send all of it as binary",
                )
            },
        )?;
        plain = bytes.into();
    }
    if plain.len() > limit { Err(Failure::request_too_large(limit)) } else { Ok(plain) }
}

pub(crate) fn is_accepted(headers: &HeaderMap) -> bool {
    lists_gzip(headers, ACCEPT_ENCODING)
}

/// `None` for a reply that is too short to gain.
pub(crate) fn packed(body: &str) -> Option<Vec<u8>> {
    const LEAST: usize = 1024;
    let mut encoder = (body.len() > LEAST).then(|| GzEncoder::new(Vec::new(), Compression::fast()))?;
    encoder.write_all(body.as_bytes()).and_then(|()| encoder.finish()).ok()
}
