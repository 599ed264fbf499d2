//! Objects in S3, by presigned GET. Credentials come from the standard variables and nowhere else.

use std::fmt::Display;
use std::sync::OnceLock;
use std::time::Duration;

use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use ureq::Agent;

use super::{Fetched, Request};
use crate::service::Failure;
use crate::service::failure::Code;

/// It is built on first use, so that it costs a cold start nothing.
#[derive(Default)]
pub(super) struct Client(OnceLock<Agent>);

fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
}

fn broken(problem: impl Display) -> Failure {
    Failure::new(Code::StorageError, format_args!("the mesh store could not be read: {problem}"))
}

/// The library's own words may hold the signed address.
fn failed(error: &ureq::Error) -> Failure {
    broken(match error {
        ureq::Error::Timeout(_) => "it did not answer in time; try again",
        _ => "the connection failed; try again, or check AWS_REGION and AWS_ENDPOINT_URL_S3",
    })
}

fn signed_url(bucket: &str, key: &str) -> Result<String, Failure> {
    let (id, secret) =
        variable(&["AWS_ACCESS_KEY_ID"]).zip(variable(&["AWS_SECRET_ACCESS_KEY"])).ok_or_else(|| {
            broken("the server has no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
        })?;
    let credentials = match variable(&["AWS_SESSION_TOKEN"]) {
        Some(token) => Credentials::new_with_token(id, secret, token),
        None => Credentials::new(id, secret),
    };
    let region = variable(&["AWS_REGION", "AWS_DEFAULT_REGION"]).unwrap_or("us-east-1".into());
    let endpoint = variable(&["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"]);
    // A dot in the bucket's name would not match the certificate of a virtual host.
    let style =
        if endpoint.is_some() || bucket.contains('.') { UrlStyle::Path } else { UrlStyle::VirtualHost };
    let suffix = if region.starts_with("cn-") { ".cn" } else { "" };
    let endpoint = endpoint.unwrap_or(format!("https://s3.{region}.amazonaws.com{suffix}"));
    let endpoint = format!("{}/", endpoint.trim_end_matches('/')).parse().ok();
    let bucket = endpoint.and_then(|endpoint| Bucket::new(endpoint, style, bucket.to_owned(), region).ok());
    let bucket =
        bucket.ok_or_else(|| broken("its address is not valid; check AWS_REGION and AWS_ENDPOINT_URL_S3"))?;
    Ok(bucket.get_object(Some(&credentials), key).sign(Duration::from_secs(900)).into())
}

impl Client {
    pub(super) fn fetch(
        &self,
        bucket: &str,
        key: &str,
        mut request: Request,
    ) -> Result<Option<Fetched>, Failure> {
        let agent = self.0.get_or_init(|| {
            // It fails only if a provider is there already.
            #[allow(
                deprecated,
                reason = "ring has no post-quantum key exchange, but aws-lc would add 3 MB to each binary"
            )]
            let _ = rustls::crypto::ring::default_provider().install_default();
            let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
            config.build().into()
        });
        // A stalled store gets the blame, so it must give up just before the call does.
        let patience = request.context.deadline.time_left().map(|left| left - left / 10);
        let mut get = agent.get(signed_url(bucket, key)?).config().timeout_global(patience).build();
        if let Some(known) = request.known {
            get = get.header("If-None-Match", known);
        }
        let (head, body) = get.call().map_err(|error| failed(&error))?.into_parts();
        match head.status.as_u16() {
            200 => {}
            304 if request.known.is_some() => return Ok(None),
            // Without the right to list a bucket, a missing key is 403 too.
            403 | 404 => {
                return Err(Failure::invalid(
                    "there is no such object, or the server may not read it; check the key",
                ));
            }
            status @ 300..500 => {
                return Err(broken(format_args!(
                    "it answered {status}; check AWS_REGION and the credentials"
                )));
            }
            status => return Err(broken(format_args!("it answered {status}; try again"))),
        }
        let length = body.content_length().unwrap_or(0);
        let bytes = request.read(body.into_reader(), length)?.map_err(|error| failed(&error.into()))?;
        let version = head.headers.get("etag").and_then(|tag| tag.to_str().ok()).map(Into::into);
        Ok(Some(Fetched { bytes, version }))
    }
}
