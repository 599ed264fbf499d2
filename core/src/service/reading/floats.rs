//! What a JSON float is taken to mean.

use schemars::JsonSchema;

/// What a JSON float stands for.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub(crate) enum Floats {
    Float64,
    Float32,
    Decimal,
}
