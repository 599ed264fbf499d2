//! Where the property tests get their random numbers.

use std::env::VarError;

/// The generator that a test calls `number`. The variable `TEST_SEED` gives every test other ones.
pub fn seeded(number: u64) -> fastrand::Rng {
    let seed: u64 = match std::env::var("TEST_SEED") {
        Err(VarError::NotPresent) => 0,
        text => text.ok().and_then(|text| text.parse().ok()).expect("TEST_SEED is a whole number"),
    };
    fastrand::Rng::with_seed(seed.rotate_left(32) ^ number)
}
