//! What is stored for a task. Changing these types changes the format on disk.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Io;
use super::call::{Call, CallState};
use super::hold::Stage;
use super::mailbox::for_next_step;
use super::outcome::Problem;
use super::task::{ROOT, Task};
use crate::api::host::Mail;
use crate::api::intent::Strength;
use crate::api::service::ToolCall;
use crate::api::view::{Cause, Limits};
use crate::api::{Millis, SessionId};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub session_id: SessionId,
    /// The DSH home that has the session, where that is known.
    pub home: Option<String>,
    pub pause: Option<StoredPause>,
    /// The pause that a task which is running comes back with, should the host die.
    pub running: Option<StoredPause>,
    pub limits: Option<StoredLimits>,
    pub messages: Vec<Arc<Mail>>,
    /// DSH's log has none of `messages` before this time.
    pub log_since: Millis,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredPause {
    pub cause: Cause,
    pub strength: Strength,
    pub since: Millis,
    pub detail: String,
    pub resume_at: Option<Millis>,
    /// When the task last carried on by itself after a restart.
    pub continued_at: Option<Millis>,
    pub landed: bool,
    pub goal_armed: bool,
    pub prompt: Option<Arc<Mail>>,
    pub calls: Vec<StoredCall>,
    pub subagents: Vec<StoredSubagent>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredLimits {
    #[serde(flatten)]
    pub left: Limits,
    /// Answers that DSH logged after this time are not yet counted.
    pub counted_at: Millis,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredSubagent {
    pub session_id: SessionId,
    pub parent_id: SessionId,
    pub title: String,
    pub calls: Vec<StoredCall>,
    pub messages: Vec<Arc<Mail>>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct StoredCall {
    pub call: Arc<ToolCall>,
    pub state: StoredState,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum StoredState {
    Held,
    /// It counts as interrupted, unless DSH's log has its result.
    Started,
    Interrupted,
    Finished(String),
}

/// A record as the store found it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub record: Record,
    pub written_at: Millis,
    /// Why `record` is only a stand-in for the file.
    pub problem: Option<Problem>,
}

impl Task {
    pub fn record(&self, home: &str, io: &Io) -> Option<Record> {
        let root = &self.agents[ROOT];
        let mut messages = self.messages_to_record();
        let (pause, running) = match self.stored_pause() {
            Some(pause) if self.parked.as_ref().is_some_and(|parked| parked.calls_unknown) => (None, Some(pause)),
            Some(pause) => (Some(pause), None),
            None => (None, self.restart_pause(io).filter(|_| !io.closed)),
        };
        // Until the turn's first request, its prompt is in no file of DSH's.
        let prompt = root.prompt.as_ref().filter(|_| running.is_some() && self.parked.is_none() && root.prompt_is_new);
        if let Some(prompt) = prompt.filter(|prompt| messages.iter().all(|mail| mail.id != prompt.id)) {
            messages.insert(0, for_next_step(prompt));
        }
        let earlier = self.disk.record.as_ref();
        (pause.is_some() || running.is_some() || self.stored_limits.is_some() || !messages.is_empty()).then(|| Record {
            session_id: self.id(ROOT).clone(),
            home: if root.loaded { Some(home.into()) } else { earlier.and_then(|record| record.home.clone()) },
            pause,
            running,
            limits: self.stored_limits.clone(),
            messages,
            log_since: root.turn_since,
        })
    }

    pub fn messages_to_record(&self) -> Vec<Arc<Mail>> {
        if self.keeps_mail || self.has_hold() || self.unplaced.is_some() { self.messages_at_risk() } else { Vec::new() }
    }

    pub fn messages_at_risk(&self) -> Vec<Arc<Mail>> {
        let unplaced = self.unplaced.as_ref().map_or(&[][..], |unplaced| &unplaced.messages);
        let known: HashSet<_> = unplaced.iter().map(|mail| &mail.id).collect();
        unplaced
            .iter()
            .cloned()
            .chain(self.agents[ROOT].mailbox.at_risk().filter(|mail| !known.contains(&mail.id)))
            .collect()
    }

    /// No turn outlives the process, so a subagent's own pause is stored as one of the whole task.
    pub fn stored_pause(&self) -> Option<StoredPause> {
        // A parked task stays paused on disk until there is an agent to carry on with.
        let counts = |stage| stage != Stage::Resuming || self.awaits_agent();
        let hold = self.agents.values().find_map(|agent| agent.hold.as_ref().filter(|hold| counts(hold.stage)))?;
        Some(StoredPause {
            cause: hold.cause,
            strength: hold.strength,
            since: hold.since,
            detail: hold.detail.clone(),
            resume_at: hold.resume_at,
            landed: hold.stage != Stage::Pausing,
            ..self.standing(true)
        })
    }

    /// Leaves out the calls and messages, which would make it change with every step. The log has those.
    pub fn restart_pause(&self, io: &Io) -> Option<StoredPause> {
        let works = self.is_waking() || self.agents.values().any(|agent| agent.will_work());
        (works && io.settings.recovery.enabled && self.is_attended()).then(|| StoredPause {
            cause: Cause::Restart,
            since: self.agents[ROOT].turn_since,
            ..self.standing(false)
        })
    }

    pub fn standing(&self, in_full: bool) -> StoredPause {
        let root = &self.agents[ROOT];
        let calls = |index| if in_full { self.stored_calls(index) } else { Vec::new() };
        let subagent = |index: usize| StoredSubagent {
            session_id: self.id(index).clone(),
            parent_id: self.id(self.parent(index).unwrap_or(ROOT)).clone(),
            title: self.agents[index].title.clone(),
            calls: calls(index),
            messages: self.agents[index].mailbox.waiting().filter(|_| in_full).cloned().collect(),
        };
        StoredPause {
            continued_at: self.continued_at,
            goal_armed: root.goal_armed || root.rearm_goal,
            prompt: root.prompt.clone(),
            calls: calls(ROOT),
            subagents: (1..self.agents.len()).map(subagent).collect(),
            ..StoredPause::default()
        }
    }

    fn stored_calls(&self, index: usize) -> Vec<StoredCall> {
        // Where no pause holds it, a call may start before the record says so.
        let held = self.parked.is_some() || self.is_paused(index);
        let state = |call: &Call| match &call.state {
            CallState::Finished { output } => StoredState::Finished(output.clone()),
            CallState::Interrupted => StoredState::Interrupted,
            _ if held && (call.is_unstarted() || call.asking) => StoredState::Held,
            _ => StoredState::Started,
        };
        self.agents[index]
            .calls
            .iter()
            .filter(|call| call.program.is_none())
            .map(|call| StoredCall { call: call.tool.clone(), state: state(call) })
            .collect()
    }
}

impl StoredCall {
    pub fn revive(self, since: Millis) -> Call {
        let state = match self.state {
            StoredState::Held => CallState::Planned,
            StoredState::Started => CallState::Killing,
            StoredState::Interrupted => CallState::Interrupted,
            StoredState::Finished(output) => CallState::Finished { output },
        };
        Call::new(self.call, state, since)
    }
}
