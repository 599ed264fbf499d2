//! One tool on many files: side by side on the CPUs, and printed in order.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};

use super::expectation::Expectation;
use super::rows::Rows;
use crate::error::printable;
use crate::mesh_file::encoding::legible_path;
use crate::runtime::cpus::OF_PROCESS;
use crate::runtime::lock::lock;
use crate::service::Failure;
use crate::service::tool::words::counted;

/// How far the work may run ahead of a slow file, whose row the later ones wait for.
const MOST_WAITING: usize = 1024;
const MOST_WAITING_BYTES: usize = 32 << 20;

/// What a shell reports of a command that a closed pipe has ended.
const CLOSED_PIPE: i32 = 141;

pub(super) const FAILED: u8 = 1;
pub(super) const FELL_SHORT: u8 = 3;

pub(super) struct Batch<'a> {
    pub(super) files: &'a [Box<Path>],
    pub(super) rows: Rows,
    pub(super) expectations: &'a [Expectation],
}

struct Row {
    line: String,
    has_failed: bool,
    /// Lines for stderr.
    shortfalls: String,
}

#[derive(Default)]
struct Progress {
    started: usize,
    printed: usize,
    waiting: BTreeMap<usize, Row>,
    waiting_bytes: usize,
    failed: usize,
    fell_short: usize,
}

/// A line for each expectation that a result does not meet.
pub(super) fn shortfalls(file: &str, json: &str, expectations: &[Expectation]) -> String {
    if expectations.is_empty() {
        return String::new();
    }
    let result = serde_json::from_str(json).unwrap_or_default();
    let place = if file.is_empty() { String::new() } else { format!("{file}: ") };
    expectations
        .iter()
        .filter_map(|it| it.shortfall(&result))
        .map(|it| printable(&format!("{place}{it}")) + "\n")
        .collect()
}

impl Batch<'_> {
    /// Gives the exit status.
    pub(super) fn run(&self, work: impl Fn(&Path) -> Result<String, Failure> + Sync) -> io::Result<u8> {
        let progress = Mutex::new(Progress::default());
        let has_printed = Condvar::new();
        let take_turns = || {
            loop {
                let is_ahead = |it: &mut Progress| {
                    it.waiting.len() >= MOST_WAITING || it.waiting_bytes > MOST_WAITING_BYTES
                };
                let mut state =
                    has_printed.wait_while(lock(&progress), is_ahead).unwrap_or_else(PoisonError::into_inner);
                let index = state.started;
                let Some(file) = self.files.get(index) else { return };
                state.started += 1;
                drop(state);
                let row = self.row(file, work(file));
                self.print_in_turn(&mut lock(&progress), index, row);
                has_printed.notify_all();
            }
        };
        print(&self.rows.heading());
        self.show_count(0);
        std::thread::scope(|scope| {
            let worker = || std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, take_turns);
            (1..OF_PROCESS.total().min(self.files.len())).try_for_each(|_| worker().map(drop))?;
            take_turns();
            io::Result::Ok(())
        })?;
        let Progress { failed, fell_short, .. } = *lock(&progress);
        if matches!(self.rows, Rows::Table { .. }) {
            let files = counted(self.files.len(), "file", "files");
            print(&format!(
                "\n{files}: {} passed, {fell_short} fell short, {failed} failed.\n",
                self.files.len() - failed - fell_short
            ));
        }
        Ok(if failed > 0 {
            FAILED
        } else if fell_short > 0 {
            FELL_SHORT
        } else {
            0
        })
    }

    fn row(&self, file: &Path, outcome: Result<String, Failure>) -> Row {
        let name = legible_path(file);
        Row {
            line: self.rows.line(&name, &outcome),
            has_failed: outcome.is_err(),
            shortfalls: outcome.map(|json| shortfalls(&name, &json, self.expectations)).unwrap_or_default(),
        }
    }

    fn print_in_turn(&self, state: &mut Progress, index: usize, row: Row) {
        state.waiting_bytes += row.line.len();
        state.waiting.insert(index, row);
        if io::stderr().is_terminal() {
            _ = write!(io::stderr(), "\r\x1b[K");
        }
        while let Some(row) = state.waiting.remove(&state.printed) {
            print(&row.line);
            _ = io::stderr().write_all(row.shortfalls.as_bytes());
            state.printed += 1;
            state.waiting_bytes -= row.line.len();
            state.failed += usize::from(row.has_failed);
            state.fell_short += usize::from(!row.shortfalls.is_empty());
        }
        self.show_count(state.printed + state.waiting.len());
    }

    fn show_count(&self, done: usize) {
        if done < self.files.len() && io::stderr().is_terminal() {
            _ = write!(io::stderr(), "{done} of {} files, Ctrl-C to stop", self.files.len());
        }
    }
}

/// With nowhere to print, the files that are in hand are not worth finishing.
fn print(text: &str) {
    if let Err(error) = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        if error.kind() == io::ErrorKind::BrokenPipe {
            std::process::exit(CLOSED_PIPE);
        }
        _ = writeln!(io::stderr(), "the rows cannot be written: {error}");
        std::process::exit(FAILED.into());
    }
}
