//! The marks that a host of release 0.1.0 had frozen when it died. A journal whose lock is free has lost its host.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Deserialize;

use super::lock::Lock;
use super::versions::Format;
use super::{Store, files};

#[derive(Deserialize)]
struct File {
    version: u64,
    marks: BTreeSet<String>,
}

impl Store {
    /// Hands the marks of each dead host to `thaw`, and then removes its journal.
    pub fn drain_abandoned_journals(&self, thaw: impl Fn(&[&str])) {
        for path in files::list(&self.journals()).map(|name| self.journals().join(name)) {
            let Ok(Some(_lock)) = Lock::try_take(path.with_extension("lock")) else { continue };
            let file = files::read(&path).and_then(|file| serde_json::from_str::<File>(&file.text.ok()?).ok());
            if let Some(file) = file.filter(|file| !Format::FreezeJournal.is_newer(Some(file.version))) {
                thaw(&file.marks.iter().map(String::as_str).collect::<Vec<_>>());
                let _ = files::remove(&path);
            }
        }
    }

    fn journals(&self) -> PathBuf {
        self.folder.join("frozen")
    }
}
