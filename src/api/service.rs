//! What `ctx.get("taskControl")` answers.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::view::TaskView;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Reply {
    Done {
        #[cfg_attr(test, ts(type = "true"))]
        ok: bool,
        text: String,
    },
    Refused {
        #[cfg_attr(test, ts(type = "false"))]
        ok: bool,
        error: String,
        /// Held or interrupted calls need a choice.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        need_confirmation: Option<bool>,
    },
}

impl Reply {
    pub fn done(text: String) -> Self {
        Self::Done { ok: true, text }
    }

    pub fn refused(error: String) -> Self {
        Self::Refused { ok: false, error, need_confirmation: None }
    }

    pub fn needs_choice(error: String) -> Self {
        Self::Refused { ok: false, error, need_confirmation: Some(true) }
    }
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TaskState {
    pub status: Status,
    pub paused: bool,
    pub forced: bool,
    /// The latest interrupted call.
    pub interrupted_tool: Option<ToolCall>,
    /// The held calls.
    pub deferred_tools: Option<Vec<ToolCall>>,
    /// The content of the prompt that started the paused task.
    #[cfg_attr(test, ts(type = "unknown[] | null"))]
    pub resume_content: Option<Box<RawValue>>,
    #[serde(flatten)]
    pub view: TaskView,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Running,
    /// Also while paused.
    Idle,
    /// The session has no loaded agent.
    #[default]
    Offline,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub name: String,
    /// JSON text, as the model wrote it.
    pub arguments: String,
    pub call_id: String,
}

/// What planning needs to know of a task.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    /// It runs or is paused, on any host.
    pub is_busy: bool,
    /// A pause has been asked for, or has landed.
    pub is_held: bool,
    /// One of its background jobs runs.
    pub has_jobs: bool,
}

/// One task of `list()`, with its subagents.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Listed {
    /// Its index in the list before.
    AsBefore(usize),
    Built(Vec<TaskState>),
}
