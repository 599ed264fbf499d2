//! The `call` command: one tool, from files to stdout.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Fatal;
use crate::encoding::without_byte_order_mark;
use crate::service::http::App;
use crate::service::log::{self, Record};
use crate::service::reading::{read_document, utf8};
use crate::service::{Entry, Failure};
use crate::{Deadline, MeshFormat};

pub(super) fn run(
    app: &App,
    tool: Option<&str>,
    mesh: Option<&Path>,
    file: Option<&Path>,
) -> Result<ExitCode, Fatal> {
    let tool = tool.map_or(Ok(&app.function.tools[0]), |name| app.function.tool(name))?;
    let limit = app.settings.max_request_bytes;
    let mesh = mesh.map(|path| MeshFile::read(app, tool, path)).transpose()?;
    let is_stdin_unused =
        || file.is_none() && mesh.is_some() && (io::stdin().is_terminal() || is_stdin_idle(tool));
    let arguments = match file.filter(|&path| path != "-") {
        Some(path) => read_file(path, limit)?,
        None if is_stdin_unused() => Vec::new(),
        None => read_up_to(io::stdin(), limit)?,
    };

    let mut record = Record::start(Some("call"));
    record.tool = Some(tool.name);
    let result = Failure::catching_panics(|| {
        if arguments.len() + mesh.as_ref().map_or(0, |mesh| mesh.bytes.len()) > limit {
            return Err(Failure::request_too_large(limit));
        }
        let body = match mesh {
            Some(mesh) => mesh.add_to(&arguments)?.into_bytes(),
            None => arguments,
        };
        tool.call(&body, app.settings.limits(None))
    });
    record.error = result.as_ref().err().map(Failure::code);
    let status = record.error.map_or(200, |code| code.status().as_u16());
    record.finish(status);
    match result {
        Ok(result) => match writeln!(io::stdout(), "{result}") {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::SUCCESS),
        },
        Err(failure) => {
            log::write_line(&failure.to_json());
            Ok(ExitCode::FAILURE)
        }
    }
}

/// Reads one byte more than `limit`, at most.
fn read_up_to(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes).map(|_| bytes)
}

fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    File::open(path)
        .and_then(|file| read_up_to(file, limit))
        .map_err(|error| format!("cannot read {path:?}: {error}"))
}

/// Whether the tool needs nothing but its mesh, and stdin stays silent. Programs often start a command with a
/// pipe that they never close, and it must not hang on that.
fn is_stdin_idle(tool: &Entry) -> bool {
    if (tool.input_schema)()["required"] != serde_json::json!(["mesh"]) {
        return false;
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(io::stdin().lock().fill_buf().is_ok()));
    let is_idle = receiver.recv_timeout(Duration::from_secs(1)).is_err();
    if is_idle {
        log::write_line(
            &"no arguments came on stdin within a second, so only the mesh is used; give - to wait for them",
        );
    }
    is_idle
}

struct MeshFile {
    format: String,
    bytes: Vec<u8>,
}

impl MeshFile {
    fn read(app: &App, tool: &Entry, path: &Path) -> Result<Self, String> {
        if !tool.takes_mesh() {
            let others: Vec<&str> =
                app.function.tools.iter().filter(|it| it.takes_mesh()).map(|it| it.name).collect();
            let advice = if others.is_empty() {
                "leave out --mesh".into()
            } else {
                format!("add --tool {}", others.join(" or "))
            };
            return Err(format!("{} takes no mesh file; {advice}", tool.name));
        }
        let format = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        format
            .parse::<MeshFormat>()
            .map_err(|error| format!("the extension of {path:?} names its format: {error}"))?;
        Ok(Self { format, bytes: read_file(path, app.settings.max_request_bytes)? })
    }

    /// The arguments with this file in their `mesh`, which may already hold a `weld_tolerance`.
    fn add_to(self, arguments: &[u8]) -> Result<String, Failure> {
        let arguments = without_byte_order_mark(arguments);
        let text = Some(utf8(&arguments)?).filter(|text| !text.trim().is_empty()).unwrap_or("{}");
        // Where the object to add to opens, and whether it is the mesh itself.
        let mut opening = (text.find('{').unwrap_or(0), false);
        read_document(text, Deadline::NEVER, |reader| {
            reader.object(|reader, key| {
                if key == "mesh" && reader.peek() == Some(b'{') {
                    opening = (reader.offset(), true);
                }
                reader.skip().map(drop)
            })
        })?;
        let (before, after) = text.split_at(opening.0 + 1);
        let members =
            format!(r#""format":"{}","base64":"{}""#, self.format, BASE64_STANDARD.encode(self.bytes));
        let added = if opening.1 { members } else { format!(r#""mesh":{{{members}}}"#) };
        let comma = if after.trim_start().starts_with('}') { "" } else { "," };
        Ok([before, &added, comma, after].concat())
    }
}
