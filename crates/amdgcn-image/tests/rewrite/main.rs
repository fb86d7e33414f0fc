//! Property tests of the rewrites.
//!
//! [`program`] is a tiny IR that hosts them, and [`meaning`] says what its operations compute, without any of
//! the rewrites' code. Runs are seeded: `PROPTEST_RNG_SEED` picks other cases, and `PROPTEST_CASES` more.

mod examples;
mod meaning;
mod narrowing;
mod others;
mod program;
mod strategies;

use proptest::test_runner::{Config, RngSeed};

fn config() -> Config {
    let given = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") { given.cases } else { 2000 },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { given.rng_seed } else { RngSeed::Fixed(0) },
        failure_persistence: None,
        ..given
    }
}
