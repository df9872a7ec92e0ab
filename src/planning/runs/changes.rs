//! The files that a task has changed.

use std::collections::HashSet;

use tempfile::TempDir;

use super::api::{ChangedFile, FileChange};
use super::git::{Git, GitResult};
use super::history::{self, OwnWork};
use super::worktree::Worktree;

/// Committed or not, and without what it took in from other branches.
pub fn of(worktree: &Worktree) -> GitResult<Vec<ChangedFile>> {
    let git = worktree.git();
    let (head, merging) = (git.run(&["rev-parse", "--verify", "HEAD"])?, git.find("MERGE_HEAD"));
    let tips: Vec<_> = [Some(head.as_str()), merging.as_deref()].into_iter().flatten().collect();
    let mut others = history::lasting_refs(worktree)?;
    others.extend(Git::at(&worktree.main).find("HEAD"));
    let own = OwnWork::of(worktree, &tips, &others, &history::made_here(worktree)?)?;

    let diff =
        |from| git.run(&["diff", "--name-status", "-z", "--no-renames", "--ignore-submodules=dirty", from, "--"]);
    let (since_start, uncommitted, committed) = (diff(&own.start)?, diff(&head)?, own.paths(git)?);
    let uncommitted: HashSet<_> = by_status(&uncommitted).map(|(path, _)| path).collect();
    let mut files: Vec<_> = by_status(&since_start).collect();
    files.retain(|(path, _)| committed.contains(*path) || uncommitted.contains(path));

    let (hidden, new) = (hidden_edits(git)?, git.run(&["ls-files", "-z", "--others", "--exclude-standard"])?);
    files.extend(hidden.iter().map(|path| (path.as_str(), FileChange::Modified)));
    files.extend(new.split_terminator('\0').map(|path| (path, FileChange::Added)));
    let mut listed = HashSet::new();
    files.retain(|(path, _)| listed.insert(*path));
    Ok(files.into_iter().map(|(path, change)| ChangedFile { path: path.into(), change }).collect())
}

fn by_status(diff: &str) -> impl Iterator<Item = (&str, FileChange)> {
    let mut parts = diff.split_terminator('\0');
    std::iter::from_fn(move || {
        let change = match parts.next()? {
            "A" => FileChange::Added,
            "D" => FileChange::Deleted,
            _ => FileChange::Modified,
        };
        Some((parts.next()?, change))
    })
}

/// The edited files that Git was told to overlook, by `assume-unchanged` or `skip-worktree`.
pub fn hidden_edits(git: Git) -> GitResult<Vec<String>> {
    let index = git.bytes(&["ls-files", "-z", "-v", "--stage"], Vec::new())?;
    let overlooked = index.split_inclusive(|byte| *byte == 0).filter_map(|entry| match entry {
        [b'h' | b's' | b'S', b' ', entry @ ..] if entry.starts_with(b"1") && !entry.starts_with(b"16") => Some(entry),
        _ => None,
    });
    let overlooked = overlooked.collect::<Vec<_>>().concat();
    if overlooked.is_empty() {
        return Ok(Vec::new());
    }
    // In an index of their own they have no such flag.
    let scratch = TempDir::new()?;
    let index = scratch.path().join("index");
    let git = Git { index: Some(&index), ..git };
    let plain = ["-c", "core.ignoreStat=false", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"];
    git.bytes(&[&plain[..], &["update-index", "-z", "--index-info"]].concat(), overlooked)?;
    git.run(&[&plain[..], &["update-index", "-q", "--refresh"]].concat())?;
    // A sparse checkout leaves files out, which is no edit.
    let edited = git.run(&[&plain[..], &["diff-files", "-z", "--name-only", "--diff-filter=d"]].concat())?;
    Ok(edited.split_terminator('\0').map(Into::into).collect())
}
