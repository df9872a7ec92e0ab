//! Which runs are made, and how a failed one is named.

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::World;
use super::coverage::Coverage;

const RUNS: u64 = 3000;
const FAILURES_SHOWN: usize = 10;

/// Makes one in `share` of the runs. Returns what they reached, unless one run is replayed.
pub fn run_each(share: u64, run: fn(&mut World)) -> Option<Coverage> {
    let number = |name| env::var(name).ok().map(|value| value.parse::<u64>().expect("a number"));
    if let Some(seed) = number("SIMULATOR_SEED") {
        run(&mut World::new(seed, true));
        return None;
    }
    let (mut coverage, mut failed) = (Coverage::default(), Vec::new());
    let runs = number("SIMULATOR_RUNS").unwrap_or(RUNS) / share;
    for seed in 0..runs {
        let mut world = World::new(seed, false);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| run(&mut world))) {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            failed.push(format!("SIMULATOR_SEED={seed}: {}", text.unwrap_or_default()));
        }
        coverage.add(world.coverage);
        if failed.len() == FAILURES_SHOWN {
            break;
        }
    }
    assert!(failed.is_empty(), "replay one of these:\n{}", failed.join("\n"));
    Some(coverage)
}
