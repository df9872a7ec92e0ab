//! A task that was running when the host stopped. It comes back paused, and may carry on by itself.

use std::sync::Arc;

use serde_json::json;

use super::Io;
use super::call::{Call, CallState, Fate};
use super::record::Record;
use super::task::{ROOT, Task};
use crate::api::Millis;
use crate::api::host::{Ending, LogTail};
use crate::api::intent::Choice;
use crate::api::service::ToolCall;
use crate::api::view::Cause;
use crate::settings::AfterRestart;

/// After longer than this, the user may have moved on.
const CONTINUE_WITHIN: Millis = 15 * 60 * 1000;

impl Record {
    /// Whether a starting host has to do something about it, with nobody asking.
    pub fn is_due_at_boot(&self, now: Millis) -> bool {
        let may_continue = |since: Millis| now.saturating_sub(since) < CONTINUE_WITHIN;
        self.running.is_some()
            || self.pause.as_ref().is_some_and(|pause| {
                pause.resume_at.is_some() || (pause.cause == Cause::Restart && may_continue(pause.since))
            })
    }
}

impl Task {
    pub fn open_if_cut_short(&mut self, io: &mut Io) {
        let may_continue = io.settings.recovery.after_restart == AfterRestart::Continue && self.is_paused_by_restart();
        if self.disk.owned && self.parked.as_ref().is_some_and(|parked| parked.calls_unknown || may_continue) {
            self.load(io);
        }
    }

    /// Learns from the log how far the task had got.
    pub fn take_up_cut_short_turn(&mut self, tail: &LogTail) {
        let had_more_to_do = self.agents.len() > 1 || self.agents[ROOT].rearm_goal;
        if tail.ending == Ending::Stopped || (tail.ending == Ending::ByItself && !had_more_to_do) {
            return self.unpark_unless_waking();
        }
        let root = &mut self.agents[ROOT];
        let Some(hold) = &mut root.hold else { return };
        hold.since = hold.since.max(tail.last_activity_at);
        let fate = match hold.blanket {
            _ if hold.lead.is_some() => Some(Fate::Redirected),
            Some(Choice::Skip) => Some(Fate::Skip),
            Some(Choice::Rerun) => Some(Fate::Run),
            None => None,
        };
        root.calls.clear();
        for (tool, started) in &tail.open_calls {
            let mut call = Call::new(
                Arc::new(tool.clone()),
                if *started { CallState::Interrupted } else { CallState::Planned },
                hold.since,
            );
            call.fate = fate;
            root.calls.push(call);
        }
        // Nothing says what a subagent's calls did, so its work as a whole counts as interrupted.
        let since = hold.since;
        for (id, subagent) in self.agents.iter_mut().skip(1) {
            let arguments = json!({ "prompt": subagent.title }).to_string();
            let tool = ToolCall { name: "subagent".into(), arguments, call_id: id.clone() };
            subagent.calls = vec![Call::new(Arc::new(tool), CallState::Interrupted, since)];
            subagent.calls[0].fate = fate;
        }
        // The resume came before anyone knew of these calls.
        if !self.undecided(ROOT, false).is_empty() {
            self.withdraw_wake();
        }
    }

    /// A message that has come for the task is still owed its turn.
    fn unpark_unless_waking(&mut self) {
        if self.agents[ROOT].hold.as_ref().is_none_or(|hold| hold.lead.is_none()) {
            self.forget_stored();
        }
    }

    pub fn continue_if_safe(&mut self, tail: &LogTail, io: &Io) {
        let settings = &io.settings.recovery;
        let is_wanted =
            settings.enabled && settings.after_restart == AfterRestart::Continue && self.is_paused_by_restart();
        let is_recent =
            self.agents[ROOT].pause().is_some_and(|hold| io.now.saturating_sub(hold.since) < CONTINUE_WITHIN);
        let has_progressed = self.continued_at.is_none_or(|at| tail.last_result_at > at);
        let is_known = self.agents.len() == 1 && self.undecided(ROOT, false).is_empty();
        if is_wanted && is_recent && has_progressed && is_known {
            self.resume_unasked(ROOT, Choice::Rerun);
            (self.continued_at, self.recovered_at) = (Some(io.now), Some(io.now));
        }
    }

    fn is_paused_by_restart(&self) -> bool {
        self.parked.is_some() && self.agents[ROOT].pause().is_some_and(|hold| hold.cause == Cause::Restart)
    }
}
