//! The ways in which a function runs, and the command line that chooses one.

mod command;
mod connection;
mod edits;
mod http_event;
mod lambda;
mod server;
mod stdio;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::app::App;
use super::settings::Settings;
use super::source::{FileFlags, Store};
use super::{Function, log};

const SETTINGS_HELP: &str = "\
Settings, from the environment:
  MAX_REQUEST_BYTES  The largest request [default: 6291456]
  MAX_RESULT_BYTES   The largest result, as Lambda counts it [default: 6291456]
  TIME_LIMIT_MS      The time for one call [default: 10000]
  ALLOWED_ORIGINS    Web origins that may call, with commas between, or *
  MESH_ROOTS         Folders and s3://bucket/prefix places that mesh.path may name, with commas between
  OUTPUT_ROOT        The folder that export_mesh may write under
  MAX_MESH_BYTES     The largest file, and what any file may unpack to [default: 536870912]
  MESH_CACHE_BYTES   The memory for prepared meshes [default: 1073741824]

With AWS_LAMBDA_RUNTIME_API set and no arguments, it runs as a Lambda function.";

#[derive(Parser)]
#[command(version)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    /// A folder or s3://bucket/prefix that mesh.path may name files under. It may be repeated
    #[arg(long, global = true, value_name = "PLACE")]
    mesh_root: Vec<String>,
    /// The folder that export_mesh may write under
    #[arg(long, global = true, value_name = "FOLDER")]
    output_root: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the page, /call and /mcp over HTTP (the default)
    Serve {
        /// The address and port to listen on [default: 127.0.0.1, on the function's own port]
        #[arg(long, value_name = "ADDR")]
        listen: Option<String>,
    },
    /// Run one tool, and print its result
    Call(command::Options),
    /// Speak MCP over stdin and stdout
    Stdio,
}

type Fatal = Box<dyn std::error::Error + Send + Sync>;

/// glibc hands freed blocks back to the kernel unless it has seen a larger one freed, and then each request faults
/// its memory in afresh. This block is never touched, so it costs nothing.
fn keep_freed_memory() {
    const JUST_UNDER_GLIBCS_CAP: usize = 31 << 20;
    drop(std::hint::black_box(Vec::<u8>::with_capacity(JUST_UNDER_GLIBCS_CAP)));
}

impl Function {
    /// All of a binary's `main`.
    pub fn run(self) -> ExitCode {
        log::log_panics_by_place();
        keep_freed_memory();
        let name = self.name;
        let status = self.run_host().unwrap_or_else(|error| {
            log::write_line(&format_args!("{name}: {error}"));
            ExitCode::FAILURE
        });
        log::flush();
        status
    }

    fn run_host(self) -> Result<ExitCode, Fatal> {
        let is_lambda =
            std::env::var_os("AWS_LAMBDA_RUNTIME_API").is_some() && std::env::args_os().len() <= 1;
        let (command, flags) = (!is_lambda).then(|| self.read_command_line()).unzip();
        let settings = Settings::read(std::env::var)?;
        let store = Store::new(&settings, flags.unwrap_or_default())?;
        let app = Box::leak(Box::new(App { function: self, settings, store }));
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
        match command {
            None => runtime()?.block_on(lambda::run(app))?,
            Some(Command::Serve { listen }) => runtime()?.block_on(server::run(app, listen))?,
            Some(Command::Stdio) => stdio::run(app)?,
            Some(Command::Call(options)) => return command::run(app, options),
        }
        Ok(ExitCode::SUCCESS)
    }

    fn read_command_line(&self) -> (Command, FileFlags) {
        let tools: String =
            self.tools.iter().map(|tool| format!("  {:<21}{}\n", tool.name, tool.title)).collect();
        let help = format!("Tools, the main one first:\n{tools}\n{SETTINGS_HELP}");
        let matches =
            CommandLine::command().name(self.name).about(self.summary).after_help(help).get_matches();
        let line = CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let mut flags =
            FileFlags { mesh_roots: line.mesh_root, output_root: line.output_root, ..FileFlags::default() };
        if let Some(Command::Call(options)) = &line.command {
            flags.meshes = options.mesh.clone();
            flags.out = options.out.clone();
        }
        (line.command.unwrap_or(Command::Serve { listen: None }), flags)
    }
}
