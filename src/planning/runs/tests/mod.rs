//! Worktrees, against the real Git.

mod changed_files;
mod keeping;
mod making;
mod refusing;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::git::{Checkout, git};
use super::kept::Kept;
use super::obstacle::Obstacle;
use super::worktree::Worktree;
use super::{at_risk, changes};

macro_rules! assert_refused {
    ($result:expr, $obstacle:pat $(if $guard:expr)?) => {
        let result = $result;
        assert!(matches!(&result, Err($obstacle) $(if $guard)?), "{result:?}");
    };
}
use assert_refused;

/// Long enough for two edits that merge.
const LINES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

struct Repository {
    top: PathBuf,
    _folder: TempDir,
}

impl Repository {
    fn empty() -> Self {
        let folder = TempDir::with_prefix("a 仓库 ").unwrap();
        git(folder.path(), &["init", "--initial-branch=main"]).unwrap();
        Self { top: git(folder.path(), &["rev-parse", "--show-toplevel"]).unwrap().into(), _folder: folder }
    }

    fn new() -> Self {
        let repository = Self::empty();
        fs::create_dir(repository.top.join("app")).unwrap();
        write(&repository.top, ".gitignore", ".env\nignored/\n");
        write(&repository.top, "lines", LINES);
        commit(&repository.top, &["kept", "gone", "app/code"]);
        repository
    }

    fn add(&self, branch: &str) -> Result<Worktree, Obstacle> {
        add_from(&self.top, branch)
    }

    /// With a worktree on `task/one`.
    fn with_task() -> (Self, Worktree) {
        let repository = Self::new();
        let worktree = repository.add("task/one").unwrap();
        (repository, worktree)
    }

    /// With a worktree in which the submodule `library` is checked out. The second is that one's origin.
    fn with_submodule() -> (Self, Self, Worktree) {
        let (repository, library) = (Self::new(), Self::new());
        as_user(&repository.top, &["submodule", "add", library.top.to_str().unwrap(), "library"]).unwrap();
        commit(&repository.top, &[]);
        let worktree = repository.add("task/one").unwrap();
        run(&worktree.path, "submodule update --init");
        (repository, library, worktree)
    }

    #[cfg(unix)]
    fn after_checkout(&self, script: &str) {
        let hook = self.top.join(".git/hooks/post-checkout");
        fs::write(&hook, format!("#!/bin/sh\n{script}")).unwrap();
        fs::set_permissions(&hook, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn everything(&self) -> (Vec<String>, bool) {
        let lists = [&["for-each-ref"][..], &["worktree", "list"], &["status", "--porcelain", "--ignored"]];
        (lists.map(|args| git(&self.top, args).unwrap()).into(), self.top.join(".agents").exists())
    }
}

fn add_from(folder: &Path, branch: &str) -> Result<Worktree, Obstacle> {
    Worktree::add(folder, &Checkout::of(folder).unwrap().unwrap(), branch, &[], fastrand::u64(..).to_string())
}

fn commit(folder: impl AsRef<Path>, files: &[&str]) {
    for file in files {
        fs::write(folder.as_ref().join(file), folder.as_ref().display().to_string()).unwrap();
    }
    run(&folder, "add --all; commit --message Change");
}

fn write(folder: impl AsRef<Path>, file: &str, text: &str) {
    let path = folder.as_ref().join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn commit_line(folder: impl AsRef<Path>, old: &str, new: &str) {
    write(&folder, "lines", &fs::read_to_string(folder.as_ref().join("lines")).unwrap().replace(old, new));
    commit(folder, &[]);
}

fn as_user(folder: impl AsRef<Path>, args: &[&str]) -> super::git::GitResult<String> {
    let settings =
        ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false", "protocol.file.allow=always"];
    git(folder, &[&settings.map(|it| ["-c", it]).concat(), args].concat())
}

/// Git commands with semicolons between them. Returns the last one's output.
fn run(folder: impl AsRef<Path>, commands: &str) -> String {
    let run = |command: &str| as_user(&folder, &command.split(' ').collect::<Vec<_>>()).expect(command);
    commands.split("; ").map(run).fold(String::new(), |_, output| output)
}

/// As with `confirm`.
fn remove(worktree: &Worktree) -> Result<Kept, Obstacle> {
    at_risk::refuse_loss(worktree)?;
    let kept = Kept::plan(worktree.clone(), at_risk::large_folders(worktree)?, 0);
    kept.put_away()?;
    assert!(kept.settle()? && !Path::new(&worktree.path).exists());
    Ok(kept)
}

/// Such as `Added one`.
fn changed(worktree: &Worktree) -> Vec<String> {
    changes::of(worktree).unwrap().iter().map(|file| format!("{:?} {}", file.change, file.path)).collect()
}
