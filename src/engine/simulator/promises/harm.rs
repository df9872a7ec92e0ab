//! A control does no harm: nothing runs that the user refused, only what was stopped is ended, nothing runs twice at
//! once, and "safe to close" is true.

use super::super::coverage::Case;
use super::super::dsh::{CallPlace, Tool};
use super::super::{World, plugin};
use crate::api::view::Phase;
use crate::engine::{Order, Signal};

impl World {
    pub fn note_rejected(&mut self, id: &str, call_id: &str) {
        if self.plugin.is_some() {
            self.ledger.refused.insert(call_id.into(), self.root_of(id));
        }
    }

    pub(super) fn check_not_refused(&self, call_id: &str) {
        assert!(!self.ledger.refused.contains_key(call_id), "{call_id} ran, though the user had refused it");
    }

    /// What the model is told to do after a restart.
    pub(super) fn check_restart_note(&mut self, root: &str, text: &str) {
        for line in text.lines() {
            let names = |call_id: &str| line.contains(&format!(" call {call_id} "));
            if self.ledger.refused.keys().any(|call_id| names(call_id)) {
                self.coverage.saw(&Case::RefusalSurvived);
                assert!(line.contains("do not run it"), "the model was told to run a refused call: {line}");
            }
            let outlived = self
                .processes
                .iter()
                .find(|(mark, it)| it.root == root && names(&it.call_id) && self.ledger.orphans.contains(*mark));
            assert!(
                outlived.is_none() || !line.contains("interrupted"),
                "a command still runs beside its rerun: {line}"
            );
        }
    }

    pub fn check_that_first_run_is_over(&self, call_id: &str) {
        let is_its = |(mark, it): (&String, &super::super::processes::Process)| {
            it.call_id == call_id && self.ledger.killed.contains(mark)
        };
        assert!(!self.processes.iter().any(is_its), "{call_id} runs twice at once");
    }

    /// These commands were stopped, by the user or by the end of their host.
    pub fn note_call_stopped(&mut self, call_id: &str, was_killed_by_plugin: bool) {
        let marks = self
            .processes
            .iter()
            .filter(|(_, it)| it.call_id == call_id && it.is_watched)
            .map(|(mark, _)| mark.clone());
        self.ledger.killed.extend(marks.filter(|_| was_killed_by_plugin));
        self.ledger.stopped_calls.insert(call_id.into());
    }

    pub fn note_commands_outlive_dsh(&mut self) {
        for (mark, process) in &mut self.processes {
            let calls = self.agents.get(&process.agent).into_iter().flat_map(|agent| &agent.calls);
            let mut calls = calls.filter(|call| call.id == process.call_id);
            if calls.any(|call| call.tool == Tool::Work && call.at == CallPlace::Body) {
                self.ledger.orphans.insert(mark.clone());
            }
            if process.is_frozen
                && self.ledger.to_survive.contains(&process.root)
                && self.ledger.frozen.contains(&process.root)
            {
                self.ledger.must_stay_frozen.insert(mark.clone(), process.root.clone());
            }
            process.is_watched = false;
            // A freeze does not wait for a full disk. The user was told that it is not saved, and thaws it by hand.
            let is_recorded = self.disk.read(&process.root).is_some_and(|file| plugin::names_as_frozen(&file, mark));
            if !is_recorded && self.disk.last_write_failed(&process.root) {
                process.is_frozen = false;
            }
        }
        let files = self.roots.iter().filter_map(|root| self.disk.read(root));
        self.ledger.stopped_calls.extend(files.flat_map(|file| plugin::recorded_calls(&file)).collect::<Vec<_>>());
    }

    /// The user or DSH has done something to the task, which may rightly thaw it.
    pub(super) fn let_thaw(&mut self, root: &str) {
        self.ledger.frozen.remove(root);
        self.ledger.must_stay_frozen.retain(|_, its| its != root);
    }

    pub fn check_signal(&mut self, root: &str, Order { signal, mark }: &Order) {
        let Some(process) = self.processes.get(mark) else { return };
        assert_eq!(process.root, root, "{mark} is another task's");
        match signal {
            Signal::Refreeze if self.ledger.must_stay_frozen.contains_key(mark) => {
                self.coverage.saw(&Case::StayedFrozen)
            }
            Signal::Thaw => {
                assert!(!self.ledger.must_stay_frozen.contains_key(mark), "{mark} was thawed before the user chose")
            }
            Signal::TerminateEscaped | Signal::TerminateAll | Signal::Kill => {
                let is_in_step = self
                    .agents
                    .get(&process.agent)
                    .is_some_and(|it| it.calls.iter().any(|call| call.id == process.call_id));
                let was_stopped = is_in_step || self.ledger.stopped_calls.contains(&process.call_id);
                // After a crash, a subagent's work as a whole counts as interrupted.
                let is_of_lost_subagent = process.agent != root && self.ledger.restarted.contains(root);
                assert!(
                    was_stopped || is_of_lost_subagent || self.ledger.killed_jobs.contains(root),
                    "{mark} was ended unasked"
                );
            }
            _ => {}
        }
    }

    pub(super) fn check_safety(&mut self, root: &str) {
        let pause = self.view(root).filter(|view| view.phase == Phase::Paused).and_then(|view| view.pause.as_ref());
        if pause.is_some_and(|pause| pause.safe_to_close) {
            let running = self.processes.iter().find(|(_, process)| process.root == root && !process.is_frozen);
            assert!(running.is_none(), "{root} is called safe to close while {:?} runs", running.map(|(mark, _)| mark));
        }
    }
}
