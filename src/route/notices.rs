//! Which of a task's states a user who is away should be told of.

use serde::Serialize;

use crate::api::view::{Cause, Phase, TaskView};
use crate::api::{Millis, SessionId};

/// It is in every snapshot for as long as it holds, so a page shows those that the one before did not have.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub session_id: SessionId,
    pub event: NoticeEvent,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum NoticeEvent {
    Paused { at: Millis, cause: Cause, detail: String },
    Recovered { at: Millis },
    Failed { detail: String },
}

/// What a person did themselves is no news, and a subagent's news is its task's.
pub fn of(view: &TaskView) -> impl Iterator<Item = Notice> {
    let landed = view.pause.as_ref().filter(|_| view.phase == Phase::Paused);
    let paused = landed
        .filter(|pause| !matches!(pause.cause, Cause::User | Cause::Step))
        .map(|pause| NoticeEvent::Paused { at: pause.since, cause: pause.cause, detail: pause.detail.clone() });
    let recovered = view.recovered_at.map(|at| NoticeEvent::Recovered { at });
    let failed = view.failure.clone().map(|detail| NoticeEvent::Failed { detail });
    let events = [paused, recovered, failed].into_iter().flatten().filter(|_| view.parent_id.is_none());
    events.map(|event| Notice { session_id: view.session_id.clone(), event })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::intent::Strength;
    use crate::api::view::PauseView;

    fn paused(cause: Cause, phase: Phase) -> TaskView {
        let pause = PauseView {
            cause,
            detail: String::new(),
            other_causes: Vec::new(),
            strength: Strength::SafeWait,
            since: 7,
            resumes_at: None,
            timer_blocked: None,
            owner: String::new(),
            restarted: false,
            redirecting: false,
            safe_to_close: false,
        };
        TaskView { phase, pause: Some(pause), ..TaskView::default() }
    }

    #[test]
    fn only_a_landed_pause_that_nobody_asked_for_is_news() {
        let views = [
            paused(Cause::Budget, Phase::Paused),
            paused(Cause::Budget, Phase::Pausing),
            paused(Cause::User, Phase::Paused),
            paused(Cause::Step, Phase::Paused),
        ];
        assert_eq!(views.map(|view| of(&view).count()), [1, 0, 0, 0]);
    }

    #[test]
    fn a_subagents_failure_is_not_news() {
        let failed = |parent_id| TaskView { parent_id, failure: Some("400".into()), ..TaskView::default() };
        assert_eq!([None, Some("parent".into())].map(|parent| of(&failed(parent)).count()), [1, 0]);
    }
}
