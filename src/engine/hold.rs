//! The hold: one pause, whatever caused it.

use crate::api::Millis;
use crate::api::intent::{Choice, Strength};
use crate::api::view::Cause;

#[derive(Clone, Debug)]
pub struct Hold {
    pub cause: Cause,
    pub strength: Strength,
    pub since: Millis,
    pub detail: String,
    /// It suspends commands and jobs, even if force has overtaken it.
    pub freezes: bool,
    pub resume_at: Option<Millis>,
    /// The choice that the resume gave for every call, also those that only the log knows of.
    pub blanket: Option<Choice>,
    pub stage: Stage,
    /// The revision of the record that `Landing` or `Resuming` waits for.
    pub awaited_revision: Option<u64>,
    /// When a forced pause stops waiting for quick calls.
    pub kill_at: Option<Millis>,
    /// A person's messages that end this pause once it has landed.
    pub redirects: Vec<String>,
    /// The message that has redirected the task, and leads when the gates open.
    pub lead: Option<String>,
    /// Waits for its turn in a "resume all".
    pub paced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Pausing,
    Landing,
    Paused,
    Resuming,
}

impl Hold {
    pub fn new(cause: Cause, strength: Strength, since: Millis, stage: Stage) -> Self {
        Self {
            cause,
            strength,
            since,
            detail: String::new(),
            freezes: false,
            resume_at: None,
            blanket: None,
            stage,
            awaited_revision: None,
            kill_at: None,
            redirects: Vec::new(),
            lead: None,
            paced: false,
        }
    }

    pub fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.awaited_revision = None;
    }

    /// A resuming hold still closes the gates, but is no pause any more.
    pub fn pauses(&self) -> bool {
        self.stage != Stage::Resuming
    }
}
