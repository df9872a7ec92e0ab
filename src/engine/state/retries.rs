//! An agent's failed requests and cut-off answers: whether to try again, and when.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::api::Millis;
use crate::api::checks::Feature;
use crate::api::host::Failure;
use crate::api::view::{Cause, Retry};
use crate::engine::io::Io;
use crate::engine::record::Trigger;
use crate::words;

const FIRST_WAIT: f64 = 3000.0;
const LONGEST_WAIT: f64 = 300_000.0;
/// Takes six attempts from the first wait to the longest.
const GROWTH: f64 = 2.5;
const LONGEST_RETRY_AFTER: f64 = 86_400_000.0;
const ERROR_LIMIT: usize = 300;

#[derive(Debug, Default)]
pub struct Retries {
    current: Option<Retry>,
    /// Cut-off answers that were continued since the last prompt.
    continuations: u32,
}

#[derive(Debug, PartialEq)]
pub enum Remedy {
    Retry,
    Pause(Trigger),
    /// The request fails as it would without the plugin.
    None,
}

#[derive(Debug, PartialEq)]
enum Kind {
    Passing,
    BadKey,
    NoBalance,
    Permanent,
}

impl Retries {
    /// Only a task that `is_attended` is ever paused. Any other has a caller that waits for its end.
    pub fn fail(&mut self, failure: &Failure, agent: &str, is_attended: bool, io: &Io) -> Remedy {
        let settings = &io.settings.recovery;
        let attempt = self.current.as_ref().map_or(0, |retry| retry.attempt) + 1;
        let error = words::clip(&failure.message, ERROR_LIMIT);
        let cause = match classify(failure) {
            _ if !settings.enabled || io.checks.is_off(Feature::Recovery) => return Remedy::None,
            Kind::Permanent => return Remedy::None,
            // A caller is not kept waiting for longer than our own longest wait.
            Kind::Passing if failure.retry_after_ms > Some(LONGEST_WAIT) && !is_attended => return Remedy::None,
            Kind::Passing if attempt <= settings.max_attempts => {
                let chance = BuildHasherDefault::<DefaultHasher>::new().hash_one((agent, io.now));
                let at = Some(io.now + wait(attempt, failure.retry_after_ms, chance));
                self.current = Some(Retry { attempt, max_attempts: settings.max_attempts, at, error });
                return Remedy::Retry;
            }
            _ if !is_attended => return Remedy::None,
            Kind::Passing => Cause::Outage,
            Kind::BadKey => Cause::BadKey,
            Kind::NoBalance => Cause::NoBalance,
        };
        self.current = None;
        Remedy::Pause(Trigger::new(cause, error))
    }

    pub fn current(&self) -> Option<&Retry> {
        self.current.as_ref()
    }

    pub fn may_send(&mut self, now: Millis) -> bool {
        self.current.as_mut().is_none_or(|retry| {
            retry.at.take_if(|at| *at <= now);
            retry.at.is_none()
        })
    }

    /// Says whether there was a wait.
    pub fn stop_waiting(&mut self) -> bool {
        self.current.as_mut().and_then(|retry| retry.at.take()).is_some()
    }

    /// Says whether the answer came after a retry.
    pub fn succeed(&mut self) -> bool {
        self.current.take().is_some()
    }

    pub fn give_up(&mut self) {
        self.current = None;
    }

    pub fn start_prompt(&mut self) {
        self.continuations = 0;
    }

    /// Says whether a cut-off answer is continued, and counts it.
    pub fn continue_answer(&mut self, io: &Io) -> bool {
        let settings = &io.settings.recovery;
        let continues =
            settings.enabled && settings.continue_cut_off && self.continuations < settings.max_continuations;
        self.continuations += u32::from(continues);
        continues
    }
}

/// DSH's code goes first, since it reads the body too: a 429 can mean an empty balance.
fn classify(failure: &Failure) -> Kind {
    match (failure.code.as_str(), failure.status) {
        ("AUTH" | "MISSING_CREDENTIAL" | "INVALID_CREDENTIAL", _) => Kind::BadKey,
        ("ACCOUNT_TOKEN_INVALID" | "ACCOUNT_SIGN_IN_REQUIRED", _) => Kind::BadKey,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_are_told_apart_by_code_and_status() {
        let kind = |code: &str, status| {
            classify(&Failure { code: code.into(), status, retry_after_ms: None, message: String::new() })
        };
        assert_eq!(kind("ACCOUNT_TOKEN_INVALID", Some(401)), Kind::BadKey);
        assert_eq!(kind("ACCOUNT_SIGN_IN_REQUIRED", None), Kind::BadKey);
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

    fn remedies(code: &str, is_attended: bool) -> Vec<Remedy> {
        let failure = Failure { code: code.into(), status: None, retry_after_ms: None, message: "why".into() };
        let mut retries = Retries::default();
        (0..8).map(|_| retries.fail(&failure, "agent", is_attended, &Io::default())).collect()
    }

    #[test]
    fn an_outage_pauses_the_task_after_six_retries_and_a_resume_gets_six_more() {
        let remedies = remedies("SERVER", true);
        assert!(remedies[..6].iter().all(|remedy| *remedy == Remedy::Retry));
        assert_eq!(remedies[6..], [Remedy::Pause(Trigger::new(Cause::Outage, "why")), Remedy::Retry]);
    }

    #[test]
    fn a_task_with_a_caller_is_retried_and_never_paused() {
        assert_eq!(remedies("SERVER", false)[5..7], [Remedy::Retry, Remedy::None]);
        assert_eq!(remedies("AUTH", false)[0], Remedy::None);
    }

    #[test]
    fn a_retry_waits_for_its_time_or_for_a_resume() {
        let failure = Failure { code: "SERVER".into(), status: None, retry_after_ms: None, message: String::new() };
        let mut retries = Retries::default();
        retries.fail(&failure, "agent", true, &Io::default());
        assert!(!retries.may_send(2999));
        assert!(retries.stop_waiting() && retries.may_send(0));
    }

    #[test]
    fn cut_off_answers_are_continued_three_times_for_each_prompt() {
        let (mut retries, mut io) = (Retries::default(), Io::default());
        assert!(!retries.continue_answer(&io));
        io.settings.recovery.continue_cut_off = true;
        assert_eq!([(); 4].map(|()| retries.continue_answer(&io)), [true, true, true, false]);
        retries.start_prompt();
        assert!(retries.continue_answer(&io));
    }
}
