//! Looks for what the removal of a worktree would lose.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::git::{Git, GitResult, checkouts};
use super::obstacle::Obstacle;
use super::worktree::Worktree;
use super::{changes, history};

/// The most that is kept of an ignored folder.
pub const FOLDER_LIMIT_MB: u64 = 100;

/// The files in a Git folder that stand for a command which waits to be continued.
const UNDER_WAY: [(&str, &str); 8] = [
    ("rebase-apply/applying", "am"),
    ("rebase-apply", "rebase"),
    ("rebase-merge", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("REVERT_HEAD", "revert"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("sequencer", "cherry-pick"),
    ("BISECT_LOG", "bisect"),
];

/// Refuses a worktree that has work which is nowhere else, or that Git still needs.
pub fn refuse_loss(worktree: &Worktree) -> Result<(), Obstacle> {
    let (git, git_folder) = (worktree.git(), Path::new(&worktree.git_folder));
    worktree.refuse_link()?;
    if git_folder.join("locked").exists() {
        return Err(Obstacle::Locked);
    }
    if let Some((_, command)) = UNDER_WAY.iter().find(|(file, _)| git_folder.join(file).exists()) {
        return Err(Obstacle::Unfinished(command));
    }
    for (path, branch) in checkouts(git)?.into_iter().filter(|(path, _)| path != Path::new(&worktree.path)) {
        if worktree.holds(&path) {
            return Err(Obstacle::HoldsWorktree(path));
        }
        if branch == Some(worktree.branch_ref()) {
            return Err(Obstacle::BranchInUse(path));
        }
    }
    refuse_loose_work(worktree, git, "", Some(&worktree.base))?;

    // The task may have left its branch, and the user may have deleted it.
    let mut tips = Vec::from_iter(git.find("HEAD").into_iter().chain(git.find(&worktree.branch_ref())));
    tips.dedup();
    let refs = history::lasting_refs(worktree)?;
    for tip in tips {
        if !history::is_elsewhere(worktree, &tip, &refs)? {
            return Err(Obstacle::Unmerged(git.run(&["rev-parse", "--short", &tip])?));
        }
    }
    Ok(())
}

/// In the checkout at `prefix`, which began at the commit `base`, and in its submodules.
fn refuse_loose_work(worktree: &Worktree, git: Git, prefix: &str, base: Option<&str>) -> Result<(), Obstacle> {
    let status = status(git, "--ignored=no")?;
    let edited = status.split_terminator('\0').filter_map(|entry| entry.get(3..)).map(String::from).next();
    if let Some(path) = edited.or(changes::hidden_edits(git)?.pop()) {
        return Err(Obstacle::Uncommitted(format!("{prefix}{path}")));
    }
    let index = git.run(&["ls-files", "-z", "--stage"])?;
    for (_, path) in index.split('\0').filter_map(|entry| entry.strip_prefix("160000 ")?.split_once('\t')) {
        let (folder, name) = (git.folder.join(path), format!("{prefix}{path}"));
        if fs::read_dir(&folder).map_or(true, |mut entries| entries.next().is_none()) {
            continue;
        }
        // Git is run only with a configuration that the task cannot have written.
        let link = fs::read_to_string(folder.join(".git")).unwrap_or_default();
        let git_folder = link.strip_prefix("gitdir: ").map(|it| folder.join(it.trim_end()));
        let git_folder = git_folder.and_then(|it| below(&worktree.git_folder, &it));
        let git_folder = git_folder.ok_or_else(|| Obstacle::HoldsRepository(name.clone()))?;
        let submodule = Git { git_folder: Some(&git_folder), ..Git::at(&folder) };
        if let Some((other, _)) = checkouts(submodule)?.into_iter().nth(1) {
            return Err(Obstacle::HoldsWorktree(other));
        }
        let base = base.and_then(|base| git.find(&format!("{base}:{path}")));
        refuse_loose_work(worktree, submodule, &format!("{name}/"), base.as_deref())?;
        if has_unpushed_commits(submodule, base.as_deref(), &Path::new(&worktree.main).join(&name))? {
            return Err(Obstacle::Unpushed(name));
        }
    }
    Ok(())
}

/// `path` with no link or `..` left after `top`, if that is where it is. Git takes no `\\?\` path of Windows.
fn below(top: &str, path: &Path) -> Option<PathBuf> {
    Some(Path::new(top).join(path.canonicalize().ok()?.strip_prefix(fs::canonicalize(top).ok()?).ok()?))
}

/// A worktree's submodule is a clone of its own, with its own branches and stash. `twin` is the main checkout's.
fn has_unpushed_commits(submodule: Git, base: Option<&str>, twin: &Path) -> GitResult<bool> {
    let unpushed = ["rev-list", "--ignore-missing", "--exclude=refs/tags/*", "--all", "--not", "--remotes"];
    let unpushed = submodule.run(&[&unpushed[..], base.as_slice(), &["--"]].concat())?;
    let only_here = || Git::at(&twin).feed(&["rev-list", "-1", "--stdin", "--not", "--all", "--"], &unpushed);
    Ok(!unpushed.is_empty() && !only_here().is_ok_and(|it| it.is_empty()))
}

/// The ignored folders that are too large to keep. One with a repository in it is no build output, and is kept.
pub fn large_folders(worktree: &Worktree) -> GitResult<Vec<String>> {
    let is_large = |folder: &&str| {
        let mut bytes = 0;
        for entry in WalkDir::new(Path::new(&worktree.path).join(folder)).into_iter().flatten() {
            if entry.file_name() == ".git" {
                return false;
            }
            bytes += entry.metadata().map_or(0, |it| it.len());
        }
        bytes > FOLDER_LIMIT_MB * 1_000_000
    };
    let status = status(worktree.git(), "--ignored")?;
    let ignored = status.split('\0').filter_map(|entry| entry.strip_prefix("!! ")?.strip_suffix('/'));
    Ok(ignored.filter(is_large).map(Into::into).collect())
}

/// It does not enter submodules, where Git would follow their `.git`.
fn status(git: Git, ignored: &str) -> GitResult<String> {
    git.run(&[
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=normal",
        "--ignore-submodules=dirty",
        ignored,
    ])
}
