//! The one way of starting a task. Each step undoes itself when a later one fails.

use std::path::Path;
use std::time::SystemTime;

use super::git::Checkout;
use super::obstacle::Obstacle;
use super::worktree::{Worktree, has_uncommitted_work};
use super::{Run, all_worktrees, announce, branch, load, lock_worktrees, path, removal, text};
use crate::api::SessionId;
use crate::api::intent::Intent;
use crate::grammar::{self, Command, Parsed};
use crate::planning::dsh::{Ask, SessionFacts};
use crate::planning::{Context, Result};
use crate::store::{files, millis};
use crate::text::mistakes;
use crate::words;

const TITLE_LIMIT: usize = 80;

pub struct Launch<'a> {
    /// Its folder, preset, model and permissions are the new task's.
    pub parent: &'a str,
    pub title: &'a str,
    pub prompt: &'a str,
    /// Any text. The branch is named after it.
    pub branch: &'a str,
    /// As after `/pause after`, such as `20 steps`.
    pub budget: Option<&'a str>,
    /// An earlier try, whose evidence the new task is given.
    pub previous: Option<&'a str>,
}

/// Stores the new session's id before the first prompt. If the prompt then fails, it is called again with `None`.
type Link<'a> = &'a mut dyn FnMut(Option<&SessionId>) -> Result<()>;

/// Starts the task, or nothing. Returns what to tell the user.
pub fn start(cx: Context, launch: &Launch, link: Link) -> Result<String> {
    start_with(cx, launch, "", link)
}

/// `start`, for a task that follows from its parent's `conversation`.
pub fn start_with(cx: Context, launch: &Launch, conversation: &str, link: Link) -> Result<String> {
    let budget = launch.budget.filter(|it| !it.trim().is_empty()).map(|it| budget_command(cx, it)).transpose()?;
    let previous = launch.previous.and_then(|session| load(cx, session).ok().flatten());
    let SessionFacts { cwd } = cx.ask(&Ask::Session { session: launch.parent.into() })?;
    let mut run = Run {
        parent: launch.parent.into(),
        title: words::clip(launch.title, TITLE_LIMIT),
        workspace: cx.workspace_of(launch.parent)?.display().to_string(),
        worktree: None,
        left_uncommitted: false,
        evidence: None,
        large_folders: Vec::new(),
    };
    let cwd = make_room(cx, &mut run, cwd, launch.branch)?;
    let background = text::background(&cx.settings.templates, &run, previous.as_ref(), conversation);
    let first = FirstPrompt { budget, background, text: launch.prompt };
    if let Err(cause) = open_session(cx, &run, cwd, first, link) {
        if let Some(worktree) = &run.worktree {
            let _one_at_a_time = lock_worktrees(cx, &worktree.main);
            worktree.discard();
        }
        return Err(text::not_started(cx.lang, &cause));
    }
    Ok(text::started(cx.lang, &run.title, run.worktree.as_ref(), &run.notes(cx)))
}

/// Read before anything is made, so that a mistake costs nothing.
fn budget_command(cx: Context, typed: &str) -> Result<String> {
    let typed = words::fold(typed);
    let command = format!("pause after {}", typed.strip_prefix("after ").unwrap_or(&typed));
    match grammar::parse(Command::TaskControl, &command, millis(SystemTime::now())) {
        Ok(Parsed { intent: Intent::Limit(_), all: false }) => Ok(command),
        Ok(_) => Err(text::not_a_budget(cx.lang, &typed)),
        Err(error) => Err(mistakes::command(cx.lang, "/", &error)),
    }
}

/// Gives the run a worktree where it can have one, and returns the folder that it works in.
fn make_room(cx: Context, run: &mut Run, cwd: String, wish: &str) -> Result<String> {
    let settings = &cx.settings.follow_ups;
    let refuse = |obstacle| text::not_started(cx.lang, &text::obstacle(cx.lang, &obstacle));
    let folder = Path::new(&cwd);
    if !folder.exists() {
        removal::explain_missing(cx, &cwd).map_err(|cause| text::not_started(cx.lang, &cause))?;
    }
    let Some(checkout) = Checkout::of(folder).map_err(Obstacle::Git).map_err(refuse)? else {
        return if settings.worktree_fallback { Ok(cwd) } else { Err(text::needs_repository(cx.lang)) };
    };
    if load(cx, &run.parent)?.and_then(|parent| parent.worktree).is_some_and(|it| it.is_redirected(&checkout)) {
        return Err(refuse(Obstacle::Redirected));
    }
    run.left_uncommitted = has_uncommitted_work(folder).map_err(Obstacle::Git).map_err(refuse)?;
    let prefix = settings.worktree_prefix.trim();
    let branch = format!("{prefix}{}", branch::name_from(wish, prefix));
    let _one_at_a_time = lock_worktrees(cx, &checkout.main)?;
    let earlier: Vec<_> = all_worktrees(cx).into_iter().map(|it| it.worktree).collect();
    let stamp = millis(SystemTime::now()).to_string();
    let worktree = run.worktree.insert(Worktree::add(folder, &checkout, &branch, &earlier, stamp).map_err(refuse)?);
    Ok(format!("{}/{}", worktree.path, checkout.prefix).trim_end_matches('/').into())
}

struct FirstPrompt<'a> {
    budget: Option<String>,
    background: String,
    text: &'a str,
}

fn open_session(cx: Context, run: &Run, cwd: String, first: FirstPrompt, link: Link) -> Result<()> {
    let session: SessionId = cx.ask(&Ask::CreateSession { like: run.parent.clone(), cwd, title: run.title.clone() })?;
    let path = path(cx, &session);
    let begin = || {
        if let Some(input) = first.budget {
            cx.dsh.command(&session, &input)?;
        }
        cx.store(&path, run, &cx.lock(&path)?)?;
        link(Some(&session))?;
        let prompt = Ask::Prompt { session: session.clone(), text: first.text.into(), background: first.background };
        cx.ask::<()>(&prompt).inspect_err(|_| drop(link(None)))
    };
    begin().inspect_err(|_| {
        let _ = files::remove(&path);
        let _ = cx.dsh.command(&session, "pause clear");
        let _ = cx.dsh.ask(&Ask::Discard { session: session.clone() });
    })?;
    announce(cx, &session);
    Ok(())
}
