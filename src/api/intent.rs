//! What a person or a plugin asks for, whichever way it came in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Millis, SessionId};

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Intent {
    Pause(PauseOptions),
    Resume(ResumeOptions),
    /// Stores choices, by `callId` or `key`, without resuming.
    Choose(BTreeMap<String, Choice>),
    Cancel(CancelOptions),
    /// Adds budgets or a breakpoint.
    Limit(Limits),
    ClearLimits,
    Jobs(JobsRequest),
    /// Hides what the last cancel or failure left on show.
    Dismiss,
    Status,
    Debug,
    Doctor,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub steps: Option<u64>,
    pub tokens: Option<u64>,
    pub until: Option<Millis>,
    /// How the task is paused when a budget is used up.
    pub strength: Strength,
    pub breakpoints: Vec<Breakpoint>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Breakpoint {
    pub tool: String,
    /// Empty holds every call of the tool.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum JobsRequest {
    List,
    Output(String),
    /// `None` is every running job.
    Act(JobAction, Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JobAction {
    Kill,
    Freeze,
    Thaw,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Session(SessionId),
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PauseOptions {
    pub mode: Option<Mode>,
    /// What a safe pause does with reasoning in flight.
    pub reason: Option<Reasoning>,
    /// When the task resumes by itself, in milliseconds since the epoch.
    pub resume_at: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct ResumeOptions {
    /// Alone, means `choice: 'rerun'`.
    pub confirm: Option<bool>,
    /// For every call that has no choice yet, and that `choices` does not name.
    pub choice: Option<Choice>,
    /// The `key` of each call that the user has seen. If given, `choice` covers no other.
    pub seen: Option<Vec<String>>,
    /// By a call's `callId`, or by its `key` where two subagents use the same id.
    pub choices: Option<BTreeMap<String, Choice>>,
    /// Runs one call or one model step, then pauses again.
    pub step: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct CancelOptions {
    /// Also drops the queued messages.
    pub clear: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    #[default]
    Safe,
    Freeze,
    Force,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Reasoning {
    #[default]
    Wait,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Choice {
    Rerun,
    Skip,
}

/// A mode and a reasoning rule in one, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Strength {
    #[default]
    SafeWait,
    SafeStop,
    Freeze,
    Force,
}
