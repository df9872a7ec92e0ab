//! Private files that are replaced whole or not at all.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::api::Millis;

pub struct Found {
    pub text: io::Result<String>,
    pub modified: Millis,
}

pub fn millis(time: SystemTime) -> Millis {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// `None` when there is no such file. A byte order mark picks the encoding.
pub fn read(path: &Path) -> Option<Found> {
    let modified = fs::metadata(path).ok()?.modified().map_or(0, millis);
    let text = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
        bytes => bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
    };
    Some(Found { text, modified })
}

/// The names of a folder's JSON files.
pub fn list(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| name.ends_with(".json"))
}

/// The caller holds the file's lock, so the draft needs no unique name, and a crash leaves one at most.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let draft = draft(path);
    let mut file = private().truncate(true).open(&draft)?;
    file.write_all(text.as_bytes())?;
    file.sync_data()?;
    fs::rename(draft, path)
}

pub fn remove(path: &Path) -> io::Result<()> {
    let _ = fs::remove_file(draft(path));
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Where a file that cannot be read goes.
pub fn aside(path: &Path, modified: Millis) -> PathBuf {
    let numbered = (modified..).map(|number| path.with_extension(format!("json.unreadable-{number}")));
    numbered.into_iter().find(|path| !path.exists()).expect("the numbers do not end")
}

/// Makes renames survive a power cut, where the system can open a folder.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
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
