//! Tasks that were started from a suggestion, a card or the user's own words.

pub mod api;
mod at_risk;
mod branch;
mod changes;
mod evidence;
pub mod git;
mod history;
mod kept;
mod launch;
mod obstacle;
pub mod removal;
#[cfg(test)]
mod tests;
mod text;
mod worktree;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::api::{Evidence, RunRequest, RunView, WorktreeView};
pub use self::evidence::note_end;
use self::git::Checkout;
pub use self::launch::{Launch, start, start_with};
use self::removal::Consent;
use self::worktree::Worktree;
use super::dsh::{Ask, SessionFacts};
use super::storage::Loaded;
use super::{Context, Result, text::set_aside};
use crate::api::SessionId;
use crate::store::lock::Lock;
use crate::store::{files, names};
use crate::words;

/// `planning/runs/<session>.json`
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    parent: SessionId,
    title: String,
    /// Whose board it shares, also once its worktree is gone.
    workspace: String,
    worktree: Option<Worktree>,
    left_uncommitted: bool,
    evidence: Option<Evidence>,
    /// The ignored folders for which its last removal was refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    large_folders: Vec<String>,
}

struct TaskWorktree {
    session: SessionId,
    parent: SessionId,
    worktree: Worktree,
}

/// `None` for a session that was not started by the plugin.
pub fn view(cx: Context, session: &str) -> Result<Option<RunView>> {
    Ok(load(cx, session)?.map(|run| run.view(cx, session)))
}

pub fn workspace_of(cx: Context, session: &str) -> Option<PathBuf> {
    load(cx, session).ok().flatten().map(|run| run.workspace.into())
}

pub fn route(cx: Context, request: RunRequest) -> Result<(String, RunView)> {
    let (text, session) = match request {
        RunRequest::Get { session_id } => {
            // The host may have died just as the task ended.
            if existing(cx, &session_id)?.evidence.is_none() {
                let _ = note_end(cx, &session_id, false);
            }
            (String::new(), session_id)
        }
        RunRequest::RemoveWorktree { session_id, confirm } => {
            let consent = if confirm == Some(true) { Consent::LargeIgnoredFolders } else { Consent::Nothing };
            (removal::remove(cx, &session_id, consent)?, session_id)
        }
        RunRequest::RestoreWorktree { session_id } => (removal::restore(cx, &session_id)?, session_id),
    };
    Ok((text, existing(cx, &session)?.view(cx, &session)))
}

/// The newest task on a branch of one of these `names` that belongs to the repository that `session` works in.
pub fn on_branch(cx: Context, session: &str, names: &[String]) -> Result<Option<SessionId>> {
    let SessionFacts { cwd } = cx.ask(&Ask::Session { session: session.into() })?;
    let main = Checkout::of(Path::new(&cwd)).ok().flatten().map(|it| it.main);
    let all = all_worktrees(cx);
    // Git cannot be asked in a worktree that has been removed.
    let main = main.or_else(|| all.iter().find(|it| it.worktree.holds(&cwd)).map(|it| it.worktree.main.clone()));
    let near = all.into_iter().filter(|it| it.parent == session || Some(&it.worktree.main) == main.as_ref());
    Ok(near.filter(|it| names.contains(&words::fold(&it.worktree.branch))).map(|it| it.session).next())
}

/// Those that were ever made, newest first.
fn all_worktrees(cx: Context) -> Vec<TaskWorktree> {
    let worktrees = sessions_in(cx, "runs").into_iter().filter_map(|session| {
        let Run { parent, worktree, .. } = load(cx, &session).ok()??;
        Some(TaskWorktree { session, parent, worktree: worktree? })
    });
    let mut worktrees: Vec<_> = worktrees.collect();
    worktrees.sort_by(|one, other| other.worktree.stamp.cmp(&one.worktree.stamp));
    worktrees
}

/// The sessions that have a file of this kind.
fn sessions_in(cx: Context, kind: &str) -> Vec<SessionId> {
    files::list(&cx.path_of(kind, "").with_file_name("")).filter_map(|name| names::session_of(&name)).collect()
}

impl Run {
    fn view(self, cx: Context, session: &str) -> RunView {
        RunView {
            notes: self.notes(cx),
            session_id: session.into(),
            parent_id: self.parent,
            title: self.title,
            worktree: self.worktree.map(|it| WorktreeView {
                removed: !it.exists(),
                kept_until: removal::kept(cx, session).map(|kept| kept.until),
                large_folders: self.large_folders,
                path: it.path,
                branch: it.branch,
            }),
            evidence: self.evidence,
        }
    }

    fn notes(&self, cx: Context) -> Vec<String> {
        let shares_folder = self.worktree.is_none().then(|| text::shares_folder(cx.lang));
        shares_folder.into_iter().chain(self.left_uncommitted.then(|| text::left_uncommitted(cx.lang))).collect()
    }
}

fn path(cx: Context, session: &str) -> PathBuf {
    cx.path_of("runs", session)
}

/// Git's own locks fail where this one waits.
fn lock_worktrees(cx: Context, main: &str) -> Result<Lock> {
    cx.lock(&cx.path_of("locks", &format!("worktrees-{main}")))
}

fn load(cx: Context, session: &str) -> Result<Option<Run>> {
    load_from(cx, &path(cx, session))
}

fn load_from<T: DeserializeOwned>(cx: Context, path: &Path) -> Result<Option<T>> {
    match cx.load(path)? {
        Loaded::Found(stored) => Ok(Some(stored)),
        Loaded::Missing => Ok(None),
        Loaded::SetAside(path) => Err(set_aside(cx.lang, &path)),
    }
}

fn existing(cx: Context, session: &str) -> Result<Run> {
    load(cx, session)?.ok_or_else(|| text::unknown_run(cx.lang))
}

fn announce(cx: Context, session: &str) {
    cx.dsh.announce(&format!("run:{session}"));
}
