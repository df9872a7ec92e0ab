//! The jobs that the host hands over, and their answer.

use std::collections::HashMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::board::api::{BoardRequest, BoardUpdate};
use super::follow_ups::api::{FollowUpsRequest, FollowUpsView};
use super::runs::api::{RunRequest, RunView};
use crate::api::SessionId;
use crate::api::service::Reply;
use crate::api::to_json;
use crate::settings::Settings;
use crate::text::Lang;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PlanJob"))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Job {
    /// A `PlanRequest` as JSON text.
    Route { body: String },
    /// What follows `/tasks` or `/task-control tasks`.
    Command { session: SessionId, input: String, is_long_form: bool },
    /// A call of the model's. `session` is its task's, and `caller` may be a subagent. `arguments` is JSON text.
    Tool { session: SessionId, caller: SessionId, name: String, arguments: String },
    /// A task has come to its end.
    Ended { session: SessionId, cancelled: bool, is_headless: bool },
    /// A subagent has finished its turn.
    SubagentIdle { session: SessionId, parent: SessionId, is_headless: bool },
    /// A session is about to work in a folder that does not exist. A refusal says why it does not.
    FolderMissing { folder: String },
    /// It is time to delete the removed worktrees that have expired.
    TidyUp,
}

impl Job {
    /// A headless run exits when its task ends, so a suggestion would be paid for and never arrive.
    pub fn is_needed(&self, Settings { follow_ups, .. }: &Settings) -> bool {
        match self {
            Self::Ended { is_headless, .. } => !is_headless,
            Self::SubagentIdle { is_headless, .. } => !is_headless && follow_ups.suggest && !follow_ups.skip_subagents,
            Self::Route { .. }
            | Self::Command { .. }
            | Self::Tool { .. }
            | Self::FolderMissing { .. }
            | Self::TidyUp => true,
        }
    }
}

/// A body that is no JSON object is left for the core to refuse.
pub fn is_plan_request(body: &str) -> bool {
    serde_json::from_str::<HashMap<String, IgnoredAny>>(body).is_ok_and(|fields| fields.contains_key("plan"))
}

/// A body of `POST /api/task-control` that has `plan` in place of `action`.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct PlanRequest {
    pub lang: Option<Lang>,
    pub plan: Plan,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Plan {
    FollowUps(FollowUpsRequest),
    Run(RunRequest),
    Board(Box<BoardRequest>),
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanAnswer {
    pub reply: Reply,
    /// How the thing asked about stands afterwards. Null with a refusal.
    pub view: View,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "PlanView"))]
#[serde(untagged)]
pub enum View {
    None,
    FollowUps(FollowUpsView),
    Run(Box<RunView>),
    Board(Box<BoardUpdate>),
}

pub fn refusal(error: String) -> String {
    to_json(&PlanAnswer { reply: Reply::refused(error), view: View::None })
}
