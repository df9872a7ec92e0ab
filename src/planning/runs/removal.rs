//! Removing a task's worktree, restoring it, and deleting it for good when its time is up.

use std::path::Path;
use std::time::SystemTime;

use super::kept::Kept;
use super::obstacle::Obstacle;
use super::worktree::Worktree;
use super::{Run, all_worktrees, announce, at_risk, existing, load_from, lock_worktrees, path, sessions_in, text};
use crate::api::Millis;
use crate::planning::dsh::{Ask, TaskFolder};
use crate::planning::storage::Loaded;
use crate::planning::{Context, Result};
use crate::process;
use crate::store::{files, millis};

const KIND: &str = "removed";

/// What the user has agreed to lose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Consent {
    Nothing,
    LargeIgnoredFolders,
}

pub fn remove(cx: Context, session: &str, consent: Consent) -> Result<String> {
    let worktree = worktree_of(cx, session)?;
    let _one_at_a_time = lock_worktrees(cx, &worktree.main)?;
    if let Some(kept) = settle(cx, session)? {
        return Ok(text::removed(cx, &kept));
    }
    if !worktree.exists() {
        return Err(text::gone(cx.lang, &worktree));
    }
    let refuse = |obstacle: Obstacle| text::not_removed(cx.lang, &text::obstacle(cx.lang, &obstacle));
    refuse_if_in_use(cx, session, &worktree)?;
    at_risk::refuse_loss(&worktree).map_err(refuse)?;
    let large = at_risk::large_folders(&worktree).map_err(|error| refuse(error.into()))?;
    let needs_consent = !large.is_empty() && consent == Consent::Nothing;
    note_large_folders(cx, session, if needs_consent { &large } else { &[] })?;
    if needs_consent {
        return Err(text::needs_confirm(cx, &worktree.branch, &large));
    }
    // Looking at a large worktree takes a while, in which somebody may have sent a message.
    refuse_if_in_use(cx, session, &worktree)?;

    let (kept, record) = (Kept::plan(worktree, large, now()), cx.path_of(KIND, session));
    cx.store(&record, &kept, &cx.lock(&record)?)?;
    let put_away = kept.put_away().map_err(refuse);
    let settled = settle(cx, session);
    announce(cx, session);
    put_away.and(settled).map(|_| text::removed(cx, &kept))
}

pub fn restore(cx: Context, session: &str) -> Result<String> {
    let worktree = worktree_of(cx, session)?;
    let _one_at_a_time = lock_worktrees(cx, &worktree.main)?;
    let Some(kept) = settle(cx, session)? else {
        return if worktree.exists() {
            Ok(text::restored(cx.lang, &worktree, &[]))
        } else {
            Err(text::gone(cx.lang, &worktree))
        };
    };
    let restored = kept.restore().map_err(|obstacle| text::not_restored(cx.lang, &obstacle, kept.files()));
    let settled = settle(cx, session);
    announce(cx, session);
    restored.and(settled).map(|_| text::restored(cx.lang, &worktree, &kept.dropped))
}

/// Finishes the removals that a crash cut short, and deletes what has been kept for long enough.
pub fn tidy_up(cx: Context) -> Result<()> {
    let tidy = |session: &str| {
        let Some(kept) = record(cx, session)? else { return Ok(()) };
        // Its drive may not be mounted.
        if Path::new(&kept.worktree.main).exists() {
            let _one_at_a_time = lock_worktrees(cx, &kept.worktree.main)?;
            if settle(cx, session)?.is_none() {
                announce(cx, session);
            }
        }
        Ok(())
    };
    sessions_in(cx, KIND).iter().map(|session| tidy(session)).fold(Ok(()), Result::and)
}

/// What can still be restored.
pub fn kept(cx: Context, session: &str) -> Option<Kept> {
    record(cx, session).ok().flatten().filter(|it| it.until > now() && it.files().is_some())
}

/// Fails with the cause and the way back, if `folder` is missing because it was in a task's worktree.
pub fn explain_missing(cx: Context, folder: &str) -> Result<()> {
    let mut removed = all_worktrees(cx).into_iter().filter(|it| it.worktree.holds(folder) && !it.worktree.exists());
    removed.next().map_or(Ok(()), |it| Err(text::cannot_work(cx, &it.worktree, kept(cx, &it.session).as_ref())))
}

/// By its task, by any other whose folder is inside it, or by a process that this host does not know.
fn refuse_if_in_use(cx: Context, session: &str, worktree: &Worktree) -> Result<()> {
    let is_at_work = |session: &str| cx.dsh.activity(session).map(|it| it.is_busy || it.has_jobs);
    if is_at_work(session)? {
        return Err(text::still_busy(cx.lang));
    }
    for TaskFolder { task, folder } in cx.ask::<Vec<_>>(&Ask::TaskFolders)? {
        if task != session && worktree.holds(&folder) && is_at_work(&task)? {
            return Err(text::other_task_inside(cx.lang, &task));
        }
    }
    let inside = Path::new(&worktree.path).canonicalize().map(|real| process::strangers_in(&real));
    inside.ok().filter(|it| !it.is_empty()).map_or(Ok(()), |pids| Err(text::processes_inside(cx.lang, &pids)))
}

/// For the page, which then offers to remove the worktree without them.
fn note_large_folders(cx: Context, session: &str, folders: &[String]) -> Result<()> {
    let path = path(cx, session);
    let guard = cx.lock(&path)?;
    if let Loaded::Found(run) = cx.load_locked::<Run>(&path, &guard)?
        && run.large_folders != folders
    {
        cx.store(&path, &Run { large_folders: folders.into(), ..run }, &guard)?;
        announce(cx, session);
    }
    Ok(())
}

/// For the holder of the repository's lock. Returns what is kept afterwards.
fn settle(cx: Context, session: &str) -> Result<Option<Kept>> {
    let Some(kept) = record(cx, session)? else { return Ok(None) };
    let explain = |obstacle| text::obstacle(cx.lang, &obstacle);
    if kept.settle().map_err(explain)? && kept.until > now() {
        return Ok(Some(kept));
    }
    kept.delete().map_err(explain)?;
    let record = cx.path_of(KIND, session);
    files::remove(&record).map(|()| None).map_err(|error| cx.cannot_write(&record, &error))
}

fn record(cx: Context, session: &str) -> Result<Option<Kept>> {
    load_from(cx, &cx.path_of(KIND, session))
}

fn worktree_of(cx: Context, session: &str) -> Result<Worktree> {
    existing(cx, session)?.worktree.ok_or_else(|| text::has_no_worktree(cx.lang))
}

fn now() -> Millis {
    millis(SystemTime::now())
}
