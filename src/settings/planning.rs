//! The settings of follow-ups and the board. Both cost tokens, so both start off.

use serde::{Deserialize, Serialize};

use crate::api::Millis;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FollowUpSettings {
    /// After every completed turn. `/tasks` works without it.
    pub suggest: bool,
    /// 1 to 5.
    pub max_tasks: usize,
    /// 64 to 32,000.
    pub max_tokens: u32,
    /// 0 to 2.
    pub temperature: f64,
    /// 100 to 600,000.
    pub timeout_ms: Millis,
    pub mode: SuggestionMode,
    /// 500 to 1,000,000.
    pub max_fork_chars: usize,
    /// The length of a digest: 500 to 1,000,000.
    pub max_input_chars: usize,
    /// Tries a digest when a fork fails or brings nothing usable.
    pub fallback: bool,
    pub skip_subagents: bool,
    pub skip_task_sessions: bool,
    /// Outside a Git repository, a task runs in its parent's folder. Off, it does not start.
    pub worktree_fallback: bool,
    pub worktree_prefix: String,
    /// Empty for the turn's own.
    pub provider: String,
    pub model: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum SuggestionMode {
    /// The recent conversation.
    Fork,
    /// A short summary of the turn.
    Digest,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardSettings {
    pub enabled: bool,
}

impl Default for FollowUpSettings {
    fn default() -> Self {
        Self {
            suggest: false,
            max_tasks: 3,
            max_tokens: 1024,
            temperature: 0.3,
            timeout_ms: 15_000,
            mode: SuggestionMode::Fork,
            max_fork_chars: 12_000,
            max_input_chars: 6000,
            fallback: true,
            skip_subagents: true,
            skip_task_sessions: true,
            worktree_fallback: true,
            worktree_prefix: "task/".into(),
            provider: String::new(),
            model: String::new(),
        }
    }
}
