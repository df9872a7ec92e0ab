//! `planning/follow-ups/<session>.json`

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::api::{Suggestion, Suggestions};
use crate::api::SessionId;
use crate::planning::storage::Loaded;
use crate::planning::{Context, Result};
use crate::store::lock::Lock;

const KIND: &str = "follow-ups";
/// Older suggestions are dropped. The links to started tasks never are.
const KEPT_TURNS: usize = 50;

#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FollowUps {
    /// The one that was asked for last comes last.
    pub turns: Vec<Suggestions>,
    /// The turn whose suggestions the page shows.
    pub shown: Option<u32>,
    /// Why the last `/tasks` did nothing.
    pub problem: Option<String>,
    /// Where the file went when it could not be read, until the user has seen that.
    pub set_aside: Option<PathBuf>,
    pub started: Vec<Started>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    pub session: SessionId,
    pub prompt_sha1: String,
}

impl FollowUps {
    /// One thing at a time, in the order that the page shows them, so that a typo costs no suggestions.
    pub fn dismiss(&mut self) {
        if self.problem.take().is_none() && self.set_aside.take().is_none() {
            self.shown = None;
        }
    }

    pub fn of_turn(&self, turn: u32) -> Option<&Suggestions> {
        self.turns.iter().find(|it| it.turn == turn)
    }

    /// What a command means when it names no turn: those on the page, else the last that were asked for.
    pub fn current(&self) -> Option<&Suggestions> {
        self.turns.iter().filter(|it| !it.tasks.is_empty()).max_by_key(|it| Some(it.turn) == self.shown)
    }

    /// Replaces the turn's suggestions, but for those that were started. A new one never gets an old one's id, so
    /// a page that is behind cannot start something else than it shows.
    pub fn suggest(&mut self, turn: u32, new: &[Suggestion]) {
        let old = self.turns.iter().position(|it| it.turn == turn).map(|at| self.turns.remove(at).tasks);
        let first_id = old.as_ref().map_or(1, |old| old.iter().map(|it| it.id + 1).max().unwrap_or(1));
        let mut tasks = old.unwrap_or_default();
        let is_started = |task: &Suggestion| tasks.iter().any(|it| it.run.is_some() && it.prompt == task.prompt);
        let new: Vec<_> = new.iter().filter(|task| !is_started(task)).collect();
        tasks.retain(|it| it.run.is_some() || new.is_empty());
        tasks.extend(new.into_iter().zip(first_id..).map(|(task, id)| Suggestion { id, ..task.clone() }));
        self.turns.push(Suggestions { turn, tasks });
        self.turns.drain(..self.turns.len().saturating_sub(KEPT_TURNS));
    }
}

pub fn read(cx: Context, session: &str) -> Result<FollowUps> {
    match cx.load(&cx.path_of(KIND, session))? {
        Loaded::Found(stored) => Ok(stored),
        Loaded::Missing => Ok(FollowUps::default()),
        Loaded::SetAside(path) => change(cx, session, &mut |it| it.set_aside = Some(path.clone())),
    }
}

pub fn change(cx: Context, session: &str, edit: &mut dyn FnMut(&mut FollowUps)) -> Result<FollowUps> {
    let path = cx.path_of(KIND, session);
    let guard = cx.lock(&path)?;
    let mut stored = match cx.load_locked(&path, &guard)? {
        Loaded::Found(stored) => stored,
        Loaded::Missing => FollowUps::default(),
        Loaded::SetAside(path) => FollowUps { set_aside: Some(path), ..FollowUps::default() },
    };
    edit(&mut stored);
    cx.store(&path, &stored, &guard)?;
    announce(cx, session);
    Ok(stored)
}

/// Held while a task starts, and while suggestions are replaced: the one that is starting is not yet marked so.
pub fn lock_suggestions(cx: Context, session: &str) -> Result<Lock> {
    cx.lock(&cx.path_of("locks", session))
}

pub fn announce(cx: Context, session: &str) {
    cx.dsh.announce(&format!("followUps:{session}"));
}
