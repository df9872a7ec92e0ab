//! What becomes of a task when the plugin stops, or DSH closes its session.

use super::Io;
use super::call::{Call, Fate};
use super::record::StoredPause;
use super::task::{ROOT, Task};
use super::unplaced::Unplaced;
use crate::api::SessionId;
use crate::api::intent::Strength;
use crate::api::view::Cause;

impl Task {
    /// Parks the task if it is held, or runs in a host that stops. Returns the agents whose turns end for that.
    pub fn close(&mut self, host_stops: bool, io: &mut Io) -> Vec<SessionId> {
        if !self.disk.owned {
            return Vec::new();
        }
        self.withdraw_wake();
        self.store_limits(io.now);
        self.agents.values_mut().for_each(|agent| agent.jobs.wishes.clear());
        let must_park = (host_stops && self.restart_pause(io).is_some()) || self.owes_a_verdict();
        if must_park && self.stored_pause().is_none() {
            self.pause_for(Cause::Restart, String::new(), Strength::SafeWait, io);
        }
        let is_cleared = self.unplaced.as_ref().is_some_and(|unplaced| unplaced.is_cleared);
        let messages = if is_cleared { Vec::new() } else { self.messages_to_record() };
        let ended = match self.stored_pause() {
            _ if self.parked.is_some() => Vec::new(),
            Some(pause) => self.end_turns_and_park(pause, io),
            None => {
                self.let_go();
                Vec::new()
            }
        };
        if host_stops || self.parked.is_some() || self.unplaced.is_some() {
            // A shutdown empties DSH's inbox next, and the record must not follow it.
            self.unplaced = Some(Unplaced::new(messages, io.now));
        } else {
            // The task runs on and DSH keeps its inbox, so a copy could only arrive a second time.
            self.keeps_mail = false;
        }
        ended
    }

    /// With no plugin, a killed call would be shown as aborted, and one that must not run would run.
    fn owes_a_verdict(&self) -> bool {
        let is_owed = |call: &Call| {
            call.needs_consent() || (call.is_unstarted() && matches!(call.fate, Some(Fate::Skip | Fate::Redirected)))
        };
        self.agents.values().any(|agent| agent.has_turn() && agent.calls.iter().any(is_owed))
    }

    fn end_turns_and_park(&mut self, pause: StoredPause, io: &mut Io) -> Vec<SessionId> {
        let ended = self.agents.keys().cloned().collect();
        for index in 0..self.agents.len() {
            let (id, agent) = self.entry(index);
            agent.disarm_goal(id, io);
            self.end_turn_and_processes(index, index == ROOT, io);
        }
        let (id, root) = self.entry(ROOT);
        root.mailbox.put_back_claimed(id, io);
        self.park(pause, None);
        self.give_up_on_started_calls();
        ended
    }

    /// No write will be reported any more, and a resume that waits for one would hang.
    fn let_go(&mut self) {
        for agent in self.agents.values_mut() {
            (agent.hold, agent.recovery.retry) = (None, None);
        }
    }
}
