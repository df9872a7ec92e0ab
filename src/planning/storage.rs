//! The `planning` folder: JSON files that carry a format version, and that several hosts may change.

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Context, Result, text};
use crate::api::to_json;
use crate::store::lock::Lock;
use crate::store::versions::{Flaw, Format};
use crate::store::{files, names};

#[derive(Deserialize, Serialize)]
struct Versioned<T> {
    version: u64,
    content: T,
}

pub enum Loaded<T> {
    Found(T),
    Missing,
    /// It could not be read, and has been moved here.
    SetAside(PathBuf),
}

impl Context<'_> {
    /// No two keys share a file, and no key leaves the folder.
    pub fn path_of(self, kind: &str, key: &str) -> PathBuf {
        self.planner.folder.join(kind).join(names::stem(key) + ".json")
    }

    /// Waits for the lock that belongs to `path`, and makes its folder.
    pub fn lock(self, path: &Path) -> Result<Lock> {
        Lock::wait_for(&path.with_extension("lock")).map_err(|error| self.cannot_write(path, &error))
    }

    /// Needs no lock, since a file is replaced whole. A file of a newer format is an error, and is left as it is.
    pub fn load<T: DeserializeOwned>(self, path: &Path) -> Result<Loaded<T>> {
        if let Ok(loaded) = self.read(path)? {
            return Ok(loaded);
        }
        let guard = self.lock(path)?;
        self.load_locked(path, &guard)
    }

    /// `load`, for the holder of the file's lock.
    pub fn load_locked<T: DeserializeOwned>(self, path: &Path, _: &Lock) -> Result<Loaded<T>> {
        self.read(path)?.or_else(|aside| {
            files::rename(path, &aside).map_err(|error| self.cannot_write(path, &error))?;
            Ok(Loaded::SetAside(aside))
        })
    }

    /// On disk when it returns.
    pub fn store(self, path: &Path, content: &impl Serialize, _: &Lock) -> Result<()> {
        files::replace(path, &to_json(&Versioned { version: Format::Planning.version(), content }))
            .map_err(|error| self.cannot_write(path, &error))?;
        files::sync_folder(path.parent().unwrap_or(path));
        Ok(())
    }

    pub fn cannot_write(self, path: &Path, error: &io::Error) -> String {
        text::cannot_write(self.lang, path, error)
    }

    /// The inner error is where a file that makes no sense should go.
    fn read<T: DeserializeOwned>(self, path: &Path) -> Result<std::result::Result<Loaded<T>, PathBuf>> {
        let Some(file) = files::read(path) else { return Ok(Ok(Loaded::Missing)) };
        let json = file.text.map_err(|error| text::cannot_read(self.lang, path, &error))?;
        let read = || serde_json::from_str(&json).map(|Versioned { version, content }| (version, content));
        match Format::Planning.decode(&json, read) {
            Ok(content) => Ok(Ok(Loaded::Found(content))),
            Err(Flaw::Newer) => Err(text::newer_format(self.lang, path)),
            Err(Flaw::Unreadable(_)) => Ok(Err(files::aside(path, file.modified))),
        }
    }
}
