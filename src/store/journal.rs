//! The marks that one host has frozen, so that the next can thaw them if it dies.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::lock::Lock;
use super::versions::Format;
use super::{Store, files};

pub struct Journal {
    path: PathBuf,
    marks: BTreeSet<String>,
    /// Held while there are marks. A journal whose lock is free has lost its host.
    lock: Option<Lock>,
}

#[derive(Deserialize, Serialize)]
struct File {
    version: u64,
    marks: BTreeSet<String>,
}

impl Store {
    pub fn journal(&self, host: &str) -> Journal {
        Journal { path: self.journals().join(format!("{host}.json")), marks: BTreeSet::new(), lock: None }
    }

    /// Hands the marks of each dead host to `thaw`, and then removes its journal.
    pub fn drain_abandoned_journals(&self, thaw: impl Fn(&[&str])) {
        for path in files::list(&self.journals()).map(|name| self.journals().join(name)) {
            let Ok(Some(_lock)) = Lock::try_take(path.with_extension("lock")) else { continue };
            let file = files::read(&path).and_then(|file| serde_json::from_str::<File>(&file.text.ok()?).ok());
            if let Some(file) = file.filter(|file| file.version <= Format::FreezeJournal.version()) {
                thaw(&file.marks.iter().map(String::as_str).collect::<Vec<_>>());
                let _ = files::remove(&path);
            }
        }
    }

    fn journals(&self) -> PathBuf {
        self.folder.join("frozen")
    }
}

impl Journal {
    pub fn update(&mut self, added: &[&str], removed: &[&str]) -> io::Result<()> {
        let before = self.marks.clone();
        self.marks.extend(added.iter().map(|mark| mark.to_string()));
        self.marks.retain(|mark| !removed.contains(&mark.as_str()));
        if self.marks == before {
            return Ok(());
        }
        if self.marks.is_empty() {
            files::remove(&self.path)?;
            self.lock = None;
            return Ok(());
        }
        if self.lock.is_none() {
            files::create_folder(self.path.parent().expect("a journal is in a folder"))?;
            self.lock = Lock::try_take(self.path.with_extension("lock"))?;
        }
        files::replace(
            &self.path,
            &serde_json::to_string(&File { version: Format::FreezeJournal.version(), marks: self.marks.clone() })?,
        )
    }
}
