//! A pause is invisible to the model: no call repeats, is skipped or passes a breakpoint, and no note is sent,
//! unless the user chose that.

use super::super::World;
use super::super::coverage::Case;
use super::super::dsh::Tool;
use crate::settings::AfterRestart;

impl World {
    pub fn note_call_coming(&mut self, id: &str, call_id: &str, tool: Tool) {
        if tool == Tool::Work && self.is_plugin_on() && self.ledger.with_breakpoint.contains(&self.root_of(id)) {
            self.ledger.tripped.insert(call_id.into());
        }
    }

    pub fn check_call_start(&mut self, call_id: &str) {
        self.check_not_refused(call_id);
        if let Some(may_repeat) = self.ledger.started.insert(call_id.into(), false) {
            self.coverage.saw(&Case::Rerun);
            assert!(may_repeat, "{call_id} ran twice without having been killed");
        }
        if self.ledger.tripped.contains(call_id) {
            self.coverage.saw(&Case::Breakpoint);
            assert!(self.ledger.consented.contains(call_id), "{call_id} went past its breakpoint");
        }
    }

    pub fn note_call_ended(&mut self, call_id: &str, may_repeat: bool) {
        self.ledger.started.insert(call_id.into(), may_repeat);
    }

    pub fn check_skip(&self, id: &str, call_id: &str) {
        assert!(self.ledger.may_skip.contains(&self.root_of(id)), "{call_id} was skipped, and nobody chose that");
        assert!(self.ledger.started.get(call_id) != Some(&false), "{call_id} lost its result to a skip");
    }

    pub fn check_note(&mut self, id: &str, text: &str, wakes: bool) {
        if text.contains(&self.settings.templates.job_killed) {
            return assert!(self.ledger.killed_jobs.contains(id), "{id} was told of a kill that nobody asked for");
        }
        self.check_restart_note(id, text);
        let recovery = &self.settings.recovery;
        if self.ledger.is_answer_cut_off {
            assert!(recovery.enabled && recovery.continue_cut_off, "{id} was told to continue, against the settings");
            return self.coverage.saw(&Case::CutOffNote);
        }
        self.coverage.saw(&Case::RestartNote);
        assert!(self.ledger.restarted.contains(id), "{id} got a message from us without a restart");
        if wakes && !self.ledger.woken.contains(id) && self.ledger.timed.is_empty() {
            self.coverage.saw(&Case::ContinuedUnasked);
            assert!(recovery.enabled && recovery.after_restart == AfterRestart::Continue, "{id} went on unasked");
            assert!(
                !self.archived.contains(id) || self.ledger.archived_late.contains(id),
                "{id} went on while archived"
            );
            assert!(!self.ledger.interrupted.contains(id), "{id} went on unasked over an interrupted call");
        }
    }
}
