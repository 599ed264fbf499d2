//! The commands that run one tool, from files to stdout.

mod edits;
pub(super) mod line;
mod report;
mod report_units;

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use self::edits::Edit;
use self::line::{CallOptions, EditOptions, ToolOptions};
use super::failure::Fatal;
use super::protocol::log;
use super::protocol::log::Record;
use super::reading::utf8;
use super::source::unwritable;
use super::tool::app::App;
use super::{Entry, Failure, Within};
use crate::Context;
use crate::mesh_file::encoding::{legible_path, without_byte_order_mark};

/// One tool, with what the command line adds to its arguments.
struct Invocation<'a> {
    app: &'a App,
    tool: &'a Entry,
    edits: Vec<Edit>,
    product: Option<Product>,
}

/// A file that the result holds, and that `--out` takes from it.
enum Product {
    Picture(String),
    ToStdout,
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
    invocation.finish(
        result
            .map(|json| shown(json, &io::stdout()))
            .map_err(|failure| shown(failure.to_json(), &io::stderr())),
    )
}

/// A tool as a command of its own, which logs nothing and writes for a person at a terminal.
pub(super) fn run_tool(app: &App, options: ToolOptions) -> Result<u8, Fatal> {
    let tool = app.function.tool(&options.tool)?;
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
    let result =
        result.map(|json| if is_for_person { report::for_person(&json) } else { shown(json, &io::stdout()) });
    invocation.finish(result.map_err(|failure| match !options.json && io::stderr().is_terminal() {
        true => report::refusal(&failure),
        false => failure.to_json(),
    }))
}

/// A reader that has had enough is no failure.
fn print(bytes: &[u8]) -> io::Result<()> {
    let written = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

impl<'a> Invocation<'a> {
    fn new(app: &'a App, tool: &'a Entry, meshes: &[PathBuf], options: EditOptions) -> Result<Self, String> {
        let out = options.out.map(|file| legible_path(&file).into_owned());
        if out.is_some() && !tool.writes_files && !tool.draws {
            return Err(format!("{} writes no file; leave out --out, or redirect its output", tool.name));
        }
        let (path, product) = match out {
            None => (None, None),
            Some(file) if file == "-" && io::stdout().is_terminal() => {
                return Err(
                    "--out - writes the file to stdout, which is a terminal; redirect it, or name a file"
                        .into(),
                );
            }
            Some(file) if file == "-" => (None, Some(Product::ToStdout)),
            Some(file) if tool.writes_files => (Some(Edit::path(&file)), None),
            Some(file) if Path::new(&file).extension().is_some_and(|it| !it.eq_ignore_ascii_case("png")) => {
                return Err(format!("{} draws only PNG; end the name after --out with .png", tool.name));
            }
            Some(file) => (None, Some(Product::Picture(file))),
        };
        let edits =
            [mesh_edits(app, tool, meshes, &options.set)?, Vec::from_iter(path), options.set].concat();
        Ok(Self { app, tool, edits, product })
    }

    /// Prints the outcome, and gives the exit status.
    fn finish(&self, text: Result<String, String>) -> Result<u8, Fatal> {
        match (text, &self.product) {
            (Ok(result), Some(Product::ToStdout)) => log::write_line(&result),
            (Ok(result), _) => print(format!("{result}\n").as_bytes())?,
            (Err(refusal), _) => {
                log::write_line(&refusal);
                return Ok(1);
            }
        }
        Ok(0)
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
            let call = || self.tool.call(&body, self.app.limits(None));
            let file = match &self.product {
                None => return call(),
                Some(Product::ToStdout) => None,
                Some(Product::Picture(file)) => {
                    Some((file, self.app.store.output.target(file).within("--out")?))
                }
            };
            let mut result: serde_json::Map<_, _> = serde_json::from_str(&call()?).unwrap_or_default();
            let contents = ["png_base64", "base64"].into_iter().find_map(|key| result.shift_remove(key));
            let contents = contents.and_then(|text| BASE64_STANDARD.decode(text.as_str()?).ok());
            let contents = contents
                .ok_or_else(|| Failure::invalid("path names a file too; keep one").within("--out"))?;
            let written = match file {
                Some((name, target)) => {
                    result.insert("path".into(), name.as_str().into());
                    target.stage(&contents).and_then(|staged| staged.publish())
                }
                None => print(&contents),
            };
            written.map_err(unwritable).within("--out")?;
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
        ["meshes"] => Ok(Edit::mesh_path("meshes", Some(index), &legible_path(file))),
        _ if index < keys.len() => Ok(Edit::mesh_path(keys[index], None, &legible_path(file))),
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
