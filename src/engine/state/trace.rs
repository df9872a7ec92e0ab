//! A task's latest inputs and transitions, for a bug report. It takes only our own words, so it can leak nothing.

use std::collections::VecDeque;

use crate::api::Millis;
use crate::api::outcome::{TraceEntry, TraceKind};

const LENGTH: usize = 200;

#[derive(Default)]
pub struct Trace(VecDeque<TraceEntry>);

impl Trace {
    /// `agent` is its place in the task, where the session is 0.
    pub fn note(&mut self, at: Millis, agent: usize, kind: TraceKind, name: &'static str) {
        if self.0.len() == LENGTH {
            self.0.pop_front();
        }
        self.0.push_back(TraceEntry { at, agent, kind, name });
    }

    pub fn entries(&self) -> Vec<TraceEntry> {
        self.0.iter().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_latest_entries_oldest_first() {
        let mut trace = Trace::default();
        (0..1000).for_each(|at| trace.note(at, 0, TraceKind::Event, "Idle"));
        assert!(trace.entries().iter().map(|entry| entry.at).eq(800..1000));
    }
}
