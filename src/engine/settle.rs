//! What follows from any change: holds move on, the record is brought up to date, and gates open.

use super::Io;
use super::hold::Stage;
use super::task::{ROOT, Task};
use crate::api::host::Effect;

impl Task {
    pub fn settle(&mut self, home: &str, io: &mut Io) {
        for agent in self.agents.values_mut() {
            agent.lingers_until.take_if(|until| *until <= io.now);
            if !agent.has_turn() && agent.lingers_until.is_none() {
                agent.redirect = None;
            }
        }
        // A stage can be done as soon as it is entered, when the record needs no write for it.
        loop {
            for index in 0..self.agents.len() {
                self.advance(index, io);
            }
            self.refresh_record(home);
            let Some(index) = self.hold_on_disk() else { break };
            self.complete_stage(index, io);
        }
        self.open_gates(io);
        self.refresh_record(home);
        self.set_timer(io);
    }

    fn advance(&mut self, index: usize, io: &mut Io) {
        let parked = self.parked.is_some();
        if !parked {
            self.enforce(index, io);
        }
        let Some(hold) = &self.agents[index].hold else { return };
        match hold.stage {
            _ if !parked && !self.is_active(index) => self.agents[index].hold = None,
            Stage::Pausing if self.awaited(index).is_empty() => self.enter_stage(index, Stage::Landing),
            Stage::Paused if hold.redirect.is_some() && self.disk.owned => self.begin_redirect(index),
            Stage::Resuming if parked && !hold.paced => self.load_for_wake(io),
            _ => {}
        }
    }

    /// The first hold whose stage waited only for a write that is now done.
    fn hold_on_disk(&mut self) -> Option<usize> {
        let awaits_agent = self.awaits_agent();
        let (revision, saved) = (self.disk.revision, self.disk.saved);
        let mut found = None;
        for (index, agent) in self.agents.values_mut().enumerate() {
            let Some(hold) = &mut agent.hold else { continue };
            if hold.stage == Stage::Landing || (hold.stage == Stage::Resuming && !awaits_agent) {
                let written = *hold.awaited_revision.get_or_insert(revision) <= saved;
                found = found.or((written && !hold.paced).then_some(index));
            }
        }
        found
    }

    fn complete_stage(&mut self, index: usize, io: &mut Io) {
        let Some(hold) = self.agents[index].hold.take_if(|hold| hold.stage == Stage::Resuming) else {
            return self.enter_stage(index, Stage::Paused);
        };
        if self.parked.is_some() {
            self.wake(hold.lead.is_some(), io);
        }
        if let Some(message_id) = hold.lead {
            self.finish_redirect(index, message_id, io);
        }
    }

    fn enter_stage(&mut self, index: usize, stage: Stage) {
        if let Some(hold) = &mut self.agents[index].hold {
            hold.enter(stage);
        }
    }

    fn refresh_record(&mut self, home: &str) {
        if !self.disk.owned || (self.disk.record.is_none() && !self.has_hold()) {
            return;
        }
        let record = self.record(home);
        if record != self.disk.record {
            self.disk.record = record;
            self.disk.revision += 1;
        }
    }

    fn set_timer(&mut self, io: &mut Io) {
        let deadlines =
            self.agents.values().flat_map(|agent| [agent.lingers_until, agent.pause().and_then(|hold| hold.kill_at)]);
        let Some(next) = deadlines.flatten().filter(|&at| at > io.now).min() else { return };
        if self.timer.is_none_or(|timer| next < timer) {
            self.timer = Some(next);
            io.effects.push(Effect::Timer { agent: Some(self.id(ROOT).clone()), ms: next - io.now });
        }
    }
}
