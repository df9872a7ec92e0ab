//! Asks the model for next tasks.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::api::Suggestion;
use super::{conversation, reading, stored, text};
use crate::api::SessionId;
use crate::planning::dsh::{Ask, Completed, Completion};
use crate::planning::turns::{Newest, Turn};
use crate::planning::{Context, Result};
use crate::settings::SuggestionMode;

/// The turns that the model is being asked about.
#[derive(Default)]
pub struct Suggesting(Mutex<Vec<(SessionId, u32)>>);

impl Suggesting {
    pub fn has(&self, session: &str) -> bool {
        self.turns().iter().any(|(asking, _)| asking == session)
    }

    fn turns(&self) -> MutexGuard<'_, Vec<(SessionId, u32)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps a second call for the same turn from starting, for as long as it lives.
struct Claim<'a> {
    cx: Context<'a>,
    turn: (SessionId, u32),
}

impl<'a> Claim<'a> {
    fn take(cx: Context<'a>, session: &str, turn: u32) -> Option<Self> {
        let (turn, mut turns) = ((session.into(), turn), cx.planner.suggesting.turns());
        (!turns.contains(&turn)).then(|| {
            turns.push(turn.clone());
            stored::announce(cx, session);
            Self { cx, turn }
        })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.cx.planner.suggesting.turns().retain(|turn| *turn != self.turn);
        stored::announce(self.cx, &self.turn.0);
    }
}

pub fn after_task(cx: Context, session: &str, is_run: bool) -> Result<()> {
    let settings = &cx.settings.follow_ups;
    let is_wanted = settings.suggest && !(is_run && settings.skip_task_sessions);
    after_turn(cx, session, is_wanted && !cx.dsh.activity(session)?.is_busy)
}

/// Its task is still busy, so only a pause stands in the way.
pub fn after_subagent(cx: Context, session: &str, parent: SessionId) -> Result<()> {
    after_turn(cx, session, !cx.dsh.activity(&parent)?.is_held)
}

/// Once for each completed turn. Nobody asked, so a failure is only logged.
fn after_turn(cx: Context, session: &str, is_due: bool) -> Result<()> {
    if !is_due {
        return Ok(());
    }
    let turns = recent_turns(cx, session, None)?;
    let Some(turn) = turns.first().filter(|it| it.reason == "completed").map(|it| it.number) else { return Ok(()) };
    if stored::read(cx, session)?.of_turn(turn).is_some() {
        return Ok(());
    }
    let Some(_claim) = Claim::take(cx, session, turn) else { return Ok(()) };
    let tasks = ask_model(cx, session, &turns);
    stored::change(cx, session, &mut |stored| {
        stored.suggest(turn, tasks.as_deref().unwrap_or_default());
        // A slow answer must not push a later turn's off the page.
        stored.shown = stored.shown.max(Some(turn));
    })?;
    tasks.map(drop)
}

/// Returns the suggestions as text.
pub fn on_demand(cx: Context, session: &str, turn: Option<u32>) -> Result<String> {
    let turns = recent_turns(cx, session, turn)?;
    let found = turns.first().map(|it| it.number).filter(|number| turn.is_none_or(|turn| turn == *number));
    let turn = found.ok_or_else(|| text::no_such_turn(cx, turn))?;
    let Some(_claim) = Claim::take(cx, session, turn) else { return Ok(text::already_suggesting(cx.lang)) };
    let tasks = ask_model(cx, session, &turns)?;
    let _no_start_meanwhile = stored::lock_suggestions(cx, session)?;
    let stored = stored::change(cx, session, &mut |stored| {
        stored.suggest(turn, &tasks);
        (stored.shown, stored.problem) = (Some(turn), tasks.is_empty().then(|| text::nothing_to_suggest(cx.lang)));
    })?;
    let suggestions = stored.of_turn(turn).filter(|_| !tasks.is_empty());
    Ok(suggestions.map_or_else(|| text::nothing_to_suggest(cx.lang), |it| text::suggestions(cx, it)))
}

fn recent_turns(cx: Context, session: &str, last: Option<u32>) -> Result<Vec<Turn>> {
    let settings = &cx.settings.follow_ups;
    cx.turns(session, last.map_or(Newest::Ended, Newest::Number), settings.max_fork_chars.max(settings.max_input_chars))
}

/// A fallback has only the time that the first call left.
fn ask_model(cx: Context, session: &str, turns: &[Turn]) -> Result<Vec<Suggestion>> {
    let (settings, began) = (&cx.settings.follow_ups, Instant::now());
    let time_left = || settings.timeout_ms.saturating_sub(began.elapsed().as_millis() as u64);
    let call = |conversation: String| {
        let named = |name: &String| Some(name.trim().to_string()).filter(|name| !name.is_empty());
        let answer: Completed = cx.ask(&Ask::Complete(Completion {
            session: session.into(),
            provider: named(&settings.provider),
            model: named(&settings.model),
            system: text::instructions(&cx.settings.templates, settings.max_tasks),
            prompt: format!("<conversation>\n{conversation}\n</conversation>"),
            max_tokens: settings.max_tokens,
            temperature: settings.temperature,
            timeout_ms: time_left(),
        }))?;
        let tasks = reading::suggestions(&answer.text, settings.max_tasks);
        Result::Ok(tasks.ok_or(answer))
    };
    let digest = || conversation::digest(&turns[0], settings.max_input_chars);
    let tasks = match settings.mode {
        SuggestionMode::Digest => call(digest())?,
        SuggestionMode::Fork => match call(conversation::recent(turns, settings.max_fork_chars))? {
            Err(answer) if settings.fallback && !answer.timed_out && time_left() > 0 => call(digest())?,
            tasks => tasks,
        },
    };
    tasks.map_err(|answer| text::no_suggestions(cx.lang, &answer, settings.timeout_ms))
}
