//! The settings, read from the environment once, at start-up.

use std::env::VarError;
use std::time::Duration;

use clap::ValueEnum;

use super::origin::AllowedOrigins;
use super::size::LAMBDA_PAYLOAD;
use super::{Defaults, memory};
use crate::error::excerpt;
use crate::mesh_file::ReadLimits;

pub(super) struct Settings {
    pub(super) defaults: Option<Defaults>,
    pub(super) max_request_bytes: usize,
    pub(super) max_result_bytes: usize,
    pub(super) time_limit: Duration,
    pub(super) allowed_origins: AllowedOrigins,
    pub(super) mesh_roots: String,
    pub(super) output_root: String,
    pub(super) mesh_limits: ReadLimits,
    pub(super) mesh_cache_bytes: usize,
}

impl Settings {
    /// An empty variable counts as unset. The error names the one at fault.
    pub(super) fn read(variable: impl Fn(&'static str) -> Result<String, VarError>) -> Result<Self, String> {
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
        let defaults =
            match text("DEFAULTS")?.trim() {
                "" => None,
                name => Some(Defaults::from_str(name, false).map_err(|_| {
                    format!("DEFAULTS must be exact or readable, but is \"{}\"", excerpt(name))
                })?),
            };
        Ok(Self {
            defaults,
            max_request_bytes: at_least(1, "MAX_REQUEST_BYTES", LAMBDA_PAYLOAD)?,
            max_result_bytes: at_least(1, "MAX_RESULT_BYTES", LAMBDA_PAYLOAD)?,
            time_limit: Duration::from_millis(at_least(1, "TIME_LIMIT_MS", 10_000)? as u64),
            allowed_origins: text("ALLOWED_ORIGINS")?.parse()?,
            mesh_roots: text("MESH_ROOTS")?,
            output_root: text("OUTPUT_ROOT")?,
            mesh_limits: ReadLimits {
                bytes: at_least(1, "MAX_MESH_BYTES", ReadLimits::DEFAULT.bytes.min(memory / for_a_file))?,
                triangles: ReadLimits::DEFAULT.triangles.min(memory / 640),
            },
            mesh_cache_bytes: at_least(0, "MESH_CACHE_BYTES", (1 << 30).min(memory / 4))?,
        })
    }
}
