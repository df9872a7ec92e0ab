//! A started task, as the page sees it. Its live phase is in the core's snapshot. Its topic is `run:<sessionId>`.

use serde::{Deserialize, Serialize};

use crate::api::{Millis, SessionId};

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum RunRequest {
    Get {
        session_id: SessionId,
    },
    /// Refused while a task works in it, and with work that is nowhere else.
    RemoveWorktree {
        session_id: SessionId,
        /// Agrees to lose the ignored folders that are too large to keep.
        confirm: Option<bool>,
    },
    RestoreWorktree {
        session_id: SessionId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RunView {
    pub session_id: SessionId,
    /// The session that it was started from.
    pub parent_id: SessionId,
    pub title: String,
    /// Null outside a Git repository, where it shares its parent's folder.
    pub worktree: Option<WorktreeView>,
    /// What the user should know about how it was started, as sentences.
    pub notes: Vec<String>,
    /// From the last time that it stopped working. Null before the first.
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct WorktreeView {
    pub path: String,
    pub branch: String,
    pub removed: bool,
    /// Until when a removed one can be restored.
    pub kept_until: Option<Millis>,
    /// The ignored folders for which its last removal was refused. `confirm` removes it without them.
    pub large_folders: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub ended_at: Millis,
    pub ending: RunEnding,
    /// The model's last answer, cut to 8,000 characters.
    pub answer: String,
    /// What the task itself changed, committed or not. The first 200.
    pub files: Vec<ChangedFile>,
    pub more_files: usize,
    /// Why the files could not be listed.
    pub files_problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum RunEnding {
    Completed,
    Stopped,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangedFile {
    pub path: String,
    pub change: FileChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum FileChange {
    Added,
    Modified,
    Deleted,
}

impl RunEnding {
    /// For a model to read.
    pub fn word(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Stopped => "was stopped",
            Self::Failed => "failed",
        }
    }
}

impl FileChange {
    /// For a model to read.
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        }
    }
}
