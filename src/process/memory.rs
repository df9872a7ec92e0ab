//! What the marks alone cannot tell: who was stopped before a freeze, and whose a process is once the relatives that
//! proved it have died.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::launches::Launches;
use super::ownership::table::Standing;
use super::system::{self, Identity, Pid};

/// A mark stays in here from its `freeze` or `remember` until it is thawed, is killed, or has no process left.
pub struct Memory {
    pub(super) host: Pid,
    notes: Mutex<HashMap<Identity, Note>>,
    launches: Mutex<Launches>,
}

#[derive(Clone)]
pub(super) struct Note {
    pub mark: String,
    pub standing: Standing,
    /// The standing holds only while it stays in this session.
    pub session: Pid,
    pub stopped_by: Option<Stopper>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stopper {
    Freeze,
    SomebodyElse,
}

impl Default for Memory {
    fn default() -> Self {
        Self::of_host(system::own_pid())
    }
}

impl Memory {
    pub(super) fn of_host(host: Pid) -> Self {
        Self { host, notes: Mutex::default(), launches: Mutex::default() }
    }

    pub fn keeping_launches_in(folder: PathBuf) -> Self {
        Self { launches: Launches::kept_in(folder).into(), ..Self::default() }
    }

    pub fn launches(&self) -> MutexGuard<'_, Launches> {
        self.launches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn notes(&self) -> MutexGuard<'_, HashMap<Identity, Note>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn forget(&self, marks: &[&str]) {
        self.notes().retain(|_, note| !marks.contains(&note.mark.as_str()));
    }
}
