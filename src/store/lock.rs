//! An OS lock on a file, which ends with the process that holds it.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::files;

pub struct Lock {
    /// The file to remove when the lock ends.
    litter: Option<PathBuf>,
    _file: Handle,
}

impl Lock {
    /// `None` when someone else holds it.
    pub fn try_take(path: PathBuf) -> io::Result<Option<Self>> {
        let file = files::patiently(|| Self::open_locked(&path))?;
        Ok(file.map(|file| Self { litter: Some(path), _file: file }))
    }

    /// Waits for the lock, which also keeps out this host's other threads, and makes its folder. The file stays,
    /// since others may be waiting on it.
    pub fn wait_for(path: &Path) -> io::Result<Self> {
        files::create_folder(path.parent().unwrap_or(path))?;
        let file = files::patiently(|| files::private().open(path))?;
        file.lock()?;
        Ok(Self { litter: None, _file: Handle::from_file(file)? })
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
        let _ = self.litter.as_ref().map(fs::remove_file);
    }
}
