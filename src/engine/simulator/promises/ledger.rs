//! What the user asked for, and what they were answered.

use std::collections::{BTreeMap, BTreeSet};

use super::super::World;
use super::super::dsh::Place;
use super::messages::Letter;
use crate::api::SessionId;
use crate::api::host::Origin;
use crate::api::intent::{Choice, Intent, JobAction, JobsRequest, Mode};
use crate::api::outcome::Outcome;
use crate::api::view::TaskView;

#[derive(Default)]
pub struct Ledger {
    /// Nobody uses the plugin in this run.
    pub untouched: bool,
    /// The engine is being told of it right now.
    pub is_answer_cut_off: bool,
    /// Every message, by its id.
    pub(super) letters: BTreeMap<String, Letter>,
    /// Pauses that were acknowledged, and that only the user can end.
    pub(super) paused: BTreeSet<SessionId>,
    /// Agents that were given a pause with an end.
    pub(super) timed: BTreeSet<SessionId>,
    pub(super) cancelled: BTreeSet<SessionId>,
    /// Tasks that the user has resumed or written to since they lost their turn.
    pub(super) woken: BTreeSet<SessionId>,
    /// Tasks that have outlived a turn: by a restart, an unload, or their session's closing.
    pub(super) restarted: BTreeSet<SessionId>,
    /// Tasks that lost a running call that way, for which the user has not chosen yet.
    pub(super) interrupted: BTreeSet<SessionId>,
    /// Pauses that the next load of the plugin must show.
    pub(super) to_survive: BTreeSet<SessionId>,
    pub(super) may_skip: BTreeSet<SessionId>,
    pub(super) with_breakpoint: BTreeSet<SessionId>,
    /// Calls that a breakpoint names, and those that the user then chose to run.
    pub(super) tripped: BTreeSet<String>,
    pub(super) consented: BTreeSet<String>,
    /// Calls that have started, and whether they may start again.
    pub(super) started: BTreeMap<String, bool>,
    /// Calls that the user has set to skip or has rejected, each with its task.
    pub(super) refused: BTreeMap<String, SessionId>,
    pub(super) stopped_calls: BTreeSet<String>,
    /// Tasks in which the user has killed a job.
    pub(super) killed_jobs: BTreeSet<SessionId>,
    /// Marks: of calls that the plugin has killed, and of calls that ran when DSH died.
    pub(super) killed: BTreeSet<String>,
    pub(super) orphans: BTreeSet<String>,
    /// Tasks whose last command was a freeze, and the marks that a crash found frozen in them.
    pub(super) frozen: BTreeSet<SessionId>,
    pub(super) must_stay_frozen: BTreeMap<String, SessionId>,
    /// Tasks that were archived when they had begun to go on already.
    pub(super) archived_late: BTreeSet<SessionId>,
}

impl World {
    pub fn note_command(&mut self, target: &str, intent: &Intent, outcome: &Outcome, shown: Option<&TaskView>) {
        let root = self.root_of(target);
        self.let_thaw(&root);
        match (intent, outcome) {
            (Intent::Pause(options), Outcome::PauseAsked | Outcome::AlreadyPaused) => {
                self.note_pause(target, options.resume_at.is_some());
                self.ledger.frozen.extend((options.mode == Some(Mode::Freeze) && target == root).then_some(root));
            }
            (Intent::Choose(choices), Outcome::Chosen) => {
                for (call_id, choice) in choices {
                    self.note_choice(&root, call_id, *choice);
                }
            }
            (Intent::Jobs(JobsRequest::Act(JobAction::Kill, _)), _) => _ = self.ledger.killed_jobs.insert(root),
            (Intent::Resume(options), Outcome::Resumed { .. } | Outcome::Withdrawn) => {
                self.ledger.paused.remove(target);
                self.ledger.woken.insert(root.clone());
                let calls = shown.iter().flat_map(|view| &view.calls).map(|call| call.call.call_id.clone());
                match options.choice {
                    Some(Choice::Rerun) => self.ledger.consented.extend(calls),
                    Some(Choice::Skip) => _ = self.ledger.may_skip.insert(root.clone()),
                    None => return,
                }
                self.ledger.interrupted.remove(&root);
            }
            (_, Outcome::Cancelled(_)) => {
                self.forget_pauses_below(target);
                let calls = self.below(target).into_iter().flat_map(|id| &self.agents[&id].calls);
                // One that started before the plugin counts as running until DSH logs its result.
                let unheard: Vec<_> =
                    calls.filter(|call| !self.still_hears(call.wrapped_by)).map(|call| call.id.clone()).collect();
                self.ledger.stopped_calls.extend(unheard);
                // A session that is not open has no job or subagent that could wake it.
                self.ledger.cancelled.extend((target == root && self.agents[target].loaded).then_some(root));
            }
            (Intent::Limit(limits), Outcome::LimitsSet) if !limits.breakpoints.is_empty() => {
                self.ledger.with_breakpoint.insert(root);
            }
            (_, Outcome::LimitsCleared { .. }) => _ = self.ledger.with_breakpoint.remove(&root),
            _ => {}
        }
        if matches!(intent, Intent::Cancel(options) if options.clear == Some(true)) {
            self.note_cleared(target);
        }
    }

    fn note_choice(&mut self, root: &str, call_id: &str, choice: Choice) {
        self.ledger.interrupted.remove(root);
        if choice == Choice::Skip {
            self.ledger.may_skip.insert(root.into());
            self.ledger.refused.insert(call_id.into(), root.into());
        } else {
            self.ledger.refused.remove(call_id);
            self.ledger.consented.insert(call_id.into());
        }
    }

    /// While it is archived, only the user ends its pause.
    pub fn note_archive_changed(&mut self, root: &str) {
        let pause = self.view(root).and_then(|view| view.pause.as_ref());
        let (is_paused, redirects) = (pause.is_some(), pause.is_some_and(|pause| pause.redirecting));
        if !self.archived.contains(root) {
            // A timer that the archive held up may now end it.
            self.ledger.paused.retain(|id| !self.ledger.timed.contains(id));
        } else if !is_paused {
            self.ledger.archived_late.insert(root.into());
        } else if !redirects && !self.ledger.restarted.contains(root) {
            self.ledger.paused.insert(root.into());
        }
    }

    /// The user is told if the pause will end by itself, which it may only for a reason that they gave.
    fn note_pause(&mut self, target: &str, is_timed: bool) {
        self.ledger.timed.extend(is_timed.then(|| target.into()));
        let pause = self.view(target).and_then(|view| view.pause.as_ref());
        let (resumes, redirects) = pause.map_or((false, false), |it| (it.resumes_at.is_some(), it.redirecting));
        assert!(!resumes || !self.ledger.timed.is_empty(), "the pause of {target} has an end that nobody set");
        assert!(!redirects || self.ledger.may_skip.contains(target), "nobody redirected {target}");
        if is_timed || resumes || redirects {
            self.ledger.paused.remove(target);
        } else {
            self.ledger.paused.insert(target.into());
        }
    }

    /// The user has been told that the task is pausing or paused, for whatever cause.
    pub(super) fn has_acknowledged_pause(&self, root: &str) -> bool {
        self.ledger.paused.contains(root) || self.view(root).is_some_and(|view| view.pause.is_some())
    }

    pub fn note_stop(&mut self, root: &str) {
        let agent = &self.agents[root];
        if agent.at == Place::Idle || agent.aborted {
            return;
        }
        self.let_thaw(root);
        if self.has_acknowledged_pause(root) {
            self.forget_pauses_below(root);
        } else {
            self.excuse_what_stop_drops(root);
        }
    }

    pub fn note_message_coming(&mut self, root: &str, origin: Origin) {
        if origin != Origin::Notice {
            self.ledger.cancelled.remove(root);
        }
        if origin == Origin::Person {
            self.let_thaw(root);
            self.ledger.may_skip.extend(self.has_acknowledged_pause(root).then(|| root.into()));
            self.ledger.paused.remove(root);
            self.ledger.interrupted.remove(root);
            self.ledger.woken.insert(root.into());
        }
    }

    pub fn note_agent_gone(&mut self, id: &str) {
        self.ledger.paused.remove(id);
    }

    pub(super) fn forget_pauses_below(&mut self, top: &str) {
        for id in self.below(top) {
            self.ledger.paused.remove(&id);
        }
    }
}
