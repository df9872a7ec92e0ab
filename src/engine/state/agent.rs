//! One agent of a task: the session itself, or a subagent.

use std::sync::Arc;

use super::call::Call;
use super::goal::Goal;
use super::hold::Hold;
use super::jobs::Jobs;
use super::mailbox::Mailbox;
use super::pause::Pause;
use super::repetition::Repetition;
use super::retries::Retries;
use super::turn::{Activity, Turn};
use crate::api::host::{Effect, Mail, Origin, Verdict};
use crate::api::view::CancelReport;
use crate::api::{Millis, SessionId, Ticket};
use crate::engine::io::Io;
use crate::words;

const TITLE_LIMIT: usize = 80;

#[derive(Debug, Default)]
pub struct Agent {
    pub parent: Option<SessionId>,
    /// The parent's call that started this agent.
    pub owner: Option<String>,
    pub is_loaded: bool,
    pub hold: Hold,
    pub turn: Turn,
    /// When its last turn began.
    pub turn_since: Millis,
    /// The calls of the current step that have no logged result.
    pub calls: Vec<Call>,
    pub mailbox: Mailbox,
    pub goal: Goal,
    pub jobs: Jobs,
    pub retries: Retries,
    pub repetition: Repetition,
    pub sleep: Sleep,
    pub cancelled: Option<CancelReport>,
    pub failure: Option<String>,
    title: String,
    prompt: Prompt,
}

/// After a cancel, the task's own jobs and subagents may not wake it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sleep {
    #[default]
    Awake,
    Asleep,
    /// The last message was no notice, so it may wake the agent.
    Wakeable,
}

/// What started the work in progress.
#[derive(Debug, Default)]
enum Prompt {
    #[default]
    Unknown,
    OfThisTurn(Arc<Mail>),
    /// A notice or a goal has started a turn since, or none is open.
    Earlier(Arc<Mail>),
}

impl Agent {
    pub fn below(parent: Option<SessionId>) -> Self {
        Self { parent, ..Self::default() }
    }

    pub fn title(&self) -> &String {
        &self.title
    }

    pub fn set_title(&mut self, text: &str) {
        self.title = words::clip(text, TITLE_LIMIT);
    }

    pub fn prompt(&self) -> Option<&Arc<Mail>> {
        if let Prompt::OfThisTurn(mail) | Prompt::Earlier(mail) = &self.prompt { Some(mail) } else { None }
    }

    pub fn prompt_of_this_turn(&self) -> Option<&Arc<Mail>> {
        if let Prompt::OfThisTurn(mail) = &self.prompt { Some(mail) } else { None }
    }

    pub fn recall_prompt(&mut self, prompt: Option<Arc<Mail>>) {
        self.set_title(prompt.as_ref().map_or("", |prompt| &prompt.text));
        self.prompt = prompt.map_or(Prompt::Unknown, Prompt::Earlier);
    }

    pub fn claim(&mut self, message_id: &str) {
        let Some(mail) = self.mailbox.claim(message_id) else { return };
        // Later releases give a subagent its task as a message from its parent.
        let is_delegated = self.parent.is_some() && self.prompt().is_none() && mail.origin == Origin::Notice;
        if self.prompt_of_this_turn().is_none()
            && (is_delegated || matches!(mail.origin, Origin::Person | Origin::Prompt))
        {
            self.retries.start_prompt();
            self.set_title(&mail.text);
            self.prompt = Prompt::OfThisTurn(mail);
        }
    }

    /// One turn ends, or the next begins.
    pub fn cross_turns(&mut self, next: Activity, now: Millis) {
        self.prompt = self.prompt().cloned().map_or(Prompt::Unknown, Prompt::Earlier);
        self.mailbox.forget_claimed();
        self.turn.enter(next, now);
    }

    /// Whether it works now, or will without being asked again.
    pub fn is_active(&self) -> bool {
        self.will_work() || self.calls.iter().any(Call::is_in_flight)
    }

    /// Active, and not merely winding down.
    pub fn will_work(&self) -> bool {
        self.turn.is_open() || self.goal.is_armed() || self.turn.expected().is_some()
    }

    /// A job of it runs, whose notice will start a turn.
    pub fn awaits_job(&self) -> bool {
        self.jobs.any_running() && self.sleep == Sleep::Awake
    }

    /// They wait until the person's message is answered, unless a call that the user chose to run may need them.
    pub fn holds_subagents_for_redirect(&self) -> bool {
        self.turn.is_redirected() && !self.calls.iter().any(Call::is_running)
    }

    /// The pause of this very agent.
    pub fn pause(&self) -> Option<&Pause> {
        self.hold.pause()
    }

    pub fn call(&mut self, call_id: &str) -> Option<&mut Call> {
        self.calls.iter_mut().find(|call| call.id() == call_id)
    }

    pub fn end_turn(&mut self, id: &str, keep_inbox: bool, io: &mut Io) {
        match &self.parent {
            Some(parent) if self.turn.is_external() => {
                io.effects.push(Effect::StopExternal { agent: id.into(), parent: parent.clone() });
                self.turn.cut_short();
            }
            _ => {
                io.effects.push(Effect::EndTurn { agent: id.into(), keep_inbox });
                self.wind_down(io);
            }
        }
    }

    /// The turn's signal has fired, so DSH itself stops whatever goes through a gate now.
    pub fn wind_down(&mut self, io: &mut Io) {
        let_go(self.turn.ticket().into_iter().chain(self.calls.iter_mut().filter_map(Call::leave_gate)), io);
        self.calls.retain(Call::is_in_flight);
        self.calls.iter_mut().for_each(Call::kill);
        self.retries.give_up();
        if !self.turn.is_idle() {
            self.turn.enter(Activity::Stopping, io.now);
        }
    }
}

/// Ends waits at gates that lead nowhere any more.
pub fn let_go(tickets: impl IntoIterator<Item = Ticket>, io: &mut Io) {
    io.effects.extend(tickets.into_iter().map(|ticket| Effect::Release { ticket, verdict: Verdict::Pass }));
}
