//! The commands that run one tool, from files to stdout.

mod batch;
mod edits;
mod expectation;
mod files;
mod invocation;
pub(super) mod line;
mod report;
mod report_units;
mod rows;
mod shape;

use std::io::{self, IsTerminal};
use std::path::Path;

use serde_json::Value;

use self::batch::{Batch, FELL_SHORT, shortfalls};
use self::edits::Edit;
use self::invocation::{Invocation, is_stdin_idle};
use self::line::{CallOptions, ToolOptions};
use self::report::for_terminal;
use self::rows::Rows;
use self::shape::Shape;
use super::failure::Fatal;
use super::protocol::log;
use super::protocol::log::Record;
use super::tool::app::App;
use super::{Entry, Failure};
use crate::mesh_file::encoding::legible_path;

/// `call`, which logs and prints JSON.
pub(super) fn call(app: &App, options: CallOptions) -> Result<u8, Fatal> {
    let tool = options.tool.map_or(Ok(&app.function.tools[0]), |name| app.function.tool(&name))?;
    let invocation = Invocation::new(app, tool, &options.mesh, options.edits)?;
    let is_stdin_unused = || {
        !invocation.edits.is_empty()
            && (io::stdin().is_terminal() || invocation.is_complete() && is_stdin_idle())
    };
    let arguments = invocation.read(options.file, is_stdin_unused)?;
    let mut record = Record::start(Some("call"));
    record.tool = Some(tool.name);
    let result = invocation.run(arguments);
    record.error = result.as_ref().err().map(Failure::code);
    let status = record.error.map_or(200, |code| code.status().as_u16());
    if !io::stderr().is_terminal() {
        record.finish(status);
    }
    invocation.finish(
        result
            .map(|json| shown(json, &io::stdout()))
            .map_err(|failure| shown(failure.to_json(), &io::stderr())),
    )
}

/// A tool as a command of its own, which logs nothing and writes for a person at a terminal.
pub(super) fn run_tool(app: &App, mut options: ToolOptions) -> Result<u8, Fatal> {
    let tool = app.function.tool(&options.tool)?;
    if let Err(mistake) = prepare_expectations(tool, &mut options) {
        log::write_line(&format_args!("error: {mistake}"));
        return Ok(MISUSED);
    }
    if options.has_rows {
        return run_on_each(app, tool, options);
    }
    let is_piped = options.edits.out.as_deref() == Some(Path::new("-"));
    let is_for_person =
        !options.json && if is_piped { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
    if is_for_person
        && (tool.writes_files || tool.draws)
        && options.edits.out.is_none()
        && !app.store.output.has_root()
    {
        return Err(format!(
            "{} makes a file; name it with --out, or add --json to get it as base64",
            tool.name
        )
        .into());
    }
    let invocation = Invocation::new(app, tool, &options.meshes, options.edits)?;
    let arguments =
        invocation.read(options.arguments, || io::stdin().is_terminal() || invocation.is_complete())?;
    let result = report::with_progress(tool.title, || invocation.run(arguments));
    let files: Vec<_> = options.meshes.iter().map(|file| legible_path(file)).collect();
    let unmet =
        result.as_ref().map(|json| shortfalls(&files.join(", "), json, &options.expect)).unwrap_or_default();
    let result =
        result.map(|json| if is_for_person { report::for_person(&json) } else { shown(json, &io::stdout()) });
    let status = invocation.finish(result.map_err(|failure| refusal(&failure, options.json)))?;
    unmet.lines().for_each(|line| log::write_line(&line));
    Ok(if unmet.is_empty() { status } else { FELL_SHORT })
}

/// The exit status for a mistake on the command line, as clap has it.
const MISUSED: u8 = 2;

fn refusal(failure: &Failure, is_json: bool) -> String {
    if !is_json && io::stderr().is_terminal() {
        report::refusal(failure)
    } else {
        for_terminal(failure.to_json(), &io::stderr())
    }
}

/// Checks the options that are about results, and lifts `max_listed` if an expectation is about every item.
fn prepare_expectations(tool: &Entry, options: &mut ToolOptions) -> Result<(), String> {
    if options.csv && !options.has_rows {
        return Err("--csv needs a tool that takes one mesh, and its files or folders".into());
    }
    if options.has_rows && options.edits.out.is_some() {
        return Err("--out names one file; give one mesh with it".into());
    }
    let schema = if options.expect.is_empty() { Value::Null } else { tool.output_schema() };
    let mut lifts = false;
    for expectation in &options.expect {
        lifts |= expectation.check(Shape::new(&schema))?;
    }
    if lifts && tool.has_key("max_listed") {
        options.edits.set.push(Edit::parse(&format!("max_listed={}", u32::MAX))?);
    }
    Ok(())
}

fn run_on_each(app: &App, tool: &Entry, options: ToolOptions) -> Result<u8, Fatal> {
    let files = files::listed(&options.meshes, &files::extensions(!tool.has_key("tetrahedra")))?;
    let invocation = Invocation::new(app, tool, &options.meshes[..1], options.edits)?;
    let arguments =
        invocation.read(options.arguments, || io::stdin().is_terminal() || invocation.is_complete())?;
    if let Err(failure) = invocation.check(&arguments) {
        return invocation.finish(Err(refusal(&failure, options.json)));
    }
    let rows = if options.csv {
        Rows::csv(tool)
    } else if options.json || tool.columns.is_empty() || !io::stdout().is_terminal() {
        Rows::Json
    } else {
        let longest = files.iter().map(|file| legible_path(file).chars().count()).max().unwrap_or(0);
        Rows::Table { columns: tool.columns, file_width: longest.clamp(4, 60) }
    };
    let work = |file: &Path| app.store.granting(file, || invocation.for_file(file).run(arguments.clone()));
    Ok(Batch { files: &files, rows, expectations: &options.expect }.run(work)?)
}

fn shown(json: String, stream: &impl IsTerminal) -> String {
    let parsed = stream.is_terminal().then(|| serde_json::from_str(&json).ok()).flatten();
    for_terminal(parsed.map_or(json, |value| indented(&value, "\n")), stream)
}

/// A list of plain values, like a point, stays on one line.
fn indented(value: &Value, margin: &str) -> String {
    let inner = format!("{margin}  ");
    let block = |open: char, lines: Vec<String>, close: char| {
        format!("{open}{inner}{}{margin}{close}", lines.join(&format!(",{inner}")))
    };
    match value {
        Value::Object(members) if !members.is_empty() => block(
            '{',
            members.iter().map(|(key, it)| format!("\"{key}\": {}", indented(it, &inner))).collect(),
            '}',
        ),
        Value::Array(items) if items.iter().any(|item| item.is_array() || item.is_object()) => {
            block('[', items.iter().map(|item| indented(item, &inner)).collect(), ']')
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        plain => plain.to_string(),
    }
}
