//! Objects in S3, by presigned GET. Credentials come from the standard variables and nowhere else.

use std::fmt::Display;
use std::sync::OnceLock;
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use ureq::Agent;

use super::patient::{LONGEST_STALL, Patient};
use super::{Fetched, Request};
use crate::service::Failure;
use crate::service::failure::Code;
use crate::service::web::gzip;
use std::io::Read;

const WRONG_REGION: &str = "the bucket is in another region; set AWS_REGION to that one";

/// These come with the status 400, but pass.
const PASSING_CODES: [&str; 3] = ["RequestTimeout", "KMS.ThrottlingException", "ThrottlingException"];

/// Before the second try, and the third.
const PAUSES: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(200)];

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
fn failed(error: &ureq::Error) -> Setback {
    match error {
        ureq::Error::Timeout(_) => Setback::Final(broken("it did not answer in time; try again")),
        _ => Setback::Passing(broken(
            "the connection failed; try again, or check AWS_REGION and AWS_ENDPOINT_URL_S3",
        )),
    }
}

/// The plain FIPS host exists only with a bucket before it, so a bucket in the path takes the dual-stack one.
fn standard_endpoint(region: &str, is_fips: bool, style: UrlStyle) -> String {
    const PARTITIONS: [(&str, &str); 6] = [
        ("cn-", "amazonaws.com.cn"),
        ("eusc-", "amazonaws.eu"),
        ("us-iso-", "c2s.ic.gov"),
        ("us-isob-", "sc2s.sgov.gov"),
        ("eu-isoe-", "cloud.adc-e.uk"),
        ("us-isof-", "csp.hci.ic.gov"),
    ];
    let domain =
        PARTITIONS.iter().find(|(start, _)| region.starts_with(start)).map_or("amazonaws.com", |it| it.1);
    let service = match (is_fips, style) {
        (false, _) => "s3",
        (true, UrlStyle::VirtualHost) => "s3-fips",
        (true, UrlStyle::Path) => "s3-fips.dualstack",
    };
    format!("https://{service}.{region}.{domain}")
}

/// What a refusal means. Its body may quote our credentials, so none of it is passed on.
fn refusal(status: u16, body: &str) -> Failure {
    let has_code = |codes: &[&str]| codes.iter().any(|code| body.contains(&format!("<Code>{code}</Code>")));
    broken(match status {
        _ if has_code(&["SignatureDoesNotMatch"]) => "it refused our signature; check AWS_SECRET_ACCESS_KEY",
        _ if has_code(&["InvalidAccessKeyId", "InvalidToken", "InvalidSecurity"]) => {
            "it refused our credentials; check AWS_ACCESS_KEY_ID and AWS_SESSION_TOKEN"
        }
        _ if has_code(&["ExpiredToken", "TokenRefreshRequired"]) => {
            "our credentials have expired; renew AWS_SESSION_TOKEN and its keys"
        }
        _ if has_code(&["RequestTimeTooSkewed"]) || body.contains("Request has expired") => {
            "it refused the time in our signature; set the server's clock"
        }
        _ if has_code(&["InvalidObjectState"]) => "the object is archived; restore it first",
        _ if body.contains("kms:Decrypt") || body.contains("<Code>KMS.") => {
            "the object is under a KMS key that our credentials cannot use; allow them kms:Decrypt"
        }
        301 | 307 => WRONG_REGION,
        _ if has_code(&[
            "AuthorizationQueryParametersError",
            "AuthorizationHeaderMalformed",
            "IllegalLocationConstraintException",
        ]) =>
        {
            WRONG_REGION
        }
        _ if has_code(&["NoSuchBucket"]) => {
            return Failure::invalid("there is no such bucket; check its name");
        }
        // Without the right to list a bucket, a missing key is 403 too.
        403 | 404 => {
            return Failure::invalid("there is no such object, or the server may not read it; check the key");
        }
        _ => return broken(format_args!("it answered {status}; check AWS_REGION and the credentials")),
    })
}

/// How one try failed.
enum Setback {
    /// Another may work.
    Passing(Failure),
    Final(Failure),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Final(failure)
    }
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
    let is_fips = variable(&["AWS_USE_FIPS_ENDPOINT"]).is_some_and(|it| it.eq_ignore_ascii_case("true"));
    // A dot in the bucket's name would not match the certificate of a virtual host.
    let style =
        if endpoint.is_some() || bucket.contains('.') { UrlStyle::Path } else { UrlStyle::VirtualHost };
    let endpoint = endpoint.unwrap_or_else(|| standard_endpoint(&region, is_fips, style));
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
        let mut pauses = PAUSES.into_iter();
        loop {
            match self.try_once(bucket, key, &mut request) {
                Ok(fetched) => return Ok(fetched),
                Err(Setback::Final(failure)) => return Err(failure),
                Err(Setback::Passing(failure)) => {
                    let left = request.context.deadline.time_left().unwrap_or(Duration::MAX);
                    std::thread::sleep(pauses.next().ok_or(failure)?.min(left / 8));
                }
            }
        }
    }

    fn try_once(&self, bucket: &str, key: &str, request: &mut Request) -> Result<Option<Fetched>, Setback> {
        let agent = self.0.get_or_init(|| {
            // It fails only if a provider is there already.
            #[allow(
                deprecated,
                reason = "ring has no post-quantum key exchange, but aws-lc would add 3 MB to each binary"
            )]
            let _ = rustls::crypto::ring::default_provider().install_default();
            let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
            let stall = Some(LONGEST_STALL);
            config.timeout_resolve(stall).timeout_connect(stall).timeout_recv_response(stall).build().into()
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
            status @ (429 | 500..) => {
                return Err(Setback::Passing(broken(format_args!("it answered {status}; try again"))));
            }
            status => {
                let body = Patient::new(body.into_reader(), LONGEST_STALL, request.context);
                let mut text = String::new();
                _ = body.and_then(|body| body.take(1 << 16).read_to_string(&mut text));
                if PASSING_CODES.iter().any(|code| text.contains(&format!("<Code>{code}</Code>"))) {
                    return Err(Setback::Passing(broken("it timed out or is throttled; try again")));
                }
                return Err(refusal(status, &text).into());
            }
        }
        let length = body.content_length().unwrap_or(0);
        let broke_off = |error: std::io::Error| match error.kind() {
            std::io::ErrorKind::TimedOut => failed(&ureq::Error::Timeout(ureq::Timeout::RecvBody)),
            _ => failed(&error.into()),
        };
        let body = Patient::new(body.into_reader(), LONGEST_STALL, request.context).map_err(broke_off)?;
        let mut bytes = request.read(body, length)?.map_err(broke_off)?;
        if gzip::is_declared(&head.headers) {
            let damaged =
                |_| Failure::invalid("the object is marked as gzip, but does not unpack; upload it again");
            bytes = request.read(MultiGzDecoder::new(&bytes[..]), length)?.map_err(damaged)?;
        }
        let version = head.headers.get("etag").and_then(|tag| tag.to_str().ok()).map(Into::into);
        Ok(Some(Fetched { bytes, version }))
    }
}

#[cfg(test)]
mod tests {
    use rusty_s3::UrlStyle::{Path, VirtualHost};

    use super::standard_endpoint;

    #[test]
    fn each_partition_has_its_own_domain() {
        assert_eq!(
            standard_endpoint("us-east-2", true, Path),
            "https://s3-fips.dualstack.us-east-2.amazonaws.com"
        );
        assert_eq!(standard_endpoint("eu-west-1", false, VirtualHost), "https://s3.eu-west-1.amazonaws.com");
        assert_eq!(
            standard_endpoint("us-gov-west-1", true, VirtualHost),
            "https://s3-fips.us-gov-west-1.amazonaws.com"
        );
        assert_eq!(
            standard_endpoint("eusc-de-east-1", false, VirtualHost),
            "https://s3.eusc-de-east-1.amazonaws.eu"
        );
        assert_eq!(
            standard_endpoint("us-isob-east-1", false, VirtualHost),
            "https://s3.us-isob-east-1.sc2s.sgov.gov"
        );
    }
}
