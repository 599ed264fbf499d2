//! The `call` command: one tool, from files to stdout.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use super::Fatal;
use super::edits::Edit;
use crate::Context;
use crate::encoding::without_byte_order_mark;
use crate::service::app::App;
use crate::service::log::{self, Record};
use crate::service::reading::{read_document, utf8};
use crate::service::{Entry, Failure};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The tool to run [default: the main one]
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// A file to use as `mesh`, or as the next of `meshes`. It needs no root
    #[arg(long, value_name = "MESH_FILE")]
    pub(super) mesh: Vec<PathBuf>,
    /// The file that export_mesh writes. It needs no root, and must not exist
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Set one argument, like density=7.85 or mesh.translate=[0,0,5]. Decimals need no quotes here
    #[arg(long, value_name = "KEY=VALUE", value_parser = Edit::parse)]
    set: Vec<Edit>,
    /// The arguments as JSON [default: -, which is stdin]
    file: Option<PathBuf>,
}

pub(super) fn run(app: &App, options: Options) -> Result<ExitCode, Fatal> {
    let tool = options.tool.map_or(Ok(&app.function.tools[0]), |name| app.function.tool(&name))?;
    let limit = app.settings.max_request_bytes;
    if options.out.is_some() && !tool.writes_files {
        return Err(format!("{} writes no file; leave out --out, or redirect its output", tool.name).into());
    }
    let out = options.out.iter().map(|file| Edit::path(&file.to_string_lossy())).collect();
    let edits = [mesh_edits(app, tool, &options.mesh)?, out, options.set].concat();
    let is_stdin_unused =
        || !edits.is_empty() && (io::stdin().is_terminal() || is_complete(tool, &edits) && is_stdin_idle());
    let arguments = match options.file {
        Some(path) if path != Path::new("-") => File::open(&path)
            .and_then(|file| read_up_to(file, limit))
            .map_err(|error| format!("cannot read {path:?}: {error}"))?,
        None if is_stdin_unused() => Vec::new(),
        _ => read_up_to(io::stdin(), limit)?,
    };

    let mut record = Record::start(Some("call"));
    record.tool = Some(tool.name);
    let result = Failure::catching_panics(|| {
        if arguments.len() > limit {
            return Err(Failure::request_too_large(limit));
        }
        let body = if edits.is_empty() { arguments } else { edited(&arguments, &edits)?.into_bytes() };
        tool.call(&body, app.limits(None))
    });
    record.error = result.as_ref().err().map(Failure::code);
    let status = record.error.map_or(200, |code| code.status().as_u16());
    if !io::stderr().is_terminal() {
        record.finish(status);
    }
    match result {
        Ok(result) => match writeln!(io::stdout(), "{}", shown(result, &io::stdout())) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::SUCCESS),
        },
        Err(failure) => {
            log::write_line(&shown(failure.to_json(), &io::stderr()));
            Ok(ExitCode::FAILURE)
        }
    }
}

fn mesh_edits(app: &App, tool: &Entry, files: &[PathBuf]) -> Result<Vec<Edit>, String> {
    let takes_files = |tool: &Entry| tool.has_key("mesh") || tool.has_key("meshes");
    if !files.is_empty() && !takes_files(tool) {
        let others: Vec<&str> =
            app.function.tools.iter().filter(|it| takes_files(it)).map(|it| it.name).collect();
        let advice = if others.is_empty() {
            "leave out --mesh".into()
        } else {
            format!("add --tool {}", others.join(" or "))
        };
        return Err(format!("{} takes no mesh file; {advice}", tool.name));
    }
    if files.len() > 1 && tool.has_key("mesh") {
        return Err(format!("{} takes one mesh; give --mesh once", tool.name));
    }
    let edit = |(index, file): (usize, &PathBuf)| {
        Edit::mesh_path(tool.has_key("meshes").then_some(index), &file.to_string_lossy())
    };
    Ok(files.iter().enumerate().map(edit).collect())
}

fn edited(arguments: &[u8], edits: &[Edit]) -> Result<String, Failure> {
    let arguments = without_byte_order_mark(arguments);
    let text = Some(utf8(&arguments)?).filter(|text| !text.trim().is_empty()).unwrap_or("{}");
    edits.iter().try_fold(text.to_owned(), |json, edit| edit.apply(&json))
}

/// Reads one byte more than `limit`, at most.
fn read_up_to(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes).map(|_| bytes)
}

/// Whether no required key is left for stdin to bring.
fn is_complete(tool: &Entry, edits: &[Edit]) -> bool {
    let job = edited(b"", edits).and_then(|json| read_document(&json, Context::UNLIMITED, tool.prepare));
    job.err().is_none_or(|failure| !failure.is_about_missing_key())
}

/// Programs often start a command with a pipe that they never close, and it must not hang on that.
fn is_stdin_idle() -> bool {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(io::stdin().lock().fill_buf().is_ok()));
    let is_idle = receiver.recv_timeout(Duration::from_secs(1)).is_err();
    if is_idle {
        log::write_line(
            &"no arguments came on stdin within a second, so only the mesh is used, with any --set; give - to wait for them",
        );
    }
    is_idle
}

fn shown(json: String, stream: &impl IsTerminal) -> String {
    let parsed = stream.is_terminal().then(|| serde_json::from_str(&json).ok()).flatten();
    parsed.map_or(json, |value| indented(&value, "\n"))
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
