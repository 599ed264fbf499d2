//! Running as a Lambda function, behind a function URL, an HTTP API or a REST API.
//!
//! `lambda_http::run` tries each event format in turn, which passes over a large body three times and copies it
//! twice more, and it panics on a bad query or bad base64. So the event is read here, once, and only the
//! response uses its types.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use lambda_http::Body;
use lambda_http::aws_lambda_events::apigw::{ApiGatewayProxyResponse, ApiGatewayV2httpResponse};
use lambda_http::http::{HeaderMap, HeaderName, HeaderValue, Response, StatusCode};
use lambda_runtime::{Context, LambdaEvent, service_fn};
use serde::{Deserialize, Deserializer, Serialize};

use super::Fatal;
use crate::service::app::App;
use crate::service::failure::{Code, Failure};
use crate::service::http::{Head, Step};
use crate::service::log::Record;
use crate::service::response::json;

/// The time kept back from Lambda's deadline, to notice it and to send the refusal.
const MARGIN: Duration = Duration::from_millis(500);

/// What payload formats 1.0 and 2.0 say of a request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HttpEvent {
    http_method: Option<String>,
    path: Option<String>,
    raw_path: Option<String>,
    request_context: Option<RequestContext>,
    headers: Option<BTreeMap<String, Option<String>>>,
    multi_value_headers: Option<BTreeMap<String, Vec<String>>>,
    body: Option<String>,
    is_base64_encoded: Option<bool>,
}

#[derive(Deserialize)]
struct RequestContext {
    http: Option<HttpContext>,
}

#[derive(Deserialize)]
struct HttpContext {
    method: String,
}

/// Any event. If reading could fail, the runtime would log a piece of it.
struct Event(Option<HttpEvent>);

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(HttpEvent::deserialize(deserializer).ok()))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Format1(ApiGatewayProxyResponse),
    Format2(ApiGatewayV2httpResponse),
}

pub(super) async fn run(app: &'static App) -> Result<(), Fatal> {
    // An `Err` would reach the caller as a bare 502.
    lambda_runtime::run(service_fn(|event: LambdaEvent<Event>| async move {
        Ok::<_, Infallible>(answer(app, event.payload.0, time_for_call(&event.context)))
    }))
    .await
}

fn time_for_call(context: &Context) -> Duration {
    const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
    // `cargo lambda watch` sends a length of time where Lambda sends a moment.
    let left = match Duration::from_millis(context.deadline) {
        timeout if timeout <= LONGEST_TIMEOUT => timeout,
        _ => context.deadline().duration_since(SystemTime::now()).unwrap_or_default(),
    };
    left - MARGIN.min(left / 2)
}

fn answer(app: &App, event: Option<HttpEvent>, time_left: Duration) -> Answer {
    let is_format_1 = event.as_ref().is_some_and(|event| event.format_2_method().is_none());
    let response = match event.and_then(|event| Some((event.head()?, event))) {
        None => not_http(),
        Some((head, event)) => match app.receive(head) {
            Step::Done(response) => response,
            Step::NeedsBody(exchange) => match event.into_body() {
                Ok(body) => exchange.answer(&body, Some(time_left)),
                Err(failure) => exchange.refuse(&failure),
            },
        },
    };
    let (parts, body) = response.into_parts();
    let (status, body) = (parts.status.as_u16().into(), Some(Body::Text(body)));
    if is_format_1 {
        let mut answer = ApiGatewayProxyResponse::default();
        (answer.status_code, answer.headers, answer.body) = (status, parts.headers, body);
        Answer::Format1(answer)
    } else {
        let mut answer = ApiGatewayV2httpResponse::default();
        (answer.status_code, answer.headers, answer.body) = (status, parts.headers, body);
        Answer::Format2(answer)
    }
}

fn not_http() -> Response<String> {
    let message =
        "this is no HTTP event; wrap the request as a function URL or API Gateway does, as in events/";
    let mut record = Record::start(None);
    record.error = Some(Code::InvalidArgument);
    record.finish(StatusCode::BAD_REQUEST.as_u16());
    json(StatusCode::BAD_REQUEST, Failure::invalid(message).to_json())
}

impl HttpEvent {
    /// Emulators add a meaningless `httpMethod` to format 2.0, so this comes first.
    fn format_2_method(&self) -> Option<&String> {
        Some(&self.request_context.as_ref()?.http.as_ref()?.method)
    }

    fn head(&self) -> Option<Head> {
        let method = self.format_2_method().or(self.http_method.as_ref())?.parse().ok()?;
        let path = self.raw_path.as_ref().or(self.path.as_ref())?.clone();

        let single = self.headers.iter().flatten().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let lists = self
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
        Some(Head { method, path, headers, is_local: false })
    }

    fn into_body(self) -> Result<Vec<u8>, Failure> {
        let body = self.body.unwrap_or_default();
        if self.is_base64_encoded != Some(true) {
            return Ok(body.into_bytes());
        }
        let message = "the event's body is not base64; encode it, or set isBase64Encoded to false";
        BASE64_STANDARD.decode(body).map_err(|_| Failure::new(Code::InvalidJson, message))
    }
}
