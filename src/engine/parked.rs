//! A pause that outlives its turns: taking it from disk, opening its session, and waking it.

use std::mem;

use super::Io;
use super::agent::{Activity, Agent};
use super::call::{Call, CallState, Fate};
use super::hold::{Hold, Stage};
use super::mailbox::Mailbox;
use super::outcome::Problem;
use super::record::{Stored, StoredCall, StoredPause};
use super::task::{ROOT, Task};
use super::unplaced::Unplaced;
use crate::api::host::{Effect, Mail};
use crate::text::model::{self, Leftover};

#[derive(Default)]
pub struct Parked {
    /// Why its record is only a stand-in for the file.
    pub problem: Option<Problem>,
    pub opening: Opening,
    /// The host died while the task ran, so only DSH's log knows its calls.
    pub calls_unknown: bool,
}

/// How far DSH is with opening a parked task's session for us.
#[derive(Default, PartialEq)]
pub enum Opening {
    #[default]
    NotAsked,
    Asked,
    Failed {
        error: String,
    },
}

impl Parked {
    pub fn latest_problem(&self) -> Option<Problem> {
        match &self.opening {
            Opening::Failed { error } => Some(Problem::NotLoaded { error: error.clone() }),
            _ => self.problem.clone(),
        }
    }
}

impl Task {
    pub fn adopt(&mut self, stored: Option<Stored>, owned: bool, io: &mut Io) {
        self.forget_stored();
        self.disk.take_up(stored.as_ref(), owned);
        self.stored_limits = stored.as_ref().and_then(|stored| stored.record.limits.clone());
        self.limits = self.stored_limits.as_ref().map(|stored| stored.left.clone()).unwrap_or_default();
        let Some(Stored { record, written_at, problem }) = stored else { return };
        self.began = written_at;
        self.agents[ROOT].turn_since = record.log_since;
        self.unplaced = Some(Unplaced::new(record.messages, written_at));
        let calls_unknown = record.pause.is_none();
        if let Some(pause) = record.pause.or(record.running) {
            self.park(pause, problem);
            self.parked.iter_mut().for_each(|parked| parked.calls_unknown = calls_unknown);
        }
        self.ask_for_log(io);
    }

    pub fn park(&mut self, pause: StoredPause, problem: Option<Problem>) {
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

    pub fn give_up_on_started_calls(&mut self) {
        for call in self.agents.values_mut().flat_map(|agent| &mut agent.calls).filter(|call| call.is_in_flight()) {
            call.state = CallState::Interrupted;
        }
    }

    /// Whether a parked task has no agent yet that it could carry on with.
    pub fn awaits_agent(&self) -> bool {
        self.parked.is_some() && (!self.agents[ROOT].loaded || self.unplaced.is_some())
    }

    pub fn load(&mut self, io: &mut Io) {
        let loaded = self.agents[ROOT].loaded;
        if let Some(parked) = &mut self.parked
            && !loaded
            && mem::replace(&mut parked.opening, Opening::Asked) != Opening::Asked
        {
            io.effects.push(Effect::Load { agent: self.id(ROOT).clone() });
        }
    }

    pub fn stay_parked(&mut self, error: String) {
        self.withdraw_wake();
        if let Some(parked) = &mut self.parked {
            parked.opening = Opening::Failed { error };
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
