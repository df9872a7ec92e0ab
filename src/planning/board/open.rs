//! A workspace's board while a job holds its lock.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use super::api::{BoardUpdate, Findings, Lens, Template};
use super::edits::Editor;
use super::entry::{Author, Entry};
use super::journal::{Fault, Journal};
use super::place::Place;
use super::search::{self, Index, Search};
use super::state::Board;
use super::{import, text};
use crate::planning::{self, Context, Result};
use crate::store::files;
use crate::store::lock::Lock;

/// The boards that this host has in memory, by file. A job that holds a board's lock takes it out.
#[derive(Default)]
pub struct Boards(Mutex<HashMap<PathBuf, Kept>>);

#[derive(Default)]
struct Kept {
    journal: Journal,
    index: Index,
    /// Earlier files of this board that could not be read.
    set_aside: Vec<PathBuf>,
    /// The workspace's files that may be boards to import. Listing a large folder would slow every edit.
    importable: Vec<String>,
}

pub struct Open<'a> {
    cx: Context<'a>,
    pub place: &'a Place,
    path: PathBuf,
    kept: Kept,
    /// The revision that this host's pages have been told of.
    announced: String,
    problems: Vec<String>,
    _lock: Lock,
}

impl Boards {
    fn all(&self) -> MutexGuard<'_, HashMap<PathBuf, Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Open<'a> {
    pub fn new(cx: Context<'a>, place: &'a Place) -> Result<Self> {
        let path = cx.path_of("boards", &place.key()).with_extension("jsonl");
        let lock = cx.lock(&path)?;
        let kept = cx.planner.boards.all().remove(&path);
        let is_known = kept.is_some();
        let kept = kept.unwrap_or_default();
        let announced = kept.journal.revision();
        let mut open = Self { cx, place, path, kept, announced, problems: Vec::new(), _lock: lock };
        open.read().inspect_err(|_| open.kept = Kept::default())?;
        if !is_known || open.announced != open.kept.journal.revision() {
            open.kept.set_aside = files_set_aside(&open.path);
        }
        if !is_known {
            open.announced = open.kept.journal.revision();
        }
        open.kept.set_aside.retain(|path| path.exists());
        open.problems = open.kept.set_aside.iter().map(|path| text::set_aside(cx.lang, path)).collect();
        if !is_known || !open.board().exists() {
            open.kept.importable = import::files_in(&place.folder);
        }
        if !open.board().imported {
            open.import()?;
        }
        Ok(open)
    }

    pub fn board(&self) -> &Board {
        &self.kept.journal.board
    }

    pub fn editor(&self) -> Editor<'_> {
        Editor { board: self.board(), lang: self.cx.lang }
    }

    /// With the board to search in.
    pub fn search(&mut self, typed: &str) -> (Editor<'_>, Search<'_>) {
        let Kept { journal, index, .. } = &mut self.kept;
        (Editor { board: &journal.board, lang: self.cx.lang }, index.search(journal, typed))
    }

    pub fn findings(&mut self, lens: &Lens) -> Findings {
        search::findings(&self.kept.journal, &mut self.kept.index, lens)
    }

    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// Makes the board first, if there is none. Returns what was done, once that is on disk.
    pub fn edit(&mut self, by: &Author, edit: impl FnOnce(Editor) -> Result<Entry>) -> Result<String> {
        self.create(Template::Basic)?;
        self.commit(edit(self.editor())?.by(by))
    }

    pub fn create(&mut self, template: Template) -> Result<String> {
        self.commit(self.editor().create(template))
    }

    pub fn commit(&mut self, entry: Entry) -> Result<String> {
        let said = entry.deed.said.text(self.cx.lang).to_owned();
        if !entry.is_idle() {
            self.kept.journal.commit(&self.path, &self.place.key(), entry).map_err(|it| self.cannot_write(&it))?;
        }
        Ok(said)
    }

    pub fn update_since(&self, since: Option<&str>) -> BoardUpdate {
        let (board, revision) = (self.board(), self.kept.journal.revision());
        let changed = since.and_then(|since| self.kept.journal.cards_since(since));
        BoardUpdate {
            id: self.place.id(),
            title: self.place.title.clone(),
            exists: board.exists(),
            is_whole: changed.is_none(),
            cards: changed.unwrap_or_else(|| board.ids().map(|id| board.cards[id].clone()).collect()),
            layout: (since != Some(&revision)).then(|| board.layout.clone()),
            revision,
            findings: None,
            undo_steps: board.history.undoable().len(),
            redo_steps: board.history.redoable().len(),
            problems: self.problems.clone(),
            workspaces: Vec::new(),
        }
    }

    fn read(&mut self) -> Result<()> {
        match self.kept.journal.catch_up(&self.path) {
            Ok(()) => Ok(()),
            Err(Fault::Io(error)) => Err(planning::text::cannot_read(self.cx.lang, &self.path, &error)),
            Err(Fault::Newer) => Err(planning::text::newer_format(self.cx.lang, &self.path)),
            Err(Fault::Untidy) => self.write_whole().map_err(|error| self.cannot_write(&error)),
            Err(Fault::Damaged) => self.set_aside().map_err(|error| self.cannot_write(&error)),
        }
    }

    fn import(&mut self) -> Result<()> {
        let found = import::find(self.cx.lang, self.place, &self.kept.importable).transpose();
        match found.map(|path| import::read(self.editor(), &path?)) {
            Some(Ok(entry)) => drop(self.commit(entry)?),
            Some(Err(problem)) => self.problems.push(problem),
            None => {}
        }
        Ok(())
    }

    fn set_aside(&mut self) -> io::Result<()> {
        let aside = files::aside(&self.path, files::millis(fs::metadata(&self.path)?.modified()?));
        if self.board().exists() {
            // A copy, so that a crash cannot leave the part that was read without a file.
            fs::copy(&self.path, &aside)?;
            files::sync_content(&files::private().open(&aside)?)?;
            self.write_whole()?;
        } else {
            files::rename(&self.path, &aside)?;
        }
        self.kept.set_aside.push(aside);
        Ok(())
    }

    fn write_whole(&mut self) -> io::Result<()> {
        self.kept.journal.write_whole(&self.path, &self.place.key())
    }

    fn cannot_write(&self, error: &io::Error) -> String {
        self.cx.cannot_write(&self.path, error)
    }
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        if self.announced != self.kept.journal.revision() {
            self.cx.dsh.announce(&format!("board:{}", self.place.id()));
        }
        // A panic may have left half an edit in memory.
        if !thread::panicking() {
            self.cx.planner.boards.all().insert(self.path.clone(), std::mem::take(&mut self.kept));
        }
    }
}

fn files_set_aside(board: &Path) -> Vec<PathBuf> {
    let start = board.with_extension("json.unreadable-");
    let siblings = fs::read_dir(board.parent().unwrap_or(board)).into_iter().flatten().flatten().map(|it| it.path());
    siblings.filter(|path| path.to_string_lossy().starts_with(&*start.to_string_lossy())).collect()
}
