//! Making worktrees.

use super::*;
#[cfg(unix)]
use crate::planning::runs::git::{Git, GitError};

#[test]
fn a_worktree_leaves_the_status_clean_and_goes_without_a_trace() {
    let repository = Repository::new();
    let before = repository.everything();
    let worktree = repository.add("task/one").unwrap();
    assert_eq!(Path::new(&worktree.path), repository.top.join(".agents/worktrees/task/one"));
    assert_eq!(git(&repository.top, &["status", "--porcelain"]).unwrap(), "");
    remove(&worktree).unwrap().delete().unwrap();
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
    assert_eq!(worktree.branch, "task-one");
    commit(&worktree.path, &["new"]);
    assert_eq!(changed(&worktree), ["Added new"]);
    run(&repository.top, "merge task-one");
    remove(&worktree).unwrap();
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
        assert_eq!(changed(&worktree), [""; 0]);
        remove(&worktree).unwrap();
    }
}

#[test]
fn a_removed_worktree_is_not_taken_for_a_later_one_of_its_name() {
    let repository = Repository::new();
    let first = repository.add("task/one").unwrap();
    remove(&first).unwrap();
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
    assert_eq!(changed(&second), [""; 0]);
    assert_eq!(Checkout::main_folder_of(&app), repository.top.join("app").canonicalize().unwrap());
}

#[test]
fn what_cannot_start_leaves_nothing_behind() {
    assert_refused!(Repository::empty().add("task/one"), Obstacle::NoCommit);
    let repository = Repository::new();
    fs::create_dir(repository.top.join("new")).unwrap();
    let before = repository.everything();
    for branch in ["../one", "-f/one", "/one", "a\\..\\one", "c:/one"] {
        assert_refused!(repository.add(branch), Obstacle::BadPrefix);
    }
    assert_refused!(add_from(&repository.top.join("new"), "one"), Obstacle::Untracked);
    assert_eq!(repository.everything(), before);
}

#[cfg(unix)]
#[test]
fn a_failing_hook_or_a_link_leaves_nothing_behind() {
    use std::os::unix::fs::symlink;
    let repository = Repository::new();
    repository.after_checkout("echo no >&2; exit 1");
    let before = repository.everything();
    assert_refused!(repository.add("task/one"), Obstacle::Git(GitError::Failed(said)) if said == "no");
    assert_eq!(repository.everything(), before);

    let elsewhere = TempDir::new().unwrap();
    symlink(elsewhere.path(), repository.top.join(".agents")).unwrap();
    assert_refused!(repository.add("task/one"), Obstacle::Link(link) if *link == repository.top.join(".agents"));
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
    let hanging =
        Git { limit: std::time::Duration::from_secs(1), ..Git::at(&repository.top) }.run(&["checkout", "main"]);
    assert_eq!(hanging.unwrap_err().to_string(), "git checkout main: timed out after 1 s");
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
fn no_path_is_used_twice_even_when_nothing_is_left_of_the_first() {
    let (repository, first) = Repository::with_task();
    remove(&first).unwrap().delete().unwrap();
    let checkout = Checkout::of(&repository.top).unwrap().unwrap();
    let second = Worktree::add(&repository.top, &checkout, "task/One", &[first], "2".into()).unwrap();
    assert_eq!(Path::new(&second.path), repository.top.join(".agents/worktrees/task/One-2"));
}
