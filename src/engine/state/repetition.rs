//! Notices a call that keeps giving the same result.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::api::service::ToolCall;

const LIMIT: u32 = 10;

#[derive(Debug, Default)]
pub struct Repetition {
    fingerprint: u64,
    times: u32,
}

impl Repetition {
    /// True at every tenth result in a row that is the same.
    pub fn count(&mut self, call: &ToolCall, output: &str) -> bool {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::new().hash_one((&call.name, &call.arguments, output));
        let times = if fingerprint == self.fingerprint { self.times + 1 } else { 1 };
        *self = Self { fingerprint, times: times % LIMIT };
        times == LIMIT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_same_results_in_a_row_are_noticed_and_a_different_one_starts_the_count_again() {
        let call = ToolCall { name: "bash".into(), arguments: "{}".into(), call_id: String::new() };
        let mut repetition = Repetition::default();
        let outputs = (0..30).map(|at| if at == 4 { "other" } else { "same" });
        let noticed = outputs.enumerate().filter(|(_, output)| repetition.count(&call, output)).map(|(at, _)| at);
        assert_eq!(noticed.collect::<Vec<_>>(), [14, 24]);
    }
}
