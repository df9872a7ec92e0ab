//! What a job can ask of DSH, where `host/planning/answers.ts` is the other side, and of the core.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Context, Result};
use crate::api::service::Activity;
use crate::api::{Millis, SessionId};

pub trait Dsh {
    /// Waits for the answer, which is JSON text.
    fn ask(&self, ask: &Ask) -> Result<String>;
    /// Tells the open pages that this topic has changed. See `Snapshot::news`.
    fn announce(&self, topic: &str);
    fn activity(&self, session: &str) -> Result<Activity>;
    /// Runs what follows `/task-control`, and waits until its effect is on disk.
    fn command(&self, session: &str, input: &str) -> Result<()>;
}

impl Context<'_> {
    pub fn ask<Answer: DeserializeOwned>(self, ask: &Ask) -> Result<Answer> {
        serde_json::from_str(&self.dsh.ask(ask)?).map_err(|error| error.to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Ask {
    /// Answered with `SessionFacts`. It opens a session that is closed.
    Session { session: SessionId },
    /// Answered with a list of `DshWorkspace`.
    Workspaces,
    /// Answered with a list of `TaskFolder`, for open and closed sessions.
    TaskFolders,
    /// Answered with a `SaidPage`: the last, or the one that `before` names.
    Said { session: SessionId, before: Option<u32> },
    /// One model call with no tools, answered with `Completed`.
    Complete(Completion),
    /// Answered with the id of a new session that has the preset, model and permissions of `like`.
    CreateSession { like: SessionId, cwd: String, title: String },
    /// Sends a prompt as a person would, so that recovery may pause the task. `background` goes with it, as the
    /// plugin's own message.
    Prompt { session: SessionId, text: String, background: String },
    /// Puts away a session that was never prompted.
    Discard { session: SessionId },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Completion {
    /// Whose model answers, where `provider` and `model` do not say.
    pub session: SessionId,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub system: String,
    pub prompt: String,
    pub max_tokens: u32,
    pub temperature: f64,
    pub timeout_ms: Millis,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Completed {
    /// As far as it got.
    pub text: String,
    pub timed_out: bool,
    /// Why the provider failed, if it did.
    pub failure: Option<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SessionFacts {
    pub cwd: String,
}

/// A folder that a task, or one of its subagents, works in.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskFolder {
    pub task: SessionId,
    pub folder: String,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DshWorkspace {
    pub id: String,
    pub path: String,
    pub title: String,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SaidPage {
    pub newest_first: Vec<Said>,
    /// Names the page before this one, if there may be one.
    pub older: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Said {
    Prompt(String),
    Answer { text: String, calls: Vec<String> },
    TurnEnd { number: u32, ended_at: Millis, reason: String },
}
