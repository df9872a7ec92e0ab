//! When a worktree may be removed.

use super::*;

#[test]
fn whatever_is_not_committed_keeps_it() {
    let edit = |path: &str| write(path, "kept", "edited");
    let hide_and_edit = |path: &str, flag| {
        run(path, &format!("update-index {flag} kept"));
        edit(path);
    };
    let ways: [&dyn Fn(&str); 5] = [
        &edit,
        &|path| write(path, "-new 文件", ""),
        &|path| hide_and_edit(path, "--assume-unchanged"),
        &|path| hide_and_edit(path, "--skip-worktree"),
        &|path| {
            write(path, "staged", "only in the index");
            run(path, "add staged");
            fs::remove_file(Path::new(path).join("staged")).unwrap();
        },
    ];
    let repository = Repository::new();
    run(&repository.top, "config status.showUntrackedFiles no");
    for way in ways {
        let worktree = repository.add("task/one").unwrap();
        way(&worktree.path);
        assert_refused!(remove(&worktree), Obstacle::Uncommitted(_));
    }
}

#[test]
fn a_sparse_checkout_and_unedited_overlooked_files_are_no_work() {
    let (_repository, worktree) = Repository::with_task();
    run(&worktree.path, "sparse-checkout set other; update-index --assume-unchanged kept");
    assert_eq!(changed(&worktree), [""; 0]);
    remove(&worktree).unwrap();
}

#[test]
fn commits_keep_it_until_another_branch_has_them() {
    let (repository, worktree) = Repository::with_task();
    commit(&worktree.path, &["new"]);
    assert_refused!(remove(&worktree), Obstacle::Unmerged(_));
    run(&repository.top, "checkout --detach task/one");
    assert_refused!(remove(&worktree), Obstacle::Unmerged(_));
    run(&repository.top, "checkout main; merge task/one");

    run(&worktree.path, "checkout --detach");
    commit(&worktree.path, &["detached"]);
    assert_refused!(remove(&worktree), Obstacle::Unmerged(_));
    run(&worktree.path, "branch other");
    remove(&worktree).unwrap();
    assert_eq!(run(&repository.top, "branch --format=%(refname:short)"), "main\nother");
}

#[test]
fn two_tasks_do_not_vouch_for_each_other() {
    let (_repository, first) = Repository::with_task();
    commit(&first.path, &["new"]);
    let second = add_from(Path::new(&first.path), "task/two").unwrap();
    assert_refused!(remove(&first), Obstacle::Unmerged(_));
    commit(&second.path, &["newer"]);
    run(&first.path, "merge task/two");
    remove(&second).unwrap();
    assert_refused!(remove(&first), Obstacle::Unmerged(_));
}

#[test]
fn squashed_rebased_or_picked_work_is_elsewhere_however_main_went_on() {
    for take in [
        "merge --squash task/one; commit --message Squash",
        "cherry-pick task/one~2 task/one~ task/one",
        "checkout -b copy task/one; rebase main; checkout main; merge copy; branch -d copy",
    ] {
        let (repository, worktree) = Repository::with_task();
        commit_line(&worktree.path, "2", "two");
        run(&worktree.path, "rm gone");
        commit(&worktree.path, &["new"]);
        commit_line(&worktree.path, "two", "second");
        commit_line(&repository.top, "8", "eight");
        run(&repository.top, take);
        commit_line(&repository.top, "second", "changed again");
        remove(&worktree).expect(take);
    }
}

#[test]
fn work_that_was_taken_only_in_part_keeps_it() {
    for later in [("5", "five"), ("two", "  two")] {
        let (repository, worktree) = Repository::with_task();
        commit_line(&worktree.path, "2", "two");
        commit_line(&repository.top, "8", "eight");
        run(&repository.top, "cherry-pick task/one");
        commit_line(&worktree.path, later.0, later.1);
        run(&worktree.path, "reset --soft HEAD~; commit --amend --no-edit");
        assert_refused!(remove(&worktree), Obstacle::Unmerged(_));
    }
}

#[test]
fn what_a_merge_commit_added_is_work_too() {
    let (repository, worktree) = Repository::with_task();
    commit(&worktree.path, &["new"]);
    commit(&repository.top, &["of-main"]);
    run(&repository.top, "cherry-pick task/one");
    run(&worktree.path, "merge --no-commit main");
    commit(&worktree.path, &["slipped-in"]);
    assert_refused!(remove(&worktree), Obstacle::Unmerged(_));
}

#[test]
fn what_git_still_needs_keeps_it() {
    let (repository, worktree) = Repository::with_task();
    let path = &worktree.path;
    run(path, "bisect start");
    assert_refused!(remove(&worktree), Obstacle::Unfinished("bisect"));
    run(path, "bisect reset");

    commit(path, &["new"]);
    as_user(path, &["rebase", "--exec", "false", "main"]).unwrap_err();
    assert_refused!(remove(&worktree), Obstacle::Unfinished("rebase"));
    run(path, "rebase --abort; reset --hard main; worktree lock .");
    assert_refused!(remove(&worktree), Obstacle::Locked);

    run(path, "worktree unlock .; checkout --detach");
    run(&repository.top, "checkout task/one");
    assert_refused!(remove(&worktree), Obstacle::BranchInUse(folder) if *folder == repository.top);
    run(&repository.top, "checkout main");

    run(path, "worktree add --detach ignored/inner");
    assert_refused!(remove(&worktree), Obstacle::HoldsWorktree(_));
}

#[test]
fn a_nested_repository_keeps_it_also_when_it_was_committed_as_a_link() {
    let (repository, worktree) = Repository::with_task();
    run(&worktree.path, "init nested");
    commit(Path::new(&worktree.path).join("nested"), &["inner"]);
    assert_refused!(remove(&worktree), Obstacle::Uncommitted(path) if path == "nested/");
    commit(&worktree.path, &[]);
    run(&repository.top, "merge task/one");
    assert_refused!(remove(&worktree), Obstacle::HoldsRepository(path) if path == "nested");
}

#[test]
fn a_submodule_keeps_it_only_with_work_of_its_own() {
    let (repository, _library, worktree) = Repository::with_submodule();
    let inner = Path::new(&worktree.path).join("library");
    write(&inner, "kept", "edited");
    assert_refused!(remove(&worktree), Obstacle::Uncommitted(path) if path == "library/kept");
    run(&inner, "stash");
    assert_refused!(remove(&worktree), Obstacle::Unpushed(_));
    run(&inner, "stash pop; commit --all --message Edit");
    assert_refused!(remove(&worktree), Obstacle::Uncommitted(path) if path == "library");
    commit(&worktree.path, &[]);
    run(&repository.top, "merge task/one");
    assert_refused!(remove(&worktree), Obstacle::Unpushed(_));
    run(&inner, "push origin HEAD:refs/heads/edit");
    let of_submodule = add_from(&inner, "task/two").unwrap();
    assert_refused!(remove(&worktree), Obstacle::HoldsWorktree(_));
    of_submodule.discard();
    remove(&worktree).unwrap();
}

#[cfg(unix)]
#[test]
fn a_link_in_its_place_is_not_followed() {
    let (repository, worktree) = Repository::with_task();
    let moved = repository.top.join("ignored");
    fs::rename(&worktree.path, &moved).unwrap();
    std::os::unix::fs::symlink(&moved, &worktree.path).unwrap();
    assert_refused!(remove(&worktree), Obstacle::Link(_));
}

#[test]
fn a_repository_with_no_reflog_is_judged_the_same() {
    let repository = Repository::new();
    run(&repository.top, "config core.logAllRefUpdates false");
    let worktree = repository.add("task/one").unwrap();
    commit(&worktree.path, &["new"]);
    assert_eq!(changed(&worktree), ["Added new"]);
    assert_refused!(remove(&worktree), Obstacle::Unmerged(_));
    run(&repository.top, "merge task/one");
    remove(&worktree).unwrap();
}
