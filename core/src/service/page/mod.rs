//! The page on which a function explains itself.
//!
//! It is one reply: a relative link would need to know whether the address ends in a slash, and each file would cost a
//! Lambda call. So its modules are `data:` addresses in an import map. A hash allows that, and a nonce allows the imports.

mod drawing;
mod layers;

use base64::prelude::{BASE64_STANDARD, Engine};
use lambda_http::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use lambda_http::http::{HeaderValue, Response};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub use self::drawing::{DRAWING_OF_BOXES, DRAWING_OF_MESHES};
use super::tool::app::App;
use super::web::response::set;
use super::{Defaults, Entry};
use crate::MeshFormat;

const SHELL: &str = include_str!("shell.html");
const STYLE: &str = include_str!("style.css");

macro_rules! modules {
    ($($name:literal)*) => {
        &[$((concat!("page/", $name, ".js"), include_str!(concat!($name, ".js")))),*]
    };
}

/// Each by the name that imports it.
const MODULES: &[(&str, &str)] = modules! {
    "advice" "calls" "connect" "dom" "draft" "drawings" "dropping" "editor" "files" "function" "json" "main" "numbers"
    "options" "questions" "result" "runner" "saving" "shelf" "shelf_view" "storage" "tabs" "vault" "words"
    "view/aim" "view/camera" "view/depth_buffer" "view/model" "view/overlay" "view/scene" "view/sketch" "view/surface"
    "view/vector" "view/viewer"
};

fn import_map(drawings: &[&str]) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'<').add(b'?');
    let own = MODULES.iter().map(|&(name, source)| (name.to_owned(), source));
    let of_function = drawings.iter().enumerate().map(|(at, &source)| (format!("drawing/{at}"), source));
    let entry = |(name, source)| {
        let named = format!("{source}//# sourceURL={name}");
        (name, format!("data:text/javascript,{}", utf8_percent_encode(&named, ESCAPED)))
    };
    json!({"imports": own.chain(of_function).map(entry).collect::<Value>()}).to_string()
}

pub(super) fn response(app: &App, is_on_lambda: bool, is_on_loopback: bool) -> Response<String> {
    let App { function, settings, .. } = app;
    let imports = import_map(function.drawings);
    let drawings: String =
        (0..function.drawings.len()).map(|at| format!("import \"drawing/{at}\"; ")).collect();
    // Browsers hash what they parse, and parse CRLF, as in a Windows checkout, as LF.
    let style = STYLE.replace("\r\n", "\n");
    let hash = |text: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
    let mut nonce = [0; 18];
    getrandom::getrandom(&mut nonce).expect("the system has random bytes");
    let nonce = BASE64_STANDARD.encode(nonce);
    let policy = format!(
        "default-src 'none'; script-src {} 'nonce-{nonce}'; style-src {}; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
        hash(&imports),
        hash(&style)
    );
    let [surface, elements] = MeshFormat::extensions_by_contents();
    let facts = json!({
        "name": function.name,
        "tools": function.tools.iter().map(|tool| describe(tool, function.defaults)).collect::<Value>(),
        "maxRequestBytes": settings.max_request_bytes.saturating_add(if is_on_loopback { app.room_for_dropped_files() } else { 0 }),
        "timeLimitMs": settings.time_limit.as_secs_f64() * 1e3,
        "isOnLambda": is_on_lambda,
    "isReadable": function.defaults.is_readable,
        "extensions": {"surface": surface, "elements": elements},
    });
    let page = SHELL
        .replace("{{name}}", function.name)
        .replace("{{summary}}", function.summary)
        .replace("{{method}}", function.method)
        .replace("{{style}}", &style)
        .replace("{{nonce}}", &nonce)
        .replace("{{drawings}}", &drawings)
        .replace("{{imports}}", &imports)
        .replace("{{function}}", &facts.to_string().replace('<', "\\u003c"));

    let mut response = Response::new(page);
    set(&mut response, CONTENT_TYPE, "text/html; charset=utf-8");
    set(&mut response, REFERRER_POLICY, "same-origin");
    let policy = HeaderValue::try_from(policy).unwrap_or(HeaderValue::from_static("default-src 'none'"));
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, policy);
    response
}

fn describe(tool: &Entry, defaults: Defaults) -> Value {
    json!({
        "name": tool.name,
        "title": tool.title,
        "description": tool.description(defaults),
        "examples": tool.examples,
        "inputSchema": tool.input_schema(defaults),
        "outputSchema": tool.output_schema(),
    })
}
