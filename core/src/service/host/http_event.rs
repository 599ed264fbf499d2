//! HTTP as Lambda carries it, from a function URL, an HTTP API, a REST API or a load balancer.
//!
//! `lambda_http::run` tries each event format in turn, which passes over a large body three times and copies it
//! twice more, and it panics on a bad query or bad base64. So the event is read here, and only the reply uses its
//! types.

use std::collections::BTreeMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use lambda_http::Body;
use lambda_http::aws_lambda_events::apigw::{ApiGatewayProxyResponse, ApiGatewayV2httpResponse};
use lambda_http::http::header::{CONTENT_ENCODING, VARY};
use lambda_http::http::{HeaderMap, HeaderName, HeaderValue, Method};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::service::failure::{Code, Failure};
use crate::service::protocol::http::{Endpoint, Head, Step};
use crate::service::tool::app::App;
use crate::service::tool::size;
use crate::service::web::gzip;

/// What payload formats 1.0 and 2.0 say of a request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    http_method: Option<String>,
    path: Option<String>,
    raw_path: Option<String>,
    request_context: Option<RequestContext>,
    headers: Option<BTreeMap<String, Option<String>>>,
    multi_value_headers: Option<BTreeMap<String, Vec<String>>>,
    body: Option<String>,
    is_base64_encoded: Option<bool>,
}

#[derive(Default, Deserialize)]
struct RequestContext {
    http: Option<HttpContext>,
    stage: Option<String>,
    elb: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct HttpContext {
    method: String,
}

enum Format {
    One,
    /// A load balancer with multi-value headers reads no others from the reply.
    OneWithHeaderLists,
    Two,
}

pub(super) struct HttpEvent {
    format: Format,
    is_from_load_balancer: bool,
    head: Head,
    body: String,
    is_base64: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum HttpReply {
    Format1(ApiGatewayProxyResponse),
    Format2(ApiGatewayV2httpResponse),
}

impl HttpEvent {
    pub(super) fn read(event: &str) -> Option<Self> {
        let fields: Fields = serde_json::from_str(event).ok()?;
        let context = fields.request_context.unwrap_or_default();
        // Emulators add a meaningless `httpMethod` to format 2.0, so that format comes first.
        let (format, method) = match context.http {
            Some(http) => (Format::Two, http.method),
            None if context.elb.is_some() && fields.multi_value_headers.is_some() => {
                (Format::OneWithHeaderLists, fields.http_method?)
            }
            None => (Format::One, fields.http_method?),
        };
        let path = fields.raw_path.or(fields.path)?;
        let is_stage_root = context.stage.is_some_and(|stage| path.trim_matches('/') == stage);

        let single =
            fields.headers.iter().flatten().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let lists = fields
            .multi_value_headers
            .iter()
            .flatten()
            .filter_map(|(name, values)| Some((name, values.last()?)));
        let mut headers = HeaderMap::new();
        for (name, value) in lists.chain(single) {
            // An origin that is no valid header must still be refused, so it stays, as one that matches nothing.
            let value = HeaderValue::from_bytes(value.as_bytes()).unwrap_or(HeaderValue::from_static("?"));
            if let Ok(name) = HeaderName::try_from(name) {
                headers.try_insert(name, value).ok()?;
            }
        }
        let method: Method = method.parse().ok()?;
        let head = Head {
            method,
            path: if is_stage_root { "/".into() } else { path },
            headers,
            endpoint: Endpoint::Lambda,
        };
        Some(Self {
            format,
            is_from_load_balancer: context.elb.is_some(),
            head,
            body: fields.body.unwrap_or_default(),
            is_base64: fields.is_base64_encoded == Some(true),
        })
    }

    pub(super) fn answer(self, app: &App, time_left: Duration) -> HttpReply {
        let Self { format, is_from_load_balancer, head, body, is_base64 } = self;
        let mut limits = app.limits(Some(time_left));
        if is_from_load_balancer {
            limits.room = limits.room.min(size::LOAD_BALANCER_PAYLOAD - size::ENVELOPE);
        }
        let accepts_gzip = gzip::is_accepted(&head.headers);
        let response = match app.receive(head) {
            Step::Done(response) => response,
            Step::NeedsBody(exchange) => {
                match if is_base64 { BASE64_STANDARD.decode(body) } else { Ok(body.into_bytes()) } {
                    Ok(body) => exchange.answer(&body, limits),
                    Err(_) => {
                        let message =
                            "the event's body is not base64; encode it, or set isBase64Encoded to false";
                        exchange.refuse(&Failure::new(Code::InvalidJson, message))
                    }
                }
            }
        };
        let (parts, text) = response.into_parts();
        let status = parts.status.as_u16().into();
        let mut headers = parts.headers;
        if let Format::One | Format::OneWithHeaderLists = format {
            // A REST API without binary media types would pass gzip on as base64.
            let mut reply = ApiGatewayProxyResponse::default();
            *if let Format::One = format { &mut reply.headers } else { &mut reply.multi_value_headers } =
                headers;
            reply.status_code = status;
            reply.body = Some(Body::Text(text));
            return HttpReply::Format1(reply);
        }
        let mut reply = ApiGatewayV2httpResponse::default();
        let packed = accepts_gzip.then(|| gzip::packed(&text)).flatten();
        if packed.is_some() {
            headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            headers.insert(VARY, HeaderValue::from_static("Origin, Accept-Encoding"));
        }
        reply.status_code = status;
        reply.headers = headers;
        reply.is_base64_encoded = packed.is_some();
        reply.body = Some(packed.map_or(Body::Text(text), Body::Binary));
        HttpReply::Format2(reply)
    }
}
