//! The commands that run one tool, from files to stdout.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::arguments::{CallOptions, EditOptions, ToolOptions};
use super::edits::Edit;
use super::{Fatal, report};
use crate::Context;
use crate::encoding::without_byte_order_mark;
use crate::service::app::App;
use crate::service::log::{self, Record};
use crate::service::reading::utf8;
use crate::service::{Entry, Failure, Within};

/// One tool, with what the command line adds to its arguments.
struct Invocation<'a> {
    app: &'a App,
    tool: &'a Entry,
    edits: Vec<Edit>,
    picture_file: Option<String>,
}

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
    finish(
        result
            .map(|json| shown(json, &io::stdout()))
            .map_err(|failure| shown(failure.to_json(), &io::stderr())),
    )
}

/// A tool as a command of its own, which logs nothing and writes for a person at a terminal.
pub(super) fn run_tool(app: &App, options: ToolOptions) -> Result<u8, Fatal> {
    let tool = app.function.tool(&options.tool)?;
    let is_for_person = !options.json && io::stdout().is_terminal();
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
    let result =
        result.map(|json| if is_for_person { report::for_person(&json) } else { shown(json, &io::stdout()) });
    finish(result.map_err(|failure| match !options.json && io::stderr().is_terminal() {
        true => report::refusal(&failure),
        false => failure.to_json(),
    }))
}

fn finish(text: Result<String, String>) -> Result<u8, Fatal> {
    match text {
        Ok(result) => match writeln!(io::stdout(), "{result}") {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(0),
        },
        Err(refusal) => {
            log::write_line(&refusal);
            Ok(1)
        }
    }
}

impl<'a> Invocation<'a> {
    fn new(app: &'a App, tool: &'a Entry, meshes: &[PathBuf], options: EditOptions) -> Result<Self, String> {
        let out = options.out.map(|file| file.to_string_lossy().into_owned());
        if out.is_some() && !tool.writes_files && !tool.draws {
            return Err(format!("{} writes no file; leave out --out, or redirect its output", tool.name));
        }
        let path = out.iter().filter(|_| tool.writes_files).map(|file| Edit::path(file)).collect();
        let edits = [mesh_edits(app, tool, meshes, &options.set)?, path, options.set].concat();
        Ok(Self { app, tool, edits, picture_file: out.filter(|_| tool.draws) })
    }

    /// Whether no required key is left for stdin to bring.
    fn is_complete(&self) -> bool {
        let job = edited(b"", &self.edits)
            .and_then(|json| self.tool.job(&json, Context::UNLIMITED, self.app.function.defaults));
        !self.edits.is_empty() && job.err().is_none_or(|failure| !failure.is_about_missing_key())
    }

    fn read(&self, file: Option<PathBuf>, is_stdin_unused: impl FnOnce() -> bool) -> Result<Vec<u8>, Fatal> {
        let limit = self.app.settings.max_request_bytes;
        Ok(match file {
            Some(path) if path != Path::new("-") => File::open(&path)
                .and_then(|file| read_up_to(file, limit))
                .map_err(|error| format!("cannot read {path:?}: {error}"))?,
            None if is_stdin_unused() => b"{}".into(),
            _ => read_up_to(io::stdin(), limit)?,
        })
    }

    fn run(&self, arguments: Vec<u8>) -> Result<String, Failure> {
        let limit = self.app.settings.max_request_bytes;
        Failure::catching_panics(|| {
            if arguments.len() > limit {
                return Err(Failure::request_too_large(limit));
            }
            let body =
                if self.edits.is_empty() { arguments } else { edited(&arguments, &self.edits)?.into_bytes() };
            let Some(file) = &self.picture_file else { return self.tool.call(&body, self.app.limits(None)) };
            let target = self.app.store.output.target(file).within("--out")?;
            let mut result: serde_json::Map<_, _> =
                serde_json::from_str(&self.tool.call(&body, self.app.limits(None))?).unwrap_or_default();
            let picture = result
                .shift_remove("png_base64")
                .and_then(|text| BASE64_STANDARD.decode(text.as_str()?).ok());
            target
                .stage(&picture.expect("the tool draws"))
                .and_then(|staged| staged.publish())
                .within("--out")?;
            result.insert("path".into(), file.as_str().into());
            Ok(Value::from(result).to_string())
        })
    }
}

/// One file alone is an assembly, for a tool that takes one, unless further meshes are set.
fn mesh_edits(app: &App, tool: &Entry, files: &[PathBuf], set: &[Edit]) -> Result<Vec<Edit>, String> {
    let mut keys = tool.mesh_keys();
    if app.function.is_local
        && files.len() == 1
        && tool.has_key("assembly")
        && !set.iter().any(|edit| edit.is_within("meshes"))
    {
        keys = vec!["assembly"];
    }
    let name = tool.name;
    let edit = |(index, file): (usize, &PathBuf)| match keys[..] {
        ["meshes"] => Ok(Edit::mesh_path("meshes", Some(index), &file.to_string_lossy())),
        _ if index < keys.len() => Ok(Edit::mesh_path(keys[index], None, &file.to_string_lossy())),
        [] => {
            let others: Vec<&str> =
                app.function.tools.iter().filter(|it| !it.mesh_keys().is_empty()).map(|it| it.name).collect();
            Err(match others[..] {
                [] => format!("{name} takes no mesh file; leave out --mesh"),
                _ if app.function.is_local => {
                    format!("{name} takes no mesh file; see {} {name} --help", app.function.name)
                }
                _ => format!("{name} takes no mesh file; add --tool {}", others.join(" or ")),
            })
        }
        [_] if !app.function.is_local => Err(format!("{name} takes one mesh; give --mesh once")),
        _ => Err(format!("{name} takes only {}; name one file for each", keys.join(" and "))),
    };
    files.iter().enumerate().map(edit).collect()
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
