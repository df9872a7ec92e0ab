//! Budgets, breakpoints and single steps: what pauses a task at a point chosen beforehand.

use std::cell::LazyCell;
use std::mem;

use serde_json::Value;

use crate::api::Millis;
use crate::api::host::Tokens;
use crate::api::intent::{self, Breakpoint, Strength};
use crate::api::outcome::Outcome;
use crate::api::service::ToolCall;
use crate::engine::record::StoredLimits;

const BREAKPOINT_LIMIT: usize = 200;

#[derive(Default)]
pub struct Limits {
    left: intent::Limits,
    /// As recorded, which is not after every step.
    stored: Option<StoredLimits>,
    /// The next call or request that starts pauses the task again.
    is_stepping: bool,
}

impl Limits {
    pub fn take_up(&mut self, stored: Option<StoredLimits>) {
        self.left = stored.as_ref().map(|stored| stored.left.clone()).unwrap_or_default();
        self.stored = stored;
    }

    /// Called between turns and under a hold, so that a step never costs a write.
    pub fn store(&mut self, now: Millis) {
        if self.stored.as_ref().map(|stored| &stored.left) != self.left() {
            self.stored = self.left().map(|left| StoredLimits { left: left.clone(), counted_at: now });
        }
    }

    pub fn stored(&self) -> Option<&StoredLimits> {
        self.stored.as_ref()
    }

    /// `None` when no limit is set.
    pub fn left(&self) -> Option<&intent::Limits> {
        Some(&self.left).filter(|left| **left != intent::Limits::default())
    }

    pub fn add(&mut self, added: &intent::Limits, now: Millis) -> Outcome {
        let left = &mut self.left;
        let new: Vec<_> = added.breakpoints.iter().filter(|it| !left.breakpoints.contains(it)).cloned().collect();
        if left.breakpoints.len() + new.len() > BREAKPOINT_LIMIT {
            return Outcome::TooManyBreakpoints { limit: BREAKPOINT_LIMIT };
        }
        left.breakpoints.extend(new);
        if added.steps.or(added.tokens).or(added.until).is_some() {
            left.strength = added.strength;
        }
        (left.steps, left.tokens) = (added.steps.or(left.steps), added.tokens.or(left.tokens));
        left.until = added.until.or(left.until);
        self.store(now);
        Outcome::LimitsSet
    }

    pub fn clear(&mut self) -> Outcome {
        self.stored = None;
        Outcome::LimitsCleared { had_any: mem::take(&mut self.left) != intent::Limits::default() }
    }

    pub fn spend_step(&mut self) {
        self.left.steps = self.left.steps.map(|left| left.saturating_sub(1));
    }

    /// Tokens read from the provider's cache are left out: they are the same history again at every step.
    pub fn spend_tokens(&mut self, Tokens { input, cache_write, output }: Tokens) {
        let spent = (input + cache_write + output).round() as u64;
        self.left.tokens = self.left.tokens.map(|left| left.saturating_sub(spent));
    }

    /// After a crash, the log has the answers that the record had not counted yet.
    pub fn count_logged_answers(&mut self, answers: &[(Millis, Tokens)], now: Millis) {
        let Some(counted_at) = self.stored.as_ref().map(|stored| stored.counted_at) else { return };
        for (_, tokens) in answers.iter().filter(|(at, _)| *at > counted_at) {
            self.spend_step();
            self.spend_tokens(*tokens);
        }
        self.store(now);
    }

    pub fn is_spent(&self) -> bool {
        self.left.steps == Some(0) || self.left.tokens == Some(0)
    }

    pub fn deadline(&self) -> Option<Millis> {
        self.left.until
    }

    pub fn is_late(&self, now: Millis) -> bool {
        self.left.until.is_some_and(|until| until <= now)
    }

    /// Removes the budgets that have run out, and returns how they pause the task.
    pub fn use_up(&mut self, now: Millis) -> Strength {
        let intent::Limits { steps, tokens, until, strength, .. } = &mut self.left;
        steps.take_if(|left| *left == 0);
        tokens.take_if(|left| *left == 0);
        until.take_if(|until| *until <= now);
        let used = if steps.or(*tokens).or(*until).is_none() { mem::take(strength) } else { *strength };
        self.store(now);
        used
    }

    pub fn breakpoint_for(&self, call: &ToolCall) -> Option<&Breakpoint> {
        // Only an escape can make the JSON differ from the text that it stands for.
        let decoded = LazyCell::new(|| {
            call.arguments.contains('\\').then(|| serde_json::from_str::<Value>(&call.arguments).ok()).flatten()
        });
        let has =
            |text: &str| call.arguments.contains(text) || decoded.as_ref().is_some_and(|value| mentions(value, text));
        let is_hit = |breakpoint: &&Breakpoint| {
            breakpoint.tool == call.name && (has(&breakpoint.text) || unquoted(&breakpoint.text).is_some_and(has))
        };
        self.left.breakpoints.iter().find(is_hit)
    }

    pub fn is_stepping(&self) -> bool {
        self.is_stepping
    }

    pub fn set_stepping(&mut self, is_stepping: bool) {
        self.is_stepping = is_stepping;
    }
}

fn mentions(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| mentions(item, text)),
        Value::Object(fields) => fields.values().any(|item| mentions(item, text)),
        _ => false,
    }
}

/// People quote the text that they mean.
fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix(['"', '\'', '`', '“', '‘'])?.strip_suffix(['"', '\'', '`', '”', '’'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(added: intent::Limits) -> Limits {
        let mut limits = Limits::default();
        assert_eq!(limits.add(&added, 100), Outcome::LimitsSet);
        limits
    }

    fn before(text: &str) -> intent::Limits {
        intent::Limits {
            breakpoints: vec![Breakpoint { tool: "bash".into(), text: text.into() }],
            ..Default::default()
        }
    }

    const ANSWER: Tokens = Tokens { input: 60.0, cache_write: 30.0, output: 10.0 };

    #[test]
    fn a_budget_is_used_once_and_takes_its_mode_with_it() {
        let mut limits = with(intent::Limits { tokens: Some(150), strength: Strength::Force, ..Default::default() });
        limits.spend_tokens(ANSWER);
        assert!(!limits.is_spent());
        limits.spend_tokens(ANSWER);
        assert!(limits.is_spent());
        assert_eq!(limits.use_up(0), Strength::Force);
        assert_eq!((limits.left(), limits.stored()), (None, None));
    }

    #[test]
    fn a_step_changes_nothing_that_is_stored() {
        let mut limits = with(intent::Limits { steps: Some(5), ..Default::default() });
        limits.spend_step();
        assert_eq!((limits.left().unwrap().steps, limits.stored().unwrap().left.steps), (Some(4), Some(5)));
    }

    #[test]
    fn after_a_crash_only_the_answers_since_the_record_are_counted() {
        let mut limits = with(intent::Limits { steps: Some(5), ..Default::default() });
        limits.count_logged_answers(&[(100, ANSWER), (101, ANSWER), (102, ANSWER)], 200);
        assert_eq!(limits.left().unwrap().steps, Some(3));
    }

    #[test]
    fn a_breakpoint_matches_its_tool_and_the_text_behind_quotes_and_escapes() {
        let hits = |text: &str, name: &str, arguments: &str| {
            let call = ToolCall { name: name.into(), arguments: arguments.into(), call_id: String::new() };
            with(before(text)).breakpoint_for(&call).is_some()
        };
        assert!(hits("“git push”", "bash", r#"{"command":"git push"}"#));
        assert!(hits("say \"hi\"", "bash", r#"{"command":"say \"hi\""}"#));
        assert!(!hits("git push", "write", r#"{"content":"git push"}"#));
    }

    #[test]
    fn one_breakpoint_too_many_changes_nothing() {
        let mut limits = Limits::default();
        (0..BREAKPOINT_LIMIT).for_each(|at| _ = limits.add(&before(&at.to_string()), 0));
        assert_eq!(limits.add(&before("0"), 0), Outcome::LimitsSet);
        assert_eq!(limits.add(&before("more"), 0), Outcome::TooManyBreakpoints { limit: BREAKPOINT_LIMIT });
        assert_eq!(limits.left().unwrap().breakpoints.len(), BREAKPOINT_LIMIT);
    }
}
