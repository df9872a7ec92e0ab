//! How far a task's file is behind its record.

use super::outcome::Problem;
use super::record::{Record, Stored};
use crate::api::{Millis, SessionId};

const WRITE_RETRY: Millis = 3000;

/// A record to write, or with `None` to remove.
pub struct Write {
    pub session: SessionId,
    pub revision: u64,
    pub record: Option<Record>,
    /// The agents whose logs DSH must flush before this write counts as done.
    pub agents: Vec<SessionId>,
}

#[derive(Default)]
pub struct Disk {
    /// Whether this host may change the record.
    pub owned: bool,
    /// What should be on disk.
    pub record: Option<Record>,
    pub revision: u64,
    pub saved: u64,
    pub write_problem: Option<Problem>,
    /// The file, as last read or written, says that the task is paused.
    pub says_paused: bool,
    has_file: bool,
    /// When to write the record again, though it has not changed.
    pub retry_at: Option<Millis>,
}

impl Disk {
    pub fn without_file() -> Self {
        Self { owned: true, ..Self::default() }
    }

    /// Starts again from the file. A task with no file is nobody's, and so this host's.
    pub fn take_up(&mut self, stored: Option<&Stored>, is_locked: bool) {
        self.owned = is_locked || stored.is_none();
        self.record = stored.map(|stored| stored.record.clone());
        self.says_paused = is_pause(self.record.as_ref());
        self.has_file = stored.is_some();
        // Writing its stand-in is what sets an unreadable file aside.
        let is_unreadable = matches!(stored, Some(Stored { problem: Some(Problem::Unreadable { .. }), .. }));
        self.retry_at = (is_locked && is_unreadable).then_some(0);
    }

    /// Asks for a write if the record has changed, or if it is time to try a failed one again.
    pub fn want(&mut self, record: Option<Record>, now: Millis) {
        let retries = self.retry_at.take_if(|at| *at <= now).is_some();
        if record != self.record || retries {
            self.record = record;
            self.revision += 1;
        }
    }

    /// Says whether the problem is a new one.
    pub fn finish_write(&mut self, write: &Write, problem: Option<Problem>, now: Millis) -> bool {
        self.saved = self.saved.max(write.revision);
        if problem.is_none() {
            self.says_paused = is_pause(write.record.as_ref());
            self.has_file = write.record.is_some();
        }
        let matters = self.has_file || is_pause(self.record.as_ref());
        self.retry_at = (matters && matches!(problem, Some(Problem::NotSaved { .. }))).then_some(now + WRITE_RETRY);
        std::mem::replace(&mut self.write_problem, problem) != self.write_problem && self.write_problem.is_some()
    }

    pub fn is_clean(&self) -> bool {
        self.saved >= self.revision
    }
}

fn is_pause(record: Option<&Record>) -> bool {
    record.is_some_and(|record| record.pause.is_some())
}
