//! Cancelling a task, and keeping it cancelled.

use super::Io;
use super::agent::Quiet;
use super::outcome::Outcome;
use super::task::{ROOT, Task};
use crate::api::view::CancelReport;

impl Task {
    pub fn cancel(&mut self, id: &str, clear: bool, io: &mut Io) -> Outcome {
        let Some(top) = self.agents.get_index_of(id) else { return Outcome::UnknownSession };
        if self.parked.is_some() && top != ROOT {
            return Outcome::PausedFromAbove;
        }
        let subtree = self.subtree(top);
        for &index in &subtree {
            self.agents[index].jobs.wishes.clear();
        }
        if !subtree.iter().any(|&index| {
            let agent = &self.agents[index];
            agent.will_work() || agent.hold.is_some() || agent.awaits_job()
        }) {
            return self.cancel_nothing(top, clear, io);
        }

        let mut report = CancelReport { at: io.now, ..CancelReport::default() };
        let parked = self.parked.is_some();
        for &index in &subtree {
            let (id, agent) = self.entry(index);
            let killed = agent.calls.iter().filter(|call| call.is_working() || call.was_killed());
            report.killed.extend(killed.map(|call| call.view(id)));
            report.stopped_subagents += usize::from(index != top && (parked || agent.has_turn()));
            agent.disarm_goal(id, io);
            (agent.hold, agent.redirect, agent.lingers_until) = (None, None, None);
            (agent.quiet, agent.wake_pending) = (Some(Quiet::Asleep), false);
            if !parked {
                self.end_turn_and_processes(index, index == ROOT, io);
            }
        }
        if parked {
            self.unpark();
        }
        let (id, agent) = self.entry(top);
        if top == ROOT {
            agent.mailbox.put_back_claimed(id, io);
            agent.mailbox.drop_own_turns(id, io);
            agent.mailbox.defer_notices(id, io);
            report.dropped_messages = if clear { self.drop_messages(io) } else { 0 };
            report.kept_messages = self.waiting_messages(ROOT);
        }
        self.agents[top].cancelled = Some(report.clone());
        Outcome::Cancelled(report)
    }

    fn cancel_nothing(&mut self, top: usize, clear: bool, io: &mut Io) -> Outcome {
        let dropped_messages = if clear && top == ROOT { self.drop_messages(io) } else { 0 };
        match &mut self.agents[top].cancelled {
            Some(_) if dropped_messages == 0 => return Outcome::AlreadyCancelled,
            Some(report) => (report.kept_messages, report.dropped_messages) = (0, dropped_messages),
            None => {}
        }
        Outcome::NothingToCancel { dropped_messages }
    }

    fn drop_messages(&mut self, io: &mut Io) -> usize {
        let unplaced = self.drop_unplaced(io);
        let (id, root) = self.entry(ROOT);
        unplaced + root.mailbox.drop_all(id, io)
    }

    pub fn dismiss(&mut self, id: &str) -> Outcome {
        let Some(agent) = self.agents.get_mut(id) else { return Outcome::UnknownSession };
        (agent.cancelled, agent.failure) = (None, None);
        Outcome::Dismissed
    }
}
