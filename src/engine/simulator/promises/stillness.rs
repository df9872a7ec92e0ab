//! Paused means still, a pause lands, and a cancelled task stays cancelled.

use super::super::World;
use super::super::coverage::Case;
use super::super::dsh::{CallPlace, FakeAgent, FakeCall, Place, Tool};
use crate::api::view::{Awaited, Phase};

impl World {
    /// A pause that has not landed waits for a program, and so does not hold the subagents of that.
    pub fn check_may_start(&self, id: &str) {
        if self.agents[id].aborted {
            return;
        }
        let lineage = self.lineage(id);
        let reach = lineage.iter().position(|id| self.is_run_by_program(id)).map_or(lineage.len(), |at| at + 1);
        assert!(!lineage[..reach].iter().any(|id| self.ledger.paused.contains(*id)), "{id} started work under a pause");
        assert!(!lineage.iter().any(|id| self.ledger.cancelled.contains(*id)), "{id} started work after a cancel");
    }

    pub fn check_that_no_pause_lapsed(&mut self) {
        for id in self.ledger.paused.clone() {
            if self.view(&id).is_none_or(|view| !view.can.resume) {
                let works = self.below(&id).iter().any(|id| self.has_turn(&self.agents[id]));
                assert!(!works || self.agents[&id].aborted, "the pause of {id} lapsed while it works");
                self.ledger.paused.remove(&id);
            }
        }
    }

    /// No hook tells of an external subagent that started before the plugin did.
    fn has_turn(&self, agent: &FakeAgent) -> bool {
        !agent.aborted && agent.at != Place::Idle && (agent.at != Place::External || self.still_hears(agent.watched_by))
    }

    pub(super) fn check_stillness(&mut self, root: &str) {
        let Some(view) = self.view(root).filter(|view| view.phase == Phase::Paused) else { return };
        let safe_to_close = view.pause.as_ref().is_some_and(|pause| pause.safe_to_close);
        for id in self.below(root) {
            let agent = &self.agents[&id];
            if !self.has_turn(agent) {
                continue;
            }
            let works =
                matches!(agent.at, Place::Reasoning | Place::External) || agent.calls.iter().any(|it| self.works(it));
            assert!(!works, "{id} works while {root} is paused");
            if agent.calls.iter().any(|call| call.tool == Tool::Program && call.is_running()) {
                assert!(!safe_to_close, "{root} is called safe to close while the deadline of a program runs");
                self.coverage.saw(&Case::PausedProgram);
            }
            (id != root).then(|| self.coverage.saw(&Case::PausedTree));
        }
    }

    fn works(&self, call: &FakeCall) -> bool {
        let runs = match (call.tool, call.at) {
            (Tool::Work, CallPlace::Body) => !self.is_frozen(call.mark.as_ref()),
            (Tool::Program, CallPlace::Body) => call.child.is_none(),
            (_, place) => place == CallPlace::InnerBody,
        };
        runs && !call.killed && !call.timed_out
    }

    pub fn check_that_pauses_landed(&self) {
        for id in self.agents.keys() {
            let phase = self.view(id).map(|view| view.phase);
            let is_owed = self.ledger.paused.contains(id);
            let is_due = (is_owed || phase == Some(Phase::Pausing))
                && !self.lineage(id).iter().any(|it| self.waits_only_for_unheard_ends(it));
            assert!(phase == Some(Phase::Paused) || !is_due, "the pause of {id} never landed");
        }
    }

    /// DSH logs results in order. Behind a held call, nothing tells of the end of one that started before the plugin.
    fn waits_only_for_unheard_ends(&self, id: &str) -> bool {
        let has_ended_unheard = |awaited: &Awaited| {
            let is_it = |call: &&FakeCall| awaited.call.as_ref().is_some_and(|it| it.call_id == call.id);
            let call = self.agents[&awaited.session_id].calls.iter().find(is_it);
            call.is_some_and(|call| matches!(call.at, CallPlace::Done { .. }) && !self.still_hears(call.wrapped_by))
        };
        self.view(id).is_some_and(|view| !view.waiting_for.is_empty() && view.waiting_for.iter().all(has_ended_unheard))
    }
}
