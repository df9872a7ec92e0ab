//! Tasks that were started from a suggestion, a card or the user's own words.

pub mod api;
mod branch;
mod evidence;
pub mod git;
mod launch;
#[cfg(test)]
mod tests;
mod text;
mod worktree;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::api::{Evidence, RunRequest, RunView, WorktreeView};
pub use self::evidence::note_end;
pub use self::launch::{Launch, start, start_with};
use self::worktree::Worktree;
use super::storage::Loaded;
use super::{Context, Result, text::set_aside};
use crate::api::SessionId;
use crate::store::lock::Lock;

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
        RunRequest::RemoveWorktree { session_id } => (remove_worktree(cx, &session_id)?, session_id),
    };
    Ok((text, existing(cx, &session)?.view(cx, &session)))
}

pub fn remove_worktree(cx: Context, session: &str) -> Result<String> {
    let worktree = existing(cx, session)?.worktree.ok_or_else(|| text::has_no_worktree(cx.lang))?;
    let _one_at_a_time = lock_worktrees(cx, &worktree.main)?;
    if worktree.exists() {
        if cx.dsh.activity(session)?.is_busy || cx.dsh.activity(session)?.has_jobs {
            return Err(text::still_busy(cx.lang));
        }
        worktree.remove().map_err(|obstacle| text::not_removed(cx.lang, &obstacle))?;
        announce(cx, session);
    }
    Ok(text::removed(cx.lang, &worktree.branch))
}

impl Run {
    fn view(self, cx: Context, session: &str) -> RunView {
        RunView {
            notes: self.notes(cx),
            session_id: session.into(),
            parent_id: self.parent,
            title: self.title,
            worktree: self.worktree.map(|it| WorktreeView { removed: !it.exists(), path: it.path, branch: it.branch }),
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
    match cx.load(&path(cx, session))? {
        Loaded::Found(run) => Ok(Some(run)),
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
