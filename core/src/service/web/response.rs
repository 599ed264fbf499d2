//! Small helpers for HTTP responses.

use lambda_http::http::header::{CONTENT_TYPE, HeaderName};
use lambda_http::http::{HeaderValue, Response, StatusCode};

/// A response whose body is JSON, or empty.
pub(crate) fn json(status: StatusCode, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    if !response.body().is_empty() {
        set(&mut response, CONTENT_TYPE, "application/json");
    }
    response
}

pub(crate) fn set(response: &mut Response<String>, name: HeaderName, value: &'static str) {
    response.headers_mut().insert(name, HeaderValue::from_static(value));
}
