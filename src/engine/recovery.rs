//! What happens when a task goes wrong with nobody watching.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Io;
use super::call::CallState;
use super::task::{ROOT, Task};
use crate::api::Millis;
use crate::api::host::{Effect, Failure, Origin, Verdict};
use crate::api::intent::Strength;
use crate::api::view::{Cause, Retry};
use crate::text::model;
use crate::words;

const FIRST_WAIT: f64 = 3000.0;
const LONGEST_WAIT: f64 = 300_000.0;
/// Takes six attempts from the first wait to the longest.
const GROWTH: f64 = 2.5;
const LONGEST_RETRY_AFTER: f64 = 86_400_000.0;
const REPETITION_LIMIT: u32 = 10;
const ERROR_LIMIT: usize = 300;

#[derive(Debug, Default)]
pub struct Recovery {
    pub retry: Option<Retry>,
    /// Cut-off answers that were continued since the last prompt.
    pub continuations: u32,
    /// A fingerprint of the last call with its result, and how often in a row it came.
    repeated: (u64, u32),
}

#[derive(Debug, PartialEq)]
enum Kind {
    Passing,
    BadKey,
    NoBalance,
    Permanent,
}

impl Recovery {
    pub fn may_send(&mut self, now: Millis) -> bool {
        self.retry.as_mut().is_none_or(|retry| {
            retry.at.take_if(|at| *at <= now);
            retry.at.is_none()
        })
    }
}

impl Task {
    /// A person started it from the browser. Any other task has a caller that waits for its end.
    pub fn is_attended(&self) -> bool {
        let root = &self.agents[ROOT];
        root.prompt.as_ref().map_or(root.goal_armed || root.rearm_goal, |prompt| prompt.origin == Origin::Person)
    }

    pub fn is_retrying(&self) -> bool {
        self.agents.values().any(|agent| agent.recovery.retry.is_some())
    }

    /// A retry goes back to the request's gate, and waits there for its time or for the resume.
    pub fn request_failed(&mut self, index: usize, failure: &Failure, io: &mut Io) -> Verdict {
        let settings = &io.settings.recovery;
        let attempt = self.agents[index].recovery.retry.as_ref().map_or(0, |retry| retry.attempt) + 1;
        let error = words::clip(&failure.message, ERROR_LIMIT);
        let cause = match classify(failure) {
            _ if !settings.enabled => return Verdict::Pass,
            Kind::Permanent => return Verdict::Pass,
            // A caller is not kept waiting for longer than our own longest wait.
            Kind::Passing if failure.retry_after_ms > Some(LONGEST_WAIT) && !self.is_attended() => {
                return Verdict::Pass;
            }
            Kind::Passing if attempt <= settings.max_attempts => {
                let at = Some(io.now + wait(attempt, failure.retry_after_ms, fingerprint((self.id(index), io.now))));
                self.agents[index].recovery.retry =
                    Some(Retry { attempt, max_attempts: settings.max_attempts, at, error });
                return Verdict::Rerun;
            }
            _ if !self.is_attended() => return Verdict::Pass,
            Kind::Passing => Cause::Outage,
            Kind::BadKey => Cause::BadKey,
            Kind::NoBalance => Cause::NoBalance,
        };
        self.agents[index].recovery.retry = None;
        self.pause_for(cause, error, Strength::SafeWait, io);
        // No hold reaches into a program, where a retry would go round and round.
        if self.gates_closed(index) { Verdict::Rerun } else { Verdict::Pass }
    }

    /// Ends the waits of a subtree's retries, and says whether there was one.
    pub fn retry_now(&mut self, top: usize) -> bool {
        if self.is_paused(top) {
            return false;
        }
        let subtree = self.subtree(top);
        subtree.into_iter().filter_map(|index| self.agents[index].recovery.retry.as_mut()?.at.take()).count() > 0
    }

    pub fn continue_cut_off_answer(&mut self, index: usize, io: &mut Io) {
        let settings = &io.settings.recovery;
        let (id, agent) = self.entry(index);
        if settings.enabled && settings.continue_cut_off && agent.recovery.continuations < settings.max_continuations {
            agent.recovery.continuations += 1;
            // DSH disarms the goal when an answer is cut off.
            agent.rearm_goal |= agent.goal_armed;
            io.effects.push(Effect::Note {
                agent: id.clone(),
                text: model::cut_off(&io.settings.templates),
                wake: true,
            });
        }
    }

    pub fn watch_for_repetition(&mut self, index: usize, at: usize, io: &mut Io) {
        if !(io.settings.recovery.enabled && io.settings.recovery.pause_on_repetition && self.is_attended()) {
            return;
        }
        let (id, agent) = self.entry(index);
        let call = &agent.calls[at];
        let CallState::Finished { output } = &call.state else { return };
        let print = fingerprint((&call.tool.name, &call.tool.arguments, output));
        let (last, times) = agent.recovery.repeated;
        let times = if print == last { times + 1 } else { 1 };
        agent.recovery.repeated = (print, times % REPETITION_LIMIT);
        if times == REPETITION_LIMIT {
            let view = call.view(id);
            self.pause_for(
                Cause::Repetition,
                words::clip(&format!("{} {}", view.name, view.detail), ERROR_LIMIT),
                Strength::SafeWait,
                io,
            );
        }
    }
}

/// DSH's code goes first, since it reads the body too: a 429 can mean an empty balance.
fn classify(failure: &Failure) -> Kind {
    match (failure.code.as_str(), failure.status) {
        ("AUTH" | "MISSING_CREDENTIAL" | "INVALID_CREDENTIAL", _) => Kind::BadKey,
        ("QUOTA" | "ACCOUNT_QUOTA", _) | (_, Some(402)) => Kind::NoBalance,
        ("INVALID_REQUEST" | "CONTEXT_WINDOW_EXCEEDED", _) => Kind::Permanent,
        ("TRANSPORT" | "TIMEOUT" | "STREAM_CLOSED" | "EMPTY_RESPONSE" | "RATE_LIMIT" | "SERVER", _) => Kind::Passing,
        (_, Some(408 | 429 | 500..)) => Kind::Passing,
        _ => Kind::Permanent,
    }
}

/// Up to a fifth longer by `chance`, so that tasks which failed together do not retry together.
fn wait(attempt: u32, retry_after_ms: Option<f64>, chance: u64) -> Millis {
    let jitter = 1.0 + (chance % 200) as f64 / 1000.0;
    let own = (FIRST_WAIT * GROWTH.powi(attempt as i32 - 1)).min(LONGEST_WAIT / 1.2) * jitter;
    own.max(retry_after_ms.unwrap_or_default().min(LONGEST_RETRY_AFTER)) as Millis
}

fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_are_told_apart_by_code_and_status() {
        let kind = |code: &str, status| {
            classify(&Failure { code: code.into(), status, retry_after_ms: None, message: String::new() })
        };
        assert_eq!(kind("QUOTA", Some(429)), Kind::NoBalance);
        assert_eq!(kind("HTTP_402", Some(402)), Kind::NoBalance);
        assert_eq!(kind("MISSING_CREDENTIAL", None), Kind::BadKey);
        assert_eq!(kind("HTTP_408", Some(408)), Kind::Passing);
        assert_eq!(kind("INVALID_REQUEST", Some(500)), Kind::Permanent);
        for code in ["HTTP_404", "UNKNOWN_MODEL", "NO_ADAPTER", "MALFORMED_RESPONSE", "ABORTED"] {
            assert_eq!(kind(code, None), Kind::Permanent);
        }
    }

    #[test]
    fn waits_grow_from_three_seconds_to_five_minutes_and_honour_retry_after() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..1000 {
            let waits: Vec<_> = (1..=100).map(|attempt| wait(attempt, None, random.u64(..))).collect();
            assert!(waits[..6].is_sorted() && (3000..3600).contains(&waits[0]));
            assert!(waits[5..].iter().all(|wait| (250_000..=300_000).contains(wait)));
        }
        assert_eq!(wait(1, Some(600_000.0), 0), 600_000);
    }
}
