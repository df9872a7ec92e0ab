//! The body and the answer of `POST /api/task-control`.

pub mod admission;
pub mod notices;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::notices::Notice;
use crate::api::intent::{CancelOptions, Choice, PauseOptions, ResumeOptions};
use crate::api::service::Reply;
use crate::api::view::TaskView;
use crate::api::{Millis, SessionId};
use crate::settings::Settings;
use crate::text::Lang;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct RouteRequest {
    /// The page's language, for the answer and for later command replies.
    pub lang: Option<Lang>,
    pub action: Action,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Action {
    /// Answers at once unless `version` is current; then at the next change, or after 2 seconds.
    Poll {
        #[cfg_attr(test, ts(optional))]
        version: Option<String>,
        /// The sessions on show. They are listed even when the list is cut.
        #[serde(default)]
        watch: Vec<SessionId>,
    },
    Pause {
        target: RouteTarget,
        #[serde(default)]
        options: PauseOptions,
    },
    Resume {
        target: RouteTarget,
        #[serde(default)]
        options: ResumeOptions,
    },
    Choose {
        target: RouteTarget,
        choices: BTreeMap<String, Choice>,
    },
    Cancel {
        target: RouteTarget,
        #[serde(default)]
        options: CancelOptions,
    },
    /// What follows `/task-control`, such as `pause for 30m` or `jobs kill bash-1`.
    Command {
        session_id: SessionId,
        input: String,
    },
    Dismiss {
        target: RouteTarget,
    },
    Settings {
        /// By dotted key, such as `recovery.enabled`. Null goes back to the default.
        #[cfg_attr(test, ts(type = "Record<string, string | number | boolean | null>"))]
        changes: serde_json::Map<String, serde_json::Value>,
    },
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum RouteTarget {
    All,
    SessionId(SessionId),
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RouteAnswer {
    /// Null for a poll.
    pub reply: Option<Reply>,
    /// Null for a poll that saw no change, and for a request that could not be read.
    pub snapshot: Option<Snapshot>,
}

/// Everything that any tab shows.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    /// `<instance>:<counter>`. Within one instance, a higher counter is newer.
    pub version: String,
    /// The host's clock, which all other times are read against.
    pub now: Millis,
    /// Newest task first, each followed by its subagents. A session that is not here is idle.
    pub tasks: Vec<TaskView>,
    /// What of those tasks is worth a notification.
    pub notices: Vec<Notice>,
    /// How many older tasks were left out.
    pub more_tasks: usize,
    /// For what features outside the core keep: a number that changes when the topic does. Old topics drop out.
    pub news: BTreeMap<String, u64>,
    pub settings: Settings,
    /// The dotted keys of those that are not at their defaults.
    pub changed_settings: Vec<String>,
    /// Trouble with the settings, as sentences for the user.
    pub settings_problems: Vec<String>,
}
