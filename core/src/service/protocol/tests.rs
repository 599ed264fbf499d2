//! What cannot be provoked through the binaries.

use std::env::VarError;

use lambda_http::http::{HeaderMap, Method};

use super::http::{Endpoint, Head, Step};
use crate::arguments;
use crate::service::failure::Code;
use crate::service::source::Store;
use crate::service::tool::app::App;
use crate::service::tool::settings::Settings;
use crate::service::{Call, Entry, Example, Failure, Function, Tool};

struct Fragile;

arguments!(
    pub struct Arguments {
        breaks: bool,
    }
);

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Output {}

impl Tool for Fragile {
    const NAME: &str = "fragile";
    const TITLE: &str = "";
    const DESCRIPTION: &str = "";
    const EXAMPLES: &[Example] = &[];

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, _: &Call) -> Result<Output, Failure> {
        assert!(!arguments.breaks, "a secret");
        Ok(Output {})
    }
}

#[test]
fn a_panic_becomes_a_500_and_the_next_request_is_served() {
    const TOOLS: &[Entry] = &[Entry::of::<Fragile>()];
    let function = Function {
        name: "f",
        summary: "",
        guide: "",
        method: "",
        default_port: 0,
        tools: TOOLS,
        drawings: &[],
        drawing_route: &crate::service::DRAWING_OF_BOXES,
        defaults: crate::service::Defaults::EXACT,
        is_local: false,
    };
    let settings = Settings::read(|_| Err(VarError::NotPresent)).unwrap();
    let app = App { function, store: Store::new(&settings.files, Default::default()).unwrap(), settings };
    let post = |path: &str, body: &str| {
        let head = Head {
            method: Method::POST,
            path: path.into(),
            headers: HeaderMap::new(),
            endpoint: Endpoint::Network,
        };
        let Step::NeedsBody(exchange) = app.receive(head) else { panic!("{path} takes a body") };
        exchange.answer(body.as_bytes(), app.limits(None))
    };
    let over_mcp = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"fragile","arguments":{"breaks":true}}}"#;
    for response in [post("/call", r#"{"breaks":true}"#), post("/mcp", over_mcp)] {
        assert_eq!(response.status(), 500);
        assert!(response.body().contains("internal_error") && !response.body().contains("secret"));
    }
    assert_eq!(post("/call", r#"{"breaks":false}"#).body(), "{}");
}

#[test]
fn the_table_of_codes_is_in_their_order() {
    assert!(Code::TABLE.iter().enumerate().all(|(place, row)| row.0 as usize == place));
}
