//! Recorded messages that DSH's inbox may have lost, until its log says which of them are still owed.

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

use super::Io;
use super::call::{Call, CallState};
use super::task::{ROOT, Task};
use crate::api::Millis;
use crate::api::host::{Effect, LogTail, Mail, Queue};

pub struct Unplaced {
    pub messages: Vec<Arc<Mail>>,
    written_at: Millis,
    /// `/cancel clear` came before the session was open.
    pub is_cleared: bool,
}

impl Unplaced {
    pub fn new(messages: Vec<Arc<Mail>>, written_at: Millis) -> Self {
        Self { messages, written_at, is_cleared: false }
    }
}

impl Task {
    pub fn ask_for_log(&mut self, io: &mut Io) {
        if self.unplaced.is_some() && self.disk.owned && self.agents[ROOT].loaded {
            io.effects.push(Effect::ReadLog { agent: self.id(ROOT).clone(), since: self.agents[ROOT].turn_since });
        }
    }

    /// DSH's log may be ahead of the record. What it shows as done is done.
    pub fn reconcile(&mut self, tail: &LogTail, io: &mut Io) {
        let Some(unplaced) = self.unplaced.take() else { return };
        self.count_logged_answers(tail, io);
        let was_running = self.parked.as_mut().is_some_and(|parked| mem::take(&mut parked.calls_unknown));
        let has_open_turn = tail.answered_turn_at.is_some() && tail.last_activity_at == 0;
        if has_open_turn && (was_running || self.parked.is_none()) {
            // The turn outlived the plugin, and may have taken recorded messages that it has not logged yet.
            return self.forget_stored();
        } else if was_running {
            self.take_up_cut_short_turn(tail);
        } else if tail.answered_turn_at.is_some_and(|at| at > unplaced.written_at) {
            // The session went on while the plugin was off.
            return self.forget_stored();
        }
        if self.parked.is_some() {
            // An interrupted call's result only says that it was aborted.
            let may_have_finished = |call: &Call| call.state != CallState::Interrupted;
            self.agents[ROOT]
                .calls
                .retain(|call| !(may_have_finished(call) && tail.finished_calls.contains(&call.tool.call_id)));
            self.give_up_on_started_calls();
        }
        self.continue_if_safe(tail, io);
        self.keeps_mail |= !unplaced.messages.is_empty();
        let (id, root) = self.entry(ROOT);
        if unplaced.is_cleared {
            root.mailbox.drop_all(id, io);
            return;
        }
        let delivered: HashSet<_> = tail.delivered_messages.iter().collect();
        for queue in [Queue::NextStep, Queue::NextTurn] {
            let lost = unplaced.messages.iter().filter(|mail| mail.queue == queue && !delivered.contains(&mail.id));
            for (index, mail) in lost.enumerate() {
                root.mailbox.place(id, mail.clone(), index, io);
            }
        }
    }

    /// DSH's inbox has its own copies after a crash, so the session is opened to drop those too.
    pub fn drop_unplaced(&mut self, io: &mut Io) -> usize {
        let agent = self.id(ROOT).clone();
        let Some(unplaced) = self.unplaced.as_mut().filter(|unplaced| !unplaced.messages.is_empty()) else { return 0 };
        unplaced.is_cleared = true;
        io.effects.push(Effect::Load { agent });
        unplaced.messages.len()
    }
}
