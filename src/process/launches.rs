//! The sessions that this host began for its calls' commands. They prove a command whose environment is hidden.
//!
//! macOS hides that of its own programs, the shell among them. A session is named by the pid of its first process,
//! and pids are used again, so the proof is a member that started while that process lived.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use super::system::{Pid, Process};
use crate::api::Millis;
use crate::store::files;

/// Start times are rounded, and news of a process comes late. No machine goes through all its pids in this time.
const SLACK: Millis = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Launch {
    pub mark: String,
    pub session: Pid,
    pub began: Millis,
    /// When the first process ended. Until then its pid can be nobody else's.
    pub ended: Option<Millis>,
}

#[derive(Default)]
pub struct Launches {
    own: Vec<Launch>,
    /// Has an empty file for each launch that has proved a process, so that a later host can thaw or end that.
    folder: Option<PathBuf>,
}

impl Launch {
    pub fn proves(&self, process: &Process) -> bool {
        let lifetime = self.began.saturating_sub(SLACK)..self.ended.map_or(Millis::MAX, |ended| ended + SLACK);
        process.session == self.session && lifetime.contains(&process.identity.started_at())
    }

    fn file_name(&self) -> String {
        format!("{}_{}_{}_{}", self.mark, self.session, self.began, self.ended.unwrap_or(self.began))
    }

    fn from_file_name(name: &str) -> Option<Self> {
        let [mark, session, began, ended] = name.split('_').collect::<Vec<_>>().try_into().ok()?;
        let (session, began, ended) = (session.parse().ok()?, began.parse().ok()?, ended.parse().ok()?);
        Some(Self { mark: mark.into(), session, began, ended: Some(ended) })
    }
}

impl Launches {
    pub fn kept_in(folder: PathBuf) -> Self {
        Self { own: Vec::new(), folder: Some(folder) }
    }

    /// On Windows the host's child is a runner, which must not be signalled.
    pub fn begin(&mut self, mark: String, session: Pid, now: Millis) {
        if cfg!(unix) {
            self.own.push(Launch { mark, session, began: now, ended: None });
        }
    }

    pub fn end(&mut self, session: Pid, now: Millis) {
        if let Some(launch) = self.own.iter_mut().rfind(|launch| launch.session == session) {
            launch.ended.get_or_insert(now);
        }
    }

    /// Those of earlier hosts too.
    pub fn of(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Launch> {
        let files = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let kept = files.filter_map(|file| Launch::from_file_name(file.file_name().to_str()?));
        let own = self.own.iter().filter(|launch| is_wanted(&launch.mark)).cloned();
        own.chain(kept.filter(|launch| is_wanted(&launch.mark))).collect()
    }

    /// A failure here is one of the state folder, which the reply to a pause reports.
    pub fn keep(&self, launch: &Launch) {
        if let Some(folder) = &self.folder {
            let _ = files::create_folder(folder).and_then(|()| files::private().open(folder.join(launch.file_name())));
        }
    }

    /// For those of which no process was found. One whose first process lived may have been looked for too early.
    pub fn forget(&mut self, gone: &[&Launch]) {
        let ended: HashSet<_> = gone.iter().copied().filter(|launch| launch.ended.is_some()).collect();
        self.own.retain(|launch| !ended.contains(launch));
        if let Some(folder) = self.folder.as_ref().filter(|folder| !ended.is_empty() && folder.exists()) {
            ended.iter().for_each(|launch| drop(fs::remove_file(folder.join(launch.file_name()))));
        }
    }
}
