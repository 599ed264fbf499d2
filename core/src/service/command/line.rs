//! The command line, and its help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::edits::Edit;
use super::expectation::Expectation;
use crate::service::source::FileFlags;
use crate::service::{Defaults, Entry, Function};

const SETTINGS_HELP: &str = "\
Settings, from the environment:
  MAX_REQUEST_BYTES  The largest request [default: 6291456]
  MAX_RESULT_BYTES   The largest result, as Lambda counts it [default: 6291456]
  TIME_LIMIT_MS      The time for one call [default: 10000]
  DEFAULTS           exact or readable
  ALLOWED_ORIGINS    Web origins that may call, with commas between, or *
  MESH_ROOTS         Folders and s3://bucket/prefix places that mesh.path may name, with commas between
  OUTPUT_ROOT        The folder that export_mesh may write under
  MAX_MESH_BYTES     The largest file, and what any file may unpack to [default: up to 536870912]
  MESH_CACHE_BYTES   The memory for prepared meshes [default: up to 1073741824]";

const LAMBDA_HELP: &str = "With AWS_LAMBDA_RUNTIME_API set and no arguments, it runs as a Lambda function.";

const EXAMPLES_HELP: &str = "\
Examples:
  exact-geometry inspect_mesh part.stl                          Its size and faults
  exact-geometry draw_mesh part.stl --out part.png              A picture
  exact-geometry find_thin_walls part.stl --set below=0.8       Is any wall thinner than 0.8?
  exact-geometry find_holes part.step                           Its holes, as on a drawing
  exact-geometry find_overhangs part.stl --set up=best          The best way to print it
  exact-geometry measure_clearance a.stl b.stl                  Do they fit?
  exact-geometry find_thin_walls parts/ --set below=0.8 --expect 'thin == false'    A gate for a folder
  exact-geometry check_motion lid.stl box.stl --set 'slide=[0,0,-20]'
  exact-geometry compare_meshes old.stl new.stl                 What changed?
  exact-geometry measure_solid part.stl --set mesh.unit=mm --set density=1.24 --set density_unit=g/cm3
  exact-geometry export_mesh part.stl --set mesh.repair=true --set mesh.union=true --out mended.3mf
  exact-geometry stdio --mesh-root .                            Every tool, for an agent
  exact-geometry serve                                          A page to drop parts on

A tool's own --help lists its keys. As a command it has no time or result limit, unless one is set.";

#[derive(Parser)]
#[command(version)]
struct Line {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
struct Shared {
    /// A folder or s3://bucket/prefix that mesh.path may name files under. It may be repeated
    #[arg(long, global = true, value_name = "PLACE")]
    mesh_root: Vec<String>,
    /// The folder that export_mesh may write under
    #[arg(long, global = true, value_name = "FOLDER")]
    output_root: Option<String>,
    /// exact gives fractions and refuses JSON floats; readable gives 9 digits for files and takes floats as written
    #[arg(long, global = true)]
    defaults: Option<Defaults>,
}

#[derive(Subcommand)]
pub(in crate::service) enum Command {
    /// Serve the page, /call and /mcp over HTTP (the default)
    Serve {
        /// The address and port to listen on [default: 127.0.0.1, on the function's own port]
        #[arg(long, value_name = "ADDR")]
        listen: Option<String>,
    },
    /// Run one tool, and print its result
    Call(CallOptions),
    /// Speak MCP over stdin and stdout
    Stdio,
    #[command(skip)]
    Tool(ToolOptions),
}

#[derive(Args)]
pub(in crate::service) struct CallOptions {
    /// The tool to run [default: the main one]
    #[arg(long, value_name = "NAME")]
    pub(in crate::service) tool: Option<String>,
    /// A file to use as the tool's next mesh. It needs no root
    #[arg(long, value_name = "MESH_FILE")]
    pub(in crate::service) mesh: Vec<PathBuf>,
    #[command(flatten)]
    pub(in crate::service) edits: EditOptions,
    /// The arguments as JSON [default: -, which is stdin]
    pub(in crate::service) file: Option<PathBuf>,
}

#[derive(Args)]
pub(in crate::service) struct ToolOptions {
    #[arg(skip)]
    pub(in crate::service) tool: String,
    /// The tool's meshes, in order. They need no root. A tool of one mesh takes many files and folders, and gives a row for each
    #[arg(value_name = "MESH_FILE")]
    pub(in crate::service) meshes: Vec<PathBuf>,
    #[command(flatten)]
    pub(in crate::service) edits: EditOptions,
    /// More arguments, as JSON; - is stdin, which is also read if a required key is missing
    #[arg(long, value_name = "FILE")]
    pub(in crate::service) arguments: Option<PathBuf>,
    /// Print JSON, as a pipe always gets
    #[arg(long)]
    pub(in crate::service) json: bool,
    /// Print a row of CSV for each file
    #[arg(long, conflicts_with = "json")]
    pub(in crate::service) csv: bool,
    /// Exit with 3 unless the result meets this, like 'mass <= 40' or 'pairs[*].relation != overlapping'. It may be repeated
    #[arg(long, value_name = "PATH OP VALUE", value_parser = Expectation::parse)]
    pub(in crate::service) expect: Vec<Expectation>,
    /// Whether each of many files gets a row.
    #[arg(skip)]
    pub(in crate::service) has_rows: bool,
}

#[derive(Args)]
pub(in crate::service) struct EditOptions {
    /// Set one argument, like density=7.85 or mesh.translate=[0,0,5]. Decimals need no quotes here
    #[arg(long, value_name = "KEY=VALUE", value_parser = Edit::parse)]
    pub(in crate::service) set: Vec<Edit>,
    /// The file that export_mesh or draw_mesh writes. It needs no root, and must not exist; - is stdout
    #[arg(long, value_name = "FILE")]
    pub(in crate::service) out: Option<PathBuf>,
}

/// With no command, it runs on Lambda.
#[derive(Default)]
pub(in crate::service) struct CommandLine {
    pub(in crate::service) command: Option<Command>,
    pub(in crate::service) files: FileFlags,
    pub(in crate::service) defaults: Option<Defaults>,
}

impl CommandLine {
    /// It exits after any help, or a mistake.
    pub(in crate::service) fn read(function: &Function, words: Vec<OsString>) -> Self {
        let parser = Line::command().name(function.name).bin_name(function.name).about(function.summary);
        let parser = if function.is_local {
            // Only the tool that is named needs its schema built.
            let command =
                |tool: &Entry| tool_command(tool, function, words.iter().any(|word| word == tool.name));
            parser
                .subcommands(function.tools.iter().map(command))
                .after_help(format!("{EXAMPLES_HELP}\n\n{SETTINGS_HELP}"))
        } else {
            let tools: String =
                function.tools.iter().map(|tool| format!("  {:<21}{}\n", tool.name, tool.title)).collect();
            parser
                .after_help(format!("Tools, the main one first:\n{tools}\n{SETTINGS_HELP}\n\n{LAMBDA_HELP}"))
        };
        let matches = parser.get_matches_from(words);
        let command = match matches.subcommand() {
            None => Ok(Command::Serve { listen: None }),
            Some((name, own)) if function.tool(name).is_ok() => {
                ToolOptions::from_arg_matches(own).map(|it| {
                    let takes_one = function.tool(name).is_ok_and(|tool| tool.mesh_keys() == ["mesh"]);
                    let has_rows = takes_one
                        && (it.meshes.len() > 1 || it.meshes.iter().any(|file| it.csv || file.is_dir()));
                    Command::Tool(ToolOptions { tool: name.into(), has_rows, ..it })
                })
            }
            Some(_) => Command::from_arg_matches(&matches),
        };
        let command = command.unwrap_or_else(|error| error.exit());
        let Shared { mesh_root, output_root, defaults } =
            Shared::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let mut files = FileFlags { mesh_roots: mesh_root, output_root, ..FileFlags::default() };
        match &command {
            // A folder that is named is a root, so a file in it may name others there.
            Command::Tool(ToolOptions { meshes, has_rows: true, .. }) => {
                files.mesh_roots.extend(
                    meshes.iter().filter(|it| it.is_dir()).filter_map(|it| Some(it.to_str()?.into())),
                );
                files.is_each_read_once = true;
            }
            Command::Call(CallOptions { mesh: meshes, edits, .. })
            | Command::Tool(ToolOptions { meshes, edits, .. }) => {
                (files.meshes, files.out) = (meshes.clone(), edits.out.clone());
            }
            _ => {}
        }
        Self { command: Some(command), files, defaults }
    }
}

fn tool_command(tool: &Entry, function: &Function, is_named: bool) -> clap::Command {
    let command = ToolOptions::augment_args(clap::Command::new(tool.name)).about(tool.title);
    let command = command
        .mut_arg("out", |out| out.hide(!tool.writes_files && !tool.draws))
        .mut_arg("meshes", |files| files.hide(tool.mesh_keys().is_empty()));
    if !is_named {
        return command;
    }
    let schema = tool.input_schema(function.defaults);
    let lines = |object: &serde_json::Value, prefix: &str| -> String {
        let keys = object["properties"].as_object().into_iter().flatten();
        keys.map(|(key, it)| {
            format!("  {:<22}{}\n", format!("{prefix}{key}"), it["description"].as_str().unwrap_or_default())
        })
        .collect()
    };
    let of_mesh =
        tool.mesh_keys().first().map_or_else(String::new, |&key| match &schema["properties"][key] {
            list if list["items"].is_object() => lines(&list["items"], &format!("{key}[0].")),
            mesh => lines(mesh, &format!("{key}.")),
        });
    let example: String = tool.examples[0].arguments.split_whitespace().collect();
    command.after_help(format!(
        "{}\n\nKeys, for --set:\n{}{of_mesh}\nExample:\n  echo '{example}' | {} {}",
        tool.purpose,
        lines(&schema, ""),
        function.name,
        tool.name
    ))
}
