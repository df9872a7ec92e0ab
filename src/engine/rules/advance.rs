//! What follows from any change: holds move on, the record is brought up to date, and gates open.

use super::{gates, limits, parking, pause, processes, recording, redirect, rest, resume};
use crate::api::Millis;
use crate::api::host::Effect;
use crate::engine::io::Io;
use crate::engine::state::hold::{Hold, Input};
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

/// Timers stand still while a laptop sleeps, so a far deadline is checked against the clock this often.
const LONGEST_TIMER: Millis = 5000;

pub fn run(task: &mut Task, io: &mut Io) {
    forget_what_has_ended(task);
    limits::check_budgets(task, io);
    // A stage can be done as soon as it is entered, and an opening gate can make the next hold.
    loop {
        processes::plan(task, io);
        task.tree.indices().for_each(|index| move_hold(task, index, io));
        processes::plan(task, io);
        recording::refresh(task, io);
        if task.tree.indices().any(|index| report_disk(task, index, io)) {
            continue;
        }
        let was_paused = task.tree[ROOT].pause().is_some();
        gates::open(task, io);
        if was_paused || task.tree[ROOT].pause().is_none() {
            break;
        }
    }
    processes::plan(task, io);
    recording::refresh(task, io);
    task.signals.freeze_recorded(task.storage.progress());
    set_timer(task, io);
}

fn forget_what_has_ended(task: &mut Task) {
    for agent in task.tree.agents_mut().filter(|agent| !agent.turn.is_open() && agent.turn.expected().is_none()) {
        agent.turn.drop_redirect();
    }
    if !task.tree.has_hold() && !task.tree.is_active(ROOT) {
        task.limits.set_stepping(task.limits.is_stepping() && task.tree.carries_on());
        task.times.continued = None;
    }
}

fn move_hold(task: &mut Task, index: usize, io: &mut Io) {
    if !task.is_parked() {
        pause::enforce(task, index, io);
        pause::hold_up_waits(task, index);
    }
    resume::release_due_causes(task, index, io);
    match &task.tree[index].hold {
        Hold::Open => {}
        _ if !task.is_parked() && !task.tree.can_be_held(index) => _ = task.step_hold(index, Input::End, io.now),
        Hold::Draining(_) if rest::awaited(task, index, io).is_empty() => {
            _ = task.step_hold(index, Input::AtRest, io.now)
        }
        Hold::Held(_) if task.storage.is_ours() => redirect::begin_if_due(task, index, io),
        Hold::Draining(_) | Hold::Saving(..) | Hold::Held(_) | Hold::Releasing(..) => {}
    }
    if task.is_parked() && task.tree[index].hold.plan().is_some_and(|plan| !plan.is_queued) {
        parking::open_session(task, io);
        if !task.awaits_agent() {
            processes::end_orphans(task, io);
        }
    }
}

/// Tells a hold that waits for nothing else how far the disk is. Says whether it has moved on.
fn report_disk(task: &mut Task, index: usize, io: &mut Io) -> bool {
    let waits_for_more = match task.tree[index].hold {
        Hold::Open | Hold::Draining(_) | Hold::Held(_) => return false,
        // A pause has landed only once it is known what the task has left running.
        Hold::Saving(..) => task.is_busy_with_processes(),
        Hold::Releasing(..) if task.is_parked() => task.awaits_agent() || task.is_busy_with_processes(),
        // A call that runs again must not meet what is left of its first run.
        Hold::Releasing(..) => task.signals.is_ending_any(),
    };
    if waits_for_more {
        return false;
    }
    match task.step_hold(index, Input::Disk(task.storage.progress()), io.now) {
        Some(plan) => resume::carry_out(task, index, plan, io),
        None => return task.tree[index].hold.has_landed(),
    }
    true
}

fn set_timer(task: &mut Task, io: &mut Io) {
    let is_ours = task.storage.is_ours();
    let of_agents = task.tree.agents().flat_map(|agent| {
        let pause = agent.pause().filter(|_| is_ours);
        [
            pause.and_then(|pause| pause.kill_at()),
            pause.and_then(|pause| pause.causes().timer()),
            agent.calls.iter().filter_map(|call| task.signals.expiry(call)).min(),
            agent.retries.current().and_then(|retry| retry.at),
        ]
    });
    let of_task = [task.limits.deadline().filter(|_| is_ours), task.leftovers.check_at(), task.storage.retry_at()];
    let deadlines = of_agents.chain(of_task).flatten().chain(task.signals.deadlines());
    let Some(next) = deadlines.filter(|&at| at > io.now).min() else { return };
    let next = next.min(io.now + LONGEST_TIMER);
    if task.times.next_tick.is_none_or(|earlier| next < earlier) {
        task.times.next_tick = Some(next);
        io.effects.push(Effect::Timer { agent: task.tree.id(ROOT).clone(), ms: next - io.now, at: next });
    }
}
