//! Every way in which a request can be refused.

use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use lambda_http::http::StatusCode;
use serde_json::json;

use crate::geometry::mesh::fault::{Fault, spelt_power};
use crate::{Error, ErrorKind};

pub(super) const MISSING_KEY: &str = "a required key is missing";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Code {
    InvalidJson,
    InvalidArgument,
    ForbiddenOrigin,
    NotFound,
    MethodNotAllowed,
    RequestTooLarge,
    ResultTooLarge,
    TimeLimit,
    InternalError,
    StorageError,
    Busy,
}

impl Code {
    /// Each code with its name, its status and its meaning.
    pub(super) const TABLE: [(Self, &str, u16, &str); 11] = [
        (Self::InvalidJson, "invalid_json", 400, "the body is not JSON"),
        (Self::InvalidArgument, "invalid_argument", 400, "the argument at `path` is not allowed"),
        (Self::ForbiddenOrigin, "forbidden_origin", 403, "the request's Origin or Host is not allowed"),
        (Self::NotFound, "not_found", 404, "there is no such route or tool"),
        (Self::MethodNotAllowed, "method_not_allowed", 405, "the route takes another method"),
        (
            Self::RequestTooLarge,
            "request_too_large",
            413,
            "the body, a file or the work on them is over a size limit",
        ),
        (Self::ResultTooLarge, "result_too_large", 422, "the result is over the size limit"),
        (Self::TimeLimit, "time_limit", 422, "the call ran out of time"),
        (Self::InternalError, "internal_error", 500, "a bug in the function"),
        (Self::StorageError, "storage_error", 502, "the store that holds a mesh failed or stalled"),
        (Self::Busy, "busy", 503, "a local server is running all the calls that it may"),
    ];

    pub(super) fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub(super) fn status(self) -> StatusCode {
        StatusCode::from_u16(Self::TABLE[self as usize].2).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }
}

/// What ends a host.
pub(super) type Fatal = Box<dyn std::error::Error + Send + Sync>;

/// A refusal. It is boxed so that the readers' results stay small.
#[derive(Debug)]
pub struct Failure(Box<Details>);

#[derive(Debug)]
struct Details {
    code: Code,
    message: String,
    path: String,
}

impl Failure {
    #[cold]
    pub(super) fn new(code: Code, message: impl Display) -> Self {
        Self(Box::new(Details { code, message: message.to_string(), path: String::new() }))
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(Code::InvalidArgument, message)
    }

    pub fn missing(advice: &str) -> Self {
        Self::invalid(format_args!("{MISSING_KEY}; {advice}"))
    }

    pub(super) fn request_too_large(limit: usize) -> Self {
        let advice = "send a smaller mesh, fewer rays or shorter numbers (the setting is MAX_REQUEST_BYTES)";
        Self::new(
            Code::RequestTooLarge,
            format_args!("the request is over the limit of {limit} bytes; {advice}"),
        )
    }

    pub(super) fn result_too_large() -> Self {
        let message = "the result is over the size limit (the setting is MAX_RESULT_BYTES, and a load balancer takes only 1 MB). \
            Ask for less: set \
            significant_digits, send fewer rays, points or faces, narrow t_min and t_max, or use the mode nearest or \
            any of a casting tool. MCP carries a result twice, so /call has room for more";
        Self::new(Code::ResultTooLarge, message)
    }

    pub(super) fn too_long_to_read(most: usize) -> Self {
        let message = format_args!(
            "the result is over {most} characters, which is too much to read. Ask for less: lower max_listed or \
             significant_digits, send fewer rays or points, name hit_fields, or set within or detail"
        );
        Self::new(Code::ResultTooLarge, message)
    }

    pub(super) fn time_limit() -> Self {
        let message = "the call stopped at its time limit (the setting is TIME_LIMIT_MS); split the work into \
            smaller calls, or round long numbers";
        Self::new(Code::TimeLimit, message)
    }

    /// Turns a panic into a refusal, so that the process goes on serving.
    pub fn catching_panics<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            Err(Self::new(
                Code::InternalError,
                "this call met a bug in the function; please report it with the request",
            ))
        })
    }

    pub(super) fn code(&self) -> Code {
        self.0.code
    }

    /// Puts a key, or an index in brackets, before the path of a bad argument.
    #[cold]
    pub fn within(mut self, step: impl Display) -> Self {
        if self.code() == Code::InvalidArgument {
            self.0.path = path_to(&step.to_string(), &self.0.path);
        }
        self
    }

    pub(super) fn after(mut self, words: impl Display) -> Self {
        self.0.message = format!("{words}{}", self.0.message);
        self
    }

    pub(super) fn is_about_missing_key(&self) -> bool {
        self.0.message.starts_with(MISSING_KEY)
    }

    pub fn to_json(&self) -> String {
        let mut error = json!({"code": self.code().name(), "message": self.to_string()});
        if !self.0.path.is_empty() {
            error["path"] = self.0.path.as_str().into();
        }
        json!({ "error": error }).to_string()
    }
}

/// Two paths among the arguments, one after the other.
pub(super) fn path_to(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() || inner.starts_with('[') { "" } else { "." };
    format!("{outer}{dot}{inner}")
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Details { path, message, .. } if path.is_empty() => f.write_str(message),
            Details { path, message, .. } => write!(f, "{path}: {message}"),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::TimeLimit | ErrorKind::Cancelled => Self::time_limit(),
            ErrorKind::TooLarge => Self::new(Code::RequestTooLarge, error),
            _ => Self::invalid(error.fault().map_or_else(|| error.to_string(), advice)).within(error.field()),
        }
    }
}

/// The fault, and the arguments that deal with it.
fn advice(fault: &Fault) -> String {
    match fault {
        Fault::Open { closing_weld: Some(tolerance), .. } => format!(
            "{fault}. The gaps are tiny, like an exporter's rounding: add \"weld_tolerance\": \"{}\" to the \
             mesh to close them, or \"repair\": true",
            spelt_power(tolerance)
        ),
        Fault::Open { .. } => format!(
            "{fault}. Add \"repair\": true to the mesh to close its holes and T-junctions; inspect_mesh lists them"
        ),
        Fault::Miswound { .. } => {
            format!("{fault}. Add \"repair\": true to the mesh to turn the faces that disagree")
        }
        Fault::FlippedBody { .. } => {
            format!("{fault}. Leave out \"union\": false to count it as material, or reverse its faces")
        }
    }
}

/// Says which argument an error of the library is about.
pub trait Within<T> {
    fn within(self, step: impl Display) -> Result<T, Failure>;
}

impl<T, E: Into<Failure>> Within<T> for Result<T, E> {
    fn within(self, step: impl Display) -> Result<T, Failure> {
        self.map_err(|error| error.into().within(step))
    }
}
