//! The page on which a function explains itself.
//!
//! Its style and scripts are inline and allowed by their hashes: a relative link would need to know whether the
//! address ends in a slash.

mod drawing;

use base64::prelude::{BASE64_STANDARD, Engine};
use lambda_http::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use lambda_http::http::{HeaderValue, Response};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub(super) use self::drawing::DRAWING;
use super::app::App;
use super::response::set;
use super::{Defaults, Entry};
use crate::MeshFormat;

const SHELL: &str = include_str!("shell.html");
const STYLE: &str = include_str!("style.css");

/// They are joined into one script, with the function's drawing after them and `main.js` last.
const SCRIPTS: &[&str] = &[
    include_str!("dom.js"),
    include_str!("json.js"),
    include_str!("numbers.js"),
    include_str!("words.js"),
    include_str!("function.js"),
    include_str!("storage.js"),
    include_str!("files.js"),
    include_str!("calls.js"),
    include_str!("view/vector.js"),
    include_str!("view/model.js"),
    include_str!("view/scene.js"),
    include_str!("view/camera.js"),
    include_str!("view/sketch.js"),
    include_str!("view/depth_buffer.js"),
    include_str!("view/surface.js"),
    include_str!("view/overlay.js"),
    include_str!("view/viewer.js"),
    include_str!("view/aim.js"),
    include_str!("draft.js"),
    include_str!("part.js"),
    include_str!("options.js"),
    include_str!("editor.js"),
    include_str!("result.js"),
    include_str!("runner.js"),
    include_str!("connect.js"),
];

pub(super) fn response(App { function, settings, .. }: &App, is_on_lambda: bool) -> Response<String> {
    // Browsers hash what they parse, and parse CRLF, as in a Windows checkout, as LF.
    let script =
        ["\"use strict\";\n", &SCRIPTS.concat(), &function.drawings.concat(), include_str!("main.js")]
            .concat();
    let script = script.replace("\r\n", "\n");
    let style = STYLE.replace("\r\n", "\n");
    let hash = |text: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; script-src {}; style-src {}; connect-src 'self'; img-src data:; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
        hash(&script),
        hash(&style)
    );
    let [surface, elements] = MeshFormat::extensions_by_contents();
    let facts = json!({
        "name": function.name,
        "tools": function.tools.iter().map(|tool| describe(tool, function.defaults)).collect::<Value>(),
        "maxRequestBytes": settings.max_request_bytes,
        "timeLimitMs": settings.time_limit.as_secs_f64() * 1e3,
        "isOnLambda": is_on_lambda,
        "extensions": {"surface": surface, "elements": elements},
    });
    let page = SHELL
        .replace("{{name}}", function.name)
        .replace("{{summary}}", function.summary)
        .replace("{{method}}", function.method)
        .replace("{{style}}", &style)
        .replace("{{script}}", &script)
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
        "outputSchema": (tool.output_schema)(),
    })
}
