//! When a budget, a breakpoint or a single step pauses the task.

use std::sync::Arc;

use super::pause;
use crate::api::intent::{self, Strength};
use crate::api::outcome::Outcome;
use crate::api::service::ToolCall;
use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::Trigger;
use crate::engine::state::call::Call;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

pub fn add(task: &mut Task, added: &intent::Limits, io: &mut Io) -> Outcome {
    let outcome = task.limits.add(added, io.now);
    // Calls that are held already will not come to their first gate again.
    for index in task.tree.indices() {
        for at in 0..task.tree[index].calls.len() {
            let call = &task.tree[index].calls[at];
            if task.is_parked() || call.is_admitted() || call.is_at_gate() {
                check_breakpoints(task, index, at, io);
            }
        }
    }
    outcome
}

/// Says whether the agent may take one more step. If not, the task is now pausing.
pub fn spend_step(task: &mut Task, index: usize, io: &mut Io) -> bool {
    if task.limits.is_spent() {
        use_up_budgets(task, io);
        if task.tree.gates_closed(index) {
            return false;
        }
    }
    task.limits.spend_step();
    true
}

/// A budget that ran out with no task left to pause is used, and never catches the next one.
pub fn check_budgets(task: &mut Task, io: &mut Io) {
    let is_between_turns =
        || !task.is_parked() && task.inbox_copy.as_unchecked().is_none() && !task.tree.is_active(ROOT);
    if task.storage.is_ours() && (task.limits.is_late(io.now) || (task.limits.is_spent() && is_between_turns())) {
        use_up_budgets(task, io);
    }
}

/// Whether the agent's next piece of work would meet a pause, or make one.
pub fn stops_next(task: &Task, index: usize, io: &Io) -> bool {
    task.tree.is_paused(index) || task.limits.is_stepping() || task.limits.is_late(io.now)
}

fn use_up_budgets(task: &mut Task, io: &mut Io) {
    let strength = task.limits.use_up(io.now);
    if task.tree.carries_on() || task.tree[ROOT].hold.closes_gates() {
        pause::ask_for(task, Trigger::new(Cause::Budget, ""), strength, io);
    }
}

/// Holds a call at its first gate if a breakpoint names it.
pub fn check_breakpoints(task: &mut Task, index: usize, at: usize, io: &mut Io) {
    let call = &mut task.tree[index].calls[at];
    let Some(hit) = task.limits.breakpoint_for(call.tool()).filter(|_| !io.closed) else { return };
    if call.meet_breakpoint() {
        let trigger = Trigger::new(Cause::Breakpoint, format!("{} {}", hit.tool, hit.text).trim());
        pause::ask_for(task, trigger, Strength::SafeWait, io);
    }
}

/// A call that waited for its approval was offered with no resume, and nothing but a pause can offer it.
pub fn pause_for_unseen_breakpoint(task: &mut Task, index: usize, at: usize, io: &mut Io) {
    let call = &task.tree[index].calls[at];
    if call.is_at_breakpoint() && task.tree[ROOT].pause().is_none() {
        let trigger = Trigger::new(Cause::Breakpoint, &call.tool().name);
        pause::ask_for(task, trigger, Strength::SafeWait, io);
    }
}

/// Tracks a program's inner call if a breakpoint or a pause holds it, and returns its place among the calls.
pub fn check_inner_call(task: &mut Task, index: usize, tool: ToolCall, program: String, io: &mut Io) -> Option<usize> {
    task.tree[index].call(&program).into_iter().for_each(|program| program.make_inner_call(&tool));
    if io.closed || !(task.limits.breakpoint_for(&tool).is_some() || task.tree.is_under_resting_hold(index)) {
        return None;
    }
    let at = task.tree[index].calls.len();
    task.tree[index].calls.push(Call::inside(program, Arc::new(tool), io.now));
    check_breakpoints(task, index, at, io);
    Some(at)
}

/// A call or a request has just started.
pub fn note_work_started(task: &mut Task, io: &mut Io) {
    if task.limits.is_stepping() {
        pause::ask_for(task, Trigger::new(Cause::Step, ""), Strength::SafeWait, io);
    }
}
