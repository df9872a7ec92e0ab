//! A session's follow-ups, as the page sees them. Their topic is `followUps:<sessionId>`.

use serde::{Deserialize, Serialize};

use crate::api::SessionId;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FollowUpsRequest {
    pub session_id: SessionId,
    pub action: FollowUpsAction,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum FollowUpsAction {
    Get,
    /// With no turn, for the last one. It answers when the model has.
    Generate {
        turn: Option<u32>,
    },
    Start {
        turn: u32,
        task_id: u32,
    },
    StartAll {
        turn: Option<u32>,
    },
    New {
        prompt: String,
    },
    /// Hides the problem if there is one, and otherwise the suggestions.
    Dismiss,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FollowUpsView {
    /// The newest, unless they were dismissed.
    pub suggestions: Option<Suggestions>,
    /// The model is being asked now.
    pub is_suggesting: bool,
    /// Why the last `/tasks` did nothing, or trouble with what was stored.
    pub problem: Option<String>,
    /// The tasks that were started from this session, oldest first. Each has a `RunView`.
    pub started: Vec<SessionId>,
    /// This session was itself started by the plugin, and has a `RunView`.
    pub is_run: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Suggestions {
    pub turn: u32,
    pub tasks: Vec<Suggestion>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Suggestion {
    /// Never used twice in one turn.
    pub id: u32,
    pub title: String,
    pub prompt: String,
    /// The model's wish for the branch's name.
    pub branch: String,
    /// Set once it has been started.
    pub run: Option<SessionId>,
}
