//! What a removal keeps, and getting it back.

use super::*;

fn restore(kept: &Kept) {
    kept.restore().unwrap();
    assert!(!kept.settle().unwrap());
    kept.delete().unwrap();
}

fn read(worktree: &Worktree, file: &str) -> String {
    fs::read_to_string(Path::new(&worktree.path).join(file)).unwrap()
}

/// It takes no room on the disk.
fn write_large(worktree: &Worktree, file: &str) {
    write(&worktree.path, file, "");
    fs::File::create(Path::new(&worktree.path).join(file)).unwrap().set_len(100_000_001).unwrap();
}

#[test]
fn ignored_files_and_forgotten_commits_come_back_after_garbage_collection() {
    let (repository, worktree) = Repository::with_task();
    let path = &worktree.path;
    write(path, "kept", "stashed");
    run(path, "stash; checkout --detach");
    commit(path, &["forgotten"]);
    run(path, "checkout task/one; init ignored/nested");
    commit(Path::new(path).join("ignored/nested"), &["inner"]);
    commit(path, &["squashed"]);
    run(&repository.top, "merge --squash task/one; commit --message Squash");
    write(path, ".env", "SECRET=1");
    let before = (repository.everything(), run(path, "reflog"));

    let kept = remove(&worktree).unwrap();
    assert_eq!(run(&repository.top, "worktree list").lines().count(), 1);
    run(&repository.top, "clean -ffdx; worktree prune; gc --prune=now");
    restore(&kept);
    assert_eq!((repository.everything(), run(path, "reflog")), before);
    assert_eq!((read(&worktree, ".env"), run(path, "status --porcelain")), ("SECRET=1".into(), String::new()));
    run(path, "cat-file -e HEAD@{2}:forgotten; cat-file -e stash:kept; -C ignored/nested cat-file -e HEAD:inner");
    assert!(worktree.exists());
}

#[test]
fn a_clean_submodule_goes_and_comes_back() {
    let (_repository, _library, worktree) = Repository::with_submodule();
    let before = run(&worktree.path, "submodule status");
    restore(&remove(&worktree).unwrap());
    assert_eq!(run(&worktree.path, "submodule status"), before);
}

#[test]
fn only_large_ignored_folders_with_no_repository_are_dropped() {
    let (_repository, worktree) = Repository::with_task();
    for file in ["ignored/deep/large", "app/ignored/large", ".env"] {
        write_large(&worktree, file);
    }
    run(&worktree.path, "init app/ignored/nested");
    let kept = remove(&worktree).unwrap();
    assert_eq!(kept.dropped, ["ignored"]);
    restore(&kept);
    let is_back = ["ignored", "app/ignored/large", ".env"].map(|it| Path::new(&worktree.path).join(it).exists());
    assert_eq!(is_back, [false, true, true]);
}

#[test]
fn a_restore_replaces_nothing() {
    let (repository, worktree) = Repository::with_task();
    let kept = remove(&worktree).unwrap();
    write(&worktree.path, "other", "somebody's");
    assert_refused!(kept.restore(), Obstacle::PlaceTaken(_));
    assert!(kept.settle().unwrap());
    assert_eq!(read(&worktree, "other"), "somebody's");
    fs::remove_dir_all(&worktree.path).unwrap();

    commit(&repository.top, &["new"]);
    run(&repository.top, "branch task/one");
    assert_refused!(kept.restore(), Obstacle::BranchTaken(_));
    assert!(kept.settle().unwrap());
    run(&repository.top, "branch -m task/one other");
    restore(&kept);
}

#[test]
fn a_crash_before_the_folder_moves_changes_nothing_and_one_after_it_is_finished() {
    let (repository, worktree) = Repository::with_task();
    write(&worktree.path, ".env", "SECRET=1");
    let (before, kept) = (repository.everything(), Kept::plan(worktree.clone(), Vec::new(), 0));
    kept.put_away().unwrap();
    fs::rename(kept.files().unwrap(), &worktree.path).unwrap();
    assert!(!kept.settle().unwrap());
    kept.delete().unwrap();
    assert_eq!(repository.everything(), before);

    kept.put_away().unwrap();
    assert!(kept.settle().unwrap());
    assert_eq!(run(&repository.top, "branch --format=%(refname:short)"), "main");

    // A restore that has put back all but the folder.
    let files = kept.files().unwrap();
    kept.restore().unwrap();
    fs::rename(&worktree.path, files).unwrap();
    assert!(kept.settle().unwrap());
    restore(&kept);
    assert_eq!((repository.everything(), read(&worktree, ".env")), (before, "SECRET=1".into()));
}

#[cfg(unix)]
#[test]
fn odd_names_come_back_and_no_deletion_follows_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (repository, worktree) = Repository::with_task();
    let (outside, path) = (TempDir::new().unwrap(), Path::new(&worktree.path));
    write(&outside, "theirs", "safe");
    write_large(&worktree, "a\n\"*\" -b/ignored/read-only/large");
    write(path, "a\n\"*\" -b/.gitignore", "*");
    write(path, "ignored/line\nbreak", "odd");
    for link in [".env", "a\n\"*\" -b/link"] {
        symlink(outside.path(), path.join(link)).unwrap();
    }
    fs::set_permissions(path.join("a\n\"*\" -b/ignored/read-only"), PermissionsExt::from_mode(0o555)).unwrap();
    let kept = remove(&worktree).unwrap();
    assert_eq!(kept.dropped, ["a\n\"*\" -b"]);
    restore(&kept);
    assert_eq!([read(&worktree, "ignored/line\nbreak"), read(&worktree, ".env/theirs")], ["odd", "safe"]);

    remove(&worktree).unwrap().delete().unwrap();
    assert_eq!(fs::read_to_string(outside.path().join("theirs")).unwrap(), "safe");
    assert!(!repository.top.join(".git/dsh-task-control-removed").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_worktree_on_another_file_system_than_its_repository_is_kept_beside_its_place() {
    let (repository, memory) = (Repository::new(), TempDir::new_in("/dev/shm").unwrap());
    git(&repository.top, &["clone", "--separate-git-dir", &format!("{}/git", memory.path().display()), ".", "ignored"])
        .unwrap();
    let top = repository.top.join("ignored");
    let worktree = add_from(&top, "task/one").unwrap();
    write(&worktree.path, ".env", "SECRET=1");
    let kept = remove(&worktree).unwrap();
    assert!(kept.files().unwrap().starts_with(worktree.root()));
    assert_eq!(run(&top, "status --porcelain"), "");
    restore(&kept);
    assert_eq!(read(&worktree, ".env"), "SECRET=1");
    remove(&worktree).unwrap().delete().unwrap();
    assert!(!top.join(".agents").exists());
}

#[test]
fn a_removal_that_was_stored_in_format_1_opens() {
    let stored = include_str!("../../../../test/fixtures/planning-1/removed/s-session-removed.json");
    let stored: serde_json::Value = serde_json::from_str(stored).unwrap();
    let kept: Kept = serde_json::from_value(stored["content"].clone()).unwrap();
    assert_eq!(serde_json::to_value(kept).unwrap(), stored["content"]);
}
