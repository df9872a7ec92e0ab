//! A task's list of changed files.

use super::*;

#[test]
fn changes_are_listed_whether_committed_or_not_and_whatever_the_git_file_says() {
    let (_repository, worktree) = Repository::with_task();
    let path = Path::new(&worktree.path);
    commit(path, &["committed"]);
    write(path, "kept", "changed");
    write(path, "新 file", "");
    run(path, "update-index --assume-unchanged lines");
    write(path, "lines", "");
    fs::remove_file(path.join("gone")).unwrap();
    fs::remove_file(path.join(".git")).unwrap();
    write(path, ".git", "gitdir: elsewhere");
    assert_eq!(
        changed(&worktree),
        ["Added committed", "Deleted gone", "Modified kept", "Modified lines", "Added 新 file"]
    );
}

#[test]
fn what_a_task_takes_in_from_main_is_not_its_own() {
    for update in ["rebase main", "merge --no-edit main", "merge --no-commit main", "pull --rebase . main"] {
        let (repository, worktree) = Repository::with_task();
        commit(&worktree.path, &["own"]);
        commit(&repository.top, &["of-main", "kept"]);
        run(&worktree.path, update);
        commit(&repository.top, &["later"]);
        assert_eq!(changed(&worktree), ["Added own"], "{update}");
        write(&worktree.path, "of-main", "edited");
        assert_eq!(changed(&worktree), ["Modified of-main", "Added own"], "{update}");
    }
}

#[test]
fn a_task_that_only_catches_up_has_changed_nothing() {
    let (repository, worktree) = Repository::with_task();
    commit(&repository.top, &["of-main"]);
    run(&worktree.path, "merge main");
    assert_eq!(changed(&worktree), [""; 0]);
}

#[test]
fn its_files_stay_its_own_after_main_has_merged_them() {
    let (repository, worktree) = Repository::with_task();
    commit(&worktree.path, &["own"]);
    commit(&repository.top, &["of-main"]);
    run(&repository.top, "merge --no-edit task/one");
    assert_eq!(changed(&worktree), ["Added own"]);
    run(&worktree.path, "merge main");
    assert_eq!(changed(&worktree), ["Added own"]);
}

#[test]
fn a_rebase_onto_a_rewritten_main_lists_only_its_own() {
    let (repository, worktree) = Repository::with_task();
    commit(&worktree.path, &["own"]);
    write(&repository.top, "kept", "rewritten");
    run(&repository.top, "commit --all --amend --no-edit");
    run(&worktree.path, "rebase --onto main HEAD~");
    assert_eq!(changed(&worktree), ["Added own"]);
}
