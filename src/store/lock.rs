//! An OS lock on a file, which ends with the process that holds it.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::files;

pub struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// `None` when someone else holds it.
    pub fn try_take(path: PathBuf) -> io::Result<Option<Self>> {
        let file = files::patiently(|| Self::open_locked(&path))?;
        Ok(file.map(|file| Self { path, _file: file }))
    }

    fn open_locked(path: &Path) -> io::Result<Option<Handle>> {
        loop {
            let file = files::private().open(path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                other => other?,
            }
            // The last holder may have removed the file between our open and our lock.
            let file = Handle::from_file(file)?;
            match Handle::from_path(path) {
                Ok(current) if current == file => return Ok(Some(file)),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
