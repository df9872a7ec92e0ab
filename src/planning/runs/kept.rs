//! A removed worktree, for as long as it can be restored.
//!
//! Nothing is copied. Its folder and its Git folder are renamed, and refs keep its commits from Git's garbage
//! collection. The rename of its folder decides: whatever a crash leaves, `settle` goes by that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::git::{Git, GitResult, git};
use super::obstacle::{Obstacle, OnPath};
use super::worktree::Worktree;
use crate::api::Millis;
use crate::store::files;

pub const DAYS: u64 = 7;
const FOLDER: &str = "dsh-task-control-removed";
const REFS: &str = "refs/dsh-task-control/removed";

/// `planning/removed/<session>.json`, which is stored before anything moves.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    pub worktree: Worktree,
    pub until: Millis,
    /// Where its branch was, if it still had one.
    tip: Option<String>,
    /// The ignored folders that are not kept.
    pub dropped: Vec<String>,
}

impl Kept {
    /// Changes nothing yet.
    pub fn plan(worktree: Worktree, dropped: Vec<String>, now: Millis) -> Self {
        let tip = worktree.git().find(&worktree.branch_ref());
        Self { worktree, until: now + DAYS * 24 * 60 * 60 * 1000, tip, dropped }
    }

    /// Takes the worktree's folder away. `settle` does the rest.
    pub fn put_away(&self) -> Result<(), Obstacle> {
        let path = Path::new(&self.worktree.path);
        self.pin_commits()?;
        files::create_folder(&self.folder()).on(self.folder())?;
        let [in_repository, beside] = self.places();
        match files::rename(path, &in_repository) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => files::rename(path, &beside),
            moved => moved,
        }
        .on(path)
    }

    /// Brings the repository in line with where the files are.
    /// Returns whether anything is kept. If not, `delete` tidies up.
    pub fn settle(&self) -> Result<bool, Obstacle> {
        let Some(files) = self.files() else { return Ok(self.git_folder().exists()) };
        if self.worktree.is_registered() {
            rename(&self.worktree.git_folder, self.git_folder())?;
            if let Some(tip) = &self.tip {
                self.worktree.delete_branch_at(tip);
            }
            self.worktree.delete_empty_folders();
        }
        for folder in self.dropped.iter().map(|name| files.join(name)) {
            if !folder.ancestors().take_while(|it| *it != files).any(Path::is_symlink) {
                // What cannot be deleted now is tried again, and keeps nothing from being restored.
                let _ = delete_folder(&folder);
            }
        }
        Ok(true)
    }

    /// Puts a settled one back as it was, and replaces nothing. `settle` then tidies up, also after a failure.
    pub fn restore(&self) -> Result<(), Obstacle> {
        let Self { worktree, tip, .. } = self;
        let files = self.files().ok_or(io::ErrorKind::NotFound.into()).on(self.folder())?;
        if let Some(taken) = [&worktree.path, &worktree.git_folder].iter().find(|it| fs::symlink_metadata(it).is_ok()) {
            return Err(Obstacle::PlaceTaken(taken.into()));
        }
        worktree.prepare_place()?;
        match (tip, Git::at(&worktree.main).find(&worktree.branch_ref())) {
            (Some(tip), None) => drop(git(&worktree.main, &["branch", "--", &worktree.branch, tip])?),
            (Some(tip), Some(other)) if *tip != other => return Err(Obstacle::BranchTaken(worktree.branch.clone())),
            _ => {}
        }
        let all_git_folders = self.repository().join("worktrees");
        fs::create_dir_all(&all_git_folders).on(&all_git_folders)?;
        rename(self.git_folder(), &worktree.git_folder)?;
        rename(files, &worktree.path)
    }

    /// Deletes what is kept, for good. It fails while the repository is away, as on a drive that is not mounted.
    pub fn delete(&self) -> Result<(), Obstacle> {
        let main = Git::at(&self.worktree.main);
        let pins = main.run(&["for-each-ref", "--format=delete %(refname)", &self.refs()])?;
        let [in_repository, beside] = self.places();
        // The files go first and under another name, so that no half of them is ever restored.
        for place in [in_repository, beside] {
            let doomed = place.with_extension("expired");
            if place.exists() {
                rename(&place, &doomed)?;
            }
            delete_folder(&doomed).on(&doomed)?;
        }
        delete_folder(&self.folder()).on(self.folder())?;
        let _ = fs::remove_dir(self.repository().join(FOLDER));
        if !pins.is_empty() {
            main.feed(&["update-ref", "--stdin"], &(pins + "\n"))?;
        }
        self.worktree.delete_empty_folders();
        Ok(())
    }

    /// Where the worktree's files are, if they are kept.
    pub fn files(&self) -> Option<PathBuf> {
        self.places().into_iter().find(|it| it.exists())
    }

    /// The second is for a worktree on another file system than its repository.
    fn places(&self) -> [PathBuf; 2] {
        [self.folder().join("files"), format!("{}.{}.removed", self.worktree.path, self.id()).into()]
    }

    /// Also the commits that only its reflog or its own refs know.
    fn pin_commits(&self) -> GitResult<()> {
        let git = self.worktree.git();
        let visited = git.run(&["rev-list", "--walk-reflogs", "--ignore-missing", "HEAD", "--"])?;
        let own_refs = git.run(&["for-each-ref", "--format=%(objectname)", "refs/worktree"])?;
        let (head, mut commits) = (git.find("HEAD"), BTreeSet::from_iter(visited.lines().chain(own_refs.lines())));
        commits.extend([head.as_deref(), self.tip.as_deref(), Some(&self.worktree.base)].into_iter().flatten());
        let pins = commits.iter().enumerate().map(|(at, commit)| format!("update {}/{at} {commit}\n", self.refs()));
        git.feed(&["update-ref", "--stdin"], &pins.collect::<String>()).map(drop)
    }

    fn repository(&self) -> &Path {
        Path::new(&self.worktree.git_folder).ancestors().nth(2).unwrap_or(Path::new(&self.worktree.main))
    }

    /// Short, for Windows' sake.
    fn id(&self) -> String {
        sha1_smol::Sha1::from(format!("{} {}", self.worktree.path, self.worktree.stamp)).digest().to_string()[..12]
            .into()
    }

    fn folder(&self) -> PathBuf {
        self.repository().join(FOLDER).join(self.id())
    }

    fn git_folder(&self) -> PathBuf {
        self.folder().join("git")
    }

    fn refs(&self) -> String {
        format!("{REFS}/{}", self.id())
    }
}

fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<(), Obstacle> {
    files::rename(from.as_ref(), to.as_ref()).on(from)
}

/// It follows no link. Tools such as Go leave folders that their owner may not change.
fn delete_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() || folder.is_symlink() {
        return Ok(());
    }
    #[cfg(unix)]
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_dir()) {
        let _ = fs::set_permissions(entry.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700));
    }
    files::patiently(|| fs::remove_dir_all(folder))
}
