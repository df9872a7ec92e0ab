//! What a command did, and what can be wrong with a task's stored state.

use super::intent::JobAction;
use super::view::CancelReport;
use super::{Millis, SessionId};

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
    /// Left out of a "resume all".
    Archived,
    Chosen,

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
    JobHasNoOutput(String),
    UnknownJob(String),

    Dismissed,
    Status,
    Traced(Vec<TraceEntry>),
    /// The command broke off in a fault of ours.
    Fault(String),
    UnknownSession,
    /// Another host has the lock on this task.
    HeldElsewhere,
}

/// One line of `/task-control debug`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceEntry {
    pub at: Millis,
    /// Its place in the task then, where the session is 0.
    pub agent: usize,
    pub kind: TraceKind,
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TraceKind {
    Command,
    Event,
    Gate,
    /// Of a write or a signal.
    Result,
    /// The state that a hold has entered.
    Hold,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    Unreadable { path: String, set_aside_as: String, error: String },
    NewerFormat { path: String },
    NotSaved { error: String },
    NotLoaded { error: String },
    HeldElsewhere,
}
