//! MCP over stdin and stdout, one message to a line.

use std::io::{self, BufRead, Read, Write};

use crate::service::app::App;
use crate::service::log::Record;
use crate::service::{Failure, mcp};

pub(super) fn run(app @ App { function, settings, .. }: &App) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let limit = settings.max_request_bytes;
    loop {
        let mut line = Vec::new();
        if input.by_ref().take((limit as u64).saturating_add(2)).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let is_whole = line.ends_with(b"\n") || line.len() <= limit;
        if !is_whole {
            input.skip_until(b'\n')?;
        }
        let message = line.trim_ascii_end();
        if message.is_empty() {
            continue;
        }
        let mut record = Record::start(Some("mcp"));
        let answer = if is_whole && message.len() <= limit {
            Failure::catching_panics(|| {
                Ok(mcp::answer(function, message, None, app.limits(None), &mut record))
            })
        } else {
            Err(Failure::request_too_large(limit))
        };
        let (status, reply) = answer.unwrap_or_else(|failure| {
            record.error = Some(failure.code());
            (failure.code().status(), mcp::refusal(&failure))
        });
        record.finish(status.as_u16());
        if !reply.is_empty() {
            writeln!(output, "{reply}")?;
            output.flush()?;
        }
    }
}
