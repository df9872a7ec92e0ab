//! What keeps a pause from landing.

use crate::api::checks::Hook;
use crate::api::host::Expected;
use crate::api::view::{Awaited, AwaitedKind};
use crate::engine::io::Io;
use crate::engine::state::call::Call;
use crate::engine::state::task::Task;
use crate::engine::state::turn::Activity;

const JOB_OUTPUT_TOOL: &str = "job_output";

/// Everything in a subtree that is not at rest.
pub fn awaited(task: &Task, top: usize, io: &Io) -> Vec<Awaited> {
    let mut awaited: Vec<_> =
        task.tree.subtree(top).into_iter().flat_map(|index| awaited_in(task, index, io)).collect();
    if awaited.is_empty() && task.signals.is_busy() {
        let since = task.tree[top].pause().map_or(0, |pause| pause.since());
        let kind = if task.signals.is_ending_any() { AwaitedKind::CleanUp } else { AwaitedKind::Host };
        awaited.push(Awaited { kind, session_id: task.tree.id(top).clone(), call: None, since });
    }
    awaited
}

fn awaited_in(task: &Task, index: usize, io: &Io) -> Vec<Awaited> {
    let (id, agent) = (task.tree.id(index), &task.tree[index]);
    let whole = |kind| vec![Awaited { kind, session_id: id.clone(), call: None, since: agent.turn.activity_since() }];
    match agent.turn.activity() {
        Activity::Idle if agent.turn.expected() == Some(Expected::Prompt) => return whole(AwaitedKind::Host),
        Activity::Idle | Activity::AtStep(_) | Activity::AtRequest(_) | Activity::BackingOff => return Vec::new(),
        Activity::Preparing => return whole(AwaitedKind::Host),
        Activity::Reasoning | Activity::Cut => return whole(AwaitedKind::Model),
        Activity::External | Activity::ExternalStopping => return whole(AwaitedKind::ExternalSubagent),
        Activity::Calling | Activity::Stopping => {}
    }
    let rests = |call: &Call| is_at_rest(task, index, call);
    // On a DSH that never tells of a body, a call that has passed its first gate may be running.
    let may_run = |call: &Call| call.is_in_flight() || (call.is_admitted() && !io.checks.has_called(Hook::Body));
    let busy = agent.calls.iter().filter(|call| may_run(call) && !rests(call)).map(|call| {
        let kind = match call {
            _ if call.is_being_killed() => AwaitedKind::KilledCall,
            _ if call.is_program() => AwaitedKind::Program,
            _ => task.signals.awaited_as(call),
        };
        Awaited { kind, session_id: id.clone(), call: Some(call.view(id)), since: call.since() }
    });
    let busy: Vec<_> = busy.collect();
    // With no call running and none at rest, DSH is on its way to the next gate.
    if busy.is_empty() && !agent.calls.iter().any(rests) { whole(AwaitedKind::Host) } else { busy }
}

/// A call that only waits for something else is at rest, and that other thing is awaited in its place.
fn is_at_rest(task: &Task, index: usize, call: &Call) -> bool {
    let will_be_killed = || call.can_be_killed() && task.tree.pauses_over(index).any(|(_, it)| it.kill_at().is_some());
    let waits_for_held_work = || {
        task.signals.has_frozen(call) || waits_for_frozen_job(task, index, call) || is_held_program(task, index, call)
    };
    call.is_at_gate()
        || call.is_asking()
        || call.waits_for_news()
        || (call.waits_for_subagent() && subagents_of(task, index, call).any(|child| task.tree.is_active(child)))
        || (call.is_running() && !will_be_killed() && waits_for_held_work())
}

/// A program that waits for an inner call or a subagent which is held. Its deadline runs on.
fn is_held_program(task: &Task, index: usize, call: &Call) -> bool {
    let is_held = |index: usize| {
        let agent = &task.tree[index];
        (task.tree.gates_closed(index) && agent.turn.is_open()) || agent.calls.iter().any(Call::is_at_gate)
    };
    call.is_program()
        && (task.tree[index].calls.iter().any(|inner| inner.program() == Some(call.id()))
            || subagents_of(task, index, call).flat_map(|child| task.tree.subtree(child)).any(is_held))
}

fn subagents_of(task: &Task, index: usize, call: &Call) -> impl Iterator<Item = usize> {
    task.tree.children(index).filter(move |&child| call.has_started(task.tree[child].owner.as_ref()))
}

fn waits_for_frozen_job(task: &Task, index: usize, call: &Call) -> bool {
    let names = |id: &String| call.tool().arguments.contains(&format!("{id:?}"));
    call.tool().name == JOB_OUTPUT_TOOL
        && task.tree[index].jobs.running_commands().any(|(job, mark)| names(&job.id) && task.signals.is_frozen(mark))
}
