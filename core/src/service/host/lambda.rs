//! Running as a Lambda function. An event is an HTTP request, or else a direct call.

use std::time::{Duration, SystemTime};

use lambda_runtime::{Context, Diagnostic, LambdaEvent, service_fn};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::http_event::{HttpEvent, HttpReply};
use crate::service::failure::{Code, Failure, Fatal};
use crate::service::protocol::log;
use crate::service::protocol::log::Record;
use crate::service::tool::app::App;

/// The time kept back from Lambda's deadline, to notice it and to send the refusal.
const MARGIN: Duration = Duration::from_millis(500);

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Http(Box<HttpReply>),
    Direct(Box<RawValue>),
}

pub(super) async fn run(app: &'static App) -> Result<(), Fatal> {
    // Without a subscriber, the runtime prints each error, and a refusal may quote an argument.
    tracing::subscriber::set_global_default(tracing::subscriber::NoSubscriber::default())?;
    lambda_runtime::run(service_fn(|event: LambdaEvent<Box<RawValue>>| async move {
        log::start_lambda_request(&event.context.request_id);
        let answer = answer(app, event);
        log::flush();
        answer.map_err(|failure| Diagnostic {
            error_type: failure.code().name().into(),
            error_message: failure.to_string(),
        })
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

/// An HTTP request always gets a reply, as an error would reach its caller as a bare 502.
fn answer(
    app: &App,
    LambdaEvent { payload, context }: LambdaEvent<Box<RawValue>>,
) -> Result<Answer, Failure> {
    if let Some(event) = HttpEvent::read(payload.get()) {
        drop(payload);
        return Ok(Answer::Http(Box::new(event.answer(app, time_for_call(&context)))));
    }
    let mut record = Record::start(Some("direct"));
    let result = Failure::catching_panics(|| call_directly(app, &payload, &context, &mut record));
    record.error = result.as_ref().err().map(Failure::code);
    let status = record.error.map_or(200, |code| code.status().as_u16());
    record.finish(status);
    result.map(Answer::Direct)
}

fn call_directly(
    app: &App,
    event: &RawValue,
    context: &Context,
    record: &mut Record,
) -> Result<Box<RawValue>, Failure> {
    #[derive(Deserialize)]
    struct Named<'a> {
        tool: String,
        #[serde(borrow)]
        arguments: Option<&'a RawValue>,
    }
    if event.get().len() > app.settings.max_request_bytes {
        return Err(Failure::request_too_large(app.settings.max_request_bytes));
    }
    let by_gateway = context.client_context.as_ref().and_then(|it| it.custom.get("bedrockAgentCoreToolName"));
    let named = Some(event.get())
        .filter(|json| json.starts_with('{'))
        .and_then(|json| serde_json::from_str::<Named>(json).ok());
    let (name, arguments) = match (by_gateway, &named) {
        (Some(name), _) => (name.rsplit("___").next(), event.get()),
        (_, Some(Named { tool, arguments })) => (Some(&**tool), arguments.map_or("{}", RawValue::get)),
        _ => (None, event.get()),
    };
    let tool = name.map_or(Ok(&app.function.tools[0]), |name| app.function.tool(name));
    let tool = tool.map_err(|problem| Failure::new(Code::NotFound, problem))?;
    record.tool = Some(tool.name);
    let result = tool.call(arguments.as_bytes(), app.limits(Some(time_for_call(context))))?;
    Ok(RawValue::from_string(result).expect("a result is JSON"))
}
