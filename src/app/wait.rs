//! What an answer waits for, and where it goes.

use crate::api::intent::{Intent, Limits, Target};
use crate::api::outcome::Outcome;
use crate::api::service::Reply;
use crate::api::{SessionId, Ticket};
use crate::text::Lang;

pub struct Waiter {
    pub ticket: Ticket,
    pub wait: Wait,
}

pub enum Wait {
    BadBody {
        error: String,
    },
    Reply {
        channel: Channel,
        reply: Reply,
    },
    /// A breakpoint waits for the names of the session's tools.
    Tools {
        agent: SessionId,
        channel: Channel,
        target: Target,
        limits: Limits,
    },
    JobOutput {
        agent: SessionId,
        channel: Channel,
        id: String,
    },
    Durable {
        channel: Channel,
        target: Target,
        intent: Intent,
        done: Vec<Done>,
        patient: bool,
    },
    Signalled,
    Paused {
        session: SessionId,
        asked: bool,
    },
    Change {
        lang: Lang,
        version: Option<String>,
        watch: Vec<SessionId>,
    },
    Settings {
        lang: Lang,
        revision: u64,
    },
}

#[derive(Clone, Copy)]
pub enum Channel {
    Command {
        prefix: &'static str,
    },
    Route {
        lang: Lang,
    },
    /// Answered at once, without waiting for the disk.
    Service,
    /// Answered with a `Result<(), String>`.
    Planning,
}

/// What a command did to one task, and the revision of the record that holds it.
pub struct Done {
    pub session: SessionId,
    pub outcome: Outcome,
    pub revision: u64,
}
