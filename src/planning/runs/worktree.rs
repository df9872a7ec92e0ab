//! A task's Git worktree: making it, reading what changed in it, and removing it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::api::{ChangedFile, FileChange};
use super::git::{Checkout, GitResult, git};

const FOLDER: &str = ".agents/worktrees";
/// In the worktree's Git folder, since a later worktree may get the same path and branch.
const STAMP_FILE: &str = "dsh-task-control";
/// Keeps the worktrees out of the main checkout's status, and itself too.
const IGNORE_ALL: &str = "# Worktrees of dsh-task-control\n*\n";

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Worktree {
    pub path: String,
    pub branch: String,
    pub main: String,
    git_folder: String,
    /// The commit that it started from, and the branch that was on it.
    base: String,
    base_branch: String,
    stamp: String,
}

#[derive(Debug, PartialEq)]
pub enum Obstacle {
    Git(String),
    BadPrefix,
    NoCommit,
    /// The session's folder is not in HEAD, so the worktree would not have it.
    Untracked,
    /// A symbolic link would lead out of the repository.
    Link(PathBuf),
    /// The `.git` file of a started task leads to a configuration that the task may have written.
    Redirected,
    Uncommitted,
    Unmerged,
    HoldsWorktree,
}

impl From<String> for Obstacle {
    fn from(said: String) -> Self {
        Self::Git(said)
    }
}

impl Worktree {
    /// From the HEAD of `folder`, on a new branch. A failure leaves nothing behind. One call at a time.
    pub fn add(folder: &Path, checkout: &Checkout, branch: &str, stamp: String) -> Result<Self, Obstacle> {
        if branch.starts_with('-') || git(folder, &["check-ref-format", &format!("refs/heads/{branch}")]).is_err() {
            return Err(Obstacle::BadPrefix);
        }
        let base = git(folder, &["rev-parse", "--verify", "--quiet", "HEAD"]).map_err(|_| Obstacle::NoCommit)?;
        git(folder, &["cat-file", "-e", &format!("{base}:{}", checkout.prefix)]).map_err(|_| Obstacle::Untracked)?;
        let base_branch = git(folder, &["rev-parse", "--symbolic-full-name", "HEAD"])?;
        let (branch, path) = free_name(&checkout.main, branch)?;
        let mut below_main = Path::new(&path).ancestors().take_while(|it| *it != Path::new(&checkout.main));
        if let Some(link) = below_main.find(|it| it.is_symlink()) {
            return Err(Obstacle::Link(link.into()));
        }
        let main = checkout.main.clone();
        let mut worktree = Self { path, branch, main, git_folder: String::new(), base, base_branch, stamp };
        worktree.check_out().inspect_err(|_| worktree.discard())?;
        Ok(worktree)
    }

    fn check_out(&mut self) -> GitResult<()> {
        let write = |path: &Path, text| {
            let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
            written.map_err(|error| format!("{}: {error}", path.display()))
        };
        // First, or a `git add --all` of the running parent would take the worktree in.
        let ignore = self.ignore_file();
        if fs::symlink_metadata(&ignore).is_err() {
            write(&ignore, IGNORE_ALL)?;
        }
        git(&self.main, &["worktree", "add", "--quiet", "-b", &self.branch, "--", &self.path, &self.base])?;
        self.git_folder = git(&self.path, &["rev-parse", "--absolute-git-dir"])?;
        write(&self.stamp_file(), &self.stamp)
    }

    /// For one that no task has worked in. A checkout that was cut short is locked, which takes the second `--force`.
    pub fn discard(&self) {
        let _ = git(&self.main, &["worktree", "remove", "--force", "--force", "--", &self.path]);
        self.tidy_up(&self.base);
    }

    pub fn exists(&self) -> bool {
        Path::new(&self.path).is_dir() && fs::read_to_string(self.stamp_file()).is_ok_and(|it| it == self.stamp)
    }

    /// Whether Git, asked in the task's folder, would use another Git folder than the one that it was given.
    pub fn is_redirected(&self, checkout: &Checkout) -> bool {
        self.exists() && checkout.git_folder != self.git_folder
    }

    /// By path, committed or not.
    pub fn changes(&self) -> GitResult<Vec<ChangedFile>> {
        let diff = ["diff", "--name-status", "-z", "--no-renames", "--ignore-submodules=dirty", &self.base, "--"];
        let (tracked, new) = (self.git(&diff)?, self.git(&["ls-files", "-z", "--others", "--exclude-standard"])?);
        let tracked: Vec<_> = tracked.split_terminator('\0').collect();
        let tracked = tracked.as_chunks().0.iter().map(|&[status, path]| match status {
            "A" => (path, FileChange::Added),
            "D" => (path, FileChange::Deleted),
            _ => (path, FileChange::Modified),
        });
        let all = tracked.chain(new.split_terminator('\0').map(|path| (path, FileChange::Added)));
        Ok(all.map(|(path, change)| ChangedFile { path: path.into(), change }).collect())
    }

    /// With its branch, and only when no work would go with them.
    pub fn remove(&self) -> Result<(), Obstacle> {
        if !self.git(&["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"])?.is_empty() {
            return Err(Obstacle::Uncommitted);
        }
        if git(&self.main, &["worktree", "list", "--porcelain"])?.contains(&format!("worktree {}/", self.path)) {
            return Err(Obstacle::HoldsWorktree);
        }
        // The task may have left its branch, and the user may have deleted either branch.
        let (head, branch) = (self.git(&["rev-parse", "HEAD"])?, format!("refs/heads/{}", self.branch));
        let tip = git(&self.main, &["rev-parse", "--verify", "--quiet", &branch]).unwrap_or_else(|_| head.clone());
        let unmerged =
            ["rev-list", "-1", "--ignore-missing", &head, &tip, "--not", "HEAD", &self.base, &self.base_branch, "--"];
        if !git(&self.main, &unmerged)?.is_empty() {
            return Err(Obstacle::Unmerged);
        }
        git(&self.main, &["worktree", "remove", "--", &self.path])?;
        self.tidy_up(&tip);
        Ok(())
    }

    /// Deletes the branch if it is still at `tip` and no checkout is on it, and the folders that are now empty.
    fn tidy_up(&self, tip: &str) {
        if git(&self.main, &["rev-parse", &format!("refs/heads/{}", self.branch)]).is_ok_and(|at| at == tip) {
            let _ = git(&self.main, &["branch", "-D", "--", &self.branch]);
        }
        let ignore = self.ignore_file();
        for folder in Path::new(&self.path).ancestors().take_while(|it| *it != Path::new(&self.main)) {
            let is_last = ignore.parent() == Some(folder) && fs::read_dir(folder).is_ok_and(|it| it.count() == 1);
            if is_last && fs::read_to_string(&ignore).is_ok_and(|text| text == IGNORE_ALL) {
                let _ = fs::remove_file(&ignore);
            }
            let _ = fs::remove_dir(folder);
        }
    }

    /// Never by the worktree's `.git` file: a sandboxed task can point that at a configuration of its own making,
    /// whose commands would then run outside the sandbox.
    fn git(&self, args: &[&str]) -> GitResult<String> {
        git(&self.path, &[&["--git-dir", &self.git_folder, "--work-tree", &self.path], args].concat())
    }

    fn stamp_file(&self) -> PathBuf {
        Path::new(&self.git_folder).join(STAMP_FILE)
    }

    fn ignore_file(&self) -> PathBuf {
        Path::new(&self.main).join(FOLDER).join(".gitignore")
    }
}

pub fn has_uncommitted_work(folder: &Path) -> GitResult<bool> {
    git(folder, &["status", "--porcelain", "--untracked-files=normal"]).map(|status| !status.is_empty())
}

/// A branch and a folder that are both unused, whatever the letter case.
fn free_name(main: &str, wish: &str) -> GitResult<(String, String)> {
    let branches = git(main, &["for-each-ref", "--format=%(refname:strip=2)/", "refs/heads"])?.to_lowercase();
    let worktrees = git(main, &["worktree", "list", "--porcelain"])?;
    // Git can have no `task/one` beside a branch `task`.
    let is_below_branch = branches.lines().any(|branch| wish.to_lowercase().starts_with(branch));
    let wish = if is_below_branch { wish.replace('/', "-") } else { wish.into() };
    let names = (1..).map(|number| if number == 1 { wish.clone() } else { format!("{wish}-{number}") });
    let mut places = names.map(|name| (format!("{main}/{FOLDER}/{name}"), name));
    let free = places.find(|(path, name)| {
        let as_folder = name.to_lowercase() + "/";
        fs::symlink_metadata(path).is_err()
            && !branches.lines().any(|branch| branch.starts_with(&as_folder))
            && !worktrees.lines().any(|line| line.strip_prefix("worktree ") == Some(path))
    });
    Ok(free.map(|(path, name)| (name, path)).expect("the numbers do not end"))
}
