//! Suggested next tasks, and the tasks that were started from a session.

pub mod api;
pub mod command;
mod conversation;
mod reading;
mod starting;
mod stored;
mod suggest;
mod text;

use self::api::{FollowUpsAction, FollowUpsRequest, FollowUpsView};
use self::stored::FollowUps;
pub use self::suggest::{Suggesting, after_subagent, after_task};
use super::text::set_aside;
use super::{Context, Result, runs};

pub fn route(cx: Context, request: FollowUpsRequest) -> Result<(String, FollowUpsView)> {
    let session = &request.session_id;
    let text = act(cx, session, request.action)?;
    let stored = stored::read(cx, session)?;
    let view = FollowUpsView {
        suggestions: stored.shown.and_then(|turn| stored.of_turn(turn)).filter(|it| !it.tasks.is_empty()).cloned(),
        is_suggesting: cx.planner.suggesting.has(session),
        problem: stored.problem.or(stored.set_aside.map(|path| set_aside(cx.lang, &path))),
        started: stored.started.into_iter().map(|it| it.session).collect(),
        is_run: runs::workspace_of(cx, session).is_some(),
    };
    Ok((text, view))
}

/// Buttons and `/tasks` both end here.
fn act(cx: Context, session: &str, action: FollowUpsAction) -> Result<String> {
    match action {
        FollowUpsAction::Get => Ok(String::new()),
        FollowUpsAction::Generate { turn } => suggest::on_demand(cx, session, turn),
        FollowUpsAction::Start { turn, task_id } => starting::suggested(cx, session, Some(turn), Some(task_id)),
        FollowUpsAction::StartAll { turn } => starting::suggested(cx, session, turn, None),
        FollowUpsAction::New { prompt } => starting::own_words(cx, session, prompt.trim()),
        FollowUpsAction::Dismiss => stored::change(cx, session, &mut FollowUps::dismiss).map(|_| String::new()),
    }
}
