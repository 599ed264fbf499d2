//! The settings, read from the environment once, at start-up.

use std::env::VarError;
use std::time::Duration;

use super::call::Limits;
use super::origin::AllowedOrigins;
use super::size;
use crate::Deadline;
use crate::error::excerpt;

const LAMBDA_PAYLOAD: usize = 6 << 20;

pub(super) struct Settings {
    pub(super) max_request_bytes: usize,
    max_result_bytes: usize,
    time_limit: Duration,
    pub(super) allowed_origins: AllowedOrigins,
}

impl Settings {
    /// An empty variable counts as unset. The error names the one at fault.
    pub(super) fn read(variable: impl Fn(&'static str) -> Result<String, VarError>) -> Result<Self, String> {
        let text = |name| match variable(name) {
            Err(VarError::NotUnicode(_)) => Err(format!("{name} is not valid text; set it again")),
            value => Ok(value.unwrap_or_default()),
        };
        let positive = |name, default: usize| match text(name)?.trim() {
            "" => Ok(default),
            value => value.parse().ok().filter(|&number| number > 0).ok_or_else(|| {
                format!(
                    "{name} must be a whole number above 0, like {default}, but is \"{}\"",
                    excerpt(value)
                )
            }),
        };
        Ok(Self {
            max_request_bytes: positive("MAX_REQUEST_BYTES", LAMBDA_PAYLOAD)?,
            max_result_bytes: positive("MAX_RESULT_BYTES", LAMBDA_PAYLOAD)?,
            time_limit: Duration::from_millis(positive("TIME_LIMIT_MS", 10_000)? as u64),
            allowed_origins: text("ALLOWED_ORIGINS")?.parse()?,
        })
    }

    /// The limits of a call that starts now, on a host that may have less time left than the setting.
    pub(super) fn limits(&self, time_left: Option<Duration>) -> Limits {
        let time = time_left.map_or(self.time_limit, |left| left.min(self.time_limit));
        Limits { deadline: Deadline::after(time), room: self.max_result_bytes.saturating_sub(size::ENVELOPE) }
    }
}
