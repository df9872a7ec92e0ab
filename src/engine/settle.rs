//! What follows from any change: holds move on, the record is brought up to date, and gates open.

use super::Io;
use super::hold::Stage;
use super::task::{ROOT, Task};
use crate::api::Millis;
use crate::api::host::Effect;
use crate::api::intent::Choice;

/// Timers stand still while a laptop sleeps, so a far deadline is checked against the clock this often.
const LONGEST_TIMER: Millis = 5000;

impl Task {
    pub fn settle(&mut self, home: &str, io: &mut Io) {
        for agent in self.agents.values_mut() {
            agent.lingers_until.take_if(|until| *until <= io.now);
            if !agent.has_turn() && agent.lingers_until.is_none() {
                agent.redirect = None;
            }
        }
        if self.parked.is_none() && !self.has_hold() && !self.is_active(ROOT) {
            self.stepping &= self.carries_on();
            self.continued_at = None;
        }
        self.check_budgets(io);
        // A stage can be done as soon as it is entered, and an opening gate can make the next hold.
        loop {
            self.plan_signals(io);
            for index in 0..self.agents.len() {
                self.advance(index, io);
            }
            self.refresh_record(home, io);
            if let Some(index) = self.hold_on_disk() {
                self.complete_stage(index, io);
                continue;
            }
            let was_paused = self.agents[ROOT].pause().is_some();
            self.open_gates(io);
            if was_paused || self.agents[ROOT].pause().is_none() {
                break;
            }
        }
        self.plan_signals(io);
        self.refresh_record(home, io);
        self.set_timer(io);
    }

    fn advance(&mut self, index: usize, io: &mut Io) {
        let parked = self.parked.is_some();
        if !parked {
            self.enforce(index, io);
        }
        let timed = self.agents[index].hold.as_mut().filter(|hold| hold.pauses() && self.disk.owned);
        if timed.and_then(|hold| hold.resume_at.take_if(|at| *at <= io.now)).is_some() {
            self.resume_unasked(index, Choice::Rerun);
        }
        let Some(hold) = &self.agents[index].hold else { return };
        match hold.stage {
            _ if !parked && !self.can_be_held(index) => self.agents[index].hold = None,
            Stage::Pausing if self.awaited(index).is_empty() => self.enter_stage(index, Stage::Landing),
            Stage::Paused if !hold.redirects.is_empty() && self.disk.owned => self.begin_redirect(index),
            Stage::Resuming if parked && !hold.paced => self.load(io),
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

    fn refresh_record(&mut self, home: &str, io: &Io) {
        if !self.disk.owned {
            return;
        }
        if self.has_hold() {
            self.keeps_mail = true;
            self.store_limits(io.now);
        }
        let record = self.record(home, io);
        self.keeps_mail = self.has_hold() || (self.keeps_mail && !self.messages_at_risk().is_empty());
        self.disk.want(record, io.now);
    }

    fn set_timer(&mut self, io: &mut Io) {
        let of_agents = self.agents.values().flat_map(|agent| {
            let hold = agent.pause().filter(|_| self.disk.owned);
            let expiry = agent.calls.iter().filter_map(|call| self.processes.expiry(call)).min();
            let retry = agent.recovery.retry.as_ref().and_then(|retry| retry.at);
            [
                agent.lingers_until,
                hold.and_then(|hold| hold.kill_at),
                hold.and_then(|hold| hold.resume_at),
                expiry,
                retry,
            ]
        });
        let deadlines = of_agents.chain([
            self.limits.until.filter(|_| self.disk.owned),
            self.processes.next_deadline(),
            self.disk.retry_at,
        ]);
        let Some(next) = deadlines.flatten().filter(|&at| at > io.now).min() else { return };
        let next = next.min(io.now + LONGEST_TIMER);
        if self.timer.is_none_or(|timer| next < timer) {
            self.timer = Some(next);
            io.effects.push(Effect::Timer { agent: self.id(ROOT).clone(), ms: next - io.now, at: next });
        }
    }
}
