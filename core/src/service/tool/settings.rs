//! The settings, read from the environment once, at start-up.

use std::env::VarError;
use std::time::Duration;

use super::size::LAMBDA_PAYLOAD;
use crate::error::excerpt;
use crate::mesh_file::ReadLimits;
use crate::service::Defaults;
use crate::service::source::{FileSettings, memory};
use crate::service::web::origin::AllowedOrigins;

pub(crate) struct Settings {
    pub(crate) defaults: Option<Defaults>,
    pub(crate) max_request_bytes: usize,
    pub(crate) max_result_bytes: usize,
    pub(crate) time_limit: Duration,
    pub(crate) allowed_origins: AllowedOrigins,
    pub(crate) files: FileSettings,
}

impl Settings {
    /// An empty variable counts as unset. The error names the one at fault.
    pub(crate) fn read(variable: impl Fn(&'static str) -> Result<String, VarError>) -> Result<Self, String> {
        let text = |name| match variable(name) {
            Err(VarError::NotUnicode(_)) => Err(format!("{name} is not valid text; set it again")),
            value => Ok(value.unwrap_or_default()),
        };
        let at_least = |least: usize, name, default: usize| match text(name)?.trim() {
            "" => Ok(default),
            value => value.parse().ok().filter(|&number| number >= least).ok_or_else(|| {
                format!(
                    "{name} must be a whole number from {least}, like {default}, but is \"{}\"",
                    excerpt(value)
                )
            }),
        };
        // The defaults are shares of the memory, which leave room for a call's own work.
        let (memory, for_a_file) = match at_least(1, "AWS_LAMBDA_FUNCTION_MEMORY_SIZE", 0)? {
            0 => (memory::available(), 4),
            megabytes => (megabytes.max(128).saturating_mul(1 << 20), 8),
        };
        let defaults = match text("DEFAULTS")?.trim() {
            "" => None,
            name => Some(name.parse().map_err(|problem| format!("DEFAULTS {problem}"))?),
        };
        Ok(Self {
            defaults,
            max_request_bytes: at_least(1, "MAX_REQUEST_BYTES", LAMBDA_PAYLOAD)?,
            max_result_bytes: at_least(1, "MAX_RESULT_BYTES", LAMBDA_PAYLOAD)?,
            time_limit: Duration::from_millis(at_least(1, "TIME_LIMIT_MS", 10_000)? as u64),
            allowed_origins: text("ALLOWED_ORIGINS")?.parse()?,
            files: FileSettings {
                mesh_roots: text("MESH_ROOTS")?,
                output_root: text("OUTPUT_ROOT")?,
                limits: ReadLimits {
                    bytes: at_least(1, "MAX_MESH_BYTES", ReadLimits::DEFAULT.bytes.min(memory / for_a_file))?,
                    triangles: ReadLimits::DEFAULT.triangles.min(memory / 640),
                },
                cache_bytes: at_least(0, "MESH_CACHE_BYTES", (1 << 30).min(memory / 4))?,
            },
        })
    }
}
