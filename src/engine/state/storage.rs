//! Who may write a task's file, and how far that file is behind the task.

use crate::api::Millis;
use crate::api::outcome::Problem;
use crate::engine::record::{Record, Stored, Write};

const WRITE_RETRY: Millis = 3000;

#[derive(Default)]
pub struct Storage {
    owner: Owner,
    /// What should be on disk.
    record: Option<Record>,
    progress: Progress,
    write_problem: Option<Problem>,
    /// As last read or written.
    file: File,
    /// When to write the record again, though it has not changed.
    retry_at: Option<Millis>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Owner {
    #[default]
    ThisHost,
    /// We only show the task: another host has its lock, or may take it.
    Other,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum File {
    #[default]
    Absent,
    SaysPaused,
    Other,
}

/// Revisions of the record.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub wanted: u64,
    pub saved: u64,
}

/// The first write that holds some change. Later changes do not prolong the wait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AwaitedWrite(Option<u64>);

impl AwaitedWrite {
    /// Whichever revision the record has when it is next brought up to date.
    pub const NEXT: Self = Self(None);

    pub fn pinned(self, progress: Progress) -> Self {
        Self(self.0.or(Some(progress.wanted)))
    }

    pub fn is_done(self, progress: Progress) -> bool {
        self.0.unwrap_or(progress.wanted) <= progress.saved
    }
}

impl Storage {
    /// Starts again from the file. A task with no file is nobody's, and so this host's.
    pub fn take_up(&mut self, stored: Option<&Stored>, is_locked: bool) {
        self.owner = if is_locked || stored.is_none() { Owner::ThisHost } else { Owner::Other };
        self.record = stored.map(|stored| stored.record.clone());
        self.file = File::of(self.record.as_ref());
        // Writing its stand-in is what sets an unreadable file aside.
        let is_unreadable = matches!(stored, Some(Stored { problem: Some(Problem::Unreadable { .. }), .. }));
        self.retry_at = (is_locked && is_unreadable).then_some(0);
    }

    /// A record that is not on disk exists only here, and so is never given up.
    pub fn give_up_if_saved(&mut self) {
        if self.is_saved() {
            self.owner = Owner::Other;
        }
    }

    /// Asks for a write if the record has changed, or if it is time to try a failed one again.
    pub fn want(&mut self, record: Option<Record>, now: Millis) {
        let retries = self.retry_at.take_if(|at| *at <= now).is_some();
        if record != self.record || retries {
            self.record = record;
            self.progress.wanted += 1;
        }
    }

    /// Says whether the problem is a new one.
    pub fn finish_write(&mut self, write: &Write, problem: Option<Problem>, now: Millis) -> bool {
        self.progress.saved = self.progress.saved.max(write.revision);
        if problem.is_none() {
            self.file = File::of(write.record.as_ref());
        }
        let matters = self.file != File::Absent
            || File::of(self.record()) == File::SaysPaused
            || self.record().is_some_and(names_frozen);
        self.retry_at = (matters && matches!(problem, Some(Problem::NotSaved { .. }))).then_some(now + WRITE_RETRY);
        std::mem::replace(&mut self.write_problem, problem) != self.write_problem && self.write_problem.is_some()
    }

    pub fn is_ours(&self) -> bool {
        self.owner == Owner::ThisHost
    }

    pub fn record(&self) -> Option<&Record> {
        self.record.as_ref()
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn retry_at(&self) -> Option<Millis> {
        self.retry_at
    }

    pub fn is_saved(&self) -> bool {
        self.progress.saved >= self.progress.wanted && self.write_problem.is_none()
    }

    /// No file is wanted, and none is left to remove.
    pub fn is_empty(&self) -> bool {
        self.record.is_none() && self.progress.saved >= self.progress.wanted && self.retry_at.is_none()
    }

    /// A failed write that the user would lose something by.
    pub fn problem(&self) -> Option<&Problem> {
        let is_kept = |record: &Record| record.pause.is_some() || record.limits.is_some() || names_frozen(record);
        self.write_problem
            .as_ref()
            .filter(|_| self.file == File::SaysPaused || self.record.as_ref().is_some_and(is_kept))
    }
}

/// Without that on disk, a crash would leave the command stopped for ever.
fn names_frozen(record: &Record) -> bool {
    record.commands.iter().any(|command| command.suspended)
}

impl File {
    fn of(record: Option<&Record>) -> Self {
        record.map_or(Self::Absent, |record| if record.pause.is_some() { Self::SaysPaused } else { Self::Other })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::record::StoredPause;

    fn paused() -> Option<Record> {
        Some(Record { pause: Some(StoredPause::default()), ..Record::default() })
    }

    fn finish(storage: &mut Storage, problem: Option<Problem>) -> bool {
        let (revision, record) = (storage.progress().wanted, storage.record().cloned());
        storage.finish_write(&Write { session: String::new(), revision, record, agents: Vec::new() }, problem, 0)
    }

    fn full_disk() -> Option<Problem> {
        Some(Problem::NotSaved { error: "full".into() })
    }

    #[test]
    fn an_unchanged_record_is_not_written_again() {
        let mut storage = Storage::default();
        (0..3).for_each(|_| storage.want(paused(), 0));
        assert_eq!(storage.progress().wanted, 1);
    }

    #[test]
    fn a_failed_pause_is_reported_once_and_written_again_later() {
        let mut storage = Storage::default();
        storage.want(paused(), 0);
        assert_eq!([finish(&mut storage, full_disk()), finish(&mut storage, full_disk())], [true, false]);
        storage.want(paused(), WRITE_RETRY - 1);
        assert_eq!(storage.progress().wanted, 1);
        storage.want(paused(), WRITE_RETRY);
        assert_eq!(storage.progress().wanted, 2);
    }

    #[test]
    fn a_pause_that_could_not_be_removed_is_tried_again() {
        let mut storage = Storage::default();
        storage.want(paused(), 0);
        finish(&mut storage, None);
        storage.want(None, 0);
        finish(&mut storage, full_disk());
        assert!(storage.problem().is_some() && !storage.is_empty());
    }

    #[test]
    fn a_task_is_given_up_only_once_it_is_on_disk() {
        let mut storage = Storage::default();
        storage.want(paused(), 0);
        finish(&mut storage, full_disk());
        storage.give_up_if_saved();
        assert!(storage.is_ours());
        finish(&mut storage, None);
        storage.give_up_if_saved();
        assert!(!storage.is_ours());
    }
}
