//! How a task looks from outside.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::choices::{self, CallIndex};
use super::{inbox, jobs, processes, rest};
use crate::api::host::{Answer, Effect};
use crate::api::intent::Strength;
use crate::api::outcome::Problem;
use crate::api::service::{Status, TaskState, ToolCall};
use crate::api::view::{
    Abilities, AnswerKind, AnsweredCall, CauseView, FrozenCall, PauseView, PendingCall, Phase, ProcessState, TaskView,
    TimerBlock,
};
use crate::engine::io::Io;
use crate::engine::state::agent::Agent;
use crate::engine::state::call::Call;
use crate::engine::state::parked::Parked;
use crate::engine::state::pause::Pause;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

pub fn all(task: &Task, io: &Io) -> Vec<TaskView> {
    task.tree.indices().map(|index| of_agent(task, index, io)).collect()
}

fn of_agent(task: &Task, index: usize, io: &Io) -> TaskView {
    let (agent, subtree) = (&task.tree[index], task.tree.subtree(index));
    let agents = || subtree.iter().map(|&index| &task.tree[index]);
    let is_parked = task.is_parked();
    let is_cleaning_up = agent.cancelled.is_some() && task.signals.is_ending_any();
    let is_active = is_parked || agents().any(Agent::is_active) || is_cleaning_up;
    let over = task.tree.pauses_over(index).next().filter(|_| is_active || task.tree.can_be_held(index));
    let phase = match over {
        Some(_) if task.tree.reach(index).any(|above| task.tree[above].hold.has_landed()) => Phase::Paused,
        Some(_) => Phase::Pausing,
        None if is_active => Phase::Running,
        None => Phase::Idle,
    };
    let (jobs, finished_jobs) = jobs::views(task, index, io);
    let mut view = TaskView {
        session_id: task.tree.id(index).clone(),
        parent_id: agent.parent.clone(),
        title: agent.title().clone(),
        phase,
        jobs,
        finished_jobs,
        frozen_calls: map_calls(task, &subtree, |id, call| {
            (call.is_working() && task.signals.has_frozen(call))
                .then(|| FrozenCall { call: call.view(id), expires_at: call.expires_at() })
        }),
        retry: agents().find_map(|agent| agent.retries.current().cloned()),
        limits: task.limits.left().filter(|_| index == ROOT).cloned(),
        recovered_at: task.times.recovered.filter(|_| index == ROOT),
        cancelled: agent.cancelled.clone(),
        failure: agent.failure.clone(),
        ..TaskView::default()
    };
    if phase == Phase::Pausing || (phase == Phase::Running && agent.cancelled.is_some()) {
        view.waiting_for = rest::awaited(task, index, io);
    }
    if index == ROOT && (over.is_some() || agent.cancelled.is_some()) {
        view.left_alone = task.leftovers.left_alone().to_vec();
    }
    if agent.pause().is_some() {
        let calls = choices::offered(task, index, agent.hold.has_landed());
        view.calls = calls.into_iter().map(|call| pending(task, call, io)).collect();
    }
    if let Some((owner, pause)) = over {
        view.awaits_user = agents().flat_map(|agent| &agent.calls).any(Call::awaits_answer);
        view.answers = map_calls(task, &subtree, |id, call| call.answer().map(|it| answered(call, id, it)));
        view.waiting_messages = subtree.iter().map(|&index| inbox::count_waiting(task, index)).sum();
        view.pause = Some(of_pause(task, owner, pause, &view, io));
    }
    view.can = abilities(task, index, &view, is_active || over.is_some() || agents().any(Agent::awaits_job));
    view
}

fn map_calls<T>(task: &Task, agents: &[usize], map: impl Fn(&str, &Call) -> Option<T>) -> Vec<T> {
    let calls = agents.iter().flat_map(|&index| task.tree[index].calls.iter().map(move |call| (index, call)));
    calls.filter_map(|(index, call)| map(task.tree.id(index), call)).collect()
}

fn abilities(task: &Task, index: usize, view: &TaskView, can_be_stopped: bool) -> Abilities {
    let own = task.tree[index].pause();
    let can_be_stronger = |pause: &Pause| {
        pause.strength() < Strength::Force && (view.phase == Phase::Pausing || !view.frozen_calls.is_empty())
    };
    Abilities {
        pause: can_be_stopped && !task.is_parked() && own.is_none_or(can_be_stronger),
        resume: own.is_some() || (view.pause.is_none() && view.retry.as_ref().is_some_and(|retry| retry.at.is_some())),
        cancel: can_be_stopped && (!task.is_parked() || index == ROOT),
    }
}

fn of_pause(task: &Task, owner: usize, pause: &Pause, view: &TaskView, io: &Io) -> PauseView {
    let causes = pause.causes();
    let timer_blocked = causes.timer().and_then(|_| match () {
        () if task.is_archived(io) => Some(TimerBlock::Archived),
        () if choices::any_needs_a_person(task, owner) => Some(TimerBlock::Call),
        () => (!causes.all_end_by_themselves()).then_some(TimerBlock::Cause),
    });
    PauseView {
        cause: causes.first().cause,
        detail: causes.first().detail.clone(),
        other_causes: causes
            .others()
            .iter()
            .map(|it| CauseView { cause: it.cause, detail: it.detail.clone() })
            .collect(),
        strength: pause.strength(),
        since: pause.since(),
        resumes_at: causes.timer().filter(|_| matches!(timer_blocked, None | Some(TimerBlock::Call))),
        timer_blocked,
        owner: task.tree.id(owner).clone(),
        restarted: task.is_parked(),
        redirecting: pause.redirect().is_some(),
        safe_to_close: view.phase == Phase::Paused
            && owner == ROOT
            && task.storage.is_saved()
            && stands_still(task, view),
    }
}

/// No process of the task runs, and no deadline that would lose work.
fn stands_still(task: &Task, view: &TaskView) -> bool {
    let has_program =
        task.tree.agents().flat_map(|agent| &agent.calls).any(|call| call.is_program() && call.is_running());
    !has_program
        && !task.signals.is_busy()
        && task.leftovers.is_current()
        && view.jobs.iter().all(|job| job.frozen)
        && task.leftovers.all().iter().all(|leftover| task.signals.is_frozen(&leftover.mark))
        && task.leftovers.left_alone().is_empty()
}

fn pending(task: &Task, (index, at): CallIndex, io: &Io) -> PendingCall {
    let call = &task.tree[index].calls[at];
    let state = |mark| if task.signals.is_frozen(mark) { ProcessState::Frozen } else { ProcessState::Running };
    PendingCall {
        call: call.view(task.tree.id(index)),
        interrupted: call.was_killed(),
        at_breakpoint: call.is_at_breakpoint(),
        choice: call.choice(),
        process: processes::orphans_of(task, index, call, io).map(|orphan| state(&orphan.mark)).max(),
    }
}

fn answered(call: &Call, session: &str, answer: &Answer) -> AnsweredCall {
    let answer = match answer {
        Answer::Approved => AnswerKind::Approved,
        Answer::Rejected => AnswerKind::Rejected,
        Answer::Text(_) => AnswerKind::Answered,
    };
    AnsweredCall { call: call.view(session), answer }
}

/// Brings the published budgets up to date, which is all that an answer changes there. Says whether it did.
pub fn show_what_is_left(task: &mut Task) -> bool {
    let shown = task.shown.first_mut().and_then(|view| view.limits.as_mut());
    let (Some(shown), Some(left)) = (shown, task.limits.left()) else { return false };
    let before = (shown.steps, shown.tokens);
    (shown.steps, shown.tokens) = (left.steps, left.tokens);
    before != (shown.steps, shown.tokens)
}

/// Not for a task that went away with its session, or to another host.
pub fn end_shown_by(task: &Task, now: &TaskView) -> Option<Effect> {
    let has_ended = now.phase == Phase::Idle && task.shown.first()?.phase != Phase::Idle;
    let cancelled = now.cancelled.is_some();
    (has_ended && task.storage.is_ours() && (cancelled || task.tree[ROOT].is_loaded))
        .then(|| Effect::Ended { agent: now.session_id.clone(), cancelled })
}

/// For the service.
pub fn state(task: &Task, index: usize, view: &TaskView) -> TaskState {
    let agent = &task.tree[index];
    let tool = |pending: &PendingCall| {
        let calls = &task.tree[task.tree.find(&pending.call.session_id)?].calls;
        calls.iter().find(|call| *call.id() == pending.call.call_id).map(|call| ToolCall::clone(call.tool()))
    };
    let held: Vec<_> = view.calls.iter().filter(|call| !call.interrupted).filter_map(tool).collect();
    TaskState {
        status: match view.phase {
            _ if !agent.is_loaded => Status::Offline,
            Phase::Running | Phase::Pausing => Status::Running,
            Phase::Idle | Phase::Paused => Status::Idle,
        },
        paused: view.phase == Phase::Paused,
        forced: view.pause.as_ref().is_some_and(|pause| pause.strength == Strength::Force),
        interrupted_tool: view.calls.iter().rfind(|call| call.interrupted).and_then(tool),
        deferred_tools: Some(held).filter(|held| !held.is_empty()),
        resume_content: view.pause.as_ref().and(agent.prompt()).and_then(|prompt| content(&prompt.json)),
        view: view.clone(),
    }
}

pub fn problems(task: &Task) -> Vec<Problem> {
    let elsewhere = (!task.storage.is_ours() && task.tree[ROOT].is_loaded).then_some(Problem::HeldElsewhere);
    let parked = task.parked.as_ref().and_then(Parked::problem);
    let write = task.storage.problem().filter(|problem| Some(*problem) != parked.as_ref()).cloned();
    [elsewhere, parked, write].into_iter().flatten().collect()
}

pub fn is_listed(task: &Task, io: &Io) -> bool {
    let is_of_other_home = task.storage.record().and_then(|it| it.home.as_ref()).is_some_and(|its| *its != io.home);
    let is_notable = |view: &TaskView| {
        view.phase != Phase::Idle
            || view.cancelled.is_some()
            || view.failure.is_some()
            || !view.jobs.is_empty()
            || view.limits.is_some()
            || view.recovered_at.is_some()
    };
    (task.tree[ROOT].is_loaded || !is_of_other_home) && task.shown.first().is_some_and(is_notable)
}

fn content(message: &str) -> Option<Box<RawValue>> {
    #[derive(Deserialize)]
    struct Message {
        content: Box<RawValue>,
    }
    serde_json::from_str::<Message>(message).ok().map(|message| message.content)
}
