//! The ways in which a function runs, and the command line that chooses one.

mod connection;
pub(super) mod embedded;
mod http_event;
mod lambda;

mod server;
pub(super) mod snapshot;
mod stdio;

use std::env::VarError;
use std::ffi::OsString;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::command::line::{Command, CommandLine};
use super::failure::Fatal;
use super::protocol::log;
use super::source::{Store, tidy_up_on};
use super::tool::app::App;
use super::tool::settings::Settings;
use super::{Function, command};

/// glibc hands freed blocks back to the kernel unless it has seen a larger one freed, and then each request faults
/// its memory in afresh. This block is never touched, so it costs nothing.
fn keep_freed_memory() {
    const JUST_UNDER_GLIBCS_CAP: usize = 31 << 20;
    drop(std::hint::black_box(Vec::<u8>::with_capacity(JUST_UNDER_GLIBCS_CAP)));
}

impl Function {
    /// All of a binary's `main`. It takes the command line with the program's name, and gives the exit status.
    pub fn run(self, words: Vec<OsString>) -> u8 {
        log::log_panics_by_place();
        keep_freed_memory();
        let status = self.run_host(words).unwrap_or_else(|error| {
            log::write_line(&format_args!("{}: {error}", self.name));
            1
        });
        log::flush();
        status
    }

    fn run_host(self, words: Vec<OsString>) -> Result<u8, Fatal> {
        let is_lambda =
            !self.is_local && std::env::var_os("AWS_LAMBDA_RUNTIME_API").is_some() && words.len() <= 1;
        let CommandLine { command, files, defaults } =
            if is_lambda { CommandLine::default() } else { CommandLine::read(&self, words) };
        // A person can stop a command, so it has only the limits that are set.
        let is_for_person = matches!(command, Some(Command::Tool(_)));
        let settings = Settings::read(|name| match std::env::var(name) {
            Err(VarError::NotPresent)
                if is_for_person && matches!(name, "TIME_LIMIT_MS" | "MAX_RESULT_BYTES") =>
            {
                Ok(u32::MAX.to_string())
            }
            value => value,
        })?;
        let store = Store::new(&settings.files, files)?;
        let function = Self { defaults: defaults.or(settings.defaults).unwrap_or(self.defaults), ..self };
        let app = Box::leak(Box::new(App { function, settings, store }));
        if app.store.output.may_write() {
            // A server finishes its calls on SIGTERM.
            let is_server = matches!(command, None | Some(Command::Serve { .. }));
            tidy_up_on(if is_server { &[SIGINT] } else { &[SIGINT, SIGTERM] })?;
        }
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
        match command {
            None => runtime()?.block_on(lambda::run(app))?,
            Some(Command::Serve { listen }) => runtime()?.block_on(server::run(app, listen))?,
            Some(Command::Stdio) => stdio::run(app)?,
            Some(Command::Call(options)) => return command::call(app, options),
            Some(Command::Tool(options)) => return command::run_tool(app, options),
        }
        Ok(0)
    }
}
