//! Budgets, breakpoints and single steps: what pauses a task at a point chosen beforehand.

use std::cell::LazyCell;
use std::sync::Arc;

use serde_json::Value;

use super::Io;
use super::call::{Call, CallState};
use super::outcome::Outcome;
use super::record::StoredLimits;
use super::task::{ROOT, Task};
use crate::api::Millis;
use crate::api::host::{LogTail, Tokens};
use crate::api::intent::Strength;
use crate::api::service::ToolCall;
use crate::api::view::{Breakpoint, Cause, Limits};

const BREAKPOINT_LIMIT: usize = 200;

impl Limits {
    /// Tokens read from the provider's cache are left out: they are the same history again at every step.
    pub fn spend_tokens(&mut self, Tokens { input, cache_write, output }: Tokens) {
        self.tokens = self.tokens.map(|left| left.saturating_sub((input + cache_write + output).round() as u64));
    }

    fn is_spent(&self) -> bool {
        self.steps == Some(0) || self.tokens == Some(0)
    }

    fn is_late(&self, now: Millis) -> bool {
        self.until.is_some_and(|until| until <= now)
    }
}

impl Task {
    pub fn add_limits(&mut self, added: &Limits, io: &mut Io) -> Outcome {
        let limits = &mut self.limits;
        let new: Vec<_> = added.breakpoints.iter().filter(|it| !limits.breakpoints.contains(it)).cloned().collect();
        if limits.breakpoints.len() + new.len() > BREAKPOINT_LIMIT {
            return Outcome::TooManyBreakpoints { limit: BREAKPOINT_LIMIT };
        }
        limits.breakpoints.extend(new);
        if added.steps.or(added.tokens).or(added.until).is_some() {
            limits.strength = added.strength;
        }
        (limits.steps, limits.tokens) = (added.steps.or(limits.steps), added.tokens.or(limits.tokens));
        limits.until = added.until.or(limits.until);
        self.store_limits(io.now);
        // Calls that are held already will not come to their first gate again.
        for index in (0..self.agents.len()).filter(|_| self.parked.is_none()).collect::<Vec<_>>() {
            for at in 0..self.agents[index].calls.len() {
                let call = &self.agents[index].calls[at];
                if call.state == CallState::Admitted || (call.state == CallState::Planned && call.ticket.is_some()) {
                    self.trip(index, at, io);
                }
            }
        }
        Outcome::LimitsSet
    }

    pub fn clear_limits(&mut self, io: &mut Io) -> Outcome {
        let had_any = std::mem::take(&mut self.limits) != Limits::default();
        self.store_limits(io.now);
        Outcome::LimitsCleared { had_any }
    }

    /// Called between turns and under a hold, so that a step never costs a write.
    pub fn store_limits(&mut self, now: Millis) {
        if self.stored_limits.as_ref().map(|stored| &stored.left) != Some(&self.limits) {
            let is_set = self.limits != Limits::default();
            self.stored_limits = is_set.then(|| StoredLimits { left: self.limits.clone(), counted_at: now });
        }
    }

    /// Brings the published budgets up to date, which is all that an answer changes there. Says whether it did.
    pub fn show_what_is_left(&mut self) -> bool {
        let Some(shown) = self.shown.first_mut().and_then(|view| view.limits.as_mut()) else { return false };
        let before = (shown.steps, shown.tokens);
        (shown.steps, shown.tokens) = (self.limits.steps, self.limits.tokens);
        before != (shown.steps, shown.tokens)
    }

    /// After a crash, the log has the steps that the record had not counted yet.
    pub fn count_logged_answers(&mut self, tail: &LogTail, io: &Io) {
        let Some(counted_at) = self.stored_limits.as_ref().map(|stored| stored.counted_at) else { return };
        for (_, tokens) in tail.answers.iter().filter(|(at, _)| *at > counted_at) {
            self.limits.steps = self.limits.steps.map(|left| left.saturating_sub(1));
            self.limits.spend_tokens(*tokens);
        }
        self.store_limits(io.now);
    }

    /// Says whether the agent may take one more step. If not, the task is now pausing.
    pub fn spend_step(&mut self, index: usize, io: &mut Io) -> bool {
        if self.limits.is_spent() {
            self.use_up_budgets(io);
            if self.gates_closed(index) {
                return false;
            }
        }
        self.limits.steps = self.limits.steps.map(|left| left - 1);
        true
    }

    /// A budget that ran out with no task left to pause is used, and never catches the next one.
    pub fn check_budgets(&mut self, io: &mut Io) {
        let is_between_turns = self.parked.is_none() && self.unplaced.is_none() && !self.is_active(ROOT);
        if self.disk.owned && (self.limits.is_late(io.now) || (self.limits.is_spent() && is_between_turns)) {
            self.use_up_budgets(io);
        }
    }

    /// Whether the agent's next piece of work would meet a pause, or make one.
    pub fn stops_next(&self, index: usize, now: Millis) -> bool {
        self.is_paused(index) || self.stepping || self.limits.is_late(now)
    }

    fn use_up_budgets(&mut self, io: &mut Io) {
        let Limits { steps, tokens, until, strength, .. } = &mut self.limits;
        steps.take_if(|left| *left == 0);
        tokens.take_if(|left| *left == 0);
        until.take_if(|until| *until <= io.now);
        let used = *strength;
        if steps.or(*tokens).or(*until).is_none() {
            *strength = Strength::default();
        }
        self.store_limits(io.now);
        if self.parked.is_none() && self.carries_on() {
            self.pause_for(Cause::Budget, String::new(), used, io);
        }
        // Neither a timer nor a restart may carry the task past its budget.
        if let Some(hold) = &mut self.agents[ROOT].hold {
            hold.resume_at = None;
            hold.cause = if hold.cause == Cause::Restart { Cause::Budget } else { hold.cause };
        }
    }

    /// Holds a call at its first gate if a breakpoint names it.
    pub fn trip(&mut self, index: usize, at: usize, io: &mut Io) {
        let call = &self.agents[index].calls[at];
        let Some(hit) = self.breakpoint_for(&call.tool).filter(|_| call.fate.is_none() && !io.closed) else { return };
        let detail = format!("{} {}", hit.tool, hit.text).trim().into();
        self.agents[index].calls[at].tripped = true;
        self.pause_for(Cause::Breakpoint, detail, Strength::SafeWait, io);
    }

    /// Tracks a program's inner call if a breakpoint or a landed pause holds it, and returns its place among the calls.
    pub fn trip_inner(&mut self, index: usize, tool: ToolCall, program: String, io: &mut Io) -> Option<usize> {
        if io.closed || !(self.breakpoint_for(&tool).is_some() || self.is_under_landed_hold(index)) {
            return None;
        }
        let mut call = Call::new(Arc::new(tool), CallState::Planned, io.now);
        call.program = Some(program);
        self.agents[index].calls.push(call);
        let at = self.agents[index].calls.len() - 1;
        self.trip(index, at, io);
        Some(at)
    }

    fn breakpoint_for(&self, call: &ToolCall) -> Option<&Breakpoint> {
        // Only an escape can make the JSON differ from the text that it stands for.
        let decoded = LazyCell::new(|| {
            call.arguments.contains('\\').then(|| serde_json::from_str::<Value>(&call.arguments).ok()).flatten()
        });
        let has =
            |text: &str| call.arguments.contains(text) || decoded.as_ref().is_some_and(|value| mentions(value, text));
        let is_hit = |breakpoint: &&Breakpoint| {
            breakpoint.tool == call.name && (has(&breakpoint.text) || unquoted(&breakpoint.text).is_some_and(has))
        };
        self.limits.breakpoints.iter().find(is_hit)
    }

    /// A call or a request has just started.
    pub fn work_started(&mut self, io: &mut Io) {
        if self.stepping {
            self.pause_for(Cause::Step, String::new(), Strength::SafeWait, io);
        }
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
