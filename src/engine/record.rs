//! What is stored for a task. Changing these types changes the format on disk.
//!
//! The fields with a default are those that format 1 lacks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::host::{Answer, Mail};
use crate::api::intent::{Choice, Limits, Strength};
use crate::api::outcome::Problem;
use crate::api::service::ToolCall;
use crate::api::view::Cause;
use crate::api::{Millis, SessionId};

/// After a restart, a task carries on by itself only this soon. Later, the user may have moved on.
pub const CONTINUE_WITHIN: Millis = 15 * 60 * 1000;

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
    #[serde(default)]
    pub commands: Vec<StoredCommand>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredPause {
    #[serde(flatten)]
    pub trigger: Trigger,
    #[serde(default)]
    pub other_triggers: Vec<Trigger>,
    pub strength: Strength,
    /// It keeps the task's commands suspended.
    #[serde(default)]
    pub freezes: bool,
    pub since: Millis,
    /// When the task last carried on by itself after a restart.
    pub continued_at: Option<Millis>,
    pub landed: bool,
    pub goal_armed: bool,
    pub prompt: Option<Arc<Mail>>,
    pub calls: Vec<StoredCall>,
    pub subagents: Vec<StoredSubagent>,
}

/// One cause of a pause.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trigger {
    pub cause: Cause,
    pub detail: String,
    /// When this cause ends by itself.
    pub resume_at: Option<Millis>,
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
#[serde(rename_all = "camelCase")]
pub struct StoredCall {
    pub call: Arc<ToolCall>,
    pub state: StoredState,
    #[serde(default)]
    pub at_breakpoint: bool,
    #[serde(default)]
    pub choice: Option<Choice>,
    /// What the user answered to its question or approval during the pause.
    #[serde(default)]
    pub answer: Option<Answer>,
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

/// A command whose processes may outlive the host.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredCommand {
    pub mark: String,
    pub label: String,
    pub started_at: Millis,
    /// DSH's id, if it is a background job.
    pub job_id: Option<String>,
    /// We may have stopped its processes.
    pub suspended: bool,
    pub wish: Option<Wish>,
}

/// What the user asked for one job, whatever a pause does with the rest.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Wish {
    Frozen,
    Running,
}

/// A record as the store found it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub record: Record,
    pub written_at: Millis,
    /// Why `record` is only a stand-in for the file.
    pub problem: Option<Problem>,
}

/// A record to write, or with `None` to remove.
pub struct Write {
    pub session: SessionId,
    pub revision: u64,
    pub record: Option<Record>,
    /// The agents whose logs DSH must flush before this write counts as done.
    pub agents: Vec<SessionId>,
}

impl Record {
    /// Whether a starting host has to do something about it, with nobody asking.
    pub fn is_due_at_boot(&self, now: Millis) -> bool {
        let is_due = |pause: &StoredPause| {
            let may_continue = now.saturating_sub(pause.since) < CONTINUE_WITHIN;
            pause.triggers().any(|it| it.resume_at.is_some() || (it.cause == Cause::Restart && may_continue))
        };
        self.may_have_processes() || self.pause.as_ref().is_some_and(is_due)
    }

    pub fn may_have_processes(&self) -> bool {
        let has_started_call = |pause: &StoredPause| {
            let mut calls = pause.calls.iter().chain(pause.subagents.iter().flat_map(|subagent| &subagent.calls));
            calls.any(|call| call.state == StoredState::Started)
        };
        self.running.is_some() || !self.commands.is_empty() || self.pause.as_ref().is_some_and(has_started_call)
    }

    /// It tells of work that is going on, and so means something to another host only once its own has died.
    pub fn is_of_live_work(&self) -> bool {
        self.running.is_some() || (self.pause.is_none() && !self.commands.is_empty())
    }
}

impl StoredPause {
    pub fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        std::iter::once(&self.trigger).chain(&self.other_triggers)
    }
}

impl Trigger {
    pub fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into(), resume_at: None }
    }
}

impl StoredCall {
    pub fn new(call: Arc<ToolCall>, state: StoredState) -> Self {
        Self { call, state, at_breakpoint: false, choice: None, answer: None }
    }
}
