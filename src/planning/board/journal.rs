//! A board's file: a header line, a line with the whole board, and a line for each edit since.
//! Whoever calls this holds the board's lock.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::api::{Card, CardId};
use super::entry::{Change, Entry};
use super::format_1;
use super::state::{Board, number_of};
use crate::api::to_json;
use crate::store::files;
use crate::store::versions::Format;

const VERSION: u64 = Format::Board.version();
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
    /// The journal holds all of it, but nothing can be appended: its end is torn, an editor changed its
    /// encoding, or its format is older.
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
                Change::Put(card) | Change::Admit(card) => self.changed.insert(card.id.clone(), self.revision),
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
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let mut lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
        let header = lines.next().unwrap_or_default();
        let version = match serde_json::from_str::<Value>(header).ok().and_then(|header| header["version"].as_u64()) {
            Some(version @ 1..=VERSION) => version,
            version if Format::Board.is_newer(version) => return Err(Fault::Newer),
            _ => return Err(Fault::Damaged),
        };
        let whole = lines.next().ok_or(Fault::Damaged)?;
        let mut edits: Vec<&str> = lines.collect();
        // A crash tore it, so its edit was never acknowledged.
        let torn = edits.pop_if(|line| !line.ends_with('\n') && serde_json::from_str::<Value>(line).is_err());
        let entries = || edits.iter().map_while(|line| parse::<Entry>(version, line, format_1::entry));
        let start = || parse::<Board>(version, whole, format_1::board).ok_or(Fault::Damaged);

        self.board = start()?;
        let mut read = entries().map(|entry| self.apply(entry)).count();
        if !self.board.is_sound() {
            // Checking after each edit is too slow to do always.
            let mut board = start()?;
            *self = Self { board: board.clone(), ..Self::default() };
            let is_harmless = |entry: &Entry| {
                board.apply(entry.clone());
                board.is_sound()
            };
            read = entries().take_while(is_harmless).map(|entry| self.apply(entry)).count();
        }
        if !self.board.is_sound() {
            *self = Self::default();
            return Err(Fault::Damaged);
        }
        self.reading = random();
        if version == 1 {
            self.board.history.forget_redo();
        }
        // Bytes that make no character are damage too, even where the line around them can be read.
        let is_marred = |line: &str| line.contains(char::REPLACEMENT_CHARACTER);
        if read < edits.len() || (is_garbled && (is_marred(whole) || edits.iter().any(|line| is_marred(line)))) {
            self.skip_ids_of(&edits[read..]);
            return Err(Fault::Damaged);
        }
        if version < VERSION || torn.is_some() || !bytes.starts_with(header.as_bytes()) || !bytes.ends_with(b"\n") {
            return Err(Fault::Untidy);
        }
        let mut seen = Seen { header: header.into(), length: bytes.len() as u64, modified, edits: 0, edit_bytes: 0 };
        edits.iter().for_each(|line| seen.count(line));
        self.file = Some(seen);
        Ok(())
    }

    /// Notes and conversations may refer to the ids of lost edits. A line too damaged to show one may have used one.
    fn skip_ids_of(&mut self, lost: &[&str]) {
        for (letter, last) in [('k', &mut self.board.last_card), ('c', &mut self.board.last_column)] {
            let ids = lost.iter().flat_map(|line| line.split('"')).filter(|word| word.starts_with(letter));
            *last = ids.map(number_of).fold(*last, u64::max) + lost.len() as u64;
        }
    }
}

fn parse<T: DeserializeOwned>(version: u64, line: &str, from_format_1: fn(&str) -> Option<String>) -> Option<T> {
    if version == 1 { serde_json::from_str(&from_format_1(line)?).ok() } else { serde_json::from_str(line).ok() }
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
