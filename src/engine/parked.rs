//! A pause that outlives its turns: parking it, taking it from disk, and waking it.

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

use super::Io;
use super::agent::{Activity, Agent};
use super::call::{Call, CallState, Fate};
use super::hold::{Hold, Stage};
use super::mailbox::Mailbox;
use super::outcome::Problem;
use super::record::{Stored, StoredCall, StoredPause};
use super::task::{ROOT, Task};
use crate::api::host::{Effect, LogTail, Mail, Queue};
use crate::api::intent::Strength;
use crate::api::view::Cause;
use crate::api::{Millis, SessionId};
use crate::text::model::{self, Leftover};

#[derive(Default)]
pub struct Parked {
    pub problem: Option<Problem>,
    pub loading: bool,
    /// The host died while the task ran, so only DSH's log knows its calls.
    pub calls_unknown: bool,
}

pub struct Unplaced {
    pub messages: Vec<Arc<Mail>>,
    written_at: Millis,
    /// `/cancel clear` came before the session was open.
    pub drop: bool,
}

impl Task {
    /// Parks the task if it is held, or runs in a host that stops. Returns the agents whose turns end for that.
    pub fn close(&mut self, host_stops: bool, io: &mut Io) -> Vec<SessionId> {
        let mut ended = Vec::new();
        if !self.disk.owned {
            return ended;
        }
        self.withdraw_wake();
        self.store_limits(io.now);
        self.agents.values_mut().for_each(|agent| agent.jobs.wishes.clear());
        if host_stops && self.stored_pause().is_none() && self.restart_pause(io).is_some() {
            self.pause_for(Cause::Restart, String::new(), Strength::SafeWait, io);
        }
        let messages = if self.keeps_mail || self.has_hold() { self.messages_at_risk() } else { Vec::new() };
        if let Some(pause) = self.stored_pause().filter(|_| self.parked.is_none()) {
            for index in 0..self.agents.len() {
                let (id, agent) = self.entry(index);
                agent.disarm_goal(id, io);
                ended.push(id.clone());
                self.end_turn_and_processes(index, index == ROOT, io);
            }
            let (id, root) = self.entry(ROOT);
            root.mailbox.put_back_claimed(id, io);
            self.park(pause, None);
            self.give_up_on_started_calls();
        } else if self.parked.is_none() {
            // No write will be reported any more, and a resume that waits for one would hang.
            for agent in self.agents.values_mut() {
                (agent.hold, agent.recovery.retry) = (None, None);
            }
            // The task runs on and DSH keeps its inbox, so a copy could only arrive a second time.
            if !host_stops && self.unplaced.is_none() {
                self.keeps_mail = false;
                return ended;
            }
        }
        // A shutdown empties DSH's inbox next, and the record must not follow it.
        self.unplaced = Some(Unplaced { messages, written_at: io.now, drop: false });
        ended
    }

    pub fn adopt(&mut self, stored: Option<Stored>, owned: bool, io: &mut Io) {
        self.forget_stored();
        self.disk.owned = owned || stored.is_none();
        self.disk.record = stored.as_ref().map(|stored| stored.record.clone());
        self.disk.says_paused = self.disk.record.as_ref().is_some_and(|record| record.pause.is_some());
        // A stand-in differs from what is on disk, and so gets written.
        self.disk.revision += u64::from(owned && stored.as_ref().is_some_and(|stored| stored.problem.is_some()));
        self.stored_limits = stored.as_ref().and_then(|stored| stored.record.limits.clone());
        self.limits = self.stored_limits.as_ref().map(|stored| stored.left.clone()).unwrap_or_default();
        let Some(Stored { record, written_at, problem }) = stored else { return };
        self.began = written_at;
        self.agents[ROOT].turn_since = record.log_since;
        self.unplaced = Some(Unplaced { messages: record.messages, written_at, drop: false });
        let calls_unknown = record.pause.is_none();
        if let Some(pause) = record.pause.or(record.running) {
            self.park(pause, problem);
            self.parked.iter_mut().for_each(|parked| parked.calls_unknown = calls_unknown);
        }
        self.ask_for_log(io);
    }

    fn park(&mut self, pause: StoredPause, problem: Option<Problem>) {
        let revive = |calls: Vec<StoredCall>| calls.into_iter().map(|call| call.revive(pause.since)).collect();
        self.agents.truncate(1);
        let root = &mut self.agents[ROOT];
        let hold = Hold::new(pause.cause, pause.strength, pause.since, Stage::Paused);
        root.hold = Some(Hold { detail: pause.detail, resume_at: pause.resume_at, ..hold });
        self.continued_at = pause.continued_at;
        (root.activity, root.redirect, root.lingers_until, root.wake_pending) = (Activity::Idle, None, None, false);
        root.calls = revive(pause.calls);
        root.rearm_goal = pause.goal_armed;
        root.set_prompt(pause.prompt);
        for subagent in pause.subagents {
            let parent =
                if self.agents.contains_key(&subagent.parent_id) { subagent.parent_id } else { self.id(ROOT).clone() };
            let agent = Agent {
                parent: Some(parent),
                title: subagent.title,
                calls: revive(subagent.calls),
                mailbox: Mailbox::holding(subagent.messages.iter().map(|mail| Mail::clone(mail)).collect()),
                ..Agent::default()
            };
            self.agents.entry(subagent.session_id).or_insert(agent);
        }
        self.parked = Some(Parked { problem, ..Parked::default() });
    }

    pub fn unpark(&mut self) {
        self.parked = None;
        self.agents.truncate(1);
        let root = &mut self.agents[ROOT];
        root.hold = None;
        root.calls.clear();
    }

    pub fn forget_stored(&mut self) {
        self.unplaced = None;
        if self.parked.is_some() {
            self.unpark();
            self.agents[ROOT].rearm_goal = false;
        }
    }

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
        if was_running {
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
        if unplaced.drop {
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

    fn give_up_on_started_calls(&mut self) {
        for call in self.agents.values_mut().flat_map(|agent| &mut agent.calls).filter(|call| call.is_in_flight()) {
            call.state = CallState::Interrupted;
        }
    }

    /// DSH's inbox has its own copies after a crash, so the session is opened to drop those too.
    pub fn drop_unplaced(&mut self, io: &mut Io) -> usize {
        let agent = self.id(ROOT).clone();
        let Some(unplaced) = self.unplaced.as_mut().filter(|unplaced| !unplaced.messages.is_empty()) else { return 0 };
        unplaced.drop = true;
        io.effects.push(Effect::Load { agent });
        unplaced.messages.len()
    }

    /// Whether a parked task has no agent yet that it could carry on with.
    pub fn awaits_agent(&self) -> bool {
        self.parked.is_some() && (!self.agents[ROOT].loaded || self.unplaced.is_some())
    }

    pub fn load(&mut self, io: &mut Io) {
        let loaded = self.agents[ROOT].loaded;
        if let Some(parked) = &mut self.parked
            && !loaded
            && !mem::replace(&mut parked.loading, true)
        {
            parked.problem.take_if(|problem| matches!(problem, Problem::NotLoaded { .. }));
            io.effects.push(Effect::Load { agent: self.id(ROOT).clone() });
        }
    }

    pub fn stay_parked(&mut self, error: String) {
        self.withdraw_wake();
        if let Some(parked) = &mut self.parked {
            (parked.problem, parked.loading) = (Some(Problem::NotLoaded { error }), false);
        }
    }

    /// Takes back a parked task's resume, and says whether there was one.
    pub fn withdraw_wake(&mut self) -> bool {
        if !self.is_waking() {
            return false;
        }
        for agent in self.agents.values_mut() {
            agent.calls.iter_mut().for_each(|call| call.fate = None);
            if let Some(hold) = &mut agent.hold {
                *hold = Hold {
                    detail: mem::take(&mut hold.detail),
                    ..Hold::new(hold.cause, hold.strength, hold.since, Stage::Landing)
                };
            }
        }
        true
    }

    /// Tells the model what the restart changed. A redirect brings its own turn.
    pub fn wake(&mut self, redirected: bool, io: &mut Io) {
        let leftovers: Vec<_> = self.agents.iter().map(|(id, agent)| leftover(id, agent)).collect();
        if !redirected || leftovers.len() > 1 || !leftovers[ROOT].calls.is_empty() {
            let text = model::restart_note(&io.settings.templates, &leftovers[ROOT], &leftovers[1..], redirected);
            io.effects.push(Effect::Note { agent: self.id(ROOT).clone(), text, wake: !redirected });
        }
        self.unpark();
        self.agents[ROOT].linger(io.now);
    }
}

fn leftover<'a>(id: &'a str, agent: &'a Agent) -> Leftover<'a> {
    let call = |call: &'a Call| {
        let standing = match &call.state {
            CallState::Finished { output } => model::Standing::Finished(output),
            CallState::Planned => model::Standing::NeverStarted,
            _ => model::Standing::Unknown,
        };
        (call.view(id), standing, matches!(call.fate, Some(Fate::Skip | Fate::Redirected)))
    };
    Leftover {
        session_id: id,
        title: &agent.title,
        calls: agent.calls.iter().map(call).collect(),
        unread: agent.mailbox.waiting().map(|mail| mail.text.as_str()).collect(),
    }
}
