//! `/task-control debug`: what a bug report needs, with no text of the user's, the model's or a tool's in it.

use super::{Reader, lines};
use crate::api::outcome::TraceEntry;
use crate::api::view::TaskView;

pub fn report(Reader { lang, now, .. }: Reader, view: &TaskView, entries: &[TraceEntry]) -> String {
    let (version, os, arch) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    let pause = view.pause.as_ref().map(|pause| {
        let causes: Vec<_> = [pause.cause].into_iter().chain(pause.other_causes.iter().map(|it| it.cause)).collect();
        format!("pause: {causes:?}, {:?}, restarted: {}", pause.strength, pause.restarted)
    });
    let awaited: Vec<_> = view.waiting_for.iter().map(|awaited| awaited.kind).collect();
    let (calls, jobs, messages) = (view.calls.len(), view.jobs.len(), view.waiting_messages);
    let head = [
        format!("dsh-task-control {version}, {os} {arch}"),
        format!(
            "phase: {:?}, waiting for: {awaited:?}, calls: {calls}, jobs: {jobs}, messages: {messages}",
            view.phase
        ),
        pause.unwrap_or_default(),
        say!(
            lang,
            "Latest events, oldest first: seconds ago, agent (0 is the session), what.",
            "最近的事件（从旧到新）：距今秒数、代理（0 为会话本身）、内容。"
        ),
    ];
    let line = |TraceEntry { at, agent, kind, name }: &TraceEntry| {
        format!("{:.3} #{agent} {kind:?} {name}", now.saturating_sub(*at) as f64 / 1000.0)
    };
    lines(head.into_iter().chain(entries.iter().map(line)))
}
