//! Private files that are replaced whole or not at all.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::api::Millis;

/// Windows' access denied, sharing violation, lock violation and delete pending.
const IN_USE_ON_WINDOWS: [i32; 4] = [5, 32, 33, 303];
/// Half a second in all.
const WAITS_MS: [u64; 7] = [1, 4, 15, 30, 50, 150, 250];

pub struct Found {
    pub text: io::Result<String>,
    pub modified: Millis,
}

pub fn millis(time: SystemTime) -> Millis {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// `None` when there is no such file. A byte order mark picks the encoding.
pub fn read(path: &Path) -> Option<Found> {
    let modified = patiently(|| fs::metadata(path)).ok()?.modified().map_or(0, millis);
    let text = match patiently(|| fs::read(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
        bytes => bytes.map(|bytes| decode(&bytes)),
    };
    Some(Found { text, modified })
}

/// UTF-8, or the UTF-16 that Windows PowerShell saves. Bytes that make no character become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The names of a folder's JSON files.
pub fn list(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| name.ends_with(".json"))
}

/// The caller holds the file's lock, so the draft needs no unique name, and a crash leaves one at most.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Windows takes a long path only in its canonical form.
    let folder = fs::canonicalize(path.parent().unwrap_or(path))?;
    let name = Path::new(path.file_name().unwrap_or_default());
    patiently(|| {
        let open = |draft: &Path| private().truncate(true).open(draft);
        let mut file = tempfile::Builder::new().prefix(&draft(name)).rand_bytes(0).make_in(&folder, open)?;
        file.write_all(text.as_bytes())?;
        sync_content(file.as_file())?;
        Ok(file.into_temp_path().persist(folder.join(name))?)
    })
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

pub fn remove(path: &Path) -> io::Result<()> {
    let _ = fs::remove_file(draft(path));
    let removed = patiently(|| fs::remove_file(path));
    removed.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Windows refuses a file for as long as a virus scanner, an editor or another host has it open.
pub fn patiently<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let is_in_use = |error: &io::Error| error.raw_os_error().is_some_and(|code| IN_USE_ON_WINDOWS.contains(&code));
    let mut waits = WAITS_MS.into_iter();
    loop {
        match (attempt(), waits.next()) {
            (Err(error), Some(ms)) if cfg!(windows) && is_in_use(&error) => thread::sleep(Duration::from_millis(ms)),
            (result, _) => return result,
        }
    }
}

/// Where a file that cannot be read goes.
pub fn aside(path: &Path, modified: Millis) -> PathBuf {
    let numbered = (modified..).map(|number| path.with_extension(format!("json.unreadable-{number}")));
    numbered.into_iter().find(|path| !path.exists()).expect("the numbers do not end")
}

/// Makes renames survive a power cut, where the file system can.
pub fn sync_folder(folder: &Path) {
    let mut options = OpenOptions::new();
    #[cfg(windows)]
    {
        // Windows opens a folder only with this flag, and flushes only what is open for writing.
        const BACKUP_SEMANTICS: u32 = 0x0200_0000;
        std::os::windows::fs::OpenOptionsExt::custom_flags(options.write(true), BACKUP_SEMANTICS);
    }
    let _ = options.read(true).open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(not(target_os = "macos"))]
pub fn sync_content(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// Here `sync_data` empties the drive's whole cache, which `sync_folder` does once for a batch, and it fails on
/// network shares. A barrier keeps the data ahead of the rename.
#[cfg(target_os = "macos")]
pub fn sync_content(file: &File) -> io::Result<()> {
    let descriptor = std::os::fd::AsRawFd::as_raw_fd(file);
    // SAFETY: neither takes a pointer, and the descriptor is open.
    let is_synced = unsafe { libc::fcntl(descriptor, libc::F_BARRIERFSYNC) != -1 || libc::fsync(descriptor) == 0 };
    if is_synced { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub fn create_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true);
    options
}

fn draft(path: &Path) -> PathBuf {
    path.with_extension("draft")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn the_next_write_takes_over_the_draft_that_a_crash_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        private().open(draft(&path)).unwrap().write_all(b"a longer text, half written").unwrap();
        replace(&path, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(names_in(folder.path()), ["a.json"]);
    }

    #[test]
    fn a_write_that_fails_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        fs::create_dir(&path).unwrap();
        replace(&path, "new").unwrap_err();
        assert_eq!(names_in(folder.path()), ["a.json"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_is_private() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        fs::write(&path, "old").unwrap();
        replace(&path, "new").unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_byte_order_mark_picks_the_encoding() {
        for bytes in [&b"\xFF\xFE\x2D\x4E"[..], b"\xFE\xFF\x4E\x2D", b"\xEF\xBB\xBF\xE4\xB8\xAD", b"\xE4\xB8\xAD"] {
            assert_eq!(decode(bytes), "中");
        }
    }
}
