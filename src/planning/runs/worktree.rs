//! A task's Git worktree: where it is, and making it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::git::{Checkout, Git, GitResult, checkouts, git};
use super::obstacle::{Obstacle, OnPath};

const FOLDER: &str = ".agents/worktrees";
/// In the worktree's Git folder, since somebody may make a worktree with the same path and branch.
const STAMP_FILE: &str = "dsh-task-control";
/// Keeps the worktrees out of the main checkout's status, and itself too.
const IGNORE_ALL: &str = "# Worktrees of dsh-task-control\n*\n";

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Worktree {
    pub path: String,
    pub branch: String,
    pub main: String,
    pub git_folder: String,
    /// The commit that it started from, and the branch that was on it.
    pub base: String,
    pub base_branch: String,
    /// When it was made, in milliseconds.
    pub stamp: String,
}

impl Worktree {
    /// From the HEAD of `folder`, on a new branch, and at no path that an `earlier` one had. A failure leaves nothing
    /// behind. One call at a time.
    pub fn add(
        folder: &Path,
        checkout: &Checkout,
        branch: &str,
        earlier: &[Self],
        stamp: String,
    ) -> Result<Self, Obstacle> {
        if branch.starts_with('-') || git(folder, &["check-ref-format", &format!("refs/heads/{branch}")]).is_err() {
            return Err(Obstacle::BadPrefix);
        }
        let base = git(folder, &["rev-parse", "--verify", "--quiet", "HEAD"]).map_err(|_| Obstacle::NoCommit)?;
        git(folder, &["cat-file", "-e", &format!("{base}:{}", checkout.prefix)]).map_err(|_| Obstacle::Untracked)?;
        let base_branch = git(folder, &["rev-parse", "--symbolic-full-name", "HEAD"])?;
        let (branch, path) = free_name(&checkout.main, branch, earlier)?;
        let main = checkout.main.clone();
        let mut worktree = Self { path, branch, main, git_folder: String::new(), base, base_branch, stamp };
        // It fails on a folder that somebody has made meanwhile, so `discard` deletes only what is ours.
        worktree.prepare_place().and_then(|()| fs::create_dir(&worktree.path).on(&worktree.path))?;
        worktree.check_out().inspect_err(|_| worktree.discard())?;
        Ok(worktree)
    }

    /// Makes the folders around it, and has Git ignore them, or a `git add --all` would take the worktree in.
    pub fn prepare_place(&self) -> Result<(), Obstacle> {
        self.refuse_link()?;
        let (around, ignore) = (Path::new(&self.path).parent().unwrap_or(Path::new("")), self.ignore_file());
        fs::create_dir_all(around).on(around)?;
        if fs::symlink_metadata(&ignore).is_err() {
            fs::write(&ignore, IGNORE_ALL).on(&ignore)?;
        }
        Ok(())
    }

    pub fn refuse_link(&self) -> Result<(), Obstacle> {
        self.folders_below_main().find(|it| it.is_symlink()).map_or(Ok(()), |link| Err(Obstacle::Link(link.into())))
    }

    fn check_out(&mut self) -> Result<(), Obstacle> {
        git(&self.main, &["worktree", "add", "--quiet", "-b", &self.branch, "--", &self.path, &self.base])?;
        self.git_folder = git(&self.path, &["rev-parse", "--absolute-git-dir"])?;
        fs::write(self.stamp_file(), &self.stamp).on(self.stamp_file())
    }

    /// For one that no task has worked in. A checkout that was cut short is locked, which takes the second `--force`.
    pub fn discard(&self) {
        let _ = git(&self.main, &["worktree", "remove", "--force", "--force", "--", &self.path]);
        self.delete_branch_at(&self.base);
        self.delete_empty_folders();
    }

    pub fn exists(&self) -> bool {
        Path::new(&self.path).is_dir() && self.is_registered()
    }

    /// Whether its Git folder is in place.
    pub fn is_registered(&self) -> bool {
        fs::read_to_string(self.stamp_file()).is_ok_and(|it| it == self.stamp)
    }

    /// Whether `folder` is the worktree or lies in it, by whatever links it is named.
    pub fn holds(&self, folder: impl AsRef<Path>) -> bool {
        let real = |path: &Path| {
            let existing = path.ancestors().find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
            existing.map_or(path.into(), |(real, rest)| real.join(rest))
        };
        real(folder.as_ref()).starts_with(real(Path::new(&self.path)))
    }

    pub fn branch_ref(&self) -> String {
        format!("refs/heads/{}", self.branch)
    }

    /// The folder of all the tasks' worktrees.
    pub fn root(&self) -> PathBuf {
        Path::new(&self.main).join(FOLDER)
    }

    /// Whether Git, asked in the task's folder, would use another Git folder than the one that it was given.
    pub fn is_redirected(&self, checkout: &Checkout) -> bool {
        self.exists() && checkout.git_folder != self.git_folder
    }

    /// Unless it has moved on, or a checkout is on it.
    pub fn delete_branch_at(&self, tip: &str) {
        if Git::at(&self.main).find(&self.branch_ref()).is_some_and(|at| at == tip) {
            let _ = git(&self.main, &["branch", "-D", "--", &self.branch]);
        }
    }

    pub fn delete_empty_folders(&self) {
        let ignore = self.ignore_file();
        for folder in self.folders_below_main() {
            let is_last = ignore.parent() == Some(folder) && fs::read_dir(folder).is_ok_and(|it| it.count() == 1);
            if is_last && fs::read_to_string(&ignore).is_ok_and(|text| text == IGNORE_ALL) {
                let _ = fs::remove_file(&ignore);
            }
            let _ = fs::remove_dir(folder);
        }
    }

    /// Never by the worktree's `.git` file: a sandboxed task can point that at a configuration of its own making,
    /// whose commands would then run outside the sandbox.
    pub fn git(&self) -> Git<'_> {
        Git { git_folder: Some(Path::new(&self.git_folder)), ..Git::at(&self.path) }
    }

    fn folders_below_main(&self) -> impl Iterator<Item = &Path> {
        Path::new(&self.path).ancestors().take_while(|it| *it != Path::new(&self.main))
    }

    fn stamp_file(&self) -> PathBuf {
        Path::new(&self.git_folder).join(STAMP_FILE)
    }

    fn ignore_file(&self) -> PathBuf {
        self.root().join(".gitignore")
    }
}

pub fn has_uncommitted_work(folder: &Path) -> GitResult<bool> {
    git(folder, &["status", "--porcelain", "--untracked-files=normal"]).map(|status| !status.is_empty())
}

/// A branch and a folder that are both unused, whatever the letter case.
fn free_name(main: &str, wish: &str, earlier: &[Worktree]) -> GitResult<(String, String)> {
    let branches = git(main, &["for-each-ref", "--format=%(refname:strip=2)/", "refs/heads"])?.to_lowercase();
    let listed = checkouts(Git::at(&main))?.into_iter().map(|(path, _)| path.to_string_lossy().to_lowercase());
    let used: HashSet<_> = listed.chain(earlier.iter().map(|it| it.path.to_lowercase())).collect();
    // Git can have no `task/one` beside a branch `task`.
    let is_below_branch = branches.lines().any(|branch| wish.to_lowercase().starts_with(branch));
    let wish = if is_below_branch { wish.replace('/', "-") } else { wish.into() };
    let names = (1..).map(|number| if number == 1 { wish.clone() } else { format!("{wish}-{number}") });
    let mut places = names.map(|name| (format!("{main}/{FOLDER}/{name}"), name));
    let free = places.find(|(path, name)| {
        let as_folder = name.to_lowercase() + "/";
        fs::symlink_metadata(path).is_err()
            && !branches.lines().any(|branch| branch.starts_with(&as_folder))
            && !used.contains(&path.to_lowercase())
    });
    Ok(free.map(|(path, name)| (name, path)).expect("the numbers do not end"))
}
