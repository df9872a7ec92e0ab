//! The disk. A write may fail, and is taken, made and reported at three different times.

use std::collections::{BTreeMap, BTreeSet};

use super::coverage::Case;
use super::{World, plugin};
use crate::api::outcome::Problem;
use crate::api::{Millis, SessionId};
use crate::engine::Write;
use crate::engine::record::Stored;

#[derive(Default)]
pub struct Disk {
    is_flaky: bool,
    files: BTreeMap<SessionId, Stored>,
    failed: BTreeSet<SessionId>,
    /// The engine has asked for a save, which goes on until nothing is left.
    pub is_saving: bool,
    under_way: Vec<(Write, Progress)>,
}

enum Progress {
    Taken { at: Millis },
    Made(Option<Problem>),
}

impl Disk {
    pub fn new(is_flaky: bool) -> Self {
        Self { is_flaky, ..Self::default() }
    }

    pub fn read(&self, session: &str) -> Option<Stored> {
        self.files.get(session).cloned()
    }

    pub fn has_pause(&self, session: &str) -> bool {
        self.files.get(session).is_some_and(plugin::comes_back_paused)
    }

    pub fn sessions(&self) -> Vec<SessionId> {
        self.files.keys().cloned().collect()
    }

    pub fn last_write_failed(&self, session: &str) -> bool {
        self.failed.contains(session)
    }
}

impl World {
    /// Takes the writes that are due, or takes one a stage further. Only one task's own writes keep their order.
    pub fn turn_disk(&mut self) {
        if self.disk.is_saving && (self.disk.under_way.is_empty() || self.happens(4)) {
            let (writes, at) = (self.take_writes(), self.now);
            self.disk.under_way.extend(writes.into_iter().map(|write| (write, Progress::Taken { at })));
            self.disk.is_saving = !self.disk.under_way.is_empty();
        }
        let writes = &self.disk.under_way;
        let Some((chosen, _)) = self.random.choice(writes) else { return };
        let index = writes.iter().position(|(write, _)| write.session == chosen.session).expect("it is one of them");
        if index > 0 {
            self.coverage.saw(&Case::OvertakenWrite);
        }
        match self.disk.under_way.remove(index) {
            (write, Progress::Taken { at }) => {
                let problem = self.make_write(&write, at);
                self.disk.under_way.insert(index, (write, Progress::Made(problem)));
            }
            (write, Progress::Made(problem)) => {
                self.trace(|| format!("reported {} #{}", write.session, write.revision));
                self.report_write(&write, problem);
            }
        }
    }

    fn make_write(&mut self, write: &Write, at: Millis) -> Option<Problem> {
        let session = write.session.clone();
        if self.disk.is_flaky && self.happens(4) {
            self.trace(|| format!("failed to write {session} #{}", write.revision));
            self.coverage.saw(&Case::FailedWrite);
            self.disk.failed.insert(session);
            return Some(Problem::NotSaved { error: "no space left".into() });
        }
        let file = plugin::file_of(write, at);
        self.trace(|| format!("wrote {session} #{}: {file:?}", write.revision));
        self.disk.failed.remove(&session);
        match file {
            Some(file) => self.disk.files.insert(session, file),
            None => self.disk.files.remove(&session),
        };
        None
    }

    pub fn finish_writes(&mut self) {
        while self.disk.is_saving {
            self.turn_disk();
        }
    }

    pub fn abandon_writes(&mut self) {
        if self.disk.under_way.drain(..).any(|(_, progress)| matches!(progress, Progress::Made(None))) {
            self.coverage.saw(&Case::UnreportedWrite);
        }
        self.disk.is_saving = false;
    }
}
