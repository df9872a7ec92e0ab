//! A board's file: a header line, a line with the whole board, and a line for each edit since.
//! Whoever calls this holds the board's lock.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use serde_json::Value;

use super::api::{Card, CardId};
use super::state::{Board, Change, Entry};
use crate::api::to_json;
use crate::store::files;

const VERSION: u64 = 1;
/// Past either, the next edit writes the file afresh, which bounds the time that opening takes.
const EDIT_LIMIT: usize = 250;
const EDIT_BYTE_LIMIT: usize = 4 << 20;

#[derive(Default)]
pub struct Journal {
    pub board: Board,
    /// `None` until there is one.
    file: Option<Seen>,
    /// Tells this reading's revisions from those of any other.
    reading: u64,
    revision: u64,
    /// The revision that last changed a card, for those that changed since the reading began.
    changed: HashMap<CardId, u64>,
}

/// The file, as far as it has been read.
struct Seen {
    /// No two writings of a file share one.
    header: String,
    length: u64,
    modified: Option<SystemTime>,
    edits: usize,
    edit_bytes: usize,
}

pub enum Fault {
    Io(io::Error),
    Newer,
    /// The journal holds all of it, but nothing can be appended: its end is torn, or an editor changed its encoding.
    Untidy,
    /// The journal holds what came before the damage, if anything did.
    Damaged,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Journal {
    pub fn revision(&self) -> String {
        format!("{:x}:{}", self.reading, self.revision)
    }

    /// The cards that are new or changed since then. `None` for a revision of another reading.
    pub fn cards_since(&self, revision: &str) -> Option<Vec<Card>> {
        let since: u64 = revision.strip_prefix(&format!("{:x}:", self.reading))?.parse().ok()?;
        let changed = self.changed.iter().filter(|(_, revision)| **revision > since);
        Some(changed.filter_map(|(id, _)| self.board.cards.get(id).cloned()).collect())
    }

    /// Takes in what other hosts have written.
    pub fn catch_up(&mut self, path: &Path) -> Result<(), Fault> {
        let mut file = match files::patiently(|| File::open(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                *self = Self::default();
                return Ok(());
            }
            file => file?,
        };
        if self.read_new_edits(&mut file).is_some() {
            return Ok(());
        }
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        self.read_whole(&bytes, file.metadata()?.modified().ok())
    }

    /// On disk when it returns. After an error the journal is empty, and must catch up again.
    pub fn commit(&mut self, path: &Path, workspace: &str, entry: Entry) -> io::Result<()> {
        let line = to_json(&entry) + "\n";
        self.apply(entry);
        let written = match &mut self.file {
            Some(seen) if seen.edits < EDIT_LIMIT && seen.edit_bytes < EDIT_BYTE_LIMIT => seen.append(path, &line),
            _ => self.write_whole(path, workspace),
        };
        written.inspect_err(|_| *self = Self::default())
    }

    pub fn write_whole(&mut self, path: &Path, workspace: &str) -> io::Result<()> {
        let (writing, workspace) = (random(), to_json(&workspace));
        let header = format!("{{\"version\":{VERSION},\"writing\":\"{writing:x}\",\"workspace\":{workspace}}}\n");
        files::replace(path, &format!("{header}{}\n", to_json(&self.board)))?;
        files::sync_folder(path.parent().unwrap_or(path));
        let facts = fs::metadata(path)?;
        self.file =
            Some(Seen { header, length: facts.len(), modified: facts.modified().ok(), edits: 0, edit_bytes: 0 });
        Ok(())
    }

    fn apply(&mut self, entry: Entry) {
        if self.reading == 0 {
            self.reading = random();
        }
        self.revision += 1;
        for change in &entry.changes {
            match change {
                Change::Put(card) => self.changed.insert(card.id.clone(), self.revision),
                Change::Link(id, _) | Change::Judge(id, _) => self.changed.insert(id.clone(), self.revision),
                Change::Forget(id) => self.changed.remove(id),
                _ => None,
            };
        }
        self.board.apply(entry);
    }

    /// `None` unless the file is the one that was read, with nothing but whole edits added.
    fn read_new_edits(&mut self, file: &mut File) -> Option<()> {
        let (mut seen, facts) = (self.file.take()?, file.metadata().ok()?);
        let mut header = vec![0; seen.header.len()];
        file.read_exact(&mut header).ok().filter(|()| header == seen.header.as_bytes())?;
        if (facts.len(), facts.modified().ok()) != (seen.length, seen.modified) {
            let mut added = String::new();
            file.seek(SeekFrom::Start(seen.length)).and_then(|_| file.read_to_string(&mut added)).ok()?;
            for line in added.strip_suffix('\n')?.split('\n') {
                self.apply(serde_json::from_str(line).ok()?);
                seen.count(line);
            }
            self.board.is_sound().then_some(())?;
            (seen.length, seen.modified) = (facts.len(), facts.modified().ok());
        }
        self.file = Some(seen);
        Some(())
    }

    fn read_whole(&mut self, bytes: &[u8], modified: Option<SystemTime>) -> Result<(), Fault> {
        *self = Self::default();
        let text = files::decode(bytes);
        let mut lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
        let header = lines.next().unwrap_or_default();
        match serde_json::from_str::<Value>(header).ok().and_then(|header| header["version"].as_u64()) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => return Err(Fault::Newer),
            _ => return Err(Fault::Damaged),
        }
        self.board = lines.next().and_then(|line| serde_json::from_str(line).ok()).ok_or(Fault::Damaged)?;
        self.reading = random();
        let mut seen = Seen { header: header.into(), length: bytes.len() as u64, modified, edits: 0, edit_bytes: 0 };
        let mut unread = 0;
        for line in lines {
            match serde_json::from_str(line) {
                Ok(entry) if unread == 0 => self.apply(entry),
                // A crash tore it, so its edit was never acknowledged.
                Err(_) if !line.ends_with('\n') => {}
                _ => unread += 1,
            }
            seen.count(line);
        }
        if !self.board.is_sound() {
            *self = Self::default();
            return Err(Fault::Damaged);
        }
        // Each edit that is lost may have used an id.
        self.board.last_card += unread;
        self.board.last_column += unread;
        match unread {
            0 if bytes.starts_with(header.as_bytes()) && bytes.ends_with(b"\n") => self.file = Some(seen),
            0 => return Err(Fault::Untidy),
            _ => return Err(Fault::Damaged),
        }
        Ok(())
    }
}

impl Seen {
    fn count(&mut self, line: &str) {
        self.edits += 1;
        self.edit_bytes += line.len();
    }

    fn append(&mut self, path: &Path, line: &str) -> io::Result<()> {
        let mut file = files::patiently(|| File::options().write(true).open(path))?;
        file.seek(SeekFrom::Start(self.length))?;
        let written = file.write_all(line.as_bytes()).and_then(|()| files::sync_content(&file));
        written.inspect_err(|_| drop(file.set_len(self.length)))?;
        self.length += line.len() as u64;
        self.modified = file.metadata().and_then(|facts| facts.modified()).ok();
        self.count(line);
        Ok(())
    }
}

fn random() -> u64 {
    RandomState::new().hash_one(0)
}
