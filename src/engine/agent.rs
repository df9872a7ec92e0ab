//! One agent of a task: the session itself, or a subagent.

use std::sync::Arc;

use super::Io;
use super::call::{Call, CallState};
use super::hold::Hold;
use super::jobs::Jobs;
use super::mailbox::Mailbox;
use super::recovery::Recovery;
use crate::api::host::{Effect, Mail, Verdict};
use crate::api::view::CancelReport;
use crate::api::{Millis, SessionId, Ticket};
use crate::words;

/// How long an idle agent counts as active when a wake-up or its report is known to follow.
const LINGER: Millis = 5000;
pub const TITLE_LIMIT: usize = 80;

#[derive(Debug, Default)]
pub struct Agent {
    pub parent: Option<SessionId>,
    /// The parent's call that started this agent.
    pub owner: Option<String>,
    pub loaded: bool,
    pub activity: Activity,
    pub activity_since: Millis,
    pub turn_since: Millis,
    pub lingers_until: Option<Millis>,
    /// A person's message has come, and its turn waits for DSH's maintenance, such as `/compact`.
    pub wake_pending: bool,
    pub hold: Option<Hold>,
    /// The calls of the current step that have no logged result.
    pub calls: Vec<Call>,
    pub mailbox: Mailbox,
    pub title: String,
    /// The prompt that started the work in progress.
    pub prompt: Option<Arc<Mail>>,
    /// The current turn took it. Otherwise a notice or a goal has started this turn.
    pub prompt_is_new: bool,
    pub goal_armed: bool,
    /// Ending a turn disarms the goal. Where that was not the user's wish, the next step arms it again.
    pub rearm_goal: bool,
    pub jobs: Jobs,
    pub recovery: Recovery,
    pub redirect: Option<Redirect>,
    pub quiet: Option<Quiet>,
    pub cancelled: Option<CancelReport>,
    pub failure: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    /// DSH's own work between two gates.
    Preparing,
    AtStep(Ticket),
    AtRequest(Ticket),
    Reasoning,
    /// The request was cut, and comes back to its gate.
    Cut,
    BackingOff,
    Calling,
    /// The turn was aborted and winds down.
    Stopping,
    /// Runs outside DSH, beyond every gate.
    External {
        told_to_stop: bool,
    },
}

/// A person's message is on its way to the model. The agents below wait until it is answered.
#[derive(Debug)]
pub struct Redirect {
    pub message_id: String,
    /// A step has taken it.
    pub sent: bool,
}

/// After a cancel, the task's own jobs and subagents may not wake it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quiet {
    Asleep,
    /// The last message was no notice, so it may wake the agent.
    Wakeable,
}

impl Agent {
    pub fn enter(&mut self, activity: Activity, now: Millis) {
        self.activity = activity;
        self.activity_since = now;
    }

    pub fn linger(&mut self, now: Millis) {
        self.lingers_until = Some(now + LINGER);
    }

    pub fn set_prompt(&mut self, prompt: Option<Arc<Mail>>) {
        self.title = prompt.as_ref().map(|prompt| words::clip(&prompt.text, TITLE_LIMIT)).unwrap_or_default();
        self.prompt = prompt;
    }

    pub fn has_turn(&self) -> bool {
        !matches!(self.activity, Activity::Idle | Activity::Stopping)
    }

    /// Whether it works now, or will without being asked again.
    pub fn is_active(&self) -> bool {
        self.will_work() || self.calls.iter().any(Call::is_in_flight)
    }

    /// Active, and not merely winding down.
    pub fn will_work(&self) -> bool {
        self.has_turn() || self.goal_armed || self.lingers_until.is_some() || self.wake_pending
    }

    /// A job of it runs, whose notice will start a turn.
    pub fn awaits_job(&self) -> bool {
        self.jobs.any_running() && self.quiet.is_none()
    }

    /// The hold on this very agent, unless it is being lifted.
    pub fn pause(&self) -> Option<&Hold> {
        self.hold.as_ref().filter(|hold| hold.pauses())
    }

    pub fn call(&mut self, call_id: &str) -> Option<&mut Call> {
        self.calls.iter_mut().find(|call| call.tool.call_id == call_id)
    }

    pub fn end_turn(&mut self, id: &str, keep_inbox: bool, io: &mut Io) {
        match (self.activity, &self.parent) {
            (Activity::External { .. }, Some(parent)) => {
                io.effects.push(Effect::StopExternal { agent: id.into(), parent: parent.clone() });
                self.activity = Activity::External { told_to_stop: true };
            }
            _ => {
                io.effects.push(Effect::EndTurn { agent: id.into(), keep_inbox });
                self.wind_down(io);
            }
        }
    }

    /// The turn's signal has fired, so DSH itself stops whatever goes through a gate now.
    pub fn wind_down(&mut self, io: &mut Io) {
        let own = match self.activity {
            Activity::AtStep(ticket) | Activity::AtRequest(ticket) => Some(ticket),
            _ => None,
        };
        let tickets = own.into_iter().chain(self.calls.iter_mut().filter_map(|call| call.ticket.take()));
        io.effects.extend(tickets.map(|ticket| Effect::Release { ticket, verdict: Verdict::Pass }));
        self.calls.retain(Call::is_in_flight);
        self.recovery.retry = None;
        for call in &mut self.calls {
            call.state = CallState::Killing;
        }
        if self.activity != Activity::Idle {
            self.enter(Activity::Stopping, io.now);
        }
    }

    pub fn disarm_goal(&mut self, id: &str, io: &mut Io) {
        self.rearm_goal = false;
        if self.goal_armed {
            self.goal_armed = false;
            io.effects.push(Effect::SetGoal { agent: id.into(), armed: false });
        }
    }
}
