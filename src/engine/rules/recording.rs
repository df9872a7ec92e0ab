//! What of a task goes into its record.

use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::{Record, StoredCall, StoredCommand, StoredPause, StoredSubagent, Trigger};
use crate::engine::state::call::Call;
use crate::engine::state::hold::Hold;
use crate::engine::state::mailbox::for_next_step;
use crate::engine::state::parked::Parked;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

/// Asks for a write if the record has changed.
pub fn refresh(task: &mut Task, io: &Io) {
    if !task.storage.is_ours() {
        return;
    }
    let has_hold = task.tree.has_hold();
    task.inbox_copy.follow(has_hold, &task.tree[ROOT].mailbox);
    if has_hold {
        task.limits.store(io.now);
    }
    task.storage.want(record(task, io), io.now);
}

fn record(task: &Task, io: &Io) -> Option<Record> {
    let root = &task.tree[ROOT];
    let (pause, running) = match stored_pause(task) {
        Some(pause) if task.parked.as_ref().is_some_and(Parked::needs_log_for_calls) => (None, Some(pause)),
        Some(pause) => (Some(pause), None),
        None => (None, restart_pause(task, io).filter(|_| !io.closed)),
    };
    let mut messages = task.inbox_copy.messages(&root.mailbox);
    // Until the turn's first request, its prompt is in no file of DSH's.
    let prompt = root.prompt_of_this_turn().filter(|_| running.is_some() && !task.is_parked());
    if let Some(prompt) = prompt.filter(|prompt| messages.iter().all(|mail| mail.id != prompt.id)) {
        messages.insert(0, for_next_step(prompt));
    }
    let (limits, commands) = (task.limits.stored().cloned(), commands(task, pause.is_some()));
    let is_needed =
        pause.is_some() || running.is_some() || limits.is_some() || !messages.is_empty() || !commands.is_empty();
    is_needed.then(|| Record {
        session_id: task.tree.id(ROOT).clone(),
        home: if root.is_loaded { Some(io.home.clone()) } else { task.storage.record().and_then(|it| it.home.clone()) },
        pause,
        running,
        limits,
        messages,
        log_since: root.turn_since,
        commands,
    })
}

/// No turn outlives the process, so a subagent's own pause is stored as one of the whole task.
pub fn stored_pause(task: &Task) -> Option<StoredPause> {
    // A parked task stays paused on disk until it can carry on.
    let is_released = !task.awaits_agent() && !(task.is_parked() && task.is_busy_with_processes());
    let holds = task.tree.agents().map(|agent| &agent.hold);
    let (hold, pause) = holds
        .filter(|hold| hold.plan().is_none() || !is_released)
        .find_map(|hold| Some((hold, hold.pause_even_if_released()?)))?;
    Some(pause.stored(StoredPause { landed: !matches!(hold, Hold::Draining(_)), ..as_if_paused(task) }))
}

/// What the task comes back as, should the host die now.
pub fn restart_pause(task: &Task, io: &Io) -> Option<StoredPause> {
    // Until DSH has logged the end of a stopped turn, its calls would come back as if nobody had stopped them.
    let is_stopping = task.tree[ROOT].turn.is_stopping();
    let works = task.is_waking() || (!is_stopping && task.tree.agents().any(|agent| agent.will_work()));
    (works && io.settings.recovery.enabled && task.is_attended()).then(|| StoredPause {
        trigger: Trigger::new(Cause::Restart, ""),
        since: task.tree[ROOT].turn_since,
        ..standing(task, Detail::WhatTheLogLacks)
    })
}

/// All of a pause's record but the pause itself.
pub fn as_if_paused(task: &Task) -> StoredPause {
    standing(task, Detail::Whole)
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Whole,
    /// All calls and messages would make the record change with every step.
    WhatTheLogLacks,
}

fn standing(task: &Task, detail: Detail) -> StoredPause {
    let root = &task.tree[ROOT];
    let subagent = |index: usize| StoredSubagent {
        session_id: task.tree.id(index).clone(),
        parent_id: task.tree.id(task.tree.parent(index).unwrap_or(ROOT)).clone(),
        title: task.tree[index].title().clone(),
        calls: calls(task, index, detail),
        messages: task.tree[index].mailbox.waiting().filter(|_| detail == Detail::Whole).cloned().collect(),
    };
    StoredPause {
        continued_at: task.times.continued,
        goal_armed: root.goal.goes_on(),
        prompt: root.prompt().cloned(),
        calls: calls(task, ROOT, detail),
        subagents: task.tree.indices().skip(1).map(subagent).collect(),
        ..StoredPause::default()
    }
}

fn calls(task: &Task, index: usize, detail: Detail) -> Vec<StoredCall> {
    let is_held = task.is_parked() || task.tree.is_paused(index);
    let is_stored = |call: &&Call| call.program().is_none() && (detail == Detail::Whole || call.has_users_word());
    task.tree[index].calls.iter().filter(is_stored).map(|call| call.stored(is_held || call.has_users_word())).collect()
}

/// A search finds any leftover again. One that runs is recorded only under a pause, which must not look safe then.
fn commands(task: &Task, is_paused: bool) -> Vec<StoredCommand> {
    let jobs = task.tree.agents().flat_map(|agent| agent.jobs.running_commands());
    let jobs = jobs.map(|(job, mark)| (mark, job.label.as_str(), job.started_at, Some(&job.id)));
    let left = task.leftovers.all().iter().map(|it| (&it.mark, it.label.as_str(), it.started_at, it.job_id.as_ref()));
    let suspended: Vec<_> = task.signals.suspended_marks().collect();
    let mut commands: Vec<StoredCommand> = Vec::new();
    for (mark, label, started_at, job_id) in jobs.chain(left).chain(suspended.iter().map(|&mark| (mark, "", 0, None))) {
        let suspended = suspended.contains(&mark);
        if (is_paused || suspended || job_id.is_some()) && commands.iter().all(|it| it.mark != *mark) {
            let (label, job_id, wish) = (label.into(), job_id.cloned(), task.signals.wish_for(mark));
            commands.push(StoredCommand { mark: mark.clone(), label, started_at, job_id, suspended, wish });
        }
    }
    commands
}
