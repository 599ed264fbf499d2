//! Routes match on the end of the path, because stages and gateways put their own prefixes before it.

use crate::service::failure::{Code, Failure};
use crate::service::{Entry, Function};

#[derive(Clone, Copy)]
pub(crate) enum Route {
    Call(&'static Entry),
    Mcp,
    Page,
    OpenApi { has_last_slash: bool },
}

impl Route {
    pub(crate) fn find(function: &Function, path: &str) -> Result<Self, Failure> {
        let mut from_end = path.strip_suffix('/').unwrap_or(path).rsplit('/');
        let not_found = |message: String| Failure::new(Code::NotFound, message);
        match (from_end.next().unwrap_or_default(), from_end.next()) {
            // A client looks for OAuth under a path that ends like the endpoint, and takes 404 to mean none.
            _ if path.contains("/.well-known/") => {
                Err(not_found("this function publishes nothing under /.well-known".into()))
            }
            ("call", _) => Ok(Self::Call(&function.tools[0])),
            ("mcp", _) => Ok(Self::Mcp),
            ("openapi.json", _) => Ok(Self::OpenApi { has_last_slash: path.ends_with('/') }),
            ("", None) => Ok(Self::Page),
            (last, _) if last.strip_prefix("agent-").unwrap_or(last) == function.name => Ok(Self::Page),
            (tool, Some("call")) => function.tool(tool).map(Self::Call).map_err(not_found),
            ("drawing", _) => Ok(Self::Call(function.drawing_route)),
            _ => Err(not_found(format!(
                "there is no such route; POST to /call, /call/{{tool}} or /mcp, or GET /{} or /openapi.json",
                function.name
            ))),
        }
    }

    /// As an `Allow` header has them.
    pub(crate) fn methods(self) -> &'static str {
        match self {
            Self::Call(_) | Self::Mcp => "POST, OPTIONS",
            Self::Page | Self::OpenApi { .. } => "GET, HEAD, OPTIONS",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Call(_) => "call",
            Self::Mcp => "mcp",
            Self::Page => "page",
            Self::OpenApi { .. } => "openapi",
        }
    }
}
