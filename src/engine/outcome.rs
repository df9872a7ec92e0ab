//! What a command did, and what can be wrong with a task's stored state.

use crate::api::SessionId;
use crate::api::intent::JobAction;
use crate::api::view::CancelReport;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    PauseAsked,
    AlreadyPaused,
    NothingToPause,

    Resumed {
        run: usize,
        skipped: usize,
    },
    Withdrawn,
    Retrying,
    NotPaused {
        paused_subagents: usize,
    },
    /// A subagent that is held only by a pause above it.
    PausedFromAbove,
    NeedsChoice,
    UnknownCall(String),

    Cancelled(CancelReport),
    AlreadyCancelled,
    NothingToCancel {
        dropped_messages: usize,
    },

    LimitsSet,
    TooManyBreakpoints {
        limit: usize,
    },
    LimitsCleared {
        had_any: bool,
    },

    JobsListed,
    /// The job exists, and this agent has it.
    JobFound {
        owner: SessionId,
        id: String,
    },
    JobsActedOn {
        action: JobAction,
        ids: Vec<String>,
    },
    JobHasEnded(String),
    UnknownJob(String),

    Dismissed,
    Status,
    UnknownSession,
    /// Another host has the lock on this task.
    HeldElsewhere,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    Unreadable { path: String, set_aside_as: String, error: String },
    NewerFormat { path: String },
    NotSaved { error: String },
    NotLoaded { error: String },
    HeldElsewhere,
}
