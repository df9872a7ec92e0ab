//! Worktrees, against the real Git.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::api::FileChange;
use super::git::{Checkout, git};
use super::worktree::{Obstacle, Worktree};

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
        commit(&repository.top, &["kept", "gone", "app/code"]);
        repository
    }

    fn add(&self, branch: &str) -> Result<Worktree, Obstacle> {
        add_from(&self.top, branch)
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
    Worktree::add(folder, &Checkout::of(folder).unwrap().unwrap(), branch, fastrand::u64(..).to_string())
}

fn commit(folder: impl AsRef<Path>, files: &[&str]) {
    for file in files {
        fs::write(folder.as_ref().join(file), folder.as_ref().display().to_string()).unwrap();
    }
    git(&folder, &["add", "--all"]).unwrap();
    let who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    git(&folder, &[&who[..], &["commit", "--message", "Change"]].concat()).unwrap();
}

#[test]
fn a_worktree_leaves_the_status_clean_and_goes_without_a_trace() {
    let repository = Repository::new();
    let before = repository.everything();
    let worktree = repository.add("task/one").unwrap();
    assert_eq!(Path::new(&worktree.path), repository.top.join(".agents/worktrees/task/one"));
    assert_eq!(git(&repository.top, &["status", "--porcelain"]).unwrap(), "");
    worktree.remove().unwrap();
    assert_eq!(repository.everything(), before);
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let repository = Repository::new();
    git(&repository.top, &["branch", "task/One"]).unwrap();
    git(&repository.top, &["branch", "task/one-2/below"]).unwrap();
    fs::remove_dir_all(repository.add("task/one").unwrap().path).unwrap();
    assert_eq!(repository.add("task/one").unwrap().branch, "task/one-4");
}

#[test]
fn a_branch_named_like_the_prefix_or_a_file_named_head_is_no_obstacle() {
    let repository = Repository::new();
    commit(&repository.top, &["HEAD"]);
    git(&repository.top, &["branch", "task"]).unwrap();
    let worktree = repository.add("task/one").unwrap();
    assert_eq!((worktree.branch.as_str(), worktree.remove()), ("task-one", Ok(())));
}

#[test]
fn a_submodule_has_its_own_worktrees_also_inside_a_worktree() {
    let (repository, library) = (Repository::new(), Repository::new());
    let outer = repository.add("task/outer").unwrap();
    for checkout in [&repository.top, Path::new(&outer.path)] {
        let add = ["-c", "protocol.file.allow=always", "submodule", "add", library.top.to_str().unwrap(), "library"];
        git(checkout, &add).unwrap();
        let worktree = add_from(&checkout.join("library"), "task/one").unwrap();
        assert_eq!(Path::new(&worktree.path), checkout.join("library/.agents/worktrees/task/one"));
        assert_eq!((worktree.changes(), worktree.remove()), (Ok(vec![]), Ok(())));
    }
}

#[test]
fn a_removed_worktree_is_not_taken_for_a_later_one_of_its_name() {
    let repository = Repository::new();
    let first = repository.add("task/one").unwrap();
    first.remove().unwrap();
    let second = repository.add("task/one").unwrap();
    assert_eq!((&first.path, first.exists(), second.exists()), (&second.path, false, true));
}

#[test]
fn a_worktree_of_a_worktree_starts_from_its_head_and_goes_beside_it() {
    let repository = Repository::new();
    let first = repository.add("task/one").unwrap();
    commit(&first.path, &["new"]);
    let app = Path::new(&first.path).join("app");
    let second = add_from(&app, "task/two").unwrap();
    assert!(repository.top.join(".agents/worktrees/task/two/new").exists());
    assert_eq!(second.changes().unwrap(), []);
    assert_eq!(Checkout::main_folder_of(&app), repository.top.join("app").canonicalize().unwrap());
}

#[test]
fn what_cannot_start_leaves_nothing_behind() {
    assert_eq!(Repository::empty().add("task/one").unwrap_err(), Obstacle::NoCommit);
    let repository = Repository::new();
    fs::create_dir(repository.top.join("new")).unwrap();
    let before = repository.everything();
    for branch in ["../one", "-f/one", "/one", "a\\..\\one", "c:/one"] {
        assert_eq!(repository.add(branch).unwrap_err(), Obstacle::BadPrefix);
    }
    assert_eq!(add_from(&repository.top.join("new"), "one").unwrap_err(), Obstacle::Untracked);
    assert_eq!(repository.everything(), before);
}

#[cfg(unix)]
#[test]
fn a_failing_hook_or_a_link_leaves_nothing_behind() {
    use std::os::unix::fs::symlink;
    let repository = Repository::new();
    repository.after_checkout("echo no >&2; exit 1");
    let before = repository.everything();
    assert_eq!(repository.add("task/one").unwrap_err(), Obstacle::Git("no".into()));
    assert_eq!(repository.everything(), before);

    let elsewhere = TempDir::new().unwrap();
    symlink(elsewhere.path(), repository.top.join(".agents")).unwrap();
    assert_eq!(repository.add("task/one").unwrap_err(), Obstacle::Link(repository.top.join(".agents")));
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn no_hook_keeps_a_call_waiting_for_ever() {
    let repository = Repository::new();
    let until_the_test_ends = format!("while [ -d '{}' ]; do sleep 0.1; done", repository.top.display());
    repository.after_checkout(&format!("{until_the_test_ends} &"));
    assert!(repository.add("task/one").unwrap().exists());

    repository.after_checkout(&until_the_test_ends);
    let hanging = super::git::git_within(std::time::Duration::from_secs(1), &repository.top, &["checkout", "main"]);
    assert_eq!(hanging, Err("git checkout main: timed out after 1 s".into()));
}

#[cfg(unix)]
#[test]
fn a_worktree_is_ignored_while_it_is_being_made() {
    let repository = Repository::new();
    let status = format!("env -u GIT_DIR -u GIT_WORK_TREE git -C '{}' status --porcelain", repository.top.display());
    repository.after_checkout(&format!("{status} > seen"));
    let worktree = repository.add("task/one").unwrap();
    assert_eq!(fs::read_to_string(Path::new(&worktree.path).join("seen")).unwrap(), "");
}

#[test]
fn changes_are_listed_whether_committed_or_not_and_whatever_the_git_file_says() {
    let repository = Repository::new();
    let worktree = repository.add("task/one").unwrap();
    let path = Path::new(&worktree.path);
    commit(path, &["committed"]);
    fs::write(path.join("kept"), "changed").unwrap();
    fs::write(path.join("新 file"), "").unwrap();
    fs::remove_file(path.join("gone")).unwrap();
    fs::remove_file(path.join(".git")).unwrap();
    fs::write(path.join(".git"), "gitdir: elsewhere").unwrap();
    let changes = worktree.changes().unwrap();
    let changes: Vec<_> = changes.iter().map(|file| (file.path.as_str(), file.change)).collect();
    use FileChange::{Added, Deleted, Modified};
    assert_eq!(changes, [("committed", Added), ("gone", Deleted), ("kept", Modified), ("新 file", Added)]);
}

#[test]
fn work_keeps_its_worktree_until_it_is_merged() {
    let repository = Repository::new();
    git(&repository.top, &["config", "status.showUntrackedFiles", "no"]).unwrap();
    let worktree = repository.add("task/one").unwrap();
    fs::write(Path::new(&worktree.path).join("new"), "").unwrap();
    assert_eq!(worktree.remove(), Err(Obstacle::Uncommitted));
    commit(&worktree.path, &[]);
    assert_eq!(worktree.remove(), Err(Obstacle::Unmerged));
    git(&repository.top, &["merge", "task/one"]).unwrap();

    git(&worktree.path, &["checkout", "--detach"]).unwrap();
    commit(&worktree.path, &["detached"]);
    assert_eq!(worktree.remove(), Err(Obstacle::Unmerged));
    git(&worktree.path, &["checkout", "task/one"]).unwrap();
    git(&repository.top, &["checkout", "--detach", "HEAD~"]).unwrap();
    assert_eq!(worktree.remove(), Ok(()));
    assert_eq!(git(&repository.top, &["for-each-ref", "--format=%(refname)"]).unwrap(), "refs/heads/main");
}
