//! What is stored for a task. Changing these types changes the format on disk.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::call::{Call, CallState};
use super::hold::Stage;
use super::outcome::Problem;
use super::task::{ROOT, Task};
use crate::api::host::Mail;
use crate::api::intent::Strength;
use crate::api::service::ToolCall;
use crate::api::view::Cause;
use crate::api::{Millis, SessionId};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub session_id: SessionId,
    /// The DSH home that has the session, where that is known.
    pub home: Option<String>,
    /// `None` once the pause is over, while the messages that it kept are still on their way.
    pub pause: Option<StoredPause>,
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
    pub landed: bool,
    pub goal_armed: bool,
    pub prompt: Option<Arc<Mail>>,
    pub calls: Vec<StoredCall>,
    pub subagents: Vec<StoredSubagent>,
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
    pub fn record(&self, home: &str) -> Option<Record> {
        let root = &self.agents[ROOT];
        let mut messages = self.unplaced.as_ref().map(|unplaced| unplaced.messages.clone()).unwrap_or_default();
        let unplaced = messages.len();
        for mail in root.mailbox.at_risk() {
            if !messages[..unplaced].iter().any(|kept| kept.id == mail.id) {
                messages.push(mail);
            }
        }
        let pause = self.stored_pause();
        let earlier = self.disk.record.as_ref();
        (pause.is_some() || !messages.is_empty()).then(|| Record {
            session_id: self.id(ROOT).clone(),
            home: if root.loaded { Some(home.into()) } else { earlier.and_then(|record| record.home.clone()) },
            pause,
            messages,
            log_since: root.turn_since,
        })
    }

    /// No turn outlives the process, so a subagent's own pause is stored as one of the whole task.
    pub fn stored_pause(&self) -> Option<StoredPause> {
        // A parked task stays paused on disk until there is an agent to carry on with.
        let counts = |stage| stage != Stage::Resuming || self.awaits_agent();
        let hold = self.agents.values().find_map(|agent| agent.hold.as_ref().filter(|hold| counts(hold.stage)))?;
        let root = &self.agents[ROOT];
        let subagent = |index: usize| StoredSubagent {
            session_id: self.id(index).clone(),
            parent_id: self.id(self.parent(index).unwrap_or(ROOT)).clone(),
            title: self.agents[index].title.clone(),
            calls: self.stored_calls(index),
            messages: self.agents[index].mailbox.waiting().cloned().collect(),
        };
        Some(StoredPause {
            cause: hold.cause,
            strength: hold.strength,
            since: hold.since,
            landed: hold.stage != Stage::Pausing,
            goal_armed: root.goal_armed || root.rearm_goal,
            prompt: root.prompt.clone(),
            calls: self.stored_calls(ROOT),
            subagents: (1..self.agents.len()).map(subagent).collect(),
        })
    }

    fn stored_calls(&self, index: usize) -> Vec<StoredCall> {
        // Where no pause holds it, a call may start before the record says so.
        let held = self.parked.is_some() || self.pauses_over(index).next().is_some();
        let state = |call: &Call| match &call.state {
            CallState::Finished { output } => StoredState::Finished(output.clone()),
            CallState::Interrupted => StoredState::Interrupted,
            _ if held && (call.is_unstarted() || call.asking) => StoredState::Held,
            _ => StoredState::Started,
        };
        self.agents[index].calls.iter().map(|call| StoredCall { call: call.tool.clone(), state: state(call) }).collect()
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
