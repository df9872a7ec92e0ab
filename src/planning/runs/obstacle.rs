//! Why a worktree cannot be made, removed or restored. `text::obstacle` has the sentences for users.

use std::io;
use std::path::{Path, PathBuf};

use super::git::GitError;

#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("{0}: {1}")]
    File(PathBuf, #[source] io::Error),
    #[error("the prefix makes no branch name")]
    BadPrefix,
    #[error("the repository has no commit")]
    NoCommit,
    #[error("the session's folder is not in HEAD")]
    Untracked,
    #[error("{0} is a symbolic link")]
    Link(PathBuf),
    /// That other folder has a configuration that the task may have written.
    #[error("the task's .git leads to another Git folder")]
    Redirected,
    #[error("{0} is not committed")]
    Uncommitted(String),
    #[error("the work up to {0} is on no other branch")]
    Unmerged(String),
    #[error("git {0} is under way")]
    Unfinished(&'static str),
    #[error("the worktree is locked")]
    Locked,
    #[error("its branch is checked out in {0}")]
    BranchInUse(PathBuf),
    #[error("the worktree {0} is inside it")]
    HoldsWorktree(PathBuf),
    #[error("{0} is a repository of its own")]
    HoldsRepository(String),
    #[error("the submodule {0} has commits that are nowhere else")]
    Unpushed(String),
    #[error("{0} is in the way")]
    PlaceTaken(PathBuf),
    #[error("another branch is named {0}")]
    BranchTaken(String),
}

pub trait OnPath<T> {
    /// Names the file that an error is about.
    fn on(self, path: impl AsRef<Path>) -> Result<T, Obstacle>;
}

impl<T> OnPath<T> for io::Result<T> {
    fn on(self, path: impl AsRef<Path>) -> Result<T, Obstacle> {
        self.map_err(|error| Obstacle::File(path.as_ref().into(), error))
    }
}
