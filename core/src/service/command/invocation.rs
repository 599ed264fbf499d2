//! One tool with its arguments, from the command line, a file or stdin.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::edits::Edit;
use super::line::EditOptions;
use crate::Context;
use crate::mesh_file::encoding::{legible_path, without_byte_order_mark};
use crate::service::failure::Fatal;
use crate::service::protocol::log;
use crate::service::reading::utf8;
use crate::service::source::unwritable;
use crate::service::tool::app::App;
use crate::service::{Entry, Failure, Within};

/// One tool, with what the command line adds to its arguments.
pub(super) struct Invocation<'a> {
    app: &'a App,
    tool: &'a Entry,
    pub(super) edits: Vec<Edit>,
    product: Option<Product>,
}

/// A file that the result holds, and that `--out` takes from it.
enum Product {
    Picture(String),
    ToStdout,
}

/// A reader that has had enough is no failure.
fn print(bytes: &[u8]) -> io::Result<()> {
    let written = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

impl<'a> Invocation<'a> {
    pub(super) fn new(
        app: &'a App,
        tool: &'a Entry,
        meshes: &[PathBuf],
        options: EditOptions,
    ) -> Result<Self, String> {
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
    pub(super) fn finish(&self, text: Result<String, String>) -> Result<u8, Fatal> {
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
    pub(super) fn is_complete(&self) -> bool {
        let job = edited(b"", &self.edits)
            .and_then(|json| self.tool.job(&json, Context::UNLIMITED, self.app.function.defaults));
        !self.edits.is_empty() && job.err().is_none_or(|failure| !failure.is_about_missing_key())
    }

    /// The same call for another file. It must have been made for one.
    pub(super) fn for_file(&self, file: &Path) -> Self {
        let mut edits = self.edits.clone();
        edits[0] = Edit::mesh_path("mesh", None, &legible_path(file));
        Self { edits, product: None, ..*self }
    }

    /// Fails if the arguments themselves are refused, whatever the files hold.
    pub(super) fn check(&self, arguments: &[u8]) -> Result<(), Failure> {
        self.tool
            .job(&edited(arguments, &self.edits)?, Context::UNLIMITED, self.app.function.defaults)
            .map(drop)
    }

    pub(super) fn read(
        &self,
        file: Option<PathBuf>,
        is_stdin_unused: impl FnOnce() -> bool,
    ) -> Result<Vec<u8>, Fatal> {
        let limit = self.app.settings.max_request_bytes;
        Ok(match file {
            Some(path) if path != Path::new("-") => File::open(&path)
                .and_then(|file| read_up_to(file, limit))
                .map_err(|error| format!("cannot read {path:?}: {error}"))?,
            None if is_stdin_unused() => b"{}".into(),
            _ => read_up_to(io::stdin(), limit)?,
        })
    }

    pub(super) fn run(&self, arguments: Vec<u8>) -> Result<String, Failure> {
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
pub(super) fn is_stdin_idle() -> bool {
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
