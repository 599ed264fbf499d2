//! From an HTTP request to its response, the same on Lambda and locally.

use lambda_http::http::header;
use lambda_http::http::{HeaderMap, HeaderValue, Method, Response, StatusCode};

use super::log::Record;
use super::route::Route;
use super::{mcp, openapi};
use crate::service::failure::{Code, Failure};
use crate::service::page;
use crate::service::tool::app::App;
use crate::service::tool::call::Limits;
use crate::service::web::gzip;
use crate::service::web::origin::require_loopback_host;
use crate::service::web::response::{json, set};

const CORS_HEADERS: &str = "accept, authorization, content-encoding, content-type, mcp-method, mcp-name, \
    mcp-protocol-version, mcp-session-id, x-amz-content-sha256, x-amz-date, x-amz-security-token";

pub(crate) struct Head {
    pub(crate) method: Method,
    pub(crate) path: String,
    pub(crate) headers: HeaderMap,
    pub(crate) endpoint: Endpoint,
}

/// Where a request came in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Endpoint {
    Loopback,
    Network,
    Lambda,
}

/// One request on its way to a response.
pub(crate) struct Exchange<'a> {
    app: &'a App,
    head: Head,
    route: Option<Route>,
    /// The origin to name in CORS headers.
    origin: Option<HeaderValue>,
    record: Record,
}

/// What the head alone decides.
pub(crate) enum Step<'a> {
    Done(Response<String>),
    NeedsBody(Exchange<'a>),
}

impl App {
    pub(crate) fn receive(&self, head: Head) -> Step<'_> {
        let found = Route::find(&self.function, &head.path);
        let route = found.as_ref().ok().copied();
        let record = Record::start(route.map(Route::name));
        let mut exchange = Exchange { app: self, head, route, origin: None, record };
        if let Some(Route::Call(tool)) = route {
            exchange.record.tool = Some(tool.name);
        }
        match exchange
            .admit(found)
            .and_then(|route| Failure::catching_panics(|| Ok(exchange.without_body(route))))
        {
            Ok(Some(response)) => Step::Done(exchange.finish(response)),
            Ok(None) => Step::NeedsBody(exchange),
            Err(failure) => Step::Done(exchange.refuse(&failure)),
        }
    }
}

impl Exchange<'_> {
    fn admit(&mut self, found: Result<Route, Failure>) -> Result<Route, Failure> {
        if self.head.endpoint == Endpoint::Loopback {
            require_loopback_host(&self.head.headers)?;
        }
        // Behind a CDN or a custom domain, the page's origin is not the host that Lambda sees. Only a browser can tell.
        let is_own_page = self.head.headers.get("sec-fetch-site").is_some_and(|site| site == "same-origin");
        if !(is_own_page && self.head.endpoint == Endpoint::Lambda) {
            self.origin = self.app.settings.allowed_origins.admit(&self.head.headers)?;
        }
        let route = found?;
        if !route.methods().split(", ").any(|method| self.head.method == method) {
            let message = format_args!("this route takes only {}", route.methods());
            return Err(Failure::new(Code::MethodNotAllowed, message));
        }
        Ok(route)
    }

    fn without_body(&self, route: Route) -> Option<Response<String>> {
        let mut response = match route {
            _ if self.head.method == Method::OPTIONS => return Some(self.preflight(route)),
            Route::Call(_) | Route::Mcp => return None,
            Route::OpenApi { has_last_slash } => {
                json(StatusCode::OK, openapi::document(self.app, has_last_slash))
            }
            Route::Page => page::response(
                self.app,
                self.head.endpoint == Endpoint::Lambda,
                self.head.endpoint == Endpoint::Loopback,
            ),
        };
        if self.head.method == Method::HEAD {
            let length = std::mem::take(response.body_mut()).len();
            response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
        }
        Some(response)
    }

    fn preflight(&self, route: Route) -> Response<String> {
        let mut response = json(StatusCode::NO_CONTENT, String::new());
        set(&mut response, header::ALLOW, route.methods());
        if self.origin.is_some() {
            set(&mut response, header::ACCESS_CONTROL_ALLOW_METHODS, route.methods());
            set(&mut response, header::ACCESS_CONTROL_MAX_AGE, "7200");
            // A page that may call at all may send any header.
            let asked = self.head.headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
            let allowed = asked.unwrap_or(HeaderValue::from_static(CORS_HEADERS));
            response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_HEADERS, allowed);
        }
        response
    }

    pub(crate) fn headers(&self) -> &HeaderMap {
        &self.head.headers
    }

    /// Whether it comes from the page of a server on loopback, with files that were dropped there.
    pub(crate) fn has_dropped_files(&self) -> bool {
        self.head.endpoint == Endpoint::Loopback
            && matches!(self.route, Some(Route::Call(_)))
            && self.head.headers.contains_key("x-dropped-files")
    }

    /// The bytes that it may take beyond the usual limits.
    pub(crate) fn extra_room(&self) -> usize {
        if self.has_dropped_files() { self.app.room_for_dropped_files() } else { 0 }
    }

    pub(crate) fn max_request_bytes(&self) -> usize {
        self.app.settings.max_request_bytes.saturating_add(self.extra_room())
    }

    /// Runs the call.
    pub(crate) fn answer(self, body: &[u8], limits: Limits) -> Response<String> {
        self.answer_if(body, limits, |_| Ok(()))
    }

    /// The same, for a host that may have no room for the reply.
    pub(crate) fn answer_if(
        mut self,
        body: &[u8],
        mut limits: Limits,
        admit: impl FnOnce(&str) -> Result<(), Failure>,
    ) -> Response<String> {
        let function = &self.app.function;
        limits.room =
            limits.room.saturating_sub(self.origin.as_ref().map_or(0, |origin| 2 * origin.len() + 40));
        let limit = self.max_request_bytes();
        let answer = Failure::catching_panics(|| {
            let body = gzip::unpacked(&self.head.headers, body, limit)?;
            match self.route {
                Some(Route::Call(tool)) => tool.call(&body, limits).map(|result| (StatusCode::OK, result)),
                _ => mcp::within_room(
                    mcp::answer(function, &body, Some(&self.head.headers), limits, &mut self.record),
                    limits,
                ),
            }
        });
        match answer.and_then(|(status, body)| admit(&body).map(|()| json(status, body))) {
            Ok(response) => self.finish(response),
            Err(failure) => self.refuse(&failure),
        }
    }

    pub(crate) fn refuse(mut self, failure: &Failure) -> Response<String> {
        let code = failure.code();
        self.record.error = Some(code);
        let is_rpc = matches!(self.route, Some(Route::Mcp)) && code != Code::MethodNotAllowed;
        let mut response =
            json(code.status(), if is_rpc { mcp::refusal(failure, None) } else { failure.to_json() });
        match (code, self.route) {
            (Code::MethodNotAllowed, Some(route)) => set(&mut response, header::ALLOW, route.methods()),
            (Code::Busy, _) => set(&mut response, header::RETRY_AFTER, "1"),
            _ => {}
        }
        self.finish(response)
    }

    /// For a client that went away, or stalled, before its body was complete.
    pub(crate) fn abandon(self) {
        self.record.finish(StatusCode::REQUEST_TIMEOUT.as_u16());
    }

    fn finish(self, mut response: Response<String>) -> Response<String> {
        set(&mut response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
        set(&mut response, header::VARY, "Origin");
        if let Some(origin) = self.origin {
            response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        }
        self.record.finish(response.status().as_u16());
        response
    }
}
