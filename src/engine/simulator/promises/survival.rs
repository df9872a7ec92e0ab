//! A pause that was saved outlives the plugin, DSH and its session's closing.

use super::super::World;
use super::super::coverage::Case;
use super::super::dsh::{CallPlace, FakeCall, Tool};
use crate::api::SessionId;
use crate::api::intent::Strength;
use crate::api::view::{Cause, Phase, TaskView};

/// A budget that ran out while DSH was off has yet to freeze what outlived it, and then lands again.
fn freezes_for_a_budget(view: &TaskView) -> bool {
    view.pause.as_ref().is_some_and(|pause| {
        let mut causes = pause.other_causes.iter().map(|other| other.cause).chain([pause.cause]);
        pause.strength >= Strength::Freeze && causes.any(|cause| cause == Cause::Budget)
    })
}

impl World {
    pub(super) fn check_storage(&self, root: &str) {
        let Some(view) = self.view(root).filter(|view| view.phase == Phase::Paused) else { return };
        let is_stored = self.disk.has_pause(root);
        assert!(is_stored || !view.pause.as_ref().is_some_and(|it| it.safe_to_close), "{root} is not safe to close");
        assert!(
            is_stored || self.shows_problem(root) || !self.is_saved(root) && self.ledger.restarted.contains(root),
            "{root} is paused, but not on disk"
        );
    }

    pub fn paused_roots(&self) -> Vec<SessionId> {
        self.roots.iter().filter(|root| self.has_acknowledged_pause(root)).cloned().collect()
    }

    pub fn note_turns_cut_short(&mut self) {
        self.roots.clone().iter().for_each(|root| self.note_turn_cut_short(root));
    }

    fn note_turn_cut_short(&mut self, root: &str) {
        let agent = &self.agents[root];
        let works = |call: &FakeCall| call.tool == Tool::Work && call.at == CallPlace::Body;
        if !agent.aborted && agent.calls.iter().any(works) && !self.disk.last_write_failed(root) {
            self.ledger.interrupted.insert(root.into());
        }
        self.ledger.restarted.insert(root.into());
        let calls = self.below(root).into_iter().flat_map(|id| &self.agents[&id].calls);
        self.ledger.stopped_calls.extend(calls.map(|call| call.id.clone()).collect::<Vec<_>>());
    }

    pub fn note_shutdown(&mut self) {
        self.roots.clone().iter().for_each(|root| self.let_thaw(root));
    }

    pub fn note_fault(&mut self, root: &str) {
        self.coverage.saw(&Case::Fault);
        self.let_thaw(root);
        self.ledger.restarted.insert(root.into());
        self.below(root).iter().skip(1).for_each(|id| _ = self.ledger.paused.remove(id));
    }

    pub fn note_unload(&mut self) {
        self.note_shutdown();
        self.ledger.restarted.extend(self.roots.clone());
        for root in self.roots.clone() {
            if !self.has_acknowledged_pause(&root) {
                self.hand_messages_to_dsh(&root);
            }
        }
    }

    pub fn note_session_closing(&mut self, root: &str) {
        self.note_turn_cut_short(root);
        self.let_thaw(root);
        self.ledger.cancelled.remove(root);
        self.below(root).iter().skip(1).for_each(|id| _ = self.ledger.paused.remove(id));
        if self.has_acknowledged_pause(root) {
            self.coverage.saw(&Case::ClosedWhilePaused);
        } else {
            self.excuse_what_closing_drops(root);
        }
    }

    pub fn note_session_deleted(&mut self, root: &str) {
        self.note_cleared(root);
        self.let_thaw(root);
        self.ledger.paused.remove(root);
    }

    pub fn note_turn_started(&mut self, id: &str) {
        self.ledger.interrupted.remove(id);
        if self.plugin.is_none() {
            self.ledger.to_survive.remove(id);
            self.hand_messages_to_dsh(id);
        }
    }

    /// `paused` had an acknowledged pause before the plugin began to stop.
    pub fn note_plugin_stopped(&mut self, paused: &[SessionId]) {
        for root in self.roots.clone() {
            if !self.is_saved(&root) {
                self.ledger.with_breakpoint.remove(&root);
                self.ledger.refused.retain(|_, its| *its != root);
                self.excuse_what_was_never_saved(&root);
            } else if paused.contains(&root) {
                self.promise_messages(&root);
                self.ledger.to_survive.extend(self.ledger.paused.take(&root));
            }
        }
        self.ledger.paused.clear();
        self.ledger.cancelled.clear();
        self.ledger.tripped.clear();
        self.ledger.woken.clear();
    }

    pub fn check_survival(&mut self) {
        for root in std::mem::take(&mut self.ledger.to_survive) {
            self.coverage.saw(&Case::Survived);
            let is_paused = |view: &TaskView| view.phase == Phase::Paused || freezes_for_a_budget(view);
            assert!(self.view(&root).is_some_and(is_paused), "the pause of {root} did not survive");
            self.ledger.paused.insert(root);
        }
    }
}
