//! Which commits are a task's own, and whether another branch has their work.

use std::collections::{HashMap, HashSet};

use super::git::{Git, GitResult, checkouts};
use super::worktree::Worktree;

/// How far the clock of whoever squashed a branch may be behind.
const CLOCK_SLACK_S: u64 = 24 * 60 * 60;

/// What a task has committed.
pub struct OwnWork {
    /// The newest commit that it builds on, which a rebase or a merge moves.
    pub start: String,
    pub commits: Vec<String>,
}

impl OwnWork {
    /// Up to `tips`. A commit that one of `others` has is the task's only if it is among those `made_here`.
    pub fn of(worktree: &Worktree, tips: &[&str], others: &[String], made_here: &HashSet<String>) -> GitResult<Self> {
        let (git, since_base) = (worktree.git(), format!("{}\n^{}\n", tips.join("\n"), worktree.base));
        let not_others: String = others.iter().map(|tip| format!("^{tip}\n")).collect();
        let only_here = git.feed(&["rev-list", "--stdin", "--"], &format!("{since_base}{not_others}"))?;
        let only_here: HashSet<_> = only_here.lines().collect();
        let graph = git.feed(&["rev-list", "--stdin", "--parents", "--topo-order", "--reverse", "--"], &since_base)?;

        let (mut commits, mut on_own_work, mut built_on) = (Vec::new(), HashSet::new(), tips.to_vec());
        for line in graph.lines() {
            let (commit, parents) = line.split_once(' ').unwrap_or((line, ""));
            let is_own = only_here.contains(commit) || made_here.contains(commit);
            if is_own {
                commits.push(commit.into());
                built_on.extend(parents.split_whitespace());
            }
            if is_own || parents.split(' ').any(|parent| on_own_work.contains(parent)) {
                on_own_work.insert(commit);
            }
        }
        built_on.retain(|commit| !on_own_work.contains(commit));
        let start = git.feed(&["rev-list", "--stdin", "-1", "--topo-order", "--"], &lines(&built_on))?;
        Ok(Self { start: if start.is_empty() { worktree.base.clone() } else { start }, commits })
    }

    /// The files that its commits touch. A merge counts with those that it took from neither side.
    pub fn paths(&self, git: Git) -> GitResult<HashSet<String>> {
        Ok(diff_each(git, &lines(&self.commits), &["-c", "--name-only"])?
            .split_terminator('\0')
            .map(Into::into)
            .collect())
    }
}

/// The tips of the branches and tags that outlast the task.
/// Another task's branch does not, unless this one was started from it.
pub fn lasting_refs(worktree: &Worktree) -> GitResult<Vec<String>> {
    let tasks = checkouts(worktree.git())?.into_iter().filter(|(path, _)| path.starts_with(worktree.root()));
    let mut passing: HashSet<_> = tasks.filter_map(|(_, branch)| branch).collect();
    passing.remove(&worktree.base_branch);
    passing.insert(worktree.branch_ref());
    let all = worktree.git().run(&[
        "for-each-ref",
        "--format=%(objectname) %(refname)",
        "refs/heads",
        "refs/remotes",
        "refs/tags",
    ])?;
    let lasting = all.lines().filter_map(|line| line.split_once(' ')).filter(|(_, name)| !passing.contains(*name));
    Ok(lasting.map(|(tip, _)| tip.into()).collect())
}

/// The commits that were written in this worktree, as its reflog tells. They stay its own once they are merged.
pub fn made_here(worktree: &Worktree) -> GitResult<HashSet<String>> {
    const WRITING: [&str; 10] =
        ["commit", "cherry-pick", "revert", "am", "(pick)", "(continue)", "(edit)", "(reword)", "(squash)", "(fixup)"];
    let reflog =
        worktree.git().run(&["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--"])?;
    let made = reflog.lines().filter_map(|line| {
        let (commit, entry) = line.split_once(' ')?;
        let (action, message) = entry.split_once(": ")?;
        let words = [action.split(' ').next()?, action.rsplit(' ').next()?];
        let writes = words.iter().any(|word| WRITING.contains(word)) && message != "fast-forward";
        (writes || message.starts_with("Merge made by")).then(|| commit.into())
    });
    Ok(made.collect())
}

/// Whether `refs` have the work up to `tip`: its commits, or else its change to every file, as after a squash, a rebase
/// or a cherry-pick. Patch ids would miss a squash, and overlook a change of indentation.
pub fn is_elsewhere(worktree: &Worktree, tip: &str, refs: &[String]) -> GitResult<bool> {
    let (git, own) = (worktree.git(), OwnWork::of(worktree, &[tip], refs, &HashSet::new())?);
    if own.commits.is_empty() {
        return Ok(true);
    }
    let began = git.run(&["rev-list", "-1", "--timestamp", &own.start, "--"])?;
    let began: u64 = began.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(0);
    let since = format!("--max-age={}", began.saturating_sub(CLOCK_SLACK_S));
    let later = git.feed(&["rev-list", "--stdin", "--reverse", &since, "--"], &format!("{}^{tip}\n", lines(refs)))?;
    let later = diff_each(git, &(later + "\n"), &[])?;
    let mut versions = HashMap::<_, Vec<_>>::new();
    for edit in edits(&later) {
        versions.entry(edit.path).or_default().push(edit.after);
    }

    let (paths, own_edits) = (own.paths(git)?, git.run(&[&DIFF[..], &[&own.start, tip, "--"]].concat())?);
    for edit in edits(&own_edits).filter(|edit| paths.contains(edit.path)) {
        if !edit.is_in_any(git, versions.get(edit.path).map_or(&[], Vec::as_slice))? {
            return Ok(false);
        }
    }
    Ok(true)
}

#[derive(Clone, Copy, PartialEq)]
struct Version<'a> {
    mode: &'a str,
    id: &'a str,
}

struct Edit<'a> {
    path: &'a str,
    before: Version<'a>,
    after: Version<'a>,
}

impl Edit<'_> {
    /// A version has the edit if merging the edit into it changes nothing.
    fn is_in_any(&self, git: Git, versions: &[Version]) -> GitResult<bool> {
        if versions.contains(&self.after) {
            return Ok(true);
        }
        let is_file = |version: &Version| version.mode.starts_with("100");
        if !is_file(&self.before) || !is_file(&self.after) {
            return Ok(false);
        }
        let read = |version: &Version| git.bytes(&["cat-file", "blob", version.id], Vec::new());
        let (before, after) = (read(&self.before)?, read(&self.after)?);
        for version in versions.iter().filter(|it| it.mode == self.after.mode) {
            let content = read(version)?;
            if diffy::merge_bytes(&before, &content, &after).is_ok_and(|merged| merged == content) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

const DIFF: [&str; 5] = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"];

fn diff_each(git: Git, commits: &str, options: &[&str]) -> GitResult<String> {
    git.feed(&[&DIFF[..], &["--stdin", "--root", "--no-commit-id"], options].concat(), commits.trim_start())
}

/// Reads Git's raw diff format.
fn edits(diff: &str) -> impl Iterator<Item = Edit<'_>> {
    let mut parts = diff.split_terminator('\0');
    std::iter::from_fn(move || {
        let mut fields = parts.next()?.trim_start_matches(':').split(' ');
        let [old_mode, mode, old_id, id] = [fields.next()?, fields.next()?, fields.next()?, fields.next()?];
        Some(Edit { path: parts.next()?, before: Version { mode: old_mode, id: old_id }, after: Version { mode, id } })
    })
}

fn lines(items: &[impl AsRef<str>]) -> String {
    items.iter().flat_map(|item| [item.as_ref(), "\n"]).collect()
}
