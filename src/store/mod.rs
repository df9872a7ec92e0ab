//! The state folder.
//!
//! ```text
//! settings.json
//! tasks/s-<session id>.json   a task that is paused, runs, or has limits
//! tasks/s-<session id>.lock   locked by the host that has the task
//! launches/                   proves commands whose environment is hidden: see `process`
//! <session id>.json           the JavaScript plugin's record, until it is taken over
//! ```

pub mod files;
mod format;
mod journal;
pub mod lock;
pub mod names;
mod settings;
#[cfg(test)]
mod tests;
pub mod versions;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

pub use self::files::millis;
use self::lock::Lock;
pub use self::settings::{SettingsFile, SettingsProblem};
use self::versions::Flaw;
use crate::api::outcome::Problem;
use crate::api::view::Cause;
use crate::api::{Millis, SessionId};
use crate::engine::Write;
use crate::engine::record::{Record, Stored, StoredPause, Trigger};

/// Files wait for the disk more than for the CPU, so a batch goes faster on more threads than cores.
const THREADS: usize = 8;
/// Fewer records than this are read sooner than a thread is started.
const READS_PER_THREAD: usize = 100;

pub struct Store {
    folder: PathBuf,
    tasks: PathBuf,
    locks: Mutex<HashMap<SessionId, Lock>>,
}

/// How the folder differs from what a host has seen of it.
#[derive(Default)]
pub struct Survey {
    pub found: Vec<Stored>,
    pub vanished: Vec<SessionId>,
    pub unread: usize,
}

/// The one that Node gives DSH. On Windows, `dirs` alone would not follow `USERPROFILE`.
pub fn home_folder() -> PathBuf {
    let profile = std::env::var_os("USERPROFILE").filter(|profile| cfg!(windows) && !profile.is_empty());
    profile.map(PathBuf::from).or_else(dirs::home_dir).unwrap_or_default()
}

/// `DSH_TASK_CONTROL_STATE_DIR` and `DSH_HOME` as paths, where they are set.
pub fn path_from_variable(value: Option<&str>) -> Option<PathBuf> {
    let path = Path::new(value.filter(|value| !value.trim().is_empty())?);
    let path = path.strip_prefix("~").map_or_else(|_| path.into(), |rest| home_folder().join(rest));
    std::path::absolute(path).ok()
}

impl Store {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn new(folder: PathBuf) -> Self {
        Self { tasks: folder.join("tasks"), folder, locks: Mutex::default() }
    }

    /// A task that runs in another host is not there: its record counts only once that host has died.
    pub fn read(&self, session: &str) -> Option<Stored> {
        self.read_file(session).filter(|stored| !stored.record.is_of_live_work() || !self.is_locked_elsewhere(session))
    }

    pub fn runs_elsewhere(&self, session: &str) -> bool {
        self.read_file(session).is_some_and(|it| it.record.running.is_some()) && self.is_locked_elsewhere(session)
    }

    pub fn has_file(&self, session: &str) -> bool {
        self.record_paths(session).any(|path| path.exists())
    }

    fn is_locked_elsewhere(&self, session: &str) -> bool {
        !self.locks().contains_key(session) && matches!(Lock::try_take(self.lock_path(session)), Ok(None))
    }

    fn lock_path(&self, session: &str) -> PathBuf {
        self.tasks.join(names::stem(session) + ".lock")
    }

    /// A file that cannot be understood still stands for a pause.
    fn read_file(&self, session: &str) -> Option<Stored> {
        let (path, file) = self.record_paths(session).find_map(|path| Some((path.clone(), files::read(&path)?)))?;
        let legacy = !path.starts_with(&self.tasks);
        let decode = if legacy { format::decode_legacy } else { format::decode };
        let flaw = match file.text.map_err(Flaw::from).and_then(|text| decode(&text)) {
            Ok(stored) if stored.as_ref().is_none_or(|stored| stored.record.session_id == session) => return stored,
            // The JavaScript plugin gave several ids the same file name.
            Ok(_) if legacy => return None,
            Ok(_) => Flaw::Unreadable("it names another session".into()),
            Err(flaw) => flaw,
        };
        let shown = path.display().to_string();
        let problem = match flaw {
            Flaw::Newer => Problem::NewerFormat { path: shown },
            Flaw::Unreadable(error) => {
                let set_aside_as = files::aside(&path, file.modified).display().to_string();
                Problem::Unreadable { path: shown, set_aside_as, error }
            }
        };
        let pause = StoredPause {
            trigger: Trigger::new(Cause::UnreadableRecord, ""),
            since: file.modified,
            landed: true,
            ..StoredPause::default()
        };
        let record =
            Record { session_id: session.into(), pause: Some(pause), log_since: file.modified, ..Record::default() };
        Some(Stored { record, written_at: file.modified, problem: Some(problem) })
    }

    /// Reads the newest `limit` records among those not `seen`.
    pub fn survey(&self, seen: &HashSet<SessionId>, limit: usize) -> Survey {
        // A damaged file at the top counts only when its session is opened: it need not be a record at all.
        let is_record =
            |session: &SessionId| seen.contains(session) || self.read(session).is_some_and(|it| it.problem.is_none());
        let legacy = files::list(&self.folder).filter_map(|name| names::legacy_session_of(&name)).filter(is_record);
        let present: Vec<_> = self.own_sessions().chain(legacy.filter(|it| !self.own_path(it).exists())).collect();
        let mut unseen: Vec<_> = present.iter().filter(|session| !seen.contains(*session)).collect();
        // Counting is enough to tell that none has gone, which is the usual case.
        let vanished = if present.len() - unseen.len() == seen.len() {
            Vec::new()
        } else {
            let present: HashSet<_> = present.iter().collect();
            seen.iter().filter(|session| !present.contains(session)).cloned().collect()
        };
        if (1..unseen.len()).contains(&limit) {
            unseen.sort_by_cached_key(|session| {
                Reverse(self.record_paths(session).find_map(|path| fs::metadata(path).ok()?.modified().ok()))
            });
        }
        let (newest, older) = unseen.split_at(limit.min(unseen.len()));
        Survey {
            unread: older.len(),
            found: in_parallel(newest, READS_PER_THREAD, |session| self.read(session)).into_iter().flatten().collect(),
            vanished,
        }
    }

    /// Why the folder of tasks cannot be read, in which case no stored pause is found.
    pub fn trouble(&self) -> Option<String> {
        let error = fs::read_dir(&self.tasks).err()?;
        (!matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))
            .then(|| format!("{}: {error}", self.tasks.display()))
    }

    /// The sessions whose records `is_wanted`. It keeps none of the records, so memory does not grow with them.
    pub fn find(&self, is_wanted: impl Fn(&Record) -> bool) -> Vec<SessionId> {
        self.own_sessions()
            .filter(|session| self.read(session).is_some_and(|stored| is_wanted(&stored.record)))
            .collect()
    }

    fn own_sessions(&self) -> impl Iterator<Item = SessionId> {
        files::list(&self.tasks).filter_map(|name| {
            // A long id is not in its file's name.
            names::session_of(&name).or_else(|| format::session_in(&files::read(&self.tasks.join(name))?.text.ok()?))
        })
    }

    /// False only when another host has the task. Where no lock can be made, no record can be either.
    pub fn lock(&self, session: &str) -> bool {
        !matches!(self.ensure_lock(session), Err(Problem::HeldElsewhere))
    }

    pub fn unlock(&self, session: &str) {
        self.locks().remove(session);
    }

    pub fn unlock_all(&self) {
        self.locks().clear();
    }

    /// Makes the writes durable, and returns what went wrong with each.
    pub fn write(&self, writes: &[Write], now: Millis) -> Vec<Option<Problem>> {
        let problems = in_parallel(writes, 1, |write| self.write_one(write, now).err());
        files::sync_folder(&self.tasks);
        problems
    }

    fn write_one(&self, Write { session, record, .. }: &Write, now: Millis) -> Result<(), Problem> {
        let existing = self.read_file(session);
        if record.is_none() && existing.is_none() {
            self.unlock(session);
            return Ok(());
        }
        self.ensure_lock(session)?;
        let mut paths = self.record_paths(session);
        let path = paths.next().expect("our own path comes first");
        let replace = || -> io::Result<()> {
            match record {
                Some(record) => files::replace(&path, &format::encode(record, now)),
                None => files::remove(&path),
            }
        };
        let result = match existing.as_ref().and_then(|stored| stored.problem.clone()) {
            Some(newer @ Problem::NewerFormat { .. }) => return Err(newer),
            Some(Problem::Unreadable { path, set_aside_as, .. }) => {
                files::rename(path.as_ref(), set_aside_as.as_ref()).and_then(|()| replace())
            }
            _ => replace(),
        };
        let legacy = paths.next().filter(|legacy| is_legacy_record_of(legacy, session));
        result
            .and_then(|()| legacy.map_or(Ok(()), |legacy| files::remove(&legacy)))
            .map_err(|error| self.not_saved(&error))?;
        if record.is_none() {
            self.unlock(session);
        }
        Ok(())
    }

    fn ensure_lock(&self, session: &str) -> Result<(), Problem> {
        if self.locks().contains_key(session) {
            return Ok(());
        }
        let lock = files::create_folder(&self.tasks).and_then(|()| Lock::try_take(self.lock_path(session)));
        let lock = lock.map_err(|error| self.not_saved(&error))?.ok_or(Problem::HeldElsewhere)?;
        self.locks().insert(session.into(), lock);
        Ok(())
    }

    fn own_path(&self, session: &str) -> PathBuf {
        self.tasks.join(names::stem(session) + ".json")
    }

    /// Our own file, then the JavaScript plugin's.
    fn record_paths(&self, session: &str) -> impl Iterator<Item = PathBuf> {
        let legacy = names::legacy_file(session).map(|name| self.folder.join(name));
        [self.own_path(session)].into_iter().chain(legacy)
    }

    fn not_saved(&self, error: &io::Error) -> Problem {
        Problem::NotSaved { error: format!("{}: {error}", self.folder.display()) }
    }

    fn locks(&self) -> MutexGuard<'_, HashMap<SessionId, Lock>> {
        self.locks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `work` for each item, in order, with at least `least` items for each thread.
fn in_parallel<T: Sync, R: Send>(items: &[T], least: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let work_through = |items: &[T]| items.iter().map(&work).collect::<Vec<_>>();
    if items.len() <= least {
        return work_through(items);
    }
    thread::scope(|scope| {
        let spawn = |chunk| scope.spawn(move || work_through(chunk));
        let threads: Vec<_> = items.chunks(items.len().div_ceil(THREADS).max(least)).map(spawn).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("the work does not panic")).collect()
    })
}

fn is_legacy_record_of(path: &Path, session: &str) -> bool {
    files::read(path).and_then(|file| format::session_in(&file.text.ok()?)).is_some_and(|its| its == session)
}
