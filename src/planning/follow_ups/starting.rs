//! Starts suggestions and the user's own words, each once.

use super::api::Suggestion;
use super::stored::{self, Started};
use super::{conversation, text};
use crate::api::SessionId;
use crate::planning::runs::{self, Launch};
use crate::planning::turns::Newest;
use crate::planning::{Context, Result};

const PROMPT_LIMIT: usize = 100_000;

/// With no `id`, all of the turn's. One that fails keeps no other from starting.
pub fn suggested(cx: Context, session: &str, turn: Option<u32>, id: Option<u32>) -> Result<String> {
    let _one_at_a_time = stored::lock_suggestions(cx, session)?;
    let stored = stored::read(cx, session)?;
    let suggestions = turn.map_or(stored.current(), |turn| stored.of_turn(turn)).filter(|it| !it.tasks.is_empty());
    let suggestions = suggestions.ok_or_else(|| text::none_suggested(cx, turn))?;
    let picked = suggestions.tasks.iter().filter(|task| id.is_none_or(|id| id == task.id));
    let outcomes: Vec<_> = picked
        .map(|task| match task.run {
            Some(_) => Ok(text::already_started(cx.lang, &task.title)),
            None => start(cx, session, task, Some(suggestions.turn)),
        })
        .collect();
    if outcomes.is_empty() {
        return Err(text::no_such_task(cx, suggestions));
    }
    let mut lines: Vec<_> = outcomes.iter().map(|(Ok(line) | Err(line))| line.as_str()).collect();
    lines.dedup();
    if outcomes.iter().all(Result::is_ok) { Ok(lines.join("\n")) } else { Err(lines.join("\n")) }
}

/// The same words start a second task only once the first has ended.
pub fn own_words(cx: Context, session: &str, prompt: &str) -> Result<String> {
    if prompt.is_empty() || prompt.len() > PROMPT_LIMIT {
        return Err(text::bad_prompt(cx, prompt.is_empty(), PROMPT_LIMIT));
    }
    let _one_at_a_time = stored::lock_suggestions(cx, session)?;
    let title = prompt.lines().next().unwrap_or(prompt).to_string();
    let hash = sha1(prompt);
    if let Some(twin) = stored::read(cx, session)?.started.into_iter().rfind(|it| it.prompt_sha1 == hash)
        && cx.dsh.activity(&twin.session)?.is_busy
    {
        return Ok(text::already_started(cx.lang, &title));
    }
    start(cx, session, &Suggestion { id: 0, branch: title.clone(), title, prompt: prompt.into(), run: None }, None)
}

fn start(cx: Context, session: &str, task: &Suggestion, turn: Option<u32>) -> Result<String> {
    let limit = cx.settings.follow_ups.max_input_chars;
    // The user's own words may be about what the session is doing right now.
    let turns = cx.turns(session, turn.map_or(Newest::Open, Newest::Number), limit)?;
    let conversation = conversation::recent(&turns, limit);
    let Suggestion { title, prompt, branch, .. } = task;
    let launch = Launch { parent: session, title, prompt, branch, budget: None, previous: None };
    let mut link = |run: Option<&SessionId>| {
        let linked = stored::change(cx, session, &mut |stored| {
            match run {
                Some(run) => stored.started.push(Started { session: run.clone(), prompt_sha1: sha1(prompt) }),
                None => drop(stored.started.pop()),
            }
            let of_turn = stored.turns.iter_mut().filter(|it| Some(it.turn) == turn).flat_map(|it| &mut it.tasks);
            of_turn.filter(|it| it.id == task.id).for_each(|it| it.run = run.cloned());
            stored.problem = None;
        });
        linked.map(drop)
    };
    runs::start_with(cx, &launch, &conversation, &mut link)
}

fn sha1(prompt: &str) -> String {
    sha1_smol::Sha1::from(prompt).digest().to_string()
}
